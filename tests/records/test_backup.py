import json
import os
import shutil
import unicodedata
import zipfile
from contextlib import closing
from random import Random

import pytest

from companion.core.errors import Malformed, NotSaved, Refusal
from companion.core.language import Language
from companion.demo import past
from companion.games.fuga import seating
from companion.games.thieves.camera import photos
from companion.records import backup, disk
from companion.records.history import GameEntry, History, PastGame, standings
from companion.records.open_record import OpenRecord
from companion.records.settings import Settings
from companion.records.text import encode
from tests.records.helpers import contents, entries, record, room_for, score_sheet

LINES = record()


@pytest.fixture
def game(home):
    """A data folder with something of every kind."""
    Settings().set("language", "it")
    Settings().set("mute", True)
    disk.write_whole(home / "maps" / "città.json", b'{"name": "mine"}')
    disk.write_whole(home / "tracings" / "a.jpg", Random(0).randbytes(5000))
    past.store(record("fuga")[:5], 1).with_name("damaged.jsonl").write_bytes(b"\xff")
    return past.store(LINES[:20], 0)


@pytest.fixture
def saved(game, tmp_path):
    backup.make(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def archive(path, files, **manifest):
    with zipfile.ZipFile(path, "w") as made:
        made.writestr("backup.json", json.dumps({"format": 1, "kind": backup.KIND, "changed": {}} | manifest))
        for name, data in files.items():
            made.writestr(f"data/{name}", data)
    return path


def test_everything_comes_back_on_a_new_tablet_with_its_dates(home, game, saved):
    before, changed = contents(home), game.stat().st_mtime
    shutil.rmtree(home)
    restored = backup.restore(saved)
    assert contents(home) == before
    assert game.stat().st_mtime == changed
    assert (restored.added, restored.already_here, restored.copies) == (len(before), 0, [])


def test_locks_the_cache_and_earlier_backups_are_left_out(home, game):
    wanted = {f"data/{name}" for name in contents(home)} | {"backup.json", "summaries.json"}
    OpenRecord.resume(game).close()
    disk.save_json(disk.cache_folder() / "history.json", {})
    backup.make(home / backup.file_name())
    backup.make(home / "second.zip")
    assert set(zipfile.ZipFile(home / "second.zip").namelist()) == wanted


def test_restoring_keeps_both_sides_of_every_difference_and_repeats_harmlessly(home, game, saved):
    theirs = contents(home)
    game.write_bytes(encode([LINES[0], *LINES[1:3], {"do": "end"}]))
    (home / "maps" / "città.json").write_bytes(b'{"name": "mine"} and more')
    past.store(LINES[:4], 9)
    mine = contents(home)
    restored = backup.restore(saved)
    after = contents(home)
    assert mine.items() <= after.items()
    assert set(theirs.values()) <= set(after.values())
    assert [path.name for path in restored.copies] == [f"{game.stem}-restored.jsonl", "città-restored.json"]
    assert backup.restore(saved).already_here == len(theirs)
    assert contents(home) == after


def test_a_game_that_was_played_on_since_is_not_doubled(home, game, saved):
    with game.open("ab") as file:
        file.write(encode(LINES[20:]))
    before = contents(home)
    backup.restore(saved)
    assert contents(home) == before


def test_settings_made_here_win_and_the_others_are_taken_over(home, saved):
    (home / "settings.json").unlink()
    Settings().set("language", "de")
    backup.restore(saved)
    assert (Settings().get("language", ""), Settings().get("mute", False)) == ("de", True)
    assert disk.load_json(home / "settings-restored.json")["language"] == "it"


def test_an_empty_backup_empties_nothing(home, game, tmp_path):
    before = contents(home)
    assert backup.restore(archive(tmp_path / "empty.zip", {})) == backup.Restored()
    assert contents(home) == before


@pytest.mark.parametrize("name", ["../out", "games/../../out", "/out", "games//out", "games/.locks/a", "a/" * 9 + "b"])
def test_a_path_that_leads_elsewhere_refuses_the_whole_backup(tmp_path, name):
    path = archive(tmp_path / "odd.zip", {"fine.json": b"{}", name: b"x"})
    with pytest.raises(Malformed, match="belongs elsewhere"):
        backup.restore(path)
    assert list(contents(tmp_path)) == ["odd.zip"]


def test_names_that_windows_cannot_store_are_respelt(home, tmp_path):
    backup.restore(archive(tmp_path / "odd.zip", {"games/20:15.jsonl": b"1", "C:\\out": b"2", "NUL.json": b"3"}))
    drive = "C_/out" if os.sep == "\\" else "C__out"
    assert contents(home) == {"games/20_15.jsonl": b"1", drive: b"2", "_NUL.json": b"3"}


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [({"format": 2}, "newer than this app"), ({"kind": "photos"}, "not a backup"), ({"changed": {"b": 1}}, "missing")],
)
def test_a_backup_that_is_not_ours_to_read(home, tmp_path, manifest, cause):
    with pytest.raises(Malformed, match=cause):
        backup.restore(archive(tmp_path / "odd.zip", {"a": b"1"}, **manifest))
    assert not home.exists()


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_FILE_BYTES", "MAX_TOTAL_BYTES"])
def test_past_a_limit_nothing_is_restored_and_no_backup_is_made(home, saved, monkeypatch, limit):
    monkeypatch.setattr(backup, limit, 3)
    with pytest.raises(Malformed, match=r"at most|limit"):
        backup.make(saved.with_name("second.zip"))
    shutil.rmtree(home)
    with pytest.raises(Malformed, match=r"at most|limit"):
        backup.restore(saved)
    assert list(contents(saved.parent)) == [saved.name]


def test_a_damaged_backup_restores_all_or_nothing(home, saved):
    whole, data, random, refused = contents(home), saved.read_bytes(), Random(1), 0
    for attempt in range(150):
        shutil.rmtree(home, ignore_errors=True)
        spot = random.randrange(len(data)) if attempt % 2 else len(data) - random.randrange(1, 700)
        rest = data[spot + 1 :] if attempt % 10 else b""
        saved.write_bytes(data[:spot] + bytes([data[spot] ^ random.randrange(1, 256)]) + rest)
        try:
            backup.restore(saved)
        except Refusal:
            refused += 1
            assert not home.exists()
        else:
            assert contents(home) == whole
    assert refused > 75


def test_a_full_disk_leaves_no_half_backup_and_a_restore_can_be_finished(home, saved):
    before = contents(saved.parent)
    with pytest.raises(NotSaved, match="disk is full"), room_for(2000):
        backup.make(saved)
    assert contents(saved.parent) == before
    shutil.rmtree(home)
    with pytest.raises(NotSaved, match="disk is full"), room_for(2000):
        backup.restore(saved)
    backup.restore(saved)
    assert contents(saved.parent) == before


def wins():
    return sum(each.wins for each in standings(entries(), "master-thieves"))


@pytest.mark.parametrize("looks", [False, True], ids=["", "with a look at the X-ray between"])
@pytest.mark.parametrize("order", ["ab", "ba", "abab"])
def test_a_record_that_continues_ours_replaces_it(home, tmp_path, order, looks):
    path = past.store(LINES, 0)
    backup.make(tmp_path / "a")
    PastGame(path).write_note("A close one")
    backup.make(tmp_path / "b")
    shutil.rmtree(home)
    for name in order:
        backup.restore(tmp_path / name)
        if looks:
            PastGame(path).reveal()
    assert [(game.path, game.details.note) for game in entries()] == [(path, "A close one")]


def test_a_game_that_went_two_ways_is_kept_twice_and_counts_once(home, tmp_path):
    path = past.store(LINES, 0)
    once = wins()
    backup.make(tmp_path / "finished.zip")
    past.store([*LINES[:20], {"do": "undo"}], 0)
    backup.restore(tmp_path / "finished.zip")
    shutil.copy(path.with_stem(f"{path.stem}-restored"), path.with_name("copied by hand.jsonl"))
    assert (len(entries()), wins()) == (3, once)


def test_a_game_that_is_being_played_is_not_replaced(home, tmp_path):
    past.store(LINES, 0)
    backup.make(tmp_path / "finished.zip")
    playing = OpenRecord.resume(past.store(LINES[:9], 0))
    assert len(backup.restore(tmp_path / "finished.zip").copies) == 1
    playing.close()


@pytest.mark.parametrize("system", ["Finder", "PowerShell"])
def test_a_backup_that_was_unpacked_and_zipped_again_is_restored(home, saved, tmp_path, system):
    before = contents(home)
    with zipfile.ZipFile(saved) as ours, zipfile.ZipFile(tmp_path / "again.zip", "w") as again:
        for name in ("backup/", "backup/data/", "backup/data/.DS_Store", "__MACOSX/backup/._backup.json"):
            again.writestr(name, b"")
        for name in ours.namelist():
            finders = unicodedata.normalize("NFD", f"backup/{name}").encode().decode("cp437")
            again.writestr(finders if system == "Finder" else f"backup/{name}".replace("/", "\\"), ours.read(name))
    shutil.rmtree(home)
    backup.restore(tmp_path / "again.zip")
    assert contents(home) == before


def test_two_backups_in_one_file_are_not_guessed_between(tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as both:
        for folder in ("may", "june"):
            both.writestr(f"{folder}/backup.json", "{}")
    with pytest.raises(Malformed, match="several backups"):
        backup.restore(tmp_path / "both.zip")


def test_a_confirmed_photo_stays_with_its_own_counts_and_can_be_deleted(home, tmp_path):
    folder = home / "camera" / "confirmed"
    for name, data in (("photo-000001.jpg", b"theirs"), ("photo-000001.json", b"{}")):
        disk.write_whole(folder / name, data)
    backup.make(tmp_path / "theirs.zip")
    (folder / "photo-000001.jpg").write_bytes(b"ours")
    backup.restore(tmp_path / "theirs.zip")
    assert {photo.read_bytes() for photo in photos.confirmed()} == {b"ours", b"theirs"}
    photos.delete_confirmed()
    assert contents(folder) == {}


def test_restored_games_are_listed_without_a_replay_unless_they_were_edited_in_the_backup(home, tmp_path):
    paths = [past.store(score_sheet({"Ada": 5, "Bo": 4}), day) for day in (0, 1)]
    for path in paths:
        os.utime(path, ns=(1_700_000_000_123_456_789,) * 2)
    backup.make(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as old, zipfile.ZipFile(tmp_path / "edited.zip", "w") as new:
        for name in old.namelist():
            edited = name.endswith(paths[1].name)
            new.writestr(name, old.read(name).replace(b'"diamond": 4', b'"diamond": 6') if edited else old.read(name))
    shutil.rmtree(home)
    backup.restore(tmp_path / "edited.zip")
    assert [(type(each), each.path) for each in History(Language()).entries()] == [(GameEntry, paths[0])]
    assert [each.summary.winners for each in entries()] == [("Bo",), ("Ada",)]


FUGA = [record("fuga")[0] | {"seating": {"pin": seating.sealed("1234")}}, *record("fuga")[1:6]]
CONCEDED = [*FUGA, {"do": "concede", "by": "police"}]


def is_backed_up(path, tmp_path):
    left_out = backup.make(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as made:
        inside = f"data/games/{path.name}" in made.namelist()
    assert inside == (left_out is None)
    return inside


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b'"move"', b'"mvoe"', 1),
        lambda data: data.replace(b'"move"', b'"move', 1),
        lambda data: data.replace(b'"move"', b'"\xff"', 1),
        lambda data: data.replace(b'"move"', b'"move', 1).decode().encode("utf-16"),
        lambda data: data.replace(b'"format": 1', b'"format": 2', 1),
        lambda data: data[1:],
    ],
    ids=["rules", "json", "encoding", "utf-16", "newer", "header"],
)
@pytest.mark.parametrize("pin", [True, False])
def test_a_damaged_game_is_left_out_only_if_it_has_a_pin(tmp_path, damage, pin):
    path = past.store(FUGA if pin else [FUGA[0] | {"seating": {"pin": ""}}, *FUGA[1:]], 0)
    path.write_bytes(damage(path.read_bytes()))
    assert is_backed_up(path, tmp_path) != pin


def test_an_editors_copy_of_a_game_with_a_pin_is_left_out(tmp_path):
    path = past.store(FUGA, 0)
    assert not is_backed_up(path.rename(path.with_suffix(".jsonl.bak")), tmp_path)


def test_a_game_with_a_pin_is_left_out_while_its_end_can_be_taken_back(tmp_path):
    path = past.store(CONCEDED, 0)
    assert is_backed_up(path, tmp_path)
    with closing(OpenRecord.resume(path)) as opened:
        assert not is_backed_up(path, tmp_path)
        opened.note(revealed=True)
        assert is_backed_up(path, tmp_path)
