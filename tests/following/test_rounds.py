"""Cards, rounds, counts and taps in a hands-free game."""

from dataclasses import replace

import pytest

from benchmarks.script import HABITS, Script, Wait
from companion.core.errors import Illegal, Malformed, NotSaved
from companion.games.thieves.match import ThievesMatch
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import RED, Gems
from companion.games.thieves.rules.setup import Depth, Stage
from companion.match.seats import TABLE, Redo, Undo
from companion.records import reader
from companion.records.open_record import Journal
from tests.following.helpers import FAKES, NAMES, Table
from tests.match.helpers import at_once
from tests.thieves.helpers import full_disk


@pytest.fixture
def table():
    table = Table()
    yield table
    table.match.close()


def cards(table):
    return [player.card for player in table.view.players]


@pytest.mark.parametrize("seed", range(10))
def test_whole_games_are_followed_with_no_tap(seed):
    names, fakes = tuple("ABCDEFGH"[: 2 + seed % 7]), Gems(3, 1)
    script = Script(names, fakes, seed)
    table = Table(names, fakes)
    table.look_seconds, table.habits = 1, [HABITS[(seed + seat) % 3 * 2] for seat in range(len(names))]
    for happening in (*script.happenings, Wait(4)):
        table.act(happening)
    truth, report = script.truth(), table.report()
    assert {key: report[key] for key in ("over", "winners", "rounds", "fouls")} == {
        key: truth[key] for key in ("over", "winners", "rounds", "fouls")
    }
    assert not any(update.after.game.question for update in table.updates)
    lower = reader.read(table.match.path).replay().state.initiative.lower
    assert all(script.numbers[low.role][low.deck] < script.numbers[high.role][high.deck] for low, high in lower)
    table.match.close()


def test_cards_that_lie_there_at_the_start_or_are_shown_by_one_player_begin_no_round(table):
    table.lay("Ada", "thief", turned=False)
    table.wait(10)
    table.lay("Bo", "smuggler", turned=False)
    table.lay("Bo", "jeweller", "pile")
    table.cards.pop(("Ada", "spot"))
    table.wait(10)
    assert table.view.round == 0


def test_a_nudged_or_covered_card_ends_nothing(table):
    table.show("thief", "detective", "master_thief")
    for name, role in zip(NAMES, cards(table), strict=True):
        table.cards[name, "spot"] = replace(table.cards[name, "spot"], visible=False)
        table.wait(3)
        table.lay(name, role, shift=0.25, id=table.cards[name, "spot"].id, turned=False)
        table.wait(1)
    table.wait(10)
    assert (table.view.round, table.view.stage, table.fouls()) == (1, Stage.PLAY, [])


def test_a_table_that_never_clears_plays_each_card_on_the_last(table):
    table.show("thief", "detective", "master_thief", seconds=10)
    table.show("detective", "thief", "thief")
    assert (table.view.round, cards(table)) == (2, ["detective", "thief", "thief"])


def test_an_unknown_card_costs_one_question_and_offers_its_picture(table):
    table.show("thief", "detective", "master_thief")
    table.clear()
    table.lay("Cy", None)
    likelihoods = {"unknown": 0.9, "master_thief": 0.07, "thief": 0.02, "detective": 0.01}
    table.cards["Cy", "spot"] = replace(table.cards["Cy", "spot"], likelihoods=likelihoods)
    table.show("detective", "thief", seconds=5)
    assert (table.view.question.player, table.view.sensors.unknown_card) == ("Cy", table.cards["Cy", "spot"].id)
    assert cards(table)[2] == "thief"  # the likeliest that is still in the hand
    table.tap({"do": "card", "player": "Cy", "role": "detective"})
    table.wait(20)
    assert (table.view.question, cards(table)[2]) == (None, "detective")
    assert table.said.count("Cy, which card did you play?") == 1


def test_a_card_that_turns_up_late_answers_its_own_question(table):
    table.show("thief", "detective", seconds=12)
    assert table.view.question and table.view.sensors.unknown_card is None
    table.show(None, None, "master_thief")
    assert (table.view.question, cards(table)[2], table.view.round) == (None, "master_thief", 1)


def test_one_bad_picture_changes_nothing(table):
    for gems in (Gems(2, 0), FAKES):
        table.put(("Ada", "white"), gems, 0.25)
    table.put(("Bo", "white"), Gems(9, 2), 2)
    table.put(("Bo", "white"), FAKES)
    assert table.match.view("table").undo is None


def test_a_change_under_a_resting_arm_goes_to_the_round_in_which_it_was_made(table):
    table.show("thief", "detective", "master_thief")
    table.covered.add(("Ada", "black"))
    table.clear()
    table.show("jeweller", "thief", "thief")
    table.covered.clear()
    table.add("Ada", "black", 3, seconds=5)
    assert (table.report()["rounds"][0]["players"]["Ada"]["black"]["diamond"], table.fouls()) == (3, [])


def test_what_is_undone_or_overruled_stays_so_until_the_table_changes(table):
    table.show("thief", "detective", "master_thief")
    table.add("Ada", "black", 2)
    assert str(table.match.view("table").undo) == "Ada, black: 2 diamonds"
    table.tap(Undo())
    table.wait(10)
    assert not table.view.players[0].black
    table.tap(Redo())
    table.tap({"do": "card", "player": "Bo", "role": "thief"})
    table.tap(lines.cushions_line("correct", {RED: Gems(1)}))
    table.wait(20)
    assert (cards(table)[1], table.view.red, table.view.round) == ("thief", Gems(1), 1)
    table.put(RED, Gems(4))
    assert table.view.red.total >= 4


def test_the_last_round_is_announced_and_clearing_it_ends_the_game():
    table = Table(fakes=Gems(1))
    table.show("jeweller", "thief", "detective")
    table.add("Ada", "white", -1, seconds=20)
    assert (table.view.last_round, table.view.over) == (True, False)
    table.clear()
    assert table.said[-2:] == ["Ada has no fakes left: finish this round, and the game is over.", "Ada wins"]
    table.put(("Bo", "white"), Gems())  # packing up
    assert table.view.winners == ("Ada",)
    table.match.close()


def test_the_table_is_told_to_pass_its_cards_after_the_sixth_round(table):
    for _round in range(6):
        assert not table.said
        table.tap({"do": "next"})
    assert table.said == [str(table.view.headline)] == ["Everybody passes their six cards to the left."]


def test_whoever_reaches_for_the_box_is_lit(table):
    table.show("thief", "detective", "master_thief")
    table.reaching = 2
    table.wait(1)
    table.reaching = None
    assert str(table.view.headline) == "Cy is playing: Master Thief"
    table.wait(15)
    assert table.view.actor is None


def test_with_the_camera_lost_the_game_goes_on_by_taps_and_back(table):
    table.show("thief", "detective", "master_thief")
    table.dark(10)
    assert (table.view.sensors.watching, table.view.stage) == (False, Stage.PLAY)
    table.tap({"do": "next"})
    for name, role in zip(NAMES, ("thief", "thief", "detective"), strict=True):
        table.tap({"do": "card", "player": name, "role": role})
    table.dark(3)
    assert table.calls == [("Ada", "card")]
    table.cards.clear()
    table.show("thief", "thief", "detective", seconds=10)
    assert (table.view.round, table.view.stage) == (2, Stage.PLAY)
    table.clear()
    assert table.view.round == 3


def test_a_resumed_game_takes_up_the_cards_on_the_table(table):
    table.show("thief", "detective", "master_thief")
    table.clear()
    table.show("detective", "thief", "thief")
    table.match.close()
    table.follow(ThievesMatch.resume(table.match.path, at_once))
    table.wait(12)
    assert (table.view.round, cards(table), table.fouls()) == (2, ["detective", "thief", "thief"], [])
    table.clear()
    assert table.view.round == 3


def test_a_player_who_left_is_not_waited_for(table):
    table.tap({"do": "leave", "player": "Cy"})
    table.put(("Cy", "white"), Gems())
    table.show("thief", "detective", seconds=15)
    assert (table.view.question, table.view.last_round) == (None, False)
    with pytest.raises(Illegal, match="two players"):
        table.tap({"do": "leave", "player": "Bo"})


def test_the_question_about_a_card_ends_with_its_round(table):
    table.show("thief", "detective", "master_thief", seconds=8)
    table.choose("card:Ada", "card:Ada")
    assert list(table.offer.cards) == ["Ada"]
    table.clear()
    assert (table.view.round, table.offer.cards) == (2, {})


def test_the_cushions_of_those_who_have_left_are_not_missed():
    table = Table((*NAMES, "Dara", "Eli"))
    for name in NAMES:
        table.tap({"do": "leave", "player": name})
    table.wait(10)
    assert (table.view.sensors.unseen, table.offer.warnings) == (set(), ())
    table.covered |= {("Dara", "black"), ("Dara", "white"), ("Eli", "black")}
    table.wait(10)
    assert table.offer.warnings
    table.match.close()


def test_the_last_player_can_be_brought_back_after_a_card_was_seen(table):
    table.tap({"do": "leave", "player": "Cy"})
    table.wait(3)
    table.lay("Ada", "thief", turned=False)
    table.wait(2)
    table.tap(Undo())
    table.show("thief", "detective", "master_thief", seconds=5)
    assert cards(table) == ["thief", "detective", "master_thief"]


def test_a_refused_reading_that_the_camera_takes_back_no_longer_blocks_undo(table):
    table.show("thief", "detective", "master_thief")
    with full_disk():
        table.put(("Ada", "black"), Gems(1), 2)
        assert table.view.sensors.unsaved
        table.put(("Ada", "black"), Gems(), 60)
    table.wait(2)
    assert table.offer.warnings == () and table.match.view(TABLE).undo


def test_readings_that_the_disk_refuses_are_kept_and_tried_again(table, monkeypatch):
    def full(*_arguments):
        raise NotSaved("The disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", full)
        table.show("thief", "detective", "master_thief")
        assert (table.view.sensors.unsaved, table.view.round) == ("The disk is full", 0)
    table.wait(1)
    assert (table.view.sensors.unsaved, cards(table)) == ("", ["thief", "detective", "master_thief"])


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ({"do": "open", "player": "Ada"}, Illegal),
        ({"do": "card", "player": "Zed", "role": "thief"}, Malformed),
        ({"do": "card", "player": "Ada", "role": "baker"}, Malformed),
        ({"do": "card", "player": "Ada"}, Malformed),
        ({"do": "seen", "players": {"Ada": {"white": {"ruby": 1}}}}, Malformed),
        ({"do": "seen", "red": {}, "late": True}, Illegal),
        ({"do": "foul", "player": "Ada", "kind": "card"}, Illegal),
        ({"do": "opened", "fell": "yes"}, Malformed),
        ({"do": "resume"}, Illegal),
    ],
)
def test_bad_lines_are_refused(line, error):
    with pytest.raises(error):
        RULES.apply(RULES.start(lines.header(NAMES, Depth.HANDS_FREE)), line)


def test_a_game_that_the_players_end_early_stays_ended():
    table = Table()
    table.show("detective", "detective", "detective", seconds=3)
    table.clear()
    table.tap({"do": "end"})
    table.wait(5)
    table.match.close()
    assert table.view.over


def test_cards_stay_in_their_round_when_the_tracker_maps_the_table_anew():
    def shifted(things):
        return {key: replace(one, position=(one.position[0], one.position[1] + 0.6)) for key, one in things.items()}

    table = Table()
    table.show("detective", "smuggler", "detective", seconds=20)
    table.cards, table.counts = shifted(table.cards), shifted(table.counts)
    table.wait(20)
    table.match.close()
    assert (table.view.round, table.view.revealed, table.fouls()) == (1, True, [])


def test_with_no_picture_at_all_a_tapped_count_stays_in_its_round():
    table = Table()
    table.match.close()
    table.follow(ThievesMatch.resume(table.match.path, at_once))
    for gems, role in ((1, "thief"), (3, "master_thief")):
        for name in NAMES:
            table.tap({"do": "card", "player": name, "role": role})
        table.tap({"do": "correct", "players": {"Ada": {"black": {"diamond": gems}}}})
        table.tap({"do": "next"})
    table.match.close()
    assert [each["players"]["Ada"]["black"]["diamond"] for each in table.report()["rounds"]] == [1, 3]
