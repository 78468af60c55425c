"""The six roles, and what is known of the numbers printed on their cards."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from companion.core.errors import Illegal
from companion.core.messages import Words, _


class Role(StrEnum):
    """In the order in which they act."""

    SMUGGLER = "smuggler"
    JEWELLER = "jeweller"
    GEMMOLOGIST = "gemmologist"
    THIEF = "thief"
    MASTER_THIEF = "master_thief"
    DETECTIVE = "detective"


ROLES = tuple(Role)
TAKERS = (Role.SMUGGLER, Role.THIEF, Role.MASTER_THIEF)  # they empty the compartment
LEAVE_FAKES = (Role.SMUGGLER, Role.JEWELLER, Role.GEMMOLOGIST)
THIEVES = (Role.THIEF, Role.MASTER_THIEF)

ALREADY_PLAYED = _("{name} has already played this card ({role}). Cards come back after every sixth round.")
_ROLE_NAMES = {
    Role.SMUGGLER: _("Smuggler"),
    Role.JEWELLER: _("Jeweller"),
    Role.GEMMOLOGIST: _("Gemmologist"),
    Role.THIEF: _("Thief"),
    Role.MASTER_THIEF: _("Master Thief"),
    Role.DETECTIVE: _("Detective"),
}
_ROLE_RULES = {
    Role.SMUGGLER: _("If no gem falls, empty the compartment onto the red cushion and leave one fake in it."),
    Role.JEWELLER: _("If no gem falls, leave one fake, and your alarm too if you like and none is there."),
    Role.GEMMOLOGIST: _("Whatever falls, leave one fake, and up to one more for each Detective."),
    Role.THIEF: _("If no gem falls, keep all the gems in the compartment."),
    Role.MASTER_THIEF: _("If nothing at all falls, keep the gems, or risk them on the secret compartment."),
    Role.DETECTIVE: _("Leave the box alone, and share what is on the red cushion when the round ends."),
}


def role_name(role: Role) -> Words:
    return _ROLE_NAMES[role]


def role_rule(role: Role) -> Words:
    return _ROLE_RULES[role]


class Card(NamedTuple):
    role: Role
    deck: int  # the seat of its first holder


class Initiative(NamedTuple):
    numbers: frozenset[tuple[Card, int]] = frozenset()
    lower: frozenset[tuple[Card, Card]] = frozenset()  # (low, high), with all that follows from them

    def with_lower(self, low: Card, high: Card) -> Initiative:
        if (low, high) in self.lower:
            return self
        if low == high or (high, low) in self.lower:
            raise Illegal(_("Earlier in the game these cards were the other way round."))
        lows = [low, *(first for first, second in self.lower if second == low)]
        highs = [high, *(second for first, second in self.lower if first == high)]
        return Initiative(self.numbers, self.lower | {(first, second) for first in lows for second in highs})

    def with_number(self, card: Card, number: int) -> Initiative:
        if (card, number) in self.numbers:
            return self
        numbers = {other: its_number for other, its_number in self.numbers if other.role is card.role}
        if card in numbers:
            raise Illegal(_("That card had the number {number} earlier in the game.").format(number=numbers[card]))
        known = Initiative(self.numbers | {(card, number)}, self.lower)
        for other, its_number in sorted(numbers.items()):
            if its_number == number:
                raise Illegal(_("Two cards of one role cannot both have the number {number}.").format(number=number))
            known = known.with_lower(card, other) if number < its_number else known.with_lower(other, card)
        return known

    def without(self, card: Card) -> Initiative:
        """Forgets what was said about a card."""
        return Initiative(
            frozenset(pair for pair in self.numbers if pair[0] != card),
            frozenset(pair for pair in self.lower if card not in pair),
        )

    def order(self, cards: Sequence[Card]) -> tuple[list[Card], list[Card]]:
        """The cards from lowest to highest, and, if that is partly a guess, the first rivals for a place."""
        rest, ordered = list(cards), []
        rivals: list[Card] = []
        while rest:
            lowest = [card for card in rest if not any((other, card) in self.lower for other in rest)]
            if len(lowest) > 1 and not rivals:
                rivals = lowest
            ordered.append(lowest[0])
            rest.remove(lowest[0])
        return ordered, rivals
