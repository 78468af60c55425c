"""A set of gems, their shapes, the room that lights them, and how they are drawn onto the cloth."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.training import tracer
from vision.training.draws import any_paint, log_uniform, noise, paint, pick

DIAMOND, SAPPHIRE, RUBY, DISC, STUD = range(5)
LARGEST_PIECE = 15  # a disc of a larger radius is nothing that a gem could be mistaken for
_DOME = np.hypot(*np.ogrid[-19.5:20, -19.5:20]) < 19.5  # the part of a sky's square that is sky
_LIGHT_RAYS = 26  # for a stone's shadow, times the square of its radius

Reach = Callable[[Array], Array]


@dataclass
class Stone:
    """Where it rests, and once it is drawn, its silhouette."""

    kind: int
    x: float
    y: float
    radius: float
    heaped: bool = False
    hidden: float = 0  # the share of it that lies behind others


class Room:
    """Where the light comes from, and how steeply the camera looks at the table."""

    def __init__(self, rng: Generator, tilt: float | None = None) -> None:
        """`tilt` is how far the camera is from overhead, in radians."""
        if tilt is None:
            tilt = rng.uniform(0, 0.7) if rng.random() < 0.5 else rng.triangular(0.55, 0.87, 1.15)
        self.tilt, turn = tilt, rng.uniform(0, 2 * math.pi)
        self.lean = np.array([math.cos(turn), math.sin(turn)])  # which way the far side lies in the picture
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
    if rng.random() < 0.15:  # daylight from a window, in which a diamond is bluish
        warmth = warmth + np.array([1, 0, -1]) * np.maximum(noise(rng, shape, 14), 0)[..., None] * rng.uniform(0, 0.6)
    even = rng.random() < 0.25  # under a plain ceiling, a stone's facets hardly show
    sky = np.exp((walls[..., None] + hues + warmth) * (rng.uniform(0, 0.4) if even else 1)).astype(np.float32)
    sky /= sky.mean()
    for number in range(int(rng.integers(0, 2 if even else 5))):
        place = (lamp if number == 0 else rng.uniform(-0.8, 0.8, 2)) * 20 + 20
        size = int(rng.integers(1, 6))
        power = min(log_uniform(rng, 0.1, 4) * 400 / size**2, 200)
        cv2.circle(sky, (int(place[1]), int(place[0])), size, (power * rng.uniform(0.6, 1.2), power, power), -1)
    return np.asarray(sky / sky[_DOME].mean(), np.float32)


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


def any_set(rng: Generator, room: Room) -> GemSet:
    jeweller = rng.random() < (0.38 if room.tilt < 0.7 else 0.04)
    mixed = jeweller or rng.random() < 0.2
    shapes = [facets(rng, _any_cut(rng)) for _ in range(4 if mixed else 1)]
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
        gain=rng.uniform(0.55, 1.25) if rng.random() < 0.5 else 1,
        poses={"side": rng.uniform(0.3, 2), "table": rng.uniform(0.2, 1.4), "up": rng.uniform(0, 0.7)},
    )


def strange_set(rng: Generator, room: Room) -> GemSet:
    """Amber, green and violet. They are gems all the same, and are to be counted as the nearest kind, with a doubt."""
    hues = rng.uniform((35, 110, 276), (70, 178, 296))
    tints = [paint(hue, rng.uniform(0.62, 0.95), rng.uniform(0.6, 1)) for hue in hues]
    return replace(any_set(rng, room), jeweller=False, mixed=False, tints=tints, strange=True)


def draw(rng: Generator, picture: Array, stones: list[Stone], gems: GemSet, room: Room, rays: int) -> None:
    """Draws the stones with their shadows, and moves each one's centre and radius to those of its silhouette."""
    if not stones:
        return
    stones.sort(key=lambda stone: (stone.heaped, -(stone.x * room.lean[0] + stone.y * room.lean[1])))
    metal = paint(rng.uniform(35, 50), rng.choice([0.03, rng.uniform(0.25, 0.7)]), rng.uniform(0.7, 1)), rng.random()
    rows = np.array([_metal(stone, *metal) if stone.kind == STUD else _material(rng, stone, gems) for stone in stones])
    poses = [_pose(rng, stone, row, gems) for stone, row in zip(stones, rows, strict=True)]
    planes = _stood(rng, stones, rows, poses, room, face_on=gems.jeweller)
    lit = picture.copy()
    picture *= _shade(rng, picture.shape, planes, rows, room)
    cloth, fringe, dull = picture.copy(), gems.jeweller and rng.random() < 0.45, rng.random() < 0.35
    skies = [_light_tent(rng) for _ in range(3)] if gems.jeweller else [room.sky]
    for number, stone in enumerate(stones):
        sky = skies[int(rng.integers(len(skies)))] if stone.kind < DISC else room.sky
        if fringe and stone.kind < DISC and rng.random() < 0.7:
            _girdle(rng, picture, planes[number], rows[number], room)
        stone.x, stone.y, stone.radius, stone.hidden = tracer.trace(
            picture, planes, rows, number, (room.frame, sky, cloth), rays if stone.radius < 6 * rays else rays - 1
        )
        if gems.jeweller and stone.kind < DISC:
            _mottle(rng, picture, stone)
        elif dull and stone.kind == DIAMOND and poses[number][1] == "table" and room.tilt < 0.7:
            _dull(rng, picture, stone, lit)


def _pose(rng: Generator, stone: Stone, row: Array, gems: GemSet) -> tuple[Array, str]:
    """Its shape, and what it rests on."""
    if stone.kind == DISC:
        return facets(rng, pick(rng, disc=6, cube=1)), "flat"
    if row[tracer.SMOOTH] > 0.5:
        return facets(np.random.default_rng(0) if stone.kind == STUD else rng, "smooth"), "flat"
    shape = gems.shapes[rng.integers(len(gems.shapes))]
    return shape, pick(rng, up=6, side=1) if gems.jeweller else pick(rng, **gems.poses)


def _metal(stone: Stone, colour: Array, shine: float) -> Array:
    row = np.zeros(tracer.COLUMNS)
    row[tracer.RADIUS :] = stone.radius, 3 + 15 * shine, 0.7 - 0.6 * shine, 1, 0.9, 0, -1, 1, *colour
    return row


def _material(rng: Generator, stone: Stone, gems: GemSet) -> Array:
    row = np.zeros(tracer.COLUMNS)
    row[tracer.RADIUS : tracer.TINT] = stone.radius, gems.index, gems.milk, 1, 0, gems.gain, -1, gems.skin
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


def _stood(
    rng: Generator, stones: list[Stone], rows: Array, poses: list[tuple[Array, str]], room: Room, *, face_on: bool
) -> Array:
    """The stones' planes as the camera sees them. Their rows get their centres, above where they rest."""
    planes, up = np.zeros((len(stones), 4, max(len(shape) for shape, _ in poses)), np.float32), room.frame[2]
    planes[:, 3] = 1e6
    for own, row, stone, (shape, pose) in zip(planes, rows, stones, poses, strict=True):
        if pose in ("up", "flat"):
            tip = np.array([*rng.normal(0, 0.07 * (pose == "up"), 2), 0])
            rest = 0.5 if pose == "up" else shape[shape[:, 2].argmin(), 3]
        else:
            below = np.flatnonzero(shape[:, 2] < -0.3)
            *normal, rest = shape[0 if pose == "table" else below[rng.integers(len(below))]].tolist()
            axis = np.array([-normal[1] + 1e-6, normal[0], 0])
            tip = axis / math.hypot(axis[0], axis[1]) * math.acos(max(-1, min(1, -normal[2])))
        turn = cv2.Rodrigues(np.array([0, 0, rng.uniform(0, 2 * math.pi)]))[0] @ cv2.Rodrigues(tip)[0]
        own[:3, : len(shape)] = (turn if face_on and stone.kind < DISC else room.frame[:3].T @ turn) @ shape[:, :3].T
        own[3, : len(shape)] = shape[:, 3] * stone.radius
        foot = np.array([stone.x, stone.y, -(stone.x * up[0] + stone.y * up[1]) / up[2]])
        row[: tracer.RADIUS] = foot + up * stone.radius * (rest + stone.heaped * rng.uniform(0.4, 1.1))
    return planes


def _shade(rng: Generator, shape: tuple[int, ...], planes: Array, rows: Array, room: Room) -> Array:
    """The share of the room's light that reaches each pixel of the table, past the stones and through them."""
    power, radius = room.sky.mean(2) * _DOME, float(np.median(rows[:, tracer.RADIUS]))
    count = min(round(_LIGHT_RAYS * radius**2), 4000) + 50
    cells = np.searchsorted(np.cumsum(power), (np.arange(count) + rng.random()) / count * power.sum())
    row, column = np.unravel_index(np.minimum(cells, power.size - 1), power.shape)
    level = (np.column_stack([row, column]) + rng.random((count, 2))) / 20 - 1
    ways = np.column_stack([level, np.sqrt(np.maximum(1 - (level**2).sum(1), 0.02))]) @ room.frame[:3]
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    across = np.cross(ways, rng.normal(size=ways.shape))
    across *= np.sqrt(rng.random((count, 1))) / np.linalg.norm(across, axis=1, keepdims=True)
    colours = room.sky[row, column] / room.sky[row, column].mean(1, keepdims=True)
    change = np.zeros(shape, np.float32)
    if room.shadow_depth:
        caustics, seed = min(1, rng.uniform(0.2, 1.5)), int(rng.integers(2**31))
        tracer.cast(change, planes, rows, room.frame, np.hstack([ways, colours, across]), caustics, seed)
    soft = cv2.GaussianBlur(change, (0, 0), radius * rng.uniform(0.1, 0.25))
    return np.asarray(np.clip(1 + soft * min(1, 2.5 * room.shadow_depth), 0.08, 3))


def _girdle(rng: Generator, picture: Array, planes: Array, stone: Array, room: Room) -> None:
    """A pale line around a stone: the same shape drawn a little larger, and matt, beneath it."""
    row, larger = stone.copy(), planes.copy()
    row[tracer.RADIUS] += rng.uniform(0.2, 0.7)
    larger[3] *= row[tracer.RADIUS] / stone[tracer.RADIUS]
    if rng.random() < 0.4:  # wider on one side, where the lamp catches it
        row[:2] += rng.normal(0, 0.1, 2) * row[tracer.RADIUS]
    row[tracer.MILK], row[tracer.GLOSS], row[tracer.TINT :] = 1, 0, rng.uniform(0.15, 0.8)
    tracer.trace(picture, larger[None], row[None], 0, (room.frame, room.sky, picture), 2)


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


def _any_cut(rng: Generator) -> str:
    return pick(rng, brilliant=5, single=3, oval=2, pear=2, step=2, square=1, trillion=0.5, rough=2.5, bead=1, rose=0.7)


def facets(rng: Generator, cut: str) -> Array:
    """The planes round a convex gem of about unit radius, as rows of (nx, ny, nz, distance). Its table is first."""
    if cut == "rough":
        return _rough(rng)
    if cut in ("bead", "rose", "smooth"):
        return _ball(rng, int(rng.integers(20, 60)) if cut != "smooth" else 70, flat_back=cut != "bead")
    if cut in ("disc", "cube"):
        sides = 28 if cut == "disc" else 4
        half = rng.uniform(0.12, 0.38) if cut == "disc" else 0.75
        around = np.arange(sides) * 2 * math.pi / sides
        wall = np.stack([np.cos(around), np.sin(around), 0 * around, 0 * around + (1 if sides > 4 else half)], 1)
        return _unit(np.vstack([[0, 0, 1, half], [0, 0, -1, half], wall]))
    planes = _faceted(rng, cut)
    if cut == "oval" or (cut in ("step", "square") and rng.random() < 0.6):
        planes[:, :2] *= np.array([1, -1]) * rng.uniform(0.05, 0.27) + 1
    return _unit(planes)


def _reach(rng: Generator, cut: str) -> Reach:
    """How far the girdle reaches in each direction."""
    if cut == "pear":
        tip = rng.uniform(1.15, 1.45)
        if rng.random() < 0.3:  # a marquise has two tips
            waist = rng.uniform(0.52, 0.75)
            return lambda turn: np.maximum(waist, tip * np.abs(np.cos(turn)))
        return lambda turn: np.maximum(0.85 - 0.25 * np.cos(turn), tip * np.cos(turn))
    if cut == "trillion":
        sharpness = rng.uniform(0.08, 0.3)
        return lambda turn: 0.95 + sharpness * np.cos(3 * turn)
    if cut in ("step", "square"):
        corner = rng.uniform(0.1, 0.41) if cut == "square" else rng.uniform(0, 0.28)
        return lambda turn: 0.86 * (1 + corner * np.abs(np.sin(2 * turn)))
    return np.ones_like


def _faceted(rng: Generator, cut: str) -> Array:
    reach = _reach(rng, cut)
    mains = {"trillion": 6, "single": int(rng.choice([6, 8, 8, 8, 10, 12]))}.get(cut, 8)
    crown, pavilion = math.tan(rng.uniform(0.5, 0.8)), math.tan(rng.uniform(0.64, 0.87))
    table, girdle = rng.uniform(0.45, 0.7), rng.uniform(0.01, 0.07)
    top = girdle + (1 - table) * crown

    def ring(count: int, phase: float, slope: float, through: float, height: float, up: int) -> Array:
        turn = (np.arange(count) + phase) * 2 * math.pi / count
        lean = slope / reach(turn)
        level = np.ones(count)
        return np.stack([lean * np.cos(turn), lean * np.sin(turn), up * level, (slope * through + height) * level], 1)

    rings = [ring(mains, 0, crown, 1, girdle, 1), ring(mains, 0, pavilion, 1, girdle, -1)]
    if cut == "single":
        rings.append(ring(mains, 0, 1, 1, 0, 0))
    elif cut == "step":
        rings += [
            ring(8, 0, 1, 1, 0, 0),
            ring(8, 0, crown * 0.6, table - 0.1, top, 1),
            ring(8, 0, pavilion * 0.7, 0.6, girdle + 0.4 * pavilion, -1),
        ]
    else:
        rings += [
            ring(2 * mains, 0.5, 1, 0.98, 0, 0),
            ring(2 * mains, 0.5, crown * 1.25, 0.98, girdle, 1),
            ring(mains, 0.5, crown * 0.6, table * 0.92, top, 1),
            ring(2 * mains, 0.5, pavilion * 1.05, 0.98, girdle, -1),
        ]
    planes = np.vstack([[0, 0, 1, top], *rings])
    planes[:, 3] += planes[:, 2] * 0.15  # brings the origin to the middle of the stone
    return planes


def _spread(count: int) -> Array:
    """Directions spread evenly over a sphere, from the top down."""
    z = 1 - (2 * np.arange(count) + 1) / count
    turn = np.arange(count) * 2.39996
    return np.stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z], 1)


def _rough(rng: Generator) -> Array:
    count = int(rng.integers(12, 34))
    normals = _spread(count) + rng.normal(0, 0.17, (count, 3))
    planes = _unit(np.hstack([normals, np.ones((count, 1))]))
    planes[:, 3] = rng.uniform(0.72, 0.98, count)
    planes[:, :3] *= [rng.uniform(0.82, 1), rng.uniform(1, 1.15), rng.uniform(1, 1.4)]
    return _unit(planes)


def _ball(rng: Generator, count: int, *, flat_back: bool) -> Array:
    planes = np.hstack([_spread(count), np.full((count, 1), 0.95)])
    if flat_back:
        planes[:, :3] *= [rng.uniform(0.8, 1), rng.uniform(1, 1.2), rng.uniform(1, 1.7)]
        planes = np.vstack([planes[planes[:, 2] > -0.3], [0, 0, -1, 0.15]])
    return _unit(planes)


def _unit(planes: Array) -> Array:
    return np.asarray(planes / np.linalg.norm(planes[:, :3], axis=1, keepdims=True), np.float32)
