"""Which of the finder's candidates are cushions."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision import crops, networks
from vision.doubts import CLEAR_GEM, Evidence, cut_off
from vision.networks import Features, logit
from vision.reading import COLOURS

# Log odds of being a cushion.
_ENOUGH = 0.0
_ENOUGH_IF_MISSING = -4.0  # when a cushion of its colour is known to be lacking
_ENOUGH_IF_SURPLUS = 5.0  # when all of its colour are accounted for; a neighbour's may have strayed in
_CLEAR = 2.5  # below this it has a doubt
_PLAIN = 2.0  # it is a measure for the others

_NEIGHBOURS = 3  # the nearest are the measure, since a low camera shrinks the far ones
_LOW_CAMERA = 1.3  # the neighbours' length over their width
_TABLE_SHARE, _TABLE_EDGED = 0.62, 0.75  # what fills so much of the picture, with less of an edge, is a table or a tray
_SPOKES = np.linspace(-math.pi, math.pi, 40, endpoint=False)
_FAINTEST_EDGE, _PLAIN_EDGE = 0.03, 0.07  # steps of log levels


def cushions_among(found: Sequence[Evidence], expected: Mapping[str, int]) -> list[Evidence]:
    """`expected` is how many there are of each colour, where that is known."""
    odds = [networks.log_odds("among others", features) for features in features_among(found)]
    lacking, kept = dict(expected), dict[int, Evidence]()
    for number in sorted(range(len(found)), key=lambda number: -odds[number]):
        seen, colour = found[number], COLOURS[int(found[number].colours.argmax())]
        if any(seen.place.overlaps(other.place) for other in kept.values()):
            continue
        if colour not in lacking:
            enough = _ENOUGH
        else:
            enough = _ENOUGH_IF_MISSING if lacking[colour] > 0 else _ENOUGH_IF_SURPLUS if seen.gems else math.inf
            lacking[colour] -= 1
        if odds[number] > enough:
            kept[number] = replace(seen, unclear=odds[number] < _CLEAR)
    return [kept[number] for number in sorted(kept)]


def features_alone(seen: Evidence) -> Features:
    """Clear gems speak for a cushion. Pips and prints, which the counter half takes for gems, speak against."""
    clear, edged = [gem for gem in seen.gems if gem.clarity > CLEAR_GEM], _edged(seen)
    return {
        "finder": logit(seen.place.certainty),
        "cloth": logit(seen.cloth),
        "one gem": max((logit(gem.clarity * gem.on_cloth) for gem in clear), default=0),
        "gems": math.log1p(len(clear)),
        "unclear spots": math.log1p(sum(spot.clarity < CLEAR_GEM for spot in seen.spots)),
        "empty and cut off": not clear and cut_off(seen.place, seen.size),  # a knee, or the corner of a box
        "edged": edged,
        "is the table": seen.place.side**2 > _TABLE_SHARE * math.prod(seen.size) and edged < _TABLE_EDGED,
    }


def features_among(found: Sequence[Evidence]) -> list[Features]:
    """Each one's own odds, and how it differs from the plain cushions: a set is of one size and shape."""
    odds = [networks.log_odds("alone", features_alone(seen)) for seen in found]
    plain = [seen for seen, own in zip(found, odds, strict=True) if own > _PLAIN]
    return [_beside(seen, own, plain) for seen, own in zip(found, odds, strict=True)]


def _beside(seen: Evidence, odds: float, plain: Sequence[Evidence]) -> Features:
    place, others = seen.place, [one for one in plain if one is not seen]
    nearest = sorted(others, key=lambda other: math.dist(other.place.centre, place.centre))[:_NEIGHBOURS]
    ratio, shape, low = 0.0, np.zeros(2), False
    if nearest:
        ratio = abs(math.log(place.side / statistics.median(other.place.side for other in nearest)))
        low = statistics.median(other.place.narrowness for other in nearest) > _LOW_CAMERA
        own, shapes = _shape(seen), np.array([_shape(other) for other in nearest])
        shape = np.clip(np.maximum(shapes.min(0) - own, own - shapes.max(0)), 0, (0.15, 0.5))
    support = len(nearest) / _NEIGHBOURS
    return {
        "alone": odds,
        "has neighbours": support,
        "other size": support * min(ratio, 0.4) * (not low),
        "other size from low down": support * min(ratio, 0.4) * low,
        "far other size": min(max(0, ratio - 0.4), 0.6),
        "other roundness": support * shape[0],
        "other length": support * shape[1],
        # From so far off, the other cushions would be in the picture too.
        "small and alone": not nearest and place.side < max(seen.size) / 14,
        # A mat looks like one large cushion until a true one is seen on it. From close, a gem looks like a small one.
        "under one": any(other.place.lies_on(place) for other in others),
        "on one": any(place.lies_on(other.place) for other in others),
    }


def _edged(seen: Evidence) -> float:
    """The share of the way round at which an edge shows. A pool of light or shade has none."""
    crop, outline = seen.look.crop, seen.place.outline
    centre, corners = crop.inward(np.array(seen.place.centre)), crop.inward(outline) @ (1, 1j)
    spokes = corners - centre @ (1, 1j)
    reaches = np.interp(_SPOKES, np.angle(spokes), np.abs(spokes), period=2 * math.pi)
    points = (reaches * np.exp(1j * _SPOKES))[:, None] * np.linspace(0.4, 1.2, 27) + centre @ (1, 1j)
    along = crops.sampled(cv2.blur(crop.pixels, (5, 5)), points.real, points.imag)
    within, steps = np.abs(np.diff(np.log(along + np.float32(80)), axis=1)).reshape(len(along), 2, -1).max(2).T
    return float((steps > min(max(_FAINTEST_EDGE, 2 * statistics.median(within.tolist())), _PLAIN_EDGE)).mean())


def _shape(seen: Evidence) -> tuple[float, float]:
    """How square it is, as against round, and how long."""
    return seen.place.squareness, math.log(seen.place.narrowness)
