"""The screens of a hands-free game."""

import cv2
import numpy as np
import pytest

from benchmarks.script import Script
from benchmarks.studio import Conditions, Studio
from companion.devices import speech
from companion.frontends.kivy.camera import STREAM
from companion.games.thieves.camera import deck
from companion.games.thieves.demo import devices, taps
from companion.games.thieves.match import ThievesMatch
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.setup import Depth
from companion.games.thieves.screens import entry
from companion.games.thieves.screens.camera.live import AimScreen, Sketch
from tests.following.helpers import FAKES, NAMES, Table
from tests.match.helpers import at_once
from tests.thieves.helpers import full_disk

FEW_FAKES = Gems(3)


@pytest.fixture
def spoken(monkeypatch):
    said = []
    monkeypatch.setattr(speech.Voice, "available", True)
    monkeypatch.setattr(speech.Voice, "say", lambda _voice, text, language: said.append((text, language)))
    return said


def resumed(app, names=NAMES):
    """With no camera aimed."""
    match = ThievesMatch.start(lines.header(names, Depth.HANDS_FREE, FAKES), at_once)
    match.close()
    entry.resume(app.shell, match.path)
    app.settle()
    return app.shell.screen


def test_the_cards_are_learnt_once_and_the_live_camera_is_taken_up_again_unseen(app):
    studio = Studio(Script(NAMES, FEW_FAKES, 0), Conditions(width=1440))
    picture, cards = studio.lesson()
    devices.aim(app, NAMES, FEW_FAKES, picture, studio.seats().values(), cards.values())
    app.tap("play")
    path = app.shell.screen.match.path
    app.back()
    entry.resume(app.shell, path)
    app.wait(
        lambda: app.shell.screen.view.sensors.watching and not app.shell.screen.view.sensors.unseen,
        devices.PATIENCE_SECONDS,
    )
    assert app.shows("Watching")
    assert not app.has("picture")
    app.tap("camera")
    app.tap("aim")
    app.wait(lambda: app.shell.screen.cushions, devices.PATIENCE_SECONDS)
    app.tap("again")
    for point in studio.seats().values():
        assert not app.has("done")
        devices.tap_picture(app, point)
    app.tap("done")
    app.wait(lambda: app.shell.screen.view.sensors.watching, devices.PATIENCE_SECONDS)
    devices.point_camera_at(app, path.with_suffix(".mp4"))
    app.wait(lambda: app.has("card:0:thief"))
    assert app.shows("With no picture")


def test_no_cushion_is_asked_for_while_there_is_no_picture(app):
    app.shell.push(AimScreen(dict(enumerate(NAMES)), print, FAKES))
    app.settle()
    assert "Stand a phone beside the table." in app.texts() and not app.shows("white cushion")


def test_a_whole_game_by_taps_ends_on_the_podium_and_in_the_history(app):
    screen = resumed(app)
    app.wait(lambda: app.has("card:0:thief"))
    for seat, role in enumerate(("jeweller", "thief", "thief")):
        app.tap(f"card:{seat}:{role}")
    assert app.shows("Thief: Bo and Cy")
    app.tap("cushion:Bo:black")
    taps.tap_gems(app, "count", {"ruby": 2})
    app.tap("ok")
    app.tap("next-round")
    assert app.shows("Round 2")
    app.tap("menu")
    app.tap("score-now")
    app.tap("confirm")
    app.wait(lambda: app.has("rematch"))
    assert app.shows("Bo wins")
    app.tap("correct")
    app.tap("player:Cy")
    taps.tap_gems(app, "black", {"ruby": 3})
    app.tap("save")
    app.tap("podium")
    app.back()
    entry.replay(app.shell, screen.match.path)
    assert app.shows("Cy wins")


def test_a_game_that_ends_behind_another_screen_shows_its_podium_afterwards(app):
    screen = resumed(app)
    app.tap("card:0:jeweller", "card:1:thief", "card:2:thief", "menu", "score-now")
    ending = screen.offer.move_of("confirm")
    app.tap("cancel", "menu", "rules")
    screen.submit(ending)
    app.settle()
    assert screen.offer.podium and not app.has("rematch")
    app.back()
    assert app.has("rematch")


def test_calls_are_shown_spoken_muted_and_waved_on(app, spoken):
    app.shell.settings.set("language", "it")
    app.shell.apply_settings()
    table = Table(match=resumed(app).match)
    table.show("jeweller", "jeweller", "master_thief")
    table.add("Ada", "white", -2, seconds=36)
    assert app.shows("Ada, sembrano troppi falsi.")
    assert (spoken[-1][0][:26], spoken[-1][1]) == ("Ada, sembrano troppi falsi", "it")
    app.tap("wave-on")
    app.tap("menu")
    app.tap("voice")
    spoken.clear()
    table.add("Bo", "white", -2, seconds=36)
    assert app.shows("Bo, sembrano troppi falsi.")
    assert not spoken


def test_with_no_picture_eight_players_get_cards_wider_than_a_button_is_high(app):
    resumed(app, [f"Player {seat}" for seat in range(8)])
    assert {app.find(key).width > 100 for key in app.keys("card:7:")} == {True}


def test_the_smugglers_share_is_shown_large_and_spoken(app, spoken):
    screen = resumed(app, NAMES[:2])
    app.tap("card:0:smuggler", "card:1:thief")
    assert "Smugglers share the red cushion first" in spoken[-1][0] and "share" in str(screen.offer.prompt)


def test_a_question_takes_one_tap_and_undo_overrules_a_reading(app):
    table = Table(match=resumed(app).match)
    table.show("thief", "detective", seconds=12)
    app.tap("card:2:master_thief")
    table.add("Cy", "black", 2)
    app.settle()
    app.tap("undo")
    assert (table.view.players[2].card, table.view.players[2].black) == ("master_thief", Gems())


def test_older_readings_are_overruled_with_one_tap_and_their_calls_go(app):
    table = Table(match=resumed(app).match)
    table.show("thief", "detective", "master_thief")
    table.clear()
    table.show("thief", "thief", "jeweller")
    table.add("Cy", "white", -2)
    table.add("Bo", "black", 2, seconds=36)
    assert table.calls == [("Ada", "card"), ("Cy", "fakes")]
    app.settle()
    for key in ("card:Ada", "take-back:Bo:black", "take-back:Cy:white"):
        app.tap(key)
    table.wait(20)
    assert (table.view.players[1].black, table.view.players[2].white) == (Gems(), FAKES)
    assert (table.calls, app.keys("take-back:")) == ([], [])
    assert app.shows("Thief: Bo") and table.view.players[0].card != "thief"


def test_a_card_misread_as_one_already_played_is_put_right_from_its_call(app):
    table = Table(match=resumed(app).match)
    table.show("thief", "detective", "master_thief")
    table.clear()
    table.show("thief", "thief", "detective", seconds=4)
    app.settle()
    assert table.calls == [("Ada", "card")] and not app.has("card:0:thief")
    app.tap("card:0:jeweller")
    table.wait(4)
    assert (table.view.players[0].card, table.calls, table.view.question) == ("jeweller", [], None)


def test_one_tap_gives_the_only_other_card_and_a_second_asks(app):
    table = Table(match=resumed(app).match)
    for role in ("thief", "detective", "master_thief", "jeweller"):
        table.show(role, role, role)
        table.clear()
    table.show("gemmologist", "gemmologist", "gemmologist")
    app.settle()
    app.tap("card:Bo")
    table.wait(4)
    assert (table.view.players[1].card, table.view.question) == ("smuggler", None)
    app.tap("card:Bo")
    assert app.shows("Bo, which card did you play?")


def test_a_count_is_put_right_at_once_and_its_counter_closes_by_itself(app):
    screen = resumed(app)
    app.tap("cushion:Bo:black")
    app.tap("count:ruby+")
    assert screen.view.players[1].score == 4 - FAKES.points
    app.tap("count:ruby=")
    app.watch(20)
    app.tap("pad:9")
    assert app.shows("Is that count right?")
    app.tap("cancel")
    app.watch(9)
    assert (app.shell.dialogs, screen.view.players[1].black) == ([], Gems(ruby=1))


def test_a_streams_address_is_checked_and_kept(app):
    resumed(app)
    for key in ("camera", "choose-camera", "stream"):
        app.tap(key)
    app.type("text", "rtsp://phone", enter=True)
    assert app.shows("That is not a stream’s address")
    app.tap("ok")
    app.type("text", " phone.invalid:8080/video ", enter=True)  # nothing holds the camera, so nothing connects
    assert app.shell.settings.get(STREAM, "") == "phone.invalid:8080/video"


def test_a_streams_password_is_masked_when_the_address_is_changed(app):
    app.shell.settings.set(STREAM, "ada:hunter2@phone.invalid:8080/video")
    resumed(app)
    for key in ("camera", "choose-camera", "stream"):
        app.tap(key)
    assert app.find("text").text == "phone.invalid:8080/video" and app.find("password").input.password
    app.type("text", "phone.invalid:4747/video", enter=True)
    assert app.shell.settings.get(STREAM, "") == "http://ada:hunter2@phone.invalid:4747/video"


@pytest.mark.parametrize("answer", ["confirm", "leave"])
def test_play_that_the_disk_refused_is_not_left_in_silence(app, answer):
    screen = resumed(app)
    table = Table(match=screen.match)
    table.show("thief", "detective", "master_thief")
    table.clear()
    with full_disk():
        table.show("jeweller", "thief", "detective")
        assert app.shows("The app keeps trying.") and not app.has("undo") and app.faults() == []
        app.back()
        assert app.shell.screen is screen and app.shows("the play since the last save is lost")
        app.tap("confirm")
        assert app.shell.screen is screen
    app.tap(answer)
    assert app.shell.screen is not screen and len(table.report()["rounds"]) == (2 if answer == "confirm" else 1)


def aiming(app, picture, studio):
    devices.point_camera_at(app, devices.film("table", [picture]))
    deck.save(deck.faces(*studio.lesson()))
    app.shell.push(AimScreen(dict(enumerate(studio.script.names)), lambda *_: None, studio.script.fakes))
    app.wait(lambda: app.shell.screen.cushions, devices.PATIENCE_SECONDS)
    for point in studio.seats().values():
        devices.tap_picture(app, point)


def covered(picture, studio):
    return cv2.circle(picture, np.int32(np.add(studio.seats()["Ada"], (-230, 0))).tolist(), 135, (105, 120, 130), -1)


@pytest.mark.parametrize(
    ("spoil", "change"),
    [
        (covered, "Bring every cushion into view."),
        (lambda picture, studio: picture[: round(studio.seats()["Ada"][1]) + 25], "Move the camera back."),
        (lambda picture, studio: picture // 8, "Put on more light."),
    ],
)
def test_aiming_is_not_ready_until_the_one_thing_is_changed(app, spoil, change):
    studio = Studio(Script(NAMES, FEW_FAKES, 0), Conditions(tilt=45))
    picture = next(studio.frames())
    aiming(app, spoil(picture.copy(), studio), studio)
    assert app.shows(change) and not app.shows("Ready")
    assert app.has("anyway") and not app.has("play")
    assert any(isinstance(widget, Sketch) for widget in app.shell.screen.walk())
    devices.point_camera_at(app, devices.film("better", [picture]))
    app.wait(lambda: app.has("play"), devices.PATIENCE_SECONDS)
    assert app.shows("Ready") and not app.has("anyway")


def test_the_taps_follow_a_camera_that_gives_a_smaller_and_upright_picture(app):
    studio = Studio(Script(NAMES, FEW_FAKES, 0), Conditions(tilt=30))
    picture = next(studio.frames())
    aiming(app, picture, studio)
    devices.point_camera_at(app, devices.film("other", [cv2.rotate(cv2.resize(picture, (1280, 720)), 0)]))
    app.wait(lambda: max(one.centre[0] for one in app.shell.screen.cushions) < 720, devices.PATIENCE_SECONDS)
    assert app.has("play")
