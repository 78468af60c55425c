import pytest

from companion.core.errors import Illegal, Malformed
from companion.games.thieves.rules import choices
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import NotKnown
from companion.games.thieves.views.present import view_of
from tests.thieves.helpers import (
    FLIP,
    TWIST,
    cards,
    does,
    drawer,
    header,
    opens,
    picks,
    places,
    play,
    reveal,
    smugglers,
    stocked,
    stocks,
)

END, RESUME, FORGET = {"do": "end"}, {"do": "resume"}, {"do": "forget"}


def correct(**players):
    return {"do": "correct", "players": players}


def in_a_round():
    return play(stocked(), *cards(Ada="jeweller", Bo="thief", Cy="detective"))


def test_a_correction_sets_only_what_it_names_even_after_the_end():
    state = play(in_a_round(), END, correct(Bo={"black": {"ruby": 1}}) | {"red": {"sapphire": 2}})
    assert (state.players[1].black, state.players[1].white, state.red) == (Gems(ruby=1), Gems(8, 2), Gems(0, 2))
    assert view_of(state).winners == ("Bo",)


def test_an_alarm_corrected_to_hand_leaves_the_box():
    state = play(in_a_round(), opens("Ada", "1e"), places("Ada", alarm=True), correct(Ada={"alarm": True}))
    assert (state.players[0].alarm, drawer(state, "1e").upper.alarm) == (True, None)


def test_a_corrected_card_changes_the_order_and_the_hand():
    state = play(in_a_round(), correct(Ada={"card": "master_thief"}))
    assert view_of(state).actor == "Bo"
    assert Role.JEWELLER in state.players[0].hand
    with pytest.raises(Illegal, match="drawer open"):
        play(in_a_round(), opens("Ada", "1e"), correct(Ada={"card": "thief"}))


def test_set_aside_cards_can_be_corrected():
    state = play(in_a_round(), does("skip", "Ada"), does("skip", "Bo"))
    assert play(state, correct(Ada={"played": ["thief"]})).players[0].played == {Role.THIEF}
    with pytest.raises(Illegal, match="more cards"):
        play(state, correct(Ada={"played": ["thief", "jeweller"]}))


def test_emptying_the_red_cushion_ends_a_sharing():
    state = play(in_a_round(), does("skip", "Ada"), FLIP | {"out_of_turn": True}, opens("Bo", "2w"), picks("Cy"))
    assert play(state, {"do": "correct", "red": {}}).round == 2
    assert play(state, does("skip", "Cy")).red == Gems(3)


def test_an_empty_white_cushion_ends_the_game_between_rounds_and_it_can_be_resumed():
    between = play(in_a_round(), does("skip", "Ada"), does("skip", "Bo"))
    state = play(between, correct(Bo={"white": {}}))
    assert (state.over, state.round) == (True, 1)
    with pytest.raises(Illegal, match="no fakes"):
        play(state, RESUME)
    assert play(state, correct(Bo={"white": {"diamond": 8, "sapphire": 2}}), RESUME) == between


def test_a_game_scored_in_the_middle_of_a_round_resumes_with_the_next():
    state = play(in_a_round(), opens("Ada", "1e"), END)
    assert (state.over, state.round) == (True, 1)
    assert (play(state, RESUME).round, play(state, RESUME).stage) == (2, Stage.SMUGGLERS)


@pytest.mark.parametrize("shown", [(), (smugglers(),)])
def test_a_game_scored_before_a_rounds_first_card_resumes_with_that_round(shown):
    for between in (stocked(), play(in_a_round(), does("skip", "Ada"), does("skip", "Bo"))):
        state = play(between, *shown, END | {"unplayed": True}, RESUME)
        assert (state.round, state.stage, state.acted) == (between.round, Stage.SMUGGLERS, set())
        assert (state.players, state.box) == (between.players, between.box)


def test_a_round_with_a_card_is_not_unplayed():
    with pytest.raises(Illegal):
        play(in_a_round(), END | {"unplayed": True})


def test_a_game_scored_during_the_set_up_resumes_with_those_who_have_yet_to_stock():
    assert play(RULES.start(header()), stocks("Ada", "1e"), END, RESUME).queue == (1, 2)


def test_a_player_without_fakes_has_none_to_place():
    assert view_of(play(in_a_round(), correct(Ada={"white": {}}), opens("Ada", "1e"))).actor == "Bo"
    assert view_of(play(in_a_round(), opens("Ada", "1e"), correct(Ada={"white": {}}))).actor == "Bo"


def test_a_player_who_leaves_neither_plays_nor_wins_nor_ends_the_game():
    state = play(in_a_round(), correct(Ada={"black": {"ruby": 5}}), opens("Ada", "2e"), places("Ada", alarm=True), FLIP)
    state = play(state, does("leave", "Ada"), correct(Ada={"white": {}}), opens("Bo", "2w"))
    assert state.red == Gems(5)
    state = play(state, *choices.best_picks(state), smugglers())
    with pytest.raises(Illegal, match="has left"):
        play(state, reveal(Ada="thief", Bo="jeweller", Cy="thief"))
    with pytest.raises(Illegal, match="needs two players"):
        play(state, does("leave", "Bo"))
    assert view_of(play(state, reveal(Bo="jeweller", Cy="thief"), END)).winners == ("Cy",)


def test_a_turn_can_be_taken_out_of_order():
    state = play(in_a_round(), opens("Bo", "1e", out_of_turn=True))
    assert (state.players[1].black, view_of(state).actor) == (Gems(4), "Ada")
    with pytest.raises(Illegal):
        play(state, opens("Bo", "2e", out_of_turn=True))
    assert view_of(play(RULES.start(header()), stocks("Cy", "1e", out_of_turn=True))).actor == "Ada"


def test_a_second_twist_can_be_recorded_if_the_table_made_it():
    assert drawer(play(stocked(), TWIST, TWIST | {"out_of_turn": True}), "1w").upper.gems == Gems(4)


def test_anyway_takes_the_tables_word_over_the_model():
    state = play(in_a_round(), opens("Ada", "1e", fell={}, found={"sapphire": 1}, anyway=True))
    state = play(state, places("Ada", diamond=2) | {"anyway": True})
    assert drawer(state, "1e").upper.gems == Gems(2, 1)


def test_a_forgotten_compartment_must_be_told_once_and_is_then_known():
    state = play(in_a_round(), opens("Ada", "2e"), places("Ada", alarm=True), FORGET)
    for said in ({}, {"anything_fell": True}, {"anything_fell": False}):
        with pytest.raises(NotKnown):
            play(state, opens("Bo", "3w", **said))
    state = play(state, opens("Bo", "3w", fell={"diamond": 2}, fell_alarm="Ada", found={"sapphire": 1}))
    assert (state.players[0].black, state.players[0].alarm) == (Gems(2), True)
    assert (drawer(state, "3w").upper.gems, drawer(state, "3w").lower.gems) == (Gems(0, 1), Gems())
    assert drawer(state, "2e").upper.gems is None


def test_a_game_can_drop_to_untracked_with_a_drawer_open():
    state = play(stocked(), *cards(Ada="master_thief", Bo="thief", Cy="detective"), opens("Bo", "1w"))
    state = play(state, opens("Ada", "1e"), {"do": "untrack"}, does("take", "Ada"))
    assert (state.box, state.players[0].black) == (None, Gems(4))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": ["Ada"]}, "2 to 8"),
        ({"players": list("ABCDEFGHI")}, "2 to 8"),
        ({"players": ["Ada", " ada"]}, "Two players"),
        ({"options": {"box": "open"}}, "box"),
        ({"options": {"handle_after_dorp": False}}, "handle_after_dorp"),
        ({"options": {"fakes": {}}}, "at least one fake"),
        ({"options": {"fakes": {"ruby": 1}}}, "no fake rubies"),
        ({"sides": {"Zed": "north"}}, "Zed"),
    ],
)
def test_a_bad_header_names_its_fault(change, cause):
    with pytest.raises(Malformed, match=cause):
        RULES.start(header() | change)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"do": "juggle"}, "juggle"),
        (opens("Zed", "1e"), "Zed"),
        (opens("Ada", "1e") | {"level": 4}, "level"),
        (opens("Ada", "1e", fel={}), "fel"),
        (opens("Ada", "1e", fell={"diamond": -1}), "diamond"),
        (opens("Ada", "1e", fell={"emerald": 1}), "emerald"),
        (opens("Ada", "1e", fell={"diamond": 1}, anything_fell=False), "both"),
        (does("secret", "Ada", short=True, found={"ruby": 1}), "short drawer"),
        (TWIST | {"levels": 3}, "levels"),
        ({"do": "reveal", "cards": {"Ada": "thief"}}, "role and an initiative"),
        ({"do": "smugglers", "cards": {"Ada": 1, "ADA": 2}}, "twice"),
        ({"do": "smugglers", "cards": {"Ada": True}}, "initiative"),
    ],
)
def test_a_bad_line_names_its_fault(line, cause):
    with pytest.raises(Malformed, match=cause):
        play(in_a_round(), line)


def test_the_docks_notes_are_checked_and_change_nothing():
    noted = play(stocked(), TWIST | {"source": "dock"}, FLIP | {"source": "dock", "magnet": "north-east"})
    assert noted == play(stocked(), TWIST, FLIP)
    with pytest.raises(Malformed, match="magnet"):
        play(stocked(), FLIP | {"magnet": "north"})


def test_case_and_spaces_are_forgiven():
    sloppy = {"do": "open", "player": " ADA ", "level": 1.0, "side": "East", "found": {" Diamond": 4}}
    assert play(in_a_round(), sloppy) == play(in_a_round(), opens("Ada", "1e"))
