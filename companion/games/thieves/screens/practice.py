"""The practice round's table, with the box sawn through the middle, and the frame of a sensor's sample."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import Message, Words, _, joined
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import art, motion, pieces, theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, attempt
from companion.frontends.kivy.kit.drawing import Box as Area
from companion.frontends.kivy.kit.drawing import (
    Drawing,
    Drawn,
    draw_box,
    draw_icon,
    draw_plate,
    draw_texture,
    inset,
    square,
    transformed,
)
from companion.frontends.kivy.kit.layout import (
    Panel,
    Part,
    centred,
    column,
    grid,
    live,
    portrait,
    reused,
    row,
    short,
    sized,
    split,
)
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BLACK, CLEAR, WHITE, Colour, faded, rgb
from companion.frontends.kivy.practice import PracticeScreen, SampleScreen
from companion.games.thieves.practice import SHOWN, Illustration, SampleFrame, Shot, Subject, script
from companion.games.thieves.rules.box import LEVELS, Box, Compartment, Position, Side, drawer_at
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import FAKES, POINTS, Gem, Gems
from companion.games.thieves.screens.animation import Animator, sound_handlings
from companion.games.thieves.screens.box import BoxDrawing
from companion.games.thieves.screens.widgets import INK, RoleCard, Roster, draw_cushion, role_order
from companion.games.thieves.views.view import GemsFell, Handled
from companion.match.practice import Script

_CASE, _SHELF, _FLOOR, _BRASS = rgb("8a5226"), rgb("4a2a12"), rgb("e0b57c"), rgb("e3b852")
_HOLLOW, _LINING, _SECRET_LINING = rgb("140a05"), rgb("701424"), rgb("2c1038")
_OUTWARD = {Side.SOUTH: -1, Side.NORTH: 1}
# Lengths from the middle of the box, whose side is at 1.
_LEVEL, _DRAWER, _BOARD = 0.7, 0.6, 0.04  # heights
_FRONT, _LONG = 0.62, 0.96  # how deep the ordinary compartment is, and a long drawer
_TOP = 1.5 * _LEVEL + 0.06
_GEM = 0.21
_SLIDE_SECONDS, _HANDLING_SECONDS = 0.55, 1.2


class Cutaway(Drawn):
    """It is changed by `slide` and `handle`, which call `done` when the box has come to rest."""

    key = "cutaway"

    def __init__(self, contents: Box, on_drawer: Callable[[Position], object]) -> None:
        super().__init__()
        self.contents, self._on_drawer = contents, on_drawer
        self.lit: Sequence[Position] = ()
        self.opened: Position | None = None
        self._pull = self._roll = 0.0
        self._twist, self._twisted_levels = 1.0, 0

    def show(self, shot: Shot) -> None:
        self.contents, self.opened, self._pull = shot.box, shot.opened, _pull_of(shot)
        self.redraw()

    def slide(self, shot: Shot, done: motion.Done) -> None:
        """Another drawer that is open is shut first."""

        def draw_out() -> None:
            self.opened = shot.opened
            self._pull_to(_pull_of(shot), done)

        self._pull_to(self._pull if self.opened in (None, shot.opened) else 0, draw_out)

    def _pull_to(self, pull: float, done: motion.Done) -> None:
        start = self._pull

        def step(share: float) -> None:
            self.restyle(_pull=pull if share == 1 else start + (pull - start) * share)

        if pull == start:
            done()
        else:
            motion.play(self, _SLIDE_SECONDS if pull else _SLIDE_SECONDS / 2, step, done=done)

    def handle(self, line: Line, after: Box, done: motion.Done) -> None:
        def step(share: float) -> None:
            if line["do"] == "flip":
                self._roll = math.pi * (share % 1)
            else:
                self._twist, self._twisted_levels = abs(1 - 2 * share), line["levels"]
            if share >= (1 if line["do"] == "flip" else 0.5):
                self.contents = after
            self.redraw()

        motion.play(self, _HANDLING_SECONDS, step, done=done)

    @property
    def _unit(self) -> float:
        """It leaves room for a drawer pulled right out on either side, and for what falls."""
        return float(max(1, min(self.width / (2 * _LONG + 2.3), self.height / (2 * _TOP + 0.4))))

    def _point(self, x: float, y: float) -> Point:
        return self.center_x + x * self._unit, self.center_y + (y + 0.15) * self._unit

    def _area(self, x: float, far_x: float, y: float, far_y: float) -> Area:
        unit = self._unit
        return *self._point(min(x, far_x), min(y, far_y)), abs(far_x - x) * unit, abs(far_y - y) * unit

    def _across(self, position: Position, depth: float) -> float:
        """Of a point that lies so deep in a drawer."""
        pull = self._pull if position == self.opened else 0
        twist = self._twist if position.level <= self._twisted_levels else 1
        return _OUTWARD[position.side] * (1 + pull - depth) * twist

    def drawer_centre(self, position: Position) -> Point:
        return self._point(self._across(position, _FRONT / 2), _height(position.level))

    def mouth(self, below: bool, secret: bool) -> Point:
        """The middle of one of the open drawer's compartments."""
        if self.opened is None:
            return self._point(0, 0)
        depth = (_FRONT + _LONG) / 2 if secret else _FRONT / 2
        return self._point(self._across(self.opened, depth), _height(self.opened.level) + (-0.2 if below else 0.14))

    def draw(self) -> None:
        size = 1 - 0.25 * abs(math.sin(2 * self._roll)) ** 0.5 * (self._roll > 0)
        with transformed(origin := self._point(0, 0), size):
            with transformed(origin, angle=math.degrees(self._roll)):
                self._draw_case()
                for position in SHOWN:
                    self._draw_drawer(position)
            for position in SHOWN:
                self._draw_contents(position)
        for position in () if motion.moving(self) else self.lit:
            middle = _height(position.level)
            ends = self._across(position, -0.13), self._across(position, self._length(position))
            area = self._area(*ends, middle - _DRAWER / 2, middle + _DRAWER / 2)
            draw_plate(inset(area, -dp(2)), CLEAR, WHITE, 8, line=4 if len(self.lit) == 1 else 2)
            outward = "next" if position.side is Side.NORTH else "back"
            draw_icon(outward, *self._point(self._across(position, -0.3), middle), self._unit * 0.3, WHITE)

    def _fill(self, colour: Colour, *edges: float) -> None:
        draw_box(self._area(*edges), colour)

    def _draw_case(self) -> None:
        draw_plate(self._area(-1.04, 1.04, -_TOP, _TOP), _SHELF, _BRASS, 6, line=2)
        for level in LEVELS:
            middle, reach = _height(level), self._twist if level <= self._twisted_levels else 1
            self._fill(_CASE, -reach, reach, middle - _LEVEL / 2 + 0.012, middle + _LEVEL / 2 - 0.012)

    def _length(self, position: Position) -> float:
        return _LONG if drawer_at(self.contents, position).long else _FRONT

    def _draw_drawer(self, position: Position) -> None:
        """It has a front, a back and a floor halfway up, and neither a lid nor a bottom."""

        def at(depth: float) -> float:
            return self._across(position, depth)

        middle, length = _height(position.level), self._length(position)
        low, high = middle - _DRAWER / 2, middle + _DRAWER / 2
        if position == self.opened:
            self._fill(_HOLLOW, at(self._pull), at(self._pull + length), low, high)
        self._fill(_LINING, at(0), at(_FRONT), low, high)
        if length == _LONG:
            self._fill(_SECRET_LINING, at(_FRONT), at(_LONG), low, high)
        self._fill(faded(BLACK, 0.3), at(0), at(length), low, middle)
        self._fill(_FLOOR, at(0), at(length), middle - _BOARD / 2, middle + _BOARD / 2)
        for depth in {0, _FRONT, length}:
            self._fill(_FLOOR, at(depth - _BOARD / 2), at(depth + _BOARD / 2), low, high)
        self._fill(_BRASS, at(-0.06), at(0), middle - 0.018, middle + 0.018)
        draw_plate(self._area(at(-0.14), at(-0.04), middle - 0.055, middle + 0.055), _BRASS, _SHELF, 20)

    def _draw_contents(self, position: Position) -> None:
        drawer = drawer_at(self.contents, position)
        halves = (1, drawer.upper, drawer.upper_secret), (-1, drawer.lower, drawer.lower_secret)
        for up, compartment, secret in halves:
            y = _height(position.level) + up * (_DRAWER + _BOARD) / 4
            things = _things(compartment)
            step = min(_GEM, (_FRONT - _GEM - _BOARD) / max(1, len(things) - 1))
            for index, thing in enumerate(things):
                depth = _FRONT / 2 + (index - (len(things) - 1) / 2) * step
                self._draw_thing(thing, self._across(position, depth), y)
            for thing in _things(Compartment(secret)):
                self._draw_thing(thing, self._across(position, (_FRONT + _LONG) / 2), y)

    def _draw_thing(self, thing: str | int, x: float, y: float) -> None:
        """It stays upright through a flip, and rests on whatever is beneath it then."""
        cos, sin = math.cos(self._roll), math.sin(self._roll)
        side = _GEM * self._unit * (1.3 if isinstance(thing, int) else 1)
        across, up = self._point(x * cos - y * sin, x * sin + y * cos - 0.04 * isinstance(thing, str))
        texture = art.fitted("box/bell", side) if isinstance(thing, int) else pieces.gem(thing, round(side))
        draw_box(square(across, up, side), texture=texture)

    def on_touch_down(self, touch: Any) -> bool:
        x, y = ((touched - middle) / self._unit for touched, middle in zip(touch.pos, self._point(0, 0), strict=True))
        if touch.is_mouse_scrolling or abs(x) > 1.5 or abs(y) > _TOP:
            return False
        level = min(LEVELS, key=lambda each: abs(_height(each) - y))
        attempt(self, lambda: self._on_drawer(Position(level, Side.NORTH if x > 0 else Side.SOUTH)))
        return True


def _height(level: int) -> float:
    return (2 - level) * _LEVEL


def _pull_of(shot: Shot) -> float:
    depth = _LONG if shot.right_out else _FRONT
    return depth + 0.02 if shot.opened else 0


def _things(compartment: Compartment) -> list[str | int]:
    """Each gem by its name, and an alarm by its owner's seat."""
    gems: list[str | int] = [gem.value for gem, count in (compartment.gems or Gems()).kinds() for _ in range(count)]
    return gems if compartment.alarm is None else [*gems, compartment.alarm]


_PAUSE_SECONDS = 1.3  # between two things that happen in one slide, for gems to land


def _draw_worth(colour: str, cushion: Drawn) -> None:
    """A cushion with one gem of each kind, and what it counts there."""
    draw_cushion(colour, cushion.box)
    kinds, sign = (FAKES, "−") if colour == "white" else (tuple(Gem), "+")
    x, y, width, height = inset(cushion.box, cushion.width * 0.1, cushion.height * 0.16)
    step, side = width / len(kinds), int(min(width / 3.6, height * 0.5, dp(150)))
    for index, gem in enumerate(kinds):
        left = x + index * step
        draw_texture(pieces.gem(gem, side), left + step / 2, y + height * 0.68)
        draw_text(f"{sign}{POINTS[gem]}", (left, y, step, height * 0.36), theme.TITLE + 8, INK[colour], "bold")


class BoxPractice(PracticeScreen[Illustration]):
    def __init__(self, then: Action) -> None:
        super().__init__(script, then)
        self._shot = self.picture.shots[-1]
        self._animator = Animator(self, mouth=self._mouth)
        self._cutaway, self._roster = Cutaway(self._shot.box, self.tapped), Roster(self._shot.view, 1, self._animator)

    def _mouth(self) -> art.Point:
        fell = any(isinstance(event, GemsFell) for event in self._shot.events)
        return self._cutaway.mouth(fell, self._shot.right_out)

    def enter(self, onward: bool) -> None:
        self._cutaway.restyle(lit=self.practice.slide.targets)
        if onward and self.picture.subject is Subject.CUT_BOX:
            self._play(self.picture.shots)
        else:
            self._show(self.picture.shots[-1])

    def _show(self, shot: Shot) -> None:
        self._shot = shot
        self._cutaway.show(shot)
        self._roster.restyle(view=shot.view)

    def _play(self, shots: Sequence[Shot]) -> None:
        """The drawer or the box moves first, and only then do the gems."""
        shot, before, settings = shots[0], self._shot, self.shell.settings

        def handle() -> None:
            if line := next((event.line for event in shot.events if isinstance(event, Handled)), None):
                sound_handlings(settings, [line], 0.4)
                self._cutaway.handle(line, shot.box, follow)
            else:
                follow()

        def follow() -> None:
            self._show(shot)
            self._animator.play(before.view, shot.view, shot.events)
            if shots[1:]:
                pause = _PAUSE_SECONDS if shot.view.cushions != before.view.cushions else _PAUSE_SECONDS / 2
                motion.play(self, pause, lambda _share: None, name="pause", done=partial(self._play, shots[1:]))

        if shot.opened and (shot.opened, shot.right_out) != (before.opened, before.right_out):
            sounds.play(settings, "drawer")
        self._cutaway.slide(shot, handle)

    def slide_widget(self) -> Widget:
        return Part(lambda: self.picture.subject, self._subject)

    def _subject(self, subject: Subject) -> Widget:
        if subject in (Subject.REAL_GEMS, Subject.FAKE_GEMS):
            colour = "black" if subject is Subject.REAL_GEMS else "white"
            return centred(Drawing(partial(_draw_worth, colour)), 720, 420)
        if subject is Subject.CARDS:
            cards = (RoleCard(role).turn_up(0.3 + 0.2 * index) for index, role in enumerate(ROLES))
            return centred(grid(cards, 3 if portrait() else 6), None, 720)
        return BoxDrawing(mirrors=False) if subject is Subject.SHUT_BOX else self._table()

    def _table(self) -> Widget:
        box, roster = reused(self._cutaway), reused(self._roster)
        card = Part(lambda: (self.picture.player, self.picture.role), _card)
        roster.columns = 2 if portrait() else 1
        if portrait():
            return column(box, row(roster, sized(card, width=170), height=300))
        return row(sized(roster, width=236 if short() else 270), box, sized(card, width=150 if short() else 180))


def _card(played: tuple[str | None, Role | None]) -> Widget:
    name, role = played
    if name is None or role is None:
        return Widget()
    card = RoleCard(role).turn_up()
    return centred(column(sized(Text(name, theme.LARGE + 2, face="bold"), height=36), card, gap=0), None, 290)


class SensorSample(SampleScreen[SampleFrame]):
    """The `sensor`'s side is the box, unless a subclass has another."""

    def __init__(self, caption: Message, script: Callable[[], Script[SampleFrame]]) -> None:
        super().__init__(script)
        self.caption, self._box = caption, BoxDrawing(mirrors=False)
        self._animator = Animator(self, self._box)

    def sensor(self) -> Widget | None:
        return self.captioned(_("What the dock feels"), reused(self._box))

    def enter(self, onward: bool) -> None:
        drawer = self.picture.drawer
        for update in self.picture.updates if onward else ():
            self._animator.play(update.before.game, update.after.game, update.events)
        self._box.restyle(lit=[drawer] if drawer else [], opened=drawer)

    def captioned(self, caption: Words, widget: Widget) -> Widget:
        return column(sized(Text(caption, theme.BODY, self.palette.bright, "display"), height=26), widget)

    def slide_widget(self) -> Widget:
        def said() -> Words:
            view, offer = self.picture.view, self.picture.offer
            return view.question.text if view.question else joined([offer.prompt, *offer.story], "\n")

        roster = live(Roster(self.picture.view, 1, self._animator), lambda it: it.restyle(view=self.picture.view))
        order = Part(lambda: self.picture.view.order, lambda turns: role_order(turns, None, self._animator))
        table = row(sized(roster, width=200), order)
        app = column(sized(Text(said, theme.BODY + 1, face="bold"), height=76), table)
        return split(self.sensor(), sized(Panel(self.captioned(_("What the app shows"), app)), share=1.6), gap=16)
