"""What is made from the trained networks: the counter's memory, and the logistic regressions' weights."""

import functools
import json
import math
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from vision import choosing, counter, doubts, head, layers, networks, photos, recogniser, truth
from vision.doubts import Evidence
from vision.lessons import UNTAUGHT
from vision.networks import Features
from vision.reading import KINDS, Label
from vision.training import batches, scenes, shards, showcase
from vision.training.draws import pick
from vision.training.real import Album
from vision.training.stones import DISC

_REMEMBERED_CELLS = 5000
PHOTOS = 1600
_SHAPES = {"one": (400, 520), "few": (540, 860), "table": (810, 1440), "none": (480, 760)}
_STIFFNESS = 0.3
_FIXED = {"is the table": -8, "under one": -10, "on one": -10}  # these photos too seldom show a tray or a mat
# These photos are darker and stranger than a table. On Blender's low views, a count's log odds were so much higher.
_EASIER = 0.75

Result = TypeVar("Result")
Example = tuple[Features, bool]
Photo = tuple[list[Evidence], list[Label | None]]  # with the true cushion that each candidate is, if any


def remember(examples: list[shards.Example], path: Path, seed: int) -> None:
    """Rows of a cell's scores and then its features, for teaching to rehearse: mostly gems, with some near misses."""
    rng, rows = np.random.default_rng(seed), []
    for example in examples:
        pixels = batches.photographed(rng, example.picture[: batches.WINDOW, : batches.WINDOW], 0, grain=0.3)
        cells = networks.answer("gems", pixels)
        chances = networks.sigmoid(cells[..., layers.GEM])
        interest = (chances**2 + 0.1 * np.sqrt(chances) + 0.002).astype(float)
        for _, x, y, radius, *_ in example.stones[example.stones[:, 0] >= DISC]:
            down, across = np.indices(interest.shape) * layers.STRIDE
            interest[np.hypot(across - x, down - y) < radius] += 0.2
        chosen = rng.choice(interest.size, _REMEMBERED_CELLS // len(examples), p=(interest / interest.sum()).ravel())
        described = np.dstack([cells[..., head.TAUGHT], head.describe(cells, pixels)])
        rows.append(described.reshape(interest.size, -1)[chosen])
    np.save(path, np.concatenate(rows).astype(np.float16))


def render(folder: Path, album: Album, seed: int) -> list[Path]:
    """Whole photos that the networks never saw. Renders those that are not there already."""
    paths = [folder / f"calibration-{seed}-{number:04}.jpg" for number in range(PHOTOS)]
    _each(functools.partial(_render, album, seed), [path for path in paths if not path.with_suffix(".json").exists()])
    return paths


def _render(album: Album, seed: int, path: Path) -> None:
    rng = np.random.default_rng([seed, int(path.stem.split("-")[-1]), 3])
    layout = pick(rng, one=2, few=4, table=1.5, none=2.5)
    scene = scenes.tabletop(rng, album, _SHAPES[layout], layout, tidy=rng.random() < 0.7)
    picture = scene.develop()
    if album and layout == "none" and rng.random() < 0.5:
        picture = album.view(rng, picture.shape)
    picture = batches.photographed(rng, picture, rng.uniform(0, 1.2) * (rng.random() < 0.4), grain=0.4)
    truth.write_truth(path, picture, showcase.truth_of(scene))


def fit(paths: Sequence[Path]) -> None:
    """Each model rests on those before it, so the photos are read again once the spots' weights are known."""
    _store("spot", [example for photo in _each(_read, paths[::2]) for example in _spots(photo)])
    read = _each(_read, paths)

    def cushions(features: Callable[[list[Evidence]], list[Features]]) -> list[Example]:
        return [pair for found, labels in read for pair in zip(features(found), map(bool, labels), strict=True)]

    _store("alone", cushions(lambda found: list(map(choosing.features_alone, found))))
    _store("among others", cushions(choosing.features_among))
    _store("count", [example for counts in _each(_counts, paths) for example in counts], _EASIER)


def _each(work: Callable[[Path], Result], paths: Sequence[Path]) -> list[Result]:
    """On every core, in new processes, which have the weights that were stored last."""
    with multiprocessing.Pool() as pool:
        return pool.map(work, paths)


def _read(path: Path) -> Photo:
    found, labels = recogniser.candidates(photos.read_photo(path), UNTAUGHT), truth.read_truth(path)

    def same(seen: Evidence, label: Label) -> bool:
        outline = cv2.convexHull(np.array(label.outline, np.float32))
        shared = cv2.intersectConvexConvex(outline, seen.place.outline)[0]
        return shared > 0.5 * max(cv2.contourArea(outline), seen.place.side**2)

    return found, [next((label for label in labels if same(seen, label)), None) for seen in found]


def _spots(photo: Photo) -> Iterator[Example]:
    for seen, label in zip(*photo, strict=True):
        free = list(label.gems or ()) if label else []
        for spot in seen.look.spots if label else ():
            if counter.touches(seen.place.outline, spot) and spot.on_cloth > 0.5:
                gem = min(free, key=lambda gem: math.dist(gem.centre, spot.centre), default=None)
                true = gem is not None and math.dist(gem.centre, spot.centre) < gem.radius
                free = [other for other in free if not true or other is not gem]
                yield spot.features, true


def _counts(path: Path) -> list[Example]:
    """Of the cushions that are chosen, are real, and have no other doubt."""
    found, labels = _read(path)
    chosen, examples = choosing.cushions_among(found, {}), []
    for glanced in chosen:
        seen = recogniser.settled(glanced, chosen, UNTAUGHT)
        label = next(label for one, label in zip(found, labels, strict=True) if one.place is glanced.place)
        if label and not doubts.doubts(seen, 1):
            examples.append((doubts.count_features(seen), seen.counts == tuple(label.counts[kind] for kind in KINDS)))
    return examples


def _store(model: str, examples: list[Example], lift: float = 0) -> None:
    """Logistic regression, by Newton's method."""
    rows = np.array([[1, *features.values()] for features, _true in examples], float)
    names, wanted = ["bias", *examples[0][0]], np.array([true for _features, true in examples])
    weights, free = np.array([_FIXED.get(name, 0) for name in names], float), [name not in _FIXED for name in names]
    for _ in range(25):
        chances, own = networks.sigmoid(rows @ weights), rows[:, free]
        curvature = (own.T * chances * (1 - chances)) @ own + _STIFFNESS * np.eye(sum(free))
        weights[free] -= np.linalg.solve(curvature, own.T @ (chances - wanted) + _STIFFNESS * weights[free])
    weights[0] += lift
    networks.calibration()[model] = dict(zip(names, weights.round(3).tolist(), strict=True))
    networks.CALIBRATION.write_text(json.dumps(networks.calibration(), indent=1) + "\n")
    print(f"{model}: {len(wanted)} examples, {wanted.mean():.1%} true, {((chances > 0.5) != wanted).mean():.1%} wrong")
