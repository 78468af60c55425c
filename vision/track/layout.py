"""Which cushion is whose: black ones paired with white ones, and known places found again in another picture."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from vision.arrays import Array
from vision.crops import mapped, side_of
from vision.reading import Cushion, Doubt, Point
from vision.track.plane import Plane, fit_plane
from vision.track.sight import SHARED, CushionId

Points = Mapping[CushionId, Point]
One = TypeVar("One")
Other = TypeVar("Other")

# In sides of a cushion.
_UNDER = 0.75  # from a point to the middle of the cushion that it means
_WITHIN_REACH = 2.6  # from a white cushion to its black one
_NEARLY_AS_GOOD = 1.0  # one way of pairing beside another, by the sums of the squares of those distances
_ODDEST_RED = 1.0  # the red cushion may be of another size, but a red shirt is far larger
_SHIFTED = 0.6  # how far a cushion may have been pushed, and still show where the camera points
# A way to lay old points on cushions costs from 0, when all lie on their middles, to 1, when none lies on any.
_CLEARLY_BETTER = 0.5  # one way's cost, as a share of another's
_LEAST_COST = 0.02  # a cushion's middle is known only so well
_WORST_UNMOVED = 0.7  # with no sign that the picture has changed, many may have been pushed or covered
_FEWEST = 3  # points that can show a change: any two can be laid on any two cushions
_MOST_OWNERS = 9  # every way of pairing is tried
_MOST_TWIST = math.radians(15)  # of a camera that was set up again, beside the picture's quarter turns


def match(
    ones: Iterable[One], others: Iterable[Other], distance: Callable[[One, Other], float], threshold: float
) -> list[tuple[One, Other]]:
    """Pairs closer than the threshold, the closest first, with nothing in two of them."""
    every = itertools.product(enumerate(ones), enumerate(others))
    gaps = sorted((distance(one, other), (row, column), one, other) for (row, one), (column, other) in every)
    matched: dict[tuple[int, int], tuple[One, Other]] = {}
    for gap, (row, column), one, other in gaps:
        if gap < threshold and all(row != taken[0] and column != taken[1] for taken in matched):
            matched[row, column] = one, other
    return list(matched.values())


def plane_of(cushions: Sequence[Cushion], size: tuple[int, ...]) -> Plane:
    """The red cushion may be of another size, so it has a say only where there are few."""
    owned = [one for one in cushions if one.colour != "red" and Doubt.CUT_OFF not in one.doubts]
    return fit_plane(size, [np.array(one.outline, np.float32) for one in (owned if len(owned) > 1 else cushions)])


def pairs(
    whites: Sequence[Cushion], blacks: Sequence[Cushion], plane: Plane, plainly: bool = False
) -> dict[Cushion, Cushion]:
    """The black cushion that goes with each white one. Neighbours sit close, so the nearest may be another's.

    With `plainly`, only the pairs that every good way of pairing has.
    """
    others = [(plane.on_table(np.array(black.centre)), _oddness(black, plane)) for black in blacks]

    def offers(white: Cushion) -> list[tuple[float, int | None]]:
        here = plane.on_table(np.array(white.centre))
        gaps = [(math.dist(there, here) + oddness, number) for number, (there, oddness) in enumerate(others)]
        return [*sorted(gap for gap in gaps if gap[0] < _WITHIN_REACH)[:2], (_WITHIN_REACH, None)]

    def cost(choice: Sequence[tuple[float, int | None]]) -> float:
        taken = [number for _gap, number in choice if number is not None]
        return sum(gap**2 for gap, _number in choice) if len(set(taken)) == len(taken) else math.inf

    ways = sorted(itertools.product(*map(offers, whites[:_MOST_OWNERS])), key=cost)
    limit = cost(ways[0]) + _NEARLY_AS_GOOD
    good = list(itertools.takewhile(lambda way: cost(way) < limit, ways)) if plainly else ways[:1]
    return {
        white: blacks[number]
        for index, (white, (_gap, number)) in enumerate(zip(whites, good[0], strict=False))
        if number is not None and all(choice[index][1] == number for choice in good)
    }


def _oddness(cushion: Cushion, plane: Plane) -> float:
    """What speaks against its being one of the set, as a distance."""
    return abs(plane.log_side(np.array(cushion.outline))) + (Doubt.UNCLEAR_CUSHION in cushion.doubts) / 2


def assign(found: Sequence[Cushion], points: Points, size: tuple[int, ...]) -> dict[CushionId, Cushion]:
    """The cushion under each point, a black one for each white one that has no point for it, and the red one."""
    owned = dict(match(points, found, lambda id, one: math.dist(one.centre, points[id]) / side_of(one.outline), _UNDER))
    if not owned:
        return owned
    rest = [one for one in found if one not in owned.values()]
    plane = plane_of([*owned.values(), *(one for one in rest if Doubt.UNCLEAR_CUSHION not in one.doubts)], size)
    alone = {one: id[0] for id, one in owned.items() if id[1] == "white" and (id[0], "black") not in points}
    blacks = pairs(list(alone), [one for one in rest if one.colour == "black"], plane)
    owned |= {(alone[white], "black"): black for white, black in blacks.items()}
    reds = [one for one in rest if one.colour == "red" and _oddness(one, plane) < _ODDEST_RED]
    if SHARED not in owned and reds:
        owned[SHARED] = min(reds, key=lambda one: _oddness(one, plane))
    return owned


def moved(points: Points, move: Array) -> dict[CushionId, Point]:
    places = mapped(np.reshape(list(points.values()), (-1, 2)), move).tolist()
    return {id: (x, y) for id, (x, y) in zip(points, places, strict=True)}


def register(points: Points, found: Sequence[Cushion]) -> Array | None:
    """The 3×3 map that lays points of an earlier picture on these cushions, at any resolution and quarter turn.

    None if there is none, or if the table is so even that two would do: a guess would swap the players.
    """
    if not found or not points:
        return None
    old, new = np.array(list(points.values()), float), np.array([one.centre for one in found])
    sides = np.array([side_of(one.outline) for one in found])
    alike = np.array([[colour == one.colour for one in found] for _owner, colour in points])

    def laid(move: Array) -> tuple[float, tuple[int, ...], Array]:
        """The cost from 0 to 1, and each point's cushion or -1."""
        gaps = np.where(alike, np.linalg.norm(mapped(old, move)[:, None] - new, axis=2) / sides, np.inf)
        nearest = np.where(gaps.min(1) < _SHIFTED, gaps.argmin(1), -1)
        return float(np.minimum(gaps.min(1) / _SHIFTED, 1).mean()), tuple(nearest.tolist()), move

    def differ(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
        return any(min(first, second) >= 0 and first != second for first, second in zip(one, other, strict=True))

    unmoved = laid(np.eye(3))
    ways = [laid(move) for move in _similarities(old @ (1, 1j), new @ (1, 1j), alike)] if len(old) >= _FEWEST else []
    best = min(ways, key=lambda way: way[0], default=unmoved)
    if best[0] >= _CLEARLY_BETTER * unmoved[0] or (not differ(best[1], unmoved[1]) and unmoved[0] < _CLEARLY_BETTER):
        return unmoved[2] if unmoved[0] < _WORST_UNMOVED else None
    rival = min((way[0] for way in ways if differ(way[1], best[1])), default=1.0)
    return best[2] if best[0] + _LEAST_COST < _CLEARLY_BETTER * rival else None


def _similarities(old: Array, new: Array, alike: Array) -> Iterable[Array]:
    """Each map that takes two distant points to two cushions of their colours. Places are complex numbers."""
    spans = sorted(itertools.combinations(range(len(old)), 2), key=lambda pair: -abs(old[pair[0]] - old[pair[1]]))
    for first, second in spans[:4]:
        for here, there in itertools.product(np.flatnonzero(alike[first]), np.flatnonzero(alike[second])):
            if here == there or old[first] == old[second]:
                continue
            turn = (new[there] - new[here]) / (old[second] - old[first])
            shift = new[here] - turn * old[first]
            if abs(np.angle(turn**4)) / 4 < _MOST_TWIST:
                yield np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])
