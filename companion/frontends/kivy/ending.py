"""What the endings of all games share: the reveal, awards, a chart of the rounds, the picture and BG Stats."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from kivy.core.window import Window
from kivy.graphics import Color, SmoothLine
from kivy.metrics import dp
from kivy.uix.layout import Layout
from kivy.uix.widget import Widget
from PIL import Image

from companion.core.game import Game
from companion.core.messages import Words, _
from companion.frontends.kivy import files, sounds
from companion.frontends.kivy.history import ask_note, dotted, duration, when
from companion.frontends.kivy.kit import art, motion, theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import small_button
from companion.frontends.kivy.kit.drawing import (
    Box,
    Drawing,
    Drawn,
    QrCode,
    draw_box,
    draw_plate,
    inset,
    paint_stale,
    qr_picture,
    transformed,
)
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, portrait, row, short, sized, split
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text, draw_text
from companion.frontends.kivy.kit.theme import BUTTON, TARGET, Colour, Palette, faded, look, signed
from companion.records import disk, exports
from companion.records.details import StoredGame
from companion.records.exports import Entrant, PlayLink


class Revealed(Drawn):
    """A part of an ending. It draws itself as far as `share` has come. Unless it is being revealed, that is 1."""

    def __init__(self, start: float, seconds: float, sound: str = "", **options: Any) -> None:
        self.start, self.seconds, self.sound, self.share = start, seconds, sound, 1.0
        super().__init__(**options)


Emblem = Callable[[float, float, float], object]  # draws it about a point, so many pixels wide
_SECONDS = 0.4


class Award(Revealed):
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
        if self.share:
            with transformed(self.center, 0.6 + 0.4 * motion.springy(self.share)):
                self._draw_award()
        else:
            draw_plate(self.box, faded(self.palette.panel, 0.5), faded(self.palette.edge, 0.3))

    def _draw_award(self) -> None:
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


def in_a_row(start: float, awards: Sequence[Callable[[float], Award]]) -> Widget | None:
    """Each is made with its start, one after another."""
    if not awards:
        return None
    line = sized(row(*(make(start + _SECONDS * index) for index, make in enumerate(awards)), gap=8), share=0.27)
    line.size_hint_min_y, line.size_hint_max_y = dp(104), dp(140)
    return line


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
            draw_box((round(x), round(y), round(width), 1), faded(look.palette.muted, 0.14 if value else 0.45))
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


_WIDTH, _HEIGHT = 1280, 860  # dp


def poster(title: str, facts: Words, sheet: Widget, note: str) -> Image.Image:
    """An ending as a picture to keep, with the same size and layout on every tablet."""
    palette = look.palette
    name = Text(title, theme.TITLE, palette.bright, "display", "left")
    head = row(name, Text(facts, theme.LARGE, palette.muted, align="right"), height=60)
    content = column(head, sheet, sized(Text(note, theme.LARGE), height=56) if note else None, pad=22, gap=12)
    paper = sized(Drawing(lambda it: draw_box(it.box, texture=art.backdrop(palette))), _WIDTH, _HEIGHT)
    paper.add_widget(sized(content, _WIDTH, _HEIGHT))
    for widget in paper.walk():
        if isinstance(widget, Layout):
            widget.do_layout()
        widget.painted = True  # or it would be dropped unpainted, since it is in no window
    paint_stale()
    texture = paper.export_as_image().texture
    return Image.frombytes("RGBA", texture.size, texture.pixels).convert("RGB")


class BgStatsScreen(Screen):
    caption = _("Log it in BG Stats")

    def __init__(self, link: PlayLink, palette: Palette) -> None:
        super().__init__()
        self.link, self.palette = link, palette
        self._modules: Image.Image | None = None

    def shown(self) -> None:
        # A screen has no stains or creases, so the least correction will do, which gives the largest squares.
        self.shell.work(lambda: qr_picture(self.link.address, "l"), self._show)

    def _show(self, picture: Image.Image) -> None:
        self._modules = picture
        self.update()

    def body(self) -> Widget:
        palette = self.palette
        cut = _("To fit the code, the note is left out and very long names may be shortened.")
        words = (
            Paragraph(_("Scan this with a phone that has BG Stats."), theme.LARGE + 2, face="bold"),
            Paragraph(_("It opens with this game’s players, result and duration, ready to be saved.")),
            Paragraph(_("The code holds it all: the tablet sends nothing."), colour=palette.muted),
            None if self.link.whole else Paragraph(cut, colour=palette.warning),
        )
        code = column(Part(lambda: self._modules, lambda picture: picture and QrCode(picture)))
        return split(sized(code, share=1.7), centred(Panel(*words, pad=20, gap=14, tight=True), width=560), gap=16)


class EndingScreen(Screen):
    """A game gives it a sheet of Revealed parts, and it reveals, saves and shares them."""

    def __init__(self, game: Game, stored: StoredGame) -> None:
        super().__init__()
        self._game, self._stored, self._revealed = game, stored, False

    def sheet(self, tall: bool) -> Widget:
        """The result, for the screen and the picture alike."""
        raise NotImplementedError

    def buttons(self) -> Sequence[Widget | None]:
        raise NotImplementedError

    def entrants(self) -> Sequence[Entrant]:
        raise NotImplementedError

    def actions(self) -> list[Widget]:
        small = partial(small_button, kind="quiet")
        note, picture = ("", "") if Window.width < dp(760) else (_("Note"), _("Picture"))  # the title needs the room
        return [
            small(note, partial(ask_note, self.shell, self._stored, self.update), "note", icon="edit"),
            small(picture, self._save_picture, "picture", icon="photo"),
            small("BG Stats", self._log, "bg-stats", icon="phone"),
        ]

    def _facts(self) -> Words:
        return dotted(when(self._stored.started), duration(self._stored.details.minutes))

    def body(self) -> Widget:
        facts = Text(lambda: dotted(self._facts(), self._stored.details.note), theme.SMALL, self.palette.muted)
        foot = sized(facts, height=36 if portrait() else 20), row(*self.buttons(), height=TARGET if short() else BUTTON)
        return column(self.sheet(portrait()), *foot, gap=4 if short() else 8)

    def shown(self) -> None:
        """The first time, it brings on each Revealed at its own time. Of any skipped sounds, the last is heard."""
        if self._revealed:
            return
        self._revealed = True
        parts = [each for each in self.walk(restrict=True) if isinstance(each, Revealed)]
        length = max(each.start + each.seconds for each in parts)
        unheard = sorted((each for each in parts if each.sound), key=lambda each: each.start)

        def step(share: float) -> None:
            for each in parts:
                reached = motion.phase(share * length, each.start, each.start + each.seconds)
                each.restyle(share=1 if share == 1 else reached)
            if due := [each for each in unheard if each.share]:
                del unheard[: len(due)]
                sounds.play(self.shell.settings, due[-1].sound)

        motion.play(self, length, step, name="reveal", ease=motion.linear)

    def on_touch_down(self, touch: Any) -> bool:
        motion.finish(self)
        return bool(super().on_touch_down(touch))

    def _save_picture(self) -> None:
        def write(path: Path) -> None:
            with disk.writing(path) as file:
                picture.save(file, "PNG")

        picture = poster(self._game.title, self._facts(), self.sheet(False), self._stored.details.note)
        name = f"{self._game.name}-{self._stored.started:%Y-%m-%d-%H%M}.png"
        files.export(self.shell, _("Save the picture"), name, write)

    def _log(self) -> None:
        link = exports.bg_stats_link(self._game, self._stored.started, self._stored.details, self.entrants())
        self.shell.push(BgStatsScreen(link, self.palette))
