"""Work for the moments when nobody is waiting, so that neither the start nor a tap has to do it."""

import contextlib
import ctypes
import gc
import sys

from kivy.base import EventLoop
from kivy.clock import Clock
from kivy.core.window import Window

from companion.frontends.kivy.home import HomeScreen
from companion.frontends.kivy.kit import motion
from companion.frontends.kivy.shell import Shell
from companion.frontends.plugins import PLUGINS

_AFTER_A_FRAME = 0.05  # seconds: the frame is out, and the next tap is some way off
_YOUNG = 3000  # new objects that are worth a round of their own
_ROUNDS = 3  # of those, before everything is looked through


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
        self.shell.soon(lambda: self.shell.work(_load_games, _set_code_aside))


def _load_games() -> None:
    for plugin in PLUGINS.values():
        plugin.screens().paint_ahead()


def _set_code_aside(_nothing: None) -> None:
    """What is loaded by now stays for good, so no later collection need walk through it."""
    gc.collect()
    gc.freeze()


def prepare_sounds_for_games(shell: Shell) -> None:
    def prepare() -> None:
        if any(screen.in_game for screen in shell.screens):
            from companion.frontends.kivy import sounds

            sounds.prepare(shell.settings)

    shell.watchers.append(prepare)


def tidy(*_args: object) -> None:
    """Frees the widgets of earlier screens. Left alone, Python would do so in the middle of a tap.

    The newest objects take so little time that they can be looked through between two frames of a motion.
    """
    young, rounds_since, _old = gc.get_count()
    if rounds_since >= _ROUNDS and not EventLoop.touches and not motion.moving():
        gc.collect()
        _give_back()
    elif young > _YOUNG:
        gc.collect(0)


def _give_back() -> None:
    """glibc keeps what is freed in the middle of its heap until it is asked for it."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError, AttributeError):
            ctypes.CDLL("libc.so.6").malloc_trim(0)


def tidy_between_taps() -> None:
    soon = Clock.create_trigger(tidy, _AFTER_A_FRAME)
    Window.bind(on_flip=lambda _window: soon())
