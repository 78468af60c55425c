"""Setting cushions, alarms and cards to what the table shows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button, Switch
from companion.frontends.kivy.kit.layout import Part, centred, column, grid, live, portrait, row, sized, split
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import TARGET
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.stages import Depth
from companion.games.thieves.screens.cards import CardButton
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.heaps import GemCounter, if_likely
from companion.games.thieves.views.view import PlayerView


class CorrectScreen(Screen):
    in_game = True

    def __init__(self, play: DraftScreen) -> None:
        super().__init__()
        self.view, self._submit = play.view, play.submit
        self._cushions = self.view.depth is not Depth.CARDS or self.view.over
        self._chosen: PlayerView | None = self.view.seated[0]  # None is the red cushion
        self._said: dict[str | None, dict[str, Any]] = {}

    def title(self) -> Words:
        return _("Make it match the table")

    def actions(self) -> list[Widget]:
        save = Button(_("Save"), None, "save", kind="main", icon="check", fit=True, height=TARGET)
        return [live(save, lambda it: it.set(action=self._save if self._said else None))]

    def body(self) -> Widget:
        tabs = [self._tab(player.name, f"player:{player.name}", player) for player in self.view.seated]
        tabs += [self._tab(_("Red cushion"), "red", None)] if self._cushions else []
        page = Part(lambda: self._chosen, self._page)
        if portrait():
            return column(grid(tabs, 3, TARGET + 4, 6), page)
        return split(sized(centred(column(*tabs, gap=4), height=72 * len(tabs)), width=210), page)

    def _tab(self, text: Words, key: str, who: PlayerView | None) -> Widget:
        tab = Button(text, partial(self._choose, who), key, height=None)
        return live(tab, lambda it: it.set(selected=who is self._chosen))

    def _page(self, player: PlayerView | None) -> Widget:
        if player is None:
            return centred(self._counter("red"), 560, 300)
        parts: list[Widget] = []
        if self._cushions:
            parts.append(centred(row(sized(self._counter("black"), share=1.4), self._counter("white")), height=290))
        if self._cushions and not self.view.over:
            parts.append(Switch(_("Has the alarm in hand"), self._get("alarm"), partial(self._set, "alarm"), "alarm"))
        if player.card is not None and not self.view.over:
            parts += self._cards(_("This round’s card"), self._card)
        if self.view.round > 1 and not self.view.over:
            parts += self._cards(_("Cards set aside"), self._set_aside)
        parts = parts or [Text(_("No card has been played yet."))]
        return centred(column(*parts, gap=6), 900, 640 if self._cushions else 200)

    def _counter(self, colour: str) -> GemCounter:
        return GemCounter(self.shell.dialogs, colour, partial(self._get, colour), partial(self._set, colour), colour)

    def _cards(self, heading: Words, card: Callable[[Role], CardButton]) -> list[Widget]:
        caption = sized(Text(heading, theme.SMALL, self.palette.muted, align="left"), height=20)
        return [caption, row(*map(card, ROLES), height=60, gap=4)]

    def _card(self, role: Role) -> CardButton:
        return CardButton(role, partial(self._set, "card", role), f"card:{role}", lambda: self._get("card") is role)

    def _set_aside(self, role: Role) -> CardButton:
        def toggle() -> None:
            self._set("played", sorted({*self._get("played")} ^ {role}))

        return CardButton(role, toggle, f"played:{role}", lambda: role in self._get("played"))

    def _choose(self, player: PlayerView | None) -> None:
        self._chosen = player
        self.update()

    def _get(self, what: str) -> Any:
        said = self._said.get(self._chosen.name if self._chosen else None, {})
        return said.get(what, getattr(self._chosen or self.view, what))

    def _set(self, what: str, value: object) -> None:
        self._said.setdefault(self._chosen.name if self._chosen else None, {})[what] = value
        self.update()

    def _save(self) -> None:
        before = self.view.cushions
        after = {each: self._said.get(each[0], {}).get(each[1], gems) for each, gems in before.items()}
        if_likely(self.shell.dialogs, self.view.setup, after if after != before else {}, self._write)

    def _write(self) -> None:
        players = {
            name: {what: value.written() if isinstance(value, Gems) else value for what, value in said.items()}
            for name, said in self._said.items()
        }
        red = players.pop(None, {})
        self._submit({"do": "correct", "players": players, **red})
        self.shell.pop()
