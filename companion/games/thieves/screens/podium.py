"""The result: the best three on plinths, the scores from last to first, how the lead changed, and the awards."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

from kivy.graphics import Color, RoundedRectangle
from kivy.metrics import dp
from kivy.uix.floatlayout import FloatLayout
from kivy.uix.widget import Widget

from companion.core.game import LEFT
from companion.core.messages import Words, _, joined, listed, ngettext
from companion.frontends import plugins
from companion.frontends.kivy import ending
from companion.frontends.kivy.ending import Award, Axes, EndingScreen, Revealed, draw_line
from companion.frontends.kivy.kit import art, motion, pieces, theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.drawing import (
    Box,
    Drawn,
    draw_box,
    draw_icon,
    draw_picture,
    draw_plate,
    draw_texture,
    inset,
    transformed,
)
from companion.frontends.kivy.kit.layout import column, row, sized
from companion.frontends.kivy.kit.text import Text, draw_text, text_width
from companion.frontends.kivy.kit.theme import BLACK, CLEAR, VELVET, WHITE, Colour, faded, mixed, rgb, say, signed
from companion.games.thieves import GAME
from companion.games.thieves.rules.gems import POINTS, Gems
from companion.games.thieves.screens.setup import SetupForm
from companion.games.thieves.screens.xray import XrayScreen
from companion.games.thieves.views.view import Achievement, AchievementKind, PlayerView, View
from companion.records.details import StoredGame
from companion.records.exports import Entrant

METALS = {1: rgb("f0c85f"), 2: rgb("d9dfe4"), 3: rgb("e09c62")}
SECONDS = 0.9  # for one player to come on
_FIRST, _BELOW_THE_PODIUM, _ON_IT = 0.4, 0.55, 1.1


class Ranked(NamedTuple):
    rank: int
    seat: int
    player: PlayerView
    start: float

    def counted(self, share: float) -> int:
        return round(self.player.score * motion.slowing(share))


def places(view: View) -> list[Ranked]:
    """Best first. Those who tie share a rank and a moment."""
    seated = [(seat, player) for seat, player in enumerate(view.players) if not player.left]
    ranks = {seat: 1 + sum(other.score > player.score for _seat, other in seated) for seat, player in seated}
    starts, start = {}, _FIRST
    for rank in sorted(set(ranks.values()), reverse=True):
        starts[rank] = start
        start += _ON_IT if rank in METALS else _BELOW_THE_PODIUM
    return sorted(Ranked(ranks[seat], seat, player, starts[ranks[seat]]) for seat, player in seated)


_HEIGHTS = {1: 0.39, 2: 0.335, 3: 0.29}  # of the stage
# Where gems lie on a cushion, in gems from its middle, and in the order in which a heap grows.
_HEAP = ((0, 0), (-1, 0), (1, 0), (-0.5, 1), (0.5, 1), (-2, 0), (2, 0), (-1.5, 1), (1.5, 1), (0, 2), (-1, 2), (1, 2))


def draw_ornament(name: str, x: float, y: float, side: float, tint: Colour) -> None:
    draw_picture(f"podium-{name}", (round(x - side / 2), round(y - side / 2), round(side), round(side)), tint)


class _Plinth(Revealed):
    """Those who tie share one."""

    def __init__(self, here: Sequence[Ranked], **options: Any) -> None:
        super().__init__(here[0].start, SECONDS, **options)
        self.here, self.rank = here, here[0].rank

    def draw(self) -> None:
        if not self.share:
            return
        width = min(self.width, self.height * 0.36)
        least, whole = width * 0.6, self.height * _HEIGHTS[self.rank] + width * 0.16
        height = least + (whole - least) * motion.springy(motion.phase(self.share, 0, 0.6))
        x, y, seen = self.center_x, self.y + self.height * 0.025, motion.phase(self.share, 0, 0.2)
        head, plinth = height - width * 0.5, art.picture("podium-plinth")
        foot = min(width * 0.25, head)
        for low, high, top, bottom in ((0, foot, 0.75, 1), (foot, head, 0.5, 0.75), (head, height, 0, 0.5)):
            part = 0, 1 - bottom, 1, 1 - bottom, 1, 1 - top, 0, 1 - top
            draw_box((x - width / 2, y + low, width, high - low), faded(WHITE, seen), plinth, tex_coords=part)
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
                gem = pieces.gem(tuple(pieces.GEM_COLOURS)[index % 3], round(dp(18 + 8 * (index % 2))))
                with transformed(point, angle=spin * share):
                    draw_texture(gem, *point, faded(WHITE, min(1, 8 * share, 8 * (1 - share))))


class Podium(Drawn, FloatLayout):
    def __init__(self, placed: Sequence[Ranked], headline: Words) -> None:
        super().__init__()
        steps = [here for rank in (2, 1, 3) if (here := [each for each in placed if each.rank == rank])]
        width = (0.5, 0.36, 0.28)[len(steps) - 1]
        for index, here in enumerate(steps):
            middle = 0.5 + (index - (len(steps) - 1) / 2) * width
            self.add_widget(_Plinth(here, size_hint_x=width - 0.01, pos_hint={"center_x": middle, "y": 0}))
        self.add_widget(_Cheer(placed[0].start, headline, pos_hint={"x": 0, "y": 0}))

    def draw(self) -> None:
        box, stage = inset(self.box, 1), art.picture("podium-stage")
        with transformed(self.center, 1, -1):  # a RoundedRectangle shows its texture upside down
            Color(*WHITE)
            RoundedRectangle(texture=stage, pos=box[:2], size=box[2:], radius=[dp(self.palette.radius)])
        draw_plate(self.box, CLEAR, self.palette.edge, line=2)


class Sum(Revealed):
    def __init__(self, place: Ranked) -> None:
        super().__init__(place.start, SECONDS, "reveal" if place.rank > 1 else "")
        self.place, self.text, self.detail = place, place.player.name, signed(place.player.score)

    def draw(self) -> None:
        palette, place, seen = self.palette, self.place, motion.phase(self.share, 0, 0.3)
        won = place.rank == 1 and self.share
        edge = palette.accent if won else faded(palette.edge, 0.5)
        draw_plate(self.box, palette.raised if won else faded(palette.panel, 0.86), edge, 8, sheen=0.3 * bool(won))
        if not self.share:
            draw_text("?", self.box, theme.LARGE, palette.edge, "display")
            return
        x, y, width, height = inset(self.box, dp(8), dp(1) + max(0, self.height - dp(62)) / 2)
        metal = faded(METALS.get(place.rank, palette.muted), seen)
        draw_text(str(place.rank), (x, y, dp(26), height), theme.HEADLINE - 4, metal, "bold")
        total, ink = (x + width - dp(54), y, dp(50), height), faded(palette.bright, seen)
        draw_text(signed(place.counted(self.share)), total, theme.HEADLINE, ink, "bold", "right")
        x, width, roomy = x + dp(34) + dp(30) * (1 - motion.slowing(seen)), width - dp(88), height >= dp(44)
        name = (x, y + height / 2, width, height / 2) if roomy else (x, y, width * 0.48, height)
        terms = (x, y, width, height / 2) if roomy else (x + width * 0.49, y, width * 0.51, height)
        draw_texture(pieces.mark(place.seat, round(dp(16))), x + dp(8), name[1] + name[3] / 2, faded(WHITE, seen))
        name = (x + dp(22), name[1], name[2] - dp(22), name[3])
        draw_text(self.text, name, theme.BODY + 2, faded(palette.text, seen), "bold", "left")
        self._draw_terms(terms, roomy, seen)

    def _draw_terms(self, box: Box, roomy: bool, seen: float) -> None:
        """Each kind's count, times its worth where there is room."""
        x, y, width, height = box
        player, palette = self.place.player, self.palette
        terms = [(1, *kind) for kind in player.black.kinds()] + [(-1, *kind) for kind in player.white.kinds()]
        step = min(dp(96 if roomy else 48), width / max(1, len(terms)))
        side = min(height, dp(22), step * 0.42)
        for sign, gem, count in terms:
            draw_texture(pieces.gem(gem, int(side)), x + side / 2, y + height / 2, faded(WHITE, seen))
            term = f"{count} × {signed(sign * POINTS[gem])}" if roomy else signed(sign * count)
            ink = faded(palette.text if sign > 0 else palette.warning, seen)
            draw_text(term, (x + side + dp(3), y, step - side - dp(3), height), theme.SMALL + 1, ink, align="left")
            x += step


class LeadChart(Revealed):
    def __init__(self, start: float, placed: Sequence[Ranked], scores: Sequence[Sequence[int]]) -> None:
        super().__init__(start, 1.6)
        self.placed, self.scores, self.text = placed, scores, say(_("The lead, round by round"))

    def leaders(self) -> list[Ranked | None]:
        """After each round. Nobody leads a tie."""
        ranked = ((each, sorted(self.placed, key=lambda place: -each[place.seat])) for each in self.scores[1:])
        return [first if each[first.seat] > each[second.seat] else None for each, (first, second, *_rest) in ranked]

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


_AWARDS = {
    AchievementKind.TAKINGS: (_("The biggest haul"), "sapphire"),
    AchievementKind.ROUND: (_("The best round"), "diamond"),
    AchievementKind.DROP: (_("The worst drop"), "falling"),
    AchievementKind.COMEBACK: (_("The comeback"), "rising"),
    AchievementKind.ALARM: (_("The best trap"), "bell"),
    AchievementKind.ESCAPE: (_("A photo finish"), "flag"),
    AchievementKind.RUBIES: (_("The most rubies"), "ruby"),
    AchievementKind.CLEAN: (_("Clean hands"), "check"),
}


def _draw_emblem(name: str, x: float, y: float, side: float) -> None:
    draw_ornament("wreath", x, y, side, METALS[1])
    if name in pieces.GEM_COLOURS:
        draw_texture(pieces.gem(name, round(side * 0.46)), x, y + side * 0.02)
    else:
        draw_icon(name, x, y + side * 0.02, side * 0.44, VELVET.text)


def award(achievement: Achievement, view: View, start: float) -> Award:
    title, emblem = _AWARDS[achievement.kind]
    who = listed(view.players[seat].name for seat in achievement.seats)
    return Award(start, partial(_draw_emblem, emblem), title, who, achievement.why)


class PodiumScreen(EndingScreen):
    """`correct` is offered while the game is still open at the table."""

    def __init__(self, view: View, stored: StoredGame, correct: Callable[[], object] | None = None) -> None:
        super().__init__(GAME, stored)
        self.view, self.caption, self._correct, self._places = view, view.caption, correct, places(view)

    def back(self) -> None:
        if self._correct is None:
            self.shell.pop()
        else:
            self.shell.home()

    def sheet(self, tall: bool) -> Widget:
        placed, recap = self._places, self.view.recap
        later = placed[0].start + 1.6
        stage, sums = Podium(placed, self.view.headline), column(*map(Sum, placed), self._leavers(), gap=3)
        chart = LeadChart(later, placed, recap.scores) if len(recap.scores) > 2 else None
        honours = ending.in_a_row(later + 1, [partial(award, each, self.view) for each in recap.achievements])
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
        again = partial(plugins.rematch, self.shell, SetupForm.like(self.view.setup).header())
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
