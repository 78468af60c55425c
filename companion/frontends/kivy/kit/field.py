"""Typing: a box to type in, and the keyboards. It is imported late, because Kivy's text input is slow to load."""

import ctypes
import sys
import uuid
from collections.abc import Callable
from ctypes import wintypes
from functools import cache, partial
from itertools import accumulate
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.graphics.texture import Texture
from kivy.metrics import dp, sp
from kivy.uix.behaviors import FocusBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.textinput import TextInput
from kivy.uix.widget import Widget

from companion.core.letters import is_emoji, letters
from companion.core.messages import Words, _
from companion.devices.android import on_android
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button, attempt
from companion.frontends.kivy.kit.drawing import Drawn, around, draw_plate
from companion.frontends.kivy.kit.layout import Panel, lay_out, row, sized
from companion.frontends.kivy.kit.text import caret, extent, font_for, lacks_letters, typed_texture, typing_height
from companion.frontends.kivy.kit.theme import BUTTON, CLEAR, TARGET, look, say

_LEAST, _MOST = 0.15, 0.65  # less is a bar of the system's, and more would leave nothing to show
_INPUT_PANE = ("D5120AA3-46BA-44C5-822D-CA8092C1FC72", "5752238B-24F0-495A-82F1-2FD593056796")  # class, interface
_LOCATION = 6  # its place among IFrameworkInputPane's methods


def covered_share() -> float:
    """How much of the window's height the system's keyboard hides. Linux's move the window, and macOS's floats."""
    share = _on_android() if on_android() else _on_windows()
    return min(share, _MOST) if share >= _LEAST else 0


def _on_android() -> float:
    from jnius import autoclass

    view = autoclass("org.kivy.android.PythonActivity").mActivity.getWindow().getDecorView()
    in_sight = autoclass("android.graphics.Rect")()
    view.getWindowVisibleDisplayFrame(in_sight)
    return float(1 - in_sight.bottom / max(1, view.getHeight()))


@cache
def _input_pane() -> Any:
    pane, (kind, interface) = ctypes.c_void_p(), (uuid.UUID(each).bytes_le for each in _INPUT_PANE)
    if sys.platform == "win32":
        ctypes.windll.ole32.CoInitialize(None)
        ctypes.windll.ole32.CoCreateInstance(kind, None, 1, interface, ctypes.byref(pane))
    return pane


def _on_windows() -> float:
    if sys.platform != "win32" or not _input_pane():
        return 0
    keyboard, window, user32 = wintypes.RECT(), wintypes.RECT(), ctypes.windll.user32
    locate = ctypes.WINFUNCTYPE(ctypes.c_long, wintypes.LPRECT)(_LOCATION, "Location")
    if locate(_input_pane(), ctypes.byref(keyboard)) or keyboard.bottom <= keyboard.top:
        return 0
    user32.GetWindowRect(user32.GetActiveWindow(), ctypes.byref(window))
    return (window.bottom - keyboard.top) / max(1, window.bottom - window.top)


class LineEditor(TextInput):
    """Kivy's text input, made to draw, measure and rub out text in any script."""

    def _shown(self, text: str) -> str:
        return self.password_mask * len(text) if self.password else text.replace("\t", " ").replace("\n", " ")

    def _create_line_label(self, text: str, hint: bool = False) -> Texture:
        self._get_line_options()  # which makes the ruler that the rest of TextInput expects
        return typed_texture(text if hint else self._shown(text), int(self.font_size))

    def _get_text_width(self, text: str, *_args: object) -> int:
        shown = self._shown(text)
        return extent(shown, font_for(shown, "plain"), int(self.font_size))

    def _caret(self, row: int, column: int) -> int:
        line = self._lines[row] if row < len(self._lines) else ""
        return caret(self._shown(line), column, int(self.font_size))

    def cursor_offset(self) -> int:
        return self._caret(int(self.cursor_row), int(self.cursor_col))

    def get_cursor_from_xy(self, x: float, y: float) -> tuple[int, int]:
        _column, row = super().get_cursor_from_xy(x, y)
        across = x - self.x - self.padding[0] + self.scroll_x
        stops = [0, *accumulate(map(len, letters(self._lines[row])))]
        if across > self._get_text_width(self._lines[row]) + self.font_size:
            return stops[-1], row  # a tap on the empty part means "go on", whichever way the line runs
        return min(stops, key=lambda stop: abs(self._caret(row, stop) - across)), row

    def _draw_selection(self, pos: Any, size: Any, row: int, start: Any, end: Any, lines: Any, *rest: Any) -> None:
        if start[1] == end[1]:
            rest = (lambda before, *_args: self._caret(row, len(before)), *rest[1:])
        super()._draw_selection(pos, size, row, start, end, lines, *rest)

    def do_backspace(self, from_undo: bool = False, mode: str = "bkspc") -> None:
        """An emoji goes whole. Android's keyboards see to that themselves."""
        last = "".join(letters(self._lines[self.cursor_row][: self.cursor_col])[-1:])
        for _character in range(len(last) if is_emoji(last) and not from_undo and not on_android() else 1):
            super().do_backspace(from_undo, mode)


def covered_by_keyboard() -> float:
    """The pixels at the bottom of the window that lie under our own keyboard or the system's."""
    ours = [each.height for each in Window.children if hasattr(each, "setup_mode")]
    return float(max(*ours, Window.keyboard_height, round(covered_share() * Window.height)))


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
        above = dp(8) if lines else (dp(BUTTON) - typing_height(pixels)) / 2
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
        lacking = not self.input.password and lacks_letters(text)
        self.restyle(edge=self.palette.warning if lacking else self.palette.edge)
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


_LETTERS = ("qwertyuiop", "asdfghjkl'", "zxcvbnm,.-")
_GERMAN = ("qwertzuiop", "asdfghjkl'", "yxcvbnm,.-")
_OTHERS = ("1234567890", "àèéìòùäöüß", "áíóúëçñø/_")
_GAP = 4


class Keyboard(Drawn, BoxLayout):
    """Our on-screen keyboard. Kivy's own lacks Italian's accents, and its Shift needs a second finger.

    The window sets `target`, calls `setup_mode` and listens for these events, as it would with a VKeyboard.
    """

    __events__ = ("on_key_down", "on_key_up", "on_textinput")
    target: Any = None

    def __init__(self) -> None:
        super().__init__(orientation="vertical", spacing=dp(_GAP), padding=dp(2 * _GAP), size_hint_y=None)

    def setup_mode(self) -> None:
        self.palette = look.palette
        self.height, self.pos_hint = dp(4 * TARGET + 7 * _GAP), {"y": 0}
        self._build(others=False, shifted=self._expects_capital())

    def _expects_capital(self) -> bool:
        before = self.target.text[: self.target.cursor_index()]
        return not before or before[-1].isspace()

    def _build(self, others: bool, shifted: bool) -> None:
        def edit(change: Callable[..., object], *arguments: str) -> None:
            change(*arguments)
            if self._expects_capital() != shifted:
                self._build(others, not shifted)

        def letter(small: str) -> Widget:
            shown = small.upper() if shifted and small != "ß" else small
            return Button(shown, partial(write, shown), f"key:{small}", size=theme.LARGE, height=None)

        write, key = partial(edit, self.dispatch, "on_textinput"), partial(Button, kind="quiet", height=None)
        rows = _OTHERS if others else _GERMAN if look.language.code == "de" else _LETTERS
        last_row = (
            key("", partial(self._build, others, not shifted), "key:shift", icon="shift", selected=shifted),
            key("abc" if others else "123 àü", partial(self._build, not others, shifted), "key:others"),
            key(_("Paste"), partial(edit, self.target.paste), "key:paste"),  # for scripts that have no keys here
            sized(key("", partial(write, " "), "key: ", kind="plain", icon="space"), share=3),
            key("", Window.release_all_keyboards, "key:hide", icon="down"),
            key("", partial(edit, self._press, "backspace"), "key:erase", icon="backspace"),
            key("", partial(self._press, "enter"), "key:enter", kind="main", icon="check"),
        )
        self.clear_widgets()
        for keys in rows:
            self.add_widget(row(*map(letter, keys), gap=_GAP))
        self.add_widget(row(*last_row, gap=_GAP))

    def _press(self, key: str) -> None:
        self.dispatch("on_key_down", key, None, [])
        self.dispatch("on_key_up", key, None, [])
        if key == "enter":
            self.setup_mode()

    def draw(self) -> None:
        draw_plate(self.box, self.palette.ground, self.palette.edge)

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        FocusBehavior.ignored_touch.append(touch)  # any other touch takes the focus away
        super().on_touch_down(touch)
        return True

    def on_key_down(self, *_args: object) -> None:
        pass

    on_key_up = on_textinput = on_key_down
