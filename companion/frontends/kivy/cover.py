"""How a game shows itself on the screens that all games share. Each has a `COVER` in its screens/cover.py."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from kivy.graphics.texture import Texture

from companion.core.messages import Words
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action
from companion.frontends.kivy.kit.drawing import Box, draw_icon
from companion.frontends.kivy.kit.layout import BaseScreen
from companion.frontends.kivy.kit.theme import VELVET, Colour, Palette


class SensorPage(NamedTuple):
    """A sensor's own screen, which the settings lead to."""

    key: str
    text: Words
    icon: str
    screen: Callable[[], BaseScreen]


def _plain_badge(box: Box) -> None:
    draw_icon("play", box[0] + box[2] / 2, box[1] + box[3] / 2, box[3] * 0.7, VELVET.bright)


@dataclass(frozen=True)
class Cover:
    palette: Palette = VELVET
    picture: Callable[[], Texture] | None = None
    title_ink: Colour = VELVET.bright
    title_size: float = theme.TITLE
    draw_badge: Callable[[Box], object] = _plain_badge  # in the history's list
    sensors: tuple[SensorPage, ...] = ()
    practice: Callable[[Action], BaseScreen] | None = None  # it is given the way to a real game
