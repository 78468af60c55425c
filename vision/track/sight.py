"""What the tracker knows of the table after a picture.

Positions are on the table's plane, in sides of a cushion. Times are seconds.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from vision.arrays import Array
from vision.reading import Counts, Doubt, Point

CushionId = tuple[int | None, str]  # its owner's number, and its colour
SHARED: CushionId = (None, "red")
# Among a card's likelihoods, beside the deck's names.
BACK, UNKNOWN = "back", "unknown"

Id = TypeVar("Id")
Value = TypeVar("Value")


def expected(owners: int) -> dict[str, int]:
    """The cushions of a whole table, by colour."""
    return {"black": owners, "white": owners, "red": 1}


class Uncertain(Generic[Value]):
    likelihoods: Mapping[Value, float]  # they add up to 1 at most

    @property
    def value(self) -> Value:
        """The likeliest."""
        return max(self.likelihoods, key=self.likelihoods.__getitem__)

    @property
    def confidence(self) -> float:
        return self.likelihoods[self.value]


@dataclass(frozen=True)
class TrackedObject(Uncertain[Value], Generic[Id, Value]):
    id: Id
    position: Point
    likelihoods: Mapping[Value, float]  # the mean over the readings since it last changed
    since: float  # when it was first seen as it is now
    last_seen: float
    visible: bool


@dataclass(frozen=True)
class TrackedCushion(TrackedObject[CushionId, Counts]):
    """`since` is when its likeliest count last changed."""

    before: float  # when the count before that was last seen
    readings: int
    doubts: tuple[Doubt, ...] = ()  # of the latest reading
    picture: Array | None = field(default=None, compare=False, repr=False)  # BGRA, from when it last changed


@dataclass(frozen=True)
class TrackedCard(TrackedObject[int, str]):
    """It keeps its id when it is moved, and gets a new one when it is turned over. `since` is when it came to rest."""

    width: float
    held: bool = False  # a hand has touched it ever since it was found there
    turned: bool = False  # it took the place of one that lay face down


@dataclass(frozen=True)
class Arm:
    entry: Point  # where it comes into the watched area
    tip: Point


@dataclass(frozen=True)
class Sight:
    time: float
    cushions: Mapping[CushionId, TrackedCushion] = field(default_factory=dict)
    cards: tuple[TrackedCard, ...] = ()
    arms: tuple[Arm, ...] = ()
    blind: bool = False  # the picture is dark, or is not of the table
    faint_arms: tuple[Arm, ...] = ()  # what reaches in with little outline: an arm of the table's colour, or a shadow
