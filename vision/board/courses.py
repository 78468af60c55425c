"""The pairs of places that a road may join, and the best course of a line between each.

A lane is the strip of a picture along the chord between them. A course crosses it in short straight steps, and is
found by dynamic programming over its offset from the chord and its slope.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array
from vision.board import inks
from vision.board.places import MOST_ENLARGED, lab, markers

BLOCKED = -4.0  # the evidence in a marker, which no road crosses
PITCH = 2  # pixels between a lane's rows
_ROWS = 3  # in a step
_SLOPES = np.arange(-8, 9)  # pixels across, in a step
_TURNS = (1, 0.04), (2, 0.25), (4, 0.6)  # changes of slope and their costs, where a step on a road gains about 1
_TURN_COSTS = np.array([0, 0.04, 0.25, 0.29, 0.6, 0.64, 0.85, 0.89, *[np.inf] * 9])  # what those add up to
_ASIDE = np.rint(_SLOPES[:, None] * (1 - (np.arange(_ROWS) + 0.5) / _ROWS)).astype(int)  # of a step's rows from its end
_LENGTHS = np.hypot(1, _SLOPES / (PITCH * _ROWS)).astype(np.float32)
_SIZES = 1.17  # from one size of lane to the next, so that many share each
_CHORD = 6  # points, over which a course's direction is taken
_AT_ONCE = 400_000  # pixels of lanes, which bounds the memory

Pair = tuple[int, int]  # two places by their positions in the list, the lower first

_RADIUS = 9  # of a marker, in the picture that is worked on


class Course(NamedTuple):
    points: Array  # outside the two markers
    evidence: Array  # at each point, from 0 to 1


class Lane:
    def __init__(self, start: Array, end: Array, radius: float) -> None:
        length = max(1.0, float(np.linalg.norm(end - start)))
        self.rows = _ROWS * round(_SIZES ** round(math.log(max(1, length / (PITCH * _ROWS)), _SIZES)))
        self.half = int(min(0.5 * PITCH * self.rows + 4, 26 + 0.18 * PITCH * self.rows, 90))
        along, self._radius, self._pitch = (end - start) / self.rows, radius, length / self.rows
        across = np.array([start[1] - end[1], end[0] - start[0]]) / length
        self._warp = np.stack([across, along, start + along / 2 - self.half * across], axis=1)

    def of(self, picture: Array) -> Array:
        size = 2 * self.half + 1, self.rows
        return cv2.warpAffine(picture, self._warp, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def ends(self) -> Array:
        """Where its own two markers lie."""
        rows = np.arange(self.rows) + 0.5
        along = np.minimum(rows, rows[::-1])[:, None] * self._pitch
        return np.asarray(along**2 + np.arange(-self.half, self.half + 1) ** 2 <= (self._radius + 2) ** 2)

    def detour(self, course: Course) -> float:
        """Its mean distance from the chord, as a share of the chord's length."""
        offsets = (course.points - self._warp[:, 2]) @ self._warp[:, 0] - self.half
        return float(np.abs(offsets).mean()) / (self.rows * self._pitch)

    def points(self, offsets: Array) -> Array:
        return np.asarray(np.c_[offsets, np.arange(self.rows), np.ones(self.rows)] @ self._warp.T)


def best(lanes: Sequence[Lane], evidence: Sequence[Array]) -> list[Course]:
    """Each lane's course. Lanes of one size are worked on together, which is several times faster."""
    sizes, found = defaultdict(list), {}
    for number, lane in enumerate(lanes):
        sizes[lane.rows].append(number)
    for numbers in sizes.values():
        count = 1 + _AT_ONCE // evidence[numbers[0]].size
        for some in (numbers[first : first + count] for first in range(0, len(numbers), count)):
            ends = np.stack([lanes[number].ends() for number in some])
            seen = np.where(ends, np.float32(0.7), np.stack([evidence[number] for number in some]))
            for number, own, each, offsets in zip(some, ends, seen, _offsets(seen, ends[0, 0]), strict=True):
                at = np.arange(len(offsets)), offsets
                found[number] = Course(lanes[number].points(offsets)[~own[at]], each[at][~own[at]].clip(0))
    return [found[number] for number in range(len(lanes))]


def _offsets(seen: Array, gate: Array) -> Array:
    """Each course's offset in each row. It starts and ends in the `gate`, as roads need not aim at the middle."""
    count, rows, width = seen.shape
    most, steps = int(_SLOPES[-1]), rows // _ROWS
    padded = np.pad((seen - 1.1) / _ROWS, ((0, 0), (0, 0), (most, most)), constant_values=BLOCKED)
    totals = np.zeros((steps, len(_SLOPES), count, width), np.float32)
    for slope, asides in enumerate(_ASIDE):
        gains = sum(padded[:, row::_ROWS, most - aside : most - aside + width] for row, aside in enumerate(asides))
        totals[:, slope] = np.swapaxes(gains * _LENGTHS[slope], 0, 1)
    opening = np.where(gate, -0.02 * np.abs(np.arange(width) - width // 2), -1e6)
    reached = np.full((len(_SLOPES), count, width + 2 * most), -1e6, np.float32)
    reached[..., most:-most] = opening
    # Each slope's row, shifted by that slope, as a view.
    by_slope, by_lane, by_offset = reached.strides
    before = np.lib.stride_tricks.as_strided(
        reached[..., 2 * most :], totals.shape[1:], (by_slope - by_offset, by_lane, by_offset)
    )
    for total in totals:
        total += before
        reached[..., most:-most] = total
        for change, cost in _TURNS:
            turned = reached - np.float32(cost)
            np.maximum(reached[change:], turned[:-change], out=reached[change:])
            np.maximum(reached[:-change], turned[change:], out=reached[:-change])
    every, offsets = np.arange(count), np.zeros((count, steps, _ROWS), int)
    offset, costs = (totals[-1].max(axis=0) + opening).argmax(axis=1), np.zeros((len(_SLOPES), count))
    for step in reversed(range(steps)):
        slopes = (totals[step][:, every, offset] - costs).argmax(axis=0)
        offsets[:, step] = offset[:, None] - _ASIDE[slopes]
        offset = (offset - _SLOPES[slopes]).clip(0, width - 1)
        costs = _TURN_COSTS[np.abs(np.arange(len(_SLOPES))[:, None] - slopes)]
    return offsets.reshape(count, rows).clip(0, width - 1)


def kink(course: Course) -> float:
    """Its sharpest turn, in half circles."""
    if len(course.points) <= 2 * _CHORD:
        return 0
    chords = (course.points[_CHORD:] - course.points[:-_CHORD]) @ (1, 1j)
    return float(np.abs(np.angle(chords[_CHORD:] * chords[:-_CHORD].conj())).max() / np.pi)


def draw(picture: Array, course: Course, width: int) -> None:
    cv2.polylines(picture, [np.rint(course.points).astype(np.int32)], False, 1, width)


class Survey:
    """A board's picture and its places, made ready for the search for roads."""

    def __init__(self, picture: Array, places: Array) -> None:
        spread = places[np.linspace(0, len(places) - 1, min(12, len(places))).astype(int)]
        radius = markers(picture, spread)[1]
        longest = max(picture.shape[:2])
        scale = min(MOST_ENLARGED, float(np.clip(_RADIUS / radius, 1200 / longest, 1300 / longest)))
        self.places, self.radius = places * scale, 1.1 * radius * scale
        image = lab(picture, scale)
        self.features, self.chroma = inks.describe(image), (image[..., 1:] - 128).astype(np.int8)
        self.covered = np.zeros(self.features.shape[:2], np.uint8)
        for x, y in np.rint(self.places).astype(int).tolist():
            cv2.circle(self.covered, (x, y), round(self.radius), 1, -1)
        self.blocks = self.covered * np.float32(BLOCKED)
        # Lines and lettering are few, but they are what a road is mistaken for, so half of the sample is of them.
        anywhere = np.random.default_rng(0).integers(self.covered.shape[::-1], size=(100_000, 2))
        marked = by_contrast(self.at(self.features, anywhere), 20_000)
        self.ground = np.concatenate([anywhere[:20_000], anywhere[marked]])

    def at(self, image: Array, points: Array) -> Array:
        last = image.shape[1] - 1, image.shape[0] - 1
        across, down = np.minimum(np.maximum(np.rint(points).astype(int), 0), last).T
        return np.asarray(image[down, across])

    def lane(self, pair: Pair) -> Lane:
        return Lane(self.places[pair[0]], self.places[pair[1]], self.radius)

    def pairs(self, nearest: int, share: float) -> list[Pair]:
        """Each place with its nearest, and with all that are within a share of the board's length."""
        gaps = np.linalg.norm(self.places[:, None] - self.places, axis=2)
        near = gaps <= np.sort(gaps, axis=1)[:, [min(nearest, len(gaps) - 1)]]
        near |= gaps < max(self.covered.shape) * share
        return [(int(one), int(other)) for one, other in np.argwhere(np.triu(near | near.T, 1))]

    def bypass(self, pair: Pair) -> float:
        """What a road loses for passing a place that lies between its ends, since few roads do."""
        points = self.places @ (1, 1j)
        angles = np.abs(np.angle((points - points[pair[0]]) * (points - points[pair[1]]).conj(), deg=True))
        angles[list(pair)] = 0
        return float(np.interp(angles.max(), (95, 140), (0, 0.25)))

    def pixels(self, lines: Sequence[Course]) -> Array:
        return self.at(self.features, np.concatenate([line.points for line in lines]))

    def rest(self, lines: Sequence[Course], pairs: Sequence[Pair]) -> Array:
        """A sample of the pixels that lie on none of these lines, nor between any of these pairs."""
        taken = self.covered.copy()
        for start, end in (np.rint(self.places[list(pair)]).astype(int).tolist() for pair in pairs):
            cv2.line(taken, start, end, 1, round(8 + 0.12 * math.dist(start, end)))
        for line in lines:
            draw(taken, line, 3)
        free = self.at(taken, self.ground) == 0
        return self.at(self.features, self.ground[free] if free.any() else self.ground)


def by_contrast(pixels: Array, count: int) -> Array:
    """Picks among pixels, the more often the more they stand out."""
    weights = (pixels[:, 3:6].astype(float) ** 2).sum(axis=1).clip(4, 3600)
    return np.random.default_rng(0).choice(len(pixels), count, p=weights / weights.sum())
