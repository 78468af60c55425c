"""An ending as a picture to keep: the same size and layout on every tablet."""

from kivy.graphics import Color, Rectangle
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.layout import Layout
from kivy.uix.widget import Widget
from PIL import Image

from companion.core.messages import Words
from companion.frontends.kivy.kit import art, theme
from companion.frontends.kivy.kit.drawing import Drawn, paint_stale
from companion.frontends.kivy.kit.layout import column, row, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import WHITE, look

_WIDTH, _HEIGHT = 1280, 860  # dp


class _Paper(Drawn, BoxLayout):
    def draw(self) -> None:
        Color(*WHITE)
        Rectangle(texture=art.backdrop(self.palette), pos=self.pos, size=self.size)


def poster(title: str, facts: Words, sheet: Widget, note: str) -> Image.Image:
    palette = look.palette
    head = row(
        Text(title, theme.TITLE, palette.bright, "display", "left"),
        Text(facts, theme.LARGE, palette.muted, align="right"),
        height=60,
    )
    paper = sized(_Paper(), _WIDTH, _HEIGHT)
    paper.add_widget(column(head, sheet, sized(Text(note, theme.LARGE), height=56) if note else None, pad=22, gap=12))
    for widget in paper.walk():
        if isinstance(widget, Layout):
            widget.do_layout()
        widget.painted = True  # or it would be dropped unpainted, since it is in no window
    paint_stale()
    texture = paper.export_as_image().texture
    return Image.frombytes("RGBA", texture.size, texture.pixels).convert("RGB")
