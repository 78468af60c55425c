from itertools import product

import pytest

from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import art, motion
from companion.games.fuga.demo import fuga_taps as taps
from companion.games.fuga.rules.options import Options, RuleSet, Tracking
from companion.games.fuga.rules.pieces import CRIMINALS, Action, Answer, Card, Event, Pawn
from companion.games.fuga.screens import effects, graphics
from companion.games.fuga.screens.effects import TrailUpdate
from companion.games.fuga.screens.status import Danger, SlotChange, changes
from tests.ui.fuga_helpers import BOTH_HIDE, NAMES, POLICE_PASS, begin, line, quick, secret_is_showing  # noqa: F401

D, E = CRIMINALS
UNTRACKED = Options(police=Tracking.UNTRACKED)
FREE = Options(police=Tracking.UNTRACKED, rules=RuleSet.FREE)
EVA_IN_GARDEN = BOTH_HIDE[0], line("hide", "eva", "Garden", via=[]), line("move", "ginko", "Garden")


@pytest.fixture
def heard(monkeypatch):
    heard = []
    monkeypatch.setattr(sounds, "play", lambda _settings, name, delay=0: heard.append((name, delay)))
    return heard


@pytest.fixture
def drawn(app, monkeypatch):
    """Gives where each moving pawn is painted on the board now."""
    calls = {}
    monkeypatch.setattr(graphics, "draw_moving_pawn", lambda pawn, point, *_args, **_more: calls.update({pawn: point}))

    def look():
        calls.clear()
        app.find("board").animation.draw()
        return dict(calls)

    return look


def all_that_the_table_gets(app, heard, moves, choices):
    """Its sounds, how long each motion has left, and frames, whenever the criminals' view has just closed."""
    got = []

    def look():
        got.append((list(heard), sorted(run.seconds - run.elapsed for run in motion.scheduler.runs.values())))
        for seconds in (0.1, 0.4):
            app.watch(seconds)
            got.append(app.picture().tobytes())

    app.hurried = True
    begin(app, **choices)
    heard.clear()
    app.hurried = False
    for move in moves:
        if not secret_is_showing(app):
            taps.open_view(app)
        taps.enter(app, move)
        if secret_is_showing(app):
            assert motion.moving(app.find("board").animation)
            assert choices.get("behind_screen") or not heard
        else:
            look()
    app.tap("shut" if secret_is_showing(app) else "public")
    look()
    return got


@pytest.mark.parametrize(
    ("choices", "sighted"),
    [
        ({}, True),
        ({"board": NAMES, "behind_screen": True}, True),
        ({"options": UNTRACKED}, False),
        ({"board": NAMES, "options": FREE}, False),
    ],
    ids=["map", "no map, screen", "untracked", "free track"],
)
def test_twin_games_move_and_sound_alike_however_long_the_secret_routes(app, heard, choices, sighted):
    near = line("hide", "diabolik", "Bridge"), line("hide", "eva", "Forge")
    far = (
        line("hide", "diabolik", "Docks"),
        line("hide", "eva", "Harbour", via=["Forge"] * ("board" in choices and sighted)),
    )
    one, other = (all_that_the_table_gets(app, heard, moves, choices) for moves in (near, far))
    assert heard[-1][0] == ("sighting" if sighted else "slip")
    moving, alike = one[-1] != one[-2], one == other
    assert moving and alike


@pytest.mark.parametrize("closing", ["lock", "pause"])
def test_nothing_of_the_criminals_view_still_moves_once_it_is_closed(app, drawn, closing):
    begin(app)
    taps.open_view(app)
    app.hurried = False
    taps.enter(app, BOTH_HIDE[0])
    app.watch(0.2)
    theirs = {owner for owner, _name in motion.scheduler.runs}
    assert len(theirs) >= 2
    app.tap("shut") if closing == "lock" else app.shell.pause()
    app.settle()
    assert not any(map(motion.moving, theirs))
    for _frame in range(3):
        assert drawn() == {D: app.find("board").stand("Abbey")}
        app.watch(0.2)


def test_a_pawn_keeps_to_its_roads_and_can_be_used_before_it_arrives(app, drawn, heard):
    match = begin(app, *BOTH_HIDE)
    board = app.find("board")
    app.hurried = False
    taps.enter(app, line("move", "ginko", "Harbour"))
    across = []
    while motion.moving(board.animation):
        x, y = drawn()[Pawn.GINKO]
        assert 0 <= y - board.stand("Forge")[1] <= board.painter.pawn_size / 3
        across.append(x)
        app.watch(0.1)
    assert across == sorted(set(across)) and across[0] == board.stand("Forge")[0] and len(across) > 4
    taps.enter(app, line("move", "morrigan", "Kiln"))
    app.tap("investigate")
    assert board.animation.away(Pawn.MORRIGAN) and match.timeline.last == line("investigate", "morrigan")
    assert [name for name, _delay in heard] == ["steps", "steps", "no-trace"]
    app.watch(1)
    assert not motion.moving()


def test_the_criminals_see_the_route_that_they_chose(app, drawn):
    begin(app)
    taps.open_view(app)
    for target in (E, "Garden"):
        taps.touch(app, target)
    app.tap("route")
    app.hurried = False
    app.tap("hide")
    motion.scheduler.advance(0.35)  # half way, where the direct road would be at the top of its one hop
    assert drawn()[E] == pytest.approx(app.find("board").stand("Forge"), abs=1)


def test_an_undo_stops_a_pawn_that_is_on_its_way(app, drawn):
    begin(app)
    taps.open_view(app)
    app.hurried = False
    taps.enter(app, BOTH_HIDE[0])
    assert D in drawn()
    app.tap("undo")
    assert not drawn()


def test_a_touch_goes_through_a_panel_and_clears_it(app, heard):
    begin(app, *EVA_IN_GARDEN)
    app.tap("pawn:ginko")
    app.hurried = False
    app.tap("investigate")
    app.watch(0.5)
    assert motion.moving(app.find("log")) and heard == [("found", 0)]
    taps.touch(app, Pawn.AGENT4)
    assert app.find("pawn:agent4").selected and not motion.moving(app.find("log"))


@pytest.mark.parametrize("real_die", [False, True])
def test_only_the_apps_own_die_is_rolled(app, heard, real_die):
    hunt = line("investigate", "ginko"), line("move", "agent3", "Garden")
    begin(app, *EVA_IN_GARDEN, *hunt, real_die=real_die, options=Options(die=(1,)))
    taps.enter(app, line("fight", "agent3", target="eva", hits=1))
    assert heard == ([("wound", 0)] if real_die else [("die", 0), ("wound", effects.ROLL_SECONDS)])


def test_with_reduced_motion_nothing_moves_and_the_page_keeps_its_panel(app):
    app.shell.settings.set(motion.REDUCE, True)
    app.shell.apply_settings()
    begin(app, BOTH_HIDE[0])
    taps.open_view(app)
    app.hurried = False
    taps.enter(app, line("hide", "eva", "Forge"))
    assert app.shows("Sighted!") and not motion.moving()
    app.tap("public")
    assert not motion.moving()


def test_a_full_trail_that_looks_the_same_afterwards_is_still_dealt_to(app):
    begin(app, *BOTH_HIDE, *POLICE_PASS, options=Options(trail_slots=1))
    taps.open_view(app)
    taps.enter(app, line("sneak", "diabolik", "Docks"))
    app.tap("shut")
    assert app.find("card:diabolik:0").change.dealt and app.find("card:eva:0").change == SlotChange()


def test_the_danger_marker_walks_from_where_this_seat_last_saw_it(app, heard):
    begin(app, *BOTH_HIDE)
    app.tap("end-phase")
    assert [name for name, _delay in heard] == ["danger"]
    app.hurried = False
    taps.open_view(app)
    marker = next(each for each in app.widgets() if isinstance(each, Danger))._marker
    levels = []
    for _frame in range(3):
        levels.append(marker.value)
        app.watch(0.6)
    assert app.shows("Danger 11") and 12 == levels[0] > levels[1] > levels[2] == 11


def test_what_happens_to_each_card_of_a_trail():
    back, stood_on, turned = Card(None, False, ()), Card(None, False, (E,)), Card("Inn", True, ())
    sneak, trace = Event(2, Action.SNEAK, E), Event(2, Action.INVESTIGATE, place="Inn", answer=Answer.TRACE)
    found = trace._replace(place="Mill", answer=Answer.FOUND, criminals=(E,))

    def after(event, before, now):
        return changes(E, now, TrailUpdate({E: before}, (event,)))

    assert after(trace, (back, stood_on), (turned, stood_on)) == [SlotChange(was=back), SlotChange()]
    assert after(sneak, (turned, stood_on), (back, stood_on)) == [
        SlotChange(shift=1, leaving=turned),
        SlotChange(dealt=True, stepping=(E,)),
    ]
    assert after(found, (back, stood_on), ()) == [
        SlotChange(leaving=back),
        SlotChange(leaving=stood_on, shown_as="Mill"),
    ]


def test_every_panel_has_its_picture_and_its_sound(app):
    begin(app)
    events = [Event(1, Action.SNEAK, pawn, places=("Inn",)) for pawn in CRIMINALS]
    events += [Event(1, Action.FIGHT, criminals=(pawn,), hits=hits) for pawn, hits in product(CRIMINALS, (0, 3))]
    casts = product((Answer.TRACE, Answer.FOUND), ((D,), (E,), CRIMINALS))
    events += [Event(1, Action.INVESTIGATE, answer=answer, criminals=cast) for answer, cast in casts]
    highlights = effects.highlights(events, taps.playing(app).view)
    assert {highlight.picture for highlight in highlights} == {path.stem for path in art.PICTURES.glob("comic-*")}
    assert all((sounds.FOLDER / f"{highlight.kind}.wav").is_file() for highlight in highlights)


def test_the_pawns_differ_in_outline_alone():
    outlines = [art.master(pawn).getchannel(3).resize((32, 32)).tobytes() for pawn in Pawn]
    for one, other in product(outlines, repeat=2):
        assert one is other or sum(abs(a - b) > 128 for a, b in zip(one, other, strict=True)) >= 32
