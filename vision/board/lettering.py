"""Finds the lines of print on a picture and reads them, with PaddleOCR's networks (see weights/LICENSE.txt).

A line is spelt from the reader's chances for each letter, helped by how letters follow each other in towns' names.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vision import networks
from vision.arrays import Array

WEIGHTS = Path(__file__).parent / "weights"
SYMBOLS, ORDER = 27, 5  # what is no letter and a to z; and how many in a row the table knows
CONTEXTS = SYMBOLS ** (ORDER - 1)
STEP = 0.25  # of the table, in nats
_USUAL = 2.2  # nats of surprise at a letter, so that the table favours neither long names nor short ones
_BEAM, _UNLIKELY = 12, 9  # the spellings that are followed, and how many nats below the best a letter may lie
# Invented names surprise more than real ones, and then the table counts for less.
_SURPRISES, _TRUST = (1.5, 2.1), (1.4, 0.5)


class Spelling(NamedTuple):
    text: str
    sure: float  # the reader's chance of its least certain letter


def symbol(letter: str) -> int:
    plain = unicodedata.normalize("NFD", letter.lower().translate(str.maketrans("øłđßæœı", "oldsaoi")))[:1]
    return ord(plain) - ord("a") + 1 if "a" <= plain <= "z" else 0


@cache
def _tables() -> tuple[list[str], Array, Array, Array]:
    """The reader's letters, which symbol each is (the last is none), and the table of surprises with its index."""
    with np.load(WEIGHTS / "spelling.npz") as stored:
        letters = stored["letters"].tolist()
        symbols = np.eye(SYMBOLS + 1)[[SYMBOLS, *map(symbol, letters[1:])]]
        return letters, symbols, stored["index"], stored["rows"]


def _surprise(context: int, following: int) -> tuple[float, int]:
    """And the context after it."""
    _letters, _symbols, index, rows = _tables()
    if not (context or following):
        return _USUAL, 0
    return STEP * int(rows[index[context], following]), (context * SYMBOLS + following) % CONTEXTS if following else 0


def trust_for(lines: Iterable[Array]) -> float:
    """How much the table should count on a board whose names have these chances."""
    means = []
    for text in (spell(chances, _TRUST[0]).text for chances in lines):
        total, context = 0.0, 0
        for letter in text:
            surprise, context = _surprise(context, symbol(letter))
            total += surprise / len(text)
        means.append(total)
    return float(np.interp(np.quantile(means, 0.35), _SURPRISES, _TRUST))


def spell(chances: Array, trust: float = 0) -> Spelling:
    """The likeliest spelling. `chances` has a row for each step along the line, and a column for each letter."""
    letters, symbols, _index, _rows = _tables()
    # Each spelling so far by its context and last symbol, with its score and its letters' chances at their best.
    beam: dict[tuple[int, int], tuple[float, tuple[tuple[float, str], ...]]] = {(0, SYMBOLS): (0.0, ())}
    for step, merged in zip(chances, chances @ symbols + 1e-9, strict=True):
        scores, grown = np.log(merged), dict[tuple[int, int], tuple[float, tuple[tuple[float, str], ...]]]()
        for each in np.flatnonzero(scores >= scores.max() - _UNLIKELY * bool(trust)).tolist():
            seen = float(merged[each]), letters[(step * symbols[:, each]).argmax()]
            for (context, last), (score, spelt) in beam.items():
                if each == last != SYMBOLS and (each or seen[1] == spelt[-1][1]):
                    spelt = *spelt[:-1], max(spelt[-1], seen)
                elif each != SYMBOLS:
                    surprise, context = _surprise(context, each)
                    score, spelt = score + trust * (_USUAL - surprise), (*spelt, seen)
                grown[context, each] = max(grown.get((context, each), (-np.inf, ())), (score + scores[each], spelt))
        beam = dict(sorted(grown.items(), key=lambda item: -item[1][0])[:_BEAM])
    spelt = beam[max(beam, key=lambda key: beam[key][0] - trust * _surprise(key[0], 0)[0])][1]
    text = re.sub(" +", " ", "".join(letter for _chance, letter in spelt)).strip()
    return Spelling(text, min((chance for chance, letter in spelt if letter != " "), default=0))


_SIDE, _MOST_ENLARGED = 2048, 2.2  # of the picture in which lines are looked for
_TILE, _OVERLAP = 768, 32  # it is searched in parts, to spare a tablet's memory
_INK, _LINE = 0.2, 0.4  # the least chance of print: of a pixel, and on average in a line
_LINE_SIZE = 320, 48  # that the reader takes
_GROWTH = 1.5  # the network marks only a line's core
_THINNEST = 3  # pixels, of that core
_SLANT = 45  # degrees
_UPRIGHT = 1.5  # a line that is so much higher than wide runs down or up the board


class Line:
    """A line of print. It is read when its `reading` is first asked for."""

    def __init__(self, picture: Array, reader: cv2.dnn.Net, box: tuple[Array, float, float], angle: float) -> None:
        self._picture, self._reader, (self.centre, self.width, self.height) = picture, reader, box
        self.along = np.array([math.cos(angle), math.sin(angle)])
        self.across = self.along[::-1] * (-1, 1)

    @property
    def corners(self) -> Array:
        sides = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (self.width / 2, self.height / 2)
        return np.asarray(self.centre + sides @ np.array([self.along, self.across]))

    def distances(self, points: Array) -> Array:
        """From its box, and 0 inside."""
        away = np.abs((points - self.centre) @ np.array([self.along, self.across]).T)
        return np.asarray(np.linalg.norm((away - (self.width / 2, self.height / 2)).clip(0), axis=1))

    def cut_out(self) -> Array:
        """Level, and as high as the reader takes it."""
        size, (most, high) = (max(1, round(self.width)), max(1, round(self.height))), _LINE_SIZE
        corner = self.centre - (self.along * (size[0] - 1) + self.across * (size[1] - 1)) / 2
        flags, turn = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, np.column_stack([self.along, self.across, corner])
        level = cv2.warpAffine(self._picture, turn, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        wide = min(most, max(high, round(high * self.width / self.height)))
        return cv2.resize(level, (wide, high), interpolation=cv2.INTER_AREA if size[1] > high else cv2.INTER_CUBIC)

    @cached_property
    def chances(self) -> Array:
        """Of each letter, step by step along it. A line that runs up or down the board is tried both ways."""
        level, tries = self.cut_out(), []
        for way in (level, level[::-1, ::-1])[: 1 + (abs(self.along[1]) > abs(self.along[0]))]:
            blob = np.zeros((1, 3, *_LINE_SIZE[::-1]), np.float32)
            blob[0, :, :, : way.shape[1]] = way.transpose(2, 0, 1) / 127.5 - 1
            self._reader.setInput(blob)
            tries.append(self._reader.forward()[0].copy())
        return np.asarray(max(tries, key=lambda chances: spell(chances).sure))

    @cached_property
    def reading(self) -> Spelling:
        return spell(self.chances)


def find_lines(picture: Array) -> list[Line]:
    scale = min(_MOST_ENLARGED, _SIDE / max(picture.shape[:2]))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    ink = _print(cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC))
    reader, found = networks.load(WEIGHTS / "reader.onnx"), []
    count, labels = cv2.connectedComponents((ink > _INK).astype(np.uint8))
    means = np.bincount(labels.ravel(), ink.ravel()) / np.bincount(labels.ravel(), minlength=count).clip(1)
    for outline in cv2.findContours((ink > _INK).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (width, height), degrees = cv2.minAreaRect(outline)
        if min(width, height) < _THINNEST or means[labels[outline[0, 0, 1], outline[0, 0, 0]]] < _LINE:
            continue
        if height > width:
            width, height, degrees = height, width, degrees + 90
        degrees = (degrees + 90) % 180 - 90
        if width < _UPRIGHT * height and abs(degrees) > _SLANT:
            width, height, degrees = height, width, degrees - math.copysign(90, degrees)
        grown = _GROWTH * width * height / (width + height)
        box = np.array(centre) / scale, (width + grown) / scale, (height + grown) / scale
        found.append(Line(picture, reader, box, math.radians(degrees)))
    return found


def _print(picture: Array) -> Array:
    """Each pixel's chance of lying in the core of a line."""
    network, shape = networks.load(WEIGHTS / "detector.onnx"), np.array(picture.shape[:2])
    counts = -(-shape // _TILE)
    high, wide = step = -(-shape // (32 * counts)) * 32
    margins = [(_OVERLAP, _OVERLAP + spare) for spare in (step * counts - shape).tolist()]
    padded, ink = np.pad(picture, [*margins, (0, 0)], "edge"), np.zeros(step * counts, np.float32)
    for top, left in np.ndindex(*counts):
        top, left = top * high, left * wide
        tile = padded[top : top + high + 2 * _OVERLAP, left : left + wide + 2 * _OVERLAP]
        network.setInput(cv2.dnn.blobFromImage(tile, 1 / 58, mean=(124, 116, 104)))
        ink[top : top + high, left : left + wide] = network.forward()[0, 0, _OVERLAP:-_OVERLAP, _OVERLAP:-_OVERLAP]
    return ink[: shape[0], : shape[1]]
