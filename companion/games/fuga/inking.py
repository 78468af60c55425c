"""Inks paths and silhouettes onto a Pillow image."""

import cmath
import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from PIL import ImageDraw

from companion.games.fuga.silhouettes import Layer, Tone

Ink = str | int | tuple[int, ...]


class Pose(NamedTuple):
    """Where a drawing goes: its `pivot` lands on `at`, and it is scaled, turned clockwise and mirrored about it."""

    at: complex = 0
    scale: float = 1
    degrees: float = 0
    mirrored: bool = False
    pivot: complex = 0

    def of(self, points: Iterable[complex]) -> list[tuple[float, float]]:
        turn = cmath.rect(self.scale, math.radians(self.degrees))
        moved = (point - self.pivot for point in points)
        placed = (self.at + turn * (-point.conjugate() if self.mirrored else point) for point in moved)
        return [(point.real, point.imag) for point in placed]


@cache
def outlines(path: str, steps: int = 10) -> list[list[complex]]:
    """The polygons of an SVG path that has only M, L, Q, C and Z. A curve becomes `steps` straight pieces."""
    found: list[list[complex]] = []
    for command, figures in re.findall(r"([MLQC])([^A-Z]+)", path):
        numbers = [*map(float, figures.split())]
        points = [*map(complex, numbers[::2], numbers[1::2])]
        if command == "M":
            found.append(points)
        elif command == "L":
            found[-1] += points
        else:
            order = 2 if command == "Q" else 3
            for first in range(0, len(points), order):
                handles = [found[-1][-1], *points[first : first + order]]
                found[-1] += [_on_curve(handles, step / steps) for step in range(1, steps + 1)]
    return found


def _on_curve(handles: list[complex], share: float) -> complex:
    last = len(handles) - 1
    return sum(math.comb(last, n) * share**n * (1 - share) ** (last - n) * point for n, point in enumerate(handles))


def fill(draw: ImageDraw.ImageDraw, path: str, ink: Ink, pose: Pose, spread: float = 0) -> None:
    """`spread` grows the shape by so many pixels on every side."""
    for outline in outlines(path):
        points = pose.of(outline)
        draw.polygon(points, ink)
        if spread:
            draw.line([*points, points[0]], ink, round(2 * spread))
            for point in points:
                draw.circle(point, max(0, spread - 0.5), ink)


def rim(draw: ImageDraw.ImageDraw, layers: Iterable[Layer], ink: Ink, pose: Pose, spread: float = 0) -> None:
    """The whole figure in one ink."""
    for layer in layers:
        fill(draw, layer.path, ink, pose, spread)


def figure(draw: ImageDraw.ImageDraw, layers: Iterable[Layer], inks: Mapping[Tone, Ink], pose: Pose) -> None:
    for tone, path in layers:
        fill(draw, path, inks[tone], pose)
