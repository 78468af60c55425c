"""The police's phase: tap a pawn and then a place, or drag it there."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.layout import Part
from companion.frontends.kivy.kit.theme import BODY, Colour, say
from companion.games.fuga.rules import legal, lines
from companion.games.fuga.rules.naming import ACTION_NAMES, pawn_name
from companion.games.fuga.rules.options import PoliceTurns
from companion.games.fuga.rules.pieces import POLICE, Action, Pawn
from companion.games.fuga.rules.signs import route_between
from companion.games.fuga.screens.board import tokens
from companion.games.fuga.screens.board.base import Overlay, Target, Track
from companion.games.fuga.screens.play.corrections import offer_correction
from companion.games.fuga.screens.play.display import SeatDisplay
from companion.games.fuga.screens.play.mode import INVESTIGATING, MOVING, ROUND, Mode, line, note
from companion.games.fuga.seats import Command, Undone


class PoliceTurn(Mode):
    def __init__(self, display: SeatDisplay) -> None:
        super().__init__(display)
        self._suggested: str | None = None

    def headline(self) -> Words:
        """It names the chosen pawn, which the board shows only by its hat."""
        pawn = self.acting()
        deeds = [ACTION_NAMES[each] for each in self.display.view.actions.get(pawn, ()) if each is not Action.PASS]
        return f"{say(pawn_name(pawn))}: {' · '.join(map(say, deeds))}" if pawn and deeds else super().headline()

    def rules(self) -> tuple[int, ...]:
        return (MOVING, INVESTIGATING) if self.may(self.selected, Action.MOVE) else (INVESTIGATING, ROUND)

    def stepped(self, pawn: Pawn | None, events: Sequence[object]) -> None:
        undone = any(isinstance(event, Undone) for event in events)
        if pawn and pawn is not self.selected:
            self.bring_into_view(pawn)
        self.selected, self._suggested = pawn or (None if undone else self.acting()), None

    def decorate(self, overlay: Overlay) -> None:
        super().decorate(overlay)
        if self.selected in self.public.to_act:
            overlay.reach = self.reach_of(self.selected) if self.may(self.selected, Action.MOVE) else ()
        if self.selected and self._suggested and self.advice:
            overlay.chosen = [self._suggested]
            route = route_between(self.public, overlay.pawns[self.selected], self._suggested)
            overlay.tracks.append(Track(route, tokens.PAPER, "arrows", 10))

    def controls(self) -> list[Widget | None]:
        end = Button(
            _("End the police phase"), self.submitting(Command.END_PHASE), "end-phase", kind="main", icon="check"
        )
        return [
            Part(lambda: self.advice, partial(note, loud=True)),
            line(*self.chips(POLICE, self.select), gap=3),
            Part(lambda: (self.acting(), self.display.view.actions), lambda _data: line(*self._deeds())),
            line(end),
        ]

    def _deeds(self) -> list[Widget]:
        pawn, small = self.acting(), partial(Button, size=BODY - 1)
        fighter = pawn or next((each for each in POLICE if self.may(each, Action.FIGHT)), None)
        deeds: list[Widget] = []
        if pawn and self.may(pawn, Action.INVESTIGATE):
            deeds.append(
                small(ACTION_NAMES[Action.INVESTIGATE], self.submitting(lines.investigate(pawn)), "investigate")
            )
        if fighter and self.may(fighter, Action.FIGHT):
            words = _("{pawn} fights").format(pawn=pawn_name(fighter))
            deeds.append(small(words, partial(self._pick_fight, fighter), "fight", kind="main"))
        if len(deeds) < 2 and self.public.options.police_turns is PoliceTurns.MIXED:
            anybody = any(self.may(each, Action.INVESTIGATE) for each in POLICE)
            sweep = self.submitting(Command.ALL_INVESTIGATE) if anybody else None
            deeds.append(small(_("All investigate"), sweep, "investigate-all"))
        return deeds

    def _pick_fight(self, pawn: Pawn) -> None:
        targets = legal.targets(self.public, pawn)
        if len(targets) == 1:
            self._fight(pawn, targets[0])
            return
        options = [Button(pawn_name(each), partial(self._fight, pawn, each), f"target:{each}") for each in targets]
        self.screen.shell.dialogs.choose(_("Whom does {pawn} fight?").format(pawn=pawn_name(pawn)), options, columns=2)

    def _fight(self, pawn: Pawn | None, target: Pawn) -> None:
        if not self.display.view.seating.real_die:
            self.screen.submit(lines.fight(pawn, target))
            return
        faces = []
        for hits in sorted(set(self.public.options.die)):
            label = ngettext("{count} hit", "{count} hits", hits).format(count=hits)
            faces.append(Button(label, self.submitting(lines.fight(pawn, target, hits)), f"hits:{hits}", height=72))
        words = _("{pawn} fights {criminal}. What does the die show?") if pawn else _("What does the die show?")
        self.screen.shell.dialogs.choose(
            _("Roll the die"),
            faces,
            words.format(pawn=pawn and pawn_name(pawn), criminal=pawn_name(target)),
            len(faces),
        )

    def _can_reach(self, pawn: Pawn | None, place: str) -> bool:
        return self.may(pawn, Action.MOVE) and place in self.reach_of(pawn)

    def tap_pawn(self, pawn: Pawn) -> None:
        place = self.display.pawns[pawn]
        if pawn not in self.public.to_act and self._can_reach(self.selected, place):
            self.tap_place(place)
        else:
            super().tap_pawn(pawn)

    def tap_place(self, place: str) -> None:
        if self.selected and self._can_reach(self.selected, place):
            self.screen.submit(lines.move(self.selected, place))
        else:
            self.select(next((pawn for pawn in self.public.to_act if self.public.pawns[pawn] == place), None))

    def drag_ink(self, target: Target) -> Colour | None:
        return tokens.PAPER if isinstance(target, Pawn) and target in POLICE else None

    def drop(self, target: Target, place: str | None, point: Point) -> None:
        pawn = Pawn(target)
        if place is not None and self._can_reach(pawn, place):
            self.selected = pawn
            self.screen.submit(lines.move(pawn, place))
        elif place is not None:
            offer_correction(self.display, pawn, place)

    def follow(self, hint: Line) -> None:
        self.select(Pawn(hint["pawn"]))
        self._suggested = hint.get("to")


class UntrackedPolice(PoliceTurn):
    """Their pawns are on the table. They enter only an investigation, a fight, and the end of their phase."""

    def __init__(self, display: SeatDisplay, hand_over: Callable[[], None]) -> None:
        super().__init__(display)
        self._hand_over = hand_over

    def stepped(self, pawn: Pawn | None, events: Sequence[object]) -> None:
        pass

    def controls(self) -> list[Widget | None]:
        if self.public.options.free:
            end = Button(_("Hand over to the criminals"), self._hand_over, "hand-over", kind="main", icon="lock")
        else:
            end = Button(
                ACTION_NAMES[Action.END_PHASE],
                self.submitting(Command.END_PHASE),
                "end-phase",
                kind="main",
                icon="check",
            )
        return [Part(self._how, note), Part(self._targets, self._fight_buttons), line(end)]

    def _how(self) -> Words:
        if self.takes_holds():
            return _("Press and hold a place to investigate it.")
        return legal.obstacle(self.public, None, Action.INVESTIGATE) or ""

    def _targets(self) -> list[Pawn]:
        return legal.targets(self.public, None) if Action.FIGHT in self.display.view.actions.get(None, ()) else []

    def _fight_buttons(self, targets: list[Pawn]) -> Widget | None:
        words = _("Fight {criminal}")
        buttons = [
            Button(words.format(criminal=pawn_name(each)), partial(self._fight, None, each), f"fight:{each}")
            for each in targets
        ]
        return line(*buttons) if buttons else None

    def tap_pawn(self, pawn: Pawn) -> None:
        self.tap_place(self.display.pawns[pawn])

    def tap_place(self, place: str) -> None:
        self.screen.shell.toast(self._how())
