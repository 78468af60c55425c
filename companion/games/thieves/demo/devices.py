"""The demo scenes with a sensor. Our own pictures and clip stand in for the camera, and a pretend dock for one."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import cv2

from companion.demo import past
from companion.demo.driver import Driver
from companion.devices.dock import events
from companion.devices.dock.link import Link, Status, no_dock
from companion.devices.dock.protocol import Beams, BeamSnapshot, HallLevels, Heartbeat, Knock, Readings, Sensed
from companion.devices.dock.sensors import BEAMS, CORNERS, Beam, DockSettings, Magnet, save_settings
from companion.frontends import plugins
from companion.frontends.kivy import camera
from companion.frontends.kivy.camera import source
from companion.frontends.kivy.practice import SAMPLE_SECONDS
from companion.games.thieves.actions import NoSight
from companion.games.thieves.camera.film import read_dock, read_setup, sights
from companion.games.thieves.demo import taps
from companion.games.thieves.demo.games import EIGHT
from companion.games.thieves.practice import CLIP
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.cards import ROLES
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.setup import Depth
from companion.games.thieves.screens import dock as dock_screens
from companion.games.thieves.screens import entry
from companion.games.thieves.screens.box import usual_sides
from companion.games.thieves.screens.setup import SetupForm
from companion.games.thieves.views.view import View
from companion.records.disk import data_folder
from vision import samples
from vision.arrays import Array
from vision.reading import Point
from vision.sources import FRAMES_A_SECOND
from vision.track.sight import Sight

NAMES = ("Ada", "Niccolò", "Maximiliane-Sophie", "Bo")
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


def photos(driver: Driver) -> None:
    taps.start(driver, Depth.SCORE, NAMES)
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
    driver.shot("camera-check", "colour:white")
    driver.tap("colour:black", "corners")
    tap_picture(driver, cushions[0].outline[0])
    driver.shot("camera-corners")
    driver.tap("cancel")
    accept_all(driver)
    driver.tap("confirm")

    driver.tap("photo-table", "photo-file")
    driver.type("path", str(samples.FOLDER), enter=True)
    driver.shot("camera-files")
    driver.tap("game.jpg")
    first, *others = (cushion for cushion in samples.sample("game")[1] if cushion.colour == "black")
    tap_picture(driver, first.centre)
    driver.shot("camera-owners")
    for black in others:
        tap_picture(driver, black.centre)
    driver.shot("camera-table")
    driver.shot("camera-podium", "confirm")
    driver.shell.home()
    point_camera_at(driver, film("table", [samples.sample("table")[0]]))
    driver.tap("settings", "camera")
    driver.wait(lambda: not driver.find("picture").text)
    driver.shot("camera-setup")


def aim(driver: Driver, names: Sequence[str], fakes: Gems, picture: Array, *points: Iterable[Point]) -> None:
    """From the first screen until all is tapped. The `picture` has six cards; `points` are the seats and the cards."""
    seats, cards = map(list, points)
    point_camera_at(driver, film("lesson", [picture]))
    driver.tap("master-thieves")
    taps.choose_players(driver, Depth.HANDS_FREE, names)
    driver.shell.screen.form.fakes = fakes
    driver.tap("continue", "start")
    driver.wait(lambda: driver.shell.screen.cushions, PATIENCE_SECONDS)
    driver.shot("hands_free-aim")
    for number, point in enumerate((*seats, *cards)):
        if number == len(seats) + 3:
            driver.shot("hands_free-cards")
        tap_picture(driver, point)
    driver.wait(lambda: driver.has("play") or driver.has("anyway"), PATIENCE_SECONDS)


def watched(driver: Driver, sights: Iterable[Sight], felt: Sequence[tuple[float, events.Event]] = ()) -> Iterator[View]:
    """Shows them to the match one by one, since a live camera would drop some on a busy machine.

    A pretend dock is made to feel what is `felt`, each at its time.
    """
    screen, to_feel = driver.shell.screen, deque(felt)
    screen.sensors["camera"].close()
    for sight in sights:
        screen.match.observe(sight)
        while to_feel and to_feel[0][0] <= sight.time:
            screen.sensors["dock"].link.feel(to_feel.popleft()[1])
        driver.step()
        yield screen.view


def hands_free(driver: Driver) -> None:
    """From aiming the camera to the X-ray, with our recorded clip in place of the table, and a pretend dock."""
    with pretend_dock(driver):
        _filmed(driver)
    _by_taps(driver)


def _filmed(driver: Driver) -> None:
    setup, shots = read_setup(CLIP / "setup.json"), {"turn", "foul"}
    fakes = lines.read_header(setup.header).fakes
    aim(driver, NAMES[:3], fakes, setup.photo, setup.seats.values(), setup.cards.values())
    point_camera_at(driver, film("too-near", [setup.photo[: round(setup.seats["Ada"][1])]]))
    driver.wait(lambda: driver.has("anyway"), PATIENCE_SECONDS)
    driver.shot("hands_free-problem")
    point_camera_at(driver, film("lesson", [setup.photo]))
    driver.wait(lambda: driver.has("play"), PATIENCE_SECONDS)
    driver.shot("hands_free-ready")
    driver.shot("hands_free-start", "play")
    for view in watched(driver, sights(CLIP / "game.mp4", setup), read_dock(CLIP / "dock.json")):
        if (shot := "foul" if view.calls else "turn" if view.actor else "") in shots:
            shots.remove(shot)
            driver.shot(f"hands_free-{shot}")
            if shot == "turn":
                driver.shot("hands_free-question", f"card:{view.actor}")
                driver.tap("undo")
    driver.wait(lambda: driver.has("rematch"))
    driver.shot("hands_free-podium")
    driver.tap("xray", "play")
    driver.shot("hands_free-xray", "highlight")


def _by_taps(driver: Driver) -> None:
    """Eight players, whose camera has never been aimed, and then a round in which one repeats a card."""
    plugins.resume(driver.shell, past.store([lines.header(EIGHT, Depth.HANDS_FREE)], 0))
    for seat, role in enumerate((ROLES + ROLES)[: len(EIGHT)]):
        if seat == 5:
            driver.shot("hands_free-taps")
        driver.settle()
        driver.tap(f"card:{seat}:{role}")
    driver.shot("hands_free-eight")
    driver.shot("hands_free-correct", f"cushion:{EIGHT[0]}:black")
    driver.tap("ok", "next-round")
    for seat in range(len(EIGHT)):
        driver.tap(f"card:{seat}:{ROLES[(seat + (seat != 4)) % len(ROLES)]}")
    for seconds in (0, 5):
        driver.shell.screen.match.observe(NoSight(seconds))
    driver.shot("hands_free-repeated")
    driver.tap("card:4:thief")


# The dock.


MAGNET = Magnet("north-east", "north")


def halls(magnet: Magnet | None) -> tuple[float, ...]:
    pull = 0.24 if magnet and magnet.pole == "north" else -0.24
    return tuple(0.5 + (pull if magnet and corner == magnet.corner else 0) for corner in CORNERS)


class PretendDock(Link):
    """The real interpretation, fed by hand. Each call waits until the screen has taken it in."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.status = Status("connected", "/dev/ttyUSB0")
        self._driver = driver
        self._ms = 0
        self._hear(0, BeamSnapshot(frozenset()))
        self._hear(0, HallLevels(halls(MAGNET)))

    def sense(self, *timed: tuple[int, Sensed]) -> None:
        """Each with the milliseconds since the one before."""
        for delay, sensed in timed:
            self._ms += delay
            self._hear(self._ms, sensed)
        self._driver.wait(lambda: not self._events and not self.knocks)
        self._driver.settle()

    def hold(self, beams: Iterable[Beam], fell: bool = False) -> None:
        self.sense((0, Beams(frozenset(beams))), (400, Knock(0.5 * fell, 0)), (400, Heartbeat()))

    def open(self, *beams: Beam, fell: bool = False) -> None:
        self.hold(beams, fell)
        self.sense((400, Beams(frozenset())), (400, Heartbeat()))

    def twist(self, levels: int) -> None:
        self.open(*(beam for beam in BEAMS if beam.level <= levels))

    def feel(self, event: events.Event) -> None:
        """Does what the interpreter will take for that."""
        match event:
            case events.Opened(beam):
                self.hold([beam])
            case events.Closed(beam, fell):
                self.open(beam, fell=fell)
            case events.Twisted(levels):
                self.twist(levels)
            case events.Placed(magnet):
                self.sense((0, HallLevels(halls(None))), (900, HallLevels(halls(magnet))))

    def show(self, dark: Iterable[Beam] = (), magnet: Magnet | None = MAGNET, times: int = 1) -> None:
        signals = tuple(0.01 if beam in dark else 0.33 + index * 7 % 12 / 50 for index, beam in enumerate(BEAMS))
        for _reading in range(times):
            self._session.readings = Readings(signals, (0.05,) * len(BEAMS), halls(magnet), 0, 0)
            self._driver.wait(lambda: self._driver.shell.screen.gauges.readings is self.readings)


def open_game(driver: Driver, depth: Depth, names: tuple[str, ...]) -> None:
    entry.start(driver.shell, SetupForm(depth, list(names), usual_sides(names)))


@contextmanager
def pretend_dock(driver: Driver, on: bool = True) -> Iterator[PretendDock]:
    dock = PretendDock(driver)
    save_settings(DockSettings(on=on))
    with mock.patch.object(dock_screens, "connect", return_value=dock):
        yield dock
        driver.shell.home()
    save_settings(DockSettings())


def dock_scene(driver: Driver) -> None:
    with pretend_dock(driver, on=False) as dock:
        _check(driver, dock)
        _alone(driver, dock)


def _check(driver: Driver, dock: PretendDock) -> None:
    plugins.show_sensor(driver.shell, "dock")
    driver.shot("dock-off")
    driver.tap("dock-on")
    dock.show()
    driver.shot("dock-connected")
    driver.tap("dock-start", "dock-ready")
    dead = Beam(3, "west")
    dock.show([dead])
    dock.show([dead, Beam(1, "east")], times=3)
    driver.shot("dock-beams")
    driver.tap("dock-skip", "dock-ready")
    dock.show(magnet=None)
    dock.show(times=6)
    driver.shot("dock-magnets")
    driver.tap("dock-skip", "dock-ready")
    dock.sense(*((1000, Knock(tray, 0.02)) for tray in (0.3, 0.5, 0.25, 0.4)))
    driver.shot("dock-gems")
    dock.sense((1000, Knock(0.35, 0.02)), *[(1000, Knock(0.2, 0.4))] * 3)
    driver.shot("dock-result")
    driver.tap("dock-save")
    driver.back()


def _alone(driver: Driver, dock: PretendDock) -> None:
    """With no camera, it asks what the first Thief took, since that rests on which way the box was twisted."""
    open_game(driver, Depth.TRACKED, NAMES)
    for beam in (Beam(1, "east"), Beam(2, "east"), Beam(3, "east")):
        dock.open(beam)
    driver.shot("dock-stocking")
    dock.open(Beam(3, "west"))
    dock.twist(1)
    dock.open(Beam(2, "west"))
    driver.shot("dock-waiting", "dock")
    driver.back()
    for seat, role in enumerate(("smuggler", "thief", "detective", "detective")):
        driver.tap(f"card:{seat}:{role}")
    driver.shot("dock-order")
    dock.open(Beam(1, "south"))
    driver.wait(lambda: driver.has("count:3"))
    driver.shot("dock-count")
    driver.shot("dock-next-round", "count:3")
    dock.status = Status("trouble", advice=no_dock().reason)
    driver.wait(lambda: driver.find("dock").icon == "warning")
    driver.shot("dock-unplugged")
    dock.status = Status("connected", "/dev/ttyUSB0")


def sensor_samples(driver: Driver) -> None:
    """The samples of the dock and of the camera, which play by themselves."""
    driver.tap("settings")
    for sensor, shots in (("dock", (1, 5, 6)), ("camera", (3, 6))):
        driver.tap(sensor, "sample")
        practice = driver.shell.screen.practice
        while not practice.finished:
            if practice.number in shots:
                driver.shot(f"samples-{sensor}-{practice.number}")
            driver.watch(SAMPLE_SECONDS)
        driver.tap("finish")
        driver.back()
