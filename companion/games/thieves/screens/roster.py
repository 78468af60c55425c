"""Everybody's cushions and the red one, as they lie on the table."""

import math
from functools import partial

from kivy.metrics import dp

from companion.core.messages import _
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.drawing import Box, draw_icon, draw_plate, draw_texture, inset
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import faded, signed
from companion.games.thieves.rules.gems import RED, Cushion, Gems
from companion.games.thieves.screens.heaps import INK, draw_cushion, draw_heap
from companion.games.thieves.screens.role_cards import SHAPE, draw_card
from companion.games.thieves.screens.traffic import Traffic, Watcher
from companion.games.thieves.views.view import PlayerView, View


class Roster(Watcher):
    def __init__(self, view: View, columns: int = 1, traffic: Traffic | None = None) -> None:
        super().__init__(traffic)
        self.view, self.columns = view, columns

    def show(self, view: View) -> None:
        if view is not self.view:
            self.view = view
            self.redraw()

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
        view, traffic, name = self.view, self.traffic, player.name
        heaps = traffic.gems((name, "black"), player.black), traffic.gems((name, "white"), player.white)
        standing = name == view.actor, view.uncounted == (name, "black"), bool(view.round), view.over
        return player, heaps, traffic.score(player), traffic.turned(name), standing

    def _draw_player(self, seat: int, player: PlayerView, box: Box) -> None:
        palette, acting = self.palette, player.name == self.view.actor
        edge = palette.accent if acting else faded(palette.edge, 0.4)
        draw_plate(box, palette.raised if acting else faded(palette.panel, 0.86), edge, 8, line=2 if acting else 1)
        x, y, width, height = inset(box, dp(5), max(2, (box[3] - dp(40)) / 10))
        if width > dp(200) and (player.card or (self.view.round and not self.view.over)):
            card = min(height * SHAPE, width * 0.2)
            draw_card(player.card, (x, y, card, height), self.traffic.turned(player.name))
            x, width = x + card + dp(4), width - card - dp(4)
        line = min(dp(30), height * 0.46)
        middle, side = y + height - line / 2, min(line, dp(22))
        draw_texture(pieces.mark(seat, int(side * 0.8)), x + side / 2, middle)
        right, score = x + width - dp(38), signed(self.traffic.score(player))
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
        gems, sign = self.traffic.gems(cushion, counted), "help" if cushion == self.view.uncounted else ""
        self.spots[cushion] = box[0] + box[2] / 2, box[1] + box[3] / 2
        draw_cushion(cushion[1], box)
        draw_heap(gems, inset(box, margin, max(dp(3), box[3] * 0.21)), INK[cushion[1]], sign)
        return bool(gems or sign)
