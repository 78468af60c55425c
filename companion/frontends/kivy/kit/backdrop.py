"""The ground behind every screen, drawn only where it shows: a weak renderer pays for each pixel of each layer."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from kivy.graphics import Callback, Color, Rectangle
from kivy.graphics.opengl import GL_BLEND, glDisable, glEnable
from kivy.uix.stencilview import StencilView

from companion.frontends.kivy.kit import art
from companion.frontends.kivy.kit.drawing import Box, Drawn
from companion.frontends.kivy.kit.layout import around
from companion.frontends.kivy.kit.theme import WHITE, Palette

_solids: "WeakSet[Solid]" = WeakSet()


class Solid(Drawn):
    """A large widget that nothing shows through."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        _solids.add(self)

    def covers(self) -> Box | None:
        """What it paints over entirely."""
        raise NotImplementedError


def hidden_part() -> Box | None:
    """The largest part of the window that a Solid covers, in whole pixels."""
    showing = (each for each in _solids if each.get_root_window() and not around(each, _scrolls_or_fades))
    boxes = [box for each in showing if (box := each.covers()) and min(box[2:]) > 2]
    if not boxes:
        return None
    x, y, width, height = max(boxes, key=lambda box: box[2] * box[3])
    left, low = math.ceil(x), math.ceil(y)
    return left, low, math.floor(x + width) - left, math.floor(y + height) - low


def _scrolls_or_fades(widget: Any) -> bool:
    return isinstance(widget, StencilView) or widget.opacity < 1


def overlap(one: Box, other: Box) -> Box:
    left, low = max(one[0], other[0]), max(one[1], other[1])
    right, top = min(one[0] + one[2], other[0] + other[2]), min(one[1] + one[3], other[1] + other[3])
    return left, low, max(0, right - left), max(0, top - low)


def outside(box: Box, hole: Box | None) -> list[Box]:
    """What is left of a box, as up to four boxes."""
    if hole is None or not min((hole := overlap(box, hole))[2:]):
        return [box]
    (x, y, width, height), (left, low, wide, high) = box, hole
    across = [(x, y, width, low - y), (x, low + high, width, y + height - low - high)]
    beside = [(x, low, left - x, high), (left + wide, low, x + width - left - wide, high)]
    return [part for part in across + beside if min(part[2:]) > 0]


@contextmanager
def unblended() -> Iterator[None]:
    """Inside `draw`: for large strokes with nothing clear in them, which need not read what lies beneath."""
    Callback(lambda _instruction: glDisable(GL_BLEND))
    yield
    Callback(lambda _instruction: glEnable(GL_BLEND))


def draw_backdrop(palette: Palette, box: Box, hidden: Box | None = None) -> None:
    x, y, width, height = box
    Color(*WHITE)
    with unblended():
        for left, low, wide, high in outside(box, hidden) if width and height else ():
            west, south = (left - x) / width, (low - y) / height
            east, north = west + wide / width, south + high / height
            corners = west, south, east, south, east, north, west, north
            Rectangle(texture=art.backdrop(palette), pos=(left, low), size=(wide, high), tex_coords=corners)
