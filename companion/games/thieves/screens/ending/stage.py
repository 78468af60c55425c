"""The stage, on which the best three rise on plinths with their gems."""

from collections.abc import Sequence
from functools import reduce
from random import Random
from typing import Any

from kivy.graphics import Color, PopMatrix, PushMatrix, Rectangle, Rotate, RoundedRectangle, Scale
from kivy.metrics import dp
from kivy.uix.floatlayout import FloatLayout

from companion.core.messages import Words, ngettext
from companion.frontends.kivy.ending import Revealed
from companion.frontends.kivy.kit import art, motion, pieces, theme
from companion.frontends.kivy.kit.drawing import Drawn, draw_picture, draw_plate, draw_texture, inset
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import BLACK, CLEAR, WHITE, Colour, faded, say, signed
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.screens.ending.places import METALS, SECONDS, Place

_HEIGHTS = {1: 0.39, 2: 0.335, 3: 0.29}  # of the stage
# Where gems lie on a cushion, in gems from its middle, and in the order in which a heap grows.
_HEAP = ((0, 0), (-1, 0), (1, 0), (-0.5, 1), (0.5, 1), (-2, 0), (2, 0), (-1.5, 1), (1.5, 1), (0, 2), (-1, 2), (1, 2))


def draw_ornament(name: str, x: float, y: float, side: float, tint: Colour) -> None:
    draw_picture(f"podium-{name}", (round(x - side / 2), round(y - side / 2), round(side), round(side)), tint)


class _Plinth(Revealed):
    """Those who tie share one."""

    def __init__(self, here: Sequence[Place], **options: Any) -> None:
        super().__init__(here[0].start, SECONDS, **options)
        self.here, self.rank = here, here[0].rank

    def draw(self) -> None:
        if not self.share:
            return
        width = min(self.width, self.height * 0.36)
        least, whole = width * 0.6, self.height * _HEIGHTS[self.rank] + width * 0.16
        height = least + (whole - least) * motion.springy(motion.phase(self.share, 0, 0.6))
        x, y, seen = self.center_x, self.y + self.height * 0.025, motion.phase(self.share, 0, 0.2)
        Color(*faded(WHITE, seen))
        head, foot = height - width * 0.5, min(width * 0.25, height - width * 0.5)
        for low, high, top, bottom in ((0, foot, 0.75, 1), (foot, head, 0.5, 0.75), (head, height, 0, 0.5)):
            Rectangle(
                texture=art.picture("podium-plinth"),
                pos=(x - width / 2, y + low),
                size=(width, high - low),
                tex_coords=(0, 1 - bottom, 1, 1 - bottom, 1, 1 - top, 0, 1 - top),
            )
        late = motion.phase(self.share, 0.3, 0.7)
        self._draw_rank(x, y + (height - width * 0.33) / 2, min(width * 0.72, whole - width * 0.53), late)
        self._draw_gems(x, y + height - width * 0.15, width * 0.17)
        y, line = y + height + width * 0.14, self.height * 0.07
        score = self.here[0].counted(self.share)
        points = ngettext("{count} point", "{count} points", abs(score)).format(count=signed(score))
        draw_text(points, (self.x, y, self.width, line), theme.LARGE + 2, faded(METALS[self.rank], late), "bold")
        self._draw_names(x, y + line, late)

    def _draw_rank(self, x: float, y: float, side: float, seen: float) -> None:
        metal = faded(METALS[self.rank], seen)
        draw_ornament("wreath", x, y, side, metal)
        place = (x - side * 0.3, y - side * 0.26, side * 0.6, side * 0.56)
        draw_text(str(self.rank), place, 46, metal, "bold")

    def _draw_gems(self, x: float, y: float, side: float) -> None:
        kinds = reversed(reduce(Gems.plus, (each.player.black for each in self.here)).kinds())
        heap = list(zip(_HEAP, (gem for gem, count in kinds for _each in range(count)), strict=False))
        for index, ((across, up), gem) in sorted(enumerate(heap), key=lambda each: -each[1][0][1]):
            if share := motion.phase(self.share, 0.25 + 0.03 * index, 0.64 + 0.03 * index):
                lift = up * 0.5 + 4 * (1 - motion.bouncing(share))
                draw_texture(pieces.gem(gem, round(side * 1.15)), x + across * side * 0.8, y + lift * side)

    def _draw_names(self, x: float, y: float, seen: float) -> None:
        lines = len(self.here)
        height = self.height * (0.09 if lines == 1 else 0.13 if self.rank == 1 else 0.2)
        names, place = "\n".join(each.player.name for each in self.here), (self.x, y, self.width, height)
        if lines > 2:
            names = names.replace("\n", ", ")
        size = theme.HEADLINE + (4 if self.rank == 1 else -4)
        draw_text(names, (self.x + dp(1), y - dp(2), *place[2:]), size, faded(BLACK, 0.7 * seen), "display")
        draw_text(names, place, size, faded(self.palette.text, seen), "display")
        if self.rank == 1 and (share := motion.phase(self.share, 0.45, 1)):
            side = min(self.height * 0.17, self.y + self.height * 0.83 - y - height)
            drop = self.height * 0.1 * (1 - motion.bouncing(share))
            draw_ornament("crown", x, y + height + side / 2 + drop, side, faded(WHITE, min(1, 4 * share)))


class _Cheer(Revealed):
    """The winner's name on the valance, and a shower of gems."""

    def __init__(self, start: float, headline: Words, **options: Any) -> None:
        super().__init__(start, 2.6, "fanfare", **options)
        self.text = say(headline)

    def draw(self) -> None:
        x, y, width, height = self.box
        band = inset((x, y + height * 0.85, width, height * 0.15), dp(24), dp(2))
        ink = faded(self.palette.bright, motion.phase(self.share, 0.05, 0.2))
        draw_text(self.text, band, theme.TITLE, ink, "display")
        random = Random(1)
        for index in range(42 if 0 < self.share < 1 else 0):
            start, across, spin = random.uniform(0.05, 0.6), random.uniform(0.06, 0.94), random.uniform(-400, 400)
            if 0 < (share := motion.phase(self.share, start, start + 0.4)) < 1:
                point = x + width * across, y + height * (0.8 - 0.76 * share**1.7)
                PushMatrix()
                Rotate(angle=spin * share, origin=point)
                gem = pieces.gem(tuple(pieces.GEM_COLOURS)[index % 3], round(dp(18 + 8 * (index % 2))))
                draw_texture(gem, *point, faded(WHITE, min(1, 8 * share, 8 * (1 - share))))
                PopMatrix()


class Stage(Drawn, FloatLayout):
    def __init__(self, placed: Sequence[Place], headline: Words) -> None:
        super().__init__()
        steps = [here for rank in (2, 1, 3) if (here := [each for each in placed if each.rank == rank])]
        width = (0.5, 0.36, 0.28)[len(steps) - 1]
        for index, here in enumerate(steps):
            middle = 0.5 + (index - (len(steps) - 1) / 2) * width
            self.add_widget(_Plinth(here, size_hint_x=width - 0.01, pos_hint={"center_x": middle, "y": 0}))
        self.add_widget(_Cheer(placed[0].start, headline, pos_hint={"x": 0, "y": 0}))

    def draw(self) -> None:
        PushMatrix()
        Scale(1, -1, 1, origin=self.center)  # a RoundedRectangle shows its texture upside down
        Color(*WHITE)
        RoundedRectangle(
            texture=art.picture("podium-stage"),
            pos=(self.x + 1, self.y + 1),
            size=(self.width - 2, self.height - 2),
            radius=[dp(self.palette.radius)],
        )
        PopMatrix()
        draw_plate(self.box, CLEAR, self.palette.edge, line=2)
