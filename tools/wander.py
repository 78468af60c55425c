"""Plays a demo scene up to one of its screens, and then touches things at random.

    python -m tools.wander FIRST COUNT [SCENE...]

Each seed is one run. A run fails if anything raises or is logged as a fault, or if a record is left damaged.
"""

import errno
import logging
import socket
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from random import Random
from typing import TYPE_CHECKING, Any
from unittest import mock

from companion.core.language import chosen_language
from companion.demo import SCENES, scratch_home
from companion.devices import cameras
from companion.frontends.kivy import launch
from companion.frontends.web import LOOPBACK
from companion.records.history import DamagedEntry, History

if TYPE_CHECKING:
    from companion.demo.driver import Driver

TYPED = ("", " ", "Ada", "ada", "Zoë", "0", "1234", "Faro", "[b]{0}", "دينا", "x" * 300, "Faro\nLido\nDuomo")
LEAVING = ("back", "home", "leave")  # tapped less often, or most runs would end on the first screen
FULL_DISK = 0.2  # of the steps


class _Arrived(Exception):
    pass


@contextmanager
def _only_loopback() -> Iterator[None]:
    """Whatever is typed as a camera's address, nothing is looked up or sent."""
    look_up = socket.getaddrinfo

    def guarded(host: str, *arguments: Any, **options: Any) -> Any:
        if host != LOOPBACK:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up(host, *arguments, **options)

    with mock.patch.object(socket, "getaddrinfo", guarded):
        yield


def _act(driver: "Driver", dice: Random, done: list[str]) -> None:
    from kivy.core.window import Window

    from companion.demo import fit
    from companion.frontends.kivy.files import FileScreen

    def somewhere() -> tuple[float, float]:
        return dice.uniform(0, Window.width - 1), dice.uniform(0, Window.height - 1)

    fields = [each.key for each in driver.widgets() if hasattr(each, "edited")]
    keys = [key for key in driver.keys("") if key not in LEAVING or dice.random() < 0.15]
    weights = {"tap": 60 * bool(keys), "type": 20 * bool(fields), "touch": 20, "swipe": 6, "wait": 4}
    weights |= {"back": 2, "turn": 1, "pause": 1}
    (act,) = dice.choices(list(weights), list(weights.values()))
    if isinstance(driver.shell.screen, FileScreen):  # it shows the real folders
        act = "back"
    done.append(f"{type(driver.shell.screen).__name__} {act}")
    match act:
        case "tap":
            done[-1] += f" {(key := dice.choice(keys))}"
            driver.tap(key)
        case "type":
            driver.type(dice.choice(fields), dice.choice(TYPED), enter=dice.random() < 0.5)
        case "touch":
            driver.tap_at(somewhere())
        case "swipe":
            driver.swipe(somewhere(), somewhere())
        case "wait":
            driver.watch(dice.choice((0.2, 2)))
        case "back":
            driver.back()
        case "turn":
            fit.resize(driver.shell, dice.choice(fit.WINDOWS))
        case "pause":
            driver.shell.pause()
            driver.shell.resume()
    driver.picture()


def _damaged() -> set[str]:
    entries = History(chosen_language("en")).read_more().entries()
    return {each.path.name for each in entries if isinstance(each, DamagedEntry)}


def wander(seed: int, scenes: Sequence[str], done: list[str], steps: int = 150) -> None:
    """Raises at a fault. `done` gets a line for each thing that was done."""
    from companion.demo import fit
    from companion.demo.driver import Driver

    dice = Random(seed)
    scene = dice.choice(scenes)

    def stop_by_chance(name: str) -> None:
        if dice.random() < 0.12:
            done.append(f"From {name}")
            raise _Arrived

    logged = mock.patch.object(
        logging.getLogger("companion"), "error", side_effect=lambda *said, **_: faults.append(said)
    )
    faults: list[object] = []
    with scratch_home(), cameras.unplugged(), _only_loopback(), logged, closing(Driver()) as driver:
        fit.resize(driver.shell, launch.SIZES[0])
        driver.on_shot = stop_by_chance
        with suppress(_Arrived):
            SCENES[scene](driver)
        damaged = _damaged()
        driver.hurried = dice.random() < 0.5
        for _step in range(steps):
            if dice.random() < FULL_DISK:
                with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
                    _act(driver, dice, done)
                done[-1] += ", with a full disk"
            else:
                _act(driver, dice, done)
            assert not faults, faults
        assert _damaged() <= damaged, "A record is damaged."


def main(first: int, count: int, scenes: Sequence[str]) -> int:
    launch.prepare(offscreen=True)
    failed = 0
    for seed in range(first, first + count):
        done: list[str] = []
        try:
            wander(seed, scenes, done)
        except Exception:
            failed += 1
            print(f"Seed {seed}: {done[:1]}, then {len(done)} steps:", *done[-8:], traceback.format_exc(), sep="\n")
    print(f"{failed} of {count} runs failed.")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] or sorted(SCENES)))
