"""Tells the courses of one ink from those of a similar one, as red from orange.

Light and ground change an ink's look little by little across a board, whereas another ink lies beyond a gap. So a
course is kin if a chain of small steps in colour leads to it from an example.
"""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Array
from vision.board.courses import Course
from vision.board.survey import Survey

# An opaque road keeps its own colour, and a thin one its contrast with the ground, so a step is the geometric mean
# of the two changes. Lightness varies most in both.
_WEIGHTS = np.array([(0.3, 1, 1), (0.2, 1.4, 1.4)])
_LEAST_STEP, _STEP = 13, 0.3  # in Lab, and as a share of the examples' chroma


def strangeness(board: Survey, examples: Sequence[Course], lines: Sequence[Course], links: Sequence[bool]) -> Array:
    """The longest step on the best chain to each line, where 1 is the most for kin. Only `links` carry a chain on."""
    inks = np.array([_ink(board, line) for line in (*examples, *lines)]) * _WEIGHTS
    known = len(examples)
    step = max(_LEAST_STEP, _STEP * np.linalg.norm(inks[:known, :, 1:], axis=2).mean())
    longest = np.r_[np.zeros(known), np.full(len(lines), np.inf)]
    waiting = np.array([*[True] * known, *links])
    while waiting.any():
        nearest = np.flatnonzero(waiting)[longest[waiting].argmin()]
        waiting[nearest] = False
        steps = np.sqrt((np.linalg.norm(inks - inks[nearest], axis=2) + 1).prod(axis=1)) / step
        longest = np.minimum(longest, np.maximum(steps, longest[nearest]))
    return longest[known:]


def _ink(board: Survey, course: Course) -> Array:
    """Its colour and its contrast. Only its lightness is taken against the light round it."""
    features = board.pixels([course])
    pixels = np.sort(np.c_[features[:, 0], board.at(board.chroma, course.points), features[:, 3:6]], axis=0)
    return pixels[len(pixels) // 2].reshape(2, 3)
