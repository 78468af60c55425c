"""A new game: how it is played, who plays, how the real pieces are set up, and who sits where."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core import fields
from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.core.messages import Words, _, joined, listed
from companion.devices.dock.sensors import load_settings
from companion.frontends.kivy.home import resume_button
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.controls import Action, Button, Switch, Tappable, small_button, stepper
from companion.frontends.kivy.kit.dialogs import Dialog, ok_button
from companion.frontends.kivy.kit.drawing import (
    Drawing,
    Drawn,
    Picture,
    draw_icon,
    draw_plate,
    draw_texture,
    inset,
    largest_in,
)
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
from companion.frontends.kivy.kit.text import Paragraph, Text, draw_text, heading
from companion.frontends.kivy.kit.theme import BUTTON, CLEAR, TARGET, say
from companion.frontends.kivy.lot import draw_lots, lot_button
from companion.frontends.kivy.reference import ReferenceScreen
from companion.games.thieves import GAME
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.box import LEVELS, SIDES, Direction, Position, Side, beside
from companion.games.thieves.rules.gems import Gem, Gems, gems_text
from companion.games.thieves.rules.setup import MAX_PLAYERS, MIN_PLAYERS, STARTING_FAKES, Depth, Setup
from companion.games.thieves.screens.box import BoxDrawing, usual_sides
from companion.games.thieves.screens.trainer import TrainerScreen
from companion.games.thieves.screens.widgets import INK, draw_cushion, draw_heap
from companion.records.disk import games_played
from companion.records.settings import recent_players

_WAYS: dict[str, tuple[Depth, str, Words, Words]] = {
    "hands-free": (Depth.HANDS_FREE, "eye", _("Hands-free"), _("Just play: a phone watches the table.")),
    "taps": (Depth.CARDS, "cards", _("By taps"), _("Tap your cards, and it calls the turns.")),
    "score": (Depth.SCORE, "crown", _("Score only"), _("Count the cushions at the end.")),
}
_FOLLOW_THE_BOX = _("Follow the box: tap each turn too, and it keeps the score")
_WITH_THE_DOCK = _("Follow the box with the dock, which keeps the score")
_BY_TAPS = {False: Depth.CARDS, True: Depth.TRACKED}  # by whether it follows the box


def _has_a_dock() -> bool:
    with suppress(Refusal):  # the dock's own screen says what is wrong with its settings
        return load_settings().on
    return False


@dataclass
class SetupForm:
    depth: Depth
    names: list[str] = field(default_factory=list)
    sides: dict[str, Side] = field(default_factory=dict)
    fakes: Gems = STARTING_FAKES
    handle_after_drop: bool = True
    show_hands: bool = False  # remembering them is part of the game
    cushion_places: object = None  # in the camera's picture of the last game
    docked: bool = field(default_factory=_has_a_dock)

    @property
    def has_box(self) -> bool:
        return self.depth is Depth.TRACKED

    @property
    def setup(self) -> Setup:
        return lines.read_header(self.header())

    def header(self) -> Line:
        """With a dock nobody taps the turns, so the record is a hands-free one that has no camera."""
        sides, by_dock = self.sides if self.has_box else None, self.has_box and self.docked
        depth = Depth.HANDS_FREE if by_dock else self.depth
        return lines.header(self.names, depth, self.fakes, self.handle_after_drop, sides, self.show_hands, not by_dock)

    @classmethod
    def like(cls, setup: Setup, cushion_places: object = None) -> "SetupForm":
        """A game that kept the cushions without the box is played again by taps."""
        depth = setup.depth if setup.camera else Depth.TRACKED  # a dock alone is offered as following the box
        if setup.depth is Depth.UNTRACKED:
            depth = Depth.CARDS
        sides = {name: side for name, side in zip(setup.names, setup.sides, strict=True) if side}
        options = setup.fakes, setup.handle_after_drop, setup.show_hands
        return cls(depth, list(setup.names), sides, *options, cushion_places)


Then = Callable[[SetupForm], object]


class _FormScreen(Screen):
    def __init__(self, form: SetupForm, then: Then) -> None:
        super().__init__()
        self.form, self._then = form, then

    def start_button(self, last: bool = True) -> Button:
        text = _("Start the game") if last else _("Continue")
        return Button(text, partial(self._then, self.form), "start", kind="main", icon="play")


class _WayCard(Tappable):
    def __init__(self, way: str, action: Action, advised: bool) -> None:
        super().__init__(action, f"way:{way}")
        self.advised = advised
        self.icon, self.text, self.detail = map(say, _WAYS[way][1:])

    def draw(self) -> None:
        ink, bright = self.draw_face(), self.palette.bright
        if self.advised:
            draw_plate(self.box, CLEAR, self.palette.accent, line=3)
            ribbon = self.x, self.y, self.width, dp(34)
            draw_plate(ribbon, self.palette.accent)
            advice = _("Best for a first game")
            draw_text(advice, inset(ribbon, dp(6), 0), colour=self.palette.on_accent, face="bold", owner=self)
        x, y, width, height = inset(self.box, dp(22))
        if portrait():
            side = min(dp(120), height * 0.7)
            draw_icon(self.icon, x + side / 2 + dp(10), self.center_y, side, bright)
            x, width = x + side + dp(40), width - side - dp(40)
        else:
            draw_icon(self.icon, self.center_x, y + height * 0.76, min(dp(130), height * 0.34), bright)
            height *= 0.54
        title = x, y + height * 0.64, width, height * 0.36
        draw_text(self.text, title, theme.HEADLINE + 4, bright, "display", owner=self)
        draw_text(self.detail, (x, y, width, height * 0.64), theme.LARGE, ink, owner=self)


class WaysScreen(Screen):
    """`choose` gets a form with no players yet. `again` gets the one that `last` has read, on another thread."""

    caption = GAME.title

    def __init__(self, choose: Then, last: Callable[[], SetupForm | None], again: Then) -> None:
        super().__init__()
        self._choose, self._read_last, self._again = choose, last, again
        self._last: SetupForm | None = None

    def shown(self) -> None:
        def read(last: SetupForm | None) -> None:
            self._last = last
            self.update()

        self.shell.work(self._read_last, read)

    def actions(self) -> list[Widget]:
        quiet, shell = partial(small_button, kind="quiet"), self.shell
        trainer = quiet(_("Memory trainer"), lambda: shell.push(TrainerScreen(shell.settings)), "trainer")
        return [trainer, quiet(_("Rules"), lambda: shell.push(ReferenceScreen(GAME)), "rules")]

    def body(self) -> Widget:
        new = GAME.name not in games_played()
        cards = [_WayCard(way, partial(self._chosen, _WAYS[way][0]), new and way == "taps") for way in _WAYS]
        return column(
            sized(Text(_("How much should the app do?"), theme.HEADLINE, face="bold"), height=52),
            centred(split(*cards, gap=14), height=900 if portrait() else 420),
            None if new else sized(column(Part(lambda: self._last, self._same)), height=76),
        )

    def _chosen(self, depth: Depth) -> None:
        self._choose(SetupForm(_BY_TAPS[_has_a_dock()] if depth is Depth.CARDS else depth))

    def _same(self, last: SetupForm | None) -> Button | None:
        if last is None:
            return None
        way = next((each[2] for each in _WAYS.values() if each[0] is last.depth), _("By taps, following the box"))
        told = joined([way, listed(last.names)], ": ")
        return resume_button(_("Same as last time"), told, partial(self._again, last), "same")


class PlayersScreen(_FormScreen):
    caption = _("Who is playing?")

    def shown(self) -> None:
        if not (self.form.names or recent_players(self.shell.settings, [])):  # there is nothing to do but type
            self._field.input.focus = True

    def actions(self) -> list[Widget]:
        lot = live(lot_button(), lambda it: it.set(action=self._draw_lots if self.form.names[1:] else None))
        return [lot, small_button(_("Options"), self._options, "options", "settings")]

    def _draw_lots(self) -> None:
        def begin_with(seat: int) -> None:
            names[:] = names[seat:] + names[:seat]  # everybody keeps their neighbours and their side
            self.update()

        self._add(self._field.text)
        names = self.form.names
        draw_lots(self.shell, _("Who begins?"), tuple(names), begin_with)

    def body(self) -> Widget:
        form = self.form
        self._field = Field("", _("Type a name"), "name", lambda _text: self.update(), self._add)
        add = Button("", lambda: self._add(self._field.text), "add", icon="plus")
        recent = Part(
            lambda: recent_players(self.shell.settings, form.names)[: 3 if self.covered else 12], self._recent
        )
        left = column(row(self._field, add, height=BUTTON), recent, space())
        go_on = Button(_("Continue"), self._finish, "continue", kind="main", icon="next", when=self._enough)
        seats = Part(lambda: (tuple(form.names), bool(self.covered)), lambda shown: self._seats(*shown))
        label = _WITH_THE_DOCK if form.docked else _FOLLOW_THE_BOX
        box = Switch(label, form.has_box, lambda on: setattr(form, "depth", _BY_TAPS[on]), "follow-box")
        foot = row(box if form.depth in _BY_TAPS.values() else None, go_on, height=BUTTON, gap=16)
        return column(split(left, seats, gap=16), foot)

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
        return len(self.form.names) + bool(self._field.text.strip()) >= MIN_PLAYERS

    def _add_recent(self, name: str) -> None:
        """A name that stands in the field is seated first, unless it was the start of this one."""
        if not fields.fold(name).startswith(fields.fold(self._field.text)):
            self._add(self._field.text)
        self._add(name)

    def _add(self, typed: str) -> None:
        if not typed.strip():
            return
        name, names = fields.typed_name(typed), self.form.names
        if len(names) >= MAX_PLAYERS:
            raise Refusal(_("The table is full: eight can play."))
        if fields.fold(name) in map(fields.fold, names):
            raise Refusal(_("Two players are called {name}.").format(name=name))
        names.append(name)
        self._field.input.text = ""
        self._reseated()

    def _remove(self, name: str) -> None:
        self.form.names.remove(name)
        self._reseated()

    def _raise(self, seat: int) -> None:
        self.form.names.insert(seat - 1, self.form.names.pop(seat))
        self._reseated()

    def _reseated(self) -> None:
        self.form.sides = {}
        self.update()

    def _options(self) -> None:
        form = self.form

        def counter(kind: str, least: int) -> Widget:
            def change(count: int) -> None:
                form.fakes = form.fakes._replace(**{kind: count})

            steps = stepper(getattr(form.fakes, kind), change, kind, least, 20)
            return row(sized(Picture(partial(pieces.gem, kind)), width=48), steps, height=TARGET)

        def switch(text: Words, option: str, key: str) -> Switch:
            return Switch(text, getattr(form, option), partial(setattr, form, option), key)

        content = (
            Paragraph(_("Fakes that each player starts with. Lower them if your set has lost gems.")),
            row(counter("diamond", 1), counter("sapphire", 0), height=BUTTON, gap=40),
            switch(_("A player may twist and flip after a drop"), "handle_after_drop", "after-drop"),
            switch(_("Show the cards left in each hand"), "show_hands", "hands"),
        )
        self.shell.dialogs.open(Dialog(_("Options"), *content, buttons=[ok_button(_("Done"))]))

    def _finish(self) -> None:
        self._add(self._field.text)
        self._then(self.form)


def _draw_belongings(fakes: Gems, picture: Drawn) -> None:
    x, y, side, _side = largest_in(picture.box, 1)
    draw_cushion("white", white := (x, y + side * 0.5, side, side * 0.48))
    draw_heap(fakes, inset(white, dp(22), side * 0.14), INK["white"])
    draw_cushion("black", (x, y, side * 0.66, side * 0.44))
    draw_icon("bell", x + side * 0.84, y + side * 0.22, side * 0.22, picture.palette.bright)


def _draw_diamonds(picture: Drawn) -> None:
    step = min(picture.width / 4, picture.height / 3)
    for index in range(12):
        x, y = picture.center_x + (index % 4 - 1.5) * step, picture.center_y + (index // 4 - 1) * step
        draw_texture(pieces.gem(Gem.DIAMOND, int(step * 0.8)), x, y)


class _Rubies(BoxDrawing):
    """The rubies of the set-up, which everybody sees go in."""

    def draw(self) -> None:
        super().draw()
        ruby = pieces.gem(Gem.RUBY, int(self.stand.unit * 0.27))
        for level in LEVELS:
            draw_texture(ruby, *self.drawer_centre(Position(level, Side.SOUTH)))


class GuideScreen(_FormScreen):
    caption = _("Set the table")

    def body(self) -> Widget:
        cushions = _("Everybody takes six cards, an alarm, a black cushion, and a white one with {gems}.")
        line_up = _(
            "Line up the long drawers. On the tablet’s side, put a ruby in the secret compartment of all three."
        )
        flip = _("Flip the box away from you. Put a ruby in the three that now face the tablet, and leave it so.")
        deal = _("Deal out 12 diamonds. In turn, each opens a drawer, puts theirs in, and may twist and flip.")
        if stocked_later := self.form.setup.keeps_cushions:
            deal = _("Deal out 12 diamonds, and keep them in hand. The app says when to put them in the box.")
        steps = [
            (Drawing(partial(_draw_belongings, self.form.fakes)), cushions.format(gems=gems_text(self.form.fakes))),
            (_Rubies(mirrors=False), line_up),
            (_Rubies(arrows=[{"do": "flip", "axis": "east-west"}], mirrors=False), flip),
            (Drawing(_draw_diamonds), deal),
        ]
        panels = [
            Panel(heading(str(number), theme.HEADLINE, "center"), picture, sized(Text(text, theme.BODY + 1), share=0.8))
            for number, (picture, text) in enumerate(steps, 1)
        ]
        pictures = centred(grid(panels, 2 if portrait() else 4), height=None if portrait() else 540)
        return column(pictures, self.start_button(not stocked_later))


class SeatsScreen(_FormScreen):
    caption = _("Who sits where?")

    def body(self) -> Widget:
        names = self.form.names
        self.form.sides = usual_sides(names) | self.form.sides
        buttons = [
            Button(name, partial(self._move, name), f"move:{name}", icon="clockwise", repeats=True) for name in names
        ]
        hint = _("The tablet stands at the bottom edge of the drawing. Tap a name to move it to the next side.")
        side = centred(column(Text(hint, theme.BODY + 2), grid(buttons, 2, BUTTON, 6)), 520, 400)
        return column(split(sized(live(BoxDrawing(), self._seat), share=1.3), side, gap=20), self.start_button())

    def _seat(self, box: BoxDrawing) -> None:
        box.restyle(names={side: [name for name in self.form.names if self.form.sides[name] is side] for side in SIDES})

    def _move(self, name: str) -> None:
        self.form.sides[name] = beside(self.form.sides[name], Direction.CW)
        self.update()
