"""One game of Master Thieves at each depth, from the first screen to the podium."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.inputs.tally import PLAY, SCORE, Tally, check
from companion.core.fields import Line
from companion.demo.driver import Driver
from companion.devices.dock import sensors
from companion.games.thieves.actions import Counted
from companion.games.thieves.demo import camera, following
from companion.games.thieves.demo import thieves_taps as taps
from companion.games.thieves.demo.script import Script
from companion.games.thieves.demo.studio import Conditions, Studio
from companion.games.thieves.rules import lines, simulate
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.stages import STARTING_FAKES, Depth
from companion.games.thieves.rules.state import State
from companion.games.thieves.screens.camera.sensor import LIVE
from companion.records.settings import remember_players
from tests.dock.plugged import plugged_in
from tests.ui.dock_table import DockTable
from vision import samples

NAMES = ("Ada", "Bo", "Cy", "Di")


def _game(seed: int) -> Iterator[tuple[Line, State]]:
    state = RULES.start(lines.header(NAMES))
    for line in simulate.random_game(lines.header(NAMES), seed):
        state = RULES.apply(state, line)
        yield line, state


def _start(driver: Driver, depth: Depth) -> None:
    remember_players(driver.shell.settings, NAMES)
    taps.start(driver, depth, NAMES)


def _ended(driver: Driver, tally: Tally, truth: State) -> None:
    check([player.score for player in taps.view_of(driver).players], [player.score for player in truth.players])
    check(driver.has("rematch"), True)
    tally.rounds = truth.round


def _count(driver: Driver, tally: Tally, truth: State, photographed: bool) -> None:
    tally.part = SCORE
    if photographed:
        frame, cushions = samples.sample("game")
        camera.point_camera_at(driver, camera.film("game", [frame]))
        driver.tap("photo-table")
        camera.shoot(driver)
        for cushion in (each for each in cushions if each.colour == "black"):
            camera.tap_picture(driver, cushion.centre)
        camera.accept_all(driver)
        driver.tap("confirm")
        check(driver.has("rematch"), True)
        tally.rounds = truth.round
        return
    for player in truth.players:
        for colour, gems in (("black", player.black), ("white", player.white)):
            for gem, count in gems.kinds():
                for key in [f"{colour}:{gem}+"] * count if count < 3 else [f"{colour}:{gem}=", f"pad:{count}"]:
                    driver.tap(key)
        driver.tap("next-player" if driver.has("next-player") else "podium")
    _ended(driver, tally, truth)


def score_only(driver: Driver, tally: Tally, seed: int, photographed: bool = False) -> None:
    *_earlier, (_line, truth) = _game(seed)
    _start(driver, Depth.SCORE)
    _count(driver, tally, truth, photographed)


def referee(driver: Driver, tally: Tally, seed: int, photographed: bool = False) -> None:
    game = list(_game(seed))
    _start(driver, Depth.CARDS)
    tally.part = PLAY
    for line, state in game:
        if line["do"] == "smugglers" and state.round > 1:
            driver.tap("next-round")
        if line["do"] in ("smugglers", "reveal"):
            taps.enter(driver, line)
        while lowest := driver.keys("lowest:"):
            driver.tap(lowest[0])
    driver.tap("out-of-fakes")
    driver.tap("count")
    _count(driver, tally, game[-1][1], photographed)


def turn_by_turn(driver: Driver, tally: Tally, seed: int, depth: Depth, watched: bool = False) -> None:
    """A watching camera is aimed at a sample picture, and then stood in for by the true counts."""
    if watched:
        frame, cushions = samples.sample("game")
        camera.point_camera_at(driver, camera.film("game", [frame]))
        driver.shell.settings.set(LIVE, True)
    _start(driver, depth)
    play = driver.shell.screen
    if watched:
        driver.tap("camera")
        driver.wait(lambda: driver.shell.screen.cushions, camera.PATIENCE_SECONDS)
        for cushion in (each for each in cushions if each.colour == "white"):
            camera.tap_picture(driver, cushion.centre)
        driver.tap("done")
        play.release_devices()
    tally.part = PLAY
    for line, truth in _game(seed):
        taps.enter(driver, line)
        if watched:
            play.match.observe(Counted(truth.cushions))
            driver.settle()
    _to_the_podium(driver, tally, truth)


def docked(driver: Driver, tally: Tally, seed: int, depth: Depth) -> None:
    game = list(_game(seed))
    with plugged_in() as cable:
        sensors.save_settings(sensors.DockSettings(on=True, port=cable.port))
        _start(driver, depth)
        table, tally.part = DockTable(driver, cable, [line for line, _state in game]), PLAY
        table.wait_for("Dock")
        for index in range(len(game)):
            table.play(index)
        _to_the_podium(driver, tally, game[-1][1])


def _to_the_podium(driver: Driver, tally: Tally, truth: State) -> None:
    tally.part = SCORE
    driver.tap("podium")
    _ended(driver, tally, truth)


def hands_free(driver: Driver, tally: Tally, seed: int) -> None:
    """A film of another game, with no fouls. Players answer what is asked, and wave on any false call."""
    script = Script(NAMES, STARTING_FAKES, seed)
    studio, truth = Studio(script, Conditions(width=1440)), script.truth()
    remember_players(driver.shell.settings, NAMES)
    following.set_up(driver, studio)
    screen, tally.part = driver.shell.screen, PLAY
    for _picture in following.watched(driver, studio):
        if screen.view.calls:
            driver.tap("wave-on")
        elif asked := screen.view.question:
            driver.tap(f"answer:{truth['rounds'][screen.view.table.round - 1]['cards'][asked.player]}")
    driver.wait(lambda: driver.has("rematch"))
    check({player.name: player.score for player in screen.view.table.players}, truth["scores"])
    tally.rounds = len(truth["rounds"])


WAYS: dict[str, Callable[[Driver, Tally, int], None]] = {
    "Score only, by hand": score_only,
    "Score only, from a photo": partial(score_only, photographed=True),
    "Referee, counted by hand": referee,
    "Referee, counted from a photo": partial(referee, photographed=True),
    "Referee, keeping the cushions": partial(turn_by_turn, depth=Depth.UNTRACKED),
    "Referee, keeping the cushions, with the camera": partial(turn_by_turn, depth=Depth.UNTRACKED, watched=True),
    "Referee, keeping the cushions, with the dock": partial(docked, depth=Depth.UNTRACKED),
    "Full": partial(turn_by_turn, depth=Depth.TRACKED),
    "Full, with the camera": partial(turn_by_turn, depth=Depth.TRACKED, watched=True),
    "Full, with the dock": partial(docked, depth=Depth.TRACKED),
    "Hands-free": hands_free,
}
