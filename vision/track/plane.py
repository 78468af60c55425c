"""The table's plane, worked out from things that are of one size and shape on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

from vision.arrays import Array
from vision.crops import mapped, side_of

_USUAL_FOCUS = 0.8  # the focal length of a phone or a webcam, as a share of the picture's longer side
# Standard deviations. All but the last two are of logarithms.
_FOCUS_SPREAD = 0.3
_AREA_SPREAD, _SHAPE_SPREAD = 0.07, 0.05  # among the outlines of one set
_OBLONG_SPREAD = 0.1  # of a set of cushions, which are seldom much longer than wide
_SQUARENESS_SPREAD = 0.02  # of the cosine of a card's corner
_TILT_SPREAD = 1.0  # radians
_HORIZON = 0.05  # the least downward share of a ray that meets the table
_STARTS = [(0.0, 0.0, 0.0), *((0.7 * math.cos(turn), 0.7 * math.sin(turn), 0.0) for turn in np.arange(8) * math.pi / 4)]
_STEPS = 12


@dataclass(frozen=True, eq=False)
class Plane:
    """One unit of it is the side of a square as large as the usual outline."""

    from_picture: Array

    @cached_property
    def to_picture(self) -> Array:
        return np.asarray(np.linalg.inv(self.from_picture))

    def on_table(self, points: Array) -> Array:
        return mapped(points, self.from_picture)

    def in_picture(self, points: Array) -> Array:
        return mapped(points, self.to_picture)

    def log_side(self, outline: Array) -> float:
        """The logarithm of its side over the usual one."""
        return math.log(side_of(self.on_table(outline)))


def fit_plane(size: tuple[int, ...], cushions: Sequence[Array] = (), cards: Sequence[Array] = ()) -> Plane:
    """The camera's tilt and focal length that make the cushions alike and plump, and the cards alike and rectangular.

    `size` is the picture's width and height. A card is its four corners.
    """
    errors = partial(_errors, size, cushions, cards)
    start = min(map(np.array, _STARTS), key=lambda camera: float((errors(camera) ** 2).sum()))
    view = _view(size, _least_squares(errors, start))
    area = np.median([cv2.contourArea(mapped(outline, view)) for outline in cushions or cards])
    return Plane(np.diag([1, 1, math.sqrt(area)]) @ view)


def _view(size: tuple[int, ...], camera: Array) -> Array:
    """`camera` is a rotation about the picture's two axes, and the logarithm of the focal length over the usual."""
    focus = _USUAL_FOCUS * max(size) * math.exp(camera[2])
    rays = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, focus]]) / focus
    return np.asarray(cv2.Rodrigues(np.array([camera[0], camera[1], 0.0]))[0] @ rays)


def _errors(size: tuple[int, ...], cushions: Sequence[Array], cards: Sequence[Array], camera: Array) -> Array:
    view = _view(size, camera)
    errors = [camera / (_TILT_SPREAD, _TILT_SPREAD, _FOCUS_SPREAD)]
    for outlines in filter(len, (cushions, cards)):
        areas, lengths = np.array([_area_and_length(mapped(outline, view)) for outline in outlines]).T
        errors += [(areas - np.median(areas)) / _AREA_SPREAD, (lengths - np.median(lengths)) / _SHAPE_SPREAD]
        if outlines is cushions:
            errors.append(lengths / (_OBLONG_SPREAD * math.sqrt(len(lengths))))
    for corners in cards:
        sides = np.diff(mapped(corners[[0, 1, 2, 3, 0]], view) @ (1, 1j))
        errors.append(np.cos(np.angle(sides / np.roll(sides, 1))) / _SQUARENESS_SPREAD)
    every = np.concatenate(errors)
    above_horizon = (np.vstack([*cushions, *cards]) @ view[2, :2] + view[2, 2]).min() < _HORIZON
    # Far errors count for less, since one outline may be of something else.
    return np.asarray(every / (1 + every**2 / 4) ** 0.25 + 100 * above_horizon)


def _area_and_length(outline: Array) -> tuple[float, float]:
    """The logarithms of its area, and of its length over its width."""
    moments = cv2.moments(outline * 1000)
    spread = math.hypot(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]) / (moments["mu20"] + moments["mu02"])
    # A trial camera can put the horizon through an outline, which then crosses itself and has a negative spread.
    return math.log(moments["m00"]), math.atanh(min(abs(spread), 0.999))


def _least_squares(errors: Callable[[Array], Array], values: Array) -> Array:
    """Levenberg and Marquardt's method."""
    damping, now, nudges = 1.0, errors(values), np.eye(len(values)) * 1e-3
    for _ in range(_STEPS):
        slopes = np.array([errors(values + nudge) - now for nudge in nudges]) / 1e-3
        tried = values - np.linalg.solve(slopes @ slopes.T + damping * np.eye(len(values)), slopes @ now)
        after = errors(tried)
        values, now, damping = (tried, after, damping / 3) if after @ after < now @ now else (values, now, damping * 20)
    return values
