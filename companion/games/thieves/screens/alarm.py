"""A player's alarm, and how it comes out of the box, rings, and goes back to them."""

import math

from kivy.graphics import Color, PopMatrix, PushMatrix, Rectangle, Rotate, SmoothLine
from kivy.metrics import dp

from companion.frontends.kivy.kit import art, motion, pieces
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.motion import between, phase
from companion.frontends.kivy.kit.theme import faded

RING_SECONDS = 1.7
_LARGEST = 150  # dp


def draw_ringing(seat: int, share: float, mouth: Point, floor: float, home: Point | None) -> None:
    rung, left = phase(share, 0.17, 0.75), motion.smooth(phase(share, 0.75, 1))
    stand = mouth[0], max(floor + dp(210), mouth[1] + dp(40))
    x, y = between(between(mouth, stand, phase(share, 0, 0.17)), home or stand, left)
    side = dp(_LARGEST) * motion.springy(phase(share, 0, 0.2)) * (1 - 0.85 * left)
    for wave in range(3):
        if 0 < (spread := phase(rung, 0.22 * wave, 0.22 * wave + 0.55)) < 1:
            Color(*faded(pieces.PLAYER_COLOURS[seat], 1 - spread))
            SmoothLine(circle=(x, y, side * (0.5 + 0.7 * spread)), width=dp(4))
    swing = math.sin(4 * math.tau * rung) * math.sqrt(abs(math.sin(math.pi * rung)))
    PushMatrix()
    Rotate(angle=24 * swing, origin=(x, y + 0.4 * side))
    draw_bell(seat, (x, y), side)
    PopMatrix()


def draw_bell(seat: int, at: Point, side: float) -> None:
    x, y = at
    Color(1, 1, 1)
    Rectangle(texture=art.fitted("box/bell", dp(_LARGEST)), pos=(x - side / 2, y - side / 2), size=(side, side))
    Rectangle(texture=pieces.mark(seat, round(dp(32))), pos=(x - 0.1 * side, y - 0.06 * side), size=(0.2 * side,) * 2)
