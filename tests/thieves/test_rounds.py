import pytest

from companion.core.errors import Illegal
from companion.games.thieves.rules import choices
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.lines import cushions_line
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.views.present import view_of
from tests.thieves.helpers import (
    FLIP,
    NAMES,
    TURN_BOX,
    TWIST,
    cards,
    does,
    header,
    opens,
    picks,
    places,
    play,
    reveal,
    smugglers,
    stocked,
    stocks,
    untracked,
)

NEXT = {"do": "next"}


def with_red(state, **gems):
    return play(state, {"do": "correct", "red": gems})


def cards_only(players=3):
    return RULES.start(header(players, box="cards"))


def all_play(state, role, numbers):
    """A round of a cards-only game, up to its turns. With no numbers the app may ask."""
    shown = dict(zip(NAMES, numbers or [None] * len(state.players), strict=False))
    ask = {} if numbers else {"ask": True}
    if role == "smuggler":
        state = play(state, smugglers(**shown) | ask)
        return state if state.stage is Stage.ORDER else play(state, reveal())
    return play(state, smugglers(), reveal(**{name: (role, number) for name, number in shown.items()}) | ask)


def order(state):
    return [name for turn in view_of(state).order for name in turn.names]


def test_roles_act_in_their_order_and_low_numbers_first():
    state = play(RULES.start(header(6, box="untracked")), *map(stocks, NAMES[:6]), smugglers(Fay=4, Eli=9))
    actors = []
    rest = reveal(Ada="master_thief", Bo="thief", Cy="gemmologist", Dara="jeweller")
    while state.round == 1:
        actors += [state.name(state.actor)] if state.stage is Stage.OPEN else []
        state = play(state, rest if state.stage is Stage.REVEAL else choices.choices(state)[0])
    assert actors == ["Fay", "Eli", "Dara", "Cy", "Bo", "Ada"]


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ([reveal(Ada="thief", Bo="jeweller", Cy="detective")], "starts with the Smugglers"),
        ([smugglers(Ada=1), reveal(Bo="thief", Cy="jeweller")], "Ada’s turn"),
        ([smugglers(), reveal(Ada="thief", Bo="jeweller")], "Cy’s is missing"),
        ([smugglers(), reveal(Ada="smuggler", Bo="thief", Cy="jeweller")], "start of the round"),
        ([smugglers(Ada=1), opens("Ada"), places("Ada"), reveal(Ada="thief")], "already played a card"),
        ([smugglers(Ada=2, Bo=2)], "both have the number 2"),
        ([smugglers(Ada=2, Bo=None)], "initiative is needed"),
        ([*cards(Ada="detective", Bo="detective", Cy="thief")], "initiative is needed"),
        ([*cards(Ada="detective", Bo="jeweller", Cy="thief"), opens("Ada")], "Bo’s turn"),
        ([*cards(Ada="detective", Bo="jeweller", Cy="thief"), opens("Cy")], "Bo’s turn"),
        ([stocks("Ada")], "Not now"),
        ([picks("Ada")], "Not now"),
    ],
)
def test_a_line_out_of_its_place_is_refused(lines, rule):
    state = play(untracked(), *lines[:-1])
    with pytest.raises(Illegal, match=rule):
        play(state, lines[-1])


def test_a_number_belongs_to_one_card_of_a_role_for_the_whole_game():
    state = play(cards_only(), *cards(Ada=("thief", 3), Bo=("jeweller", 3), Cy="detective"), NEXT)
    with pytest.raises(Illegal, match="both have the number 3"):
        play(state, *cards(Ada="jeweller", Bo=("thief", 3), Cy="gemmologist"))


def test_a_played_card_is_set_aside():
    state = play(all_play(cards_only(), "thief", [1, 2, 3]), NEXT)
    assert Role.THIEF not in view_of(state).card_choices["Ada"]
    with pytest.raises(Illegal, match="already played this card"):
        all_play(state, "thief", [1, 2, 3])


def test_the_last_card_must_be_played_even_if_it_is_the_smuggler():
    state = cards_only()
    for role in ROLES[1:]:
        state = play(all_play(state, role, [1, 2, 3]), NEXT)
    with pytest.raises(Illegal, match="Cy has only the Smuggler"):
        play(state, smugglers(Ada=1, Bo=2))


def test_after_six_rounds_the_cards_pass_to_the_next_seat_with_their_numbers():
    state = cards_only()
    for role in ROLES:
        state = play(all_play(state, role, [1, 2, 3]), NEXT)
    assert state.round == 7
    assert view_of(state).card_choices["Ada"] == ROLES
    assert order(play(state, *cards(Ada="thief", Bo="thief", Cy="thief"))) == ["Bo", "Cy", "Ada"]
    with pytest.raises(Illegal, match="had the number 3"):
        all_play(state, "thief", [1, 2, 3])


def test_a_cards_only_game_never_asks_who_is_lower_but_remembers_what_it_is_told():
    state = all_play(cards_only(), "thief", None)
    assert state.stage is Stage.PLAY
    state = play(state, does("lower", "Cy", than=["Ada"]), does("lower", "Ada", than="Bo"))
    assert (state.stage, order(state)) == (Stage.PLAY, ["Cy", "Ada", "Bo"])
    with pytest.raises(Illegal, match="other way round"):
        play(state, does("lower", "Bo", than=["Cy"]))
    assert order(play(state, does("lower", "Bo", than=["Cy", "Ada"], anyway=True))) == ["Bo", "Cy", "Ada"]
    for role in ROLES:
        state = state if role is Role.THIEF else all_play(play(state, NEXT), role, [1, 2, 3])
    # Ada now holds Cy's cards and Cy holds Bo's, which were never compared directly.
    state = play(state, NEXT, *cards(Ada="thief", Bo="jeweller", Cy="thief"))
    assert order(state) == ["Bo", "Ada", "Cy"]


@pytest.mark.parametrize(
    ("red", "stage"), [({}, Stage.SMUGGLERS), ({"diamond": 2}, Stage.PICK), ({"diamond": 3}, Stage.ORDER)]
)
def test_detectives_are_asked_only_if_their_order_decides_something(red, stage):
    shown = reveal(Ada="thief", Bo="detective", Cy="detective") | {"ask": True}
    assert play(with_red(untracked(), **red), smugglers(), shown, opens("Ada")).stage is stage


def test_smugglers_share_round_and_round_if_they_match_the_detectives():
    state = play(untracked(), smugglers(Ada=5, Bo=1), opens("Bo", found={"diamond": 2, "sapphire": 1}), places("Bo"))
    state = play(state, opens("Ada"), places("Ada"), reveal(Cy="detective"))
    with pytest.raises(Illegal, match="Bo’s turn to pick"):
        play(state, picks("Ada"))
    with pytest.raises(Illegal, match="not on the red cushion"):
        play(state, picks("Bo", "ruby"))
    assert choices.best_picks(state) == [picks("Bo", "sapphire"), picks("Ada"), picks("Bo")]
    state = play(state, picks("Bo"), picks("Ada", "sapphire"), picks("Bo"))
    assert [player.black for player in state.players] == [Gems(0, 1), Gems(2), Gems()]
    assert state.round == 2


def test_outnumbered_smugglers_leave_the_red_cushion_to_the_detectives():
    state = play(untracked(), smugglers(Ada=1), opens("Ada", found={"diamond": 3}), places("Ada"))
    state = play(state, reveal(Bo=("detective", 7), Cy=("detective", 2)))
    assert [line["player"] for line in choices.best_picks(state)] == ["Cy", "Bo", "Cy"]


def test_a_smuggler_who_dropped_gets_no_share_but_still_counts():
    state = play(RULES.start(header(4, box="untracked")), *map(stocks, NAMES[:4]), smugglers(Ada=1, Bo=2))
    state = play(state, opens("Ada", fell={"diamond": 2}), opens("Bo"), places("Bo"))
    state = play(state, reveal(Cy=("detective", 1), Dara=("detective", 2)))
    assert choices.best_picks(state) == [picks("Bo"), picks("Bo")]


def test_smugglers_do_not_get_what_falls_later_and_with_no_detective_it_stays():
    state = play(untracked(), smugglers(Ada=1), opens("Ada"), places("Ada"), reveal(Bo=("thief", 1), Cy=("thief", 2)))
    state = play(state, opens("Bo", fell={"diamond": 2}), opens("Cy"))
    assert (state.round, state.red) == (2, Gems(2))


def test_the_game_ends_with_the_round_in_which_somebody_runs_out_of_fakes():
    state = play(stocked(fakes={"sapphire": 1}), *cards(Ada="jeweller", Bo="thief", Cy="detective"))
    state = play(state, opens("Ada", "1w"), places("Ada", sapphire=1), FLIP, opens("Bo", "2w"))
    assert not state.over
    assert "box" not in RULES.report(state, "table")
    state = play(state, *choices.best_picks(state))
    report = RULES.report(state, "table")
    assert (report["over"], report["round"], report["winners"], len(report["box"])) == (True, 1, ["Cy"], 12)
    assert [player["score"] for player in report["players"].values()] == [0, -2, 2]
    for line in (smugglers(), TWIST, FLIP, TURN_BOX):
        with pytest.raises(Illegal, match="over"):
            play(state, line)


def test_the_score_and_a_shared_win():
    counted = {
        ("Ada", "black"): Gems(1, 1, 1),
        ("Ada", "white"): Gems(1, 1),
        ("Bo", "black"): Gems(3),
        ("Cy", "black"): Gems(ruby=1),
    }
    state = play(RULES.start(header(box="score")), cushions_line("count", counted))
    assert RULES.summary(state).scores == (4, 3, 4)
    assert str(view_of(state).headline) == "Ada and Cy share the win"


def test_a_cards_only_game_calls_the_round_and_counts_at_the_end():
    state = play(cards_only(), smugglers(Cy=None), reveal(Ada="detective", Bo="gemmologist"))
    shown = view_of(state)
    assert order(state) == ["Cy", "Bo", "Ada"]
    assert "from 1 to 2 fakes" in str(shown.order[1].rule)
    assert str(shown.order[0].rule).startswith("Share the red cushion first")
    state = play(state, {"do": "end"})
    with pytest.raises(Illegal, match="Bo’s cushions"):
        play(state, {"do": "count", "players": {"Ada": {}}})
    state = play(state, {"do": "count", "players": {"Ada": {}, "Bo": {"black": {"diamond": 1}}, "Cy": {}}})
    assert (state.round, view_of(state).winners) == (1, ("Bo",))
