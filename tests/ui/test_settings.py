import shutil
import wave
from array import array

import pytest
from click.testing import CliRunner

from companion.core.errors import Refusal
from companion.core.language import Language
from companion.demo import past
from companion.frontends.cli import main
from companion.frontends.kivy import sounds
from companion.frontends.kivy.reference import ReferenceScreen
from companion.records import reader
from companion.records.settings import Settings
from tests.records.helpers import record, room_for
from tools.art.sounds import RATE, TUNES


@pytest.fixture
def played(monkeypatch):
    """Gives the names of the sounds that have reached the audio device."""
    names, play = [], sounds._play
    monkeypatch.setattr(sounds, "_play", lambda name: (play(name), names.append(name)))
    return lambda: sounds._player.submit(names.copy).result()


def test_the_language_is_chosen_or_follows_the_system(app, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "it_IT")
    app.tap("settings")
    app.tap("language:de")
    assert Settings().get("language", "") == "de" and app.shows("Einstellungen")
    app.tap("language:")
    assert app.shows("Impostazioni")


def test_the_screens_language_is_their_own(app, tmp_path):
    app.tap("settings")
    app.tap("language:de")
    assert "There is no such file" in CliRunner().invoke(main, ["replay", str(tmp_path / "none")]).stderr
    with pytest.raises(Refusal) as refused:
        reader.read(tmp_path / "none")
    app.shell.refuse(refused.value)
    german, italian = (Language(code).say(refused.value.reason) for code in ("de", "it"))
    assert app.shows(german) and len({german, italian, str(refused.value)}) == 3


def test_larger_text_takes_effect_at_once_is_kept_and_fits(app):
    past.store(record(), 0)
    app.tap("settings")

    def height_of_heading():
        return next(each for each in app.widgets() if getattr(each, "text", "") == "Language").height

    before = height_of_heading()
    app.tap("text:1.5")
    assert height_of_heading() > before * 1.4
    assert Settings().get("text_scale", 1.0) == 1.5
    for key in ("about", "ok", "back", "history", "tab:players", "back", "rules"):
        app.tap(key)
        assert app.faults() == [], key


def test_on_a_full_disk_a_choice_holds_and_can_be_saved_later(app):
    from companion.frontends.kivy.kit.theme import look

    app.tap("settings")
    with room_for(0):
        app.tap("text:1.3")
    assert app.shows("disk is full")
    assert look.text_scale == 1.3
    app.tap("confirm")
    assert Settings().get("text_scale", 1.0) == 1.3


def test_sounds_can_be_muted(app, played):
    sounds.play(app.shell.settings, "alarm")
    assert played() == ["alarm"]
    assert sounds._load("alarm").length == pytest.approx(1.1, abs=0.1)
    app.tap("settings")
    app.tap("sounds")
    sounds.play(app.shell.settings, "sighting")
    assert played() == ["alarm"]
    app.tap("sounds")
    assert played() == ["alarm", "fall"]


def test_a_sound_that_cannot_be_loaded_is_passed_over(app, played, monkeypatch):
    monkeypatch.setattr("kivy.core.audio.SoundLoader.load", lambda _path: 1 / 0)
    monkeypatch.setattr(sounds, "_load", sounds._load.__wrapped__)
    sounds.play(app.shell.settings, "fall")
    assert played() == ["fall"]


@pytest.mark.parametrize("name", TUNES)
def test_a_sound_is_short_and_audible_and_neither_clips_nor_clicks(name):
    with wave.open(str(sounds.FOLDER / f"{name}.wav")) as file:
        levels = array("h", file.readframes(file.getnframes()))
    assert 0.03 < len(levels) / RATE < 3
    assert 2**14 * TUNES[name].volume < max(map(abs, levels)) < 2**15 - 1
    assert abs(levels[0]) + abs(levels[-1]) < 50


def test_a_name_is_typed_on_our_own_keyboard_only_when_that_is_switched_on(app):
    from kivy.core.window import Window

    def keys():
        return {getattr(each, "key", ""): each for child in Window.children for each in child.walk(restrict=True)}

    names = []
    app.tap("settings")
    for key in ("device", "own_keyboard", "ok"):
        app.tap(key)
    app.shell.dialogs.ask_text("Name", "", "", names.append)
    app.settle()
    for key in (*"zox", "erase", "others", "ë", "others", *" d'", "shift", *"ar", "enter"):
        app.tap_at(keys()[f"key:{key}"].center)
    assert names == ["Zoë D'Ar"]
    assert "key:enter" not in keys()
    for key in ("device", "own_keyboard", "ok"):
        app.tap(key)
    app.shell.dialogs.ask_text("Name", "", "", names.append)
    app.settle()
    assert "key:enter" not in keys()


@pytest.mark.parametrize("route", ["camera", "dock"])
def test_the_sensors_are_set_up_from_here(app, route):
    app.tap("settings")
    app.tap(route)
    assert type(app.shell.screen).__module__.startswith(f"companion.games.thieves.screens.{route}")


def test_a_backup_is_made_and_restored_by_taps(app, home, tmp_path):
    game = past.store(record()[:9], 0)
    data = game.read_bytes()
    app.shell.settings.remember("folder", str(tmp_path))
    app.tap("settings")
    for key in ("text:1.3", "back_up", "save"):
        app.tap(key)
    (saved,) = tmp_path.glob("*.zip")
    shutil.rmtree(home / "games")
    Settings(home / "fresh.json").set("folder", str(tmp_path))
    (home / "fresh.json").replace(home / "settings.json")
    app.shell.apply_settings()
    app.settle()
    app.tap("restore")
    app.tap(saved.name)
    assert app.shows("1 file was added")
    assert game.read_bytes() == data
    app.tap("ok")
    assert app.find("text:1.3").selected
    app.tap("back")
    assert app.has("resume")


def test_a_wrong_file_is_named_and_restores_nothing(app, tmp_path):
    (tmp_path / "photos.zip").write_text("not even a ZIP file")
    app.tap("settings")
    app.tap("restore")
    app.type("path", str(tmp_path / "photos.zip"), enter=True)
    assert app.shows("photos.zip: This is not a backup")
    assert len(app.shell.dialogs) == 1


def test_the_display_stays_awake_while_a_game_is_open_even_under_the_rules(app):
    from kivy.core.window import Window

    from companion.frontends import plugins

    assert Window.allow_screensaver
    plugins.resume(app.shell, past.store(record()[:9], 0))
    app.shell.push(ReferenceScreen())
    assert not Window.allow_screensaver
    app.shell.home()
    assert Window.allow_screensaver


@pytest.mark.parametrize(
    ("pixels", "systems", "density"),
    [
        ((1280, 800), 1, 1),
        ((1024, 600), 1, 1),
        ((800, 1280), 1, 1),
        ((2560, 1600), 1, 2),  # Linux reports no density
        ((1920, 1080), 1.5, 1.5),
        ((1200, 1920), 2, 1.875),  # a small Android tablet, only 960 dp long
        ((800, 480), 1, 0.78125),  # the first Raspberry Pi touchscreen
    ],
)
def test_the_scale_keeps_the_window_within_the_sizes_that_screens_are_made_for(app, pixels, systems, density):
    from companion.frontends.kivy.app import density_for

    assert density_for(pixels, systems) == density
