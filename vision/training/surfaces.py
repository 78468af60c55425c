"""Tables and printed maps, and the shapes and fabrics of cushions."""

import itertools
import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.training.draws import any_paint, axes, log_uniform, noise, paint, pick
from vision.training.real import Album

BLACK, WHITE, RED = range(3)


def table(rng: Generator, shape: tuple[int, int], side: float) -> Array:
    """A table top, for cushions that are `side` pixels wide."""
    style = pick(rng, wood=3, plain=3, grey=3, dark=2.5, check=3, stripes=0.7, print=1.2, marble=0.6)
    colour, grain = any_paint(rng), noise(rng, shape, rng.uniform(1, 2.5)) * rng.uniform(0, 0.1)
    if style == "wood":
        colour = paint(rng.uniform(12, 42), rng.uniform(0.25, 0.75), rng.uniform(0.22, 0.88))
        for width in (0.012, 0.05, 0.2):
            grain += noise(rng, shape, max(1, side * width), rng.uniform(6, 25)) * rng.uniform(0.02, 0.18)
    elif style in ("grey", "marble"):
        colour = paint(rng.uniform(20, 60) + 180 * rng.integers(2), rng.uniform(0, 0.25), rng.uniform(0.2, 0.9))
    elif style == "dark":
        colour = paint(rng.uniform(0, 360), rng.uniform(0, 0.6), rng.triangular(0, 0.04, 0.24))
    if style == "marble":
        grain -= np.exp(-np.abs(noise(rng, shape, side * rng.uniform(0.3, 1))) * 8) * rng.uniform(0.2, 0.8)
    grain += noise(rng, shape, side * rng.uniform(0.1, 0.8)) * rng.uniform(0, 0.12)
    top = np.empty((*shape, 3), np.float32)
    top[:] = colour
    if style in ("check", "stripes", "print"):
        other = paint(rng.uniform(20, 60), rng.uniform(0, 0.25), rng.uniform(0.5, 0.95))
        top = blend(top, other if rng.random() < 0.7 else any_paint(rng), pattern(rng, shape, side, style))
    if rng.random() < 0.12:  # the table's edge, or a seam between planks
        across = axes(rng, shape)[0] + max(shape) * rng.uniform(0, 0.4)
        beyond = -across if rng.random() < 0.6 else 1.2 - np.abs(across % (side * 1.3) - 2)
        top = blend(top, any_paint(rng) * 0.3, np.clip(beyond, 0, 1))
    return np.asarray(top * np.exp(grain)[..., None], np.float32)


def pattern(rng: Generator, shape: tuple[int, ...], side: float, style: str) -> Array:
    if style == "print":
        return np.clip((noise(rng, shape, max(2, side * rng.uniform(0.06, 0.4))) - rng.uniform(0, 1)) * 6, 0, 1)
    cell = max(2.0, side * log_uniform(rng, 0.08, 0.7))
    u, v = axes(rng, shape)
    depth = 1 + np.clip(v / max(shape), -1, 1) * rng.uniform(0, 0.25)
    first, second = (np.clip(np.sin(w / depth * math.pi / cell) * cell / 3 + 0.5, 0, 1) for w in (u, v))
    if style == "stripes":
        return first
    return np.asarray(np.abs(first - second) if rng.random() < 0.7 else (first + second) / 2)


def blend(under: Array, over: Array, share: Array) -> Array:
    return np.asarray(under + (over - under) * share[..., None], np.float32)


def filled(shape: tuple[int, ...], outline: Array) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.round(outline * 16).astype(np.int32)], (255,), cv2.LINE_AA, 4)
    return mask


def pillow(bulge: float) -> Array:
    """A square of side 2 whose edges bow out, or in."""
    along = np.linspace(-1, 1, 10, endpoint=False)
    edge = (1 + bulge * (1 - along**2)) + 1j * along
    ring = np.concatenate([edge * 1j**quarter for quarter in range(4)])
    return np.stack([ring.real, ring.imag], 1)


def cushion_outline(rng: Generator) -> Array:
    """A cushion's outline around the origin, with unit area."""
    style = pick(rng, square=3.2, pillow=3.3, rounded=2, round=1.5, polygon=0.5)
    if style in ("round", "rounded"):
        turn = (np.arange(48) + 0.5) * math.pi / 24
        power = 2 if style == "round" else rng.uniform(2.6, 9)
        points = np.stack([np.cos(turn), np.sin(turn)], 1)
        points /= (np.abs(points) ** power).sum(1, keepdims=True) ** (1 / power)
    elif style == "polygon":
        turn = np.linspace(0, 2 * math.pi, int(rng.choice([6, 8])), endpoint=False)
        points = np.stack([np.cos(turn), np.sin(turn)], 1)
    else:
        points = pillow(rng.uniform(-0.14, 0.2) if style == "pillow" else 0)
    points[:, 0] *= rng.triangular(1, 1, 1.6) if rng.random() < 0.4 else 1
    return np.asarray(points / math.sqrt(cv2.contourArea(points.astype(np.float32))))


def dye(rng: Generator, colour: int) -> Array:
    if colour == BLACK:
        return paint(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.07, 0.34))
    if colour == WHITE:
        hue = rng.uniform(25, 60) if rng.random() < 0.75 else rng.uniform(0, 360)
        return paint(hue, rng.uniform(0, 0.2 if 25 < hue < 60 else 0.06), rng.uniform(0.8, 0.97))
    return paint(rng.uniform(342, 368), rng.uniform(0.68, 0.95), rng.uniform(0.36, 0.92))


def fabric(rng: Generator, album: Album, mask: Array, colour: Array, side: float, look: int) -> Array:
    """The cloth of a cushion that covers `mask`. Cushions with the same `look` are of the same stuff."""
    shape, stuff = mask.shape, np.random.default_rng(look)
    style = pick(stuff, felt=3, card=1.5, velvet=3, satin=4, weave=1.5, cord=0.7, quilt=0.5, real=4 * bool(album))
    nap = noise(rng, shape, stuff.uniform(1, 2.2)) * stuff.uniform(0, 0.03 if style == "card" else 0.13)
    if style == "velvet":
        nap += noise(rng, shape, max(2, side * stuff.uniform(0.04, 0.25))) * stuff.uniform(0.03, 0.25)
    elif style == "real":
        nap += album.creases(rng, shape) * stuff.uniform(0.4, 1.1)
    elif style == "satin":
        folds = noise(rng, shape, max(2, side * stuff.uniform(0.04, 0.2)), stuff.uniform(2, 6))
        nap += (folds if stuff.random() < 0.5 else 0.8 - np.abs(folds)) * stuff.uniform(0.05, 0.4)
    elif style in ("weave", "cord", "quilt"):
        pitch = max(2.2, side * (stuff.uniform(0.2, 0.45) if style == "quilt" else stuff.uniform(0.012, 0.06)))
        u, v = (np.abs(np.sin(w * math.pi / pitch)) ** 0.6 for w in axes(rng, shape))
        nap += ((u if style == "cord" else u * v) - 0.6) * stuff.uniform(0.1, 0.55)
    padded = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    inward = np.minimum(cv2.distanceTransform(padded, cv2.DIST_L2, 3)[1:-1, 1:-1], side)
    rim = np.exp(-inward / (side * stuff.uniform(0.02, 0.16)))
    slope = np.clip(axes(rng, shape)[0] / side, -1, 1)
    nap += rim * (stuff.uniform(-0.55, 0.15) + slope * stuff.uniform(0, 0.8)) + slope * rng.uniform(0, 0.25)
    light = float(colour.mean()) > 0.4
    cloth = colour * np.exp(nap * (0.6 if light else 1))[..., None]
    if style == "satin" or stuff.random() < 0.35:
        cloth = _padded(rng, stuff, cloth, inward, side, creased=style == "satin")
    if stuff.random() < 0.45:  # a sheen, which shows most on black
        sheen = np.maximum(noise(rng, shape, side * 0.6) + rim * stuff.uniform(0, 3), 0) * stuff.uniform(0, 0.025)
        cloth += (sheen * np.exp(nap))[..., None]
    if stuff.random() < 0.22:
        gold = paint(stuff.uniform(35, 55), stuff.uniform(0.3, 0.8), stuff.uniform(0.5, 0.9))
        ink = gold if stuff.random() < 0.5 else colour * stuff.uniform(0.5, 0.85) + (0 if light else 0.04)
        cloth = blend(cloth, ink, _ornament(stuff, inward, side) * stuff.uniform(0.3, 1))
    return np.asarray(cloth, np.float32)


def _padded(rng: Generator, stuff: Generator, cloth: Array, inward: Array, side: float, *, creased: bool) -> Array:
    """The cloth as a lamp shows it once it is stuffed. Creases in satin catch glints that look much like diamonds."""
    height = (1 - np.exp(-inward / (side * stuff.uniform(0.05, 0.25)))) * side * stuff.uniform(0.02, 0.14)
    for _ in range(int(stuff.integers(1, 4)) * creased):
        width = max(2.5, side * log_uniform(stuff, 0.03, 0.25))
        folds = noise(rng, inward.shape, width, stuff.uniform(1, 5))
        height += (folds if stuff.random() < 0.5 else -np.abs(folds)) * width * stuff.uniform(0.03, 0.25)
    height = cv2.GaussianBlur(height.astype(np.float32), (0, 0), max(0.6, side * stuff.uniform(0.003, 0.015)))
    across, down = (cv2.Sobel(height, -1, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
    x, y = stuff.uniform(-0.9, 0.9, 2) + rng.normal(0, 0.1, 2)
    shade = np.clip((1 + across * x + down * y) / np.sqrt(1 + across**2 + down**2), 0.25, 1.5)
    glint = np.exp(-((across - x / 2) ** 2 + (down - y / 2) ** 2) / stuff.uniform(0.1, 0.35) ** 2)
    shine = log_uniform(stuff, 0.03, 0.7) if creased else stuff.uniform(0, 0.04)
    return np.asarray(cloth * shade[..., None] + glint[..., None] * shine * (0.6 + cloth), np.float32)


def _ornament(rng: Generator, inward: Array, side: float) -> Array:
    style, width = pick(rng, border=3, dots=1, damask=1.5, words=1), max(0.6, side * rng.uniform(0.004, 0.016))
    if style == "border":
        return np.asarray(np.clip(width + 0.5 - np.abs(inward - side * rng.uniform(0, 0.1)), 0, 1))
    if style == "dots":
        pitch = max(3, side * rng.uniform(0.08, 0.25))
        u, v = (w % pitch - pitch / 2 for w in axes(rng, inward.shape))
        return np.asarray(np.clip(width * 1.3 + 0.5 - np.hypot(u, v), 0, 1) * 0.7)
    if style == "damask":
        swirls = np.abs(noise(rng, inward.shape, max(3, side * rng.uniform(0.08, 0.25))))
        return np.asarray(np.clip(1 - swirls * rng.uniform(2, 7), 0, 1) * 0.5)
    ink: Array = np.zeros(inward.shape, np.uint8)
    word = "".join(chr(letter) for letter in rng.integers(65, 91, 5))
    place = (int(ink.shape[1] * 0.2), int(ink.shape[0] * rng.uniform(0.3, 0.8)))
    cv2.putText(ink, word, place, int(rng.integers(4)), side / 150, (255,), max(1, int(width)), cv2.LINE_AA)
    return ink.astype(np.float32) / 255


def printed_map(rng: Generator, shape: tuple[int, int], side: float) -> Array:
    """With roads about `side` long. Its blank parts look like white cloth, and its small print like diamonds."""
    ground = dye(rng, WHITE) * paint(rng.choice([35, 35, 210]), rng.uniform(0, 0.25), 1)
    relief = np.abs(noise(rng, shape, rng.uniform(2, 9), rng.uniform(1, 3))) * np.maximum(noise(rng, shape, 40), 0.15)
    picture = np.asarray(ground * np.exp(-relief * rng.uniform(0, 0.45))[..., None], np.float32)
    for _ in range(int(rng.integers(1, 4))):
        land = noise(rng, shape, side * rng.uniform(0.3, 0.9)) + noise(rng, shape, rng.uniform(5, 14)) * 0.08
        picture = blend(picture, any_paint(rng), np.clip((land - 1) * 30, 0, 1) * rng.uniform(0, 0.6))
        border = np.clip(1 - np.abs(land - 1) / rng.uniform(0.02, 0.08), 0, 1)
        picture = blend(picture, any_paint(rng) * 0.4, border * rng.uniform(0.3, 1))
    places = rng.uniform(-0.2, 1.2, (5 + int(2 * shape[0] * shape[1] / side**2), 2)) * shape[::-1]
    for start, end in zip(places, rng.permutation(places), strict=True):
        _road(rng, picture, start, end, side)
    for x, y in places.astype(int).tolist():
        ink = paint(rng.uniform(0, 360), rng.uniform(0.5, 1), rng.uniform(0, 0.6)).tolist()
        if rng.random() < 0.3:
            cv2.circle(picture, (x, y), round(side * rng.uniform(0.02, 0.05)), ink, -1)
        picture = blend(picture, np.array(ink), _small_print(rng, shape, (x, y), side))
    return picture


def _road(rng: Generator, picture: Array, start: Array, end: Array, side: float) -> None:
    steps = 2 + int(np.hypot(*(end - start)) / (side * rng.uniform(0.08, 0.35)))
    points, colour = np.linspace(start, end, steps), any_paint(rng).tolist()
    width, filled = max(1, round(side * log_uniform(rng, 0.005, 0.08))), rng.uniform(0.5, 1)
    for one, other in itertools.pairwise(points):
        ends = one.astype(int).tolist(), (one + (other - one) * filled).astype(int).tolist()
        cv2.line(picture, *ends, colour, width)


def _small_print(rng: Generator, shape: tuple[int, int], at: tuple[int, int], side: float) -> Array:
    """A name, or a little drawing of a town or a wood."""
    ink: Array = np.zeros(shape, np.uint8)
    if rng.random() < 0.5:
        name = "".join(map(chr, rng.integers(65, 91, rng.integers(3, 9))))
        cv2.putText(ink, name, at, int(rng.integers(4)), side * rng.uniform(0.0012, 0.004), (255,), 1, cv2.LINE_AA)
    else:
        strokes = rng.normal(at, side * rng.uniform(0.015, 0.05), (int(rng.integers(4, 14)), 2))
        cv2.polylines(ink, [strokes.astype(np.int32)], False, (255,), 1, cv2.LINE_AA)
    return np.asarray(ink * np.float32(rng.uniform(0.3, 1) / 255))
