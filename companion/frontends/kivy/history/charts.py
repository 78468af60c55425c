"""A player's wins as a bar, and their scores as columns."""

from collections.abc import Callable

from kivy.graphics import Color, Line, Rectangle
from kivy.metrics import dp

from companion.core.messages import _, ngettext
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Tappable
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import CLEAR, faded, mixed
from companion.records.history import Standing

BAR_HEIGHT = 56
_NARROWEST_COLUMN = 34  # dp, which a score needs above it


class WinsBar(Tappable):
    """A track with the share of games won filled in."""

    def __init__(self, standing: Standing, chosen: bool, action: Callable[[], object] | None) -> None:
        super().__init__(action, f"player:{standing.name}", size_hint_y=None, height=dp(BAR_HEIGHT))
        self.standing, self.chosen = standing, chosen
        played = len(standing.results)
        self.text = standing.name
        self.detail = ngettext("{wins} of {count} game won", "{wins} of {count} games won", played).format(
            wins=standing.wins, count=played
        )

    def draw(self) -> None:
        palette = self.palette
        fill = palette.raised if self.chosen or self.pressed else faded(palette.panel, 0.7)
        draw_plate(self.box, fill, palette.bright if self.chosen else CLEAR)
        x, y, width, height = inset(self.box, dp(14), dp(4))
        words = (x, y + dp(16), width * 0.6 - dp(8), height - dp(16))
        draw_text(self.text, words, theme.BODY, palette.text, "bold", "left", self)
        figures = (x + width * 0.6, words[1], width * 0.4, words[3])
        draw_text(self.detail, figures, theme.SMALL, palette.muted, "plain", "right", self)
        won = self.standing.wins / len(self.standing.results)
        for share, ink in ((1, faded(palette.muted, 0.3)), (won, palette.accent)):
            if share:
                draw_plate((x, y + dp(4), max(dp(10), width * share), dp(10)), ink, radius=4)


class ScoreChart(Drawn):
    """The latest scores, oldest on the left. A win is gold and wears a crown; the dashed line is the average."""

    def __init__(self, standing: Standing) -> None:
        super().__init__()
        self.standing = standing

    def draw(self) -> None:
        palette, average = self.palette, self.standing.average
        scored = [(result.score, result.won) for result in self.standing.results if result.score is not None]
        scored = scored[-max(1, int(self.width / dp(_NARROWEST_COLUMN))) :]
        if average is None:
            return
        levels = [0, average, *(score for score, _won in scored)]
        low, high = min(levels), max(*levels, 1)
        below = dp(48 if low < 0 else 26)
        bottom, height = self.y + below, self.height - below - dp(48)

        def level(score: float) -> float:
            return float(bottom + height * (score - low) / (high - low))

        Color(*faded(palette.text, 0.55))
        for x in range(int(self.x), int(self.right - dp(6)), int(dp(12))):
            Rectangle(pos=(x, level(average)), size=(dp(6), dp(1.5)))
        pitch = min(dp(72), self.width / len(scored))
        left = self.center_x - pitch * len(scored) / 2
        for index, (score, won) in enumerate(scored):
            foot, head = sorted((level(0), level(score)))
            self._draw_column((left + pitch * index, foot, pitch, head - foot), score, won)
        Color(*palette.edge)
        Line(points=[self.x, level(0), self.right, level(0)])
        axis = (self.x, self.y, self.width, dp(22))
        draw_text(_("Earlier"), axis, theme.SMALL, palette.muted, align="left", owner=self)
        draw_text(_("Latest"), axis, theme.SMALL, palette.muted, align="right", owner=self)

    def _draw_column(self, box: Box, score: int, won: bool) -> None:
        x, y, width, height = box
        palette = self.palette
        Color(*(palette.accent if won else mixed(palette.raised, palette.muted, 0.4)))
        Rectangle(pos=(round(x + width * 0.16), round(y)), size=(round(width * 0.68), max(dp(2), round(height))))
        label = (x, y + height + dp(2) if score >= 0 else y - dp(22), width, dp(20))
        draw_plate(inset(label, max(0, width / 2 - dp(16)), 0), palette.panel, radius=3)  # hides the dashes
        draw_text(str(score), label, theme.SMALL, palette.bright if won else palette.text, "bold", owner=self)
        if won:
            draw_icon("crown", x + width / 2, y + height + dp(34 if score >= 0 else 14), dp(20), palette.bright)
