"""What only the criminals may see until the game is over: the shadow track, and what a secret move would show."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from companion.core.messages import Words, _
from companion.games.fuga.rules.citymap import Network, Route
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.options import DangerDrop, DoublingBack
from companion.games.fuga.rules.pieces import CRIMINALS, PARTNER, Action, Card, Event, Pawn, Road, Trails
from companion.games.fuga.rules.places import alphabetical
from companion.games.fuga.rules.view import PoliceView


@dataclass(frozen=True)
class Shadows:
    slots: int
    trails: Mapping[Pawn, tuple[str, ...]] = field(default_factory=lambda: dict.fromkeys(CRIMINALS, ()))
    hidden: Mapping[Pawn, str] = field(default_factory=dict)
    face_up: frozenset[str] = frozenset()

    def holds(self, place: str) -> bool:
        return any(place in trail for trail in self.trails.values())

    def standing_on(self, place: str) -> tuple[Pawn, ...]:
        return tuple(pawn for pawn in CRIMINALS if self.hidden.get(pawn) == place)

    def cards(self, *, secrets: bool) -> Trails:
        standing = {place: self.standing_on(place) for place in self.hidden.values()}

        def card(place: str) -> Card:
            face_up = place in self.face_up
            return Card(place if secrets or face_up else None, face_up, standing.get(place, ()))

        return {pawn: tuple(map(card, self.trails[pawn])) for pawn in CRIMINALS}

    @cached_property
    def public_cards(self) -> Trails:
        """Every line is checked against these, and few lines change them."""
        return self.cards(secrets=False)

    def after_step(self, pawn: Pawn, place: str) -> Shadows:
        """The pawn has hidden in the place, or sneaked to it."""
        hidden = {**self.hidden, pawn: place}
        if place in self.trails[PARTNER[pawn]]:
            return Shadows(self.slots, self.trails, hidden, self.face_up)
        trail = (*(card for card in self.trails[pawn] if card != place), place)
        laid = Shadows(self.slots, {**self.trails, pawn: trail}, hidden, self.face_up - {place})
        return laid._dropping(pawn, len(trail) - self.slots)

    def after_investigation(self, place: str) -> Shadows:
        return self.after_turning(place, self.standing_on(place)) if self.holds(place) else self

    def after_turning(self, place: str, found: Collection[Pawn]) -> Shadows:
        """The place's card is turned face up, and these pawns come out of hiding and lose their trails."""
        hidden = {pawn: card for pawn, card in self.hidden.items() if pawn not in found}
        shadows = Shadows(self.slots, self.trails, hidden, self.face_up | {place})
        for pawn in found:
            shadows = shadows._dropping(pawn, len(shadows.trails[pawn]))
        return shadows

    def _dropping(self, pawn: Pawn, count: int) -> Shadows:
        """The pawn's oldest cards leave its trail. One that the hidden partner stands on is handed over."""
        if count <= 0:
            return self
        partner = PARTNER[pawn]
        trails = {**self.trails, pawn: self.trails[pawn][count:]}
        if self.hidden.get(partner) in self.trails[pawn][:count]:
            trails[partner] = (*trails[partner], self.hidden[partner])[-self.slots :]
        return Shadows(self.slots, trails, self.hidden, self.face_up & {*trails[pawn], *trails[partner]})


@dataclass(frozen=True, slots=True)
class CriminalsView:
    public: PoliceView
    pawns: Mapping[Pawn, str]
    shadows: Shadows
    roads: tuple[Road, ...]  # that the map lacks, and that they have taken without telling the table
    last_routes: Mapping[Pawn, tuple[str, ...]]
    presumed: frozenset[str] = frozenset()  # more places with police, which a draft takes for granted

    @property
    def police(self) -> frozenset[str]:
        return self.public.police_places | self.presumed

    @property
    def network(self) -> Network | None:
        """The map's roads with the criminals' secret ones."""
        return self.public.network and _with_roads(self.public.network, self.roads)

    @property
    def trails(self) -> Trails:
        return self.shadows.cards(secrets=True)

    def barred(self, pawn: Pawn) -> set[str]:
        """Where the pawn may not go back to."""
        own = set(self.shadows.trails[pawn])
        forbidden = self.public.options.doubling_back is DoublingBack.FORBIDDEN and not self.public.options.free
        return own if forbidden and (self.public.setup.any_name or self._ends(pawn) - own) else set()

    def destinations(self, pawn: Pawn) -> list[str]:
        return alphabetical(self._ends(pawn) - self.barred(pawn))

    def _ends(self, pawn: Pawn) -> set[str]:
        here, network = self.pawns[pawn], None if self.public.options.free else self.network
        return set(network.routes_from(here) if network else self.public.names.values()) - {here}

    def can_be_seen(self, pawn: Pawn) -> bool:
        return pawn in self.public.hidden or self.public.options.sightings_on_hide or self.public.options.free

    def sightings(self, pawn: Pawn, route: Sequence[str], declared: Collection[str] = ()) -> tuple[str, ...]:
        """What a secret route announces: sorted, so that the order tells nothing. Untracked police are `declared`."""
        seen = self.police.union(declared).intersection(route)
        return tuple(sorted(seen)) if self.can_be_seen(pawn) else ()

    def route_past(self, start: str, to: str, seen: Collection[str]) -> tuple[str, ...] | None:
        """A route that passes all of these places: the one with the fewest known police, and then the shortest."""
        network, options, police = self.network, self.public.options, self.police
        routes = network.routes_from(start).get(to, ()) if network and start else ()
        if passing := [route.places for route in routes if set(seen) <= set(route.places)]:
            return min(passing, key=lambda route: len(police.intersection(route)))
        via = sorted(set(seen) - {start, to})
        allowed = options.free or (not network and len(via) < options.longest_route)
        return tuple(filter(None, (start, *via, to))) if start != to and allowed else None

    def last_ends(self, pawn: Pawn) -> tuple[str, str]:
        """Where a hidden criminal's latest move began, or "" if they started there, and where it ended."""
        route = self.last_routes[pawn]
        return route[0] if len(route) > 1 else "", self.pawns[pawn]

    def passable(self, start: str, to: str, seen: Collection[str]) -> list[str]:
        """The other places that such a route could pass as well."""
        network = None if self.public.options.free else self.network
        routes = network.routes_from(start).get(to, ()) if network else ()
        near = {place for route in routes for place in route.places} or set(self.public.names.values())
        return [place for place in sorted(near) if self.route_past(start, to, (*seen, place))]

    def shows(self, pawn: Pawn, to: str) -> bool:
        """Whether going there looks different on the shadow track from taking a card from the deck."""
        if not self.shadows.holds(to):
            return False
        there, elsewhere = (self.shadows.after_step(pawn, place).public_cards for place in (to, "\0"))
        return there != elsewhere

    def secret_step(self, pawn: Pawn, route: Sequence[str], declared: Collection[str] = ()) -> tuple[Shadows, Event]:
        """The shadow track after a hide or a sneak, and what the table sees of it."""
        public, shadows = self.public, self.shadows.after_step(pawn, route[-1])
        return shadows, Event(
            public.round,
            Action.SNEAK if pawn in public.hidden else Action.HIDE,
            pawn,
            origin=public.pawns[pawn],
            places=self.sightings(pawn, route, declared),
            police=public.police_places if self.can_be_seen(pawn) else frozenset(),
            trails=shadows.public_cards,
            retraced=self.shows(pawn, route[-1]),
        )

    def foreseen(self, pawn: Pawn, route: Sequence[str]) -> PoliceView:
        """The police's view as it would be after this secret move."""
        shadows, event = self.secret_step(pawn, route)
        return replace(self.public, hidden=tuple(sorted(shadows.hidden)), history=self.public.history.then(event))


class Way(NamedTuple):
    """The routes to one destination that cause the same sightings, the shortest first."""

    sightings: tuple[str, ...]
    routes: tuple[Route, ...]

    @property
    def via(self) -> tuple[str, ...]:
        return self.routes[0].places[1:-1]


def ways(view: CriminalsView, pawn: Pawn, to: str) -> list[Way]:
    """The real choices among the secret routes to a place, the fewest sightings first. None without a map."""
    network = view.network
    groups: dict[tuple[str, ...], list[Route]] = {}
    for route in network.routes_from(view.pawns[pawn]).get(to, ()) if network else ():
        groups.setdefault(view.sightings(pawn, route.places), []).append(route)
    return [Way(seen, tuple(groups[seen])) for seen in sorted(groups, key=lambda seen: (len(seen), seen))]


@lru_cache(maxsize=4)
def _with_roads(network: Network, roads: tuple[Road, ...]) -> Network:
    return reduce(lambda network, road: network if network.has_road(road) else network.with_road(road), roads, network)


def giveaway(view: CriminalsView, pawn: Pawn, to: str) -> Words:
    """A warning if the move would show on the shadow track more than a card from the deck does."""
    shadows = view.shadows
    if not view.shows(pawn, to):
        return ""
    if to in shadows.face_up:
        words = _("That card lies face up, so the police will know where {pawn} is.")
    elif to in shadows.trails[pawn]:
        words = _("The police will see that {pawn} has gone back to a card of the trail.")
    else:
        words = _("The police will see {pawn} step onto {partner}’s trail.")
    return words.format(pawn=pawn_name(pawn), partner=pawn_name(PARTNER[pawn]))


def order_of_turns(view: PoliceView, first: Pawn) -> Words:
    """Advice on which criminal should go first, if the order changes when danger drops."""
    matters = view.options.danger_drop is DangerDrop.EACH_TURN and not view.options.free
    if not (matters and len(view.hidden) == 1 and len(view.to_act) == len(PARTNER)):
        return ""
    if first in view.hidden:
        words = _("This order loses a point: danger drops only if {partner} hides first.")
    else:
        words = _("If {pawn} hides first, danger drops by 1 at once.")
    return words.format(pawn=pawn_name(first), partner=pawn_name(PARTNER[first]))
