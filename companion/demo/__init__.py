"""Scenes that play the real screens. Each starts on the first screen."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.devices import cameras
from companion.frontends.plugins import PLUGINS
from companion.records.disk import HOME_VARIABLE

if TYPE_CHECKING:
    from PIL.Image import Image


def _play_home(driver: Any) -> None:
    from companion.demo import home

    home.play(driver)


SCENES = {name: play for plugin in PLUGINS.values() for name, play in plugin.scenes.items()} | {"home": _play_home}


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
    from companion.demo.filming import Filmer
    from companion.demo.fit import Inspector
    from companion.records.settings import Settings

    with scratch_home(), cameras.unplugged():
        Settings().set("language", language)
        Settings().set("text_scale", text_scale)
        with contextlib.closing(Filmer(film, screenshots) if film else Driver(screenshots)) as driver:
            inspector = Inspector(driver.shell, driver.settle, every_window, other_scales)
            driver.on_shot, driver.on_tap = inspector.at_shot, inspector.after_tap
            SCENES[name](driver)
    return inspector.report()
