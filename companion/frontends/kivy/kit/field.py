"""A box to type in. It has a module of its own because Kivy's text input is slow to load."""

from collections.abc import Callable
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.metrics import dp, sp
from kivy.uix.scrollview import ScrollView

from companion.core.messages import Words, _
from companion.devices import keyboards
from companion.frontends.kivy.kit import theme, typeface
from companion.frontends.kivy.kit.controls import attempt
from companion.frontends.kivy.kit.layout import Panel, around, lay_out, sized
from companion.frontends.kivy.kit.line_editor import LineEditor
from companion.frontends.kivy.kit.theme import BUTTON, CLEAR, look, say


def covered_by_keyboard() -> float:
    """The pixels at the bottom of the window that lie under our own keyboard or the system's."""
    ours = [each.height for each in Window.children if hasattr(each, "setup_mode")]
    return float(max(*ours, Window.keyboard_height, round(keyboards.covered_share() * Window.height)))


class Field(Panel):
    """`change` gets the text at each keystroke, and `enter` when Enter is pressed. With `lines` it fills its place."""

    repeats = True  # a double tap selects a word

    def __init__(
        self,
        text: str,
        hint: Words,
        key: str,
        change: Callable[[str], object] | None = None,
        enter: Callable[[str], object] | None = None,
        lines: bool = False,
        secret: bool = False,
    ) -> None:
        palette = look.palette
        pixels = round(sp(theme.BODY + 2) * min(look.text_scale, 1.3))
        above = dp(8) if lines else (dp(BUTTON) - typeface.typing_height(pixels)) / 2
        self.key, self._enter, self._at_first = key, enter, text
        self.input = LineEditor(
            text=text,
            hint_text=say(hint),
            multiline=lines,
            password=secret,
            write_tab=False,
            input_type="text",  # without it, Android's keyboards offer no emoji and compose no Chinese
            text_validate_unfocus=False,
            font_size=pixels,
            background_color=CLEAR,
            foreground_color=palette.text,
            hint_text_color=palette.muted,
            cursor_color=palette.bright,
            padding=(dp(12), above, dp(12), above if lines else 0),
        )
        super().__init__(self.input, pad=0, fill=palette.ground, edge=palette.edge)
        if not lines:
            sized(self, height=BUTTON)
        if change is not None:
            self.input.bind(text=lambda _input, value: change(value))
        self._holder: Any = None
        self._covered = 0.0
        # No system says when its keyboard has moved.
        self._watch = Clock.create_trigger(self.keep_clear, 0.1, interval=True)
        self._come_into_view = Clock.create_trigger(self._scroll_here)
        self.input.bind(on_text_validate=self._entered, focus=self._focused, text=self._typed)

    @property
    def text(self) -> str:  # type: ignore[override]
        return str(self.input.text)

    @property
    def edited(self) -> bool:
        return self.text != self._at_first

    def _typed(self, _input: LineEditor, text: str) -> None:
        self._come_into_view()
        lacking = not self.input.password and typeface.lacks_letters(text)
        if (edge := self.palette.warning if lacking else self.palette.edge) != self.edge:
            self.edge = edge
            self.redraw()
        if lacking and (shell := around(self, lambda each: hasattr(each, "toast"))):
            shell.toast(_("This device has no font for some of these letters, and will show them as boxes."))

    def _focused(self, _input: LineEditor, focus: bool) -> None:
        if focus:
            self._watch()
            Clock.schedule_once(self.keep_clear)
        else:
            self._watch.cancel()
            self.keep_clear()

    def keep_clear(self, *_args: object) -> None:
        """Has the screen or dialog that holds it make room for the keyboard, or take the room back."""
        if self.input.focus:
            self._holder = around(self, lambda each: hasattr(each, "make_room"))
        covered = covered_by_keyboard() if self.input.focus else 0
        if self._holder is not None and covered != self._covered:
            self._covered = covered
            self._holder.make_room(covered)
            lay_out(self._holder)
            self._come_into_view()

    def _scroll_here(self, _elapsed: float) -> None:
        page = around(self, lambda each: isinstance(each, ScrollView))
        if self.input.focus and page is not None and page.children[0].height > page.height:
            page.scroll_to(self, padding=0, animate=False)

    def _entered(self, _input: LineEditor) -> None:
        if (enter := self._enter) is not None:
            attempt(self, lambda: enter(self.text))
