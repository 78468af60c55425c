"""A new game: the board, who plays each side, the start places, the options of the rules and how the table plays."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import Words, _, joined, ngettext
from companion.frontends.kivy.kit import layout
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button, Switch, Tappable, segments, small_button, stepper
from companion.frontends.kivy.kit.dialogs import Dialog, ok_button
from companion.frontends.kivy.kit.drawing import Picture, draw_icon
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, live, portrait, row, scroll, sized, split
from companion.frontends.kivy.kit.text import Paragraph, Text, draw_text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, LARGE, NOIR, SMALL, TARGET, say
from companion.frontends.kivy.lot import draw_lots, lot_button
from companion.frontends.kivy.reference import ReferenceScreen
from companion.frontends.kivy.shell import Shell
from companion.games.fuga import GAME, seating
from companion.games.fuga.overlay import Overlay
from companion.games.fuga.rules import header, naming
from companion.games.fuga.rules import options as limits
from companion.games.fuga.rules.header import Player
from companion.games.fuga.rules.naming import SIDE_NAMES, STRENGTH_NAMES, is_stand_in, pawn_name, player_name
from companion.games.fuga.rules.options import DangerDrop, DoublingBack, Options, PoliceTurns, Wounds, read_options
from companion.games.fuga.rules.pieces import MAX_HITS, TEAMS, Colour, Pawn, Side, Strength
from companion.games.fuga.screens import graphics, widgets
from companion.games.fuga.screens.boardview import BoardListener, MapView, Target
from companion.games.fuga.screens.library import BoardCard, LibraryScreen
from companion.games.fuga.screens.setup_form import COPY, GameKind, SetupForm, counted
from companion.games.fuga.screens.widgets import NoirScreen, PawnChip, Rooftops, heading, small_segments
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
            layout.only_if(self.game.can_swap, swap),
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
        if layout.short():  # three players leave no room for two ways to start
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
        game, computer = self.game, self.game.computer is side
        choose = self.updating(game.choose_computer)
        to_people = partial(choose, None if computer else game.computer)
        people = Button(_("People"), to_people, f"{side}:people", selected=not computer, height=TARGET)
        bot = Button(_("Computer"), partial(choose, side), f"{side}:computer", selected=computer, height=TARGET)
        name = sized(Text(SIDE_NAMES[side], 30, NOIR.text, "display", "left"), share=0.55)
        strengths = segments(STRENGTH_NAMES, game.strength, self._set_strength, "strength")
        lines = [strengths] if computer else self._seats(side)
        edge = NOIR.accent if side is Side.CRIMINALS else NOIR.text
        return Panel(row(name, row(people, bot, gap=6), height=TARGET), *lines, tight=True, gap=6, pad=8, edge=edge)

    def _set_strength(self, strength: Strength) -> None:
        self.game.strength = strength
        self.update()

    def _seats(self, side: Side) -> list[Widget]:
        seats: list[Widget] = [
            PlayerButton(player, partial(self._ask_name, side, index), f"seat:{side}:{index}")
            for index, player in enumerate(self.game.players(side))
        ]
        small = partial(Button, kind="quiet", height=TARGET, size=SMALL + 1)
        extras = []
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
        widgets.ask_name(self.shell, SIDE_NAMES[side], old, lambda _typed: known, take, leave)

    def _share(self, side: Side) -> None:
        def give(pawn: Pawn, index: int) -> None:
            game.holders[pawn] = index
            self.update()

        game = self.game
        names = dict(enumerate(map(player_name, game.names[side])))
        holders = {pawn: index for index, player in enumerate(game.players(side)) for pawn in player.pawns}
        lines = []
        for pawn in TEAMS[side]:
            choice = segments(names, holders[pawn], partial(give, pawn), pawn)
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
        if self.game.seating.pin == seating.UNCHOSEN and not self.game.computer:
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


_MOST_ALIKE = limits.MAX_FACES // (MAX_HITS + 1)


def _number(text: Words, control: Widget) -> Widget:
    return row(Text(text, align="left"), sized(control, width=160), height=TARGET)


class OptionsScreen(NoirScreen):
    """Edits the rules' options, or with `counting` only those that have to be counted on the box."""

    def __init__(
        self, options: Options, usual: Options, done: Callable[[Options], object], counting: bool = False
    ) -> None:
        super().__init__()
        self.options, self._usual, self._done, self._counting = options, usual, done, counting
        self._resets = 0  # the controls keep their own figures, so only a reset builds them again

    def title(self) -> Words:
        return _("Count these on your copy") if self._counting else _("Options")

    def actions(self) -> list[Widget]:
        return [] if self._counting else [small_button(_("Reset"), self._reset, "reset", kind="quiet")]

    def body(self) -> Widget:
        done = Button(_("Done"), self._finish, "done", kind="main", icon="check")
        if self._counting:
            words = _(
                "The rule book does not give these numbers, so the ones below are guesses. You are asked only once."
            )
            return centred(column(Panel(scroll(Paragraph(words), *self._counted(), gap=6)), done), 760, 640)
        return column(Part(lambda: self._resets, self._pages), sized(centred(done, 420), height=BUTTON))

    def _pages(self, _resets: int) -> Widget:
        return split(*(Panel(scroll(*part, gap=6)) for part in (self._counted(), self._readings())))

    def _counted(self) -> list[Widget]:
        options = self.options
        faces = [
            _number(
                ngettext("Faces with {count} hit", "Faces with {count} hits", hits).format(count=hits),
                stepper(options.die.count(hits), partial(self._set_faces, hits), f"die:{hits}", 0, _MOST_ALIKE),
            )
            for hits in range(MAX_HITS + 1)
        ]
        slots = stepper(options.trail_slots, partial(self._set, "trail_slots"), "trail_slots", 1, limits.MAX_SLOTS)
        danger = stepper(options.danger, partial(self._set, "danger"), "danger", 1, limits.MAX_DANGER)
        return [
            heading(_("The board")),
            _number(_("Card slots in one criminal’s trail"), slots),
            _number(_("Steps from the top of the danger track to its end"), danger),
            heading(_("The die")),
            *faces,
        ]

    def _readings(self) -> list[Widget]:
        reach = []
        for colour, steps in self.options.reach.items():
            control = stepper(steps, partial(self._set_reach, colour), f"reach:{colour}", 1, limits.MAX_REACH)
            reach.append(_number(naming.COLOUR_NAMES[colour], control))
        drops = {
            DangerDrop.EACH_TURN: _("Each turn, if both are hidden"),
            DangerDrop.BOTH_HIDDEN: _("Each round, if both are hidden"),
            DangerDrop.EITHER_HIDDEN: _("Each round, if either is hidden"),
        }
        wounds = {Wounds.EACH: _("3 wounds on one criminal"), Wounds.POOLED: _("3 wounds between them")}
        turns = {PoliceTurns.MIXED: _("In any order"), PoliceTurns.ONE_BY_ONE: _("One pawn after another")}
        back = {DoublingBack.ALLOWED: _("Is allowed"), DoublingBack.FORBIDDEN: _("Only if there is no other move")}
        seen = {True: _("When hiding and sneaking"), False: _("Only when sneaking")}
        return [
            heading(_("Most steps on a road")),
            *reach,
            *self._choice(_("Danger drops"), "danger_drop", drops),
            *self._choice(_("The police win with"), "wounds", wounds),
            *self._choice(_("The police act"), "police_turns", turns),
            *self._choice(_("Going back to a card of one’s own trail"), "doubling_back", back),
            *self._choice(_("Sightings"), "sightings_on_hide", seen),
        ]

    def _choice(self, title: Words, option: str, texts: Mapping[Any, Words]) -> list[Widget]:
        choice = small_segments(texts, getattr(self.options, option), partial(self._set, option), option)
        for widget in (choice, *choice.children):
            sized(widget, height=64)
        return [heading(title), choice]

    def _set(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})

    def _set_faces(self, hits: int, count: int) -> None:
        self._set("die", tuple(sorted([face for face in self.options.die if face != hits] + [hits] * count)))

    def _set_reach(self, colour: Colour, steps: int) -> None:
        self._set("reach", {**self.options.reach, colour: steps})

    def _reset(self) -> None:
        self.options, self._resets = self._usual, self._resets + 1
        self.update()

    def _finish(self) -> None:
        options = read_options(self.options.to_json())
        self.shell.pop()
        self.shell.attempt(partial(self._done, options))


_KINDS = {
    GameKind.EVERYTHING: _("All pawns"),
    GameKind.SHADOWS: _("Only the shadows"),
    GameKind.FREE: _("A free track"),
}


def summary(game: SetupForm) -> Words:
    """The choices that are not the usual ones, since the next game keeps them."""
    table, people = game.seating, not game.computer
    unusual: tuple[tuple[Words, object], ...] = (
        (_KINDS[game.kind], game.kind is not GameKind.EVERYTHING),
        (_("Behind the screen"), people and table.behind_screen),
        (_("One by one"), not people and table.announced),
        (_("We roll"), _rolls(game) and table.real_die),
        (_("We draw cards"), game.enter_start and not game.hides_at_once),
        (_("The criminals start hidden"), game.hides_at_once),
        (_("No hints"), _has_aids(game) and not table.aids),
        ("PIN", people and table.pin),
    )
    return joined((words for words, chosen in unusual if chosen), " · ") or _("The app deals and rolls")


def _rolls(game: SetupForm) -> bool:
    return game.computer is not Side.POLICE and not game.options.free


def _has_aids(game: SetupForm) -> bool:
    return game.has_roads and game.options.tracked


class TableScreen(NoirScreen):
    """Edits how the table plays. Each choice goes into the form at once."""

    caption = _("At the table")

    def __init__(self, game: SetupForm) -> None:
        super().__init__()
        self.game = game

    def body(self) -> Widget:
        def pages(_keeping: GameKind) -> Widget:
            return split(*(Panel(scroll(*part)) for part in (self._secrecy(), self._dealing_and_rolling())))

        done = Button(_("Done"), self.back, "done", kind="main", icon="check")
        return column(Part(lambda: self.game.kind, pages), sized(centred(done, 420), height=BUTTON))

    def _secrecy(self) -> list[Widget]:
        game = self.game
        if game.computer:
            return [
                heading(_("The computer’s moves")),
                self._seating_choice("announced", _("All at once"), _("One by one")),
                _explanation(_("One by one gives you time to copy them onto a real board.")),
            ]
        about = {
            GameKind.EVERYTHING: _("You enter every move, and the app works out who sees what."),
            GameKind.SHADOWS: _("The police play on your board, and enter only their investigations."),
            GameKind.FREE: _("The shadow track with no rules round it, for the full game."),
        }
        pin = Switch(_("A PIN for the criminals"), False, self._set_pin, "pin")
        return [
            heading(_("The app keeps")),
            small_segments(_KINDS, game.kind, self.updating(game.set_kind), "keeping"),
            _explanation(about[game.kind]),
            heading(_("The tablet")),
            self._seating_choice("behind_screen", _("Is passed round"), _("Stays behind the screen")),
            _explanation(_("Behind their screen the criminals enter everybody’s moves, and there are no hand-overs.")),
            live(pin, lambda it: it.restyle(value=bool(game.seating.pin))),
            _explanation(_("Without one, a long press opens the criminals’ view.")),
        ]

    def _dealing_and_rolling(self) -> list[Widget]:
        game, starts = self.game, {False: _("The app deals"), True: _("We draw cards")}
        chores = [
            heading(_("Start places")),
            small_segments(starts, game.enter_start, partial(setattr, game, "enter_start"), "enter_start"),
        ]
        if game.options.free:
            hide = partial(setattr, game, "start_hidden")
            chores.append(Switch(_("The criminals start hidden"), game.start_hidden, hide, "start_hidden"))
        if _rolls(game):
            chores += [heading(_("The die")), self._seating_choice("real_die", _("The app rolls"), _("We roll"))]
        if _has_aids(game):
            allow = partial(game.set_seating, "aids")
            chores.append(Switch(_("Hints and the heat map"), game.seating.aids, allow, "aids"))
        return chores

    def _seating_choice(self, name: str, off: Words, on: Words) -> Widget:
        chosen, change = getattr(self.game.seating, name), partial(self.game.set_seating, name)
        return small_segments({False: off, True: on}, chosen, change, name)

    def _set_pin(self, wanted: bool) -> None:
        self.game.set_seating("pin", "")
        self.update()
        if wanted:
            choose_pin(self.shell, self.game, self.update)


def choose_pin(shell: Shell, game: SetupForm, then: Action) -> None:
    def chosen(pin: str) -> None:
        game.set_seating("pin", seating.sealed(pin))
        shell.dialogs.close_all()
        shell.attempt(then)

    widgets.ask_pin(shell, _("Criminals, choose four digits"), chosen)


def _explanation(text: Words) -> Widget:
    return Paragraph(text, SMALL + 1, NOIR.muted)
