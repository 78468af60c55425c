"""The app's memory through whole games with the live camera on, beside the same games with it off.

    python -m benchmarks.camera_memory [--games 3] [--players 8] [--every 1]

The camera is simulated: it shows the game's cushions in full HD, decodes a JPEG for each frame as a webcam's driver
does, and has a hand pass over whenever gems move. The recogniser, the watcher and the screens are the real ones.
It reads /proc, so it runs on Linux.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.frontends.kivy import launch

if TYPE_CHECKING:
    from companion.demo.driver import Driver
    from companion.games.thieves.views.view import View

LIMIT_MB = 400
MOST_GROWTH_MB = 15  # from the end of the first game to the end of the last
NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Fay", "Gus", "Hal")


def megabytes(field: str) -> int:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return round(int(status[field].split()[0]) * 1024 / 1e6)


class Overhead:
    """Stands in for `vision.sources.Camera`."""

    def __init__(self) -> None:
        self.laid, self.cushions, self.reaching = None, (), False
        self._still = self._hands = None

    def lay(self, view: View) -> bool:
        """Whether any gem has moved."""
        import cv2

        from vision import photos, samples

        pairs = [(colour, getattr(player, colour)) for player in view.players for colour in ("black", "white")]
        laid = [(colour, gems._asdict()) for colour, gems in (*pairs, ("red", view.red))]
        if laid == self.laid:
            return False
        frame, self.cushions = samples.staged(laid, size=(1920, 1080))
        hands = (cv2.line(frame.copy(), (x, 1080), (x, 400), (120, 150, 205), 150) for x in range(400, 1500, 170))
        self._hands = itertools.cycle([photos.encode(hand) for hand in hands])
        self.reaching = self.laid is not None
        self.laid, self._still = laid, photos.encode(frame)
        return True

    def __call__(self, _name: str) -> Overhead:
        return self

    def read(self) -> Any:
        import cv2
        import numpy as np

        from vision.sources import FRAMES_A_SECOND

        time.sleep(1 / FRAMES_A_SECOND)
        jpeg = next(self._hands) if self.reaching else self._still
        return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)

    def close(self) -> None:
        pass


def seat_everybody(driver: Driver, overhead: Overhead) -> None:
    from companion.games.thieves.demo.camera import tap_picture

    driver.tap("camera")
    driver.wait(lambda: driver.shell.screen.cushions)
    for white in (cushion for cushion in overhead.cushions if cushion.colour == "white"):
        tap_picture(driver, white.centre)
        driver.picture()
    driver.tap("done")


def play_game(
    driver: Driver, names: tuple[str, ...], seed: int, overhead: Overhead | None, every: int, tally: dict[str, int]
) -> int:
    from companion.frontends.kivy import app
    from companion.games.thieves.demo import thieves_taps
    from companion.games.thieves.rules import lines, simulate
    from companion.games.thieves.rules.game import RULES
    from companion.games.thieves.rules.stages import Depth
    from companion.games.thieves.views.present import view_of

    if overhead:
        overhead.lay(view_of(RULES.start(lines.header(names))))
        overhead.reaching = False
    thieves_taps.start(driver, Depth.TRACKED, names)
    play = driver.shell.screen
    if overhead:
        seat_everybody(driver, overhead)

    def wave_on() -> None:
        while driver.has("camera-wrong"):
            tally["questions"] += 1
            driver.tap("camera-wrong")

    driver.on_tap = wave_on  # the camera may ask in the middle of a turn
    for number, line in enumerate(simulate.random_game(lines.header(names), seed)):
        wave_on()
        handled = play.view.handled
        thieves_taps.enter(driver, line)
        if line["do"] in ("twist", "flip") and play.view.handled == handled:  # a question cut the swipe short
            wave_on()
            thieves_taps.enter(driver, line)
        driver.picture()
        app.collect_garbage()  # as the app does between taps
        if overhead and number % every:
            overhead.reaching = True
        elif overhead and overhead.lay(play.view):
            live = play.sensors["camera"]
            driver.wait(lambda live=live: not live.counted.steady)
            overhead.reaching = False
            driver.wait(lambda live=live: live.counted.steady)
            for cushion, gems in live.counted.cushions.items():
                tally["sure"] += cushion[0] is not None
                tally["wrong"] += cushion[0] is not None and gems != play.view.cushions[cushion]
            tally["cushions"] += 2 * len(names)
    assert play.view.over
    resident = megabytes("VmRSS")
    print(f"game {seed + 1}: {resident} MB, peak {megabytes('VmHWM')} MB", file=sys.__stderr__, flush=True)
    driver.back()
    return resident


def measure(camera: bool, games: int, players: int, every: int) -> dict[str, Any]:
    launch.prepare(offscreen=True)
    from companion.demo import scratch_home
    from companion.demo.driver import Driver
    from companion.games.thieves.screens.camera.sensor import LIVE

    overhead, tally = None, dict.fromkeys(("cushions", "sure", "wrong", "questions"), 0)
    with scratch_home(), contextlib.closing(Driver()) as driver:
        if camera:
            from vision import sources

            sources.Camera = overhead = Overhead()
            driver.shell.settings.set(LIVE, True)
        ends = [play_game(driver, NAMES[:players], seed, overhead, every, tally) for seed in range(games)]
    return {"ends": ends, "peak": megabytes("VmHWM"), **tally}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--players", type=int, default=8, choices=range(2, 9))
    parser.add_argument("--every", type=int, default=1, help="lines between moves of the gems; more is quicker")
    parser.add_argument("--only", choices=("off", "on"), help="measure one side in this process, and print JSON")
    options = parser.parse_args()
    if options.only:
        print(json.dumps(measure(options.only == "on", options.games, options.players, options.every)))
        return 0
    print("| Camera | Peak, MB | At the end of each game, MB |\n|---|---|---|")
    for side in ("off", "on"):
        command = [sys.executable, "-m", "benchmarks.camera_memory", *sys.argv[1:], "--only", side]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        print(f"| {side} | {result['peak']} | {', '.join(map(str, result['ends']))} |", flush=True)
    print("\nOf {cushions} cushion counts, {sure} were sure, {wrong} of them wrong.".format(**result), end=" ")
    print("The camera asked {questions} questions.".format(**result))
    return int(result["peak"] >= LIMIT_MB or result["ends"][-1] - result["ends"][0] > MOST_GROWTH_MB)


if __name__ == "__main__":
    sys.exit(main())
