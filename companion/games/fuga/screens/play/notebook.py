"""The police's notebook: what each round showed, on the board, and their own marks."""

from functools import partial
from itertools import chain

from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit.controls import Button, segments
from companion.frontends.kivy.kit.layout import Part, live, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import LARGE, say
from companion.games.fuga.rules import lines, signs
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, Pawn
from companion.games.fuga.screens.board import tokens
from companion.games.fuga.screens.board.base import Overlay
from companion.games.fuga.screens.play.display import SeatDisplay
from companion.games.fuga.screens.play.mode import INVESTIGATING, TRAILS, Mode, line


class Notebook(Mode):
    def __init__(self, display: SeatDisplay) -> None:
        super().__init__(display)
        self._round = self.public.round
        self._pen: Pawn | None = None  # whom the marks are for; None is either

    def headline(self) -> Words:
        return _("Tap a place to put down or take away a “?”")

    def rules(self) -> tuple[int, ...]:
        return TRAILS, INVESTIGATING

    def decorate(self, overlay: Overlay) -> None:
        overlay.badges, overlay.tracks = {}, []
        events = (event for event in self.public.history if event.round == self._round)
        for place, sign in (*chain.from_iterable(map(signs.of_event, events)), *signs.suspects(self.public)):
            overlay.badge(place, tokens.badge_of(sign))

    @property
    def _marked(self) -> set[str]:
        return (
            {place for pawn, place in self.public.suspects if pawn is self._pen} if self._pen else {*self.public.marks}
        )

    def controls(self) -> list[Widget | None]:
        def follow(clear: Button) -> None:
            clear.set(action=self.submitting(lines.unmark(self._marked, self._pen)) if self._marked else None)

        pens: dict[Pawn | None, str] = {None: "?", **{pawn: say(pawn_name(pawn)) for pawn in CRIMINALS}}
        clear = live(Button(_("Rub out"), None, "clear-marks", icon="trash"), follow)
        return [
            None if self.public.options.free else Part(lambda: self._round, self._pages),
            segments(pens, self._pen, self._take_pen, "pen"),
            line(clear, Button(_("Done"), partial(self.display.use, None), "done", kind="main", icon="check")),
        ]

    def _pages(self, number: int) -> Widget:
        def turning(to: int, key: str, icon: str) -> Widget:
            action = partial(self._turn_to, to) if 1 <= to <= self.public.round else None
            return sized(Button("", action, key, icon=icon, repeats=True), width=64)

        title = Text(_("Round {round}").format(round=number), LARGE, face="display")
        return line(turning(number - 1, "round-back", "back"), title, turning(number + 1, "round-on", "next"))

    def _turn_to(self, number: int) -> None:
        self._round = number
        self.screen.update()

    def _take_pen(self, pen: Pawn | None) -> None:
        self._pen = pen
        self.screen.update()

    def tap_pawn(self, pawn: Pawn) -> None:
        self.tap_place(self.display.pawns[pawn])

    def tap_place(self, place: str) -> None:
        self.screen.submit((lines.unmark if place in self._marked else lines.mark)([place], self._pen))
