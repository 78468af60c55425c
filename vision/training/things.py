"""What lies on a table during a game and is no cushion: things, hands and crumbs.

A thing is drawn upright, as a face and its mask. It is then laid on the table exactly as cushions are, so that a pasted
edge says nothing about what it is.
"""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from vision.arrays import Array
from vision.training import surfaces
from vision.training.draws import any_paint, axes, log_uniform, noise, paint, pick
from vision.training.real import Album
from vision.training.surfaces import blend

Sprite = tuple[Array, Array]
_LARGEST = 260  # pixels; more would not show

_PIP_PLACES = np.array([(0, 0), (1, 1), (-1, -1), (1, -1), (-1, 1), (1, 0), (-1, 0)])
# For each of a die's numbers, which of those places have a pip.
_PIPS = np.array([[place < 1 + n // 2 * 2 and (place or n % 2) > 0 for place in range(7)] for n in range(7)])


def any_maker(rng: Generator, album: Album, side: float, kind: str = "") -> Callable[[Generator], Sprite]:
    """Makes things of one kind and size, for a table whose cushions are `side` pixels wide."""
    kind = kind or pick(rng, card=6, phone=2, paper=1.5, box=2, board=1.2, dish=1.3, die=3, token=2, pen=0.5, mat=1.6)
    make, low, high, longest = {
        "card": (_card, 0.4, 1.05 if rng.random() < 0.7 else 2, (1.3, 1.8)),
        "phone": (_phone, 0.55, 1.1, (1.75, 2.3)),
        "paper": (_paper, 0.6, 2.2, (1.35, 2.0)),
        "box": (_box, 0.7, 1.7, (0.7, 1.5)),
        "board": (_board, 1.5, 4.5, (0.8, 1.4)),
        "dish": (_dish, 0.6, 2.0, (1, 1)),
        "die": (_die, *((0.13, 0.3) if rng.random() < 0.3 else (0.4, 1.3)), (1, 1)),
        "token": (token, 0.1, 0.4, (1, 1)),
        "pen": (_pen, 0.06, 0.14, (9, 16)),
        "mat": (_mat, 0.7, 1.4, (1, 1.3)),
    }[kind]
    width, look = min(max(4.0, side * log_uniform(rng, low, high)), _LARGEST), int(rng.integers(2**31))
    shape = (min(round(width * rng.uniform(*longest)), 2 * _LARGEST), round(width))
    return lambda own: make(own, default_rng(look if own.random() < 0.7 else own.integers(2**31)), album, shape)


def _flat(shape: tuple[int, int], colour: Array) -> Array:
    return np.full((*shape, 3), colour, np.float32)


def _inward(shape: tuple[int, int], corner: float) -> Array:
    """How far each pixel lies inside a rectangle with corners of this radius."""
    y, x = (np.abs(np.arange(size, dtype=np.float32) - (size - 1) / 2) - size / 2 + corner for size in shape)
    y = y[:, None]
    return np.asarray(corner - np.hypot(np.maximum(x, 0), np.maximum(y, 0)) - np.minimum(np.maximum(x, y), 0))


def _within(inward: Array, depth: float = 0) -> Array:
    return np.asarray(np.clip(inward - depth + 0.5, 0, 1), np.float32)


def _ink(rng: Generator) -> Array:
    """Often a cushion's own colour, since those are the things that mislead."""
    return surfaces.dye(rng, int(rng.choice(3, p=[0.33, 0.45, 0.22]))) if rng.random() < 0.65 else any_paint(rng)


def _lit(rng: Generator, face: Array, gloss: float) -> Array:
    """With a slope of light across it, and perhaps the room mirrored in it."""
    slope = np.clip(axes(rng, face.shape)[0] / max(face.shape), -1, 1)
    mirrored = np.maximum(noise(rng, face.shape, max(face.shape) * rng.uniform(0.3, 1)), 0) * gloss * rng.random() ** 2
    return np.asarray(face * np.exp(slope * rng.uniform(0, 0.25))[..., None] + mirrored[..., None], np.float32)


def _writing(rng: Generator, shape: tuple[int, int], height: float) -> Array:
    ink: Array = np.zeros(shape, np.uint8)
    height, font = max(height, 2.0), int(rng.integers(5))
    for y in np.arange(height * 2, shape[0] - height, height * rng.uniform(1.4, 4)):
        words = "".join(chr(letter) if letter > 96 else " " for letter in rng.integers(92, 123, rng.integers(3, 40)))
        cv2.putText(ink, words, (shape[1] // 10, int(y)), font, height / 22, (255,), 1, cv2.LINE_AA)
    return ink.astype(np.float32) / 255


def _artwork(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Array:
    style = pick(look, photo=3 * bool(album), blots=1.5, pattern=2.5, pips=2, writing=1.2, emblem=1.5)
    if style == "photo":
        photo = album.background(rng, shape)
        return photo * (paint(look.uniform(0, 360), look.uniform(0, 0.6), 1) * look.uniform(0.5, 1.5))
    face, width = _flat(shape, _ink(look)), min(shape)
    if style == "blots":
        for _ in range(3):
            blots = noise(rng, shape, max(2, width * rng.uniform(0.1, 0.5)))
            face = blend(face, any_paint(rng), np.clip(blots * 5 - 1, 0, 1))
    elif style == "pattern":
        weave = surfaces.pattern(look, shape, width * look.uniform(0.3, 1), pick(look, check=2, stripes=1, print=2))
        face = blend(face, any_paint(look), weave * look.uniform(0.3, 1))
    elif style == "writing":
        face = blend(face, _ink(look), _writing(rng, shape, width * look.uniform(0.05, 0.2)))
    else:
        colour, sides = (_ink if look.random() < 0.5 else any_paint)(rng), int(look.choice([3, 4, 5, 12]))
        radius = width * (look.uniform(0.06, 0.15) if style == "pips" else look.uniform(0.18, 0.4))
        corners = np.exp(2j * math.pi * (np.arange(sides) / sides + 0.25)) * radius
        rows, columns = (int(rng.integers(1, 5)), int(rng.integers(1, 3))) if style == "pips" else (1, 1)
        for row, column in np.ndindex(rows, columns):
            points = corners + (column + 1) / (columns + 1) * shape[1] + 1j * (row + 1) / (rows + 1) * shape[0]
            cv2.fillConvexPoly(face, np.column_stack([points.real, points.imag]).astype(np.int32), colour.tolist())
    return face


def _symbols(rng: Generator, look: Generator, shape: tuple[int, int]) -> Array:
    """A few large signs, filled or in outline, on a card that is mostly white."""
    face, count = _flat(shape, surfaces.dye(look, surfaces.WHITE) * look.uniform(0.8, 1.3)), int(rng.integers(1, 4))
    sides, colour = int(rng.choice([3, 4, 5, 16])), paint(rng.uniform(0, 360), 0.85, rng.uniform(0.2, 0.9)).tolist()
    turns, size = np.arange(sides) * 2 * math.pi / sides, shape[1] * look.uniform((0.15, 0.1), (0.4, 0.2))
    for number in range(count):
        middle = shape[1] / 2, shape[0] * (number + 1) / (count + 1)
        points = (np.column_stack([np.cos(turns), np.sin(turns)]) * size + middle).astype(np.int32)
        if sides % 2 == count % 2:
            cv2.fillConvexPoly(face, points, colour)
        cv2.polylines(face, [points], True, colour, 1 + shape[1] // 60)
    return face


def _card(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    inward = _inward(shape, shape[1] * look.uniform(0, 0.1))
    if look.random() < 0.3:
        return _lit(rng, _symbols(rng, look, shape), 0.03), _within(inward)
    face = _artwork(rng, look, album, shape) if look.random() < 0.9 else _flat(shape, _ink(look))
    if look.random() < 0.7:
        border = _flat(shape, _ink(look if look.random() < 0.6 else rng))
        face = blend(border, face, _within(inward, shape[1] * look.uniform(0.03, 0.16)))
    if look.random() < 0.3:
        face[int(shape[0] * look.uniform(0.65, 0.88)) :] = _ink(look)
    return _lit(rng, face, 0.08), _within(inward)


def _phone(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    inward = _inward(shape, shape[1] * look.uniform(0, 0.18))
    face = _flat(shape, surfaces.dye(look, surfaces.BLACK) if look.random() < 0.75 else _ink(look))
    style = pick(look, dark=5, lit=1.5, back=1.5, cased=1.5)
    if style == "lit":
        face = blend(face, _artwork(rng, look, album, shape), _within(inward, shape[1] * 0.05))
    elif style == "back":
        for lens in range(int(look.integers(1, 4))):
            place = (round(shape[1] * 0.2), round(shape[1] * 0.2 * (lens + 1)))
            cv2.circle(face, place, max(1, shape[1] // 13), (0.01, 0.01, 0.01), -1)
    elif style == "cased":
        face = blend(_flat(shape, any_paint(look)), face, _within(inward, shape[1] * 0.04))
    return _lit(rng, face, 0.1), _within(inward)


def _paper(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    """A sheet, a score pad, or a napkin that is folded or crumpled."""
    face = _flat(shape, surfaces.dye(look, surfaces.WHITE) if look.random() < 0.7 else _ink(look))
    mask, style = _inward(shape, 0), pick(look, written=3, blank=1.5, triangle=1, crumpled=1.5)
    if style == "written":
        face = blend(face, any_paint(look) * 0.3, _writing(rng, shape, shape[1] * look.uniform(0.025, 0.09)))
    elif style == "triangle":
        mask = np.minimum(mask, np.arange(shape[0])[:, None] * shape[1] / shape[0] - np.arange(shape[1]))
    elif style == "crumpled":
        face *= np.exp(-np.abs(noise(rng, shape, shape[1] * 0.25)) * rng.uniform(0.1, 0.5))[..., None]
        mask = mask - shape[1] * 0.13 * (1.2 + noise(rng, shape, shape[1] * 0.3))
    return _lit(rng, face, 0), _within(mask)


def _box(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    """Wooden or printed, perhaps with a side in view or an open top."""
    if look.random() < 0.65:
        wood = paint(look.uniform(14, 38), look.uniform(0.45, 0.8), look.uniform(0.3, 0.85))
        grain = sum(noise(look, shape, max(1, shape[1] * size), 14) for size in (0.015, 0.07))
        face = np.asarray(wood * np.exp(grain * look.uniform(0.02, 0.2))[..., None], np.float32)
    else:
        face = blend(_artwork(rng, look, album, shape), _ink(look), _writing(rng, shape, shape[1] * 0.15))
    inward = _inward(shape, shape[1] * look.uniform(0, 0.05))
    if rng.random() < 0.6:
        face[int(shape[0] * rng.uniform(0.55, 0.95)) :] *= rng.uniform(0.25, 0.8)
    if look.random() < 0.25:
        face *= 1 - _within(inward, shape[1] * 0.07)[..., None] * look.uniform(0.3, 0.8)
    return _lit(rng, face, 0.03), _within(inward)


def _board(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    """Another game's board: squares of a cushion's colours, in a grid or round a picture."""
    cells, inks = int(look.integers(3, 12)), np.array([_ink(look) for _ in range(look.integers(2, 6))])
    chequered = np.indices((cells, cells)).sum(0) % 2
    chosen = chequered if look.random() < 0.35 else rng.integers(len(inks), size=(cells, cells))
    face = cv2.resize(inks[chosen], shape[::-1], interpolation=cv2.INTER_NEAREST)
    if look.random() < 0.6:
        for axis, size in enumerate(shape):
            face.swapaxes(0, axis)[(np.arange(cells) * size / cells).astype(int)] *= 0.15
        face = blend(face, _ink(look), _writing(rng, shape, shape[1] / cells * 0.2))
    inward = _inward(shape, 0)
    if look.random() < 0.5:
        face = blend(face, _artwork(rng, look, album, shape), _within(inward, shape[1] / cells))
    return _lit(rng, face, 0.08), _within(inward)


def _dish(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    """A plate, a bowl, a mug or a glass."""
    inward, glaze = _inward(shape, shape[1] / 2), _ink(look)
    rim, slope = shape[1] * look.uniform(0.04, 0.2), np.clip(axes(rng, shape)[0] / shape[1] * 2, -1, 1)
    well = np.exp(-(((inward - rim) / (shape[1] * look.uniform(0.015, 0.06))) ** 2))
    shine = well * np.maximum(slope, 0) * 0.15
    face = glaze * np.exp(well * (slope * 0.5 - look.uniform(0.3, 1)))[..., None] + shine[..., None]
    if look.random() < 0.6:
        if look.random() < 0.4:
            filling = _artwork(rng, look, album, shape)
        else:
            filling = paint(25, look.uniform(0.3, 0.9), look.uniform(0.1, 0.7))
        face = blend(face, filling, _within(inward, rim * 1.3))
    return _lit(rng, face, 0.1), _within(inward)


def token(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    """A wooden disc or cube, often in a gem's colour."""
    hue = float(rng.choice([225, 0, 130, 55, rng.uniform(0, 360)])) + rng.normal(0, 8)
    colour = paint(hue, rng.uniform(0.55, 1), rng.uniform(0.3, 0.95)) if rng.random() < 0.8 else _ink(rng)
    inward = _inward(shape, shape[1] * (0.5 if look.random() < 0.85 else 0.05))
    edge = np.exp(-np.maximum(inward, 0) / (shape[1] * 0.05)) * look.uniform(-0.2, 0.6 if colour.min() < 0.3 else 0.1)
    return _lit(rng, colour * (1 - edge)[..., None], 0.03), _within(inward)


def _pen(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    face = _flat(shape, _ink(look))
    face[: shape[0] // 5] = any_paint(look)
    return face, _within(_inward(shape, shape[1] / 2))


def _mat(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    """Of a cushion's very shape, but of another colour or cut out of a photograph."""
    outline = surfaces.cushion_outline(look)
    outline = (outline - outline.min(0)) / np.ptp(outline, axis=0) * (np.array(shape[::-1]) - 1)
    mask = surfaces.filled(shape, outline)
    if album and look.random() < 0.5:
        face = album.background(rng, shape)
        if np.log(face + 0.03).std((0, 1)).max() > 0.45:  # a plain patch might well be a cushion
            return face, mask / np.float32(255)
    colour = paint(look.uniform(65, 290), look.uniform(0.5, 0.95), look.uniform(0.42, 0.9))
    return surfaces.fabric(rng, album, mask, colour, shape[1], int(look.integers(2**31))), mask / np.float32(255)


def _die(rng: Generator, look: Generator, album: Album, shape: tuple[int, int]) -> Sprite:
    """A cube whose corners a sphere has taken off. From close it is like a cushion, and its pips like gems."""
    wood = paint(look.uniform(-15, 30), look.uniform(0.3, 0.7), look.uniform(0.15, 0.55))
    body = _ink(look) if look.random() < 0.7 else wood
    width = min(round(shape[1] * 1.3), _LARGEST)
    spot = any_paint(look) * 0.1 if body.mean() > 0.25 else paint(42, look.uniform(0, 0.7), look.uniform(0.4, 0.95))
    corner, apart, size = look.uniform(1.36, 1.7), look.uniform(0.4, 0.58), look.uniform(0.14, 0.23)
    tilt = rng.uniform(0, 1) * (rng.random() < 0.75)
    turn = cv2.Rodrigues(np.array([0, 0, rng.uniform(0, 6.3)]))[0] @ cv2.Rodrigues(np.array([tilt, 0, 0]))[0]
    turn = (turn + 1e-4).astype(np.float32)
    across = np.linspace(-corner, corner, width, dtype=np.float32)
    x, y = np.meshgrid(across, across)
    start, ray = x[..., None] * turn[:, 0] + y[..., None] * turn[:, 1], turn[:, 2]
    enters, leaves = (-np.sign(ray) - start) / ray, (np.sign(ray) - start) / ray
    ball = np.sqrt(np.maximum(corner**2 - x * x - y * y, 0))
    flat, side = enters.max(2) > -ball, enters.argmax(2)
    depth = np.maximum(enters.max(2), -ball)
    hit = start + depth[..., None] * ray
    normal = np.where(flat[..., None], np.eye(3)[side] * -np.sign(ray), hit / corner) @ turn
    normal = cv2.GaussianBlur(normal, (0, 0), max(0.4, width * look.uniform(0, 0.03)))

    on_side = np.take_along_axis(hit, (side[..., None] + (1, 2)) % 3, 2)
    pips = np.zeros(side.shape, bool)
    for place, has in zip(_PIP_PLACES * apart, _PIPS[rng.integers(1, 7, 3)].T, strict=True):
        within = on_side - place
        here = flat & has[side] & (np.hypot(within[..., 0], within[..., 1]) < size)
        normal[here, :2] -= within[here] / size * look.uniform(0, 0.7)
        pips |= here
    lamp = np.array([*rng.uniform(-0.8, 0.8, 2), -0.8]) / 1.1
    shade = look.uniform(0.15, 0.8) + np.maximum(normal @ lamp, 0) * look.uniform(0.3, 0.9)
    glint = np.exp(-((normal[..., :2] - rng.uniform(-0.8, 0.8, 2)) ** 2).sum(2) / look.uniform(0.15, 0.6) ** 2)
    shine = glint * look.uniform(0, 0.35) * (1 + pips * look.uniform(0, 3))
    if body.mean() > spot.mean():  # a pip that shone grey all over would be a diamond on white cloth
        shine = np.where(pips, shine * glint**3 * 0.25, shine)
    face = np.where(pips[..., None], spot, body) * shade[..., None] + shine[..., None]
    mask = (depth < np.minimum(leaves.min(2), ball)).astype(np.float32)
    soft = max(0.5, width * rng.uniform(0, 0.012))
    return cv2.GaussianBlur(face.astype(np.float32), (0, 0), soft), cv2.GaussianBlur(mask, (0, 0), 0.5)


def lay(picture: Array, thing: Array, mask: Array, shift: Array, depth: float) -> None:
    """Lays `thing` on the picture where the mask is, over its own shadow."""
    share = mask.astype(np.float32) / 255
    if depth > 0:
        moved = cv2.warpAffine(share, np.array([[1, 0, shift[0]], [0, 1, shift[1]]]), mask.shape[::-1])
        soft = 2 * int(math.hypot(*shift)) + 3
        picture *= (1 - depth * cv2.blur(moved, (soft, soft)))[..., None]
    picture[:] = blend(picture, thing, share)


def put(picture: Array, sprite: Sprite, place: Array, turn: Array, shift: Array, depth: float) -> Array:
    """Lays its middle at `place`, and returns its mask. `turn` is the 2×2 map from its own axes to the picture's."""
    face, share = sprite
    half = np.array(share.shape[::-1]) / 2
    reach = np.abs(turn) @ half + 2 * np.abs(shift).sum() + 3
    left, top = np.maximum(place - reach, 0).astype(int)
    window = np.s_[top : max(0, int(place[1] + reach[1])), left : max(0, int(place[0] + reach[0]))]
    patch, whole = picture[window], np.zeros(picture.shape[:2], np.uint8)
    if min(patch.shape[:2]) > 1:
        move, size = np.column_stack([turn, place - (left, top) - turn @ (half - 0.5)]), patch.shape[1::-1]
        whole[window] = cv2.warpAffine(share, move, size) * 255
        lay(patch, cv2.warpAffine(face, move, size, borderMode=cv2.BORDER_REPLICATE), whole[window], shift, depth)
    return whole


def turned(degrees: float, zoom: float = 1) -> Array:
    return np.asarray(cv2.getRotationMatrix2D((0, 0), degrees, zoom)[:, :2])


def hand(rng: Generator, album: Album, picture: Array, place: Array, side: float) -> Array:
    """Lays a hand or some fingers, reaching to `place`, and returns the mask."""
    if not album or rng.random() < 0.55:
        return _drawn_hand(rng, picture, place, side)
    face, mask = album.hand(rng)
    face = face * paint(rng.uniform(10, 30), rng.uniform(0, 0.3), rng.uniform(0.55, 1)) * rng.uniform(1, 2.2)
    if rng.random() < 0.5:
        face[int(rng.integers(190, 300)) :] = any_paint(rng)
    turn = turned(rng.uniform(0, 360), side * rng.uniform(0.9, 2.2) / 170)
    middle = place + turn @ (0, rng.uniform(110, 200))
    sprite = face.astype(np.float32), mask / np.float32(255)
    return put(picture, sprite, middle, turn, rng.normal(0, side * 0.06, 2), rng.uniform(0, 0.6))


def _drawn_hand(rng: Generator, picture: Array, place: Array, side: float) -> Array:
    mask, size, turn = np.zeros(picture.shape[:2], np.uint8), side * rng.uniform(0.4, 1.1), rng.uniform(0, 2 * math.pi)

    def limb(start: Array, angle: float, length: float, width: float) -> None:
        end = start + size * length * np.array([math.cos(angle), math.sin(angle)])
        cv2.line(mask, start.astype(int).tolist(), end.astype(int).tolist(), (255,), max(2, int(size * width)), 16)

    forward, sideways = np.array([math.cos(turn), math.sin(turn)]), np.array([-math.sin(turn), math.cos(turn)])
    palm, spread = place - forward * size * rng.uniform(0.1, 0.9), rng.uniform(0, 0.25)
    limb(palm, turn + math.pi, rng.uniform(0.1, 0.4), rng.uniform(0.6, 0.85))
    if rng.random() < 0.8:
        limb(palm, turn + math.pi + rng.normal(0, 0.15), 5, rng.uniform(0.45, 0.65))
    for finger in (-1.5, -0.5, 0.5, 1.5):
        if rng.random() < 0.85:
            limb(palm + sideways * size * 0.19 * finger, turn + finger * spread, rng.uniform(0.6, 1.05), 0.17)
    limb(palm - forward * size * 0.2, turn + rng.choice([-1, 1]) * rng.uniform(0.6, 1.1), 0.75, 0.2)
    skin = paint(rng.uniform(10, 32), rng.uniform(0.2, 0.65), rng.uniform(0.28, 0.98))
    roundness = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (size * 0.09), 1) ** 0.5
    shading = (roundness - 1) * max(0, rng.uniform(-0.3, 1))
    shading += noise(rng, mask.shape, max(2, size * 0.15)) * rng.uniform(0, 0.1)
    lay(picture, skin * np.exp(shading)[..., None], mask, rng.normal(0, size * 0.06, 2), rng.uniform(-0.2, 0.6))
    return mask


def crumbs(rng: Generator, picture: Array, radius: float) -> None:
    """Crumbs, lint and threads, all much smaller or thinner than a gem of this radius."""
    height, width = picture.shape[:2]
    for _ in range(int(rng.integers(1, 12))):
        place = rng.uniform(0, 1, 2) * (width, height)
        colour = paint(rng.uniform(20, 50), rng.uniform(0, 0.7), rng.uniform(0.3, 0.95)).tolist()
        if rng.random() < 0.8:
            points = place + rng.normal(0, min(radius, 10) * rng.uniform(0.04, 0.2), (5, 2))
            cv2.fillConvexPoly(picture, cv2.convexHull(points.astype(np.int32)), colour)
        else:
            points = place + np.cumsum(rng.normal(rng.normal(0, 0.4, 2), 0.25, (5, 2)) * radius, 0)
            cv2.polylines(picture, [points.astype(np.int32)], False, colour)
