"""An on-screen keyboard for names. Kivy's own lacks Italian's accents, and its Shift needs a second finger."""

from functools import partial
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.behaviors import FocusBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from companion.core.messages import _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.drawing import Drawn, draw_plate
from companion.frontends.kivy.kit.layout import row, sized
from companion.frontends.kivy.kit.theme import TARGET, look

_LETTERS = ("qwertyuiop", "asdfghjkl'", "zxcvbnm,.-")
_GERMAN = ("qwertzuiop", "asdfghjkl'", "yxcvbnm,.-")
_OTHERS = ("1234567890", "àèéìòùäöüß", "áíóúëçñø/_")
_SHIFT = "L 12 4 20 13 15 13 15 19 9 19 9 13 4 13 12 4"
_BACKSPACE = "L 8 6 21 6 21 18 8 18 2 12 8 6; L 11.5 9.5 16.5 14.5; L 16.5 9.5 11.5 14.5"
_SPACE = "L 3 11 3 16 21 16 21 11"
_GAP = 4


class Keyboard(Drawn, BoxLayout):
    """The window sets `target`, calls `setup_mode` and listens for these events, as it would with a VKeyboard."""

    __events__ = ("on_key_down", "on_key_up", "on_textinput")
    target: Any = None

    def __init__(self) -> None:
        super().__init__(orientation="vertical", spacing=dp(_GAP), padding=dp(2 * _GAP), size_hint_y=None)
        self._others = self._shifted = False

    def setup_mode(self) -> None:
        self.palette = look.palette
        self.height = dp(4 * TARGET + 7 * _GAP)
        self._others = False
        self._expect_capital()
        self._build()
        self.pos_hint = {"y": 0}

    def _expect_capital(self) -> None:
        before = self.target.text[: self.target.cursor_index()]
        self._shifted = not before or before[-1].isspace()

    def _build(self) -> None:
        rows = _OTHERS if self._others else _GERMAN if look.language.code == "de" else _LETTERS
        self.clear_widgets()
        for letters in rows:
            self.add_widget(row(*map(self._letter, letters), gap=_GAP))
        others = Button("abc" if self._others else "123 àü", self._turn_page, "key:others", kind="quiet", height=None)
        self.add_widget(
            row(
                Button("", self._shift, "key:shift", kind="quiet", icon=_SHIFT, selected=self._shifted, height=None),
                others,
                Button(_("Paste"), self._paste, "key:paste", kind="quiet", height=None),
                sized(Button("", partial(self._type, " "), "key: ", icon=_SPACE, height=None), share=3),
                Button("", Window.release_all_keyboards, "key:hide", kind="quiet", icon="down", height=None),
                Button("", partial(self._press, "backspace"), "key:erase", kind="quiet", icon=_BACKSPACE, height=None),
                Button("", partial(self._press, "enter"), "key:enter", kind="main", icon="check", height=None),
                gap=_GAP,
            )
        )

    def _letter(self, letter: str) -> Widget:
        shown = letter.upper() if self._shifted and letter != "ß" else letter
        return Button(shown, partial(self._type, shown), f"key:{letter}", size=theme.LARGE, height=None)

    def _shift(self) -> None:
        self._shifted = not self._shifted
        self._build()

    def _turn_page(self) -> None:
        self._others = not self._others
        self._build()

    def _type(self, letter: str) -> None:
        self.dispatch("on_textinput", letter)
        self._follow_text()

    def _paste(self) -> None:
        """The way in for scripts that have no keys here."""
        self.target.paste()
        self._follow_text()

    def _press(self, key: str) -> None:
        self.dispatch("on_key_down", key, None, [])
        self.dispatch("on_key_up", key, None, [])
        if key == "enter":
            self.setup_mode()
        else:
            self._follow_text()

    def _follow_text(self) -> None:
        before = self._shifted
        self._expect_capital()
        if self._shifted != before:
            self._build()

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
