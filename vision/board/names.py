"""Gives a board's places their printed names, and lets the names say where places were missed or made up.

Lines of print are shared out among the places so that the distances add up to the least. The first share shows what a
name looks like on this board and where it stands, and the second prefers lines that do likewise.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.board.lettering import Line, spell, trust_for

_FARTHEST = 0.7, 5  # from a place to its name: in the usual gaps between places, and in lines' heights
_NAMED = 0.35  # a board on which fewer places have a name prints none, and those are its streets or sights
_SAMPLE = 30  # places, which show that
_LETTERS = 3  # in the shortest name
_LEGIBLE = 0.15
_OBLONG, _ALIKE, _PARALLEL = 1.15, 0.5, 0.95  # a word's width by height; of two lines, heights' log ratio and cosine
_NEAR = 1.3  # in reaches
_CERTAIN = 0.5  # of a place, for its name to be an example
_WITH_NAME, _WITHOUT = 0.4, 0.65  # what a proposal gains and loses in sureness
_MOSTLY = 0.7  # so many of those must have a name, for names to say where places are
_USUAL_SIZE = 1.2  # in spreads
_STEADY = 0.15  # in reaches: names that stand so regularly show where a marker is that was not seen
# What a pair of a place and a name costs, beside its distance in reaches, and what it may cost at most.
_ODD_SIZE, _ODD_SIDE, _NOT_A_NAME, _UNSURE, _DEAREST = 0.1, 0.06, 0.6, 0.35, 1.4


class Name(NamedTuple):
    text: str
    sure: float  # from 0 to 1
    box: Array  # left, top, right and bottom


def read(lines: Sequence[Line], places: Array) -> list[Name | None]:
    """Each place's name, or None."""
    labels = _share(lines, places, np.ones(len(places))).labels
    trust = trust_for(line.chances for label in labels.values() for line in label) if labels else 0
    return [_name(labels[place], trust) if place in labels else None for place in range(len(places))]


def weigh(lines: Sequence[Line], taps: Array, spots: Array, sure: Array) -> tuple[Array, Array]:
    """The proposed places that stay, and how sure each is. A spot below 0 needs a name, and a doubtful one too."""
    places, sure = np.concatenate([taps, spots]), np.concatenate([np.ones(len(taps)), sure])
    # If most proposals have no name, they may be clutter, and then only the taps are examples.
    for trusted in (sure, np.where(np.arange(len(sure)) < len(taps), 1, sure.clip(None, 1) / 2 - 0.5)):
        share = _share(lines, places, trusted)
        named = np.isin(np.arange(len(places)), [*share.labels])
        if named[trusted > _CERTAIN].mean() >= _MOSTLY:
            sure = np.where(named, np.maximum(sure + _WITH_NAME, 0.2), trusted - _WITHOUT)
            places, sure = np.concatenate([places, share.unseen]), np.append(sure, [0.1] * len(share.unseen))
            break
    kept = len(taps) + np.flatnonzero(sure[len(taps) :] > 0)
    return places[kept], sure[kept].clip(0, 1)


class _Share(NamedTuple):
    labels: dict[int, list[Line]]  # the lines of each place's name, from the top
    unseen: Array = np.zeros((0, 2))  # where the names that are left over would have their places


def _is_word(line: Line) -> bool:
    text = line.reading.text
    return 2 * sum(map(str.isalpha, text)) > max(2, len(text)) and line.reading.sure > _LEGIBLE


def _gap(places: Array) -> float:
    gaps = np.sort(np.linalg.norm(places[:, None] - places, axis=2), axis=1)
    return float(np.median(gaps[:, 1])) if len(places) > 1 else np.inf


def _share(lines: Sequence[Line], places: Array, sure: Array) -> _Share:
    lines = [line for line in lines if line.width > _OBLONG * line.height]
    if not lines:
        return _Share({})
    reach = min(np.multiply(_FARTHEST, (_gap(places[sure > 0]), np.median([line.height for line in lines]))))
    away = np.array([line.distances(places) for line in lines]).T / reach
    sample = away[sure > _CERTAIN][:: np.count_nonzero(sure > _CERTAIN) // _SAMPLE + 1]
    if np.mean([any(row[each] < 1 and _is_word(lines[each]) for each in row.argsort()[:2]) for row in sample]) < _NAMED:
        return _Share({})
    near = (line for line, least in zip(lines, away.min(axis=0), strict=True) if least < _NEAR or sure.min() < 1)
    labels = _stacks([*filter(_is_word, near)], places[sure > 0])
    words = [re.sub(r"[\W\d]", "", _name(label).text) for label in labels]
    # A place's name has no figures, and is printed once.
    odd = np.array([_has_figures(label) for label in labels]) | [words.count(word) > 1 for word in words]
    odd = odd + np.array([len(word) < _LETTERS for word in words]) * _DEAREST / _NOT_A_NAME
    away = np.array([np.min([line.distances(places) for line in label], axis=0) for label in labels]).T / reach
    centres = np.array([np.mean([line.centre for line in label], axis=0) for label in labels])
    offsets, sizes = (centres - places[:, None]) / reach, np.log([[label[0].height] for label in labels])
    cost = away + 0.1 * np.linalg.norm(offsets, axis=2) + _NOT_A_NAME * odd + _UNSURE * (1 - sure[:, None])
    if not (pairs := _match(np.where(sure[:, None] > _CERTAIN, cost, 2), 1)):
        return _Share({})
    named, chosen = np.array(pairs).T
    unusual = _oddness(sizes, sizes[chosen], 0.12)
    cost += _ODD_SIZE * unusual + _ODD_SIDE * _oddness(offsets, offsets[named, chosen], 0.1)
    pairs = _match(cost, _DEAREST)
    if len(pairs) < _NAMED * np.count_nonzero(sure > _CERTAIN):
        return _Share({})
    usual = np.median(offsets[named, chosen], axis=0)
    steady = np.quantile(np.linalg.norm(offsets[named, chosen] - usual, axis=1), 0.75) < _STEADY
    left = steady & (odd == 0) & (unusual < _USUAL_SIZE)
    left[[label for _place, label in pairs]] = False
    return _Share({place: labels[label] for place, label in pairs}, centres[left] - usual * reach)


def _has_figures(label: list[Line]) -> bool:
    return any(re.search(r"\d", line.reading.text) for line in label)


def _oddness(values: Array, usual: Array, least_spread: float) -> Array:
    """How many spreads each lies from the nearest few of the usual ones, up to a limit."""
    spread = np.median(np.linalg.norm(usual - np.median(usual, axis=0), axis=1)) + least_spread
    gaps = np.sort(np.linalg.norm(values[..., None, :] - usual, axis=-1), axis=-1)
    return np.asarray((gaps[..., len(usual) // 4] / spread).clip(0, 6))


def _stacks(lines: list[Line], places: Array) -> list[list[Line]]:
    """Lines that stand close under or after each other are one name, unless each has a place of its own."""
    labels: list[list[Line]] = []
    away = np.array([line.distances(places) / line.height for line in lines])
    owners = {lines[index] for index, _place in _match(away, 1.2)}
    for line in sorted(lines, key=lambda line: line.centre @ (0.2, 1)):
        for label in labels:
            last = label[-1]
            height, step = (last.height + line.height) / 2, line.centre - last.centre
            right, down = step @ last.along, step @ last.across
            alike = abs(np.log(last.height / line.height)) < _ALIKE and last.along @ line.along > _PARALLEL
            under = 0.4 * height < down < 1.4 * height and abs(right) < max(last.width, line.width) / 2
            after = abs(down) < 0.3 * height and 0 < right < (last.width + line.width) / 2 + 0.2 * height
            alike &= not _has_figures([last, line])
            if alike and (under or after) and (line not in owners or owners.isdisjoint(label)):
                label.append(line)
                break
        else:
            labels.append([line])
    return labels


def _match(cost: Array, most: float) -> list[tuple[int, int]]:
    """The pairs of a row and a column with the least cost in all, where a row that stays single costs `most`."""
    rows, columns = cost.shape
    cost = np.hstack([cost, np.full((rows, rows), most)])
    prices, holder = np.zeros(cost.shape[1]), np.full(cost.shape[1], -1)
    for row in range(rows):  # the shortest path to a free column, as in the Hungarian method
        paths, before, open_ = cost[row] - prices, np.full(len(prices), -1), np.ones(len(prices), bool)
        while holder[column := int(np.where(open_, paths, np.inf).argmin())] >= 0:
            open_[column], reduced = False, cost[holder[column]] - prices
            through = paths[column] + reduced - reduced[column]
            shorter = open_ & (through < paths)
            paths[shorter], before[shorter] = through[shorter], column
        prices[~open_] += paths[~open_] - paths[column]
        while before[column] >= 0:
            holder[column], column = holder[before[column]], before[column]
        holder[column] = row
    return [(int(row), column) for column, row in enumerate(holder[:columns]) if row >= 0]


def _name(label: list[Line], trust: float = 0) -> Name:
    corners = np.concatenate([line.corners for line in label])
    parts = [spell(line.chances, trust) for line in label]
    text = " ".join(part.text for part in parts)
    # A name's only hyphen, at a line's end and before a small letter, merely breaks a word.
    text = re.sub(r"^([^-]+)- (?=[a-z][^-]*$)", r"\1", text).replace("- ", "-")
    return Name(_spelt(text), min(part.sure for part in parts), np.ravel([corners.min(axis=0), corners.max(axis=0)]))


def _spelt(text: str) -> str:
    """Without stray marks at its ends, figures that stand for letters, or capitals throughout."""
    text = re.sub(r"^[\W_]+|[^\w.)]+$", "", text)
    text = re.sub(r"\.(?=\w\w)", ". ", text[:1].upper() + text[1:])
    text = re.sub(r"(?<=[^\W\d])[015]|[015](?=[^\W\d])", lambda digit: "OIS"["015".index(digit[0])], text)
    return re.sub(r"[^\W\d]+", lambda word: word[0] if word[0][1:].islower() else word[0].capitalize(), text)
