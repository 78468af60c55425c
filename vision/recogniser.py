"""Reads a picture: its cushions, their gems, and what is in doubt. Call it off the UI thread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision import choosing, counter, crops, doubts, finder, layers, light, networks, pointing
from vision.arrays import Array
from vision.counter import Spot
from vision.errors import Cause, VisionError
from vision.finder import Place
from vision.lessons import UNTAUGHT, Profile
from vision.reading import COLOURS, KINDS, Cushion, Gem, Point, Reading

_SMALLEST_SIDE = 16
_DEEP = 0.2  # of a cushion's side: so far inside its outline, a gem is surely on it


def recognise(frame: Array, profile: Profile | None = None, expected: Mapping[str, int] | None = None) -> Reading:
    """`frame` is BGR, eight bits a channel, and is left as it is. `expected` is the number of cushions by colour."""
    size, profile = (frame.shape[1], frame.shape[0]), profile or UNTAUGHT
    if min(size) < _SMALLEST_SIDE:
        return Reading((), size)
    frame, brightest = light.lifted(frame)
    found = _examine(frame, finder.find(frame, profile.finder), brightest, profile, expected or {})
    return Reading(tuple(map(_cushion, found)), size)


def count_at(frame: Array, point: Point, side: float | None = None, profile: Profile | None = None) -> Cushion | None:
    """The cushion that somebody says is at this point, if it can be made out. `side` is that of the others."""
    frame, brightest = light.lifted(frame)
    place = pointing.place_at(frame, point, side, (profile or UNTAUGHT).finder)
    if place is None or place.side < _SMALLEST_SIDE:
        return None
    (seen,) = _examine(frame, [place], brightest, profile or UNTAUGHT)
    return _cushion(seen)


def count_inside(
    frame: Array, corners: Sequence[Point], colour: str | None = None, profile: Profile | None = None
) -> Cushion:
    """The cushion within three or more corners, in any order. Its colour is judged unless it is given."""
    place = place_within(corners, frame)
    frame, brightest = light.lifted(frame)
    (seen,) = _examine(frame, [place], brightest, profile or UNTAUGHT)
    return _cushion(replace(seen, colours=np.eye(3)[COLOURS.index(colour)] if colour else seen.colours))


def place_within(corners: Sequence[Point], frame: Array) -> Place:
    if len(corners) >= 3:
        place = finder.marked(np.clip(np.array(corners), 0, frame.shape[1::-1]))
        if place.side >= _SMALLEST_SIDE:
            return place
    raise VisionError(Cause.BAD_CORNERS)


def _examine(
    frame: Array, places: list[Place], brightest: float, profile: Profile, expected: Mapping[str, int] | None = None
) -> list[doubts.Evidence]:
    """All the places, or with `expected` those that are cushions. The others get no more than a glance."""
    size, colourless = (frame.shape[1], frame.shape[0]), light.colourless(frame)
    frame = light.cooled(frame, [place.outline for place in places if place.certainty > 0.5])
    found, usual_size = [], crops.USUAL_SIZE
    for place in sorted(places, key=lambda place: -place.certainty):
        look = counter.first_look(frame, place.outline, profile.counter, usual_size)
        # A set's gems are alike, so the next look starts at the size that suits these.
        if place.certainty > finder.PLAIN:
            usual_size = min(counter.best_size(look, place.outline), crops.USUAL_SIZE)
        whole = look.crop.cells_in(place.outline)
        inner = cv2.erode(whole, np.ones((3, 3))) > 0
        inner = inner if inner.any() else whole > 0
        cloth = networks.softmax(look.cells[inner][:, layers.CLOTH]).mean(0)
        # The finder judges the colour against the scene; the counter, against the gems that lie on it.
        colours = (place.colours + 0.02) * (cloth[1:] / cloth[1:].sum() + 0.02)
        colours[COLOURS.index("white")] *= light.may_be_white(look.crop.pixels, inner, brightest)
        colours /= colours.sum()
        spots = spots_on(place, [], look.spots, 1 - cloth[0])
        found.append(doubts.Evidence(place, look, inner, spots, [], colours, 1 - cloth[0], size, brightest, colourless))
    found.sort(key=lambda seen: seen.place.centre)
    chosen = found if expected is None else choosing.cushions_among(found, expected)
    return [_settled(frame, seen, [one.place for one in chosen], profile) for seen in chosen]


def _settled(frame: Array, seen: doubts.Evidence, places: list[Place], profile: Profile) -> doubts.Evidence:
    in_view = counter.settled(frame, seen.place.outline, seen.look, profile.counter)
    strays = [spot for spot in in_view if _at_the_edge(spot, seen, places)]
    return replace(seen, spots=spots_on(seen.place, places, in_view, seen.cloth), strays=strays)


def spots_on(place: Place, places: list[Place], spots: list[Spot], cloth: float = 1) -> list[Spot]:
    """The spots that lie on this cushion. At its edge the counter sees the cloth more finely than the finder."""

    def lies_on_it(spot: Spot) -> bool:
        depth = place.depth(spot.centre.tolist())
        if depth > _DEEP * place.side:
            return True
        nearest = all(other.depth(spot.centre.tolist()) <= depth for other in places)
        # The table's print has many faint spots, so a faint one must lie more plainly on the cloth.
        held = _held(spot, depth, cloth) * max(spot.likelihood, 0.55)
        return nearest and held > 0.5 and depth > -1.5 * spot.radius

    return [spot for spot in spots if lies_on_it(spot)]


def _at_the_edge(spot: Spot, seen: doubts.Evidence, places: list[Place]) -> bool:
    """Whether it touches this cushion, and lies plainly on none."""
    depth = seen.place.depth(spot.centre.tolist())
    if not -1.8 * spot.radius < depth < _DEEP * seen.place.side:
        return False
    return _held(spot, max(one.depth(spot.centre.tolist()) for one in (seen.place, *places)), seen.cloth) < 0.85


def _held(spot: Spot, depth: float, cloth: float) -> float:
    """About the likelihood that it lies on a cushion, being so far inside the outline."""
    if cloth < 0.55:  # the counter does not know this cloth, so the outline is all there is to go by
        return 0.5 + depth / spot.radius
    return spot.on_cloth + 0.15 * min(depth / spot.radius, 2)


def _cushion(seen: doubts.Evidence) -> Cushion:
    gems = [
        Gem(KINDS[int(spot.kinds.argmax())], (float(spot.centre[0]), float(spot.centre[1])), spot.radius, spot.clarity)
        for spot in seen.gems
    ]
    outline = tuple((float(x), float(y)) for x, y in seen.place.outline)
    gems.sort(key=lambda gem: (KINDS.index(gem.kind), gem.centre))
    x, y = crops.middle_of(seen.place.outline).tolist()
    return Cushion(COLOURS[int(seen.colours.argmax())], (x, y), outline, tuple(gems), doubts.doubts(seen))
