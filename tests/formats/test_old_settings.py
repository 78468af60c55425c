"""What release 1.0 kept in the settings reaches its games, once."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.devices.dock import sensors
from companion.games.fuga.match import FugaMatch
from companion.games.fuga.seats import Pin
from companion.games.thieves.match import ThievesMatch
from companion.records import backup, disk
from companion.records.settings import Settings
from tests.match.helpers import at_once
from tests.records.helpers import contents, room_for

FROZEN = Path(__file__).parent / "old-settings"
CUSHIONS = json.loads((FROZEN / "settings.json").read_text())["camera_seats"]["cushions"]


@pytest.fixture
def data(home):
    return shutil.copytree(FROZEN, home)


def seen(kind, name):
    with closing(kind.resume(disk.games_folder() / f"{name}.jsonl", at_once)) as match:
        return match.view("table").game


def assert_migrated(data):
    assert [seen(FugaMatch, name).pin for name in ("lifted", "sealed")] == [Pin.LIFTED, Pin.ASKED]
    assert seen(ThievesMatch, "camera").cushion_places == CUSHIONS
    assert json.loads((data / "settings.json").read_text()) == {"format": 1, "mute": True}


def test_they_become_notes_once_and_the_same_game_is_offered(data):
    offered = disk.last_played()
    Settings()
    assert_migrated(data)
    before = contents(data)
    Settings()
    assert (contents(data), disk.last_played()) == (before, offered)


def test_a_full_disk_only_puts_that_off(data):
    with room_for(0):
        assert Settings().get("mute", False)
    assert contents(data) == contents(FROZEN)
    Settings()
    assert_migrated(data)


def test_they_are_taken_from_an_old_backup_too(data, tmp_path):
    backup.make(tmp_path / "old.zip")
    shutil.rmtree(data)
    backup.restore(tmp_path / "old.zip")
    assert seen(ThievesMatch, "camera").cushion_places == CUSHIONS


def test_a_dock_that_was_stored_by_its_passing_number_is_searched_for(data):
    assert (sensors.load_settings().on, sensors.load_settings().port) == (True, None)
