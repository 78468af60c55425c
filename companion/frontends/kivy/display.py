"""Fits the app to the display: its scale, full screen, pinching, and a keyboard for touchscreens that have none."""

import math
from typing import Any

from kivy.core.window import Window
from kivy.core.window.window_sdl2 import SDL2MotionEventProvider
from kivy.metrics import Metrics

from companion.devices.android import on_android
from companion.frontends.kivy import FULL_SCREEN
from companion.frontends.kivy.shell import Shell
from companion.records.settings import Settings

OWN_KEYBOARD = "own_keyboard"

# Screens are laid out for windows between these two, in dp, either way up.
SMALLEST, LARGEST = (1024, 600), (1280, 800)
_LEAST_DENSITY = 0.5


def density_for(pixels: tuple[int, int], systems: float) -> float:
    """The system's own density, unless the app would be lost in the window or would not fit into it."""
    long, short = max(pixels), min(pixels)
    least, most = (min(long / size[0], short / size[1]) for size in (LARGEST, SMALLEST))
    # In steps, so that dragging a window's edge does not repaint everything at each pixel.
    return max(_LEAST_DENSITY, math.floor(min(max(systems, least), most) * 32) / 32)


def follow_window(root: Shell) -> None:
    # Android's font size is part of the density that Kivy reads, which is held to what fits. It must not count twice.
    Metrics.fontscale = 1.0

    def fit(*_args: object) -> None:
        before = Metrics.density
        wanted = density_for(Window.size, Metrics.get_density(force_recompute=True))
        Metrics.density = wanted
        if wanted != before and root.screens:
            root.screen.rebuild()

    Window.bind(on_resize=fit)
    # Kivy goes back to the system's density when the window moves to another display.
    Metrics.bind(dpi=fit)
    fit()


def apply_keyboard(settings: Settings) -> None:
    Window.allow_vkeyboard = Window.docked_vkeyboard = settings.get(OWN_KEYBOARD, False) and not on_android()
    if Window.allow_vkeyboard:
        from companion.frontends.kivy.kit.field import Keyboard

        Window.set_vkeyboard_class(Keyboard)


def apply_full_screen(settings: Settings) -> None:
    Window.fullscreen = "auto" if settings.get(FULL_SCREEN, False) else False


class _FurtherFingers:
    """For pinching on Linux, where SDL turns one finger into the mouse and Kivy throws all fingers' events away.

    It stands between Kivy and its SDL window, and passes on each finger but the one that is the mouse already.
    """

    def __init__(self, window: Any) -> None:
        self._window = window
        self._mouse: int | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._window, name)

    def poll(self) -> Any:
        event = self._window.poll()
        if event and event[0] in ("fingerdown", "fingermotion", "fingerup"):
            action, finger = event[:2]
            if action == "fingerdown" and self._mouse is None:  # SDL's own rule
                self._mouse = finger
            if finger != self._mouse:
                SDL2MotionEventProvider.q.appendleft(event)
            elif action == "fingerup":
                self._mouse = None
        return event


def pass_fingers_on() -> None:
    if not isinstance(Window._win, _FurtherFingers):
        Window._win = _FurtherFingers(Window._win)
