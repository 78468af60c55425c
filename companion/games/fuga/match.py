"""A game of Fuga in progress: who may enter what, the die, the curtain, undo, hints and the computer's turns."""

import math
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from companion.core import fields
from companion.core.errors import Illegal, Refusal
from companion.core.fields import Line
from companion.core.messages import _, ngettext
from companion.games.fuga import exchange, maps, seating, seats
from companion.games.fuga.draft import Draft, Enter
from companion.games.fuga.rules import legal, lines, pieces, rules, sentences
from companion.games.fuga.rules.naming import SIDE_NAMES, map_name, pawn_name
from companion.games.fuga.rules.options import PoliceTurns
from companion.games.fuga.rules.pieces import CRIMINALS, MARKING, Action, Event, FreeAction, Pawn, Side, Strength
from companion.games.fuga.rules.state import State, criminals_view, police_view
from companion.games.fuga.rules.view import Mark, PoliceView, change_marks
from companion.games.fuga.seats import Command, Controls, FugaView, Input, Pin, SaveAddition, Thought, Undone
from companion.match.match import Job, Match, Proposal, Runner
from companion.match.seats import TABLE, Agree, Choice, Decline, Seat, SeatView, SetDraft
from companion.records import reader
from companion.records.open_record import OpenRecord
from companion.records.timeline import Step, Timeline

_ENTERED: tuple[Action | FreeAction, ...] = (
    *Action,
    *(each for each in FreeAction if each not in (FreeAction.TAKEN_BACK, FreeAction.FINISH)),
)


@dataclass
class _BehindCurtain:
    shown: State  # as the others last saw it
    steps: int = 0  # on top of the record, that only the criminals know of


class FugaMatch(Match[State, FugaView]):
    seats = (TABLE, Side.POLICE, Side.CRIMINALS)

    def __init__(self, record: OpenRecord[State], runner: Runner, dice: Random) -> None:
        super().__init__(record, runner, dice)
        self._seating = seating.read(record.timeline.header)
        self._computer = record.state.setup.computer
        self._people = tuple(side for side in Side if side not in self._computer)
        self.seat_names = {side: SIDE_NAMES[side] for side in self._people}
        self._drafts = {side: Draft() for side in self._people}
        self._curtain: _BehindCurtain | None = None
        # A side's hint, and the table's phase of the computer, with the record's length: any new line overtakes them.
        self._thoughts: dict[Seat, tuple[int, Thought | None]] = {}
        self.seal = _seal(record.timeline)  # for a rematch
        # Once over, a game with a PIN goes into backups, where its route may have been read.
        self._may_be_known = record.state.over and bool(self.seal)

    @property
    def _pin(self) -> Pin:
        return Pin.ASKED if self.seal else Pin.LIFTED if self._seating.pin else Pin.NONE

    def _check_pin(self, pin: str) -> None:
        """Raises Illegal if the PIN is wrong or comes too soon. Wrong ones are noted, so leaving ends no wait."""
        if not self.seal:
            return
        match self._record.timeline.notes.get("wrong_pins"):
            case [int(wrong), int(last)] if wrong >= 0 and 0 <= last < 2**40:
                waited = time.time() - last
            case _:
                wrong, waited = 0, 0
        if 0 <= waited < seating.delay(wrong):
            left = math.ceil(seating.delay(wrong) - waited)
            raise Illegal(ngettext("Try again in {count} second.", "Try again in {count} seconds.", left))
        if not seating.opens(self.seal, pin):
            self._record.note(wrong_pins=[wrong + 1, int(time.time())])
            raise Illegal(_("That is not the PIN."))
        if wrong:
            self._record.note(wrong_pins=None)

    def _lift_pin(self) -> None:
        self._record.note(pin_lifted=True)
        self.seal = ""

    @property
    def _revealed(self) -> bool:
        return self._may_be_known or self._record.timeline.revealed

    @property
    def _announced(self) -> bool:
        return bool(self._record.timeline.notes.get("announced", self._seating.announced))

    def _sides(self, seat: Seat) -> set[Side]:
        """Whose steps a seat enters, and so may take back. Behind their screen, the criminals enter everybody's."""
        if self._curtain and seat != Side.CRIMINALS:
            return set()
        everybody = seat == Side.CRIMINALS and self._seating.behind_screen
        return {side for side in self._people if everybody or side == seat} if seat in self._people else set()

    def _view(self, seat: Seat) -> FugaView:
        state = self._curtain.shown if self._curtain and seat != Side.CRIMINALS else self._record.state
        secrets = criminals_view(state) if seat == Side.CRIMINALS and seat in self._people else None
        public, plan = police_view(state, self._revealed), self._thought(TABLE)
        sides = set() if public.over else self._sides(seat)
        return FugaView(
            public,
            secrets,
            replace(self._seating, pin="", announced=self._announced),
            self._pin,
            self._revealed,
            actions={
                pawn: tuple(each)
                for pawn in (*public.to_act, None)
                if _side(pawn) in sides and (each := legal.actions(public, pawn))
            },
            marks=self._marks,
            may_mark=Side.POLICE in sides,
            may_correct=bool(sides),
            aids=self._seating.aids and public.network is not None and public.options.tracked,
            hint=self._thought(seat) if sides else None,
            computer_waits=plan is not None,
            computer_trouble=plan.trouble if plan else "",
        )

    def _events(self, seat: Seat, before: FugaView, after: FugaView) -> list[Undone | Event]:
        undone, played = _difference(before, after)
        return [*map(Undone, reversed(undone)), *played]

    def _exchange(self, seat: Seat, view: FugaView, draft: Draft | None) -> Controls:
        return exchange.exchange_of(view, draft)

    def _kept_draft(self, draft: Draft, view: FugaView) -> Draft:
        seat = Side.CRIMINALS if view.secrets else Side.POLICE
        before = self.view(seat).game
        if (view.public, view.secrets) != (before.public, before.secrets):
            undone, played = _difference(before, view)
            redone = (self._record.timeline.last or {}).get("do") == "redo"
            lost = set(before.public.names.values()) - set(view.public.names.values())
            draft = draft.without(lost).after(before, view, played if redone else undone)
        hint = view.hint.lines if view.hint and view.hint != before.hint else ()
        return draft.with_hint(view, hint[0]) if hint else draft

    def _rests_on(self, seen: SeatView[FugaView], move: Any) -> object:
        """What the mover's own device showed, without marks or hints, since players share a seat."""
        game = replace(seen.game, marks=frozenset(), hint=None), seen.undo, seen.redo
        if not isinstance(move, Input) or seen.draft is None:
            return game
        shown = exchange.controls_of(seen.game, seen.draft, move.device)
        with suppress(Refusal):
            meant = exchange.move_of(seen.game, seen.draft, move)
            if isinstance(meant, SetDraft):
                return shown.pawn, shown.route
            if not isinstance(meant, Command):
                line = meant.line if isinstance(meant, Enter) else meant
                return line, seen.game.public.round, shown.preview, shown.warnings
        return game

    def _move(self, seat: Seat, move: Any) -> None:
        view = self.view(seat).game
        police_act = Side.POLICE in map(_side, view.actions)
        match move:
            case _ if seat == TABLE:
                raise Illegal(_("The table’s view enters nothing."))
            case Input() if seat in self._people:
                if meant := exchange.move_of(view, self._drafts[seat], move):
                    self._move(seat, meant)
            case SetDraft():
                self._drafts[seat] = move.draft
            case Enter(line, draft, then):
                self._enter(seat, view, line, draft)
                if then:
                    self._enter(seat, view, then, self._drafts[seat])
            case dict():
                self._enter(seat, view, move, self._drafts.get(seat) or Draft())
            case SaveAddition(event):
                layout = view.public.layout
                place = layout.by_name[event.place] if layout and event.place else event.place
                maps.extend(self._seating.board, place, event.road)
                self._drafts[seat] = replace(self._drafts[seat], question=None)
            case Command.END_PHASE if police_act:
                self._play(lines.end_police_phase(view.public))
            case Command.ALL_INVESTIGATE if police_act:
                self._play(self._all_investigate(view))
            case Command.HINT if view.actions and view.aids:
                self._keep(seat, Thought())
            case Command.NEXT_MOVE | Command.REST_OF_PHASE if plan := self._thought(TABLE):
                self._play_plan(plan.lines, rest=move is Command.REST_OF_PHASE)
            case Command.ONE_BY_ONE | Command.ALL_AT_ONCE:
                self._record.note(announced=move is Command.ONE_BY_ONE)
            case seats.LiftCurtain(pin) if view.secrets:
                self._check_pin(pin)
                if not (self._computer or self._seating.behind_screen or view.public.over):
                    self._curtain = self._curtain or _BehindCurtain(self._record.state)
            case Command.REVEAL if view.public.over:
                self._record.note(revealed=True)
            case Command.DROP_CURTAIN if view.secrets:
                self._curtain = None
            case seats.Finish(winner) if view.may_correct and view.public.options.free:
                self._drafts[seat] = replace(self._drafts[seat], question=None)
                label = sentences.victory(winner) if winner else _("No winner")
                finish = {"do": "finish", "winner": winner}
                self._propose(seat, Proposal(label, [finish], self._people, _("Finish the game?")))
            case Command.LIFT_PIN if self._pin is Pin.ASKED:
                label = _("The rest of this game is played without a PIN, and the curtain will say so.")
                self._propose(seat, Proposal(label, (), self._people, _("Lift the PIN?"), self._lift_pin))
            case _:
                raise Illegal(_("That is not yours to do now."))

    def _enter(self, seat: Seat, view: FugaView, line: Line, draft: Draft) -> None:
        """Plays a line that a seat has entered. Unless that is refused, the seat goes on from `draft`."""
        fields.only(line, sorted(line.keys() - {"by"}))  # the seat says that, and the rules check the other fields
        do = fields.choice(fields.required(line, "do"), "do", _ENTERED)
        pawn = fields.choice(line["pawn"], "pawn", pieces.PAWNS) if "pawn" in line else None
        allowed = view.may_mark if do in MARKING else view.may_correct
        allowed &= do is not FreeAction.SIGHTING or bool(view.secrets)  # a refusal would tell of the route
        if not (_side(pawn) in self._sides(seat) if isinstance(do, Action) else allowed):
            raise Illegal(_("The game is over.") if view.public.over else _("That is not yours to do now."))
        secrets = draft.secrets(view) if do is Action.HIDE else None
        if pawn and secrets and view.public.pawns.get(pawn) in secrets.police:
            raise Illegal(legal.NO_HIDING.format(pawn=pawn_name(pawn)))
        if do is Action.FIGHT and not self._seating.real_die:
            line = {**line, "hits": lines.roll(view.public.options, self._dice)}
        line = {**line, "by": seat} if isinstance(do, FreeAction) else line
        after = police_view(rules.apply(self._record.state, line))
        event = next(reversed(after.history))
        if do in MARKING:
            change_marks(marks := set(view.marks), event)
            self._record.note(marks=_marks_note(marks))
        elif pawn and pawn in CRIMINALS and legal.actions(after, pawn) == [Action.PASS]:
            self._play([line, lines.pass_turn(pawn)])
        elif do is Action.INVESTIGATE and legal.actions(after, None) == [Action.END_PHASE]:
            self._play([line, *lines.end_police_phase(after)])
        else:
            self._play([line])
        draft = self._kept_draft(draft, self._view(seat))
        added = do in (FreeAction.ADD_ROAD, FreeAction.ADD_PLACE)
        self._drafts[seat] = self._offering_to_save(draft, event) if added else draft

    def _offering_to_save(self, draft: Draft, event: Event) -> Draft:
        saved = maps.load(self._seating.board)
        layout = police_view(self._record.state).layout
        if saved is None or event.place in saved.city.names or not (layout or saved.city.is_list):
            return draft
        if event.road and not {*event.road[:2]} <= {*saved.city.names, event.place}:
            return draft
        words = _("Add it to the saved map “{name}” too, for later games?").format(name=map_name(saved.city.name))
        return draft.asking(_("It is in this game"), words, Choice("confirm", _("Add it"), SaveAddition(event), True))

    @property
    def _marks(self) -> frozenset[Mark]:
        """The police's marks: those of the `marks` note, or without that note those of the `mark` lines."""
        noted, state = self._record.timeline.notes.get("marks"), self._record.state
        if not isinstance(noted, dict):
            return police_view(state).marks
        lists = {pen: noted.get(pen or "either") for pen in (None, *CRIMINALS)}
        named = ((pen, str(place)) for pen, places in lists.items() if isinstance(places, list) for place in places)
        known = set(state.names.values())
        return frozenset(mark for mark in named if mark[1] in known)

    def _all_investigate(self, view: FugaView) -> list[Line]:
        state, step = self._record.state, []
        if state.options.police_turns is PoliceTurns.ONE_BY_ONE:
            raise Illegal(_("In this game each police pawn finishes before the next starts."))
        for pawn in (pawn for pawn, actions in view.actions.items() if pawn and Action.INVESTIGATE in actions):
            step.append(lines.investigate(pawn))
            state = rules.apply(state, step[-1])
            if next(reversed(state.history)).answer is pieces.Answer.FOUND:
                break
        return step

    def _play(self, step: Sequence[Line]) -> None:
        before = self._record.state
        self._record.play(*step)
        self._stepped(before, 1)

    def _stepped(self, before: State, steps: int) -> None:
        """Drops the curtain at the end of the criminals' phase, and else counts the steps made behind it."""
        now = self._record.state
        if now.over or (before.side, now.side) == (Side.CRIMINALS, Side.POLICE):
            self._curtain = None
        elif self._curtain:
            self._curtain.steps = max(0, self._curtain.steps + steps)

    # Undo and consent.

    def _undo(self, seat: Seat) -> Proposal | None:
        """The latest step that a person made, with all that the computer has done since."""
        step, count, state = self._record.timeline.done, 1, self._record.state
        while step and (_owner(own := _events_of(step)) in self._computer or (own and own[0].do in MARKING)):
            step, count = step.below, count + 1
        if self._revealed or not (step and self._sides(seat)) or (own and all(event.taken_back for event in own)):
            return None  # a step that only says what was taken back has to stay in the log
        lost = state.history.since(len(step.before.state.history))
        seen = [] if self._curtain and self._curtain.steps else lost
        # Each answer that is taken back gets a public note. Older notes among the events are written again.
        notes = [_note(what, event.pawn) for event in seen if (what := event.taken_back or event.disclosure)]
        written: list[Line] = [{"do": "undo"}] * count + notes
        if any(event.do in MARKING for event in lost):
            written.insert(0, {"do": "note", "notes": {"marks": _marks_note(self._marks)}})
        if not any(event.disclosure for event in seen):
            if _owner(own) in self._sides(seat):
                return Proposal(sentences.step_label(own), written, then=partial(self._stepped, state, -1))
            written.append(_note(pieces.Disclosure.STEP, own[0].pawn if own else None))
        return Proposal(sentences.step_label(own), written, self._people, _("Take this back? The log will say so."))

    def _redo(self, seat: Seat) -> Proposal | None:
        step = self._record.timeline.undone
        if not step or _owner(events := _events_of(step)) not in self._sides(seat):
            return None
        stepped = partial(self._stepped, self._record.state, 1)
        return Proposal(sentences.step_label(events), [{"do": "redo"}], then=stepped)

    def _propose(self, seat: Seat, proposal: Proposal) -> None:
        if proposal.needs:
            self._curtain = None  # both sides read the question, and so must see the game that it is about
        super()._propose(seat, proposal)

    def _answer(self, seat: Seat, answer: Agree | Decline) -> None:
        if isinstance(answer, seats.AgreeWithPin):
            self._check_pin(answer.pin)
        super()._answer(seat, answer)

    # The computer: a hint for a side, and its own phase for the table.

    def _thought(self, seat: Seat) -> Thought | None:
        length, thought = self._thoughts.get(seat, (0, None))
        return thought if length == self._record.timeline.length else None

    def _keep(self, seat: Seat, thought: Thought | None) -> None:
        self._thoughts[seat] = self._record.timeline.length, thought

    def _job(self, seat: Seat) -> Job[Any] | None:
        view, state = self.view(seat), self._record.state

        def failed(refusal: Refusal) -> None:
            self._keep(seat, replace(self._thought(seat) or Thought(), trouble=refusal.reason))

        if view.game.hint == Thought():
            return Job(partial(_hint, state, self._dice.getrandbits(32)), partial(self._keep, seat), failed)
        if seat == TABLE and view.game.public.phase in self._computer and not (view.consent or self._thought(TABLE)):
            think = partial(_phase, state, self._computer[state.side], self._dice.getrandbits(32))
            return Job(think, lambda plan: self._play_plan(plan, not self._announced), failed)
        return None

    def _play_plan(self, plan: Sequence[Line], rest: bool) -> None:
        """Plays the computer's next action with the passes round it, or the `rest` of its phase."""
        actions = [index for index, line in enumerate(plan) if line["do"] != Action.PASS]
        count = len(plan) if rest or len(actions) < 2 else actions[1]
        self._keep(TABLE, Thought(plan))  # in case the disk refuses, so that no die is rolled twice
        self._record.play(*plan[:count])
        self._keep(TABLE, Thought(plan[count:]) if plan[count:] else None)


def _seal(timeline: Timeline[State]) -> str:
    """The PIN's salted hash, or "" if there is no PIN or it has been lifted."""
    return seating.read(seating.without_lifted_pin(timeline.header, timeline.notes)).pin


def _side(pawn: Pawn | None) -> Side:
    return pawn.side if pawn else Side.POLICE


def _events_of(step: Step[State]) -> list[Event]:
    return step.after.state.history.since(len(step.before.state.history))


def _difference(before: FugaView, after: FugaView) -> tuple[list[Event], list[Event]]:
    """The events that only the first view has, and those that only the second has."""
    old, new = before.public.history, after.public.history
    shared = old.shared(new)
    return old.since(shared), new.since(shared)


def _marks_note(marks: Collection[Mark]) -> Line:
    return {str(pen or "either"): sorted(place for who, place in marks if who is pen) for pen in (None, *CRIMINALS)}


def _owner(events: Sequence[Event]) -> Side | None:
    """The side that entered a step. None for an amendment, which only an edited file holds."""
    if not events:
        return None
    first = events[0]
    return first.pawn.side if first.pawn and isinstance(first.do, Action) else first.by


def _note(what: pieces.Disclosure, pawn: Pawn | None) -> Line:
    return {"do": "taken_back", "what": str(what), **({"pawn": str(pawn)} if pawn else {})}


# The bots bring numpy's heavier parts with them, so they load on the thread that first needs them.
def _hint(state: State, seed: int) -> Thought:
    from companion.games.fuga import bots

    line = bots.next_line(state, Strength.SEARCH, seed)
    return Thought([{key: value for key, value in line.items() if key != "hits"}])


def _phase(state: State, strength: Strength, seed: int) -> list[Line]:
    from companion.games.fuga import bots

    return bots.whole_phase(state, strength, seed)


def finished_game(path: Path) -> tuple[PoliceView, seating.Seating]:
    """A record's public view and seating. The view has no secret in it until the game is over."""
    timeline = reader.read(path).replay()
    return police_view(timeline.state), replace(seating.read(timeline.header), pin=_seal(timeline))
