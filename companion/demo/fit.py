"""Finds what does not fit on a screen, from its layout alone."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.anchorlayout import AnchorLayout
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.gridlayout import GridLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit import text
from companion.frontends.kivy.kit.controls import Button, Tappable
from companion.frontends.kivy.kit.drawing import Drawn, around, paint_stale
from companion.frontends.kivy.kit.layout import portrait
from companion.frontends.kivy.kit.text import reword
from companion.frontends.kivy.kit.theme import TARGET, look
from companion.frontends.kivy.shell import Shell

Size = tuple[int, int]

# In dp. `app.density_for` scales every window to at least the smallest of these, either way up.
# Screens change their layout at a height of 700 and where the height passes the width.
WINDOWS: tuple[Size, ...] = ((1280, 800), (1024, 600), (1024, 700), (800, 1280), (600, 1024))
_KEYBOARD_SHARE = {False: 0.5, True: 0.4}  # of a wide window, and of a tall one
_SLACK = 2  # pixels


def _name(widget: Widget) -> str:
    words = (getattr(each, "text", "") or getattr(each, "key", "") for each in widget.walk(restrict=True))
    return next(filter(None, words), type(widget).__name__)


def scroller(widget: Widget) -> Any:
    return around(widget, lambda each: isinstance(each, ScrollView))


def _beyond(widget: Widget, x: float, y: float, right: float, top: float) -> float:
    """By how many pixels it reaches out of a rectangle of the window."""
    left, bottom = widget.to_window(*widget.pos)
    return float(max(x - left, y - bottom, left + widget.width - right, bottom + widget.height - top))


def _overhang(widget: Widget) -> float:
    """Out of its row, column, grid or panel, and so over a neighbour. Free layouts may put things anywhere."""
    if not isinstance(holder := widget.parent, BoxLayout | GridLayout | AnchorLayout) or min(widget.size) <= 0:
        return 0
    x, y = holder.to_window(*holder.pos)
    return _beyond(widget, x, y, x + holder.width, y + holder.height)


def faults(front: Widget, floor: float = 0) -> list[str]:
    """Text that is cut, targets that are too small, and whatever overhangs. A keyboard reaches up to the `floor`."""
    paint_stale()
    found = []
    for widget in front.walk(restrict=True):
        target = isinstance(widget, Tappable) and widget.action is not None
        if getattr(widget, "clipped", False):
            found.append(f"clipped: {_name(widget)}")
        if target and min(widget.size) < dp(TARGET) - 1:
            found.append(f"small: {_name(widget)} {widget.width:.0f}x{widget.height:.0f}")
        if widget is front or not any(isinstance(each, Drawn) for each in widget.walk(restrict=True)):
            continue
        in_the_open = isinstance(widget, Drawn) and scroller(widget) is None
        if in_the_open and (pixels := _beyond(widget, 0, floor, *Window.size)) > _SLACK:
            found.append(f"{'under the keyboard' if floor else 'off screen'}: {_name(widget)} by {pixels:.0f}")
        elif (pixels := _overhang(widget)) > _SLACK:
            found.append(f"overhangs: {_name(widget)} by {pixels:.0f}")
        if (target or hasattr(widget, "edited")) and (page := scroller(widget)) and page.height < dp(TARGET):
            found.append(f"no room to scroll to: {_name(widget)}")
    return found


def faults_while_typing(front: Any, settle: Callable[[], object]) -> list[str]:
    """The same, with a large keyboard showing, if there is anything to type in."""
    if not any(hasattr(each, "edited") for each in front.walk(restrict=True)):
        return []
    floor = round(Window.height * _KEYBOARD_SHARE[portrait()])
    front.make_room(floor)
    settle()
    found = faults(front, floor)
    front.make_room(0)
    settle()
    return found


def resize(shell: Shell, size: Size) -> None:
    """Tells the app of another size of window. Nothing may be drawn until it has its own again."""
    Window._size = size
    Window.dispatch("on_resize", *size)
    shell.refit()


def rescale(front: Widget, scale: float) -> None:
    """Another text size, with nothing built again: only paragraphs and fitted buttons take their size from it."""
    if scale == look.text_scale:
        return
    look.text_scale = scale
    reword(front)
    for widget in front.walk(restrict=True):
        if isinstance(widget, Button):
            widget.set()


@contextlib.contextmanager
def measuring_only() -> Iterator[None]:
    """Text is fitted to its place as ever, but not painted, which is most of a screen's cost."""
    real, speck = text.text_texture, text.text_texture(".", text.font_for(".", "plain"), 12, (1, 1, 1, 1), "left")
    text.text_texture = lambda *_args: speck
    try:
        yield
    finally:
        text.text_texture = real


class Inspector:
    """Checks a scene's marked screens. With `every_window`, any other layout that a tap brings too, in all WINDOWS.

    Each is checked at the text size that it is played in, and at the `other_scales`.
    """

    def __init__(
        self, shell: Shell, settle: Callable[[], object], every_window: bool, other_scales: Sequence[float] = ()
    ) -> None:
        self._shell, self._settle, self._every_window = shell, settle, every_window
        self._scales = look.text_scale, *other_scales
        self._last_shot = "start"
        self._seen: set[object] = set()
        # By text size and fault: where it was first seen, and in which windows.
        self._found: dict[tuple[float, str], tuple[str, dict[str, None]]] = {}

    def at_shot(self, name: str) -> None:
        self._last_shot = name
        self._seen.add(self._layout())
        self._inspect(name)

    def after_tap(self) -> None:
        if self._every_window and (layout := self._layout()) not in self._seen:
            self._seen.add(layout)
            self._inspect(f"after {self._last_shot}")

    def _layout(self) -> object:
        """Screens differ in their kinds of widget and of button, but not in who or how many they are for."""
        widgets = self._shell.front.walk(restrict=True)
        return frozenset((type(each), getattr(each, "key", "").partition(":")[0]) for each in widgets)

    def _inspect(self, where: str) -> None:
        self._check(where)
        if self._every_window:
            own = tuple(Window.size)
            for size in WINDOWS:
                if size != own:
                    resize(self._shell, size)
                    self._check(where)
            resize(self._shell, own)
            self._settle()

    def _check(self, where: str) -> None:
        self._settle()
        front, size = self._shell.front, f"{Window.width}x{Window.height}"
        for scale in self._scales:
            rescale(front, scale)
            self._settle()
            found = faults(front)
            typing = [each for each in faults_while_typing(front, self._settle) if each not in found]
            for fault in found + [f"while typing, {each}" for each in typing]:
                self._found.setdefault((scale, fault), (where, {}))[1][size] = None
        rescale(front, self._scales[0])

    def report(self) -> list[str]:
        return [
            f"{where} at {' '.join(sizes)}{f', {scale:.0%}' if scale != 1 else ''}: {fault}"
            for (scale, fault), (where, sizes) in self._found.items()
        ]
