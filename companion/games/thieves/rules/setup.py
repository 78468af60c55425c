"""How a game is set up, the stages that it goes through, and the gems that it has. Nothing here is secret."""

from collections.abc import Mapping
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from companion.core.messages import Words, _
from companion.games.thieves.rules.box import Side
from companion.games.thieves.rules.gems import NO_GEMS, Cushion, Gem, Gems, gems_text, heap

MIN_PLAYERS, MAX_PLAYERS = 2, 8
STOCK_DIAMONDS = 12
STARTING_FAKES = Gems(diamond=8, sapphire=2)
SUPPLY = Gems(diamond=STOCK_DIAMONDS, ruby=6)  # besides the fakes


class Depth(StrEnum):
    """How much of the game the record keeps: the header's `box` option. Ask the `Setup` what that implies."""

    TRACKED = "tracked"
    UNTRACKED = "untracked"
    CARDS = "cards"
    SCORE = "score"
    HANDS_FREE = "followed"


class Stage(StrEnum):
    """What the game is waiting for."""

    STOCK = "stock"
    SMUGGLERS = "smugglers"
    REVEAL = "reveal"
    ORDER = "order"  # who is lower
    OPEN = "open"
    PLACE = "place"
    CHOOSE = "choose"  # the Master Thief's take or secret
    PICK = "pick"
    PLAY = "play"  # a round whose turns are not recorded
    COUNT = "count"  # the cushions, in a game that has not kept them
    OVER = "over"


class Setup(NamedTuple):
    """What the header says."""

    names: tuple[str, ...]
    depth: Depth
    sides: tuple[Side | None, ...]
    fakes: Gems
    handle_after_drop: bool
    show_hands: bool = True  # the cards that each player has left
    camera: bool = True  # or else a dock alone follows a hands-free game, and the cards are tapped

    @property
    def hands_free(self) -> bool:
        """The cards and the cushions are recorded as they lie, so a foul is called and not refused."""
        return self.depth is Depth.HANDS_FREE

    @property
    def has_turns(self) -> bool:
        """Each turn at the box is recorded."""
        return self.depth in (Depth.TRACKED, Depth.UNTRACKED)

    @property
    def has_rounds(self) -> bool:
        return self.depth is not Depth.SCORE

    @property
    def keeps_cushions(self) -> bool:
        """Or else they are counted at the end."""
        return self.has_turns or self.hands_free

    def renamed(self, names: Mapping[str, str]) -> "Setup":
        return self._replace(names=tuple(names.get(name, name) for name in self.names))


def why_unlikely(setup: Setup, cushions: Mapping[Cushion, Gems]) -> Words:
    """Why those counts cannot all be right, if they cannot."""
    total = reduce(Gems.plus, cushions.values(), NO_GEMS)
    for gem in reversed(Gem):
        dealt = setup.fakes.of(gem)
        for (name, colour), gems in cushions.items():
            if colour == "white" and gems.of(gem) > dealt:
                text = _("{name} has {gems} as fakes, but was dealt only {count}.")
                return text.format(name=name, gems=gems_text(heap(gem, gems.of(gem))), count=dealt)
        if total.of(gem) > (existing := SUPPLY.of(gem) + dealt * len(setup.names)):
            text = _("That makes {gems} on the table, but the game has only {count}.")
            return text.format(gems=gems_text(heap(gem, total.of(gem))), count=existing)
    return ""
