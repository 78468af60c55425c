"""The history: a page of games, or the players' standings."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.game import GAMES
from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy import transfer
from companion.frontends.kivy.history import menus
from companion.frontends.kivy.history.charts import BAR_HEIGHT, ScoreChart, WinsBar
from companion.frontends.kivy.history.rows import ROW_HEIGHT, GameRow
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button, segments
from companion.frontends.kivy.kit.layout import Panel, column, portrait, row, short, sized, space, split
from companion.frontends.kivy.kit.page import Part, live
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import TARGET, look
from companion.records import disk, exports
from companion.records.history import Entry, GameEntry, History, Standing, standings

ALL, UNFINISHED, PLAYERS = "all", "unfinished", "players"
_GAP = 6
# Seconds of reading between updates of the screen: little at first, so that the newest games show at once.
_FIRST_READ, _LATER_READS = 0.2, 1.0
_FIRST_PAGE, _LAST_PAGE = "L 17 5 10 12 17 19; L 6 5 6 19", "L 7 5 14 12 7 19; L 18 5 18 19"


class HistoryScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] | None = None  # until the folder has been listed
        self._listed: Sequence[Any] = ()  # games or standings, as the tab has it
        self._unread = 0
        self._reading: object = None  # stands for the one reading whose results are wanted
        self._tab, self._chosen_game, self._player, self._page = ALL, "", "", 0

    @property
    def _game(self) -> str:
        """Until another is chosen, the one that was won last."""
        won = (entry.game for entry in self.entries or () if isinstance(entry, GameEntry) and entry.counts)
        return self._chosen_game or next(won, next(iter(GAMES)))

    def title(self) -> Words:
        return _("History")

    def actions(self) -> list[Widget]:
        export = partial(transfer.export, self.shell, _("Export the history"), f"games-{date.today()}.csv", _write_csv)
        button = Button(_("Export as CSV"), None, "export", icon="save", fit=True, height=TARGET)
        names = Button(_("Names"), None, "names", icon="person", fit=True, height=TARGET)
        return [
            live(names, lambda button: button.set(action=self._open_names if self.entries else None)),
            live(button, lambda button: button.set(action=export if self.entries else None)),
        ]

    def _open_names(self) -> None:
        from companion.frontends.kivy.history.names import NamesScreen  # Kivy's text input is slow to load

        self.shell.push(NamesScreen())

    def shown(self) -> None:
        Window.bind(on_resize=self._resized)
        self._reload()

    def _reload(self) -> None:
        self._reading = object()
        self._read(self._reading, partial(History, look.language), _FIRST_READ)

    def hidden(self) -> None:
        Window.unbind(on_resize=self._resized)
        self._reading = None

    def _resized(self, *_args: object) -> None:
        self.rebuild()  # a page is as many rows as fit

    def _read(self, reading: object, source: Callable[[], History], seconds: float) -> None:
        def job() -> History:
            history = source()
            history.read_more(seconds)
            return history

        def done(history: History) -> None:
            if reading is self._reading:
                self.entries, self._unread = history.entries(), history.unread
                self.update()
                if history.unread:
                    self._read(reading, lambda: history, _LATER_READS)

        def failed(refusal: Refusal) -> None:
            self.entries = []
            self.update()
            self.shell.refuse(refusal)

        self.shell.work(job, done, failed)

    def _still_reading(self) -> Words:
        text = ngettext("Reading {count} more game…", "Reading {count} more games…", self._unread)
        return text.format(count=self._unread)

    def _open_tab(self, tab: str) -> None:
        self._tab = tab
        self._turn_to(0)

    def _choose_game(self, game: str) -> None:
        self._chosen_game = game
        self._turn_to(0)

    def _choose_player(self, name: str) -> None:
        self._player = name
        self.update()

    def _turn_to(self, page: int) -> None:
        self._page = page
        self.update()

    def body(self) -> Widget:
        tabs = {ALL: _("All games"), UNFINISHED: _("Unfinished"), PLAYERS: _("Wins and scores")}
        titles = {game.name: game.title for game in GAMES.values()}
        return column(
            segments(tabs, self._tab, self._open_tab, "tab"),
            Part(
                lambda: self._tab == PLAYERS and self._game,
                lambda shown: segments(titles, shown, self._choose_game, "of") if shown else None,
            ),
            Part(lambda: (self._tab, self._game, self._why_empty()), lambda _shown: self._content()),
        )

    def update(self) -> None:
        self._listed = self._list()
        super().update()

    def _list(self) -> Sequence[Any]:
        entries = self.entries or []
        if self._tab == PLAYERS:
            return standings(entries, self._game)
        return [each for each in entries if self._tab == ALL or (isinstance(each, GameEntry) and not each.summary.over)]

    def _why_empty(self) -> Words:
        if self._listed:
            return ""
        if self.entries is None or self._unread:
            return _("Reading the games…")
        return {
            ALL: _("Every game that you start is kept here."),
            UNFINISHED: _("No game is unfinished."),
            PLAYERS: _("Wins appear here once a game has been finished."),
        }[self._tab]

    def _content(self) -> Widget:
        if note := self._why_empty():
            return Panel(Text(note, theme.LARGE, self.palette.muted))
        if self._tab != PLAYERS:
            return self._paged(self._rows(ROW_HEIGHT), self._game_row)
        scored = GAMES[self._game].scored
        chart_height = 400 if scored and portrait() else 0
        bars = self._paged(self._rows(BAR_HEIGHT, TARGET + 2 * theme.GAP + chart_height), self._wins_bar)
        return split(bars, sized(Part(self._chosen, self._scores), height=chart_height or None)) if scored else bars

    def _rows(self, height: float, taken: float = 0) -> int:
        """How many rows fit between the tabs and the pager."""
        frame = 3 * TARGET + 3 * (8 if short() else 14) + 2 * theme.GAP
        return max(1, int((Window.height / dp(1) - frame - taken + _GAP) // (height + _GAP)))

    def _paged(self, rows: int, make: Callable[[Any], Widget]) -> Widget:
        def last() -> int:
            return (len(self._listed) - 1) // rows

        def shown() -> Sequence[Any]:
            self._page = min(self._page, last())
            return self._listed[self._page * rows :][:rows]

        def turn(key: str, icon: str, to: Callable[[], int]) -> Button:
            def action() -> Action | None:
                return partial(self._turn_to, to()) if to() != self._page and 0 <= to() <= last() else None

            button = Button("", None, key, icon=icon, repeats=True, height=TARGET)
            return live(button, lambda button: button.set(action=action()))

        def status() -> Words:
            place = _("Page {page} of {pages}").format(page=self._page + 1, pages=last() + 1)
            return self._still_reading() if self._unread else place

        page = Part(shown, lambda items: column(*map(make, items), space(), gap=_GAP))
        pager = row(
            turn("first", _FIRST_PAGE, lambda: 0),
            turn("previous", "back", lambda: self._page - 1),
            live(Text("", colour=self.palette.muted), lambda text: text.set(status())),
            turn("next", "next", lambda: self._page + 1),
            turn("last", _LAST_PAGE, last),
            height=TARGET,
        )
        return column(page, Part(lambda: bool(last() or self._unread), lambda more: pager if more else None), gap=_GAP)

    def _game_row(self, entry: Entry) -> Widget:
        return GameRow(entry, partial(menus.open_menu, self.shell, entry, self._reload))

    def _chosen(self) -> Standing:
        table: Sequence[Standing] = [each for each in self._listed if each.scores]
        return next((each for each in table if each.name == self._player), table[0])

    def _wins_bar(self, standing: Standing) -> Widget:
        action = partial(self._choose_player, standing.name) if standing.scores else None
        return Part(
            lambda: bool(action) and standing == self._chosen(), lambda chosen: WinsBar(standing, chosen, action)
        )

    def _scores(self, standing: Standing) -> Widget:
        figures = _("Best score {best}, average {average}").format(
            best=max(standing.scores), average=round(standing.average or 0)
        )
        return Panel(
            sized(Text(standing.name, theme.LARGE, self.palette.bright, "display"), height=36),
            sized(Text(figures, theme.SMALL + 1, self.palette.muted), height=26),
            ScoreChart(standing),
            gap=2,
        )


def _write_csv(path: Path) -> None:
    history = History(look.language)
    history.read_more()
    disk.write_whole(path, exports.to_csv(history.entries(), look.language))
