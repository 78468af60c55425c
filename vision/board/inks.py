"""Learns what each colour of road looks like on one board, from the pixels of a few."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.crops import sampled

_FLANKS = 2, 4, 7, 11  # pixels to either side of a line
_BESIDE = slice(10, 6 + 4 * len(_FLANKS))  # the features of all but the nearest
_AHEAD = 3, 6  # pixels along it
_HIDDEN, _BATCH, _STEPS = 32, 192, 220
_MOVED = 4  # one road pixel in so many
_UNIT = 20  # of Lab, to the network


def describe(image: Array) -> Array:
    """Each pixel of a Lab image: its colour, its contrast, and a section across and along the line that it may lie on.

    The section tells a line from an edge, a thin one from a wide one, and a solid one from a dashed one.
    """
    return np.dstack([part.clip(-127, 127).astype(np.int8) for part in _features(image)])


def _features(image: Array) -> Iterator[Array]:
    size = image.shape[1::-1]
    around = cv2.resize(cv2.medianBlur(image[::2, ::2].astype(np.uint8), 15), size)
    image = cv2.GaussianBlur(image, (0, 0), 0.6)
    yield image - cv2.blur(image, (241, 241))
    yield image - around
    right, down = _across(image)
    xs, ys = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size))

    def beside(source: Array, x: Array, y: Array) -> list[Array]:
        return [sampled(source, xs + sign * x, ys + sign * y) - image for sign in (1, -1)]

    for away in _FLANKS:
        one, other = beside(cv2.GaussianBlur(image, (0, 0), away / 6), away * right, away * down)
        yield (one + other) / 2
        yield np.abs(one[..., 0] - other[..., 0]) / 2
    ahead = np.stack([each for away in _AHEAD for each in beside(image, -away * down, away * right)])
    yield ahead.mean(axis=0)
    yield cv2.blur(cv2.transform(np.abs(ahead).mean(axis=0), np.full((1, 3), 1.5)), (5, 5))


def _across(image: Array) -> tuple[Array, Array]:
    """The direction in which the picture changes most round each pixel."""
    right, down = (cv2.Sobel(image, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    cosine, sine = (
        cv2.GaussianBlur(cv2.transform(each, np.ones((1, 3))), (0, 0), 3)
        for each in (right * right - down * down, 2 * right * down)
    )
    angle = np.arctan2(sine, cosine) / 2
    return np.cos(angle), np.sin(angle)


class Inks:
    """A network with one hidden layer. Each lesson goes on from the one before."""

    def __init__(self, features: int, colours: int) -> None:
        self._random = np.random.default_rng(0)
        shapes = (features, _HIDDEN), (1, _HIDDEN), (_HIDDEN, colours + 1), (1, colours + 1)
        self._weights = [self._random.normal(0, 0.15, shape).astype(np.float32) for shape in shapes]

    def learn(self, roads: Sequence[Array], ground: Array, leeway: float, flanks: bool) -> None:
        """From each colour's pixels and the rest of the board's. `leeway` is how much other roads may differ.

        Without `flanks` it is blind to what lies beside a line.
        """
        count, share = _STEPS * _BATCH, max(1, _BATCH // 2 // len(roads))
        moved = [self._moved(self._some(each, _STEPS * share), ground) for each in roads]
        kinds = [(self._varied(rows, leeway), share) for rows in moved]
        kinds.append((self._varied(self._some(ground, count), leeway), _BATCH))
        batches = np.concatenate([rows.reshape(_STEPS, size, -1) for rows, size in kinds], axis=1)
        if not flanks:
            batches[..., _BESIDE] = self._weights[0][_BESIDE] = 0
        truth = np.repeat(np.eye(len(kinds), dtype=np.float32), [size for _rows, size in kinds], axis=0)
        speeds, sizes = ([np.zeros_like(each) for each in self._weights] for _moment in range(2))
        for step, rows in enumerate(batches):
            hidden, chances = self._forward(rows)
            wrong = (chances - truth) / len(rows)
            wrong[-_BATCH:] *= 1.2 - 0.6 * leeway  # the rest of the board holds roads that are not found yet
            back = wrong @ self._weights[2].T * (hidden > 0)
            slopes = rows.T @ back, back.sum(axis=0), hidden.T @ wrong, wrong.sum(axis=0)
            rate = 0.02 * (1 - step / _STEPS) * (1 - 0.99 ** (step + 1)) ** 0.5
            for weights, slope, speed, size in zip(self._weights, slopes, speeds, sizes, strict=True):  # Adam
                pull = slope + 0.002 * weights
                speed += 0.1 * (pull - speed)
                size += 0.01 * (pull * pull - size)
                weights -= rate * speed / (np.sqrt(size) + 1e-8)

    def chances(self, described: Array) -> Array:
        """By colour, a picture of how likely each pixel is to lie on such a road."""
        rows = described.reshape(-1, described.shape[2])
        parts = [self._forward(part * np.float32(1 / _UNIT))[1] for part in np.array_split(rows, 1 + len(rows) // 4096)]
        return np.ascontiguousarray(np.concatenate(parts).T[:-1]).reshape(-1, *described.shape[:2])

    def _forward(self, rows: Array) -> tuple[Array, Array]:
        hidden = np.maximum(rows @ self._weights[0] + self._weights[1], 0)
        odds = np.exp((self._weights[2].T @ hidden.T + self._weights[3].T).clip(-30, 30))
        return hidden, (odds / odds.sum(axis=0)).T

    def _some(self, pixels: Array, count: int) -> Array:
        return np.asarray(pixels[self._random.integers(len(pixels), size=count)] * np.float32(1 / _UNIT))

    def _moved(self, rows: Array, ground: Array) -> Array:
        """Some of a road's pixels are laid over other ground of this board, which shows through a little."""
        some = rows[::_MOVED]
        there = self._some(ground, len(some))
        change = (there[:, :3] - there[:, 3:6]) - (some[:, :3] - some[:, 3:6])
        showing = self._random.uniform(0, 0.3, (len(some), 1))
        some[:, :3] += showing * change
        self._change_ground(some, (1 - showing) * change)
        return rows

    def _change_ground(self, rows: Array, change: Array) -> None:
        width = self._random.uniform(1, 6, (len(rows), 1))
        rows[:, 3:6] -= change
        for number, away in enumerate(_FLANKS):
            rows[:, 6 + 4 * number : 9 + 4 * number] += change * (away / width - 0.5).clip(0, 1)

    def _varied(self, rows: Array, leeway: float) -> Array:
        """The same road in other light, and over slightly other ground."""
        count, random = len(rows), self._random
        light, ground = (random.normal(0, leeway, (count, 3)) * each for each in ((0.7, 0.12, 0.12), (0.7, 0.25, 0.25)))
        rows[:, :3] += light
        self._change_ground(rows, ground)
        rows *= random.uniform(1 - 0.3 * leeway, 1.15, (count, 1))
        rows += 0.3 * leeway * random.standard_normal(rows.shape, np.float32)
        return rows
