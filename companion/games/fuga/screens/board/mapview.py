"""The map that pans and zooms. Under a finger it only slides what is painted; it repaints when the finger lifts."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.graphics import Canvas, PopMatrix, PushMatrix, Scale, ScissorPop, ScissorPush, Translate
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.drawing import Box, Solid, inset, overlap
from companion.frontends.kivy.kit.layout import Part
from companion.frontends.kivy.kit.theme import TARGET, look, rgb
from companion.games.fuga.rules.citymap import CityMap
from companion.games.fuga.rules.pieces import Pawn
from companion.games.fuga.screens.board import ground, strokes
from companion.games.fuga.screens.board.base import BoardView, Target, in_a_row
from companion.games.fuga.screens.board.painter import MapPainter
from companion.games.fuga.screens.board.tokens import PAPER
from companion.games.fuga.screens.board.viewport import Viewport, bounds, to_map, to_window, within
from companion.games.fuga.screens.widgets import icon_button

USUAL_ASPECT = 1.4
_LAND = rgb("242424")  # round the inked city
# In dp between places: below the first, choosing a pawn zooms in until there is room for numbers, or for names.
_CRAMPED, _ROOM_FOR_NUMBERS, _ROOM_FOR_NAMES = 36, 48, 84
_SMALLER = "C 10 10 7.5; L 15.5 15.5 21.5 21.5; L 7 10 13 10"
_WHOLE = "L 4 9 4 4 9 4; L 15 4 20 4 20 9; L 20 15 20 20 15 20; L 9 20 4 20 4 15"


class MapView(BoardView, Solid):
    def __init__(self, city: CityMap, picture: bytes | None = None, light: float = 0.6, steady: bool = False) -> None:
        """`light` dims a photo. A `steady` map keeps its margins whatever places are added."""
        super().__init__()
        self.city, self.named = city, True
        self._photo, self._light = picture and ground.photo(picture), light
        if self._photo:
            self.viewport = Viewport(self._photo.width / self._photo.height)
        else:
            self.viewport = Viewport(city.aspect or USUAL_ASPECT, stretch=1 if steady else 1.4)
        if steady:
            self.viewport.extent = (0.02, 0.04, 0.98, 0.98)
        elif city.places:
            self.viewport.extent = bounds([(place.x, place.y) for place in city.places])
        self._painter: MapPainter | None = None
        self._to_frame: Sequence[str] = ()
        self._painted: object = None
        self._shade: float | None = None  # that the ground was painted in
        self._sheet_painted = self.sheet
        self._settle = Clock.create_trigger(self.redraw, 0.15)
        self._zoom_buttons: Part[bool] | None = None
        self._offer_zoom = Clock.create_trigger(lambda _elapsed: self._zoom_buttons and self._zoom_buttons.catch_up())
        self._ground, self._under, self._places, self._over = Canvas(), Canvas(), Canvas(), Canvas()
        with self.canvas:
            PushMatrix()
            self._shift, self._scale = Translate(), Scale(1, 1, 1)
        painted = self._ground, self._under, self._places, self._over
        for layer in (*painted, PopMatrix(), self.traffic.canvas, self.carried, ScissorPop()):
            self.canvas.add(layer)

    @property
    def sheet(self) -> Box:
        return self.viewport.sheet(self.box)

    @property
    def painter(self) -> MapPainter:
        if places := self._to_frame:
            self._to_frame = ()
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
        rim, (x, y, width, height) = round(dp(2)), self._window
        sides = [(left, y - rim, rim, height + 2 * rim) for left in (x - rim, x + width)]
        strokes.plates([*sides, *((x, low, width, rim) for low in (y - rim, y + height))], PAPER)
        ScissorPush(x=x, y=y, width=max(1, width), height=max(1, height))
        painter = self.painter
        self._shift.xy, self._scale.xyz, self._sheet_painted = (0, 0), (1, 1, 1), painter.sheet
        if self._painted != (painter, look.text_scale):
            self._painted = painter, look.text_scale
            self._shade = None
            with _cleared(self._places):
                painter.draw_places(self.named)
        if self._shade != self.overlay.shade:
            self._shade = self.overlay.shade
            with _cleared(self._ground):
                if self._photo:
                    painter.draw_ground(self._photo, self._light * (1 - self._shade))
                else:
                    painter.draw_ground(ground.city(self.city.scenery), 1 - self._shade, _LAND)
                painter.draw_roads(bool(self._photo), self._shade)
        with _cleared(self._under):
            painter.draw_under_places(self.overlay)
        with _cleared(self._over):
            painter.draw_over_places(self.overlay, self.traffic.away)

    def _follow_viewport(self) -> None:
        self._offer_zoom()
        if self._painted is None:
            return
        now, painted = self.sheet, self._sheet_painted
        scale = now[2] / painted[2]
        self._scale.xyz = scale, scale, 1
        self._shift.xy = now[0] - painted[0] * scale, now[1] - painted[1] * scale
        strayed = math.dist(to_window(now, to_map(painted, self.center)), self.center)
        if strayed > min(self.size) / 2 or not 0.6 < scale < 1.7:
            self.redraw()

    def buttons(self) -> list[Widget]:
        steps = (
            ("zoom-out", _SMALLER, 1 / 1.6),
            ("zoom-whole", _WHOLE, 0),
            ("zoom-in", _SMALLER + "; L 10 7 10 13", 1.6),
        )
        return [icon_button(key, icon, partial(self._zoom, factor), repeats=True) for key, icon, factor in steps]

    def button_row(self) -> Widget:
        """There is no zooming out of the whole map."""
        self._zoom_buttons = Part(
            lambda: self.viewport.zoom > 1, lambda zoomed: in_a_row(self.buttons()[0 if zoomed else -1 :])
        )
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
        painter = self.painter
        point = painter.pawn_points(self.overlay).get(target) if isinstance(target, Pawn) else painter.points[target]
        return point if point and self.collide_point(*point) else None

    @property
    def pawn_size(self) -> float:
        return self.painter.pawn_size

    def spot(self, place: str) -> Point | None:
        return self.painter.points.get(place)

    def stand(self, target: Target) -> Point | None:
        painter = self.painter
        return painter.pawn_points(self.overlay).get(target) if isinstance(target, Pawn) else painter.above(target)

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
        painter, origin = self.painter, complex(*start)
        way, crossed = complex(*end) - origin, {}
        for name, point in painter.near.items():
            share = min(1, max(0, ((complex(*point) - origin) / way).real)) if way else 0
            if abs(complex(*point) - origin - share * way) < min(dp(18), painter.gap * 0.22):
                crossed[name] = share
        return sorted(crossed, key=crossed.__getitem__)

    def on_map(self, point: Point) -> Point:
        return to_map(self.sheet, point)

    def on_touch_down(self, touch: Any) -> bool:
        if touch.is_mouse_scrolling and self.collide_point(*touch.pos):
            factor = {"scrolldown": 1.2, "scrollup": 1 / 1.2}.get(touch.button, 1)
            self.viewport.pull(self.box, touch.pos, touch.pos, factor)
            self._follow_viewport()
            self._settle.cancel()
            self._settle()
            return True
        return super().on_touch_down(touch)

    def slide(self, touch: Any) -> None:
        other = next((finger for finger in self.fingers if finger is not touch), None)
        if other is None:
            self.viewport.pull(self.box, touch.ppos, touch.pos)
        else:
            still = other.pos
            factor = max(1, math.dist(touch.pos, still)) / max(1, math.dist(touch.ppos, still))
            self.viewport.pull(self.box, _midway(touch.ppos, still), _midway(touch.pos, still), factor)
        self._follow_viewport()

    def released(self) -> None:
        self.redraw()


def _cleared(layer: Canvas) -> Canvas:
    layer.clear()
    return layer


def _midway(one: Point, other: Point) -> Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
