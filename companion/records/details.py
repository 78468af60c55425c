"""What a record keeps besides the play: when the game was played, for how long, and the players' note."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from time import monotonic
from typing import Any, Protocol

from companion.core import fields
from companion.core.errors import Malformed
from companion.core.fields import Line
from companion.core.messages import _
from companion.records.timeline import Timeline

TIMED = "timed"  # in the header of a game whose clock has run from its start
MAX_NOTE = 280
BREAK_SECONDS = 20 * 60  # so long with no line is a break, since even a round of cards alone is shorter
_SAVED_EVERY = 30  # seconds, and so the most that closing a game loses
_LONGEST = 1000 * 3600


@dataclass(frozen=True)
class Details:
    id: str = ""  # the same in every copy of the record
    seconds: int | None = None  # of play, without breaks
    until: datetime | None = None  # when they were last counted, which in a finished game is its end
    note: str = ""

    @property
    def minutes(self) -> int | None:
        return None if self.seconds is None else max(1, round(self.seconds / 60))


class StoredGame(Protocol):
    """A game whose note can be written: an open Match, or a PastGame of the history."""

    @property
    def started(self) -> datetime: ...

    @property
    def details(self) -> Details: ...

    def write_note(self, typed: str) -> None: ...

    def reveal(self) -> None:
        """Before a finished game's secret is shown. Its end cannot be taken back afterwards."""


def identity(header: Line) -> str:
    return hashlib.sha256(json.dumps(header, sort_keys=True).encode()).hexdigest()


def details_of(path: Path, timeline: Timeline[Any]) -> Details:
    """Passes over what it cannot use, since none of it bears on the rules."""
    # Without the time of its start, a header is the same for every game of one group.
    unique = timeline.header if "started" in timeline.header else {**timeline.header, "started": path.name}
    note = timeline.notes.get("comment")
    return Details(
        identity(unique)[:12],
        _seconds(timeline),
        parse_time(timeline.notes.get("until")),
        _printable(note)[:MAX_NOTE] if isinstance(note, str) else "",
    )


def parse_time(value: object) -> datetime | None:
    try:
        found = datetime.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None
    return found if found and 1971 < found.year < 3000 else None  # Windows converts no others between zones


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def checked_note(typed: str) -> str:
    if len(note := _printable(typed)) > MAX_NOTE:
        text = _("A note can have {most} characters, and this one has {count}.")
        raise Malformed(text.format(most=MAX_NOTE, count=len(note)))
    return note


def _printable(text: str) -> str:
    return "".join(letter for letter in fields.tidy(text) if unicodedata.category(letter) not in ("Cc", "Cs"))


def _seconds(timeline: Timeline[Any]) -> int | None:
    seconds = timeline.notes.get("seconds")
    return seconds if type(seconds) is int and 0 <= seconds <= _LONGEST else None


class Stopwatch:
    """Adds up the time between an open record's steps, by a clock that nobody can set."""

    def __init__(self, timeline: Timeline[Any]) -> None:
        self._seconds, self._last = float(_seconds(timeline) or 0), monotonic()

    def lap(self, before: Timeline[Any], after: Timeline[Any]) -> Line:
        """The notes to be written with a step, which for most steps are none."""
        gap, self._last = monotonic() - self._last, monotonic()
        if before.header.get(TIMED) is not True or before.rules.summary(before.state).over:
            return {}
        self._seconds += gap if gap < BREAK_SECONDS else 0
        if self._seconds < _SAVED_EVERY:
            return {}
        summary = after.rules.summary(after.state)
        # A record with no rounds has only seen the counting, and not the game.
        if summary.round and (summary.over or self._seconds - (_seconds(before) or 0) >= _SAVED_EVERY):
            return {"seconds": int(self._seconds), "until": now()}
        return {}
