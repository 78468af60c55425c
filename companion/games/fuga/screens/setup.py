"""A new game: the board, who plays each side, and the start places. All else has a default, and is a tap away."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import setitem

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import Words, _
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button, Tappable, segments, small_button
from companion.frontends.kivy.kit.dialogs import Dialog, ok_button
from companion.frontends.kivy.kit.drawing import Picture, draw_icon
from companion.frontends.kivy.kit.layout import Panel, Part, column, live, only_if, portrait, row, scroll, short, sized
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, LARGE, NOIR, SMALL, TARGET, say
from companion.frontends.kivy.lot import draw_lots, lot_button
from companion.frontends.kivy.reference import ReferenceScreen
from companion.games.fuga import GAME
from companion.games.fuga.overlay import Overlay
from companion.games.fuga.rules import header
from companion.games.fuga.rules.header import Player
from companion.games.fuga.rules.naming import SIDE_NAMES, STRENGTH_NAMES, is_stand_in, pawn_name, player_name
from companion.games.fuga.rules.options import Options
from companion.games.fuga.rules.pieces import TEAMS, Pawn, Side
from companion.games.fuga.screens import graphics
from companion.games.fuga.screens.boardview import BoardListener, MapView, Target
from companion.games.fuga.screens.library import BoardCard, LibraryScreen
from companion.games.fuga.screens.options import OptionsScreen, TableScreen, choose_pin, summary
from companion.games.fuga.screens.setup_form import COPY, SetupForm, counted
from companion.games.fuga.screens.widgets import NoirScreen, PawnChip, Rooftops, ask_name
from companion.games.fuga.seating import UNCHOSEN
from companion.records.settings import recent_players


class PlayerButton(Tappable):
    """A player's name and pawns."""

    def __init__(self, player: Player, action: Action, key: str) -> None:
        super().__init__(action, key, size_hint_y=None, height=dp(TARGET))
        self.text, self.pawns = say(player_name(player.name)), player.pawns

    def draw(self) -> None:
        ink, step = self.draw_face(), dp(38 if len(self.pawns) < 4 else 30)
        draw_icon("edit", self.x + dp(20), self.center_y, dp(18), self.palette.muted)
        room = self.width - dp(52) - step * len(self.pawns)
        draw_text(self.text, (self.x + dp(38), self.y, room, self.height), BODY, ink, "bold", "left", self)
        for index, pawn in enumerate(reversed(self.pawns)):
            graphics.draw_pawn(pawn, (self.right - dp(26) - step * index, self.center_y), dp(40))


class StartScreen(NoirScreen, BoardListener):
    def __init__(self, game: SetupForm, done: Callable[[Mapping[Pawn, str]], object]) -> None:
        super().__init__()
        self._done, self._pawns = done, game.options.pawns
        self._start: dict[Pawn, str] = {}
        self._next: Pawn | None = self._pawns[0]
        self._board = MapView(game.board.city, game.board.picture)

    def title(self) -> Words:
        if self._next is None:
            return _("Everybody is in place")
        return _("Tap the place where {pawn} starts").format(pawn=pawn_name(self._next))

    def actions(self) -> list[Widget]:
        return self._board.buttons()

    def body(self) -> Widget:
        def chips(chosen: Pawn | None) -> Widget:
            return row(*(PawnChip(each, partial(self._choose, each), each is chosen) for each in self._pawns), gap=6)

        start = partial(self._done, self._start)
        begin = Button(_("Start"), start, "start", kind="main", icon="play", when=lambda: not self._unplaced())
        return column(
            self._board.placed(lambda: self._board.show(Overlay(dict(self._start), selected=self._next), self)),
            row(Part(lambda: self._next, chips), sized(begin, width=220), height=BUTTON, gap=6),
        )

    def _unplaced(self) -> Pawn | None:
        return next((pawn for pawn in self._pawns if pawn not in self._start), None)

    def _choose(self, pawn: Pawn | None) -> None:
        self._next = pawn
        self.update()

    def tap_board(self, target: Target | None, point: Point) -> None:
        if standing := next((pawn for pawn, place in self._start.items() if target is pawn or target == place), None):
            self._choose(standing)
        elif target and self._next:
            self._start[self._next] = target
            self._choose(self._unplaced())


class SetupScreen(NoirScreen):
    caption = GAME.title

    def __init__(self, game: SetupForm, start_game: Callable[[Line, bool], object]) -> None:
        """`start_game` gets the header, and whether the criminals are to join on a phone."""
        super().__init__()
        self.game, self._start_game, self._on_phone = game, start_game, False

    def actions(self) -> list[Widget]:
        def small(words: Words, action: Action, key: str, icon: str) -> Button:
            return small_button("" if portrait() else words, action, key, icon, kind="quiet")

        swap = partial(small, _("Swap sides"), self.updating(self.game.swap_sides), "swap", icon="clockwise")
        return [
            live(lot_button(), lambda lot: lot.set(action=None if self.game.computer else self._draw_lots)),
            only_if(self.game.can_swap, swap),
            small(_("Rules"), lambda: self.shell.push(ReferenceScreen(GAME)), "rules", icon="book"),
        ]

    def body(self) -> Widget:
        game = self.game
        board = Part(lambda: game.board, lambda it: BoardCard(it, self._open_library, "board", _("Change the board")))
        sides = Part(
            lambda: (game.computer, *map(game.players, Side)), lambda _sides: column(*map(self._side, Side), tight=True)
        )
        more = partial(Button, kind="quiet", height=76)
        table = more(_("At the table"), lambda: self.shell.push(TableScreen(game)), "table", icon="die")
        options = more(_("Options"), self._open_options, "options", icon="settings")
        choices = row(
            live(table, lambda table: table.set(detail=summary(game))),
            live(options, lambda options: options.set(detail=self._numbers())),
            height=76,
        )
        start = Part(lambda: (game == game.last, game.options.tracked or game.seating.behind_screen), self._starts)
        if portrait():
            return column(board, sides, choices, start)
        if short():  # three players leave no room for two ways to start
            return row(sized(column(board, choices), share=1.35), column(scroll(sides), start))
        return row(sized(column(board, choices), share=1.35), column(sides, Rooftops(), start))

    def _starts(self, state: tuple[bool, bool]) -> Widget:
        """With only the shadows, the way with no hand-overs comes first."""
        same, on_tablet = state
        words, start = _("Same as last time") if same else _("Start the chase"), partial(self._start, False)
        main = partial(Button, kind="main", size=LARGE, height=76)
        if on_tablet:
            return main(words, start, "start", icon="play")
        phone = main(_("Start, with the criminals on a phone"), partial(self._start, True), "start-phone", icon="phone")
        passing = Button(_("Start, and pass the tablet round"), start, "start", height=TARGET)
        return column(phone, passing, tight=True, gap=6)

    def _numbers(self) -> Words:
        options = self.game.options
        return _("Trail {slots} · Danger {danger}").format(slots=options.trail_slots, danger=options.danger)

    def _side(self, side: Side) -> Widget:
        game, computer, choose = self.game, self.game.computer is side, self.updating(self.game.choose_computer)
        to_people = partial(choose, None if computer else game.computer)
        people = Button(_("People"), to_people, f"{side}:people", selected=not computer, height=TARGET)
        bot = Button(_("Computer"), partial(choose, side), f"{side}:computer", selected=computer, height=TARGET)
        name = sized(Text(SIDE_NAMES[side], 30, NOIR.text, "display", "left"), share=0.55)
        set_strength = self.updating(partial(setattr, game, "strength"))
        lines = [segments(STRENGTH_NAMES, game.strength, set_strength, "strength")] if computer else self._seats(side)
        edge = NOIR.accent if side is Side.CRIMINALS else NOIR.text
        return Panel(row(name, row(people, bot, gap=6), height=TARGET), *lines, tight=True, gap=6, pad=8, edge=edge)

    def _seats(self, side: Side) -> list[Widget]:
        seats: list[Widget] = [
            PlayerButton(player, partial(self._ask_name, side, index), f"seat:{side}:{index}")
            for index, player in enumerate(self.game.players(side))
        ]
        small, extras = partial(Button, kind="quiet", height=TARGET, size=SMALL + 1), []
        if self.game.has_room(side):
            extras.append(small(_("Add a player"), partial(self._ask_name, side, None), f"add:{side}", icon="plus"))
        if len(seats) > 1:
            extras.append(small(_("Share the pawns"), partial(self._share, side), f"share:{side}"))
        return [*seats, row(*extras, height=TARGET, gap=6)] if extras else seats

    def _ask_name(self, side: Side, index: int | None) -> None:
        """With no `index`, it is a new player's."""
        game = self.game
        names, known = game.names[side], recent_players(self.shell.settings, besides=game.playing())[:6]

        def take(name: str) -> None:
            if index is None:
                game.add(side, name or game.free_name())
            else:
                game.rename(side, index, name or names[index])

        old = "" if index is None or is_stand_in(names[index]) else names[index]
        leave = partial(game.remove, side, index) if index is not None and len(names) > 1 else None
        ask_name(self.shell, SIDE_NAMES[side], old, lambda _typed: known, take, leave)

    def _share(self, side: Side) -> None:
        game, lines = self.game, []
        names = dict(enumerate(map(player_name, game.names[side])))
        holders = {pawn: index for index, player in enumerate(game.players(side)) for pawn in player.pawns}
        for pawn in TEAMS[side]:
            choice = segments(names, holders[pawn], self.updating(partial(setitem, game.holders, pawn)), pawn)
            lines.append(row(sized(Picture(partial(graphics.token, pawn)), 40, 40), choice, height=TARGET))
        page = column(*lines, gap=6, tight=True)
        self.shell.dialogs.open(Dialog(_("Who plays which pawn?"), page, buttons=[ok_button(_("Done"))], width=780))

    def _draw_lots(self) -> None:
        names = self.game.playing()
        drawn = self.updating(lambda index: self.game.give_criminals_to(names[index]))
        draw_lots(self.shell, _("Who begins, as the criminals?"), [say(player_name(name)) for name in names], drawn)

    def _open_library(self) -> None:
        self.shell.push(LibraryScreen(self.updating(partial(self.game.choose_board, settings=self.shell.settings))))

    def _open_options(self) -> None:
        self.shell.push(OptionsScreen(self.game.options, self.game.board.city.options or Options(), self._take_options))

    def _take_options(self, options: Options) -> None:
        kind, self.game.options = self.game.kind, options
        self.game.set_kind(kind)
        if self.game.from_the_box:
            self.shell.settings.remember(COPY, options.to_json())
        self.update()

    def _start(self, on_phone: bool) -> None:
        self._on_phone = on_phone
        if self.game.seating.pin == UNCHOSEN and not self.game.computer:
            choose_pin(self.shell, self.game, partial(self._start, on_phone))
        elif self.game.from_the_box and counted(self.shell.settings) is None:
            self.shell.push(OptionsScreen(self.game.options, Options(), self._counted, counting=True))
        else:
            self._place_pawns()

    def _counted(self, options: Options) -> None:
        self._take_options(options)
        self._place_pawns()

    def _place_pawns(self) -> None:
        dealt = header.deal(self.game.board.city.names, self.shell.dice)
        if self.game.enter_start and not self.game.hides_at_once:
            header.read_header(self.game.header(dealt))  # refuses a bad set-up before eight places are tapped in
            self.shell.push(StartScreen(self.game, self._begin))
        else:
            self._begin(dealt)

    def _begin(self, start: Mapping[Pawn, str]) -> None:
        started = self.game.header(start)
        self._start_game(started, self._on_phone)
        self.game.remember(self.shell.settings, started)
