"""The box on the play screen: it slides, twists and flips, and takes taps and swipes. All drawers look alike."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from kivy import graphics
from kivy.metrics import dp

from companion.core.fields import Line
from companion.core.messages import Words, _, joined, listed
from companion.frontends.kivy.kit import art, motion, theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import attempt
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_icon, draw_picture, draw_plate, inset, square
from companion.frontends.kivy.kit.text import draw_text, text_width
from companion.frontends.kivy.kit.theme import TARGET, WHITE, Colour, faded
from companion.games.thieves.rules import moves
from companion.games.thieves.rules.box import SIDES, Axis, Direction, Position, Side
from companion.games.thieves.screens.box_solid import (
    AWAY,
    LEVEL,
    NEAR,
    PITCH,
    RIGHT,
    SIDEWAYS,
    BoxPose,
    Facet,
    Slot,
    Stand,
    Swipe,
    Viewpoint,
    facets,
)
from companion.games.thieves.views.view import View

SLIDE_SECONDS, TWIST_SECONDS, FLIP_SECONDS = 0.25, 0.55, 0.8
_LEVEL_NAMES = {1: _("Top"), 2: _("Middle"), 3: _("Bottom")}
_SIDE_NAMES = (_("Far side"), _("Right side"), _("Near side"), _("Left side"))
_TOWARDS = ("up", "next", "down", "back")
_FLIP_ICONS = {SIDEWAYS: "flip-sideways", AWAY: "flip-away"}
_HANDLINGS = [moves.written(move) for move in moves.TWISTS + moves.FLIPS + moves.BOX_TURNS]

VIEW_SETTING = "box_view"
_stand = lru_cache(maxsize=8)(Stand)
_ON_SCREEN = (_("the far side"), _("the right side"), _("the near side"), _("the left side"))


def usual_sides(names: Sequence[str]) -> dict[str, Side]:
    """Evenly round the table, clockwise from the tablet's side, since play passes to the left."""
    return {name: SIDES[(2 + 4 * seat // len(names)) % 4] for seat, name in enumerate(names)}


def sitting(view: View) -> dict[Side, list[str]]:
    seated = [(player.name, at) for player, at in zip(view.players, view.setup.sides, strict=True) if not player.left]
    return {side: [name for name, at in seated if at is side] for side in SIDES}


def drawer_name(drawer: Position, view: View, turns: int) -> Words:
    names, side = sitting(view)[drawer.side], _ON_SCREEN[(SIDES.index(drawer.side) + turns) % 4]
    side = _("{names}’s side").format(names=listed(names)) if names else side
    return joined([_LEVEL_NAMES[drawer.level], side], " · ")


def _swipe(line: Line, turns: int) -> Swipe:
    """A handling as the viewer has it."""
    if line["do"] == "flip":
        return SIDEWAYS if (turns + (line["axis"] == Axis.NORTH_SOUTH)) % 2 else AWAY
    return line.get("levels", 3), 1 if line["turn"] == Direction.CW else -1


def handling_icon(line: Line, turns: int) -> str:
    swipe = _swipe(line, turns)
    return _FLIP_ICONS.get(swipe, "clockwise" if swipe[1] > 0 else "anticlockwise")


def seconds_for(line: Line) -> float:
    return FLIP_SECONDS if line["do"] == "flip" else TWIST_SECONDS


def fill_facet(corners: Sequence[Point], colour: Colour, texture: Any = None) -> None:
    graphics.Color(*colour)
    graphics.Quad(points=[value for corner in corners for value in corner], texture=texture)


def frame_facet(facet: Facet, colour: Colour, width: float) -> None:
    graphics.Color(*colour)
    graphics.SmoothLine(points=[value for corner in facet.corners() for value in corner], width=dp(width), close=True)


class BoxDrawing(Drawn):
    """`turns` is the quarter turns clockwise from south facing the viewer. `arrows` are handling lines to show.

    `on_handle` gets None for a swipe that could mean anything. Touches always mean the box as it will come to rest.
    """

    key = "box"

    def __init__(self, arrows: Sequence[Line] = (), mirrors: bool = True) -> None:
        super().__init__()
        self.arrows, self.mirrors, self.turns = arrows, mirrors, 0
        self.names: Mapping[Side, Sequence[str]] = {}
        self.lit: Sequence[Position] = ()
        self.on_drawer: Callable[[Position], object] | None = None
        self.on_handle: Callable[[Line | None], object] | None = None
        self._opened: Position | None = None
        self._slides: dict[Position, float] = {}
        self.to_come: Sequence[Line] = ()  # the handling under way, and those that follow it
        self.progress = 0.0  # of the first of them

    @property
    def stand(self) -> Stand:
        return _stand(self.box, self.mirrors, dp(TARGET))

    def _slot(self, position: Position) -> Slot:
        return position.level, (SIDES.index(position.side) + self.turns) % 4

    def position_of(self, slot: Slot) -> Position:
        return Position(slot[0], SIDES[(slot[1] - self.turns) % 4])

    def drawer_centre(self, position: Position) -> Point:
        return self.stand.shut[self._slot(position)].middle

    def mouth(self, position: Position | None) -> Point:
        """Where gems leave and enter: that drawer when it is out, or the middle of the box."""
        if position is None:
            return self.stand.viewpoint.centre
        slot = self._slot(position)
        return self.stand.fronts(BoxPose(slides=((slot, 0.7),)))[slot].middle

    def floor(self, position: Position | None) -> float:
        """The height at which gems from that drawer meet the table."""
        lowest = self.mouth(position and position._replace(level=3))[1]
        return lowest - (0.26 if position else 0.7) * self.stand.unit

    def swipe_for(self, line: Line) -> tuple[Point, Point]:
        """Where a finger starts and ends to enter a twist, a flip or a turn of the box."""
        return self.stand.path_of(_swipe(line, self.turns))

    @property
    def opened(self) -> Position | None:
        """The drawer that stands out. Setting it slides the old one in and the new one out."""
        return self._opened

    @opened.setter
    def opened(self, position: Position | None) -> None:
        before, self._opened = self._opened, position
        if position != before:
            if before:
                self._slide(before, lambda share: 1 - motion.smooth(share), SLIDE_SECONDS)
            if position:
                motion.finish(self, "handling")
                self._slide(position, motion.slowing, SLIDE_SECONDS)

    def peek(self, position: Position, seconds: float) -> None:
        """Slides a drawer out, unless it is out already, and in again by the end of the `seconds`."""
        edge, out = SLIDE_SECONDS / seconds, self._slides.get(position, 0)
        self._opened = None if position == self._opened else self._opened

        def course(share: float) -> float:
            rise = max(out, motion.slowing(motion.phase(share, 0, edge)))
            return rise - motion.smooth(motion.phase(share, 1 - edge, 1))

        self._slide(position, course, seconds)

    def _slide(self, position: Position, course: motion.Ease, seconds: float) -> None:
        def step(share: float) -> None:
            self._slides[position] = course(share)
            self.redraw()

        motion.play(self, seconds, step, name=position, ease=motion.linear)

    def handle(self, lines: Sequence[Line], done: motion.Done | None = None) -> None:
        """Shuts the box, and twists, turns and flips it, one line after another."""
        self.opened = None
        motion.finish(self)
        lengths = [seconds_for(line) for line in lines]

        def step(share: float) -> None:
            left, index = share * sum(lengths), 0
            while index < len(lines) and (left >= lengths[index] or share == 1):
                left, index = left - lengths[index], index + 1
            self.pose_at(lines[index:], left / lengths[index] if index < len(lines) else 0)

        motion.play(self, sum(lengths), step, name="handling", ease=motion.linear, done=done)

    def pose_at(self, to_come: Sequence[Line], progress: float) -> None:
        self.to_come, self.progress = to_come, progress
        self.redraw()

    def _pose(self) -> BoxPose:
        if not self.to_come:
            return BoxPose(slides=tuple((self._slot(at), share) for at, share in self._slides.items() if share > 0))
        (levels, way), angle = _swipe(self.to_come[0], self.turns), math.pi * motion.smooth(self.progress)
        return BoxPose(levels, way * angle / 2) if levels else BoxPose(roll=angle, sideways=(levels, way) == SIDEWAYS)

    def draw(self) -> None:
        stand, pose = self.stand, self._pose()
        (x, y), unit = stand.viewpoint.centre, stand.unit
        wide, deep = 0.86 * unit, 0.86 * unit * math.sin(math.radians(PITCH))
        floor = y - 1.5 * LEVEL * unit * math.cos(math.radians(PITCH))
        draw_picture("box/ground", (x - wide, floor - deep, 2 * wide, 2 * deep))
        for quarter, (area, viewpoint) in stand.mirrors.items():
            paint = partial(self._draw_mirror, area, viewpoint, pose)
            self.keep(quarter, (viewpoint, self._looks(viewpoint, pose)), paint)
        lifted = stand.viewpoint._replace(centre=(x, y + 0.2 * unit * math.sin(pose.roll)))
        self.keep("box", (lifted, self._looks(lifted, pose)), partial(self._draw_solid, lifted, pose))
        for quarter in range(4) if self.mirrors else ():
            self._draw_plate(quarter)
        for index, line in enumerate(self.arrows):
            self._draw_arrow(line, self.arrows[:index])

    def _looks(self, viewpoint: Viewpoint, pose: BoxPose) -> object:
        seen = facets(viewpoint, pose)
        return seen, [self.front_looks(self.position_of(facet.slot)) for facet in seen if facet.slot]

    def front_looks(self, position: Position) -> object:
        """All that decides how that drawer's front is painted."""
        return position in self.lit and not self.to_come

    def _draw_mirror(self, area: Box, viewpoint: Viewpoint, pose: BoxPose) -> None:
        draw_picture("box/mirror", area)
        x, y, width, height = inset(area, area[2] * 0.05)
        glass = partial(graphics.Rectangle, pos=(x, y), size=(width, height))
        if clipped := pose != BoxPose():  # at rest it all fits the glass
            graphics.StencilPush()
            glass()
            graphics.StencilUse()
        self._draw_solid(viewpoint, pose)
        if clipped:
            graphics.StencilUnUse()
            glass()
            graphics.StencilPop()
        draw_picture("box/frame", area)

    def _draw_solid(self, viewpoint: Viewpoint, pose: BoxPose) -> None:
        for facet in facets(viewpoint, pose):
            texture, across, up = art.edged(f"box/{facet.picture}", viewpoint.scale)
            fill_facet(facet.corners(across, up), (facet.light, facet.light, facet.light, 1), texture)
            if facet.slot:
                position = self.position_of(facet.slot)
                self.draw_front(facet, position, viewpoint)
                if position in self.lit and not self.to_come:
                    fill_facet(facet.corners(), faded(self.palette.bright, 0.4))
                    frame_facet(facet, WHITE, 2)

    def draw_front(self, facet: Facet, position: Position, viewpoint: Viewpoint) -> None:
        draw_picture("box/knob", square(*facet.knob, 0.115 * viewpoint.scale))

    def _draw_plate(self, quarter: int) -> None:
        """Who sits on that side, behind an arrow that points there from the box."""
        side, unit = SIDES[(quarter - self.turns) % 4], self.stand.unit
        names = " · ".join(self.names.get(side, ())) or _SIDE_NAMES[quarter]
        (x, y), line = self.stand.plate(quarter), min(dp(30), max(dp(22), 0.14 * unit))
        mirror, margins = self.stand.mirrors.get(quarter), line * 0.9 + dp(8)
        most = mirror[0][2] if mirror else (1.2 if quarter == NEAR else 0.94) * unit
        width = min(most, text_width(names, theme.BODY, "bold") + margins + dp(6))
        crowded = text_width(names, theme.SMALLEST + 1, "bold") > most - margins
        height = dp(32) if crowded else line
        ink = self.palette.bright if self.names.get(side) else self.palette.muted
        draw_plate((x - width / 2, y - height / 2, width, height), self.palette.ground, self.palette.edge, 15)
        draw_icon(_TOWARDS[quarter], x - width / 2 + line * 0.55, y, line * 0.6, ink)
        words = (x - width / 2 + line * 0.9, y - height / 2, width - margins, height)
        draw_text(names, words, theme.BODY, ink, "bold")

    def _draw_arrow(self, line: Line, earlier: Sequence[Line]) -> None:
        """On the lid for a flip, and else beside each level that turned."""
        stand = self.stand
        side = min(dp(44), 0.27 * stand.unit)
        spots = [stand.shut[level, RIGHT].at(1.22, 0) for level in range(1, line.get("levels", 3) + 1)]
        kin = sum((each["do"] == "flip") == (line["do"] == "flip") for each in earlier)
        for x, y in [stand.lid.middle] if line["do"] == "flip" else spots:
            x += side * 0.8 * kin
            draw_plate(square(x, y, side), self.palette.accent, WHITE, 22, line=2)
            draw_icon(handling_icon(line, self.turns), x, y, side * 0.62, self.palette.on_accent)

    def on_touch_down(self, touch: Any) -> bool:
        if not self.is_hit(touch) or not (self.on_drawer or self.on_handle):
            return False
        touch.grab(self)
        touch.ud[self] = [touch.pos]
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is self:
            touch.ud[self].append(touch.pos)
        return touch.grab_current is self

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        if self.get_root_window() is not None:
            attempt(self, lambda: self._touched([*touch.ud[self], touch.pos]))
        return True

    def _touched(self, path: list[Point]) -> None:
        if max(math.dist(path[0], point) for point in path) < dp(20):
            out = ((self._slot(self._opened), 1.0),) if self._opened else ()
            slot = self.stand.tapped(path[0], BoxPose(slides=out))
            if slot is not None and self.on_drawer is not None:
                self.on_drawer(self.position_of(slot))
        elif self.on_handle is not None:
            swipe = self.stand.swipe_of(path)
            self.on_handle(next((line for line in _HANDLINGS if _swipe(line, self.turns) == swipe), None))
