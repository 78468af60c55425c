"""Which part of a map is in view. Map points run from 0 to 1 from the top left; window points are pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

from kivy.metrics import dp

from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.drawing import Box

MOST_ZOOM = 24
_SIDE, ABOVE, _BELOW = 40, 68, 34  # dp round a place, for its name and the pawns that stand on it


def to_window(sheet: Box, point: Point) -> Point:
    return sheet[0] + point[0] * sheet[2], sheet[1] + (1 - point[1]) * sheet[3]


def to_map(sheet: Box, point: Point) -> Point:
    return (point[0] - sheet[0]) / sheet[2], 1 - (point[1] - sheet[1]) / sheet[3]


def within(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[0] + box[2] and box[1] <= point[1] <= box[1] + box[3]


def bounds(points: Sequence[Point]) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    across, down = zip(*points, strict=True)
    return min(across), min(down), max(across), max(down)


@dataclass
class Viewport:
    aspect: float
    stretch: float = 1  # how far the shape may give, to fill the window
    extent: tuple[float, float, float, float] = (0.5, 0.5, 0.5, 0.5)  # the places' bounds
    zoom: float = 1
    centre: Point = (0.5, 0.5)

    def sheet(self, box: Box) -> Box:
        """Where the whole map lies, given the widget's box."""
        x, y, width, height = box
        left, top, right, bottom = self.extent
        west, east = (max(0, dp(_SIDE) - gap * width) for gap in (left, 1 - right))
        north, south = max(0, dp(ABOVE) - top * height), max(0, dp(_BELOW) - (1 - bottom) * height)
        x, y, width, height = x + west, y + south, max(1, width - west - east), max(1, height - north - south)
        aspect = min(max(width / height, self.aspect / self.stretch), self.aspect * self.stretch)
        wide = min(width, height * aspect) * self.zoom
        high = wide / aspect
        return x + width / 2 - self.centre[0] * wide, y + height / 2 - (1 - self.centre[1]) * high, wide, high

    def look(self, zoom: float, centre: Point) -> None:
        self.zoom = min(MOST_ZOOM, max(1, zoom))
        leeway = 0.5 - 0.5 / self.zoom**1.2
        across, down = (min(0.5 + leeway, max(0.5 - leeway, value)) for value in centre)
        self.centre = across, down

    def pull(self, box: Box, start: Point, end: Point, factor: float = 1) -> None:
        """Zooms by a factor, and moves what was at `start` in the window to `end`."""
        held = to_map(self.sheet(box), start)
        self.zoom = min(MOST_ZOOM, max(1, self.zoom * factor))
        now = to_map(self.sheet(box), end)
        self.look(self.zoom, (self.centre[0] + held[0] - now[0], self.centre[1] + held[1] - now[1]))

    def frame(self, box: Box, points: Sequence[Point], wanted: float) -> None:
        """Centres the points, as near to the `wanted` zoom as lets them all fit."""
        left, top, right, bottom = bounds(points)
        _x, _y, wide, high = self.sheet(box)
        across = (box[2] - dp(2.5 * _SIDE)) / max(1e-6, (right - left) * wide)
        down = (box[3] - dp(2 * ABOVE)) / max(1e-6, (bottom - top) * high)
        self.look(min(wanted, self.zoom * min(across, down)), ((left + right) / 2, (top + bottom) / 2))
