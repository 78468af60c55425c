"""Master Thieves."""

from pathlib import Path
from typing import Any

from companion.core.game import Game, Rules
from companion.core.messages import _


def _rules() -> Rules[Any]:
    from companion.games.thieves.rules.game import RULES

    return RULES


GAME = Game(
    "master-thieves",
    "Master Thieves",
    _("Referee and scorekeeper for 2 to 8 players"),
    Path(__file__).parent,
    _rules,
    scored=True,
)
