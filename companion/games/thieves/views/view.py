"""What a seat may see, and the events between two views. Front ends get nothing else, so the box is not in it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from companion.core.fields import Line
from companion.core.messages import Words, _, joined, listed
from companion.games.thieves.rules.box import Box, Position
from companion.games.thieves.rules.cards import Role, role_name
from companion.games.thieves.rules.gems import RED, Cushion, Gems
from companion.games.thieves.rules.moves import Offence
from companion.games.thieves.rules.setup import Setup, Stage
from companion.match.seats import Choice, Seat


@dataclass(frozen=True)
class DrawerOpened:
    name: str
    drawer: Position | None  # None if the box is not followed


@dataclass(frozen=True)
class GemsFell:
    gems: Gems
    alarm: str | None  # its owner
    to: Cushion


@dataclass(frozen=True)
class Handled:
    line: Line  # a twist, a flip or a turn of the box


@dataclass(frozen=True)
class Rewound:
    """An undo or a redo. What it passes over is not shown again."""


@dataclass(frozen=True)
class Announced:
    """Something to say aloud. It is on the screen too."""

    words: Words


Event = DrawerOpened | GemsFell | Handled | Rewound | Announced


def player_seat(index: int) -> Seat:
    """Not by name, which could be "table"."""
    return f"player:{index}"


@dataclass(frozen=True)
class PlayerView:
    name: str
    black: Gems
    white: Gems
    score: int
    alarm: bool  # in hand
    played: tuple[Role, ...]
    card: Role | None
    left: bool


@dataclass(frozen=True)
class RoleTurn:
    """One role's place in the round's order."""

    role: Role
    names: tuple[str, ...]  # lowest number first, as far as that is known
    rule: Words
    waiting: tuple[str, ...] = ()  # those whose turns the app has yet to call
    in_order: bool = True  # it is known who is lower

    @property
    def who(self) -> Words:
        who: Words = listed(self.names[:1] if self.in_order else self.names)
        for name in self.names[1:] if self.in_order else ():
            who = _("{first}, then {name}").format(first=who, name=name)
        return who

    @property
    def title(self) -> Words:
        return joined([role_name(self.role), self.who], ": ")


@dataclass(frozen=True)
class Call:
    """A foul that has not been settled."""

    player: str
    offence: Offence
    text: Words
    rule: Words


class Topic(StrEnum):
    """What an open question is about."""

    OPENING = "opening"
    SECRET = "secret"
    HANDLING = "handling"
    SEARCH = "search"
    CUSHIONS = "cushions"
    CARD = "card"


@dataclass(frozen=True)
class OpenQuestion:
    """What the match needs to know. The exchange offers the ways to answer."""

    topic: Topic
    text: Words
    options: tuple[Choice, ...] = ()  # the last one dismisses it
    note: Words = ""
    drawers: tuple[Position, ...] = ()  # the one that was tapped
    anything_fell: bool | None = None  # as far as it has been said
    alarms: tuple[str, ...] = ()  # the owners of those that could have fallen
    cushions: tuple[Cushion, ...] = ()  # those to be checked
    player: str = ""  # whose card is asked for


class Disputed(StrEnum):
    """What the table can enter again."""

    OPENING = "opening"
    SECRET = "secret"
    EARLIER = "earlier"  # the opening whose gems have only now been shown


@dataclass(frozen=True)
class CushionInDoubt:
    cushion: Cushion
    counts: tuple[Gems, ...]  # the record's, and then the likeliest others
    picture: object = field(default=None, compare=False)  # the camera's, in BGRA


@dataclass(frozen=True)
class SensorView:
    waiting: int = 0  # things that the dock saw and the record does not hold yet
    turns: tuple[int, int] | None = None  # those of this round that a dock has felt, and all of them
    by_dock: bool = False  # the cushions are worked out from the box, since no camera saw the latest turn
    watching: bool | None = None  # None until the camera has started or failed
    unseen: frozenset[Cushion] = frozenset()  # by the camera, for a while
    unsure: frozenset[Cushion] = frozenset()  # the stories differ on them
    other_counts: Mapping[Cushion, Gems] = field(default_factory=dict)  # the runners-up, where one may be wanted
    other_cards: Mapping[str, Role] = field(default_factory=dict)  # the same, by player
    doubts: tuple[CushionInDoubt, ...] = ()  # that the podium waits for
    unknown_card: int | None = None  # the camera's number for the card that is asked for, if it can learn its picture
    unsaved: Words = ""  # why the disk refuses what the camera has seen


class Highlight(StrEnum):
    RUBY = "ruby"  # one was stolen
    NEAR_MISS = "near miss"
    ALARM = "alarm"  # one paid


@dataclass(frozen=True)
class XrayFrame:
    """One turn of a finished game, with the box laid open."""

    title: Words
    box: Box  # as the player found it
    opened: Position | None
    story: tuple[Words, ...]
    highlights: dict[Highlight, Words]
    cushions: View  # after the turn, with its player marked as the one who acts
    left: Box  # as the player left it
    events: tuple[Event, ...] = ()
    handlings: tuple[Line, ...] = ()  # what was then done with it, until the next frame
    unsettled: tuple[Words, ...] = ()  # what of this is only one story among several that fit


class AchievementKind(StrEnum):
    TAKINGS = "takings"
    ROUND = "round"  # the best, where the record has no turns
    DROP = "drop"
    COMEBACK = "comeback"
    ALARM = "alarm"
    ESCAPE = "escape"  # a narrow win
    RUBIES = "rubies"
    CLEAN = "clean"  # of fakes


@dataclass(frozen=True)
class Achievement:
    kind: AchievementKind
    seats: tuple[int, ...]
    why: Words


@dataclass(frozen=True)
class Recap:
    """How a finished game went, as far as its record can say."""

    scores: tuple[tuple[int, ...], ...] = ()  # by seat, at the start and after each round
    achievements: tuple[Achievement, ...] = ()


@dataclass(frozen=True)
class View:
    setup: Setup
    has_box: bool  # it follows the box
    stage: Stage
    round: int
    winners: tuple[str, ...]
    players: tuple[PlayerView, ...]
    red: Gems
    actor: str | None
    role: Role | None  # the actor's, or that of those who are asked who is lowest
    headline: Words
    happened: tuple[Words, ...]
    order: tuple[RoleTurn, ...]
    choices: tuple[Line, ...]
    card_choices: dict[str, tuple[Role, ...]]  # by player who has to show a card or keep it down
    others: tuple[str, ...]  # who could have gone out of turn
    handlings: tuple[Line, ...]  # what may be done with the box just now
    revealed: bool  # everybody's card is face up
    last_round: bool  # somebody has no fakes left
    calls: tuple[Call, ...]
    guessed: tuple[str, ...]  # whose cards nobody has made out
    # From the record.
    uncounted: Cushion | None = None  # it has got gems from the box that are not shown yet
    step: int = 0  # how many steps are in force
    rewound: bool = False  # by undo or redo
    latest: tuple[Event, ...] = ()  # what the latest step did at the box
    handled: tuple[Line, ...] = ()  # all that has been done with the box since the latest turn
    handling_step: str | None = None  # whose twist and flip the table is to enter, or has just entered
    disputable: tuple[Disputed, ...] = ()
    past_turns: tuple[Words, ...] = ()  # latest first
    counted: tuple[str, ...] = ()  # whose cushions the final count has so far
    xray: tuple[XrayFrame, ...] = ()  # once a game that followed the box is over
    recap: Recap = Recap()
    cushion_places: object = None  # in the camera's picture
    # From the match.
    me: str | None = None  # the player whose seat this is
    notice: Words = ""
    question: OpenQuestion | None = None
    sensors: SensorView = SensorView()
    counting: tuple[str, ...] = ()  # who has a final count open on a phone

    @property
    def over(self) -> bool:
        return self.stage is Stage.OVER

    @property
    def caption(self) -> Words:
        if self.stage in (Stage.COUNT, Stage.OVER):
            return _("Final score")
        return _("Round {round}").format(round=self.round) if self.round else _("Set-up")

    @property
    def seated(self) -> list[PlayerView]:
        return [player for player in self.players if not player.left]

    def player(self, name: str) -> PlayerView:
        return self.players[self.setup.names.index(name)]

    @property
    def cushions(self) -> dict[Cushion, Gems]:
        black: dict[Cushion, Gems] = {(each.name, "black"): each.black for each in self.players}
        return black | {(each.name, "white"): each.white for each in self.players} | {RED: self.red}
