"""Proposes a board's roads from one or two examples of each colour.

An example is known only by its ends, and is taken to run along the best line of one rare colour. The examples' pixels
teach a classifier. Every pair of neighbouring places is then joined by its best course. Those that lie on such pixels
all the way, with no kink and no other place on them, are roads, and teach the classifier again.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array
from vision.board import courses, inks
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


Road = tuple[int, int, str]  # a pair and a colour

_NEIGHBOURS = 12
# Lesson by lesson, how much roads may differ from those that teach, and whether what lies beside them counts. It does
# not at first, or two examples that run beside another line would teach that every road does.
_LESSONS = (1.2, False), (0.9, False), (0.6, True), (0.4, True)
_LIKELY = 0.25  # the score from which a course is looked at closely
_INKED = 0.3  # the evidence from which a row of a lane is not bare
_A_ROAD = 0.5  # the score from which a course counts as one when the others are judged
_TEACHES = 0.09  # how far above the least score a road must be to teach
_SHARED = 0.5


def propose(
    picture: Array, places: Array, examples: Sequence[Road], progress: Callable[[float], object] = lambda _share: None
) -> dict[Road, float]:
    """The other roads of the examples' colours, and how sure each is, from 0 to 1."""
    if not examples:
        return {}
    board, given = Survey(picture, places), dict[str, list[Pair]]()
    for start, end, colour in examples:
        given.setdefault(colour, []).append((min(start, end), max(start, end)))
    progress(1 / (len(_LESSONS) + 2))
    first = first_courses(board, given)
    if not first:
        return {}
    taught, classifier = dict(first), inks.Inks(board.features.shape[2], len(first))
    near, every = board.pairs(6, 0), board.pairs(_NEIGHBOURS, min(0.45, 3.5 / len(places) ** 0.6))
    lanes = {pair: board.lane(pair) for pairs in (every, *given.values()) for pair in pairs}
    found: dict[Road, float] = {}
    perhaps: list[Course] = []  # even the doubtful ones must not teach what a road is not
    for lesson, (leeway, flanks) in enumerate(_LESSONS, 1):
        progress((lesson + 1) / (len(_LESSONS) + 2))
        # At first any line between neighbours may be a road, and on a plain board they are all that stands out.
        spared = [line for lines in (*taught.values(), perhaps) for line in lines]
        rest = board.rest(spared, board.pairs(4, 0) if lesson == 1 else ())
        classifier.learn([board.pixels(lines) for lines in taught.values()], rest, leeway, flanks)
        chances = classifier.chances(board.features)
        found, perhaps = {}, []
        for number, colour in enumerate(first):
            tried = {pair: lanes[pair] for pair in (*given[colour], *(every if lesson == len(_LESSONS) else near))}
            lines = _courses(board, tried, chances[number])
            scores = _ranked(board, lines, chances, number, given[colour], first[colour])
            least = _least([*scores.values()])
            # Two short examples can be too few to make any other road look sure, so the best few teach in any case.
            count = max(sum(score > least + _TEACHES for score in scores.values()), 3 if lesson == 1 else 0)
            best = [*scores][: min(count, len(places) * lesson * 2 // 3)]
            taught[colour] = [*first[colour], *(_seen(lines[pair]) for pair in best)]
            sure = {pair: min(1, (score - least) / 0.3) for pair, score in scores.items() if score > least}
            perhaps += [lines[pair] for pair in sure]
            found |= {(*pair, colour): each for pair, each in sure.items()}
    return found


def _courses(board: Survey, lanes: dict[Pair, Lane], chances: Array) -> dict[Pair, Course]:
    """A lane that is bare for much of its length is not searched, which saves most of the work."""
    evidence = np.where(board.covered, board.blocks, np.minimum(1, 1.25 * cv2.GaussianBlur(chances, (0, 0), 0.7)))
    strips = {}
    for pair, lane in lanes.items():
        strip = lane.of(evidence)
        inside = round(board.radius / courses.PITCH)
        if (strip[inside : lane.rows - inside].max(axis=1) > _INKED).sum() >= 0.55 * (lane.rows - 2 * inside):
            strips[pair] = strip
    lines = courses.best([lanes[pair] for pair in strips], [*strips.values()])
    return {pair: line for pair, line in zip(strips, lines, strict=True) if len(line.points)}


def _ranked(
    board: Survey, lines: dict[Pair, Course], chances: Array, colour: int, given: list[Pair], examples: list[Course]
) -> dict[Pair, float]:
    """The scores of the courses that may be new roads of this colour, the best first."""
    scores = {pair: _score(line) for pair, line in lines.items() if line.evidence.mean() > _LIKELY}
    scores = _likely({pair: score - board.bypass(pair) for pair, score in _likely(scores).items()})
    scores = _likely({pair: score - _doubt(board, lines[pair], chances, colour) for pair, score in scores.items()})
    # An example's first course may have run along its edge. As it is found now, it shows the ink better.
    examples = [*examples, *(_seen(lines[pair]) for pair in given if pair in scores)]
    scores |= {pair: 1 for pair in given if pair in lines}
    clear = [pair for pair in _distinct(board, lines, scores) if pair not in given]
    links = [scores[pair] > _A_ROAD for pair in clear]
    gaps = _colour_gaps(board, examples, [_seen(lines[pair]) for pair in clear], links)
    scores = _likely({pair: scores[pair] - 2 * max(0, each - 1) for pair, each in zip(clear, gaps, strict=True)})
    return dict(sorted(scores.items(), key=lambda each: -each[1]))


def _likely(scores: dict[Pair, float]) -> dict[Pair, float]:
    return {pair: score for pair, score in scores.items() if score > _LIKELY}


def _score(course: Course) -> float:
    """Mostly its evidence, and less for a gap in it or a kink."""
    window = min(len(course.points), 9)
    worst = np.convolve(course.evidence, np.ones(window) / window, "valid").min()
    return float(0.7 * course.evidence.mean() + 0.3 * worst - max(0, courses.kink(course) - 0.2))


def _least(ranked: list[float]) -> float:
    """The score that makes a road. It is lower on a board where names and pictures hide a part of every one."""
    return float(np.clip(0.6 * np.median(ranked[: 1 + len(ranked) // 2] or [1]) - 0.04, 0.29, 0.46))


def _doubt(board: Survey, course: Course, chances: Array, colour: int) -> float:
    """What a course loses for being more like another colour, or for lying on an area and not on a line."""
    if board.at(np.moveaxis(chances, 0, -1), course.points).sum(axis=0).argmax() != colour:
        return 1
    chord = course.points[-1] - course.points[0]
    across = chord[::-1] * (-1, 1) / max(1, np.hypot(*chord))
    beside = course.points + np.array([[5, 9, 14], [-5, -9, -14]])[..., None, None] * across
    sides = board.at(chances[colour], beside.reshape(-1, 2)).reshape(2, 3, -1).mean(axis=2)
    return max(0, float(sides.min(axis=1).max()) - 0.1)


def _seen(course: Course) -> Course:
    """The course without the stretches that a name or another road hides."""
    seen = course.evidence >= min(0.15, course.evidence.max())
    return Course(course.points[seen], course.evidence[seen])


def _distinct(board: Survey, lines: dict[Pair, Course], scores: dict[Pair, float]) -> list[Pair]:
    """Leaves out a course that mostly runs along better or shorter ones, as one does that skirts a place."""
    used, kept = np.zeros_like(board.covered), []
    for pair in sorted(scores, key=lambda pair: len(lines[pair].points) / 400 - scores[pair]):
        if board.at(used, lines[pair].points).mean() < _SHARED:
            kept.append(pair)
            courses.draw(used, lines[pair], 6)
    return kept


_COLOUR_STEP = 13  # in Lab
_LIGHTNESS, _CHROMA, _HUE = 0.15, 0.7, 1.4  # what each counts in a step: light changes the hue least


def _colour_gaps(board: Survey, examples: Sequence[Course], lines: Sequence[Course], links: Sequence[bool]) -> Array:
    """For each line, the longest step in colour on the best chain from an example. Above 1 it is another ink.

    Light and ground change an ink little by little across a board, whereas a similar ink, as orange beside red, lies
    beyond a gap. Only `links` carry a chain on.
    """
    inks = np.array([_median_colour(board, line) for line in (*examples, *lines)], float)
    lightness, colours = inks[:, 0], inks[:, 1:] @ (1, 1j)
    longest: Array = np.r_[np.zeros(len(examples)), np.full(len(lines), np.inf)]
    waiting = np.array([*[True] * len(examples), *links])
    while waiting.any():
        nearest = np.flatnonzero(waiting)[longest[waiting].argmin()]
        waiting[nearest] = False
        chroma = np.abs(colours) - np.abs(colours[nearest])
        hue = np.sqrt(np.maximum(0, np.abs(colours - colours[nearest]) ** 2 - chroma**2))
        steps = np.linalg.norm([_LIGHTNESS * (lightness - lightness[nearest]), _CHROMA * chroma, _HUE * hue], axis=0)
        longest = np.minimum(longest, np.maximum((1 + steps) / _COLOUR_STEP, longest[nearest]))
    return longest[len(examples) :]


def _median_colour(board: Survey, course: Course) -> Array:
    """The course's median colour, with the lightness taken against the light round it."""
    pixels = np.sort(np.c_[board.pixels([course])[:, 0], board.at(board.chroma, course.points)], axis=0)
    return np.asarray(pixels[len(pixels) // 2])
