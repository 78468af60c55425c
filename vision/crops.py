"""A cushion cut out of the picture, squared up and scaled for the gem counter."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision import layers, photos
from vision.arrays import Array
from vision.reading import Point

USUAL_SIZE = 192
FILL = 0.93
_SKIPS_PIXELS = 0.6  # the zoom below which warping alone would
_FOUR_CORNERED = 0.88  # an outline's area over that of its four corners
_TAPERS = 0.1, 0.55  # between these shares, far against near, the taper is perspective's


@dataclass(frozen=True)
class Crop:
    pixels: Array
    placing: Array  # the 3×3 map from the picture to the crop

    def zoom(self, points: Array) -> Array:
        """How much larger things are in the crop, at these points of the picture."""
        depths = points @ self.placing[2, :2] + self.placing[2, 2]
        return np.asarray(np.sqrt(np.abs(np.linalg.det(self.placing) / depths**3)))

    def inward(self, points: Array) -> Array:
        return mapped(points, self.placing)

    def outward(self, points: Array) -> Array:
        return mapped(points, np.linalg.inv(self.placing))

    def cell_centres(self) -> Array:
        """The x and y in the crop of each cell of the counter's answer."""
        return _cell_centres(len(self.pixels) // layers.STRIDE)

    def cells_in(self, outline: Array) -> Array:
        cells = len(self.pixels) // layers.STRIDE
        mask = np.zeros((cells, cells), np.uint8)
        corners = (self.inward(outline) + 0.5) / layers.STRIDE - 0.5
        cv2.fillPoly(mask, [np.round(corners * 16).astype(np.int32)], (1,), shift=4)
        return mask


@functools.cache
def _cell_centres(cells: int) -> Array:
    return np.asarray((np.indices((cells, cells))[::-1].transpose(1, 2, 0) + 0.5) * layers.STRIDE - 0.5)


def mapped(points: Array, view: Array) -> Array:
    """Where a 3×3 map takes them."""
    moved = points @ view[:, :2].T + view[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:], np.float32)


def around(frame: Array, points: Array, reach: float) -> tuple[Array, Array]:
    """A view of the part that reaches so far beyond the points, and its top left corner."""
    low, high = np.maximum([points.min(0) - reach, points.max(0) + reach], 0).astype(int)
    return frame[low[1] : high[1], low[0] : high[0]], low


def cut(
    frame: Array, outline: Array, size: int = USUAL_SIZE, degrees: float = 0, fill: float = FILL, square: float = 0.5
) -> Crop:
    """`square` is how far a foreshortened cushion is stretched back."""
    level = _levelled(outline) if square else np.eye(3)
    corners = mapped(outline, level)
    stretch = _stretch(corners, square)
    middle, sides, angle = cv2.minAreaRect((corners @ stretch).astype(np.float32))
    # OpenCV's versions disagree on the angle's range.
    turn = cv2.getRotationMatrix2D((0, 0), (angle + 45) % 90 - 45 + degrees, fill * size / max(sides))[:, :2]
    placing = np.vstack([np.column_stack([turn @ stretch, (size - 1) / 2 - turn @ middle]), (0, 0, 1)]) @ level
    return Crop(warped(frame, placing, (size, size)), placing)


def warped(frame: Array, placing: Array, size: tuple[int, int]) -> Array:
    """What a 3×3 map makes of the picture, with no pixel skipped where it shrinks."""
    corners = np.array([(0, 0), (size[0], 0), size, (0, size[1])])
    reach, bounds = mapped(corners, np.linalg.inv(placing)), np.array(frame.shape[1::-1])
    low = np.clip(reach.min(0) - 2, 0, bounds - 1).astype(int)
    high = np.clip(reach.max(0) + 2, low + 1, bounds).astype(int)
    middle = reach.mean(0)
    zoom = np.hypot(*(mapped(middle + np.eye(2), placing) - mapped(middle, placing)).T)
    part = frame[low[1] : high[1], low[0] : high[0]]
    if zoom.min() < _SKIPS_PIXELS:
        width, height = np.maximum(1, np.round((high - low) * np.minimum(zoom * 1.3, 1))).astype(int).tolist()
        part = photos.shrunk(part, (width, height))
    step = (high - low) / part.shape[1::-1]
    from_part = placing @ np.vstack([np.column_stack([np.diag(step), low + (step - 1) / 2]), (0, 0, 1)])
    if placing[2, :2].any():
        return cv2.warpPerspective(part, from_part, size, borderMode=cv2.BORDER_REPLICATE)
    return cv2.warpAffine(part, from_part[:2] / from_part[2, 2], size, borderMode=cv2.BORDER_REPLICATE)  # much faster


def sampled(picture: Array, xs: Array, ys: Array) -> Array:
    """Its values at these places, which may lie between its pixels or beyond its edge."""
    maps = np.asarray(xs, np.float32), np.asarray(ys, np.float32)
    return cv2.remap(picture, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def middle_of(outline: Array) -> Array:
    """Where the cushion's own middle shows. From low down, that is beyond the middle of its outline."""
    level = _levelled(outline)
    moments = cv2.moments(mapped(outline, level))
    return mapped(np.array([moments["m10"], moments["m01"]]) / moments["m00"], np.linalg.inv(level))


def _levelled(outline: Array) -> Array:
    """The map that makes a four-cornered cushion's far edge as long as its near one, if they differ much."""
    corners = four_corners(outline)
    if corners is None or cv2.contourArea(outline) < _FOUR_CORNERED * cv2.contourArea(corners):
        return np.eye(3)
    mean = corners.mean(0)
    far = cv2.getPerspectiveTransform(corners - mean, np.array([[0, 0], [0, 1], [1, 1], [1, 0]], np.float32))[2]
    if not _TAPERS[0] < np.abs((corners - mean) @ far[:2]).max() < _TAPERS[1]:
        return np.eye(3)
    centred = np.array([[1, 0, -mean[0]], [0, 1, -mean[1]], [0, 0, 1]], float)
    return np.asarray(np.array([[1, 0, 0], [0, 1, 0], far]) @ centred)


def four_corners(hull: Array) -> Array | None:
    """The quadrilateral that lies closest round a convex outline."""
    corners = np.asarray(cv2.approxPolyN(hull.reshape(-1, 1, 2), 4) if hull[4:].size else hull).reshape(-1, 2)
    return corners if corners.shape == (4, 2) else None


def side_of(outline: Array | Sequence[Point]) -> float:
    """The side of a square as large as the outline."""
    return math.sqrt(cv2.contourArea(np.array(outline, np.float32)))


def narrowness(outline: Array) -> float:
    """Its length over its width."""
    return float(np.linalg.det(_stretch(outline, 1)))


def _stretch(outline: Array, share: float) -> Array:
    """The symmetric map that takes the outline so much of the way to being as wide as it is long."""
    moments = cv2.moments(outline)
    spreads, ways = np.linalg.eigh([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
    ratio = min(math.sqrt(spreads[1] / max(spreads[0], 1e-6)), 3)
    return np.asarray(ways * (ratio**share, 1) @ ways.T)
