"""A map while it is being traced, with the app's proposals of places, roads and names."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count
from typing import NamedTuple

from companion.core import fields
from companion.core.errors import Illegal, Refusal
from companion.core.messages import Words, _
from companion.games.fuga.maps import Board, check, save_tracing
from companion.games.fuga.rules import places
from companion.games.fuga.rules.citymap import Bounds, CityMap, Place, Point
from companion.games.fuga.rules.pieces import Road

_SURE = 0.4
_SURE_NAME, _SAME_NAME = 0.8, 0.5  # of a reading, and the least likeness of a listed name to it
_SAME_PLACE = 0.012  # of the board's side


class Reading(NamedTuple):
    name: str
    sure: float
    label: Bounds


def _either_way(road: Road) -> Road:
    return Road(min(road[:2]), max(road[:2]), road.colour)


class Tracing:
    """Every change is on the disk before it counts, and can be undone."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.done: list[CityMap] = []
        self.undone: list[CityMap] = []
        self._listed: Sequence[str] = ()
        self._unsure: dict[str, float] = {}  # names that were read
        self._doubts: list[Place | Road] = []
        # Kept so that nothing comes back once it has been rubbed out.
        self._spots_proposed: list[Point] = []
        self._roads_proposed: set[Road] = set()

    @property
    def city(self) -> CityMap:
        return self.board.city

    def _store(self, city: CityMap) -> CityMap:
        """Gives the map as it was before."""
        before, board = self.city, replace(self.board, city=city)
        save_tracing(board)
        self.board = board
        return before

    def _change(self, city: CityMap) -> None:
        self.done.append(self._store(city))
        self.undone.clear()

    def undo(self) -> None:
        self.undone.append(self._store(self.done[-1]))
        self._spots_proposed, self._roads_proposed = [], set()
        self.done.pop()

    def redo(self) -> None:
        self.done.append(self._store(self.undone[-1]))
        self.undone.pop()

    def _free_name(self, typed: str, own: str = "") -> str:
        name = fields.typed_name(typed)
        for other in self.city.names:
            if other != own and places.key(other) == places.key(name):
                raise Illegal(_("There is a place called “{place}” already.").format(place=other))
        return name

    def add_place(self, name: str, point: Point) -> None:
        self._change(self.city.with_place(Place(self._free_name(name), *point)))

    def _numbers(self) -> Iterator[str]:
        return (name for name in map(str, count(1)) if name not in self.city.by_name)

    def add_numbered_place(self, point: Point) -> None:
        self.add_place(next(self._numbers()), point)

    def take_places(self, found: Mapping[Point, float]) -> int:
        """Adds the app's proposals as one step, numbered as a page is read. Gives how many were new."""
        taken = [*(place[1:] for place in self.city.places), *self._spots_proposed]
        fresh = [point for point in found if all(math.dist(point, other) > _SAME_PLACE for other in taken)]
        fresh = fresh[: places.MAX_PLACES - len(self.city.places)]
        fresh.sort(key=lambda point: (round(point[1] * 8), point[0]))
        spots = {Place(name, *point): found[point] for name, point in zip(self._numbers(), fresh, strict=False)}
        if spots:
            self._change(replace(self.city, places=(*self.city.places, *spots)))
        self._spots_proposed += fresh
        self._doubts += sorted((spot for spot in spots if spots[spot] < _SURE), key=spots.__getitem__)
        return len(spots)

    def take_roads(self, found: Mapping[Road, float]) -> int:
        known = {*map(_either_way, self.city.roads), *self._roads_proposed}
        fresh = [road for road in found if _either_way(road) not in known]
        if fresh:
            self._change(replace(self.city, roads=(*self.city.roads, *fresh)))
        self._roads_proposed |= set(map(_either_way, fresh))
        self._doubts += sorted((road for road in fresh if found[road] < _SURE), key=found.__getitem__)
        return len(fresh)

    @property
    def doubts(self) -> list[Place | Road]:
        """The proposals that the owner should look at, the least sure first."""
        return [each for each in self._doubts if each in self.city.places or each in self.city.roads]

    def settle(self, doubt: Place | Road, right: bool) -> None:
        if right:
            self._doubts = [each for each in self._doubts if each != doubt]
        elif isinstance(doubt, Place):
            self.remove_place(doubt.name)
        else:
            self.toggle_roads([doubt])

    def move_place(self, name: str, point: Point) -> None:
        spots = tuple(Place(name, *point) if spot.name == name else spot for spot in self.city.places)
        self._change(replace(self.city, places=spots))

    def rename_place(self, old: str, typed: str) -> None:
        self._rename(self.city, {old: self._free_name(typed, old)})

    def _rename(self, city: CityMap, new: Mapping[str, str]) -> None:
        names = {name: name for name in city.names} | dict(new)
        spots = tuple(spot._replace(name=names[spot.name]) for spot in city.places)
        roads = tuple(Road(names[start], names[end], colour) for start, end, colour in city.roads)
        labels = tuple((names[name], box) for name, box in city.labels if name in names)
        self._change(replace(city, places=spots, roads=roads, labels=labels))
        self._unsure = {name: sure for name, sure in self._unsure.items() if name not in new}

    def take_names(self, read: Mapping[str, Reading]) -> None:
        """Gives the places that have only a number what was read, the surest first."""
        taken, new = set(map(places.key, self.city.names)), {}
        for number in sorted(filter(str.isdigit, read), key=lambda number: -read[number].sure):
            if places.key(name := read[number].name[: fields.MAX_NAME].strip()) not in taken:
                taken.add(places.key(name))
                new[number] = name
        labels = tuple((dict(self.city.labels) | {name: each.label for name, each in read.items()}).items())
        if new or labels != self.city.labels:
            self._rename(replace(self.city, labels=labels), new)
        self._unsure |= {name: read[number].sure for number, name in new.items() if read[number].sure < _SURE_NAME}

    def take_list(self, names: Sequence[str]) -> None:
        """On a sheet it adds the places. On a photo each name takes the place of the reading that is most like it."""
        self._listed = names
        city, fresh = self.city, self._not_used(names)
        if not self.board.picture:
            self._change(city.with_names(fresh))
            return
        spelt = {places.key(name): name for name in names}
        new = {old: spelt[places.key(old)] for old in city.names if places.key(old) in spelt}
        left = [old for old in city.names if old not in new and not old.isdigit()]
        alike = {
            (old, name): SequenceMatcher(None, places.key(old), places.key(name)).ratio()
            for old in left
            for name in fresh
        }
        for old, name in sorted(alike, key=alike.__getitem__, reverse=True):
            if alike[old, name] >= _SAME_NAME and old not in new and name not in new.values():
                new[old] = name
        self._rename(city, new)
        self._unsure |= {name: alike[old, name] for old, name in new.items() if alike.get((old, name), 1) < _SURE_NAME}
        self._unsure |= {old: 0 for old in left if old not in new and len(names) >= len(city.places)}

    def _not_used(self, names: Sequence[str]) -> list[str]:
        used = set(map(places.key, self.city.names))
        return [name for name in names if places.key(name) not in used]

    @property
    def spare_names(self) -> list[str]:
        """Those of the pasted list that no place has."""
        return self._not_used(self._listed)

    @property
    def doubtful_names(self) -> list[str]:
        """The least sure first. On a board with names, that is a place that has only a number."""
        sure = self._unsure | {name: -1 for name in self.city.names if name.isdigit() and not self.city.nameless}
        return sorted(filter(sure.__contains__, self.city.names), key=sure.__getitem__)

    def remove_place(self, name: str) -> None:
        spots = tuple(spot for spot in self.city.places if spot.name != name)
        roads = tuple(road for road in self.city.roads if name not in road[:2])
        self._rename(replace(self.city, places=spots, roads=roads), {})

    def toggle_roads(self, stroke: Sequence[Road]) -> bool:
        """Drawing only roads that are there rubs them out. Says whether they are there now."""
        drawn, there = {_either_way(road): road for road in stroke}, set(map(_either_way, self.city.roads))
        fresh = [road for key, road in drawn.items() if key not in there]
        others = (road for road in self.city.roads if _either_way(road) not in drawn)
        self._change(replace(self.city, roads=(*self.city.roads, *fresh) if fresh else tuple(others)))
        return bool(fresh)

    def fault(self) -> Words | None:
        """Why no game could start on it yet."""
        try:
            check(self.board)
        except Refusal as refusal:
            return refusal.reason
        return None
