"""Plays the real screens by touch, for the demo and the tests."""

import itertools
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kivy.base import EventLoop
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels
from kivy.input.motionevent import MotionEvent
from kivy.lang import Builder
from kivy.uix.widget import Widget
from PIL import Image

from companion.demo import fit
from companion.frontends.kivy.home import HomeScreen
from companion.frontends.kivy.kit import motion
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.drawing import forget_discarded
from companion.frontends.kivy.shell import ESCAPE, Shell
from companion.records import disk

FRAMES_A_SECOND = 30
_SIGNATURE = b"companion demo"  # marks the file as ours; viewers ignore bytes after the picture


def _save(picture: Image.Image, path: Path) -> None:
    with disk.writing(path) as file:
        picture.save(file, "PNG", compress_level=1)
        file.write(_SIGNATURE)


class Finger(MotionEvent):
    """One touch, in window pixels."""

    def __init__(self, point: Point) -> None:
        super().__init__("driver", id(self), point, is_touch=True, type_id="touch")
        self.profile = ["pos"]
        EventLoop.post_dispatch_input("begin", self)

    def depack(self, args: Point) -> None:
        self.sx, self.sy = args[0] / (Window.width - 1), args[1] / (Window.height - 1)
        super().depack(args)

    def slide(self, point: Point) -> None:
        self.move(point)
        EventLoop.post_dispatch_input("update", self)

    def lift(self) -> None:
        self.update_time_end()
        EventLoop.post_dispatch_input("end", self)


class Driver:
    """Opens a fresh app. Widgets are found by their `key`, in the dialog in front if there is one."""

    def __init__(self, screenshots: Path | None = None) -> None:
        self.screenshots = screenshots
        self.on_shot: Callable[[str], None] = lambda _name: None
        self.on_tap: Callable[[], None] = lambda: None
        self._saver = ThreadPoolExecutor(1)  # packing a PNG takes as long as playing to the next one
        self._saves: list[Future[None]] = []
        self.taps = 0
        self.gestures = 0
        self.hurried = True  # motions are brought to their ends at once, unless they are to be watched
        EventLoop.ensure_window()
        motion.scheduler.simulated = True
        self.shell = Shell()
        self.shell.taps.clock = itertools.count().__next__  # each tap is deliberate, however fast we play
        Window.add_widget(self.shell)
        self.shell.push(HomeScreen())
        self.settle()

    def close(self) -> None:
        self.shell.close()
        Window.remove_widget(self.shell)
        self._saver.shutdown()
        for save in self._saves:
            save.result()

    def step(self) -> None:
        """One frame's clock and layout. Nothing is drawn until a picture is asked for, which keeps this fast."""
        Clock.tick()
        if self.hurried:
            motion.finish()
        Clock.tick_draw()
        Builder.sync()

    def wait(self, until: Callable[[], object], seconds: float = 60) -> None:
        deadline = time.monotonic() + seconds
        self.step()
        while not until():
            if time.monotonic() > deadline:
                raise TimeoutError(f"still waiting on {type(self.shell.screen).__name__}, which shows {self.texts()}")
            time.sleep(0.002)
            self.step()
        self.step()

    def settle(self) -> None:
        """Waits for work on other threads and for layout."""
        self.wait(lambda: not self.shell.jobs)
        forget_discarded()

    def watch(self, seconds: float) -> None:
        """Lets simulated time pass, for motions and for screens that play by themselves."""
        for _frame in range(round(seconds * FRAMES_A_SECOND)):
            motion.scheduler.advance(1 / FRAMES_A_SECOND)
            self.step()

    def widgets(self) -> Iterator[Any]:
        yield from self.shell.front.walk(restrict=True)

    def keys(self, prefix: str = "") -> list[str]:
        """The keys of what can be touched now."""
        live = (each for each in self.widgets() if getattr(each, "action", True) is not None)
        return [each.key for each in live if getattr(each, "key", "") and each.key.startswith(prefix)]

    def has(self, key: str) -> bool:
        return key in self.keys()

    def find(self, key: str) -> Any:
        for widget in self.widgets():
            if getattr(widget, "key", None) == key:
                return widget
        raise LookupError(f"no {key!r} among {self.keys()}; the screen shows {self.texts()}")

    def texts(self) -> list[str]:
        """The words of every widget in the window, dialogs and toasts included."""
        words = (getattr(each, name, "") for each in self.shell.walk(restrict=True) for name in ("text", "detail"))
        return [text for text in words if text]

    def shows(self, words: str) -> bool:
        return any(words in text for text in self.texts())

    def tap(self, *keys: str) -> None:
        """One after another."""
        for key in keys:
            self._tap(key)

    def _tap(self, key: str) -> None:
        widget = self.find(key)
        if getattr(widget, "action", True) is None:
            raise LookupError(f"{key!r} is switched off; the screen shows {self.texts()}")
        view = fit.scroller(widget)
        if view is not None and view.children[0].height > view.height:
            # Kivy's `scroll_to` fails on a RecycleView, which may also build the row anew.
            above = widget.to_window(*widget.center)[1] - view.to_window(*view.center)[1]
            view.scroll_y = min(1, max(0, view.scroll_y + view.convert_distance_to_scroll(0, above)[1]))
            self.settle()
            widget = self.find(key)
        self.tap_at(widget.to_window(*widget.center), widget if view is not None else None)

    def tap_at(self, point: Point, scrolling: Widget | None = None) -> None:
        self.taps += 1
        Finger(point).lift()
        if scrolling is not None:
            # A scrolling page holds a tap back for a moment, in case it is a swipe.
            self.wait(lambda: not getattr(scrolling, "pressed", False))
        self.settle()
        self.on_tap()

    def swipe(self, start: Point, end: Point) -> None:
        self.gestures += 1
        finger = Finger(start)
        for share in (0.25, 0.5, 0.75, 1):
            finger.slide((start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share))
            self.step()
        finger.lift()
        self.settle()

    def hold(self, key: str, until: Callable[[], object]) -> None:
        widget = self.find(key)
        finger = Finger(widget.to_window(*widget.center))
        self.wait(until)
        finger.lift()
        self.settle()

    def type(self, key: str, text: str, enter: bool = False) -> None:
        field = self.find(key).input
        field.text = text
        if enter:
            field.dispatch("on_text_validate")
        self.settle()

    def back(self) -> None:
        Window.dispatch("on_keyboard", ESCAPE, 0, None, [])
        self.settle()

    def picture(self) -> Image.Image:
        self.settle()
        return self.frame()

    def frame(self) -> Image.Image:
        Window.dispatch("on_draw")
        pixels = glReadPixels(0, 0, Window.width, Window.height, GL_RGBA, GL_UNSIGNED_BYTE)
        Window.dispatch("on_flip")
        return Image.frombytes("RGB", tuple(Window.size), pixels, "raw", "RGBX", 0, -1)

    def shot(self, name: str, *after: str) -> None:
        """Marks the screen that those keys lead to: the demo saves it, and the tests check that it fits."""
        self.tap(*after)
        self.on_shot(name)
        if self.screenshots is not None:
            path = self.screenshots / f"{name}.png"
            disk.check_output(path, _SIGNATURE)
            self._saves.append(self._saver.submit(_save, self.picture(), path))

    def faults(self) -> list[str]:
        """What does not fit on the screen as it is now."""
        self.settle()
        return fit.faults(self.shell.front)
