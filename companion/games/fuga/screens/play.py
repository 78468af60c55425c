"""The one screen of a game in progress. The curtain says which of its faces shows."""

from functools import partial
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.devices.speech import Voice
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.controls import Button, Switch
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.drawing import Drawn, draw_icon, draw_plate, inset, largest_in
from companion.frontends.kivy.kit.layout import Part, column, kept, live, portrait, row, sized
from companion.frontends.kivy.kit.screen import GameScreen
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import NOIR, TARGET, look, say
from companion.frontends.kivy.settings import SettingsScreen
from companion.games.fuga import GAME, maps
from companion.games.fuga.exchange import CLOSE_TOOL, NEW_PLACE
from companion.games.fuga.rules import sentences
from companion.games.fuga.rules.naming import map_name
from companion.games.fuga.rules.pieces import Event, Side
from companion.games.fuga.screens import comic, effects, status
from companion.games.fuga.screens.curtain import Curtain, CurtainStage, QuestionPanel
from companion.games.fuga.screens.ending import LiveEnding, Rematch
from companion.games.fuga.screens.panel import SeatPanel
from companion.games.fuga.screens.widgets import ask_pin, icon_button
from companion.games.fuga.seats import AgreeWithPin, Command, FugaView, Gesture, Pin, Undone
from companion.match.match import Match
from companion.match.seats import CANCEL, TABLE, Redo, Seat, Undo, Update

_SILENT = "voice_off"  # the settings' key, which all games share
_ICONS = {"correct": "edit", "finish": "check", "concede": "close"}


class Banner(Drawn):
    """Who acts and what they may do. It is red while the criminals' view is open."""

    private = False

    def draw(self) -> None:
        x, y, width, height = self.box
        if self.private:
            draw_plate(self.box, NOIR.accent)
            draw_icon("lock", x + dp(22), self.center_y, dp(26), NOIR.on_accent)
            x, width = x + dp(44), width - dp(50)
        soft = NOIR.on_accent if self.private else NOIR.bright
        draw_text(self.detail, (x, y + height - dp(18), width, dp(17)), 14, soft, "bold", "left")
        draw_text(self.text, (x, y, width, height - dp(17)), theme.HEADLINE, NOIR.text, "display", "left", self)


class PlayScreen(GameScreen[FugaView]):
    palette = NOIR

    def __init__(self, match: Match[Any, FugaView], rematch: Rematch) -> None:
        view = match.view(TABLE).game
        super().__init__(match, Side.CRIMINALS if set(view.public.setup.computer) == {Side.POLICE} else Side.POLICE)
        self._rematch, self.curtain = rematch, Curtain(self)
        self.shared_by = tuple(Side) if self.curtain.in_use else ()
        self._ending: LiveEnding | None = None
        saved = maps.load(view.seating.board)
        self._panels: dict[Seat, SeatPanel] = {}
        for side in self.shared_by or [self.seen.seat]:
            self._panels[side] = SeatPanel(self, self.curtain, match.view(side), saved.picture if saved else None)
            match.watch(side, self._panels[side].changed)
        self._voice = Voice()
        self._cutouts = self._panels[self.seen.seat].cutouts
        match.watch(TABLE, self._sound)
        self.sit(self.seen.seat)  # so that the screen hears of a change after its panels

    @property
    def panel(self) -> SeatPanel | None:
        """The seat's panel, or None while something covers the game."""
        showing = self.curtain.stage in (CurtainStage.PUBLIC, CurtainStage.SECRET) and not self.view.public.over
        return self._panels[self.seen.seat] if showing and not self.seen.consent else None

    def _sound(self, update: Update[FugaView]) -> None:
        """Plays and says the table's update, since everybody hears it."""
        for name, delay in effects.sounds_of(update.events, update.after.game):
            sounds.play(self.shell.settings, name, delay)
        said = sentences.spoken([event for event in update.events if isinstance(event, Event)], self.view.public)
        if said and self._speaks():
            self._voice.say(say(said), look.language.code)

    def _speaks(self) -> bool:
        return not (self.shell.settings.get(_SILENT, False) or self.shell.settings.get(sounds.MUTE, False))

    def _switch_voice(self, on: bool) -> None:
        self.shell.settings.remember(_SILENT, not on)
        if on:
            self.shell.settings.remember(sounds.MUTE, False)
        else:
            self._voice.stop_speaking()

    def changed(self, update: Update[FugaView]) -> None:
        self.curtain.changed(update)
        if self.seen.consent:
            self.shell.clear_toast()
        waiting = self.seen.consent.waiting if self.seen.consent else ()
        if update.before.consent and update.before.game.pin is Pin.ASKED and Side.CRIMINALS not in waiting:
            self.shell.dialogs.close_all()  # the PIN pad, however the question was answered
        self._follow_ending(comic.top_highlight(update.events, self.view))
        step = update.before.consent.label if update.before.consent else update.before.undo
        if step and any(isinstance(event, Undone) for event in update.events):
            self.shell.toast(_("Undone: {step}").format(step=step))

    def _follow_ending(self, last: comic.Highlight | None = None) -> None:
        """The ending lies over this screen while the game is over and nobody is being asked to take that back."""
        shell, over = self.shell, self.view.public.over and not self.seen.consent
        while not over and self._ending in shell.screens:
            shell.pop()
        if over and shell.screen is self:
            ending = self._ending = LiveEnding(self, self._rematch)
            shell.push(ending)
            if last:
                room = 0, ending.height * 0.4, ending.width, ending.height * 0.6
                comic.flash(ending, last, lambda: largest_in(inset(room, dp(24)), comic.SHAPE))
        elif over and self._ending:
            self._ending.follow()

    def bar(self) -> Widget:
        bar_of = kept(self._bar)
        return Part(lambda: self.panel, lambda panel: panel and bar_of(panel))

    def _bar(self, panel: SeatPanel) -> Widget:
        curtain, private = self.curtain, bool(panel.view.secrets) and self.curtain.in_use
        away_from_screen = curtain.in_use and self.view.seating.behind_screen and not private
        banner = Banner()
        live(banner, lambda it: it.restyle(detail=panel.controls.caption, text=panel.controls.prompt, private=private))
        buttons = [
            panel.board.button_row(),
            icon_button("undo", "undo", partial(self.submit, Undo()), repeats=True, when=lambda: self.seen.undo),
            icon_button("rule", "help", lambda: status.show_rules(self.shell, self.view.public, panel.controls.rules)),
            icon_button("shut", "lock", curtain.shut) if private else None,
            icon_button("reopen", "eye", partial(curtain.go, CurtainStage.CURTAIN)) if away_from_screen else None,
        ]
        menu, city = icon_button("menu", "menu", self._menu), self.view.public.city
        if portrait():
            name = Text(map_name(city.name) if city else GAME.title, theme.LARGE, NOIR.muted, "display", "left")
            return column(row(menu, name, *buttons, height=TARGET, gap=6), sized(banner, height=60), tight=True)
        return row(menu, banner, *buttons, height=TARGET, gap=6)

    def body(self) -> Widget:
        layout_of = kept(SeatPanel.build)
        return Part(
            lambda: self.panel or (self.curtain.stage, bool(self.seen.consent), self.view.public),
            lambda _face: layout_of(self.panel) if self.panel else self.curtain.cover(self._cutouts),
        )

    def choose(self, key: str) -> None:
        if key == f"agree:{Side.CRIMINALS}" and self.view.pin is Pin.ASKED:
            ask_pin(self.shell, _("The criminals’ PIN"), lambda pin: self.submit(AgreeWithPin(pin), Side.CRIMINALS))
            return
        super().choose(key)
        if key == NEW_PLACE and self.panel:
            add = partial(self.panel.send, Gesture.NAME)
            self.shell.dialogs.ask_text(_("The missing place"), "", _("Name of the place"), add)

    def _ask(self, title: Words) -> Dialog:
        buttons = Part(self._question, lambda question: question and self._buttons(question.choices))
        dialog = QuestionPanel(title, self._question, buttons, alone=bool(self.seen.consent))
        dialog.on_back = partial(self.choose, CANCEL)
        return dialog

    def _menu(self) -> None:
        shell, redo = self.shell, self.seen.redo
        redo_label, behind_curtain = _("Redo: {step}").format(step=redo), partial(self.curtain.go, CurtainStage.CURTAIN)
        may_look = self.curtain.in_use and not self.view.secrets
        log = partial(status.show_log, shell, self.view.public, self._cutouts)
        entries = self._panels[self.seen.seat].controls.menu
        options = [
            Button(_("The public log"), log, "log", icon="history"),
            Button(redo_label, partial(self.submit, Redo()), "redo", icon="redo") if redo else None,
            Button(_("The criminals’ view"), behind_curtain, "curtain", icon="eye") if may_look else None,
            Button(_("Play on phones"), self.curtain.show_phones, "phones", icon="phone"),
            *(Button(each.label, partial(self.choose, each.key), each.key, icon=_ICONS[each.key]) for each in entries),
            Button(_("Settings"), lambda: shell.push(SettingsScreen()), "settings", icon="settings"),
            Button(_("Leave the game (it is saved)"), shell.home, "leave", icon="back"),
        ]
        for option in filter(None, options):
            option.action = option.action and shell.dialogs.closing(option.action)
        words = _("Announce the computer’s moves one by one")
        paces = Command.ALL_AT_ONCE, Command.ONE_BY_ONE
        pace = Switch(words, self.view.seating.announced, lambda on: self.submit(paces[on]), "pace")
        voice = Switch(_("Say the news aloud"), self._speaks(), self._switch_voice, "voice")
        switches = None if self.curtain.in_use else pace, voice if self._voice.available else None
        shell.dialogs.open(Dialog(_("Menu"), *options, *switches, buttons=[cancel_button(_("Close"))]))

    def back(self) -> None:
        if self.seen.exchange.move_of(CLOSE_TOOL) and self.panel:
            self.choose(CLOSE_TOOL)
        elif self.curtain.in_use and self.curtain.stage is not CurtainStage.PUBLIC:
            self.curtain.shut()
        else:
            super().back()

    def shown(self) -> None:
        super().shown()
        Window.bind(on_touch_down=self._touched)
        self._follow_ending()

    def _touched(self, *_args: object) -> None:
        """Restarts the idle timer and clears a comic panel away. The touch still counts."""
        self.curtain.touched()
        motion.finish(self)
        if self.panel:
            self.panel.dismiss()

    def hidden(self) -> None:
        Window.unbind(on_touch_down=self._touched)
        self.curtain.shut()

    def closed(self) -> None:
        self._voice.stop_speaking()
        super().closed()

    def paused(self) -> None:
        self.curtain.shut()
