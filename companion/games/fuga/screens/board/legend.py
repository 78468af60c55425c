"""The three kinds of road, as buttons and as a key to the map."""

from collections.abc import Callable, Mapping
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import ngettext
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Tappable
from companion.frontends.kivy.kit.drawing import Drawn, draw_plate
from companion.frontends.kivy.kit.layout import live
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import say
from companion.games.fuga.rules.naming import COLOUR_NAMES
from companion.games.fuga.rules.pieces import Colour as RoadColour
from companion.games.fuga.screens.board import strokes


def _draw_road(colour: RoadColour, left: float, right: float, y: float, width: float = 5) -> None:
    ink, pattern, weight = strokes.ROADS[colour]
    strokes.lines([((left, y), (right, y))], ink, pattern, dp(width) * weight)


class RoadButton(Tappable):
    def __init__(self, colour: RoadColour, action: Action) -> None:
        super().__init__(action, f"road:{colour}")
        self.colour, self.selected, self.text = colour, False, say(COLOUR_NAMES[colour])

    def draw(self) -> None:
        palette = self.palette
        fill, edge = (palette.raised, palette.text) if self.selected else (palette.ground, palette.edge)
        draw_plate(self.box, fill, edge, line=3 if self.selected else 1)
        box = self.x + dp(4), self.center_y - dp(4), self.width - dp(8), dp(24)
        draw_text(self.text, box, theme.SMALL + 1, face="bold", owner=self)
        _draw_road(self.colour, self.x + dp(12), self.right - dp(12), self.center_y - dp(12))


def road_buttons(chosen: Callable[[], RoadColour | None], choose: Callable[[RoadColour], object]) -> list[Widget]:
    def follow(button: RoadButton) -> None:
        button.selected = button.colour is chosen()
        button.redraw()

    return [live(RoadButton(colour, partial(choose, colour)), follow) for colour in RoadColour]


class RoadKey(Drawn):
    """How far each road goes."""

    def __init__(self, reach: Mapping[RoadColour, int]) -> None:
        super().__init__(size_hint_y=None, height=dp(20))
        self.reach = reach

    def draw(self) -> None:
        width = self.width / len(RoadColour)
        for index, colour in enumerate(RoadColour):
            left, steps = self.x + index * width, self.reach[colour]
            _draw_road(colour, left, left + dp(31), self.center_y, 4)
            words = ngettext("{count} step", "{count} steps", steps).format(count=steps)
            box = left + dp(35), self.y, width - dp(36), self.height
            draw_text(words, box, 14, self.palette.muted, align="left", owner=self)
