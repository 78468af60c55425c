"""The practice round, from the first screen, with a poor drawer tried at each choice."""

from companion.demo.driver import Driver
from companion.games.thieves.practice import RIGHT

_SHOTS = {0: "aim", 2: "box", 5: "floor", 8: "cards", 13: "alarm", 15: "choice", 24: "ruby", 28: "winner"}


def play(driver: Driver) -> None:
    def tap(drawer: object) -> None:
        driver.tap_at(driver.find("cutaway").drawer_centre(drawer))

    driver.shot("thieves_practice-home")
    driver.tap("practise:master-thieves")
    practice = driver.shell.screen.practice
    while not practice.finished:
        if name := _SHOTS.get(practice.number):
            driver.shot(f"thieves_practice-{name}")
        driver.watch(1)
        if practice.slide.is_choice:
            tap(RIGHT[2])
            driver.watch(1)
            driver.tap("act")
        if practice.slide.targets:
            tap(practice.slide.targets[0])
        else:
            driver.tap("act")
    driver.tap("finish")
