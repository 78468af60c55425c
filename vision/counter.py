"""Looks for gems on one cushion."""

import math
import statistics
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision import crops, layers, networks, photos
from vision.arrays import Array
from vision.crops import Crop
from vision.head import Head
from vision.reading import KINDS

FAINTEST, LIKELY = 0.08, 0.5  # likelihoods: of a spot that is worth noting, and of one that is counted
_PLAIN = 0.85  # no further look is taken once every spot is this clear
_OFF_THE_CLOTH = 0.2  # nor for one that is less likely than this to lie on a cushion
_MOST_SPOTS = 150
_SAME_GEM = 0.8  # two votes closer than this many radii are for one gem
_ECHO_REACH = 1.75  # within so many radii of a likelier gem, a spot may be its shadow or its other end
# The counter knows inky sapphires, so it may take a dark diamond for one. A game's sapphires are blue, and alike.
_SAPPHIRE, _GREY_SAPPHIRE = KINDS.index("sapphire"), 0.03  # the share that is left of a vote for a grey one
_BLUE, _AS_BLUE = 0.3, 0.6  # for a whole vote: the logarithm of blue over red, and its share of the bluest one's
# A crop's size, for gems up to this radius in a crop of the usual size.
_SIZES = ((6.2, 288), (10.5, crops.USUAL_SIZE), (15.5, 160), (math.inf, 128))
_SIZE_LEEWAY = 0.8, 1.15  # within these shares of the best size, a look is not taken again
# Further looks at a cushion that the first leaves unclear: degrees turned, and how much of the crop it fills.
# From further off the counter sees more around a gem, and so tells a lone diamond from a die's pip.
_OTHER_VIEWS = ((90, 0.98), (183, 0.75), (267, 0.95))
_LEAST_RADIUS = 7.5  # in the crop's pixels: no view is from so far that the gems are smaller


@dataclass(frozen=True)
class Spot:
    """A gem, or something that may be one, in the picture's pixels."""

    centre: Array
    radius: float
    likelihood: float
    kinds: Array
    on_cloth: float  # the likelihood that a cushion lies under it
    features: networks.Features = field(default_factory=dict)  # what its likelihood rests on

    @property
    def clarity(self) -> float:
        """The chance that it is read right, whether as a gem of its likeliest kind or as nothing."""
        return min(self.likelihood, float(self.kinds.max())) if self.likelihood >= LIKELY else 1 - self.likelihood


@dataclass(frozen=True)
class Look:
    crop: Crop
    cells: Array
    spots: list[Spot]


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


def first_look(frame: Array, outline: Array, head: Head | None, size: int = crops.USUAL_SIZE, turns: int = 0) -> Look:
    """A look at that size, or at another if its gems are much too small or too large in that one."""
    first = look(crops.cut(frame, outline, size, 90 * turns), head)
    better = best_size(first, outline)
    fits = _SIZE_LEEWAY[0] < better / size < _SIZE_LEEWAY[1]
    return first if fits else look(crops.cut(frame, outline, better, 90 * turns), head)


def best_size(seen: Look, outline: Array) -> int:
    size, radius = len(seen.crop.pixels), _usual_radius(seen, outline)
    return size_for(radius * crops.USUAL_SIZE / size) if radius else size


def _usual_radius(seen: Look, outline: Array) -> float | None:
    """Of the cushion's gems, in the crop's pixels."""
    gems = [spot for spot in seen.spots if spot.likelihood > LIKELY and touches(outline, spot)]
    if not gems:
        return None
    zooms = seen.crop.zoom(np.array([gem.centre for gem in gems]))
    return float(statistics.median(zooms * [gem.radius for gem in gems]))


def size_for(radius: float) -> int:
    """The crop's size for gems that have this radius in a crop of the usual size."""
    return next(size for most, size in _SIZES if radius < most)


def settled(frame: Array, outline: Array, first: Look, head: Head | None) -> list[Spot]:
    """The first look's spots, with as many other views averaged in as it takes to make them clear."""
    views, spots, least = [first.spots], first.spots, None
    for degrees, fill in _OTHER_VIEWS:
        if all(spot.clarity >= _PLAIN for spot in spots if spot.on_cloth > _OFF_THE_CLOTH and touches(outline, spot)):
            break
        least = least or min(0.9, crops.FILL * _LEAST_RADIUS / (_usual_radius(first, outline) or _LEAST_RADIUS))
        crop = crops.cut(frame, outline, len(first.crop.pixels), degrees, max(fill, least))
        views.append(look(crop, head).spots)
        spots = _averaged(views)
    return spots


def _averaged(views: list[list[Spot]]) -> list[Spot]:
    """A view that lacks a spot votes against it."""
    groups: list[dict[int, Spot]] = []
    leaders: list[tuple[list[float], float]] = []
    every = [(view, spot) for view, spots in enumerate(views) for spot in spots]
    for view, spot in sorted(every, key=lambda pair: -pair[1].likelihood):
        centre = spot.centre.tolist()
        gaps = [math.dist(centre, place) / radius for place, radius in leaders]
        fitting = [number for number, gap in enumerate(gaps) if gap < _SAME_GEM and view not in groups[number]]
        if fitting:
            groups[min(fitting, key=gaps.__getitem__)][view] = spot
        else:
            groups.append({view: spot})
            leaders.append((centre, spot.radius))
    return [_mean_spot(list(group.values()), len(views)) for group in groups]


def _mean_spot(spots: list[Spot], views: int) -> Spot:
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
    kinds = _discount_grey_sapphires(kinds, crop.pixels, centres)
    places = crop.outward(centres)
    said = np.column_stack([places, radii / crop.zoom(places), on_cloth, kinds])
    points = centres @ (1, 1j)
    free = chances.copy()
    means: list[Array] = []
    taken: list[int] = []
    support: list[float] = []
    while len(free) and len(taken) < _MOST_SPOTS and free[best := int(free.argmax())]:
        same = np.flatnonzero(abs(points - points[best]) < _SAME_GEM * radii[best])
        weights = free[same] ** 2
        means.append(weights @ said[same] / weights.sum())
        taken.append(best)
        support.append(free[same].sum() / max(1, (radii[best] / layers.USUAL_RADIUS) ** 2))
        free[same] = 0
    return _with_likelihoods(np.array(means), votes[taken, channel], np.array(support)) if taken else []


def _discount_grey_sapphires(kinds: Array, pixels: Array, centres: Array) -> Array:
    """With less for a sapphire where a spot is hardly blue, or far less blue than another sapphire."""
    levels = np.log(photos.shrunk(pixels, (len(pixels) // 4,) * 2) + np.float32(20))
    blue, margin = levels[..., 0] - levels[..., 2], len(levels) // 4
    columns, rows = np.clip(centres // 4, 0, len(blue) - 1).astype(int).T
    warmth = min(np.median(blue[margin:-margin:2, margin:-margin:2]), 0)
    own = np.maximum(cv2.dilate(blue, np.ones((3, 3)))[rows, columns] - warmth, 0)
    enough = max(_BLUE, _AS_BLUE * (own * kinds[:, _SAPPHIRE]).max(initial=0))
    kinds[:, _SAPPHIRE] *= np.clip((own / enough) ** 2, _GREY_SAPPHIRE, 1)
    return np.asarray(kinds / kinds.sum(1, keepdims=True))


def _with_likelihoods(means: Array, scores: Array, support: Array) -> list[Spot]:
    """Each spot with its likelihood. The likelier ones come first."""
    centres, radii, on_cloth, kinds = means[:, :2], means[:, 2], means[:, 3], means[:, 4:]
    points = centres @ (1, 1j)
    echoes = np.tril(abs(points[:, None] - points) < _ECHO_REACH * radii, -1).any(1)
    rows = np.column_stack([scores, np.log(support), echoes, kinds[:, 0]]).tolist()
    features = [dict(zip(("score", "support", "echo", "diamond"), row, strict=True)) for row in rows]
    likelihoods = [networks.likelihood("spot", own) for own in features]
    return list(map(Spot, centres, radii.tolist(), likelihoods, kinds, on_cloth.tolist(), features))
