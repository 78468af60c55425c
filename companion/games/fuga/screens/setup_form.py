"""A game that is being set up, and what is remembered of it for the next."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from companion.core import fields
from companion.core.errors import Illegal, Refusal
from companion.core.fields import Line
from companion.core.messages import _
from companion.games.fuga import maps, seating
from companion.games.fuga.maps import Board
from companion.games.fuga.rules import header
from companion.games.fuga.rules.citymap import bundled_map, listed_places
from companion.games.fuga.rules.header import MAX_PLAYERS, Player, Setup
from companion.games.fuga.rules.naming import is_stand_in, player_name, stand_in
from companion.games.fuga.rules.options import Options, RuleSet, Tracking, read_options
from companion.games.fuga.rules.pieces import CRIMINALS, TEAMS, Pawn, Side, Strength
from companion.games.fuga.seating import Seating
from companion.records.settings import Settings, remember_players

COPY = "fuga_copy"  # the options as counted on the owner's box
LAST = "fuga_last"


def counted(settings: Settings) -> Options | None:
    try:
        given = settings.get(COPY, dict[str, object]())
        return read_options(given) if given else None
    except Refusal:
        return None


class GameKind(StrEnum):
    """What the app keeps of the game."""

    EVERYTHING = "everything"
    SHADOWS = "shadows"
    FREE = "free"


@dataclass
class SetupForm:
    board: Board
    options: Options
    names: dict[Side, list[str]] = field(default_factory=lambda: {side: [] for side in Side})
    holders: dict[Pawn, int] = field(default_factory=dict)  # by the player's number in the side, if not the usual
    computer: Side | None = None
    strength: Strength = Strength.GREEDY
    seating: Seating = field(default_factory=Seating)
    enter_start: bool = False
    start_hidden: bool = False  # on the free track
    last: "SetupForm | None" = field(default=None, compare=False)  # the last game's, if this one began as its copy

    def __post_init__(self) -> None:
        for side in Side:
            if not self.names[side]:
                self.add(side, self.free_name())

    @property
    def from_the_box(self) -> bool:
        return not self.board.city.invented

    def choose_board(self, board: Board, settings: Settings) -> None:
        self.board = board
        self.options = board.city.options or counted(settings) or Options()
        if not self.has_roads:
            self.choose_computer(None)
        self.set_kind(GameKind.SHADOWS if self.from_the_box and not self.computer else GameKind.EVERYTHING)

    @property
    def hides_at_once(self) -> bool:
        return self.start_hidden and self.options.free

    @property
    def has_roads(self) -> bool:
        return bool(self.board.city.roads)

    @property
    def kind(self) -> GameKind:
        return GameKind.FREE if self.options.free else GameKind.EVERYTHING if self.options.tracked else GameKind.SHADOWS

    def set_kind(self, kind: GameKind) -> None:
        police = Tracking.TRACKED if kind is GameKind.EVERYTHING else Tracking.UNTRACKED
        rules = RuleSet.FREE if kind is GameKind.FREE else RuleSet.FUGA
        self.options = replace(self.options, police=police, rules=rules)

    def set_seating(self, name: str, value: Any) -> None:
        self.seating = replace(self.seating, **{name: value})

    def choose_computer(self, side: Side | None) -> None:
        if side is not None and not self.has_roads:
            raise Illegal(_("The computer can only play on a map."))
        self.computer = side
        if side is not None:
            self.set_kind(GameKind.EVERYTHING)
        while len(self.playing()) > MAX_PLAYERS:
            crowded = Side.CRIMINALS if len(self.names[Side.CRIMINALS]) > 1 else Side.POLICE
            self.remove(crowded, len(self.names[crowded]) - 1)

    def playing(self) -> list[str]:
        return [name for side in Side if side is not self.computer for name in self.names[side]]

    def free_name(self) -> str:
        taken = [player_name(name) for names in self.names.values() for name in names]
        return next(name for name in map(stand_in, range(1, 2 * MAX_PLAYERS)) if player_name(name) not in taken)

    def has_room(self, side: Side) -> bool:
        return len(self.playing()) < MAX_PLAYERS and (side is Side.POLICE or len(self.names[side]) < len(CRIMINALS))

    def add(self, side: Side, name: str) -> None:
        self.names[side].append(self._checked(name, None))
        self._share_afresh(side)

    def rename(self, side: Side, index: int, name: str) -> None:
        self.names[side][index] = self._checked(name, self.names[side][index])

    def remove(self, side: Side, index: int) -> None:
        del self.names[side][index]
        self._share_afresh(side)

    def can_swap(self) -> bool:
        """Whether swapping sides is allowed and would change anything."""
        told_apart = self.computer is not None or not all(map(is_stand_in, self.playing()))
        return told_apart and len(self.names[Side.POLICE]) <= len(CRIMINALS)

    def swap_sides(self) -> None:
        self.names = dict(zip(Side, reversed(list(self.names.values())), strict=True))
        self.computer = self.computer and next(side for side in Side if side is not self.computer)
        self.holders = {}
        self._forget_pin()

    def _forget_pin(self) -> None:
        """Has a new PIN chosen, since whoever knew the old one may now be police."""
        self.set_seating("pin", self.seating.pin and seating.UNCHOSEN)

    def give_criminals_to(self, name: str) -> None:
        """A police player changes places with the criminals' first."""
        criminals, police = self.names[Side.CRIMINALS], self.names[Side.POLICE]
        if name in police:
            police[police.index(name)], criminals[0] = criminals[0], name
            self._forget_pin()

    def _share_afresh(self, side: Side) -> None:
        self.holders = {pawn: index for pawn, index in self.holders.items() if pawn.side is not side}

    def _checked(self, typed: str, own: str | None) -> str:
        name = fields.typed_name(typed)
        others = [other for other in self.playing() if other != own]
        if fields.fold(name) in map(fields.fold, others) or player_name(name) in map(player_name, others):
            raise Illegal(_("Each player needs a name of their own."))
        if self.computer:  # somebody who sat out is coming over
            benched = self.names[self.computer]
            benched[:] = [self.free_name() if fields.fold(other) == fields.fold(name) else other for other in benched]
        return name

    def players(self, side: Side) -> list[Player]:
        names = self.names[side]
        usual = header.share_pawns(*((names, []) if side is Side.CRIMINALS else ([], names)))
        holders = {pawn: index for index, player in enumerate(usual) for pawn in player.pawns} | self.holders
        return [
            Player(name, tuple(pawn for pawn in TEAMS[side] if holders[pawn] == index))
            for index, name in enumerate(names)
        ]

    def header(self, start: Mapping[Pawn, str]) -> Line:
        players = [player for side in Side if side is not self.computer for player in self.players(side)]
        if idle := next((player for player in players if not player.pawns), None):
            raise Illegal(_("{player} has no pawn to play.").format(player=player_name(idle.name)))
        computer = {self.computer: self.strength} if self.computer else {}
        table = replace(self.seating, board=self.board.id, pin="" if computer else self.seating.pin)
        if self.options.free:  # whose set-up is not known, so its police are not dealt
            start = {} if self.start_hidden else {pawn: start[pawn] for pawn in CRIMINALS}
        return header.new_header(self.board.city, start, self.options, players, computer) | {seating.KEY: asdict(table)}

    def remember(self, settings: Settings, started: Line) -> None:
        kind = "saved" if self.board.id or self.from_the_box else "bundled"
        kept = {key: value for key, value in started.items() if key in ("players", "computer", "options")}
        table = {**started[seating.KEY], "pin": started[seating.KEY]["pin"] and seating.UNCHOSEN}
        starts = {"enter_start": self.enter_start, "start_hidden": self.start_hidden}
        settings.remember(LAST, {**kept, seating.KEY: table, "board": kind, **starts})
        remember_players(settings, [name for name in self.playing() if not is_stand_in(name)])


def rematch_form(setup: Setup, table: Seating) -> SetupForm:
    """A form that is filled in from a game's header."""
    names = {side: [player.name for player in setup.players if player.side is side] for side in Side}
    city = setup.network.city if setup.network else setup.layout or listed_places(tuple(setup.names.values()))
    board = maps.load(table.board) or Board(city)
    game = SetupForm(board, setup.options, names, seating=table, start_hidden=not all(setup.start.values()))
    game.holders = {pawn: names[player.side].index(player.name) for player in setup.players for pawn in player.pawns}
    for side, strength in setup.computer.items():
        game.computer, game.strength = side, strength
    return game


def first_form(settings: Settings) -> SetupForm:
    """A form that is filled in from the last game, as far as it can be, or else for two on the bundled map."""
    last, city = settings.get(LAST, dict[str, object]()), bundled_map()
    try:
        start = dict(zip(Pawn, city.names, strict=False))
        setup = header.read_header({**last, "options": None, "map": city.to_json(), "start": start})
        game = rematch_form(replace(setup, options=read_options(last.get("options"))), seating.read(last))
    except Refusal:
        game, last = SetupForm(Board(city), Options()), {}
    game.enter_start, game.start_hidden = (last.get(key) is True for key in ("enter_start", "start_hidden"))
    if last.get("board") == "none":  # as the first release wrote it
        maps.adopt_first_release()
        game.board = maps.load(maps.OLD_LIST) or game.board
    if last.get("board") != "bundled" and not game.board.id:
        game.choose_board(Board(city), settings)
        return game
    game.last = replace(game, names=deepcopy(game.names), holders=dict(game.holders))
    return game
