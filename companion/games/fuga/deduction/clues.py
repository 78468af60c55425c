"""Turns the police's history into a puzzle: which places can be on the cards of both trails, after each move?

A frame lists the cards on the table, Diabolik's trail and then Eva's, each as the set of places that it may show.
A step leads from one frame to the next. The table often cannot tell a new card from one that was laid again, so a step
has several layouts, one of which is true.

A place is an index, and a set of places is an int with a bit for each.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from companion.core.errors import Illegal
from companion.core.messages import _
from companion.games.fuga.rules.citymap import Network
from companion.games.fuga.rules.options import DoublingBack
from companion.games.fuga.rules.pieces import CRIMINALS, SECRET_ACTIONS, Answer, Card, Event, Pawn, Trails
from companion.games.fuga.rules.secret import Shadows
from companion.games.fuga.rules.view import PoliceView

_REMEMBERED = 1_024


def members(places: int) -> Iterator[int]:
    while places:
        lowest = places & -places
        yield lowest.bit_length() - 1
        places ^= lowest


class NumberedMap:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.names = network.city.names
        self.index = {name: number for number, name in enumerate(self.names)}
        self.everywhere = (1 << len(self.names)) - 1
        self._routes: dict[int, list[tuple[int, int]]] = {}

    def set_of(self, names: Iterable[str]) -> int:
        """The names must differ."""
        return sum(1 << self.index[name] for name in names)

    def names_in(self, places: int) -> list[str]:
        return sorted(self.names[place] for place in members(places))

    def routes(self, start: int) -> list[tuple[int, int]]:
        """Each route from a place, as the set of its places and the set of its end alone."""
        if start not in self._routes:
            self._routes[start] = [
                (self.set_of(route.places), 1 << self.index[end])
                for end, routes in self.network.routes_from(self.names[start]).items()
                for route in routes
            ]
        return self._routes[start]


class Passage:
    """The routes that cause exactly the `seen` sightings past these police. Each works in both directions."""

    def __init__(self, grid: NumberedMap, police: int, seen: int) -> None:
        self.grid = grid
        self.police = police
        self.seen = seen
        self._from_one: dict[int, int] = {}
        self._from_many: dict[int, int] = {}

    def ends_from(self, start: int) -> int:
        """Where such a route from this place can end."""
        ends = self._from_one.get(start)
        if ends is None:
            ends = 0
            for places, end in self.grid.routes(start):
                if places & self.police == self.seen:
                    ends |= end
            self._from_one[start] = ends
        return ends

    def ends(self, starts: int) -> int:
        """Where such a route from any of these places can end."""
        if starts.bit_count() == 1:
            return self.ends_from(starts.bit_length() - 1)
        ends = self._from_many.get(starts)
        if ends is None:
            ends = reduce(or_, map(self.ends_from, members(starts)), 0)
            if len(self._from_many) < _REMEMBERED:
                self._from_many[starts] = ends
        return ends


@lru_cache(maxsize=8)
def grid_of(network: Network) -> NumberedMap:
    return NumberedMap(network)


@lru_cache(maxsize=128)
def passage(grid: NumberedMap, police: int = 0, seen: int = 0) -> Passage:
    """With no police, every route."""
    return Passage(grid, police, seen)


Candidates = tuple[int, ...]
BothTrails = tuple[tuple[Card, ...], ...]  # both trails, in a form that can be hashed


class Layout(NamedTuple):
    """Cards are numbered as in the frame before. The number after the last stands for a card from the deck."""

    sources: tuple[int, ...]  # the number of each card in the frame after
    card: int  # the one that the pawn went to, or that was investigated


class Transition(NamedTuple):
    layouts: tuple[Layout, ...]
    pawn: Pawn | None = None
    passage: Passage | None = None  # None unless it is a secret move
    origin: int = 0  # the set of the place that the pawn hid from
    origin_card: int | None = None  # or the card that it sneaked from
    arrival: int = 0  # its card in the frame after


@dataclass(frozen=True)
class Clues:
    grid: NumberedMap
    frames: list[Candidates]  # the first is empty, and steps[n] leads from frames[n] to frames[n + 1]
    steps: list[Transition]
    standing: dict[Pawn, int]  # each hidden pawn's card in the last frame

    @property
    def moves(self) -> int:
        return sum(step.passage is not None for step in self.steps)


def gather(view: PoliceView, moves: int) -> Clues:
    """The clues since both criminals were last visible, but from no more than the latest secret `moves`."""
    if view.network is None:
        raise Illegal(_("This needs a game on a map."))
    if not view.options.tracked:
        raise Illegal(_("The computer can only play if the app keeps the police’s pawns."))
    table, events = _recent(view, moves)
    grid = grid_of(view.network)
    frames: list[Candidates] = [()]
    steps = []
    # Cards that are older than the clues come from the deck, one by one, by no route.
    for number, card in enumerate(card for trail in table for card in trail):
        steps.append(Transition((Layout(tuple(range(number + 1)), number),)))
        frames.append((*frames[-1], grid.set_of([card.place]) if card.place else grid.everywhere))
    slots = view.options.trail_slots
    for event, then in events:
        after = _table(event.trails) if event.trails else table
        if event.pawn and event.do in SECRET_ACTIONS:
            way = passage(then, grid.set_of(event.police), grid.set_of(event.places))
            origin = grid.set_of([event.origin]) if event.origin else 0
            layouts = _move_layouts(slots, table, after, event.pawn)
            if view.options.doubling_back is DoublingBack.FORBIDDEN:
                layouts = _without_doubling_back(layouts, table, event.pawn, then)
            standing = _standing(table).get(event.pawn)
            steps.append(Transition(layouts, event.pawn, way, origin, standing, _standing(after)[event.pawn]))
            frames.append((grid.everywhere,) * len(layouts[0].sources))
        elif event.place:
            here = grid.set_of([event.place])
            layout = None if event.answer is Answer.NOTHING else _answer_layout(slots, table, after, event.place)
            frames[-1] = tuple(
                places & (here if layout and number == layout.card else ~here)
                for number, places in enumerate(frames[-1])
            )
            if layout and event.answer is Answer.FOUND:
                steps.append(Transition((layout,)))
                frames.append((grid.everywhere,) * len(layout.sources))
        table = after
    return Clues(grid, frames, steps, _standing(table))


def _recent(view: PoliceView, moves: int) -> tuple[BothTrails, list[tuple[Event, NumberedMap]]]:
    """The trails where the clues begin, and the moves and answers since, each with the roads of its time."""
    assert view.network
    grid = grid_of(view.network)
    table: BothTrails = ((), ())
    events = []
    for event in reversed(view.history):
        if event.trails and (not moves or not any(event.trails.values())):
            table = _table(event.trails)
            break
        if event.road:
            city = grid.network.city
            grid = grid_of(Network(replace(city, roads=city.roads[:-1]), view.options.reach))
        elif event.trails or event.answer:
            events.append((event, grid))
            moves -= event.do in SECRET_ACTIONS
    return table, events[::-1]


def _without_doubling_back(
    layouts: tuple[Layout, ...], table: BothTrails, pawn: Pawn, grid: NumberedMap
) -> tuple[Layout, ...]:
    """They all stay if some place has so few ways out that the own trail could leave no other move."""
    first = 0 if pawn is CRIMINALS[0] else len(table[0])
    own = range(first, first + len(table[CRIMINALS.index(pawn)]))
    if min(passage(grid).ends_from(place).bit_count() for place in range(len(grid.names))) <= len(own):
        return layouts
    return tuple(layout for layout in layouts if layout.card not in own) or layouts


def _table(trails: Trails) -> BothTrails:
    return tuple(trails[pawn] for pawn in CRIMINALS)


def _standing(table: BothTrails) -> dict[Pawn, int]:
    return {pawn: number for number, card in enumerate(table[0] + table[1]) for pawn in card.pawns}


def _labels(table: BothTrails) -> list[str]:
    """A name for each card and for one from the deck. No place can have a control character in its name."""
    return [card.place or f"\0{number}" for number, card in enumerate(table[0] + table[1])] + ["\0deck"]


def _laid_out(slots: int, table: BothTrails, labels: list[str]) -> Shadows:
    first, everything = len(table[0]), table[0] + table[1]
    trails = dict(zip(CRIMINALS, (tuple(labels[:first]), tuple(labels[first:-1])), strict=True))
    hidden = {pawn: labels[number] for pawn, number in _standing(table).items()}
    return Shadows(slots, trails, hidden, frozenset(card.place for card in everything if card.place))


def _layout(shadows: Shadows, seen: BothTrails, labels: list[str], card: int) -> Layout | None:
    """The layout, if it looks from the table as the real one did."""
    if _table(shadows.cards(secrets=False)) != seen:
        return None
    return Layout(tuple(labels.index(label) for pawn in CRIMINALS for label in shadows.trails[pawn]), card)


@lru_cache(maxsize=2_048)
def _move_layouts(slots: int, before: BothTrails, after: BothTrails, pawn: Pawn) -> tuple[Layout, ...]:
    labels = _labels(before)
    shadows = _laid_out(slots, before, labels)
    tried = (
        _layout(shadows.after_step(pawn, label), after, labels, card)
        for card, label in reversed(list(enumerate(labels)))
        if label != shadows.hidden.get(pawn)
    )
    return tuple(layout for layout in tried if layout)


@lru_cache(maxsize=2_048)
def _answer_layout(slots: int, before: BothTrails, after: BothTrails, place: str) -> Layout:
    unknown = _labels(before)
    for card, label in enumerate(unknown[:-1]):
        if label == place or (label.startswith("\0") and place not in unknown):
            labels = [*unknown[:card], place, *unknown[card + 1 :]]
            if layout := _layout(_laid_out(slots, before, labels).after_investigation(place), after, labels, card):
                return layout
    raise AssertionError("an answer that the rules gave fits no card")


def narrowed(clues: Clues) -> list[Candidates]:
    frames = list(clues.frames)
    narrow(clues.steps, frames, range(len(clues.steps)))
    return frames


def fitting_clues(view: PoliceView, moves: int) -> tuple[Clues, list[Candidates]]:
    """The clues, narrowed. After a secret road they may not fit the map, and then the oldest are left out."""
    while True:
        clues = gather(view, moves)
        frames = list(clues.frames)
        if narrow(clues.steps, frames, range(len(clues.steps)))[0] is None or not moves:
            return clues, frames
        moves = max(0, clues.moves - 1)


def narrow(steps: Sequence[Transition], frames: list[Candidates], start: Iterable[int]) -> tuple[int | None, int]:
    """Narrows in place, outwards from the `start` steps. Gives the step that proved impossible, and the work done."""
    waiting = {number for number in start if 0 <= number < len(steps)}
    work = 0
    forwards = True
    while waiting:
        # Sweeping to and fro carries each change as far as it goes before turning round.
        for number in range(min(waiting), len(steps)) if forwards else range(max(waiting), -1, -1):
            if number not in waiting:
                continue
            waiting.remove(number)
            work += len(steps[number].layouts)
            allowed = _allowed(steps[number], frames[number], frames[number + 1])
            if allowed is None:
                return number, work
            if allowed[0] != frames[number] and number:
                waiting.add(number - 1)
            if allowed[1] != frames[number + 1] and number + 1 < len(steps):
                waiting.add(number + 1)
            frames[number], frames[number + 1] = allowed
        forwards = not forwards
    return None, work


def _allowed(step: Transition, before: Candidates, after: Candidates) -> tuple[Candidates, Candidates] | None:
    result: tuple[Candidates, Candidates] | None = None
    for sources, card in step.layouts:
        cards = [*before, -1] if card == len(before) else list(before)
        for source, places in zip(sources, after, strict=True):
            cards[source] &= places
        if 0 in cards or not _all_different(cards):
            continue
        if step.passage:
            if step.origin_card is None:
                cards[card] &= step.passage.ends(step.origin)
            else:
                cards[card] &= step.passage.ends(cards[step.origin_card])
                cards[step.origin_card] &= step.passage.ends(cards[card])
            if not cards[card]:
                continue
        old, new = tuple(cards[: len(before)]), tuple([cards[source] for source in sources])
        result = (tuple(map(or_, old, result[0])), tuple(map(or_, new, result[1]))) if result else (old, new)
    return result


def _all_different(cards: list[int]) -> bool:
    """There is one card for each place, so a card that is known takes its place from the others."""
    known = [places for places in cards if places.bit_count() == 1]
    if not known:
        return True
    taken = sum(known)
    if taken.bit_count() < len(known):
        return False
    cards[:] = [places if places in known else places & ~taken for places in cards]
    return 0 not in cards
