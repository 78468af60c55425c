"""A board with a printed map. Its blank parts look like white cloth, and its small print like diamonds."""

import itertools

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.training import surfaces
from vision.training.draws import any_paint, log_uniform, noise, paint
from vision.training.surfaces import blend


def face(rng: Generator, shape: tuple[int, int], side: float) -> Array:
    """With roads about as long as a cushion's `side`."""
    ground = surfaces.dye(rng, surfaces.WHITE) * paint(rng.choice([35, 35, 210]), rng.uniform(0, 0.25), 1)
    relief = np.abs(noise(rng, shape, rng.uniform(2, 9), rng.uniform(1, 3))) * np.maximum(noise(rng, shape, 40), 0.15)
    picture = np.asarray(ground * np.exp(-relief * rng.uniform(0, 0.45))[..., None], np.float32)
    for _ in range(int(rng.integers(1, 4))):
        land = noise(rng, shape, side * rng.uniform(0.3, 0.9)) + noise(rng, shape, rng.uniform(5, 14)) * 0.08
        picture = blend(picture, any_paint(rng), np.clip((land - 1) * 30, 0, 1) * rng.uniform(0, 0.6))
        border = np.clip(1 - np.abs(land - 1) / rng.uniform(0.02, 0.08), 0, 1)
        picture = blend(picture, any_paint(rng) * 0.4, border * rng.uniform(0.3, 1))
    places = rng.uniform(-0.2, 1.2, (5 + int(2 * shape[0] * shape[1] / side**2), 2)) * shape[::-1]
    for start, end in zip(places, rng.permutation(places), strict=True):
        _road(rng, picture, start, end, side)
    for x, y in places.astype(int).tolist():
        ink = paint(rng.uniform(0, 360), rng.uniform(0.5, 1), rng.uniform(0, 0.6)).tolist()
        if rng.random() < 0.3:
            cv2.circle(picture, (x, y), round(side * rng.uniform(0.02, 0.05)), ink, -1)
        picture = blend(picture, np.array(ink), _print(rng, shape, (x, y), side))
    return picture


def _road(rng: Generator, picture: Array, start: Array, end: Array, side: float) -> None:
    steps = 2 + int(np.hypot(*(end - start)) / (side * rng.uniform(0.08, 0.35)))
    points, colour = np.linspace(start, end, steps), any_paint(rng).tolist()
    width, filled = max(1, round(side * log_uniform(rng, 0.005, 0.08))), rng.uniform(0.5, 1)
    for one, other in itertools.pairwise(points):
        ends = one.astype(int).tolist(), (one + (other - one) * filled).astype(int).tolist()
        cv2.line(picture, *ends, colour, width)


def _print(rng: Generator, shape: tuple[int, int], at: tuple[int, int], side: float) -> Array:
    """A name, or a little drawing of a town or a wood."""
    ink: Array = np.zeros(shape, np.uint8)
    if rng.random() < 0.5:
        name = "".join(map(chr, rng.integers(65, 91, rng.integers(3, 9))))
        cv2.putText(ink, name, at, int(rng.integers(4)), side * rng.uniform(0.0012, 0.004), (255,), 1, cv2.LINE_AA)
    else:
        strokes = rng.normal(at, side * rng.uniform(0.015, 0.05), (int(rng.integers(4, 14)), 2))
        cv2.polylines(ink, [strokes.astype(np.int32)], False, (255,), 1, cv2.LINE_AA)
    return np.asarray(ink * np.float32(rng.uniform(0.3, 1) / 255))
