"""Buttons and the other things that players touch, and what makes each tap count once."""

import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

from kivy.clock import Clock
from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from companion.core.messages import Words
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.drawing import Box, Drawn, around, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.layout import live, row, sized
from companion.frontends.kivy.kit.text import Text, draw_text, text_width
from companion.frontends.kivy.kit.theme import BUTTON, CLEAR, TARGET, WHITE, Colour, faded, mixed, say

Action = Callable[[], object]
Painting = Callable[[Box, Colour], object]
Kind = Literal["main", "plain", "quiet"]
Value = TypeVar("Value")


def attempt(widget: Widget, action: Action) -> None:
    """Runs a widget's action through the shell that it stands in, which shows any refusal.

    "Try again" repeats the innermost attempt, so do before it what must happen only once.
    """
    shell = around(widget, lambda each: hasattr(each, "attempt"))
    getattr(shell, "attempt", lambda action: action())(action)


class Tappable(Drawn):
    """Anything drawn that can be tapped. With no action it is switched off. `key` names it for tests and the demo."""

    repeats = False  # quick taps in a row all count, as on a plus or a keypad

    def __init__(self, action: Action | None, key: str = "", **options: Any) -> None:
        self.action, self.key, self.pressed = action, key, False
        super().__init__(**options)

    def on_touch_down(self, touch: Any) -> bool:
        if super().on_touch_down(touch):
            return True
        if self.action is None or not self.is_hit(touch):
            return False
        touch.grab(self)
        self.restyle(pressed=True)
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return bool(super().on_touch_up(touch))
        touch.ungrab(self)
        self.restyle(pressed=False)
        # A finger that has not moved counts, even if the layout has shifted meanwhile.
        meant = self.collide_point(*touch.pos) or math.dist(touch.pos, touch.opos) < dp(8)
        if self.action is not None and meant and self.get_root_window() is not None:
            attempt(self, self.action)
        return True

    def draw_face(self, kind: Kind = "plain", selected: bool = False) -> Colour:
        """Paints a button's plate, and gives the colour for what stands on it."""
        palette, press = self.palette, 0.22 * self.pressed
        if self.action is None and not selected:
            draw_plate(self.box, faded(palette.panel, 0.4), CLEAR if kind == "quiet" else faded(palette.edge, 0.3))
            return faded(palette.muted, 0.45)
        if kind == "main" or selected:
            fill = mixed(palette.accent, WHITE, press + 0.04)
            draw_plate(self.box, fill, mixed(palette.accent, WHITE, 0.45), sheen=0.2)
            return palette.on_accent
        if kind == "plain":
            draw_plate(self.box, mixed(palette.raised, WHITE, press), palette.edge, sheen=0.3)
        else:
            draw_plate(self.box, mixed(faded(palette.panel, 0.5), WHITE, press), faded(palette.edge, 0.45))
        return palette.text


class Button(Tappable):
    """As wide as its place and 56 dp high; `fit` makes it as wide as its words, and an icon alone makes it square.

    It is switched on only `when` that is so. That, and a function for `selected`, are asked at each `update`.
    """

    def __init__(
        self,
        text: Words,
        action: Action | None,
        key: str = "",
        *,
        kind: Kind = "plain",
        icon: str = "",
        detail: Words = "",
        selected: bool | Callable[[], bool] = False,
        when: Callable[[], object] | None = None,
        fit: bool = False,
        repeats: bool = False,
        size: float = theme.BODY,
        height: float | None = BUTTON,
    ) -> None:
        super().__init__(action, key or say(text) or icon)
        self.text, self.kind, self.icon, self.detail = text, kind, icon, detail
        self.selected, self.font_size, self.repeats, self._fits = selected is True, size, repeats, fit
        sized(self, height=height, width=None if text else height)
        if when:
            live(self, lambda it: it.set(action=action if when() else None))
        elif callable(selected):
            live(self, lambda it: it.set(selected=selected()))
        self.set()

    def set(self, **looks: Any) -> None:
        """Changes its `text`, `action`, `kind`, `icon`, `detail` or `selected`."""
        self.restyle(**looks)
        if self._fits and self.text:
            self.size_hint_x = None
            self.width = max(dp(TARGET), text_width(self.text, self.font_size, "bold") + dp(66 if self.icon else 32))

    def draw(self) -> None:
        ink = self.draw_face(self.kind, self.selected)
        x, y, width, height = inset(self.box, dp(10), dp(3))
        if self.detail:
            self._draw_with_detail(ink)
        elif not self.text:
            draw_icon(self.icon, self.center_x, self.center_y, dp(26), ink)
        else:
            if self.icon:
                words = min(width - dp(34), text_width(self.text, self.font_size, "bold") + 2)
                x += (width - words - dp(34)) / 2
                draw_icon(self.icon, x + dp(13), self.center_y, dp(24), ink)
                x, width = x + dp(34), words
            draw_text(self.text, (x, y, width, height), self.font_size, ink, "bold", owner=self)

    def _draw_with_detail(self, ink: Colour) -> None:
        x, y, width, height = inset(self.box, dp(16 if self.width > dp(170) else 6), dp(6))
        one_ink = self.kind == "main" or self.selected or self.action is None
        if self.icon:
            side = min(dp(44), height * 0.6)
            draw_icon(self.icon, x + side / 2, self.center_y, side, ink if one_ink else self.palette.bright)
            x, width = x + side + dp(14), width - side - dp(14)
        head = min(height * 0.45, sp(self.font_size) * 1.9)
        draw_text(self.text, (x, y + height - head, width, head), self.font_size, ink, "bold", "left", self)
        soft = ink if one_ink else self.palette.muted
        draw_text(self.detail, (x, y, width, height - head), theme.SMALL + 1, soft, "plain", "left", self)


def small_button(text: Words, action: Action | None, key: str, icon: str = "", **looks: Any) -> Button:
    """For a bar or a list: 48 dp high, and as wide as its words."""
    return Button(text, action, key, icon=icon, fit=True, height=TARGET, **looks)


class Tile(Tappable):
    """A button whose picture stands above its text. `paint` gets the picture's box, and the colour of the text."""

    def __init__(self, paint: Painting, text: Words, action: Action | None, key: str, selected: bool = False) -> None:
        super().__init__(action, key)
        self.paint, self.text, self.selected = paint, text, selected

    def draw(self) -> None:
        ink, (x, y, width, height) = self.draw_face(selected=self.selected), inset(self.box, dp(4))
        words = min(dp(40), height * 0.45) if self.text else 0
        self.paint((x, y + words, width, height - words), ink)
        draw_text(self.text, (x, y, width, words), theme.SMALL, ink, owner=self)


class Switch(Tappable):
    """A sentence with an on or off knob. `change` gets the new value; it need not rebuild the screen."""

    def __init__(self, text: Words, value: bool, change: Callable[[bool], object], key: str = "") -> None:
        super().__init__(self._flip, key or say(text), size_hint_y=None, height=dp(BUTTON))
        self.text, self.value, self._change = text, value, change

    def _flip(self) -> None:
        self.value = not self.value
        attempt(self, partial(self._change, self.value))

    def draw(self) -> None:
        ink, palette = self.draw_face("quiet"), self.palette
        x, y, width, height = inset(self.box, dp(14), dp(3))
        draw_text(self.text, (x, y, width - dp(66), height), colour=ink, align="left", owner=self)
        track = (x + width - dp(56), self.center_y - dp(15), dp(56), dp(30))
        draw_plate(track, palette.accent if self.value else palette.ground, palette.edge, 15)
        knob = (track[0] + dp(29 if self.value else 3), track[1] + dp(3), dp(24), dp(24))
        draw_plate(knob, palette.on_accent if self.value else palette.muted, radius=12)
        if self.value:
            draw_icon("check", track[0] + dp(16), self.center_y, dp(16), palette.on_accent)


def stepper(value: int, change: Callable[[int], object], key: str, least: int = 0, most: int = 99) -> Widget:
    """A number between a minus and a plus, whose keys are `key` with "-" and "+". It keeps its own figure."""
    figure = Text(str(value), theme.LARGE, face="bold", size_hint_min_x=dp(30))

    def step(by: int) -> None:
        nonlocal value
        if least <= value + by <= most:
            value += by
            figure.set(str(value))
            attempt(figure, partial(change, value))

    fewer = small_button("", partial(step, -1), f"{key}-", "minus", repeats=True)
    return row(fewer, figure, small_button("", partial(step, 1), f"{key}+", "plus", repeats=True), height=TARGET, gap=2)


def segments(options: Mapping[Value, Words], value: Value, change: Callable[[Value], object], key: str) -> Widget:
    """A row of choices of which one is lit. Their keys are "key:value"."""
    buttons: dict[Value, Button] = {}

    def choose(chosen: Value) -> None:
        for option, button in buttons.items():
            button.set(selected=option == chosen)
        change(chosen)

    for option, text in options.items():
        action = partial(choose, option)
        buttons[option] = Button(text, action, f"{key}:{option}", selected=option == value, height=TARGET)
    return row(*buttons.values(), height=TARGET, gap=6)


DOUBLE_TAP_SECONDS = 0.3  # from one finger's lifting to the next one's landing, as on Android
AFTER_MOVE_SECONDS = 0.6  # the same after a move, which brings other controls under the finger
_SAME_SPOT = 28  # dp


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
