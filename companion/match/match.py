"""The part of a game in progress that every game shares: seats, versions, consent, jobs and publishing."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import Any, Generic, Self

from companion.core.errors import Illegal, Stale, as_refusal
from companion.core.fields import Line
from companion.core.game import State, game_of
from companion.core.messages import Words, _
from companion.match.jobs import Job, Runner
from companion.match.seats import TABLE, Agree, Consent, Decline, Redo, Seat, SeatView, Undo, Update, View
from companion.records.details import Details, checked_note, details_of, identity, parse_time
from companion.records.open_record import OpenRecord


@dataclass(frozen=True)
class Proposal:
    """Something that may need other seats' consent, such as an undo. If it does, every seat reads its words."""

    label: Words
    lines: Sequence[Line] = ()
    needs: tuple[Seat, ...] = ()
    question: Words = ""
    then: Callable[[], object] = lambda: None  # once the lines are written


class Match(ABC, Generic[State, View]):
    """Front ends use the public methods, from one thread. A game's subclass fills in the others."""

    seats: tuple[Seat, ...] = (TABLE,)

    def __init__(self, record: OpenRecord[State], runner: Runner, dice: Random) -> None:
        self.path, self.notice = record.path, record.notice
        self.game = game_of(record.timeline.header)
        self.closed = False
        self._record, self._runner, self._dice = record, runner, dice
        self._views: dict[Seat, SeatView[View]] = {}
        self._watchers: list[tuple[Seat, bool, Callable[[Update[View]], object]]] = []
        self._jobs: dict[Seat, Job[Any]] = {}
        self._asked: tuple[Consent, Proposal, int] | None = None  # with the record's length at the time
        self._outbox: deque[Callable[[], object]] = deque()
        self._sending = False

    @classmethod
    def start(cls, header: Line, runner: Runner, dice: Random | None = None) -> Self:
        return cls._open(OpenRecord.start(header), runner, dice)

    @classmethod
    def resume(cls, path: Path, runner: Runner, dice: Random | None = None) -> Self:
        return cls._open(OpenRecord.resume(path), runner, dice)

    @classmethod
    def unsaved(cls, header: Line, dice: Random | None = None) -> Self:
        """For practice and samples. It has no file, so neither the history nor Resume knows of it."""
        return cls._open(OpenRecord.unsaved(header), lambda job, done: done(job()), dice)

    @classmethod
    def _open(cls, record: OpenRecord[State], runner: Runner, dice: Random | None) -> Self:
        try:
            match = cls(record, runner, dice or Random())
            match._publish()
        except BaseException:
            record.close()
            raise
        return match

    @cached_property
    def identity(self) -> str:
        """Tells this game from another that has had its file's name."""
        return identity(self._record.timeline.header)

    @property
    def started(self) -> datetime:
        return parse_time(self._record.timeline.header.get("started")) or datetime.now()

    @property
    def details(self) -> Details:
        return details_of(self.path, self._record.timeline)

    def write_note(self, typed: str) -> None:
        self._record.note(comment=checked_note(typed))

    def reveal(self) -> None:
        with self._publishing():
            self._record.note(revealed=True)

    def view(self, seat: Seat) -> SeatView[View]:
        return self._views[seat]

    def watch(self, seat: Seat, watcher: Callable[[Update[View]], object], first: bool = False) -> Callable[[], None]:
        """Tells the watcher of every new version of the seat's view. Gives the way to stop.

        One that only hands views on can go `first`, and so need not wait while any seat's screen is rebuilt.
        """
        self._watchers.append((seat, first, watcher))
        return partial(self._watchers.remove, (seat, first, watcher))

    def check_version(self, seat: Seat, version: int) -> None:
        if not self._is_current(seat, version):
            raise Stale(_("The game has moved on meanwhile. Look again."))

    def submit(self, seat: Seat, move: object, version: int) -> None:
        """The only way in for a person. Raises a Refusal, which is Stale unless `version` is the seat's latest."""
        self.check_version(seat, version)
        with self._publishing(mover=seat):
            if isinstance(move, Agree | Decline):
                self._answer(seat, move)
            elif self._asked:
                raise Illegal(_("A question is waiting for its answer."))
            elif isinstance(move, Undo):
                if (proposal := self._undo(seat)) is None:
                    raise Illegal(_("There is nothing to undo."))
                self._propose(seat, proposal)
            elif isinstance(move, Redo):
                if (proposal := self._redo(seat)) is None:
                    raise Illegal(_("There is nothing to redo."))
                self._propose(seat, proposal)
            else:
                self._move(seat, move)

    def observe(self, observation: object, version: int | None = None) -> None:
        """The way in for a sensor. A reading that was begun at an older `version` of the table's view is dropped."""
        if self._is_current(TABLE, self._views[TABLE].version if version is None else version):
            with self._publishing():
                self._observe(observation)

    def save(self) -> None:
        """Writes what a sensor saw while the disk refused it. Raises NotSaved if it still does."""
        with self._publishing():
            self._save()

    def close(self) -> None:
        self.closed = True
        self._outbox.clear()
        while self._jobs:
            self._jobs.popitem()[1].cancel()
        self._record.close()

    # What a game fills in. It writes through `self._record`, and rolls `self._dice`.

    @abstractmethod
    def _view(self, seat: Seat) -> View:
        """Frozen data that compares by value: all that the seat may see, may do and is being asked."""

    @abstractmethod
    def _move(self, seat: Seat, move: Any) -> None:
        """Writes the move's lines, changes what is being asked, or raises a Refusal."""

    def _observe(self, observation: Any) -> None:
        raise NotImplementedError

    def _save(self) -> None:
        return None

    def _events(self, seat: Seat, before: View, after: View) -> Sequence[object]:
        """What happened between two of a seat's views. Made from them alone, it cannot hold a secret."""
        return ()

    def _undo(self, seat: Seat) -> Proposal | None:
        """Its label is part of the seat's view, so a game with secret steps must give its own."""
        return Proposal(_("Undo"), [{"do": "undo"}]) if self._record.timeline.done else None

    def _redo(self, seat: Seat) -> Proposal | None:
        return Proposal(_("Redo"), [{"do": "redo"}]) if self._record.timeline.undone else None

    def _job(self, seat: Seat) -> Job[Any] | None:
        """The slow work that the seat's view calls for. Asked at each new version, which drops the job before."""
        return None

    # Consent.

    def _propose(self, seat: Seat, proposal: Proposal) -> None:
        """Carries it out, once the seats that it needs have agreed."""
        self._wait_for(Consent(seat, proposal.label, proposal.question, proposal.needs), proposal)

    def _wait_for(self, consent: Consent, proposal: Proposal) -> None:
        if consent.waiting:
            self._asked = consent, proposal, self._record.timeline.length
        else:
            self._record.play(*proposal.lines)
            self._asked = None
            proposal.then()

    def _answer(self, seat: Seat, answer: Agree | Decline) -> None:
        if self._asked:
            consent, proposal, _length = self._asked
            if isinstance(answer, Decline) and seat in (consent.asker, *consent.waiting):
                self._asked = None
                return
            if seat in consent.waiting:
                others = tuple(each for each in consent.waiting if each != seat)
                self._wait_for(replace(consent, waiting=others), proposal)
                return
        raise Illegal(_("That question is not yours to answer."))

    # Publishing.

    def _is_current(self, seat: Seat, version: int) -> bool:
        """The one check for a late tap, a late reading and a late result."""
        return not self.closed and seat in self._views and self._views[seat].version == version

    @contextmanager
    def _publishing(self, mover: Seat | None = None) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._publish()  # whatever was written before the refusal
            raise
        self._publish(mover)

    def _publish(self, mover: Seat | None = None) -> None:
        """A mover's version grows even if nothing shows, so that a move that is sent twice is made once."""
        if self.closed:
            return
        if self._asked and self._asked[2] != self._record.timeline.length:
            self._asked = None  # a sensor or a bot has played on, so its lines are no longer the ones asked about
        later: list[Callable[[], object]] = []
        for seat in self.seats:
            before, undo, redo = self._views.get(seat), self._undo(seat), self._redo(seat)
            after = SeatView(
                seat,
                before.version if before else 0,
                self._view(seat),
                undo.label if undo else None,
                redo.label if redo else None,
                self._asked[0] if self._asked else None,
            )
            if after == before and seat != mover:
                continue
            after = self._views[seat] = replace(after, version=after.version + 1)
            if before:
                self._outbox.append(partial(self._tell, before, after, first=True))
                later.append(partial(self._tell, before, after, first=False))
            later.append(partial(self._start_job, seat, after.version))
        self._outbox.extend(later)
        self._send()

    def _send(self) -> None:
        """In order, even if a watcher submits a move or a runner answers at once."""
        if self._sending:
            return
        self._sending = True
        try:
            while self._outbox:
                self._outbox.popleft()()
        finally:
            self._sending = False
            if self._outbox:  # one watcher's fault must not hold up the others, or a bot
                self._send()

    def _tell(self, before: SeatView[View], after: SeatView[View], first: bool) -> None:
        if watchers := [watcher for seat, early, watcher in self._watchers if (seat, early) == (after.seat, first)]:
            update = Update(before, after, tuple(self._events(after.seat, before.game, after.game)))
            for watcher in watchers:
                watcher(update)

    def _start_job(self, seat: Seat, version: int) -> None:
        if overtaken := self._jobs.pop(seat, None):
            overtaken.cancel()
        if self._is_current(seat, version) and (job := self._job(seat)):
            self._jobs[seat] = job
            self._runner(partial(_run, job), partial(self._hand_in, seat, version, job))

    def _hand_in(self, seat: Seat, version: int, job: Job[Any], ending: Callable[[], object]) -> None:
        if self._is_current(seat, version):
            del self._jobs[seat]
            with self._publishing():
                try:
                    ending()
                except Exception as error:
                    job.failed(as_refusal(error))


def _run(job: Job[Any]) -> Callable[[], object]:
    try:
        return partial(job.done, job.run())
    except Exception as error:
        return partial(job.failed, as_refusal(error))
