import io
import json
import math
from dataclasses import replace
from functools import partial

import pytest
from PIL import Image, ImageStat

from companion.demo.driver import Finger
from companion.frontends.kivy.kit.drawing import Drawing, inset, overlap
from companion.games.fuga import maps
from companion.games.fuga.board_photo import BoardPhoto
from companion.games.fuga.demo import fuga_taps as taps
from companion.games.fuga.rules.citymap import CityMap, Place, bundled_map
from companion.games.fuga.rules.options import Options
from companion.games.fuga.rules.pieces import PAWNS, Colour, Pawn, Road
from companion.games.fuga.screens import library
from companion.games.fuga.tracing import Reading, Tracing
from companion.records import backup, disk
from tests.thieves.helpers import full_disk
from tests.ui.fuga_helpers import BOTH_HIDE, NAMES, TOWN, begin, line, playing, quick, tap  # noqa: F401
from tools.art import board

RING = {
    name: (0.5 + 0.35 * math.cos(turn * math.pi / 4), 0.5 + 0.35 * math.sin(turn * math.pi / 4))
    for turn, name in enumerate(NAMES[:8])
}
ROADS = [(NAMES[index], NAMES[index + 1], ("green", "blue", "purple")[index // 3]) for index in range(7)]


def trace(app, spots, roads):
    for name, point in spots.items():
        app.tap_at(taps.on_sheet(app, point))
        app.type("text", name, enter=True)
    for start, end, colour in roads:
        if not app.find(f"road:{colour}").selected:
            app.tap(f"road:{colour}")
        taps.drag(app, start, end)


def photograph(app, tmp_path):
    board.on_a_table(Image.new("RGB", (600, 400), "#d9cfb4")).save(tmp_path / "tavolo è.png")
    app.tap("photo-file")
    app.type("path", str(tmp_path / "tavolo è.png"), enter=True)


def test_a_small_map_is_drawn_checked_saved_and_played_on(app):
    tap(app, "fuga", "board", "own", "blank", "use")
    trace(app, dict(list(RING.items())[:7]), ROADS[:6])
    assert app.shows("too few places") and not app.has("save")
    trace(app, {"ABBEY": RING["Harbour"]}, [])
    assert app.shows("There is a place called “Abbey” already.")
    app.tap("ok")
    app.type("text", "Harbour", enter=True)
    assert app.shows("No road leads from the rest of the map to Harbour.") and not app.has("save")
    trace(app, {}, ROADS[6:])
    app.tap("save")

    (saved,) = maps.saved_boards().maps
    assert list(saved.city.roads) == ROADS and not maps.saved_boards().tracings
    assert all(math.dist(place[1:], RING[place.name]) < 0.01 for place in saved.city.places)
    tap(app, "start", "done")
    assert playing(app).view.city == saved.city


def test_a_photo_becomes_a_board_with_its_names_and_later_gets_its_roads(app, tmp_path, monkeypatch):
    monkeypatch.setattr(app, "wait", partial(app.wait, seconds=600))
    city, spots = bundled_map(), taps.printed_spots()
    tap(app, "fuga", "board")
    taps.photograph(app, tmp_path / "board.jpg")
    app.tap("straighten")
    for name in city.names[::8]:
        app.tap_at(taps.on_sheet(app, spots[name]))
    while app.has("right"):
        app.tap("right")
    app.tap("save")
    assert len({key.removeprefix("name:") for key in app.keys("name:")} & {*city.names}) >= 38
    app.tap("list")
    app.type("places", ", ".join(city.names))
    tap(app, "use", "save", "start", "done")
    (saved,) = maps.saved_boards().maps
    assert sorted(saved.city.names) == sorted(city.names) and not playing(app).view.options.tracked
    assert all(math.dist(place[1:], spots[place.name]) < 0.01 for place in saved.city.places)
    painter = app.find("board").painter
    for point in painter.pawn_points(app.find("board").overlay).values():
        pawn = inset((*point, 0, 0), -0.4 * painter.pawn_size)
        assert not any(min(overlap(pawn, name)[2:]) > 0 for name in painter.printed.values())
    red, _green, blue = app.picture().resize((1, 1), box=(100, 200, 700, 500)).getpixel((0, 0))
    assert red > blue + 5 > 80  # the board's beige paper is what they play on

    taps.open_view(app)
    taps.touch(app, hideout := min({*city.names} - {*app.find("board").overlay.pawns.values()}))
    tap(app, "seen:end", "hide", "pass")
    assert app.shows(f"into hiding, and is sighted in {hideout}")

    app.shell.home()
    app.settle()
    tap(app, "fuga", "board", "more:map:My board", "edit")
    taps.draw_examples(app, Colour)
    app.tap("find")
    while app.has("right"):
        app.tap("right")
    app.tap("save")
    found = {(frozenset(road[:2]), road.colour) for road in maps.saved_boards().maps[0].city.roads}
    assert len(found ^ {(frozenset(road[:2]), road.colour) for road in city.roads}) <= 2
    assert app.taps + app.gestures <= 45


def test_doubtful_proposals_are_asked_about_first_and_a_wrong_one_stays_away(app, tmp_path, monkeypatch):
    monkeypatch.setattr(BoardPhoto, "more_places", lambda *_given: {(0.5, 0.5): 1, (0.6, 0.5): 0.3, (0.7, 0.5): 0.1})
    monkeypatch.setattr(BoardPhoto, "more_roads", lambda *_given: {Road("6", "7", Colour.BLUE): 0.2})
    tap(app, "fuga", "board", "own", "from-photo")
    photograph(app, tmp_path)
    app.tap("straighten")
    assert app.shows("Tap five places") and not app.shows("too few places")
    for step in range(5):
        app.tap_at(taps.on_sheet(app, (0.1 + 0.2 * step, 0.2)))
    assert app.find("board").overlay.chosen == ("8",) and app.shows("2 to check")
    tap(app, "wrong", "right", "find")
    assert app.shows("7 places") and app.shows("Nothing more was found.") and app.shows("too few places")
    taps.touch(app, "5")
    tap(app, "tool:roads", "road:blue")
    taps.drag(app, "1", "4")
    assert [road[:2] for road in maps.saved_boards().tracings[0].city.roads] == [("1", "2"), ("2", "3"), ("3", "4")]
    tap(app, "find", "wrong", "names")
    assert app.shows("No names were found")
    app.tap("name:6")
    printed = [widget for widget in app.shell.dialogs[-1].walk(restrict=True) if isinstance(widget, Drawing)]
    assert max(min(each.size) for each in printed) >= 150
    app.type("text", "Daglas", enter=True)
    app.back()
    assert app.shows("6 places · 3 roads") and "Daglas" in maps.saved_boards().tracings[0].city.names


def test_names_are_checked_with_the_doubtful_first_and_mended_from_a_pasted_list(app, monkeypatch):
    numbered = replace(TOWN, places=tuple(Place(str(n), x, y) for n, (_name, x, y) in enumerate(TOWN.places)), roads=())
    read = {str(n): Reading(name, 0.99, (0, 0, 0.1, 0.1)) for n, name in enumerate(TOWN.names) if name != "Forge"}
    kiln, docks = (str(TOWN.names.index(name)) for name in ("Kiln", "Docks"))
    read |= {kiln: read[kiln]._replace(name="Kilm", sure=0.3), docks: read[docks]._replace(name="Dooks")}
    monkeypatch.setattr(BoardPhoto, "read_names", lambda *_given: read)
    maps.save_tracing(replace(photographed_town(), city=numbered))
    tap(app, "fuga", "board", "tracing:Gridley", "save")
    unread = f"name:{TOWN.names.index('Forge')}"
    top = sorted(app.keys("name:"), key=lambda key: (-app.find(key).y, app.find(key).x))
    assert app.shows("Check the 2 marked names") and top[:3] == [unread, "name:Kilm", "name:Abbey"]
    app.tap("list")
    app.type("places", "\n".join(reversed(NAMES)))
    tap(app, "use", unread, "known:Forge", "save")
    assert maps.saved_boards().maps[0].city.places == TOWN.places


def test_crossed_corners_are_refused(app, tmp_path):
    tap(app, "fuga", "board", "own", "from-photo")
    photograph(app, tmp_path)
    app.swipe(taps.where(app, "1"), taps.on_sheet(app, (0.99, 0.5)))
    app.tap("straighten")
    assert app.shows("lines do not cross")


def test_a_photo_that_the_disk_refused_is_saved_by_trying_again(app, tmp_path):
    tap(app, "fuga", "board", "own", "from-photo")
    photograph(app, tmp_path)
    with full_disk():
        app.tap("whole")
    app.tap("confirm")
    assert app.has("tool:places") and maps.saved_boards().tracings[0].picture


def test_every_stroke_is_kept_and_can_be_undone(app):
    tap(app, "fuga", "board", "own", "blank", "use")
    trace(app, {"Abbey": (0.2, 0.2), "Bridge": (0.8, 0.2), "Kiln": (0.5, 0.8)}, [("Abbey", "Bridge", "blue")])

    def kept():
        return maps.saved_boards().tracings[0].city

    assert kept().names == ("Abbey", "Bridge", "Kiln")
    taps.drag(app, "Bridge", "Abbey")
    assert not kept().roads
    app.tap("undo")
    taps.touch(app, "Abbey")
    app.type("text", "Arch", enter=True)
    assert kept().roads == (("Arch", "Bridge", "blue"),)
    app.tap("tool:places")
    app.swipe(taps.where(app, "Kiln"), taps.on_sheet(app, (0.5, 0.5)))
    assert kept().by_name["Kiln"].y == pytest.approx(0.5, abs=0.01)
    taps.touch(app, "Bridge")
    tap(app, "remove", "undo", "redo")
    assert (kept().names, kept().roads) == (("Arch", "Kiln"), ())

    app.shell.home()
    app.settle()
    tap(app, "fuga", "board", "tracing:My board")
    assert app.shows("2 places · 0 roads")


def test_a_map_is_exported_deleted_and_imported(app, tmp_path):
    maps.save(maps.Board(TOWN))
    tap(app, "fuga", "board", "more:map:Gridley", "export")
    app.type("path", str(tmp_path), enter=True)
    tap(app, "save", "more:map:Gridley", "delete", "confirm")
    assert not app.has("map:Gridley")
    app.tap("import")
    app.type("path", str(tmp_path / "fuga-Gridley.json"), enter=True)
    tap(app, "map:Gridley", "start", "done")
    assert playing(app).view.city == TOWN


def test_a_bad_map_is_refused_with_the_road_at_fault(app, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(TOWN.to_json() | {"roads": [["Abbey", "Atlantis", "green"]]}))
    tap(app, "fuga", "board", "import")
    app.type("path", str(tmp_path / "bad.json"), enter=True)
    assert app.shows("bad.json") and app.shows("Atlantis")
    assert maps.saved_boards().maps == []


def test_the_computer_tells_how_a_map_is_balanced(app, monkeypatch):
    monkeypatch.setattr(library, "GAMES", 2)
    maps.save(maps.Board(replace(TOWN, options=Options(danger=1, die=(0,)))))
    tap(app, "fuga", "board", "more:map:Gridley", "balance")
    assert app.shows("Game 2 of 2: criminals 2, police 0")


def apart(app):
    return math.dist(taps.where(app, "Forge"), taps.where(app, "Garden"))


def test_the_map_zooms_by_buttons_pinch_and_wheel_and_pans(app):
    match = begin(app, *BOTH_HIDE)
    whole = apart(app)
    app.tap("zoom-in")
    assert apart(app) == pytest.approx(1.6 * whole)
    x, y = taps.where(app, "Garden")
    app.swipe((x, y), (x - 60, y - 40))
    assert taps.where(app, "Garden") == pytest.approx((x - 60, y - 40), abs=2)
    app.tap("zoom-whole")

    x, y = app.find("board").center
    one, other = Finger((x - 50, y)), Finger((x + 50, y))
    one.slide((x - 75, y))
    other.slide((x + 75, y))
    one.lift()
    other.lift()
    assert apart(app) == pytest.approx(1.5 * whole, rel=0.02)

    class Wheel(Finger):
        is_mouse_scrolling = True

        def depack(self, args):
            self.button = "scrollup"
            super().depack(args)

    Wheel((x, y)).lift()
    assert apart(app) == pytest.approx(1.25 * whole, rel=0.02)
    assert len(match.view.history) == 2


def test_what_is_painted_slides_with_the_finger(app):
    begin(app, *BOTH_HIDE)
    app.tap("zoom-in")

    def round_the_garden():
        x, y = map(round, taps.where(app, "Garden"))
        picture = app.picture()
        return ImageStat.Stat(picture.crop((x - 30, picture.height - y - 30, x + 30, picture.height - y + 30))).mean

    before, (x, y) = round_the_garden(), taps.where(app, "Garden")
    finger = Finger((x, y))
    finger.slide((x - 60, y - 40))
    assert round_the_garden() == pytest.approx(before, abs=2)
    finger.lift()


def test_a_thousand_places_zoom_in_on_the_pawn_that_is_chosen(app):
    names = [f"Street {number}" for number in range(1000)]
    city = CityMap(
        "Sprawl",
        tuple(Place(name, (index % 40 + 0.5) / 40, (index // 40 + 0.5) / 25) for index, name in enumerate(names)),
        (
            *(Road(names[index], names[index + 1], Colour.GREEN) for index in range(1000) if index % 40 < 39),
            *(Road(names[index], names[index + 40], Colour.BLUE) for index in range(960)),
        ),
    )
    start = dict(zip(PAWNS, names[60::120], strict=True))
    match = begin(app, line("pass", "diabolik"), line("pass", "eva"), board=city, start=start)
    app.tap("pawn:ginko")
    app.picture()
    board = app.find("board")
    assert math.dist(board.point_of("Street 300"), board.point_of("Street 301")) >= 44
    assert set(board.overlay.reach) <= set(board.painter.labels)
    taps.touch(app, "Street 303")
    assert match.view.pawns[Pawn.GINKO] == "Street 303"


def test_a_long_list_of_places_is_played_on(app):
    names = [f"Street {number}" for number in range(100)]
    match = begin(
        app, line("pass", "diabolik"), line("pass", "eva"), board=names, start=dict(zip(PAWNS, names, strict=False))
    )
    app.tap("pawn:ginko")
    taps.touch(app, "Street 99")
    assert match.view.pawns[Pawn.GINKO] == "Street 99"


def photographed_town():
    picture = io.BytesIO()
    Image.new("RGB", (600, 400), "#d9cfb4").save(picture, "JPEG")
    return maps.Board(replace(TOWN, name="Ours", options=Options(danger=7)), picture.getvalue(), maps.new_id())


def test_a_label_with_no_area_still_has_its_cut_out(app):
    board, (name, x, y) = photographed_town(), TOWN.places[0]
    maps.save(replace(board, city=replace(board.city, labels=((name, (x, y, x, y)),))))
    tap(app, "fuga", "board", "more:map:Ours", "edit", "names")
    app.picture()
    assert app.has(f"name:{name}")


def test_edits_outlive_the_renaming_of_their_map(app):
    Tracing(maps.save(photographed_town())).add_place("Zoo", (0.5, 0.02))
    tap(app, "fuga", "board", "more:map:Ours", "rename")
    app.type("text", "Renamed", enter=True)
    tap(app, "more:map:Renamed", "edit")
    assert app.shows(f"{len(TOWN.places) + 1} places")


@pytest.mark.parametrize(("damaged", "added"), [("json", 0), ("jpg", 1)])
def test_a_damaged_edit_does_not_keep_its_map_from_being_edited(app, damaged, added):
    Tracing(maps.save(photographed_town())).add_place("Zoo", (0.5, 0.02))
    next(disk.data_folder().glob(f"tracings/*.{damaged}")).write_text("{")
    tap(app, "fuga", "board", "more:map:Ours", "edit")
    assert app.has("tool:roads") and app.shows(f"{len(TOWN.places) + added} places")


@pytest.mark.parametrize("saved_since", [False, True])
def test_a_restored_tracing_is_whole_and_does_not_stand_in_for_later_work(tmp_path, saved_since):
    tracing = Tracing(old := photographed_town())
    maps.save_tracing(old)
    backup.make(tmp_path / "backup.zip")
    tracing.move_place(NAMES[0], (0.5, 0.02))
    if saved_since:
        maps.save(tracing.board)
    for _time in range(2):
        backup.restore(tmp_path / "backup.zip")
    saved, tracings, _faults = maps.saved_boards()
    ours, restored = sorted([*saved, *tracings], key=lambda each: each.id)
    assert (ours, replace(restored, id=old.id)) == (tracing.board, old) and restored.id != old.id
