"""What a game offers to the front ends, and the ways into its screens. Each game has a `PLUGIN` in its plugin.py."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from companion.core.fields import Line
from companion.core.game import GAMES, Game, game_of
from companion.core.messages import Words
from companion.records import reader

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


def _screens(header: Line) -> Screens:
    return PLUGINS[game_of(header).name].screens()


def rematch(shell: Shell, header: Line, names: Mapping[str, str] = {}) -> None:
    _screens(header).new_game(shell, header, names)


def replay(shell: Shell, path: Path) -> None:
    _screens(reader.read(path).header).replay(shell, path)


def resume(shell: Shell, path: Path) -> None:
    _screens(reader.read(path).header).resume(shell, path)


def show_sensor(shell: Shell, key: str) -> None:
    page = next(page for plugin in PLUGINS.values() for page in plugin.cover().sensors if page.key == key)
    for screen in shell.screens:
        screen.release_devices()
    shell.push(page.screen())
