"""Scoring by camera, by taps. Most tests dictate what is recognised, so that they hold for any weights."""

import json
import math
import weakref
import zipfile
from dataclasses import replace

import cv2
import pytest

from companion.core.errors import NotSaved
from companion.frontends.kivy.camera import source
from companion.games.thieves.camera import photos as camera_photos
from companion.games.thieves.demo import taps
from companion.games.thieves.demo.devices import accept_all, film, point_camera_at, shoot, tap_picture
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.setup import Depth
from vision import recogniser, samples, sources, truth
from vision.lessons import UNTAUGHT
from vision.reading import Doubt, Reading

BLACK = ("black", {"diamond": 3, "sapphire": 1, "ruby": 1})
WHITE = ("white", {"diamond": 2, "sapphire": 1})
COUNTED = (Gems(3, 1, 1), Gems(2, 1))
AS_DEALT = (Gems(), Gems(8, 2))


@pytest.fixture(autouse=True)
def no_camera(monkeypatch):
    def absent(_name):
        raise sources.NoPicture(sources.Trouble.ABSENT)

    monkeypatch.setattr(sources, "cameras", dict)
    monkeypatch.setattr(sources, "Camera", absent)


@pytest.fixture
def lessons(monkeypatch):
    learnt = []

    def learn(_frame, cushions, not_cushions=()):
        learnt.append([*cushions, *not_cushions])
        return UNTAUGHT

    monkeypatch.setattr(camera_photos, "learn", learn)
    return learnt


@pytest.fixture
def sheet(app):
    taps.start(app, Depth.SCORE, ["Ada", "Bo", "Cy"])
    return app.shell.screen


@pytest.fixture
def photograph(app, monkeypatch, lessons):
    app.shell.settings.set("camera_learning", True)

    def take(frame, found, key="photo"):
        monkeypatch.setattr(recogniser, "recognise", lambda *_: Reading(tuple(found), frame.shape[1::-1]))
        point_camera_at(app, film("table", [frame]))
        app.tap(key)
        shoot(app)

    return take


def cushions_of(sheet, seat=0):
    player = sheet.view.players[seat]
    return player.black, player.white


def open_photo(app, path):
    app.tap("photo-file")
    app.type("path", str(path), enter=True)


def test_a_photo_file_is_scored(app, sheet, tmp_path):
    path = tmp_path / "caffè.png"
    path.write_bytes(cv2.imencode(".png", samples.staged([BLACK, WHITE])[0])[1].tobytes())
    app.tap("photo")
    open_photo(app, path)
    accept_all(app)
    assert cushions_of(sheet) == AS_DEALT
    app.tap("confirm")
    assert app.shell.screen is sheet
    assert cushions_of(sheet) == COUNTED


def test_a_video_chosen_as_the_camera_is_scored(app, sheet):
    video = film("pair", [samples.staged([BLACK, WHITE])[0]] * 2)
    app.tap("player:Bo")
    app.tap("photo")
    app.tap("choose-camera")
    app.tap("video")
    app.type("path", str(video), enter=True)
    shoot(app)
    accept_all(app)
    app.tap("confirm")
    assert (cushions_of(sheet, 0), cushions_of(sheet, 1)) == (AS_DEALT, COUNTED)
    assert source.camera.frame is None


def test_a_sure_count_takes_three_taps(app, sheet, photograph, lessons):
    before = app.taps
    photograph(*samples.staged([BLACK, WHITE]))
    app.tap("confirm")
    assert (app.taps - before, cushions_of(sheet), lessons) == (3, COUNTED, [])


def test_leaving_counts_nothing(app, sheet, photograph):
    photograph(*samples.staged([BLACK, WHITE]))
    app.back()
    assert (app.shell.screen, cushions_of(sheet), camera_photos.confirmed()) == (sheet, AS_DEALT, [])


@pytest.mark.parametrize("key", ["confirm", "back", "retake"])
def test_a_closed_review_lets_go_of_its_photo(app, sheet, key):
    app.tap("photo")
    open_photo(app, samples.sample_path("pair"))
    accept_all(app)
    review = app.shell.screen
    photo = weakref.ref(review._image)
    app.tap(key)
    app.wait(lambda: photo() is None, 5)
    assert review not in app.shell.screens and app.has("photo-file") == (key == "retake")


def test_with_no_camera_the_gems_are_tapped_in(app, sheet):
    app.tap("photo")
    app.wait(lambda: app.shows("No camera was found"))
    assert not app.has("shutter")
    app.tap("by-hand")
    app.tap("black:ruby+")
    assert cushions_of(sheet)[0] == Gems(ruby=1)


def test_an_unreadable_file_is_named(app, sheet, tmp_path):
    (tmp_path / "notes.jpg").write_text("milk, eggs")
    app.tap("photo")
    open_photo(app, tmp_path / "notes.jpg")
    assert app.shows("notes.jpg is not a JPEG")
    app.tap("ok")
    assert app.has("photo-file")
    assert app.has("by-hand")


def test_taps_add_remove_and_change_gems(app, sheet, photograph, lessons):
    frame, (black, white) = samples.staged([BLACK, WHITE])
    missed, *others, ruby = black.gems
    free = next(
        (x, black.centre[1])
        for x in range(round(black.centre[0]) - 130, 400, 10)
        if all(abs(x - gem.centre[0]) + abs(black.centre[1] - gem.centre[1]) > 70 for gem in black.gems)
    )
    found = (*others, replace(ruby, kind="sapphire"), replace(missed, centre=free))
    photograph(frame, [replace(black, gems=found), white])
    tap_picture(app, black.centre)
    tap_picture(app, free)
    assert app.find("kind:diamond").text == "2"
    tap_picture(app, missed.centre)
    app.tap("kind:ruby")
    tap_picture(app, ruby.centre)
    app.tap("looks-right")
    app.tap("confirm")
    assert cushions_of(sheet) == COUNTED
    assert [[cushion.counts for cushion in lesson] for lesson in lessons] == [[black.counts, white.counts]]


def test_an_unsure_cushion_comes_first_and_must_be_looked_at(app, sheet, photograph):
    frame, (black, white) = samples.staged([BLACK, WHITE])
    photograph(frame, [black, replace(white, doubts=(Doubt.HEAP,))])
    assert app.shows("Ada’s white cushion")
    assert app.shows("Spread them out")
    app.back()
    assert not app.has("confirm")
    app.tap("check")
    app.tap("looks-right")
    app.tap("confirm")
    assert cushions_of(sheet) == COUNTED
    assert [label.colour for label in truth.read_truth(camera_photos.confirmed()[0])] == ["black"]


@pytest.mark.parametrize(
    ("cushion", "words", "counted"),
    [
        (("white", {"diamond": 1, "ruby": 1}), "no fake rubies", (Gems(), Gems(1))),
        (("white", {"diamond": 9}), "more fake diamonds than a player is dealt (8)", (Gems(), Gems(9))),
        (("black", {"ruby": 7}), "more rubies than the game (6)", (Gems(ruby=7), Gems())),
        (("black", {"sapphire": 7}), "more sapphires than the game (6)", (Gems(sapphire=7), Gems())),
    ],
)
def test_the_rules_ask_for_a_look_and_can_be_overruled(app, sheet, photograph, cushion, words, counted):
    photograph(*samples.staged([cushion]))
    assert app.shows(words)
    app.tap("looks-right")
    app.tap("confirm")
    assert cushions_of(sheet) == counted


def test_two_cushions_of_one_colour_cannot_be_confirmed(app, sheet, photograph):
    frame, (black, white) = samples.staged([BLACK, WHITE])
    photograph(frame, [black, replace(white, colour="black")])
    assert app.shows("Ada has two black cushions")
    app.tap("looks-right")
    app.back()
    assert not app.has("confirm")
    app.tap("check")
    app.tap("colour:white")
    app.tap("looks-right")
    app.tap("confirm")
    assert cushions_of(sheet) == COUNTED


def test_a_phantom_is_removed_and_a_missed_cushion_found_by_one_tap(app, sheet, photograph, lessons):
    frame, (black, white) = samples.staged([BLACK, WHITE])
    photograph(frame, [replace(white, doubts=(Doubt.UNCLEAR_CUSHION,))])
    app.tap("remove")
    assert app.shows("No cushion was found")
    tap_picture(app, black.centre)
    assert app.shows("A dash is a cushion that was not found")
    app.tap("confirm")
    assert cushions_of(sheet) == (COUNTED[0], Gems())
    ((mine, not_mine),) = lessons
    assert (mine.counts, not_mine) == (black.counts, white.outline)


def test_corners_are_asked_for_when_a_tap_finds_nothing(app, sheet, photograph, monkeypatch):
    frame, (black, white) = samples.staged([BLACK, WHITE])
    monkeypatch.setattr(recogniser, "count_at", lambda *_: None)
    photograph(frame, [white])
    tap_picture(app, black.centre)
    assert app.shows("No cushion could be made out there")
    for _corner in range(4):
        tap_picture(app, black.centre)
    assert app.shows("do not go round a cushion")
    for corner in black.outline:
        tap_picture(app, corner)
    app.tap("confirm")
    assert cushions_of(sheet) == COUNTED


def test_a_poor_outline_is_mended_by_its_corners_and_keeps_its_owner(app, sheet, photograph, lessons):
    frame, (black, white) = samples.staged([BLACK, WHITE])
    photograph(frame, [replace(black, outline=black.outline[:3], gems=(), doubts=(Doubt.UNCLEAR_CUSHION,)), white])
    app.tap("corners")
    for corner in black.outline:
        tap_picture(app, corner)
    app.tap("confirm")
    assert cushions_of(sheet) == COUNTED
    assert [cushion.counts for cushion in lessons[0]] == [black.counts, white.counts]


def test_a_game_s_photo_goes_to_the_podium_with_a_tap_a_player_and_one_more(app):
    names = ["Ada", "Bo", "Cy", "Di"]
    taps.start(app, Depth.SCORE, names)
    play = app.shell.screen
    app.tap("photo-table")
    open_photo(app, samples.sample_path("game"))
    before, cushions = app.taps, samples.sample("game")[1]
    blacks = [cushion for cushion in cushions if cushion.colour == "black"]
    for black in blacks:
        tap_picture(app, black.centre)
    app.tap("confirm")
    assert app.taps - before == len(names) + 1
    for seat, black in enumerate(blacks):
        white = min(
            (one for one in cushions if one.colour == "white"), key=lambda one: math.dist(one.centre, black.centre)
        )
        assert cushions_of(play, seat) == (Gems(**black.counts), Gems(**white.counts))
    assert app.shows("Cy wins")


@pytest.mark.parametrize("doubts", [(), (Doubt.UNCLEAR_GEM,)])
def test_tapping_a_cushion_that_was_given_already_marks_no_gem(app, sheet, photograph, doubts):
    frame, cushions = samples.sample("table")
    found = [replace(one, doubts=doubts) for one in cushions if one.centre[0] < 1100 or one.centre[1] < 540]
    photograph(frame, found, "photo-table")
    review = app.shell.screen
    owned = [one for one in found if one.colour != "red"]
    for cushion in sorted(owned, key=lambda one: (one.centre[1] > 540, one.centre[0])):
        tap_picture(app, cushion.centre)
        assert app.shell.screen is review
    assert list(review.count.cushions.values()) == found
    assert len(review.count.owners) == len(owned)


def test_a_table_s_photo_is_read_knowing_how_many_cushions_there_are(app, sheet, monkeypatch):
    asked = []
    monkeypatch.setattr(recogniser, "recognise", lambda _f, _p, expected: asked.append(expected) or Reading((), (9, 9)))
    app.tap("photo-table")
    open_photo(app, samples.sample_path("pair"))
    assert asked == [{"black": 3, "white": 3, "red": 1}]


def test_photo_files_show_as_thumbnails_and_a_bad_one_keeps_its_name(app, sheet, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    (folder / "notes.jpg").write_text("milk, eggs")
    cv2.imwrite(str(folder / "table.jpg"), samples.staged([BLACK, WHITE], size=(1280, 640))[0])
    app.tap("photo")
    open_photo(app, folder)
    assert (app.find("table.jpg").texture.size, app.find("notes.jpg").texture) == ((320, 160), None)
    app.tap("table.jpg")
    app.tap("confirm")
    assert cushions_of(sheet) == COUNTED


def test_a_whole_table_takes_a_tap_a_player_but_the_last(app, sheet, photograph):
    frame, cushions = samples.sample("table")
    blacks = [cushion for cushion in cushions if cushion.colour == "black"]
    found = [cushion for cushion in cushions if cushion.centre[0] < 1100 or cushion.centre[1] < 540]
    photograph(frame, found, "photo-table")
    assert app.shows("Tap one of Ada’s cushions")
    tap_picture(app, blacks[1].centre)
    tap_picture(app, blacks[0].centre)
    accept_all(app)
    app.tap("confirm")
    assert [cushions_of(sheet, seat)[0].diamond for seat in (0, 1)] == [blacks[n].counts["diamond"] for n in (1, 0)]
    assert all(cushions_of(sheet, seat)[colour] for seat in range(3) for colour in (0, 1))


def test_a_cushion_far_from_the_others_can_be_given(app, sheet, photograph):
    frame, cushions = samples.sample("game")
    far = max(cushions, key=lambda one: one.centre[0] - one.centre[1])
    photograph(frame, [far, *(one for one in cushions if one.centre[0] < 600)], "photo-table")
    tap_picture(app, far.centre)
    assert app.shell.screen.count.owners == {0: "Ada"}


def test_cushions_in_an_even_row_are_not_paired_by_guesswork(app, sheet, photograph):
    frame, cushions = samples.staged([WHITE, BLACK, ("white", {"diamond": 5})], size=(960, 320))
    photograph(frame, cushions, "photo-table")
    tap_picture(app, cushions[1].centre)
    assert app.shows("Tap Ada’s white cushion")
    tap_picture(app, cushions[0].centre)
    app.tap("enough")
    tap_picture(app, cushions[2].centre)
    app.tap("owner")
    app.tap("owner:2")
    app.tap("looks-right")
    app.tap("confirm")
    assert [cushions_of(sheet, seat) for seat in range(3)] == [COUNTED, AS_DEALT, (Gems(), Gems(5))]


def test_a_photo_that_cannot_be_kept_still_counts(app, sheet, photograph, monkeypatch):
    def full(*_arguments):
        raise NotSaved("The disk is full.")

    monkeypatch.setattr(camera_photos, "keep_confirmed", full)
    photograph(*samples.staged([BLACK, WHITE]))
    app.tap("confirm")
    assert cushions_of(sheet) == COUNTED
    assert app.shows("The disk is full.")


def open_camera_screen(app):
    app.tap("settings")
    app.tap("camera")


@pytest.mark.parametrize("switched_on", [False, True])
def test_a_photo_is_kept_only_if_the_owner_has_switched_that_on(app, photograph, switched_on):
    app.shell.settings.set("camera_learning", None)
    open_camera_screen(app)
    if switched_on:
        app.tap("learning")
    app.shell.home()
    app.settle()
    taps.start(app, Depth.SCORE, ["Ada", "Bo"])
    photograph(*samples.staged([BLACK, WHITE]))
    app.tap("confirm")
    assert len(camera_photos.confirmed()) == switched_on


def test_the_set_up_teaches_a_profile_that_can_be_forgotten(app):
    point_camera_at(app, film("lesson", [samples.staged([BLACK])[0]]))
    open_camera_screen(app)
    app.tap("set-up")
    assert app.shows("The lesson keeps its photo")
    shoot(app)
    assert app.has("looks-right")
    accept_all(app)
    app.tap("confirm")
    assert app.shows("Tested only on the lesson itself: 1 of 1 right")
    assert app.shows("Teach it a second photo")
    app.tap("ok")
    assert app.shows("It was taught with 1 photo.")
    assert camera_photos.profile().lessons[0].labels[0].counts == BLACK[1]
    app.tap("reset")
    app.tap("confirm")
    assert app.shows("It has not been taught yet.")
    assert not camera_photos.profile_path().exists()


def test_a_new_game_teaches_by_the_white_cushions_alone(app, photograph, lessons):
    frame, cushions = samples.staged([BLACK, WHITE, WHITE])
    open_camera_screen(app)
    photograph(frame, cushions, "new-game")
    assert app.shows("2 white cushions. Does each hold 8 diamonds and 2 sapphires? The lesson keeps its photo")
    app.tap("confirm")
    assert [(label.centre, label.counts) for label in lessons[0]] == [
        (white.centre, {"diamond": 8, "sapphire": 2, "ruby": 0}) for white in cushions[1:]
    ]


def test_a_damaged_profile_is_reported_and_does_not_stop_counting(app):
    camera_photos.profile_path().parent.mkdir(parents=True)
    camera_photos.profile_path().write_text("junk")
    open_camera_screen(app)
    assert app.shows("is not a table profile")
    assert camera_photos.recognise(samples.staged([BLACK])[0]).cushions
    assert app.has("reset")


def test_the_latest_confirmed_photos_are_learnt_exported_and_deleted(app, tmp_path, monkeypatch):
    taught = []
    monkeypatch.setattr(camera_photos, "MOST_CONFIRMED", 2)
    monkeypatch.setattr(camera_photos, "_teach", lambda lessons: taught.extend(lessons) or UNTAUGHT)
    for diamonds in (1, 2, 3):
        camera_photos.keep_confirmed(*samples.staged([("black", {"diamond": diamonds})], size=(320, 240)))
    open_camera_screen(app)
    app.tap("learn-confirmed")
    assert [lesson.labels[0].counts["diamond"] for lesson in taught] == [2, 3]
    app.tap("export")
    app.type("path", str(tmp_path), enter=True)
    app.tap("save")
    with zipfile.ZipFile(tmp_path / "gem-photos.zip") as archive:
        assert [name[-6:] for name in archive.namelist()] == ["02.jpg", "2.json", "03.jpg", "3.json"]
        exported = json.loads(archive.read("photo-000003.json"))["cushions"][0]
    assert set(exported) == {"colour", "centre", "outline", "counts", "gems"}
    app.tap("delete")
    app.tap("confirm")
    assert app.shows("0 confirmed photos are kept.")
    assert not list((camera_photos.profile_path().parent / "confirmed").iterdir())
