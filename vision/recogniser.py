"""Reads a picture: its cushions, their gems, and what is in doubt. Call it off the UI thread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision import choosing, counter, crops, doubts, finder, layers, light, networks
from vision.arrays import Array
from vision.counter import LIKELY, Spot
from vision.doubts import Evidence
from vision.errors import Cause, VisionError
from vision.finder import Candidate
from vision.lessons import UNTAUGHT, Profile
from vision.reading import COLOURS, KINDS, Cushion, Gem, Point, Reading

_DEEP = 0.2  # of a cushion's side: so far inside its outline, a gem is surely on it
_OVERHANG, _BESIDE = 1.5, 1.8  # radii outside the outline: of a gem that may yet be on the cloth, and that touches it
_KNOWN_CLOTH = 0.55  # below this the counter does not know the cloth, so the outline is all there is to go by
_PLAINLY_ON = 0.85


def recognise(frame: Array, profile: Profile | None = None, expected: Mapping[str, int] | None = None) -> Reading:
    """`frame` is BGR, eight bits a channel, and is left as it is. `expected` is the number of cushions by colour."""
    size, profile = (frame.shape[1], frame.shape[0]), profile or UNTAUGHT
    if min(size) < finder.SMALLEST_COUNTED:
        return Reading((), size)
    chosen = choosing.cushions_among(candidates(frame, profile), expected or {})
    return Reading(tuple(_cushion(settled(seen, chosen, profile)) for seen in chosen), size)


def candidates(frame: Array, profile: Profile) -> list[Evidence]:
    """A glance at everything that may be a cushion, from left to right."""
    frame, brightest = light.lifted(frame)
    return _glanced(frame, finder.find(frame, profile.finder), brightest, profile, turns=0)


def count_at(frame: Array, point: Point, side: float | None = None, profile: Profile | None = None) -> Cushion | None:
    """The cushion that somebody says is at this point, if it can be made out. `side` is that of the others."""
    profile = profile or UNTAUGHT
    frame, brightest = light.lifted(frame)
    place = finder.place_at(frame, point, side, profile.finder)
    if place is None or place.side < finder.SMALLEST_COUNTED:
        return None
    (seen,) = _glanced(frame, [place], brightest, profile, turns=0)
    return _cushion(settled(seen, [seen], profile))


def count_inside(
    frame: Array, corners: Sequence[Point], colour: str | None = None, profile: Profile | None = None, turns: int = 0
) -> Cushion:
    """The cushion within three or more corners, in any order. Its colour is judged unless it is given.

    The counter looks first from the side that so many quarter turns give.
    """
    if (place := finder.within(corners, frame)) is None:
        raise VisionError(Cause.BAD_CORNERS)
    profile = profile or UNTAUGHT
    frame, brightest = light.lifted(frame)
    (seen,) = _glanced(frame, [place], brightest, profile, turns)
    seen = replace(seen, colours=np.eye(3)[COLOURS.index(colour)] if colour else seen.colours)
    return _cushion(settled(seen, [seen], profile))


def _glanced(frame: Array, places: list[Candidate], brightest: float, profile: Profile, turns: int) -> list[Evidence]:
    size, colourless = (frame.shape[1], frame.shape[0]), light.colourless(frame)
    frame = light.cooled(frame, [place.outline for place in places if place.certainty > finder.LIKELY])
    found, usual_size = [], crops.USUAL_SIZE
    for place in sorted(places, key=lambda place: -place.certainty):
        look = counter.first_look(frame, place.outline, profile.counter, usual_size, turns)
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
        found.append(Evidence(place, look, inner, spots, colours, 1 - cloth[0], frame, size, brightest, colourless))
    return sorted(found, key=lambda seen: seen.place.centre)


def settled(seen: Evidence, chosen: Sequence[Evidence], profile: Profile) -> Evidence:
    """After as many more looks as its gems need."""
    places = [one.place for one in chosen]
    in_view = counter.settled(seen.frame, seen.place.outline, seen.look, profile.counter)
    strays = [spot for spot in in_view if _at_the_edge(spot, seen, places)]
    spots = spots_on(seen.place, places, in_view, seen.cloth)
    # Once it has been taught, the owner has said what those are.
    pieces = [] if profile.counter else spots_on(seen.place, places, counter.pieces(seen.look), seen.cloth)
    others = sum(piece.likelihood > LIKELY for piece in pieces) - sum(spot.likelihood > LIKELY for spot in spots)
    return replace(seen, spots=spots, strays=strays, others=others)


def spots_on(place: Candidate, places: list[Candidate], spots: list[Spot], cloth: float = 1) -> list[Spot]:
    """The spots that lie on this cushion. At its edge the counter sees the cloth more finely than the finder."""

    def lies_on_it(spot: Spot) -> bool:
        depth = place.depth(spot.centre.tolist())
        if depth > _DEEP * place.side:
            return True
        nearest = all(other.depth(spot.centre.tolist()) <= depth for other in places)
        # The table's print has many faint spots, so a faint one must lie more plainly on the cloth.
        held = _held(spot, depth, cloth) * max(spot.likelihood, 0.55)
        return nearest and held > LIKELY and depth > -_OVERHANG * spot.radius

    return [spot for spot in spots if lies_on_it(spot)]


def _at_the_edge(spot: Spot, seen: Evidence, places: list[Candidate]) -> bool:
    """Whether it touches this cushion, and lies plainly on none."""
    depth = seen.place.depth(spot.centre.tolist())
    if not -_BESIDE * spot.radius < depth < _DEEP * seen.place.side:
        return False
    return _held(spot, max(one.depth(spot.centre.tolist()) for one in (seen.place, *places)), seen.cloth) < _PLAINLY_ON


def _held(spot: Spot, depth: float, cloth: float) -> float:
    """About the likelihood that it lies on a cushion, being so far inside the outline."""
    if cloth < _KNOWN_CLOTH:
        return 0.5 + depth / spot.radius
    return spot.on_cloth + 0.15 * min(depth / spot.radius, 2)


def _cushion(seen: Evidence) -> Cushion:
    gems = [Gem(KINDS[one.kinds.argmax()], tuple(one.centre.tolist()), one.radius, one.clarity) for one in seen.gems]
    gems.sort(key=lambda gem: (KINDS.index(gem.kind), gem.centre))
    outline = tuple((float(x), float(y)) for x, y in seen.place.outline)
    x, y = crops.middle_of(seen.place.outline).tolist()
    colour, likelihoods = COLOURS[int(seen.colours.argmax())], doubts.likelihoods(seen)
    return Cushion(colour, (x, y), outline, tuple(gems), doubts.doubts(seen, likelihoods[seen.counts]), likelihoods)
