"""Places the gems of cushions of which only the counts are known."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import counter, recogniser
from vision.arrays import Array
from vision.counter import Spot
from vision.finder import Candidate
from vision.head import Head
from vision.reading import KINDS, Gem

_SPREAD = 0.3  # of one kind's hues, in the logarithms of red and blue over green
_FARTHEST = 5.0  # the most that an odd hue counts against a kind: a diamond takes on its cloth's
_PLAIN, _SMALLER = 0.9, 0.88


@dataclass(frozen=True)
class Counted:
    """A cushion with its counts, and everything on it that may be a gem."""

    counts: list[int]  # by kind, and then of the spots that are left over
    spots: list[Spot]
    odds: Array  # the counter's, as logarithms: a row for each spot, with the same columns as the counts
    hues: Array


def counted(frame: Array, place: Candidate, counts: Mapping[str, int], head: Head | None) -> Counted | None:
    """None if there are fewer things on it than gems."""
    look = counter.first_look(frame, place.outline, head)
    spots = recogniser.spots_on(place, [place], counter.settled(frame, place.outline, look, head))
    things = [spot.likelihood for spot in spots]
    for piece in recogniser.spots_on(place, [place], counter.pieces(look)):
        same = [number for number, spot in enumerate(spots) if math.dist(spot.centre, piece.centre) < piece.radius]
        if same:
            things[same[0]] = max(things[same[0]], piece.likelihood)
        else:
            spots.append(replace(piece, likelihood=0))
            things.append(piece.likelihood)
    wanted = [counts.get(kind, 0) for kind in KINDS]
    if len(spots) < sum(wanted):
        return None
    gem = np.array([0.7 * spot.likelihood + 0.29 * thing for spot, thing in zip(spots, things, strict=True)])
    kinds = np.array([spot.kinds for spot in spots]).reshape(-1, 3) * 0.85 + 0.05
    hues = np.array([_hue(frame, spot) for spot in spots]).reshape(-1, 2)
    odds = np.log(np.column_stack([kinds * gem[:, None], 1 - gem]))
    return Counted([*wanted, len(spots) - sum(wanted)], spots, odds, hues)


def _hue(frame: Array, spot: Spot) -> Array:
    across = max(3, round(1.2 * spot.radius))
    blue, green, red = np.log(cv2.getRectSubPix(frame, (across, across), spot.centre.tolist()).mean((0, 1)) + 25)
    return np.array([red - green, blue - green])


def gems_of(cushions: Sequence[Counted]) -> list[tuple[Gem, ...] | None]:
    """The likeliest places, given that gems of a kind are of one colour. None where the picture refutes the counts."""
    if not any(cushion.spots for cushion in cushions):
        return [() for _ in cushions]
    _, kinds = max((_refined(cushions, hues) for hues in _first_guesses(cushions)), key=lambda found: found[0])
    return [_gems(cushion, own) for cushion, own in zip(cushions, kinds, strict=True)]


def _first_guesses(cushions: Sequence[Counted]) -> Iterator[Array]:
    """At each kind's hue: the counter's own, and then the three main hues in every order."""
    hues, odds = np.vstack([one.hues for one in cushions]), np.exp(np.vstack([one.odds for one in cushions])[:, :3])
    yield odds.T @ hues / odds.sum(0)[:, None]
    weights = odds.sum(1)
    main = [hues[weights.argmax()]]
    while len(main) < len(KINDS):
        main.append(hues[(np.linalg.norm(hues[:, None] - main, axis=2).min(1) * weights).argmax()])
    yield from map(np.array, itertools.permutations(main))


def _refined(cushions: Sequence[Counted], hues: Array) -> tuple[float, list[Array]]:
    """How well the spots fit their kinds, and each one's kind, once kinds and hues agree."""
    every = np.vstack([cushion.hues for cushion in cushions])
    for _ in range(3):
        odds = [cushion.odds + _likeness(cushion.hues, hues) for cushion in cushions]
        kinds = [_shared_out(own, cushion.counts) for own, cushion in zip(odds, cushions, strict=True)]
        chosen = np.concatenate(kinds)
        hues = np.array([np.median(every[chosen == kind], 0) if kind in chosen else hues[kind] for kind in range(3)])
    return float(np.vstack(odds)[np.arange(len(chosen)), chosen].sum()), kinds


def _likeness(own: Array, hues: Array) -> Array:
    gaps = ((own[:, None] - hues) ** 2).sum(2) / (2 * _SPREAD**2)
    return np.column_stack([-np.minimum(gaps, _FARTHEST), np.zeros(len(own))])


def _shared_out(odds: Array, counts: list[int]) -> Array:
    """A column for each row, so many of each. Their odds are shifted until they balance (Sinkhorn's method)."""
    shares, left = np.exp(2 * odds) + 1e-12, list(counts)
    for _ in range(40):
        shares *= counts / (shares.sum(0) + 1e-30)
        shares /= shares.sum(1, keepdims=True)
    kinds = np.full(len(odds), -1)
    for number, kind in zip(*np.unravel_index(np.argsort(-shares, axis=None), shares.shape), strict=True):
        if kinds[number] < 0 and left[kind]:
            kinds[number], left[kind] = kind, left[kind] - 1
    return kinds


def _gems(cushion: Counted, kinds: Array) -> tuple[Gem, ...] | None:
    """A plain gem that is left over refutes the counts. A stud may look as plain, but is smaller than the gems."""
    placed = list(zip(cushion.spots, kinds.tolist(), strict=True))
    gems = tuple(Gem(KINDS[kind], tuple(spot.centre), spot.radius) for spot, kind in placed if kind < len(KINDS))
    least = _SMALLER * min((gem.radius for gem in gems), default=0)
    if any(spot.likelihood > _PLAIN and spot.radius > least and kind == len(KINDS) for spot, kind in placed):
        return None
    return gems
