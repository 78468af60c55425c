"""Small things that several of Fuga's screens use."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.uix.widget import Widget

from companion.core.errors import Illegal
from companion.core.messages import Words, _
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.layout import column, grid, row, sized
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON, HEADLINE, LARGE, NOIR, SMALL, TARGET
from companion.frontends.kivy.shell import Shell
from companion.games.fuga.seating import PIN_DIGITS

Suggest = Callable[[str], Sequence[str]]
Take = Callable[[str], object]
BESIDE_NAME = 172  # dp high: the field and two rows of names


def heading(text: Words) -> Widget:
    return Paragraph(text, LARGE, NOIR.text, "display")


def icon_button(key: str, icon: str, action: Action | None, repeats: bool = False) -> Button:
    return Button("", action, key, kind="quiet", icon=icon, repeats=repeats, height=TARGET)


def closing_button(text: Words = "") -> Button:
    return Button(text or _("Close"), lambda: None, "ok", kind="main")


def small_type(choice: Widget) -> Widget:
    for button in choice.children:
        button.font_size = SMALL + 1
    return choice


def pin_pad(entered: Take) -> Widget:
    """Shows only how many digits are typed, or why `entered` refused them."""
    typed, dots = "", sized(Text("", HEADLINE, face="bold"), height=44)

    def press(digit: str) -> None:
        nonlocal typed
        pin = typed + digit if digit else typed[:-1]
        typed = pin if len(pin) < PIN_DIGITS else ""
        dots.set("• " * len(typed))
        try:
            if len(pin) == PIN_DIGITS:
                entered(pin)
        except Illegal as refusal:
            dots.set(refusal.reason)

    keys = [Button(key, partial(press, key), f"digit:{key}", size=HEADLINE, repeats=True) for key in "1234567890"]
    rub = Button(_("Delete"), partial(press, ""), "digit:rub", repeats=True)
    pad = grid([*keys[:9], Widget(), keys[9], rub], 3, BUTTON)
    return column(dots, sized(pad, width=330), tight=True)


def ask_pin(shell: Shell, title: Words, entered: Take) -> None:
    shell.dialogs.open(Dialog(title, pin_pad(entered), buttons=[cancel_button()], width=460))


def ask_name(
    shell: Shell, title: Words, old: str, known: Suggest, take: Take, remove: Action | None, *beside: Widget
) -> None:
    """The names that are `known` for what has been typed are a tap away. The screen is updated afterwards."""
    from companion.frontends.kivy.kit.field import Field

    def finish(change: Action) -> None:
        change()
        dialog.close()
        shell.screen.update()

    def suggest(typed: str) -> None:
        suggestions.clear_widgets()
        for name in known(typed)[:6]:
            suggestions.add_widget(Button(name, partial(finish, partial(take, name)), f"known:{name}", height=TARGET))

    suggestions = grid((), 3, TARGET, gap=6)
    suggest(old)
    entry = Field(old, _("Name"), "text", change=suggest, enter=lambda name: finish(partial(take, name)))
    # Side by side, both stay in sight above a keyboard.
    content = [row(*beside, column(entry, suggestions, Widget(), gap=6), height=BESIDE_NAME)] if beside else []
    dialog: Dialog = shell.dialogs.for_typing(
        title,
        *(content or (entry, suggestions)),
        accept=lambda: finish(partial(take, entry.text)),
        remove=remove and partial(finish, remove),
    )
    entry.input.focus = not 0 < len(known("")) <= 6  # no keyboard while every known name is a tap away
