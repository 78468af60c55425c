"""Makes the sample pictures that ship in the package, and photos to measure on."""

from pathlib import Path

import cv2
import numpy as np

from vision import photos, samples, truth
from vision.arrays import Array
from vision.reading import COLOURS, KINDS, Cushion, Gem
from vision.training import scenes, stones, surfaces, things
from vision.training.draws import noise, paint
from vision.training.real import Album
from vision.training.stones import DISC, GemSet, Stone
from vision.training.surfaces import BLACK, RED, WHITE

# Each cushion's colour, place as shares of the frame, and diamonds, sapphires, rubies and discs.
Layout = list[tuple[int, float, float, tuple[int, ...]]]
PAIR: Layout = [(BLACK, 0.28, 0.5, (7, 3, 1, 0)), (WHITE, 0.72, 0.5, (3, 1, 0, 1))]
TABLE: Layout = [
    (BLACK, 0.12, 0.22, (7, 2, 1, 0)),
    (WHITE, 0.30, 0.21, (3, 1, 0, 1)),
    (BLACK, 0.70, 0.21, (9, 1, 0, 0)),
    (WHITE, 0.88, 0.23, (2, 0, 0, 0)),
    (RED, 0.50, 0.50, (2, 0, 0, 0)),
    (BLACK, 0.13, 0.78, (5, 1, 1, 1)),
    (WHITE, 0.31, 0.79, (4, 1, 0, 0)),
    (BLACK, 0.69, 0.79, (8, 1, 0, 0)),
    (WHITE, 0.87, 0.77, (1, 1, 0, 0)),
]
GAME: Layout = [
    (BLACK, 0.10, 0.17, (6, 1, 1, 0)),
    (WHITE, 0.25, 0.16, (3, 1, 0, 0)),
    (BLACK, 0.74, 0.16, (8, 1, 0, 0)),
    (WHITE, 0.89, 0.18, (0, 0, 0, 1)),
    (RED, 0.34, 0.50, (2, 0, 0, 0)),
    (BLACK, 0.11, 0.83, (4, 1, 1, 0)),
    (WHITE, 0.26, 0.84, (5, 1, 0, 0)),
    (BLACK, 0.74, 0.84, (7, 2, 0, 0)),
    (WHITE, 0.89, 0.82, (2, 1, 0, 0)),
]
# What else lies on that table: its kind, the seed that draws it, and its places.
_IN_PLAY = [
    ("card", 4, [(x, y) for x in (0.07, 0.19, 0.81, 0.93) for y in (0.4, 0.61)]),
    ("box", 6, [(0.51, 0.5)]),
    ("phone", 2, [(0.67, 0.5)]),
    ("dish", 4, [(0.5, 0.14)]),
    ("paper", 2, [(0.5, 0.87)]),
    ("token", 1, [(0.335, 0.17), (0.655, 0.16), (0.345, 0.84)]),
]


def make(folder: Path) -> None:
    full_hd = 1080, 1920
    made = ("pair", PAIR, (720, 1280), 440), ("table", TABLE, full_hd, 290), ("game", GAME, full_hd, 235)
    for name, layout, shape, side in made:
        scene = _scene(layout, shape, side)
        truth.write_truth(folder / f"{name}.jpg", _encoded(scene.picture), truth_of(scene))
        smaller = cv2.imencode(".jpg", _encoded(scene.picture), [cv2.IMWRITE_JPEG_QUALITY, 88])[1]
        (folder / f"{name}.jpg").write_bytes(smaller.tobytes())
    (folder / "stones.png").write_bytes(photos.encode(_sprites(), ".png"))


def make_test_photos(folder: Path, seed: int) -> None:
    """Whole photos with every cut, fabric and table that the training has, from a seed that it never uses."""
    rng = np.random.default_rng([seed, 0, 2])
    for layout, shape, count in (("one", (480, 640), 50), ("few", (600, 960), 40), ("table", (1080, 1920), 6)):
        for number in range(count):
            scene = scenes.tabletop(rng, Album(), shape, layout, tidy=True)
            truth.write_truth(folder / f"{layout}_{number:02}.jpg", scene.develop(), truth_of(scene))


def truth_of(scene: scenes.Scene) -> list[Cushion]:
    cushions = []
    for pad in scene.pads:
        gems = tuple(Gem(KINDS[s.kind], (s.x, s.y), s.radius) for s in pad.stones if s.kind < DISC)
        x, y = pad.outline.mean(0).tolist()
        cushions.append(Cushion(COLOURS[pad.colour], (x, y), tuple(map(tuple, pad.outline.tolist())), gems))
    return sorted(cushions, key=lambda cushion: cushion.centre)


def _brilliants(rng: np.random.Generator) -> GemSet:
    tints = [paint(0, 0, 1), paint(220, 0.78, 0.95), paint(352, 0.85, 0.95)]
    poses = {"side": 1.0, "table": 0.6, "up": 1.0}
    return GemSet(False, False, [stones.facets(rng, "brilliant")], tints, [1, 1.12, 1.3], 1.9, 0.12, 0.5, 1.2, poses)


def _scene(layout: Layout, shape: tuple[int, int], side: int) -> scenes.Scene:
    rng = np.random.default_rng(4)
    scene = scenes.Scene(rng, Album(), shape, side)
    grain = sum(noise(rng, shape, width, 18) * 0.07 for width in (3, 11, 50))
    scene.picture = (paint(26, 0.6, 0.5) * np.exp(grain)[..., None]).astype(np.float32)
    scene.gems, scene.dyes = _brilliants(rng), [paint(250, 0.12, 0.15), paint(45, 0.06, 0.88), paint(352, 0.85, 0.6)]
    scene.room = stones.Room(rng, tilt=0)
    scene.room.shadow_depth, scene.lift, scene.look = 0.5, 0.025, 11
    scene.pattern = surfaces.pillow(0.08) / 2.1
    for kind, seed, places in _IN_PLAY if layout is GAME else ():
        make = things.any_maker(np.random.default_rng(seed), Album(), side * 0.85, kind)
        for place in places:
            scene.put(make(rng), np.multiply(place, shape[::-1]), rng.normal(90 * (kind == "paper"), 6))
    for colour, x, y, counts in layout:
        pad = scene.lay_cushion(colour, scene.outline_at(np.multiply((x, y), shape[::-1]), side, rng.normal(0, 5)))
        kinds = [kind for kind, count in enumerate(counts) for _ in range(count)][::-1]
        while len(pad.stones) != len(kinds):
            pad.stones.clear()
            scene.scatter(pad, kinds, side * 0.058, loose=True)
    scene.draw_stones(rays=4)
    return scene


def _encoded(linear: Array) -> Array:
    return np.asarray(cv2.convertScaleAbs(np.clip(linear, 0, 1) ** (1 / 2.2), alpha=255))


def _sprites() -> Array:
    """Six stones of each kind, a row to a kind, on clear ground."""
    rng, size = np.random.default_rng(4), samples.SPRITE
    gems, room = _brilliants(rng), stones.Room(rng, tilt=0.2)
    gems.poses, gems.index, gems.milk, gems.gain, room.shadow_depth = {"up": 1}, 2.2, 0.03, 1.5, 0
    room.sky = room.sky * np.exp(noise(rng, room.sky.shape, 3) * 0.8)[..., None]
    sheet = np.full((len(KINDS) * size, 6 * size, 3), 0.3, np.float32)
    laid = [Stone(row, (column + 0.5) * size, (row + 0.5) * size, size / 2) for row in range(3) for column in range(6)]
    stones.draw(rng, sheet, laid, gems, room, rays=5)
    cover = np.zeros(sheet.shape[:2], np.uint8)
    for stone in laid:
        cv2.circle(cover, (round(stone.x), round(stone.y)), int(stone.radius - 0.5), (255,), -1, cv2.LINE_AA)
    return np.asarray(np.dstack([_encoded(sheet), cover]))
