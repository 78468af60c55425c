import contextlib
import csv
import math
import shutil

import pytest

from companion.core.errors import Refusal
from companion.demo import fit, past
from companion.frontends.kivy.home import HomeScreen
from companion.records import disk
from companion.records.open_record import OpenRecord
from companion.records.settings import recent_players, remember_players
from tests.fuga.helpers import header
from tests.records.helpers import CY_LEAVES, NAMES, record, score_sheet

LINES = record()


def open_game(app, path):
    app.tap("history")
    app.tap(f"game:{path.name}")


def test_an_empty_history_says_so(app):
    app.tap("history")
    assert app.shows("Every game that you start is kept here")
    assert not app.has("export")
    app.tap("tab:players")
    assert app.shows("Wins appear here")


@pytest.mark.parametrize("game", ["thieves", "fuga"])
def test_an_older_game_is_resumed_where_it_stopped(app, game):
    path = past.store(record(game)[:12], 0)
    past.store(LINES, 1)
    app.tap("history")
    app.tap("tab:unfinished")
    assert app.keys("game:") == [f"game:{path.name}"]
    app.tap(f"game:{path.name}")
    assert not app.has("replay")
    app.tap("resume")
    assert app.shell.screen.in_game
    with pytest.raises(Refusal, match="another copy"):
        OpenRecord.resume(path)
    app.shell.home()
    with contextlib.closing(OpenRecord.resume(path)) as table:
        assert table.timeline.played() == record(game)[1:12]


@pytest.mark.parametrize("game", ["thieves", "fuga"])
@pytest.mark.parametrize("choice", ["replay", "rematch", "resume"])
def test_a_finished_game_opens_in_its_own_screens_and_stays_as_it_is(app, game, choice):
    path = past.store(record(game), 0)
    before = path.read_bytes()
    open_game(app, path)
    app.tap(choice)
    assert type(app.shell.screen).__module__.startswith(f"companion.games.{game}.screens.")
    assert not app.shell.dialogs
    shown = b'{"do": "note", "notes": {"revealed": true}}\n' if (game, choice) == ("fuga", "replay") else b""
    assert path.read_bytes() == before + shown


def test_deleting_asks_first(app):
    path, other = past.store(LINES, 0), past.store(LINES, 1)
    open_game(app, path)
    app.tap("delete")
    app.tap("cancel")
    assert path.exists()
    app.tap(f"game:{path.name}")
    app.tap("delete")
    app.tap("confirm")
    assert not path.exists()
    assert app.keys("game:") == [f"game:{other.name}"]


def test_a_game_that_is_open_elsewhere_is_neither_resumed_nor_deleted(app):
    elsewhere = OpenRecord.resume(past.store(LINES[:9], 0))
    app.tap("history")
    for taps in (["resume"], ["delete", "confirm"]):
        for key in (f"game:{elsewhere.path.name}", *taps):
            app.tap(key)
        assert app.shows("another copy")
        app.tap("ok")
    assert elsewhere.path.exists()
    elsewhere.close()


def test_a_damaged_record_names_its_fault_and_can_be_rescued(app):
    past.store(LINES, 0)
    open_game(app, past.store([*LINES[:9], {"do": "dance"}, *LINES[9:]], 1))
    assert app.shows("line 10: ")
    app.tap("rescue")
    assert len(app.keys("game:")) == 3
    app.tap("tab:unfinished")
    assert [key.endswith("-rescued.jsonl") for key in app.keys("game:")] == [True]


def test_the_list_scrolls_through_every_game_newest_first_even_when_read_one_by_one(app, monkeypatch):
    monkeypatch.setattr("companion.frontends.kivy.history._FIRST_READ", 0)
    monkeypatch.setattr("companion.frontends.kivy.history._LATER_READS", 1e-9)
    wanted = [f"game:{past.store(LINES[:3], day).name}" for day in range(20)][::-1]
    app.tap("history")
    fit.scroller(app.find(app.keys("game:")[0])).effect_y.min_velocity = math.inf  # a fling goes by the real clock
    seen = {}
    for _swipe in range(4):
        seen |= dict.fromkeys(sorted(app.keys("game:"), key=lambda key: -app.find(key).y))
        assert app.faults() == []
        assert len(app.keys("game:")) < len(wanted)
        app.swipe((600, 100), (600, 500))
    assert list(seen) == wanted


def test_wins_and_scores_are_by_player_and_by_game(app):
    scores = [{"Ada": 9, "Bo": 2}, {"Ada": -4, "Bo": 5}, {"Ada": 7, "Bo": 0}]
    for day, game in enumerate(scores):
        past.store(score_sheet(game), day)
    past.store(record("fuga"), 5)
    app.tap("history")
    app.tap("tab:players")
    app.tap("of:master-thieves")
    assert [app.find(key).detail for key in app.keys("player:")] == ["2 of 3 games won", "1 of 3 games won"]
    assert app.shows("Best score 9, average 4")
    app.tap("player:Bo")
    assert app.shows("Best score 5, average 2")
    assert app.faults() == []
    app.tap("of:fuga")
    assert set(NAMES) <= set(app.texts())
    assert not app.shows("Best score")


def test_the_longest_names_fit(app):
    names = [f"[b]{seat} " + "Maximiliane " * 4 + "von Ulm" for seat in range(8)]
    path = past.store(past.made_up("master-thieves", names, 1), 0)
    app.tap("history")
    for key in ("tab:players", "tab:all", f"game:{path.name}"):
        app.tap(key)
        assert app.faults() == []


def test_export_writes_every_game_and_overwrites_nothing(app, tmp_path):
    past.store(LINES, 0)
    past.store(LINES[:9], 1)
    app.shell.settings.remember("folder", str(tmp_path))
    app.tap("history")
    for _time in range(2):
        app.tap("export")
        app.tap("save")
        assert app.shows(f"Saved as {tmp_path}")
    first, second = tmp_path.glob("*.csv")
    rows = list(csv.DictReader(first.read_text("utf-8-sig").splitlines()))
    assert [(row["status"], row["player"]) for row in rows] == [
        (status, name) for status in ("unfinished", "finished") for name in NAMES
    ]
    assert second.read_bytes() == first.read_bytes()


def test_a_games_folder_that_cannot_be_read_is_reported(app):
    disk.write_whole(disk.games_folder(), b"a file in the folder's place")
    app.tap("history")
    assert app.shows("This folder cannot be read")


def test_a_note_is_written_from_the_list_and_shown_with_the_duration(app):
    path = past.store(LINES, 0, "First")
    open_game(app, path)
    assert app.shows("First") and app.shows(f"{round(14 * len(LINES) / 60)} min")
    app.tap("note")
    app.type("text", "[b]Second", enter=True)
    app.tap(f"game:{path.name}")
    assert app.shows("[b]Second")


def test_players_are_renamed_and_merged_and_it_is_taken_back(app):
    scores = [{"Ada": 1, "Bob": 5}, {"Ada": 1, "Bo": 2}, {"Bo": 1, "Bob": 0}]
    first, *_others = [past.store(score_sheet(game), day) for day, game in enumerate(scores)]
    remember_players(app.shell.settings, ["Ada", "Bo"])
    for key in ("history", "names", "name:Ada"):
        app.tap(key)
    app.type("text", "Adele", enter=True)
    assert recent_players(app.shell.settings) == ["Adele", "Bo"]
    app.tap("name:Bob")
    app.tap("merge:Bo")
    assert app.shows("1 game of Bob’s will count for Bo. In 1 game both played")
    app.tap("confirm")
    app.tap("name:Bob")
    assert not app.has("merge:Bo")
    app.type("text", "bo", enter=True)
    assert app.shows("so they are two people")
    for key in ("ok", "cancel", "back", "tab:players"):
        app.tap(key)
    assert app.find("player:Bo").detail == "3 of 3 games won"
    for key in ("tab:all", f"game:{first.name}", "rematch"):
        app.tap(key)
    assert app.shell.screen.form.names == ["Adele", "Bo"]
    for key in ("back", "history", "names", "take-back:1", "take-back:2"):
        app.tap(key)
    assert app.keys("name:") == ["name:Ada", "name:Bo", "name:Bob"]
    assert recent_players(app.shell.settings) == ["Ada", "Bo"]


def exported(app, tmp_path):
    app.shell.settings.remember("folder", str(tmp_path))
    app.tap("export")
    app.tap("save")
    rows = csv.DictReader(next(tmp_path.glob("*.csv")).read_text("utf-8-sig").splitlines())
    return [(row["status"], row["player"], row["score"], row["won"]) for row in rows]


def test_whoever_left_has_no_score_and_comes_last(app, tmp_path):
    path = past.store(CY_LEAVES, 0)
    open_game(app, path)
    assert app.shows("Cy · Left the game")
    app.tap("cancel")
    assert [row[1:] for row in exported(app, tmp_path)] == [("Ada", "-12", "1"), ("Bo", "-12", "1"), ("Cy", "", "0")]
    app.tap("tab:players")
    assert app.find("player:Cy").detail == "0 of 1 game won" and app.faults() == []


def test_a_free_track_is_neither_won_nor_lost(app, tmp_path):
    first = header(None, police="untracked", rules="free") | {"start": {"diabolik": "Abbey", "eva": "Hill"}}
    past.store([first, {"do": "finish"}], 0)
    app.tap("history")
    assert app.shows("Finished") and not app.shows("Won")
    assert {row[3] for row in exported(app, tmp_path)} == {""}
    app.tap("tab:players")
    app.tap("of:fuga")
    assert app.keys("player:") == []


def test_a_second_copy_of_a_game_is_marked_and_counts_for_nobody(app, tmp_path):
    path = past.store(score_sheet({"Ada": 3, "Bo": 1}), 0)
    shutil.copy(path, path.with_stem(f"{path.stem}-restored"))
    app.tap("history")
    assert app.shows("A second copy") and app.faults() == []
    assert sorted(row for row in exported(app, tmp_path) if row[1] == "Ada") == [
        ("copy", "Ada", "", ""),
        ("finished", "Ada", "3", "1"),
    ]
    app.tap("tab:players")
    assert app.find("player:Ada").detail == "1 of 1 game won"


def test_wins_open_on_a_game_that_was_played(app):
    past.store(record("fuga"), 0)
    app.tap("history")
    app.tap("tab:players")
    assert app.find("of:fuga").selected and set(NAMES) <= set(app.texts())


def test_a_bar_shows_the_share_of_games_won(app):
    for day, scores in enumerate(({"Ada": 3, "Bo": 1}, {"Bo": 3, "Cy": 1})):
        past.store(score_sheet(scores), day)
    app.tap("history")
    app.tap("tab:players")
    picture, gold = app.picture(), {}
    for name in ("Ada", "Bo"):
        bar = app.find(f"player:{name}")
        left, bottom = map(int, bar.to_window(*bar.pos))
        pixels = (picture.getpixel((left + x, picture.height - bottom - 13)) for x in range(int(bar.width)))
        gold[name] = sum(red > blue + 80 for red, _green, blue in pixels)
    assert gold["Ada"] == pytest.approx(2 * gold["Bo"], rel=0.05) and gold["Bo"] > 100


def test_a_name_is_what_can_be_seen_of_it(app):
    past.store(score_sheet({"Ada": 3, "Bo": 1}), 0)
    for key in ("history", "names", "name:Ada"):
        app.tap(key)
    for unseen in ("\u200b", "\u3164", "\u2800 \ufe0f", "\u202e\u200d", "\u00ad", "\u0301"):
        app.type("text", unseen, enter=True)
        assert app.shows("Type a name first.")
        app.tap("ok")
    app.type("text", "B\u200do\u200b", enter=True)
    assert app.shows("so they are two people")
    app.tap("ok")
    app.type("text", "👩\u200d👧 می\u200cنا", enter=True)
    assert app.has("name:👩\u200d👧 می\u200cنا")


@pytest.mark.parametrize("ended", ["no", "here", "elsewhere"])
def test_the_first_frame_offers_to_resume_before_any_record_is_read(app, ended):
    with contextlib.closing(OpenRecord.start(LINES[0])) as game:
        game.play(*LINES[1:9], *[{"do": "end"}] * (ended == "here"))
    if ended == "elsewhere":
        game.path.write_bytes(game.path.read_bytes() + b'{"do": "end"}\n')
    app.shell.replace(HomeScreen())
    assert app.has("resume") == (ended != "here")
    app.settle()
    assert app.has("resume") == app.shows("Zoë") == (ended == "no")
