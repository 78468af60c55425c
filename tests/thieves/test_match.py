"""Whole games on the match, its seats and its events."""

import itertools
import subprocess
import sys
from pathlib import Path

import pytest

from companion.core.errors import Illegal, Malformed
from companion.core.language import Language
from companion.games.thieves.actions import (
    Answer,
    CushionsPlaced,
    Dispute,
    MendHandling,
    OutOfTurn,
    SetGems,
    ShareAll,
    ShowCards,
)
from companion.games.thieves.rules import simulate
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.lines import HANDLINGS
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.views import view
from companion.games.thieves.views.present import view_of
from companion.games.thieves.views.view import Disputed, player_seat
from companion.match.seats import TABLE, Choose, Redo, Undo
from tests.match.helpers import submit, watching
from tests.thieves.helpers import FLIP, SET_UP, at, cards, header, opens, places, play, stocks, whole_game


def tapped(line):
    """A witnessed line as the screen enters it."""
    if line["do"] in ("stock", "open") and (line["fell"] or "fell_alarm" in line):
        return {field: value for field, value in line.items() if field != "found"}
    return simulate.fell_or_not(line)


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_by_taps_with_undo(start, seed):
    first, lines = whole_game(seed, 3 + seed)
    game, truth = start(first), RULES.start(first)
    for number, line in enumerate(lines):
        truth = RULES.apply(truth, line)
        game.do(tapped(line))
        if number % 7 == 0:
            assert game.do(Undo()).view.rewound
            game.do(Redo())
        assert game.view.question is None
    assert game.state == truth
    assert game.view.cushions == view_of(truth).cushions
    assert {"flip", "twist"} <= {line["do"] for line in game.played}


def test_a_whole_game_reaches_a_players_seat_with_its_events(start):
    first, lines = whole_game(2, 4)
    game = start(first)
    updates = watching(game.match, player_seat(1))
    game.do(*map(tapped, lines))
    happened = [event for update in updates for event in update.events]
    assert updates[-1].after.game.cushions == view_of(play(RULES.start(first), *lines)).cushions
    assert [event.line for event in happened if isinstance(event, view.Handled)] == [
        line for line in lines if line["do"] in HANDLINGS
    ]
    assert [event.name for event in happened if isinstance(event, view.DrawerOpened)] == [
        line["player"] for line in lines if "level" in line
    ]
    assert updates[-1].after.game.winners == game.view.winners != ()
    assert all(before.after == after.before for before, after in itertools.pairwise(updates))


def test_those_games_need_neither_kivy_nor_opencv():
    program = (
        "import sys, pytest; status = pytest.main(['-q', '-p', 'no:cacheprovider', sys.argv[1], '-k', 'whole_game']);"
        "sys.exit(status or not {'kivy.clock', 'cv2'}.isdisjoint(sys.modules))"
    )
    subprocess.run(
        [sys.executable, "-c", program, __file__], check=True, cwd=Path(__file__).parents[2], capture_output=True
    )


def test_a_fall_is_told_with_where_it_goes_and_an_undo_tells_nothing_again(start):
    game = start(header(), *SET_UP, *cards(Ada="jeweller", Bo="thief", Cy="detective"))
    game.do(opens("Ada", "2e", anything_fell=False), places("Ada", alarm=True), FLIP)
    updates = watching(game.match, TABLE)
    game.do(opens("Bo", "2w", fell={"diamond": 5}, fell_alarm="Ada"), Undo(), Undo(), Redo())
    adas = ("Ada", "black")
    assert updates[0].events == (view.DrawerOpened("Bo", at("2w")), view.GemsFell(Gems(5), "Ada", adas))
    assert [(update.events, update.after.game.happened) for update in updates[1:]] == [((view.Rewound(),), ())] * 3


@pytest.mark.parametrize("shown", [(), ({"do": "smugglers", "cards": {}},)])
def test_a_game_scored_by_mistake_after_the_set_up_goes_on_with_its_first_round(start, shown):
    game = start(header(), *SET_UP, *shown).do({"do": "end"}).reopen().do({"do": "resume"})
    assert (game.view.round, game.view.stage) == (1, Stage.SMUGGLERS)


def test_a_player_sees_the_table_and_enters_no_turn(start):
    game = start(header(), SET_UP[0])
    bo = game.match.view(player_seat(1))
    assert (bo.game.me, bo.game.players, bo.exchange.by_key, bo.undo) == ("Bo", game.view.players, {}, None)
    for move in (stocks("Bo", "2e", anything_fell=False), {"do": "end"}, OutOfTurn("Cy"), Choose("score-now"), Undo()):
        with pytest.raises(Illegal):
            submit(game.match, bo.seat, move)
    assert len(game.played) == 1


def test_any_player_can_enter_the_final_count_even_one_called_table(start):
    game = start(header(box="score") | {"players": ["table", "Bo"]})
    for move in (Choose("by-hand"), SetGems({("table", "black"): Gems(ruby=1)}), Choose("counted")):
        submit(game.match, player_seat(0), move)
    assert (game.view.counted, game.view.players[0].score, game.view.me) == (("table",), 4, None)


@pytest.mark.parametrize(
    "move",
    [
        {},
        {"do": "undo"},
        {"do": "note", "notes": {}},
        "take",
        Answer("ok"),
        OutOfTurn("Eve"),
        MendHandling(-1),
        Dispute(Disputed.SECRET),
        ShowCards({}),
        ShareAll(),
    ],
)
def test_a_move_that_is_not_on_offer_is_refused_and_changes_nothing(start, move):
    game = start(header())
    before = game.match.view(TABLE)
    with pytest.raises((Illegal, Malformed)):
        game.do(move)
    assert (game.match.view(TABLE), game.played) == (before, [])


def test_a_rounds_cards_are_one_step(start):
    game = start(header(box="cards"))
    game.do(ShowCards({"Ada": Role.SMUGGLER, "Bo": Role.THIEF, "Cy": Role.DETECTIVE}))
    assert game.view.stage is Stage.PLAY
    assert game.do(Undo()).played == []


def test_each_reader_words_the_same_view(start):
    headline = start(header()).view.headline
    assert len({Language(code).say(headline) for code in ("en", "it", "de")}) == 3


def test_each_game_keeps_its_own_cushions_whatever_is_undone(start):
    first, second = start(header()), start(header())
    first.do(stocks("Ada", "1e", anything_fell=False)).hear(CushionsPlaced(["first"])).do(Undo())
    second.hear(CushionsPlaced(["second"]))
    assert [game.reopen().view.cushion_places for game in (first, second)] == [["first"], ["second"]]
