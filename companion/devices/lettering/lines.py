"""Orders a line's stretches of left-to-right and right-to-left text, and measures and paints them."""

import math
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from PIL import Image

from companion.core.letters import BETWEEN_NAMES, has_right_to_left, letters
from companion.devices.android import on_android
from companion.devices.lettering import Ink, Pen, Style

# Any other class is a control, with which one name could turn the whole sentence round.
_CLASSES = {"L", "R", "AL", "EN", "ES", "ET", "AN", "CS", "WS", "ON"}


class Run(NamedTuple):
    start: int  # in the line as it is stored
    text: str
    backwards: bool


@lru_cache(maxsize=4096)
def runs(line: str) -> tuple[Run, ...]:
    """From left to right."""
    found: list[Run] = []
    start = 0
    for phrase in filter(None, BETWEEN_NAMES.split(line)):
        found += [run._replace(start=start + run.start) for run in _phrase_runs(phrase)]
        start += len(phrase)
    return tuple(found)


def _phrase_runs(phrase: str) -> list[Run]:
    if not has_right_to_left(phrase):
        return [Run(0, phrase, False)]
    from bidi import algorithm  # the first screen need not wait for it

    parts, classes = letters(phrase), set(map(unicodedata.bidirectional, phrase))
    storage = algorithm.get_empty_storage()
    storage.update({"base_level": 0, "base_dir": "L"} if "L" in classes else {"base_level": 1, "base_dir": "R"})
    firsts = "".join(part[0] if unicodedata.bidirectional(part[0]) in _CLASSES else "*" for part in parts)
    algorithm.get_embedding_levels(firsts, storage)
    for index, entry in enumerate(storage["chars"]):
        entry["index"] = index
    # The steps of `get_display`, which would give the letters reversed, and so of no use for shaping.
    for step in (
        algorithm.explicit_embed_and_overrides,
        algorithm.resolve_weak_types,
        algorithm.resolve_neutral_types,
        algorithm.resolve_implicit_levels,
        algorithm.reorder_resolved_levels,
    ):
        step(storage, False)
    found = []
    for level, entries in groupby(storage["chars"], lambda entry: entry["level"]):
        indexes = [entry["index"] for entry in entries]
        first, last = min(indexes), max(indexes)
        found.append(Run(len("".join(parts[:first])), "".join(parts[first : last + 1]), level % 2 == 1))
    return found


_WIDEST = 4096  # a texture that any tablet takes


@cache
def _pen() -> Pen:
    if on_android():
        from companion.devices.android.pen import AndroidPen

        return AndroidPen()
    from companion.devices.lettering.harfbuzz import HarfBuzzPen

    return HarfBuzzPen()


def lacking(text: str, style: Style) -> list[str]:
    """The letters that no font of this device has."""
    return [letter for letter in letters(text) if not letter.isascii() and not _pen().has(letter, style)]


def width(line: str, style: Style, pixels: int) -> int:
    return math.ceil(sum(_pen().width(run.text, run.backwards, style, pixels) for run in runs(line)))


def caret(line: str, index: int, style: Style, pixels: int) -> int:
    """How far from the left the cursor stands when `index` characters are before it."""
    x = 0.0
    for start, text, backwards in runs(line):
        whole = _pen().width(text, backwards, style, pixels)
        if start < index <= start + len(text) or start == index == 0:
            before = min(whole, _pen().width(text[: index - start], backwards, style, pixels))
            return round(x + (whole - before if backwards else before))
        x += whole
    return round(x)


def picture(
    lines: list[str], style: Style, pixels: int, ink: Ink, pitch: int, baseline: int, margin: int, lean: float = 0
) -> Image.Image:
    """Lines are `pitch` apart, with a `margin` above and below for tall scripts. A `lean` of 1 is flush right."""
    widths = [width(line, style, pixels) for line in lines]
    page = Image.new("RGBA", (min(_WIDEST, max(1, *widths)), len(lines) * pitch + 2 * margin), (*ink, 0))
    for row, line in enumerate(lines):
        x = max(0, page.width - widths[row]) * lean
        for _start, text, backwards in runs(line):
            _pen().write(page, (x, margin + row * pitch + baseline), text, backwards, style, pixels, ink)
            x += _pen().width(text, backwards, style, pixels)
    return page
