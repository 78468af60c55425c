"""The comic's panels: rooftops under a red moon, behind the curtain, the cards and the ending."""

from typing import Any

from kivy.graphics import Color, Rectangle
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit.art import picture
from companion.frontends.kivy.kit.drawing import Box, Drawn, Solid, draw_plate, inset, unblended
from companion.frontends.kivy.kit.layout import column, portrait, short
from companion.frontends.kivy.kit.theme import NOIR, WHITE
from companion.games.fuga import GAME


class Scene(Solid, BoxLayout):
    """A framed panel that fills the screen, with a column of content over it."""

    def __init__(self, *children: Widget | None, alarm: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.alarm = alarm
        self.add_widget(column(*children, pad=16 if short() else 30, gap=12))

    def covers(self) -> Box:
        return inset(self.box, 3)

    def draw(self) -> None:
        x, y, width, height = self.box
        rim = dp(12)  # wide enough for the frame's round corners
        for left, low in ((x, y), (x + width - rim, y + height - rim)):
            draw_plate((left, y, rim, height), NOIR.text)
            draw_plate((x, low, width, rim), NOIR.text)
        x, y, width, height = self.covers()
        Color(*WHITE)
        shape, mood = "tall" if portrait() else "wide", "alarm" if self.alarm else "calm"
        with unblended():
            Rectangle(texture=picture(f"skyline-{shape}-{mood}"), pos=(x, y), size=(width, height))


class Rooftops(Drawn):
    """The cover's picture, wherever a layout has room to spare."""

    def draw(self) -> None:
        art = picture(GAME.name)
        scale = min(1, self.width / art.width, self.height / art.height)
        if scale > 0.3:
            Color(*WHITE)
            width, height = art.width * scale, art.height * scale
            Rectangle(texture=art, pos=(self.center_x - width / 2, self.y), size=(width, height))
