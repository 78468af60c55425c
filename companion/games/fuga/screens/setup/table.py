"""How this group plays: what the app keeps, who holds the tablet, who rolls and who deals."""

from dataclasses import replace
from functools import partial
from typing import Any

from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined
from companion.frontends.kivy.kit.controls import Action, Button, Switch, segments
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, live, scroll, sized, split
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph
from companion.frontends.kivy.kit.theme import BUTTON, NOIR, SMALL
from companion.frontends.kivy.shell import Shell
from companion.games.fuga import seating
from companion.games.fuga.rules.pieces import Side
from companion.games.fuga.screens.setup.draft import GameDraft, Keeping
from companion.games.fuga.screens.widgets import ask_pin, heading, small_type


def _kinds() -> dict[Keeping, Words]:
    return {Keeping.EVERYTHING: _("All pawns"), Keeping.SHADOWS: _("Only the shadows"), Keeping.FREE: _("A free track")}


def summary(draft: GameDraft) -> Words:
    """The choices that are not the usual ones, since the next game keeps them."""
    table, people = draft.seating, not draft.computer
    unusual: tuple[tuple[Words, object], ...] = (
        (_kinds()[draft.keeping], draft.keeping is not Keeping.EVERYTHING),
        (_("Behind the screen"), people and table.behind_screen),
        (_("All at once"), not people and not table.announced),
        (_("We roll"), _rolls(draft) and table.real_die),
        (_("We draw cards"), draft.enter_start),
        (_("No hints"), _has_aids(draft) and not table.aids),
        ("PIN", people and table.pin),
    )
    return joined((words for words, chosen in unusual if chosen), " · ") or _("The app deals and rolls")


def _rolls(draft: GameDraft) -> bool:
    return draft.computer is not Side.POLICE and not draft.options.free


def _has_aids(draft: GameDraft) -> bool:
    return draft.has_roads and draft.options.tracked


class TableScreen(Screen):
    """Each choice goes into the draft at once."""

    palette = NOIR

    def __init__(self, draft: GameDraft) -> None:
        super().__init__()
        self.draft = draft

    def title(self) -> Words:
        return _("At the table")

    def body(self) -> Widget:
        def pages(_keeping: Keeping) -> Widget:
            return split(*(Panel(scroll(*part)) for part in (self._secrecy(), self._chores())))

        done = Button(_("Done"), self.back, "done", kind="main", icon="check")
        return column(Part(lambda: self.draft.keeping, pages), sized(centred(done, 420), height=BUTTON))

    def _secrecy(self) -> list[Widget]:
        draft = self.draft
        if draft.computer:
            return [
                heading(_("The computer’s moves")),
                self._habit("announced", _("All at once"), _("One by one")),
                _aside(_("One by one gives you time to copy them onto a real board.")),
            ]
        about = {
            Keeping.EVERYTHING: _("You enter every move, and the app works out who sees what."),
            Keeping.SHADOWS: _("The police play on your board, and enter only their investigations."),
            Keeping.FREE: _("The shadow track with no rules round it, for the full game."),
        }
        return [
            heading(_("The app keeps")),
            small_type(segments(_kinds(), draft.keeping, self._keep, "keeping")),
            _aside(about[draft.keeping]),
            heading(_("The tablet")),
            self._habit("behind_screen", _("Is passed round"), _("Stays behind the screen")),
            _aside(_("Behind their screen the criminals enter everybody’s moves, and there are no hand-overs.")),
            live(Switch(_("A PIN for the criminals"), False, self._set_pin, "pin"), self._show_pin),
            _aside(_("Without one, a long press opens the criminals’ view.")),
        ]

    def _chores(self) -> list[Widget]:
        draft, starts = self.draft, {False: _("The app deals"), True: _("We draw cards")}
        chores = [
            heading(_("Start places")),
            small_type(segments(starts, draft.enter_start, partial(setattr, draft, "enter_start"), "enter_start")),
        ]
        if _rolls(draft):
            chores += [heading(_("The die")), self._habit("real_die", _("The app rolls"), _("We roll"))]
        if _has_aids(draft):
            chores.append(Switch(_("Hints and the heat map"), draft.seating.aids, partial(self._seat, "aids"), "aids"))
        return chores

    def _habit(self, name: str, off: Words, on: Words) -> Widget:
        return small_type(
            segments({False: off, True: on}, getattr(self.draft.seating, name), partial(self._seat, name), name)
        )

    def _keep(self, keeping: Keeping) -> None:
        self.draft.keep(keeping)
        self.update()

    def _seat(self, name: str, value: Any) -> None:
        self.draft.seating = replace(self.draft.seating, **{name: value})

    def _show_pin(self, switch: Switch) -> None:
        switch.value = bool(self.draft.seating.pin)
        switch.redraw()

    def _set_pin(self, wanted: bool) -> None:
        self._seat("pin", "")
        self.update()
        if wanted:
            choose_pin(self.shell, self.draft, self.update)


def choose_pin(shell: Shell, draft: GameDraft, then: Action) -> None:
    def chosen(pin: str) -> None:
        draft.seating = replace(draft.seating, pin=seating.sealed(pin))
        shell.dialogs.close_all()
        then()

    ask_pin(shell, _("Criminals, choose four digits"), chosen)


def _aside(text: Words) -> Widget:
    return Paragraph(text, SMALL + 1, NOIR.muted)
