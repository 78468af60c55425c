"""Widgets that several of Fuga's screens use."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ParamSpec

from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from companion.core.errors import Illegal
from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy.kit.art import picture
from companion.frontends.kivy.kit.controls import Action, Button, Tappable, Value, attempt, segments
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.drawing import Box, Drawn, Solid, draw_box, draw_plate, inset, outside, unblended
from companion.frontends.kivy.kit.layout import column, grid, portrait, row, short, sized
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text, draw_text
from companion.frontends.kivy.kit.theme import BUTTON, HEADLINE, LARGE, NOIR, SMALL, TARGET, WHITE, say
from companion.frontends.kivy.shell import Shell
from companion.games.fuga import GAME
from companion.games.fuga.rules.naming import COLOUR_NAMES, pawn_name
from companion.games.fuga.rules.pieces import Colour as RoadColour
from companion.games.fuga.rules.pieces import Pawn
from companion.games.fuga.screens import graphics
from companion.games.fuga.seating import PIN_DIGITS

Given = ParamSpec("Given")
Suggest = Callable[[str], Sequence[str]]
Take = Callable[[str], object]
BESIDE_NAME = 172  # dp high: the field and two rows of names


class NoirScreen(Screen):
    palette = NOIR

    def updating(self, action: Callable[Given, object]) -> Callable[Given, None]:
        """The same action, followed by an update of the screen."""

        def run(*given: Given.args, **named: Given.kwargs) -> None:
            action(*given, **named)
            self.update()

        return run


def heading(text: Words) -> Widget:
    return Paragraph(text, LARGE, NOIR.text, "display")


def icon_button(key: str, icon: str, action: Action | None, **looks: Any) -> Button:
    return Button("", action, key, kind="quiet", icon=icon, height=TARGET, **looks)


def small_segments(options: Mapping[Value, Words], value: Value, change: Callable[[Value], object], key: str) -> Widget:
    choice = segments(options, value, change, key)
    for button in choice.children:
        button.font_size = SMALL + 1
    return choice


def pin_pad(entered: Take) -> Widget:
    """Shows only how many digits are typed, or why `entered` refused them."""
    typed, dots = "", sized(Text("", HEADLINE, face="bold"), height=44)

    def enter(pin: str) -> None:
        try:
            entered(pin)
        except Illegal as refusal:
            dots.set(refusal.reason)

    def press(digit: str) -> None:
        nonlocal typed
        pin = typed + digit if digit else typed[:-1]
        typed = pin if len(pin) < PIN_DIGITS else ""
        dots.set("• " * len(typed))
        if len(pin) == PIN_DIGITS:
            attempt(dots, partial(enter, pin))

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


class ComicPage(Solid, BoxLayout):
    """A framed panel that fills the screen, with a column of content over it."""

    def __init__(self, *children: Widget | None, alarm: bool = False) -> None:
        super().__init__()
        self.alarm = alarm
        self.add_widget(column(*children, pad=16 if short() else 30, gap=12))

    def covers(self) -> Box:
        return inset(self.box, 3)

    def draw(self) -> None:
        for side in outside(self.box, self.covers()):
            draw_box(side, NOIR.text)
        shape, mood = "tall" if portrait() else "wide", "alarm" if self.alarm else "calm"
        with unblended():
            draw_box(self.covers(), WHITE, picture(f"skyline-{shape}-{mood}"))


class Rooftops(Drawn):
    """The cover's picture, wherever a layout has room to spare."""

    def draw(self) -> None:
        art = picture(GAME.name)
        scale = min(1, self.width / art.width, self.height / art.height)
        if scale > 0.3:
            draw_box((self.center_x - scale * art.width / 2, self.y, scale * art.width, scale * art.height), WHITE, art)


def _draw_road(colour: RoadColour, left: float, right: float, y: float, width: float = 5) -> None:
    ink, pattern, weight = graphics.ROADS[colour]
    graphics.lines([((left, y), (right, y))], ink, pattern, dp(width) * weight)


class PawnChip(Tappable):
    """A pawn to choose, with a bar for each action that it has `left`."""

    def __init__(self, pawn: Pawn, action: Action | None, selected: bool, left: int = 0, hidden: bool = False) -> None:
        super().__init__(action, f"pawn:{pawn}")
        self.pawn, self.text, self.selected, self.left, self.hidden = pawn, say(pawn_name(pawn)), selected, left, hidden

    def draw(self) -> None:
        ink = self.draw_face("plain", self.selected)
        side = min(dp(46), self.width - dp(4), self.height - dp(12))
        middle = self.center_x, self.center_y + dp(4) * bool(self.left)
        graphics.draw_pawn(self.pawn, middle, side, self.hidden, self.action is None)
        left = self.center_x - dp(9 * self.left - 1.5)
        graphics.plates([(left + dp(18 * bar), self.y + dp(4), dp(15), dp(3)) for bar in range(self.left)], ink)


class RoadButton(Tappable):
    def __init__(self, colour: RoadColour, action: Action | None, selected: bool) -> None:
        super().__init__(action, f"road:{colour}")
        self.colour, self.selected, self.text = colour, selected, say(COLOUR_NAMES[colour])

    def draw(self) -> None:
        palette = self.palette
        fill, edge = (palette.raised, palette.text) if self.selected else (palette.ground, palette.edge)
        draw_plate(self.box, fill, edge, line=3 if self.selected else 1)
        box = self.x + dp(4), self.center_y - dp(4), self.width - dp(8), dp(24)
        draw_text(self.text, box, SMALL + 1, face="bold", owner=self)
        _draw_road(self.colour, self.x + dp(12), self.right - dp(12), self.center_y - dp(12))


class RoadKey(Drawn):
    """How far each road goes."""

    def __init__(self, reach: Mapping[RoadColour, int]) -> None:
        super().__init__(size_hint_y=None, height=dp(20))
        self.reach = reach

    def draw(self) -> None:
        width = self.width / len(RoadColour)
        for index, colour in enumerate(RoadColour):
            left, steps = self.x + index * width, self.reach[colour]
            _draw_road(colour, left, left + dp(31), self.center_y, 4)
            words = ngettext("{count} step", "{count} steps", steps).format(count=steps)
            box = left + dp(35), self.y, width - dp(36), self.height
            draw_text(words, box, 14, self.palette.muted, align="left", owner=self)
