"""The Master Thieves table, however it is played: the bar, the prompt, and where the parts of the exchange stand."""

import math
from functools import cached_property, partial
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.core.messages import Words, _, joined
from companion.devices.dock import sensors
from companion.devices.speech import Voice
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.controls import Button, small_button
from companion.frontends.kivy.kit.layout import (
    Part,
    centred,
    column,
    live,
    only_if,
    portrait,
    reused,
    row,
    short,
    sized,
    split,
)
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import TARGET, look, say
from companion.frontends.kivy.reference import ReferenceScreen
from companion.frontends.kivy.settings import SettingsScreen
from companion.games.thieves import GAME
from companion.games.thieves.exchange.cushions import CLOSE
from companion.games.thieves.exchange.offer import BoxOffer, handling_key
from companion.games.thieves.rules.box import Position
from companion.games.thieves.rules.cards import role_rule
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.screens import choices
from companion.games.thieves.screens.box import VIEW_SETTING, BoxDrawing, sitting
from companion.games.thieves.screens.choices import OfferScreen, icon_of, keys_of
from companion.games.thieves.screens.podium import PodiumScreen
from companion.games.thieves.screens.widgets import Roster, role_order
from companion.games.thieves.views.view import Announced, View
from companion.match.match import Match
from companion.match.seats import CANCEL, Choice, Redo, Undo, Update

SILENT = "voice_off"  # the settings' key

_LINGERS = 8.0  # seconds after the last tap, for which a cushion on the scoreboard stays open
# In dp.
_CHIP_WIDTHS = {"dock": 132, "camera": 140}
_CARD_ROW, _STEP, _UPRIGHT_STEP = 51, 98, 88  # at the least
_TALLEST_BOX, _BELOW_THE_BOX = 470, 403  # eight rows of cards take no less
_menu_button = partial(Button, size=17, height=60)


class PlayScreen(OfferScreen):
    """`aim` is what the camera has just been taught, for a hands-free game."""

    def __init__(self, match: Match[Any, View], aim: Any = None) -> None:
        super().__init__(match)
        self.shared_by = match.seats[1:]
        self.aim = aim
        self.sensors: dict[str, Any] = {}  # each has a `chip` for the bar, a `menu` behind it, and `close`
        self._attached = False

    def changed(self, update: Update[View]) -> None:
        before, after, settings = update.before.draft, update.after.draft, self.shell.settings
        if self.parent is not None:
            self.animator.play(update.before.game, self.view, update.events)
        if after.drawer and after.drawer != before.drawer:
            sounds.play(settings, "drawer")
        if after.cards and after.cards != before.cards:
            sounds.play(settings, "role")
        if told := after.handlings[len(before.handlings) :]:
            self.drawing.handle(told)
        said = [say(event.words).rstrip(".") for event in update.events if isinstance(event, Announced)]
        if said and self._speaks():
            self.voice.say(". ".join(said), look.language.code)
        if after.podium != before.podium:
            self.shell.soon(self._show_podium)

    def choose(self, key: str) -> None:
        asked, card, seen = self.view.question, self.view.sensors.unknown_card, self.offer.cards
        super().choose(key)
        for role, choice in seen.get(asked.player, {}).items() if asked and card is not None else ():
            if choice.key == key and "camera" in self.sensors:
                self.sensors["camera"].learn(card, role)

    def submit(self, move: object, seat: str | None = None) -> None:
        super().submit(move, seat)
        self._linger()

    def _linger(self) -> None:
        """Nobody has to close a cushion of the scoreboard."""

        def close() -> None:
            if self.shell.dialogs:
                self._linger()
            elif CLOSE in self.offer.by_key:
                self.shell.attempt(partial(self.choose, CLOSE))

        if self.offer.players and self.offer.counters:
            motion.after(self, _LINGERS, close)

    def _show_podium(self) -> None:
        if self.match.closed:
            return
        if self.offer.podium and self.shell.screen is self:
            self.shell.push(PodiumScreen(self.view, self.match, partial(self.choose, "correct")))
        while not self.offer.podium and any(isinstance(screen, PodiumScreen) for screen in self.shell.screens):
            self.shell.pop()

    def back(self) -> None:
        if self.offer.tabs and CANCEL in self.offer.by_key:
            self.choose(CANCEL)
        else:
            super().back()

    # Sensors and the voice.

    def shown(self) -> None:
        super().shown()
        if not self._attached:
            self._attach()
        if self.offer.podium:  # the game has ended behind another screen
            self.shell.soon(self._show_podium)

    def _attach(self) -> None:
        """Neither sensor is touched, or even loaded, unless this game uses it."""
        setup, self._attached = self.view.setup, True
        if setup.hands_free and setup.camera:
            from companion.games.thieves.screens.camera.live import LiveCamera

            self.sensors["camera"] = LiveCamera(self)
        try:
            if setup.hands_free and (settings := sensors.load_settings()).on:
                from companion.games.thieves.screens.dock import LiveDock

                self.sensors["dock"] = LiveDock(self, settings)
        except Refusal as refusal:
            self.shell.toast(refusal.reason)
        self.update()

    def release_devices(self) -> None:
        while self.sensors:
            self.sensors.popitem()[1].close()
        self._attached = False

    def paused(self) -> None:
        """The dock goes on listening, so that nothing is missed behind another app."""
        if camera := self.sensors.get("camera"):
            camera.pause()

    def resumed(self) -> None:
        if camera := self.sensors.get("camera"):
            camera.resume()

    def closed(self) -> None:
        self.release_devices()
        self.voice.stop_speaking()
        super().closed()

    @cached_property
    def voice(self) -> Voice:
        return Voice()

    def _speaks(self) -> bool:
        return not (self.shell.settings.get(SILENT, False) or self.shell.settings.get(sounds.MUTE, False))

    def _switch_voice(self) -> None:
        speaks = self._speaks()
        self.shell.settings.remember(SILENT, speaks)
        if speaks:
            self.voice.stop_speaking()
        else:
            self.shell.settings.remember(sounds.MUTE, False)

    # The bar and the prompt.

    def title(self) -> Words:
        return self.view.caption

    def bar(self) -> Widget:
        def menu(counting: bool) -> Widget:
            if counting:
                return small_button(_("Phones"), self.phones.open, "phones", "phone")
            return small_button("", self._menu, "menu", "menu")

        def redo() -> Widget:
            return small_button("", bring_back, "redo", "redo", repeats=True, when=lambda: self.seen.redo)

        def follow(button: Button) -> None:
            button.set(text=(named and self.seen.undo) or _("Undo"), action=take_back if self.seen.undo else None)

        # What a camera has entered is named, since nobody has tapped it.
        named = self.view.setup.hands_free and Window.width >= dp(760)
        take_back, bring_back = partial(self.submit, Undo()), partial(self.submit, Redo())
        undo = Button(_("Undo"), None, "undo", icon="undo", fit=not named, size=18 - named, height=TARGET, repeats=True)
        return row(
            small_button("", self.back, "back", "back", kind="quiet"),
            Text(self.title, theme.LARGE + 2, self.palette.bright, "display", "left"),
            *(Part(partial(self.sensors.get, key), partial(_chip, key)) for key in _CHIP_WIDTHS),
            # On this side, its coming does not move Undo from under a finger.
            only_if(lambda: self.view.rewound or self.seen.redo, redo),
            live(sized(undo, width=300 - 60 * portrait()) if named else undo, follow),
            Part(lambda: self.view.stage is Stage.COUNT, menu),
            height=TARGET,
            gap=8,
        )

    def _offer_menu(self, title: Words, own: list[Button], offered: tuple[Choice, ...], note: Words = "") -> None:
        buttons = [_menu_button(each.label, self.action(each), each.key, icon=icon_of(each)) for each in offered]
        self.shell.dialogs.choose(title, [*own, *buttons], note, columns=2)

    def _menu(self) -> None:
        def turn_drawing() -> None:
            self.shell.settings.remember(VIEW_SETTING, (self.turns + 1) % 4)
            self.update()

        own = [
            _menu_button(_("Rules"), lambda: self.shell.push(ReferenceScreen(GAME)), "rules", icon="book"),
            _menu_button(_("Settings"), lambda: self.shell.push(SettingsScreen()), "settings", icon="settings"),
            _menu_button(_("Play on phones"), self.phones.open, "phones", icon="phone"),
        ]
        if self.view.has_box:
            own.append(_menu_button(_("Turn the drawing of the box"), turn_drawing, "turn-view", icon="clockwise"))
        if self.view.setup.hands_free and self.voice.available:
            label = _("Switch the voice off") if self._speaks() else _("Switch the voice on")
            own.append(_menu_button(label, self._switch_voice, "voice", icon="sound"))
        self._offer_menu(_("This game"), own, self.offer.menu)

    def body(self) -> Widget:
        def told() -> tuple[Words, bool]:
            offer = self.offer
            return joined([*offer.warnings, *offer.story]) or offer.hint, bool(offer.warnings)

        def story(said: tuple[Words, bool]) -> Widget:
            colour = self.palette.warning if said[1] else self.palette.bright
            return Text(said[0], theme.BODY + 1 + large, colour, align="left")

        large = 4 * self.view.setup.hands_free  # to be read from across the table
        prompt = Text(lambda: self.offer.prompt, theme.HEADLINE + 2 + large, face="bold", align="left")
        beside = Part(lambda: (keys_of(self.offer.beside), not self.offer.corrections, self.offer.photos), self._beside)
        if portrait():
            head = column(sized(prompt, height=76), row(Part(told, story), beside, height=84), gap=0, tight=True)
        else:
            head = row(column(prompt, Part(told, story), gap=0), beside, height=84 if short() else 104)
        return column(head, Part(self._shape, lambda _shape: self._middle()), gap=6)

    def _beside(self, _keys: object) -> Widget | None:
        def mend() -> None:
            role = self.view.role
            rule = role_rule(role) if role else _("The table is always right. Tell the app what differs.")
            self._offer_menu(_("What happened at the table?"), [], self.offer.corrections, rule)

        offer = self.offer
        buttons = [Button(_("That’s not what happened"), mend, "mend", kind="quiet")] if offer.corrections else []
        buttons += [*map(self.photo_button, offer.photos[1:]), *map(self.button, keys_of(offer.beside))]
        for button in buttons:
            sized(button, width=200, height=60).font_size = theme.SMALL + 1
        return sized(row(*buttons), width=(200 + theme.GAP) * len(buttons) - theme.GAP) if buttons else None

    # The middle.

    def _shape(self) -> object:
        """The middle's widgets last while this stays the same."""
        offer = self.offer
        beside = [] if offer.tabs else [len(offer.cards) > 1] if offer.players else [offer.cards, offer.order]
        parts = [*map(bool, (offer.players, offer.box, *beside))]
        return parts, len(offer.tabs), [*offer.cushions], len(self.view.seated), self.turns, self.view.over

    def _middle(self) -> Widget:
        offer = self.offer
        if offer.tabs:
            return choices.sheet(self)
        if offer.players:
            return self._with_scoreboard(Part(lambda: bool(self.offer.order), self._order_or_panel))
        if offer.order:
            return column(self._order_or_panel(True), choices.button_row(self), gap=6)
        if offer.box and offer.cards:
            return self._box_and_cards()
        if offer.box:
            return _beside_box(self._box(), column(choices.handlings(self), choices.panel(self), gap=6), self._roster())
        rest = choices.cards(self) if offer.cards else choices.panel(self)
        if offer.cushions or not (self.view.setup.keeps_cushions or self.view.over):
            return rest
        if portrait():
            return column(rest, sized(self._roster(3), height=72 * math.ceil((len(self.view.players) + 1) / 3)))
        return row(rest, self._roster())

    def _order_or_panel(self, order: bool) -> Widget:
        if not order:
            return choices.panel(self)
        return Part(lambda: (self.offer.order, self.view.actor), lambda shown: role_order(*shown, self.animator))

    def _roster(self, columns: int = 1) -> Widget:
        roster = live(Roster(self.view, columns, self.animator), lambda it: it.restyle(view=self.view))
        return roster if columns > 1 else sized(roster, width=_flank_width())

    def _box(self) -> BoxDrawing:
        def tapped(drawer: Position) -> None:
            if self.offer.box and (choice := self.offer.box.drawers.get(drawer)):
                self.choose(choice.key)

        def swiped(line: Line | None) -> None:
            if line is None:
                self.shell.toast(_("That swipe was not clear. Go along a level to twist, or across the lid to flip."))
            else:
                self.choose(f"swipe:{handling_key(line)}")

        def follow(box: BoxDrawing) -> None:
            shown = self.offer.box or BoxOffer()
            box.names, box.lit, box.arrows, box.opened = sitting(self.view), shown.lit, shown.arrows, shown.opened
            box.on_drawer, box.on_handle = tapped, swiped if shown.swipes else None
            box.redraw()

        self.drawing.turns = self.turns
        return live(reused(self.drawing), follow)

    def _box_and_cards(self) -> Widget:
        """The last player's twist and flip can still be entered. Their place is kept, or the cards would jump."""
        box, room = self._box(), _height_of_middle() - (_box_height() + 6) * portrait()
        if room >= _CARD_ROW * len(self.view.seated) + _STEP + 6:
            step = sized(column(choices.handlings(self, 6)), height=_STEP)
            rest = column(step, choices.cards(self, scored=not portrait()), gap=6)
            return _beside_box(box, rest, self._roster() if portrait() else None)
        if portrait():
            return _beside_box(box, choices.cards(self, scored=True), centred(choices.handlings(self, 2)))
        step = sized(centred(choices.handlings(self, 1)), width=_UPRIGHT_STEP)
        return _beside_box(box, row(step, choices.cards(self, scored=True), gap=4))

    def _with_scoreboard(self, rest: Widget) -> Widget:
        if len(self.offer.cards) > 1:  # everybody's, to be tapped
            if len(self.offer.cards) > 5:  # beside the scoreboard they would be tiny
                return rest
            rest = sized(column(rest), share=1.7)
        rows = choices.scoreboard(self)
        board = centred(column(*rows, gap=0 if short() or portrait() else 4), height=104 * len(rows))
        return split(rest, sized(board, height=min(96 * len(rows), TARGET * 9)) if portrait() else board)


def _chip(key: str, sensor: Any) -> Widget | None:
    def follow(chip: Button) -> None:
        text, icon, kind = sensor.chip()
        chip.set(text="" if narrow else text, icon=icon, kind=kind)

    if sensor is None:
        return None
    narrow, chip = Window.width < dp(900), Button("", sensor.menu, key, size=theme.SMALL, height=TARGET)
    return sized(live(chip, follow), width=TARGET if narrow else _CHIP_WIDTHS[key])


# The box's room is the same at every stage, for any number of players.


def _height_of_middle() -> float:
    return float(Window.height / dp(1)) - (256 if portrait() else 154 if short() else 200)


def _box_height() -> float:
    """On a tall screen."""
    return min(_TALLEST_BOX, _height_of_middle() - _BELOW_THE_BOX)


def _flank_width() -> float:
    narrow = short() or Window.width < dp(760 if portrait() else 1200)
    return 240 if narrow and portrait() else 256 if narrow else 310


def _beside_box(box: Widget, rest: Widget, flank: Widget | None = None) -> Widget:
    """On a tall screen the `flank` stands beside the box, and the `rest` below both."""
    if not portrait():
        return row(sized(box, width=392 if short() or Window.width < dp(1200) else 520), rest, flank)
    return column(row(box, sized(flank or Widget(), width=_flank_width()), height=_box_height()), rest, gap=6)
