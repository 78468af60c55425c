"""The live camera of a hands-free game: aiming it, losing it, and what a game keeps of it."""

import threading
import time
from dataclasses import replace

import pytest

from companion.frontends import plugins
from companion.games.thieves.camera import deck, live, photos
from companion.games.thieves.camera.film import read_setup
from companion.games.thieves.camera.live import stored_points
from companion.games.thieves.demo import taps
from companion.games.thieves.demo.devices import PATIENCE_SECONDS, tap_picture
from companion.games.thieves.practice import CLIP
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.setup import Depth
from companion.records.settings import Settings
from tests.ui.thieves_helpers import open_game, play_of
from vision import sources, sources_feed

NAMES = ("Ada", "Bo", "Cy")


class Overhead:
    """A camera over the table of our clip, before its first round."""

    def __init__(self):
        self.plugged, self.open = True, False
        self.setup = read_setup(CLIP / "setup.json")
        self.frame = next(sources.film(CLIP / "game.mp4", 1))[1]

    def __call__(self, _name):
        if not self.plugged:
            raise sources.NoPicture(sources.Trouble.ABSENT)
        self.open = True
        return self

    def read(self):
        time.sleep(0.05)
        if not self.plugged:
            raise sources.NoPicture(sources.Trouble.LOST)
        frame = self.frame.copy()
        frame[0, 0] = time.monotonic_ns() % 251  # no sensor repeats itself
        return frame

    def close(self):
        self.open = False


@pytest.fixture
def overhead(home, monkeypatch):
    monkeypatch.setattr(sources_feed, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(live, "STALLED_SECONDS", 0.5)
    monkeypatch.setattr(sources, "Camera", camera := Overhead())
    deck.save(camera.setup.faces)
    return camera


def until(app, condition):
    app.wait(condition, PATIENCE_SECONDS)


def aim(app, overhead, names=NAMES, diamonds=3):
    app.tap("master-thieves")
    taps.choose_players(app, Depth.HANDS_FREE, names)
    app.shell.screen.form.fakes = Gems(diamonds)
    app.tap("continue")
    app.tap("start")
    until(app, lambda: app.shell.screen.cushions)
    for point in overhead.setup.seats.values():
        tap_picture(app, point)


def sit_down(app, overhead, names=NAMES):
    aim(app, overhead, names)
    app.tap("play")
    until(app, lambda: app.shows("Watching"))


def places(app):
    view = play_of(app).view
    return stored_points(view.cushion_places, view.setup.names)


def test_no_other_way_of_playing_touches_the_camera(app, overhead):
    taps.start(app, Depth.TRACKED, NAMES)
    assert not app.has("camera") and not overhead.open


def test_an_unplugged_camera_and_a_fault_in_the_tracker_are_shown_and_outlived(app, overhead, monkeypatch):
    sit_down(app, overhead)
    overhead.plugged = False
    until(app, lambda: app.shows("No picture"))
    overhead.plugged = True
    until(app, lambda: app.shows("Watching"))
    with monkeypatch.context() as patch:
        patch.setattr(live.Tracker, "update", lambda *_: 1 / 0)
        until(app, lambda: play_of(app).sensors["camera"].watch.failing and app.shows("No picture"))
        app.tap("camera")
        assert app.shows("The app met a fault while counting.")
        app.back()
    until(app, lambda: app.shows("Watching"))


def test_the_camera_is_let_go_and_each_game_keeps_its_own_cushions(app, overhead):
    sit_down(app, overhead)
    first = play_of(app).match.path
    app.shell.pause()
    until(app, lambda: not overhead.open)
    app.shell.resume()
    until(app, lambda: overhead.open)
    app.back()
    until(app, lambda: not overhead.open and not any(thread.name == "table" for thread in threading.enumerate()))
    sit_down(app, overhead, ("Di", "Ed", "Fay"))
    plugins.resume(app.shell, first)
    until(app, lambda: app.shows("Watching"))
    assert places(app)[0, "white"] == pytest.approx(overhead.setup.seats["Ada"], abs=20)


def test_an_owner_can_be_changed_and_the_next_game_needs_no_taps_on_the_picture(app, overhead):
    sit_down(app, overhead)
    adas = places(app)[0, "black"]
    app.tap("camera")
    app.tap("aim")
    until(app, lambda: app.shell.screen.cushions)
    tap_picture(app, adas)
    app.tap("owner:1")
    app.tap("done")
    for key in ("back", "master-thieves", "same"):
        app.tap(key)
    until(app, lambda: app.has("play"))
    app.tap("play")
    assert places(app)[1, "black"] == pytest.approx(adas, abs=20)


def test_a_cushion_that_the_recogniser_passes_over_takes_one_tap(app, overhead, monkeypatch):
    recognise = photos.recognise
    missed = next(one for one in recognise(overhead.frame).cushions if one.colour == "black")

    def without_it(*given):
        reading = recognise(*given)
        others = (one for one in reading.cushions if one.centre != pytest.approx(missed.centre, abs=20))
        return replace(reading, cushions=tuple(others))

    monkeypatch.setattr(photos, "recognise", without_it)
    aim(app, overhead)
    assert app.shows("If it is there, tap it on the tablet.") and not app.has("play") and app.faults() == []
    tap_picture(app, missed.centre)
    until(app, lambda: app.has("play"))
    app.tap("play")
    assert any(point == pytest.approx(missed.centre, abs=20) for point in places(app).values())


def test_a_miscount_of_the_dealt_fakes_offers_a_lesson(app, overhead):
    aim(app, overhead, diamonds=4)
    assert app.shows("Check Ada’s white cushion.") and not app.has("play")
    app.tap("learn")
    assert app.shows("4 diamonds")
    app.back()
    app.tap("anyway")
    assert app.has("camera")


SEAT = {"player": "Ada", "colour": "black", "outline": [[0, 0], [9, 0], [9, 9]]}


@pytest.mark.parametrize(
    "damage",
    [{"player": "Eve"}, {"colour": "red"}, {"outline": []}, {"outline": [[1, "x"]]}, {"outline": [[1e99, 0]] * 3}],
)
def test_damaged_seats_are_asked_again(damage):
    assert stored_points([SEAT], ["Ada"]) == {(0, "black"): (6, 3)}
    assert stored_points([SEAT | damage], ["Ada"]) == stored_points(damage, ["Ada"]) == {}


@pytest.mark.parametrize("its_own", [True, False])
def test_owners_that_the_first_release_kept_in_the_settings_are_taken_over(app, its_own):
    open_game(app, Depth.UNTRACKED)
    game = play_of(app).match.path.name if its_own else "another.jsonl"
    app.back()
    app.shell.settings.set("camera_seats", {"game": game, "cushions": [SEAT]})
    app.shell.settings = Settings()
    app.tap("resume")
    assert places(app) == ({(0, "black"): (6, 3)} if its_own else {})
