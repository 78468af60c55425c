"""Android writes text itself: its canvas shapes it, and falls back on the system's fonts and emoji."""

from functools import cache, lru_cache
from typing import Any

from jnius import autoclass
from PIL import Image

from companion.core.letters import visible
from companion.devices.lettering import Ink, Style

_SMOOTH = 0x81  # ANTI_ALIAS_FLAG and SUBPIXEL_TEXT_FLAG


@cache
def _typeface(path: str) -> Any:
    return autoclass("android.graphics.Typeface").createFromFile(path)


@lru_cache(maxsize=64)
def _paint(style: Style, pixels: int) -> Any:
    paint = autoclass("android.graphics.Paint")(_SMOOTH)
    paint.setTypeface(_typeface(style.fonts[0]))
    paint.setTextSize(float(pixels))
    return paint


def _directed(text: str, backwards: bool) -> str:
    """The canvas takes a text's direction from its first letter."""
    return ("\u200f" if backwards else "\u200e") + text


class AndroidPen:
    def has(self, letter: str, style: Style) -> bool:
        return all(_paint(style, 16).hasGlyph(each) for each in visible(letter))

    def width(self, text: str, backwards: bool, style: Style, pixels: int) -> float:
        return float(_paint(style, pixels).measureText(_directed(text, backwards)))

    def write(
        self, page: Image.Image, at: tuple[float, int], text: str, backwards: bool, style: Style, pixels: int, ink: Ink
    ) -> None:
        paint = _paint(style, pixels)
        paint.setARGB(255, *ink)
        colours = autoclass("android.graphics.Bitmap$Config").ARGB_8888
        bitmap = autoclass("android.graphics.Bitmap").createBitmap(page.width, page.height, colours)
        autoclass("android.graphics.Canvas")(bitmap).drawText(_directed(text, backwards), *map(float, at), paint)
        buffer = autoclass("java.nio.ByteBuffer").allocate(4 * page.width * page.height)
        bitmap.copyPixelsToBuffer(buffer)
        bitmap.recycle()
        page.alpha_composite(Image.frombytes("RGBa", page.size, buffer.array().tostring()).convert("RGBA"))
