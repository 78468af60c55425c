"""Everybody's score after each round, over a ribbon that shows who was ahead."""

from collections.abc import Sequence
from itertools import groupby

from kivy.metrics import dp

from companion.core.messages import _
from companion.frontends.kivy.ending import Axes, Revealed, draw_line
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.drawing import draw_icon, draw_plate, draw_texture, inset
from companion.frontends.kivy.kit.text import draw_text, text_width
from companion.frontends.kivy.kit.theme import faded, mixed, say
from companion.games.thieves.screens.ending.places import Place


class LeadChart(Revealed):
    def __init__(self, start: float, placed: Sequence[Place], scores: Sequence[Sequence[int]]) -> None:
        super().__init__(start, 1.6)
        self.placed, self.scores, self.text = placed, scores, say(_("The lead, round by round"))

    def leaders(self) -> list[Place | None]:
        """After each round. Nobody leads a tie."""
        best = [max(each[place.seat] for place in self.placed) for each in self.scores]
        ahead = [
            [place for place in self.placed if each[place.seat] == top]
            for each, top in zip(self.scores, best, strict=True)
        ]
        return [each[0] if len(each) == 1 else None for each in ahead[1:]]

    def draw(self) -> None:
        palette = self.palette
        draw_plate(self.box, faded(palette.panel, 0.92), faded(palette.edge, 0.5))
        x, y, width, height = inset(self.box, dp(10), dp(6))
        draw_text(self.text, (x, y + height - dp(24), width, dp(24)), theme.BODY, palette.bright, "display", owner=self)
        if not self.share:
            return
        levels = [each[place.seat] for each in self.scores for place in self.placed]
        plot = (x + dp(32), y + dp(48), width - dp(48), height - dp(82))
        axes = Axes(plot, len(self.scores) - 1, min(levels), max(levels))
        until = axes.at(axes.rounds * self.share, 0)[0]
        axes.draw_levels()
        axes.draw_rounds(y, -0.5)
        self._draw_ribbon(axes, y + dp(20), until)
        tips = []
        for place in reversed(self.placed):
            ink = mixed(pieces.PLAYER_COLOURS[place.seat], palette.panel, 0 if place.rank <= 3 else 0.3)
            points = [axes.at(number, each[place.seat]) for number, each in enumerate(self.scores)]
            tips.append((place.seat, draw_line(points, until, ink, 5 if place.rank == 1 else 3)))
        for seat, tip in tips:
            draw_texture(pieces.mark(seat, round(dp(21))), *tip, palette.ground)
            draw_texture(pieces.mark(seat, round(dp(16))), *tip)

    def _draw_ribbon(self, axes: Axes, y: float, until: float) -> None:
        draw_icon("crown", axes.box[0] - dp(16), y + dp(10), dp(18), self.palette.bright)
        done = 0
        for leader, rounds in groupby(self.leaders()):
            left, done = axes.at(done, 0)[0], done + len(list(rounds))
            width = min(until, axes.at(done, 0)[0]) - left - dp(1)
            if leader is None or width < dp(6):
                continue
            draw_plate((left, y, width, dp(20)), pieces.PLAYER_COLOURS[leader.seat], radius=3)
            ink, name = self.palette.on_accent, leader.player.name
            if text_width(name, theme.SMALLEST + 1, "bold") < width - dp(6):
                draw_text(name, (left, y, width, dp(20)), theme.SMALLEST + 1, ink, "bold")
            elif width > dp(13):
                draw_texture(pieces.mark(leader.seat, round(dp(12))), left + width / 2, y + dp(10), ink)
