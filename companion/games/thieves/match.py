"""A game of Master Thieves in progress: taps, the dock and the camera in; views and events out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Self

from companion.core.errors import Illegal, NotSaved, Refusal
from companion.core.messages import Words, _
from companion.devices.dock import events as dock
from companion.games.thieves import actions
from companion.games.thieves.camera import witness
from companion.games.thieves.dock import follower
from companion.games.thieves.dock.queue import TURN_STAGES, DockQueue, Opening
from companion.games.thieves.following.match import FollowedMatch
from companion.games.thieves.mending import questions, referee
from companion.games.thieves.mending.checks import Checks
from companion.games.thieves.mending.referee import AskDetails, AskHandling, SearchFor, Write
from companion.games.thieves.rules import choices
from companion.games.thieves.rules.box import Position, Side
from companion.games.thieves.rules.lines import OPENINGS, cushions_line, read_header
from companion.games.thieves.rules.stages import Depth, Stage
from companion.games.thieves.rules.state import State
from companion.games.thieves.views import present, public, story
from companion.games.thieves.views.view import DockView, Topic, View, player_seat
from companion.match.match import NOT_OFFERED, Job, Match, Proposal, Runner
from companion.match.seats import TABLE, Seat, SeatView
from companion.records import reader
from companion.records.open_record import OpenRecord
from companion.records.timeline import Timeline


def view_of_record(path: Path, names: Mapping[str, str]) -> View:
    return public.ending(reader.read(path).replay().now, names)


class ThievesMatch(Match[State, View]):
    def __init__(self, record: OpenRecord[State], runner: Runner, dice: Random) -> None:
        super().__init__(record, runner, dice)
        self.seat_names = {player_seat(index): name for index, name in enumerate(record.state.setup.names)}
        self.seats = (TABLE, *self.seat_names)
        self._queue, self._camera = DockQueue(), witness.CameraWitness()
        self._checks = Checks()
        self._cached = record.timeline, public.view(record.timeline)
        self._start_afresh()

    @classmethod
    def resume(cls, path: Path, runner: Runner, dice: Random | None = None) -> Self:
        match = super().resume(path, runner, dice)
        match.observe(dock.Missed("away"))  # the table may have played on while the game was closed
        return match

    def _start_afresh(self) -> None:
        """All this is about the next line, so any line, undo or redo ends it."""
        self._inquiry: questions.Inquiry | None = None
        self._failure: Words = ""  # why the inquiry's search stopped
        self._notice: Words = ""
        self._stand_in: str | None = None
        self._sensed = DockView()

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
        view = present.out_of_turn(self._public, self._stand_in) if self._stand_in else self._public
        if seat != TABLE:
            return present.for_player(view, self.seats.index(seat) - 1, may_act=self._inquiry is None)
        question = self._camera.question(view)
        if self._inquiry:
            question = questions.question(self._inquiry, self._failure)
        elif isinstance(ask := self._dock_next(), follower.Ask):
            question = ask.question
        elif cushions := self._checks.asked(self._timeline, self._public):
            question = questions.about_cushions(cushions)
        return replace(
            view,
            notice=self._notice,
            question=question,
            # A new version would start the search again.
            dock=DockView() if self._inquiry else replace(self._sensed, waiting=len(self._queue.waiting)),
            cushion_places=self._timeline.notes.get("cushions"),
        )

    def _events(self, seat: Seat, before: View, after: View) -> Sequence[object]:
        return tuple(public.between(before, after))

    # Undo.

    def _undo(self, seat: Seat) -> Proposal | None:
        if seat != TABLE or (step := self._timeline.done) is None:
            return None
        label = story.step_label(step.before.state, step.lines, not self._public.rewound)
        opened = any(line["do"] in OPENINGS for line in step.lines)
        text = _("Taken back: {step}. A drawer was opened in it.") if opened else _("Taken back: {step}.")
        return Proposal(label, [{"do": "undo"}], then=partial(self._rewound, text.format(step=label)))

    def _redo(self, seat: Seat) -> Proposal | None:
        if seat != TABLE or (step := self._timeline.undone) is None:
            return None
        label = story.step_label(step.before.state, step.lines, False)
        notice = _("Brought back: {step}.").format(step=label)
        return Proposal(label, [{"do": "redo"}], then=partial(self._rewound, notice))

    def _rewound(self, notice: Words) -> None:
        self._start_afresh()
        self._notice = notice
        self._queue.doubt()

    # Moves.

    def _rests_on(self, seen: SeatView[View], move: object) -> object:
        """A player's final count rests on the cushions that it names, so that two can confirm at the same moment."""
        match move:
            case {"do": "correct", "players": dict(names)} if seen.game.stage is Stage.COUNT:
                own = {cushion: gems for cushion, gems in seen.game.cushions.items() if cushion[0] in names}
                return own, names.keys() & seen.game.counted
        return super()._rests_on(seen, move)

    def _move(self, seat: Seat, move: object) -> None:
        if seat != TABLE and not present.is_own(self.view(seat).game, move):
            raise Illegal(NOT_OFFERED)
        timeline, inquiry = self._timeline, self._inquiry
        match move:
            case dict():
                self._follow(referee.check(timeline, move))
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
            case actions.Report() if isinstance(inquiry, AskDetails):
                self._follow(referee.with_details(inquiry, move))
            case actions.ReportHandling(lines) if isinstance(inquiry, AskHandling):
                self._follow(referee.with_handlings(inquiry, lines))
            case actions.Answer(key):
                self._answered(key)
            case actions.ForgetWaiting():
                self._queue.waiting.clear()
            case _:
                raise Illegal(NOT_OFFERED)
        self._carry_on()

    def _answered(self, key: str) -> None:
        question = self.view(TABLE).game.question
        if question is None or key not in (option.key for option in question.options):
            raise Illegal(NOT_OFFERED)
        if self._inquiry and key in (questions.UNKNOWN.key, questions.BELIEVE.key):
            self._follow(referee.believe(self._inquiry.case))
        elif self._inquiry:
            self._inquiry, self._failure = self._inquiry if key == questions.AGAIN.key else None, ""
        elif isinstance(ask := self._dock_next(), follower.Ask):
            self._resolve(next(step for option, step in ask.answers if option.key == key))
        elif question.topic is Topic.CUSHIONS:
            self._checks.put_off(self._timeline, self._public)
        else:
            if key == witness.RIGHT.key:
                self._follow(Write([cushions_line("correct", self._camera.doubted(self._public))]))
            self._camera.dismiss()

    def _follow(self, outcome: referee.Outcome) -> None:
        if not isinstance(outcome, Write):
            self._inquiry, self._failure = outcome, ""
            return
        self._record.play(*outcome.lines)
        self._start_afresh()
        self._inquiry = referee.overdue(self._timeline)
        self._notice = outcome.notice
        if outcome.lines and outcome.lines[-1].get("source") != "dock":
            self._queue.entered(outcome.lines[-1])

    # The search for a slip.

    def _job(self, seat: Seat) -> Job[referee.Outcome] | None:
        if seat != TABLE or not isinstance(self._inquiry, SearchFor) or self._failure:
            return None
        return Job(partial(referee.search, self._inquiry.case), self._searched, self._search_failed)

    def _searched(self, outcome: referee.Outcome) -> None:
        self._follow(outcome)
        self._carry_on()

    def _search_failed(self, refusal: Refusal) -> None:
        if isinstance(refusal, Illegal):  # another search would only say the same
            self._inquiry, self._notice = None, refusal.reason
            self._carry_on()
        else:
            self._failure = refusal.reason

    # Sensors.

    def _observe(self, observation: actions.Observation) -> None:
        match observation:
            case actions.Counted():
                self._camera.see(observation, self._public)
            case actions.CushionsPlaced(places):
                with suppress(NotSaved):  # at worst the players are asked again
                    self._record.note(cushions=places)
            case dock.Missed("away"):
                self._queue.lost_track()
                self._queue.busy, self._sensed = False, DockView()
            case actions.DockBusy(busy):
                self._queue.busy = busy
                self._sensed = self._sensed if busy else replace(self._sensed, open_drawer=None)
            case _:
                self._hear(observation)
        self._carry_on()

    def _hear(self, event: dock.Event) -> None:
        state = self._timeline.state
        turn_is_on = state.stage in TURN_STAGES and not self._queue.waiting and not self._inquiry
        match event:
            case dock.Opened(beam) if turn_is_on and state.depth is Depth.TRACKED:
                self._sensed = DockView(open_drawer=Position(beam.level, Side(beam.side)))
            case dock.Fell() if turn_is_on and state.depth is Depth.UNTRACKED:
                self._sensed, self._notice = DockView(anything_fell=True), follower.HEARD_A_FALL
            case dock.Pressed() if isinstance(ask := self._dock_next(), follower.Ask):
                self._resolve_unasked(ask.answers[-1][1])
        if not self._queue.add(event, state) or isinstance(event, dock.Missed):
            self._notice = _("The dock may have missed something. Enter by hand whatever the app does not show.")

    def _dock_next(self) -> follower.Resolution | follower.Ask | None:
        if self._inquiry or not self._queue.waiting or self._timeline.state.over:
            return None
        return follower.follow(self._queue.waiting[0], self._timeline, self._stand_in)

    def _resolve(self, step: follower.Resolution) -> None:
        if step.lines:
            self._follow(referee.check(self._timeline, step.lines[0]) if len(step.lines) == 1 else Write(step.lines))
        self._queue.waiting[:1] = [step.then] if step.then else []
        self._notice = step.notice or self._notice
        if isinstance(step.then, Opening) and step.then.hinted:
            self._sensed = DockView(anything_fell=step.then.fell)
            if step.then.player in self._public.others:
                self._stand_in = step.then.player

    def _resolve_unasked(self, step: follower.Resolution) -> None:
        """Nobody has tapped, so there is nobody to refuse: the table is told, and asked."""
        try:
            self._resolve(step)
        except Refusal as refusal:
            self._notice = refusal.reason
            self._queue.doubt()

    def _carry_on(self) -> None:
        """Enters what the sensors have seen, as far as it needs no answer."""
        while not self.closed and isinstance(step := self._dock_next(), follower.Resolution):
            if self.view(TABLE).game.step == self._public.step:
                self._resolve_unasked(step)
            else:
                self._publish()  # so that each step has its own events
        if self._timeline.state.over:
            self._queue.waiting.clear()
        # The camera waits for an inquiry, whose answer is worked out on the record as it stood.
        if self._camera.counts and not self._inquiry and not self.closed:
            self._keep_counts()
            self._check_by_camera()

    def _keep_counts(self) -> None:
        openings = sum(line["do"] in ("stock", "open") for line in self._timeline.played())
        counts = self._camera.weigh(self._public, openings)
        # A line now would take away the players' redo, or be a step of its own for undo.
        if counts and self._timeline.done and not self._public.rewound:
            with suppress(NotSaved):  # a full disk is reported at the players' next tap
                self._record.play(cushions_line("seen", counts), joined=True)
                self._camera.kept(counts)

    def _check_by_camera(self) -> None:
        if not self._public.rewound and (
            counts := self._checks.by_camera(self._timeline, self._public, self._camera.counts)
        ):
            outcome = referee.check(self._timeline, cushions_line("check", counts))
            if isinstance(outcome, Write):
                with suppress(NotSaved):  # then the players are asked
                    self._record.play(*outcome.lines, joined=True)
            else:
                self._follow(outcome)


def resume(path: Path, runner: Runner, dice: Random | None = None) -> ThievesMatch | FollowedMatch:
    followed = read_header(reader.read(path).header).depth is Depth.FOLLOWED
    return (FollowedMatch if followed else ThievesMatch).resume(path, runner, dice)
