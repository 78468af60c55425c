"""The ways into Master Thieves."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.frontends.kivy.kit import art
from companion.frontends.kivy.shell import Shell
from companion.games.thieves import GAME
from companion.games.thieves.match import ThievesMatch, view_of_record
from companion.games.thieves.rules import lines
from companion.games.thieves.screens.box import VIEW_SETTING
from companion.games.thieves.screens.play import PlayScreen
from companion.games.thieves.screens.podium import PodiumScreen
from companion.games.thieves.screens.setup import GuideScreen, PlayersScreen, SeatsScreen, SetupForm, WaysScreen
from companion.records import disk
from companion.records.history import PastGame
from companion.records.settings import remember_players


def paint_ahead() -> None:
    """Reads the pictures ahead of time. It makes no textures, so any thread may call it."""
    for path in (*art.PICTURES.glob("box/*"), *art.PICTURES.glob("cards/*")):
        art.shrink_ahead(f"{path.parent.name}/{path.stem}")


def new_game(shell: Shell, previous: Line | None, names: Mapping[str, str]) -> None:
    chosen = partial(_players_chosen, shell)
    if previous is None:
        shell.push(WaysScreen(lambda form: shell.push(PlayersScreen(form, chosen)), _last_form, partial(start, shell)))
    else:
        shell.home(PlayersScreen(SetupForm.like(lines.read_header(previous).renamed(names)), chosen))


def _last_form() -> SetupForm | None:
    """Of the game that was begun last, with its players as they are called now. It reads the whole record."""
    with suppress(Refusal, OSError):
        paths = disk.games_folder().glob(f"*-{GAME.name}-*.jsonl")
        if path := max(paths, key=lambda each: (each.name.partition(GAME.name)[0], each.stat().st_mtime), default=None):
            view = view_of_record(path, PastGame(path).names)
            return SetupForm.like(view.setup, view.cushion_places)
    return None


def _players_chosen(shell: Shell, form: SetupForm) -> None:
    begin = partial(start, shell)
    if not form.setup.has_rounds:
        begin(form)
    else:
        shell.push(GuideScreen(form, (lambda form: shell.push(SeatsScreen(form, begin))) if form.has_box else begin))


def start(shell: Shell, form: SetupForm) -> None:
    """A hands-free game begins once the camera is seen to be aimed: a cushion with the wrong owner would decide it."""

    def begin(*aim: Any) -> None:
        match = ThievesMatch.start(form.header(), shell.work, shell.dice)
        remember_players(shell.settings, form.names)
        shell.settings.remember(VIEW_SETTING, 0)  # the set-up was described from the tablet's side
        shell.home(PlayScreen(match, aim))

    if form.setup.hands_free and form.setup.camera:
        # These load OpenCV, which other games need not wait for.
        from companion.games.thieves.camera.live import stored_points
        from companion.games.thieves.screens.camera.live import AimScreen

        points = stored_points(form.cushion_places, form.names)
        shell.push(AimScreen(dict(enumerate(form.names)), begin, form.fakes, points))
    else:
        begin()


def resume(shell: Shell, path: Path) -> None:
    shell.home(PlayScreen(ThievesMatch.resume(path, shell.work, shell.dice)))


def replay(shell: Shell, path: Path) -> None:
    past = PastGame(path)
    shell.push(PodiumScreen(view_of_record(path, past.names), past))
