"""Seeded draws that the renderer's modules share. Colours are linear light, in BGR order."""

import colorsys
import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def pick(rng: Generator, **weights: float) -> str:
    """One of the keywords, as often as its weight says."""
    totals = np.cumsum(list(weights.values()))
    return list(weights)[int(totals.searchsorted(rng.random() * totals[-1]))]


def paint(hue: float, saturation: float, value: float) -> Array:
    """A colour as a picker shows it (hue in degrees), in linear light."""
    return np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)[::-1], np.float32) ** 2.2


def any_paint(rng: Generator) -> Array:
    return paint(rng.uniform(0, 360), rng.uniform(0, 0.95), rng.uniform(0.12, 0.95))


def noise(rng: Generator, shape: tuple[int, ...], grain: float, stretch: float = 1.0) -> Array:
    """Smooth noise of about unit spread, with features `grain` pixels wide and `stretch` times as long."""
    height, width = shape[:2]
    if stretch == 1:
        small = rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
        return cv2.resize(small, (width, height), interpolation=cv2.INTER_CUBIC)
    angle = rng.uniform(0, math.pi)
    cos, sin = math.cos(angle) / grain, math.sin(angle) / grain
    turn = np.array([[cos / stretch, sin / stretch, 0], [-sin, cos, 0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    small = rng.standard_normal((64, 64), np.float32)
    return 1.4 * cv2.warpAffine(small, turn, (width, height), flags=flags, borderMode=cv2.BORDER_WRAP)


def axes(rng: Generator, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Each pixel's place along two axes at right angles, turned and shifted at random."""
    angle = rng.uniform(0, 2 * math.pi)
    y = np.arange(shape[0], dtype=np.float32)[:, None] - rng.uniform(0, shape[0])
    x = np.arange(shape[1], dtype=np.float32)[None, :] - rng.uniform(0, shape[1])
    return x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
