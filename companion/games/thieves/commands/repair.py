"""`companion repair`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from companion.core import fields
from companion.core.errors import Illegal, Refusal, at_line
from companion.core.fields import Line
from companion.core.game import game_of
from companion.core.messages import _, ngettext
from companion.frontends.cli import complain, required_file
from companion.games.thieves import GAME
from companion.games.thieves.mending import slips
from companion.games.thieves.mending.repair import Unexplained, repair
from companion.games.thieves.rules.game import RULES, MasterThieves
from companion.games.thieves.rules.state import State
from companion.records import reader, text
from companion.records.timeline import Timeline

Numbered = list[tuple[int, Line]]


class _Unchecked(MasterThieves):
    """Lets a timeline work out which lines are in force, whether or not they agree."""

    def apply(self, state: State, line: Line) -> State:
        return state


@click.command()
@click.argument("record", metavar="RECORD")
def command(record: str) -> None:
    """Print a tracked Master Thieves record with the fewest edits that make it agree with its evidence."""
    with required_file(record, as_json=False):
        data = text.read_bytes(Path(record))
        parsed = reader.parse(data)
        if parsed.notice:
            complain(record, parsed.notice, parsed.torn)
        rows, count = _repaired(parsed, text.as_lines(text.decode(data).rstrip("\0")).split("\n"))
    # A record is UTF-8 whatever the console's encoding is.
    click.echo("\n".join(rows).encode(errors="backslashreplace"))
    if count:
        complain(record, ngettext("Made {count} edit.", "Made {count} edits.", count))


def _repaired(record: reader.Record, rows: list[str]) -> tuple[list[str], int]:
    """The rows to print, and the number of edits."""

    def row(number: int) -> str:
        return rows[number - 1].lstrip("\ufeff")

    with at_line(record.lines[0][0]):
        if game_of(record.header) is not GAME or RULES.start(record.header).box is None:
            raise Illegal(_("Only a tracked game of Master Thieves can be repaired."))
        timeline = Timeline.start(_Unchecked(), record.header)
    with suppress(Refusal):
        record.replay()
        return [row(number) for number, _line in record.lines], 0
    played, broken = _in_force(timeline, record.lines[1:])
    lines = [line for _number, line in played]
    try:
        edits = repair(timeline.state, lines)
    except Unexplained as refusal:
        refusal.line = played[refusal.at][0]
        raise
    if broken:
        raise broken
    written = dict(record.lines)
    unchanged = {id(line): row(number) for number, line in played if _is_plain(written[number])}
    mended = slips.mended(lines, edits)
    for number, line in played:
        if mended and line is mended[-1] and fields.fields(written[number], "line").get("more"):
            unchanged.pop(id(line), None)  # a last line that promised more would be dropped as half written
    printed = [unchanged.get(id(line)) or json.dumps(line, ensure_ascii=False) for line in mended]
    return [row(record.lines[0][0]), *printed], len(edits)


def _in_force(timeline: Timeline[State], lines: Numbered) -> tuple[Numbered, Refusal | None]:
    """What undo and amendments leave, each line with the number of the row that brought it, up to a broken one."""
    brought: dict[int, tuple[int, Any]] = {}
    broken = None
    for number, line in lines:
        try:
            timeline = timeline.then(line)
        except Refusal as refusal:
            refusal.line, broken = number, refusal
            break
        amended = timeline.last and timeline.last["do"] == "amend"
        for each in timeline.played() if amended else [timeline.now.line]:
            brought.setdefault(id(each), (number, each))  # holding the line keeps its id its own
    return [brought[id(line)] for line in timeline.played()], broken


def _is_plain(line: Line) -> bool:
    return fields.word(fields.fields(line, "line")["do"]) not in ("undo", "redo", "amend", "note")
