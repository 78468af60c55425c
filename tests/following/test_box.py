"""The box, as a dock follows it with a camera and without one."""

import json
from random import Random

import pytest

from benchmarks import films
from benchmarks.decoder import noisy_game, with_a_dock_alone
from benchmarks.script import Reach, Script
from companion.core.errors import Malformed
from companion.devices.dock.events import Closed, Lifted, Missed, Placed, Twisted, Unsure
from companion.devices.dock.sensors import Beam, Magnet
from companion.games.thieves.camera.film import FilmedGame, felt_in
from companion.games.thieves.match import ThievesMatch, view_of_record
from companion.games.thieves.rules import inside, lines, moves
from companion.games.thieves.rules.box import FRESH_BOX
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import RED, Gems
from companion.games.thieves.rules.setup import Depth
from companion.match.seats import Undo
from companion.records import reader
from tests.dock.physical import PhysicalBox
from tests.following.helpers import FAKES, NAMES, Table
from tests.match.helpers import at_once
from tests.thieves.helpers import full_disk

SIDES = {side[0]: side for side in ("north", "east", "south", "west")}
FLIP = Lifted(Magnet("north-east", "north")), Placed(Magnet("south-east", "south"))


def beam(drawer):
    return Beam(int(drawer[0]), SIDES[drawer[1]])


class Docked(Table):
    """Ada has stocked 1e, Bo 2e and Cy 3e, unless others are named."""

    def __init__(self, camera=True, stocked=("1e", "2e", "3e")):
        header = lines.header(NAMES, Depth.HANDS_FREE, FAKES, camera=camera)
        self.camera = camera
        super().__init__(match=ThievesMatch.start(header, at_once))
        for seat, drawer in enumerate(stocked):
            self.opens(seat, drawer)

    def look(self):
        super().look() if self.camera else self.dark(0.25)

    def opens(self, seat, drawer, fell=False):
        self.act(Reach(seat, felt=(Closed(beam(drawer), fell),)))
        self.wait(2)

    def feels(self, *events):
        for event in events:
            self.match.observe(event)
        self.wait(1)

    def plays(self, *roles):
        for name, role in zip(NAMES, roles, strict=False):
            self.tap({"do": "card", "player": name, "role": role})

    @property
    def state(self):
        return reader.read(self.match.path).replay().state

    def box(self):
        return list(inside.report(self.state))


@pytest.fixture
def table():
    table = Docked()
    yield table
    table.match.close()


@pytest.fixture
def alone():
    table = Docked(camera=False)
    yield table
    table.match.close()


@pytest.mark.parametrize(("taken", "turn"), [(4, "cw"), (0, "ccw")])
def test_what_a_thief_takes_settles_a_twist_and_nothing_is_asked(table, taken, turn):
    table.feels(Twisted(1))
    table.show("thief", "detective", "detective")
    table.opens(0, "1s")
    table.add("Ada", "black", taken, seconds=3)
    table.clear()
    assert table.box()[3:] == [
        {"do": "twist", "levels": 1, "turn": turn},
        {"do": "open", "player": "Ada", "level": 1, "side": "south"},
    ]
    assert not any(update.after.game.question for update in table.updates)


def test_the_xray_marks_what_was_never_settled_and_only_then_is_the_box_shown(table):
    table.feels(Twisted(2))
    table.show("thief", "detective", "detective")
    table.opens(0, "3e")
    table.add("Ada", "black", 4, seconds=3)
    table.clear()
    assert "box" not in table.report() and not table.view.xray
    table.tap({"do": "end"})
    assert table.box()[3] == {"do": "twist", "levels": 2, "turn": None}
    assert [bool(frame.unsettled) for frame in table.view.xray] == [False, False, True, False, False]
    assert sum(drawer["upper"]["gems"]["diamond"] for drawer in table.report()["box"]) == 8


@pytest.mark.parametrize(("docked", "counted"), [(True, 4), (False, 3)])
def test_knowing_the_box_makes_a_count_surer(docked, counted):
    table = Docked(stocked=("1e", "2e", "3e") * docked)
    table.show("thief", "detective", "detective")
    if docked:
        table.opens(0, "2e")
    table.put(("Ada", "black"), Gems(3), 3, {Gems(4): 0.25})
    table.clear()
    assert table.view.players[0].black == Gems(counted)
    table.match.close()


@pytest.mark.parametrize(
    ("roles", "turns", "fouls"),
    [
        (("thief", "master_thief", "detective"), [(0, "1w"), (1, "2w")], []),
        (("thief", "master_thief", "detective"), [(0, "1w"), (0, "1w"), (1, "2w")], []),
        (("thief", "master_thief", "detective"), [(0, "1w"), (0, "3w"), (1, "2w")], [("Ada", "second_drawer")]),
        (("thief", "master_thief", "detective"), [(0, "1w"), (2, "3w"), (1, "2w")], [("Cy", "detective")]),
        (("thief", "master_thief", "detective"), [(1, "2w"), (0, "1w")], [("Bo", "order")]),
        (("thief", "thief", "detective"), [(1, "2w"), (0, "1w")], []),
        (("thief", "master_thief", "detective"), [(0, "1w"), 1, 2, (1, "2w")], [("Ada", "twists")]),
        (("thief", "master_thief", "detective"), [(0, "1w"), 1, (1, "2w"), 2], []),
        (("thief", "master_thief", "detective"), [(0, "1w"), 1, 2], []),  # it missed Bo's opening
    ],
)
def test_it_calls_what_only_the_two_together_can_see(table, roles, turns, fouls):
    table.show(*roles)
    for turn in turns:
        table.feels(Twisted(turn)) if isinstance(turn, int) else table.opens(*turn)
    table.wait(8)
    table.clear()
    assert table.fouls() == fouls


@pytest.mark.parametrize(("role", "colour", "gems"), [("jeweller", "white", -1), ("thief", "black", 1)])
@pytest.mark.parametrize("fell", [True, False])
def test_a_taking_or_a_fake_after_a_drop_is_called(table, role, colour, gems, fell):
    table.feels(*FLIP)
    table.show(role, "master_thief", "master_thief")
    table.opens(0, "1e", fell)
    table.put(RED, Gems(4 * fell), 3)
    table.add("Ada", colour, gems, seconds=3)
    table.opens(1, "1n")
    table.opens(2, "1n")
    table.clear()
    assert table.fouls() == [("Ada", "after_a_drop")] * fell


@pytest.mark.parametrize("camera", [True, False])
def test_twin_games_with_other_gems_in_the_box_look_and_sound_the_same(camera):
    """The stocks that nobody opens lie elsewhere, and one is just where the other twist would have led."""

    def shown(stocked):
        table = Docked(camera, stocked)
        table.updates.clear()
        table.feels(Twisted(2))
        table.show("thief", "jeweller", "detective") if camera else table.plays("thief", "jeweller", "detective")
        table.opens(1, "3n")
        table.add("Bo", "white", -1, seconds=3)
        table.opens(0, "1s")
        table.add("Ada", "black", 4, seconds=3)
        table.clear()
        table.match.close()
        return [(update.after.game, update.after.exchange, update.events) for update in table.updates]

    assert shown(("1e", "2e", "3e")) == shown(("1e", "2n", "3w")) != []


def test_the_counts_that_are_offered_do_not_tell_what_another_drawer_holds():
    def offered(stocked):
        table = Docked(False, stocked)
        table.feels(Twisted(1))
        table.plays("thief", "detective", "detective")
        table.opens(0, "1s")
        table.match.close()
        return table.view.sensors.doubts, table.view.players[0].black

    assert offered(("1e", "2e", "3e")) == offered(("1e", "1w", "1w"))
    assert offered(("1e", "2e", "3e"))[1] == Gems()


def test_the_count_on_the_scoreboard_is_among_those_offered():
    table = Docked(False, ("1e", "1e", "3e"))
    table.plays("thief", "detective", "detective")
    table.opens(0, "1e")
    table.tap({"do": "end"})
    table.match.close()
    (doubt,) = (each for each in table.view.sensors.doubts if each.cushion == ("Ada", "black"))
    assert table.view.players[0].black == doubt.counts[0] == Gems(8)


def test_a_dock_alone_asks_only_where_the_stories_differ(alone):
    alone.feels(Twisted(1))
    alone.plays("thief", "thief", "detective")
    alone.opens(0, "3w")
    alone.opens(1, "2w")
    assert (alone.view.round, alone.view.question) == (2, None)
    alone.plays("detective", "detective", "thief")
    alone.opens(2, "1s")
    assert alone.view.question.cushions == (("Cy", "black"),)
    alone.choose("count:4")
    assert alone.view.question is None and alone.box()[3]["turn"] == "cw"


def test_undo_takes_back_an_opening_that_was_no_turn(alone):
    alone.plays("thief", "detective", "detective")
    alone.opens(0, "2e")
    assert alone.view.players[0].black == Gems(4)
    while alone.state.openings(1):
        alone.tap(Undo())
        alone.wait(2)
    alone.opens(0, "2w")
    assert (alone.view.round, alone.view.players[0].black) == (2, Gems())


def test_hiding_the_rubies_is_not_taken_for_stocking():
    table = Docked(False, ("1s", "2s", "3s"))
    table.feels(*FLIP)
    for drawer in ("1s", "2s", "3s", "1e", "2e", "3e"):
        table.opens(0, drawer)
    table.wait(15)
    table.plays("thief", "detective", "detective")
    table.opens(0, "2e")
    table.match.close()
    assert table.view.players[0].black == Gems(4) or table.view.question


def test_an_unsure_opening_is_settled_by_its_gems(table):
    table.show("thief", "detective", "detective")
    table.act(Reach(0, felt=(Unsure((beam("1n"), beam("1e")), False),)))
    table.add("Ada", "black", 4, seconds=4)
    table.clear()
    assert table.box()[-1]["side"] == "east"


def test_a_missed_opening_is_made_up_for_and_is_not_reported_as_felt(table):
    table.show("thief", "detective", "detective")
    table.feels(Missed("restart"))
    table.add("Ada", "black", 4, seconds=4)
    table.clear()
    table.tap({"do": "end"})
    assert len(table.box()) == 3 and "guess" in str(table.view.xray[3].unsettled[0])


def test_the_dock_keeps_the_score_while_the_camera_is_away_and_the_camera_joins_in_again(table):
    table.camera = False
    table.wait(6)
    table.plays("thief", "detective", "detective")
    table.opens(0, "2e")
    table.add("Ada", "black", 4)
    assert (table.view.round, table.view.players[0].black) == (2, Gems(4))
    table.camera = True
    table.wait(6)
    table.show("detective", "thief", "master_thief", seconds=3)
    table.opens(1, "1e")
    table.add("Bo", "black", 4, seconds=3)
    table.opens(2, "1w")
    table.clear()
    assert [player.black.total for player in table.view.players] == [4, 4, 0] and not table.fouls()


def test_a_full_disk_loses_no_opening(alone):
    alone.plays("thief", "detective", "detective")
    with full_disk():
        alone.opens(0, "2e")
        assert alone.view.sensors.unsaved
    alone.wait(1)
    assert alone.view.players[0].black == Gems(4)


def test_the_magnets_tell_how_the_box_stands_after_any_handling_but_for_the_twists():
    """With no twist, only the first flip's axis is open."""
    dice, physical, state = Random(1), PhysicalBox(), RULES.start(lines.header(NAMES, Depth.HANDS_FREE))
    for drawer in ("1e", "1e", "1e"):
        state = RULES.apply(state, {"do": "opened", "drawers": [beam(drawer)._asdict()], "fell": False})
    true = inside.followed(state).best.box
    for move in (dice.choice((*moves.FLIPS, *moves.BOX_TURNS)) for _move in range(30)):
        before, line = physical.corner, moves.written(move)
        physical.handle(line)
        true = moves.handled(true, move)
        state = RULES.apply(state, {"do": "moved", "from": before, "to": physical.corner, "flipped": "axis" in line})
        likely = [story.box for story, chance in inside.followed(state).beam if chance > 0.01]
        assert true in likely and len(likely) <= 2 and true != FRESH_BOX


@pytest.mark.parametrize("dock", ["sound", "faulty"])
def test_noisy_games_are_followed_with_their_box(dock):
    total = films.Counter()
    for seed in (3, 7, 8, 9):
        script, sights, felt = noisy_game(seed, dock)
        game = FilmedGame(lines.header(script.names, Depth.HANDS_FREE, script.fakes), sights, felt)
        total.update(films.score(script.truth() | {"seconds": 0}, game.report()))
    assert not total["sure_and_wrong"] and total["deeds_right"] > 0.95 * total["deeds"]
    assert total["claims_right"] >= total["claimed"] - 1 > 0


@pytest.mark.parametrize("seed", range(4))
def test_a_dock_alone_reaches_the_true_score(seed):
    assert with_a_dock_alone(Script(NAMES, FAKES, seed, handles=True))["scores"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"events": [{"event": "lifted"}]}', "--times"),
        ('{"events": [{"event": "closed", "level": 4, "side": "east", "fell": false, "ms": 1}]}', "level"),
        ('{"events": [{"event": "unsure", "candidates": [[1]], "ms": 1}]}', "candidates"),
        ('{"events": [{"event": "twisted", "levels": 1, "ms": "soon"}]}', "ms"),
        ('{"file": "a.jsonl"}', "events"),
    ],
)
def test_a_bad_dock_file_is_refused_by_name(text, reason):
    with pytest.raises(Malformed, match=reason):
        felt_in(json.loads(text))


def test_with_the_dock_unplugged_it_asks_only_about_cushions_that_can_have_changed(alone):
    alone.plays("jeweller", "thief", "gemmologist")
    alone.choose("next-round")
    asked = {doubt.cushion for doubt in alone.view.sensors.doubts}
    assert asked == {RED, ("Ada", "white"), ("Bo", "black"), ("Cy", "white")}


def test_a_dock_alone_does_not_end_a_game_on_fakes_that_it_only_believes_to_be_gone():
    total = with_a_dock_alone(Script(("Ada", "Bo", "Cy", "Dara"), Gems(8, 2), 22008, handles=True))
    assert (total["scores"], total["rounds"]) == (1, 18)


def test_renaming_a_player_changes_nothing_in_the_xray(alone):
    alone.feels(Twisted(1))
    alone.plays("thief", "detective", "detective")
    alone.opens(0, "1s")
    alone.tap({"do": "end"})
    alone.tap(lines.cushions_line("correct", alone.view.cushions | {("Ada", "black"): Gems(4)}))
    plain, renamed = (view_of_record(alone.match.path, names).xray for names in ({}, {"Ada": "Ava"}))
    assert plain and [(each.box, each.unsettled) for each in renamed] == [(each.box, each.unsettled) for each in plain]


def test_a_game_that_is_scored_in_the_middle_of_a_round_has_its_cushions_checked(alone):
    alone.plays("thief", "master_thief", "detective")
    alone.opens(0, "2e")
    alone.tap({"do": "end"})
    assert not alone.view.over and ("Ada", "black") in {doubt.cushion for doubt in alone.view.sensors.doubts}
