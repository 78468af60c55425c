"""Draws text in any script, and emoji, with the device's own fonts. It knows no Kivy."""

from typing import NamedTuple, Protocol

from PIL import Image

Ink = tuple[int, ...]  # red, green and blue


class Style(NamedTuple):
    """The app's own fonts for it, in the order in which they are tried. The system's come before the `spare`."""

    fonts: tuple[str, ...]
    spare: str
    bold: bool


class Pen(Protocol):
    def has(self, letter: str, style: Style) -> bool: ...

    def width(self, text: str, backwards: bool, style: Style, pixels: int) -> float: ...

    def write(
        self, page: Image.Image, at: tuple[float, int], text: str, backwards: bool, style: Style, pixels: int, ink: Ink
    ) -> None:
        """`at` is the left end of the baseline. Emoji keep their own colours."""
