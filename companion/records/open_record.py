"""The record of a game in progress. Every line passes the rules, then reaches the disk, and only then counts."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Generic

from companion.core.errors import Illegal
from companion.core.fields import FORMAT, Line
from companion.core.game import State, game_of
from companion.core.messages import Words, _
from companion.records.disk import games_folder
from companion.records.journal import Journal, as_stored
from companion.records.occasion import TIMED, Stopwatch, now
from companion.records.timeline import Timeline


class _Nowhere:
    """In place of the journal of a game that is not kept."""

    path = Path()

    def append(self, lines: list[Line]) -> None:
        pass

    def close(self) -> None:
        pass


class OpenRecord(Generic[State]):
    def __init__(self, journal: Journal | _Nowhere, timeline: Timeline[State], notice: Words | None = None) -> None:
        self._journal = journal
        self.timeline = timeline
        self.notice = notice
        self._stopwatch = Stopwatch(timeline)

    @classmethod
    def start(cls, header: Line) -> OpenRecord[Any]:
        header = as_stored({"format": FORMAT, **header, "started": now(), TIMED: True})
        timeline = Timeline.start(game_of(header).load_rules(), header)
        return cls(Journal.create(games_folder(), header), timeline)

    @classmethod
    def unsaved(cls, header: Line) -> OpenRecord[Any]:
        return cls(_Nowhere(), Timeline.start(game_of(header).load_rules(), as_stored(header)))

    @classmethod
    def resume(cls, path: Path) -> OpenRecord[Any]:
        journal = Journal(path)
        try:
            record = journal.read()
            return cls(journal, record.replay(), record.notice)
        except BaseException:
            journal.close()
            raise

    @property
    def path(self) -> Path:
        return self._journal.path

    @property
    def state(self) -> State:
        return self.timeline.state

    def play(self, *lines: Line, joined: bool = False) -> None:
        """Plays the lines as one step for undo (`joined`: as part of the last one). All count or none does."""
        marked = [{**line, "joined": True} if index or joined else line for index, line in enumerate(lines)]
        if not marked:
            return
        marked = [*({**line, "more": True} for line in marked[:-1]), marked[-1]]
        timeline = self.timeline
        for line in marked:
            timeline = timeline.then(as_stored(line))
        if self.timeline.revealed and not timeline.revealed:
            raise Illegal(_("This game’s secret has been shown, so it cannot go on."))
        if notes := self._stopwatch.lap(self.timeline, timeline):
            marked.insert(0, {"do": "note", "notes": notes})
            timeline = timeline.then(marked[0])
        self._journal.append(marked)
        self.timeline = timeline

    def note(self, **notes: object) -> None:
        """Keeps small JSON values with the game. They are read from `timeline.notes`, and no undo touches them."""
        line = as_stored({"do": "note", "notes": notes})
        timeline = self.timeline.then(line)
        if timeline.notes != self.timeline.notes:
            self._journal.append([line])
            self.timeline = timeline

    def close(self) -> None:
        self._journal.close()
