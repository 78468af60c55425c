"""The boards to choose from, and the ways to add, edit, test and export one."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined
from companion.frontends.kivy import files
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.dialogs import Dialog, ok_button
from companion.frontends.kivy.kit.drawing import Box, draw_icon, draw_plate, inset, largest_in
from companion.frontends.kivy.kit.layout import Part, column, grid, portrait, row, scroll, short
from companion.frontends.kivy.kit.text import Paragraph, draw_text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, LARGE, NOIR, SMALL, TARGET, WHITE, mixed
from companion.frontends.kivy.shell import Shell
from companion.games.fuga import maps
from companion.games.fuga.maps import Board, SavedBoards
from companion.games.fuga.rules.citymap import bundled_map
from companion.games.fuga.rules.naming import count_places, map_name
from companion.games.fuga.rules.options import Options, RuleSet, Tracking
from companion.games.fuga.rules.pieces import Side, Strength
from companion.games.fuga.screens import graphics, mapview, trace
from companion.games.fuga.screens.graphics import INK, PAPER
from companion.games.fuga.screens.mapview import MapPainter
from companion.games.fuga.screens.setup_form import counted
from companion.games.fuga.screens.widgets import NoirScreen


def board_name(board: Board) -> Words:
    return map_name(board.city.name) or _("Unnamed map")


class BoardCard(Tappable):
    """A board's picture and name. `call` says what tapping it does."""

    def __init__(self, board: Board, action: Action, key: str, call: Words) -> None:
        super().__init__(action, key)
        self.board, self.call, self.text = board, call, board_name(board)
        invented = _("An invented city, not the published board.") if board.city.invented else ""
        self.detail = joined([invented, count_places(len(board.city.places))], "\n")

    def draw(self) -> None:
        draw_plate(self.box, mixed(NOIR.panel, WHITE, 0.12 * self.pressed), PAPER, line=2)
        x, y, width, height = inset(self.box, dp(10))
        words = dp(124)
        picture = (x, y + words, width, max(1, height - words))
        graphics.plates([picture], INK)
        self._draw_map(self.board, picture)
        draw_text(self.text, (x, y + dp(84), width, dp(38)), 32, PAPER, "display", "left")
        draw_text(self.detail, (x, y + dp(26), width, dp(58)), SMALL, NOIR.muted, align="left", owner=self)
        draw_icon("next", x + width - dp(12), y + dp(12), dp(22), NOIR.bright)
        draw_text(self.call, (x, y, width - dp(26), dp(24)), BODY, NOIR.bright, "bold", "left", self)

    def _draw_map(self, board: Board, box: Box) -> None:
        """The whole of it. A drawn map may stretch to fill the box, and a photo shows its own places and roads."""
        photo = board.picture and mapview.photo_texture(board.picture, 512)
        sheet = largest_in(box, photo.width / photo.height) if photo else box
        MapPainter(board.city, sheet, box).draw_ground(photo or mapview.city_texture(board.city.scenery), 1)
        if not photo:
            painter = MapPainter(board.city, inset(sheet, dp(14)), box)
            painter.draw_roads(cased=False)
            painter.draw_places(named=painter.gap > dp(64))


GAMES = 40  # in a test of balance


class LibraryScreen(NoirScreen):
    caption = _("Choose a board")

    def __init__(self, choose: Callable[[Board], object]) -> None:
        super().__init__()
        self._choose = choose
        self._saved = SavedBoards([], [], [])

    def shown(self) -> None:
        self.shell.work(maps.saved_boards, self._loaded)

    def _loaded(self, saved: SavedBoards) -> None:
        self._saved = saved
        self.update()

    def _and_reload(self, change: Callable[..., object], *given: object) -> None:
        change(*given)
        self.shown()

    def body(self) -> Widget:
        importing = partial(files.open_file, self.shell, _("Import a map"), (".json",), self._import)
        own = Button(_("Your board"), self._add, "own", kind="main", icon="plus")
        buttons = row(own, Button(_("Import a map"), importing, "import", icon="load"), height=BUTTON)
        return column(Part(lambda: self._saved, lambda _kept: self._cards()), buttons)

    def _add(self) -> None:
        tracing = partial(trace.begin_tracing, self.shell, self._take_traced)
        photo = partial(trace.photograph, self.shell, tracing)
        ways = [
            Button(_("With a photo"), photo, "from-photo", kind="main", icon="camera"),
            Button(_("Without a photo"), tracing, "blank", icon="edit"),
        ]
        about = _("From a photo the app finds the places and reads their names. Without one, you type or paste them.")
        self.shell.dialogs.choose(_("Your board"), ways, about)

    def _cards(self) -> Widget:
        def cell(card: BoardCard, text: Words, action: Action) -> Widget:
            return column(card, Button(text, action, f"more:{card.key}", kind="quiet", height=TARGET), gap=4)

        cells = []
        for board in (Board(bundled_map()), *self._saved.maps):
            key = f"map:{board.city.name}" if board.id else "bundled"
            card = BoardCard(board, partial(self._take, board), key, _("Play on this board"))
            cells.append(cell(card, _("More…"), partial(self._more, board)))
        for board in self._saved.tracings:
            card = BoardCard(board, partial(self._trace, board), f"tracing:{board.city.name}", _("Go on tracing"))
            cells.append(cell(card, _("Throw away"), partial(self._ask_discard, board)))
        columns = 2 if portrait() else 3
        cells += [Widget() for _gap in range(columns - len(cells))]
        faults = (Paragraph(fault, colour=NOIR.warning) for fault in self._saved.faults[:10])
        return scroll(*faults, grid(cells, columns, 390 if short() or len(cells) > 3 else 470))

    def _take(self, board: Board) -> None:
        self.shell.pop()
        self._choose(board)

    def _take_traced(self, board: Board) -> None:
        self._take(board)
        self._tell_saved(board)

    def _trace(self, board: Board) -> None:
        self.shell.push(trace.TraceScreen(maps.load_tracing(board.id) or board, self._take_traced))

    def _more(self, board: Board) -> None:
        write = partial(maps.write_file, board=board)
        export = partial(files.export, self.shell, _("Export the map"), maps.file_name(board), write)
        balance = partial(_show_balance, self.shell, board)
        named = partial(self._and_reload, maps.rename, board)
        rename = partial(self.shell.dialogs.ask_text, _("Name this map"), board.city.name, _("Name"), named)
        options = (
            (Button(_("Edit places and roads"), partial(self._trace, board), "edit", icon="edit"), board.id),
            (Button(_("Export the map"), export, "export", icon="save"), True),
            (Button(_("How balanced is it?"), balance, "balance", icon="die"), board.city.roads),
            (Button(_("Rename"), rename, "rename", icon="edit"), board.id),
            (Button(_("Delete"), partial(self._ask_delete, board), "delete", icon="trash"), board.id),
        )
        self.shell.dialogs.choose(board_name(board), [button for button, offered in options if offered])

    def _ask_delete(self, board: Board) -> None:
        words = _("Games that were played on it keep its places and roads, but lose its photo.")
        title = _("Delete “{name}”?").format(name=board_name(board))
        self.shell.dialogs.confirm(title, words, _("Delete"), partial(self._and_reload, maps.delete, board.id))

    def _ask_discard(self, board: Board) -> None:
        words = _("What was traced since the map was last saved will be lost.")
        discard = partial(self._and_reload, maps.drop_tracing, board.id)
        self.shell.dialogs.confirm(_("Throw this tracing away?"), words, _("Throw away"), discard)

    def _import(self, path: Path) -> None:
        self.shell.work(partial(maps.import_file, path), partial(self._and_reload, self._tell_saved))

    def _tell_saved(self, board: Board) -> None:
        self.shell.toast(_("“{name}” is saved.").format(name=board_name(board)))


def _show_balance(shell: Shell, board: Board) -> None:
    """Plays a game at a time on another thread, for as long as its dialog stays open."""
    options = board.city.options or counted(shell.settings) or Options()
    options = replace(options, police=Tracking.TRACKED, rules=RuleSet.FUGA)
    wins: Counter[Side | None] = Counter()
    progress = Paragraph(_("Thinking…"), LARGE, face="bold", align="center")
    about = _(
        "The computer plays both sides at its best. If one wins far more often, change the danger in the options."
    )
    dialog = Dialog(board_name(board), progress, Paragraph(about, align="center"), buttons=[ok_button(_("Close"))])
    shell.dialogs.open(dialog)

    def play() -> Side | None:
        from companion.games.fuga import bots

        return bots.play_game(board.city, options, Strength.SEARCH, Strength.SEARCH, wins.total()).winner

    def played(winner: Side | None) -> None:
        wins[winner] += 1
        words = _("Game {played} of {games}: criminals {criminals}, police {police}")
        score = {str(side): wins[side] for side in Side}
        progress.set(words.format(played=wins.total(), games=GAMES, **score))
        if wins.total() < GAMES and dialog.parent is not None:
            shell.work(play, played)

    shell.work(play, played)
