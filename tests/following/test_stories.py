"""Players touch their gems and their cards, and the camera misreads. The rules choose among the readings."""

from random import Random

import pytest

from benchmarks import films
from benchmarks.decoder import noisy_game
from companion.games.thieves.actions import SetGems
from companion.games.thieves.camera.film import FilmedGame
from companion.games.thieves.match import ThievesMatch
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.gems import NO_GEMS, RED, Gems
from companion.games.thieves.rules.setup import Depth
from companion.match.seats import TABLE
from tests.following.helpers import FAKES, Table
from tests.match.helpers import at_once, submit


@pytest.fixture
def table():
    table = Table()
    yield table
    table.match.close()


@pytest.fixture
def last_round():
    """Ada has put her last fake in, and Bo has stolen three diamonds."""
    table = Table(fakes=Gems(1))
    table.show("jeweller", "thief", "master_thief")
    table.add("Ada", "white", -1, seconds=3)
    table.add("Bo", "black", 3, seconds=8)
    yield table
    table.match.close()


def resume(table, after=5):
    table.match.close()
    table.time += after
    table.follow(ThievesMatch.resume(table.match.path, at_once))


def test_the_winner_may_take_up_their_gems_for_good(last_round):
    last_round.put(("Bo", "black"), NO_GEMS, 60)
    last_round.clear(seconds=5)
    assert last_round.view.winners == ("Bo",) and last_round.offer.podium


@pytest.mark.parametrize("role", ["thief", "jeweller", "gemmologist"])
def test_fakes_that_are_held_while_a_round_is_cleared_end_nothing(table, role):
    table.show(role, "detective", "master_thief")
    table.add("Ada", "white", -(role != "thief"), seconds=3)
    left = table.view.players[0].white
    table.put(("Ada", "white"), NO_GEMS, 5)
    table.clear(seconds=25)
    assert (table.view.players[0].white, table.view.over, table.view.question, table.calls) == (left, False, None, [])


def test_a_game_that_ended_because_a_last_fake_was_in_a_hand_goes_on_when_it_comes_back(last_round):
    last_round.clear(seconds=5)
    assert last_round.view.over
    last_round.add("Ada", "white", 1, seconds=10)
    assert (last_round.view.over, last_round.offer.podium, last_round.view.players[0].white) == (False, False, Gems(1))


@pytest.mark.parametrize("role", ["thief", "jeweller", "gemmologist"])
@pytest.mark.parametrize("lifted", [1, 3])
def test_fakes_that_are_lifted_for_some_seconds_accuse_nobody(table, role, lifted):
    table.show(role, "detective", "master_thief", seconds=5)
    table.add("Ada", "white", -lifted, seconds=4)
    table.put(("Ada", "white"), FAKES, 10)
    assert (table.fouls(), table.view.players[0].white) == ([], FAKES)


@pytest.mark.parametrize("slip", [Gems(-1), Gems(-1, 1), Gems(0, 1)])
def test_a_misread_white_cushion_is_not_carried_on(table, slip):
    table.put(("Ada", "white"), FAKES.plus(slip), 10, {FAKES: 0.1})
    table.show("jeweller", "thief", "detective")
    table.put(("Ada", "white"), FAKES.plus(slip).minus(Gems(1)), 10, {FAKES.minus(Gems(1)): 0.1})
    table.clear()
    assert (table.view.players[0].white, table.fouls()) == (FAKES.minus(Gems(1)), [])


def test_a_later_count_amends_an_earlier_round(table):
    table.show("thief", "jeweller", "master_thief")
    table.add("Bo", "white", 0, -1, seconds=3)
    table.put(("Ada", "black"), Gems(1, 1), 8, {Gems(2): 0.15})
    table.clear()
    table.show("master_thief", "thief", "thief", seconds=5)
    table.put(("Ada", "black"), Gems(4), 40)
    assert table.report()["rounds"][0]["players"]["Ada"]["black"] == Gems(2)._asdict()
    assert table.view.players[0].black == Gems(4) and '"amend"' in table.match.path.read_text()


def test_no_cushion_gains_a_sapphire_before_one_has_gone_into_the_box(table):
    table.show("thief", "detective", "master_thief")
    table.put(("Ada", "black"), Gems(2, 1), 5, {Gems(3): 0.25})
    assert table.view.players[0].black == Gems(3)


@pytest.mark.parametrize(("place", "held"), [("hand", True), ("hand", False), ("spot", True)])
def test_a_card_in_a_hand_is_never_shown(table, place, held):
    for name in ("Ada", "Bo", "Cy"):
        table.lay(name, "smuggler", place, held=held, turned=False)
    table.wait(8)
    assert (table.view.round, table.said, table.match.view(TABLE).undo) == (0, [], None)


def test_a_game_that_is_resumed_between_two_rounds_keeps_them_apart(table):
    table.show("thief", "detective", "master_thief", seconds=8)
    table.match.close()
    table.cards.clear()
    for name, role in zip(table.names, ("detective", "thief", "thief"), strict=True):
        table.lay(name, role, turned=False)
    resume(table)
    table.wait(6)
    assert [each["cards"]["Ada"] for each in table.report()["rounds"]] == ["thief", "detective"]


def test_the_podium_waits_for_a_cushion_in_doubt_and_one_tap_settles_it(last_round):
    last_round.put(("Cy", "black"), Gems(3), 5, {Gems(4): 0.4})
    assert last_round.view.sensors.unsure == {("Cy", "black")}
    last_round.clear(seconds=16)
    assert not last_round.view.over and "Cy’s black cushion" in last_round.said[-1]
    last_round.tap(last_round.offer.heaps[Gems(4), False].move)
    assert last_round.view.winners == ("Cy",) and last_round.offer.podium


@pytest.mark.parametrize(("glimpses", "asked"), [(0, False), (2, True)])
def test_a_count_that_goes_to_and_fro_is_checked_before_the_podium(glimpses, asked):
    table = Table(fakes=Gems(1))
    table.show("jeweller", "thief", "master_thief")
    table.add("Ada", "white", -1, seconds=3)
    table.add("Bo", "black", 2, seconds=20)
    for _glimpse in range(glimpses):
        table.add("Bo", "white", 1, seconds=0.5)
        table.add("Bo", "white", -1, seconds=9)
    table.tap({"do": "end"})
    assert (bool(table.view.question), table.view.over) == (asked, not asked)
    table.match.close()


def test_a_cushion_that_stays_covered_is_asked_for_even_if_the_players_ask_for_the_podium():
    table = Table(fakes=Gems(1))
    table.show("jeweller", "thief", "detective")
    table.covered.add(("Bo", "black"))
    table.add("Ada", "white", -1, seconds=5)
    table.tap({"do": "end"})
    assert table.view.question.cushions == (("Bo", "black"),)
    table.choose("later")
    table.clear(seconds=20)
    assert (table.view.over, table.view.question) == (False, None)
    table.choose("count", "other-count")
    for diamonds in (1, 2):
        table.tap(SetGems({("Bo", "black"): Gems(diamonds)}))
        assert not table.view.over
    table.choose("ok")
    assert table.view.winners == ("Bo",)
    table.match.close()


def test_a_count_that_is_being_tapped_outlasts_the_doubt_that_asked_for_it(last_round):
    last_round.put(("Cy", "black"), Gems(2), 5, {Gems(3): 0.4})
    last_round.tap({"do": "end"})
    last_round.choose("other-count")
    last_round.tap(SetGems({("Cy", "black"): Gems(4)}))
    last_round.put(("Cy", "black"), Gems(2), 5)
    assert not last_round.view.over
    last_round.tap(SetGems({("Cy", "black"): Gems(5)}))
    assert last_round.offer.counters[0].gems == Gems(5)
    last_round.choose("ok")
    assert (last_round.view.players[2].black, last_round.view.winners) == (Gems(5), ("Cy",))


def test_the_podium_waits_for_a_correction_that_is_being_made(last_round):
    last_round.choose("correct")
    last_round.tap(SetGems({("Ada", "black"): Gems(5)}))
    last_round.clear(seconds=20)
    assert not last_round.view.over
    last_round.choose("save")
    assert last_round.view.winners == ("Ada",)


def test_a_count_that_was_left_half_tapped_is_not_saved_with_another(last_round):
    for name in ("Bo", "Cy"):
        last_round.put((name, "black"), Gems(3), 5, {Gems(4): 0.4})
    last_round.tap({"do": "end"})
    last_round.choose("other-count")
    last_round.tap(SetGems({("Bo", "black"): Gems(1)}))
    last_round.choose("card:Ada", "card:Ada", "card:Ada")
    last_round.tap(last_round.offer.heaps[Gems(4), False].move)
    last_round.choose("other-count", "ok")
    assert last_round.view.players[1].black == Gems(4)


def test_a_tap_is_evidence_and_the_camera_stays_off_by_as_much(table):
    table.show("thief", "detective", "master_thief")
    table.put(("Ada", "black"), Gems(2), 3, {Gems(3): 0.1})
    table.choose("take-back:Ada:black")
    assert table.view.players[0].black == Gems(3)
    table.clear()
    resume(table)
    table.wait(5)
    table.show("master_thief", "thief", "thief")
    assert table.view.players[0].black == Gems(3)
    table.put(("Ada", "black"), Gems(4), 5)
    assert table.view.players[0].black == Gems(5) and ("Ada", "black") in table.view.sensors.unsure


def test_one_tap_on_a_card_enters_the_runner_up(table):
    table.lay("Ada", "thief", likelihoods={"thief": 0.95, "detective": 0.03, "jeweller": 0.01})
    table.show(None, "detective", "master_thief")
    table.choose("card:Ada")
    table.wait(10)
    assert (table.view.players[0].card, table.view.question) == ("detective", None)


def test_whoever_went_first_is_listed_first_when_those_cards_meet_again(table):
    table.show("jeweller", "jeweller", "thief")
    assert str(table.view.order[0].title) == "Jeweller: Ada and Bo"
    for name in ("Bo", "Ada"):
        table.add(name, "white", -1, seconds=4)
    table.clear(passing=True)
    for _round in range(5):
        table.tap({"do": "next"})
    table.show("thief", "jeweller", "jeweller")
    assert str(table.view.order[0].title) == "Jeweller: Cy, then Bo"


def test_gems_that_left_the_red_cushion_settle_a_detective_s_count(table):
    table.show("detective", "thief", "master_thief")
    table.put(RED, Gems(3), 5)
    for taken in (1, 2, 3):
        table.put(RED, Gems(3 - taken))
        table.put(("Ada", "black"), Gems(min(taken, 2)), 2, {Gems(3): 0.3} if taken == 3 else None)
    table.clear()
    assert table.view.players[0].black == Gems(3)


@pytest.mark.parametrize("seed", range(24))
def test_no_noisy_game_is_sure_and_wrong(seed):
    script, sights, _felt = noisy_game(5 * seed + 1)
    game = FilmedGame(lines.header(script.names, Depth.HANDS_FREE, script.fakes), sights)
    score = films.score(script.truth() | {"seconds": 0}, game.report())
    assert not score["sure_and_wrong"] and score["cushions_right"] > 0.8 * score["cushions"]


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_game_that_is_resumed_again_and_again_ends_as_one_that_was_never_stopped(seed):
    script, sights, _felt = noisy_game(seed)
    header, truth = lines.header(script.names, Depth.HANDS_FREE, script.fakes), script.truth()
    for stops in (set(), set(Random(seed).sample(range(len(sights)), 6))):
        match = ThievesMatch.start(header, at_once)
        for number, sight in enumerate(sights):
            if number in stops:
                match.close()
                match = ThievesMatch.resume(match.path, at_once)
            match.observe(sight)
        if not match.view(TABLE).game.over:  # the last cards were left lying
            submit(match, TABLE, {"do": "end"})
        while not (view := match.view(TABLE).game).over:
            name, colour = view.question.cushions[0]
            counts = {(name, colour): Gems(**truth["rounds"][-1]["players"][name][colour])}
            submit(match, TABLE, lines.cushions_line("correct", counts))
        assert {player.name: player.score for player in view.players} == truth["scores"]
        match.close()


@pytest.mark.parametrize("seed", [10011, 10143, 10299, 10390, 10927, 50829, 51100, 51322, 51425, 61848])
def test_a_misreading_that_has_a_legal_story_is_asked_about(seed):
    script, sights, _felt = noisy_game(seed)
    game = FilmedGame(lines.header(script.names, Depth.HANDS_FREE, script.fakes), sights)
    assert not films.score(script.truth() | {"seconds": 0}, game.report())["sure_and_wrong"]
    assert not any(films.after_the_check(script.truth(), game).values())
