import shutil

import pytest

from companion.core.language import Language
from companion.demo import past
from companion.records import backup, disk, exports, history
from companion.records.history import PastGame, Renames, standings
from tests.records.helpers import contents, entries, score_sheet


def rename(old, new):
    Renames().add(old, new, [game.details.id for game in entries()])


def players():
    return [game.summary.players for game in reversed(entries())]


@pytest.fixture(autouse=True)
def games():
    scores = [{"Ada": 3, "Bob": 5}, {"BOB": 1, "Ada": 2}, {"Bo": 9, "Ada": 0}, {"Bo": 1, "Bob": 4}]
    return [past.store(score_sheet(game), day) for day, game in enumerate(scores)]


def test_a_merged_player_counts_everywhere_but_where_both_played(games):
    before = contents(disk.games_folder())
    rename("Bob", "Bo")
    assert players() == [("Ada", "Bo"), ("Bo", "Ada"), ("Bo", "Ada"), ("Bo", "Bob")]
    table = {each.name: (each.wins, each.scores) for each in standings(entries(), "master-thieves")}
    assert table == {"Bo": (2, [5, 1, 9, 1]), "Bob": (1, [4]), "Ada": (1, [3, 2, 0])}
    assert exports.to_csv(entries(), Language()).lower().count(b",bob,") == 1
    assert PastGame(games[1]).names == {"BOB": "Bo", "Ada": "Ada"}
    assert contents(disk.games_folder()) == before


def test_a_newcomer_may_have_the_old_name():
    rename("Bob", "Robert")
    past.store(score_sheet({"Bob": 1, "Robert": 2}), 9)
    past.store(score_sheet({"Bob": 1, "Ada": 2}), 10)
    assert players()[-3:] == [("Bo", "Robert"), ("Bob", "Robert"), ("Bob", "Ada")]


def test_changes_build_on_each_other_and_any_can_be_taken_back():
    at_first = players()
    for old, new in (("Ada", "X"), ("Bob", "Ada"), ("X", "Bob")):
        rename(old, new)
    assert players()[0] == ("Bob", "Ada")
    history.take_back(Renames().made[0])
    assert all(len(set(names)) == 2 for names in players())
    for each in Renames().made:
        history.take_back(each)
    assert players() == at_first


def test_a_backup_s_changes_join_those_made_here(home, tmp_path):
    rename("Ada", "Adele")
    backup.make(tmp_path / "backup.zip")
    shutil.rmtree(home / "renames")
    rename("Bob", "Robert")
    assert backup.restore(tmp_path / "backup.zip").copies == []
    assert players()[0] == ("Adele", "Robert")


@pytest.mark.parametrize("content", [b"{", b'{"format": 2}', b'{"format": 1, "number": 1, "games": [], "old": 3}'])
def test_a_file_that_cannot_be_used_is_named_kept_and_hides_no_other(home, content):
    disk.write_whole(home / "renames" / "0001-bad.json", content)
    rename("Ada", "Adele")
    (fault,) = Renames().faults
    assert "0001-bad.json" in str(fault) and players()[0] == ("Adele", "Bob")
    assert (home / "renames" / "0001-bad.json").read_bytes() == content
