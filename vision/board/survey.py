"""A board's picture and its places, made ready for the search for roads."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.board import courses, inks
from vision.board.courses import Course, Lane
from vision.board.places import MOST_ENLARGED, lab, markers

Pair = tuple[int, int]  # two places by their positions in the list, the lower first

_RADIUS = 9  # of a marker, in the picture that is worked on


class Survey:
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
        self.blocks = self.covered * np.float32(courses.BLOCKED)
        # Lines and lettering are few, but they are what a road is mistaken for, so half of the sample is of them.
        anywhere = np.random.default_rng(0).integers(self.covered.shape[::-1], size=(100_000, 2))
        marked = by_contrast(self.at(self.features, anywhere), 20_000)
        self.ground = np.concatenate([anywhere[:20_000], anywhere[marked]])

    def at(self, image: Array, points: Array) -> Array:
        last = image.shape[1] - 1, image.shape[0] - 1
        across, down = np.minimum(np.maximum(np.rint(points).astype(int), 0), last).T
        values: Array = image[down, across]
        return values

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
            courses.draw(taken, line, 3)
        free = self.at(taken, self.ground) == 0
        return self.at(self.features, self.ground[free] if free.any() else self.ground)


def by_contrast(pixels: Array, count: int) -> Array:
    """Picks among pixels, the more often the more they stand out."""
    weights = (pixels[:, 3:6].astype(float) ** 2).sum(axis=1).clip(4, 3600)
    return np.random.default_rng(0).choice(len(pixels), count, p=weights / weights.sum())
