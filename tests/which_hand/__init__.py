"""A whole game in one folder: one player hides a coin, and the other guesses the hand. Two rounds are played."""

from pathlib import Path

from companion.core.game import Game
from tests.which_hand.game import RULES

GAME = Game("which-hand", "Which Hand?", "Find the coin", Path(__file__).parent, lambda: RULES)
