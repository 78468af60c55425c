"""Serial ports on Android, through usb4a and usbserial4a."""

import contextlib
from collections.abc import Iterator
from typing import Any

from usb4a import usb
from usbserial4a import serial4a
from usbserial4a.cdcacmserial4a import CdcAcmSerial

from companion.core.messages import _
from companion.devices.dock.ports import READ_SECONDS, Port, PortInfo, PortProblem, SerialPorts, absent, unusable
from companion.devices.dock.protocol import BAUD

# The drivers otherwise wait five seconds for each transfer, whatever the port's timeout. FTDI's takes a timeout for
# an error, but that chip sends its status every 16 ms.
_TRANSFER_MS = 200
_CDC_DATA = 10  # the class of a USB interface
_asked: set[str] = set()  # the devices for which Android's question has been shown


def _plugged() -> dict[PortInfo, Any]:
    """Android numbers a device afresh at each plug-in, so a port is named after its chip."""
    found: dict[PortInfo, Any] = {}
    for device in sorted(usb.get_usb_device_list(), key=lambda device: device.getDeviceName()):
        chip = device.getVendorId(), device.getProductId()
        twins = sum((port.vendor, port.product) == chip for port in found)
        name = "USB {:04X}:{:04X}".format(*chip) + (f" ({twins + 1})" if twins else "")
        found[PortInfo(name, device.getProductName() or "", *chip)] = device
    return found


def _driver(device: Any) -> Any:
    """usbserial4a goes by the maker alone, and would take a CH9102, which is a CDC device, for a CH340."""
    classes = (device.getInterface(index).getInterfaceClass() for index in range(device.getInterfaceCount()))
    return CdcAcmSerial if _CDC_DATA in classes else serial4a.get_serial_port


class AndroidPorts(SerialPorts):
    def list(self) -> list[PortInfo]:
        return [*_plugged()]

    def open(self, name: str) -> Port:
        if (device := next((each for port, each in _plugged().items() if port.name == name), None)) is None:
            raise absent(name)
        number = device.getDeviceName()
        # Without permission the driver would show Android's question at every attempt, and return a closed port.
        if not usb.has_usb_permission(device):
            if number not in _asked:
                _asked.add(number)
                usb.request_usb_permission(device)
            raise PortProblem(_("Allow this app to use the dock. If Android does not ask, plug the dock in again."))
        try:
            port = _driver(device)(number, BAUD, 8, "N", 1, timeout=READ_SECONDS)
        except Exception as error:  # Java's or the driver's
            raise unusable(name, error) from None
        port.USB_READ_TIMEOUT_MILLIS = _TRANSFER_MS
        return _AndroidPort(port)


@contextlib.contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Java's exceptions have no closer class in common with the driver's
        raise OSError(str(error)) from error


class _AndroidPort(Port):
    def read(self) -> bytes:
        with _as_os_errors():
            waiting = self._port.in_waiting  # this is what makes the transfer
            return bytes(self._port.read(waiting)) if waiting else b""

    def write(self, data: bytes) -> None:
        with _as_os_errors():
            self._port.write(data)

    def close(self) -> None:
        with contextlib.suppress(OSError), _as_os_errors():
            self._port.close()
