"""A record may spell names and words in any case, and numbers as text. Its game goes on like any other."""

import json

from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.views.journeys import open_drawer
from companion.games.thieves.views.view import Handled
from companion.match.seats import TABLE
from tests.thieves.helpers import FLIP, SET_UP, TWIST, at, cards, does, header, opens

ADA_OPENS = {"do": "open", "player": "ADA", "level": "3", "side": "South"}


def resumed_with(game, *lines):
    with game.match.path.open("a") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return game.reopen()


def test_a_twist_is_told_and_drawn(start):
    game = resumed_with(start(header(), *SET_UP), {"do": "twist", "levels": "1", "turn": "CW"})
    assert (game.view.handled, game.view.latest) == ((TWIST,), (Handled(TWIST),))
    assert str(game.match.view(TABLE).exchange.story[-1]) == "Top level twisted clockwise."


def test_so_is_a_turn_of_the_box_with_no_underscore(start):
    game = resumed_with(start(header(), *SET_UP), {"do": "Turn box", "turn": "cw"})
    assert game.view.latest == (Handled({"do": "turn_box", "turn": "cw"}),)


def test_an_open_drawer_is_shown_and_asked_about(start):
    game = start(header(), *SET_UP, *cards(Ada="master_thief", Bo=("detective", 1), Cy=("detective", 2)))
    assert open_drawer(resumed_with(game, ADA_OPENS).view) == at("3s")
    assert game.do(does("secret", "Ada", anything_fell=True)).view.question.drawers == (at("3s"),)


def test_a_slip_is_mended(start, brief_searches):
    game = start(header(), *SET_UP, *cards(Ada=("thief", 1), Bo=("thief", 2), Cy=("thief", 3)))
    game.do(opens("Ada", "1n", fell={}, found={}), FLIP)
    resumed_with(game, opens("BO", "2w", fell={}, anyway=True)).go_on()
    assert not [line for line in game.played if "anyway" in line]


def test_a_final_count_is_kept(start):
    game = resumed_with(start(header(box="score")), {"do": "correct", "players": {"bo": {"black": {"ruby": 1}}}})
    assert (game.view.counted, game.view.cushions["Bo", "black"]) == (("Bo",), Gems(ruby=1))
