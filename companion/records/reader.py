"""Reads a record and plays it through its game's rules."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from companion.core import fields
from companion.core.errors import Malformed, Refusal
from companion.core.fields import Line
from companion.core.game import game_of
from companion.core.messages import Words, _
from companion.records import text
from companion.records.timeline import MAX_AMENDMENTS, MAX_LINES, Timeline, too_long, too_many_amendments

_MAX_ROWS = 4 * MAX_LINES  # blank ones included


@dataclass(frozen=True)
class Record:
    """A file's lines, header first, each with its number in the file. No rule has been checked."""

    lines: list[tuple[int, Line]]
    torn: int | None  # the number of the first line of a half-written last step, which was dropped
    notice: Words | None  # that says so
    in_lines: bool  # else it is a list or the like, whose items are numbered, and no line can be added to it

    @property
    def header(self) -> Line:
        return fields.fields(self.lines[0][1], "header")

    def replay(self) -> Timeline[Any]:
        return self._timeline

    @cached_property
    def _timeline(self) -> Timeline[Any]:
        number = self.lines[0][0]
        try:
            timeline = Timeline.start(game_of(self.header).load_rules(), self.header)
            for number, line in self.lines[1:]:  # noqa: B007 - the refusal below names the line
                timeline = timeline.then(line)
        except Refusal as refusal:
            refusal.line = number
            raise
        return timeline


def parse(data: bytes) -> Record:
    whole = text.decode(data)
    written = whole.rstrip("\0")  # a flat battery can leave zeros where the last write should be
    content = text.as_lines(written)
    breaks = content.count("\n")
    if breaks > _MAX_ROWS:
        raise too_long()
    rows = list(text.rows_of(content))
    if not rows:
        raise Malformed(_("The file is empty."))
    if len(rows) > MAX_LINES:
        raise too_long()
    lines: list[tuple[int, Line]] = []
    amendments = 0
    torn = breaks + 1 if written != whole else None
    for number, row in rows:
        try:
            lines.append((number, fields.mapping(text.parse_json(row), "line")))
            if len(lines) == 1:
                # A newer format may write its lines differently, so say that before reading any.
                fields.check_format(fields.fields(lines[0][1], "header"))
            if (amendments := amendments + (lines[-1][1].get("do") == "amend")) > MAX_AMENDMENTS:
                raise too_many_amendments()  # before any is played
        except Refusal as refusal:
            if not (lines and number == rows[-1][0] and _half_written(row, refusal, ended=number <= breaks)):
                refusal.line = number
                raise
            torn = number
    notice = _("The last line was only half written, so it was dropped.") if torn else None
    while len(lines) > 1 and _promises_more(lines[-1][1]):  # and it never came
        torn, notice = lines.pop()[0], _("The last step was only half written, so it was dropped.")
    return Record(lines, torn, notice, in_lines=content is written)


def _promises_more(line: Line) -> bool:
    return any(key.strip().lower() == "more" and fields.unquoted(more) is True for key, more in line.items())


def _half_written(row: str, refusal: Refusal, ended: bool) -> bool:
    """Tells an interrupted write from a slip made in an editor, which must not be dropped."""
    if not isinstance(refusal, text.BrokenJson):
        return False
    if "\0" in row or row == "\ufffd":
        return True
    return row.startswith("{") and (refusal.cut_short or not (ended or row.endswith("}")))


@lru_cache(maxsize=1)
def parse_once(data: bytes) -> Record:
    """Remembers the latest record: the first screen replays the game that it offers, so resuming need not."""
    return parse(data)


def read(path: Path) -> Record:
    return parse_once(text.read_bytes(path))
