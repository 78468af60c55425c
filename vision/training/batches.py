"""Turns stored examples into batches: a new view, lamp and lens each time, and the answers wanted."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision import layers
from vision.arrays import Array
from vision.training import shards
from vision.training.draws import axes, log_uniform
from vision.training.real import Album
from vision.training.stones import DISC, LARGEST_PIECE

WINDOW = 96
_FINDER_WINDOW = (160, 192)
_FEWEST_PIXELS = 4.2  # the radius of the smallest gems that are to be counted
_MOSTLY_HIDDEN = 0.6
# The channels of a wanted answer. The cushion finder has those up to CORE.
CLOTH, COVERED, CORE = slice(0, 4), 4, 5
GEM, GEM_WEIGHT, KIND, OFFSET, LOG_RADIUS, HEAP, PIECE, NEAR = 6, 7, slice(8, 11), slice(11, 13), 13, 14, 15, 16

_LEVELS = np.arange(256, dtype=np.float32)[:, None, None] / 255
_NOISE = np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)
_SPECKLE = (_NOISE, _NOISE[..., :1].repeat(3, 2))
_LABELS = np.arange(256)
_FLAGS = 255 * np.array(
    [*(cloth == _LABELS & shards.CLOTH for cloth in range(4)), _LABELS & shards.COVERED > 0, _LABELS & shards.CORE > 0],
    np.uint8,
)


def batch(rng: Generator, album: Album, examples: list[shards.Example], net: str, size: int) -> tuple[Array, Array]:
    """Pictures and wanted answers, both with channels last."""
    chosen = [examples[index] for index in rng.integers(len(examples), size=size)]
    pairs = [_for_counter(rng, album, one) if net == "gems" else _for_finder(rng, album, one) for one in chosen]
    return np.array([pair[0] for pair in pairs]), np.array([pair[1] for pair in pairs])


def _cells(labels: Array) -> Array:
    size = labels.shape[1] // layers.STRIDE, labels.shape[0] // layers.STRIDE
    shares = [cv2.resize(cv2.LUT(labels, flag), size, interpolation=cv2.INTER_AREA) for flag in _FLAGS]
    return np.dstack(shares) / np.float32(255)


def _for_finder(rng: Generator, album: Album, example: shards.Example) -> tuple[Array, Array]:
    if album and rng.random() < 0.1:
        picture, labels = album.view(rng, _FINDER_WINDOW), np.zeros(_FINDER_WINDOW, np.uint8)
    else:
        picture, labels = _viewed(rng, album, example)
    blur = rng.uniform(0.3, 2 if rng.random() < 0.2 else 0.7) * (rng.random() < 0.35)
    if rng.random() < 0.2:  # a sharp shadow across a white cushion looks much like its edge
        picture = _shadowed(rng, picture, log_uniform(rng, 1, 10))
    if rng.random() < 0.03:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return photographed(rng, picture, blur, grain=0.4), _cells(labels)


def _viewed(rng: Generator, album: Album, example: shards.Example) -> tuple[Array, Array]:
    """From another place, often as low as a propped-up tablet's."""
    size, tilt = _FINDER_WINDOW[::-1], rng.uniform(0.4, 1.1) * (rng.random() < 0.45)
    if np.linalg.det(example.squash) < 0.75:  # it is from low down already
        tilt *= 0.4
    degrees = 90 * int(rng.integers(4)) + rng.uniform(-45, 45) * (rng.random() < 0.3)
    move = np.eye(3)
    move[:2, :2] = cv2.getRotationMatrix2D((0, 0), degrees, log_uniform(rng, 0.78, 1.25))[:, :2]
    move[0] *= rng.choice([-1, 1])
    move[:2, 2] = -move[:2, :2] @ (np.array(example.labels.shape[::-1]) / 2 + rng.uniform(-1, 1, 2) * (32, 16))
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / rng.uniform(220, 600), 1]])
    lean = lean[[1, 0, 2]] if rng.random() < 0.15 else lean
    move = np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]]) @ lean @ move
    labels = cv2.warpPerspective(example.labels, move, size, flags=cv2.INTER_NEAREST)
    # Beyond the table is the room, or a plain border.
    if album and rng.random() < 0.4:
        beyond = album.view(rng, _FINDER_WINDOW)
    else:
        plain = example.picture[::16, ::16].mean((0, 1)) if rng.random() < 0.7 else np.full(3, rng.uniform(0, 230))
        beyond = np.full((*_FINDER_WINDOW, 3), plain, np.uint8)
    return cv2.warpPerspective(example.picture, move, size, beyond, borderMode=cv2.BORDER_TRANSPARENT), labels


def _for_counter(rng: Generator, album: Album, example: shards.Example) -> tuple[Array, Array]:
    if album and rng.random() < 0.03:
        nothing = _gem_answer(_cells(np.zeros((WINDOW, WINDOW), np.uint8)), example.stones[:0], 0)
        return photographed(rng, album.view(rng, (WINDOW, WINDOW), 0.35), 0, grain=0.5), nothing
    turned = rng.random() < 0.75
    turn: Array = cv2.getRotationMatrix2D((0, 0), 90 * int(rng.integers(4)) + turned * rng.uniform(-6, 6), 1)[:, :2]
    turn[0] *= rng.choice([-1, 1])
    if turned:
        turn = turn @ _stretch(rng, example.squash) * rng.uniform(0.92, 1.12)
    slack = 3 if turned else (shards.TILE - WINDOW) // 2
    shift = (WINDOW - 1) / 2 - turn @ np.full(2, (shards.TILE - 1) / 2) + rng.integers(-slack, slack + 1, 2)
    move, size = np.column_stack([turn, shift]), (WINDOW, WINDOW)
    picture = cv2.warpAffine(example.picture, move, size, borderMode=cv2.BORDER_REPLICATE)
    labels = cv2.warpAffine(example.labels, move, size, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    gems = example.stones[(example.stones[:, 0] != DISC) | (example.stones[:, 3] < LARGEST_PIECE)]
    gems[:, 1:3], gems[:, 3] = gems[:, 1:3] @ turn.T + shift, gems[:, 3] * math.sqrt(abs(np.linalg.det(turn)))
    if rng.random() < 0.3:  # a far cushion's few pixels, enlarged
        least = min(0.85, _FEWEST_PIXELS / np.median(gems[:, 3])) if len(gems) else 0.5
        coarse = (WINDOW * rng.uniform(least, 0.9) * np.array([1, rng.uniform(0.8, 1)])).astype(int).tolist()
        small = _stored(rng, photographed(rng, cv2.resize(picture, coarse, interpolation=cv2.INTER_AREA), 0, grain=0.5))
        return cv2.resize(small, size), _gem_answer(_cells(labels), gems, 1)
    if rng.random() < 0.1:  # video smooths away faint facets, and keeps outlines
        picture = cv2.bilateralFilter(picture, 5, rng.uniform(20, 70), 2)
    blur = rng.uniform(1.5, 3) if rng.random() < 0.05 else rng.uniform(0.3, 1.5) * (rng.random() < 0.4)
    return photographed(rng, picture, blur, grain=1), _gem_answer(_cells(labels), gems, blur)


def _stretch(rng: Generator, squash: Array) -> Array:
    """A crop stretches a foreshortened cushion part of the way back. A picture of a picture has flattened gems."""
    depths, ways = np.linalg.eigh(squash)
    if depths[0] > 0.8 and rng.random() < 0.5:
        stretch = rng.uniform(1, 1.6)
        return np.diag(rng.permutation([stretch, 1]) / stretch**0.3)
    return np.asarray(ways * depths ** -rng.uniform(0.2, 0.7) @ ways.T)


def _gem_answer(cells: Array, gems: Array, blur: float) -> Array:
    wanted = np.zeros((*cells.shape[:2], NEAR + 1), np.float32)
    wanted[..., : CORE + 1], wanted[..., GEM_WEIGHT] = cells, 1
    if not len(gems):
        return wanted
    places = (np.indices(cells.shape[:2])[::-1].transpose(1, 2, 0) + 0.5).astype(np.float32) * layers.STRIDE - 0.5
    gaps = np.hypot(places[..., :1] - gems[:, 1], places[..., 1:] - gems[:, 2])
    nearest, gap = gems[gaps.argmin(2)], gaps.min(2)
    is_gem = nearest[..., 0] < DISC
    radius, visible = nearest[..., 3], 1 - cells[..., COVERED]
    # A plateau that always holds a whole cell lets a clear gem score near 1 wherever it lies on the grid.
    plateau = np.maximum(2.6, 0.28 * radius)
    wanted[..., PIECE] = np.clip(1 - (gap - plateau) / np.maximum(2, 0.22 * radius), 0, 1) * visible
    wanted[..., GEM] = wanted[..., PIECE] * is_gem
    heaped = gems[:, 4] > 0
    if heaped.sum() > 2:
        wanted[..., HEAP] = (gaps[..., heaped] < gems[heaped, 3] * 1.3).sum(2) > 1
    behind = (gems[:, 6] > _MOSTLY_HIDDEN) & (gems[:, 0] < DISC)
    wanted[..., HEAP] += (gaps[..., behind] < gems[behind, 3] * 0.8).any(2) * (1 - wanted[..., HEAP])
    readable = (1 - 0.8 * wanted[..., HEAP]) * (0.3 if blur > 2.2 else 1)
    on_edge = ((nearest[..., 1:3] < 1) | (nearest[..., 1:3] > WINDOW - 2)).any(2) & (gap < radius)
    wanted[..., GEM_WEIGHT] = readable * np.where(on_edge, 0.2, 1)
    wanted[..., NEAR] = (gap < np.maximum(4.5, 0.6 * radius)) * visible * readable * (layers.USUAL_RADIUS / radius)
    doubt = 0.66 * gems[0, 5]
    wanted[..., KIND] = ((nearest[..., :1] == np.arange(3)) * (1 - doubt) + doubt / 3) * is_gem[..., None]
    wanted[..., LOG_RADIUS] = np.log(radius / layers.USUAL_RADIUS)
    wanted[..., OFFSET] = (nearest[..., 1:3] - places) / layers.STRIDE
    return wanted


def photographed(rng: Generator, picture: Array, blur: float, grain: float) -> Array:
    """The picture under another lamp and through another camera."""
    if blur:
        picture = _shaken(rng, picture, blur) if rng.random() < 0.25 else cv2.GaussianBlur(picture, (0, 0), blur)
    elif rng.random() < 0.25:
        picture = cv2.addWeighted(picture, 1.6, cv2.GaussianBlur(picture, (0, 0), 1), -0.6, 0)
    if rng.random() < 0.4:
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        colourful = rng.uniform(0.7, 1.3)
        picture = cv2.addWeighted(picture, colourful, grey, 1 - colourful, 0)
    warmth = rng.uniform(0.1, 0.5) if rng.random() < 0.22 else rng.normal(0, 0.12)
    gains = np.exp(np.array([-warmth, -0.3 * warmth, 0.25 * warmth]) + rng.normal(0, 0.02, 3))
    gains *= rng.uniform(0.42, 0.9) if rng.random() < 0.17 else log_uniform(rng, 0.8, 1.4)
    fog = rng.uniform(-0.02, 0.08) * (rng.random() < 0.3)
    curve = (_LEVELS ** log_uniform(rng, 0.85, 1.2) * gains + fog) * 255
    picture = cv2.LUT(picture, np.clip(curve, 0, 255).astype(np.uint8))
    if rng.random() < 0.27:
        picture = _shadowed(rng, picture, log_uniform(rng, 1.5, 30))
    if rng.random() < 0.55:
        (height, width), (top, left) = picture.shape[:2], rng.integers(256, size=2)
        speckle = _SPECKLE[rng.integers(2)][top : top + height, left : left + width]
        whole = cv2.copyMakeBorder(speckle, 0, height - len(speckle), 0, width - speckle.shape[1], cv2.BORDER_WRAP)
        picture = cv2.addWeighted(picture, 1, whole, log_uniform(rng, 1, 14) * grain, 0, dtype=cv2.CV_8U)
    return _stored(rng, picture) if rng.random() < 0.4 else picture


def _stored(rng: Generator, picture: Array) -> Array:
    """As a photo, or now and then as WebP, which smooths and bleeds colours as video does."""
    suffix, quality = (".webp", cv2.IMWRITE_WEBP_QUALITY) if rng.random() < 0.3 else (".jpg", cv2.IMWRITE_JPEG_QUALITY)
    stored = cv2.imencode(suffix, picture, [quality, int(rng.integers(55, 96))])[1]
    return np.asarray(cv2.imdecode(stored, cv2.IMREAD_COLOR))


def _shadowed(rng: Generator, picture: Array, softness: float) -> Array:
    edge = np.clip(axes(rng, picture.shape)[0] / softness + 0.5, 0, 1)
    shade = cv2.convertScaleAbs(1 - edge * rng.uniform(0.2, 0.62), alpha=255)
    return cv2.multiply(picture, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 255)


def _shaken(rng: Generator, picture: Array, blur: float) -> Array:
    reach, angle = math.ceil(blur * 2), rng.uniform(0, math.pi)
    streak = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    for along in np.linspace(-2 * blur, 2 * blur, 16):
        streak[round(reach + along * math.sin(angle)), round(reach + along * math.cos(angle))] += 1 / 16
    return cv2.filter2D(picture, -1, streak)
