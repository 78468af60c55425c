import csv
import io
import json
import os
import sys
from datetime import datetime
from pathlib import Path

import pytest

from companion.core.errors import Malformed, NotSaved, Refusal
from companion.core.game import Summary
from companion.core.language import Language
from companion.demo import past
from companion.frontends.web.server import SeatLinks
from companion.records import disk, exports, history, reader
from companion.records.history import DamagedEntry, GameEntry, History, standings
from companion.records.text import encode
from tests.records.helpers import NAMES, entries, outcome, record, room_for

LINES = record()


def finished(scores, game="master-thieves", over=True):
    winners = tuple(name for name, score in scores.items() if score == max(scores.values()) and over)
    summary = Summary(
        tuple(scores), 5, over, winners, tuple(scores.values()) if game == "master-thieves" and over else ()
    )
    return GameEntry(Path("a.jsonl"), datetime(2024, 5, 6, 20, 30), game, summary)


def test_with_no_folder_there_are_no_games():
    assert entries() == []


def test_games_are_listed_newest_first_with_their_results():
    past.store(record("fuga"), 2)
    past.store(LINES, 1)
    past.store(LINES[:9], 3)
    unfinished, fuga, thieves = entries()
    expected = outcome(encode(LINES))
    assert (unfinished.summary.over, unfinished.summary.scores) == (False, ())
    assert (fuga.game, fuga.summary.over, fuga.started) == ("fuga", True, datetime(2024, 1, 7, 20, 15))
    assert list(thieves.summary.winners) == expected["winners"]
    assert list(thieves.summary.scores) == [expected["players"][name]["score"] for name in NAMES]


def test_a_record_copied_in_under_any_name_is_listed():
    past.store(LINES, 1).with_name("Ferie È.JSONL").write_bytes(encode(LINES))
    assert [entry.path.name[:5] for entry in entries()] == ["Ferie", "2024-"]


def test_a_game_from_a_tablet_whose_clock_was_reset_is_not_taken_for_damaged():
    path = disk.games_folder() / "1970-01-01-000500-master-thieves-a.jsonl"
    disk.write_whole(path, encode([LINES[0] | {"started": "1970-01-01T00:05:00+00:00"}, *LINES[1:]]))
    os.utime(path, (300, 300))
    assert [type(entry) for entry in entries()] == [GameEntry]


def test_damaged_records_are_shown_as_such_and_hide_no_other():
    good = past.store(LINES, 0)
    past.store(LINES, 1).write_bytes(b"\xff\xd8\xff")
    past.store([LINES[0] | {"format": 2}], 2)
    past.store([*LINES[:5], {"do": "dance"}], 3)
    good.with_name("2025-01-01-120000-folder.jsonl").mkdir()
    folder, illegal, newer, noise, game = entries()
    assert all(isinstance(entry, DamagedEntry) for entry in (folder, illegal, newer, noise))
    assert (illegal.line, "newer" in str(newer.reason), game.path) == (6, True, good)


def test_a_fault_of_ours_in_one_record_hides_no_other(monkeypatch):
    bad, parse = past.store(LINES, 1).read_bytes(), reader.parse
    past.store(LINES, 0)
    monkeypatch.setattr(reader, "parse", lambda data: {}[data] if data == bad else parse(data))
    assert [type(entry) for entry in entries()] == [DamagedEntry, GameEntry]


def test_only_what_changed_is_replayed_again():
    paths = [past.store(LINES[:-1], day) for day in range(3)]
    cold = entries()
    assert (History(Language()).unread, History(Language()).entries()) == (0, cold)
    with paths[1].open("ab") as file:
        file.write(encode(LINES[-1:]))
    paths[0].unlink()
    assert (len(History(Language()).entries()), History(Language()).unread) == (1, 1)
    assert [entry.summary.over for entry in entries()] == [False, True]


def test_reading_can_stop_after_the_newest_and_go_on_another_day():
    newest = [past.store(LINES[:9], day) for day in range(3)][-1]
    History(Language()).read_more(0)
    assert ([entry.path for entry in History(Language()).entries()], History(Language()).unread) == ([newest], 2)


@pytest.mark.parametrize("field", range(9))
@pytest.mark.parametrize("junk", [None, "junk", [1, "x"]])
def test_a_damaged_cache_is_not_believed(field, junk):
    path = past.store(LINES[:9], 0)
    right = entries()
    (cache,) = disk.cache_folder().iterdir()
    stored = json.loads(cache.read_text("utf-8"))
    stored["entries"][path.name][field] = junk
    cache.write_text(json.dumps(stored))
    assert entries() == right


@pytest.mark.parametrize("content", ['{"format": 2, "games": 7}', '{"form'])
def test_the_history_works_with_a_cache_that_it_cannot_use(content):
    past.store(LINES[:9], 0)
    cache = disk.cache_folder() / "history.json"
    disk.write_whole(cache, content.encode())
    assert len(entries()) == 1
    assert (cache.read_text("utf-8") == content) == ("2" in content)


def test_the_history_works_on_a_full_disk():
    past.store(LINES[:9], 0)
    with room_for(0):
        found = entries()
    assert len(found) == 1


@pytest.mark.parametrize("bad", [b'{"do": "dance"}\n', b'{"do": "op\n', b'{"do": "end", "\xff": 1}\n', b"\0\0\0\n"])
def test_a_damaged_game_is_rescued_up_to_its_bad_line(bad):
    path = past.store(LINES, 0)
    data = encode(LINES[:30]) + bad + encode(LINES[30:])
    path.write_bytes(data)
    history.rescue(path)
    history.rescue(path)
    (rescued,) = (entry for entry in entries() if isinstance(entry, GameEntry))
    assert rescued.path.read_bytes() == encode(LINES[:30])
    assert path.read_bytes() == data
    assert sys.platform == "win32" or rescued.path.stat().st_mode & 0o777 == disk.PRIVATE


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_game_that_an_editor_spread_over_many_lines_is_rescued(ending):
    path = past.store(LINES, 0)
    spread = "".join(json.dumps(line, indent=2) + "\n" for line in [*LINES[:30], {"do": "dance"}])
    path.write_text(spread, newline=ending)
    history.rescue(path)
    assert path.with_stem(f"{path.stem}-rescued").read_bytes() == encode(LINES[:30])


def damaged_game_with_a_pin():
    header, *lines = record("fuga")
    return past.store([header | {"seating": {"pin": "sealed"}}, *lines[:5], {"do": "dance"}, *lines[5:8]], 0)


def test_a_game_with_a_pin_is_rescued_once_so_that_its_secret_cannot_be_seen_in_a_spare_copy():
    path = damaged_game_with_a_pin()
    with room_for(0), pytest.raises(NotSaved):
        history.rescue(path)
    history.rescue(path)
    history.delete(path.with_stem(f"{path.stem}-rescued"))
    with pytest.raises(Refusal, match="rescued already"):
        history.rescue(path)
    history.delete(path)
    assert [each.name for each in path.parent.iterdir()] == [".locks"]


def test_the_phones_keep_their_seats_in_a_rescued_game():
    path = damaged_game_with_a_pin()
    links = SeatLinks("game").for_seats(["criminals"], ["criminals"])
    links.save(path)
    history.rescue(path)
    assert SeatLinks.load(path.with_stem(f"{path.stem}-rescued"), "game") == links


def test_a_bad_header_cannot_be_rescued():
    with pytest.raises(Malformed, match="No part"):
        history.rescue(past.store([LINES[0] | {"format": 2}, *LINES[1:]], 0))


def test_nor_can_a_list_in_a_list():
    (path := past.store(LINES, 0)).write_text(json.dumps([[*LINES[:3], {"do": "dance"}]]))
    with pytest.raises(Malformed, match="No part"):
        history.rescue(path)


def test_standings_count_finished_games_of_one_kind_whatever_the_spelling():
    newest_first = [
        finished({"Ada": 9, "Bo": 9}),
        finished({"ADA": 12, "Cy": -3}),
        finished({"Cy": 1, "Bo": 0}, "fuga"),
        finished({"Cy": 50, "Bo": 0}, over=False),
        DamagedEntry(Path("b.jsonl"), datetime(2024, 1, 1), "Broken.", 2),
    ]
    table = [(each.name, each.wins, each.scores, each.average) for each in standings(newest_first, "master-thieves")]
    assert table == [("Ada", 2, [12, 9], 10.5), ("Bo", 1, [9], 9), ("Cy", 0, [-3], -3)]
    assert [(each.name, each.wins, each.average) for each in standings(newest_first, "fuga")] == [
        ("Cy", 1, None),
        ("Bo", 0, None),
    ]


def cells(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=delimiter))


def test_csv_has_a_row_for_each_player_of_each_game():
    damaged = DamagedEntry(Path("b.jsonl"), datetime(2024, 1, 1), "Broken.", 2)
    data = exports.to_csv(
        [finished({'Zoë "Z", jr': 9, "Bo": -3}), finished({"Cy": 0}, "fuga", over=False), damaged], Language()
    )
    assert data.startswith(b"\xef\xbb\xbf")
    assert cells(data) == [
        ["started", "game", "status", "round", "player", "score", "won", "record", "minutes", "note"],
        ["2024-05-06 20:30", "Master Thieves", "finished", "5", 'Zoë "Z", jr', "9", "1", "games/a.jsonl", "", ""],
        ["2024-05-06 20:30", "Master Thieves", "finished", "5", "Bo", "-3", "0", "games/a.jsonl", "", ""],
        ["2024-05-06 20:30", "Fuga da Clerville", "unfinished", "5", "Cy", "", "", "games/a.jsonl", "", ""],
        ["2024-01-01 00:00", "", "damaged", "", "", "", "", "games/b.jsonl", "", ""],
    ]


@pytest.mark.parametrize("name", ["=1+1", "+39", "-Bo", "@Ada", "＝A1", "007", "1/2", "True", "MAR 3", "1e5"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    assert cells(exports.to_csv([finished({name: 1})], Language()))[1][4] == f"'{name}"


@pytest.mark.parametrize("language", ["en", "de"])
def test_no_formula_appears_whichever_separator_the_spreadsheet_splits_at(language):
    data = exports.to_csv([finished({"Bo;=1+1": 1, "Cy, =A1": 2, 'Di;"=A1': 3})], Language(language))
    assert len(cells(data, {"en": ",", "de": ";"}[language])[1]) == len(exports.COLUMNS)
    for delimiter in ",;":
        assert not [cell for row in cells(data, delimiter) for cell in row if cell.lstrip().startswith("=")]


def test_one_replay_serves_every_language():
    first = {key: value for key, value in record("fuga")[0].items() if key != "players"}
    past.store([first], 0)
    (english,) = entries()
    (german,) = History(Language("de")).entries()
    assert len(german.summary.players) == 2 and not set(german.summary.players) & set(english.summary.players)
    assert german.people == english.people == ()
