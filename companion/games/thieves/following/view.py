"""What the table sees of a hands-free game, and what it can tell the match."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.core.messages import Words
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import Cushion, Gems
from companion.games.thieves.rules.log import Offence
from companion.games.thieves.views.view import View


@dataclass(frozen=True)
class Turn:
    """Those who play one role. Which of them is lower is for them to see."""

    role: Role
    names: tuple[str, ...]
    rule: Words


@dataclass(frozen=True)
class Call:
    player: str
    offence: Offence
    text: Words
    rule: Words


@dataclass(frozen=True)
class CardQuestion:
    player: str
    text: Words
    card: int | None  # the camera's number for it, if its picture can be learnt


@dataclass(frozen=True)
class FollowedView:
    table: View  # with whoever is playing as its actor
    headline: Words
    note: Words
    hint: Words
    turns: tuple[Turn, ...]
    calls: tuple[Call, ...]
    question: CardQuestion | None
    guessed: frozenset[str]
    unseen: frozenset[Cushion]
    replaced: Mapping[Cushion, Gems]  # what the camera's readings of this round took the place of
    in_round: bool
    last_round: bool
    watching: bool | None  # None until the camera has started or failed
    unsaved: bool  # the disk has refused what was seen since, and `note` says why
    cushion_places: object  # in the camera's picture


@dataclass(frozen=True)
class Announced:
    """An event: something to say aloud. It is on the screen too."""

    words: Words


# Observations, besides a Sight, the cushions' places and the dock's events.


@dataclass(frozen=True)
class NoSight:
    time: float
