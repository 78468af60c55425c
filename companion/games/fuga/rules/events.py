"""What the table sees of each line."""

from enum import StrEnum
from typing import NamedTuple

from companion.games.fuga.rules.pieces import Action, Aside, Disclosure, Pawn, Road, Side, Trails


class Answer(StrEnum):
    NOTHING = "nothing"
    TRACE = "trace"  # the card is in a trail, with nobody on it
    FOUND = "found"


class Event(NamedTuple):
    """One line as the table saw it. It never holds a secret."""

    round: int
    do: Action | Aside
    pawn: Pawn | None = None
    origin: str | None = None  # where a visible pawn moved or hid from
    place: str | None = None  # where it went, investigated or fought; the place that was added
    places: tuple[str, ...] = ()  # sighted or marked
    police: frozenset[str] = frozenset()  # where the police stood during a secret move
    answer: Answer | None = None
    criminals: tuple[Pawn, ...] = ()  # who was found, fought or marked, or in whose trail the trace lies
    hits: int = 0
    trails: Trails | None = None  # after a secret move, or an investigation that turned a card
    road: Road | None = None
    taken_back: Disclosure | None = None
    by: Side = Side.POLICE  # who entered a line that is no pawn's action
    new_round: bool = False  # the line ended the round
    danger: int | None = None  # the new level, if it dropped after this line
    winner: Side | None = None
