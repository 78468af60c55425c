"""The pen of desktops: HarfBuzz shapes and paints each word in the first installed font that has all of it.

Kivy's SDL_ttf shapes too, but cannot say which letters a font has, or paint the emoji of Linux and macOS.
"""

import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz as hb
from PIL import Image

from companion.core.letters import is_emoji, letters, visible
from companion.devices.lettering import Ink, Style

EMOJI = "emoji"
_ENDINGS = (".ttf", ".otf", ".ttc", ".otc")
# The faces in which Windows, macOS and Linux write their own menus.
_USUAL = re.compile(
    "segoeui|nirmala|leelawui|ebrima|msyh|yugoth|malgun|msjh"
    "|sfarabic|sfhebrew|geeza|arialhb|kohinoor|thonburi|pingfang|hiragino|applesdgothic"
    "|notosanscjk|sourcehansans"
)
_ORNATE = re.compile("serif|italic|oblique|mono|condensed|light|thin|black|kufi|nastaliq|rashi")
_BOLD = re.compile("(?<!semi)(?<!extra)bold|bd$|(ui|ala|goth)b$")
_BOXES = re.compile("lastresort|blank")  # these claim every character


def folders() -> list[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - never raises
    if sys.platform == "win32":
        own = Path(os.environ.get("LOCALAPPDATA", home), "Microsoft", "Windows", "Fonts")
        return [Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), own]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library" / "Fonts"]
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    mine = os.environ.get("XDG_DATA_HOME") or home / ".local" / "share"
    return [*(Path(each, "fonts") for each in (*shared, mine)), home / ".fonts"]


@cache
def _installed() -> dict[str, str]:
    """Each file's path, and its name in lower case without spaces or ending."""
    return {
        os.path.join(place, name): name[:-4].lower().replace(" ", "")  # noqa: PTH118 - there may be thousands
        for folder in folders()
        for place, _folders, names in os.walk(folder)
        for name in names
        if name.lower().endswith(_ENDINGS)
    }


@cache
def candidates(script: str, bold: bool) -> tuple[list[str], list[str]]:
    """The fonts that are likely to have a script, such as "hebrew", and all the others. The best come first."""

    def likely(name: str) -> bool:
        if script == EMOJI:
            return EMOJI in name or name == "seguiemj"
        return bool(script and script in name) or _USUAL.search(name) is not None

    def rank(entry: tuple[str, str]) -> tuple[object, ...]:
        name = entry[1]
        if script == EMOJI:
            return "color" not in name, name
        other_weight = bool(_BOLD.search(name)) != bold
        return bool(_ORNATE.search(name)), script not in name, other_weight, "sans" not in name, name

    ranked = [entry for entry in sorted(_installed().items(), key=rank) if not _BOXES.search(entry[1])]
    return [path for path, name in ranked if likely(name)], [path for path, name in ranked if not likely(name)]


_EM = 2048  # text is shaped once at this size, and scaled


class _Glyph(NamedTuple):
    font: Any
    number: int
    x: int
    y: int


@cache
def _font(path: str, bold: bool) -> Any:
    """A file that is no font gives one without letters."""
    try:
        font = hb.Font(hb.Face(hb.Blob.from_file_path(path)))
    except hb.HarfBuzzError:
        font = hb.Font(hb.Face(hb.Blob(b"")))
    font.scale = (_EM, _EM)
    if font.face.has_var_data:
        font.set_variations({"wght": 700 if bold else 400})
    return font


def _script(letter: str) -> str:
    """The first word of a letter's Unicode name. Signs and digits have none."""
    if is_emoji(letter):
        return EMOJI
    return unicodedata.name(letter[0], "?").split()[0].lower() if letter[0].isalpha() else ""


def _covers(font: Any, text: str) -> bool:
    for character in text:
        if not (glyph := font.get_nominal_glyph(ord(character))):
            return False
        # Some fonts keep their shapes in a form that only their own system reads.
        if character.isalpha() and not getattr(font.get_glyph_extents(glyph), "width", 0):
            return False
    return True


def _paths(script: str, style: Style) -> Iterator[str]:
    if script != EMOJI:
        yield from style.fonts
    if not script:
        yield style.spare
    likely, others = candidates(script, style.bold)
    yield from (*likely, style.spare, *others)


@lru_cache(maxsize=4096)
def _font_for(text: str, script: str, style: Style) -> Any:
    wanted = visible(text)
    return next((font for path in _paths(script, style) if _covers(font := _font(path, style.bold), wanted)), None)


def _pieces(text: str, style: Style) -> Iterator[tuple[str, Any]]:
    for script, group in groupby(letters(text), _script):
        parts = list(group)
        if script not in ("", EMOJI) and (font := _font_for("".join(parts), script, style)):
            yield "".join(parts), font
            continue
        for font, same in groupby(parts, lambda part: _font_for(part, _script(part), style)):
            yield "".join(same), font or _font(style.spare, style.bold)


@lru_cache(maxsize=4096)
def shaped(text: str, backwards: bool, style: Style) -> tuple[list[_Glyph], int]:
    """The glyphs from left to right, and their width."""
    glyphs, x = [], 0
    for piece, font in list(_pieces(text, style))[:: -1 if backwards else 1]:
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(each) for each in piece])
        buffer.direction = "rtl" if backwards else "ltr"
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(_Glyph(font, info.codepoint, x + place.x_offset, place.y_offset))
            x += place.x_advance
    return glyphs, x


@lru_cache(maxsize=2048)
def _painted(font: Any, glyph: int, scale: float, shift: float, ink: Ink) -> tuple[Image.Image, int, int] | None:
    """Its picture, and how far that one's top left corner is to the right of the glyph's origin and above it."""
    box = font.get_glyph_extents(glyph)
    if box is None or not box.width or not box.height:
        return None
    if font.face.has_color_png and (png := font.get_glyph_color_png(glyph).data):
        size = max(1, round(box.width * scale)), max(1, round(-box.height * scale))
        with Image.open(io.BytesIO(png), formats=["PNG"]) as bitmap:
            picture = bitmap.convert("RGBA").resize(size, Image.Resampling.LANCZOS)
        return picture, round(box.x_bearing * scale), round(box.y_bearing * scale)
    painter = hb.RasterPaint()
    painter.transform = (scale, 0, 0, scale, shift, 0)
    painter.foreground = hb.Color(red=ink[0], green=ink[1], blue=ink[2], alpha=255)
    painter.set_glyph_extents(box)
    painter.paint_glyph(font, glyph)
    if (raster := painter.render()) is None:
        return None
    left, bottom, width, height, stride = raster.extents
    picture = Image.frombytes("RGBA", (width, height), bytes(raster.buffer), "raw", "BGRa", stride, -1)
    return picture, left, bottom + height


class HarfBuzzPen:
    def has(self, letter: str, style: Style) -> bool:
        return _font_for(letter, _script(letter), style) is not None

    def width(self, text: str, backwards: bool, style: Style, pixels: int) -> float:
        return shaped(text, backwards, style)[1] * pixels / _EM

    def write(
        self, page: Image.Image, at: tuple[float, int], text: str, backwards: bool, style: Style, pixels: int, ink: Ink
    ) -> None:
        scale = pixels / _EM
        for glyph in shaped(text, backwards, style)[0]:
            x, shift = divmod(round((at[0] + glyph.x * scale) * 4) / 4, 1)
            if x < page.width and (painted := _painted(glyph.font, glyph.number, scale, shift, ink)):
                picture, left, top = painted
                page.alpha_composite(picture, (int(x) + left, at[1] - round(glyph.y * scale) - top))
