"""The result: the scores from last to first, how the lead changed, and the awards."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.game import LEFT
from companion.core.messages import Words, _, joined, listed
from companion.frontends import plugins
from companion.frontends.kivy import ending
from companion.frontends.kivy.ending import EndingScreen
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.layout import column, row, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import say
from companion.games.thieves import GAME
from companion.games.thieves.screens.correct import CorrectScreen
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.ending.feats import award
from companion.games.thieves.screens.ending.lead import LeadChart
from companion.games.thieves.screens.ending.places import places
from companion.games.thieves.screens.ending.ranking import Sum
from companion.games.thieves.screens.ending.stage import Stage
from companion.games.thieves.screens.setup import Plan
from companion.games.thieves.screens.xray import XrayScreen
from companion.games.thieves.views.view import View
from companion.records.details import StoredGame
from companion.records.exports import Entrant


class PodiumScreen(EndingScreen):
    """`correct` is offered while the game is still open at the table."""

    def __init__(self, view: View, stored: StoredGame, correct: Callable[[], object] | None = None) -> None:
        super().__init__(GAME, stored)
        self.view, self._correct, self._places = view, correct, places(view)

    def title(self) -> Words:
        return _("Final score")

    def back(self) -> None:
        if self._correct is None:
            self.shell.pop()
        else:
            self.shell.home()

    def sheet(self, tall: bool) -> Widget:
        placed, tale = self._places, self.view.tale
        later = placed[0].start + 1.6
        stage, sums = Stage(placed, self.view.headline), column(*map(Sum, placed), self._leavers(), gap=3)
        chart = LeadChart(later, placed, tale.scores) if len(tale.scores) > 2 else None
        honours = ending.in_a_row(later + 1, [partial(award, feat=feat, view=self.view) for feat in tale.feats])
        if tall:
            sized(sums, share=0.25 + 0.045 * len(placed)).size_hint_max_y = dp(76) * len(placed)
            return column(stage, sums, chart and sized(chart, share=0.6), honours, gap=8)
        if not chart and len(placed) < 5:
            return row(sized(stage, share=1.1), column(sums, honours, gap=8), gap=8)
        if chart:
            sized(sums, share=0.6 + 0.09 * len(placed)).size_hint_max_y = dp(70) * len(placed)
        return row(sized(column(stage, honours, gap=8), share=1.42), column(sums, chart, gap=8), gap=8)

    def _leavers(self) -> Widget | None:
        names = listed(player.name for player in self.view.players if player.left)
        return sized(Text(joined([LEFT, names], ": "), theme.SMALL, self.palette.muted), height=24) if names else None

    def buttons(self) -> Sequence[Widget | None]:
        button = partial(Button, height=None)
        xray = button(_("X-ray replay"), self._show_xray, "xray", icon="eye")
        again = partial(plugins.rematch, self.shell, Plan.like(self.view.setup).header())
        return (
            button(_("Correct the count"), self._correct, "correct", icon="edit") if self._correct else None,
            xray if self.view.xray else None,
            button(_("Rematch"), again, "rematch", kind="main", icon="play"),
        )

    def _show_xray(self) -> None:
        self._stored.reveal()
        self.shell.push(XrayScreen(self.view))

    def entrants(self) -> Sequence[Entrant]:
        """Whoever left comes last with no score, and a score sheet does not know who began."""
        ranks = {place.seat: place.rank for place in self._places}
        return [
            Entrant(
                player.name,
                ranks.get(seat) == 1,
                first=seat == 0 and self.view.round > 0,
                score=None if player.left else player.score,
                rank=ranks.get(seat, len(ranks) + 1),
                role=say(LEFT) if player.left else "",
            )
            for seat, player in enumerate(self.view.players)
        ]


def show_podium(play: DraftScreen) -> None:
    play.shell.push(PodiumScreen(play.view, play.match, lambda: play.shell.replace(CorrectScreen(play))))
