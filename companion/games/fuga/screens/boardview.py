"""The board on the tablet: taps, drags, panning and moving pawns.

Under a finger the map only slides what is painted, and it repaints when the finger lifts.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from kivy.clock import Clock
from kivy.graphics import Canvas, PopMatrix, PushMatrix, Scale, ScissorPop, ScissorPush, Translate
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit import motion
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import attempt
from companion.frontends.kivy.kit.drawing import Box, Drawn, Solid, draw_texture, inset, outside, overlap
from companion.frontends.kivy.kit.layout import Part, detach, live, row, sized
from companion.frontends.kivy.kit.motion import phase
from companion.frontends.kivy.kit.theme import BLACK, NOIR, TARGET, WHITE, Colour, faded, look, rgb
from companion.games.fuga.overlay import Overlay
from companion.games.fuga.rules.citymap import CityMap, listed_places
from companion.games.fuga.rules.pieces import Pawn
from companion.games.fuga.rules.secret import CriminalsView
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.screens import graphics, mapview
from companion.games.fuga.screens.graphics import PAPER
from companion.games.fuga.screens.mapview import USUAL_ASPECT, MapPainter, Viewport, to_map, to_window, within
from companion.games.fuga.screens.widgets import icon_button

SHADOW_SECONDS = 0.7
_RING_SECONDS = 0.8


class Trip(NamedTuple):
    route: tuple[str, ...]  # one place, for a pawn that stays
    was_hidden: bool = False
    hidden: bool = False

    @property
    def walking_seconds(self) -> float:
        """A secret route takes the same time however long it is."""
        steps = len(self.route) - 1
        return 0 if not steps else 0.7 if self.hidden else min(0.9, 0.25 + 0.18 * steps)


class BoardAnimation(Drawn):
    """Moving pawns and rings. The board leaves out the pawns that are `away`, and takes taps as if they had arrived."""

    painted = True

    def __init__(self, board: "MapView") -> None:
        self._board = board
        self._moving: dict[Pawn | str, Callable[[], None]] = {}
        super().__init__()

    def away(self, pawn: Pawn) -> bool:
        return pawn in self._moving

    def send(self, pawn: Pawn, trip: Trip) -> None:
        """A pawn that is not on the board afterwards fades out where its route ends."""
        seconds = trip.walking_seconds + SHADOW_SECONDS * (trip.was_hidden != trip.hidden)
        if seconds:
            self._play(pawn, seconds, lambda share: self._draw_trip(pawn, trip, share * seconds))

    def ring(self, place: str, ink: Colour) -> None:
        self._play(f"at {place}", _RING_SECONDS, partial(self._draw_rings, place, ink))

    def _play(self, key: Pawn | str, seconds: float, paint: Callable[[float], None]) -> None:
        def step(share: float) -> None:
            self._moving[key] = partial(paint, share)
            self.redraw()

        def done() -> None:
            del self._moving[key]
            self._board.redraw()

        motion.play(self, seconds, step, name=key, ease=motion.linear, done=done)
        self._board.redraw()

    def draw(self) -> None:
        for key in sorted(self._moving, key=lambda key: isinstance(key, Pawn)):
            self._moving[key]()

    def _draw_rings(self, place: str, ink: Colour, share: float) -> None:
        point = self._board.painter.points.get(place)
        for start in (0, 0.25):
            if point and 0 < (grown := phase(share, start, start + 0.75)) < 1:
                graphics.stamps([point], "wave", dp(12 + 52 * motion.slowing(grown)), faded(ink, 1 - grown**2))

    def _draw_trip(self, pawn: Pawn, trip: Trip, elapsed: float) -> None:
        board, size, walk = self._board, self._board.painter.pawn_size, trip.walking_seconds
        home = board.stand(pawn)
        stands = [*map(board.stand, trip.route[:-1]), home or board.stand(trip.route[-1])]
        if stands[-1] is None:
            return
        walked = motion.smooth(phase(elapsed, 0, walk)) if walk else 1
        points, turned = [each for each in stands if each], phase(elapsed, walk, walk + SHADOW_SECONDS)
        part, index = math.modf(walked * (len(points) - 1))  # it hops from each point to the next
        point = motion.between(points[int(index)], points[int(index) + bool(part)], part, size * 0.3)
        shadow = trip.was_hidden + (trip.hidden - trip.was_hidden) * phase(turned, 0, 0.45)
        if trip.hidden != trip.was_hidden:
            graphics.stamps([point], "glow", size * 1.4 * math.sin(math.pi * turned), BLACK if trip.hidden else PAPER)
        graphics.draw_moving_pawn(pawn, point, size, shadow, 1 if home else 1 - phase(turned, 0.45, 1))


Target = Pawn | str  # a pawn, or a place by its name
SLOP = 12  # dp that a finger may stray in a tap
HOLD_SECONDS = 0.5


class BoardListener:
    """Hears what is done on a board. Points run from 0 to 1 across the map, from its top left."""

    def tap_board(self, target: Target | None, point: Point) -> None:
        """A tap with no `target` is on the ground."""

    def takes_holds(self) -> bool:
        return False

    def hold_place(self, place: str) -> None: ...

    def drag_ink(self, target: Target) -> Colour | None:
        """The colour of the line that follows the finger, or None if this cannot be dragged."""
        return None

    def drop(self, target: Target, place: str | None, point: Point) -> None: ...


_LAND = rgb("242424")  # round the painted city
# In dp between places: below the first, choosing a pawn zooms in until there is room for numbers, or for names.
_CRAMPED, _ROOM_FOR_NUMBERS, _ROOM_FOR_NAMES = 36, 48, 84


class MapView(Solid):
    key = "board"
    snaps = True  # whether the line of a drag jumps to the place under the finger

    def __init__(self, city: CityMap, picture: bytes | None = None, steady: bool = False) -> None:
        """A `steady` map is being traced: it keeps its margins, and shows its places and roads even on a photo."""
        super().__init__()
        self.palette = NOIR  # it can be made before its screen shows
        self.overlay, self.listener = Overlay(), BoardListener()
        self.fingers: list[Any] = []
        self.carried, self.animation = Canvas(), BoardAnimation(self)
        self._held: Target | None = None
        self._tapping = False
        self.stroke: list[str] = []  # the places that a drag from a place has passed over, that one first
        self._pressed: str | None = None
        self._long_press = Clock.create_trigger(self._held_long)
        self.city, self._steady = city, steady
        self._photo = picture and mapview.photo_texture(picture)
        if self._photo:
            self.viewport = Viewport(self._photo.width / self._photo.height)
        else:
            self.viewport = Viewport(city.aspect or USUAL_ASPECT, stretch=1 if steady else 1.4)
        if steady:
            self.viewport.extent = (0.02, 0.04, 0.98, 0.98)
        elif city.places:
            self.viewport.extent = mapview.bounds([(place.x, place.y) for place in city.places])
        self._painter: MapPainter | None = None
        self._to_frame: Sequence[str] = ()
        self._sheet_painted: Box | None = None
        self._settle = Clock.create_trigger(self.redraw, 0.15)
        self._zoom_buttons: Part[bool] | None = None
        self._offer_zoom = Clock.create_trigger(lambda _elapsed: self._zoom_buttons and self._zoom_buttons.catch_up())
        for layer in (self.animation.canvas, self.carried, ScissorPop()):
            self.canvas.add(layer)

    def show(self, overlay: Overlay, listener: BoardListener) -> None:
        self.overlay, self.listener = overlay, listener
        self.redraw()

    def placed(self, follow: Callable[[], object]) -> Widget:
        """The board, ready to go into a new layout. `follow` is to `show` what lies on it at each update."""
        detach(self)
        return live(self, lambda _board: follow())

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        if touch.is_mouse_scrolling:
            factor = {"scrolldown": 1.2, "scrollup": 1 / 1.2}.get(touch.button, 1)
            self.viewport.pull(self.box, touch.pos, touch.pos, factor)
            self._follow_viewport()
            self._settle.cancel()
            self._settle()
            return True
        touch.grab(self)
        self.fingers = [finger for finger in self.fingers if finger.time_end < 0] + [touch]
        self._tapping = len(self.fingers) == 1
        target = self.target_at(touch.pos) if self._tapping else None
        self._held = target if target is not None and self.listener.drag_ink(target) else None
        self.carried.clear()
        self.stroke = [] if self._held is None or isinstance(self._held, Pawn) else [self._held]
        self._press(self.target_at(touch.pos, pawns=False) if self._tapping and self.listener.takes_holds() else None)
        return True

    def _press(self, place: str | None) -> None:
        """Starts or gives up the wait for a long press."""
        self._long_press.cancel()
        if self._pressed:
            self.carried.clear()
        self._pressed = place
        if place and (point := self.point_of(place)):
            self._long_press.timeout = HOLD_SECONDS
            self._long_press()
            with self.carried:
                graphics.stamps([point], "ring", dp(44), NOIR.accent)

    def _held_long(self, _elapsed: float) -> None:
        place, self._tapping = self._pressed, False
        self._press(None)
        if place and self.get_root_window() is not None:
            attempt(self, lambda: self.listener.hold_place(place))

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        self._tapping &= max(abs(touch.x - touch.ox), abs(touch.y - touch.oy)) < dp(SLOP)
        if not self._tapping:
            self._press(None)
            if self._held is None:
                self.slide(touch)
            else:
                for place in self.places_along(touch.ppos, touch.pos) if self.stroke and self.snaps else ():
                    self.stroke += [place] if place != self.stroke[-1] else []
                self._carry(self._held, touch.pos)
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        self._press(None)
        self.fingers = [finger for finger in self.fingers if finger is not touch]
        self.carried.clear()
        held, self._held = self._held, None
        if self.fingers or self.get_root_window() is None:
            return True
        point, listener = to_map(self.sheet, touch.pos), self.listener
        if self._tapping:
            attempt(self, partial(listener.tap_board, self.target_at(touch.pos), point))
        elif held is not None:
            place = self.target_at(touch.pos, pawns=False) if self.collide_point(*touch.pos) else None
            attempt(self, partial(listener.drop, held, place, point))
        else:
            self.redraw()
        return True

    def _carry(self, held: Target, finger: Point) -> None:
        place = self.target_at(finger, pawns=False)
        landing = self.point_of(place) if place and self.snaps else None
        self.carried.clear()
        with self.carried:
            ink = self.listener.drag_ink(held) or WHITE
            passed = [self.point_of(each) or finger for each in self.stroke or [held]]
            graphics.lines(pairwise([*passed, landing or finger]), ink, "solid", dp(6))
            graphics.stamps([landing or finger], "ring", dp(28), ink)
            if isinstance(held, Pawn):
                draw_texture(graphics.token(held, round(dp(48))), finger[0], finger[1] + dp(30))

    @property
    def sheet(self) -> Box:
        return self.viewport.sheet(self.box)

    @property
    def painter(self) -> MapPainter:
        places, self._to_frame = [place for place in self._to_frame if place in self.city.by_name], ()
        if places:
            self._frame(places)
        sheet, painter = self.sheet, self._painter
        if painter is None or painter.city is not self.city or (painter.sheet, painter.box) != (sheet, self.box):
            painter = self._painter = MapPainter(self.city, sheet, self.box, bool(self._photo))
        return painter

    @property
    def _window(self) -> tuple[int, int, int, int]:
        """Inside the rim."""
        x, y, width, height = map(round, inset(self.box, round(dp(2))))
        return x, y, width, height

    def covers(self) -> Box:
        return overlap(self._window, self.sheet) if self._photo else self._window

    def draw(self) -> None:
        x, y, width, height = self._window
        graphics.plates(outside(inset(self._window, -round(dp(2))), self._window), PAPER)
        ScissorPush(x=x, y=y, width=max(1, width), height=max(1, height))
        if self.get_root_window() is None:  # a covered board's overlay may be older than its city
            return
        painter = self.painter
        # A photo shows its own roads, and under ours its pawns would be hard to find.
        shade, roads = self.overlay.shade, self._steady or self.overlay.roads or not self._photo
        PushMatrix()
        self._shift, self._scale, self._sheet_painted = Translate(), Scale(1, 1, 1), painter.sheet
        self.keep("ground", (painter, shade, roads), partial(self._draw_ground, shade, roads))
        painter.draw_under_places(self.overlay)
        marked = self._steady or not self.city.labels
        self.keep("places", (painter, look.text_scale), partial(painter.draw_places, marked=marked))
        painter.draw_over_places(self.overlay, self.animation.away)
        PopMatrix()

    def _draw_ground(self, shade: float, roads: bool) -> None:
        if self._photo:
            self.painter.draw_ground(self._photo, 0.8 if roads else 1 - shade / 2)
        else:
            self.painter.draw_ground(mapview.city_texture(self.city.scenery), 1 - shade, _LAND)
        if roads:
            self.painter.draw_roads(bool(self._photo), shade)

    def _follow_viewport(self) -> None:
        self._offer_zoom()
        if self._sheet_painted is None:
            return
        now, painted = self.sheet, self._sheet_painted
        scale = now[2] / painted[2]
        self._scale.xyz = scale, scale, 1
        self._shift.xy = now[0] - painted[0] * scale, now[1] - painted[1] * scale
        strayed = math.dist(to_window(now, to_map(painted, self.center)), self.center)
        if strayed > min(self.size) / 2 or not 0.6 < scale < 1.7:
            self.redraw()

    def buttons(self) -> list[Widget]:
        steps = ("zoom-out", "zoom-out", 1 / 1.6), ("zoom-whole", "whole", 0), ("zoom-in", "zoom-in", 1.6)
        return [icon_button(key, icon, partial(self._zoom, factor), repeats=True) for key, icon, factor in steps]

    def button_row(self) -> Widget:
        """The zoom buttons. While the whole map shows, there is only the one that zooms in."""

        def build(zoomed: bool) -> Widget:
            buttons = self.buttons()[0 if zoomed else -1 :]
            return sized(row(*buttons, gap=6), width=len(buttons) * (TARGET + 6) - 6)

        self._zoom_buttons = Part(lambda: self.viewport.zoom > 1, build)
        return self._zoom_buttons

    def _zoom(self, factor: float) -> None:
        self._to_frame = ()
        self.viewport.look(self.viewport.zoom * factor, self.viewport.centre)
        self._offer_zoom()
        self.redraw()

    def frame(self, places: Sequence[str]) -> None:
        """It is put off until the map is next looked at, since it may have no size yet."""
        self._to_frame = places
        self.redraw()

    def _frame(self, places: Sequence[str]) -> None:
        painter, margin = self.painter, inset(self.box, dp(12))
        in_view = all(within(margin, painter.points[place]) for place in places)
        cramped = painter.gap < dp(_CRAMPED)
        if cramped or not in_view:
            room = dp(_ROOM_FOR_NUMBERS if painter.numbered else _ROOM_FOR_NAMES)
            wanted = self.viewport.zoom * (room / painter.gap if cramped else 1)
            self.viewport.frame(self.box, [self.city.by_name[place][1:] for place in places], wanted)
            self._offer_zoom()

    def point_of(self, target: Target) -> Point | None:
        """Where it is in the window, if it is in view."""
        point = self.stand(target) if isinstance(target, Pawn) else self.painter.points.get(target)
        return point if point and self.collide_point(*point) else None

    def stand(self, target: Target) -> Point | None:
        """The point of a pawn, or of one that stood alone on this place, even outside the frame."""
        if isinstance(target, Pawn):
            return self.painter.pawn_points(self.overlay).get(target)
        return self.painter.above(target) if target in self.city.by_name else None

    def target_at(self, point: Point, pawns: bool = True) -> Target | None:
        """The nearest thing within a fingertip; failing that, the place whose name was touched."""
        painter = self.painter
        near: list[tuple[Target, Point]] = list(painter.near.items())
        for pawn, spot in painter.pawn_points(self.overlay).items():
            near.append((pawn if pawns else self.overlay.pawns[pawn], spot))
        target, spot = min(near, key=lambda each: math.dist(each[1], point), default=("", (math.inf, 0.0)))
        if math.dist(spot, point) <= dp(TARGET / 2 + 2):
            return target
        return next((name for name, box in painter.labels.items() if within(inset(box, -dp(4)), point)), None)

    def places_along(self, start: Point, end: Point) -> list[str]:
        """The places that a finger crosses between two points of the window, in order."""
        painter, origin = self.painter, complex(*start)
        way, crossed = complex(*end) - origin, {}
        for name, point in painter.near.items():
            share = min(1, max(0, ((complex(*point) - origin) / way).real)) if way else 0
            if abs(complex(*point) - origin - share * way) < min(dp(18), painter.gap * 0.22):
                crossed[name] = share
        return sorted(crossed, key=crossed.__getitem__)

    def slide(self, touch: Any) -> None:
        other = next((finger for finger in self.fingers if finger is not touch), None)
        if other is None:
            self.viewport.pull(self.box, touch.ppos, touch.pos)
        else:
            still = other.pos
            factor = max(1, math.dist(touch.pos, still)) / max(1, math.dist(touch.ppos, still))
            start, end = (motion.between(point, still, 0.5) for point in (touch.ppos, touch.pos))
            self.viewport.pull(self.box, start, end, factor)
        self._follow_viewport()


def city_of(view: PoliceView, secrets: CriminalsView | None = None) -> CityMap:
    """The game's board. With none, its list, with any names that only the criminals have used."""
    routes = (*view.secret_routes, *(secrets.shadows.trails.values() if secrets else ()))
    names = {*view.names.values(), *(name for route in routes for name in route)}
    return view.layout or listed_places(tuple(sorted(names)))
