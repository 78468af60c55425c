"""The puzzle box: twelve drawers, by their places on the table."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from companion.games.thieves.rules.gems import NO_GEMS, Gems


class Side(StrEnum):
    """In clockwise order, seen from above."""

    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"


class Direction(StrEnum):
    CW = "cw"
    CCW = "ccw"


class Axis(StrEnum):
    NORTH_SOUTH = "north-south"
    EAST_WEST = "east-west"


class Position(NamedTuple):
    level: int  # 1 is the top
    side: Side

    def written(self) -> dict[str, int | str]:
        return {"level": self.level, "side": self.side.value}


class Compartment(NamedTuple):
    gems: Gems | None = NO_GEMS  # None once the app has lost track of them
    alarm: int | None = None  # its owner's seat


EMPTY = Compartment()


class Drawer(NamedTuple):
    """None stands for what is not known. A short drawer's secret compartments are always empty."""

    long: bool | None
    upper: Compartment = EMPTY
    lower: Compartment = EMPTY
    upper_secret: Gems | None = NO_GEMS
    lower_secret: Gems | None = NO_GEMS

    def upside_down(self) -> Drawer:
        return Drawer(self.long, self.lower, self.upper, self.lower_secret, self.upper_secret)


Box = tuple[Drawer, ...]  # in the order of POSITIONS

LEVELS = (1, 2, 3)
SIDES = tuple(Side)
POSITIONS = tuple(Position(level, side) for level in LEVELS for side in SIDES)
INDEX = {position: index for index, position in enumerate(POSITIONS)}

UNKNOWN_DRAWER = Drawer(None, Compartment(None), Compartment(None), None, None)
_RUBY = Gems(ruby=1)
_FRESH = {Side.NORTH: Drawer(True, lower_secret=_RUBY), Side.SOUTH: Drawer(True, upper_secret=_RUBY)}
FRESH_BOX: Box = tuple(_FRESH.get(position.side, Drawer(False)) for position in POSITIONS)


def beside(side: Side, direction: Direction) -> Side:
    return SIDES[(SIDES.index(side) + (1 if direction is Direction.CW else -1)) % 4]


def drawer_at(box: Box, position: Position) -> Drawer:
    return box[INDEX[position]]


def with_drawer(box: Box, position: Position, drawer: Drawer) -> Box:
    index = INDEX[position]
    return (*box[:index], drawer, *box[index + 1 :])


def has_alarm(box: Box, owner: int) -> bool:
    return any(owner in (drawer.upper.alarm, drawer.lower.alarm) for drawer in box)


def without_alarm(box: Box, owner: int) -> Box:
    def cleared(compartment: Compartment) -> Compartment:
        return Compartment(compartment.gems) if compartment.alarm == owner else compartment

    return tuple(drawer._replace(upper=cleared(drawer.upper), lower=cleared(drawer.lower)) for drawer in box)
