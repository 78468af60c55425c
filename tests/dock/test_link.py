import contextlib
import errno
import os
import socket
import sys
import time
from unittest import mock

import pytest
import serial

from companion.devices.dock import link as link_module
from companion.devices.dock.events import Closed, Missed, Pressed, Unsure
from companion.devices.dock.link import Link
from companion.devices.dock.ports import PortInfo, SerialPorts, explain
from companion.devices.dock.protocol import frame
from companion.devices.dock.sensors import Beam
from tests.dock.messy import block, scenario
from tests.dock.plugged import plugged_in, until

EAST = Beam(2, "east")
DRAWER = scenario([block(100, [EAST], 400)])
CLOSED = Closed(EAST, False)
BRISK = {"greeting": 0.3, "retry": 0.02}


@pytest.fixture
def cable():
    with plugged_in() as cable:
        yield cable


@contextlib.contextmanager
def running(port=None, ports=None, **seconds):
    changed = {f"{name.upper()}_SECONDS": value for name, value in seconds.items()}
    with mock.patch.multiple(link_module, system_ports=lambda: ports or SerialPorts(), **changed):
        link = Link(port)
        link.start()
        try:
            yield link
        finally:
            link.stop()


def connect(link, cable):
    until(lambda: link.status.state == "connected", cable)


def heard(link, cable, count):
    events = []

    def enough():
        events.extend(event for event in link.take() if isinstance(event, Closed | Unsure | Missed))
        return len(events) >= count

    until(enough, cable)
    return events


class Listed(SerialPorts):
    def __init__(self, *ports):
        self.ports, self.opened = ports, []

    def list(self):
        return self.ports

    def open(self, name):
        self.opened.append(name)
        return super().open(name)


class Scripted:
    """A port that says these things and then falls silent without an error, as on Android."""

    def __init__(self, *script):
        self.script, self.openings = list(script), 0

    def open(self, name):
        self.openings += 1
        return self

    def read(self):
        time.sleep(0.005)
        return self.script.pop(0) if self.script else b""

    def write(self, data):
        pass

    def close(self):
        pass


def advice(*arguments, **options):
    with running(*arguments, **options) as link:
        return str(until(lambda: link.status.advice))


def test_the_dock_is_found_by_usb_id_and_greeting(cable):
    ports = Listed(
        PortInfo("modem", "", 0x1199, 0x68A2),
        PortInfo("loop://", "", 0x0403, 0x6001),
        PortInfo(cable.port, "", 0x1A86, 0x7523),
    )
    with running(ports=ports, greeting=1, retry=0.02) as link:
        connect(link, cable)
        cable.play(DRAWER)
        assert heard(link, cable, 1) == [CLOSED]
        assert link.status.port == cable.port
    assert set(ports.opened) == {"loop://", cable.port}


@pytest.mark.parametrize("keep_power", [False, True])
def test_an_unplug(cable, keep_power):
    with running(cable.port, **BRISK) as link:
        connect(link, cable)
        cable.unplug()
        until(lambda: link.status.state == "trouble")
        cable.play(DRAWER)
        cable.plug(keep_power)
        connect(link, cable)
        cable.play(DRAWER)
        assert heard(link, cable, 2) == [CLOSED if keep_power else Missed("restart"), CLOSED]


def test_a_resumed_game_does_not_hear_what_happened_while_the_app_was_closed(cable):
    with running(cable.port, **BRISK) as link:
        connect(link, cable)
    cable.play(scenario([block(0, [(1, "west")], 400)]))
    with running(cable.port, **BRISK) as link:
        connect(link, cable)
        cable.play(DRAWER)
        assert heard(link, cable, 1) == [CLOSED]


def test_a_pyserial_url(cable):
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        running(f"socket://127.0.0.1:{server.getsockname()[1]}") as link,
    ):
        peer, _address = server.accept()
        peer.setblocking(False)

        def relay():
            with contextlib.suppress(BlockingIOError):
                cable.board.write(peer.recv(4096))
            peer.sendall(cable.board.run(20))
            return link.status.state == "connected"

        with peer:
            until(relay)
            cable.board.block([EAST])
            until(lambda: relay() and link._interpreter.blocked == {EAST})
        until(lambda: link.status.state != "connected")


def test_silence_counts_as_an_unplug():
    ports = Scripted(frame(b"GDOCK\x01\x01"))
    with running("usb", ports=ports, greeting=60, silent=0.05, retry=0.01) as link:
        until(lambda: ports.openings == 2)
        assert link.status.state == "searching"


def test_each_trouble_says_what_to_do(cable):
    assert "Plug the dock in" in advice(cable.port + "-none")
    assert "carries data" in advice(ports=Listed())
    assert "Check its name" in advice("nonsense://")
    assert "Check its name" in advice(os.devnull)
    assert "other firmware: run “companion dock flash”" in advice("loop://", **BRISK)
    assert "another version" in advice("usb", ports=Scripted(frame(b"GDOCK\x09\x01")))
    with serial.Serial(cable.port, exclusive=True):
        assert "Close the program" in advice(cable.port)


def test_a_forbidden_port(monkeypatch):
    assert "dialout" in str(explain("/dev/ttyUSB0", serial.SerialException(errno.EACCES, "denied")).reason)
    monkeypatch.setattr(sys, "platform", "win32")
    assert "busy" in str(
        explain("COM3", serial.SerialException("could not open port 'COM3': PermissionError(13)")).reason
    )


@pytest.mark.parametrize(
    ("complaint", "advised"),
    [
        ("Cannot configure port. Original message: PermissionError(13, 'Ein Gerät streikt.', None, 31)", "CH340"),
        ("could not open port 'COM31': PermissionError(13, 'Acceso denegado.', None, 5)", "busy"),
    ],
)
def test_windows_tells_a_bad_driver_from_a_busy_port_in_any_language(monkeypatch, complaint, advised):
    monkeypatch.setattr(sys, "platform", "win32")
    assert advised in str(explain("COM31", serial.SerialException(complaint)).reason)


def test_somebody_elses_board_is_not_reset_over_and_over():
    ports = Listed(PortInfo("loop://", "", 0x2341, 0x0043))
    with running(ports=ports, greeting=0.01, retry=0.001, stranger=600) as link:
        until(lambda: link.status.advice)
        time.sleep(0.2)
    assert ports.opened == ["loop://"]


def test_events_that_nobody_takes_are_bounded_and_the_loss_is_told(cable, monkeypatch):
    monkeypatch.setattr(link_module, "MOST_WAITING", 2)
    with running(cable.port, **BRISK) as link:
        connect(link, cable)
        for down in [True, False] * 4:
            cable.board.press(down)
            cable.play([], 50)
        cable.board.block([EAST])
        until(lambda: link._interpreter.blocked, cable)
        assert link.take() == [Pressed(), Pressed(), Missed("overflow")]


def test_the_link_outlives_a_drivers_error():
    ports = Scripted()
    ports.read = lambda: 1 / 0
    with running("usb", ports=ports, **BRISK) as link:
        until(lambda: ports.openings > 1)
        assert "keeps trying" in str(link.status.advice)
