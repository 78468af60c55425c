"""The serial link: a thread that finds the dock, listens to it, and finds it again when it goes."""

import contextlib
import logging
import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

from companion.core.messages import Words, _
from companion.devices.android import on_android
from companion.devices.dock import protocol
from companion.devices.dock.events import Event, Interpreter, Missed
from companion.devices.dock.ports import Port, PortProblem, SerialPorts
from companion.devices.dock.protocol import Knock, Readings, Sensed, Session, frame
from companion.devices.dock.sensors import Beam, Thresholds

MOST_WAITING = 1000
PROBE_SECONDS = 0.08
GREETING_SECONDS = 4.0  # opening the port resets a Nano, and its bootloader takes up to two
SILENT_SECONDS = 2.0  # on Android, a missing heartbeat is the only sign of an unplugged cable
RETRY_SECONDS = 0.5
STRANGER_SECONDS = 20.0  # before a port with other firmware is tried again, as each try resets that board


@dataclass(frozen=True)
class Status:
    state: Literal["searching", "connected", "trouble"]
    port: str = ""
    advice: Words = ""


class Link:
    """Any thread may read its attributes and call `take`."""

    def __init__(self, port: str | None = None, thresholds: Thresholds | None = None) -> None:
        self.status = Status("searching")
        self.probing = False  # set it to be sent live readings and knocks
        self.knocks: deque[tuple[int, Knock]] = deque(maxlen=MOST_WAITING)
        self._wanted = port
        self._session = Session(secrets.randbits(16), thresholds or Thresholds())
        self._interpreter = Interpreter(self._session.thresholds)
        self._strangers: dict[str, tuple[float, PortProblem]] = {}
        self._events: list[Event] = []
        self._news = threading.Condition()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="dock", daemon=True)

    @property
    def readings(self) -> Readings | None:
        return self._session.readings

    @property
    def stuck(self) -> frozenset[Beam]:
        return self._interpreter.stuck

    def tune(self, thresholds: Thresholds) -> None:
        self._session.thresholds = self._interpreter.thresholds = thresholds

    def start(self) -> None:
        self._thread.start()

    def stop(self, wait: float | None = None) -> None:
        """Waits for the port to be closed, or for so many seconds."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(wait)

    def take(self, wait: float = 0) -> list[Event]:
        """The events since the last call, waiting up to so many seconds for one."""
        with self._news:
            if wait and not self._events:
                self._news.wait(wait)
            events, self._events = self._events, []
        return events

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._search(system_ports())
            except PortProblem as problem:
                self.status = Status("trouble", advice=problem.reason)
            except Exception:  # whatever a driver raises, the thread must live to try again
                logging.getLogger("companion").exception("The dock's link failed.")
                self.status = Status("trouble", advice=_("The link to the dock failed. The app keeps trying."))
            self._stopping.wait(RETRY_SECONDS)

    def _search(self, ports: SerialPorts) -> None:
        """Returns after a dock was found and lost again. Raises PortProblem if none was found."""
        problem = no_dock()
        names = [self._wanted] if self._wanted else likely_ports(ports)
        now = time.monotonic()
        self._strangers = {name: seen for name, seen in self._strangers.items() if name in names and seen[0] > now}
        for name in names:
            if name in self._strangers:
                problem = self._strangers[name][1]
                continue
            try:
                with contextlib.closing(ports.open(name)) as port:
                    self._listen(name, port)
            except PortProblem as refusal:
                problem = refusal
            else:
                return
        raise problem

    def _listen(self, name: str, port: Port) -> None:
        self._session.reconnect()
        try:
            self._greet(name, port)
            self._follow(name, port)
        except OSError:
            if self.status.state != "connected":
                raise PortProblem(_("{port} stopped working. Try another cable.").format(port=name)) from None
        self.status = Status("searching")

    def _greet(self, name: str, port: Port) -> None:
        deadline = time.monotonic() + GREETING_SECONDS
        while self._session.protocol is None and time.monotonic() < deadline and not self._stopping.is_set():
            self._exchange(port)
        if self._session.understood or self._stopping.is_set():
            return
        if self._session.protocol is not None:
            reason = _("The dock on {port} has firmware for another version of this app. Run “{command}”.")
        else:
            reason = _("{port} does not answer like a dock. If it is the dock, it has other firmware: run “{command}”.")
        problem = PortProblem(reason.format(port=name, command="companion dock flash"))
        # The owner's own choice of port can only be the dock, so it is asked again at once.
        if not self._wanted:
            self._strangers[name] = (time.monotonic() + STRANGER_SECONDS, problem)
        raise problem

    def _follow(self, name: str, port: Port) -> None:
        heard, heard_at, probed_at = self._session.heard, time.monotonic(), 0.0
        while not self._stopping.is_set():
            self._exchange(port)
            now = time.monotonic()
            if self._session.heard != heard:
                heard, heard_at = self._session.heard, now
                if self._session.started and self.status.state != "connected":
                    self.status = Status("connected", name)
            elif now - heard_at > SILENT_SECONDS:
                return
            if self.probing and now - probed_at > PROBE_SECONDS:
                port.write(frame(protocol.PROBE))
                probed_at = now

    def _exchange(self, port: Port) -> None:
        if data := self._session.to_send(time.monotonic()):
            port.write(data)
        for ms, sensed in self._session.receive(port.read()):
            self._hear(ms, sensed)

    def _hear(self, ms: int, sensed: Sensed) -> None:
        if self.probing and isinstance(sensed, Knock):
            self.knocks.append((ms, sensed))
        with self._news:
            self._events += self._interpreter.feed(ms, sensed)
            if len(self._events) > MOST_WAITING:
                self._events[MOST_WAITING:] = [Missed("overflow")]
            if self._events:
                self._news.notify_all()


def system_ports() -> SerialPorts:
    if on_android():
        from companion.devices.dock.android import AndroidPorts

        return AndroidPorts()
    return SerialPorts()


def likely_ports(ports: SerialPorts) -> list[str]:
    try:
        return [port.name for port in ports.list() if port.may_be_dock]
    except OSError:  # a device was unplugged while the list was being made
        return []


def no_dock() -> PortProblem:
    return PortProblem(_("No dock is plugged in. Use a USB cable that carries data, not only power."))
