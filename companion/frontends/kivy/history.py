"""The history: past and unfinished games, what can be done with each, the players' standings, and renaming them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from kivy.effects.scroll import ScrollEffect
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.recycleboxlayout import RecycleBoxLayout
from kivy.uix.recycleview import RecycleView
from kivy.uix.recycleview.views import RecycleDataViewBehavior
from kivy.uix.widget import Widget

from companion.core import fields
from companion.core.errors import Refusal
from companion.core.fields import printable
from companion.core.game import GAMES, LEFT
from companion.core.messages import Words, _, joined, listed, ngettext
from companion.frontends import plugins
from companion.frontends.kivy import files
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button, Tappable, segments, small_button
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.drawing import Box, Drawing, Drawn, draw_box, draw_icon, draw_plate, inset, square
from companion.frontends.kivy.kit.field import Field
from companion.frontends.kivy.kit.layout import (
    Panel,
    Part,
    catch_up,
    column,
    grid,
    live,
    portrait,
    row,
    scroll,
    sized,
    split,
)
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text, draw_text, heading, text_width
from companion.frontends.kivy.kit.theme import BUTTON, CLEAR, TARGET, Colour, faded, look, mixed
from companion.frontends.kivy.shell import Shell
from companion.frontends.plugins import PLUGINS
from companion.records import disk, exports, history, reader
from companion.records.details import StoredGame
from companion.records.history import DamagedEntry, Entry, GameEntry, History, Rename, Renames, Standing
from companion.records.settings import follow_renaming

ROW_HEIGHT = 68


def when(moment: datetime) -> Words:
    # Translators: a date and time, all in figures.
    pattern, names = _("{year}-{month}-{day}, {hour}:{minute}"), ("year", "month", "day", "hour", "minute")
    return pattern.format(**{name: f"{getattr(moment, name):02}" for name in names})


def duration(minutes: int | None) -> Words:
    if minutes is None:
        return ""
    pattern = _("{hours} h {minutes} min") if minutes >= 60 else _("{minutes} min")
    return pattern.format(hours=minutes // 60, minutes=minutes % 60)


def dotted(*parts: Words) -> Words:
    return joined(parts, "  ·  ")


def names_within(names: Sequence[str], width: float, size: float) -> Words:
    """As many of the names as fit on a line, and how many more there are."""
    text = listed(tuple(names))
    for shown in range(len(names) - 1, 0, -1):
        if text_width(text, size, "bold") <= width:
            break
        more = ngettext("{names} and {count} other", "{names} and {count} others", len(names) - shown)
        text = more.format(names=", ".join(names[:shown]))
    return text


def progress(game: GameEntry) -> Words:
    summary = game.summary
    if game.copy:
        return _("A second copy, which does not count")
    if not summary.over:
        return _("Unfinished, in round {round}").format(round=summary.round) if summary.round else _("Unfinished")
    if not summary.winners:
        return _("Finished")
    if summary.scores:
        score = summary.scores[summary.players.index(summary.winners[0])] or 0
        return ngettext("Won with {count} point", "Won with {count} points", abs(score)).format(count=score)
    return _("Won in round {round}").format(round=summary.round)


class GameRow(Tappable):
    def __init__(self, shell: Shell, changed: Action, entry: Entry) -> None:
        menu = partial(open_menu, shell, entry, changed)
        super().__init__(menu, f"game:{printable(entry.path.name)}", size_hint_y=None, height=dp(ROW_HEIGHT))
        self.entry = entry
        self.text = GAMES[entry.game].title if isinstance(entry, GameEntry) else _("This record cannot be opened")
        self.detail = progress(entry) if isinstance(entry, GameEntry) else printable(entry.path.name)

    def draw(self) -> None:
        self.draw_face("quiet")
        x, y, width, height = inset(self.box, dp(12), dp(7))
        entry, palette, middle = self.entry, self.palette, self.center_y
        if isinstance(entry, DamagedEntry):
            draw_icon("warning", x + dp(22), middle, dp(32), palette.warning)
            self._draw_pair((x + dp(58), y, width - dp(58), height), self.text, self.detail[:120], palette.warning)
            return
        PLUGINS[entry.game].cover().draw_badge(square(x + dp(22), middle, dp(44)))
        x, width, summary = x + dp(58), width - dp(58), entry.summary
        left = (x, y, width * 0.6 - dp(2), height)
        facts = dotted(self.text, when(entry.started), duration(entry.details.minutes))
        self._draw_pair(left, names_within(summary.players, left[2], theme.BODY), facts, palette.text)
        x, width = x + width * 0.6, width * 0.4 - dp(68 if entry.details.note else 38)
        icon = "crown" if entry.counts else "check" if summary.over else "play"
        draw_icon(icon, x + dp(14), middle, dp(26), palette.bright)
        if entry.details.note:
            draw_icon("edit", self.right - dp(24), middle, dp(20), palette.muted)
        winners = names_within(summary.winners, width, theme.BODY) or _("No winner")
        head = winners if summary.over else _("Tap to resume")
        self._draw_pair((x + dp(38), y, width, height), head, self.detail, palette.bright)

    def _draw_pair(self, box: Box, head: Words, detail: Words, ink: Colour) -> None:
        x, y, width, height = box
        draw_text(head, (x, y + height * 0.44, width, height * 0.56), theme.BODY, ink, "bold", "left", self)
        draw_text(detail, (x, y, width, height * 0.44), theme.SMALL, self.palette.muted, "plain", "left", self)


def ask_note(shell: Shell, stored: StoredGame, changed: Action) -> None:
    def write(typed: str) -> None:
        stored.write_note(typed)
        changed()

    shell.dialogs.ask_text(_("A note on this game"), stored.details.note, _("What is worth remembering?"), write)


BAR_HEIGHT = 56
_NARROWEST_COLUMN = 34  # dp, which a score needs above it


class WinsBar(Tappable):
    """A track with the share of games won filled in."""

    def __init__(self, standing: Standing, action: Action | None) -> None:
        super().__init__(action, f"player:{standing.name}", size_hint_y=None, height=dp(BAR_HEIGHT))
        self.standing, self.chosen = standing, False
        won = ngettext("{wins} of {count} game won", "{wins} of {count} games won", len(standing.results))
        self.text, self.detail = standing.name, won.format(wins=standing.wins)

    def draw(self) -> None:
        palette = self.palette
        fill = palette.raised if self.chosen or self.pressed else faded(palette.panel, 0.7)
        draw_plate(self.box, fill, palette.bright if self.chosen else CLEAR)
        x, y, width, height = inset(self.box, dp(14), dp(4))
        words = (x, y + dp(16), width * 0.6 - dp(8), height - dp(16))
        draw_text(self.text, words, theme.BODY, palette.text, "bold", "left", self)
        figures = (x + width * 0.6, words[1], width * 0.4, words[3])
        draw_text(self.detail, figures, theme.SMALL, palette.muted, "plain", "right", self)
        won = self.standing.wins / len(self.standing.results)
        for share, ink in ((1, faded(palette.muted, 0.3)), (won, palette.accent)):
            if share:
                draw_plate((x, y + dp(4), max(dp(10), width * share), dp(10)), ink, radius=4)


def _draw_scores(standing: Standing, chart: Drawn) -> None:
    """The latest, oldest on the left. A win is gold and wears a crown; the dashed line is the average."""
    palette, average, (x, y, width, height) = chart.palette, standing.average or 0, chart.box
    scored = [(result.score, result.won) for result in standing.results if result.score is not None]
    scored = scored[-max(1, int(width / dp(_NARROWEST_COLUMN))) :]
    levels = [0, average, *(score for score, _won in scored)]
    low, high = min(levels), max(*levels, 1)
    below, pitch = dp(48 if low < 0 else 26), min(dp(72), width / len(scored))

    def level(score: float) -> int:
        return int(y + below + (height - below - dp(48)) * (score - low) / (high - low))

    for dash in range(int(x), int(x + width - dp(6)), int(dp(12))):
        draw_box((dash, level(average), dp(6), dp(1.5)), faded(palette.text, 0.55))
    for index, (score, won) in enumerate(scored):
        left, (foot, head) = chart.center_x + pitch * (index - len(scored) / 2), sorted((level(0), level(score)))
        bar = round(left + pitch * 0.16), foot, round(pitch * 0.68), max(dp(2), head - foot)
        draw_box(bar, palette.accent if won else mixed(palette.raised, palette.muted, 0.4))
        label = (left, head + dp(2) if score >= 0 else foot - dp(22), pitch, dp(20))
        draw_plate(inset(label, max(0, pitch / 2 - dp(16)), 0), palette.panel, radius=3)  # hides the dashes
        draw_text(str(score), label, theme.SMALL, palette.bright if won else palette.text, "bold", owner=chart)
        if won:
            draw_icon("crown", left + pitch / 2, head + dp(34 if score >= 0 else 14), dp(20), palette.bright)
    draw_box((x, level(0), width, 1), palette.edge)
    draw_text(_("Earlier"), (x, y, width, dp(22)), theme.SMALL, palette.muted, align="left", owner=chart)
    draw_text(_("Latest"), (x, y, width, dp(22)), theme.SMALL, palette.muted, align="right", owner=chart)


def open_menu(shell: Shell, entry: Entry, changed: Action) -> None:
    """`changed` runs after a game has been deleted, rescued or given a note."""
    delete = Button(_("Delete"), partial(_ask_to_delete, shell, entry, changed), "delete", kind="quiet", icon="trash")
    if isinstance(entry, DamagedEntry):
        _damaged_menu(shell, entry, delete, changed)
        return
    closing, once_read = shell.dialogs.closing, partial(_once_read, shell, entry)
    resume = closing(partial(plugins.resume, shell, entry.path))
    choices = [Button(_("Resume"), resume, "resume", kind="main", icon="play")]
    if entry.summary.over:
        replay = closing(once_read(partial(plugins.replay, shell, entry.path)))
        choices = [
            Button(_("Result and replay"), replay, "replay", kind="main", icon="crown"),
            Button(_("Reopen to correct"), resume, "resume", icon="edit"),
        ]
    choices.append(Button(_("Rematch"), closing(once_read(partial(_rematch, shell, entry))), "rematch", icon="redo"))
    facts = dotted(when(entry.started), duration(entry.details.minutes), progress(entry))
    note = once_read(lambda: ask_note(shell, history.PastGame(entry.path), changed))
    content = (
        Paragraph(facts, colour=look.palette.muted, align="center"),
        _players(entry),
        Paragraph(entry.details.note, colour=look.palette.bright, align="center") if entry.details.note else None,
        grid(choices, len(choices), BUTTON),
    )
    buttons = [delete, Button(_("Note"), note, "note", kind="quiet", icon="edit"), cancel_button(_("Close"))]
    shell.dialogs.open(Dialog(GAMES[entry.game].title, *content, buttons=buttons, width=780))


def _rematch(shell: Shell, game: GameEntry) -> None:
    timeline = reader.read(game.path).replay()
    header = GAMES[game.game].for_rematch(timeline.header, timeline.notes)
    plugins.rematch(shell, header, history.PastGame(game.path).names)


def _players(game: GameEntry) -> Widget:
    ranked = sorted(
        history.results(game), key=lambda each: (not each[1].won, each[1].score is None, -(each[1].score or 0))
    )
    cells, scored = [], bool(game.summary.scores)
    for name, (won, score) in ranked:
        ink = look.palette.bright if won else look.palette.text
        figure = Text("–" if score is None else str(score), theme.LARGE, ink, "bold", "right")
        who = joined([name, LEFT if scored and score is None else None], " · ")
        label = Text(who, theme.BODY, ink, "bold" if won else "plain", "left" if scored else "center")
        cells.append(row(sized(figure, width=52) if scored else None, label))
    table = grid(cells, min(2, len(cells)), 40, gap=4)
    table.rows, table.orientation = (len(cells) + 1) // 2, "tb-lr"
    return table


def _once_read(shell: Shell, game: GameEntry, then: Action) -> Action:
    """An action that first replays the record on another thread. The reader remembers it, so `then` need not wait."""
    screen = shell.screen

    def go_on(_timeline: object) -> None:
        if shell.screen is screen:
            then()

    return partial(shell.work, lambda: reader.read(game.path).replay(), go_on)


def _damaged_menu(shell: Shell, entry: DamagedEntry, delete: Button, changed: Action) -> None:
    pattern = _("{file}, line {line}: {reason}") if entry.line else _("{file}: {reason}")
    fault = pattern.format(file=printable(entry.path.name), line=entry.line, reason=entry.reason)
    buttons, offer = [delete, cancel_button(_("Close"))], None
    if entry.line is not None and entry.line > 1:
        offer = Paragraph(_("The game up to that line can be rescued as a copy. This file stays as it is."))
        rescue = partial(shell.work, partial(history.rescue, entry.path), lambda _nothing: changed())
        buttons.append(Button(_("Rescue"), rescue, "rescue", kind="main"))
    shell.dialogs.open(Dialog(_("This record cannot be opened"), Paragraph(fault), offer, buttons=buttons, width=700))


def _ask_to_delete(shell: Shell, entry: Entry, changed: Action) -> None:
    def delete() -> None:
        history.delete(entry.path)
        changed()

    text = _("The game of {date} will be gone for good, and will no longer count for anybody.")
    shell.dialogs.confirm(_("Delete this game?"), text.format(date=when(entry.started)), _("Delete"), delete)


def _whole_history() -> History:
    return History(look.language).read_more()


def _games(count: int) -> Words:
    return ngettext("{count} game", "{count} games", count)


class NamesScreen(Screen):
    caption = _("Rename or merge")

    def __init__(self) -> None:
        super().__init__()
        self._history: History | None = None
        self._players: dict[str, list[GameEntry]] = {}  # by the name as it was last spelt

    def shown(self) -> None:
        self.shell.work(_whole_history, self._show)

    def _show(self, history: History) -> None:
        spelt: dict[str, str] = {}
        players = defaultdict(list)
        for game in (entry for entry in history.entries() if isinstance(entry, GameEntry) and not entry.copy):
            for name in game.people:
                players[spelt.setdefault(fields.fold(name), name)].append(game)
        self._history, self._players = history, {name: players[name] for _folded, name in sorted(spelt.items())}
        self.update()

    def body(self) -> Widget:
        return Part(lambda: self._history and self._history.renames, self._content)

    def _content(self, made: Renames | None) -> Widget:
        muted = self.palette.muted
        if made is None:
            return Panel(Text(_("Reading the games…"), theme.LARGE, muted))
        players = [
            Button(name, partial(self._ask, name), f"name:{name}", icon="person", detail=_games(len(games)))
            for name, games in self._players.items()
        ]
        hint = _("Tap a player to give them another name in past games, or to merge them with somebody.")
        left = column(sized(Text(hint, colour=muted, align="left"), height=TARGET), scroll(grid(players, 2, 76, 6)))
        changes = [*(Paragraph(fault, colour=self.palette.warning) for fault in made.faults)]
        changes += map(self._change, reversed(made.made))
        so_far = scroll(*changes, gap=6) if changes else Text(_("Each change can be taken back here."), colour=muted)
        return split(sized(left, share=1.4), Panel(heading(_("Changes so far")), so_far), gap=16)

    def _change(self, rename: Rename) -> Widget:
        words = dotted(_("{old} became {new}").format(old=rename.old, new=rename.new), _games(len(rename.games)))
        back = small_button(_("Take back"), partial(self._take_back, rename), f"take-back:{rename.number}", "undo")
        return row(Text(words, align="left"), back, height=68)

    def _ask(self, old: str) -> None:
        def finish(typed: str) -> None:
            new = fields.typed_name(typed)
            others = (name for name in self._players if name != old and fields.fold(name) == fields.fold(new))
            if other := next(others, None):
                self._ask_to_merge(old, other)
            else:
                self._rename(old, new)

        def alike() -> list[str]:
            return [possible[each] for each in get_close_matches(fields.fold(field.text), possible, 4, 0)]

        def offer(names: list[str]) -> Widget | None:
            caption = Paragraph(_("Or merge with"), theme.SMALL, self.palette.muted)
            others = [Button(name, partial(finish, name), f"merge:{name}", height=TARGET) for name in names]
            return column(caption, grid(others, 2, TARGET, 6), gap=4, tight=True) if names else None

        possible = {fields.fold(name): name for name in self._players if name != old and self._apart(old, name)}
        field = Field(old, _("Name"), "text", lambda _text: catch_up(merges), finish)
        merges = Part(alike, offer)
        self.shell.dialogs.for_typing(_("Another name"), field, merges, accept=lambda: finish(field.text))

    def _apart(self, old: str, new: str) -> list[GameEntry]:
        return [game for game in self._players[old] if not history.clashes(game.summary.players, old, new)]

    def _ask_to_merge(self, old: str, new: str) -> None:
        moved = len(self._apart(old, new))
        shared = len(self._players[old]) - moved
        if not moved:
            text = _("{new} sat at the table in every game of {old}’s, so they are two people.")
            raise Refusal(text.format(old=old, new=new))
        moving = ngettext(
            "{count} game of {old}’s will count for {new}.", "{count} games of {old}’s will count for {new}.", moved
        ).format(old=old, new=new)
        staying = ngettext(
            "In {count} game both played, and there they keep their names.",
            "In {count} games both played, and there they keep their names.",
            shared,
        )
        told = joined([moving, staying if shared else None])
        self.shell.dialogs.confirm(_("Merge two players?"), told, _("Merge"), partial(self._rename, old, new))

    def _rename(self, old: str, new: str) -> None:
        if new != old:
            Renames().add(old, new, (game.details.id for game in self._apart(old, new)))
            self._changed()
        self.shell.dialogs.close_all()

    def _take_back(self, rename: Rename) -> None:
        history.take_back(rename)
        self._changed()

    def _changed(self) -> None:
        assert self._history is not None
        before, self._history.renames = list(self._players), Renames()
        self._show(self._history)
        follow_renaming(self.shell.settings, before, list(self._players))


class _Slot(RecycleDataViewBehavior, BoxLayout):
    def refresh_view_attrs(self, _list: Widget, _index: int, data: dict[str, Any]) -> None:
        self.clear_widgets()
        self.add_widget(data["build"](data["item"]))


class LongList(RecycleView):
    """Builds only the rows that are in sight."""

    def __init__(self, source: Callable[[], Sequence[Any]], build: Callable[[Any], Widget], row_height: float) -> None:
        bar = look.palette.edge
        super().__init__(bar_width=dp(12), bar_color=bar, bar_inactive_color=bar, scroll_type=["bars", "content"])
        rows = RecycleBoxLayout(orientation="vertical", spacing=dp(6), padding=(0, 0, dp(16), 0), size_hint_y=None)
        rows.default_size, rows.default_size_hint, rows.viewclass = (None, dp(row_height)), (1, None), _Slot
        rows.bind(minimum_height=rows.setter("height"))
        self.add_widget(rows)
        self.effect_cls = ScrollEffect
        live(self, lambda it: setattr(it, "data", [{"item": item, "build": build} for item in source()]))


ALL, UNFINISHED, PLAYERS = "all", "unfinished", "players"
# Seconds of reading between updates of the screen: little at first, so that the newest games show at once.
_FIRST_READ, _LATER_READS = 0.2, 1.0


class HistoryScreen(Screen):
    caption = _("History")

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] | None = None  # until the folder has been listed
        self._listed: Sequence[Any] = ()  # games or standings, depending on the tab
        self._unread = 0
        self._reading: object = None  # the source of the only read whose result is still wanted
        self._tab, self._chosen_game, self._player = ALL, "", ""

    @property
    def _game(self) -> str:
        """Until another is chosen, the one that was won last."""
        won = (entry.game for entry in self.entries or () if isinstance(entry, GameEntry) and entry.counts)
        return self._chosen_game or next(won, next(iter(GAMES)))

    def actions(self) -> list[Widget]:
        export = partial(files.export, self.shell, _("Export the history"), f"games-{date.today()}.csv", _write_csv)
        button = partial(small_button, when=lambda: self.entries)
        names = button(_("Names"), lambda: self.shell.push(NamesScreen()), "names", "person")
        return [names, button(_("Export as CSV"), export, "export", "save")]

    def shown(self) -> None:
        self._read(partial(History, look.language), _FIRST_READ)

    def hidden(self) -> None:
        self._reading = None

    def _read(self, source: Callable[[], History], seconds: float) -> None:
        def done(history: History) -> None:
            if source is self._reading:
                self.entries, self._unread = history.entries(), history.unread
                self.update()
                if history.unread:
                    self._read(lambda: history, _LATER_READS)

        def failed(refusal: Refusal) -> None:
            self.entries = []
            self.update()
            self.shell.refuse(refusal)

        self._reading = source
        self.shell.work(lambda: source().read_more(seconds), done, failed)

    def _choose(self, what: str, value: str) -> None:
        setattr(self, what, value)
        self.update()

    def body(self) -> Widget:
        def games(chosen: str) -> Widget | None:
            titles = {game.name: game.title for game in GAMES.values()}
            return segments(titles, chosen, partial(self._choose, "_chosen_game"), "of") if chosen else None

        def unread(count: int) -> Widget | None:
            words = ngettext("Reading {count} more game…", "Reading {count} more games…", count)
            return sized(Text(words, colour=self.palette.muted), height=28) if count else None

        tabs = {ALL: _("All games"), UNFINISHED: _("Unfinished"), PLAYERS: _("Wins and scores")}
        return column(
            segments(tabs, self._tab, partial(self._choose, "_tab"), "tab"),
            Part(lambda: self._game if self._tab == PLAYERS else "", games),
            Part(lambda: (self._tab, self._game, self._why_empty()), lambda _shown: self._content()),
            Part(lambda: self._unread, unread),
        )

    def update(self) -> None:
        self._listed = entries = self.entries or []
        if self._tab == PLAYERS:
            self._listed = history.standings(entries, self._game)
        elif self._tab == UNFINISHED:
            self._listed = [each for each in entries if isinstance(each, GameEntry) and not each.summary.over]
        super().update()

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
            return LongList(lambda: self._listed, partial(GameRow, self.shell, self.shown), ROW_HEIGHT)
        bars = LongList(lambda: self._listed, self._wins_bar, BAR_HEIGHT)
        if not GAMES[self._game].scored:
            return bars
        return split(bars, sized(Part(self._chosen, self._scores), height=400 if portrait() else None))

    def _chosen(self) -> Standing:
        table: Sequence[Standing] = [each for each in self._listed if each.scores]
        return next((each for each in table if each.name == self._player), table[0])

    def _wins_bar(self, standing: Standing) -> Widget:
        action = partial(self._choose, "_player", standing.name) if standing.scores else None
        bar = WinsBar(standing, action)
        return live(bar, lambda it: it.restyle(chosen=bool(action) and standing == self._chosen()))

    def _scores(self, standing: Standing) -> Widget:
        figures = _("Best score {best}, average {average}")
        figures = figures.format(best=max(standing.scores), average=round(standing.average or 0))
        head = heading(standing.name, align="center"), Paragraph(figures, 16, self.palette.muted, align="center")
        return Panel(*head, Drawing(partial(_draw_scores, standing)), gap=4)


def _write_csv(path: Path) -> None:
    disk.write_whole(path, exports.to_csv(_whole_history().entries(), look.language))
