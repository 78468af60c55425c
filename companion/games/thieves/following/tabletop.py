"""A made-up table, told to a match as the camera would tell of it. There are no pictures."""

import itertools
from dataclasses import replace

from companion.games.thieves.following.match import FollowedMatch
from companion.games.thieves.following.view import FollowedView
from companion.games.thieves.rules.gems import Cushion, Gems
from companion.match.seats import TABLE
from vision.table.sight import Card, Count, Sight

LOOK_SECONDS = 0.25
_APART, _PLACES = 1000.0, {"spot": 0, "pile": 170}  # pixels between seats, and from a seat to its cards


class Tabletop:
    def __init__(self, match: FollowedMatch) -> None:
        self.match, self.time, self._numbers = match, 0.0, itertools.count()
        self.names = self.view.table.setup.names
        self.reaching: int | None = None
        self.counts: dict[Cushion, Count] = {}
        self.cards: dict[tuple[str, str], Card] = {}  # by player and place
        self.covered: set[Cushion] = set()
        for cushion, gems in self.view.table.cushions.items():
            self.put(cushion, gems, 0)
        self.wait(1)

    @property
    def view(self) -> FollowedView:
        return self.match.view(TABLE).game

    def wait(self, seconds: float) -> None:
        for _look in range(round(seconds / LOOK_SECONDS)):
            self.time += LOOK_SECONDS
            for cushion, count in self.counts.items():
                seen = replace(count, lead=min(3, count.lead + 1), seen=self.time, in_view=True)
                self.counts[cushion] = replace(count, in_view=False) if cushion in self.covered else seen
            counts = {
                (None if name is None else self.names.index(name), colour): count
                for (name, colour), count in self.counts.items()
            }
            homes = {seat: (_APART * seat, 0.0) for seat in range(len(self.names))}
            self.match.observe(Sight(self.time, counts, tuple(self.cards.values()), homes, self.reaching))

    def put(self, cushion: Cushion, gems: Gems, seconds: float = 1.0) -> None:
        after = old.seen if (old := self.counts.get(cushion)) else self.time
        self.counts[cushion] = Count(tuple(gems), 0, next(self._numbers), after, self.time + LOOK_SECONDS, self.time)
        self.wait(seconds)

    def add(self, name: str, colour: str, *gems: int, seconds: float = 1.0) -> None:
        self.put((name, colour), Gems(*self.counts[name, colour].gems).plus(Gems(*gems)), seconds)

    def lay(
        self, name: str, role: str | None, place: str = "spot", shift: float = 0, resembles: tuple[str, ...] = ()
    ) -> None:
        centre = (_APART * self.names.index(name) + _PLACES[place] + shift, 200.0)
        self.cards[name, place] = Card(next(self._numbers), role, centre, 120, self.time, resembles=resembles)

    def show(self, *roles: str | None, seconds: float = 1.5) -> None:
        """Turns up a card at each seat that has a role."""
        for name, role in zip(self.names, roles, strict=False):
            if role:
                self.lay(name, role)
        self.wait(seconds)
