"""Questions and notices that stand in front of a screen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.anchorlayout import AnchorLayout
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button, attempt
from companion.frontends.kivy.kit.drawing import Drawn, draw_box
from companion.frontends.kivy.kit.layout import Panel, grid, row, scroll
from companion.frontends.kivy.kit.text import Paragraph, heading
from companion.frontends.kivy.kit.theme import BUTTON, look


class Dialog(Drawn, AnchorLayout):
    """A title, content that scrolls if it must, and a row of buttons. Children need heights of their own.

    Any of its `buttons` closes it before acting. Wrap the action of a button in the content with `Dialogs.closing`.
    Neither a tap outside nor Back closes one that is `firm`.
    """

    def __init__(
        self,
        title: Words,
        *content: Widget | None,
        buttons: Sequence[Button] = (),
        footer: Widget | None = None,
        width: float = 620,
        firm: bool = False,
    ) -> None:
        super().__init__()
        self.title = title
        self._covered = 0.0
        self.on_close: Action = lambda: None
        self.on_outside: Action = (lambda: None) if firm else self.close
        self.on_back = self.on_outside
        for button in buttons:
            button.action = button.action and partial(self._close_then, button.action)
        self._heading, self._page = heading(title, theme.LARGE + 4, "center"), scroll(*content)
        parts = self._heading, self._page, row(*buttons, height=BUTTON) if buttons else footer
        self._card = Panel(*parts, pad=20, gap=14, tight=True, fill=self.palette.panel, edge=self.palette.edge)
        self._card.size_hint_x, self._card.size_hint_max_x, self._page.size_hint_y = 0.96, dp(width), None
        self.add_widget(self._card)
        for part in (self, self._heading, self._page.children[0]):
            part.fbind("height", self._limit)

    def _limit(self, *_args: object) -> None:
        room = Window.height - self._heading.height - dp(150) - self._covered
        self._page.height = min(self._page.children[0].height, room)

    def make_room(self, covered: float) -> None:
        """Keeps above a keyboard that covers so many pixels."""
        self._covered = self.padding[3] = covered
        self._limit()

    def draw(self) -> None:
        draw_box(self.box, (0, 0, 0, 0.72))

    def close(self) -> None:
        if (shell := self.parent) is not None:
            shell.dialogs.remove(self)
            shell.remove_widget(self)
            Window.release_all_keyboards()
            self.on_close()

    def _close_then(self, action: Action) -> None:
        self.close()
        action()

    def on_touch_down(self, touch: Any) -> bool:
        if self._card.collide_point(*touch.pos):
            super().on_touch_down(touch)
        else:
            attempt(self, self.on_outside)
        return True


def cancel_button(text: Words = "") -> Button:
    return Button(text or _("Cancel"), lambda: None, "cancel", kind="quiet")


def ok_button(text: Words = "") -> Button:
    return Button(text or _("OK"), lambda: None, "ok", kind="main")


class Dialogs(list[Dialog]):
    """Those that are open, the one in front last."""

    def __init__(self, root: Widget, opening: Action) -> None:
        self._root, self._opening = root, opening

    def open(self, dialog: Dialog) -> Dialog:
        self._opening()
        Window.release_all_keyboards()
        self.append(dialog)
        self._root.add_widget(dialog)
        return dialog

    def close_all(self) -> None:
        while self:
            self[-1].close()

    def closing(self, action: Action) -> Action:
        """The same action, after closing the dialog in front."""

        def run() -> None:
            self[-1].close()
            attempt(self._root, action)

        return run

    def tell(self, title: Words, text: Words) -> Dialog:
        return self.open(Dialog(title, Paragraph(text, align="center"), buttons=[ok_button()]))

    def confirm(self, title: Words, text: Words, yes: Words, action: Action) -> Dialog:
        buttons = [cancel_button(), Button(yes, action, "confirm", kind="main")]
        return self.open(Dialog(title, Paragraph(text, align="center"), buttons=buttons))

    def choose(self, title: Words, options: Sequence[Button], text: Words = "", columns: int = 1) -> Dialog:
        """A menu. Each of its buttons closes it."""
        for option in options:
            option.action = option.action and self.closing(option.action)
        height = max((option.height for option in options), default=0) / dp(1)
        note = Paragraph(text, colour=look.palette.muted, align="center") if text else None
        menu, width = grid(options, columns, height), 620 if columns == 1 else 780
        return self.open(Dialog(title, note, menu, buttons=[cancel_button()], width=width))

    def ask_text(self, title: Words, text: str, hint: Words, done: Callable[[str], object]) -> Dialog:
        """If `done` raises a Refusal, the dialog stays, with what was typed."""
        from companion.frontends.kivy.kit.field import Field

        def finish(value: str) -> None:
            done(value)
            dialog.close()

        field = Field(text, hint, "text", enter=finish)
        dialog = self.for_typing(title, field, accept=lambda: finish(field.text))
        field.input.focus = True
        return dialog

    def for_typing(self, title: Words, *content: Widget | None, accept: Action, remove: Action | None = None) -> Dialog:
        """Only Cancel drops what was typed: a refusal leaves it there, and a tap outside is as good as OK."""

        def tapped_outside() -> None:
            typed = any(getattr(each, "edited", False) and each.text.strip() for each in dialog.walk(restrict=True))
            (accept if typed else dialog.close)()

        buttons = row(
            Button(_("Cancel"), lambda: dialog.close(), "cancel", kind="quiet"),
            Button(_("Remove"), remove, "remove", icon="trash") if remove else None,
            Button(_("OK"), accept, "ok", kind="main"),
            height=BUTTON,
        )
        dialog: Dialog = Dialog(title, *content, footer=buttons)
        dialog.anchor_y, dialog.padding[1] = "top", dp(16)  # so that it stays put when a keyboard comes or goes
        dialog.on_outside = tapped_outside
        return self.open(dialog)
