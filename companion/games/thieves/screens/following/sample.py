"""The picture of the sample of Hands-free: the table from above, beside what the app makes of it."""

import math
from collections.abc import Callable

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined
from companion.frontends.kivy.kit import art, pieces, theme
from companion.frontends.kivy.kit.drawing import Box, draw_picture, draw_plate, draw_texture, inset
from companion.frontends.kivy.kit.layout import Panel, Part, column, live, row, short, sized, split
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import CLEAR, VELVET, rgb
from companion.games.thieves.following.view import FollowedView
from companion.games.thieves.rules.gems import RED, Cushion
from companion.games.thieves.screens.following import board
from companion.games.thieves.screens.heaps import draw_cushion
from companion.games.thieves.screens.role_cards import SHAPE, draw_card
from companion.games.thieves.screens.traffic import Traffic, Watcher

_WOOD = rgb("4a3423")
# In cushions' widths, from the table's lower left.
_TABLE = 6.6, 5.2
_SEATS = (0.25, 0.45), (1.8, 3.75), (3.45, 0.45)
_BOX, _RED = (1.9, 1.95, 1.4, 1.4), (3.7, 2.15, 1, 1)


class Overhead(Watcher):
    """Three players' cushions and cards, round the box."""

    def __init__(self, view: Callable[[], FollowedView], traffic: Traffic) -> None:
        super().__init__(traffic)
        self._view = view

    def catch_up(self) -> None:
        self.redraw()

    def _placed(self, x: float, y: float, width: float, height: float) -> Box:
        unit = min(self.width / _TABLE[0], self.height / _TABLE[1])
        left, low = self.center_x - unit * _TABLE[0] / 2, self.center_y - unit * _TABLE[1] / 2
        return left + x * unit, low + y * unit, width * unit, height * unit

    def mouth(self) -> art.Point:
        x, y, width, height = self._placed(*_BOX)
        return x + width / 2, y + height / 2

    def draw(self) -> None:
        table = self._view().table
        draw_plate(self.box, _WOOD, self.palette.edge)
        draw_picture("box/lid", self._placed(*_BOX))
        self._draw_cushion(RED, self._placed(*_RED))
        for player, (x, y) in zip(table.players, _SEATS, strict=True):
            for across, colour in ((0, "black"), (1.05, "white")):
                self._draw_cushion((player.name, colour), self._placed(x + across, y, 1, 1))
            draw_card(player.card, self._placed(x + 2.15, y, SHAPE, 1), self.traffic.turned(player.name))
            name = self._placed(x, y + (1.04 if y > _BOX[1] else -0.38), 2.05, 0.34)
            draw_text(player.name, name, theme.BODY, face="bold")
            if player.name == table.actor:
                around = inset(self._placed(x, y, 2.15 + SHAPE, 1), -dp(5))
                draw_plate(around, CLEAR, self.palette.bright, 8, line=2)

    def _draw_cushion(self, cushion: Cushion, box: Box) -> None:
        draw_cushion(cushion[1], box)
        x, y = self.spots[cushion] = box[0] + box[2] / 2, box[1] + box[3] / 2
        gems = self.traffic.gems(cushion, self._view().table.cushions[cushion])
        for number, gem in enumerate(gem for gem, count in gems.kinds() for _one in range(count)):
            angle, out = 0.5 + number * math.tau / 5, 0.24 * box[2]
            draw_texture(pieces.gem(gem, int(0.27 * box[2])), x + out * math.cos(angle), y + out * math.sin(angle))


def _captioned(words: Words, *content: Widget) -> list[Widget]:
    return [sized(Text(words, theme.BODY, VELVET.bright, "display"), height=26), *content]


def _said(view: FollowedView) -> Words:
    return joined([view.calls[0].text, view.calls[0].rule]) if view.calls else view.headline


def scene(view: Callable[[], FollowedView], overhead: Overhead) -> Widget:
    def score(seat: int) -> Widget:
        def show(button: board.PlayerButton) -> None:
            player = view().table.players[seat]
            button.show(player, player.name == view().table.actor, False)

        return live(board.PlayerButton(view().table.players[seat], overhead.traffic), show)

    def say(words: Words) -> Widget:
        return Text(words, theme.LARGE, VELVET.warning if view().calls else None, "bold")

    def order(_shown: object) -> Widget:
        return board.order(view().turns, view().table.actor) if view().turns else Widget()

    app = _captioned(
        _("What the app shows"),
        sized(Part(lambda: _said(view()), say), height=56),
        Part(lambda: (view().turns, view().table.actor), order),
        row(*map(score, range(len(_SEATS))), height=52 if short() else 64, gap=4),
    )
    return split(column(*_captioned(_("What the camera sees"), overhead)), Panel(*app, gap=4), gap=16)
