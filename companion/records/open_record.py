"""The record of a game in progress. Every line passes the rules, then reaches the disk, and only then counts."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Generic

from filelock import FileLock, Timeout

from companion.core.errors import Illegal, NotSaved, Refusal
from companion.core.fields import FORMAT, Line, mapping
from companion.core.game import State, game_of
from companion.core.messages import Words, _
from companion.records import disk, reader, text
from companion.records.details import TIMED, Stopwatch, now
from companion.records.timeline import Timeline


class Journal:
    def __init__(self, path: Path) -> None:
        """Takes the file for this copy of the app alone. The system lets go of the lock if the app dies."""
        self.path = path
        self.closed = False
        self._content = b""  # all that counts, from which the file can be written afresh
        self._appendable = False
        locks = path.parent / ".locks"
        self._lock = FileLock(locks / path.name, thread_local=False)
        with disk.saving(path):
            locks.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                raise Refusal(_("This game is open in another copy of the app. Close it there first.")) from None

    def read(self) -> reader.Record:
        """Reads what is there, without touching it."""
        data = text.read_bytes(self.path)
        record = reader.parse_once(data)
        plain = record.in_lines and data.endswith(b"\n") and json.detect_encoding(data).startswith("utf-8")
        self._appendable = plain and not record.torn
        self._content = data if self._appendable else text.encode(line for _number, line in record.lines)
        return record

    def append(self, lines: Sequence[Line]) -> None:
        """Returns once the lines are on the disk. Raises NotSaved, and then none of them is in the file."""
        if self.closed:
            raise Refusal(_("This game has been closed."))
        data = text.encode(lines)
        if len(self._content) + len(data) > text.MAX_BYTES:
            raise text.too_large(text.MAX_BYTES)
        if self._appendable and self._is_as_we_left_it():
            self._add(data)
        else:
            disk.write_whole(self.path, self._content + data, private=True)
        self._content += data
        self._appendable = True

    def _is_as_we_left_it(self) -> bool:
        try:
            return self.path.stat().st_size == len(self._content)
        except OSError:
            return False

    def _add(self, data: bytes) -> None:
        with disk.saving(self.path), disk.retry_while_held(lambda: self.path.open("ab", buffering=0)) as file:
            try:
                written = 0
                while written < len(data):
                    written += file.write(data[written:])
                os.fsync(file.fileno())
            except OSError:
                with contextlib.suppress(OSError):
                    file.truncate(len(self._content))
                raise

    def close(self) -> None:
        self.closed = True
        self._lock.release()


def is_open(path: Path) -> bool:
    """Whether this or another copy of the app has the record open."""
    try:
        Journal(path).close()
    except Refusal as refusal:
        return not isinstance(refusal, NotSaved)  # nobody holds a lock that cannot be made
    return False


class OpenRecord(Generic[State]):
    def __init__(self, journal: Journal | None, timeline: Timeline[State], notice: Words | None = None) -> None:
        self._journal = journal  # None for a game that is not kept
        self.path = journal.path if journal else Path()
        self.timeline = timeline
        self.notice = notice
        self._stopwatch = Stopwatch(timeline)
        self._marked: str | None = None

    @classmethod
    def start(cls, header: Line) -> OpenRecord[Any]:
        header = _as_stored({"format": FORMAT, **header, "started": now(), TIMED: True})
        game = game_of(header)
        timeline = Timeline.start(game.load_rules(), header)
        name = f"{datetime.now():%Y-%m-%d-%H%M%S}-{game.name}-{secrets.token_hex(3)}.jsonl"
        record = cls(Journal(disk.games_folder() / name), timeline)
        try:
            record._write([header], timeline)
        except Refusal:
            record.close()
            raise
        record._mark()
        return record

    @classmethod
    def unsaved(cls, header: Line) -> OpenRecord[Any]:
        return cls(None, Timeline.start(game_of(header).load_rules(), _as_stored(header)))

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
            timeline = timeline.then(_as_stored(line))
        if self.timeline.revealed and not timeline.revealed:
            raise Illegal(_("This game’s secret has been shown, so it cannot go on."))
        if notes := self._stopwatch.lap(self.timeline, timeline):
            marked.insert(0, {"do": "note", "notes": notes})
            timeline = timeline.then(marked[0])
        self._write(marked, timeline)
        self._mark()

    def _mark(self) -> None:
        """Tells the first screen which game was played last, and whether to offer it."""
        unfinished = "" if self.timeline.rules.summary(self.state).over else game_of(self.timeline.header).name
        if self._journal and unfinished != self._marked:
            with contextlib.suppress(Refusal):  # the lines are safe, and the next ones try again
                disk.mark_played(self.path, unfinished)
                self._marked = unfinished

    def note(self, **notes: object) -> None:
        """Keeps small JSON values with the game. They are read from `timeline.notes`, and no undo touches them."""
        line = _as_stored({"do": "note", "notes": notes})
        timeline = self.timeline.then(line)
        if timeline.notes != self.timeline.notes:
            self._write([line], timeline)

    def _write(self, lines: Sequence[Line], timeline: Timeline[State]) -> None:
        if self._journal:
            self._journal.append(lines)
        self.timeline = timeline

    def close(self) -> None:
        if self._journal:
            self._journal.close()


def _as_stored(line: Line) -> Line:
    """The line as it will be read back, so that play goes on from exactly what a restart would give."""
    return mapping(text.parse_json(json.dumps(line)), "line")
