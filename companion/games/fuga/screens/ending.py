"""A finished game: who won, the chase round by round, the awards, and the true route played back on the board."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined, listed
from companion.frontends.kivy import ending
from companion.frontends.kivy.ending import Award, Axes, EndingScreen, Revealed
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.art import picture
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.drawing import Box, draw_box, draw_plate, inset
from companion.frontends.kivy.kit.layout import Panel, Part, column, live, portrait, row, sized
from companion.frontends.kivy.kit.screen import GameScreen
from companion.frontends.kivy.kit.text import Text, draw_text, text_width
from companion.frontends.kivy.kit.theme import BLACK, BODY, BUTTON, CLEAR, LARGE, NOIR, WHITE, Colour, faded, say
from companion.games.fuga import GAME, maps
from companion.games.fuga.deduction.debrief import TurningPoint, turning_points
from companion.games.fuga.overlay import SIGHTED, Overlay, Sign, Track, on_trail
from companion.games.fuga.rules import review, sentences
from companion.games.fuga.rules.header import Setup
from companion.games.fuga.rules.naming import SIDE_NAMES, pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, Pawn, Side
from companion.games.fuga.rules.review import Achievement, Leg, RoundSummary, closing_notes, legs_of, team
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.screens import graphics, status
from companion.games.fuga.screens.boardview import BoardListener, MapView, Trip, city_of
from companion.games.fuga.screens.mapview import Cutouts
from companion.games.fuga.screens.widgets import NoirScreen, icon_button
from companion.games.fuga.seating import Seating
from companion.games.fuga.seats import Command, FugaView
from companion.match.seats import Undo
from companion.records.details import StoredGame
from companion.records.exports import Entrant

_LEGEND = {"sighted": _("Sighted"), "found": _("Found"), "wounded": _("Wounded")}


class ChaseChart(Revealed):
    def __init__(self, start: float, rounds: Sequence[RoundSummary]) -> None:
        super().__init__(start, 1.6)
        self.rounds = rounds

    def draw(self) -> None:
        draw_plate(self.box, NOIR.panel, NOIR.text, line=3)
        if not self.share:
            return
        x, y, width, height = inset(self.box, dp(12), dp(8))
        self._draw_legend((x, y, width, dp(22)))
        title = x, y + height - dp(26), width, dp(26)
        draw_text(_("Danger left"), title, theme.LARGE, NOIR.text, "display", "left", self)
        danger = [each.danger for each in self.rounds]
        axes = Axes((x + dp(28), y + dp(76), width - dp(36), height - dp(112)), len(danger) - 1, 0, max(1, *danger))
        axes.draw_levels()
        until = axes.at(axes.rounds * self.share, 0)[0]
        self._draw_danger(axes, danger, until)
        axes.draw_rounds(y + dp(24), -0.5)
        size = min(dp(24), max(dp(14), axes.box[2] / axes.rounds))
        for number, round_ in enumerate(self.rounds):
            if round_.sign and (across := axes.at(number - 0.5, 0)[0]) <= until:
                graphics.draw_sign(Sign(round_.sign), (across, y + dp(56)), size)

    def _draw_danger(self, axes: Axes, danger: Sequence[int], until: float) -> None:
        for number, value in enumerate(danger[1:]):
            (left, foot), (right, top) = axes.at(number, 0), axes.at(number + 1, value)
            if left < until:
                gap = min(dp(3), (right - left) / 5)
                ink = faded(graphics.RED, 1 if value < danger[number] else 0.5)
                draw_box((left + gap / 2, foot, min(right, until) - left - gap, max(dp(2), top - foot)), ink)

    def _draw_legend(self, box: Box) -> None:
        x, y, width, height = box
        shown = {each.sign for each in self.rounds}
        for kind, words in (each for each in _LEGEND.items() if each[0] in shown):
            room = min(width / 3 - dp(28), text_width(words, theme.SMALL) + dp(12))
            graphics.draw_sign(Sign(kind), (x + dp(10), y + height / 2), dp(20))
            draw_text(words, (x + dp(26), y, room, height), theme.SMALL, NOIR.muted, align="left", owner=self)
            x += room + dp(28)


# From the back to the front, each with its place across and its size, in shares of the largest.
_GROUPS = {
    Side.CRIMINALS: ((Pawn.EVA, 0.4, 0.92), (Pawn.DIABOLIK, -0.36, 1)),
    Side.POLICE: (
        (Pawn.AGENT1, -1.36, 0.56),
        (Pawn.AGENT4, 1.36, 0.56),
        (Pawn.AGENT2, -0.96, 0.64),
        (Pawn.AGENT3, 0.96, 0.64),
        (Pawn.MORRIGAN, 0.36, 0.9),
        (Pawn.GINKO, -0.32, 1),
    ),
}


def _draw_group(side: Side, box: Box, share: float, ink: Colour = WHITE) -> None:
    """Draws a side's pawns stepping up from the foot of the box, one after another."""
    x, y, width, height = box
    group = _GROUPS[side]
    largest = min(height, width / max(2 * abs(across) + size for _pawn, across, size in group))
    for index, (pawn, across, size) in enumerate(group):
        late = 0.4 * index / len(group)
        come, side_ = motion.phase(share, late, late + 0.6), largest * size
        grown = side_ * (0.6 + 0.4 * motion.springy(come))
        standing = x + width / 2 + across * largest - grown / 2, y, grown, grown
        draw_box(standing, faded(ink, min(1, 3 * come)), graphics.token(pawn, round(side_)))


class Winners(Revealed):
    """With no winner, both sides stand there."""

    def __init__(self, start: float, view: PoliceView) -> None:
        super().__init__(start, 1.4, "the-end")
        self._sides, last = [view.winner] if view.winner else [*Side], next(reversed(view.history))
        self._outcome = joined([sentences.what_happened(last) if last.hits else "", sentences.outcome(view)])
        self.text = say(sentences.headline(view))
        self._names = listed(filter(None, (_names(view, side) for side in self._sides)))
        self.detail = say(joined([self._names, self._outcome], "\n"))

    def draw(self) -> None:
        self._draw_skyline()
        x, y, width, height = inset(self.box, dp(3))
        caption = dp(46) if self._outcome else 0
        each = (width - dp(16)) / len(self._sides)
        for index, side in enumerate(self._sides):
            _draw_group(side, (x + dp(8) + index * each, y + caption, each, height * 0.64 - caption), self.share)
        slam = motion.phase(self.share, 0.3, 0.55)
        title = (x + dp(16), y + height * (0.77 + 0.05 * (1 - motion.slowing(slam))), width - dp(32), height * 0.22)
        draw_text(self.text, (title[0] + dp(4), title[1] - dp(4), *title[2:]), 96, faded(BLACK, slam), "display")
        draw_text(self.text, title, 96, faded(NOIR.text, slam), "display", owner=self)
        seen = motion.phase(self.share, 0.55, 0.8)
        names = (x + dp(16), y + height * 0.65, width - dp(32), height * 0.13)
        draw_text(self._names, names, theme.TITLE, faded(NOIR.warning, seen), "display")
        if caption:
            draw_plate((x, y, width, caption), NOIR.text, radius=1)
            words = (x + dp(10), y, width - dp(20), caption)
            draw_text(self._outcome, words, theme.BODY, faded(graphics.INK, seen), "bold", owner=self)
        draw_plate(self.box, CLEAR, NOIR.text, line=3)

    def _draw_skyline(self) -> None:
        sky = picture(f"skyline-wide-{'alarm' if self._sides == [Side.CRIMINALS] else 'calm'}")
        scale = max(self.width / sky.width, self.height / sky.height)
        across, up = self.width / scale / sky.width / 2, self.height / scale / sky.height
        corners = (0.5 - across, 0, 0.5 + across, 0, 0.5 + across, up, 0.5 - across, up)
        draw_box(self.box, WHITE, sky, tex_coords=corners)


class Losers(Revealed):
    """A side that did not win. Criminals who lost are behind bars."""

    def __init__(self, start: float, view: PoliceView, side: Side) -> None:
        super().__init__(start, 0.9, "beaten")
        self._side, self._caught = side, side is Side.CRIMINALS
        self.text, self.detail = say(SIDE_NAMES[side]), say(_names(view, side))

    def draw(self) -> None:
        draw_plate(self.box, NOIR.raised)
        x, y, width, height = inset(self.box, dp(3))
        cell = min(width * 0.52, height * (2 if self._caught else 3))
        _draw_group(self._side, (x + dp(4), y, cell - dp(8), height - dp(6)), self.share, (0.7, 0.7, 0.72, 1))
        fallen = height * motion.bouncing(motion.phase(self.share, 0.4, 1))
        bars = round(cell / dp(34)) if self._caught else 0
        for bar in range(bars):
            for ink, thick in ((BLACK, dp(6)), (NOIR.edge, dp(3))):
                draw_box((x + cell * (bar + 0.5) / bars - thick / 2, y + height - fallen, thick, fallen), ink)
        x, width, ink = x + cell + dp(12), width - cell - dp(20), faded(NOIR.text, self.share)
        lower = height * 0.5 if self.detail else 0
        draw_text(self.text, (x, y + lower, width, height * 0.42 if lower else height), 36, ink, "display", "left")
        draw_text(self.detail, (x, y + dp(4), width, lower - dp(4)), theme.LARGE, ink, "bold", "left")
        draw_plate(self.box, CLEAR, NOIR.text, line=3)


class Tally(Revealed):
    """The game in figures, where it has no rounds to chart."""

    def __init__(self, start: float, figures: Sequence[tuple[Words, int]]) -> None:
        super().__init__(start, 1)
        self._figures, self.text = figures, joined((f"{say(words)}: {count}" for words, count in figures), "\n")

    def draw(self) -> None:
        draw_plate(self.box, NOIR.panel, NOIR.text, line=3)
        x, _y, width, height = inset(self.box, dp(12))
        columns = 3 if width > 1.2 * height else 2
        width, height = width / columns, height * columns / len(self._figures)
        for index, (words, count) in enumerate(self._figures):
            left, low = x + index % columns * width, self.top - dp(12) - (index // columns + 1) * height
            figure = left, low + height * 0.36, width, height * 0.6
            draw_text(str(round(count * self.share)), figure, 64, NOIR.bright if count else NOIR.muted, "display")
            draw_text(words, (left, low + height * 0.08, width, height * 0.28), LARGE, NOIR.text, owner=self)


def _names(view: PoliceView, side: Side) -> Words:
    return listed(name for name in team(view, side) if name != SIDE_NAMES[side])


class PawnAward(Award):
    title_size = theme.LARGE + 2

    def __init__(self, view: PoliceView, achievement: Achievement, start: float) -> None:
        title, self._pawn, why = achievement
        who = joined([pawn_name(self._pawn), view.setup.player_of(self._pawn)], " · ")
        super().__init__(start, self._draw_bust, title, who, why)

    def _draw_bust(self, x: float, y: float, side: float) -> None:
        graphics.draw_disc((x, y), side, graphics.INK if self._pawn in CRIMINALS else NOIR.accent)
        graphics.draw_pawn(self._pawn, (x, y), side * 0.86)

    def draw_ground(self) -> Sequence[Colour]:
        draw_plate(self.box, NOIR.text)
        return NOIR.accent, graphics.INK, graphics.INK


Rematch = Callable[[Setup, Seating], object]

STEP_SECONDS, _FIRST_PAUSE = 1.6, 0.7
_MOST_LEGS = 60  # journeys left drawn behind the pawns


def _steps(legs: list[Leg]) -> list[list[Leg]]:
    """A criminal's journey is a step of its own, and all of a phase's police moves are one."""
    steps: list[list[Leg]] = []
    for (_round, criminal), group in groupby(legs, lambda leg: (leg.round, leg.pawn in CRIMINALS)):
        journeys = list(group)
        steps += [[leg] for leg in journeys] if criminal else [journeys]
    return steps


def _description(step: list[Leg]) -> Words:
    leg, places = step[0], step[0].places
    if leg.pawn not in CRIMINALS:
        return _("The police move.")
    if len(places) == 1:
        words = _("{pawn} hides in {place}")
    elif not leg.secret:
        words = _("{pawn} moves from {origin} to {place}.")
    elif len(places) > 2:
        words = _("{pawn} goes in secret from {origin} through {via} to {place}.")
    else:
        words = _("{pawn} goes in secret from {origin} to {place}.")
    story = words.format(pawn=pawn_name(leg.pawn), origin=places[0], via=listed(places[1:-1]), place=places[-1])
    return joined([story, sentences.sighting(leg.pawn, leg.sightings)]) if leg.sightings else story


class PlaybackScreen(NoirScreen):
    def __init__(self, view: PoliceView, seating: Seating) -> None:
        super().__init__()
        self._view = view
        self._turning: dict[int, TurningPoint] = {}  # by the number of steps shown
        self._steps = _steps(legs_of(view))
        self._shown_steps, self._playing = 0, bool(self._steps)
        photo = saved.picture if (saved := maps.load(seating.board)) else None
        self.board, self._cutouts = MapView(city_of(view), photo), Cutouts(view.layout, photo)

    def title(self) -> Words:
        return joined([sentences.headline(self._view), sentences.outcome(self._view)])

    def actions(self) -> list[Widget]:
        log = partial(status.show_log, self.shell, self._view, self._cutouts)
        return [*self.board.buttons(), icon_button("log", "history", log)]

    def body(self) -> Widget:
        play, solo = Button("", self._toggle, "play", kind="main"), self._view.setup.computer
        controls = row(
            self._step_button(-1, "step-back", "back"),
            live(play, lambda play: play.set(icon="pause" if self._playing else "play")),
            self._step_button(1, "step-on", "next"),
            Button(_("Whole route"), partial(self._seek, len(self._steps)), "whole"),
            Button(_("Turning points"), self._next_turning, "turning", when=lambda: self._turning) if solo else None,
            height=BUTTON,
            gap=6,
        )
        caption = Panel(Part(lambda: (self._shown_steps, len(self._turning)), self._caption), fill=NOIR.text, pad=8)
        board = self.board.placed(lambda: self.board.show(self._overlay(), BoardListener()))
        told = closing_notes(self._view)
        after = sized(Text(told, BODY, NOIR.bright, "bold"), height=64 if portrait() else 32) if told else None
        if portrait():
            return column(after, board, sized(caption, height=110), controls)
        return column(after, board, row(caption, sized(controls, width=450), height=84))

    def _step_button(self, by: int, key: str, icon: str) -> Widget:
        def possible() -> bool:
            return 0 <= self._shown_steps + by <= len(self._steps)

        return Button("", lambda: self._seek(self._shown_steps + by), key, icon=icon, repeats=True, when=possible)

    def _next_turning(self) -> None:
        self._seek(min(self._turning, key=lambda step: (step <= self._shown_steps, step)))

    def _take_turning(self, points: Sequence[TurningPoint]) -> None:
        """Each is shown once the criminals have moved in its round."""
        for point in reversed(points):
            firsts = enumerate((step[0] for step in self._steps), 1)
            moves = (number for number, leg in firsts if leg.round == point.round and leg.pawn in CRIMINALS)
            if last := self._turning.get(step := max(moves)):
                point = point._replace(words=joined([point.words, last.words]))
            self._turning[step] = point
        self.update()

    def _caption(self, state: tuple[int, int]) -> Widget:
        step = self._steps[state[0] - 1] if state[0] else None
        number = _("Round {round}").format(round=step[0].round if step else 1)
        story = _description(step) if step else _("The chase begins.")
        story = point.words if (point := self._turning.get(state[0])) else story
        above = sized(Text(number, BODY, NOIR.accent, "display", "left"), height=20)
        return column(above, Text(story, LARGE, graphics.INK, "bold", "left"), gap=0)

    def _overlay(self) -> Overlay:
        done = self._steps[: self._shown_steps]
        legs = [leg for step in done for leg in step if leg.pawn in CRIMINALS]
        hidden = [pawn for pawn, leg in {leg.pawn: leg for leg in legs}.items() if leg.secret]
        now, legs = done[-1] if done else [], legs[-_MOST_LEGS:]
        tracks = [Track(road[:2], road.colour) for road in self._view.secret_roads]
        if self._view.layout:
            tracks += [Track(leg.places, leg.pawn if leg.secret else f"{leg.pawn} openly") for leg in legs]
        tracks += [Track(leg.places, f"{leg.pawn} now" if leg.pawn in CRIMINALS else leg.pawn.side) for leg in now]
        signs = [(place, SIGHTED) for leg in now for place in leg.sightings]
        for end in dict.fromkeys(leg.places[-1] for leg in legs):
            signs += [(end, on_trail(leg.pawn, leg.round)) for leg in legs if leg.secret and leg.places[-1] == end][-2:]
        pawns = {pawn: place for pawn, place in (now[-1].pawns if now else self._view.setup.start).items() if place}
        if point := self._turning.get(self._shown_steps):
            heat = {point.criminal: dict.fromkeys(point.suspected, 1.0)}
            return Overlay(pawns, hidden, chosen=point.better[-1:], tracks=[Track(point.better, "partner")], heat=heat)
        return Overlay(pawns, hidden, signs=signs, tracks=tracks, shade=0.45)

    def _seek(self, step: int, playing: bool = False) -> None:
        motion.finish(self.board.animation)
        motion.cancel(self)
        hidden, onwards = self._overlay().hidden, step == self._shown_steps + 1
        self._shown_steps = step
        self._playing = playing and step < len(self._steps) and not (onwards and step in self._turning)
        self.update()
        routes: dict[Pawn, tuple[str, ...]] = {}
        for leg in self._steps[step - 1] if onwards else ():
            routes[leg.pawn] = routes.get(leg.pawn, leg.places[:1]) + leg.places[1:]
            self.board.animation.send(leg.pawn, Trip(routes[leg.pawn], leg.pawn in hidden, leg.secret))
            for place in leg.sightings:
                self.board.animation.ring(place, graphics.RED)
        if self._playing:
            motion.after(self, STEP_SECONDS if onwards else _FIRST_PAUSE, partial(self._seek, step + 1, True))

    def _toggle(self) -> None:
        again = not self._playing and self._shown_steps == len(self._steps)
        self._seek(0 if again else self._shown_steps, not self._playing)

    def shown(self) -> None:
        self._seek(self._shown_steps, self._playing)
        if self._view.setup.computer:
            self.shell.work(partial(turning_points, self._view), self._take_turning)


class ChaseScreen(EndingScreen):
    """The one ending. It tells no secret until the true route is asked for, so a last roll can be taken back."""

    palette, caption = NOIR, _("The story of the chase")

    def __init__(self, view: PoliceView, seating: Seating, rematch: Rematch, stored: StoredGame) -> None:
        super().__init__(GAME, stored)
        self._view, self._seating, self._rematch = view, seating, rematch

    def sheet(self, tall: bool) -> Widget:
        view, rounds = self._view, review.rounds(self._view)
        beaten = next((side for side in Side if view.winner and side is not view.winner), None)
        winners, losers = Winners(0.8, view), beaten and sized(Losers(0.2, view, beaten), share=0.27)
        chart = ChaseChart(2.2, rounds) if len(rounds) > 2 else Tally(2.2, review.tally(view))
        honours = ending.in_a_row(3.2, [partial(PawnAward, view, each) for each in review.achievements(view)])
        if tall:
            return column(winners, losers, sized(chart, share=0.85), honours, gap=8)
        return row(sized(column(winners, honours, gap=8), share=1.42), column(losers, chart, gap=8), gap=8)

    def buttons(self) -> Sequence[Widget | None]:
        again = partial(self._rematch, self._view.setup, self._seating)
        return (
            Button(_("Rematch"), again, "rematch", icon="clockwise", height=None),
            Button(_("Show the true route"), self._show_route, "playback", kind="main", icon="play", height=None),
        )

    def _show_route(self) -> None:
        self.shell.push(PlaybackScreen(self._view, self._seating))

    def entrants(self) -> Sequence[Entrant]:
        view = self._view
        return [
            Entrant(say(name), side is view.winner, side is Side.CRIMINALS and not index, role=say(SIDE_NAMES[side]))
            for side in Side
            for index, name in enumerate(review.team(view, side))
        ]


class LiveEnding(ChaseScreen):
    """The ending of the game that is open beneath it."""

    def __init__(self, game: GameScreen[FugaView], rematch: Rematch) -> None:
        super().__init__(game.view.public, game.view.seating, rematch, game.match)
        self._beneath = game

    def follow(self) -> None:
        self._view = self._beneath.view.public
        self.update()

    def buttons(self) -> Sequence[Widget | None]:
        game, take_back = self._beneath, partial(self._beneath.submit, Undo())
        undo = Button(_("Undo"), take_back, "undo", icon="undo", height=None, when=lambda: game.seen.undo)
        return undo, *super().buttons()

    def _show_route(self) -> None:
        self._beneath.submit(Command.REVEAL)
        super()._show_route()

    def back(self) -> None:
        self.shell.leave(self.shell.home)
