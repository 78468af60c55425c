"""What a game offers to the front ends. Each has a `PLUGIN` in its plugin.py."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from companion.core.fields import Line
from companion.core.game import GAMES, Game
from companion.core.messages import Words

if TYPE_CHECKING:
    from click import Command

    from companion.frontends.kivy.cover import Cover
    from companion.frontends.kivy.shell import Shell
    from companion.frontends.web.page import Page
    from companion.match.match import Match, Runner


class Screens(Protocol):
    """The module that opens a game's screens."""

    def new_game(self, shell: Shell, previous: Line | None, names: Mapping[str, str]) -> None:
        """For a rematch, `previous` is the old header, and `names` what its players are called now."""

    def resume(self, shell: Shell, path: Path) -> None: ...

    def replay(self, shell: Shell, path: Path) -> None: ...

    def paint_ahead(self) -> None:
        """Prepares pictures, on another thread."""


class Reference(Protocol):
    """The module with a game's rules in words."""

    def sections(self) -> Sequence[tuple[Words, Sequence[Words]]]: ...

    def readings(self) -> Sequence[tuple[Words, str | None]]: ...


@dataclass(frozen=True)
class Plugin:
    """Each function imports what it returns, so the first screen and each command load only what they use."""

    game: Game
    cover: Callable[[], Cover]
    screens: Callable[[], Screens]
    reference: Callable[[], Reference]
    page: Callable[[], Page[Any]]
    resume: Callable[[Path, Runner, Random], Match[Any, Any]]
    commands: Mapping[str, Callable[[], Command]]
    scenes: Mapping[str, Callable[[Any], None]]  # of the demo; each is given a Driver on the first screen
    made_up: Callable[[Sequence[str], int], list[Line]]  # a whole record, from the players' names and a seed


PLUGINS: dict[str, Plugin] = {}  # by the game's name


def register(*plugins: Plugin) -> None:
    for plugin in plugins:
        GAMES[plugin.game.name], PLUGINS[plugin.game.name] = plugin.game, plugin
