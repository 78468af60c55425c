"""When a count is not to be trusted."""

import itertools
import math
import statistics
from dataclasses import dataclass

import cv2
import numpy as np

from vision import layers, photos
from vision.arrays import Array
from vision.counter import Look, Spot
from vision.finder import Place
from vision.reading import Doubt

CLEAR_GEM = 0.7
_CLEAR_COLOUR = 0.85
_CLEAR_OUTLINE = 0.5
_MOST_BLUR = 2.1  # in the crop's pixels
_FINE, _COARSE = 1.0, 2.5
_DARKEST = 40  # the level of the picture's brightest parts
_SMALLEST_RADIUS, _SMALLEST_SIDE = 5, 70  # in the picture's pixels
_LARGEST_DIAMOND = 0.075  # its radius, as a share of the cushion's side
_OTHER_COLOUR = 0.1  # as a logarithm of levels
_MOST_GLARE = 0.01  # as a share of the cushion


@dataclass(frozen=True)
class Evidence:
    place: Place
    look: Look
    inner: Array  # the look's cells that are well inside the cushion
    spots: list[Spot]  # on this cushion
    strays: list[Spot]  # on its very edge, or just beside it
    colours: Array
    cloth: float  # how sure the counter is that this is a cushion at all
    size: tuple[int, int]
    brightest: float
    colourless: bool
    unclear: bool = False  # whether it is a cushion at all

    @property
    def gems(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.likelihood >= 0.5]


def doubts(seen: Evidence) -> tuple[Doubt, ...]:
    place = seen.place
    radius = statistics.median(gem.radius for gem in seen.gems) if seen.gems else np.inf
    found = {
        Doubt.COVERED: _covered(seen),
        Doubt.CUT_OFF: cut_off(place, seen.size) or any(_at_border(gem, seen.size) for gem in seen.gems),
        Doubt.NO_COLOUR: seen.colourless,
        Doubt.DARK: seen.brightest < _DARKEST,
        Doubt.BLURRED: blur(seen.look.crop.pixels) > _MOST_BLUR,
        Doubt.GLARE: _glare(seen),
        Doubt.TOO_SMALL: radius < _SMALLEST_RADIUS or place.side < _SMALLEST_SIDE,
        Doubt.HEAP: _heaped(seen),
        Doubt.ON_THE_EDGE: any(spot.likelihood > CLEAR_GEM for spot in seen.strays),
        Doubt.UNCLEAR_CUSHION: seen.unclear or place.certainty < _CLEAR_OUTLINE,
        Doubt.UNCLEAR_COLOUR: seen.colours.max() < _CLEAR_COLOUR,
        Doubt.UNCLEAR_GEM: seen.look.disputed
        or any(spot.clarity < CLEAR_GEM for spot in seen.spots)
        or _may_be_a_disc(seen),
    }
    return tuple(doubt for doubt in Doubt if found[doubt])


def blur(pixels: Array) -> float:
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
    circles = [(gem.centre.tolist(), gem.radius) for gem in seen.gems]
    overlaps = sum(
        math.dist(one[0], other[0]) < 0.6 * (one[1] + other[1]) for one, other in itertools.combinations(circles, 2)
    )
    return overlaps > 1 or int((seen.look.cells[seen.inner, layers.HEAP] > 0).sum()) > 5


def _covered(seen: Evidence) -> bool:
    """The counter alone may take an alarm disc, or the wood between two cushions, for a finger."""
    covered = (seen.look.cells[..., layers.COVERED] > 0) & seen.inner
    if seen.place.covered > 0:
        return bool(seen.place.covered > 0.04 or covered.sum() > 0.02 * seen.inner.sum())
    within_rim = cv2.erode(seen.inner.astype(np.uint8), np.ones((5, 5))) > 0
    return bool(covered[within_rim].sum() > 0.07 * seen.inner.sum()) and _stands_out(covered & within_rim, seen)


def _stands_out(patch: Array, seen: Evidence) -> bool:
    """Whether much of it is unlike the rest. The counter may take a stretch of bare cloth for a thing."""
    cells = np.log(photos.shrunk(seen.look.crop.pixels, patch.shape) + np.float32(25))
    unlike = np.abs(cells[patch] - np.median(cells[seen.inner & ~patch], 0)).max(1) > _OTHER_COLOUR
    return bool(unlike.mean() > 0.2)


def cut_off(place: Place, size: tuple[int, int]) -> bool:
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
    return bool(burnt[seen.inner].mean() > (0.5 if seen.colours.argmax() == 1 else _MOST_GLARE))
