"""A new game: how much the app does, and who plays."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core import fields
from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.core.messages import Words, _
from companion.frontends.kivy.camera import there_is_a_camera
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.controls import Action, Button, Switch, Tappable, stepper
from companion.frontends.kivy.kit.dialogs import Dialog
from companion.frontends.kivy.kit.drawing import Picture, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.field import Field
from companion.frontends.kivy.kit.layout import (
    Panel,
    Part,
    centred,
    column,
    grid,
    live,
    portrait,
    row,
    scroll,
    sized,
    space,
    split,
)
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text, draw_text
from companion.frontends.kivy.kit.theme import BUTTON, CLEAR, TARGET, say
from companion.frontends.kivy.lot import draw_lots, lot_button
from companion.frontends.kivy.reference import ReferenceScreen
from companion.games.thieves import GAME
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.box import Side
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.stages import MAX_PLAYERS, MIN_PLAYERS, STARTING_FAKES, Depth, Setup
from companion.games.thieves.screens.trainer import TrainerScreen
from companion.records.disk import games_played
from companion.records.settings import recent_players

_DEPTHS: dict[Depth, tuple[Words, Words]] = {
    Depth.SCORE: ("camera", _("Score only")),
    Depth.CARDS: ("cards", _("Referee")),
    Depth.TRACKED: ("cube", _("Full")),
    Depth.FOLLOWED: ("eye", _("Hands-free")),
}
_DETAILS = {
    Depth.SCORE: _("Count the cushions at the end."),
    Depth.CARDS: _("Tap your cards, and it calls the turns."),
    Depth.TRACKED: _("Tap every move, and it follows every gem."),
    Depth.FOLLOWED: _("Just play, under a camera."),
}


@dataclass
class Plan:
    depth: Depth
    names: list[str] = field(default_factory=list)
    sides: dict[str, Side] = field(default_factory=dict)
    fakes: Gems = STARTING_FAKES
    handle_after_drop: bool = True
    show_hands: bool = False  # remembering them is part of the game

    def header(self) -> Line:
        sides = self.sides if self.depth is Depth.TRACKED else None
        return lines.header(self.names, self.depth, self.fakes, self.handle_after_drop, sides, self.show_hands)

    @classmethod
    def like(cls, setup: Setup) -> "Plan":
        sides = {name: side for name, side in zip(setup.names, setup.sides, strict=True) if side}
        return cls(setup.depth, list(setup.names), sides, setup.fakes, setup.handle_after_drop, setup.show_hands)


class _DepthCard(Tappable):
    def __init__(self, depth: Depth, action: Action, advised: bool) -> None:
        super().__init__(action, f"depth:{depth}")
        self.advised = advised
        self.icon, self.text, self.detail = map(say, (*_DEPTHS[depth], _DETAILS[depth]))

    def draw(self) -> None:
        ink, bright = self.draw_face(), self.palette.bright
        if self.advised:
            draw_plate(self.box, CLEAR, self.palette.accent, line=3)
            ribbon = self.x, self.y, self.width, dp(34)
            draw_plate(ribbon, self.palette.accent)
            draw_text(
                _("Best for a first game"),
                inset(ribbon, dp(6), 0),
                colour=self.palette.on_accent,
                face="bold",
                owner=self,
            )
        x, y, width, height = inset(self.box, dp(22))
        if portrait():
            side = min(dp(120), height * 0.7)
            draw_icon(self.icon, x + side / 2 + dp(10), self.center_y, side, bright)
            x, width = x + side + dp(40), width - side - dp(40)
        else:
            draw_icon(self.icon, self.center_x, y + height * 0.76, min(dp(130), height * 0.34), bright)
            height *= 0.54
        draw_text(
            self.text, (x, y + height * 0.64, width, height * 0.36), theme.HEADLINE + 4, bright, "display", owner=self
        )
        draw_text(self.detail, (x, y, width, height * 0.64), theme.LARGE, ink, owner=self)


class DepthScreen(Screen):
    def __init__(self, choose: Callable[[Depth], object]) -> None:
        super().__init__()
        self._choose = choose

    def title(self) -> Words:
        return GAME.title

    def actions(self) -> list[Widget]:
        def train() -> None:
            self.shell.push(TrainerScreen(self.shell.settings))

        quiet = partial(Button, kind="quiet", fit=True, height=TARGET)
        return [
            quiet(_("Memory trainer"), train, "trainer"),
            quiet(_("Rules"), lambda: self.shell.push(ReferenceScreen(GAME)), "rules"),
        ]

    def body(self) -> Widget:
        first = Depth.FOLLOWED if there_is_a_camera(self.shell.settings) else None
        advised = None if GAME.name in games_played() else Depth.CARDS
        depths = sorted(_DEPTHS, key=lambda it: it != first)
        cards = [_DepthCard(depth, partial(self._choose, depth), depth is advised) for depth in depths]
        return column(
            sized(Text(_("How much should the app do?"), theme.HEADLINE, face="bold"), height=52),
            centred(split(*cards, gap=14), height=900 if portrait() else 420),
        )


class PlayersScreen(Screen):
    def __init__(self, plan: Plan, done: Callable[[Plan], object]) -> None:
        super().__init__()
        self.plan, self._done = plan, done

    def title(self) -> Words:
        return _("Who is playing?")

    def actions(self) -> list[Widget]:
        return [
            live(lot_button(), lambda it: it.set(action=self._draw_lots if self.plan.names[1:] else None)),
            Button(_("Options"), self._options, "options", icon="settings", fit=True, height=TARGET),
        ]

    def _draw_lots(self) -> None:
        def begin_with(seat: int) -> None:
            names[:] = names[seat:] + names[:seat]  # everybody keeps their neighbours and their side
            self.update()

        self._add(self._field.text)
        names = self.plan.names
        draw_lots(self.shell, _("Who begins?"), tuple(names), begin_with)

    def body(self) -> Widget:
        plan = self.plan
        self._field = Field("", _("Type a name"), "name", lambda _text: self.update(), self._add)
        add = Button("", lambda: self._add(self._field.text), "add", icon="plus")
        left = column(
            row(self._field, add, height=BUTTON),
            Part(lambda: recent_players(self.shell.settings, plan.names)[: 3 if self.covered else 12], self._recent),
            space(),
        )
        go_on = Button(_("Continue"), None, "continue", kind="main", icon="next")
        live(go_on, lambda it: it.set(action=self._finish if self._enough() else None))
        seats = Part(lambda: (tuple(plan.names), bool(self.covered)), lambda shown: self._seats(*shown))
        return column(split(left, seats, gap=16), go_on)

    def _recent(self, names: list[str]) -> Widget | None:
        chips = [Button(name, partial(self._add_recent, name), f"recent:{name}") for name in names]
        caption = sized(Text(_("Recent players"), theme.SMALL, self.palette.muted, align="left"), height=22)
        return column(caption, grid(chips, 3, TARGET + 2, 6), tight=True) if chips else None

    def _seats(self, names: tuple[str, ...], typing: bool) -> Widget:
        seats = [self._seat(seat, name) for seat, name in enumerate(names)]
        if typing and seats:
            page = scroll(*seats, gap=3)
            page.scroll_y = 0 if len(seats) > 2 else 1  # the name just added stays in sight
            return Panel(page, pad=10)
        hint = _("Add 2 to 8 players in seat order: the first player, then each one’s left-hand neighbour.")
        return Panel(*seats, space() if len(seats) > 6 else Text(hint, colour=self.palette.muted), gap=3, pad=10)

    def _seat(self, seat: int, name: str) -> Widget:
        up = Button("", partial(self._raise, seat), f"up:{name}", kind="quiet", icon="up", height=TARGET)
        return row(
            sized(Picture(partial(pieces.mark, seat)), 28, 28),
            Text(name, theme.LARGE, face="bold", align="left"),
            up if seat else None,
            Button("", partial(self._remove, name), f"remove:{name}", kind="quiet", icon="close", height=TARGET),
            height=TARGET,
        )

    def _enough(self) -> bool:
        return len(self.plan.names) + bool(self._field.text.strip()) >= MIN_PLAYERS

    def _add_recent(self, name: str) -> None:
        """A name that stands in the field is seated first, unless it was the start of this one."""
        if not fields.fold(name).startswith(fields.fold(self._field.text)):
            self._add(self._field.text)
        self._add(name)

    def _add(self, typed: str) -> None:
        if not typed.strip():
            return
        name, names = fields.typed_name(typed), self.plan.names
        if len(names) >= MAX_PLAYERS:
            raise Refusal(_("The table is full: eight can play."))
        if fields.fold(name) in map(fields.fold, names):
            raise Refusal(_("Two players are called {name}.").format(name=name))
        names.append(name)
        self._field.input.text = ""
        self._reseated()

    def _remove(self, name: str) -> None:
        self.plan.names.remove(name)
        self._reseated()

    def _raise(self, seat: int) -> None:
        self.plan.names.insert(seat - 1, self.plan.names.pop(seat))
        self._reseated()

    def _reseated(self) -> None:
        self.plan.sides = {}
        self.update()

    def _keep(self, keep: bool) -> None:
        self.plan.depth = Depth.UNTRACKED if keep else Depth.CARDS

    def _options(self) -> None:
        plan = self.plan

        def fakes(kind: str, count: int) -> None:
            plan.fakes = plan.fakes._replace(**{kind: count})

        def counter(kind: str, least: int) -> Widget:
            steps = stepper(getattr(plan.fakes, kind), partial(fakes, kind), kind, least, 20)
            return row(sized(Picture(partial(pieces.gem, kind)), width=48), steps, height=TARGET)

        keep = Switch(_("Keep the cushions turn by turn"), plan.depth is Depth.UNTRACKED, self._keep, "keep-cushions")
        dialog = Dialog(
            _("Options"),
            keep if plan.depth in (Depth.CARDS, Depth.UNTRACKED) else None,
            Paragraph(_("Fakes that each player starts with. Lower them if your set has lost gems.")),
            row(counter("diamond", 1), counter("sapphire", 0), height=BUTTON, gap=40),
            Switch(
                _("A player may twist and flip after a drop"),
                plan.handle_after_drop,
                partial(setattr, plan, "handle_after_drop"),
                "after-drop",
            ),
            Switch(
                _("Show the cards left in each hand"), plan.show_hands, partial(setattr, plan, "show_hands"), "hands"
            ),
            buttons=[Button(_("Done"), lambda: None, "ok", kind="main")],
        )
        self.shell.dialogs.open(dialog)

    def _finish(self) -> None:
        self._add(self._field.text)
        self._done(self.plan)
