"""One seat on the tablet: its board and shadow track, and beside them the status and the seat's controls.

The public panel and the criminals' share no widget and no state, so nothing done on one can show on the other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined, ngettext
from companion.frontends.kivy.kit import motion
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.drawing import Box, draw_icon, inset
from companion.frontends.kivy.kit.layout import Part, column, detach, live, portrait, row, short, sized
from companion.frontends.kivy.kit.screen import GameScreen
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, NOIR, SMALL, TARGET, Colour
from companion.games.fuga.exchange import REPEATING
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, Event, Pawn, Side
from companion.games.fuga.rules.pieces import Colour as RoadColour
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.screens import comic, graphics, status
from companion.games.fuga.screens.boardview import BoardListener, MapView, Target, city_of
from companion.games.fuga.screens.curtain import Curtain, CurtainStage
from companion.games.fuga.screens.effects import MotionQueue
from companion.games.fuga.screens.mapview import Cutouts, within
from companion.games.fuga.screens.status import Danger, News, shadow_track
from companion.games.fuga.screens.widgets import PawnChip, RoadButton, RoadKey
from companion.games.fuga.seats import TABLET, Controls, FugaView, Gesture, Input, Undone
from companion.match.seats import Choice, SeatView, Update

Heat = Mapping[Pawn, Mapping[str, float]]

_NARROWEST_SIDE = 312  # dp, for six pawns in a row
_MOST_ROWS = 4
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
    """Draws one seat's view, and follows it even while the other seat has the tablet."""

    def __init__(
        self, screen: GameScreen[FugaView], curtain: Curtain, seen: SeatView[FugaView], picture: bytes | None
    ) -> None:
        self._screen, self._curtain, self._seen = screen, curtain, seen
        public = seen.game.public
        self.board, self.cutouts = MapView(city_of(public, seen.game.secrets), picture), Cutouts(public.layout, picture)
        self._heat_on = False
        self._heat: Heat = {}
        self._heat_of: PoliceView | None = None
        self._motions, self._danger = MotionQueue(), sized(Danger(public), height=68)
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
            self.send(Gesture.DRAW, self.controls.overlay.pawns[target] if isinstance(target, Pawn) else target, place)
        elif place:
            self.send(Gesture.DRAG, target, place)

    def build(self) -> Widget:
        public, gap = self.view.public, 6 if short() or portrait() else 10
        side = 0 if portrait() else _NARROWEST_SIDE if Window.width < dp(1200) else 340
        table = column(self.board.placed(self._paint), self._track(Window.width - dp(side + 30)), gap=gap)
        detach(self._danger)
        detach(self._news)
        roads = RoadKey(public.options.reach) if public.city else None
        status = column(self._danger, None if portrait() else roads, self._news, gap=gap)
        live(status, lambda _status: self._report())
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
            return column(table, roads, row(status, buttons, height=336, gap=16))
        return row(table, sized(column(status, *controls, gap=gap), width=side), gap=gap + 2)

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
            self._news.announce(highlight, partial(self._clear_of, highlight.event))

    def _clear_of(self, event: Event) -> Box:
        """The corner of the board that hides the least of where it happened."""
        x, y, width, height = inset(self.board.box, dp(18))
        wide = min(dp(560), width * 0.62, height * 0.52 * comic.SHAPE)
        high = wide / comic.SHAPE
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
        (heat_offered, heat_on, tools), view = states, self.view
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
