"""Fuga da Clerville."""

from companion.core.game import Game
from companion.core.messages import _
from companion.games.fuga import seating

GAME = Game(
    "fuga",
    "Fuga da Clerville",
    _("Keeps the criminals’ secret, or plays a side"),
    __name__,
    has_pin=lambda header: bool(seating.read(header).pin),
    commands=("suggest", "arena", "trace"),
    scenes=("fuga", "fuga_practice", "chase", "phones"),
)
