"""A touchscreen on Linux, by the events that SDL makes of it. No real one has been tried."""

import ctypes
import re
import struct
from pathlib import Path

import pytest
from kivy.base import EventLoop
from kivy.core.window import Window
from kivy.core.window.window_sdl2 import SDL2MotionEventProvider
from kivy.input.providers.mouse import MouseMotionEventProvider

from companion.frontends.kivy.app import pass_fingers_on

FINGER_DOWN, FINGER_UP, FINGER_MOTION, MOUSE_DOWN, MOUSE_UP = 0x700, 0x701, 0x702, 0x401, 0x402


@pytest.fixture
def touch(monkeypatch):
    """Sends an event through SDL's queue, and gives what Kivy then has to dispatch."""
    sdl = ctypes.CDLL(re.search(r"/.*/libSDL2-2.*", Path("/proc/self/maps").read_text())[0])
    monkeypatch.setattr(Window, "_win", Window._win)
    pass_fingers_on()
    EventLoop.ensure_window()
    mouse = MouseMotionEventProvider("mouse", "disable_multitouch,disable_hover")
    mouse.start()

    def send(kind, finger, x, as_mouse=None):
        events = [struct.pack("IIqq5f", kind, 0, 1, finger, x, 0.5, 0, 0, 1)]
        if as_mouse:
            events.insert(0, struct.pack("4I4B2i", as_mouse, 0, 1, 2**32 - 1, 1, 1, 1, 0, int(x * Window.width), 400))
        for event in events:
            sdl.SDL_PushEvent(ctypes.create_string_buffer(event, 56))
        Window.mainloop()
        seen = []
        for provider in (mouse, SDL2MotionEventProvider("sdl", "")):
            provider.update(lambda step, touch: seen.append((step, round(touch.sx, 2))))
        return seen

    yield send
    mouse.stop()


def test_a_tap_counts_once_and_a_second_finger_pinches(touch):
    assert touch(FINGER_DOWN, 1, 0.4, MOUSE_DOWN) == [("begin", 0.4)]
    assert touch(FINGER_DOWN, 2, 0.6) == [("begin", 0.6)]
    assert touch(FINGER_MOTION, 2, 0.8) == [("update", 0.8)]
    assert touch(FINGER_UP, 1, 0.4, MOUSE_UP) == [("end", 0.4)]
    assert touch(FINGER_DOWN, 3, 0.2, MOUSE_DOWN) == [("begin", 0.2)]  # the next finger becomes the mouse
    assert touch(FINGER_UP, 2, 0.8) == [("end", 0.8)]
    assert touch(FINGER_UP, 3, 0.2, MOUSE_UP) == [("end", 0.2)]
