"""Text that wraps and shrinks to fit its place, and is never read as markup.

Kivy draws what our own fonts hold, and `lettering` the rest.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from kivy.core.text import Label as CoreLabel
from kivy.graphics.texture import Texture
from kivy.metrics import sp
from PIL import Image

from companion.core.letters import letters
from companion.core.messages import Words
from companion.devices.lettering import Style
from companion.devices.lettering import lines as lettering
from companion.frontends.kivy.kit import art, theme
from companion.frontends.kivy.kit.art import texture_of
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_texture
from companion.frontends.kivy.kit.theme import WHITE, Colour, faded, look, say

Face = Literal["plain", "bold", "display"]
Align = Literal["left", "center", "right"]
Font = str | Style  # a file that has every letter of the text, or else the fonts to start from

_SIGNS = "\n -~\xa0-\xffȘ-ț–—‘-‚“-„†•…‹›€−"
IN_DISPLAY_FACES = re.compile(f"[{_SIGNS}Ā-ćĊ-ēĖ-ěĞ-ģĪīĮ-ıĹ-ňŐ-śŞ-ťŪūŮ-ž]*")
IN_PLAIN_FACES = re.compile(f"[{_SIGNS}Ā-ſƏəƠơƯưΆΈ-ΊΌΎ-ΡΣ-ώЀ-ҁҊ-ԓẠ-ỹ]*")
_LEAN = {"left": 0, "center": 0.5, "right": 1}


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
    return isinstance(font := font_for(text, "plain"), Style) and bool(lettering.lacking(text, font))


@lru_cache(maxsize=256)
def _ruler(font: Font, pixels: int) -> CoreLabel:
    return CoreLabel(font_name=font if isinstance(font, str) else font.fonts[0], font_size=pixels)


@lru_cache(maxsize=20_000)
def extent(line: str, font: Font, pixels: int) -> int:
    if isinstance(font, str):
        return int(_ruler(font, pixels).get_extents(line)[0])
    return lettering.width(line, font, pixels)


@lru_cache(maxsize=1024)
def line_height(font: Font, pixels: int) -> int:
    return int(_ruler(font, pixels).get_extents("Ág")[1])


def _margin(pixels: int) -> int:
    """Arabic, Thai and the scripts of India reach above and below a Latin line."""
    return round(pixels * 0.2)


def _picture(text: str, style: Style, pixels: int, colour: Colour, align: str = "left") -> Image.Image:
    pitch, baseline = line_height(style, pixels), _ruler(style, pixels).get_ascent()
    lines, ink = text.split("\n"), art.ink(colour)[:3]
    return lettering.picture(lines, style, pixels, ink, pitch, baseline, _margin(pixels), _LEAN[align])


@lru_cache(maxsize=240)
def _label(text: str, font: str, pixels: int, align: str, margin: int = 0) -> CoreLabel:
    label = CoreLabel(text=text, font_name=font, font_size=pixels, halign=align, padding=(0, margin, 0, margin))
    label.refresh()
    label.texture.bind()  # paints it now, as the label may leave the cache before the texture is first drawn
    return label


@lru_cache(maxsize=240)
def _lettered(text: str, style: Style, pixels: int, colour: Colour, align: str) -> Texture:
    # Top row first, as Kivy's labels are: its text input counts on that.
    made = texture_of(_picture(text, style, pixels, colour, align).transpose(Image.Transpose.FLIP_TOP_BOTTOM))
    made.flip_vertical()
    return made


def text_texture(text: str, font: Font, pixels: int, colour: Colour, align: str) -> tuple[Texture, Colour]:
    """With the tint to draw it in, which must leave emoji their colours."""
    if isinstance(font, str):
        return _label(text, font, pixels, align).texture, colour
    return _lettered(text, font, pixels, faded(colour, 1), align), faded(WHITE, colour[3])


def typing_height(pixels: int) -> int:
    return line_height(theme.PLAIN, pixels) + 2 * _margin(pixels)


def typed_texture(line: str, pixels: int) -> Texture:
    """A line of a field, in white. All are of one height, whatever their script."""
    if not line.strip(" "):
        return texture_of(Image.new("RGBA", (1, typing_height(pixels))))
    if isinstance(font := font_for(line, "plain"), str):
        return _label(line, font, pixels, "left", _margin(pixels)).texture
    return _lettered(line, font, pixels, WHITE, "left")


def caret(line: str, index: int, pixels: int) -> int:
    """How far from the left of a field's line the cursor stands when `index` characters are before it."""
    if isinstance(font := font_for(line, "plain"), str):
        return extent(line[:index], font, pixels)
    return lettering.caret(line, index, font, pixels)


def _wrap(text: str, font: Font, pixels: int, width: float, split_words: bool) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split(" "):
            longer = f"{line} {word}" if line else word
            if line and extent(longer, font, pixels) > width:
                lines.append(line)
                longer = word
            line = longer
            while "-" in line[2:-2] and extent(line, font, pixels) > width:
                cuts = [at + 1 for at in range(2, len(line) - 2) if line[at] == "-"]
                if not (cut := max((at for at in cuts if extent(line[:at], font, pixels) <= width), default=0)):
                    break
                lines.append(line[:cut])
                line = line[cut:]
            while split_words and (whole := extent(line, font, pixels)) > width and len(parts := letters(line)) > 1:
                cut = max(1, int(len(parts) * width / whole) - 1)
                lines.append("".join(parts[:cut]))
                line = "".join(parts[cut:])
        lines.append(line)
    return lines


@lru_cache(maxsize=4096)
def _fit(text: str, font: Font, pixels: int, width: int, height: int) -> tuple[str, int, bool]:
    """The wrapped text, the size at which it fits, and whether its end had to be cut."""
    smallest = min(pixels, round(sp(theme.SMALLEST)))
    while True:
        lines = _wrap(text, font, pixels, width, pixels == smallest)
        room = int(height * 1.08 + 1) // line_height(font, pixels)  # a line's box has air above and below
        if len(lines) <= room and all(extent(line, font, pixels) <= width for line in lines):
            return "\n".join(lines), pixels, False
        if pixels == smallest:
            return "".join(letters("\n".join(lines[: max(1, room)]))[:-2]) + "…", pixels, True
        pixels = max(smallest, int(pixels * 0.92))


def _pixels(size: float) -> int:
    return round(float(sp(size)) * look.text_scale)


def text_width(text: Words, size: float = theme.BODY, face: Face = "plain") -> int:
    """In pixels, on one line."""
    text = say(text)
    return extent(text, font_for(text, face), _pixels(size))


def text_height(text: Words, width: float, size: float = theme.BODY, face: Face = "plain") -> int:
    """In pixels, wrapped to a width."""
    text = say(text)
    font, pixels = font_for(text, face), _pixels(size)
    return len(_wrap(text, font, pixels, max(1, int(width)), True)) * line_height(font, pixels)


def draw_text(
    text: Words,
    box: Box,
    size: float = theme.BODY,
    colour: Colour | None = None,
    face: Face = "plain",
    align: Align = "center",
    owner: Drawn | None = None,
) -> None:
    """Paints text inside a `draw`. If its end had to be cut, the `owner` is marked as clipped."""
    if not (text := say(text)).strip():
        return
    x, y, width, height = box
    font = font_for(text, face)
    wrapped, pixels, clipped = _fit(text, font, _pixels(size), max(1, int(width)), max(1, int(height)))
    if clipped and owner is not None:
        owner.clipped = True
    texture, tint = text_texture(wrapped, font, pixels, colour or look.palette.text, align)
    draw_texture(texture, x + (width - texture.width) * _LEAN[align] + texture.width / 2, y + height / 2, tint)


def reword(widget: Any) -> None:
    """Brings widgets that are not built again, as a dialog's are not, into the language and text size of the moment."""
    for each in widget.walk(restrict=True):
        if isinstance(each, Drawn):
            each.redraw()
        if isinstance(each, Paragraph):
            each.measure()


class Text(Drawn):
    """Fills the place that its layout gives it. `size` is in sp. A function for its text is asked at each `update`."""

    usual_align: Align = "center"

    def __init__(
        self,
        text: Words | Callable[[], Words],
        size: float = theme.BODY,
        colour: Colour | None = None,
        face: Face = "plain",
        align: Align | None = None,
        **options: Any,
    ) -> None:
        if callable(text):
            self.catch_up = lambda: self.set(text())
        self.text = text() if callable(text) else text
        self.font_size, self.colour, self.face, self.align = size, colour, face, align or self.usual_align
        super().__init__(**options)

    def set(self, text: Words) -> None:
        self.restyle(text=text)

    def draw(self) -> None:
        draw_text(self.text, self.box, self.font_size, self.colour, self.face, self.align, self)


class Paragraph(Text):
    """As tall as its text needs, for pages and dialogs."""

    usual_align = "left"

    def __init__(self, *looks: Any, **named: Any) -> None:
        super().__init__(*looks, **named, size_hint_y=None, height=0)
        self.fbind("width", self.measure)

    def set(self, text: Words) -> None:
        super().set(text)
        self.measure()

    def measure(self, *_args: object) -> None:
        if self.width > 1:
            self.height = text_height(self.text, self.width, self.font_size, self.face) if self.text else 0


def heading(text: Words | Callable[[], Words], size: float = theme.LARGE, align: Align = "left") -> Paragraph:
    """In the display face and the accent's colour."""
    return Paragraph(text, size, look.palette.bright, "display", align)
