import contextlib
import json
import os
from datetime import datetime

import pytest
from click.testing import CliRunner

from companion.core.errors import Malformed
from companion.core.language import Language
from companion.demo import past
from companion.frontends.cli import main
from companion.records import details, disk, exports, reader
from companion.records.history import PastGame
from companion.records.open_record import OpenRecord
from tests.records.helpers import NAMES, entries, record, report

HEADER, *LINES = record()


def play(opened, lines, stopwatch, gap):
    for line in lines:
        stopwatch.now += gap
        opened.play(line)


def seconds(opened):
    opened.close()
    return PastGame(opened.path).details.seconds


@pytest.mark.parametrize("game", ["thieves", "fuga"])
def test_the_duration_is_the_time_between_the_steps_and_changes_nothing_else(game, stopwatch):
    header, *lines = record(game)
    opened = OpenRecord.start(header)
    play(opened, lines, stopwatch, 7)
    assert seconds(opened) == 7 * len(lines)
    timeline = reader.read(opened.path).replay()
    assert timeline.played() == lines
    assert report(timeline) == report(reader.read(past.store([header, *lines], 0)).replay())


def test_breaks_a_closed_game_and_corrections_after_the_end_add_nothing(stopwatch):
    opened = OpenRecord.start(HEADER)
    play(opened, LINES[:20], stopwatch, 60)
    play(opened, LINES[20:21], stopwatch, 45 * 60)
    opened.close()
    stopwatch.now += 300
    opened = OpenRecord.resume(opened.path)
    play(opened, LINES[21:], stopwatch, 60)
    play(opened, [{"do": "correct", "red": {}}], stopwatch, 600)
    assert seconds(opened) == 60 * (len(LINES) - 1)


def test_setting_the_clock_back_changes_the_date_but_not_the_duration(stopwatch, monkeypatch):
    opened = OpenRecord.start(HEADER)
    play(opened, LINES[:20], stopwatch, 10)
    monkeypatch.setattr(details, "now", lambda: "2001-01-01T00:00:00+00:00")
    play(opened, LINES[20:], stopwatch, 10)
    assert seconds(opened) == 10 * len(LINES)
    assert PastGame(opened.path).details.until.year == 2001


def test_the_time_s_note_is_no_step_for_undo(stopwatch):
    opened = OpenRecord.start(HEADER)
    play(opened, [*LINES[:30], {"do": "undo"}, {"do": "undo"}, {"do": "redo"}], stopwatch, 60)
    assert seconds(opened) == 33 * 60
    assert reader.read(opened.path).replay().played() == LINES[:29]


def test_a_game_that_was_not_timed_from_its_start_has_no_duration(stopwatch):
    opened = OpenRecord.resume(past.store([HEADER, *LINES[:40]], 0))
    play(opened, LINES[40:], stopwatch, 60)
    assert seconds(opened) is None


def test_counting_a_game_that_was_played_without_the_app_is_no_duration(stopwatch):
    opened = OpenRecord.start(HEADER | {"options": {"box": "score"}})
    play(opened, [{"do": "count", "players": {name: {} for name in NAMES}}], stopwatch, 200)
    assert seconds(opened) is None


def test_a_note_is_listed_and_exported_as_text_and_leaves_the_offered_game_alone():
    path = past.store([HEADER, *LINES], 0, "old")
    with contextlib.closing(OpenRecord.start(HEADER)) as unfinished:
        entries()
        PastGame(path).write_note(" =1+1,\n\0twice ")
        assert disk.last_played() == unfinished.path
    assert entries()[1].details.note == "=1+1, twice"
    minutes = round(14 * (len(LINES) + 1) / 60)
    assert f""",{minutes},"'=1+1, twice"\r\n""".encode() in exports.to_csv(entries(), Language())


def test_a_note_keeps_the_date_of_a_record_that_has_only_its_file_s():
    path = past.store([HEADER], 0)
    path.write_bytes(path.read_bytes().replace(b"started", b"begun"))
    path = path.rename(path.with_name("copied.jsonl"))
    os.utime(path, (datetime(2020, 2, 2).timestamp(),) * 2)
    PastGame(path).write_note("Hello")
    assert [(entry.started, entry.details.note) for entry in entries()] == [(datetime(2020, 2, 2), "Hello")]


def test_too_long_a_note_is_refused():
    game = PastGame(past.store([HEADER], 0, "kept"))
    with pytest.raises(Malformed, match="280 characters, and this one has 281"):
        game.write_note("x" * 281)
    assert PastGame(game.path).details.note == "kept"


@pytest.mark.parametrize("junk", [None, True, -5, 10**30, [1], "0001-01-01T00:00:00+14:00"])
def test_notes_that_cannot_be_used_are_passed_over(junk):
    past.store([HEADER, {"do": "note", "notes": {"seconds": junk, "until": junk, "comment": [junk]}}], 0)
    kept = entries()[0].details
    assert (kept.seconds, kept.until, kept.note) == (None, None, "")


def test_repair_leaves_the_notes_as_they_are(stopwatch):
    opened = OpenRecord.start(HEADER)
    play(opened, LINES[:40], stopwatch, 20)
    opened.close()
    printed = CliRunner().invoke(main, ["repair", str(opened.path)]).stdout
    assert list(map(json.loads, printed.splitlines())) == [line for _number, line in reader.read(opened.path).lines]
