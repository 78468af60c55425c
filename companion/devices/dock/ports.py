"""The one place where serial ports are listed and opened."""

import contextlib
import errno
import sys
from dataclasses import dataclass

import serial

from companion.core.errors import Refusal
from companion.core.messages import _
from companion.devices.dock.protocol import BAUD

READ_SECONDS = 0.02
_MOST_READ = 4096

# The USB chips on Nanos and their clones, by vendor: WCH, FTDI, Silicon Labs, Prolific, and Arduino's own two.
_NANO_PRODUCTS = {
    0x1A86: (0x7523, 0x7522, 0x5523, 0x55D4),
    0x0403: (0x6001, 0x6015),
    0x10C4: (0xEA60,),
    0x067B: (0x2303,),
}
_ARDUINO_VENDORS = (0x2341, 0x2A03)


class PortProblem(Refusal):
    """The port cannot be used. The reason says what to do about it."""


@dataclass(frozen=True)
class PortInfo:
    name: str
    description: str
    vendor: int | None
    product: int | None

    @property
    def may_be_dock(self) -> bool:
        return self.vendor in _ARDUINO_VENDORS or self.product in _NANO_PRODUCTS.get(self.vendor or 0, ())


class Port:
    """Reading and writing raise OSError once the port is gone, where the system notices that."""

    def __init__(self, port: serial.Serial) -> None:
        self._port = port

    def read(self) -> bytes:
        """What has arrived, after waiting briefly if nothing has."""
        data = self._port.read(1)
        # A socket only says whether something waits, not how much.
        while data and len(data) < _MOST_READ and (waiting := self._port.in_waiting):
            data += self._port.read(min(waiting, _MOST_READ))
        return data

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._port.close()


def absent(name: str) -> PortProblem:
    return PortProblem(_("There is no port {port}. Plug the dock in, or choose another port.").format(port=name))


def unusable(name: str, cause: object) -> PortProblem:
    words = _("{port} cannot be opened ({cause}). Check its name, or unplug the dock and plug it in again.")
    return PortProblem(words.format(port=name, cause=cause))


def explain(name: str, error: Exception) -> PortProblem:
    code = error.errno if isinstance(error, OSError) else None
    # Windows' error 31 comes as a PermissionError too. Its text is in the user's language.
    if str(error).endswith(", 31)"):
        words = _(
            "The driver of {port} does not work with this board, as happens with copies of the CH340 chip. "
            "Install version 3.5 of the CH340 driver, from 2019, and choose it in the Device Manager."
        )
        return PortProblem(words.format(port=name))
    # On Windows pyserial only quotes the system's error, and "access denied" there means that the port is taken.
    if code in (errno.EBUSY, errno.EAGAIN) or (sys.platform == "win32" and "PermissionError" in str(error)):
        words = _("{port} is busy. Close the program that uses it: a serial monitor, or another copy of this app.")
        return PortProblem(words.format(port=name))
    if code in (errno.EACCES, errno.EPERM):
        words = _("You have no permission to use {port}. Run “{command}”, then log out and in again.")
        return PortProblem(words.format(port=name, command="sudo usermod -aG dialout $USER"))
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return absent(name)
    return unusable(name, error)


class SerialPorts:
    """Linux, Windows and macOS, through pyserial."""

    def list(self) -> list[PortInfo]:
        from serial.tools.list_ports import comports  # it refuses to load on Android

        return [PortInfo(port.device, port.description, port.vid, port.pid) for port in sorted(comports())]

    def open(self, name: str) -> Port:
        """Raises PortProblem."""
        try:
            port = serial.serial_for_url(name, BAUD, timeout=READ_SECONDS, exclusive=True, do_not_open=True)
            if not name.lower().startswith("rfc2217:"):  # which refuses a write timeout
                port.write_timeout = 1
            port.open()
        except Exception as error:  # each of pyserial's URL handlers fails in its own way
            raise explain(name, error) from None
        return Port(port)
