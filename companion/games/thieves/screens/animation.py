"""What moves over the table between two views: gems, the alarm, scores, cards and the box, each with its sound."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakSet

from kivy.graphics import Color, SmoothLine
from kivy.metrics import dp

from companion.core.fields import Line
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import art, motion, pieces
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.drawing import Drawn, draw_box, draw_icon, draw_texture, square, transformed
from companion.frontends.kivy.kit.motion import between, phase
from companion.frontends.kivy.kit.theme import VELVET, faded
from companion.games.thieves.rules.box import Position
from companion.games.thieves.rules.gems import RED, Cushion, Gems
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.screens.box import BoxDrawing, seconds_for
from companion.games.thieves.views import journeys
from companion.games.thieves.views.journeys import Journey, Via
from companion.games.thieves.views.view import GemsFell, Handled, PlayerView, Rewound, View
from companion.records.settings import Settings

ACTOR = None  # in place of a name: the large card of whoever acts
TURN_SECONDS = 0.45  # of a card
_RING_SECONDS, _FALL_SECONDS, _FLY_SECONDS, _SPREAD_SECONDS = 1.7, 1.25, 0.6, 0.35
_MOST_SPRITES = 6  # for one kind of gem on one journey
_LARGEST = 150  # dp, of the bell


def sound_handlings(settings: Settings, lines: Sequence[Line], delay: float = 0) -> float:
    """Gives the seconds that the box takes for them."""
    for line in lines:
        sounds.play(settings, "flip" if line["do"] == "flip" else "twist", delay)
        delay += seconds_for(line)
    return delay


class _Flight(NamedTuple):
    journey: Journey  # of one kind of gem
    leaves: float  # seconds
    lands: float
    scatter: float  # from -1 to 1, by its place in the line alone


def _flights(all_journeys: Sequence[Journey]) -> list[_Flight]:
    """What is shared from the red cushion waits for what is on its way there."""
    singles = [
        journey._replace(gems=Gems(**{gem.value: len(range(index, count, _MOST_SPRITES))}))
        for journey in all_journeys
        for gem, count in journey.gems.kinds()
        for index in range(min(count, _MOST_SPRITES))
    ]
    flights: list[_Flight] = []
    for shared in (False, True):
        wave = [each for each in singles if (each.start == RED) == shared]
        begins = max((each.lands for each in flights if each.journey.end == RED), default=0)
        for index, journey in enumerate(wave):
            leaves = begins + index * min(0.09, _SPREAD_SECONDS * (1 + shared) / len(wave))
            lands = leaves + (_FALL_SECONDS if journey.start is Via.FALL else _FLY_SECONDS)
            flights.append(_Flight(journey, leaves, lands, 2 * ((0.5 + index * 0.382) % 1) - 1))
    return flights


class Animator:
    """Call `play` with each change. Widgets ask `gems`, `score` and `turned` for what to show meanwhile.

    `screen` has a `shell`. Gems fall out of the `box` if it is showing, and else from `mouth()`, in window pixels.
    """

    def __init__(self, screen: Any = None, box: BoxDrawing | None = None, mouth: Callable[[], Point] | None = None):
        self._screen, self.box, self._mouth = screen, box, mouth
        self.widgets: WeakSet[Animated] = WeakSet()
        self._flights: list[_Flight] = []
        self._now = 0.0
        self._turns: dict[str | None, float] = {}

    def gems(self, cushion: Cushion, counted: Gems) -> Gems:
        for flight in self._flights:
            if flight.journey.end == cushion and self._now < flight.lands:
                counted = counted.minus(flight.journey.gems)
            if flight.journey.start == cushion and self._now <= flight.leaves:
                counted = counted.plus(flight.journey.gems)
        return Gems(*(max(0, count) for count in counted))

    def score(self, player: PlayerView) -> int:
        """It counts a point at a time, as each gem comes in."""
        worth = {(player.name, "black"): 1, (player.name, "white"): -1}
        to_come = 0.0
        for (gems, start, end), _leaves, lands, _scatter in self._flights:
            sign = sum(value * ((end == cushion) - (start == cushion)) for cushion, value in worth.items())
            to_come += sign * gems.points * (1 - phase(self._now, lands - 0.1, lands + 0.25))
        return player.score - round(to_come)

    def turned(self, name: str | None) -> float:
        return self._turns.get(name, 1)

    def play(self, before: View, after: View, events: Sequence[object] = ()) -> None:
        if any(isinstance(event, Rewound) for event in events):
            self.finish()
            return
        self._turn_cards(before, after)
        drawer = journeys.opened_in(events) or journeys.open_drawer(before)
        if going := list(journeys.between(before, after, events)):
            self._fly(_flights(going), drawer)
        if after.uncounted and (after.uncounted != before.uncounted or journeys.opened_in(events)):
            paint = partial(self._draw_takings, drawer, after.uncounted)
            motion.overlay(self._screen, _FLY_SECONDS, paint, name="takings")
        for seat, (was, player) in enumerate(zip(before.players, after.players, strict=True)):
            if before.stage is Stage.PLACE and was.alarm and not player.alarm:
                paint = partial(self._draw_setting, seat, player.name, drawer)
                motion.overlay(self._screen, _FLY_SECONDS, paint, name="alarm", delay=0.12)
        for event in events:
            if isinstance(event, GemsFell) and event.alarm:
                paint = partial(self._draw_ringing, after.setup.names.index(event.alarm), event.alarm, drawer)
                motion.overlay(self._screen, _RING_SECONDS, paint, name="alarm")
                self._sound("alarm", 0.3)
        if self.box is None or after.step == before.step:
            return
        if lines := [event.line for event in events if isinstance(event, Handled)]:
            self.box.handle(lines)
            sound_handlings(self._screen.shell.settings, lines)
        elif drawer and journeys.open_drawer(after) is None:
            self.box.peek(drawer, 0.95)
            self._sound("drawer", 0.72)

    def finish(self) -> None:
        motion.finish(self._screen)
        if self.box is not None:
            motion.finish(self.box)

    def _sound(self, name: str, delay: float = 0) -> None:
        sounds.play(self._screen.shell.settings, name, delay)

    def _redraw(self) -> None:
        for widget in self._showing():
            widget.redraw()

    def _showing(self) -> list["Animated"]:
        return [widget for widget in self.widgets if widget.get_root_window() is not None]

    def _turn_cards(self, before: View, after: View) -> None:
        cards = {player.name: player.card for player in before.players}
        names: list[str | None] = [one.name for one in after.players if one.card and one.card != cards.get(one.name)]
        if names:
            self._sound("role")
        if after.role and (after.actor, after.role) != (before.actor, before.role):
            names.insert(0, ACTOR)
        for index, name in enumerate(names):
            step = partial(self._turn, name)
            motion.play(self._screen, TURN_SECONDS, step, name=("card", name), delay=0.07 * index)

    def _turn(self, name: str | None, share: float) -> None:
        self._turns[name] = share
        self._redraw()

    def _fly(self, flights: list[_Flight], drawer: Position | None) -> None:
        seconds = max(flight.lands for flight in flights) + 0.25

        def step(share: float) -> None:
            self._flights, self._now = flights if share < 1 else [], share * seconds
            self._redraw()

        def paint(share: float) -> None:
            mouth, floor = self._opening(drawer)
            for flight in flights:
                self._draw_flight(flight, share * seconds, mouth, floor)

        motion.play(self._screen, seconds, step, name="gems", ease=motion.linear)
        motion.overlay(self._screen, seconds, paint, name="gems")
        heard: dict[str, float] = {}
        for (_gems, start, end), _leaves, lands, _scatter in reversed(flights):
            if start is Via.FALL:
                heard["fall"] = 0.3
            if end is Via.DRAWER:
                heard["fakes"] = lands
            elif isinstance(end, tuple) and end[1] == "black" and start is not Via.HAND:
                heard["count"] = lands
        for name, delay in heard.items():
            self._sound(name, delay)

    def _opening(self, drawer: Position | None) -> tuple[Point, float]:
        """Where gems leave the box, and the height of the table beneath."""
        if self.box is not None and self.box.get_root_window() is not None:
            x, y = self.box.to_window(*self.box.mouth(drawer))
            return (x, y), self.box.to_window(0, self.box.floor(drawer))[1]
        x, y, width, height = motion.place(self._screen)
        mouth = self._mouth() if self._mouth else (x + 0.4 * width, y + 0.6 * height)
        return mouth, max(dp(30), mouth[1] - dp(140))

    def _spot(self, cushion: Cushion | Via) -> Point | None:
        return next((each.to_window(*each.spots[cushion]) for each in self._showing() if cushion in each.spots), None)

    def _draw_flight(self, flight: _Flight, now: float, mouth: Point, floor: float) -> None:
        (gems, start, end), share = flight.journey, phase(now, flight.leaves, flight.lands)
        origin, target = (self._spot(each) or mouth for each in (start, end))
        unseen = end is not Via.DRAWER and self._spot(end) is None
        if share == 1 and isinstance(end, tuple) and not unseen:
            _draw_glint(target, phase(now, flight.lands, flight.lands + 0.25))
        if share in (0, 1) or (Via.HAND in (start, end) and self._spot(end if start is Via.HAND else start) is None):
            return
        gem = gems.kinds()[0][0]
        if start is Via.FALL:
            origin = mouth[0] + dp(64) * flight.scatter, floor + dp(10) * math.sin(9 * flight.scatter)
            if share < 0.55:
                dropped = phase(share, 0, 0.5)
                at = between(mouth, origin, dropped)[0], between(mouth, origin, motion.bouncing(dropped))[1]
                _draw_gem(gem, at, min(1, 0.4 + 4 * dropped))
                return
            share = phase(share, 0.55, 1)
        if start is Via.HAND:
            origin = target[0] + dp(20) * flight.scatter, target[1] + dp(50)
        elif unseen:
            target = origin[0], origin[1] + dp(40)
        at = between(origin, target, motion.smooth(share), math.dist(origin, target) * (0.16 + 0.05 * flight.scatter))
        size = 1 - 0.35 * share**3 if start is Via.FALL else 0.65 + 0.45 * math.sin(math.pi * share)
        fading_in = 1 if start is Via.FALL else min(1, 5 * share)
        _draw_gem(gem, at, size, 1 - share if unseen else fading_in)

    def _draw_setting(self, seat: int, name: str, drawer: Position | None, share: float) -> None:
        if (origin := self._spot((name, "black"))) is not None:
            at = between(origin, self._opening(drawer)[0], motion.smooth(share), dp(90))
            _draw_bell(seat, at, dp(36 + 36 * math.sin(math.pi * share)))

    def _draw_ringing(self, seat: int, name: str, drawer: Position | None, share: float) -> None:
        (mouth, floor), home = self._opening(drawer), self._spot((name, "black"))
        rung, left = phase(share, 0.17, 0.75), motion.smooth(phase(share, 0.75, 1))
        stand = mouth[0], max(floor + dp(210), mouth[1] + dp(40))
        x, y = between(between(mouth, stand, phase(share, 0, 0.17)), home or stand, left)
        side = dp(_LARGEST) * motion.springy(phase(share, 0, 0.2)) * (1 - 0.85 * left)
        for wave in range(3):
            if 0 < (spread := phase(rung, 0.22 * wave, 0.22 * wave + 0.55)) < 1:
                Color(*faded(pieces.PLAYER_COLOURS[seat], 1 - spread))
                SmoothLine(circle=(x, y, side * (0.5 + 0.7 * spread)), width=dp(4))
        swing = math.sin(4 * math.tau * rung) * math.sqrt(abs(math.sin(math.pi * rung)))
        with transformed((x, y + 0.4 * side), angle=24 * swing):
            _draw_bell(seat, (x, y), side)

    def _draw_takings(self, drawer: Position | None, cushion: Cushion, share: float) -> None:
        """The same question mark, whatever was taken, and also if nothing was."""
        if (target := self._spot(cushion)) is not None:
            x, y = between(self._opening(drawer)[0], target, motion.smooth(share), dp(70))
            draw_texture(pieces.mark(0, round(dp(52))), x, y)
            draw_icon("help", x, y, dp(36), VELVET.on_accent)


def _draw_bell(seat: int, at: Point, side: float) -> None:
    draw_box(square(*at, side), texture=art.fitted("box/bell", dp(_LARGEST)))
    draw_box(square(at[0], at[1] + 0.04 * side, 0.2 * side), texture=pieces.mark(seat, round(dp(32))))


def _draw_gem(kind: str, at: Point, size: float, alpha: float = 1) -> None:
    draw_box(square(*at, dp(48) * size), (1, 1, 1, alpha), pieces.gem(kind, round(dp(48))))


def _draw_glint(at: Point, share: float) -> None:
    if share < 1:
        side = dp(30 + 60 * motion.slowing(share))
        draw_box(square(*at, side), faded(VELVET.text, 1 - share), art.picture("pieces/glint"))


class Animated(Drawn):
    """A widget that shows cushions, scores or cards as an Animator has them. Its `draw` notes the cushions' `spots`."""

    def __init__(self, animator: Animator | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.animator = animator or Animator()
        self.animator.widgets.add(self)
        self.spots: dict[Cushion | Via, Point] = {}
