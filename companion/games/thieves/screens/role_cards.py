"""The illustrated role cards, at any size and at any point of turning over."""

import math
from functools import lru_cache
from typing import Any

from kivy.graphics import Color, PopMatrix, PushMatrix, Rectangle, Scale
from kivy.graphics.texture import Texture
from kivy.metrics import dp
from PIL import Image

from companion.frontends.kivy.kit import art, motion, theme
from companion.frontends.kivy.kit.drawing import Box, Drawn, inset
from companion.frontends.kivy.kit.text import draw_text, text_width
from companion.frontends.kivy.kit.theme import CLEAR, VELVET, WHITE, Colour, faded, say
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.words import role_name

TURN_SECONDS = 0.45
SHAPE = 5 / 7  # a card's width over its height
_FACE = 0.6  # how far up a portrait its face is


def picture_of(role: Role | None) -> str:
    return f"cards/{role or 'back'}"


def card_in(box: Box) -> Box:
    """The largest card that fits, in the middle."""
    width = min(box[2], box[3] * SHAPE)
    return inset(box, (box[2] - width) / 2, (box[3] - width / SHAPE) / 2)


def draw_card(
    role: Role | None,
    box: Box,
    turned: float = 1,
    *,
    named: bool = False,
    light: float = 1,
    edge: Colour | None = None,
    owner: Drawn | None = None,
) -> None:
    """Fills a box of any shape, cropping round the face. With no role, or until it is half `turned`, it is the back."""
    if turning := turned < 1:
        PushMatrix()
        grown = 1 + 0.12 * math.sin(math.pi * turned)
        across = grown * max(0.02, abs(math.cos(math.pi * turned)))
        Scale(across, grown, 1, origin=(box[0] + box[2] / 2, box[1] + box[3] / 2))
    role = role if turned >= 0.5 else None
    band = round(min(dp(34), max(dp(17), (box[3] - 2) * 0.16))) if named and role else 0
    x, y, width, height = map(round, box)
    if min(width, height) > 2:
        Color(*WHITE)
        Rectangle(texture=_face(role, (width, height), band, light, edge, dp(1)), pos=(x, y), size=(width, height))
    if role and band:
        _draw_name(role, (box[0] + 1 + dp(1), box[1] + 2, box[2] - 2 - dp(2), band), light, owner)
    if turning:
        PopMatrix()


def _draw_name(role: Role, box: Box, light: float, owner: Drawn | None) -> None:
    x, y, room, band = box
    large = band > dp(26) and room >= dp(132)
    ink = (VELVET.bright if large else VELVET.text) if light > 0.5 else VELVET.muted
    size, name = theme.BODY if large else theme.SMALL - 1, say(role_name(role))
    # A small card condenses a long name, which it has no room to wrap.
    wide = room if large else min(max(room, text_width(name, size) + 2), room / 0.6)
    if wide > room:
        PushMatrix()
        Scale(room / wide, 1, 1, origin=(x, y))
    draw_text(name, (x, y, wide, band), size, ink, "display" if large else "plain", owner=owner)
    if wide > room:
        PopMatrix()


@lru_cache(maxsize=64)
def _face(
    role: Role | None, size: tuple[int, int], band: int, light: float, edge: Colour | None, density: float
) -> Texture:
    """Portrait, band and frame in one picture, since a table of eight shows 48 cards at once."""
    width, height = size[0] - 2, size[1] - 2
    small = width < 60 * density
    portrait = _portrait(role, (width, height), band, 1.2 if role and small else 1)  # a small card shows less coat
    face = Image.new("RGBA", size)
    face.paste(Image.blend(Image.new("RGB", portrait.size), portrait, light) if light < 1 else portrait, (1, 1))
    if band:
        strip = Image.new("RGBA", (width, band), art.ink(faded(VELVET.ground, 0.86)))
        face.alpha_composite(strip, (1, max(0, height - band)))
    radius, line = max(1, int(min((5 if small else 9) * density, min(size) / 2 - 2))), (3 if edge else 2) * density
    face.alpha_composite(art.plate_image(CLEAR, edge or VELVET.edge, radius, line, size))
    face.putalpha(art.plate_image(WHITE, WHITE, radius, line, size).getchannel("A"))
    return art.texture_of(face)


@lru_cache(maxsize=16)
def _portrait(role: Role | None, size: tuple[int, int], band: int, zoom: float) -> Image.Image:
    """Cropped round the face."""
    width, height = size
    wide = max(width, height * SHAPE) * zoom
    high = wide / SHAPE
    left, low = (wide - width) / 2, min(high - height, max(0, (_FACE if role else 0.5) * high - (height + band) / 2))
    image = art.fitted_image(picture_of(role), wide)
    west, north = image.width * max(0, left / wide), image.height * max(0, 1 - (low + height) / high)
    crop = west, north, image.width - west, image.height * min(1, 1 - low / high)
    return image.resize(size, Image.Resampling.BILINEAR, crop)


class RoleCard(Drawn):
    """One card, as large as fits. With no role it lies face down."""

    def __init__(self, role: Role | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.role, self._turned = role, motion.Eased(self, 1)

    def turn_up(self, role: Role | None, delay: float = 0) -> None:
        self.role = role
        self._turned.run(TURN_SECONDS, delay=delay, ease=motion.smooth)

    def draw(self) -> None:
        card = card_in(self.box)
        draw_card(self.role, card, self._turned.value, named=card[2] >= dp(90), owner=self)
