"""The samples of the dock and of the camera, which play by themselves."""

from companion.demo.driver import Driver
from companion.frontends.kivy.practice import SAMPLE_SECONDS


def play(driver: Driver) -> None:
    driver.tap("settings")
    for sensor, shots in (("dock", (1, 3, 5)), ("camera", (3, 8))):
        driver.tap(sensor)
        driver.tap("sample")
        practice = driver.shell.screen.practice
        while not practice.finished:
            if practice.number in shots:
                driver.shot(f"samples-{sensor}-{practice.number}")
            driver.watch(SAMPLE_SECONDS)
        driver.tap("finish")
        driver.back()
