"""What is drawn over a picture (rings, outlines and tags) and what stands beside it (counts and questions)."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from kivy.graphics import Color, Line
from kivy.graphics.texture import Texture
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.camera.picture import PictureView
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.art import Painter, Point
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_box, draw_icon, draw_plate, inset, square
from companion.frontends.kivy.kit.layout import Panel, portrait, reused, short, sized, split
from companion.frontends.kivy.kit.text import Text, draw_text, text_width
from companion.frontends.kivy.kit.theme import BLACK, WHITE, Colour, faded, look, rgb
from companion.frontends.kivy.shell import Shell
from companion.games.thieves.camera.count import Counts
from companion.games.thieves.rules.gems import OWNED
from companion.games.thieves.screens.widgets import INK, draw_cushion, draw_heap
from vision.doubts import CLEAR_GEM
from vision.reading import Cushion

Key = TypeVar("Key")
# Each kind's corners and colour.
_RINGS = {"diamond": (4, WHITE), "sapphire": (40, rgb("58c4ff")), "ruby": (6, rgb("ff6482"))}


@lru_cache(maxsize=48)
def _ring(kind: str, pixels: int) -> Texture:
    corners, colour = _RINGS[kind]
    radius, start = (10.6, 0.0) if kind == "diamond" else (9.4, math.pi / 2)
    angles = (start + math.tau * index / corners for index in range(corners + 1))
    points = [(12 + radius * math.sin(angle), 12 - radius * math.cos(angle)) for angle in angles]
    painter = Painter((24, 24), (pixels, pixels))
    width = min(1.6, max(0.9, dp(2.2) * 24 / pixels))
    painter.line(points, BLACK, width * 1.8)  # shows on any cloth
    painter.line(points, colour, width)
    return painter.texture()


def draw_ring(kind: str, centre: Point, across: float) -> None:
    draw_box(square(*centre, across), texture=_ring(kind, min(160, 8 * math.ceil(across / 8))))


def draw_gems(view: PictureView, cushion: Cushion, query: bool = False) -> None:
    """`query` puts a question mark on the gems that were hard to make out."""
    for gem in cushion.gems:
        x, y = view.on_screen(gem.centre)
        across = max(dp(12), (3.4 if gem.kind == "diamond" else 2.9) * gem.radius * view.scale)
        draw_ring(gem.kind, (x, y), across)
        if query and gem.confidence < CLEAR_GEM:
            badge = (x + across * 0.2, y + across * 0.2, dp(24), dp(24))
            draw_plate(badge, view.palette.warning, BLACK, 12)
            draw_text("?", badge, theme.SMALL, BLACK, "bold")


def draw_outline(view: PictureView, cushion: Cushion, colour: Colour) -> None:
    points = [part for corner in cushion.outline for part in view.on_screen(corner)]
    for ink, width in ((BLACK, 2.4), (colour, 1.3)):
        Color(*ink)
        Line(points=points, close=True, width=dp(width), joint_precision=3)


def draw_tag(view: PictureView, cushion: Cushion, text: str, icon: str, colour: Colour) -> None:
    """A label on the cushion's lower edge, no wider than the cushion."""
    x, y, width, height = bounds(cushion)
    middle, bottom = view.on_screen((x + width / 2, y + height))
    words = text_width(text, theme.SMALL, "bold") + dp(8) if text else 0
    wide, high = min(words + dp(30), max(dp(64), width * view.scale)), dp(26)
    left = min(max(middle - wide / 2, view.x), view.right - wide)
    bottom = max(view.y + dp(2), bottom - high * 0.9)
    draw_plate((left, bottom, wide, high), faded(view.palette.ground, 0.92), colour, 8)
    draw_icon(icon, left + dp(15), bottom + high / 2, dp(18), colour)
    draw_text(text, (left + dp(26), bottom + dp(3), wide - dp(30), high - dp(6)), theme.SMALL, face="bold")


def draw_corner(view: PictureView, corner: Point) -> None:
    draw_plate(square(*view.on_screen(corner), dp(20)), view.palette.accent, BLACK, 10, line=2)


def bounds(cushion: Cushion, margin: float = 0) -> Box:
    """In the picture's pixels. `margin` is a share of the cushion's size."""
    across, down = zip(*cushion.outline, strict=True)
    width, height = max(1, max(across) - min(across)), max(1, max(down) - min(down))
    pad = margin * max(width, height)
    return min(across) - pad, min(down) - pad, width + 2 * pad, height + 2 * pad


_ASK_FOR = {
    OWNED: _("Tap one of {name}’s cushions"),
    ("black",): _("Tap {name}’s black cushion"),
    ("white",): _("Tap {name}’s white cushion"),
}


def gap() -> int:
    return 6 if short() else 10


def beside(view: PictureView, *parts: Widget | None) -> Widget:
    """The picture, as large as it can be, and a panel."""
    panel = Panel(*parts, gap=gap())
    return split(reused(view), sized(panel, height=540) if portrait() else sized(panel, width=400))


def headline(text: Words | Callable[[], Words]) -> Widget:
    return sized(Text(text, theme.LARGE + 2, look.palette.bright, "bold"), height=56 if short() else 64)


def note(text: Words | Callable[[], Words], warning: bool = False, height: float | None = None) -> Widget:
    size = theme.LARGE if warning else theme.BODY
    return sized(Text(text, size, look.palette.warning if warning else look.palette.muted), height=height)


def ask_for(name: str, colours: Sequence[str]) -> Words:
    return _ASK_FOR[tuple(colours)].format(name=name)


def choose_owner(shell: Shell, names: Mapping[Key, Words], owner: Key | None, chosen: Callable[[Key], object]) -> None:
    options = [Button(name, partial(chosen, key), f"owner:{key}", selected=key == owner) for key, name in names.items()]
    shell.dialogs.choose(_("Whose cushion is this?"), options, columns=2)


class CountList(Drawn):
    """A line for each player, with the gems on their two cushions."""

    def __init__(self, players: Sequence[str], counts: Counts) -> None:
        self.players, self.counts = players, counts
        super().__init__()

    def draw(self) -> None:
        line = min(self.height / max(1, len(self.players)), dp(72))
        top, unit = self.center_y + line * len(self.players) / 2, self.width / 100
        for place, name in enumerate(self.players, 1):
            y = top - line * place
            draw_text(name, (self.x, y, 28 * unit, line), face="bold", align="left")
            for colour, left, width in (("black", 29, 41), ("white", 71, 29)):
                box = (self.x + left * unit, y + dp(2), width * unit, line - dp(4))
                if (gems := self.counts.get((name, colour))) is None:
                    draw_text("–", box, colour=self.palette.muted)
                else:
                    draw_cushion(colour, box)
                    draw_heap(gems, inset(box, dp(6), line * 0.2), INK[colour])
