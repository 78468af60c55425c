"""Finds a board on a table: the four straight edges round the photo's middle that best close an outline."""

import cv2
import numpy as np

from vision.arrays import Array

_SIDE = 400
_NARROWEST = 40  # pixels at that size: a strip of a picture shows no board
_LINES = 14  # that are tried for each side
_SLANT = 40  # degrees, at most
_BARE = 0.4  # a stretch of outline with less of an edge than this counts against it
_BEYOND = 24  # pixels past a corner, in which the edge of a table or a stripe of its cloth would go on


def find(picture: Array) -> Array | None:
    """The board's corners from 0 to 1, clockwise from the top left, or None if nothing four-sided stands out."""
    size = np.rint(np.array(picture.shape[1::-1]) * _SIDE / max(picture.shape[:2])).astype(int)
    if size.min() < _NARROWEST:
        return None
    edges = _edges(cv2.resize(picture, size.tolist(), interpolation=cv2.INTER_AREA))
    sides = [_lines(edges, facing) for facing in (-90, 0, 90, 180)]  # the top first
    # Each side has an axis of its own, so that every outline is scored at once.
    angles, reaches = (np.ix_(*(side[part] for side in sides)) for part in (0, 1))
    corners = [_meeting(angles[side - 1], reaches[side - 1], angles[side], reaches[side]) for side in range(4)]
    gain, length = np.zeros((2, *[_LINES] * 4))
    for side, numbers in enumerate(np.ix_(*[range(_LINES)] * 4)):
        start, end = ((corners[each % 4] * np.exp(-1j * angles[side])).imag for each in (side, side + 1))
        before, first, last, after = (
            sides[side][2][numbers, np.rint(at + _SIDE).astype(int).clip(0, 2 * _SIDE - 1)]
            for at in (start - _BEYOND, start, end, end + _BEYOND)
        )
        gain += last - first - _BARE * np.abs(end - start) - (first - before) - (after - last)
        gain -= 1e4 * (end - start < _SIDE / 6)
        length += end - start
    best = np.unravel_index(gain.argmax(), gain.shape)
    if gain[best] < 0.05 * abs(length[best]):
        return None
    found = np.array([np.broadcast_to(corner, gain.shape)[best] for corner in corners])
    shares: Array = np.c_[found.real, found.imag] / size + 0.5
    return shares.clip(0, 1)


def _edges(small: Array) -> Array:
    """The edges, as vectors at twice their angle. Faint ones count nearly in full: a board may match its table."""
    image = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_BGR2LAB).astype(np.float32), (0, 0), 0.9) * (1, 2, 2)
    across, down = (cv2.Sobel(image, -1, *order) / 8 for order in ((1, 0), (0, 1)))
    twice = np.dstack([(across * across - down * down).sum(axis=2), (2 * across * down).sum(axis=2)])
    return np.asarray((twice / (np.linalg.norm(twice, axis=2, keepdims=True) + 6)).astype(np.float32))


def _lines(edges: Array, facing: int) -> tuple[Array, Array, Array]:
    """The best on one side of the middle: their normals' angles, their distances, and running sums of their edges."""
    middle, angles = (np.array(edges.shape[1::-1]) - 1) / 2, np.radians(facing + np.arange(-_SLANT, _SLANT + 0.1, 0.75))
    nearest, farthest = _SIDE // 12, _SIDE * 6 // 10

    def along(angle: float, first: int, count: int) -> Array:
        turn = np.array([[-np.sin(angle), np.cos(angle)], [np.cos(angle), np.sin(angle)]])
        warp = np.c_[turn, middle + turn @ (-_SIDE, first)]
        facing_it = edges[..., 0] * np.float32(np.cos(2 * angle)) + edges[..., 1] * np.float32(np.sin(2 * angle))
        strength = (2.5 * facing_it - 1.5).clip(0)
        return cv2.warpAffine(strength, warp, (2 * _SIDE, count), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)

    votes = np.array([along(angle, nearest, farthest - nearest).sum(axis=1) for angle in angles])
    peaks = np.where(votes >= cv2.dilate(votes, np.ones((5, 5), np.uint8)), votes, 0)
    turns, reaches = np.unravel_index(np.argsort(-peaks, axis=None)[: _LINES - 1], peaks.shape)
    normals, reaches = angles[turns], reaches + nearest
    sums = [along(angle, reach - 1, 3).max(axis=0).cumsum() for angle, reach in zip(normals, reaches, strict=True)]
    # The photo's own rim stands in for a side that is cut off, and counts neither way.
    rim = middle[1 if facing % 180 else 0] + 0.5
    sums.append(_BARE * np.arange(2 * _SIDE))
    return np.r_[normals, np.radians(facing)], np.r_[reaches, rim], np.array(sums)


def _meeting(angle: Array, reach: Array, other_angle: Array, other_reach: Array) -> Array:
    """Where two lines cross, as a complex number from the photo's middle."""
    at: Array = 1j * (other_reach * np.exp(1j * angle) - reach * np.exp(1j * other_angle)) / np.sin(other_angle - angle)
    return at
