"""Sets Kivy up before it is first imported, and opens the app."""

import gc
import logging
import os
import sys
from pathlib import Path

from companion.core.errors import Refusal
from companion.core.language import chosen_language
from companion.core.messages import _
from companion.devices.android import on_android
from companion.frontends.kivy import FULL_SCREEN, describe_graphics, graphics_advice
from companion.records.settings import Settings

SIZES = ((1280, 800), (1024, 600), (800, 1280))
ICON = Path(__file__).parent / "pictures" / "icon.png"


def prepare(size: tuple[int, int] = SIZES[0], offscreen: bool = False) -> None:
    """Kivy reads its environment and configuration once, so this comes before any other use of it."""
    # Left alone, Kivy takes our arguments, writes to the home folder and takes over standard error.
    for name in ("KIVY_NO_ARGS", "KIVY_NO_CONFIG", "KIVY_NO_FILELOG", "KIVY_NO_CONSOLELOG"):
        os.environ.setdefault(name, "1")
    os.environ.setdefault("KIVY_LOG_MODE", "PYTHON")
    os.environ.setdefault("KIVY_AUDIO", "sdl2")  # on Android too, where the other player needs the main thread
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "table-companion")  # ties the window to its menu entry
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # or Windows hides the list from which Chinese and Japanese are typed
    if offscreen:
        if sys.platform == "linux":
            os.environ["SDL_VIDEODRIVER"] = "offscreen"
        os.environ["SDL_WINDOWS_DPI_SCALING"] = "0"  # the size is meant in pixels
        os.environ["SDL_AUDIODRIVER"] = "dummy"
        os.environ["KIVY_CLIPBOARD"] = "dummy"
    # Without xclip only the middle button's paste is lost, which is not worth Kivy's two tracebacks.
    logging.getLogger("kivy").addFilter(lambda record: not str(record.msg).startswith("Cutbuffer"))
    from kivy.config import Config

    Config.set("graphics", "width", size[0])
    Config.set("graphics", "height", size[1])
    Config.set("graphics", "multisamples", 0)
    Config.set("graphics", "maxfps", 0 if offscreen else 60)
    if offscreen and sys.platform != "linux":
        # Only SDL for Linux can draw with no window. One without a frame may be larger than the display.
        Config.set("graphics", "window_state", "hidden")
        Config.set("graphics", "borderless", 1)
        Config.set("graphics", "resizable", 0)
    Config.set("kivy", "kivy_clock", "free_only")  # which `Shell.soon` can wake between two frames
    Config.set("kivy", "exit_on_escape", 0)
    Config.set("kivy", "window_icon", str(ICON))
    # SDL passes touches on already (see app.py). Linux's devices, or Android's mouse, would double taps.
    Config.remove_option("input", "%(name)s")
    if not on_android():
        Config.set("input", "mouse", "mouse,disable_multitouch")


def _fill_the_display(full_screen: bool) -> None:
    """A window of a fixed size would hang over the edge of a small tablet."""
    from kivy.config import Config

    Config.set("graphics", "window_state", "maximized")
    if full_screen or os.environ.get("SDL_VIDEODRIVER", "").lower() == "kmsdrm":
        Config.set("graphics", "fullscreen", "auto")


def has_display() -> bool:
    if sys.platform != "linux" or on_android():
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))


def open_window() -> bool:
    """Whether Kivy could open its window."""
    try:
        from kivy.core.window import Window
    except SystemExit:
        return False
    return Window is not None


def try_graphics() -> list[str] | None:
    """Opens a window as the app would, but unseen. None if that fails."""
    prepare(offscreen=not has_display())
    from kivy.config import Config

    Config.set("graphics", "window_state", "hidden")
    return describe_graphics() if open_window() else None


def open_app() -> None:
    gc.disable()  # loading makes many objects and no garbage
    settings = Settings()
    if has_display():
        prepare()
        _fill_the_display(settings.get(FULL_SCREEN, False))
    if not has_display() or not open_window():
        gc.enable()
        no_display = _(
            "There is no display to open the app on. To see it without one, run: companion demo --screenshots DIR"
        )
        reason = graphics_advice() if has_display() else no_display
        raise Refusal(chosen_language(settings.get("language", "")).say(reason))
    from companion.frontends.kivy.app import CompanionApp

    gc.freeze()
    gc.enable()
    CompanionApp().run()
