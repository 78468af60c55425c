"""Proposes a board's roads from one or two examples of each colour.

The examples' pixels teach a classifier. Every pair of neighbouring places is then joined by its best course. Those that
lie on such pixels all the way, with no kink and no other place on them, are roads, and teach the classifier again.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.board import courses, inks
from vision.board.courses import Course, Lane, Pair, Survey
from vision.board.examples import first_courses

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
