"""One photo's count while the players say whose cushion is whose and look it over. It uses no secret."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

import cv2
import numpy as np

from companion.core.messages import Words, _
from companion.games.thieves.camera import photos
from companion.games.thieves.rules.gems import NO_GEMS, OWNED, Gems, gems_text
from companion.games.thieves.rules.setup import SUPPLY
from vision.arrays import Array
from vision.crops import side_of
from vision.reading import KINDS, Cushion, Doubt, Gem, Outline, Point
from vision.track import layout, sight

ADVICE = {
    Doubt.COVERED: _("Something is in the way. Take hands and cards off the cushion."),
    Doubt.CUT_OFF: _("Part of the cushion is outside the picture. Move back a little."),
    Doubt.NO_COLOUR: _("The picture has no colour, so the kinds of gem cannot be told apart. Take it in colour."),
    Doubt.DARK: _("It is too dark. Put on more light."),
    Doubt.BLURRED: _("The picture is blurred. Hold the camera still."),
    Doubt.GLARE: _("There is glare on the cushion. Move the lamp or the camera."),
    Doubt.TOO_SMALL: _("The gems are too small to see well. Move closer."),
    Doubt.HEAP: _("Some gems lie on top of others. Spread them out."),
    Doubt.ON_THE_EDGE: _("A gem is on the edge or beside the cushion. Push it on, or take it away."),
    Doubt.UNCLEAR_CUSHION: _("This may not be a cushion. Have a look."),
    Doubt.UNCLEAR_COLOUR: _("The cushion’s colour is hard to tell. Check it."),
    Doubt.UNCLEAR_GEM: _("A gem is hard to make out. Check the marks, or spread the gems out."),
}
_CUSHIONS = {
    "black": _("Black cushion: {gems}."),
    "white": _("White cushion: {gems}."),
    "red": _("Red cushion: {gems}."),
}


def described(cushion: Cushion) -> Words:
    return _CUSHIONS[cushion.colour].format(gems=gems_text(Gems(**cushion.counts)))


Cushions = Mapping[int, Cushion]  # by number
Counts = dict[tuple[str | None, str], Gems]  # by owner and colour


def cushion_at(cushions: Cushions, point: Point) -> int | None:
    """The number of the cushion under a finger, or close beside it."""
    depths = {
        number: cv2.pointPolygonTest(np.array(cushion.outline, np.float32), point, True)
        / max(1, side_of(cushion.outline))
        for number, cushion in cushions.items()
    }
    return max((number for number in depths if depths[number] > -0.2), key=depths.__getitem__, default=None)


def usual_side(cushions: Cushions) -> float | None:
    return statistics.median(side_of(one.outline) for one in cushions.values()) if cushions else None


def _partner(number: int, cushions: Cushions) -> int | None:
    """The cushion of the other colour that plainly lies with it."""
    whites, blacks = ([one for one in cushions.values() if one.colour == colour] for colour in ("white", "black"))
    # The picture's size is not known here, but its cushions show about where its middle is, and lie inside it.
    middle = np.mean([one.centre for one in cushions.values()], 0)
    size = np.vstack([2 * middle, *(one.outline for one in cushions.values())]).max(0)
    pairs = layout.pairs(whites, blacks, layout.plane_of(list(cushions.values()), tuple(size)), plainly=True)
    partner = (pairs | {black: white for white, black in pairs.items()}).get(cushions[number])
    return next((other for other, one in cushions.items() if one is partner), None)


# Where gems may be out of sight, a right count does not say what the picture shows.
_HIDING = {Doubt.COVERED, Doubt.CUT_OFF, Doubt.HEAP, Doubt.BLURRED, Doubt.DARK, Doubt.NO_COLOUR}
_TWO = {
    "black": _("{name} has two black cushions. Change the colour or the owner of one."),
    "white": _("{name} has two white cushions. Change the colour or the owner of one."),
}
_MORE_THAN_DEALT = {
    "diamond": _("That is more fake diamonds than a player is dealt ({count}). Check the marks and the colour."),
    "sapphire": _("That is more fake sapphires than a player is dealt ({count}). Check the marks and the colour."),
}
_MORE_THAN_EXIST = {
    "diamond": _("The photo has more diamonds than the game ({count}). Check the marks."),
    "sapphire": _("The photo has more sapphires than the game ({count}). Check the marks."),
    "ruby": _("The photo has more rubies than the game ({count}). Check the marks."),
}


class PhotoCount:
    """`first` is the player whose cushions were photographed, or None for the whole table.

    With no players it is a lesson: any gem may lie anywhere, and every cushion needs a look.
    """

    def __init__(
        self, cushions: Sequence[Cushion], players: Sequence[str] = (), first: str | None = None, fakes: Gems = NO_GEMS
    ) -> None:
        self.cushions, self._recognised = dict(enumerate(cushions)), tuple(cushions)
        self.players, self.first, self._fakes = players, first, fakes
        self.owners: dict[int, str] = {}
        self.passed: set[str] = set()  # who is not asked again
        self.assumed: set[int] = set()  # the cushions that the latest tap gave away without touching them
        self.looked: set[int] = set()
        if first is not None and len(self.free) <= 3:
            self.passed = set(players) - {first}  # a neighbour's cushion has strayed into the picture
        if first is not None and len(self.free) <= 2:
            self.owners = dict.fromkeys(self.free, first)

    @classmethod
    def of(cls, frame: Array, players: Sequence[str], first: str | None, fakes: Gems) -> Self:
        """Slow. Only a whole table's number of cushions is known: one player's photo may show a neighbour's too."""
        expected = sight.expected(len(players)) if players and first is None else None
        return cls(photos.recognise(frame, expected).cushions, players, first, fakes)

    # Whose cushion is whose.

    @property
    def free(self) -> dict[int, Cushion]:
        """The black and white ones that have no owner."""
        return {n: one for n, one in self.cushions.items() if one.colour in OWNED and n not in self.owners}

    def _held(self, name: str, colour: str) -> int:
        """More than one is a mistake, of the camera's or of a tap."""
        return sum((owner, self.cushions[number].colour) == (name, colour) for number, owner in self.owners.items())

    @property
    def asked(self) -> tuple[str, list[str]] | None:
        """The next player who lacks a colour of which there is a free cushion, and the colours that they lack."""
        free = {cushion.colour for cushion in self.free.values()}
        for name in sorted(self.players, key=lambda name: name != self.first):
            lacking = [colour for colour in OWNED if not self._held(name, colour)]
            if name not in self.passed and free.intersection(lacking):
                return name, lacking
        return None

    def give(self, number: int) -> bool:
        """Gives a free cushion to whoever is asked, with its partner if that is plain. Says whether it could."""
        if self.asked is None or number not in self.free:
            return False
        name, partner = self.asked[0], _partner(number, self.free)
        self.owners[number] = name
        known = set(self.owners)
        if partner is not None and not self._held(name, self.cushions[partner].colour):
            self.owners[partner] = name
        without = [player for player in self.players if player not in self.owners.values()]
        last_pair = sorted(cushion.colour for cushion in self.free.values()) == list(OWNED)
        if last_pair and len(without) == 1 and not self.passed and self.asked == (without[0], list(OWNED)):
            self.owners |= dict.fromkeys(self.free, without[0])
        self.assumed = set(self.owners) - known
        return True

    def _find_owner(self, number: int) -> None:
        """The player who is being photographed, or the only one who lacks a cushion of that colour."""
        if number in self.free and (self.first or set(self.owners.values()) == set(self.players)):
            names = [self.first] if self.first else self.players
            lacking = [name for name in names if not self._held(name, self.cushions[number].colour)]
            if len(lacking) == 1:
                self.owners[number] = lacking[0]

    # Corrections.

    @property
    def corrected(self) -> bool:
        """Whether the players have added or removed a cushion, or changed the colour or the count of one."""
        was = {number: (one.colour, one.counts) for number, one in enumerate(self._recognised)}
        return was != {number: (one.colour, one.counts) for number, one in self.cushions.items()}

    def tap(self, number: int, point: Point, kind: str, reach: float = 0) -> None:
        """Adds a gem of that kind, removes one of that kind, or makes another gem that kind."""
        cushion = self.cushions[number]
        gems = list(cushion.gems)
        hit = min(gems, key=lambda gem: math.dist(gem.centre, point), default=None)
        if hit is None or math.dist(hit.centre, point) > max(hit.radius, reach):
            radius = statistics.median(gem.radius for gem in gems) if gems else 0.06 * side_of(cushion.outline)
            gems.append(Gem(kind, point, radius))
        else:
            gems.remove(hit)
            if hit.kind != kind:
                gems.append(Gem(kind, hit.centre, hit.radius))
        self.cushions[number] = replace(cushion, gems=tuple(gems))

    def set_colour(self, number: int, colour: str) -> None:
        self.cushions[number] = replace(self.cushions[number], colour=colour)
        if colour not in OWNED:
            self.owners.pop(number, None)
        self._find_owner(number)

    def add(self, cushion: Cushion, instead_of: int | None = None) -> int:
        """A cushion that was missed, or one with a better outline than it had."""
        number = max([len(self._recognised), *self.cushions]) + 1 if instead_of is None else instead_of
        self.cushions[number] = cushion
        self.looked.discard(number)
        self.set_colour(number, cushion.colour)
        return number

    def remove(self, number: int) -> None:
        del self.cushions[number]
        self.owners.pop(number, None)

    # Checks, and the result.

    def concern(self, number: int) -> Words:
        """What is odd about a cushion and what to do about it, if anything is."""
        cushion = self.cushions[number]
        rule = self._doubled(number) or self._against_the_rules(cushion)
        return rule or (ADVICE[cushion.doubts[0]] if cushion.doubts else "")

    def _doubled(self, number: int) -> Words:
        name, colour = self.owners.get(number), self.cushions[number].colour
        return _TWO[colour].format(name=name) if name and self._held(name, colour) > 1 else ""

    def _against_the_rules(self, cushion: Cushion) -> Words:
        if not self.players:
            return ""
        for kind in (kind for kind in reversed(KINDS) if cushion.counts[kind]):
            dealt = getattr(self._fakes, kind)
            if cushion.colour == "white" and kind == "ruby":
                return _("There are no fake rubies, so a ruby here is not counted. Check the marks and the colour.")
            if cushion.colour == "white" and cushion.counts[kind] > dealt:
                return _MORE_THAN_DEALT[kind].format(count=dealt)
            existing = getattr(SUPPLY, kind) + dealt * len(self.players)
            if sum(each.counts[kind] for each in self.cushions.values()) > existing:
                return _MORE_THAN_EXIST[kind].format(count=existing)
        return ""

    def to_check(self) -> list[int]:
        """The cushions that need a look before the count can be confirmed, those not yet seen first."""

        def needs_a_look(number: int) -> bool:
            if number in self.looked:
                return bool(self._doubled(number))
            return not self.players or (number in self.owners and bool(self.concern(number)))

        return sorted(filter(needs_a_look, self.cushions), key=lambda number: number in self.looked)

    def counts(self) -> Counts:
        counts: Counts = {}
        for number, name in self.owners.items():
            cushion = self.cushions[number]
            counts[name, cushion.colour] = Gems(**cushion.counts | ({"ruby": 0} if cushion.colour == "white" else {}))
        return counts

    def truth(self) -> list[Cushion]:
        """The cushions that, once confirmed, are fit to learn from."""

        def vouched_for(number: int) -> bool:
            return number in self.looked or (self.cushions[number].sure and not self.concern(number))

        # In a lesson the players mark what they see, and a table that looks spoilt is the one to learn.
        hiding = _HIDING if self.players else set()
        return [one for n, one in self.cushions.items() if vouched_for(n) and not hiding.intersection(one.doubts)]

    def not_cushions(self) -> list[Outline]:
        """What was recognised and then removed, unless it was only a poor outline of a cushion."""
        removed = (one for number, one in enumerate(self._recognised) if number not in self.cushions)
        return [one.outline for one in removed if cushion_at(self.cushions, one.centre) is None]
