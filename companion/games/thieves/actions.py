"""What goes into a match of Master Thieves, as plain data. A line of the record is a move too."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.core.fields import Line
from companion.devices.dock.events import Event
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import NO_GEMS, Cushion, Gems
from companion.games.thieves.views.view import Disputed


@dataclass(frozen=True)
class ShowCards:
    """The cards that are face up so far. The round goes as far as they take it."""

    cards: Mapping[str, Role]
    lowest: Line | None = None  # the answer to who is lowest, if that is being asked


@dataclass(frozen=True)
class ShareAll:
    """Everybody picks the best gem until the red cushion is empty."""


@dataclass(frozen=True)
class OutOfTurn:
    name: str


@dataclass(frozen=True)
class Dispute:
    what: Disputed


@dataclass(frozen=True)
class MendHandling:
    turns_ago: int  # an index into the view's `past_turns`


@dataclass(frozen=True)
class Answer:
    key: str  # of one of the question's options


@dataclass(frozen=True)
class Report:
    """Answers a question about an opening, or about a try at the secret compartment."""

    fell: Gems = NO_GEMS
    alarm: str | None = None
    found: Gems | None = None
    short: bool = False

    def written(self) -> Line:
        """As evidence in a line."""
        if self.short:
            return {"short": True}
        found = {} if self.found is None else {"found": self.found.written()}
        return {"fell": self.fell.written(), **found, **({"fell_alarm": self.alarm} if self.alarm else {})}


@dataclass(frozen=True)
class ReportHandling:
    """Answers what was done with the box."""

    lines: tuple[Line, ...]


@dataclass(frozen=True)
class ForgetWaiting:
    """Drops all that the dock saw and the record does not hold."""


# Observations.


@dataclass(frozen=True)
class DockBusy:
    """While it is, the dock may yet report something that the players enter by hand."""

    busy: bool


@dataclass(frozen=True)
class Counted:
    """The camera's sure counts since the last movement."""

    cushions: Mapping[Cushion, Gems]
    steady: bool = True


@dataclass(frozen=True)
class CushionsPlaced:
    """Whose cushion lies where in the camera's picture, to be kept with the game."""

    places: object  # JSON


Observation = Event | DockBusy | Counted | CushionsPlaced
