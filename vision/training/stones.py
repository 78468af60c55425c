"""A set of gems, the room that lights it, and how the gems are drawn onto the cloth."""

import math
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.training import cuts, tracer
from vision.training.draws import any_paint, log_uniform, noise, paint, pick

DIAMOND, SAPPHIRE, RUBY, DISC = range(4)
LARGEST_PIECE = 15  # a disc of a larger radius is nothing that a gem could be mistaken for


@dataclass
class Stone:
    kind: int
    x: float
    y: float
    radius: float
    heaped: bool = False


class Room:
    """Where the light comes from, and how steeply the camera looks at the table."""

    def __init__(self, rng: Generator) -> None:
        tilt = rng.uniform(0, 0.65) if rng.random() < 0.8 else rng.uniform(0.6, 1.08)
        turn = rng.uniform(0, 2 * math.pi)
        self.lean = np.array([math.cos(turn), math.sin(turn)])
        self.squash = np.eye(2) - (1 - math.cos(tilt)) * np.outer(self.lean, self.lean)
        basis = cv2.Rodrigues(np.array([-self.lean[1], self.lean[0], 0]) * tilt)[0].T
        lamp = rng.uniform(-0.6, 0.6, 2)
        toward_lamp = np.array([*lamp, math.sqrt(1 - lamp @ lamp)]) @ basis
        self.frame = np.vstack([basis, toward_lamp])
        self.shadow_shift = -toward_lamp[:2] * rng.uniform(0.3, 2.2) - basis[2, :2] * 0.4
        self.shadow_depth = rng.uniform(0, 0.7) * (rng.random() < 0.9)
        self.sky = _sky(rng, lamp)


def _sky(rng: Generator, lamp: Array) -> Array:
    """The upper half of the room, seen from the table and scaled to light it with one unit."""
    shape = (40, 40)
    walls = noise(rng, shape, rng.uniform(6, 18)) * rng.uniform(0.2, 1.1) + noise(rng, shape, 2.5) * rng.uniform(0, 0.7)
    hues = np.dstack([noise(rng, shape, 9) for _ in range(3)]) * rng.uniform(0, 0.16)
    warmth = noise(rng, shape, 12)[..., None] * np.array([-1, 0, 1]) * rng.uniform(0, 0.3)
    even = rng.random() < 0.25  # under a plain ceiling, a stone's facets hardly show
    sky = np.exp((walls[..., None] + hues + warmth) * (rng.uniform(0, 0.4) if even else 1)).astype(np.float32)
    sky /= sky.mean()
    for number in range(int(rng.integers(0, 2 if even else 5))):
        place = (lamp if number == 0 else rng.uniform(-0.8, 0.8, 2)) * 20 + 20
        size = int(rng.integers(1, 6))
        power = min(log_uniform(rng, 0.1, 4) * 400 / size**2, 200)
        cv2.circle(sky, (int(place[1]), int(place[0])), size, (power * rng.uniform(0.6, 1.2), power, power), -1)
    return np.asarray(sky / sky[5:35, 5:35].mean(), np.float32)


def _light_tent(rng: Generator) -> Array:
    """A catalogue's light: broad white panels with dark gaps between them."""
    panels = np.clip(noise(rng, (40, 40), rng.uniform(4, 12)) * 2 + rng.uniform(0, 2), rng.uniform(0, 0.3), 1.5)
    return np.repeat(panels[..., None], 3, 2).astype(np.float32)


def any_tint(rng: Generator, kind: int) -> Array:
    if kind == DIAMOND:
        return paint(rng.uniform(0, 360), rng.uniform(0, 0.07) if rng.random() < 0.4 else 0, rng.uniform(0.93, 1))
    hue = rng.triangular(194, 222, 252) if kind == SAPPHIRE else rng.triangular(326, 354, 368)
    return paint(hue, rng.triangular(0.38, 0.8, 0.97), rng.triangular(0.42, 0.9, 1))


def _natural_tint(rng: Generator, kind: int) -> Array:
    """Mined stones vary more than plastic ones: straw diamonds, inky or pale sapphires, purplish rubies."""
    if kind == DIAMOND:
        hue, most = (rng.uniform(30, 70), 0.22) if rng.random() < 0.6 else (rng.uniform(190, 240), 0.09)
        return paint(hue, rng.uniform(0, most), rng.uniform(0.9, 1))
    if kind == SAPPHIRE:
        return paint(rng.triangular(198, 225, 250), rng.triangular(0.28, 0.8, 1), rng.triangular(0.1, 0.55, 1))
    return paint(rng.triangular(308, 340, 368), rng.triangular(0.42, 0.85, 1), rng.triangular(0.25, 0.7, 1))


@dataclass
class GemSet:
    """What one box's gems have in common. A `jeweller` set is of odd stones, each lit as in a catalogue."""

    jeweller: bool
    mixed: bool
    shapes: list[Array]
    tints: list[Array]
    sizes: list[float]
    index: float
    milk: float
    skin: float
    gain: float
    poses: dict[str, float] = field(default_factory=dict)
    strange: bool = False


def any_set(rng: Generator) -> GemSet:
    jeweller = rng.random() < 0.3
    mixed = jeweller or rng.random() < 0.2
    shapes = [cuts.facets(rng, cuts.any_cut(rng)) for _ in range(4 if mixed else 1)]
    graded = rng.random() < 0.65
    return GemSet(
        jeweller=jeweller,
        mixed=mixed,
        shapes=shapes,
        tints=[any_tint(rng, kind) for kind in (DIAMOND, SAPPHIRE, RUBY)],
        sizes=[1, rng.uniform(1, 1.25), rng.uniform(1.1, 1.5)] if graded else [1, *rng.uniform(0.85, 1.15, 2)],
        index=rng.uniform(1.42, 1.8) if rng.random() < 0.7 else rng.uniform(1.8, 2.42),
        milk=rng.uniform(0, 0.35) if rng.random() < 0.2 else 0,
        skin=rng.uniform(0.5, 1) if rng.random() < 0.5 else 0,
        gain=rng.uniform(0.5, 1.25),
        poses={"side": rng.uniform(0.3, 2), "table": rng.uniform(0.2, 1.4), "up": rng.uniform(0, 0.7)},
    )


def strange_set(rng: Generator) -> GemSet:
    """Amber, green and violet. They are gems all the same, and are to be counted as the nearest kind, with a doubt."""
    hues = rng.uniform((35, 110, 276), (70, 178, 296))
    tints = [paint(hue, rng.uniform(0.62, 0.95), rng.uniform(0.6, 1)) for hue in hues]
    return replace(any_set(rng), jeweller=False, mixed=False, tints=tints, strange=True)


def draw(rng: Generator, picture: Array, stones: list[Stone], gems: GemSet, room: Room, rays: int) -> None:
    """Draws the stones with their shadows, and moves each one's centre and radius to those of its silhouette."""
    if not stones:
        return
    stones.sort(key=lambda stone: (stone.heaped, -(stone.x * room.lean[0] + stone.y * room.lean[1])))
    rows = np.array([_material(rng, stone, gems) for stone in stones])
    lit = picture.copy()
    cloth = _cast_shadows(rng, picture, rows, room)
    fringe, dull = gems.jeweller and rng.random() < 0.45, rng.random() < 0.5
    skies = [_light_tent(rng) for _ in range(3 if gems.jeweller else 0)]
    for number, stone in enumerate(stones):
        shape, pose, sky = gems.shapes[rng.integers(len(gems.shapes))], pick(rng, **gems.poses), room.sky
        if stone.kind == DISC:
            shape, pose = cuts.facets(rng, pick(rng, disc=6, cube=1)), "up"
        elif rows[number, tracer.SMOOTH] > 0.5:
            shape, pose = cuts.facets(rng, "smooth"), "up"
        elif gems.jeweller:
            pose = pick(rng, up=6, side=1)
            sky = skies[int(rng.integers(len(skies)))]
        planes, rest = _posed(rng, shape, pose, room, face_on=gems.jeweller and stone.kind != DISC)
        samples = rays if stone.radius < 8 * rays else max(1, rays - 1)
        if fringe and stone.kind != DISC and rng.random() < 0.7:
            _girdle(rng, picture, planes, rows[number], room)
        stone.x, stone.y, stone.radius = tracer.trace(
            picture, cloth, planes, rest, rows, number, room.frame, sky, samples
        )
        if gems.jeweller and stone.kind != DISC:
            _mottle(rng, picture, stone)
        elif dull and stone.kind == DIAMOND and pose == "table":
            _dull(rng, picture, stone, lit)


def _material(rng: Generator, stone: Stone, gems: GemSet) -> Array:
    row = np.zeros(tracer.COLUMNS)
    row[: tracer.TINT] = stone.x, stone.y, stone.radius, gems.index, gems.milk, 1, 0, gems.gain, -1, gems.skin
    if stone.kind == DISC:
        row[tracer.TINT :] = _disc_paint(rng, stone.radius)
        row[[tracer.MILK, tracer.GLOSS, tracer.SKIN, tracer.INDEX]] = 1, rng.uniform(0, 0.25), 0, 1.5
        return row
    row[tracer.TINT :] = any_tint(rng, stone.kind) if gems.mixed else gems.tints[stone.kind] ** rng.uniform(0.9, 1.1)
    if gems.jeweller:
        cloudy = rng.random() < (0.25 if stone.kind == DIAMOND else 0.5)
        row[tracer.TINT :], row[tracer.GLOSS] = _natural_tint(rng, stone.kind), rng.uniform(0.25, 1.6)
        row[tracer.INDEX] = rng.uniform(1.5, 2.42 if stone.kind == DIAMOND else 1.8)
        row[tracer.MILK] = rng.uniform(0.1, 0.75) if cloudy else 0
        row[[tracer.BACKING, tracer.GAIN, tracer.SKIN]] = rng.uniform(0.05, 1), log_uniform(rng, 0.5, 1.8), rng.random()
        if stone.kind == DIAMOND:
            row[tracer.GAIN] = log_uniform(rng, 0.7, 2.2)
        else:
            row[tracer.SKIN] *= rng.random() < 0.5
        if rng.random() < (0.04 if stone.kind == DIAMOND else 0.15):
            row[[tracer.SMOOTH, tracer.GLOSS, tracer.SKIN]] = 0.7, rng.uniform(0.2, 0.6), 0
    return row


def _disc_paint(rng: Generator, radius: float) -> Array:
    """Often a gem's colour. No small disc is grey, for that is just how a diamond looks when it lies face down."""
    look = pick(rng, white=2.5, gem=3, other=4, black=0.5)
    if look == "white":
        return any_tint(rng, DIAMOND) * np.float32(rng.uniform(0.85 if radius < LARGEST_PIECE else 0.5, 1.1))
    if look == "gem":
        return any_tint(rng, int(rng.choice([SAPPHIRE, RUBY]))) * np.float32(rng.uniform(0.5, 1.1))
    if radius >= LARGEST_PIECE:
        return any_paint(rng)
    value = rng.uniform(0.06, 0.2) if look == "black" else rng.uniform(0.3, 0.95)
    return paint(rng.uniform(0, 360), rng.uniform(0.5, 0.95), value)


def _posed(rng: Generator, shape: Array, pose: str, room: Room, *, face_on: bool) -> tuple[Array, float]:
    """The shape's planes as the camera sees them, and how high its centre rests."""
    rest = 0.5
    if pose == "up":
        tip = np.array([*rng.normal(0, 0.07, 2), 0])
    else:
        below = np.flatnonzero(shape[:, 2] < -0.3)
        *normal, rest = shape[0 if pose == "table" else below[rng.integers(len(below))]].tolist()
        axis = np.array([-normal[1] + 1e-6, normal[0], 0])
        tip = axis / math.hypot(axis[0], axis[1]) * math.acos(max(-1, min(1, -normal[2])))
    turn = cv2.Rodrigues(np.array([0, 0, rng.uniform(0, 2 * math.pi)]))[0] @ cv2.Rodrigues(tip)[0]
    planes = np.array(shape.T, order="C")
    planes[:3] = (turn if face_on else room.frame[:3].T @ turn) @ planes[:3]
    return planes, rest


def _cast_shadows(rng: Generator, picture: Array, rows: Array, room: Room) -> Array:
    """Shades the picture around the stones. Returns the cloth as it looks through them, darker beneath."""
    shade, beneath = np.ones_like(picture), np.ones(picture.shape[:2], np.float32)
    dark, glow, caustics = rng.uniform(0.15, 1), rng.uniform(0, 1.0) * (rng.random() < 0.6), rng.random() < 0.25
    for row in rows:
        radius, clear = row[tracer.RADIUS], 1 - row[tracer.MILK]
        place = row[:2] + room.shadow_shift * radius
        colour = 1 - room.shadow_depth * (1 - glow * clear * row[tracer.TINT :])
        cv2.circle(shade, (int(place[0] * 8), int(place[1] * 8)), int(radius * 7), colour.tolist(), -1, shift=3)
        if caustics:
            spot = (place + (room.shadow_shift * 0.6 + rng.normal(0, 0.25, 2)) * radius) * 8
            colour = 1 + clear * row[tracer.TINT :] * rng.uniform(0, 1.2)
            cv2.circle(shade, (int(spot[0]), int(spot[1])), int(radius * 2.5), colour.tolist(), -1, shift=3)
        cv2.circle(beneath, (int(row[0]), int(row[1])), int(radius * 1.1), (dark,), -1)
    typical = float(rows[:, tracer.RADIUS].mean())
    picture *= cv2.GaussianBlur(shade, (0, 0), typical * rng.uniform(0.08, 0.4))
    return np.asarray(picture * cv2.GaussianBlur(beneath, (0, 0), typical * 0.25)[..., None])


def _girdle(rng: Generator, picture: Array, planes: Array, stone: Array, room: Room) -> None:
    """A pale line around a stone: the same shape drawn a little larger, and matt, beneath it."""
    row = stone.copy()
    row[tracer.RADIUS] += rng.uniform(0.2, 0.7)
    if rng.random() < 0.4:  # wider on one side, where the lamp catches it
        row[:2] += rng.normal(0, 0.1, 2) * row[tracer.RADIUS]
    row[tracer.MILK], row[tracer.GLOSS], row[tracer.TINT :] = 1, 0, rng.uniform(0.15, 0.8)
    tracer.trace(picture, picture, planes, 0.5, row[None], 0, room.frame, room.sky, 2)


def _mottle(rng: Generator, picture: Array, stone: Stone) -> None:
    """Inclusions, and the finer facets of a real stone."""
    patch, inside = _middle(picture, stone, 0.9)
    if patch.size:
        patch *= np.exp(noise(rng, patch.shape, rng.uniform(1, 4)) * inside * rng.uniform(0, 0.45))[..., None]


def _dull(rng: Generator, picture: Array, stone: Stone, lit: Array) -> None:
    """Face down, all of a pavilion's facets may show the same cloth. On white, only a dark girdle is left to see."""
    whole, within = _middle(picture, stone, 1)
    if not within.any():
        return
    cloth = np.median(_middle(lit, stone, 1)[0][within], 0)
    face = np.median(whole[within], 0)
    if cloth.min() > 0.3:
        face = cloth * rng.uniform(0.35, 1)
        whole[within] += (face * rng.uniform(0.15, 0.65) - whole[within]) * rng.uniform(0.4, 0.9)
    patch, inside = _middle(picture, stone, rng.uniform(0.72, 0.92))
    patch[inside] += (face - patch[inside]) * rng.uniform(0.6, 1)


def _middle(picture: Array, stone: Stone, share: float) -> tuple[Array, Array]:
    """A view of the picture around the stone, and which of its pixels lie within that share of the radius."""
    reach = stone.radius * share
    top, left = max(0, int(stone.y - reach)), max(0, int(stone.x - reach))
    patch = picture[top : max(0, int(stone.y + reach) + 1), left : max(0, int(stone.x + reach) + 1)]
    y, x = np.ogrid[top : top + patch.shape[0], left : left + patch.shape[1]]
    return patch, (x - stone.x) ** 2 + (y - stone.y) ** 2 < reach**2
