"""Tells the courses of one ink from those of a similar one, as red from orange.

Light and ground change an ink's look little by little across a board, whereas another ink lies beyond a gap. So a
course is kin if a chain of small steps in colour leads to it from an example.
"""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Array
from vision.board.courses import Course
from vision.board.survey import Survey

_STEP = 13  # in Lab
_LIGHTNESS, _CHROMA, _HUE = 0.15, 0.7, 1.4  # what each counts in a step: light changes the hue least


def strangeness(board: Survey, examples: Sequence[Course], lines: Sequence[Course], links: Sequence[bool]) -> Array:
    """The longest step on the best chain to each line, where 1 is the most for kin. Only `links` carry a chain on."""
    inks = np.array([_ink(board, line) for line in (*examples, *lines)], float)
    lightness, colours = inks[:, 0], inks[:, 1:] @ (1, 1j)
    longest: Array = np.r_[np.zeros(len(examples)), np.full(len(lines), np.inf)]
    waiting = np.array([*[True] * len(examples), *links])
    while waiting.any():
        nearest = np.flatnonzero(waiting)[longest[waiting].argmin()]
        waiting[nearest] = False
        chroma = np.abs(colours) - np.abs(colours[nearest])
        hue = np.sqrt(np.maximum(0, np.abs(colours - colours[nearest]) ** 2 - chroma**2))
        steps = np.linalg.norm([_LIGHTNESS * (lightness - lightness[nearest]), _CHROMA * chroma, _HUE * hue], axis=0)
        longest = np.minimum(longest, np.maximum((1 + steps) / _STEP, longest[nearest]))
    return longest[len(examples) :]


def _ink(board: Survey, course: Course) -> Array:
    """Its median colour, with the lightness taken against the light round it."""
    pixels = np.sort(np.c_[board.pixels([course])[:, 0], board.at(board.chroma, course.points)], axis=0)
    median: Array = pixels[len(pixels) // 2]
    return median
