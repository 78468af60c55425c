"""A record's lines as typed values. Players are seats, counted from 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from companion.games.thieves.rules.box import POSITIONS, SIDES, Axis, Box, Direction, Position, Side, beside
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import RED, Cushion, Gem, Gems


class Evidence(NamedTuple):
    """What the table saw of an opening. None is not said; beside `fell`, no `alarm` means that none fell."""

    anything_fell: bool | None = None
    fell: Gems | None = None
    alarm: int | None = None
    found: Gems | None = None
    short: bool | None = None
    anyway: bool = False  # it counts even if the model of the box disagrees


NO_EVIDENCE = Evidence()


@dataclass(frozen=True, slots=True)
class Open:
    seat: int
    position: Position | None
    evidence: Evidence = NO_EVIDENCE
    stock: bool = False
    out_of_turn: bool = False


@dataclass(frozen=True, slots=True)
class PutIn:
    seat: int
    fakes: Gems
    alarm: bool = False
    anyway: bool = False


@dataclass(frozen=True, slots=True)
class TrySecret:
    seat: int
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True, slots=True)
class Pick:
    seat: int
    gem: Gem
    out_of_turn: bool = False


@dataclass(frozen=True, slots=True)
class Twist:
    levels: int
    direction: Direction
    out_of_turn: bool = False


@dataclass(frozen=True, slots=True)
class Flip:
    axis: Axis
    out_of_turn: bool = False


@dataclass(frozen=True, slots=True)
class TurnBox:
    direction: Direction
    levels = 3


@dataclass(frozen=True, slots=True)
class Cards:
    """A `smugglers` line, or with `reveal` the rest."""

    reveal: bool
    cards: tuple[tuple[int, Role, int | None], ...]  # seat, role, initiative
    ask: bool = False


@dataclass(frozen=True, slots=True)
class Lower:
    seat: int
    than: tuple[int, ...]
    anyway: bool = False


@dataclass(frozen=True, slots=True)
class ShowCard:
    """One player's card in a hands-free game. With no role it lies face down again."""

    seat: int
    role: Role | None
    guess: bool = False


class Offence(StrEnum):
    FAKES = "fakes"  # too many
    FEW_FAKES = "few_fakes"
    CARD = "card"
    SHARE = "share"
    TAKING = "taking"
    RUBY = "ruby"
    SECOND_DRAWER = "second_drawer"
    DETECTIVE = "detective"  # at the box
    AFTER_A_DROP = "after_a_drop"  # a taking or a fake
    ORDER = "order"
    TWISTS = "twists"


class Ruling(StrEnum):
    PUT_RIGHT = "put_right"
    WAVED_ON = "waved_on"


@dataclass(frozen=True, slots=True)
class CallFoul:
    """With a `ruling` it settles one that was called."""

    seat: int
    offence: Offence
    ruling: Ruling | None = None


@dataclass(frozen=True, slots=True)
class DockOpening:
    fell: bool | None
    drawers: tuple[Position, ...] = ()  # more than one if the dock is unsure
    seat: int | None = None  # whose arm the camera saw at the box
    unseen: bool = False  # no camera was watching

    @property
    def is_gap(self) -> bool:
        """It only says that the dock may have missed something."""
        return self.fell is None and not self.drawers


@dataclass(frozen=True, slots=True)
class DockTwist:
    levels: int


@dataclass(frozen=True, slots=True)
class DockMove:
    """The box was lifted and put down. The corners are those of its lower magnet, clockwise from north-east."""

    left: int
    to: int
    flipped: bool


class Belongings(NamedTuple):
    """What the table shows in front of a player. None is not said."""

    seat: int
    black: Gems | None = None
    white: Gems | None = None
    alarm: bool | None = None
    played: frozenset[Role] | None = None
    card: Role | None = None


@dataclass(frozen=True, slots=True)
class Cushions:
    players: tuple[Belongings, ...]
    red: Gems | None
    late: bool = False  # they lay so before this round began

    def counts(self, names: Sequence[str]) -> dict[Cushion, Gems]:
        """Of the cushions that it names."""
        said: dict[Cushion, Gems | None] = {RED: self.red}
        for each in self.players:
            said |= {(names[each.seat], "black"): each.black, (names[each.seat], "white"): each.white}
        return {cushion: gems for cushion, gems in said.items() if gems is not None}


class Correct(Cushions): ...


class Count(Cushions): ...


class Seen(Cushions):
    """The camera's counts. They set the cushions of a hands-free game, and change nothing in any other."""


class Check(Cushions):
    """What the table found on cushions that the app was unsure of. It is evidence, as a fall is."""


@dataclass(frozen=True, slots=True)
class ByPlayer:
    seat: int


class Take(ByPlayer): ...


class Skip(ByPlayer): ...


class Leave(ByPlayer): ...


@dataclass(frozen=True, slots=True)
class Forget:
    positions: tuple[Position, ...]


@dataclass(frozen=True, slots=True)
class EndUnplayed:
    """The game ends before any card of its round has been shown."""


class Bare(StrEnum):
    BEGIN = "begin"
    NEXT = "next"
    END = "end"
    RESUME = "resume"
    UNTRACK = "untrack"


Handle = Twist | Flip | TurnBox
Felt = DockOpening | DockTwist | DockMove
HandsFree = ShowCard | CallFoul | Felt
Overrule = Forget | EndUnplayed
Move = Open | PutIn | TrySecret | Pick | Cards | Lower | Handle | Cushions | ByPlayer | Overrule | HandsFree | Bare


def written(move: Handle) -> dict[str, object]:
    """The plain line for a handling."""
    if isinstance(move, Twist):
        return {"do": "twist", "levels": move.levels, "turn": move.direction.value}
    if isinstance(move, Flip):
        return {"do": "flip", "axis": move.axis.value}
    return {"do": "turn_box", "turn": move.direction.value}


def _destination(at: Position, move: Handle) -> Position:
    if not isinstance(move, Flip):
        return Position(at.level, beside(at.side, move.direction)) if at.level <= move.levels else at
    on_axis = (at.side in (Side.NORTH, Side.SOUTH)) == (move.axis is Axis.NORTH_SOUTH)
    return Position(4 - at.level, at.side if on_axis else SIDES[SIDES.index(at.side) - 2])


@cache
def sources_of(move: Handle) -> tuple[int, ...]:
    """For each position, the index of the one that its drawer comes from."""
    ends = [_destination(at, move) for at in POSITIONS]
    return tuple(map(ends.index, POSITIONS))


def handled(box: Box, move: Handle) -> Box:
    return tuple(box[at].upside_down() if isinstance(move, Flip) else box[at] for at in sources_of(move))


TWISTS = tuple(Twist(levels, direction) for levels in (1, 2) for direction in Direction)
FLIPS = tuple(Flip(axis) for axis in Axis)
BOX_TURNS = tuple(TurnBox(direction) for direction in Direction)
