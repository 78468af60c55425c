"""The game for the front ends. Kivy is imported only once a screen is wanted."""

from companion.frontends.plugins import Plugin
from companion.frontends.web.page import Page
from tests.which_hand import GAME, reference
from tests.which_hand.match import READY, WhichHandMatch, guess, hide


def _cover():
    from companion.frontends.kivy.cover import Cover

    return Cover()


def _screens():
    from tests.which_hand import screens

    return screens


def _made_up(names, _seed):
    return [{"format": 1, "game": GAME.name, "players": list(names)}, *[hide("left"), READY, guess("right")] * 2]


PLUGIN = Plugin(GAME, _cover, _screens, lambda: reference, Page, WhichHandMatch.resume, {}, {}, _made_up)
