"""A map: its values, the routes across it, and how it is read and checked."""

import json
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from importlib import resources
from itertools import pairwise
from typing import Annotated, NamedTuple

from companion.core import fields, forms
from companion.core.errors import Malformed
from companion.core.fields import Line
from companion.core.messages import Words, _, listed, ngettext
from companion.games.fuga.rules import places
from companion.games.fuga.rules.options import Options, read_colour, read_options
from companion.games.fuga.rules.pieces import Colour, Road

Point = tuple[float, float]
Bounds = tuple[float, float, float, float]  # left, top, right and bottom
Share = Annotated[float, forms.between(0.0, 1.0)]

MAX_POINTS = 500
MAX_SHAPES = 200
MAX_ROADS = 20_000
MAX_ROUTES_FROM_A_PLACE = 20_000
MAX_ROUTES = 1_000_000
_NAMED_AT_MOST = 5


class Place(NamedTuple):
    name: str
    x: float
    y: float


class Terrain(StrEnum):
    DISTRICT = "district"
    PARK = "park"
    WATER = "water"
    RIVER = "river"


def _outline(value: object, field: str) -> list[object]:
    points = fields.sequence(value, field, MAX_POINTS)
    for point in points:
        if not isinstance(point, list | tuple) or len(point) != 2:
            raise Malformed(_("A point is a list of x and y, not {value}.").format(value=fields.shown(point)))
    if len(points) < 3:
        raise Malformed(_("A shape of the scenery needs at least three points."))
    return points


@dataclass(frozen=True)
class Shape:
    """Scenery, which no rule looks at. A river is a line `width` of the map's height wide; the rest are polygons."""

    kind: Terrain
    points: Annotated[tuple[tuple[Share, Share], ...], _outline]
    width: Share = 0.0

    def to_json(self) -> Line:
        width = {"width": self.width} if self.width else {}
        return {"kind": self.kind.value, "points": [list(point) for point in self.points], **width}


@dataclass(frozen=True)
class CityMap:
    name: str
    places: tuple[Place, ...]
    roads: tuple[Road, ...]
    options: Options | None = None  # recommended for a new game
    scenery: tuple[Shape, ...] = ()
    aspect: float | None = None  # width over height
    invented: bool = False  # to be labelled as not the published board
    labels: tuple[tuple[str, Bounds], ...] = ()  # where each place's name is printed on the photo

    @cached_property
    def by_name(self) -> dict[str, Place]:
        return {place.name: place for place in self.places}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(place.name for place in self.places)

    @cached_property
    def nameless(self) -> bool:
        """Whether its places have numbers, or other short codes, for names."""
        return bool(self.places) and all(len(name) <= 3 for name in self.names)

    @property
    def is_list(self) -> bool:
        return not self.roads and self.places == listed_places(self.names).places

    def with_place(self, place: Place) -> "CityMap":
        places.check_count(max(places.MIN_PLACES, len(self.places) + 1))
        return replace(self, places=(*self.places, place))

    def with_names(self, names: Sequence[str]) -> "CityMap":
        """Adds places where a list would have them. A list is laid out afresh."""
        places.check_count(max(places.MIN_PLACES, len(self.places) + len(names)))
        laid = listed_places((*self.names, *names)).places
        spots = laid if self.is_list else (*self.places, *(spot for spot in laid if spot.name in names))
        return replace(self, places=spots)

    def to_json(self) -> Line:
        extras = {
            "invented": self.invented,
            "aspect": self.aspect,
            "options": self.options and self.options.to_json(),
            "scenery": [shape.to_json() for shape in self.scenery],
        }
        labels = {name: {"label": list(box)} for name, box in self.labels}
        return {
            "name": self.name,
            "places": [place._asdict() | labels.get(place.name, {}) for place in self.places],
            "roads": [[road.start, road.end, road.colour.value] for road in self.roads],
            **{field: value for field, value in extras.items() if value},
        }


@lru_cache(maxsize=4)
def listed_places(names: tuple[str, ...]) -> CityMap:
    """A list as a board: in columns, in alphabetical order."""
    rows = math.ceil(math.sqrt(1.2 * len(names))) or 1
    columns, spots = math.ceil(len(names) / rows), enumerate(places.alphabetical(names))
    laid = (Place(name, round((n // rows + 0.5) / columns, 4), round((n % rows + 0.5) / rows, 4)) for n, name in spots)
    return CityMap("", tuple(laid), ())


class Route(NamedTuple):
    places: tuple[str, ...]  # from start to end
    colour: Colour


def _neighbours(names: Sequence[str], roads: Iterable[Road]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {name: [] for name in names}
    for start, end, _colour in roads:
        found[start].append(end)
        found[end].append(start)
    return found


def _distances(start: str, kinds: Collection[Mapping[str, list[str]]]) -> dict[str, int]:
    """`kinds` are each place's neighbours, for each kind of road."""
    distance, queue = {start: 0}, [start]
    for place in queue:
        fresh = {other: distance[place] + 1 for roads in kinds for other in roads[place] if other not in distance}
        distance |= fresh
        queue += fresh
    return distance


class Network:
    """A map with the reach of each colour. It never changes; routes are found when first asked for."""

    def __init__(self, city: CityMap, reach: Mapping[Colour, int]) -> None:
        self.city = city
        self.reach = reach
        self.neighbours = {
            colour: _neighbours(city.names, (road for road in city.roads if road.colour == colour)) for colour in Colour
        }
        self._routes: dict[str, dict[str, tuple[Route, ...]]] = {}
        self._check_size()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Network) and (self.city, self.reach) == (other.city, other.reach))

    def __hash__(self) -> int:
        return hash((self.city.name, len(self.city.roads)))

    def with_road(self, road: Road) -> "Network":
        return Network(replace(self.city, roads=(*self.city.roads, road)), self.reach)

    def has_road(self, road: Road) -> bool:
        return road.end in self.neighbours[road.colour][road.start]

    def is_route(self, places: Sequence[str]) -> bool:
        return 1 < len(places) == len(set(places)) and any(
            len(places) - 1 <= self.reach[colour] and all(end in roads[start] for start, end in pairwise(places))
            for colour, roads in self.neighbours.items()
        )

    def routes_from(self, start: str) -> Mapping[str, tuple[Route, ...]]:
        """Every route by its destination, the shortest first."""
        if start not in self._routes:
            found: dict[str, list[Route]] = {}
            for colour, roads in self.neighbours.items():
                paths: list[tuple[str, ...]] = [(start,)]
                for _step in range(self.reach[colour]):
                    paths = [(*path, place) for path in paths for place in roads[path[-1]] if place not in path]
                    for path in paths:
                        found.setdefault(path[-1], []).append(Route(path, colour))
            self._routes[start] = {
                end: tuple(sorted(found[end], key=lambda route: len(route.places))) for end in sorted(found)
            }
        return self._routes[start]

    def distances(self, start: str) -> dict[str, int]:
        """How many roads, of any colour, lie between this place and each other."""
        return _distances(start, self.neighbours.values())

    def _check_size(self) -> None:
        """Counts the walks that never turn straight back. There are no fewer than routes, and none is listed."""
        total = dict.fromkeys(self.city.names, 0)
        for colour, roads in self.neighbours.items():
            shorter, walks = dict.fromkeys(roads, 0), dict.fromkeys(roads, 1)
            for step in range(self.reach[colour]):
                longer = {
                    place: sum(walks[other] for other in near) - (len(near) - (step > 1)) * shorter[place]
                    for place, near in roads.items()
                }
                shorter, walks = walks, longer
                total = {place: count + walks[place] for place, count in total.items()}
        busiest = max(total, key=total.__getitem__)
        if total[busiest] > MAX_ROUTES_FROM_A_PLACE or sum(total.values()) > MAX_ROUTES:
            raise Malformed(
                _(
                    "The map has too many routes, most of all from “{place}”. "
                    "The limits are {each} from one place and {most} in all."
                ).format(place=busiest, each=MAX_ROUTES_FROM_A_PLACE, most=MAX_ROUTES)
            )


def read_map(value: object, roadless: bool = False, unfinished: bool = False) -> CityMap:
    """Raises Malformed, naming the place or road at fault. Fields that are not a map's (a picture) are passed over.

    With `roadless`, it may have no roads at all. One that is `unfinished` may lack any places and roads.
    """
    given = fields.fields(value, "map")
    if "format" in given:
        fields.check_format(given)
    fields.not_misspelt(given, ("places", "roads", "options", "scenery"))
    rows = fields.sequence(fields.required(given, "places"), "places", places.MAX_PLACES)
    spots = tuple(read_place(row, number) for number, row in enumerate(rows, 1))
    spelt = [spot.name for spot in spots]
    names = {places.key(name): name for name in spelt} if unfinished else places.index(spelt)
    roads: dict[tuple[frozenset[str], Colour], Road] = {}
    for row in fields.sequence(fields.required(given, "roads"), "roads", MAX_ROADS):
        road = read_road(row, names)
        roads.setdefault((frozenset(road[:2]), road.colour), road)
    shapes = fields.sequence(given.get("scenery", []), "scenery", MAX_SHAPES)
    labels = zip(spelt, (fields.fields(row, "places").get("label") for row in rows), strict=True)
    city = CityMap(
        name=fields.name(given["name"], "name") if given.get("name") else "",
        places=spots,
        roads=tuple(roads.values()),
        options=None if given.get("options") is None else read_options(given["options"]),
        scenery=tuple(forms.read(row, "scenery", Shape) for row in shapes),
        aspect=None if given.get("aspect") is None else fields.real(given["aspect"], "aspect", 0.05, 20),
        invented=fields.flag(given.get("invented", False), "invented"),
        labels=tuple((name, _read_bounds(label)) for name, label in labels if label is not None),
    )
    if not unfinished and (roads or not roadless) and (cut_off := unreachable(city.names, city.roads)):
        raise Malformed(_no_way_to(cut_off))
    return city


def _read_bounds(value: object) -> Bounds:
    edges = [fields.real(each, "label", 0, 1) for each in fields.sequence(value, "label", 4)]
    if len(edges) < 4:
        raise Malformed(_("A label is a list of its left, top, right and bottom."))
    return edges[0], edges[1], edges[2], edges[3]


def read_playable_map(value: object, roadless: bool = False) -> CityMap:
    """Also refuses a map that has too many routes at its own options."""
    city = read_map(value, roadless)
    Network(city, (city.options or Options()).reach)
    return city


def read_road(value: object, names: Mapping[str, str]) -> Road:
    try:
        if not isinstance(value, list | tuple) or len(value) != len(Road._fields):
            raise Malformed(_("A road is a list of two places and a colour."))
        start, end = (known_place(place, "roads", names) for place in value[:2])
        if start == end:
            raise Malformed(_("A road must join two different places."))
        return Road(start, end, read_colour(value[2]))
    except Malformed as fault:
        # Quoted part by part, so that two long names cannot push each other out of the message.
        parts = value[:4] if isinstance(value, list | tuple) and value else [value]
        raise Malformed(
            _("Road {road}: {reason}").format(road=" – ".join(map(fields.shown, parts)), reason=fault.reason)
        ) from None


def known_place(value: object, field: str, names: Mapping[str, str]) -> str:
    name = fields.name(value, field)
    if places.key(name) not in names:
        raise Malformed(_("There is no place called “{place}”.").format(place=name))
    return names[places.key(name)]


def unreachable(names: Sequence[str], roads: Sequence[Road]) -> list[str]:
    """The places outside the largest part of the map that roads hold together."""
    neighbours = _neighbours(names, roads)
    parts: list[Collection[str]] = [()]
    for name in names:
        if not any(name in part for part in parts):
            parts.append(_distances(name, [neighbours]))
    return places.alphabetical(set(names) - {*max(parts, key=len)})


def _no_way_to(cut_off: list[str]) -> Words:
    more = len(cut_off) - _NAMED_AT_MOST
    if more <= 0:
        return _("No road leads from the rest of the map to {places}.").format(places=listed(cut_off))
    return ngettext(
        "No road leads from the rest of the map to {places} and {count} more place.",
        "No road leads from the rest of the map to {places} and {count} more places.",
        more,
    ).format(places=", ".join(cut_off[:_NAMED_AT_MOST]), count=more)


def read_place(value: object, number: int) -> Place:
    label = str(number)
    try:
        given = fields.fields(value, "places")
        name = fields.name(fields.required(given, "name"), "name")
        label = f"“{name}”"
        x, y = (fields.real(fields.required(given, axis), axis, 0, 1) for axis in "xy")
    except Malformed as fault:
        raise Malformed(_("Place {place}: {reason}").format(place=label, reason=fault.reason)) from None
    return Place(name, x, y)


@cache
def bundled_map() -> CityMap:
    """A city of our own, not the published board."""
    return read_map(json.loads(resources.files(__package__).joinpath("porto-nebbia.json").read_bytes()))
