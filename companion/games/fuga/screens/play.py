"""The one screen of a game in progress, and each seat's panel on it. The curtain says which of them shows.

The public panel and the criminals' share no widget and no state, so nothing done on one can show on the other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined, ngettext
from companion.devices.speech import Voice
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import motion
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button, Switch, Tappable
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_icon, draw_plate, inset, largest_in
from companion.frontends.kivy.kit.layout import Part, column, detach, kept, live, portrait, row, short, sized
from companion.frontends.kivy.kit.screen import GameScreen
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, HEADLINE, LARGE, NOIR, SMALL, TARGET, Colour, look, say
from companion.frontends.kivy.settings import SettingsScreen
from companion.games.fuga import GAME, maps
from companion.games.fuga.exchange import CLOSE_TOOL, NEW_PLACE, REPEATING
from companion.games.fuga.rules import sentences
from companion.games.fuga.rules.naming import map_name, pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, Event, Pawn, Side
from companion.games.fuga.rules.pieces import Colour as RoadColour
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.screens import effects, graphics, status
from companion.games.fuga.screens.boardview import BoardListener, MapView, Target, city_of
from companion.games.fuga.screens.curtain import Curtain, CurtainStage, QuestionPanel
from companion.games.fuga.screens.ending import LiveEnding, Rematch
from companion.games.fuga.screens.mapview import Cutouts, within
from companion.games.fuga.screens.status import Danger, News, shadow_track
from companion.games.fuga.screens.widgets import PawnChip, RoadButton, RoadKey, ask_pin, icon_button
from companion.games.fuga.seats import TABLET, AgreeWithPin, Command, Controls, FugaView, Gesture, Input, Pin, Undone
from companion.match.match import Match
from companion.match.seats import CANCEL, TABLE, Choice, Redo, Seat, SeatView, Undo, Update

Heat = Mapping[Pawn, Mapping[str, float]]

_NARROWEST_SIDE = 312  # dp, for six pawns in a row
_MOST_ROWS = 4
_SILENT = "voice_off"  # the settings' key, which all games share
_MENU_ICONS = {"correct": "edit", "finish": "check", "concede": "close"}
_ICONS = {
    "counters": "plus",
    "marks": "book",
    "hint": "hint",
    "correct": "edit",
    "end-phase": "check",
    "computer-next": "next",
}


class ToolButton(Tappable):
    """An icon over one small word."""

    def __init__(self, text: Words, icon: str, action: Action | None, key: str, selected: bool = False) -> None:
        super().__init__(action, key)
        self.text, self.icon, self.selected = text, icon, selected

    def draw(self) -> None:
        ink = self.draw_face("quiet", self.selected)
        draw_icon(self.icon, self.center_x, self.top - dp(17), dp(22), ink)
        box = self.x + dp(2), self.y + dp(2), self.width - dp(4), dp(19)
        draw_text(self.text, box, 17, ink, "display", owner=self)


def _line(*widgets: Widget, gap: float = 6) -> Widget:
    height = TARGET if short() else BUTTON
    return row(*(sized(each, height=height) for each in widgets), height=height, gap=gap)


def _note(text: Words, loud: bool = False) -> Widget | None:
    words = Text(text, BODY, NOIR.bright if loud else NOIR.text, "bold" if loud else "plain")
    return sized(words, height=42) if text else None


def _likelihoods(view: PoliceView) -> Heat:
    from companion.games.fuga.deduction.likelihood import likelihoods

    return likelihoods(view)


class SeatPanel(BoardListener):
    """One seat's board, status and controls. It follows its view even while the other seat has the tablet."""

    def __init__(self, screen: "PlayScreen", seen: SeatView[FugaView], picture: bytes | None) -> None:
        self._screen, self._curtain, self._seen = screen, screen.curtain, seen
        public = seen.game.public
        self.board, self.cutouts = MapView(city_of(public, seen.game.secrets), picture), Cutouts(public.layout, picture)
        self._heat_on = False
        self._heat: Heat = {}
        self._heat_of: PoliceView | None = None
        self._motions, self._danger = effects.MotionQueue(), sized(Danger(public), height=68)
        self._news = News(lambda: status.show_log(screen.shell, self.view.public, self.cutouts), self.cutouts)
        self.board.frame(self.controls.focus)

    @property
    def view(self) -> FugaView:
        return self._seen.game

    @property
    def controls(self) -> Controls:
        assert isinstance(self._seen.exchange, Controls)
        return self._seen.exchange

    def changed(self, update: Update[FugaView]) -> None:
        focus, self._seen = self.controls.focus, update.after
        self.board.city = self.cutouts.city = city_of(self.view.public, self.view.secrets)
        if any(isinstance(event, Undone) for event in update.events):
            self.dismiss()
            motion.finish(self.board.animation)
            self._heat, self._heat_of = {}, None  # it may name a place that has been taken back
        self._motions.note(update)
        if self.controls.focus and self.controls.focus != focus:
            self.board.frame(self.controls.focus)

    def send(self, gesture: Gesture, target: str = "", to: str = "") -> None:
        self._screen.submit(Input(TABLET, gesture, target, to))

    def tap_board(self, target: Target | None, point: Point) -> None:
        if target is None:
            self.send(Gesture.GROUND, "{} {}".format(*point) if self.controls.takes_points else "")
        else:
            self.send(Gesture.PAWN if isinstance(target, Pawn) else Gesture.PLACE, target)

    def takes_holds(self) -> bool:
        return self.controls.takes_holds

    def hold_place(self, place: str) -> None:
        self.send(Gesture.HOLD, place)

    def drag_ink(self, target: Target) -> Colour | None:
        if colour := self.controls.road_colour:
            return graphics.ROADS[colour][0]
        if isinstance(target, Pawn) and target in self.controls.draggable:
            return graphics.RED if target in CRIMINALS else graphics.PAPER
        return None

    def drop(self, target: Target, place: str | None, point: Point) -> None:
        if place and self.controls.road_colour:
            start = self.controls.overlay.pawns.get(target, "") if isinstance(target, Pawn) else target
            self.send(Gesture.DRAW, start, place)
        elif place:
            self.send(Gesture.DRAG, target, place)

    def build(self) -> Widget:
        public, gap = self.view.public, 6 if short() or portrait() else 10
        side = 0 if portrait() else _NARROWEST_SIDE if Window.width < dp(1200) else 340
        table = column(self.board.placed(self._paint), self._track(Window.width - dp(side + 30)), gap=gap)
        detach(self._danger)
        detach(self._news)
        roads = RoadKey(public.options.reach) if public.city else None
        report = column(self._danger, None if portrait() else roads, self._news, gap=gap)
        live(report, lambda _report: self._report())
        controls = [
            Part(self._tool_states, self._tool_row),
            Part(self._suspicion, _note),
            Part(lambda: (self.controls.preview, bool(self.controls.sighted)), lambda preview: _note(*preview)),
            Part(lambda: self.controls.warnings, lambda warnings: _note(joined(warnings), loud=True)),
            *(Part(partial(self._row_state, index), self._row) for index in range(-_MOST_ROWS, 0)),
            Part(self._hand_over_state, self._hand_over),
        ]
        if portrait():
            buttons = column(Widget(), *controls, gap=gap)
            buttons.size_hint_min_x = dp(_NARROWEST_SIDE)
            return column(table, roads, row(report, buttons, height=336, gap=16))
        return row(table, sized(column(report, *controls, gap=gap), width=side), gap=gap + 2)

    def _row_state(self, index: int) -> list[tuple[Choice, int, bool]]:
        """A row's choices without their moves, so that its buttons stay while they look the same."""
        rows, hidden = self.controls.rows, [f"pawn:{pawn}" for pawn in self.view.public.hidden]
        left = {f"pawn:{pawn}": count for pawn, count in self.controls.actions_left.items()}
        choices = rows[index] if len(rows) >= -index else ()
        return [(each._replace(move=bool(each.move)), left.get(each.key, 0), each.key in hidden) for each in choices]

    def _row(self, states: Sequence[tuple[Choice, int, bool]]) -> Widget | None:
        buttons: list[Widget] = []
        for (key, label, offered, main, selected), left, hidden in states:
            action, (kind, _colon, name) = self._choosing(key) if offered else None, key.partition(":")
            if kind == "pawn":
                chip = PawnChip(Pawn(name), action, selected, left, hidden)
                buttons.append(sized(chip, width=60) if name in CRIMINALS else chip)
            elif kind == "road":
                buttons.append(RoadButton(RoadColour(name), action, selected))
            else:
                size = BODY if len(states) == 1 else BODY - 1 if len(states) == 2 else SMALL + 1
                buttons.append(Button(label, action, key, kind="main" if main else "plain", size=size))
                buttons[-1].set(icon=_ICONS.get(key, ""), selected=selected, repeats=key in REPEATING)
        return _line(*buttons, gap=3 if len(buttons) > 4 else 6) if buttons else None

    def _choosing(self, key: str) -> Action:
        return partial(self._screen.choose, key)

    def _hand_over_state(self) -> tuple[bool, ...]:
        """Whether the other side needs the tablet, or has a phone; whether to offer phones; whether a bot waits."""
        view = self.view
        due = self._curtain.in_use and (not view.actions or (view.public.options.free and not view.secrets))
        on_phones = not view.secrets and self._screen.phones.seated(Side.CRIMINALS)
        return due, on_phones, not (view.secrets or view.actions) and view.public.round == 1, view.computer_waits

    def _hand_over(self, state: tuple[bool, ...]) -> Widget | None:
        (due, on_phones, offered, computer), curtain = state, self._curtain
        if not due:  # the gap keeps "Next move" clear of the buttons that follow, so one tap too many plays nothing
            return _line(Widget()) if computer else None
        words = _("Hand over to the police") if self.view.secrets else _("Hand over to the criminals")
        action = curtain.shut if self.view.secrets else partial(curtain.go, CurtainStage.CURTAIN)
        hand_over = Button(words, action, "hand-over", kind="quiet" if on_phones else "main", icon="lock")
        phones = _line(Button(_("Play on phones"), curtain.show_phones, "phones", icon="phone")) if offered else None
        above = _note(_("The criminals are playing on their phone.")) if on_phones else phones
        return column(above, _line(hand_over), gap=6, tight=True)

    def _report(self) -> None:
        """Updates danger and news. No comic panel flies up for what happened while this seat was covered."""
        view, highlight = self.view, self._motions.take_highlight()
        covered = self._news.get_root_window() is None or (bool(self.view.secrets) and self._curtain.in_use)
        self._danger.set(view.public, highlight.suspense if highlight and not covered else 0)
        self._news.set(view)
        if highlight and not covered:
            self._news.announce(highlight, partial(self._free_corner, highlight.event))

    def _free_corner(self, event: Event) -> Box:
        """The corner of the board that hides the least of where it happened."""
        x, y, width, height = inset(self.board.box, dp(18))
        wide = min(dp(560), width * 0.62, height * 0.52 * effects.PANEL_SHAPE)
        high = wide / effects.PANEL_SHAPE
        spots = [spot for place, spot in self.board.painter.points.items() if place in (event.place, *event.places)]
        corners = [(left, low, wide, high) for low in (y + height - high, y) for left in (x + width - wide, x)]
        return min(corners, key=lambda box: sum(within(inset(box, -dp(60)), spot) for spot in spots))

    def dismiss(self) -> None:
        """Clears a comic panel off the board."""
        motion.finish(self._news)

    def _paint(self) -> None:
        self._request_heat()
        self.board.show(replace(self.controls.overlay, heat=self._heat), self)
        self._motions.play_on(self.board.animation)

    def _request_heat(self) -> None:
        """Has the heat map worked out on another thread: for the criminals, as it would be after the planned move."""
        view, secrets, controls = self.view.public, self.view.secrets, self.controls
        if self._heat_on and secrets and controls.pawn and controls.route:
            view = secrets.foreseen(controls.pawn, controls.route)
        wanted = view if self._heat_on and view.hidden else None
        if wanted == self._heat_of:
            return
        self._heat_of = wanted

        def done(heat: Heat) -> None:
            if self._heat_of is view:
                self._heat = heat
                self._screen.update()

        if wanted is None:
            self._heat = {}
        else:
            self._screen.shell.work(partial(_likelihoods, view), done)

    def _suspicion(self) -> Words:
        pawn = self.controls.pawn
        if not (pawn and (count := len(self._heat.get(pawn, ())))):
            return ""
        return ngettext(
            "The police could narrow {pawn} down to {count} place.",
            "The police could narrow {pawn} down to {count} places.",
            count,
        ).format(pawn=pawn_name(pawn), count=count)

    def _track(self, room: float) -> Widget:
        def cards() -> object:
            trails = (self.view.secrets or self.view.public).trails
            return trails, [card.key for card in self.controls.cards], self._motions.deals

        def build(_cards: object) -> Widget:
            actions = {card.key: self._choosing(card.key) for card in self.controls.cards}
            return shadow_track(self.view, actions, room, self.cutouts, self._motions.take_trail_update())

        return Part(cards, build)

    def _tool_states(self) -> tuple[bool, bool, list[Choice]]:
        """Whether the heat map is on offer, whether it is on, and the seat's tools without their moves."""
        view, tools = self.view, [choice._replace(move=bool(choice.move)) for choice in self.controls.tools]
        return view.aids and bool(view.secrets or self._heat_on or view.public.anybody_has_hidden), self._heat_on, tools

    def _tool_row(self, states: tuple[bool, bool, list[Choice]]) -> Widget | None:
        """The seat's tools, between the tablet's own."""
        heat_offered, heat_on, tools = states
        view = self.view
        words = _("What they know") if view.secrets else _("Heat map")
        buttons = [ToolButton(words, "target", self._toggle_heat, "heat", heat_on)] if heat_offered else []
        for key, label, offered, _main, selected in tools:
            buttons.append(ToolButton(label, _ICONS[key], self._choosing(key) if offered else None, key, selected))
        if view.secrets and view.public.options.free:
            buttons.append(ToolButton(_("Done"), "lock", self._curtain.shut, "hand-back"))
        return row(*buttons, height=TARGET, gap=4) if buttons else None

    def _toggle_heat(self) -> None:
        self._heat_on = not self._heat_on
        self._screen.update()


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
        draw_text(self.text, (x, y, width, height - dp(17)), HEADLINE, NOIR.text, "display", "left", self)


class PlayScreen(GameScreen[FugaView]):
    palette = NOIR

    def __init__(self, match: Match[Any, FugaView], rematch: Rematch) -> None:
        view = match.view(TABLE).game
        super().__init__(match, Side.CRIMINALS if set(view.public.setup.computer) == {Side.POLICE} else Side.POLICE)
        self._rematch = rematch
        self.curtain = Curtain(self)
        self.shared_by = tuple(Side) if self.curtain.in_use else ()
        self._ending: LiveEnding | None = None
        saved = maps.load(view.seating.board)
        self._panels: dict[Seat, SeatPanel] = {}
        for side in self.shared_by or [self.seen.seat]:
            self._panels[side] = SeatPanel(self, match.view(side), saved.picture if saved else None)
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
        self._follow_ending(effects.top_highlight(update.events, self.view))
        step = update.before.consent.label if update.before.consent else update.before.undo
        if step and any(isinstance(event, Undone) for event in update.events):
            self.shell.toast(_("Undone: {step}").format(step=step))

    def _follow_ending(self, last: effects.Highlight | None = None) -> None:
        """The ending lies over this screen while the game is over and nobody is being asked to take that back."""
        shell, over = self.shell, self.view.public.over and not self.seen.consent
        while not over and self._ending in shell.screens:
            shell.pop()
        if over and shell.screen is self:
            ending = self._ending = LiveEnding(self, self._rematch)
            shell.push(ending)
            if last:
                room = 0, ending.height * 0.4, ending.width, ending.height * 0.6
                effects.flash(ending, last, lambda: largest_in(inset(room, dp(24)), effects.PANEL_SHAPE))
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
            name = Text(map_name(city.name) if city else GAME.title, LARGE, NOIR.muted, "display", "left")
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
            *(Button(label, partial(self.choose, key), key, icon=_MENU_ICONS[key]) for key, label, *_rest in entries),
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
