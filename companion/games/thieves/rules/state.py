"""Everything about a game after some lines, secrets included. Seats get a `View`, never this."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum, StrEnum
from typing import NamedTuple

from companion.core.errors import Illegal
from companion.games.thieves.rules.box import Box, Position
from companion.games.thieves.rules.cards import ROLES, Initiative, Role
from companion.games.thieves.rules.gems import NO_GEMS, RED, Cushion, Gem, Gems
from companion.games.thieves.rules.moves import DockOpening, Felt, Offence, Ruling
from companion.games.thieves.rules.setup import STOCK_DIAMONDS, Setup, Stage


class Contradiction(Illegal):
    """What was seen does not fit the app's model of the box."""


class NotKnown(Illegal):
    """The app cannot work out what happened, so the line has to say."""


class Handling(IntEnum):
    """What the player who last had the box may still do with it."""

    NOTHING = 0
    FLIP = 1
    TWIST_AND_FLIP = 2


class Player(NamedTuple):
    black: Gems
    white: Gems
    deck: int  # whose six cards they hold now
    alarm: bool = True  # in hand
    played: frozenset[Role] = frozenset()  # set aside in earlier rounds
    card: Role | None = None  # this round's, once it is face up
    left: bool = False

    @property
    def score(self) -> int:
        return self.black.points - self.white.points

    @property
    def hand(self) -> tuple[Role, ...]:
        return tuple(role for role in ROLES if role not in self.played and role is not self.card)


class Secret(StrEnum):
    """How trying the secret compartment went."""

    SHORT = "short"
    FELL = "fell"
    OPENED = "opened"


class Turn(NamedTuple):
    """The latest turn or set-up step, as far as it has got."""

    seat: int
    role: Role | None  # None in the set-up
    position: Position | None
    fell: Gems
    alarm: int | None  # the owner of the alarm that fell
    paid: int | None  # who got what fell; None is the red cushion
    found: Gems | None  # a secret, unless it is taken
    taken: Gems | None = None
    placed: Gems = NO_GEMS
    placed_alarm: bool = False
    secret: Secret | None = None
    secret_gems: Gems = NO_GEMS  # what fell from the secret compartment, or was taken from it
    withheld: bool = False  # only in a state from which the takings have been removed, to be shown

    @property
    def takings(self) -> Gems:
        return NO_GEMS if self.taken is None else self.taken.plus(self.secret_gems)


class Foul(NamedTuple):
    seat: int
    offence: Offence
    ruling: Ruling | None = None


class Round(NamedTuple):
    """What a hands-free game keeps of a round: what lay on the table."""

    before: Mapping[Cushion, Gems]  # as it began
    cards: Mapping[int, Role]  # by seat
    guessed: frozenset[int] = frozenset()  # the seats whose card nobody has made out
    fouls: tuple[Foul, ...] = ()
    felt: tuple[Felt, ...] = ()  # by a dock
    tapped: frozenset[int] = frozenset()  # the cushions counted since its last opening; by index, as names can change
    lower: frozenset[tuple[int, int]] = frozenset()  # the seats whose cards were known to be so when it was cleared
    cleared: bool = False

    def known(self, seat: int) -> Role | None:
        return None if seat in self.guessed else self.cards.get(seat)

    def playing(self, role: Role) -> list[int]:
        return sorted(seat for seat, card in self.cards.items() if card is role)

    @property
    def turns(self) -> tuple[int, ...]:
        """The seats that open a drawer, by role."""
        return tuple(seat for role in ROLES[:-1] for seat in self.playing(role))


class State(NamedTuple):
    setup: Setup
    stage: Stage
    round: int
    players: tuple[Player, ...]
    box: Box | None
    red: Gems = NO_GEMS
    initiative: Initiative = Initiative()
    queue: tuple[int, ...] = ()  # the seats that have yet to open a drawer in this round
    acted: frozenset[int] = frozenset()
    barred: frozenset[int] = frozenset()  # from this round's sharing
    revealed: bool = False
    smugglers_done: bool = False  # they have shared the red cushion, or lost the chance
    tied: tuple[int, ...] = ()  # the seats of which we must ask who is lowest
    pickers: tuple[int, ...] = ()  # the next to pick comes first
    picked: tuple[tuple[int, Gem], ...] = ()  # since the latest turn or cards
    turn: Turn | None = None
    handling: Handling = Handling.NOTHING
    astray: frozenset[int] = frozenset()  # the owners of alarms that are in the box, we no longer know where
    rounds: tuple[Round, ...] = ()  # only in a hands-free game
    stocking: tuple[Felt, ...] = ()  # what a dock felt before the first of those

    @property
    def over(self) -> bool:
        return self.stage is Stage.OVER

    @property
    def drawer_open(self) -> bool:
        return self.stage is Stage.PLACE or self.stage is Stage.CHOOSE

    @property
    def open_round(self) -> Round | None:
        """Of a hands-free game, until its cards are cleared away."""
        return self.rounds[-1] if self.rounds and not self.rounds[-1].cleared else None

    @property
    def seats(self) -> list[int]:
        """Those who have not left."""
        return [seat for seat, player in enumerate(self.players) if not player.left]

    @property
    def actor(self) -> int | None:
        if self.stage is Stage.OPEN or self.stage is Stage.STOCK:
            return self.queue[0] if self.queue else None
        if self.stage is Stage.PICK:
            return self.pickers[0]
        return self.turn.seat if self.turn and self.drawer_open else None

    @property
    def winners(self) -> list[int]:
        if not self.over:
            return []
        best = max(self.players[seat].score for seat in self.seats)
        return [seat for seat in self.seats if self.players[seat].score == best]

    @property
    def cushions(self) -> dict[Cushion, Gems]:
        owners = list(zip(self.setup.names, self.players, strict=True))
        black: dict[Cushion, Gems] = {(name, "black"): player.black for name, player in owners}
        return black | {(name, "white"): player.white for name, player in owners} | {RED: self.red}

    @property
    def smugglers_share(self) -> bool:
        """Whether any were played, and the Detectives do not outnumber them."""
        return len(self.playing(Role.SMUGGLER)) >= max(1, len(self.playing(Role.DETECTIVE)))

    def cushions_after(self, number: int) -> Mapping[Cushion, Gems]:
        """As a hands-free round ended, or as they are if it is the latest."""
        return self.rounds[number].before if number < len(self.rounds) else self.cushions

    def felt(self, number: int) -> tuple[Felt, ...]:
        """By the dock, in a hands-free round. Round 0 is the set-up."""
        return self.rounds[number - 1].felt if number else self.stocking

    def openings(self, number: int) -> list[DockOpening]:
        return [each for each in self.felt(number) if isinstance(each, DockOpening) and not each.is_gap]

    def turns_left(self) -> int:
        """That the dock has yet to feel in the latest round, as far as its cards are known."""
        return len(self.rounds[-1].turns if self.rounds else self.players) - len(self.openings(len(self.rounds)))

    def watched(self, number: int) -> bool:
        """Whether the record's cushions were seen as that round ended, and not worked out from the dock."""
        latest = (opening for each in range(number, -1, -1) for opening in self.openings(each)[-1:])
        return next((not opening.unseen for opening in latest), self.setup.camera)

    @property
    def has_dock(self) -> bool:
        return any(opening.drawers for number in range(len(self.rounds) + 1) for opening in self.openings(number))

    def name(self, seat: int) -> str:
        return self.setup.names[seat]

    def playing(self, role: Role) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.card is role]

    def most_fakes(self, role: Role | None) -> int:
        """That a role which leaves any may leave in this round."""
        return 1 + len(self.playing(Role.DETECTIVE)) if role is Role.GEMMOLOGIST else 1

    def share(self, seat: int) -> int:
        """How many diamonds a player is dealt to stock the box with."""
        each, spare = divmod(STOCK_DIAMONDS, len(self.players))
        return each + (seat < spare)


def seated(players: tuple[Player, ...], seat: int, player: Player) -> tuple[Player, ...]:
    return (*players[:seat], player, *players[seat + 1 :])


def paid(players: tuple[Player, ...], seat: int, gems: Gems) -> tuple[Player, ...]:
    """The players after gems have gone on one's black cushion."""
    return seated(players, seat, Player(players[seat].black.plus(gems), *players[seat][1:]))
