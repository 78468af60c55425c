"""What a killed app or a wrong clock leaves in the data folder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from companion.records import disk
from companion.records.disk import last_played
from companion.records.open_record import OpenRecord
from tests.records.helpers import record

KILLED_WHILE_WRITING = """
import os, sys, pathlib
from companion.records import disk
with disk.writing(pathlib.Path(sys.argv[1])) as file:
    file.write(b"half")
    os._exit(9)
"""


def kill_while_writing(path):
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, str(path)]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 9


def drafts(folder):
    return list(folder.rglob(".*.part"))


def test_the_drafts_of_a_killed_app_are_cleared_from_every_folder(home):
    for name in ("settings.json", "camera/confirmed/photo.jpg"):
        kill_while_writing(home / name)
    (home / "mine.part").write_text("the owner's")
    assert len(drafts(home)) == 2
    disk.clear_all_drafts()
    assert [path.name for path in home.rglob("*.part")] == ["mine.part"]


def test_outside_the_data_folder_the_next_write_clears_them(tmp_path):
    kill_while_writing(tmp_path / "backup.zip")
    assert drafts(tmp_path)
    disk.write_whole(tmp_path / "backup.zip", b"whole")
    assert not drafts(tmp_path)


def test_a_draft_that_is_still_being_written_is_left_alone(home):
    with disk.writing(home / "one") as file:
        file.write(b"first")
        disk.clear_all_drafts()
        disk.write_whole(home / "two", b"second")
    assert [(home / name).read_bytes() for name in ("one", "two")] == [b"first", b"second"]


@pytest.fixture
def games():
    """Two, of which the first one's file looks the newer by years."""
    paths = []
    for _game in range(2):
        opened = OpenRecord.start(record()[0])
        opened.close()
        paths.append(opened.path)
    os.utime(paths[0], (2**32, 2**32))
    return paths


def test_the_game_played_last_is_known_whatever_the_clock_said(games):
    assert last_played() == games[1]
    opened = OpenRecord.resume(games[0])
    assert last_played() == games[1]  # looking is not playing
    opened.play(record()[1])
    opened.close()
    os.utime(games[0], (0, 0))
    assert last_played() == games[0]


def test_what_a_mac_puts_beside_a_game_is_not_the_game_played_last(games):
    games[0].with_name(".last-played.json").unlink()
    (clutter := games[0].with_name(f"._{games[0].name}")).write_bytes(b"\0\5")
    os.utime(clutter, (2**32 + 1, 2**32 + 1))
    assert last_played() == games[0]


@pytest.mark.parametrize("mark", ["", '{"format": 1, "game": "gone.jsonl"}', '{"format": 1, "game": []}'])
def test_without_a_usable_mark_the_times_decide(games, mark):
    games[0].with_name(".last-played.json").write_text(mark)
    assert last_played() == games[0]
