"""Turns text into textures. Kivy draws what our own fonts hold, and `lettering`, loaded on first use, the rest."""

import re
from functools import lru_cache
from types import ModuleType
from typing import Literal

from kivy.core.text import Label as CoreLabel
from kivy.graphics.texture import Texture
from PIL import Image

from companion.devices.lettering import Style
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.art import texture_of
from companion.frontends.kivy.kit.theme import WHITE, Colour, faded, look

Face = Literal["plain", "bold", "display"]
Font = str | Style  # a file that has every letter of the text, or else the fonts to start from

_SIGNS = "\n -~\xa0-\xffȘ-ț–—‘-‚“-„†•…‹›€−"
IN_DISPLAY_FACES = re.compile(f"[{_SIGNS}Ā-ćĊ-ēĖ-ěĞ-ģĪīĮ-ıĹ-ňŐ-śŞ-ťŪūŮ-ž]*")
IN_PLAIN_FACES = re.compile(f"[{_SIGNS}Ā-ſƏəƠơƯưΆΈ-ΊΌΎ-ΡΣ-ώЀ-ҁҊ-ԓẠ-ỹ]*")
_LEAN = {"left": 0, "center": 0.5, "right": 1}


def _lettering() -> ModuleType:
    from companion.devices.lettering import lines

    return lines


def style_of(face: Face) -> Style:
    fonts = {"plain": (theme.PLAIN,), "bold": (theme.BOLD,), "display": (look.palette.display, theme.BOLD)}[face]
    return Style(fonts, theme.SPARE, face != "plain")


def font_for(text: str, face: Face) -> Font:
    if face == "display" and IN_DISPLAY_FACES.fullmatch(text):
        return look.palette.display
    if IN_PLAIN_FACES.fullmatch(text):
        return theme.PLAIN if face == "plain" else theme.BOLD
    return style_of(face)


def lacks_letters(text: str) -> bool:
    return isinstance(font := font_for(text, "plain"), Style) and bool(_lettering().lacking(text, font))


@lru_cache(maxsize=256)
def _ruler(font: Font, pixels: int) -> CoreLabel:
    return CoreLabel(font_name=font if isinstance(font, str) else font.fonts[0], font_size=pixels)


@lru_cache(maxsize=20_000)
def extent(line: str, font: Font, pixels: int) -> int:
    if isinstance(font, str):
        return int(_ruler(font, pixels).get_extents(line)[0])
    return int(_lettering().width(line, font, pixels))


@lru_cache(maxsize=1024)
def line_height(font: Font, pixels: int) -> int:
    return int(_ruler(font, pixels).get_extents("Ág")[1])


def _margin(pixels: int) -> int:
    """Arabic, Thai and the scripts of India reach above and below a Latin line."""
    return round(pixels * 0.2)


def picture(text: str, style: Style, pixels: int, colour: Colour, align: str = "left") -> Image.Image:
    ink = tuple(round(255 * part) for part in colour[:3])
    pitch, baseline = line_height(style, pixels), _ruler(style, pixels).get_ascent()
    lines = text.split("\n")
    page: Image.Image = _lettering().picture(lines, style, pixels, ink, pitch, baseline, _margin(pixels), _LEAN[align])
    return page


@lru_cache(maxsize=240)
def _label(text: str, font: str, pixels: int, align: str, margin: int = 0) -> CoreLabel:
    label = CoreLabel(text=text, font_name=font, font_size=pixels, halign=align, padding=(0, margin, 0, margin))
    label.refresh()
    label.texture.bind()  # paints it now, as the label may leave the cache before the texture is first drawn
    return label


@lru_cache(maxsize=240)
def _lettered(text: str, style: Style, pixels: int, colour: Colour, align: str) -> Texture:
    # Top row first, as Kivy's labels are: its text input counts on that.
    made = texture_of(picture(text, style, pixels, colour, align).transpose(Image.Transpose.FLIP_TOP_BOTTOM))
    made.flip_vertical()
    return made


def texture(text: str, font: Font, pixels: int, colour: Colour, align: str) -> tuple[Texture, Colour]:
    """With the tint to draw it in, which must leave emoji their colours."""
    if isinstance(font, str):
        return _label(text, font, pixels, align).texture, colour
    return _lettered(text, font, pixels, faded(colour, 1), align), faded(WHITE, colour[3])


def typing_height(pixels: int) -> int:
    return line_height(theme.PLAIN, pixels) + 2 * _margin(pixels)


def typed_texture(line: str, pixels: int) -> Texture:
    """A line of a field, in white. All are of one height, whatever their script."""
    if not line.strip(" "):
        return Texture.create(size=(1, typing_height(pixels)), callback=_clear)
    if isinstance(font := font_for(line, "plain"), str):
        return _label(line, font, pixels, "left", _margin(pixels)).texture
    return _lettered(line, font, pixels, WHITE, "left")


def _clear(blank: Texture) -> None:
    blank.blit_buffer(bytes(4 * blank.width * blank.height), colorfmt="rgba")


def caret(line: str, index: int, pixels: int) -> int:
    """How far from the left of a field's line the cursor stands when `index` characters are before it."""
    if isinstance(font := font_for(line, "plain"), str):
        return extent(line[:index], font, pixels)
    return int(_lettering().caret(line, index, font, pixels))
