"""The options of the rules, and how this group plays: what the app keeps, who holds the tablet, who rolls and deals."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined, ngettext
from companion.frontends.kivy.kit.controls import Action, Button, Switch, small_button, stepper
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, live, row, scroll, sized, split
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON, NOIR, SMALL, TARGET
from companion.frontends.kivy.shell import Shell
from companion.games.fuga import seating
from companion.games.fuga.rules import options as limits
from companion.games.fuga.rules.naming import COLOUR_NAMES
from companion.games.fuga.rules.options import DangerDrop, DoublingBack, Options, PoliceTurns, Wounds, read_options
from companion.games.fuga.rules.pieces import MAX_HITS, Colour, Side
from companion.games.fuga.screens.setup_form import GameKind, SetupForm
from companion.games.fuga.screens.widgets import NoirScreen, ask_pin, heading, small_segments

_MOST_ALIKE = limits.MAX_FACES // (MAX_HITS + 1)


def _number(text: Words, control: Widget) -> Widget:
    return row(Text(text, align="left"), sized(control, width=160), height=TARGET)


class OptionsScreen(NoirScreen):
    """Edits the rules' options, or with `counting` only those that have to be counted on the box."""

    def __init__(
        self, options: Options, usual: Options, done: Callable[[Options], object], counting: bool = False
    ) -> None:
        super().__init__()
        self.options, self._usual, self._done, self._counting = options, usual, done, counting
        self._resets = 0  # the controls keep their own figures, so only a reset builds them again

    def title(self) -> Words:
        return _("Count these on your copy") if self._counting else _("Options")

    def actions(self) -> list[Widget]:
        return [] if self._counting else [small_button(_("Reset"), self._reset, "reset", kind="quiet")]

    def body(self) -> Widget:
        done = Button(_("Done"), self._finish, "done", kind="main", icon="check")
        if self._counting:
            words = _(
                "The rule book does not give these numbers, so the ones below are guesses. You are asked only once."
            )
            return centred(column(Panel(scroll(Paragraph(words), *self._counted(), gap=6)), done), 760, 640)
        return column(Part(lambda: self._resets, self._pages), sized(centred(done, 420), height=BUTTON))

    def _pages(self, _resets: int) -> Widget:
        return split(*(Panel(scroll(*part, gap=6)) for part in (self._counted(), self._readings())))

    def _counted(self) -> list[Widget]:
        options = self.options
        faces = [
            _number(
                ngettext("Faces with {count} hit", "Faces with {count} hits", hits).format(count=hits),
                stepper(options.die.count(hits), partial(self._set_faces, hits), f"die:{hits}", 0, _MOST_ALIKE),
            )
            for hits in range(MAX_HITS + 1)
        ]
        slots = stepper(options.trail_slots, partial(self._set, "trail_slots"), "trail_slots", 1, limits.MAX_SLOTS)
        danger = stepper(options.danger, partial(self._set, "danger"), "danger", 1, limits.MAX_DANGER)
        return [
            heading(_("The board")),
            _number(_("Card slots in one criminal’s trail"), slots),
            _number(_("Steps from the top of the danger track to its end"), danger),
            heading(_("The die")),
            *faces,
        ]

    def _readings(self) -> list[Widget]:
        reach = []
        for colour, steps in self.options.reach.items():
            control = stepper(steps, partial(self._set_reach, colour), f"reach:{colour}", 1, limits.MAX_REACH)
            reach.append(_number(COLOUR_NAMES[colour], control))
        drops = {
            DangerDrop.EACH_TURN: _("Each turn, if both are hidden"),
            DangerDrop.BOTH_HIDDEN: _("Each round, if both are hidden"),
            DangerDrop.EITHER_HIDDEN: _("Each round, if either is hidden"),
        }
        wounds = {Wounds.EACH: _("3 wounds on one criminal"), Wounds.POOLED: _("3 wounds between them")}
        turns = {PoliceTurns.MIXED: _("In any order"), PoliceTurns.ONE_BY_ONE: _("One pawn after another")}
        back = {DoublingBack.ALLOWED: _("Is allowed"), DoublingBack.FORBIDDEN: _("Only if there is no other move")}
        seen = {True: _("When hiding and sneaking"), False: _("Only when sneaking")}
        return [
            heading(_("Most steps on a road")),
            *reach,
            *self._choice(_("Danger drops"), "danger_drop", drops),
            *self._choice(_("The police win with"), "wounds", wounds),
            *self._choice(_("The police act"), "police_turns", turns),
            *self._choice(_("Going back to a card of one’s own trail"), "doubling_back", back),
            *self._choice(_("Sightings"), "sightings_on_hide", seen),
        ]

    def _choice(self, title: Words, option: str, texts: Mapping[Any, Words]) -> list[Widget]:
        choice = small_segments(texts, getattr(self.options, option), partial(self._set, option), option)
        for widget in (choice, *choice.children):
            sized(widget, height=64)
        return [heading(title), choice]

    def _set(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})

    def _set_faces(self, hits: int, count: int) -> None:
        self._set("die", tuple(sorted([face for face in self.options.die if face != hits] + [hits] * count)))

    def _set_reach(self, colour: Colour, steps: int) -> None:
        self._set("reach", {**self.options.reach, colour: steps})

    def _reset(self) -> None:
        self.options, self._resets = self._usual, self._resets + 1
        self.update()

    def _finish(self) -> None:
        options = read_options(self.options.to_json())
        self.shell.pop()
        self._done(options)


_KINDS = {
    GameKind.EVERYTHING: _("All pawns"),
    GameKind.SHADOWS: _("Only the shadows"),
    GameKind.FREE: _("A free track"),
}


def summary(game: SetupForm) -> Words:
    """The choices that are not the usual ones, since the next game keeps them."""
    table, people = game.seating, not game.computer
    unusual: tuple[tuple[Words, object], ...] = (
        (_KINDS[game.kind], game.kind is not GameKind.EVERYTHING),
        (_("Behind the screen"), people and table.behind_screen),
        (_("One by one"), not people and table.announced),
        (_("We roll"), _rolls(game) and table.real_die),
        (_("We draw cards"), game.enter_start and not game.hides_at_once),
        (_("The criminals start hidden"), game.hides_at_once),
        (_("No hints"), _has_aids(game) and not table.aids),
        ("PIN", people and table.pin),
    )
    return joined((words for words, chosen in unusual if chosen), " · ") or _("The app deals and rolls")


def _rolls(game: SetupForm) -> bool:
    return game.computer is not Side.POLICE and not game.options.free


def _has_aids(game: SetupForm) -> bool:
    return game.has_roads and game.options.tracked


class TableScreen(NoirScreen):
    """Edits how the table plays. Each choice goes into the form at once."""

    caption = _("At the table")

    def __init__(self, game: SetupForm) -> None:
        super().__init__()
        self.game = game

    def body(self) -> Widget:
        def pages(_keeping: GameKind) -> Widget:
            return split(*(Panel(scroll(*part)) for part in (self._secrecy(), self._dealing_and_rolling())))

        done = Button(_("Done"), self.back, "done", kind="main", icon="check")
        return column(Part(lambda: self.game.kind, pages), sized(centred(done, 420), height=BUTTON))

    def _secrecy(self) -> list[Widget]:
        game = self.game
        if game.computer:
            return [
                heading(_("The computer’s moves")),
                self._seating_choice("announced", _("All at once"), _("One by one")),
                _explanation(_("One by one gives you time to copy them onto a real board.")),
            ]
        about = {
            GameKind.EVERYTHING: _("You enter every move, and the app works out who sees what."),
            GameKind.SHADOWS: _("The police play on your board, and enter only their investigations."),
            GameKind.FREE: _("The shadow track with no rules round it, for the full game."),
        }
        pin = Switch(_("A PIN for the criminals"), False, self._set_pin, "pin")
        return [
            heading(_("The app keeps")),
            small_segments(_KINDS, game.kind, self.updating(game.set_kind), "keeping"),
            _explanation(about[game.kind]),
            heading(_("The tablet")),
            self._seating_choice("behind_screen", _("Is passed round"), _("Stays behind the screen")),
            _explanation(_("Behind their screen the criminals enter everybody’s moves, and there are no hand-overs.")),
            live(pin, lambda it: it.restyle(value=bool(game.seating.pin))),
            _explanation(_("Without one, a long press opens the criminals’ view.")),
        ]

    def _dealing_and_rolling(self) -> list[Widget]:
        game, starts = self.game, {False: _("The app deals"), True: _("We draw cards")}
        chores = [
            heading(_("Start places")),
            small_segments(starts, game.enter_start, partial(setattr, game, "enter_start"), "enter_start"),
        ]
        if game.options.free:
            hide = partial(setattr, game, "start_hidden")
            chores.append(Switch(_("The criminals start hidden"), game.start_hidden, hide, "start_hidden"))
        if _rolls(game):
            chores += [heading(_("The die")), self._seating_choice("real_die", _("The app rolls"), _("We roll"))]
        if _has_aids(game):
            allow = partial(game.set_seating, "aids")
            chores.append(Switch(_("Hints and the heat map"), game.seating.aids, allow, "aids"))
        return chores

    def _seating_choice(self, name: str, off: Words, on: Words) -> Widget:
        chosen, change = getattr(self.game.seating, name), partial(self.game.set_seating, name)
        return small_segments({False: off, True: on}, chosen, change, name)

    def _set_pin(self, wanted: bool) -> None:
        self.game.set_seating("pin", "")
        self.update()
        if wanted:
            choose_pin(self.shell, self.game, self.update)


def choose_pin(shell: Shell, game: SetupForm, then: Action) -> None:
    def chosen(pin: str) -> None:
        game.set_seating("pin", seating.sealed(pin))
        shell.dialogs.close_all()
        then()

    ask_pin(shell, _("Criminals, choose four digits"), chosen)


def _explanation(text: Words) -> Widget:
    return Paragraph(text, SMALL + 1, NOIR.muted)
