"""Paints a map or a photo with all that lies on it, and cut-outs of the photo.

Map points run from 0 to 1 from the top left, and window points are pixels.
"""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse, pairwise
from statistics import median

from kivy.graphics.texture import Texture
from kivy.metrics import dp
from PIL import Image

from companion.frontends.kivy.kit import drawing
from companion.frontends.kivy.kit.art import Point, fitted
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_box, draw_plate, inset, overlap, square
from companion.frontends.kivy.kit.text import draw_text, text_width
from companion.frontends.kivy.kit.theme import BLACK, NOIR, WHITE, Colour, faded, look, mixed, rgb
from companion.games.fuga.overlay import Overlay
from companion.games.fuga.rules.citymap import Bounds, CityMap, Place, Shape
from companion.games.fuga.rules.naming import initial
from companion.games.fuga.rules.pieces import Colour as RoadColour
from companion.games.fuga.rules.pieces import Pawn, Side
from companion.games.fuga.scenery import paint_city
from companion.games.fuga.screens import graphics
from companion.games.fuga.screens.graphics import INK, PAPER, RED

MOST_ZOOM = 24
_SIDES = (0, 1), (1, 0), (0, -1), (-1, 0), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)
_BACKS = {  # the disc and its rim that lift a pawn off a photo, by its side and whether it is chosen
    (Side.CRIMINALS, False): (rgb("ffd24a"), INK),
    (Side.POLICE, False): (rgb("1f4f9e"), PAPER),
    (Side.CRIMINALS, True): (PAPER, RED),
    (Side.POLICE, True): (NOIR.accent, PAPER),
}
_SIDE, ABOVE, _BELOW = 40, 68, 34  # dp round a place, for its name and the pawns that stand on it


def to_window(sheet: Box, point: Point) -> Point:
    return sheet[0] + point[0] * sheet[2], sheet[1] + (1 - point[1]) * sheet[3]


def to_map(sheet: Box, point: Point) -> Point:
    return (point[0] - sheet[0]) / sheet[2], 1 - (point[1] - sheet[1]) / sheet[3]


def within(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[0] + box[2] and box[1] <= point[1] <= box[1] + box[3]


def bounds(points: Sequence[Point]) -> Bounds:
    across, down = zip(*points, strict=True)
    return min(across), min(down), max(across), max(down)


@dataclass
class Viewport:
    aspect: float
    stretch: float = 1  # how far the shape may give, to fill the window
    extent: Bounds = (0.5, 0.5, 0.5, 0.5)  # of the places
    zoom: float = 1
    centre: Point = (0.5, 0.5)

    def sheet(self, box: Box) -> Box:
        """Where the whole map lies, given the widget's box."""
        x, y, width, height = box
        left, top, right, bottom = self.extent
        west, east = (max(0, dp(_SIDE) - gap * width) for gap in (left, 1 - right))
        north, south = max(0, dp(ABOVE) - top * height), max(0, dp(_BELOW) - (1 - bottom) * height)
        x, y, width, height = x + west, y + south, max(1, width - west - east), max(1, height - north - south)
        aspect = min(max(width / height, self.aspect / self.stretch), self.aspect * self.stretch)
        wide = min(width, height * aspect) * self.zoom
        high = wide / aspect
        return x + width / 2 - self.centre[0] * wide, y + height / 2 - (1 - self.centre[1]) * high, wide, high

    def look(self, zoom: float, centre: Point) -> None:
        self.zoom = min(MOST_ZOOM, max(1, zoom))
        leeway = 0.5 - 0.5 / self.zoom**1.2
        across, down = (min(0.5 + leeway, max(0.5 - leeway, value)) for value in centre)
        self.centre = across, down

    def pull(self, box: Box, start: Point, end: Point, factor: float = 1) -> None:
        """Zooms by a factor, and moves what was at `start` in the window to `end`."""
        held = to_map(self.sheet(box), start)
        self.zoom = min(MOST_ZOOM, max(1, self.zoom * factor))
        now = to_map(self.sheet(box), end)
        self.look(self.zoom, (self.centre[0] + held[0] - now[0], self.centre[1] + held[1] - now[1]))

    def frame(self, box: Box, points: Sequence[Point], wanted: float) -> None:
        """Centres the points, as near to the `wanted` zoom as lets them all fit."""
        left, top, right, bottom = bounds(points)
        _x, _y, wide, high = self.sheet(box)
        across = (box[2] - dp(2.5 * _SIDE)) / max(1e-6, (right - left) * wide)
        down = (box[3] - dp(2 * ABOVE)) / max(1e-6, (bottom - top) * high)
        self.look(min(wanted, self.zoom * min(across, down)), ((left + right) / 2, (top + bottom) / 2))


LARGEST_PHOTO = 2048  # the largest texture that every tablet takes


def _texture(image: Image.Image) -> Texture:
    data = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM).convert("RGB").tobytes()
    return Texture.create(image.size, "rgb", callback=lambda texture: texture.blit_buffer(data, colorfmt="rgb"))


@lru_cache(maxsize=8)
def photo_texture(picture: bytes, most: int = LARGEST_PHOTO) -> Texture:
    with Image.open(io.BytesIO(picture)) as image:
        image.thumbnail((most, most))
        return _texture(image)


@lru_cache(maxsize=3)
def city_texture(scenery: tuple[Shape, ...]) -> Texture:
    return _texture(paint_city(scenery))


_TRACKS: dict[str, tuple[Colour, graphics.Pattern, float]] = {
    **{colour: (ink, pattern, 5) for colour, (ink, pattern, _weight) in graphics.ROADS.items()},
    Side.CRIMINALS: (RED, "arrows", 6),
    Side.POLICE: (NOIR.muted, "arrows", 6),
    "trail": (RED, "dotted", 6),
    "plan": (RED, "arrows", 12),
    "partner": (PAPER, "arrows", 8),
    "outline": (RED, "solid", 4),
    # A finished game's routes.
    **{pawn: (ink, "arrows", 9) for pawn, ink in ((Pawn.DIABOLIK, RED), (Pawn.EVA, PAPER))},
    **{f"{pawn} openly": (ink, "solid", 9) for pawn, ink in ((Pawn.DIABOLIK, RED), (Pawn.EVA, PAPER))},
    **{f"{pawn} now": (ink, "arrows", 13) for pawn, ink in ((Pawn.DIABOLIK, RED), (Pawn.EVA, PAPER))},
}


@lru_cache(maxsize=8)
def spacing(places: tuple[Place, ...], aspect: float) -> float:
    """How far a typical place is from the next, in map widths."""
    if len(places) < 8:
        return 0.1
    points = [complex(place.x, place.y / aspect) for place in places]
    sample = points[:: len(points) // 40 + 1]
    return max(0.002, median(min(abs(one - other) for other in points if other is not one) for one in sample))


def _cells(box: Box) -> set[tuple[int, int]]:
    side = dp(6)
    across = range(round(box[0] / side), round((box[0] + box[2]) / side))
    return {(x, y) for x in across for y in range(round(box[1] / side), round((box[1] + box[3]) / side))}


def _beside(start: Point, end: Point, gap: float) -> tuple[Point, Point]:
    scale = gap / (math.dist(start, end) or 1)
    across, up = (end[1] - start[1]) * scale, (start[0] - end[0]) * scale
    return (start[0] + across, start[1] + up), (end[0] + across, end[1] + up)


class MapPainter:
    def __init__(self, city: CityMap, sheet: Box, box: Box, on_photo: bool = False) -> None:
        self.city, self.sheet, self.box = city, sheet, box
        self.points = {name: to_window(sheet, (x, y)) for name, x, y in city.places}
        self.gap = spacing(city.places, round(sheet[2] / sheet[3], 1) or 0.05) * sheet[2]
        # Places that have numbers for names carry them inside.
        self.numbered = city.nameless
        self.radius = min(dp(16), self.gap * 0.38) if self.numbered else min(dp(10), max(dp(3), self.gap * 0.13))
        if on_photo:  # whose printed names must stay clear
            self.radius = min(self.radius, max(dp(9), self.gap * 0.08))
        self.pawn_size = round(min(dp(52), max(dp(32), self.gap * 0.53)) / 2) * 2
        self.line = min(dp(5), max(dp(2), self.gap * 0.065))
        self._around = inset(box, -box[2] / 2, -box[3] / 2)  # painted too, so that a pan has something to show
        self.near = {name: point for name, point in self.points.items() if within(self._around, point)}
        self.labels: dict[str, Box] = {}
        self._on_photo, self._sides = on_photo, dict[str, list[Point]]()
        self.printed = {
            name: (*to_window(sheet, (left, bottom)), (right - left) * sheet[2], (bottom - top) * sheet[3])
            for name, (left, top, right, bottom) in (city.labels if on_photo else ())
        }

    def draw_ground(self, texture: Texture, light: float, land: Colour | None = None) -> None:
        """The `land` lies round it, as far as any pan can show."""
        with drawing.unblended():
            if land:
                everywhere = inset(self.box, -2 * max(self.box[2:]))
                graphics.plates(drawing.outside(everywhere, inset(self.sheet, 1)), mixed(BLACK, land, light))
            (x, y, width, height), tint = self.sheet, mixed(BLACK, WHITE, light)
            draw_box(self.sheet, tint, texture)
            if land:  # the city goes on, mirrored, in the room that is left for the top row's pawns
                low = 1 - dp(ABOVE) / height
                draw_box((x, y + height, width, dp(ABOVE)), tint, texture, tex_coords=(0, 1, 1, 1, 1, low, 0, low))

    def draw_roads(self, cased: bool, shade: float = 0) -> None:
        """Roads between the same two places lie side by side. A dark casing lifts them off a photo."""
        lanes: dict[tuple[str, str], list[RoadColour]] = {}
        for start, end, colour in self.city.roads:
            lanes.setdefault((min(start, end), max(start, end)), []).append(colour)
        ends: dict[RoadColour, list[tuple[Point, Point]]] = {colour: [] for colour in RoadColour}
        left, low, wide, high = self._around
        for (start, end), colours in lanes.items():
            (x0, y0), (x1, y1) = self.points[start], self.points[end]
            if max(x0, x1) < left or min(x0, x1) > left + wide or max(y0, y1) < low or min(y0, y1) > low + high:
                continue
            for lane, colour in enumerate(colours):
                ends[colour].append(_beside((x0, y0), (x1, y1), ((len(colours) - 1) / 2 - lane) * self.line * 1.4))
        if cased:
            graphics.lines((pair for pairs in ends.values() for pair in pairs), INK, "solid", self.line * 2.2)
        for colour, (ink, pattern, weight) in graphics.ROADS.items():
            graphics.lines(ends[colour], mixed(ink, BLACK, shade), pattern, self.line * weight)

    def draw_places(self, named: bool = True, marked: bool = True) -> None:
        """Unless they are `marked`, the photo shows them, and a name is drawn only while its place is lit."""
        if not marked:
            self._place_names(list(self.near))
            return
        graphics.stamps(self.near.values(), "disc", self.radius + dp(1 if self.numbered else 2), BLACK)
        graphics.stamps(self.near.values(), "disc", self.radius, PAPER)
        core = self.radius - dp(1.5) if self.numbered else self.radius * 0.45
        graphics.stamps(self.near.values(), "disc", core, INK)
        if not named:
            return
        close = inset(self.box, -dp(90))
        names = [name for name, point in self.near.items() if within(close, point)]
        if self.numbered:
            for name in names if self.radius >= dp(9) else ():
                x, y = self.near[name]
                self.labels[name] = (x - dp(20), y - dp(10), dp(40), dp(20))
                self._draw_number(name, PAPER)
        elif self.gap >= dp(28):
            self._place_names(names)
            self._draw_names({name: box for name, box in self.labels.items() if name not in self.printed}, lit=False)

    def _draw_number(self, name: str, ink: Colour) -> None:
        size = (15 if self.radius >= dp(15) else 12) / look.text_scale
        draw_text(name, self.labels[name], size, ink, "bold" if self.radius >= dp(13) else "display")

    def _place_names(self, names: list[str]) -> None:
        """Under its place if there is room, else beside it, else left for a closer zoom."""
        side = self.radius
        taken = {cell for x, y in self.near.values() for cell in _cells(square(x, y, 2 * side))}
        taken |= {cell for name, box in self.printed.items() if name in self.near for cell in _cells(box)}
        for name in names:
            below = x, y, width, height = self._name_box(name)
            beside = y + height / 2 + side + dp(2)
            for box in (
                below,
                (x + width / 2 + side + dp(4), beside, width, height),
                (x - width / 2 - side - dp(4), beside, width, height),
                *([(x, y + height + 2 * side + dp(4), width, height)] if self.printed else []),
            ):
                cut = box is not below and overlap(box, self.box)[2] < width - 1
                if not cut and taken.isdisjoint(cells := _cells(inset(box, dp(1), dp(2)))):
                    taken |= cells
                    self.labels[name] = box
                    break

    @property
    def _name_size(self) -> float:
        """Larger text is granted only as far as there is room for it; zooming in makes the room."""
        size = 16 if self.gap >= dp(84) else 14 if self.gap >= dp(66) else 13
        return size * min(1, max(1.1, self.gap / dp(76)) / look.text_scale)

    def _name_box(self, name: str) -> Box:
        x, y = self.points[name]
        width, line = text_width(name, self._name_size, "bold"), dp(self._name_size * look.text_scale + 3)
        most = max(dp(104), self.gap * 1.1)
        width, height = min(width, most) + dp(8), line * (2 if width > most else 1)
        return x - width / 2, y - self.radius - dp(2) - height, width, height

    def _draw_names(self, boxes: dict[str, Box], lit: bool) -> None:
        graphics.plates(boxes.values(), PAPER if lit else faded(INK, 0.84))
        for name, box in boxes.items():
            draw_text(name, inset(box, dp(3), 0), self._name_size, INK if lit else PAPER, "bold")

    def _free_sides(self, place: str) -> list[Point]:
        """The directions from a place: first for pawns, then for signs. Those with no printed name come first."""
        if place not in self._sides:
            (x, y), away = self.points[place], self.radius * 0.55 + self.pawn_size / 2

            def covered(side: Point) -> float:
                box = square(x + side[0] * away, y + side[1] * away, self.pawn_size)
                return sum(math.prod(max(0, each) for each in overlap(box, name)[2:]) for name in self.printed.values())

            self._sides[place] = sorted(_SIDES, key=covered)
        return self._sides[place]

    def above(self, place: str) -> Point:
        """Pawns stand just above their place, or where they cover no name, which leaves the place free to tap."""
        return self._towards(place, 0, self.radius * 0.55 + self.pawn_size / 2)

    def _towards(self, place: str, side: int, away: float) -> Point:
        (x, y), (across, up) = self.points[place], self._free_sides(place)[side]
        return x + across * away, y + up * away

    def pawn_points(self, overlay: Overlay) -> dict[Pawn, Point]:
        found = {}
        for place, crowd in overlay.pawns_at.items():
            x, y = self.above(place)
            step = self.pawn_size * (0.74 if len(crowd) < 4 else 0.56)
            outwards = round(self._free_sides(place)[0][0]) * (len(crowd) - 1) / 2
            for index, pawn in enumerate(crowd):
                found[pawn] = x + (index - (len(crowd) - 1) / 2 + outwards) * step, y
        return found

    def draw_under_places(self, overlay: Overlay) -> None:
        heat: dict[str, float] = {}
        for chances in overlay.heat.values():
            likeliest = max(chances.values(), default=1) or 1
            for place, chance in chances.items():
                heat[place] = max(heat.get(place, 0), chance / likeliest)
        sides = {place: self.radius * 1.5 + self.gap * (0.06 + 0.26 * share) for place, share in heat.items()}
        glows = (square(*self.points[place], 2 * min(side, dp(64))) for place, side in sides.items())
        graphics.plates(glows, faded(NOIR.accent, 0.85), fitted("pieces/glow", dp(80)))
        for track in overlay.tracks:
            colour, pattern, width = _TRACKS[track.kind]
            ends = list(pairwise(self.points[place] for place in track.places))
            if track.kind in tuple(Side):  # next to the road, whose colour then still shows
                ends = [_beside(*pair, dp(width) + self.line * 1.5) for pair in ends]
            graphics.lines(ends, faded(BLACK, 0.85), "solid", dp(width) * 1.9)
            if pattern == "arrows":
                graphics.lines(ends, colour, "solid", dp(width) * 1.3)
            ink = colour if pattern != "arrows" else WHITE if colour == RED else INK
            graphics.lines(ends, ink, pattern, dp(width) * (0.7 if pattern == "arrows" else 1))

    def draw_over_places(self, overlay: Overlay, away: Callable[[Pawn], bool]) -> None:
        around = self.radius + min(dp(9), max(dp(3), self.gap * 0.12))
        graphics.stamps((self.points[place] for place in overlay.reach), "ring", around, WHITE)
        graphics.stamps((self.points[place] for place in overlay.chosen), "ring", around + dp(5), RED)
        graphics.stamps([to_window(self.sheet, overlay.point)] if overlay.point else [], "ring", around, RED)
        if self.numbered:
            lit = [place for place in (*overlay.reach, *overlay.chosen) if place in self.labels]
            graphics.stamps((self.points[place] for place in lit), "disc", self.radius, PAPER)
            for place in lit:
                self._draw_number(place, INK)
        else:
            lit = list(overlay.chosen) or [place for place in overlay.reach if place in self.labels]
            lit = [place for place in lit if place in self.labels or not self.printed]
            self._draw_names({place: self.labels.get(place) or self._name_box(place) for place in lit}, lit=True)
        self._draw_suspects(overlay)
        size = min(dp(24), max(dp(17), self.gap * 0.36))
        for place in sorted(self.near.keys() & overlay.signs_at.keys()):
            side = place in overlay.pawns_at or not self.printed
            for index, sign in enumerate(overlay.signs_at[place]):
                x, y = self._towards(place, side, self.radius + size * (0.45 + 0.85 * index))
                graphics.draw_sign(sign, (x, y + dp(3)), size)
        points = self.pawn_points(overlay)
        for pawn in sorted(filterfalse(away, points), key=lambda pawn: pawn is overlay.selected):
            chosen = pawn is overlay.selected
            if chosen or self._on_photo:
                fill, rim = _BACKS[pawn.side, chosen]
                graphics.draw_disc(points[pawn], (1.3 if chosen else 1.12) * self.pawn_size, fill, rim, dp(2 + chosen))
            graphics.draw_pawn(pawn, points[pawn], self.pawn_size, pawn in overlay.hidden, pawn in overlay.finished)

    def _draw_suspects(self, overlay: Overlay) -> None:
        """With two criminals hidden, says whose heat it is."""
        if len(overlay.heat) < 2 or self.gap < dp(48):
            return
        for place, (x, y) in self.near.items():
            if initials := "".join(initial(pawn) for pawn, chances in overlay.heat.items() if place in chances):
                width = dp(5 + 8 * len(initials))
                box = (x - self.radius - dp(3) - width, y - dp(6), width, dp(15))
                graphics.plates([box], INK)
                draw_text(initials, inset(box, -dp(4)), 12 / look.text_scale, WHITE, "bold")


USUAL_ASPECT = 1.4
CUTOUT_SHAPE = 1.4  # width over height
# A name can stand on any side of its place, so a cut-out spans this many gaps between places, or share of the board.
_GAPS, _SHARE = 2.6, 0.19
_ROOMY, _CLOSEST = 200, 0.55  # one narrower than so many dp shows less, down to this share, to keep the name legible


class Cutouts:
    """Draws the photo round a place. It is false unless the places are numbered or `every` place is wanted."""

    def __init__(self, city: CityMap | None = None, picture: bytes | None = None, every: bool = False) -> None:
        wanted = city and (every or any(map(str.isdigit, city.names)))
        self.city, self._photo = city, photo_texture(picture) if picture and wanted else None

    def __bool__(self) -> bool:
        return self._photo is not None

    def draw(self, place: str, box: Box) -> None:
        city, photo = self.city, self._photo
        if not (city and photo and place in city.by_name):
            return
        _name, x, y = city.by_name[place]
        wide = min(_GAPS * spacing(city.places, photo.width / photo.height) * photo.width, _SHARE * max(photo.size))
        wide *= min(max(box[2] / dp(_ROOMY), _CLOSEST), 1)
        middle, shape = (x, y), max(1, box[2]) / max(1, box[3])
        if label := dict(city.labels).get(place):  # then just the place and its name
            left, top, right, bottom = bounds([(x, y), label[:2], label[2:]])
            wide = 1.25 * max((right - left) * photo.width, (bottom - top) * photo.height * shape)
            middle = (left + right) / 2, (top + bottom) / 2
        wide, high = min(photo.width, max(1, wide)), min(photo.height, max(1, wide / shape))
        left = min(max(0, middle[0] * photo.width - wide / 2), photo.width - wide)
        low = min(max(0, (1 - middle[1]) * photo.height - high / 2), photo.height - high)
        draw_box(box, WHITE, photo.get_region(left, low, wide, high))
        # Its neighbours may show too.
        at = box[0] + box[2] * (x * photo.width - left) / wide, box[1] + box[3] * ((1 - y) * photo.height - low) / high
        draw_plate(square(*at, 0.16 * box[2]), faded(RED, 0), RED, 0.08 * box[2], line=2)

    def widgets(self, places: Sequence[str], height: float) -> list[Drawn]:
        """A cut-out for each place. They shrink if their row is short of room."""
        most = dp(height * CUTOUT_SHAPE), dp(height)

        def cutout(place: str) -> Drawn:
            return drawing.Drawing(lambda it: self.draw(place, it.box), size_hint_x=0.5, size_hint_max=most)

        return [cutout(place) for place in places if self]
