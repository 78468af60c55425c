"""The X-ray replay of a finished eight-player game, and two levels of the memory trainer."""

from pathlib import Path
from random import Random

from companion.demo import past
from companion.demo.driver import Driver
from companion.frontends import plugins
from companion.games.thieves.rules import lines, simulate
from companion.games.thieves.screens.box import usual_sides
from companion.games.thieves.screens.trainer import LEVEL_SETTING, TrainerScreen
from companion.games.thieves.trainer import FALLS_FROM

NAMES = ("Ada", "Bo", "Niccolò", "Maximiliane", "Émile", "Fay", "Gül", "Bartholomew")


def finished_game() -> Path:
    header = lines.header(NAMES, sides=usual_sides(NAMES))
    return past.store([header, *simulate.random_game(header, 3)], 0, "Fay swears that the box turned by itself.")


def play(driver: Driver) -> None:
    plugins.replay(driver.shell, finished_game())
    driver.settle()
    driver.shot("xray-podium")
    driver.tap("bg-stats")
    driver.shot("xray-bg-stats")
    driver.back()
    driver.tap("xray")
    driver.watch(6)
    scrubber = driver.find("scrubber")
    driver.swipe(scrubber.point(0), scrubber.point(len(scrubber.frames) // 3))
    driver.tap("highlight")
    driver.shot("xray-replay")
    driver.back()
    driver.tap("rematch")
    driver.tap("lot")
    driver.shot("xray-lot")
    driver.shell.home()

    driver.shell.settings.remember(LEVEL_SETTING, FALLS_FROM)
    screen = TrainerScreen(driver.shell.settings, Random(1))
    driver.shell.push(screen)
    driver.settle()
    driver.shot("xray-trainer-look")
    driver.tap("restart")
    driver.tap("watch")
    driver.watch(0.55 * screen.puzzle.seconds_a_move)
    driver.shot("xray-trainer-watch")
    driver.watch(len(screen.puzzle.handlings) * screen.puzzle.seconds_a_move)
    (ruby,) = screen.puzzle.rubies
    driver.tap_at(driver.find("box").drawer_centre(ruby))
    driver.shot("xray-trainer-result")
