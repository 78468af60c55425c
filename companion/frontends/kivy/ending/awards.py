"""An award: its emblem, who earned it, and for what."""

from collections.abc import Callable, Sequence

from kivy.graphics import PopMatrix, PushMatrix, Scale
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words
from companion.frontends.kivy.ending.cues import Cued
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.drawing import draw_plate, inset
from companion.frontends.kivy.kit.layout import row, sized
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import Colour, faded

Emblem = Callable[[float, float, float], object]  # draws it about a point, so many pixels wide
_SECONDS = 0.4


class Award(Cued):
    title_size = theme.BODY + 1

    def __init__(self, start: float, emblem: Emblem, title: Words, who: Words, why: Words) -> None:
        super().__init__(start, _SECONDS)
        self._emblem, self._who = emblem, who
        self.text, self.detail = title, why

    def draw_ground(self) -> Sequence[Colour]:
        """Gives the inks of the title, the name and the reason."""
        palette = self.palette
        draw_plate(self.box, faded(palette.panel, 0.92), palette.edge)
        return palette.bright, palette.text, palette.muted

    def draw(self) -> None:
        if not self.share:
            draw_plate(self.box, faded(self.palette.panel, 0.5), faded(self.palette.edge, 0.3))
            return
        size = 0.6 + 0.4 * motion.springy(self.share)
        PushMatrix()
        Scale(size, size, 1, origin=self.center)
        title, name, reason = self.draw_ground()
        x, y, width, height = inset(self.box, dp(8), dp(6))
        wide, head = width > dp(300), height * (0.3 if width > dp(300) else 0.23)
        side = min(height - head * (not wide), width * 0.3, dp(96))
        self._emblem(x + side / 2, y + (height - head * (not wide)) / 2, side)
        left, room, height = x + side + dp(14 if wide else 7), width - side - dp(14 if wide else 7), height - head
        place = (left, y + height, room, head) if wide else (x, y + height, width, head)
        draw_text(self.text, place, self.title_size, title, "display", "left" if wide else "center", self)
        draw_text(self._who, (left, y + height * 0.62, room, height * 0.38), theme.LARGE, name, "bold", "left")
        draw_text(self.detail, (left, y, room, height * 0.62), theme.SMALL, reason, "plain", "left", self)
        PopMatrix()


def in_a_row(start: float, awards: Sequence[Callable[[float], Award]]) -> Widget | None:
    """Each is made with its start, one after another."""
    if not awards:
        return None
    line = sized(row(*(make(start + _SECONDS * index) for index, make in enumerate(awards)), gap=8), share=0.27)
    line.size_hint_min_y, line.size_hint_max_y = dp(104), dp(140)
    return line
