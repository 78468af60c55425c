"""Scenes that play the real screens. Each starts on the first screen."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from companion.demo import past
from companion.devices import cameras
from companion.frontends.plugins import PLUGINS
from companion.records.disk import HOME_VARIABLE

if TYPE_CHECKING:
    from PIL.Image import Image

    from companion.demo.driver import Driver


@contextlib.contextmanager
def scratch_home() -> Iterator[None]:
    """Keeps a scene's games and settings away from the owner's."""
    before = os.environ.get(HOME_VARIABLE)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ[HOME_VARIABLE] = folder
        try:
            yield
        finally:
            del os.environ[HOME_VARIABLE]
            if before is not None:
                os.environ[HOME_VARIABLE] = before


def play_scene(
    name: str,
    language: str,
    screenshots: Path | None,
    text_scale: float = 1.0,
    every_window: bool = False,
    film: "Callable[[Image], object] | None" = None,
    other_scales: Sequence[float] = (),
) -> list[str]:
    """Plays one scene in a fresh app, and gives what did not fit on its screens. `film` gets each frame."""
    from companion.demo.driver import Driver
    from companion.demo.film import FilmingDriver
    from companion.demo.fit import Inspector
    from companion.records.settings import Settings

    with scratch_home(), cameras.unplugged():
        Settings().set("language", language)
        Settings().set("text_scale", text_scale)
        with contextlib.closing(FilmingDriver(film, screenshots) if film else Driver(screenshots)) as driver:
            inspector = Inspector(driver.shell, driver.settle, every_window, other_scales)
            driver.on_shot, driver.on_tap = inspector.at_shot, inspector.after_tap
            SCENES[name](driver)
    return inspector.report()


NAMES = ("Ada", "Bo", "Cy", "Dorotea", "Maximiliane von Hohenberg", "Giovanni Battista Rossi", "Søren", "Zoë")


def _play_home(driver: "Driver") -> None:
    """Between games: the first screen, the history, the rules and the settings."""
    first, *_others, last = PLUGINS
    for week in range(10):
        past.store(past.made_up(first, NAMES[: 3 + week % 3], week), 7 * week)
    past.store(past.made_up(last, NAMES[:3], 1), 66)
    crowded = past.store(past.made_up(first, NAMES, 1), 70, "Zoë found the last ruby with her eyes shut.")
    damaged = past.store([*past.made_up(first, NAMES[:2], 2)[:20], {"do": "opne"}], 60)
    latest = past.store(past.made_up(last, NAMES[1::-1], 2), 73)
    past.store(past.made_up(first, NAMES[:4], 3)[:50], 77)

    driver.tap("history")
    driver.shot("home-history")
    driver.tap(f"game:{latest.name}")
    driver.tap("replay")
    driver.shot("home-ending")
    driver.tap("back")
    driver.tap(f"game:{crowded.name}")
    driver.shot("home-game")
    driver.tap("cancel")
    if not driver.has(f"game:{damaged.name}"):
        driver.tap("next")
    driver.tap(f"game:{damaged.name}")
    driver.shot("home-damaged")
    driver.tap("cancel")
    driver.tap("tab:players")
    driver.tap("of:master-thieves")
    driver.tap("player:Ada")
    driver.shot("home-chart")
    driver.tap("names")
    driver.tap("name:Cy")
    driver.type("text", "Cyrus", enter=True)
    driver.tap("name:Dorotea")
    driver.shot("home-rename")
    driver.tap("cancel")
    driver.shot("home-names")
    driver.tap("back")
    driver.tap("back")
    driver.shot("home")

    driver.tap("rules")
    driver.tap("chapter:4")
    driver.shot("home-rules")
    driver.tap(driver.keys("rules:")[-1])
    driver.tap(driver.keys("chapter:")[-1])
    driver.shot("home-readings")
    driver.tap("back")

    driver.tap("settings")
    driver.shot("home-settings")
    driver.tap("device")
    driver.shot("home-device")
    driver.tap("doctor")
    driver.shot("home-doctor")
    driver.tap("back")
    driver.tap("about")
    driver.shot("home-about")
    driver.tap("ok")


SCENES = {name: play for plugin in PLUGINS.values() for name, play in plugin.scenes.items()} | {"home": _play_home}
