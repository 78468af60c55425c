import json
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.core.errors import Malformed, NotSaved
from companion.records import backup, disk
from companion.records.settings import Settings, masked, recent_players, remember_players, unmasked
from tests.records.helpers import contents, room_for


@pytest.fixture
def path(home):
    home.mkdir()
    return home / "settings.json"


def test_two_copies_keep_each_other_s_choices_and_unknown_keys(path):
    path.write_text('{"format": 1, "of_tomorrow": [1]}', encoding="utf-16")
    first, second = Settings(), Settings()
    first.set("mute", True)
    second.set("language", "it")
    assert json.loads(path.read_text()) == {"format": 1, "of_tomorrow": [1], "mute": True, "language": "it"}


@pytest.mark.parametrize(("stored", "got"), [(1.3, 1.3), (2, 2.0), ("big", 1.0), (True, 1.0), (10**400, 1.0)], ids=type)
def test_a_value_of_the_wrong_kind_gives_the_default(path, stored, got):
    path.write_text(json.dumps({"format": 1, "text_scale": stored}))
    assert Settings().get("text_scale", 1.0) == got


def test_damaged_settings_are_reported_and_set_aside(home, path):
    path.write_text('{"format": 1, "mu')
    settings = Settings()
    assert "settings.json" in str(settings.notice)
    settings.set("mute", True)
    assert Settings().get("mute", False)
    assert b'{"format": 1, "mu' in contents(home).values()


@pytest.mark.parametrize("version", ["2", "2.0"])
def test_newer_settings_are_left_untouched(home, path, version):
    path.write_text(f'{{"format": {version}, "language": "de"}}')
    before, settings = contents(home), Settings()
    settings.set("mute", True)
    assert "newer" in str(settings.notice)
    assert (settings.get("mute", False), settings.get("language", "")) == (True, "")
    with pytest.raises(Malformed, match="newer"):
        disk.save_json(path, {})
    assert contents(home) == before


def test_a_choice_made_on_a_full_disk_holds_and_is_saved_with_the_next(home):
    settings = Settings()
    settings.set("language", "it")
    before = contents(home)
    with pytest.raises(NotSaved), room_for(5):
        settings.set("mute", True)
    assert contents(home) == before
    assert settings.get("mute", False)
    settings.set("text_scale", 1.3)
    assert Settings().get("mute", False)


def test_a_copy_builds_on_what_another_has_stored_since_it_started(home):
    first, second = Settings(), Settings()
    remember_players(first, ["Ada"])
    remember_players(second, ["Bo"])
    assert recent_players(first) == ["Bo", "Ada"]


def test_copies_that_save_at_the_same_moment_lose_nothing(home):
    def choose(copy):
        settings = Settings()
        for number in range(25):
            settings.set(f"{copy}{number}", True)

    with ThreadPoolExecutor() as pool:
        list(pool.map(choose, "abc"))
    assert len(disk.load_json(home / "settings.json")) == 1 + 75


@pytest.mark.skipif(sys.platform == "win32", reason="Its files have no such permissions.")
def test_only_their_owner_can_read_the_settings_even_the_first_release_s(path):
    path.write_text('{"format": 1, "camera_stream": "ada:hunter2@cam/video"}')
    path.chmod(0o644)
    settings = Settings()
    assert path.stat().st_mode & 0o777 == 0o600
    settings.set("mute", True)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("ada:hunter2@cam:8080/video", "ada:••••@cam:8080/video"),
        ('http://ada:hunter2@:/#"\\@cam/video', "http://ada:••••@cam/video"),
        ("cam:81/videostream.cgi?user=ada&pwd=hunter2&rate=3", "cam:81/videostream.cgi?user=ada&pwd=••••&rate=3"),
        ("http://ada@cam:8080/video?640x480", "http://ada@cam:8080/video?640x480"),
    ],
)
def test_a_camera_s_password_is_masked_and_in_no_backup(home, tmp_path, address, shown):
    assert (masked(address), unmasked(shown, address)) == (shown, address)
    Settings().set("camera_stream", address)
    (home / "settings-damaged-1.json").write_bytes((home / "settings.json").read_bytes()[:-3])
    backup.make(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as made:
        assert [name for name in made.namelist() if b"hunter2" in made.read(name)] == []
        assert json.loads(made.read("data/settings.json"))["camera_stream"] == shown


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("key", ["camera_stream", " Camera_Stream "])
def test_a_password_is_in_no_backup_however_an_editor_saved_it(home, tmp_path, encoding, key):
    disk.write_whole(home / "settings.json", json.dumps({"format": 1, key: "ada:hunter2@cam"}).encode(encoding))
    assert Settings().get("camera_stream", "") == "ada:hunter2@cam"
    backup.make(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as made:
        assert json.loads(made.read("data/settings.json"))[key] == "ada:••••@cam"
