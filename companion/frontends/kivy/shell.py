"""The window's one root: a stack of screens, the dialogs in front of it, and the way back from other threads."""

import gc
import sys
import threading
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any, TypeVar

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.floatlayout import FloatLayout
from kivy.uix.widget import Widget

from companion.core.errors import NotSaved, Refusal, as_refusal
from companion.core.language import chosen_language
from companion.core.messages import Words, _
from companion.devices.android import on_android
from companion.frontends.kivy.kit import drawing, motion
from companion.frontends.kivy.kit.controls import Button, Taps
from companion.frontends.kivy.kit.dialogs import Dialog, Dialogs
from companion.frontends.kivy.kit.drawing import Box, Drawn, paint_stale
from companion.frontends.kivy.kit.layout import BaseScreen, Panel, portrait, short
from companion.frontends.kivy.kit.text import Paragraph, reword
from companion.frontends.kivy.kit.theme import look
from companion.frontends.web import LOOPBACK
from companion.records.settings import Settings

Result = TypeVar("Result")
ESCAPE = 27  # Android's back button arrives as this key too
TOAST_SECONDS = 4
OWN_KEYBOARD = "own_keyboard"


class Shell(Drawn, FloatLayout):
    def __init__(self) -> None:
        super().__init__()
        # Building a screen makes thousands of objects. `app.collect_garbage` runs between taps, long before this would.
        gc.set_threshold(25_000, 10, 2)
        sys.setswitchinterval(0.001)  # or a phone's request waits 5 ms at each of its steps while the screen is busy
        self.settings = Settings()
        self.screens: list[BaseScreen] = []
        self.dialogs = Dialogs(self, self.clear_toast)
        self.taps = Taps()
        self.dice = Random()  # for every match; the demo seeds it
        self.phones_host = LOOPBACK  # only the app itself listens on the network, and never the demo
        self.jobs = 0
        self._hidden: Box | None = None
        self._toast: Panel | None = None
        self._toast_timer = Clock.create_trigger(self.clear_toast, TOAST_SECONDS)
        self._shape, self._fitted = (portrait(), short()), tuple(Window.size)
        self._refit_soon = Clock.create_trigger(self.refit, 0.2)
        self._window_events = {"on_draw": self._paint, "on_keyboard": self._key, "on_resize": self._resized}
        Window.bind(**self._window_events)
        self.apply_settings()

    def apply_settings(self) -> None:
        look.language = chosen_language(self.settings.get("language", ""))
        look.text_scale = min(1.5, max(0.8, self.settings.get("text_scale", 1.0)))
        motion.scheduler.reduced = self.settings.get(motion.REDUCE, False)
        Window.allow_vkeyboard = Window.docked_vkeyboard = self.settings.get(OWN_KEYBOARD, False) and not on_android()
        if Window.allow_vkeyboard:
            from companion.frontends.kivy.kit.field import Keyboard

            Window.set_vkeyboard_class(Keyboard)
        if self.screens:
            self.screen.rebuild()
        for notice in filter(None, (*self.dialogs, self._toast)):
            reword(notice)

    def _paint(self, _window: object) -> None:
        paint_stale()
        if (hidden := drawing.hidden_part()) != self._hidden:
            self._hidden = hidden
            self.redraw()
            paint_stale()

    def draw(self) -> None:
        drawing.draw_backdrop(look.palette, self.box, self._hidden)

    @property
    def screen(self) -> BaseScreen:
        return self.screens[-1]

    def push(self, screen: BaseScreen) -> None:
        self._change(len(self.screens), screen)

    def replace(self, screen: BaseScreen) -> None:
        self._change(len(self.screens) - 1, screen)

    def pop(self) -> None:
        if len(self.screens) > 1:
            self._change(len(self.screens) - 1, None)

    def home(self, then: BaseScreen | None = None) -> None:
        """Closes everything but the first screen, and opens `then` over it."""
        self._change(1, then)

    def leave(self, go: Callable[[], object]) -> None:
        """Goes at once if the open screens can save all that they hold, and else asks."""
        try:
            for screen in self.screens:
                screen.save()
        except NotSaved as refusal:
            loss = _("If you leave now, the play since the last save is lost.")
            buttons = [
                Button(_("Leave anyway"), go, "leave", kind="quiet"),
                Button(_("Stay"), lambda: None, "cancel", kind="quiet"),
                Button(_("Try again"), partial(self.leave, go), "confirm", kind="main"),
            ]
            self.dialogs.open(Dialog(_("Not saved"), Paragraph(refusal.reason), Paragraph(loss), buttons=buttons))
        else:
            go()

    def _change(self, keep: int, new: BaseScreen | None) -> None:
        motion.finish()
        motion.cancel()
        self.dialogs.close_all()
        self.clear_toast()
        if self.screens:
            self.remove_widget(self.screen)
            self.screen.hidden()
        while len(self.screens) > keep:
            self.screens.pop().closed()
        if new is not None:
            new.shell = self
            self.screens.append(new)
        if self.screens:
            top = self.screen
            look.palette = top.palette
            self.redraw()
            self.add_widget(top)
            top.rebuild()
            top.shown()
        # SDL turns this into each system's own request to keep the display on. It ends with the app.
        Window.allow_screensaver = not any(screen.in_game for screen in self.screens)
        if not Window.allow_screensaver:
            from companion.frontends.kivy import sounds  # the first screen makes none

            sounds.prepare(self.settings)

    @property
    def front(self) -> Widget:
        """What can be touched."""
        return self.dialogs[-1] if self.dialogs else self.screen

    def on_touch_down(self, touch: Any) -> bool:
        return not self.taps.admits(touch, self.front) or bool(super().on_touch_down(touch))

    def on_touch_up(self, touch: Any) -> bool:
        if (control := self.taps.lifted(touch, self.front)) and control.action:
            self.attempt(control.action)
        return bool(super().on_touch_up(touch))

    def toast(self, text: Words) -> None:
        """A passing notice. Taps go through it."""
        self.clear_toast()
        palette = look.palette
        self._toast = Panel(Paragraph(text, align="center"), tight=True, fill=palette.ground, edge=palette.bright)
        self._toast.size_hint_x, self._toast.size_hint_max_x = 0.9, dp(560)
        self._toast.pos_hint = {"center_x": 0.5, "top": 0.99}
        self.add_widget(self._toast)
        self._toast_timer()

    def clear_toast(self, *_args: object) -> None:
        self._toast_timer.cancel()
        if self._toast is not None:
            self.remove_widget(self._toast)
            self._toast = None

    def attempt(self, action: Callable[[], object]) -> None:
        """Runs what a player asked for. If it is refused, says why; if the disk refused, offers to try again."""
        try:
            action()
        except Refusal as refusal:
            self.refuse(refusal, action)

    def refuse(self, refusal: Refusal, again: Callable[[], object] | None = None) -> None:
        if isinstance(refusal, NotSaved) and again is not None:
            self.dialogs.confirm(_("Not saved"), refusal.reason, _("Try again"), again)
        else:
            self.dialogs.tell(_("That cannot be done"), refusal.reason)

    def work(
        self,
        job: Callable[[], Result],
        done: Callable[[Result], object],
        failed: Callable[[Refusal], object] | None = None,
    ) -> None:
        """Runs `job` on another thread, then `done` (or `failed`, after an error) back on this one."""

        def run() -> None:
            try:
                self.soon(partial(finish, done, job()))
            except Exception as error:
                self.soon(partial(finish, fail, error))

        def fail(error: Exception) -> None:
            if failed is None and not isinstance(error, Refusal):
                raise error
            (failed or self.refuse)(as_refusal(error))

        def finish(ending: Callable[[Any], object], outcome: object) -> None:
            self.jobs -= 1
            self.attempt(partial(ending, outcome))

        self.jobs += 1
        threading.Thread(target=run, daemon=True).start()

    def soon(self, action: Callable[[], object]) -> None:
        """From any thread: runs the action on the UI thread, even between frames, unless the app has closed."""
        Clock.schedule_once_free(lambda _elapsed: self.attempt(action) if self.screens else None)

    def pause(self) -> None:
        for screen in tuple(self.screens):
            screen.paused()

    def resume(self) -> None:
        for screen in tuple(self.screens):
            screen.resumed()

    def close(self) -> None:
        self._change(0, None)
        Window.unbind(**self._window_events)

    def _key(self, _window: Any, key: int, *_args: object) -> bool:
        if key != ESCAPE:
            return False
        if self.dialogs:
            self.attempt(self.dialogs[-1].on_back)
        elif len(self.screens) > 1:
            self.attempt(self.screen.back)
        else:
            return False
        return True

    def _resized(self, *_args: object) -> None:
        """At once when the tablet is turned, but only at a pause while a window's edge is dragged."""
        self._refit_soon.cancel()
        if (portrait(), short()) == self._shape:
            self._refit_soon()
        else:
            self.refit()

    def refit(self, *_args: object) -> None:
        """Screens share out the room that they find when they are built."""
        if tuple(Window.size) != self._fitted and self.screens:
            self._shape, self._fitted = (portrait(), short()), tuple(Window.size)
            motion.finish()
            self.screen.rebuild()
