"""What a front end gets from a Fuga match, and the moves that it may submit besides the record's own lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from companion.core.fields import Line
from companion.core.messages import Words
from companion.games.fuga.overlay import Overlay
from companion.games.fuga.rules.pieces import Action, Colour, Event, Pawn, Side
from companion.games.fuga.rules.secret import CriminalsView
from companion.games.fuga.rules.view import Mark, PoliceView
from companion.games.fuga.seating import Seating
from companion.match.seats import Agree, Choice, Exchange

TABLET, NEW_DEVICE = "tablet", ""  # devices. A phone makes up its own name, and until its first input it is a new one


class Pin(StrEnum):
    NONE = "none"
    ASKED = "asked"
    LIFTED = "lifted"


@dataclass(frozen=True)
class Thought:
    """What the computer has worked out: a hint's line, or the rest of its own phase. Empty while it is thinking."""

    lines: Sequence[Line] = ()
    trouble: Words = ""


@dataclass(frozen=True)
class FugaView:
    """The seats are the table, which enters nothing, and the two sides."""

    public: PoliceView
    secrets: CriminalsView | None
    seating: Seating  # without the PIN's seal
    pin: Pin
    revealed: bool  # the game is over for good, and only now does `public` hold the criminals' route
    actions: Mapping[Pawn | None, tuple[Action, ...]]  # what this seat may enter now; None: for untracked police
    marks: frozenset[Mark]
    may_mark: bool
    may_correct: bool
    aids: bool  # whether hints and the heat map are on offer
    hint: Thought | None
    computer_waits: bool  # for NEXT_MOVE or REST_OF_PHASE
    computer_trouble: Words  # why it could not play by itself


@dataclass(frozen=True, kw_only=True)
class Controls(Exchange):
    """The exchange of one device. Devices that share a seat each have their own selection, and so their own."""

    caption: Words  # above the prompt
    sighted: tuple[str, ...]  # the sightings that the preview tells of
    rows: tuple[tuple[Choice, ...], ...]  # the `choices`, as they are laid out
    tools: tuple[Choice, ...]
    menu: tuple[Choice, ...]
    cards: tuple[Choice, ...]  # the trails' cards that can be tapped
    overlay: Overlay
    focus: tuple[str, ...]  # the places to bring into view
    pawn: Pawn | None  # that is about to act
    route: tuple[str, ...]  # its secret route, if one is planned
    actions_left: Mapping[Pawn, int]
    rules: tuple[int, ...]  # the sections of the reference that apply
    draggable: tuple[Pawn, ...]
    road_colour: Colour | None  # while a drag from place to place draws a road
    takes_points: bool  # whether it matters where the ground is tapped
    takes_holds: bool  # whether a long press on a place means anything
    phones: Mapping[str, "Controls"] = field(default_factory=dict)  # by device; only the tablet's has them

    def move_of(self, key: str) -> object:
        offered = self.question.choices if self.question else (*self.choices, *self.tools, *self.menu, *self.cards)
        return next((choice.move for choice in offered if choice.key == key), None)


class Gesture(StrEnum):
    KEY = auto()  # a tap on the choice with that key
    PAWN = auto()
    PLACE = auto()
    AREA = auto()  # a tap that may mean a place or a pawn on it, as on a phone
    GROUND = auto()  # its target may be the point, as "0.25 0.5"
    HOLD = auto()  # a long press on a place
    DRAG = auto()  # of a pawn to a place
    DRAW = auto()  # from a place to another
    NAME = auto()  # a missing place's, as typed


@dataclass(frozen=True)
class Input:
    """What somebody did on a device. The match works out the move."""

    STRICT = True

    device: str
    gesture: Gesture
    target: str = ""
    to: str = ""


@dataclass(frozen=True)
class SaveAddition:
    """Adds the place or road of this event to the saved board too."""

    event: Event


@dataclass(frozen=True)
class Finish:
    """Ends the free track, once both sides agree."""

    winner: Side | None


@dataclass(frozen=True)
class Undone:
    """An update's events are those that were undone, newest first, and then each new `Event`."""

    event: Event


class Command(StrEnum):
    END_PHASE = auto()  # every police pawn that has actions left passes
    ALL_INVESTIGATE = auto()  # until somebody is found, so that the others keep their actions for the fight
    HINT = auto()
    NEXT_MOVE = auto()  # of the computer's
    REST_OF_PHASE = auto()
    ONE_BY_ONE = auto()  # the computer's pace from now on
    ALL_AT_ONCE = auto()
    REVEAL = auto()  # a finished game's route
    DROP_CURTAIN = auto()
    LIFT_PIN = auto()  # a forgotten one, if the criminals have a phone to agree on


@dataclass(frozen=True)
class LiftCurtain:
    """The criminals take a tablet that is passed round. The other seats see nothing new until they give it back."""

    pin: str = ""


@dataclass(frozen=True)
class AgreeWithPin(Agree):
    """The criminals' consent on the tablet, where anybody could tap it."""

    pin: str = ""
