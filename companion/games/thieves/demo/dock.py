"""The dock's check and its questions, with a pretend dock in place of a serial port."""

from collections.abc import Iterable
from unittest import mock

from companion.demo.driver import Driver
from companion.devices.dock.link import Link, Status, no_dock
from companion.devices.dock.protocol import Beams, HallLevels, Heartbeat, Knock, Sensed, Snapshot
from companion.devices.dock.sensors import BEAMS, Beam, Magnet
from companion.frontends import plugins
from companion.games.thieves.demo import thieves_taps as taps
from companion.games.thieves.dock.sample import START, halls, readings
from companion.games.thieves.rules.stages import Depth
from companion.games.thieves.screens import entry
from companion.games.thieves.screens.box import usual_sides
from companion.games.thieves.screens.dock import connection
from companion.games.thieves.screens.setup import Plan

NAMES = ("Ada", "Bo", "Niccolò", "Gül", "Maximiliane-Sophie", "Émile", "[b]Fay[/b]", "Bartholomew Jr.")


class PretendDock(Link):
    """The real interpretation, fed by hand. Each deed waits until the screen has taken it in."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.status = Status("connected", "/dev/ttyUSB0")
        self._driver = driver
        self._ms = 0
        self._hear(0, Snapshot(frozenset()))
        self._hear(0, HallLevels(halls(START)))

    def sense(self, *timed: tuple[int, Sensed]) -> None:
        """Each with the milliseconds since the one before."""
        for delay, sensed in timed:
            self._ms += delay
            self._hear(self._ms, sensed)
        self._driver.wait(lambda: not self._events and not self.knocks)
        self._driver.settle()

    def hold(self, beams: Iterable[Beam], fell: bool = False) -> None:
        self.sense((0, Beams(frozenset(beams))), (400, Knock(0.5 * fell, 0)), (400, Heartbeat()))

    def let_go(self) -> None:
        self.sense((400, Beams(frozenset())), (400, Heartbeat()))

    def open(self, *beams: Beam, fell: bool = False) -> None:
        self.hold(beams, fell)
        self.let_go()

    def twist(self, levels: int) -> None:
        self.open(*(beam for beam in BEAMS if beam.level <= levels))

    def move(self, magnet: Magnet) -> None:
        self.sense((0, HallLevels(halls(None))), (900, HallLevels(halls(magnet))))

    def show(self, dark: Iterable[Beam] = (), magnet: Magnet | None = START, times: int = 1) -> None:
        for _reading in range(times):
            self._session.readings = readings(tuple(dark), magnet)
            self._driver.wait(lambda: self._driver.shell.screen.gauges.readings is self.readings)


def open_game(driver: Driver, depth: Depth, names: tuple[str, ...]) -> None:
    entry.start(driver.shell, Plan(depth, list(names), usual_sides(names)))


def play(driver: Driver) -> None:
    dock = PretendDock(driver)
    with mock.patch.object(connection, "connect", return_value=dock):
        _check(driver, dock)
        _tracked(driver, dock)
        open_game(driver, Depth.UNTRACKED, NAMES[:3])
        dock.hold([Beam(1, "west")], fell=True)
        driver.shot("dock-untracked")


def _check(driver: Driver, dock: PretendDock) -> None:
    plugins.show_sensor(driver.shell, "dock")
    driver.shot("dock-off")
    driver.tap("dock-on")
    dock.show()
    driver.shot("dock-connected")
    driver.tap("dock-start")
    driver.tap("dock-ready")
    dead = Beam(3, "west")
    dock.show([dead])
    dock.show([dead, Beam(1, "east")], times=3)
    driver.shot("dock-beams")
    driver.tap("dock-skip")
    driver.tap("dock-ready")
    dock.show(magnet=None)
    dock.show(times=6)
    driver.shot("dock-magnets")
    driver.tap("dock-skip")
    driver.tap("dock-ready")
    dock.sense(*((1000, Knock(tray, 0.02)) for tray in (0.3, 0.5, 0.25, 0.4)))
    driver.shot("dock-gems")
    dock.sense((1000, Knock(0.35, 0.02)), *[(1000, Knock(0.2, 0.4))] * 3)
    driver.shot("dock-result")
    driver.tap("dock-save")
    driver.back()


def _tracked(driver: Driver, dock: PretendDock) -> None:
    open_game(driver, Depth.TRACKED, NAMES)
    dock.hold([Beam(2, "east")])
    driver.shot("dock-open")
    dock.let_go()
    dock.twist(2)
    driver.shot("dock-twist")
    driver.tap("dock:cw")
    dock.open(Beam(1, "south"), Beam(2, "south"))
    driver.shot("dock-unsure")
    driver.tap("dock:1:south")
    for beam in BEAMS[6:]:
        dock.open(beam)
    dock.open(Beam(1, "north"))
    driver.shot("dock-who")
    driver.tap(f"dock:who:{NAMES[1]}")
    dock.move(Magnet("south-east", "south"))
    driver.tap("dock")
    driver.shot("dock-waiting")
    driver.back()
    taps.enter(driver, {"do": "smugglers", "cards": {NAMES[1]: None}})
    driver.wait(lambda: driver.has("place:1:0"))
    driver.tap("place:1:0")
    driver.shot("dock-flip")
    driver.tap("dock:east-west")
    dock.status = Status("trouble", advice=no_dock().reason)
    driver.wait(lambda: driver.find("dock").icon == "warning")
    driver.shot("dock-unplugged")
    dock.status = Status("connected", "/dev/ttyUSB0")
