"""Evens out a dim or a warm lamp before the networks look."""

import functools
from collections.abc import Sequence

import cv2
import numpy as np

from vision import photos
from vision.arrays import Array

_DIM = 140  # a picture whose brightest parts are below this level is lifted towards it
# Warmth is the logarithm of red over blue. Ivory cloth has a little of its own, which must stay.
_IVORY, _WARMEST = 0.18, 0.7
_LEAST_WARMTH = 0.08  # beyond ivory, that is worth taking out
_BURNT_OUT = 252
_GREEN_OF_WHITE = 0.62  # the least share of its red that white has in green, under any lamp
_LEAST_HUE = 3  # levels by which a tinted picture strays from its tint through rounding alone
_SAMPLES = 100  # along a cushion's side


def lifted(frame: Array) -> tuple[Array, float]:
    """The frame, lifted if it is very dim, and the level that its brightest parts had."""
    step = max(1, max(frame.shape) // 400)
    sample = photos.shrunk(frame[::step, ::step], (128, 96))
    brightest = float(np.partition(functools.reduce(np.maximum, cv2.split(sample)).ravel(), -38)[-38])
    if brightest < _DIM:
        frame = cv2.convertScaleAbs(frame, alpha=_DIM / max(brightest, _DIM / 3))
    return frame, brightest


def may_be_white(pixels: Array, cells: Array, brightest: float) -> float:
    """From 0 to 1, by how dark those cells are. On a blacker table, black cloth looks white to the networks."""
    level = np.percentile(photos.shrunk(pixels, cells.shape)[cells].max(1), 75) / max(brightest, _DIM)
    return float(np.clip((level - 0.15) / 0.2, 0.1, 1) ** 3)


def colourless(frame: Array) -> bool:
    """Whether it is in greys, or in shades of one tint, so that nothing tells a ruby from a sapphire."""
    step = max(1, max(frame.shape) // 160)
    pixels = cv2.cvtColor(np.ascontiguousarray(frame[::step, ::step]), cv2.COLOR_BGR2YCrCb).reshape(-1, 3)
    levels = pixels[:, 0].astype(int) // 4
    counts = np.maximum(np.bincount(levels), 1)
    return all(
        np.count_nonzero(np.abs(hue - (np.bincount(levels, hue) / counts)[levels]) > _LEAST_HUE) <= 1
        for hue in pixels[:, 1:].T
    )


def cooled(frame: Array, outlines: Sequence[Array]) -> Array:
    """The frame without a lamp's yellow, in which a sapphire looks as grey as a diamond. The same frame if it has none.

    The lamp is judged on the cushions alone, since a wooden table is yellow in any light.
    """
    whites = [_whitest(frame, outline) for outline in outlines]
    warmths = [np.log(red / blue) for blue, green, red in whites if green > _GREEN_OF_WHITE * red]
    excess = min(float(np.median(warmths)), _WARMEST) - _IVORY if warmths else 0
    if excess < _LEAST_WARMTH:
        return frame
    gains = np.exp(excess * np.array([0.55, -0.05, -0.45]))
    return cv2.LUT(frame, np.minimum(np.arange(256)[:, None, None] * gains + 0.5, 255).astype(np.uint8))


def _whitest(frame: Array, outline: Array) -> Array:
    """The colour of white cloth, or else of the diamonds' sparkle. Burnt-out pixels have lost theirs."""
    inner = 0.85 * outline + 0.15 * outline.mean(0)
    left, top, width, height = cv2.boundingRect(np.clip(inner, 0, np.subtract(frame.shape[1::-1], 1)).astype(np.int32))
    step = 1 + max(width, height) // _SAMPLES
    part = np.ascontiguousarray(frame[top : top + height : step, left : left + width : step])
    inside = np.zeros(part.shape[:2], np.uint8)
    cv2.fillConvexPoly(inside, ((inner - (left, top)) / step).astype(np.int32), (1,))
    blue, green, red = cv2.split(part)
    whiteness = (np.minimum(np.minimum(blue, green), red) * inside * (red < _BURNT_OUT)).ravel()
    most = 1 + len(whiteness) // 100
    return np.asarray(part.reshape(-1, 3)[np.argpartition(whiteness, -most)[-most:]].mean(0) + 1)
