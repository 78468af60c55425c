"""Where the box and its two mirrors stand in a widget, and what a tap or a swipe on them means.

The near and right sides are seen directly. The far and left ones are seen in the mirrors.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product

from companion.games.thieves.screens.box_solid import FRONT, LEVEL, Eye, Facet, Point, Pose, Slot, facets

Area = tuple[float, float, float, float]  # x, y, width, height
Swipe = tuple[int, int]  # the levels that turn and 1 for clockwise or -1; or a flip, as below
SIDEWAYS: Swipe = 0, 1
AWAY: Swipe = 0, 0
FAR, RIGHT, NEAR, LEFT = range(4)
YAW, PITCH = 34, 23

# In widths of the box, from the middle of the widget.
_ROOM, _ROOM_ALONE = (2.3, 2.44), (1.75, 1.8)
_BOX = 0.1, -0.33
_MIRRORS = {LEFT: (-1.15, 0.1), FAR: (1.13, 0.18)}  # the outer lower corner of each
_MIRROR, _REFLECTED = (0.94, 1.0), 0.69
_GROWTH = 1, 1.05, 1.1, 1.15, 1.2  # of the mirrors; by then they meet
_PLATES = {NEAR: (-0.52, -1.12), RIGHT: (0.68, -1.12)}
# How far above and below its knob a touch means a drawer: to the edge of its level, to the next front, and beyond.
_SIDE, _MIDDLE, _OUTER = 0.505 * LEVEL, LEVEL - FRONT[1], 0.3


class Stand:
    """In a small area the mirrors take a larger share, so that a level in them is still a `finger` high."""

    def __init__(self, area: Area, mirrors: bool, finger: float = 0) -> None:
        x, y, width, height = self.area = area
        room = _ROOM if mirrors else _ROOM_ALONE
        for growth in _GROWTH if mirrors else (1,):
            self.unit = max(1.0, min(width / room[0], height / (room[1] + growth - 1)))  # the box's width in pixels
            if LEVEL * _REFLECTED * growth * self.unit >= finger:
                break
        self._middle = x + width / 2, y + height / 2 - (growth - 1) / 2 * self.unit
        self.eye = Eye(self._at(_BOX if mirrors else (0, 0.06)), self.unit, YAW, PITCH)
        self.mirrors: dict[int, tuple[Area, Eye]] = {}
        wide, high = _MIRROR[0] * growth, _MIRROR[1] * growth
        for quarter, (outer, low) in _MIRRORS.items() if mirrors else ():
            left = outer if quarter == LEFT else outer - wide
            yaw = 180 - 90 * quarter + (-7 if quarter == LEFT else 7)
            middle = self._at((left + wide / 2, low + 0.475 * high))
            eye = Eye(middle, _REFLECTED * growth * self.unit, yaw, 7, mirrored=True)
            self.mirrors[quarter] = (*self._at((left, low)), wide * self.unit, high * self.unit), eye

    def _at(self, point: Point) -> Point:
        return self._middle[0] + point[0] * self.unit, self._middle[1] + point[1] * self.unit

    def plate(self, quarter: int) -> Point:
        """The middle of that side's name plate."""
        if quarter in _PLATES:
            return self._at(_PLATES[quarter])
        x, y, width, height = self.mirrors[quarter][0]
        return x + width / 2, y + height - 0.05 * self.unit

    def fronts(self, pose: Pose) -> dict[Slot, Facet]:
        """Each drawer's front, where it is best seen. Those in the mirrors come first."""
        views = [(eye, (quarter,)) for quarter, (_area, eye) in self.mirrors.items()] + [(self.eye, (NEAR, RIGHT))]
        return {
            facet.slot: facet
            for eye, quarters in views
            for facet in facets(eye, pose)
            if facet.slot and facet.slot[1] in quarters
        }

    @cached_property
    def shut(self) -> dict[Slot, Facet]:
        return self.fronts(Pose())

    @cached_property
    def lid(self) -> Facet:
        return next(facet for facet in facets(self.eye, Pose()) if facet.picture == "lid")

    def tapped(self, point: Point, pose: Pose) -> Slot | None:
        """The middle level has all the wood between its neighbours, and they take some of the lid and the table."""
        fronts = self.fronts(pose)
        if out := [slot for slot, _share in pose.slides if slot in fronts and fronts[slot].holds(point)]:
            return out[0]
        return self._direct(point, _MIDDLE, _SIDE) or self._mirrored(point) or self._direct(point, _MIDDLE, _OUTER)

    def slot_at(self, point: Point) -> Slot | None:
        """A drawer's whole side of its level counts, and in a mirror all the glass beside it."""
        direct = self._direct(point, _SIDE, _SIDE)
        return direct if direct or self.lid.holds(point) else self._mirrored(point)

    def _direct(self, point: Point, middle: float, outer: float) -> Slot | None:
        for slot in product((2, 1, 3), (NEAR, RIGHT)):
            if self.shut[slot].holds(point, 0.505 / FRONT[0], (middle if slot[0] == 2 else outer) / FRONT[1]):
                return slot
        return None

    def _mirrored(self, point: Point) -> Slot | None:
        for quarter, ((x, y, width, height), eye) in self.mirrors.items():
            if 0 <= point[0] - x <= width and -0.03 * height <= point[1] - y <= height:
                above = (point[1] - self.shut[2, quarter].middle[1]) / eye.scale
                return 1 if above > _MIDDLE else 3 if above < -_MIDDLE else 2, quarter
        return None

    def swipe_of(self, path: Sequence[Point]) -> Swipe | None:
        """Along a level turns it with those above it. Across the lid flips the box, and so does up or down anywhere."""
        (x, y), (end_x, end_y) = path[0], path[-1]
        across, up = end_x - x, end_y - y
        steps = ((x + across * step / 8, y + up * step / 8) for step in range(9))
        touched = next((at for at in steps if self.lid.holds(at) or self.slot_at(at)), None)
        if touched is None or math.hypot(across, up) < 0.12 * self.unit:
            return None
        if abs(up) > 1.4 * abs(across):
            return AWAY
        if abs(across) < 1.2 * abs(up):
            return None
        slot = self.slot_at(touched)
        if slot is None:
            return SIDEWAYS
        # The level on which the finger spent most of its way, since the box's edges slope and a swipe need not.
        slots = [self.slot_at((x + across * step / 8, y + up * step / 8)) for step in range(9)]
        levels = [each[0] for each in slots if each and (each[1] in self.mirrors) == (slot[1] in self.mirrors)]
        return max(levels, key=levels.count), 1 if (across > 0) == (slot[1] in self.mirrors) else -1

    def path_of(self, swipe: Swipe) -> tuple[Point, Point]:
        """Where a finger starts and ends for it."""
        if swipe[0]:
            front = self.shut[swipe[0], NEAR]
            return front.at(0.8 * swipe[1], 0), front.at(-0.8 * swipe[1], 0)
        x, y = self.lid.middle
        across, up = (0.35 * self.unit, 0.0) if swipe == SIDEWAYS else (0.0, 0.2 * self.unit)
        return (x - across, y - up), (x + across, y + up)
