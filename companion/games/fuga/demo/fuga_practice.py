"""The practice chase, from the first screen."""

from companion.demo.driver import Driver

_SHOTS = {1: "move", 13: "choice", 17: "sighting", 21: "search"}


def play(driver: Driver) -> None:
    driver.tap("practise:fuga")
    screen = driver.shell.screen
    while not screen.practice.finished:
        slide = screen.practice.slide
        if name := _SHOTS.get(screen.practice.number):
            driver.shot(f"fuga_practice-{name}")
        driver.watch(1)
        if slide.targets:
            driver.tap_at(screen.board.point_of(slide.targets[0]))
        else:
            driver.tap("act")
    driver.shot("fuga_practice-end")
    driver.tap("finish")
