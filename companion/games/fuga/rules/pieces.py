"""The game's own words."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

ACTIONS_PER_TURN = 2
WOUNDS_TO_WIN = 3
MAX_HITS = 3


class Side(StrEnum):
    CRIMINALS = "criminals"
    POLICE = "police"


class Pawn(StrEnum):
    DIABOLIK = "diabolik"
    EVA = "eva"
    GINKO = "ginko"
    MORRIGAN = "morrigan"
    AGENT1 = "agent1"
    AGENT2 = "agent2"
    AGENT3 = "agent3"
    AGENT4 = "agent4"

    @property
    def side(self) -> Side:
        return Side.CRIMINALS if self in CRIMINALS else Side.POLICE


PAWNS = tuple(Pawn)
CRIMINALS = PAWNS[:2]
POLICE = PAWNS[2:]
TEAMS = {Side.CRIMINALS: CRIMINALS, Side.POLICE: POLICE}
PARTNER = {Pawn.DIABOLIK: Pawn.EVA, Pawn.EVA: Pawn.DIABOLIK}


class Colour(StrEnum):
    GREEN = "green"
    BLUE = "blue"
    PURPLE = "purple"


class Action(StrEnum):
    MOVE = "move"
    HIDE = "hide"
    SNEAK = "sneak"
    INVESTIGATE = "investigate"
    FIGHT = "fight"
    PASS = "pass"
    END_PHASE = "end_phase"  # of police who are untracked
    APPEAR = "appear"  # out of hiding, on the free track


SECRET_ACTIONS = (Action.HIDE, Action.SNEAK)


class Aside(StrEnum):
    """Lines that are nobody's action, and so may come at any time."""

    MARK = "mark"
    UNMARK = "unmark"
    CORRECT = "correct"
    ADD_ROAD = "add_road"
    ADD_PLACE = "add_place"
    TAKEN_BACK = "taken_back"
    CONCEDE = "concede"
    FINISH = "finish"  # the free track, which nobody wins


class Disclosure(StrEnum):
    """What a side has seen and cannot unsee, so that undoing it needs everybody's consent."""

    INVESTIGATION = "investigation"
    SIGHTING = "sighting"
    ROLL = "roll"
    ENDING = "ending"
    STEP = "step"  # any other, if it is the other side that takes it back


class Strength(StrEnum):
    RANDOM = "random"
    GREEDY = "greedy"
    SEARCH = "search"


class Card(NamedTuple):
    """A trail's card as it is shown. It has no identity, which would tell the police which card was laid again."""

    place: str | None  # None for whoever may not know
    face_up: bool
    pawns: tuple[Pawn, ...]


Trails = Mapping[Pawn, tuple[Card, ...]]


class Road(NamedTuple):
    start: str
    end: str
    colour: Colour
