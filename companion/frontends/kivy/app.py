"""The Kivy application: the window and its scale, work between taps, pause and resume, and unexpected errors."""

import contextlib
import ctypes
import gc
import math
import sys
from typing import Any

from kivy.app import App
from kivy.base import EventLoop, ExceptionHandler, ExceptionManager, stopTouchApp
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.core.window.window_sdl2 import SDL2MotionEventProvider
from kivy.metrics import Metrics
from kivy.utils import platform

from companion.core.errors import Refusal, as_refusal
from companion.core.messages import _
from companion.frontends.kivy.home import HomeScreen
from companion.frontends.kivy.kit import motion
from companion.frontends.kivy.kit.theme import look
from companion.frontends.kivy.shell import Shell
from companion.frontends.plugins import PLUGINS
from companion.frontends.web import EVERY_ADDRESS
from companion.records import disk

_AFTER_A_FRAME = 0.05  # seconds: the frame is out, and the next tap is some way off
_HISTORY_SECONDS = 0.2  # at each start, which is enough to sum up the games since the last one
_YOUNG = 3000  # new objects that start a collection of the youngest generation
_ROUNDS = 3  # such collections before a full one
# Screens are laid out for windows between these two, in dp, either way up.
SMALLEST, LARGEST = (1024, 600), (1280, 800)
_LEAST_DENSITY = 0.5


class FirstScreen(HomeScreen):
    """The home screen, which looks for a game to resume and loads the games only once it has been drawn."""

    _drawn = False

    def shown(self) -> None:
        if self._drawn:
            super().shown()
        else:
            Window.bind(on_flip=self._first_frame)

    def _first_frame(self, _window: object) -> None:
        Window.unbind(on_flip=self._first_frame)
        self._drawn = True
        self.shell.soon(self.shown)
        self.shell.soon(lambda: self.shell.work(_finish_starting, _freeze_loaded))


def _finish_starting() -> None:
    # The first frame need not wait for these, and the first game should not.
    from companion.frontends.kivy import phones  # noqa: F401
    from companion.records.history import History

    disk.clear_all_drafts()
    for plugin in PLUGINS.values():
        plugin.screens().paint_ahead()
    with contextlib.suppress(Refusal):  # the history says why
        History(look.language).read_more(_HISTORY_SECONDS)


def _freeze_loaded(_nothing: None) -> None:
    """What is loaded by now stays for good, so no later collection need walk through it."""
    gc.collect()
    gc.freeze()


def collect_garbage(*_args: object) -> None:
    """Frees the widgets of earlier screens. Left alone, Python does so late, and in the middle of a tap.

    The newest objects take so little time that they can be looked through between two frames of a motion.
    """
    young, rounds_since, _old = gc.get_count()
    if rounds_since >= _ROUNDS and not EventLoop.touches and not motion.moving():
        gc.collect()
        if sys.platform == "linux":  # glibc keeps what is freed in the middle of its heap until it is asked for it
            with contextlib.suppress(OSError, AttributeError):
                ctypes.CDLL("libc.so.6").malloc_trim(0)
    elif young > _YOUNG:
        gc.collect(0)


def collect_between_taps() -> None:
    soon = Clock.create_trigger(collect_garbage, _AFTER_A_FRAME)
    Window.bind(on_flip=lambda _window: soon())


def density_for(pixels: tuple[int, int], systems: float) -> float:
    """The system's own density, unless the app would be lost in the window or would not fit into it."""
    long, short = max(pixels), min(pixels)
    least, most = (min(long / size[0], short / size[1]) for size in (LARGEST, SMALLEST))
    # In steps, so that dragging a window's edge does not repaint everything at each pixel.
    return max(_LEAST_DENSITY, math.floor(min(max(systems, least), most) * 32) / 32)


def _follow_window(root: Shell) -> None:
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


class _KeepPlaying(ExceptionHandler):
    """A fault in one screen must not end game night. The record is safe, since lines are written first."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def handle_exception(self, exception: BaseException) -> int:
        if not isinstance(exception, Exception):
            return int(ExceptionManager.RAISE)
        reason = as_refusal(exception).reason
        if len(self._shell.dialogs) < 2:
            self._shell.dialogs.tell(_("Something went wrong"), reason)
        return int(ExceptionManager.PASS)


class CompanionApp(App):
    title = "Table Companion"

    def build(self) -> Shell:
        root = Shell()
        root.phones_host = EVERY_ADDRESS
        _follow_window(root)
        if platform == "linux":
            pass_fingers_on()
        collect_between_taps()
        root.push(FirstScreen())
        Window.bind(on_minimize=lambda _window: root.pause(), on_restore=lambda _window: root.resume())
        Window.bind(on_request_close=self._closing)
        ExceptionManager.add_handler(_KeepPlaying(root))
        if root.settings.notice:
            root.toast(root.settings.notice)
        return root

    def _closing(self, _window: object, **_source: object) -> bool:
        self.root.leave(stopTouchApp)
        return True

    def load_kv(self, filename: str | None = None) -> bool:
        return False

    def open_settings(self, *_args: object) -> bool:
        """F1 would open Kivy's own settings."""
        return False

    def on_pause(self) -> bool:
        self.root.pause()
        return True

    def on_resume(self) -> None:
        self.root.resume()

    def on_stop(self) -> None:
        self.root.close()
