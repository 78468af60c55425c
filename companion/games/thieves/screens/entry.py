"""The ways into Master Thieves."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from companion.core.fields import Line
from companion.frontends.kivy.kit import art
from companion.frontends.kivy.shell import Shell
from companion.games.thieves.following.match import FollowedMatch
from companion.games.thieves.match import ThievesMatch, view_of_record
from companion.games.thieves.match import resume as resume_match
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.stages import Depth
from companion.games.thieves.screens.box import VIEW_SETTING
from companion.games.thieves.screens.guide import GuideScreen, SeatsScreen
from companion.games.thieves.screens.play import PlayScreen
from companion.games.thieves.screens.podium import PodiumScreen
from companion.games.thieves.screens.setup import DepthScreen, Plan, PlayersScreen
from companion.records.history import PastGame
from companion.records.settings import remember_players


def paint_ahead() -> None:
    """Reads the pictures ahead of time. It makes no textures, so any thread may call it."""
    for path in (*art.PICTURES.glob("box/*"), *art.PICTURES.glob("cards/*")):
        art.shrink_ahead(f"{path.parent.name}/{path.stem}")


def new_game(shell: Shell, previous: Line | None, names: Mapping[str, str]) -> None:
    chosen = partial(_players_chosen, shell)
    if previous is None:
        shell.push(DepthScreen(lambda depth: shell.push(PlayersScreen(Plan(depth), chosen))))
    else:
        shell.home(PlayersScreen(Plan.like(lines.read_header(previous).renamed(names)), chosen))


def _players_chosen(shell: Shell, plan: Plan) -> None:
    if plan.depth is Depth.SCORE:
        start(shell, plan)
    elif plan.depth is Depth.FOLLOWED:
        shell.push(GuideScreen(plan, partial(_aim, shell)))
    elif plan.depth is Depth.TRACKED:
        shell.push(GuideScreen(plan, lambda plan: shell.push(SeatsScreen(plan, partial(start, shell)))))
    else:
        shell.push(GuideScreen(plan, partial(start, shell)))


def start(shell: Shell, plan: Plan) -> None:
    match = ThievesMatch.start(plan.header(), shell.work, shell.dice)
    remember_players(shell.settings, plan.names)
    # The set-up was described from the tablet's side.
    shell.settings.remember(VIEW_SETTING, 0)
    shell.home(PlayScreen(match))


def _aim(shell: Shell, plan: Plan) -> None:
    # These screens load OpenCV, which the other depths need not wait for.
    from companion.games.thieves.screens.following.aim import AimScreen
    from companion.games.thieves.screens.following.play import FollowedScreen

    def aimed(*aim: Any) -> None:
        match = FollowedMatch.start(plan.header(), shell.work, shell.dice)
        remember_players(shell.settings, plan.names)
        shell.home(FollowedScreen(match, aim))

    shell.push(AimScreen(dict(enumerate(plan.names)), aimed, plan.fakes))


def resume(shell: Shell, path: Path) -> None:
    match = resume_match(path, shell.work, shell.dice)
    if isinstance(match, FollowedMatch):
        from companion.games.thieves.screens.following.play import FollowedScreen

        shell.home(FollowedScreen(match))
    else:
        shell.home(PlayScreen(match))


def replay(shell: Shell, path: Path) -> None:
    past = PastGame(path)
    shell.push(PodiumScreen(view_of_record(path, past.names), past))
