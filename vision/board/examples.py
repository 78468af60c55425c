"""Finds where the owner's example roads run, knowing only their ends: along the best line of one rare colour."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array
from vision.board import courses
from vision.board.courses import Course, Lane, Pair, Survey, by_contrast

# How many looks to try, what colour, contrast and dashes count in them, and their head start: dashes never fit well.
_LOOKS = (11, (0.5, 0.7, 0.7, 0.7, 1, 1, 0), 0.0), (7, (0, 0, 0, 0.7, 1, 1, 1), 0.6)
_SEEN = [*range(6), -1]  # the features that those are
_APART = np.array((0.5, 0.5, 0.5, 1, 1, 1, 1)) / 48  # two colours of road differ by 1 or more
_CANDIDATES, _CHOICES = 6, 30  # that are kept for a colour, and for all colours together
_FAINTEST = 0.1  # the fit of a line that is worth weighing
_CLEAR = 0.7  # the fit of a line that is as good as an example
_SAMPLE = 16  # of the board's shortest lanes


class _InkModel(NamedTuple):
    weights: Array
    middle: Array

    def alike(self, pixels: Array) -> Array:
        gap, width = pixels * self.weights - self.middle, 7 + 0.3 * float(np.linalg.norm(self.middle[3:]))
        return np.asarray(np.exp(np.einsum("...c,...c->...", gap, gap) / np.float32(-2 * width * width)))


class _Candidate(NamedTuple):
    """One reading of a colour's examples."""

    worth: float  # as a logarithm
    look: _InkModel
    lines: list[Course]
    ink: Array


class _Strips:
    """Some lanes, cut out of the picture once to be searched for many looks."""

    def __init__(self, board: Survey, planes: Sequence[Array], lanes: list[Lane]) -> None:
        self.lanes = lanes
        self.cuts = [(np.dstack([lane.of(plane) for plane in planes]), lane.of(board.blocks)) for lane in lanes]

    def follow(self, looks: Sequence[_InkModel]) -> list[list[Course]]:
        """By look, its best course in each lane."""
        evidence = [_ridge(look.alike(strip)) + block for look in looks for strip, block in self.cuts]
        lines, count = courses.best(self.lanes * len(looks), evidence), len(self.lanes)
        return [lines[first : first + count] for first in range(0, len(lines), count)]


def first_courses(board: Survey, given: dict[str, list[Pair]]) -> dict[str, list[Course]]:
    """The colours choose together, and avoid each other's looks, as one's roads may run beside another's examples."""
    planes = [board.features[..., part].astype(np.float32) for part in (slice(3), slice(3, 6), -1)]
    strips = {colour: _Strips(board, planes, [*map(board.lane, pairs)]) for colour, pairs in given.items()}
    candidates = {colour: each for colour in given if (each := _candidates(board, strips[colour]))}
    if len(candidates) == 1:
        return {colour: _supported(board, planes, each) for colour, each in candidates.items()}
    choices: list[tuple[float, list[_Candidate]]] = [(0, [])]
    for each in candidates.values():
        longer = [
            (worth + candidate.worth + sum(_clash(candidate, other) for other in chosen), [*chosen, candidate])
            for worth, chosen in choices
            for candidate in each
        ]
        choices = sorted(longer, key=lambda choice: -choice[0])[:_CHOICES]
    return {colour: candidate.lines for colour, candidate in zip(candidates, choices[0][1], strict=True)}


def _clash(one: _Candidate, other: _Candidate) -> float:
    return 2.4 * math.log(min(1, float(np.linalg.norm((one.ink - other.ink) * _APART)) + 1e-3))


def _candidates(board: Survey, strips: _Strips) -> list[_Candidate]:
    """The best of the colours that lie between the ends, with their courses."""
    anywhere = board.at(board.features, board.ground[:5000])[:, _SEEN]
    pixels = np.concatenate([anywhere[:20], *(strip[block == 0] for strip, block in strips.cuts)])
    pixels, candidates = pixels[by_contrast(pixels, 3000)], []
    for count, listed, start in _LOOKS:
        weights = np.array(listed, np.float32)
        cv2.setRNGSeed(0)
        stop = cv2.TERM_CRITERIA_MAX_ITER, 15, 0.0
        middles = cv2.kmeans(pixels * weights, count, np.zeros((0, 1), np.int32), stop, 1, cv2.KMEANS_PP_CENTERS)[2]
        looks = [_InkModel(weights, middle) for middle in middles]
        for look, each in zip(looks, strips.follow(looks), strict=True):
            if not (lines := [line for line in each if len(line.points)]):
                continue
            # Less for a detour, or a coast near the road would do as well as the road.
            ways = zip(each, strips.lanes, strict=True)
            fits = [_fit(line) - 0.4 * lane.detour(line) for line, lane in ways if len(line.points)]
            fit, rarity = (np.mean(fits) + min(fits)) / 2, -np.log(look.alike(anywhere).mean() + 0.01)
            if fit > _FAINTEST and rarity > 0:
                ink = _ink(board, lines)
                worth = start + 2 * math.log(fit) + 2.2 * math.log(rarity) + _printed(board, lines, ink)
                candidates.append(_Candidate(worth, look, lines, ink))
    return sorted(candidates, key=lambda candidate: -candidate.worth)[:_CANDIDATES]


def _printed(board: Survey, lines: list[Course], ink: Array) -> float:
    """More for a colourful line than for its outline, and less for examples that differ or follow a line's edge."""
    each = np.array([np.median(board.pixels([line])[:, _SEEN], axis=0) for line in lines])
    colourful = min(1, np.hypot(*ink[4:6]) / 40)
    differing = min(1.5, float(np.linalg.norm(np.ptp(each, axis=0)[3:])) / 40)
    aside = min(2, np.abs(each[:, 3:6] - ink[3:6]).mean() / 20)
    return float(1.4 * colourful - 0.6 * differing - 0.8 * aside)


def _supported(board: Survey, planes: Sequence[Array], candidates: list[_Candidate]) -> list[Course]:
    """Where two kinds of line join the examples' ends, the only colour asked for is the one that joins most places.

    A look is tried between neighbouring places, and across the same lanes, where only clutter can fit. The clearest
    lines of the best look join the examples, whose colour may be blended with that of a line beside them.
    """
    ends = [board.places[list(pair)] for pair in board.pairs(2, 0)]
    ends = [each for each in ends if math.dist(*each) > 2 * board.radius + 16]
    if len(ends) < _SAMPLE:
        return candidates[0].lines
    ends = [ends[index] for index in np.linspace(0, len(ends) - 1, _SAMPLE).astype(int)]
    ends += [each.mean(axis=0) + (each - each.mean(axis=0))[:, ::-1] * (-1, 1) for each in ends[::2]]
    strips = _Strips(board, planes, [Lane(start, end, board.radius) for start, end in ends])
    lines = strips.follow([candidate.look for candidate in candidates])
    fits = np.array([[_fit(line) for line in each] for each in lines])
    support = fits[:, :_SAMPLE].mean(axis=1) - fits[:, _SAMPLE:].mean(axis=1)
    best = int(np.argmax([candidate.worth for candidate in candidates] + 5 * support))
    clear = np.flatnonzero(fits[best, :_SAMPLE] > _CLEAR)
    return [*candidates[best].lines, *(lines[best][number] for number in clear)]


def _ink(board: Survey, lines: list[Course]) -> Array:
    """Taken from the pixel that stands out most by each point, so that both edges of one line look the same."""
    points = np.concatenate([line.points for line in lines])
    around = [board.at(board.features, np.add(points, (x, y)))[:, _SEEN] for x in (-1, 0, 1) for y in (-1, 0, 1)]
    near = np.array(around, float)
    return np.asarray(near[np.linalg.norm(near[..., 3:6], axis=2).argmax(axis=0), np.arange(len(points))].mean(axis=0))


def _fit(course: Course) -> float:
    return float(np.sqrt(course.evidence).mean()) - 0.3 * courses.kink(course) if len(course.points) else 0


def _ridge(alike: Array) -> Array:
    """High in the middle of a line of any usual width, and low at the edge of an area."""
    soft = cv2.copyMakeBorder(cv2.blur(alike, (3, 5)), 0, 0, 14, 14, cv2.BORDER_REPLICATE)
    width = alike.shape[1]
    sides = [np.maximum(soft[:, 14 - away :][:, :width], soft[:, 14 + away :][:, :width]) for away in (5, 9, 14)]
    return np.asarray(np.maximum(alike - 0.8 * np.min(sides, axis=0), 0) * (0.75 + 0.25 * cv2.blur(alike, (13, 1))))
