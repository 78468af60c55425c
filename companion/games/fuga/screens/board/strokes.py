"""Many lines or stamps in one mesh, so that a large map costs few drawing calls."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Literal

from kivy.graphics import BorderImage, Color, Mesh
from kivy.graphics.texture import Texture

from companion.frontends.kivy.kit.art import Painter, Point
from companion.frontends.kivy.kit.drawing import Box, inset
from companion.frontends.kivy.kit.theme import WHITE, Colour, rgb
from companion.games.fuga.rules.pieces import Colour as RoadColour

Pattern = Literal["solid", "dashed", "dotted", "arrows"]

ROADS: dict[RoadColour, tuple[Colour, Pattern, float]] = {
    RoadColour.GREEN: (rgb("62c88a"), "solid", 0.75),
    RoadColour.BLUE: (rgb("6db4ff"), "dashed", 1.0),
    RoadColour.PURPLE: (rgb("d59bff"), "dotted", 1.3),
}
_PERIOD = 4  # a pattern repeats after this many widths
_MOST_QUADS = 10_000  # a mesh's indices are 16 bits
_FRAME = [  # two bands of triangles, between three rings of four corners
    4 * (ring + inner) + (side + onward) % 4
    for ring in range(2)
    for side in range(4)
    for inner, onward in ((0, 0), (0, 1), (1, 1), (1, 1), (1, 0), (0, 0))
]


@cache
def _pattern(pattern: Pattern) -> Texture:
    painter = Painter((64, 16), (32, 8))
    if pattern == "dotted":
        for x in (16, 48):
            painter.disc((x, 8), 7.4, WHITE)
    elif pattern == "arrows":
        painter.polygon([(20, 1), (32, 1), (42, 8), (32, 15), (20, 15), (30, 8)], WHITE)
    else:
        end = 42 if pattern == "dashed" else 65
        painter.polygon([(0, 2), (end, 2), (end, 13.6), (0, 13.6)], WHITE)
    texture = painter.texture()
    texture.wrap = "repeat"
    return texture


def _mesh(vertices: list[float], texture: Texture | None, colour: Colour) -> None:
    Color(*colour)
    for start in range(0, len(vertices), 16 * _MOST_QUADS):
        part = vertices[start : start + 16 * _MOST_QUADS]
        indices = [first + corner for first in range(0, len(part) // 4, 4) for corner in (0, 1, 2, 2, 3, 0)]
        Mesh(vertices=part, indices=indices, mode="triangles", texture=texture)


def lines(ends: Iterable[tuple[Point, Point]], colour: Colour, pattern: Pattern, width: float) -> None:
    vertices: list[float] = []
    for (x0, y0), (x1, y1) in ends:
        if length := math.hypot(x1 - x0, y1 - y0):
            across, up = (y0 - y1) * width / length / 2, (x1 - x0) * width / length / 2
            repeats = length / width / _PERIOD
            vertices += (x0 - across, y0 - up, 0, 0, x1 - across, y1 - up, repeats, 0)
            vertices += (x1 + across, y1 + up, repeats, 1, x0 + across, y0 + up, 0, 1)
    _mesh(vertices, _pattern(pattern), colour)


def plates(boxes: Iterable[Box], colour: Colour, texture: Texture | None = None) -> None:
    vertices: list[float] = []
    for x, y, width, height in boxes:
        vertices += (x, y, 0, 0, x + width, y, 1, 0, x + width, y + height, 1, 1, x, y + height, 0, 1)
    _mesh(vertices, texture, colour)


@cache
def _feathered() -> Texture:
    painter = Painter((8, 8), (8, 8), 1)
    painter.polygon([(1, 1), (6, 1), (6, 6), (1, 6)], WHITE)
    return painter.texture()


def smooth_plate(box: Box, colour: Colour) -> None:
    """Its edge stays smooth when it is turned."""
    x, y, width, height = inset(box, -1)
    Color(*colour)
    BorderImage(texture=_feathered(), border=(3, 3, 3, 3), pos=(x, y), size=(width, height))


def smooth_frame(box: Box, colour: Colour, width: float) -> None:
    """The same with its middle left out, for when something else will lie there."""
    vertices: list[float] = []
    for depth, edge in ((-1, 0), (2, 3 / 8), (max(2, width), 1 / 2)):
        x, y, wide, high = inset(box, depth)
        vertices += (x, y, edge, edge, x + wide, y, 1 - edge, edge)
        vertices += (x + wide, y + high, 1 - edge, 1 - edge, x, y + high, edge, 1 - edge)
    Color(*colour)
    Mesh(vertices=vertices, indices=_FRAME, mode="triangles", texture=_feathered())


def stamps(centres: Iterable[Point], texture: Texture, radius: float, colour: Colour = WHITE) -> None:
    plates(((x - radius, y - radius, 2 * radius, 2 * radius) for x, y in centres), colour, texture)
