import threading

from companion.devices.speech import Voice
from companion.games.fuga import bots, deduction
from companion.games.fuga.demo import fuga_taps as taps
from companion.games.fuga.rules import legal, lines
from companion.games.fuga.rules.options import Options
from companion.games.fuga.rules.pieces import Colour, Pawn, Road, Side, Strength
from tests.ui.fuga_helpers import BOTH_HIDE, begin, line, quick  # noqa: F401

POLICE_BOT, CRIMINALS_BOT = {Side.POLICE: Strength.GREEDY}, {Side.CRIMINALS: Strength.GREEDY}


def test_a_solo_game_as_the_criminals_has_no_curtain(app):
    match = begin(app, computer=POLICE_BOT, options=Options(danger=5))
    while not match.view.over:
        assert not app.has("hold") and not app.has("hand-over")
        pawn = match.view.to_act[0]
        action = next(
            action for action in ("sneak", "hide", "move", "pass") if action in legal.actions(match.view, pawn)
        )
        places = legal.within_one_move(match.view, match.secrets().pawns[pawn])
        place = min(places, key=match.view.police_places.__contains__)
        taps.enter(app, line(action, pawn, None if action == "pass" else place))
    assert match.view.round > 1
    assert app.has("playback")


def test_a_solo_game_as_the_police_never_shows_the_criminals_view(app):
    match = begin(app, computer=CRIMINALS_BOT, options=Options(danger=5))
    while not match.view.over:
        assert not set(match.view.hidden) & set(app.find("board").overlay.pawns)
        keys = "computer-next", *app.keys("fight:"), "investigate-all", "end-phase"
        app.tap(next(filter(app.has, keys)))
    assert match.view.round > 1
    assert app.has("playback")


def test_the_menu_offers_no_look_at_the_computers_secret(app):
    begin(app, computer=CRIMINALS_BOT)
    app.tap("menu")
    assert app.has("leave") and not app.has("curtain")


def test_moves_are_announced_one_by_one_or_all_at_once(app):
    match = begin(app, *BOTH_HIDE, computer=POLICE_BOT, announced=True)

    def deeds():
        return sum(event.do != "pass" for event in match.view.history.since(2))

    assert deeds() == 1
    app.tap("computer-next")
    assert deeds() == 2
    app.tap("computer-rest")
    assert match.view.round == 2 or match.view.over


def test_thinking_is_off_the_ui_thread_and_a_stale_answer_is_dropped(app, monkeypatch):
    go_on, threads, think = threading.Event(), [], bots.whole_phase

    def slowly(*arguments):
        threads.append(threading.current_thread())
        go_on.wait(30)
        return think(*arguments)

    monkeypatch.setattr(bots, "whole_phase", slowly)
    match = begin(app, BOTH_HIDE[0], computer=POLICE_BOT)
    taps.playing(app).submit(BOTH_HIDE[1])
    app.wait(lambda: threads)
    assert app.shows("The police are thinking")
    app.find("undo").action()
    go_on.set()
    app.settle()
    assert threads[0] is not threading.main_thread()
    assert match.timeline.played() == [BOTH_HIDE[0]]


def test_undo_goes_back_past_the_computers_moves(app):
    match = begin(app, *BOTH_HIDE, computer=POLICE_BOT, announced=True)
    app.tap("computer-next")
    app.tap("undo")
    if app.has("agree:criminals"):
        app.tap("agree:criminals")
    assert match.view.to_act == (Pawn.EVA,)
    assert app.has("pass")


def test_the_heat_map_is_off_until_it_is_switched_on(app):
    match = begin(app, *BOTH_HIDE)
    assert not app.find("board").overlay.heat
    app.tap("heat")
    heat = app.find("board").overlay.heat
    assert {pawn: sorted(places) for pawn, places in heat.items()} == deduction.possible(match.view)


def test_the_heat_map_outlives_a_place_that_is_taken_back(app, monkeypatch):
    quay = lines.add_place("Quay", (0.5, 0.05), Road("Quay", "Abbey", Colour.BLUE))
    begin(app, BOTH_HIDE[1], quay | {"by": "criminals"}, BOTH_HIDE[0])
    app.tap("heat")
    assert "Quay" in app.find("board").overlay.heat[Pawn.DIABOLIK]
    monkeypatch.setattr(app.shell, "work", lambda _job, _done: None)  # the new heat map is still being worked out
    app.tap("menu", "curtain")
    taps.hold(app)
    app.tap("undo", "undo", "shut")
    app.picture()
    assert "Quay" not in app.find("board").city.names


def test_criminals_see_what_the_police_could_know_before_they_choose(app):
    match = begin(app)
    taps.open_view(app)
    app.tap("heat")
    taps.touch(app, "Castle")
    foreseen = sorted(app.find("board").overlay.heat[Pawn.DIABOLIK])
    assert app.shows(f"The police could narrow Diabolik down to {len(foreseen)} places.")
    app.tap("hide")
    assert foreseen == deduction.possible(match.view)[Pawn.DIABOLIK]


def test_a_hint_sets_a_move_up_without_playing_it(app, monkeypatch):
    monkeypatch.setattr(bots, "next_line", lambda *_arguments: line("hide", "eva", "Garden", via=["Forge"]))
    match = begin(app)
    taps.open_view(app)
    app.tap("hint")
    assert app.shows("Hint: hide Eva in Garden.") and not match.view.history
    app.tap("hide")
    assert match.timeline.last == line("hide", "eva", "Garden", via=["Forge"])


def test_the_police_get_a_hint(app):
    match = begin(app, *BOTH_HIDE)
    app.tap("hint")
    assert app.shows("Hint: ") and len(match.view.history) == 2
    assert app.find("board").overlay.selected in match.view.to_act


def test_one_stroke_moves_and_investigates_and_the_true_route_has_its_turning_points(app):
    match = begin(app, *BOTH_HIDE, computer=CRIMINALS_BOT)
    taps.drag(app, Pawn.GINKO, "Bridge")
    taps.hold_place(app, "Mill")
    assert match.view.used == {"ginko": ("move", "investigate"), "agent1": ("investigate",)}
    for key in ("end-phase", "menu", "concede", "confirm", "playback", "turning"):
        app.tap(key)
    assert app.shows("was lost in round") and app.find("board").overlay.heat and app.faults() == []


def test_the_voice_says_public_news_by_the_names_of_places(app, monkeypatch):
    said = []
    monkeypatch.setattr(Voice, "say", lambda _voice, text, _language: said.append(text))
    begin(app, *BOTH_HIDE, computer=CRIMINALS_BOT)
    taps.drag(app, Pawn.GINKO, "Bridge")
    app.shell.settings.remember("voice_off", True)
    taps.hold_place(app, "Mill")
    assert said == ["Ginko investigates Bridge: no trace."]
