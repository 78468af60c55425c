"""Paints a map's scenery as a grey picture of a city by night."""

import math
from functools import lru_cache
from random import Random

from PIL import Image, ImageDraw

from companion.games.fuga.rules.citymap import Point, Shape, Terrain

WIDTH, HEIGHT = 2240, 1400
_LAND, _STREET, _PARK, _WATER, _COAST = 36, 24, 22, 6, 170


@lru_cache(maxsize=3)
def paint_city(scenery: tuple[Shape, ...]) -> Image.Image:
    random = Random(3)
    sheet = Image.new("L", (WIDTH, HEIGHT), _LAND)
    _draw_roofs(ImageDraw.Draw(sheet), (0, 0, WIDTH, HEIGHT), random, share=0.3, lightest=54)
    wet = Image.new("L", sheet.size)
    for shape in scenery:
        points = [(x * WIDTH, y * HEIGHT) for x, y in shape.points]
        if shape.kind in (Terrain.DISTRICT, Terrain.PARK):
            _draw_land(sheet, points, shape.kind, random)
        else:
            _draw_water(ImageDraw.Draw(sheet), shape, points, _COAST, 4)
            _draw_water(ImageDraw.Draw(wet), shape, points, 255, 0)
        if shape.kind is Terrain.PARK:
            ImageDraw.Draw(wet).polygon(points, 0)  # an island
            ImageDraw.Draw(wet).line([*points, points[0]], 0, 8)
    sheet.paste(_waves(random), mask=wet)
    return sheet.resize((WIDTH * 5 // 8, HEIGHT * 5 // 8), Image.Resampling.BOX)


def _draw_land(sheet: Image.Image, points: list[Point], kind: Terrain, random: Random) -> None:
    across, down = zip(*points, strict=True)
    left, top = int(min(across)), int(min(down))
    width, height = int(max(across)) - left + 1, int(max(down)) - top + 1
    patch = Image.new("L", (width, height), _STREET if kind is Terrain.DISTRICT else _PARK)
    draw = ImageDraw.Draw(patch)
    if kind is Terrain.DISTRICT:
        _draw_roofs(draw, (0, 0, width, height), random, share=0.94, lightest=78)
    else:
        for _tree in range(width * height // 620):
            x, y, radius = random.uniform(0, width), random.uniform(0, height), random.uniform(6, 12)
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), 84)
            draw.ellipse((x - radius + 2, y - radius + 3, x + radius + 2, y + radius + 3), random.randint(26, 46))
    mask = Image.new("L", patch.size)
    ImageDraw.Draw(mask).polygon([(x - left, y - top) for x, y in points], 255)
    sheet.paste(patch, (left, top), mask)
    ImageDraw.Draw(sheet).line([*points, points[0]], 52, 3)


def _draw_roofs(
    draw: ImageDraw.ImageDraw, box: tuple[int, int, int, int], random: Random, share: float, lightest: int
) -> None:
    """Roofs on a slanting grid of streets, each lit on one side and casting a shadow."""
    angle = random.uniform(0.2, 0.6)
    cos, sin = math.cos(angle), math.sin(angle)
    count = int(math.hypot(box[2], box[3]) / 72) + 1

    def corners(u: float, v: float, long: float, wide: float, shift: float = 0) -> list[Point]:
        square = ((u, v), (u + long, v), (u + long, v + wide), (u, v + wide))
        return [(box[2] / 2 + a * cos - b * sin + shift, box[3] / 2 + a * sin + b * cos + shift) for a, b in square]

    for row in range(-count, count):
        for step in range(-count, count):
            u, v = step * 36 + step // 3 * 12, row * 30 + row // 2 * 12
            x, y = corners(u, v, 0, 0)[0]
            if -40 < x < box[2] + 40 and -40 < y < box[3] + 40 and random.random() < share:
                long, wide, shade = random.uniform(22, 33), random.uniform(18, 27), random.randint(42, lightest)
                draw.polygon(corners(u, v, long, wide, 5), 10)
                draw.polygon(corners(u, v, long, wide), shade - 7)
                draw.polygon(corners(u, v, long, wide / 2), shade)


def _draw_water(draw: ImageDraw.ImageDraw, shape: Shape, points: list[Point], shade: int, bank: int) -> None:
    if shape.kind is Terrain.RIVER:
        draw.line(points, shade, round(shape.width * HEIGHT) + 2 * bank, joint="curve")
    else:
        draw.polygon(points, shade)
        if bank:
            draw.line([*points, points[0]], shade, 2 * bank, joint="curve")


def _waves(random: Random) -> Image.Image:
    water = Image.new("L", (WIDTH, HEIGHT), _WATER)
    draw = ImageDraw.Draw(water)
    for y in range(0, HEIGHT, 13):
        x = random.uniform(-60, 0)
        while x < WIDTH:
            length = random.uniform(12, 70)
            draw.line((x, y, x + length, y), random.choice((44, 60, 84, 130)), 2)
            x += length + random.uniform(16, 90)
    return water
