"""Reads and checks a map, be it a file's content or part of a record's header."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources

from companion.core import fields, forms
from companion.core.errors import Malformed
from companion.core.messages import Words, _, listed, ngettext
from companion.games.fuga.rules import places
from companion.games.fuga.rules.citymap import CityMap, Place, Shape
from companion.games.fuga.rules.options import Options, read_colour, read_options
from companion.games.fuga.rules.pieces import Colour, Road
from companion.games.fuga.rules.routes import Network

MAX_ROADS = 20_000
MAX_SHAPES = 200
_NAMED_AT_MOST = 5


def read_map(value: object, roadless: bool = False) -> CityMap:
    """Raises Malformed, naming the place or road at fault. Fields that are not a map's (a picture) are passed over.

    With `roadless`, it may have no roads at all.
    """
    given = fields.fields(value, "map")
    if "format" in given:
        fields.check_format(given)
    fields.not_misspelt(given, ("places", "roads", "options", "scenery"))
    spots = read_places(given)
    names = places.index(spot.name for spot in spots)
    roads: dict[tuple[frozenset[str], Colour], Road] = {}
    for row in fields.sequence(fields.required(given, "roads"), "roads", MAX_ROADS):
        road = read_road(row, names)
        roads.setdefault((frozenset(road[:2]), road.colour), road)
    city = with_details(given, spots, tuple(roads.values()))
    if (city.roads or not roadless) and (cut_off := unreachable(city.names, city.roads)):
        raise Malformed(_no_way_to(cut_off))
    return city


def with_details(given: fields.Line, spots: tuple[Place, ...], roads: tuple[Road, ...]) -> CityMap:
    shapes = fields.sequence(given.get("scenery", []), "scenery", MAX_SHAPES)
    return CityMap(
        name=fields.name(given["name"], "name") if given.get("name") else "",
        places=spots,
        roads=roads,
        options=None if given.get("options") is None else read_options(given["options"]),
        scenery=tuple(forms.read(row, "scenery", Shape) for row in shapes),
        aspect=None if given.get("aspect") is None else fields.real(given["aspect"], "aspect", 0.05, 20),
        invented=fields.flag(given.get("invented", False), "invented"),
    )


def read_places(given: fields.Line) -> tuple[Place, ...]:
    rows = fields.sequence(fields.required(given, "places"), "places", places.MAX_PLACES)
    return tuple(_place(row, number) for number, row in enumerate(rows, 1))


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
    neighbours: dict[str, list[str]] = {name: [] for name in names}
    for start, end, _colour in roads:
        neighbours[start].append(end)
        neighbours[end].append(start)
    largest: list[str] = []
    seen: set[str] = set()
    for name in names:
        part = [] if name in seen else [name]
        seen.add(name)
        for place in part:
            fresh = set(neighbours[place]) - seen
            seen |= fresh
            part += fresh
        largest = max(largest, part, key=len)
    return places.alphabetical(set(names) - set(largest))


def _no_way_to(cut_off: list[str]) -> Words:
    more = len(cut_off) - _NAMED_AT_MOST
    if more <= 0:
        return _("No road leads from the rest of the map to {places}.").format(places=listed(cut_off))
    return ngettext(
        "No road leads from the rest of the map to {places} and {count} more place.",
        "No road leads from the rest of the map to {places} and {count} more places.",
        more,
    ).format(places=", ".join(cut_off[:_NAMED_AT_MOST]), count=more)


def _place(value: object, number: int) -> Place:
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
