"""The ways into a game's screens."""

from collections.abc import Mapping
from pathlib import Path

from companion.core.fields import Line
from companion.core.game import game_of
from companion.frontends.kivy.shell import Shell
from companion.frontends.plugins import PLUGINS, Screens
from companion.records import reader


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
