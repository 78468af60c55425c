"""Watches every touch on its way in, so that a tap counts once: not twice, and not never."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from kivy.clock import Clock
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit.controls import Tappable

DOUBLE_TAP_SECONDS = 0.3  # from one finger's lifting to the next one's landing, as on Android
AFTER_MOVE_SECONDS = 0.6  # the same after a move, which brings other controls under the finger
_SAME_SPOT = 28  # dp

Point = tuple[float, float]


class _Landing(NamedTuple):
    point: Point
    front: Widget
    control: Tappable | None
    repeats: bool


def _under(widget: Widget, point: Point) -> list[Widget]:
    """What lies at a point, innermost first."""
    if not widget.collide_point(*point):
        return []
    inside = widget.to_local(*point)
    return [*(each for child in widget.children for each in _under(child, inside)), widget]


def _land(front: Widget, point: Point) -> _Landing:
    under = _under(front, point)
    control = next((each for each in under if isinstance(each, Tappable) and each.action), None)
    return _Landing(point, front, control, any(getattr(each, "repeats", False) for each in under))


def _near(first: Point, second: Point) -> bool:
    return bool(math.dist(first, second) < dp(_SAME_SPOT))


class Taps:
    """The second tap of a double tap is dropped, unless both fall on widgets whose `repeats` is true."""

    def __init__(self) -> None:
        self.clock: Callable[[], float] = time.monotonic
        self._last: _Landing | None = None
        self._lifted = 0.0
        self.moved = False  # whether the last tap made a move

    def admits(self, touch: Any, front: Widget) -> bool:
        """Whether a touch that has just landed on the screen or the dialog in front is to count."""
        if touch.is_mouse_scrolling:
            return True
        last, landing = self._last, _land(front, touch.pos)
        soon = self.clock() - self._lifted < (AFTER_MOVE_SECONDS if self.moved else DOUBLE_TAP_SECONDS)
        again = last and soon and _near(last.point, landing.point)
        if last and again and not (last.repeats and landing.repeats and last.front is front):
            return False
        touch.ud[self], self.moved = landing, False
        return True

    def lifted(self, touch: Any, front: Widget) -> Tappable | None:
        """If the control under the finger was replaced meanwhile, the one with its key that stands there now."""
        landing = touch.ud.pop(self, None)
        if landing is None or not _near(landing.point, touch.pos):
            return None
        self._last = landing
        self._stamp()
        Clock.schedule_once(self._stamp)  # on a slow tablet, the second tap waits for the first one's work
        if landing.control is None or landing.control.get_root_window() is not None or landing.front is not front:
            return None
        now = _land(front, touch.pos).control
        return now if now is not None and now.key == landing.control.key else None

    def _stamp(self, *_args: object) -> None:
        self._lifted = self.clock()
