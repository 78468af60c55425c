"""A finished game's screen. A game gives it a sheet of cued parts, and it reveals, saves and shares them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget
from PIL import Image

from companion.core.game import Game
from companion.core.messages import Words, _
from companion.frontends.kivy import sounds, transfer
from companion.frontends.kivy.ending import cues
from companion.frontends.kivy.ending.bg_stats import BgStatsScreen
from companion.frontends.kivy.ending.poster import poster
from companion.frontends.kivy.history.note import ask_note
from companion.frontends.kivy.history.rows import dotted, duration, when
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.layout import column, portrait, row, short, sized
from companion.frontends.kivy.kit.page import live
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BUTTON, TARGET
from companion.records import disk, exports
from companion.records.details import StoredGame
from companion.records.exports import Entrant


class EndingScreen(Screen):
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
        small = partial(Button, kind="quiet", fit=True, height=TARGET)
        note, picture = ("", "") if Window.width < dp(760) else (_("Note"), _("Picture"))  # the title needs the room
        return [
            small(note, partial(ask_note, self.shell, self._stored, self.update), "note", icon="edit"),
            small(picture, self._save_picture, "picture", icon="photo"),
            small("BG Stats", self._log, "bg-stats", icon="phone"),
        ]

    def _facts(self) -> Words:
        return dotted(when(self._stored.started), duration(self._stored.details.minutes))

    def body(self) -> Widget:
        facts = Text("", theme.SMALL, self.palette.muted)
        live(facts, lambda text: text.set(dotted(self._facts(), self._stored.details.note)))
        return column(
            self.sheet(portrait()),
            sized(facts, height=36 if portrait() else 20),
            row(*self.buttons(), height=TARGET if short() else BUTTON),
            gap=4 if short() else 8,
        )

    def shown(self) -> None:
        if not self._revealed:
            self._revealed = True
            cues.reveal(self, partial(sounds.play, self.shell.settings))

    def on_touch_down(self, touch: Any) -> bool:
        motion.finish(self)
        return bool(super().on_touch_down(touch))

    def _save_picture(self) -> None:
        picture = poster(self._game.title, self._facts(), self.sheet(False), self._stored.details.note)
        name = f"{self._game.name}-{self._stored.started:%Y-%m-%d-%H%M}.png"
        transfer.export(self.shell, _("Save the picture"), name, partial(_write_png, picture))

    def _log(self) -> None:
        link = exports.bg_stats_link(self._game, self._stored.started, self._stored.details, self.entrants())
        self.shell.push(BgStatsScreen(link, self.palette))


def _write_png(picture: Image.Image, path: Path) -> None:
    with disk.writing(path) as file:
        picture.save(file, "PNG")
