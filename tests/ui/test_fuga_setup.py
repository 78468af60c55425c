import json

import pytest

from companion.games.fuga import maps
from companion.games.fuga.demo import fuga_taps as taps
from companion.games.fuga.rules.citymap import bundled_map
from companion.games.fuga.rules.pieces import PAWNS, Pawn, Side, Strength
from tests.thieves.helpers import full_disk
from tests.ui.fuga_helpers import NAMES, TOWN, playing, quick, tap  # noqa: F401


def test_two_taps_start_a_game_on_the_bundled_map(app):
    app.tap("fuga")
    assert app.shows("not the published board")
    app.tap("start")
    view = playing(app).view
    assert view.city == bundled_map()
    assert len(set(view.pawns.values())) == len(PAWNS)


def test_four_players_share_the_pawns_and_are_remembered(app):
    app.shell.settings.set("recent_players", ["Zoe", "Bo"])
    tap(app, "fuga", "seat:criminals:0", "known:Bo")
    taps.name_player(app, "add:criminals", "[b]Ada")
    taps.name_player(app, "seat:police:0", "bo")
    assert app.shows("Each player needs a name of their own.")
    app.tap("ok")
    app.type("text", "Cy", enter=True)
    taps.name_player(app, "add:police", "Di")
    assert not app.keys("add:")
    tap(app, "share:police", "agent4:0", "ok", "start")
    players = playing(app).view.setup.players
    assert dict(players) == {
        "Bo": ("diabolik",),
        "[b]Ada": ("eva",),
        "Cy": ("ginko", "agent1", "agent2", "agent4"),
        "Di": ("morrigan", "agent3"),
    }
    assert app.shell.settings.get("recent_players", []) == ["Bo", "[b]Ada", "Cy", "Di", "Zoe"]
    taps.open_view(app)
    app.tap("pawn:eva")
    assert "Round 1 · [b]Ada" in app.texts()
    app.tap("shut")
    app.back()
    tap(app, "fuga", "start")
    assert playing(app).view.setup.players == players


def test_same_as_last_time_starts_in_one_tap_until_something_is_changed(app):
    tap(app, "fuga", "police:computer", "strength:random", "options", "danger+", "done")
    taps.name_player(app, "seat:criminals:0", "Ada")
    taps.at_the_table(app, "announced:False")
    assert app.shows("Start the chase") and not app.shows("Same as last time")
    app.tap("start")
    first = playing(app)
    app.back()
    app.tap("fuga")
    assert app.shows("Same as last time")
    app.tap("strength:search")
    assert not app.shows("Same as last time")
    app.tap("strength:random")
    assert app.shows("Same as last time")
    taps.name_player(app, "seat:criminals:0", "Bo")
    assert not app.shows("Same as last time")
    app.back()
    tap(app, "fuga", "start")
    second = playing(app)
    assert second.path != first.path
    for key in ("map", "options", "players", "computer", "seating"):
        assert second.timeline.header[key] == first.timeline.header[key]


@pytest.mark.parametrize("board", ["saved", "none"])
def test_a_game_whose_board_is_gone_is_not_offered_as_the_same(app, board):
    tap(app, "fuga", "start")
    app.back()
    app.shell.settings.set("fuga_last", app.shell.settings.get("fuga_last", {}) | {"board": board})
    app.tap("fuga")
    assert app.shows("Start the chase") and not app.shows("Same as last time")


def test_a_player_with_no_pawn_is_refused(app):
    app.tap("fuga")
    taps.name_player(app, "add:criminals", "Ada")
    tap(app, "share:criminals", "eva:0", "ok", "start")
    assert app.shows("Ada has no pawn to play.")


def test_every_option_reaches_the_record(app):
    usual = bundled_map().options
    tap(app, "fuga", "options", "trail_slots+", "danger-", "die:3+", "reach:purple+")
    tap(app, "danger_drop:either_hidden", "wounds:pooled", "police_turns:one_by_one")
    tap(app, "doubling_back:forbidden", "sightings_on_hide:False", "done", "start")
    assert playing(app).timeline.header["options"] == {
        "trail_slots": usual.trail_slots + 1,
        "danger": usual.danger - 1,
        "die": [*usual.die, 3],
        "reach": {**usual.reach, "purple": usual.reach["purple"] + 1},
        "danger_drop": "either_hidden",
        "wounds": "pooled",
        "police_turns": "one_by_one",
        "doubling_back": "forbidden",
        "sightings_on_hide": False,
        "police": "tracked",
        "rules": "fuga",
    }


def test_the_computer_takes_a_side_at_a_strength(app):
    tap(app, "fuga", "police:computer", "strength:random", "table", "announced:False", "done", "start")
    match = playing(app)
    assert match.view.setup.computer == {Side.POLICE: Strength.RANDOM}
    assert not match.seating.announced


def test_places_are_entered_once_and_the_copy_is_counted_once(app):
    tap(app, "fuga", "board", "own", "blank")
    app.type("places", "Pier, Abbey")
    app.tap("use")
    assert app.shows("too few places") and not app.has("save")
    tap(app, "undo", "names", "list")
    app.type("places", "\n".join(reversed(NAMES)) + "\nÀBBEY ")
    tap(app, "use", "save", "police:computer")
    assert app.shows("The computer can only play on a map.")
    tap(app, "ok", "start", "trail_slots+", "done")
    assert list(app.find("board").city.names) == NAMES
    app.back()
    tap(app, "fuga", "start")
    view = playing(app).view
    assert (view.city, view.places, view.options.trail_slots) == (None, NAMES, 5)


def test_trying_again_to_start_on_a_full_disk_keeps_the_set_up(app):
    maps.save(maps.Board(TOWN))
    tap(app, "fuga", "board", "map:Gridley", "start")
    with full_disk():
        tap(app, "done", "confirm", "cancel")
    assert app.has("start")


def test_the_first_release_s_list_is_still_the_last_game_s_board(app, home):
    tap(app, "fuga", "start")
    app.back()
    (home / "places.json").write_text(json.dumps({"format": 1, "places": NAMES}))
    app.shell.settings.set("fuga_last", app.shell.settings.get("fuga_last", {}) | {"board": "none"})
    tap(app, "fuga", "start", "done")
    assert playing(app).view.places == NAMES


def test_a_half_typed_list_is_kept(app):
    tap(app, "fuga", "board", "own", "blank")
    app.type("places", "Pier, Abbey")
    app.back()
    app.back()
    tap(app, "own", "blank")
    assert app.find("places").text == "Pier, Abbey"


def test_a_list_that_can_be_read_in_two_ways_is_shown_for_a_check(app):
    tap(app, "fuga", "board", "own", "blank")
    app.type("places", "\n".join(f"{name}\tnorth of {name}" for name in NAMES))
    app.tap("use")
    assert app.shows("Which of these is your list?") and app.faults() == []
    tap(app, "reading:1", "save")
    assert list(maps.saved_boards().maps[0].city.names) == NAMES


def test_start_places_are_taken_from_the_table(app):
    names = bundled_map().names[:9]
    tap(app, "fuga", "table", "enter_start:True", "done", "start")
    for name in names[:7]:
        taps.touch(app, name)
    assert not app.has("start")
    taps.touch(app, names[7])
    app.tap("pawn:eva")
    taps.touch(app, names[8])
    app.tap("start")
    assert playing(app).view.pawns == dict(zip(PAWNS, names, strict=False)) | {Pawn.EVA: names[8]}


def test_damaged_memories_of_the_last_game_are_passed_over(app):
    app.shell.settings.set("fuga_last", {"players": 3, "board": "saved", "seating": []})
    app.shell.settings.set("fuga_copy", {"danger": "many"})
    tap(app, "fuga", "start")
    assert playing(app).view.city == bundled_map()
