"""Gems, and what they are worth."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from companion.core.messages import Words, _, listed, ngettext


class Gem(StrEnum):
    DIAMOND = "diamond"
    SAPPHIRE = "sapphire"
    RUBY = "ruby"


POINTS = {Gem.DIAMOND: 1, Gem.SAPPHIRE: 2, Gem.RUBY: 4}


class Gems(NamedTuple):
    """A heap of gems. An empty one is false."""

    diamond: int = 0
    sapphire: int = 0
    ruby: int = 0

    def __bool__(self) -> bool:
        return self != (0, 0, 0)

    @property
    def total(self) -> int:
        return self.diamond + self.sapphire + self.ruby

    @property
    def points(self) -> int:
        return sum(POINTS[gem] * count for gem, count in self.kinds())

    def of(self, gem: Gem) -> int:
        count: int = getattr(self, gem)
        return count

    def kinds(self) -> list[tuple[Gem, int]]:
        """Each kind that is in the heap with its count, cheapest first."""
        return [(gem, count) for gem, count in zip(Gem, self, strict=True) if count]

    def plus(self, other: Gems) -> Gems:
        return Gems(self.diamond + other.diamond, self.sapphire + other.sapphire, self.ruby + other.ruby)

    def minus(self, other: Gems) -> Gems:
        return Gems(self.diamond - other.diamond, self.sapphire - other.sapphire, self.ruby - other.ruby)

    def holds(self, other: Gems) -> bool:
        return self.diamond >= other.diamond and self.sapphire >= other.sapphire and self.ruby >= other.ruby

    def written(self) -> dict[str, int]:
        """As a record's line has it, without the kinds that are missing."""
        return {gem.value: count for gem, count in self.kinds()}


NO_GEMS = Gems()
FAKES = (Gem.DIAMOND, Gem.SAPPHIRE)  # the kinds that there are
ONE = {Gem.DIAMOND: Gems(diamond=1), Gem.SAPPHIRE: Gems(sapphire=1), Gem.RUBY: Gems(ruby=1)}

Cushion = tuple[str | None, str]  # its owner's name and its colour
RED: Cushion = (None, "red")
OWNED = ("black", "white")  # the colours of a player's two
_CUSHION_NAMES = {"black": _("{name}’s black cushion"), "white": _("{name}’s white cushion"), "red": _("Red cushion")}
_GEM_NAMES = {Gem.DIAMOND: _("Diamond"), Gem.SAPPHIRE: _("Sapphire"), Gem.RUBY: _("Ruby")}


def heap(gem: Gem, count: int) -> Gems:
    return Gems(**{gem.value: count})


def cushion_name(cushion: Cushion) -> Words:
    return _CUSHION_NAMES[cushion[1]].format(name=cushion[0])


def gem_name(gem: Gem) -> Words:
    return _GEM_NAMES[gem]


def gems_text(gems: Gems) -> Words:
    """Such as "2 diamonds and 1 ruby"."""
    texts = {
        Gem.DIAMOND: ngettext("{count} diamond", "{count} diamonds", gems.diamond),
        Gem.SAPPHIRE: ngettext("{count} sapphire", "{count} sapphires", gems.sapphire),
        Gem.RUBY: ngettext("{count} ruby", "{count} rubies", gems.ruby),
    }
    return listed([texts[gem].format(count=count) for gem, count in gems.kinds()]) or _("no gems")
