"""Paints our art and icons into textures. Pillow does it oversized, which gives smooth edges on any graphics driver."""

import math
import random
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from kivy.graphics.texture import Texture
from PIL import Image, ImageChops, ImageDraw, ImageOps

from companion.frontends.kivy.kit.theme import BLACK, NOIR, WHITE, Colour, Palette, mixed

Point = tuple[float, float]
PICTURES = Path(__file__).parent.parent / "pictures"


def ink(colour: Colour) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colour)


def texture_of(image: Image.Image) -> Texture:
    data = (image if image.mode == "RGBA" else image.convert("RGBA")).tobytes("raw", "RGBA", 0, -1)  # bottom row first
    # Kivy calls back on first use, and again if Android drops the graphics context during a pause.
    return Texture.create(
        size=image.size, colorfmt="rgba", callback=lambda texture: texture.blit_buffer(data, colorfmt="rgba")
    )


@lru_cache(maxsize=8)
def picture(name: str) -> Texture:
    """A picture too large to paint while players wait. `python -m tools.art` makes them."""
    with Image.open(PICTURES / f"{name}.png") as image:
        return texture_of(image)


@cache
def master(name: str) -> Image.Image:
    """One of those pictures, for showing at many sizes. It makes no texture, so any thread may call it."""
    with Image.open(next(PICTURES.glob(f"{name}.*"))) as image:
        return image.convert("RGBA" if image.has_transparency_data else "RGB")


def shrink_ahead(name: str) -> None:
    """So that the first tap that shows it need not."""
    for step in range(8):
        _shrunk(name, step)


def _step(share: float) -> int:
    """Sizes go down by the root of two, so that few are kept and the graphics card never shrinks one by much."""
    return max(0, min(12, math.floor(-2 * math.log2(max(share, 1e-3)))))


@cache
def _shrunk(name: str, step: int) -> Image.Image:
    image = master(name)
    width, height = (max(1, round(length / 2 ** (step / 2))) for length in image.size)
    return image.resize((width, height), Image.Resampling.HAMMING)


def fitted(name: str, width: float) -> Texture:
    """For showing about that many pixels wide."""
    return _fitted(name, _step(width / master(name).width))


def fitted_image(name: str, width: float) -> Image.Image:
    """The same, to go into a larger picture."""
    return _shrunk(name, _step(width / master(name).width))


@lru_cache(maxsize=96)
def _fitted(name: str, step: int) -> Texture:
    return texture_of(_shrunk(name, step))


def edged(name: str, unit: float) -> tuple[Texture, float, float]:
    """For a face at a slant, whose edges would be jagged: with a rim that fades, and how much larger that makes it.

    `unit` is the pixels that 400 of its own will take.
    """
    return _edged(name, _step(unit / 400))


@lru_cache(maxsize=48)
def _edged(name: str, step: int) -> tuple[Texture, float, float]:
    image = _shrunk(name, step).convert("RGBA")
    rimmed = image.resize((image.width + 4, image.height + 4), Image.Resampling.NEAREST)
    rimmed.paste(image, (2, 2))
    alpha = Image.new("L", rimmed.size)
    for rim, level in ((1, 140), (2, 255)):
        alpha.paste(level, (rim, rim, rimmed.width - rim, rimmed.height - rim))
    rimmed.putalpha(alpha)
    return texture_of(rimmed), rimmed.width / image.width, rimmed.height / image.height


class Painter:
    """A sheet measured in its own units, from the top left."""

    def __init__(self, units: Point, pixels: tuple[int, int], oversize: int = 3) -> None:
        self._oversize = oversize
        self.pixels = max(1, pixels[0]), max(1, pixels[1])
        self._scale = oversize * self.pixels[0] / units[0]
        self._image = Image.new("RGBA", (oversize * self.pixels[0], oversize * self.pixels[1]), (255, 255, 255, 0))
        self._draw = ImageDraw.Draw(self._image)

    def _at(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]

    def _around(self, centre: Point, radius: float) -> list[Point]:
        return self._at([(centre[0] - radius, centre[1] - radius), (centre[0] + radius, centre[1] + radius)])

    def _thick(self, width: float) -> int:
        return max(1, round(width * self._scale))

    def polygon(self, points: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon(self._at(points), fill=ink(colour))

    def line(self, points: Iterable[Point], colour: Colour, width: float) -> None:
        corners = list(points)
        self._draw.line(self._at(corners), fill=ink(colour), width=self._thick(width))
        for corner in corners:
            self.disc(corner, width / 2 - 0.5 / self._scale, colour)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self._draw.ellipse(self._around(centre, max(0, radius)), fill=ink(colour))

    def arc(self, centre: Point, radius: float, angles: Point, colour: Colour, width: float) -> None:
        """Angles are degrees, clockwise from three o'clock."""
        self._draw.arc(self._around(centre, radius + width / 2), *angles, fill=ink(colour), width=self._thick(width))

    def rounded(self, corner: Point, far: Point, radius: float, colour: Colour) -> None:
        self._draw.rounded_rectangle(self._at([corner, far]), radius * self._scale, fill=ink(colour))

    def image(self) -> Image.Image:
        return self._image.convert("RGBa").reduce(self._oversize).convert("RGBA")

    def texture(self) -> Texture:
        return texture_of(self.image())


@lru_cache(maxsize=256)
def plate(fill: Colour, edge: Colour, radius: int, line: float = 1, sheen: float = 0) -> Texture:
    """A rounded plate to stretch as a BorderImage with a border of `radius + 2`. `sheen` lights it from above."""
    return texture_of(_plate(fill, edge, radius, line, sheen))


@lru_cache(maxsize=16)
def plate_image(fill: Colour, edge: Colour, radius: int, line: float, size: tuple[int, int]) -> Image.Image:
    """The same plate, stretched already, to go into a larger picture."""
    small, whole = _plate(fill, edge, radius, line, 0), Image.new("RGBA", size)

    def thirds(length: int) -> list[tuple[int, int]]:
        border = min(radius + 2, min(size) // 2)
        return list(pairwise((0, border, length - border, length)))

    for (left, right), (west, east) in zip(thirds(small.width), thirds(size[0]), strict=True):
        for (top, low), (north, south) in zip(thirds(small.height), thirds(size[1]), strict=True):
            if east > west and south > north:
                part = small.crop((left, top, right, low))
                whole.paste(part.resize((east - west, south - north), Image.Resampling.NEAREST), (west, north))
    return whole


def _plate(fill: Colour, edge: Colour, radius: int, line: float, sheen: float) -> Image.Image:
    width, height = 2 * radius + 8, 2 * radius + 36
    painter = Painter((width, height), (width, height))
    painter.rounded((0, 0), (width - 0.3, height - 0.3), radius, edge)
    painter.rounded((line, line), (width - line - 0.3, height - line - 0.3), max(0, radius - line), fill)
    image = painter.image()
    if sheen:
        ramp = Image.linear_gradient("L").resize(image.size)
        shade = ImageOps.colorize(ramp, "white", ink(mixed(WHITE, BLACK, sheen))[:3]).convert("RGBA")
        image = ImageChops.multiply(image, shade)
    return image


@lru_cache(maxsize=4)
def backdrop(palette: Palette) -> Texture:
    """Velvet in a pool of lamplight, or for the noir palette a street lamp through a blind."""
    size = (480, 320)
    pool = Image.radial_gradient("L").crop((24, 44, 232, 240)).resize(size, Image.Resampling.BILINEAR)
    if palette is NOIR:
        slats = Image.new("L", (size[0] * 2, size[1] * 2))
        draw = ImageDraw.Draw(slats)
        for top in range(-300, 640, 74):
            draw.polygon([(0, top), (960, top + 300), (960, top + 330), (0, top + 30)], fill=46)
        pool = ImageChops.add(pool, slats.reduce(2))
    else:
        noise = random.Random(1)
        for grain, depth in (((9, 14), 12), (size, 20)):
            pile = Image.frombytes("L", grain, noise.randbytes(grain[0] * grain[1]))
            pile = pile.resize(size, Image.Resampling.BICUBIC).point([level // depth for level in range(256)])
            pool = ImageChops.add(pool, pile)
    texture = texture_of(ImageOps.colorize(pool, ink(palette.glow)[:3], ink(palette.ground)[:3]))
    texture.min_filter = texture.mag_filter = "nearest"  # it is too faint for smoothing to show
    return texture


# Line icons on a 24 by 24 grid. Strokes are parted by ";". L is a line through points, P a filled polygon, C a circle
# and D a disc (x y radius), and A an arc (x y radius from to, in degrees clockwise from three o'clock).
ICONS = {
    "back": "L 15 5 8 12 15 19",
    "next": "L 9 5 16 12 9 19",
    "up": "L 5 15 12 8 19 15",
    "down": "L 5 9 12 16 19 9",
    "close": "L 6 6 18 18; L 18 6 6 18",
    "check": "L 5 13 10 18 19 7",
    "plus": "L 12 5 12 19; L 5 12 19 12",
    "minus": "L 5 12 19 12",
    "menu": "L 5 7 19 7; L 5 12 19 12; L 5 17 19 17",
    "undo": "L 9 4 4 9 9 14; L 4 9 14 9; A 14 14.5 5.5 270 90; L 14 20 9 20",
    "redo": "L 15 4 20 9 15 14; L 20 9 10 9; A 10 14.5 5.5 90 270; L 10 20 15 20",
    "help": "C 12 12 10; A 12 9.5 3 180 70; L 13 12.3 12 13.8; D 12 17.3 1.3",
    "book": "L 12 6 8 4.5 3 4.5 3 18 8 18 12 20 16 18 21 18 21 4.5 16 4.5 12 6 12 20",
    "settings": "L 4 6 20 6; L 4 12 20 12; L 4 18 20 18; D 9 6 2.6; D 16 12 2.6; D 8 18 2.6",
    "history": "C 12 12 9; L 12 7 12 12 16 14",
    "camera": "L 3 7 7.5 7 9 4.5 15 4.5 16.5 7 21 7 21 19 3 19 3 7; C 12 12.7 3.4",
    "phone": "L 7 2.5 17 2.5 17 21.5 7 21.5 7 2.5; L 11 18 13 18",
    "photo": "L 3 4 21 4 21 20 3 20 3 4; L 3 17 9 11 14 16 17 13 21 17; D 16 8.5 1.8",
    "folder": "L 3 5 9 5 11 8 21 8 21 19 3 19 3 5",
    "file": "L 6 3 14 3 19 8 19 21 6 21 6 3; L 14 3 14 8 19 8",
    "save": "L 12 3 12 15; L 7 10 12 15 17 10; L 4 16 4 20 20 20 20 16",
    "load": "L 12 15 12 3; L 7 8 12 3 17 8; L 4 16 4 20 20 20 20 16",
    "edit": "L 4 20 5 15 16 4 20 8 9 19 4 20; L 13.5 6.5 17.5 10.5",
    "trash": "L 4 7 20 7; L 9 7 9 4 15 4 15 7; L 6 7 7 20 17 20 18 7",
    "play": "P 7 4 20 12 7 20",
    "pause": "P 6 5 10 5 10 19 6 19; P 14 5 18 5 18 19 14 19",
    "eye": "A 12 18 11.5 212 328; A 12 6 11.5 32 148; D 12 12 3",
    "lock": "L 5 11 19 11 19 21 5 21 5 11; A 12 8 4 180 360; L 8 8 8 11; L 16 8 16 11; D 12 16 1.6",
    "map": "L 3 6 9 4 15 6 21 4 21 18 15 20 9 18 3 20 3 6; L 9 4 9 18; L 15 6 15 20",
    "search": "C 10 10 6.5; L 15 15 21 21",
    "hint": "A 12 9.5 6 125 55; L 8.6 14.4 9.5 17.5 14.5 17.5 15.4 14.4; L 10.5 21 13.5 21",
    "warning": "L 12 3 22 20 2 20 12 3; L 12 9.5 12 13.5; D 12 16.8 1.2",
    "person": "C 12 8 4; A 12 22 8 190 350",
    "crown": "P 3 7 8 12 12 4 16 12 21 7 19 18 5 18; L 6 21 18 21",
    "plug": "L 9 3 9 8; L 15 3 15 8; L 6 8 18 8 18 12 14 17 10 17 6 12 6 8; L 12 17 12 22",
    "sound": "P 3 9 7 9 12 4 12 20 7 15 3 15; A 12 12 4.5 315 45; A 12 12 8.5 315 45",
    "bell": "A 12 10 5.5 180 360; L 6.5 10 6.5 14 4 18 20 18 17.5 14 17.5 10; D 12 20.8 1.7",
    "die": "L 4 4 20 4 20 20 4 20 4 4; D 8.5 8.5 1.6; D 12 12 1.6; D 15.5 15.5 1.6",
    "cards": "L 9 6 20 6 20 21 9 21 9 6; L 5 17 4 3.5 15 2.7",
    "cube": "L 12 3 20 7.5 20 16.5 12 21 4 16.5 4 7.5 12 3; L 4 7.5 12 12 20 7.5; L 12 12 12 21",
    "gem": "L 7 4 17 4 22 10 12 21 2 10 7 4; L 2 10 22 10; L 8.5 10 12 21 15.5 10",
    "clockwise": "A 12 12 8 20 320; L 19.5 3 19.5 8.5 14 8.5",
    "anticlockwise": "A 12 12 8 220 160; L 4.5 3 4.5 8.5 10 8.5",
}


@lru_cache(maxsize=512)
def icon(name: str, pixels: int) -> Texture:
    """In white, so that any colour can tint it. `name` is a key of ICONS, or strokes of your own."""
    painter = Painter((24, 24), (pixels, pixels))
    for stroke in (name if " " in name else ICONS[name]).split(";"):
        kind, *rest = stroke.split()
        values = [float(value) for value in rest]
        points = list(zip(values[::2], values[1::2], strict=False))
        if kind == "L":
            painter.line(points, WHITE, 1.9)
        elif kind == "P":
            painter.polygon(points, WHITE)
        elif kind == "D":
            painter.disc(points[0], values[2], WHITE)
        else:
            painter.arc(points[0], values[2], (values[3], values[4]) if kind == "A" else (0, 360), WHITE, 1.9)
    return painter.texture()
