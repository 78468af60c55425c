"""Looks for gems on one cushion."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import crops, layers, networks
from vision.arrays import Array
from vision.crops import Crop
from vision.head import Head

FAINTEST = 0.08
_PLAIN = 0.8  # no further look is taken once every spot is this clear
_MOST_SPOTS = 150
# Training dwells on the hard cases, which leaves the scores too timid, and most so for a diamond on white cloth.
_BOLDER, _FAINT_DIAMOND = 1.2, 0.5
_ECHO, _ECHO_REACH = -0.5, 1.75  # within so many radii of a likelier gem, a spot is often its shadow or its other end
# Two votes closer than this many radii are for the same gem.
_SAME_GEM = 0.85
_CLOSE_SIZE, _QUICK_SIZE, _FAR_SIZE = 288, 160, 128
# Further looks at a cushion that the first leaves unclear: degrees turned, and how much of the crop it fills.
# From further off the counter sees more around a gem, and so tells a lone diamond from a die's pip.
_OTHER_VIEWS = ((90, 0.98), (183, 0.7), (267, 0.95), (4, 0.7))
_LEAST_RADIUS = 7.5  # in the crop's pixels: no view is from so far that the gems are smaller
_FORESHORTENED = 1.35


@dataclass(frozen=True)
class Spot:
    """A gem, or something that may be one, in the picture's pixels."""

    centre: Array
    radius: float
    likelihood: float
    kinds: Array
    on_cloth: float  # the likelihood that a cushion lies under its centre

    @property
    def clarity(self) -> float:
        """The chance that it is read right, whether as a gem of its likeliest kind or as nothing."""
        return min(self.likelihood, float(self.kinds.max())) if self.likelihood >= 0.5 else 1 - self.likelihood


@dataclass(frozen=True)
class Look:
    crop: Crop
    cells: Array
    spots: list[Spot]
    disputed: bool = False  # the next best look counted otherwise


def look(crop: Crop, head: Head | None = None) -> Look:
    cells = networks.answer("gems", crop.pixels, None if head else layers.COUNTER_CHANNELS)
    if head:
        untaught = cells[..., layers.GEM].copy()
        head.adjust(cells, crop.pixels)
        cells[..., layers.PIECE] += cells[..., layers.GEM] - untaught  # or a stud would come back as a piece
    return Look(crop, cells, _spots(crop, cells))


def pieces(seen: Look) -> list[Spot]:
    """Everything of a gem's size and shape, discs and counters too."""
    return _spots(seen.crop, seen.cells, layers.PIECE)


def first_look(frame: Array, outline: Array, head: Head | None, size: int = crops.USUAL_SIZE) -> Look:
    """A look at that size, or at another if its gems are much too small or too large in that one."""
    first = look(crops.cut(frame, outline, size), head)
    better = best_size(first, outline)
    size = size if 0.8 < better / size < 1.15 else better
    if crops.narrowness(outline) < _FORESHORTENED:
        return first if size == len(first.crop.pixels) else look(crops.cut(frame, outline, size), head)
    # Flat gems are foreshortened with the cloth, and tall ones are not.
    looks = [look(crops.cut(frame, outline, size, square=square), head) for square in (0.1, 0.95)]
    best, second, _ = sorted([first, *looks], key=lambda one: _confusion(one, outline))
    gems = [sum(spot.likelihood > 0.5 and touches(outline, spot) for spot in one.spots) for one in (best, second)]
    return replace(best, disputed=gems[0] != gems[1])


def _confusion(seen: Look, outline: Array) -> float:
    """The mistakes to be expected, beside the gems that it is sure of."""
    spots = [spot for spot in seen.spots if touches(outline, spot)]
    return sum(1 - spot.clarity - 0.1 * spot.likelihood for spot in spots)


def best_size(seen: Look, outline: Array) -> int:
    size, radius = len(seen.crop.pixels), _usual_radius(seen, outline)
    return size_for(radius * crops.USUAL_SIZE / size) if radius else size


def _usual_radius(seen: Look, outline: Array) -> float | None:
    """Of the cushion's gems, in the crop's pixels."""
    gems = [spot for spot in seen.spots if spot.likelihood > 0.3 and touches(outline, spot)]
    if not gems:
        return None
    return float(np.median(seen.crop.zoom(np.array([gem.centre for gem in gems])) * [gem.radius for gem in gems]))


def size_for(radius: float) -> int:
    """The crop's size for gems that have this radius in a crop of the usual size."""
    return (
        _CLOSE_SIZE
        if radius < 6.5
        else crops.USUAL_SIZE
        if radius < 11
        else _QUICK_SIZE
        if radius < 16.5
        else _FAR_SIZE
    )


def settled(frame: Array, outline: Array, first: Look, head: Head | None) -> list[Spot]:
    """The first look's spots, with as many other views averaged in as it takes to make them clear."""
    views, spots = [first.spots], first.spots
    for degrees, fill in _OTHER_VIEWS:
        if all(spot.clarity >= _PLAIN for spot in spots if touches(outline, spot) and spot.on_cloth > 0.2):
            break
        least = min(0.9, crops.FILL * _LEAST_RADIUS / (_usual_radius(first, outline) or _LEAST_RADIUS))
        crop = crops.cut(frame, outline, len(first.crop.pixels), degrees, max(fill, least), first.crop.square)
        views.append(look(crop, head).spots)
        spots = _together(views)
    return spots


def _together(views: list[list[Spot]]) -> list[Spot]:
    """A view that lacks a spot votes against it."""
    groups: list[dict[int, Spot]] = []
    leaders: list[tuple[list[float], float]] = []
    for view, spot in sorted(
        ((v, s) for v, spots in enumerate(views) for s in spots), key=lambda pair: -pair[1].likelihood
    ):
        centre = spot.centre.tolist()
        gaps = [math.dist(centre, place) / radius for place, radius in leaders]
        fitting = [number for number, gap in enumerate(gaps) if gap < _SAME_GEM and view not in groups[number]]
        if fitting:
            groups[min(fitting, key=gaps.__getitem__)][view] = spot
        else:
            groups.append({view: spot})
            leaders.append((centre, spot.radius))
    return [_agreed(list(group.values()), len(views)) for group in groups]


def _agreed(spots: list[Spot], views: int) -> Spot:
    total = sum(spot.likelihood for spot in spots)
    weights = np.array([spot.likelihood / total for spot in spots])
    centres, radii, kinds, cloths = zip(*((s.centre, s.radius, s.kinds, s.on_cloth) for s in spots), strict=True)
    return Spot(weights @ centres, float(weights @ radii), total / views, weights @ kinds, float(weights @ cloths))


def touches(outline: Array, spot: Spot) -> bool:
    return cv2.pointPolygonTest(outline, spot.centre.tolist(), True) > -spot.radius


def _spots(crop: Crop, cells: Array, channel: int = layers.GEM) -> list[Spot]:
    """Every likely cell votes for a centre; the strongest vote gathers those near it, and so on down."""
    chances = networks.sigmoid(cells[..., channel])
    likely = chances > FAINTEST
    votes, chances = cells[likely], chances[likely]
    centres = crop.cell_centres()[likely] + votes[:, layers.OFFSET] * layers.STRIDE
    radii = np.exp(np.clip(votes[:, layers.LOG_RADIUS], -1.5, 1.5)) * layers.USUAL_RADIUS
    on_cloth, kinds = 1 - networks.softmax(votes[:, layers.CLOTH])[:, 0], networks.softmax(votes[:, layers.KIND])
    places = crop.outward(centres)
    said = np.column_stack([places, radii / crop.zoom(places), on_cloth, kinds])
    points = centres @ (1, 1j)
    free = chances.copy()
    means: list[Array] = []
    taken: list[int] = []
    while len(free) and len(taken) < _MOST_SPOTS and free[best := int(free.argmax())]:
        same = np.flatnonzero(abs(points - points[best]) < _SAME_GEM * radii[best])
        weights = free[same] ** 2
        means.append(weights @ said[same] / weights.sum())
        taken.append(best)
        free[same] = 0
    return _weighed(np.array(means), votes[taken], channel) if taken else []


def _weighed(means: Array, votes: Array, channel: int) -> list[Spot]:
    """Each spot's likelihood in view of its cloth and of the likelier ones, which come before it."""
    centres, radii, on_cloth, kinds = means[:, :2], means[:, 2], means[:, 3], means[:, 4:]
    points = centres @ (1, 1j)
    echo = np.tril(abs(points[:, None] - points) < _ECHO_REACH * radii, -1).any(1)
    on_white = networks.softmax(votes[:, layers.CLOTH][:, 1:])[:, 1]  # a clear stone may look like a hole in it
    scores = _BOLDER * votes[:, channel] + np.where(echo, _ECHO, _FAINT_DIAMOND * on_white * kinds[:, 0])
    return list(map(Spot, centres, radii.tolist(), networks.sigmoid(scores).tolist(), kinds, on_cloth.tolist()))
