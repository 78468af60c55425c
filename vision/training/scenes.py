"""Whole pictures with their truth: close tiles for the gem counter, and tables for the cushion finder."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from vision import crops
from vision.arrays import Array
from vision.training import stones, surfaces, things
from vision.training.draws import axes, log_uniform, noise, pick
from vision.training.real import Album
from vision.training.stones import DISC, STUD, Stone


@dataclass
class Pad:
    """A cushion as it lies in the picture."""

    colour: int
    outline: Array
    side: float
    stones: list[Stone] = field(default_factory=list)

    def depth(self, point: tuple[float, float]) -> float:
        return cv2.pointPolygonTest(self.outline.astype(np.float32), point, True)


class Scene:
    """A picture in the making, in linear light. `side` is the width of a usual cushion in pixels."""

    def __init__(self, rng: Generator, album: Album, shape: tuple[int, int], side: float) -> None:
        self.rng, self.album, self.shape, self.side = rng, album, shape, side
        self.room = stones.Room(rng)
        self.gems = stones.any_set(rng, self.room)
        real = album and rng.random() < 0.45
        self.picture = album.background(rng, shape) * np.float32(1.25) if real else surfaces.table(rng, shape, side)
        self.strays: list[Stone] = []  # on no cushion
        self.covered = np.zeros(shape, np.uint8)
        self.pads: list[Pad] = []
        self.lift = rng.uniform(0.003, 0.06)
        self.choose_cushions()

    def choose_cushions(self) -> None:
        self.dyes = [surfaces.dye(self.rng, colour) for colour in range(3)]
        self.pattern, self.look = surfaces.cushion_outline(self.rng), int(self.rng.integers(2**31))

    def put(self, sprite: things.Sprite, place: Array, degrees: float) -> Array:
        """With a shadow like a cushion's, or a flatter or a taller thing's."""
        lift = self.lift if self.rng.random() < 0.5 else log_uniform(self.rng, 0.002, 0.15)
        shift = self.room.shadow_shift * min(self.side, 2 * min(sprite[1].shape)) * lift
        turn = self.room.squash @ things.turned(degrees)
        return things.put(self.picture, sprite, place, turn, shift, self.room.shadow_depth)

    def strew(self, kinds: int) -> None:
        """So many kinds of thing, each alone, in a row, in a pile or scattered."""
        rng, frame = self.rng, np.array(self.shape[::-1])
        for _ in range(kinds):
            make, place = things.any_maker(rng, self.album, self.side), rng.random(2) * frame
            sprite, degrees = make(rng), float(rng.choice([0, 90, rng.uniform(0, 360)]))
            how, width = pick(rng, row=2, pile=1, scattered=2), sprite[1].shape[1]
            for _ in range(int(rng.choice([1, 1, 2, 3, 5])) if width < min(1.1 * self.side, 80) else 1):
                self.put(sprite, place, degrees + rng.normal(0, 7))
                spacing = rng.uniform(1, 1.5) if how == "row" else rng.uniform(0, 0.3)
                step = things.turned(degrees)[:, 0] * width * spacing
                place = rng.random(2) * frame if how == "scattered" else place + step
                sprite = make(rng) if rng.random() < 0.6 else sprite

    def cover(self, place: Array) -> None:
        if self.rng.random() < 0.7:
            self.covered = things.hand(self.rng, self.album, self.picture, place, self.side)
            return
        sprite = things.any_maker(self.rng, self.album, self.side)(self.rng)
        if 0.4 * self.side < max(sprite[1].shape) and min(sprite[1].shape) < 1.2 * self.side:
            self.covered = self.put(sprite, place, self.rng.uniform(0, 360))

    def drop_beside(self, pad: Pad, radius: float) -> None:
        """A disc or a gem on the table, close to the cushion's edge."""
        rng, edge = self.rng, pad.outline[self.rng.integers(len(pad.outline))]
        outward = (edge - pad.outline.mean(0)) / np.linalg.norm(edge - pad.outline.mean(0))
        kind = int(rng.choice(4, p=[0.15, 0.08, 0.07, 0.7]))
        size = radius * (rng.uniform(1, 2.3) if kind == DISC else 1)
        x, y = place = edge + outward * size * rng.uniform(1, 2.5)
        if any(one.depth((x, y)) > -0.7 * size for one in self.pads):
            return
        if kind == DISC and rng.random() < 0.6:
            self.put(things.token(rng, rng, self.album, (round(2 * size) + 2,) * 2), place, 0)
        elif (place > 4).all() and (place < np.array(self.shape[::-1]) - 4).all():
            self.strays.append(Stone(kind, float(x), float(y), size))

    def outline_at(self, centre: Array, side: float, degrees: float) -> Array:
        points = self.pattern @ things.turned(degrees)
        points = points / (1 + points @ self.room.lean * self.rng.uniform(0, 0.25))[:, None]
        return np.asarray(points @ self.room.squash * side + centre)

    def lay_cushion(self, colour: int, outline: Array) -> Pad:
        pad = Pad(colour, outline, crops.side_of(outline))
        patch, corner = crops.around(self.picture, outline, pad.side * 0.2)
        if min(patch.shape[:2]) > 1:
            mask = surfaces.filled(patch.shape, outline - corner)
            cloth = surfaces.fabric(self.rng, self.album, mask, self.dyes[colour], pad.side, self.look)
            if self.look % 3 == 0:  # thick enough for its side to show
                wall = surfaces.filled(patch.shape, outline - corner + self.room.lean * pad.side * self.lift * 0.8)
                cloth *= 1 - (np.minimum(mask, 255 - wall) / np.float32(255) * self.rng.uniform(0.2, 0.7))[..., None]
            things.lay(patch, cloth, mask, self.room.shadow_shift * pad.side * self.lift, self.room.shadow_depth)
        self.pads.append(pad)
        return pad

    def stud(self, pad: Pad, radius: float) -> None:
        """Domed metal studs: one towards each corner, a row along the edge, or a grid."""
        rng, middle, style = self.rng, pad.outline.mean(0), pick(self.rng, corners=2, row=1, grid=1)
        if style == "grid":
            grid = (np.indices((7, 7)).reshape(2, -1).T - 3) * max(pad.side * rng.uniform(0.2, 0.4), 4 * radius)
            places = grid @ things.turned(rng.choice([0, 45])) @ self.room.squash + middle
        else:
            step = max(1, len(pad.outline) // (4 if style == "corners" else 12))
            places = middle + (pad.outline[::step] - middle) * rng.uniform(0.55, 0.85)
        pad.stones += [Stone(STUD, x, y, radius) for x, y in places.tolist() if pad.depth((x, y)) > radius]

    def scatter(self, pad: Pad, kinds: list[int], radius: float, *, heap: bool = False, loose: bool = False) -> None:
        """Finds places on the cushion for stones of these kinds, many of them touching unless `loose`."""
        rng = self.rng
        low, high = np.maximum(pad.outline.min(0), 8), np.minimum(pad.outline.max(0), np.add(self.shape[::-1], -8))
        huddle, closest = rng.uniform(0.1, 1), rng.triangular(0.76, 0.98, 1.08)
        if loose:
            huddle, closest, low, high = 0.2, 1.05, low + 1.5 * radius, high - 1.5 * radius
        stretch, radii = np.linalg.inv(self.room.squash), np.array([stud.radius for stud in pad.stones])
        places = np.array([(stud.x, stud.y) for stud in pad.stones]).reshape(-1, 2)
        for kind in kinds:
            size = radius * (rng.uniform(1.3, 2.5) if kind == DISC else self.gems.sizes[kind])
            size *= rng.uniform(0.82, 1.2) if self.gems.mixed else rng.uniform(0.96, 1.04)
            heaped = heap and kind != DISC and len(places) > 3
            for _ in range(8):
                place = low + rng.random(2) * (high - low)
                if len(places) and (heap or rng.random() < huddle):
                    other, turn = rng.integers(min(len(places), 6) if heap else len(places)), rng.uniform(0, 6.3)
                    gap = (radii[other] + size) * (rng.uniform(0.3, 0.9) if heaped else closest * rng.uniform(1, 1.15))
                    place = places[other] + self.room.squash @ (math.cos(turn), math.sin(turn)) * gap
                free = heaped or (np.hypot(*((places - place) @ stretch).T) >= (radii + size) * closest).all()
                if free and pad.depth(place.tolist()) > size * 0.5:
                    pad.stones.append(Stone(kind, float(place[0]), float(place[1]), size, heaped))
                    places, radii = np.vstack([places, place]), np.append(radii, size)
                    break

    @property
    def stones(self) -> list[Stone]:
        return [stone for pad in self.pads for stone in pad.stones] + self.strays

    def draw_stones(self, rays: int) -> None:
        stones.draw(self.rng, self.picture, self.stones, self.gems, self.room, rays)

    def develop(self) -> Array:
        """The picture as a camera would store it, under uneven light."""
        rng = self.rng
        light = np.exp(noise(rng, self.shape, max(self.shape) * rng.uniform(0.5, 1.2)) * rng.uniform(0, 0.22))
        exposure = rng.triangular(-1.9, -0.3, 0.55)
        linear = self.picture * (light * math.exp(exposure))[..., None]
        if rng.random() < 0.15:  # a lamp mirrored in the table
            u, v = axes(rng, self.shape)
            glare = np.exp(-(u * u + v * v * rng.uniform(1, 4)) / (self.side * rng.uniform(0.3, 1.2)) ** 2)
            linear += (glare * rng.uniform(0, 0.1) * math.exp(exposure))[..., None]
        if rng.random() < 0.5:  # a soft shoulder, as in phones
            linear = linear * 1.3 / (1 + linear * 0.65)
        encoded = cv2.pow(np.clip(linear, 0, 1).astype(np.float32), 1 / rng.uniform(1.9, 2.4))
        return cv2.convertScaleAbs(encoded, alpha=255)


def any_kinds(rng: Generator, count: int) -> list[int]:
    kinds: list[int] = rng.choice(3, count, p=rng.dirichlet([4, 1.7, 1.5])).tolist()
    return [DISC] * int(rng.choice(3, p=[0.6, 0.34, 0.06])) + kinds


def tile(rng: Generator, album: Album, size: int) -> Scene:
    """A part of one cushion, at the scale at which the gem counter looks."""
    side, radius = rng.uniform(125, 230), math.exp(rng.triangular(math.log(5), math.log(8.5), math.log(17)))
    scene = Scene(rng, album, (size, size), side)
    centre = size / 2 + rng.uniform(-1, 1, 2) * (side - size * 0.5) / 2
    on_a_map = rng.random() < 0.1
    if on_a_map:
        scene.picture = surfaces.printed_map(rng, scene.shape, side)
    if on_a_map and rng.random() < 0.5:
        return scene
    if rng.random() < 0.08:  # what the finder may have taken for a cushion
        make = things.any_maker(rng, album, side, "die" if rng.random() < 0.4 else "")
        scene.put(make(rng), rng.uniform(0, size, 2), rng.uniform(0, 360))
        return scene
    if rng.random() < 0.04:
        scene.gems = stones.strange_set(rng, scene.room)
    scene.strew(int(rng.random() < 0.25))
    degrees = rng.normal(0, 6) if rng.random() < 0.8 else rng.uniform(0, 90)
    pad = scene.lay_cushion(int(rng.choice(3, p=[0.33, 0.39, 0.28])), scene.outline_at(centre, side, degrees))
    if rng.random() < 0.2:
        things.crumbs(rng, scene.picture, radius)
    if rng.random() < 0.06:
        scene.stud(pad, radius * rng.uniform(0.35, 1))
    count = 1 + int(rng.uniform(0.15, 1) * min(22, (size / radius) ** 2 / 8))
    # A lone gem has no neighbour to show that this is a cushion, and not a die or a card.
    count = int(rng.choice([0, 1, 2, count], p=[0.06, 0.1, 0.08, 0.76]))
    heap = rng.random() < 0.04
    scene.scatter(pad, any_kinds(rng, count + 8 * heap), radius, heap=heap)
    for _ in range(int(rng.choice([0, 3, 8]))):
        scene.drop_beside(pad, radius)
    scene.draw_stones(rays=2)
    if rng.random() < 0.13:
        scene.cover(rng.uniform(0, size, 2))
    return scene


def tabletop(rng: Generator, album: Album, shape: tuple[int, int], layout: str = "", *, tidy: bool = False) -> Scene:
    """One cushion, a few, a whole table, or none. A tidy one has nothing covered, heaped or cut off."""
    layout = layout or pick(rng, one=1.6, few=2.6, table=5, none=0.8)
    low, high, wanted = {
        "one": (0.36, 0.95, 1),
        "few": (0.22, 0.55, int(rng.choice([2, 2, 3, 4, 5]))),
        "table": (0.1, 0.28, int(rng.integers(2, 12))),
        "none": (0.15, 0.8, 0),
    }[layout]
    scene = Scene(rng, album, shape, min(shape) * log_uniform(rng, low, high))
    if rng.random() < 0.09:
        scene.picture = surfaces.printed_map(rng, shape, scene.side * rng.uniform(0.7, 1.6))
    elif rng.random() < 0.07:  # a cloth of a cushion's own colour
        scene.picture *= surfaces.dye(rng, int(rng.integers(3))) * rng.uniform(0.6, 1.1) / scene.picture.mean((0, 1))
    scene.strew(int(rng.integers(1, 4 if layout == "one" else 9)) if rng.random() < 0.8 else 0)
    radius, overhang = log_uniform(rng, 0.035, 0.085), 0 if tidy or rng.random() < 0.7 else 0.45
    odd, bare = not tidy and rng.random() < 0.3, float(rng.choice([0.05, 0.2, 0.6]))
    outlines = _arranged(scene, wanted, overhang, odd=odd)
    for outline in outlines:
        if rng.random() < 0.2:  # on a crowded table a cushion lies partly on something
            make = things.any_maker(rng, album, scene.side * rng.uniform(1, 1.6))
            scene.put(make(rng), outline.mean(0) + rng.normal(0, 0.5, 2) * scene.side, rng.uniform(0, 360))
    for outline in outlines:
        if odd:
            scene.choose_cushions()
        pad = scene.lay_cushion(int(rng.choice(3, p=[0.39, 0.39, 0.22])), outline)
        # With nothing on it, a long cushion cannot be told from a card.
        empty = rng.random() < bare and np.divide(*np.ptp(scene.pattern, axis=0)) < 1.35
        count = 0 if empty else int(log_uniform(rng, 1, 23 if tidy or wanted < 5 else 15))
        scene.scatter(pad, any_kinds(rng, count), radius * pad.side, heap=not tidy and rng.random() < 0.03)
    for pad in scene.pads:
        if rng.random() < 0.25:
            scene.drop_beside(pad, radius * pad.side)
    scene.draw_stones(rays=2)
    if not tidy and rng.random() < 0.3:
        target = scene.pads[rng.integers(len(scene.pads))].outline.mean(0) if scene.pads else np.array(shape[::-1]) / 2
        scene.cover(target + rng.normal(0, 0.35, 2) * scene.side)
    return scene


def _arranged(scene: Scene, wanted: int, overhang: float, *, odd: bool) -> list[Array]:
    """Outlines that do not overlap, some side by side, reaching at most `overhang` sides beyond the frame."""
    rng, frame = scene.rng, np.array(scene.shape[::-1])
    outlines: list[Array] = []
    hulls: list[Array] = []
    square_on, degrees = rng.random() < 0.5, rng.choice([0, rng.uniform(0, 180)])
    for attempt in range(wanted * 25):
        if odd:
            scene.pattern, degrees = surfaces.cushion_outline(rng), rng.uniform(0, 180)
        side = scene.side * rng.uniform(0.88, 1.18) * (1 if outlines else 0.98**attempt)
        outline = scene.outline_at(np.zeros(2), side, degrees + rng.normal(0, 5 if square_on else 30))
        low, high = 3 - outline.min(0) - overhang * side, frame - 3 - outline.max(0) + overhang * side
        centre = low + rng.random(2) * (high - low)
        if outlines and rng.random() < 0.5:
            turn = -math.radians(degrees) + rng.integers(4) * math.pi / 2
            centre = outlines[-1].mean(0) + np.array([math.cos(turn), math.sin(turn)]) * side * rng.uniform(0.95, 1.4)
        if (centre < low).any() or (centre > high).any():
            continue
        hull = cv2.convexHull((outline + centre).astype(np.float32))
        if all(cv2.intersectConvexConvex(hull, other)[0] < 1 for other in hulls):
            outlines.append(outline + centre)
            hulls.append(hull)
        if len(outlines) >= wanted:
            break
    return outlines
