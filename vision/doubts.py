"""When a count is not to be trusted."""

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision import finder, layers, networks, photos
from vision.arrays import Array
from vision.counter import LIKELY, Look, Spot
from vision.finder import Candidate
from vision.networks import Features, logit
from vision.reading import KINDS, Counts, Doubt

CLEAR_GEM = 0.7
_SURE_COUNT = 0.81  # the likelihood of a count that needs no look
_CLEAR_COLOUR = 0.85
_KNOWN_CLOTH = 0.3  # below this, the counter sees no cushion there
_LEAST_COUNT = 0.001  # a count that is less likely is left out
_UNNOTICED = 0.04, 0.01, 0.005  # by kind: the weight of a gem more or less, where no spot suggests one
_MOST_BLUR = 2.1  # in the crop's pixels
_FINE, _COARSE = 1.0, 2.5
_DARKEST = 40  # the level of the picture's brightest parts
_SMALLEST_RADIUS, _SMALLEST_SIDE = 4.2, 60  # in the picture's pixels
_LARGEST_DIAMOND = 0.075  # its radius, as a share of the cushion's side
_STACKED = 0.6  # two centres this near, in the sum of their radii: one gem is on or before the other
_HEAP_CELLS = 5  # in which the counter sees a heap, or a gem that is mostly hidden
_ALARMS = 2  # more things of a gem's size than this, and no gems, are studs or pieces that it was not taught
_OTHER_COLOUR, _MUCH = 0.1, 0.2  # a logarithm of levels, and the share of a patch that differs by it
# Shares of the cushion.
_COVERED_FOR_THE_FINDER, _COVERED_FOR_BOTH, _COVERED_FOR_THE_COUNTER = 0.04, 0.02, 0.07
_MOST_GLARE, _MOST_GLARE_ON_WHITE = 0.01, 0.5


@dataclass(frozen=True)
class Evidence:
    place: Candidate
    look: Look
    inner: Array  # the look's cells that are well inside the cushion
    spots: list[Spot]  # on this cushion
    colours: Array
    cloth: float  # how sure the counter is that this is a cushion at all
    frame: Array  # the whole picture, in an even light
    size: tuple[int, int]
    brightest: float
    colourless: bool
    strays: Sequence[Spot] = ()  # on its very edge, or just beside it
    others: int = 0  # things of a gem's size that the untaught counter takes for none
    unclear: bool = False  # whether it is a cushion at all

    @cached_property
    def gems(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.likelihood >= LIKELY]

    @cached_property
    def counts(self) -> Counts:
        kinds = [int(gem.kinds.argmax()) for gem in self.gems]
        return tuple(map(kinds.count, range(len(KINDS))))

    @cached_property
    def radius(self) -> float:
        """Of its gems, in the picture's pixels."""
        return statistics.median(gem.radius for gem in self.gems) if self.gems else 0.055 * self.place.side

    @cached_property
    def by_spots(self) -> dict[Counts, float]:
        """The likelihood of each count, were the spots all there is, and each right or wrong by itself."""
        counts: dict[Counts, float] = {(0,) * len(KINDS): 1.0}
        for spot in self.spots:
            after: defaultdict[Counts, float] = defaultdict(float)
            for (own, chance), (kind, share) in itertools.product(counts.items(), enumerate(spot.kinds.tolist())):
                after[_with(own, kind, 1)] += chance * spot.likelihood * share
                after[own] += chance * (1 - spot.likelihood) * share
            counts = {own: chance for own, chance in after.items() if chance > _LEAST_COUNT / 10}
        return counts


def _with(counts: Counts, kind: int, more: int) -> Counts:
    return (*counts[:kind], counts[kind] + more, *counts[kind + 1 :])


def count_features(seen: Evidence) -> Features:
    """What tells whether the count is exact."""
    return {
        "spots": logit(seen.by_spots.get(seen.counts, 0), _LEAST_COUNT),
        "least clear": logit(min((spot.clarity for spot in seen.spots), default=1)),
        "gems": math.log1p(len(seen.gems)),
        "hidden": max(-6.0, float(seen.look.cells[seen.inner, layers.HEAP].max())),
        "strays": math.log1p(sum(spot.likelihood for spot in seen.strays)),
    }


def likelihoods(seen: Evidence) -> dict[Counts, float]:
    """Of the count as read, and of the likeliest others: those that the spots allow, and a gem more or less."""
    exact = networks.likelihood("count", count_features(seen))
    others = defaultdict(float, seen.by_spots)
    for kind, more in itertools.product(range(len(KINDS)), (1, -1)):
        others[_with(seen.counts, kind, more)] += _UNNOTICED[kind]
    rest = {own: chance for own, chance in others.items() if own != seen.counts and min(own) >= 0}
    share = (1 - exact) / sum(rest.values())
    return {seen.counts: exact} | {own: chance * share for own, chance in rest.items() if chance * share > _LEAST_COUNT}


def doubts(seen: Evidence, exact: float) -> tuple[Doubt, ...]:
    """`exact` is the likelihood of its count."""
    place = seen.place
    found = {
        Doubt.COVERED: _covered(seen),
        Doubt.CUT_OFF: cut_off(place, seen.size) or any(_at_border(gem, seen.size) for gem in seen.gems),
        Doubt.NO_COLOUR: seen.colourless,
        Doubt.DARK: seen.brightest < _DARKEST,
        Doubt.BLURRED: _blur(seen.look.crop.pixels) > _MOST_BLUR,
        Doubt.GLARE: _glare(seen),
        Doubt.TOO_SMALL: (bool(seen.gems) and seen.radius < _SMALLEST_RADIUS) or place.side < _SMALLEST_SIDE,
        Doubt.HEAP: _heaped(seen),
        Doubt.ON_THE_EDGE: any(spot.likelihood > CLEAR_GEM for spot in seen.strays),
        Doubt.UNCLEAR_CUSHION: seen.unclear or place.certainty < finder.LIKELY or seen.cloth < _KNOWN_CLOTH,
        Doubt.UNCLEAR_COLOUR: seen.colours.max() < _CLEAR_COLOUR,
        Doubt.UNCLEAR_GEM: exact < _SURE_COUNT or seen.others > _ALARMS or _may_be_a_disc(seen),
    }
    return tuple(doubt for doubt in Doubt if found[doubt])


def _blur(pixels: Array) -> float:
    """The blur's standard deviation in its worst direction: the more there is, the less more of it softens an edge."""
    grey = cv2.transform(pixels.astype(np.float32), np.array([[0.3, 0.4, 0.3]]))
    slopes = []
    for width in (_FINE, _COARSE):
        soft = cv2.GaussianBlur(grey, (0, 0), width)
        across = (soft[1:-1:2, 2::2] - soft[1:-1:2, :-2:2]).ravel()
        down = (soft[2::2, 1:-1:2] - soft[:-2:2, 1:-1:2]).ravel()
        ways, steepest = np.abs([across, down, across + down, across - down]), -len(grey) // 4
        slopes.append(np.partition(ways, steepest)[:, steepest:].mean(1) + 1e-3)
    steeper = max(float((slopes[0] / slopes[1]).min()) ** 2, 1.01)
    return math.sqrt(max(0, (_COARSE**2 - steeper * _FINE**2) / (steeper - 1)))


def _may_be_a_disc(seen: Evidence) -> bool:
    """A grey disc looks like a diamond that lies face down, and alone it has no other to be larger than."""
    diamonds = [gem for gem in seen.gems if gem.kinds.argmax() == 0]
    return len(diamonds) == 1 and diamonds[0].radius > _LARGEST_DIAMOND * seen.place.side


def _heaped(seen: Evidence) -> bool:
    pairs = itertools.combinations([(gem.centre.tolist(), gem.radius) for gem in seen.gems], 2)
    stacked = sum(math.dist(one[0], other[0]) < _STACKED * (one[1] + other[1]) for one, other in pairs)
    return stacked > 1 or int((seen.look.cells[seen.inner, layers.HEAP] > 0).sum()) > _HEAP_CELLS


def _covered(seen: Evidence) -> bool:
    """The counter alone may take an alarm disc, or the wood between two cushions, for a finger."""
    covered = (seen.look.cells[..., layers.COVERED] > 0) & seen.inner
    cells = seen.inner.sum()
    if seen.place.covered > 0:
        return bool(seen.place.covered > _COVERED_FOR_THE_FINDER or covered.sum() > _COVERED_FOR_BOTH * cells)
    covered &= cv2.erode(seen.inner.astype(np.uint8), np.ones((5, 5))) > 0
    return bool(covered.sum() > _COVERED_FOR_THE_COUNTER * cells) and _stands_out(covered, seen)


def _stands_out(patch: Array, seen: Evidence) -> bool:
    """Whether much of it is unlike the rest. The counter may take a stretch of bare cloth for a thing."""
    cells = np.log(photos.shrunk(seen.look.crop.pixels, patch.shape) + np.float32(25))
    unlike = np.abs(cells[patch] - np.median(cells[seen.inner & ~patch], 0)).max(1) > _OTHER_COLOUR
    return bool(unlike.mean() > _MUCH)


def cut_off(place: Candidate, size: tuple[int, int]) -> bool:
    """Whether the outline runs along the picture's border. A corner may just touch it."""
    margin = max(max(size) * 0.006, place.side * 0.02)
    for axis in (0, 1):
        for gaps in (place.outline[:, axis], size[axis] - place.outline[:, axis]):
            along = place.outline[gaps < margin, 1 - axis]
            if len(along) > 1 and np.ptp(along) > 0.12 * place.side:
                return True
    return False


def _at_border(gem: Spot, size: tuple[int, int]) -> bool:
    return bool(min(gem.centre.min(), (size - gem.centre).min()) < 0.7 * gem.radius)


def _glare(seen: Evidence) -> bool:
    """Whether a patch that could hide a gem is burnt out."""
    white = cv2.inRange(seen.look.crop.pixels, np.full(3, 251), np.full(3, 255))
    burnt = cv2.erode(white, np.ones((11, 11)))[2 :: layers.STRIDE, 2 :: layers.STRIDE] > 0
    # A white cushion may be burnt out in part and still show its gems, which are darker.
    return bool(burnt[seen.inner].mean() > (_MOST_GLARE_ON_WHITE if seen.colours.argmax() == 1 else _MOST_GLARE))
