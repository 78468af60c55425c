"""The frame of a chart over a game's rounds, and lines that draw themselves from left to right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kivy.graphics import Color, Rectangle, SmoothLine
from kivy.metrics import dp

from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.drawing import Box
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import Colour, faded, look, signed


def _round_step(least: float) -> int:
    return int(next(step for power in range(9) for base in (1, 2, 5) if (step := base * 10**power) >= least))


@dataclass(frozen=True)
class Axes:
    """Round 0 is the start of the game. The figures stand outside the box, to its left and beneath it."""

    box: Box
    rounds: int
    low: int
    high: int

    def at(self, round_: float, value: float) -> Point:
        x, y, width, height = self.box
        return x + width * round_ / self.rounds, y + height * (value - self.low) / max(1, self.high - self.low)

    def draw_levels(self) -> None:
        x, _y, width, height = self.box
        step = _round_step((self.high - self.low) * dp(24) / max(1, height))
        for value in range(math.ceil(self.low / step) * step, self.high + 1, step):
            y = self.at(0, value)[1]
            Color(*faded(look.palette.muted, 0.14 if value else 0.45))
            Rectangle(pos=(round(x), round(y)), size=(round(width), 1))
            place = (x - dp(36), y - dp(9), dp(30), dp(18))
            draw_text(signed(value), place, theme.SMALLEST + 1, look.palette.muted, align="right")

    def draw_rounds(self, y: float, offset: float = 0) -> None:
        step = _round_step(self.rounds * dp(26) / max(1, self.box[2]))
        for number in range(step, self.rounds + 1, step):
            place = (self.at(number + offset, 0)[0] - dp(20), y, dp(40), dp(18))
            draw_text(str(number), place, theme.SMALLEST + 1, look.palette.muted)


def draw_line(points: Sequence[Point], until: float, ink: Colour, width: float) -> Point:
    """As far to the right as `until`. Gives where it has got to."""
    drawn = [point for point in points if point[0] <= until] or [points[0]]
    if len(drawn) < len(points) and until > drawn[-1][0]:
        (x, y), (next_x, next_y) = drawn[-1], points[len(drawn)]
        drawn.append((until, y + (next_y - y) * (until - x) / (next_x - x)))
    Color(*ink)
    SmoothLine(points=[value for point in drawn for value in point], width=dp(width) / 2)
    return drawn[-1]
