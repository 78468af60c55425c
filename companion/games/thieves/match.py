"""A game of Master Thieves in progress: moves and observations in; views, exchanges and events out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Self

from companion.core.errors import Illegal, NotSaved, Refusal
from companion.core.fields import Line
from companion.core.messages import Words, _, joined, listed
from companion.devices.dock.events import Missed
from companion.games.thieves import actions
from companion.games.thieves.actions import Draft
from companion.games.thieves.evidence.sensors import Sensors
from companion.games.thieves.exchange import cushions, table
from companion.games.thieves.exchange.offer import Offer
from companion.games.thieves.mending import referee
from companion.games.thieves.mending.referee import AskDetails, AskHandling, SearchFor, Write
from companion.games.thieves.rules import choices, overrules
from companion.games.thieves.rules.lines import OPENINGS, cushions_line
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import State
from companion.games.thieves.views import present, public, story
from companion.games.thieves.views.view import OpenQuestion, SensorView, Topic, View, player_seat
from companion.match.match import NOT_OFFERED, Job, Match, Proposal, Runner
from companion.match.seats import TABLE, Seat, SeatView, SetDraft
from companion.records import reader
from companion.records.open_record import OpenRecord
from companion.records.timeline import Timeline


def view_of_record(path: Path, names: Mapping[str, str]) -> View:
    return public.finished(reader.read(path).replay(), names)


class ThievesMatch(Match[State, View]):
    def __init__(self, record: OpenRecord[State], runner: Runner, dice: Random) -> None:
        super().__init__(record, runner, dice)
        self._seat_of = {name: player_seat(index) for index, name in enumerate(record.state.setup.names)}
        self.seat_names = {seat: name for name, seat in self._seat_of.items()}
        self.seats = (TABLE, *self.seat_names)
        self._drafts = {seat: Draft() for seat in self.seats}
        self._sensors, self._checks = Sensors(record.timeline), referee.Checks()
        self._counted_by: dict[str, Seat] = {}  # who entered each player's final count
        self._cached = record.timeline, public.view(record.timeline)
        self._start_afresh()

    @classmethod
    def resume(cls, path: Path, runner: Runner, dice: Random | None = None) -> Self:
        match = super().resume(path, runner, dice)
        match.observe(Missed("away"))  # the table may have played on while the game was closed
        return match

    def _start_afresh(self, notice: Words = "") -> None:
        """All this is about the next line, so any line, undo or redo ends it."""
        self._pending: referee.Pending | None = None  # what the referee waits for
        self._notice = notice
        self._stand_in: str | None = None  # who goes out of turn

    @property
    def _timeline(self) -> Timeline[State]:
        return self._record.timeline

    @property
    def _public(self) -> View:
        if self._cached[0] is not self._timeline:
            self._cached = self._timeline, public.view(self._timeline)
        return self._cached[1]

    # Views.

    def _view(self, seat: Seat) -> View:
        if seat != TABLE:  # nobody has secrets of their own, and the table's view is made first
            return replace(self.view(TABLE).game, me=str(self.seat_names[seat]), sensors=SensorView())
        view, state = self._public, self._timeline.state
        if self._stand_in:
            view = present.out_of_turn(view, self._stand_in)
        if (reaching := self._sensors.at_the_box(state)) is not None:
            view = present.at_the_box(view, reaching)
        # A new version would start the search again.
        sensors = SensorView() if self._pending else self._sensors.view(state, view.guessed)
        counting = (name for name, own in self._seat_of.items() if self._drafts[own].gems or self._drafts[own].photo)
        return replace(
            view,
            notice=self._notice,
            question=self._question(sensors),
            sensors=sensors,
            counting=tuple(counting) if view.stage is Stage.COUNT else (),
            cushion_places=self._timeline.notes.get("cushions"),
        )

    def _question(self, sensors: SensorView) -> OpenQuestion | None:
        if self._pending:
            return referee.question(self._pending)
        if in_doubt := self._checks.asked(self._timeline, self._public):
            return referee.about_cushions(in_doubt)
        if sensors.doubts:
            return referee.about_a_count(sensors.doubts[0].cushion, watched=not sensors.by_dock)
        return referee.about_card(self._public.guessed[0]) if self._public.guessed else None

    def _exchange(self, seat: Seat, view: View, draft: Draft) -> Offer:
        return table.offer(view, draft)

    def _kept_draft(self, draft: Draft, view: View) -> Draft:
        return table.kept(draft, self.view(self._seat_of[view.me] if view.me else TABLE).game, view)

    def _events(self, seat: Seat, before: View, after: View) -> Sequence[object]:
        return tuple(public.between(before, after))

    # Undo.

    def _undo(self, seat: Seat) -> Proposal | None:
        """A phone can take back only what a phone can do by mistake: end the game."""
        step = self._timeline.done
        if step is None or self._sensors.unsaved or (seat != TABLE and step.lines[-1]["do"] != "count"):
            return None
        label = story.step_label(step, not self._public.rewound)
        opened = any(line["do"] in OPENINGS for line in step.lines)
        text = _("Taken back: {step}. A drawer was opened in it.") if opened else _("Taken back: {step}.")
        return Proposal(label, [{"do": "undo"}], then=partial(self._start_afresh, text.format(step=label)))

    def _redo(self, seat: Seat) -> Proposal | None:
        if seat != TABLE or self._sensors.unsaved or (step := self._timeline.undone) is None:
            return None
        label = story.step_label(step, False)
        notice = _("Brought back: {step}.").format(step=label)
        return Proposal(label, [{"do": "redo"}], then=partial(self._start_afresh, notice))

    # Moves.

    def _rests_on(self, seen: SeatView[View], move: object) -> object:
        """A player's final count rests on the cushions that it names, so that two can count at the same moment."""
        if seen.seat != TABLE and isinstance(move, actions.EnterCounts):
            return seen.game.stage, cushions.counted(seen.game, move.gems)
        if seen.seat != TABLE and isinstance(move, actions.SetGems | SetDraft):
            return seen.game.stage
        return super()._rests_on(seen, move)

    def _move(self, seat: Seat, move: object) -> None:
        seen = self.view(seat)
        offered = (choice.move for choice in (seen.exchange.question or seen.exchange).choices)
        if seat != TABLE and not isinstance(move, actions.SetGems) and move not in offered:
            raise Illegal(NOT_OFFERED)
        if isinstance(move, actions.SetGems | actions.Photographed):
            move = cushions.move_for(move, seen)
        if isinstance(move, SetDraft):
            self._drafts[seat] = move.draft
            return
        self._save()
        for each in move.moves if isinstance(move, actions.AndThen) else (move,):
            self._play(seat, each)
        draft = replace(move.draft if isinstance(move, actions.AndThen) else self._drafts[seat], question=None)
        after = self._view(TABLE)
        as_given = isinstance(move, actions.AndThen) and (after.round, after.over) == (seen.game.round, seen.game.over)
        draft = draft if as_given else table.kept(draft, seen.game, after)
        self._drafts[seat] = seen.draft if draft == seen.draft else draft
        self._enter_evidence()

    def _play(self, seat: Seat, move: object) -> None:
        timeline, pending = self._timeline, self._pending
        match move:
            case {"do": "end"} if self._sensors.decoder and timeline.state.rounds and not timeline.state.over:
                self._sensors.decoder.ask_to_end()
            case {"do": "end"} if overrules.awaits_first_card(timeline.state):
                self._follow(Write([{"do": "end", "unplayed": True}]))
            case {"do": "correct", "players": dict(counts)} if timeline.state.stage is Stage.COUNT:
                self._follow(Write([{"do": "correct", "players": counts}]))
                self._counted_by |= dict.fromkeys(counts, seat)
            case dict():
                self._follow(referee.check(timeline, move))
            case actions.EnterCounts() if timeline.state.stage is Stage.COUNT:
                self._enter_counts(seat, move)
            case actions.ShowCards(cards, lowest):
                self._follow(Write(choices.card_lines(timeline.state, cards, lowest)))
            case actions.ShareAll() if timeline.state.stage is Stage.PICK:
                self._follow(Write(choices.best_picks(timeline.state)))
            case actions.OutOfTurn(name) if name in self._public.others:
                self._stand_in = name
            case actions.Dispute(what) if what in self._public.disputable:
                self._follow(referee.dispute(timeline, public.disputable(timeline.now)[what]))
            case actions.MendHandling(ago) if ago in range(len(self._public.past_turns)):
                self._follow(AskHandling(referee.case_of(timeline, None), referee.past_turns(timeline)[ago]))
            case actions.Report() if isinstance(pending, AskDetails):
                self._follow(referee.with_details(pending, move))
            case actions.ReportHandling(lines) if isinstance(pending, AskHandling):
                self._follow(referee.with_handlings(pending, lines))
            case actions.Answer(key):
                self._answered(key)
            case actions.ForgetWaiting() if self._sensors.decoder:
                self._sensors.decoder.dock.waiting.clear()
            case _:
                raise Illegal(NOT_OFFERED)

    def _answered(self, key: str) -> None:
        question = self.view(TABLE).game.question
        if question is None or key not in (option.key for option in question.options):
            raise Illegal(NOT_OFFERED)
        if self._pending and key in (referee.UNKNOWN.key, referee.BELIEVE.key):
            self._follow(referee.believe(self._pending.case))
        elif self._pending:
            self._pending = SearchFor(self._pending.case) if key == referee.AGAIN.key else None
        elif self._sensors.decoder:
            self._sensors.decoder.ask_to_end(False)
        elif question.topic is Topic.CUSHIONS:
            self._checks.put_off(self._timeline, self._public)

    def _enter_counts(self, seat: Seat, move: actions.EnterCounts) -> None:
        """Whoever has a count that somebody else entered is asked before it is replaced."""

        def entered() -> None:
            self._start_afresh()
            self._counted_by |= {name: seat for name, _colour in changed or move.gems if name}
            if seat != TABLE:
                self._drafts[seat] = Draft()
            if move.finish and not self.view(TABLE).game.counting:
                self._follow(Write([cushions.final_line(self._public)]))

        known = cushions.counted(self._public, move.gems)
        changed = {cushion: move.gems[cushion] for cushion, gems in known.items() if gems != move.gems[cushion]}
        owners = dict.fromkeys(name for name, _colour in changed if name)
        names = [name for name in owners if seat not in (self._seat_of[name], self._counted_by.get(name))]
        label = joined((story.cushion_text(*each) for each in changed.items() if each[0][0] in names), "; ")
        question = _("Replace the count of {names}?").format(names=listed(names))
        line: Line = cushions_line("correct", move.gems)
        self._propose(seat, Proposal(label, [line], tuple(map(self._seat_of.__getitem__, names)), question, entered))

    def _follow(self, outcome: referee.Outcome) -> None:
        if not isinstance(outcome, Write):
            self._pending = outcome
            return
        self._record.play(*outcome.lines)
        self._start_afresh(outcome.notice)
        self._pending = referee.overdue(self._timeline)

    # The search for a slip.

    def _job(self, seat: Seat) -> Job[referee.Outcome] | None:
        if seat != TABLE or not isinstance(self._pending, SearchFor) or self._pending.failure:
            return None
        return Job(partial(referee.search, self._pending.case), self._searched, self._search_failed)

    def _searched(self, outcome: referee.Outcome) -> None:
        self._follow(outcome)
        self._enter_evidence()

    def _search_failed(self, refusal: Refusal) -> None:
        if isinstance(refusal, Illegal):  # another search would only say the same
            self._pending, self._notice = None, refusal.reason
            self._enter_evidence()
        elif self._pending:
            self._pending = SearchFor(self._pending.case, refusal.reason)

    # Evidence from the sensors.

    def _observe(self, observation: actions.Observation) -> None:
        self._sensors.observe(observation, self._timeline)
        self._enter_evidence()
        placed = isinstance(observation, actions.CushionsPlaced) and observation.places
        if notes := self._sensors.notes(self._timeline) | ({"cushions": placed} if placed else {}):
            with suppress(NotSaved):  # at worst the cushions are tapped again
                self._record.note(**notes)

    def _enter_evidence(self) -> None:
        """Nobody has tapped, so a refusal by the disk is only shown, and the lines are tried again."""
        while not self.closed and (lines := self._next_evidence()):
            if (self.view(TABLE).game.step, self.view(TABLE).draft) != (self._public.step, self._drafts[TABLE]):
                self._publish()  # so that each step has its own events, and ends the draft that it overtakes
                continue
            try:
                self._write_evidence(lines)
            except Refusal as refusal:
                self._sensors.unsaved = refusal.reason
                return

    def _next_evidence(self) -> Sequence[Line]:
        lines = self._sensors.next(self._timeline)
        if lines == ({"do": "end"},) and self._drafts[TABLE].gems:
            lines = ()  # the count that is being tapped may change the winner
        if not lines:
            self._sensors.unsaved = ""  # what the disk refused may have been a misreading
        return lines

    def _write_evidence(self, lines: Sequence[Line]) -> None:
        self._follow(Write(lines))
        self._sensors.unsaved = ""

    def _save(self) -> None:
        if self._sensors.unsaved and (lines := self._next_evidence()):
            self._write_evidence(lines)
