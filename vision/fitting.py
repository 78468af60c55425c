"""Fits a head to each network, by kernel logistic regression on its cells: in seconds, and with NumPy alone."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision import counter, crops, finder, head, layers, networks
from vision.arrays import Array
from vision.finder import Candidate
from vision.head import Head
from vision.reading import COLOURS, KINDS, Gem, Label

_EXAMPLES, _KEPT_EXAMPLES = 250, 150
_REACH = 0.42  # of the features' spread
_STIFFNESS = 0.02
_GOOD_ENOUGH = 0.03  # a likelihood this close to the truth is left alone
_STEPS = 80

# The counter's.
_COUNTER_VIEWS = 42  # in all, shared among the cushions
_TELLING, _OTHERS = -3.0, 0.05  # cells above this score are kept, with this share of the rest
_REHEARSAL = 6.0  # what a remembered cell weighs beside a taught one
_FALSE_GEM = 8.0  # and a cell of a stud: one such cell left wrong is a gem too many, where a true gem has several

# The finder's.
_FINDER_VIEWS = 24  # in all, shared among the pictures
_TAUGHT_CELLS, _KEPT_CELLS = 350, 450  # of each view
_FOUND = 0.8  # the certainty from which the finder needs no lesson about a cushion
_CHANNELS = head.TAUGHT[: head.KIND.start]


class Cells(NamedTuple):
    """A row for each cell. All but the features have a column for each channel that is taught."""

    features: Array
    scores: Array
    wanted: Array
    weights: Array


def _joined(parts: Iterable[Cells]) -> Cells:
    return Cells(*(np.concatenate(part).astype(np.float32) for part in zip(*parts, strict=True)))


def _relit(rng: np.random.Generator, pixels: Array) -> Array:
    return cv2.multiply(pixels, np.append(rng.uniform(0.8, 1.2) * rng.uniform(0.96, 1.04, 3), 0))


def _likelihoods(scores: Array) -> Array:
    kinds = networks.softmax(scores[:, head.KIND]) if scores.shape[1] > head.KIND.start else scores[:, :0]
    return np.hstack([networks.softmax(scores[:, head.CLOTH]), networks.sigmoid(scores[:, head.GEM, None]), kinds])


def _regression(rng: np.random.Generator, taught: Cells, kept: Cells, variety: Array) -> Head:
    """A head that is right on the taught cells, and goes on saying the same of the kept ones.

    `variety` is features as unlike as this network's get, and sets how far a correction reaches.
    """
    reach = _REACH * math.sqrt(variety.var(0).sum())
    surprise = np.abs((_likelihoods(taught.scores) - taught.wanted) * taught.weights).sum(1).astype(float) + 0.01
    chosen = rng.choice(len(surprise), min(_EXAMPLES, len(surprise)), replace=False, p=surprise / surprise.sum())
    examples = taught.features[chosen]
    # The kept cells most like the taught ones become examples too, to hold the corrections back there.
    at_risk = np.argsort(-head.likeness(kept.features, examples, reach) @ surprise[chosen])[:_KEPT_EXAMPLES]
    examples, every = np.vstack([examples, kept.features[at_risk]]), _joined([kept, taught])
    # In these coordinates a plain penalty on the solution is the kernel's own measure of smoothness.
    values, vectors = np.linalg.eigh(head.likeness(examples, examples, reach).astype(float))
    whitening = (vectors / np.sqrt(np.maximum(values, 0) + 1e-3)).astype(np.float32)
    return Head(examples, whitening @ _solved(head.likeness(every.features, examples, reach) @ whitening, every), reach)


def _solved(basis: Array, cells: Cells) -> Array:
    """Nesterov's method, with steps from a bound on the curvature."""
    bound = 0.3 * (basis.T * cells.weights.max(1)) @ basis + _STIFFNESS * np.eye(basis.shape[1])
    steps = np.linalg.inv(bound).astype(np.float32)
    solution = previous = np.zeros((basis.shape[1], cells.scores.shape[1]), np.float32)
    for step in range(_STEPS):
        ahead = solution + step / (step + 3) * (solution - previous)
        errors = _likelihoods(cells.scores + basis @ ahead) - cells.wanted
        errors -= np.clip(errors, -_GOOD_ENOUGH, _GOOD_ENOUGH)
        previous, solution = solution, ahead - steps @ (basis.T @ (errors * cells.weights) + _STIFFNESS * ahead)
    return solution


@dataclass(frozen=True)
class Taught:
    """One cushion of a lesson, with every gem placed."""

    frame: Array
    place: Candidate
    colour: str
    gems: tuple[Gem, ...]


def counter_head(cushions: list[Taught]) -> Head:
    rng, views = np.random.default_rng(0), min(12, math.ceil(_COUNTER_VIEWS / len(cushions)))
    taught = _joined(_cushion_cells(rng, cushion) for cushion in cushions for _ in range(views))
    remembered = _remembered()
    # That something is no gem may be taken more broadly than that something is one, which would take in the discs.
    missed = (taught.wanted[:, head.GEM] > 0) & (taught.scores[:, head.GEM] < 0)
    breadth = 1.3 if (taught.weights[:, head.GEM] > 1).sum() > missed.sum() else 1
    return _regression(rng, taught, remembered, breadth * remembered.features)


def _remembered() -> Cells:
    """Cells from the counter's training, each wanting what the counter says of it now."""
    scores, features = np.hsplit(np.load(networks.MEMORY).astype(np.float32), [len(head.TAUGHT)])
    wanted = _likelihoods(scores)
    weights = np.full_like(wanted, _REHEARSAL)
    weights[:, head.KIND] *= wanted[:, head.GEM, None]
    weights[:, head.CLOTH] *= 0.05
    return Cells(features, scores, wanted, weights)


def _cushion_cells(rng: np.random.Generator, cushion: Taught) -> Cells:
    """The telling cells of one random view."""
    outline, gems = cushion.place.outline, cushion.gems
    usual_radius = np.median([gem.radius for gem in gems]) * crops.USUAL_SIZE / cushion.place.side if gems else 10
    degrees = 90 * int(rng.integers(4)) + rng.uniform(-10, 10)
    crop = crops.cut(cushion.frame, outline, counter.size_for(0.9 * usual_radius), degrees, rng.uniform(0.82, 1))
    pixels = _relit(rng, crop.pixels)
    cells = networks.answer("gems", pixels)
    inside = crop.cells_in(outline) > 0
    features, scores = head.describe(cells, pixels)[inside], cells[inside][:, head.TAUGHT]
    wanted, weights = np.zeros_like(scores), np.zeros_like(scores)
    wanted[:, 1 + COLOURS.index(cushion.colour)] = 1
    weights[:, head.CLOTH] = 0.1 * cv2.erode(inside.astype(np.uint8), np.ones((5, 5)))[inside, None]
    weights[:, head.GEM] = 1
    near = np.zeros(len(scores), bool)
    if gems:
        centres = np.array([gem.centre for gem in gems])
        gaps = np.linalg.norm(crop.cell_centres()[inside][:, None] - crop.inward(centres), axis=2)
        nearest, gap = gaps.argmin(1), gaps.min(1)
        radius = (crop.zoom(centres) * [gem.radius for gem in gems])[nearest]
        centre = gap < np.maximum(2.9, 0.28 * radius)
        wanted[:, head.GEM] = centre
        # A finger places a gem only roughly, so the cells around its centre are given no weight.
        weights[:, head.GEM] = centre | (gap > np.maximum(5, 0.6 * radius))
        wanted[:, head.KIND] = np.eye(3)[[KINDS.index(gem.kind) for gem in gems]][nearest]
        weights[:, head.KIND] = (gap < np.maximum(4, 0.45 * radius))[:, None]
        near = gap < 0.45 * radius + 1.5
    weights[(wanted[:, head.GEM] == 0) & (scores[:, head.GEM] > 0) & ~near, head.GEM] *= _FALSE_GEM
    kept = near | (scores[:, head.GEM] > _TELLING) | (rng.random(len(scores)) < _OTHERS)
    return Cells(features[kept], scores[kept], wanted[kept], weights[kept])


@dataclass(frozen=True)
class Table:
    """One picture of a lesson, with what people say is a cushion, and what they say is not."""

    frame: Array
    cushions: Sequence[tuple[Label, Candidate]]
    not_cushions: Sequence[Candidate]


def finder_head(tables: Sequence[Table]) -> Head | None:
    """None when the finder has nothing to learn, since a head takes time on every picture."""
    if not any(map(_mistaken, tables)):
        return None
    rng, marked = np.random.default_rng(0), [table for table in tables if table.cushions or table.not_cushions]
    views = [_table_cells(rng, table) for table in marked for _ in range(math.ceil(_FINDER_VIEWS / len(marked)))]
    taught, kept = (_joined(part) for part in zip(*views, strict=True))
    if not len(taught.features) or not len(kept.features):
        return None
    # Most kept cells are plain table, all alike.
    return _regression(rng, taught, kept, 1.3 * np.vstack([taught.features, kept.features]))


def _mistaken(table: Table) -> bool:
    found = finder.find(table.frame)
    plain = [place for place in found if place.certainty > _FOUND]
    missed = any(not any(place.overlaps(one) for one in plain) for _, place in table.cushions)
    return missed or any(place.overlaps(one) for place in table.not_cushions for one in found)


def _table_cells(rng: np.random.Generator, table: Table) -> tuple[Cells, Cells]:
    """From one random view: the cells on what was marked, and a sample of the others."""
    marked = [(1 + COLOURS.index(label.colour), place) for label, place in table.cushions]
    marked += [(0, place) for place in table.not_cushions]
    small = finder.views(table.frame)[int(rng.integers(2) and finder.is_large(marked[0][1], table.frame))]
    size = small.shape[1::-1]
    degrees = rng.choice([0, 180]) + rng.uniform(-20, 20)
    move = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, rng.uniform(0.8, 1.1))
    pixels = _relit(rng, cv2.warpAffine(small, move, size, borderMode=cv2.BORDER_REPLICATE))
    cells = networks.answer("cushions", pixels)
    features, scores = head.describe(cells, pixels), cells[..., _CHANNELS]
    wanted = _likelihoods(scores.reshape(-1, len(_CHANNELS))).reshape(scores.shape)
    weights, taught = np.ones_like(wanted), np.zeros(cells.shape[:2], bool)
    for cloth, place in marked:
        corners = cv2.transform((place.outline * np.divide(size, table.frame.shape[1::-1]))[None], move)[0]
        outline = (corners / layers.STRIDE - 0.5).astype(np.float32)
        depth: Array = np.full(taught.shape, -9.0)
        left, top, across, down = cv2.boundingRect(outline)
        for y in range(max(0, top - 2), min(len(depth), top + down + 2)):
            for x in range(max(0, left - 2), min(depth.shape[1], left + across + 2)):
                depth[y, x] = cv2.pointPolygonTest(outline, (x, y), True)
        on, rim = depth > (0 if cloth else -1), min(0.17 * crops.side_of(outline), 2)
        wanted[on] = np.column_stack([np.eye(4)[[cloth] * on.sum()], (depth[on] > rim) * bool(cloth)])
        taught |= on

    def sample(among: Array, most: int, interest: Array) -> Cells:
        # The cells with the largest keys are a draw without replacement, in proportion to their interest.
        chosen = np.argsort(-interest[among] / rng.exponential(size=among.sum()))[:most]
        return Cells(*(part[among][chosen] for part in (features, scores, wanted, weights)))

    surprise = np.abs(networks.sigmoid(scores[..., head.GEM]) - wanted[..., head.GEM])
    beside = cv2.dilate(taught.astype(np.uint8), np.ones((5, 5)))
    return sample(taught, _TAUGHT_CELLS, surprise + 0.2), sample(~taught, _KEPT_CELLS, 1 + 2 * beside)
