"""Cushions, heaps of gems and role cards at any size, and the lists of them: the players, and the round's order."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Self

from kivy.graphics.texture import Texture
from kivy.metrics import dp
from kivy.uix.widget import Widget
from PIL import Image

from companion.core.messages import _
from companion.frontends.kivy.kit import art, motion, pieces, theme
from companion.frontends.kivy.kit.drawing import (
    Box,
    Drawn,
    draw_box,
    draw_icon,
    draw_plate,
    draw_texture,
    inset,
    largest_in,
    middle_of,
    transformed,
)
from companion.frontends.kivy.kit.layout import centred, column
from companion.frontends.kivy.kit.text import draw_text, text_width
from companion.frontends.kivy.kit.theme import CLEAR, VELVET, WHITE, Colour, faded, rgb, say, signed
from companion.games.thieves.rules.cards import Role, role_name
from companion.games.thieves.rules.gems import RED, Cushion, Gems
from companion.games.thieves.screens.animation import ACTOR, TURN_SECONDS, Animated, Animator
from companion.games.thieves.views.view import PlayerView, RoleTurn, View

INK = {"black": VELVET.text, "white": rgb("1e1a12"), "red": VELVET.text}
SHAPE = 5 / 7  # a card's width over its height
_FACE = 0.6  # how far up a portrait its face is


def draw_cushion(colour: str, box: Box) -> None:
    draw_texture(pieces.cushion(colour, int(box[2]), int(box[3])), *middle_of(box))


def draw_heap(gems: Gems, box: Box, ink: Colour, sign: str = "") -> None:
    """Each kind's picture with its count, and then the icon `sign`, centred."""
    x, y, width, height = box
    kinds = gems.kinds()
    side = min(height, dp(56), width / max(1, 1.9 * len(kinds) + 1.2 * bool(sign)))
    x += (width - side * (1.9 * len(kinds) + 1.2 * bool(sign))) / 2
    for gem, count in kinds:
        draw_texture(pieces.gem(gem, int(side * 0.9)), x + side / 2, y + height / 2)
        points = max(theme.SMALLEST, side / dp(1) * 0.72)
        draw_text(str(count), (x + side * 0.9, y - dp(3), side, height + dp(6)), points, ink, "bold")
        x += side * 1.9
    if sign:
        draw_icon(sign, x + side * 0.6, y + height / 2, side * 0.8, ink)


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
    grown, role = 1 + 0.12 * math.sin(math.pi * (turned % 1)), role if turned >= 0.5 else None
    band = round(min(dp(34), max(dp(17), (box[3] - 2) * 0.16))) if named and role else 0
    x, y, width, height = map(round, box)
    with transformed(middle_of(box), grown * max(0.02, abs(math.cos(math.pi * turned))), grown):
        if min(width, height) > 2:
            draw_box((x, y, width, height), texture=_face(role, (width, height), band, light, edge, dp(1)))
        if role and band:
            _draw_name(role, (box[0] + 1 + dp(1), box[1] + 2, box[2] - 2 - dp(2), band), light, owner)


def _draw_name(role: Role, box: Box, light: float, owner: Drawn | None) -> None:
    x, y, room, band = box
    large = band > dp(26) and room >= dp(132)
    ink = (VELVET.bright if large else VELVET.text) if light > 0.5 else VELVET.muted
    size, name = theme.BODY if large else theme.SMALL - 1, say(role_name(role))
    # A small card condenses a long name, which it has no room to wrap.
    wide = room if large else min(max(room, text_width(name, size) + 2), room / 0.6)
    with transformed((x, y), room / wide if wide > room else 1, 1):
        draw_text(name, (x, y, wide, band), size, ink, "display" if large else "plain", owner=owner)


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
    image = art.fitted_image(f"cards/{role or 'back'}", wide)
    west, north = image.width * max(0, left / wide), image.height * max(0, 1 - (low + height) / high)
    crop = west, north, image.width - west, image.height * min(1, 1 - low / high)
    return image.resize(size, Image.Resampling.BILINEAR, crop)


class RoleCard(Animated):
    """One card, as large as fits. With an animator it turns over when the turn passes on."""

    def __init__(self, role: Role | None = None, animator: Animator | None = None) -> None:
        super().__init__(animator)
        self.role, self._turned = role, motion.Eased(self, 1)

    def turn_up(self, delay: float = 0) -> Self:
        self._turned.run(TURN_SECONDS, delay=delay, ease=motion.smooth)
        return self

    def draw(self) -> None:
        card, turned = largest_in(self.box, SHAPE), min(self._turned.value, self.animator.turned(ACTOR))
        draw_card(self.role, card, turned, named=card[2] >= dp(90), owner=self)


class Roster(Animated):
    """Everybody's cushions and scores, small enough to stand beside the box."""

    def __init__(self, view: View, columns: int, animator: Animator) -> None:
        super().__init__(animator)
        self.view, self.columns = view, columns

    def draw(self) -> None:
        seated = [(seat, player) for seat, player in enumerate(self.view.players) if not player.left]
        rows, gap = math.ceil((len(seated) + 1) / self.columns), dp(3)
        width = (self.width + 2 * gap) / self.columns
        height = min(dp(104), (self.height + gap) / rows)
        top = self.top - (self.height + gap - rows * height) / 2
        places = [
            (self.x + index % self.columns * width, top - (index // self.columns + 1) * height + gap)
            for index in range(len(seated) + 1)
        ]
        for (seat, player), (x, y) in zip(seated, places, strict=False):
            box = x, y, width - 2 * gap, height - gap
            self.keep(seat, (box, self._looks(player)), partial(self._draw_player, seat, player, box))
        red = (*places[-1], width - 2 * gap, height - gap)
        if not self._draw_cushion(RED, self.view.red, red, dp(20)):
            draw_text(_("The red cushion is empty"), inset(red, dp(12), dp(4)), theme.SMALL, owner=self)

    def _looks(self, player: PlayerView) -> tuple[object, ...]:
        view, animator, name = self.view, self.animator, player.name
        heaps = animator.gems((name, "black"), player.black), animator.gems((name, "white"), player.white)
        standing = name == view.actor, view.uncounted == (name, "black"), bool(view.round), view.over
        return player, heaps, animator.score(player), animator.turned(name), standing

    def _draw_player(self, seat: int, player: PlayerView, box: Box) -> None:
        palette, acting = self.palette, player.name == self.view.actor
        edge = palette.accent if acting else faded(palette.edge, 0.4)
        draw_plate(box, palette.raised if acting else faded(palette.panel, 0.86), edge, 8, line=2 if acting else 1)
        x, y, width, height = inset(box, dp(5), max(2, (box[3] - dp(40)) / 10))
        if width > dp(200) and (player.card or (self.view.round and not self.view.over)):
            card = min(height * SHAPE, width * 0.2)
            draw_card(player.card, (x, y, card, height), self.animator.turned(player.name))
            x, width = x + card + dp(4), width - card - dp(4)
        line = min(dp(30), height * 0.46)
        middle, side = y + height - line / 2, min(line, dp(22))
        draw_texture(pieces.mark(seat, int(side * 0.8)), x + side / 2, middle)
        right, score = x + width - dp(38), signed(self.animator.score(player))
        draw_text(score, (right, middle - line / 2, dp(36), line), 22, palette.bright, "bold", "right")
        if player.alarm:
            right -= side + dp(2)
            draw_icon("bell", right + side / 2, middle, side * 0.92, palette.muted)
        name = (x + side + dp(4), middle - line / 2, right - x - side - dp(6), line)
        draw_text(player.name, name, theme.BODY + 1, face="bold", align="left")
        self._draw_cushion((player.name, "black"), player.black, (x, y, width * 0.56, height - line), dp(6))
        white = (x + width * 0.57, y, width * 0.43, height - line)
        self._draw_cushion((player.name, "white"), player.white, white, dp(6))

    def _draw_cushion(self, cushion: Cushion, counted: Gems, box: Box, margin: float) -> bool:
        """Says whether anything lies on it."""
        gems, sign = self.animator.gems(cushion, counted), "help" if cushion == self.view.uncounted else ""
        self.spots[cushion] = middle_of(box)
        draw_cushion(cushion[1], box)
        draw_heap(gems, inset(box, margin, max(dp(3), box[3] * 0.21)), INK[cushion[1]], sign)
        return bool(gems or sign)


class _RolePlate(Animated):
    def __init__(self, number: int, turn: RoleTurn, playing: bool, animator: Animator) -> None:
        super().__init__(animator)
        self.number, self.turn, self.playing, self.text, self.detail = number, turn, playing, turn.title, turn.rule

    def draw(self) -> None:
        palette, names = self.palette, self.turn.names
        if self.playing:
            draw_plate(self.box, palette.raised, palette.accent, 8, line=3)
        else:
            draw_plate(self.box, faded(palette.panel, 0.86 if names else 0.45), faded(palette.edge, 0.55), 8)
        x, y, width, height = inset(self.box, dp(6), min(dp(6), self.height * 0.04))
        draw_text(str(self.number), (x, y, dp(26), height), theme.HEADLINE, palette.bright, "display")
        side, turned = min(height * SHAPE, width * 0.16), self.animator.turned(names[0]) if names else 1
        draw_card(self.turn.role, (x + dp(30), y, side, height), turned, light=1 if names else 0.75)
        x, width = x + side + dp(40), width - side - dp(42)
        head = min(height * (0.45 if names else 0.38), height - dp(29))  # the longest rule takes two lines
        ink, soft = (palette.bright, palette.text) if names else (palette.text, palette.muted)
        draw_text(self.text, (x, y + height - head, width, head), theme.HEADLINE, ink, "bold", "left")
        draw_text(self.detail, (x, y, width, height - head), theme.BODY + 2, soft, align="left", owner=self)


def role_order(turns: Sequence[RoleTurn], playing: str | None, animator: Animator) -> Widget:
    plates = [_RolePlate(number, turn, playing in turn.names, animator) for number, turn in enumerate(turns, 1)]
    return centred(column(*plates, gap=4), 1000, 124 * len(plates))
