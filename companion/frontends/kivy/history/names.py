"""Renaming a player, or merging two, across past games, and taking that back."""

from collections import defaultdict
from difflib import SequenceMatcher
from functools import partial

from kivy.uix.widget import Widget

from companion.core import fields
from companion.core.errors import Refusal
from companion.core.messages import Words, _, joined, ngettext
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.field import Field
from companion.frontends.kivy.kit.layout import Panel, column, grid, row, scroll, sized, split
from companion.frontends.kivy.kit.page import Part, catch_up
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import TARGET, look
from companion.frontends.kivy.recent import follow_renaming
from companion.records import history
from companion.records.history import GameEntry, History, Rename, Renames


def _whole_history() -> History:
    history = History(look.language)
    history.read_more()
    return history


def _games(count: int) -> Words:
    return ngettext("{count} game", "{count} games", count).format(count=count)


class NamesScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self._history: History | None = None
        self._players: dict[str, list[GameEntry]] = {}  # by the name as it was last spelt

    def title(self) -> Words:
        return _("Rename or merge")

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
            Button(
                name, partial(self._ask, name), f"name:{name}", icon="person", detail=_games(len(games)), height=None
            )
            for name, games in self._players.items()
        ]
        hint = _("Tap a player to give them another name in past games, or to merge them with somebody.")
        left = column(sized(Text(hint, colour=muted, align="left"), height=TARGET), scroll(grid(players, 2, 76, 6)))
        changes = [*(Paragraph(fault, colour=self.palette.warning) for fault in made.faults)]
        changes += map(self._change, reversed(made.made))
        right = Panel(
            sized(Text(_("Changes so far"), theme.LARGE, self.palette.bright, "display", "left"), height=36),
            scroll(*changes, gap=6) if changes else Text(_("Each change can be taken back here."), colour=muted),
        )
        return split(sized(left, share=1.4), right, gap=16)

    def _change(self, rename: Rename) -> Widget:
        words = joined(
            [_("{old} became {new}").format(old=rename.old, new=rename.new), _games(len(rename.games))], " · "
        )
        action = partial(self._take_back, rename)
        back = Button(_("Take back"), action, f"take-back:{rename.number}", icon="undo", fit=True, height=TARGET)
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
            def likeness(name: str) -> float:
                return SequenceMatcher(None, fields.fold(field.text), fields.fold(name)).ratio()

            return sorted(possible, key=likeness, reverse=True)[:4]

        def offer(names: list[str]) -> Widget | None:
            caption = Paragraph(_("Or merge with"), theme.SMALL, self.palette.muted)
            others = [Button(name, partial(finish, name), f"merge:{name}", height=TARGET) for name in names]
            return column(caption, grid(others, 2, TARGET, 6), gap=4, tight=True) if names else None

        possible = [name for name in self._players if name != old and self._apart(old, name)]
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
        ).format(count=moved, old=old, new=new)
        staying = ngettext(
            "In {count} game both played, and there they keep their names.",
            "In {count} games both played, and there they keep their names.",
            shared,
        ).format(count=shared)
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
