"""The simulated bench: the shipped firmware in simavr, with modelled electronics, and scenarios to act out on it."""

import atexit
import contextlib
import ctypes
import functools
import hashlib
import os
import platform
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from ctypes import POINTER, c_bool, c_double, c_size_t, c_uint8, c_uint32, c_void_p
from pathlib import Path
from typing import Self

import platformdirs

from companion.core import fields
from companion.core.errors import Malformed, Refusal, at_line
from companion.devices.dock.events import Event, Interpreter
from companion.devices.dock.firmware import firmware_folder, image_path, read_image
from companion.devices.dock.protocol import Session
from companion.devices.dock.sensors import BEAMS, CORNERS, POLES, SIDES, Beam, Magnet, Thresholds
from companion.records.text import as_lines, parse_json, rows_of

PACKAGES = "gcc libc6-dev libsimavr-dev libelf-dev"


def missing_tools(cause: str) -> Refusal:
    return Refusal(
        f"The simulated bench needs a C compiler and simavr: {cause}\n"
        f"On Debian or Ubuntu, install them with “sudo apt install {PACKAGES}”."
    )


def build(cache: Path) -> Path:
    """The bench's shared library, named after its sources so that an update never finds an old one."""
    folder = firmware_folder()
    sources = sorted((folder / "bench").glob("*.c"))
    inputs = [*sources, *sorted((folder / "bench").glob("*.h")), folder / "pins.h"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:16]
    library = cache / f"bench-{platform.machine()}-{digest}.so"
    if library.exists():
        return library
    compiler = shutil.which("cc") or shutil.which("gcc")
    if compiler is None:
        raise missing_tools("no compiler was found.")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        draft = Path(scratch) / library.name
        command = [compiler, "-O2", "-shared", "-fPIC", "-o", str(draft), *map(str, sources), "-lsimavr", "-lm"]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode != 0:
            rows = result.stderr.splitlines() or ["the compiler failed."]
            raise missing_tools(next((row for row in rows if "error" in row), rows[0]))
        draft.replace(library)
    return library


@functools.cache
def library_path() -> Path:
    if os.name != "posix":
        raise Refusal("The simulated bench runs on Linux. On Windows, use it under WSL.")
    with contextlib.suppress(OSError):
        return build(platformdirs.user_cache_path("table-companion"))
    # The home cannot be written to, so it is built for this run alone.
    try:
        folder = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return build(Path(folder))
    except OSError as error:
        raise Refusal(f"The bench cannot be built, as there is nowhere to write it: {error}.") from None


START_MAGNET = Magnet("north-east", "north")

# Shares of the converter's range; hardware_docs/design.md works them out. No two parts are quite alike.
BEAM_SIGNALS = (0.44, 0.36, 0.52, 0.40, 0.31, 0.47, 0.42, 0.55, 0.38, 0.50, 0.33, 0.45)
HALL_REST = (0.505, 0.492, 0.511, 0.497)
MAGNET_PULL = 0.24
NOISE = 0.001
ROOM_LIGHT = 0.05

_LINE_SIZE = 4096
STEP_MS, CABLE_STEP_MS = 4, 10
GREETING_MS = 400
SETTLE_MS = 1000  # after the last change, for its verdict

Change = Callable[["SimulatedDock"], object]
Scenario = list[tuple[int, Change]]  # in order of time
Wire = Callable[[bytes], bytes]


class World(ctypes.Structure):
    """`struct world` of firmware/bench/electronics.h."""

    _fields_ = (
        ("ambient", c_double),
        ("noise", c_double),
        ("beam_signal", c_double * len(BEAMS)),
        ("hall", c_double * len(CORNERS)),
        ("blocked", c_uint32),
        ("wired_to", c_uint8 * 16),
    )


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(library_path()))
    except OSError as error:
        raise missing_tools(f"{error}.") from None
    library.bench_open.restype = c_void_p
    library.bench_world.restype = POINTER(World)
    library.bench_led.restype = c_bool
    return library


class SimulatedDock:
    """A simulated dock: the world that its sensors see, and its serial line, in simulated time."""

    def __init__(self, image: bytes | None = None) -> None:
        image = image or read_image(image_path())
        self.ms = 0
        self._library = _library()
        self._bench = c_void_p(self._library.bench_open(image, len(image)))
        self._covers: Counter[Beam] = Counter()
        self._sent = ctypes.create_string_buffer(_LINE_SIZE)
        self.world: World = self._library.bench_world(self._bench).contents
        self.world.ambient, self.world.noise = ROOM_LIGHT, NOISE
        self.world.beam_signal[:] = BEAM_SIGNALS
        self.world.wired_to[:] = range(16)
        self.place(START_MAGNET)
        self.press(False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._library.bench_close(self._bench)

    def block(self, beams: Iterable[Beam]) -> None:
        """From now on these beams are blocked, and no others."""
        self.world.blocked = sum(1 << BEAMS.index(beam) for beam in set(beams))

    def cover(self, beams: Iterable[Beam], layers: int) -> None:
        """With 1 as a block starts and -1 as it ends, since blocks of one beam can overlap."""
        self._covers.update(dict.fromkeys(beams, layers))
        self.block(+self._covers)

    def light(self, ambient: float) -> None:
        self.world.ambient = ambient

    def place(self, magnet: Magnet | None) -> None:
        self.world.hall[:] = HALL_REST
        if magnet:
            self.world.hall[CORNERS.index(magnet.corner)] += MAGNET_PULL if magnet.pole == "north" else -MAGNET_PULL

    def knock(self, tray: float, base: float) -> None:
        self._library.bench_knock(self._bench, c_double(tray), c_double(base))

    def press(self, down: bool) -> None:
        self._library.bench_press(self._bench, c_bool(down))

    def reset(self) -> None:
        self._library.bench_reset(self._bench)

    def hang(self) -> None:
        self._library.bench_hang(self._bench)

    def write(self, data: bytes) -> None:
        self._library.bench_write(self._bench, data, c_size_t(len(data)))

    def run(self, ms: int) -> bytes:
        """Lets time pass, and returns what the dock sent meanwhile."""
        count = self._library.bench_run(self._bench, ms, self._sent)
        if count < 0:
            raise Refusal(f"The simulated processor crashed after {self.ms} ms.")
        self.ms += ms
        return ctypes.string_at(self._sent, count)

    def act_out(self, scenario: Scenario, settle_ms: int, step_ms: int) -> Iterator[int]:
        """Makes each change when it is due, from now on. Gives the times for which the caller is to `run` between."""
        start, length = self.ms, scenario[-1][0] if scenario else 0
        for due, change in [*scenario, (length + settle_ms, lambda _board: None)]:
            while (left := start + due - self.ms) > 0:
                yield min(step_ms, left)
            change(self)

    @property
    def led(self) -> bool:
        return bool(self._library.bench_led(self._bench))

    @property
    def ram_used(self) -> int:
        return int(self._library.bench_ram_used(self._bench))


MAX_MS = 4 * 3_600_000
MAX_LINES = 100_000
_ACTIONS = ("block", "knock", "magnet", "ambient")


def read_scenario(content: str) -> Scenario:
    """From JSON Lines, which may come in any order."""
    if content.count("\n") >= MAX_LINES:
        raise Malformed(f"The scenario is too long: the limit is {MAX_LINES} lines.")
    scenario: Scenario = []
    for number, row in rows_of(as_lines(content)):
        with at_line(number):
            scenario += _changes(fields.fields(parse_json(row), "line"))
    return sorted(scenario, key=lambda timed: timed[0])


def _changes(line: fields.Line) -> Iterator[tuple[int, Change]]:
    fields.only(line, ("ms", *_ACTIONS, *(["for"] if "block" in line else [])))
    ms = _time(fields.required(line, "ms"), "ms", MAX_MS)
    if line.keys().isdisjoint(_ACTIONS):
        raise Malformed(f"The line needs one of {', '.join(_ACTIONS)}.")
    if "block" in line:
        beams = tuple(map(_beam, fields.sequence(line["block"], "block", 2 * len(BEAMS))))
        yield ms, lambda board: board.cover(beams, 1)
        yield ms + _time(fields.required(line, "for"), "for", MAX_MS - ms), lambda board: board.cover(beams, -1)
    if "knock" in line:
        peaks = fields.fields(line["knock"], "knock")
        fields.only(peaks, ("tray", "base"))
        tray, base = (fields.real(peaks.get(name, 0), name, 0, 1) for name in ("tray", "base"))
        yield ms, lambda board: board.knock(tray, base)
    if "magnet" in line:
        magnet = None if line["magnet"] is None else _magnet(line["magnet"])
        yield ms, lambda board: board.place(magnet)
    if "ambient" in line:
        ambient = fields.real(line["ambient"], "ambient", 0, 1)
        yield ms, lambda board: board.light(ambient)


def _time(value: object, field: str, most: int) -> int:
    if isinstance(value, float) and 0 <= value <= most:
        value = round(value)
    return fields.number(value, field, 0, most)


def _beam(value: object) -> Beam:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise Malformed(f'A beam is a level and a side, such as [2, "east"], not {fields.shown(value)}.')
    return Beam(fields.number(value[0], "level", 1, 3), fields.choice(value[1], "side", SIDES))


def _magnet(value: object) -> Magnet:
    magnet = fields.fields(value, "magnet")
    fields.only(magnet, ("corner", "pole"))
    return Magnet(
        fields.choice(fields.required(magnet, "corner"), "corner", CORNERS),
        fields.choice(fields.required(magnet, "pole"), "pole", POLES),
    )


class Rig:
    """A board wired straight to the host's protocol and interpretation. A `wire` may damage what passes."""

    def __init__(self, board: SimulatedDock) -> None:
        self.board = board
        self.session = Session(1, Thresholds())
        self.interpreter = Interpreter(self.session.thresholds)
        self.wire_to_host: Wire = bytes
        self.wire_to_dock: Wire = bytes
        self.play([], GREETING_MS)

    def play(self, scenario: Scenario, settle_ms: int = SETTLE_MS) -> list[tuple[int, Event]]:
        """The events, each with the scenario's time at which the host knew of it."""
        start = self.board.ms
        events: list[tuple[int, Event]] = []
        for step in self.board.act_out(scenario, settle_ms, STEP_MS):
            if data := self.wire_to_dock(self.session.to_send(self.board.ms / 1000)):
                self.board.write(data)
            if data := self.wire_to_host(self.board.run(step)):
                for ms, sensed in self.session.receive(data):
                    events += [(self.board.ms - start, event) for event in self.interpreter.feed(ms, sensed)]
        return events


def simulate(scenario: Scenario, image: bytes | None = None) -> list[tuple[int, Event]]:
    with SimulatedDock(image) as board:
        return Rig(board).play(scenario)


class Cable:
    """The bench on a pseudo-terminal, where pyserial finds it like a real dock.

    The board runs only during `play`, at up to `speed` times real time.
    """

    def __init__(self, board: SimulatedDock, speed: float = 1) -> None:
        self.board = board
        self._speed = speed
        self._folder = tempfile.TemporaryDirectory(prefix="dock-")
        self.port = f"{self._folder.name}/port"  # a link, so that the name outlives an unplug
        self._ends: tuple[int, int] | None = None
        self._due = time.monotonic()
        self.plug()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.unplug()
        self._folder.cleanup()

    def plug(self, keep_power: bool = False) -> None:
        """The dock starts afresh, unless it had a supply of its own meanwhile."""
        import tty  # Windows has none

        if not keep_power:
            self.board.reset()
        ours, theirs = self._ends = os.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        Path(self.port).symlink_to(os.ttyname(theirs))

    def unplug(self) -> None:
        Path(self.port).unlink(missing_ok=True)
        for end in self._ends or ():
            os.close(end)
        self._ends = None

    def play(self, scenario: Scenario, settle_ms: int = SETTLE_MS) -> None:
        for step in self.board.act_out(scenario, settle_ms, CABLE_STEP_MS):
            self._exchange(self.board.run(step))
            now = time.monotonic()
            # Time that the computer could not keep up with is not made up for in a rush.
            self._due = max(self._due + step / 1000 / self._speed, now)
            time.sleep(self._due - now)

    def wait_for_host(self) -> None:
        """The LED blinks until a host acknowledges the dock, and then stays lit."""
        lit_ms = 0
        while lit_ms < 700:
            self.play([], 50)
            lit_ms = lit_ms + 50 if self.board.led else 0

    def _exchange(self, from_dock: bytes) -> None:
        if self._ends is None:
            return
        # As with a real port, what nobody reads is lost.
        with contextlib.suppress(BlockingIOError):
            os.write(self._ends[0], from_dock)
        with contextlib.suppress(BlockingIOError):
            self.board.write(os.read(self._ends[0], 4096))
