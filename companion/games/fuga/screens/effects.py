"""Turns events into comic panels, motion and sound.

A panel is made from a public event alone, motion from one seat's updates, and sound from the table's.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import drawing, motion
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_picture, draw_plate, inset, middle_of, transformed
from companion.frontends.kivy.kit.motion import phase
from companion.frontends.kivy.kit.text import draw_text, text_width
from companion.frontends.kivy.kit.theme import NOIR, Colour, look
from companion.games.fuga.rules import secret
from companion.games.fuga.rules.pieces import SECRET_ACTIONS, Action, Answer, Event, FreeAction, Pawn, Side, Trails
from companion.games.fuga.rules.sentences import comic_picture
from companion.games.fuga.screens import graphics
from companion.games.fuga.screens.boardview import BoardAnimation, Trip
from companion.games.fuga.screens.graphics import INK, PAPER
from companion.games.fuga.seats import FugaView, Undone
from companion.match.seats import Update

PANEL_SHAPE = 2  # width over height
ROLL_SECONDS = 0.8
_ENTER, _HOLD, _LEAVE = 0.25, 1.3, 0.3  # seconds
_WORDS = {  # by the kind of panel, from the least to the most exciting
    "trace": _("A trace!"),
    "sighting": _("Sighted!"),
    "found": _("Found!"),
    "miss": _("Missed!"),
    "wound": _("A hit!"),
}


@dataclass(frozen=True)
class Highlight:
    picture: str
    event: Event
    die: tuple[int, ...]
    rolled: bool  # by the app

    @property
    def suspense(self) -> float:
        """The seconds for which the die rolls."""
        return ROLL_SECONDS * self.rolled

    @property
    def kind(self) -> str:
        return self.picture.split("-")[1]


def highlights(events: Iterable[object], view: FugaView) -> list[Highlight]:
    """Those of the events that get a panel, in order."""
    rolls = not view.seating.real_die or Side.POLICE in view.public.setup.computer
    return [
        Highlight(picture, event, view.public.options.die, rolls and event.do is Action.FIGHT)
        for event in events
        if isinstance(event, Event) and (picture := comic_picture(event))
    ]


def top_highlight(events: Iterable[object], view: FugaView) -> Highlight | None:
    return max(reversed(highlights(events, view)), key=lambda each: [*_WORDS].index(each.kind), default=None)


def draw_panel(highlight: Highlight, box: Box, elapsed: float = 60) -> None:
    """Draws the panel as it looks `elapsed` seconds after it came up."""
    draw_plate(box, INK, PAPER, line=3)
    inner = x, y, width, height = inset(box, dp(6))
    told = elapsed - highlight.suspense
    if told < 0:
        _draw_duel(highlight.event, inner)
    else:
        draw_picture(highlight.picture, inner)
        _draw_word(_WORDS[highlight.kind], inner, phase(told, 0.08, 0.34))
    if highlight.event.do is Action.FIGHT:
        rolled = phase(elapsed, 0, 0.85 * highlight.suspense) if highlight.rolled else 1
        moved = motion.smooth(phase(told, 0, 0.2)) if highlight.rolled else 1
        across = 0.3 + 0.2 * motion.slowing(rolled) - 0.31 * moved
        up = 0.74 - 0.36 * motion.bouncing(rolled) - 0.05 * moved
        centre = x + width * across, y + height * up
        face = highlight.event.hits if rolled > 0.8 else highlight.die[int(12 * rolled) % len(highlight.die)]
        with transformed(centre, angle=7 + 540 * (1 - rolled) ** 1.3):
            draw_picture(f"pieces/die-{face}", drawing.square(*centre, height * 0.38))


def _draw_duel(event: Event, box: Box) -> None:
    x, y, width, height = box
    graphics.stamps([middle_of(box)], "glow", height / 2, NOIR.accent)
    side = height * 0.8
    graphics.draw_bust(event.pawn or Pawn.GINKO, (x + side / 2, y), side)
    graphics.draw_bust(event.criminals[0], (x + width - side / 2, y), side, -1)


def _draw_word(word: Words, box: Box, share: float) -> None:
    if not share:
        return
    x, y, width, height = box
    size = height * 0.21 / dp(1) / look.text_scale
    wide = min(width * 0.44, text_width(word, size, "display")) + height * 0.12
    plate = x + width * 0.035, y + height * 0.66, wide, height * 0.25
    with transformed(middle_of(plate), motion.springy(share)):
        draw_plate(plate, PAPER, INK, line=2)
        draw_text(word, inset(plate, height * 0.04, -height * 0.02), size, INK, "display")


class ComicPanel(Drawn):
    """A panel as part of a page. It plays once, when it is made."""

    def __init__(self, highlight: Highlight, delay: float = 0) -> None:
        super().__init__()
        self.highlight, self.text, self._seconds = highlight, _WORDS[highlight.kind], highlight.suspense + 1
        self._clock = motion.Eased(self)
        self._clock.run(self._seconds, delay=delay)

    def draw(self) -> None:
        box, elapsed = drawing.largest_in(inset(self.box, dp(6)), PANEL_SHAPE), self._clock.value * self._seconds
        if elapsed:
            with transformed(middle_of(box), _entrance(elapsed)):
                draw_panel(self.highlight, box, elapsed)


def _entrance(elapsed: float) -> float:
    return 0.5 + 0.5 * motion.springy(phase(elapsed, 0, _ENTER))


def flash(
    owner: Widget,
    highlight: Highlight,
    where: Callable[[], Box],
    home: Callable[[], Box | None] = lambda: None,
    done: Callable[[], object] | None = None,
) -> None:
    """Throws a panel onto the screen, where taps go through it. Then it flies to its `home`, or shrinks away."""
    seconds = _ENTER + highlight.suspense + _HOLD + _LEAVE

    def paint(share: float) -> None:
        box, elapsed = where(), share * seconds
        goal = home() or (*middle_of(box), 0, 0)
        left = motion.smooth(phase(elapsed, seconds - _LEAVE, seconds))
        middle = motion.between(middle_of(box), middle_of(goal), left)
        with transformed(middle, _entrance(elapsed) + (goal[2] / box[2] - 1) * left):
            draw_panel(highlight, inset((*middle, 0, 0), -box[2] / 2, -box[3] / 2), elapsed)

    motion.overlay(owner, seconds, paint, name="comic", done=done)


class TrailUpdate(NamedTuple):
    """What the shadow track was, and what has happened to it since."""

    before: Trails
    events: tuple[Event, ...]


class MotionQueue:
    """Motions that have yet to be shown. While the seat is covered, those of the latest phase are kept."""

    def __init__(self) -> None:
        self.deals = 0  # grows even if the track looks the same afterwards, as a full trail of hidden cards does
        self._phase: object = None
        self._clear()

    def _clear(self) -> None:
        self._trips: dict[Pawn, Trip] = {}
        self._rings: dict[str, Colour] = {}
        self._trail_update: TrailUpdate | None = None
        self._highlight: Highlight | None = None

    def note(self, update: Update[FugaView]) -> None:
        before, after = update.before.game, update.after.game
        if not update.events:
            return
        undone = [each.event for each in update.events if isinstance(each, Undone)]
        if undone or self._phase != (before.public.round, before.public.side):
            self._clear()
        self._phase = before.public.round, before.public.side
        if undone:
            if len(undone) == 1 and (event := undone[0]).pawn and event.do is Action.MOVE:
                self._go(event.pawn, Trip(after.public.route_between(str(event.origin), str(event.place))[::-1]))
            return
        events = [each for each in update.events if isinstance(each, Event)]
        for event in events:
            self._note(event, before, after)
        if dealt := tuple(event for event in events if event.trails):
            old = self._trail_update or TrailUpdate((before.secrets or before.public).trails, ())
            self._trail_update, self.deals = TrailUpdate(old.before, old.events + dealt), self.deals + 1
        self._highlight = top_highlight(events, after)

    def _note(self, event: Event, before: FugaView, after: FugaView) -> None:
        pawn, origin, place = event.pawn, str(event.origin), str(event.place)
        if pawn and event.do is Action.MOVE:
            self._go(pawn, Trip(after.public.route_between(origin, place)))
        elif pawn and event.do is FreeAction.CORRECT:
            self._go(pawn, Trip((origin, place)))
        elif pawn and event.do in SECRET_ACTIONS:
            self._rings |= dict.fromkeys(event.places, graphics.RED)  # all at once, as their order is secret
            if route := _secret_route(pawn, event, before, after) or ((event.origin,) if event.origin else ()):
                self._go(pawn, Trip(route, event.do is Action.SNEAK, True))
        elif event.sighted:
            self._rings |= dict.fromkeys(event.sighted, graphics.RED)
        elif event.do in (Action.INVESTIGATE, Action.FIGHT):
            self._rings[place] = PAPER if event.answer is Answer.NOTHING else graphics.RED
        for criminal in found_in(event):
            self._trips[criminal] = Trip((place,), was_hidden=True)

    def _go(self, pawn: Pawn, trip: Trip) -> None:
        earlier = self._trips.get(pawn)
        if earlier and earlier.route[-1] == trip.route[0] and not (earlier.hidden or earlier.was_hidden):
            trip = trip._replace(route=earlier.route + trip.route[1:])
        self._trips[pawn] = trip

    def play_on(self, animation: BoardAnimation) -> None:
        trips, rings, self._trips, self._rings = self._trips, self._rings, {}, {}
        for pawn, trip in trips.items():
            animation.send(pawn, trip)
        for place, ink in rings.items():
            animation.ring(place, ink)

    def take_trail_update(self) -> TrailUpdate | None:
        taken, self._trail_update = self._trail_update, None
        return taken

    def take_highlight(self) -> Highlight | None:
        highlight, self._highlight = self._highlight, None
        return highlight


def found_in(event: Event) -> tuple[Pawn, ...]:
    """Who came out of hiding."""
    if event.pawn and event.do is Action.APPEAR:
        return (event.pawn,)
    return event.criminals if event.answer is Answer.FOUND else ()


def _secret_route(pawn: Pawn, event: Event, before: FugaView, after: FugaView) -> tuple[str, ...] | None:
    """For the criminals' own seat: the route that their screen offered for these sightings."""
    if not (before.secrets and after.secrets):
        return None
    known, end = replace(before.secrets, roads=after.secrets.roads), after.secrets.pawns[pawn]
    ways = secret.ways(known, pawn, end) if after.public.options.tracked else []
    offered = (way.routes[0].places for way in ways if way.sightings == event.places)
    return next(offered, None) or known.route_past(known.pawns[pawn], end, event.places)


def sounds_of(events: Iterable[object], table: FugaView) -> Iterator[tuple[str, float]]:
    """Each sound with its delay. Of many things at once, only the most exciting is heard."""
    new = [event for event in events if isinstance(event, Event)]
    if highlight := top_highlight(new, table):
        if highlight.rolled:
            yield "die", 0
        yield highlight.kind, highlight.suspense
    elif any(event.do in SECRET_ACTIONS for event in new):
        yield "slip", 0
    elif any(event.answer is Answer.NOTHING for event in new):
        yield "no-trace", 0
    elif any(event.do in (Action.MOVE, Action.APPEAR) for event in new):
        yield "steps", 0
    if any(event.danger is not None for event in new):
        yield "danger", 0.5
