"""What pawns, sides, colours, and unnamed players and maps are called on screen."""

import re
from collections.abc import Iterable

from companion.core.messages import Words, _, listed, ngettext
from companion.games.fuga.rules.pieces import Action, Colour, Pawn, Side, Strength

# In Italian, hiding and sneaking keep the rule book's own names.
ACTION_NAMES = {
    Action.MOVE: _("Move"),
    Action.HIDE: _("Hide"),
    Action.SNEAK: _("Sneak"),
    Action.INVESTIGATE: _("Investigate"),
    Action.FIGHT: _("Fight"),
    Action.PASS: _("Pass"),
    Action.END_PHASE: _("End the police phase"),
    Action.APPEAR: _("Come out of hiding"),
}
COLOUR_NAMES = {Colour.GREEN: _("Green"), Colour.BLUE: _("Blue"), Colour.PURPLE: _("Purple")}
SIDE_NAMES = {Side.CRIMINALS: _("Criminals"), Side.POLICE: _("Police")}
STRENGTH_NAMES = {Strength.RANDOM: _("Easy"), Strength.GREEDY: _("Medium"), Strength.SEARCH: _("Hard")}


def pawn_name(pawn: Pawn) -> Words:
    return _("Agent {number}").format(number=pawn[-1]) if pawn.startswith("agent") else pawn.capitalize()


def initial(pawn: Pawn) -> str:
    return pawn[-1] if pawn[-1].isdigit() else pawn[0].upper()


def pawn_names(pawns: Iterable[Pawn]) -> Words:
    return listed(map(pawn_name, pawns))


# Each language's spelling is known, since files may hold any of them.
_PLAYER = re.compile(r"(?:Player|Giocatore|Person) ([1-9])")
_BOARDS = ("My board", "Il mio tabellone", "Mein Brett")


def count_places(count: int) -> Words:
    return ngettext("{count} place", "{count} places", count)


def stand_in(number: int) -> str:
    return f"Player {number}"


def is_stand_in(name: str) -> bool:
    return _PLAYER.fullmatch(name) is not None


def player_name(name: str) -> Words:
    return _("Player {number}").format(number=found[1]) if (found := _PLAYER.fullmatch(name)) else name


def map_name(name: str) -> Words:
    return _("My board") if name in _BOARDS else name
