import pytest

from companion.demo.driver import Finger
from companion.frontends.kivy import sounds
from companion.games.fuga import maps
from companion.games.fuga.demo import fuga_taps as taps
from companion.games.fuga.rules.citymap import listed_places
from companion.games.fuga.rules.options import Options
from companion.games.fuga.rules.pieces import Pawn, Side
from companion.games.fuga.screens import ending
from tests.fuga.town import ON_THE_TRAIL
from tests.match.helpers import submit
from tests.ui.fuga_helpers import BOTH_HIDE, NAMES, POLICE_PASS, TOWN, begin, consent, line, playing, quick, tap  # noqa: F401

BOARDS = pytest.mark.parametrize("board", [TOWN, NAMES], ids=["map", "no map"])


@BOARDS
def test_the_criminals_win_by_taps(app, board):
    match = begin(app, board=board, options=Options(danger=2))
    taps.open_view(app)
    for each in BOTH_HIDE:
        taps.enter(app, each)
    app.tap("public")
    app.tap("end-phase")
    taps.open_view(app)
    taps.enter(app, line("sneak", "diabolik", "Docks"))
    assert match.view.winner is Side.CRIMINALS
    assert app.shows("The criminals win!")

    app.tap("playback")
    app.tap("step-on")
    assert app.shows("Diabolik goes in secret from Abbey through Bridge to Castle.")
    app.tap("whole")
    assert app.find("board").overlay.pawns[Pawn.DIABOLIK] == "Docks"


@BOARDS
def test_the_police_win_by_taps(app, board):
    match = begin(app, board=board, options=Options(die=(0, 3)), real_die=True)
    taps.open_view(app)
    taps.enter(app, line("hide", "diabolik", "Bridge"))
    taps.enter(app, line("pass", "eva"))
    app.tap("public")
    taps.enter(app, line("move", "ginko", "Bridge"))
    taps.enter(app, line("investigate", "ginko"))
    assert app.shows("Ginko investigates Bridge and finds Diabolik!")
    taps.enter(app, line("move", "agent1", "Elms"))
    taps.enter(app, line("fight", "agent1", target="eva", hits=3))
    assert match.view.winner is Side.POLICE
    assert app.shows("The police win!")


@BOARDS
def test_a_move_takes_two_taps_and_ending_the_phase_one(app, board):
    match = begin(app, *BOTH_HIDE, board=board)
    taps.touch(app, Pawn.GINKO)
    taps.touch(app, "Harbour")
    assert (app.taps, match.view.pawns[Pawn.GINKO]) == (2, "Harbour")
    app.tap("end-phase")
    assert (app.taps, match.view.round) == (3, 2)
    taps.open_view(app)
    taps.touch(app, "Docks")
    app.tap("sneak")
    assert (app.taps, match.secrets().pawns[Pawn.DIABOLIK]) == (5, "Docks")


def test_tapping_a_pawn_shows_where_it_can_go(app):
    begin(app, *BOTH_HIDE)
    taps.touch(app, Pawn.AGENT4)
    assert set(app.find("board").overlay.reach) == {"Mill", "Nook", "Orchard", "Lodge", "Harbour"}


def test_criminals_choose_between_routes_and_see_the_sightings_first(app, monkeypatch):
    heard = []
    monkeypatch.setattr(sounds, "play", lambda _settings, name, _delay: heard.append(name))
    match = begin(app)
    taps.open_view(app)
    taps.touch(app, Pawn.EVA)
    taps.touch(app, "Garden")
    assert app.shows("nobody would see Eva") and app.shows("Route 1 of 2")
    app.tap("route")
    assert app.shows("Eva would be sighted in Forge.")
    assert (match.view.sightings, heard) == ([], [])
    app.tap("hide")
    assert match.timeline.last["via"] == ["Forge"]
    assert heard == []  # the police would hear it, and it can still be taken back
    app.tap("pass")
    assert heard == ["sighting"]


def test_with_no_map_the_places_in_between_are_declared(app):
    match = begin(app, board=NAMES)
    taps.open_view(app)
    taps.touch(app, "Kiln")
    app.tap("via")
    for place in ("Pier", "Forge", "Inn"):
        taps.touch(app, place)
    assert app.shows("A route passes at most 2 places.")
    app.tap("ok")
    app.tap("hide")
    assert [each.places for each in match.view.sightings] == [("Forge", "Pier")]


def test_moving_among_police_ends_the_turn(app):
    match = begin(app)
    taps.open_view(app)
    taps.enter(app, line("move", "diabolik", "Forge"))
    assert match.view.to_act == (Pawn.EVA,)


def test_the_app_rolls_the_die_of_the_options(app):
    match = begin(
        app, line("move", "diabolik", "Forge"), line("pass", "diabolik"), line("pass", "eva"), options=Options(die=(2,))
    )
    app.tap("fight:diabolik")
    assert match.view.wounds[Pawn.DIABOLIK] == 2


def test_all_investigate_stops_when_somebody_is_found(app):
    match = begin(app, *BOTH_HIDE, line("move", "morrigan", "Inn"))
    app.tap("investigate-all")
    assert [event.pawn for event in match.view.history.since(3)] == [Pawn.GINKO, Pawn.MORRIGAN]
    assert match.view.pawns[Pawn.EVA] == "Inn"


def test_a_hit_stands_out_from_the_five_misses_that_follow_it(app):
    begin(app, *ON_THE_TRAIL)
    app.tap("investigate-all")
    captions = app.find("log")
    assert [entry.kind for entry in captions.entries] == ["answer", "trace", "answer", "answer"]
    assert "it is on Diabolik’s trail" in captions.text


def test_in_italian_hiding_and_sneaking_have_the_rule_books_names(app):
    app.shell.settings.set("language", "it")
    app.shell.apply_settings()
    for key, words, lines in (
        ("hide", "Tornare nell’Ombra", BOTH_HIDE[:1]),
        ("sneak", "Muoversi nell’Ombra", (*BOTH_HIDE, *POLICE_PASS, line("sneak", "diabolik", "Docks", via=[]))),
    ):
        begin(app, *lines)
        taps.open_view(app)
        assert any(text.startswith("Eva: ") and words in text for text in app.texts())
        taps.touch(app, "Inn" if key == "hide" else "Jetty")
        assert app.find(key).text.startswith(words)
        app.shell.home()


def test_marks_go_down_and_come_off(app):
    sneaks = (line("sneak", "diabolik", "Docks"), line("sneak", "eva", "Elms"))
    match = begin(app, *BOTH_HIDE, *POLICE_PASS, *sneaks, line("move", "agent1", "Inn"), line("investigate", "agent1"))
    assert app.keys("card:") == ["card:eva:0"]
    app.tap("card:eva:0")
    assert {place for _pawn, place in match.marks} == {"Abbey", "Elms", "Jetty", "Kiln", "Lodge", "Mill"}
    app.tap("marks")
    taps.touch(app, "Kiln")
    taps.touch(app, "Docks")
    assert {place for _pawn, place in match.marks} == {"Abbey", "Elms", "Jetty", "Docks", "Lodge", "Mill"}
    app.tap("clear-marks")
    assert not match.marks
    tap(app, "restore-marks", "done")
    assert len(match.marks) == 6
    tap(app, "card:eva:0", "card:eva:0")
    assert match.marks == {(None, "Docks")}


def test_taking_back_an_answer_needs_both_sides_and_is_logged(app):
    match = begin(app, *BOTH_HIDE, line("move", "ginko", "Garden"), line("investigate", "morrigan"))
    app.tap("undo")
    assert app.keys("agree:") == ["agree:criminals"]
    app.tap("cancel")
    assert Pawn.MORRIGAN in match.view.used
    app.tap("undo")
    consent(app)
    assert Pawn.MORRIGAN not in match.view.used
    app.tap("undo")  # a plain move needs nobody's consent, and the note outlives it
    assert match.view.pawns[Pawn.GINKO] == "Forge"
    app.tap("log")
    assert app.shows("Both sides agreed to take back an investigation by Morrigan.")


def test_redo_is_in_the_menu(app):
    match = begin(app, *BOTH_HIDE, line("move", "ginko", "Garden"))
    for key in ("undo", "menu", "redo"):
        app.tap(key)
    assert match.view.pawns[Pawn.GINKO] == "Garden"


def test_a_last_roll_can_be_taken_back_before_the_route_is_shown(app):
    lines = (
        BOTH_HIDE[0],
        line("pass", "eva"),
        line("move", "ginko", "Elms"),
        line("fight", "ginko", target="eva", hits=3),
    )
    match = begin(app, *lines)
    assert not app.shows("Castle") and not app.has("board")
    app.tap("undo")
    consent(app)
    assert not match.view.over
    assert Pawn.DIABOLIK not in app.find("board").overlay.pawns


def test_a_drag_out_of_reach_names_the_rule_and_offers_a_correction(app):
    match = begin(app, *BOTH_HIDE)
    taps.drag(app, Pawn.AGENT1, "Docks")
    assert app.shows("cannot get from Mill to Docks")
    app.tap("confirm")
    assert match.view.pawns[Pawn.AGENT1] == "Docks"
    assert not match.view.used
    assert app.shows("Correction: Agent 1 is in Docks, not in Mill.")


def test_a_missed_road_is_added_to_the_game_and_to_the_saved_map(app):
    saved = maps.save(maps.Board(TOWN))
    match = begin(app, *BOTH_HIDE, saved_as=saved.id)
    for key in ("correct", "add-road", "road:purple"):
        app.tap(key)
    taps.touch(app, "Mill")
    taps.touch(app, "Docks")
    app.tap("confirm")
    assert maps.load(saved.id).city.roads[-1] == ("Mill", "Docks", "purple")
    taps.enter(app, line("move", "agent1", "Docks"))
    assert match.view.pawns[Pawn.AGENT1] == "Docks"


def test_a_road_that_is_dragged_from_a_pawn_that_hides_meanwhile_is_not_added(app):
    game = begin(app)
    tap(app, "correct", "add-road")
    finger = Finger(taps.where(app, Pawn.DIABOLIK))
    finger.slide(taps.where(app, "Kiln"))
    submit(game.match, Side.CRIMINALS, BOTH_HIDE[0])
    finger.lift()
    app.settle()
    assert game.view.city == TOWN and app.shows("That cannot be done just now.")


def test_a_missing_place_is_added_in_public_and_kept(app):
    saved = maps.save(maps.Board(listed_places(tuple(NAMES))))
    begin(app, board=saved.city, saved_as=saved.id)
    tap(app, "correct", "add-place")
    app.type("text", "Città", enter=True)
    app.tap("confirm")
    assert app.find("board").city.names[2:5] == ("Castle", "Città", "Docks")
    assert maps.load(saved.id).city == app.find("board").city


def test_a_covered_board_outlives_a_place_that_is_taken_back(app):
    begin(app, board=NAMES)
    tap(app, "correct", "add-place")
    app.type("text", "Città", enter=True)
    taps.open_view(app)
    taps.touch(app, "Città")
    app.picture()
    tap(app, "shut", "undo")
    consent(app)
    app.picture()
    taps.open_view(app)
    app.picture()
    assert "Città" not in app.find("board").city.names


def test_the_rule_that_applies_is_one_tap_away(app):
    begin(app)
    taps.open_view(app)
    app.tap("rule")
    assert app.shows("Hiding and sneaking")
    app.tap("ok")
    for each in BOTH_HIDE:
        taps.enter(app, each)
    app.tap("public")
    app.tap("rule")
    assert app.shows("Investigating and fighting")


def test_a_long_trail_scrolls_instead_of_shrinking(app):
    walk = ["Docks", "Harbour", "Garden", "Kiln", "Jetty", "Nook", "Mill"]
    rounds = [each for place in walk for each in (*POLICE_PASS, line("sneak", "diabolik", place), line("pass", "eva"))]
    begin(app, BOTH_HIDE[0], line("pass", "eva"), *rounds, options=Options(trail_slots=40))
    assert app.find("card:diabolik:7").width >= 64
    assert app.faults() == []


def test_playback_runs_by_itself_and_a_rematch_keeps_the_set_up(app):
    begin(app, *BOTH_HIDE, *POLICE_PASS, options=Options(danger=1), real_die=True)
    app.tap("playback")
    app.watch(2 * ending.STEP_SECONDS)
    assert app.shows("Eva goes in secret from Elms to Inn.")
    for key in ("back", "rematch", "swap", "start", "done"):
        app.tap(key)
    match = playing(app)
    assert match.view.setup.player_of(Pawn.EVA) == "Bo"
    assert (match.view.city, match.view.options.danger, match.seating.real_die) == (TOWN, 1, True)


@pytest.mark.parametrize("step", [line("move", "ginko", "Garden"), line("investigate", "ginko")], ids=str)
def test_undo_selects_the_police_pawn_whose_step_it_was(app, step):
    begin(app, *BOTH_HIDE, step)
    tap(app, "pawn:agent2", "undo")
    if app.keys("agree:"):
        consent(app)
    assert app.find("board").overlay.selected is Pawn.GINKO and app.find("pawn:ginko").selected


def test_undo_and_redo_select_the_pawn_across_phases_and_for_the_criminals(app):
    begin(app, line("move", "eva", "Inn"))
    taps.open_view(app)
    app.tap("undo")
    assert app.find("pawn:eva").selected
    begin(app, *BOTH_HIDE, *POLICE_PASS[1:], line("move", "ginko", "Garden"), POLICE_PASS[0])
    app.tap("undo")
    assert app.find("pawn:ginko").selected
    begin(app, *BOTH_HIDE, line("move", "ginko", "Garden"))
    tap(app, "undo", "pawn:agent2", "menu", "redo")
    assert app.find("pawn:ginko").selected


def test_a_double_tap_on_investigate_is_one_step(app):
    match = begin(app, *BOTH_HIDE, line("move", "ginko", "Garden"))
    app.tap("pawn:ginko")
    app.double_tap("investigate")
    assert [(event.do, event.pawn) for event in match.view.history.since(3)] == [("investigate", "ginko")]


def test_a_double_tap_on_the_second_hide_does_not_end_the_police_phase(app):
    match = begin(app, BOTH_HIDE[0], behind_screen=True)
    taps.open_view(app)
    taps.touch(app, "Inn")
    app.double_tap("hide")
    assert (match.view.round, match.view.side, match.view.used) == (1, Side.POLICE, {})


def test_quick_taps_that_are_meant_all_count(app):
    match = begin(app, *BOTH_HIDE, line("move", "ginko", "Garden"), line("move", "agent1", "Inn"))
    app.double_tap("undo")
    assert not match.view.used
    app.double_tap("zoom-in")
    assert app.find("board").viewport.zoom == pytest.approx(1.6**2)


def test_a_result_from_the_background_leaves_the_buttons_under_the_finger(app):
    match = begin(app, *BOTH_HIDE)
    kept = {key: app.find(key) for key in ("end-phase", "investigate-all", "pawn:ginko", "undo", "board", "log")}
    app.find("heat").action()
    finger = Finger(kept["investigate-all"].center)
    app.settle()
    assert app.find("board").overlay.heat and all(app.find(key) is widget for key, widget in kept.items())
    finger.lift()
    assert len(match.view.used) == 6


def test_each_tool_appears_when_it_is_first_of_use(app):
    tools = {"marks", "heat", "hint", "correct", "zoom-out", "swap", "pin"}
    app.tap("fuga")
    assert not tools & {*app.keys()}
    app.tap("start")
    assert not tools & {*app.keys()}
    app.tap("zoom-in")
    assert app.has("zoom-out")
    tap(app, "menu", "correct", "relocate")
    assert app.shows("Which police pawn stands somewhere else?")
    begin(app, *BOTH_HIDE)
    assert tools & {*app.keys()} == {"marks", "heat", "hint", "correct"}
