"""Scoring from a photo, the set-up and the live table. A video of a sample picture stands in for the camera."""

from collections.abc import Sequence
from pathlib import Path

import cv2

from companion.demo.driver import Driver
from companion.frontends.kivy import camera
from companion.frontends.kivy.camera import source
from companion.games.thieves.demo import thieves_taps
from companion.games.thieves.rules.stages import Depth
from companion.records.disk import data_folder
from vision import samples
from vision.arrays import Array
from vision.reading import Cushion, Point
from vision.sources import FRAMES_A_SECOND

FOUR = ("Ada", "Bo", "Niccolò", "Maximiliane-Sophie")
PATIENCE_SECONDS = 300  # the whole table is read several times, which takes long on a busy machine


def film(name: str, frames: Sequence[Array]) -> Path:
    path = data_folder() / f"{name}.avi"
    path.parent.mkdir(parents=True, exist_ok=True)
    codec, size = cv2.VideoWriter.fourcc(*"MJPG"), frames[0].shape[1::-1]
    writer = cv2.VideoWriter(str(path), codec, FRAMES_A_SECOND, size)
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def point_camera_at(driver: Driver, video: Path) -> None:
    driver.shell.settings.set(camera.VIDEO, str(video))
    source.camera.restart()


def tap_picture(driver: Driver, point: Point) -> None:
    driver.tap_at(driver.find("picture").on_screen(point))


def shoot(driver: Driver) -> None:
    driver.wait(lambda: driver.has("shutter"))
    driver.tap("shutter")


def accept_all(driver: Driver) -> None:
    if driver.has("check"):
        driver.tap("check")
    while driver.has("looks-right"):
        driver.tap("looks-right")


def play(driver: Driver) -> None:
    _score(driver)
    _live(driver)


def _score(driver: Driver) -> None:
    thieves_taps.start(driver, Depth.SCORE, FOUR)
    point_camera_at(driver, data_folder() / "table.mp4")
    driver.tap("photo")
    driver.wait(lambda: driver.shows("table.mp4"))
    driver.shot("camera-missing")

    frame, cushions = samples.sample("pair")
    point_camera_at(driver, film("pair", [frame]))
    driver.wait(lambda: driver.has("shutter"))
    driver.shot("camera-viewfinder")
    driver.tap("shutter")
    accept_all(driver)
    driver.shot("camera-pair")
    tap_picture(driver, cushions[0].centre)
    driver.shot("camera-cushion")
    driver.tap("colour:white")
    driver.shot("camera-check")
    driver.tap("colour:black")
    driver.tap("corners")
    tap_picture(driver, cushions[0].outline[0])
    driver.shot("camera-corners")
    driver.tap("cancel")
    accept_all(driver)
    driver.tap("confirm")

    driver.tap("photo-table")
    driver.tap("photo-file")
    driver.type("path", str(samples.FOLDER), enter=True)
    driver.shot("camera-files")
    driver.tap("game.jpg")
    first, *others = _blacks(samples.sample("game")[1])
    tap_picture(driver, first.centre)
    driver.shot("camera-owners")
    for black in others:
        tap_picture(driver, black.centre)
    driver.shot("camera-table")
    driver.tap("confirm")
    driver.shot("camera-podium")
    driver.shell.home()
    point_camera_at(driver, film("table", [samples.sample("table")[0]]))
    driver.settle()


def _live(driver: Driver) -> None:
    driver.tap("settings")
    driver.tap("camera")
    driver.tap("live")
    driver.wait(lambda: driver.find("picture").frame)
    driver.shot("camera-setup")
    driver.back()
    driver.back()

    thieves_taps.start(driver, Depth.UNTRACKED, FOUR)
    driver.tap("camera")
    screen = driver.shell.screen
    driver.wait(lambda: screen.cushions, PATIENCE_SECONDS)
    for white in (one for one in samples.sample("table")[1] if one.colour == "white"):
        tap_picture(driver, white.centre)
    driver.shot("camera-live")
    driver.tap("done")
    driver.shot("camera-watching")


def _blacks(cushions: Sequence[Cushion]) -> list[Cushion]:
    return [cushion for cushion in cushions if cushion.colour == "black"]
