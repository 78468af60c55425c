"""What the table reports, against the model of the box."""

import json

import pytest

from benchmarks.repair_players import Players, Witness
from companion.core.errors import Illegal, Stale
from companion.devices.dock.events import Twisted
from companion.games.thieves.actions import Answer, Dispute, MendHandling, Report, ReportHandling
from companion.games.thieves.mending import referee
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.lines import HANDLINGS
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.views.view import Disputed
from companion.match.seats import TABLE, Undo
from tests.match.helpers import Later
from tests.thieves.helpers import (
    FLIP,
    SET_UP,
    TWIST,
    cards,
    does,
    drawer,
    full_disk,
    header,
    opens,
    places,
    play,
    stocked,
    stocks,
    whole_game,
)

pytestmark = pytest.mark.usefixtures("brief_searches")

FOUR = Gems(4)
THIEVES = cards(Ada=("thief", 1), Bo=("thief", 2), Cy=("thief", 3))
CAUGHT_UP = "The app has caught up with the box."
SLIP = opens("Ada", "2w", fell={"diamond": 4}, source="dock")  # it fits only after a flip
ADAS = ("Ada", "black")


@pytest.fixture
def game(start):
    return start(header(), *SET_UP, *THIEVES)


@pytest.fixture
def slow(start):
    """Its search for a slip has begun, and ends when the test says."""
    return start(header(), *SET_UP, *THIEVES, SLIP, runner=Later())


def report(game, player, where, fell=0):
    """An opening as the screen enters it. If diamonds fell, play goes on."""
    game.do(opens(player, where, fell={"diamond": fell}) if fell else opens(player, where, anything_fell=False))
    return (game.go_on() if fell else game).notice


def handlings(game):
    return [line for line in game.played if line["do"] in HANDLINGS]


def test_agreement_is_played_at_once_with_its_evidence(game):
    line = opens("Ada", "1e", anything_fell=False)
    assert game.do(line).played[-1] == line


def test_a_broken_rule_is_refused_rather_than_searched_for(game):
    with pytest.raises(Illegal, match="Ada’s turn"):
        game.do(opens("Bo", "1e", anything_fell=True))


def test_a_missed_flip_is_mended_once_play_goes_on_as_one_step_that_can_be_undone(game):
    game.do(opens("Ada", "2w", fell={"diamond": 4}))
    assert (game.asked, game.notice, handlings(game), game.view.red) == (None, "", [], FOUR)
    game.reopen().do(opens("Bo", "1s", fell={"diamond": 4}))
    assert (game.notice, handlings(game), game.view.red, game.view.actor) == (CAUGHT_UP, [FLIP], Gems(8), "Cy")
    assert not any("anyway" in line for line in game.played)
    assert (game.do(Undo()).asked, handlings(game)) == (None, [])


def test_a_wrong_tap_that_is_taken_back_leaves_the_box_as_it_was(game):
    before = game.state
    assert game.do(opens("Ada", "2w", fell={"diamond": 4}), Undo()).state == before


def test_the_last_turn_is_checked_before_the_podium(game):
    game.do(opens("Ada", "2w", fell={"diamond": 4}), {"do": "end"})
    assert (game.view.over, handlings(game)) == (True, [FLIP])


def test_later_evidence_overturns_a_guess_even_after_a_restart(game):
    # The diamonds of 1e turn up at 1s after either clockwise twist, and only the middle level can tell which.
    game.do(opens("Ada", "1s", anything_fell=False), Dispute(Disputed.OPENING), Report(found=FOUR)).go_on()
    assert (game.notice, handlings(game)) == (CAUGHT_UP, [TWIST])
    game.reopen().do(opens("Cy", "2s", fell={}, found={"diamond": 4})).go_on()
    assert (game.notice, handlings(game)) == (CAUGHT_UP, [TWIST | {"levels": 2}])


def test_a_mending_keeps_what_the_screen_said_and_nobody_disputed(game):
    assert report(game, "Ada", "2e") == report(game, "Bo", "1w") == ""
    assert "guess" in report(game, "Cy", "3w", fell=4)
    assert game.state.players[0].black == FOUR
    assert game.played.index(FLIP) > game.played.index(opens("Ada", "2e", anything_fell=False))


def test_a_haul_that_was_not_shown_yet_is_no_evidence(game):
    report(game, "Ada", "1e")
    game.do(opens("Bo", "3w", fell={"diamond": 4}, source="dock"))
    assert (handlings(game), game.state.players[0].black) == ([FLIP], Gems())


def test_a_corrected_cushion_withdraws_what_the_screen_said(game):
    report(game, "Ada", "1e")
    report(game, "Bo", "1w")
    game.do({"do": "correct", "players": {"Ada": {"black": {}}}})
    assert report(game, "Cy", "3w", fell=4) == CAUGHT_UP
    assert (handlings(game), game.state.players[0].black) == ([FLIP], Gems())


def test_a_haul_can_be_disputed_when_it_is_shown(game):
    report(game, "Ada", "1s")
    report(game, "Bo", "1n")
    assert "Ada found no gems." in game.story
    game.do(Dispute(Disputed.EARLIER))
    assert game.asked == "What happened when Ada opened the drawer?"
    game.do(Report(found=FOUR))
    assert (game.view.players[0].black, game.view.actor, handlings(game)) == (FOUR, "Cy", [TWIST])


def test_a_dispute_takes_back_what_no_longer_fits_and_keeps_the_handling(start):
    game = start(header(), *SET_UP, *cards(Ada="jeweller", Bo="thief", Cy="detective"))
    game.do(opens("Ada", "2w", anything_fell=False), places("Ada"), TWIST, Dispute(Disputed.OPENING), Report(FOUR))
    assert game.go_on().notice == CAUGHT_UP
    assert (game.state.players[0].white, game.state.red, handlings(game)) == (Gems(8, 2), FOUR, [FLIP, TWIST])


def test_an_untracked_opening_can_be_disputed(start):
    game = start(header(box="untracked"), *map(stocks, ("Ada", "Bo", "Cy")), *THIEVES)
    assert not game.view.disputable
    game.do(opens("Ada", found={"diamond": 1}), Dispute(Disputed.OPENING), Report(found=Gems(0, 2)))
    assert game.view.players[0].black == Gems(0, 2)


def test_a_secret_compartment_is_evidence_too(start):
    game = start(header(), *SET_UP, *cards(Ada="master_thief", Bo=("detective", 1), Cy=("detective", 2)))
    report(game, "Ada", "1w")
    game.do(does("secret", "Ada", anything_fell=False, short=False), Dispute(Disputed.SECRET))
    assert game.do(Report(found=Gems(ruby=1))).go_on().notice == CAUGHT_UP
    assert game.state.players[0].black == Gems(ruby=1)


@pytest.mark.parametrize("answer", [Answer("unknown"), ReportHandling((TWIST,))])
def test_when_nothing_fits_it_asks_neutrally_and_then_believes_the_table(game, answer):
    game.do(opens("Ada", "2w", fell={"diamond": 7}), opens("Bo", "1e", anything_fell=False))
    assert game.asked == "What did Cy do with the box?"
    assert "takes your word" in game.do(answer).notice
    assert (game.state.red, drawer(game.state, "1e").upper.gems) == (Gems(7), None)
    assert game.do(opens("Bo", "1e", anything_fell=False)).asked
    game.do(Report(found=Gems(2)), opens("Cy", "1e", anything_fell=False))
    assert [player.black for player in game.state.players] == [Gems(), Gems(2), Gems()]


def test_a_word_that_nothing_can_explain_is_asked_about_once(game):
    game.do(opens("Ada", "2w", fell={"diamond": 7}, fell_alarm="Bo")).go_on()
    assert (game.answer("unknown").asked, game.view.players[1].black) == (None, Gems(7))
    assert not game.go_on().asked


@pytest.mark.parametrize(("move", "stage"), [(Undo(), Stage.REVEAL), (Answer("cancel"), Stage.OPEN)])
def test_a_result_is_dropped_if_the_game_has_moved_on(slow, move, stage):
    slow.do(move).runner.finish()
    assert (slow.state.stage, slow.state.turn and slow.state.turn.role, slow.asked) == (stage, None, None)


def test_an_answer_to_a_question_that_is_gone_is_refused(game):
    version = game.do(opens("Ada", "2w", anything_fell=True)).match.view(TABLE).version
    game.answer("cancel")
    with pytest.raises(Stale):
        game.match.submit(TABLE, Report(FOUR), version)
    with pytest.raises(Illegal):
        game.do(Report(FOUR))


def test_the_sensors_neither_spoil_a_search_nor_start_it_again(slow):
    slow.hear(Twisted(1))
    assert len(slow.runner) == 1
    slow.runner.finish()
    assert (slow.view.red, slow.view.question) == (FOUR, None)


@pytest.mark.parametrize(("answer", "red"), [("again", FOUR), ("believe", FOUR), ("cancel", Gems())])
def test_a_search_that_raises_says_so_and_play_goes_on(game, monkeypatch, answer, red):
    with monkeypatch.context() as patch:
        patch.setattr(referee, "explain", lambda _case: 1 / 0)
        game.do(SLIP)
    assert "did not finish" in game.asked
    assert "fault of its own" in str(game.view.question.note)
    assert (game.answer(answer).asked, game.state.red) == (None, red)


@pytest.mark.parametrize(("answer", "red"), [("again", FOUR), ("cancel", Gems())])
def test_a_mending_that_cannot_be_saved_says_so_and_play_goes_on(slow, answer, red):
    with full_disk():
        slow.runner.finish()
    assert "disk is full" in str(slow.view.question.note)
    slow.answer(answer).runner.finish()
    assert (slow.asked, slow.state.red) == (None, red)


def test_a_forgotten_twist_is_put_in_where_it_belongs(game):
    report(game, "Ada", "1s")
    assert list(map(str, game.view.past_turns)) == ["Ada, round 1", "Cy, set-up", "Bo, set-up", "Ada, set-up"]
    game.do(MendHandling(1), ReportHandling((TWIST,)))
    assert game.state == play(stocked(), TWIST, *THIEVES, opens("Ada", "1s"))
    game.do(Dispute(Disputed.OPENING), Report(found=FOUR), MendHandling(1), ReportHandling((FLIP,)))
    assert "does not fit" in game.notice
    assert (game.asked, handlings(game)) == (None, [TWIST])


@pytest.mark.parametrize(
    "guess",
    [
        {"at": 99, "entered": 5},
        {"at": 0, "entered": {"x": 1}, "played": None},
        {"at": 0, "entered": {"do": "open"}, "played": None},
    ],
)
def test_guesses_edited_by_hand_are_passed_over(game, guess):
    with game.match.path.open("a") as file:
        file.write(json.dumps({"do": "amend", "edits": [{"at": 0}], "guesses": [guess]}) + "\n")
    assert report(game.reopen(), "Ada", "2w", fell=4) == CAUGHT_UP


@pytest.mark.parametrize("witness", Witness)
def test_a_game_without_slips_raises_no_question(witness):
    first, lines = whole_game(1)
    evening = Players(first, witness).play(lines, ())
    assert (evening.right_scores, evening.questions, evening.disputes, evening.searches) == (True, 0, 0, [])


@pytest.mark.parametrize("witness", [Witness.FULL, Witness.TAPS])
def test_a_sloppy_game_ends_tracked_with_the_right_scores(witness):
    first, lines = whole_game(1, numbers=True)
    forgotten = [at for at, line in enumerate(lines) if line["do"] in HANDLINGS][5::15]
    evening = Players(first, witness).play(lines, forgotten)
    assert evening.searches
    assert evening.right_scores
    assert evening.tracked
