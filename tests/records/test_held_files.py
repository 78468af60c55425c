"""A virus scanner or an indexer has a file open. On Windows the system really refuses; elsewhere we stand in for it."""

import contextlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from companion.core.errors import NotSaved
from companion.demo import past
from companion.records import disk, history
from companion.records.settings import Settings
from tests.records.helpers import record


@pytest.fixture
def scan(monkeypatch):
    """Holds a file through so many pauses, and gives the list of them."""
    held, pauses = {}, []

    def refusing(real):
        def change(*paths, **options):
            if any(path in held and not held[path].closed for path in paths):
                raise PermissionError(13, "Access is denied")
            return real(*paths, **options)

        return change

    if sys.platform != "win32":
        monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="win32", maxsize=sys.maxsize))
        for name in ("rename", "replace", "unlink"):
            monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))

    with contextlib.ExitStack() as files:

        def hold(path, through, meanwhile=lambda: None):
            def sleep(seconds):
                pauses.append(seconds)
                meanwhile()
                if len(pauses) == through:
                    held[path].close()

            held[path] = files.enter_context(path.open("rb"))
            monkeypatch.setattr(disk, "time", SimpleNamespace(sleep=sleep))
            return pauses

        yield hold


def test_a_write_waits_for_the_scanner_while_others_write_beside_it(scan, home):
    disk.write_whole(home / "file", b"old")
    pauses = scan(home / "file", 3, lambda: disk.write_whole(home / "other", b""))
    disk.write_whole(home / "file", b"new")
    assert ((home / "file").read_bytes(), len(pauses)) == (b"new", 3)


def test_a_file_that_is_never_let_go_is_reported_within_seconds_and_kept(scan, home):
    disk.write_whole(home / "file", b"old")
    pauses = scan(home / "file", None)
    with pytest.raises(NotSaved, match="could not be saved"):
        disk.write_whole(home / "file", b"new")
    assert 1 < sum(pauses) < 3
    assert [path.read_bytes() for path in home.iterdir()] == [b"old"]


def test_deleting_a_game_waits_too(scan):
    game = past.store(record()[:3], 0)
    pauses = scan(game, 2)
    history.delete(game)
    assert (game.exists(), len(pauses)) == (False, 2)


def test_damaged_settings_are_still_set_aside_and_not_written_over(scan, home):
    disk.write_whole(home / "settings.json", b"{damaged")
    settings = Settings()
    scan(home / "settings.json", 2)
    settings.set("mute", True)
    assert [path.read_bytes() for path in home.glob("settings-damaged-*")] == [b"{damaged"]
