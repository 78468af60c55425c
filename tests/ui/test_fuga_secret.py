import zipfile
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from companion.demo.driver import Finger
from companion.frontends import plugins
from companion.games.fuga import match as fuga_match
from companion.games.fuga import seating
from companion.games.fuga.demo import fuga_taps as taps
from companion.games.fuga.game import RULES
from companion.games.fuga.rules import legal, lines, secret
from companion.games.fuga.rules.pieces import Action, Pawn, Side
from companion.games.fuga.rules.state import criminals_view, police_view
from companion.games.fuga.screens import curtain
from companion.games.fuga.seats import Command
from companion.match.seats import Undo
from tests.match.helpers import submit
from tests.thieves.helpers import full_disk
from tests.ui.fuga_helpers import (  # noqa: F401
    BOTH_HIDE,
    NAMES,
    TOWN,
    begin,
    consent,
    header,
    line,
    playing,
    quick,
    secret_is_showing,
    tap,
)


def test_only_a_long_press_lifts_the_curtain(app, monkeypatch):
    monkeypatch.setattr(curtain, "HOLD_SECONDS", 0.2)
    begin(app)
    app.tap("hand-over")
    for _tap in range(5):
        app.tap("hold")
    finger = Finger(app.find("hold").center)
    finger.slide((5, 5))
    app.wait(lambda: not app.find("hold").pressed)
    finger.lift()
    assert app.has("hold") and not app.has("board")
    taps.hold(app)
    assert secret_is_showing(app)


def test_the_view_closes_on_hand_over(app):
    begin(app)
    taps.open_view(app)
    for each in BOTH_HIDE:
        taps.enter(app, each)
    assert app.shows("Pass the tablet to Bo") and not app.has("board")
    app.tap("public")
    assert not secret_is_showing(app) and not app.shows("Castle")


def test_the_hand_back_ends_with_a_phase_that_the_police_play_on_phones(app):
    game = begin(app, BOTH_HIDE[0])
    taps.open_view(app)
    taps.enter(app, BOTH_HIDE[1])
    submit(game.match, Side.POLICE, Command.END_PHASE)
    app.settle()
    assert app.shows("Pass the tablet to Ada") and app.has("hold")


@pytest.mark.parametrize("behind_screen", [False, True])
def test_a_card_for_the_table_goes_when_its_step_is_taken_back(app, behind_screen):
    game = begin(app, BOTH_HIDE[0], behind_screen=behind_screen)
    taps.open_view(app)
    taps.enter(app, line("hide", "eva", "Forge"))
    assert app.shows("sighted in Forge") and not app.has("board")
    submit(game.match, Side.POLICE, Undo())
    app.settle()
    consent(app)
    assert app.has("board") and not secret_is_showing(app)


def test_the_pin_is_asked_for_and_never_stored(app, home):
    for key in ("fuga", "table", "pin", *(f"digit:{digit}" for digit in "7391"), "done", "start"):
        app.tap(key)
    stored = "".join(path.read_text() for path in home.rglob("*.json*") if path.is_file())
    assert "7391" not in stored.replace(playing(app).seating.pin, "")
    taps.open_view(app, "7390")
    assert app.shows("That is not the PIN.") and not app.has("board")
    for digit in "7391":
        app.tap(f"digit:{digit}")
    assert secret_is_showing(app)


def type_pin(app, pin="1234"):
    tap(app, *(f"digit:{digit}" for digit in pin))


def test_the_police_cannot_lift_the_pin(app):
    begin(app, BOTH_HIDE[0], pin=seating.sealed("1234"))
    taps.open_view(app)
    app.tap("forgot")
    assert app.shows("Only a phone at the criminals’ seat can lift the PIN")
    tap(app, "ok", "public")
    taps.open_view(app)
    assert not secret_is_showing(app)


def test_the_criminals_consent_takes_their_pin_and_the_log_tells_of_it(app):
    match = begin(app, *BOTH_HIDE, pin=seating.sealed("1234"))
    tap(app, "undo", "agree:criminals")
    type_pin(app, "4321")
    assert app.shows("That is not the PIN.") and len(match.view.hidden) == 2
    type_pin(app)
    assert match.view.hidden == (Pawn.DIABOLIK,) and not app.shell.dialogs
    tap(app, "menu", "log")
    assert app.shows("Both sides agreed to take back a step by Eva.")


def test_trying_again_after_a_full_disk_gives_the_whole_pin(app):
    match = begin(app, *BOTH_HIDE, pin=seating.sealed("1234"))
    tap(app, "undo", "agree:criminals")
    with full_disk():
        type_pin(app)
    app.tap("confirm")
    assert match.view.hidden == (Pawn.DIABOLIK,) and not app.shell.dialogs


def test_a_set_up_that_is_refused_after_the_pin_was_chosen_says_why(app):
    begin(app, {"do": "concede", "by": "police"}, board=replace(TOWN, invented=True), pin=seating.sealed("1234"))
    tap(app, "rematch", "swap")
    taps.name_player(app, "add:criminals", "Cy")
    tap(app, "share:criminals", "eva:0", "ok", "start")
    type_pin(app)
    assert app.shows("Cy has no pawn to play.")


def test_the_card_for_the_table_leads_back_only_through_the_pin(app):
    begin(app, *BOTH_HIDE, behind_screen=True, pin=seating.sealed("1234"))
    app.tap("reopen")
    taps.open_view(app, "1234")
    tap(app, "pawn:ginko", "investigate")
    assert app.shows("Safe to show the table")
    taps.hold(app)
    assert not secret_is_showing(app)
    type_pin(app)
    assert secret_is_showing(app)


@pytest.mark.parametrize("look", ["playback", "history"])
def test_a_game_whose_route_has_been_shown_cannot_go_on(app, look):
    match = begin(app, *BOTH_HIDE)
    tap(app, "menu", "concede", "confirm")
    assert app.has("undo")
    if look == "history":
        tap(app, "back", "history", f"game:{match.path.name}", "replay")
    else:
        app.tap(look)
        app.back()
        assert not app.has("undo")
    app.shell.home()
    tap(app, "history", f"game:{match.path.name}", "resume")
    assert app.has("playback") and not app.has("undo")


def test_a_game_with_a_pin_is_in_no_backup_while_it_can_go_on(app, tmp_path):
    def backed_up():
        tap(app, "settings", "back_up", "save")
        (saved,) = tmp_path.glob("*.zip")
        with zipfile.ZipFile(saved) as archive:
            names = archive.namelist()
        saved.unlink()
        return f"data/games/{match.path.name}" in names

    app.shell.settings.remember("folder", str(tmp_path))
    match = begin(app, *BOTH_HIDE, pin=seating.sealed("1234"))
    app.tap("menu")
    assert not backed_up() and app.shows("1 unfinished game has a PIN, and is left out")
    tap(app, "ok", "back", "menu", "concede", "confirm", "back")
    assert backed_up()
    tap(app, "back", "history", f"game:{match.path.name}", "resume")
    assert not app.has("undo")


@pytest.mark.parametrize("way", [(), ("back", "history", "game"), ("back", "history", "game", "replay")])
def test_a_rematch_keeps_the_pin(app, way):
    match = begin(app, *BOTH_HIDE, {"do": "concede", "by": "police"}, pin=seating.sealed("1234"))
    tap(app, *(f"game:{match.path.name}" if key == "game" else key for key in way), "rematch", "start", "done")
    taps.open_view(app)
    assert not secret_is_showing(app)
    type_pin(app)
    assert secret_is_showing(app)


@pytest.mark.parametrize("way", [(), ("back", "history", "game"), ("back", "history", "game", "replay")])
def test_a_rematch_has_no_pin_that_was_lifted(app, way):
    lifted = {"do": "note", "notes": {"pin_lifted": True}}
    match = begin(app, *BOTH_HIDE, lifted, {"do": "concede", "by": "police"}, pin=seating.sealed("1234"))
    tap(app, *(f"game:{match.path.name}" if key == "game" else key for key in way), "rematch", "start", "done")
    taps.open_view(app)
    assert secret_is_showing(app)


def test_wrong_pins_bring_a_growing_wait_that_leaving_the_game_does_not_end(app, monkeypatch):
    now = [1_800_000_000]
    monkeypatch.setattr(fuga_match, "time", SimpleNamespace(time=lambda: now[0]))
    match = begin(app, pin=seating.sealed("1234"))
    taps.open_view(app, "0000" * 3 + "1234")
    assert app.shows("Try again in 10 seconds.")
    now[0] += 10
    type_pin(app, "0001")
    app.shell.home()
    plugins.resume(app.shell, match.path)
    app.settle()
    taps.open_view(app, "1234")
    assert app.shows("Try again in 20 seconds.") and not app.has("board")
    now[0] += 20
    type_pin(app)
    app.tap("shut")
    taps.open_view(app, "0000" + "1234")
    assert secret_is_showing(app)


def test_other_criminals_and_the_next_game_are_asked_for_a_pin_of_their_own(app):
    begin(app, *BOTH_HIDE, {"do": "concede", "by": "police"}, pin=seating.sealed("1234"))
    tap(app, "rematch", "swap", "start")
    type_pin(app, "5678")
    app.tap("done")
    taps.open_view(app, "5678")
    assert secret_is_showing(app)
    app.shell.home()
    tap(app, "fuga", "start")
    assert app.shows("Criminals, choose four digits")


def test_idleness_closes_the_view_and_keeps_a_half_entered_route(app, monkeypatch):
    match = begin(app)
    taps.open_view(app)
    taps.touch(app, Pawn.EVA)
    taps.touch(app, "Garden")
    app.tap("route")
    monkeypatch.setattr(curtain, "IDLE_SECONDS", 0.05)
    app.tap("rule")
    app.wait(lambda: app.has("hold"))
    assert not app.shell.dialogs and not app.shows("Forge")
    monkeypatch.setattr(curtain, "IDLE_SECONDS", 90)
    taps.hold(app)
    app.tap("hide")
    assert match.timeline.last == line("hide", "eva", "Garden", via=["Forge"])


@pytest.mark.parametrize("behind_screen", [False, True])
def test_a_pause_closes_the_view(app, behind_screen):
    begin(app, BOTH_HIDE[0], behind_screen=behind_screen)
    taps.open_view(app)
    assert app.shows("Castle")
    app.shell.pause()
    assert not secret_is_showing(app) and not app.shows("Castle")


@pytest.mark.parametrize("behind_screen", [False, True])
def test_a_resumed_game_opens_on_the_public_view(app, behind_screen):
    match = begin(app, behind_screen=behind_screen)
    taps.open_view(app)
    taps.enter(app, BOTH_HIDE[0])
    app.tap("menu")
    app.tap("leave")
    plugins.resume(app.shell, match.path)
    app.settle()
    assert app.has("hand-over") and not app.shows("Castle")
    assert Pawn.DIABOLIK not in app.find("board").overlay.pawns


def test_behind_the_screen_police_are_dragged_and_answers_come_on_a_card(app):
    match = begin(app, behind_screen=True)
    taps.open_view(app)
    for each in BOTH_HIDE:
        taps.enter(app, each)
    assert secret_is_showing(app)
    taps.drag(app, Pawn.GINKO, "Garden")
    assert match.view.pawns[Pawn.GINKO] == "Garden"
    app.tap("investigate")
    assert app.shows("Ginko investigates Garden: no trace.")
    assert not app.has("board") and not app.shows("Castle")
    app.tap("public")
    app.tap("reopen")
    taps.hold(app)
    app.tap("end-phase")
    assert secret_is_showing(app)
    taps.enter(app, line("sneak", "diabolik", "Kiln"))
    assert app.shows("Diabolik sneaks, and is sighted in Garden.")
    assert not app.has("board") and not app.shows("Kiln")


SIGHTED = line("hide", "diabolik", "Forge", via=[])


def test_a_sighted_move_is_undone_in_the_criminals_view_without_telling_anybody(app):
    match = begin(app)
    taps.open_view(app)
    taps.enter(app, SIGHTED)
    app.tap("undo")
    assert secret_is_showing(app) and not match.view.hidden
    tap(app, "shut", "log")
    assert not app.shows("sight")


@pytest.mark.parametrize("behind_screen", [False, True])
def test_a_question_for_both_sides_has_no_secret_behind_it(app, behind_screen):
    match = begin(app, BOTH_HIDE[0], line("hide", "eva", "Garden", via=["Forge"]), behind_screen=behind_screen)
    tap(app, "menu", "curtain")
    taps.hold(app)
    app.tap("undo")
    assert app.has("agree:police") and taps.playing(app).view.secrets is None
    assert not app.shows("Castle") and not app.shows("Garden") and not app.has("board")
    consent(app)
    assert match.view.hidden == (Pawn.DIABOLIK,) and app.has("hold")


def test_the_police_cannot_tap_the_criminals_moves_away(app):
    match = begin(app, *BOTH_HIDE)
    app.double_tap("undo")
    app.back()
    assert len(match.view.hidden) == 2 and app.has("end-phase")


def secret_moves(state, pawn):
    view = criminals_view(state)
    for place in legal.within_one_move(view.public, view.pawns[pawn]):
        ways = secret.ways(view, pawn, place)
        yield lines.secret_move(view.public, pawn, place, ways[0].via if ways else ())


def twin_games(board, random, rounds=2):
    """Two lists of lines that the police cannot tell apart, in which every secret move differs."""
    while True:
        states, games = [RULES.start(header(board))] * 2, ([], [])
        while (view := police_view(states[0])).round <= rounds:
            pawn = view.to_act[0]
            if pawn.side is Side.CRIMINALS:
                one, other = (
                    [(move, police_view(RULES.apply(state, move))) for move in secret_moves(state, pawn)]
                    if {Action.HIDE, Action.SNEAK} & set(legal.actions(view, pawn))
                    else []
                    for state in states
                )
                pairs = [(a, b) for a, seen in one for b, alike in other if a["to"] != b["to"] and seen == alike]
            elif view.used:
                pairs = [
                    (each, each)
                    for each in ([lines.pass_turn(pawn)] if pawn is not Pawn.GINKO else [lines.investigate(pawn)])
                ]
            else:
                pairs = [(lines.move(pawn, to),) * 2 for to in legal.within_one_move(view, view.pawns[pawn])]
            if not pairs:
                break
            pair = random.choice(pairs)
            states = [RULES.apply(state, each) for state, each in zip(states, pair, strict=True)]
            if police_view(states[0]) != police_view(states[1]):
                break
            for game, each in zip(games, pair, strict=True):
                game.append(each)
        else:
            return games


def public_screens(app, board, game, behind_screen):
    """Plays a game by taps, fiddling with the criminals' view, and gives all that the table could see of it."""
    seen = []

    def look():
        assert not secret_is_showing(app)
        seen.append((app.texts(), app.keys(), app.picture().tobytes()))
        app.shell.clear_toast()  # it would otherwise leave by the wall clock

    match = begin(app, board=board, behind_screen=behind_screen)
    for each in game:
        if each["do"] == "pass" and match.view.side is Side.CRIMINALS:
            continue
        if (behind_screen or match.view.side is Side.CRIMINALS) and not secret_is_showing(app):
            taps.open_view(app)
        if each["do"] == "pass":
            app.tap("end-phase")
            continue
        if app.has("zoom-in") and each["do"] == "sneak":
            app.tap("zoom-in")
        taps.enter(app, each)
        if not secret_is_showing(app) and each["do"] != "move":
            look()
            if not behind_screen and app.has("public"):
                app.tap("public")
    if behind_screen:
        app.tap("shut")
    else:
        look()
        app.tap("public")
    app.tap("undo")
    look()
    for keys in (["pawn:agent2"], ["heat"], ["hint"], ["log"], ["menu"], ["correct", "relocate", "pawn:ginko"]):
        if app.has(keys[0]):
            for key in keys:
                app.tap(key)
            look()
            if app.shell.dialogs:
                app.back()
    return seen, match.secrets().pawns


@pytest.mark.parametrize(
    ("board", "behind_screen", "seed"),
    [(TOWN, False, 1), (TOWN, True, 2), (NAMES, False, 3), (NAMES, True, 4)],
    ids=["map", "map, screen", "no map", "no map, screen"],
)
def test_twin_games_show_the_table_the_same_text_and_pixels(app, board, behind_screen, seed):
    looks = []
    for game in twin_games(board, Random(seed)):
        looks.append(public_screens(app, board, game, behind_screen))
    (one, here), (other, there) = looks
    assert here != there
    assert len(one) == len(other) >= 7
    for (texts, keys, pixels), (other_texts, other_keys, other_pixels) in zip(one, other, strict=True):
        assert (texts, keys) == (other_texts, other_keys)
        same = pixels == other_pixels
        assert same, texts
