"""Text that wraps and shrinks to fit its place. It is never read as markup."""

from functools import lru_cache
from typing import Any, Literal

from kivy.metrics import sp
from PIL import Image

from companion.core.letters import letters
from companion.core.messages import Words
from companion.frontends.kivy.kit import theme, typeface
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_texture
from companion.frontends.kivy.kit.theme import Colour, look, say
from companion.frontends.kivy.kit.typeface import Font, extent, font_for, line_height

Face = typeface.Face
Align = Literal["left", "center", "right"]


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


def text_picture(text: Words, pixels: int, face: Face = "plain", colour: Colour = theme.WHITE) -> Image.Image:
    """One line on a clear ground, for a picture that is saved."""
    return typeface.picture(say(text), typeface.style_of(face), pixels, colour)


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
    texture, tint = typeface.texture(wrapped, font, pixels, colour or look.palette.text, align)
    middle = {"left": texture.width / 2, "center": width / 2, "right": width - texture.width / 2}[align]
    draw_texture(texture, x + middle, y + height / 2, tint)


def reword(widget: Any) -> None:
    """Brings widgets that are not built again, as a dialog's are not, into the language and text size of the moment."""
    for each in widget.walk(restrict=True):
        if isinstance(each, Drawn):
            each.redraw()
        if isinstance(each, Paragraph):
            each.measure()


class Text(Drawn):
    """Fills the place that its layout gives it. `size` is in sp."""

    def __init__(
        self,
        text: Words,
        size: float = theme.BODY,
        colour: Colour | None = None,
        face: Face = "plain",
        align: Align = "center",
        **options: Any,
    ) -> None:
        self.text, self.font_size, self.colour, self.face, self.align = text, size, colour, face, align
        super().__init__(**options)

    def set(self, text: Words) -> None:
        if say(text) != self.text:
            self.redraw()
        self.text = text

    def draw(self) -> None:
        draw_text(self.text, self.box, self.font_size, self.colour, self.face, self.align, self)


class Paragraph(Text):
    """As tall as its text needs, for pages and dialogs."""

    def __init__(
        self,
        text: Words,
        size: float = theme.BODY,
        colour: Colour | None = None,
        face: Face = "plain",
        align: Align = "left",
    ) -> None:
        super().__init__(text, size, colour, face, align, size_hint_y=None, height=0)
        self.fbind("width", self.measure)

    def set(self, text: Words) -> None:
        super().set(text)
        self.measure()

    def measure(self, *_args: object) -> None:
        if self.width > 1:
            self.height = text_height(self.text, self.width, self.font_size, self.face) if self.text else 0
