"""Against stand-ins for usb4a and usbserial4a. No device has run it."""

import sys
from types import SimpleNamespace

import pytest

from companion.devices.dock.link import system_ports
from companion.devices.dock.ports import PortProblem

CH340, CH9102, KEYBOARD = (0x1A86, 0x7523, [255]), (0x1A86, 0x55D4, [2, 10]), (0x046D, 0xC31C, [3])


class Driver:
    """What usbserial4a's drivers do: `in_waiting` makes the transfer, and errors are not OSErrors."""

    def __init__(self):
        self.arriving = [b"abc", b""]

    @property
    def in_waiting(self):
        self.buffer = self.arriving.pop(0)
        return len(self.buffer)

    def read(self, size):
        return self.buffer[:size]


class Usb:
    def __init__(self):
        self.devices, self.asked, self.opened, self.allowed, self.driver = [], [], [], True, Driver()
        self.request_usb_permission = self.asked.append

    def plug(self, number, vendor, product, classes):
        device = SimpleNamespace(
            getDeviceName=lambda: f"/dev/bus/usb/001/{number:03}",
            getProductName=lambda: None,
            getVendorId=lambda: vendor,
            getProductId=lambda: product,
            getInterfaceCount=lambda: len(classes),
            getInterface=lambda index: SimpleNamespace(getInterfaceClass=lambda: classes[index]),
        )
        self.devices.append(device)

    def get_usb_device_list(self):
        return self.devices

    def has_usb_permission(self, _device):
        return self.allowed

    def opener(self, kind):
        return lambda name, *_settings, timeout: self.opened.append((kind, int(name[-3:]))) or self.driver


@pytest.fixture
def usb(monkeypatch):
    usb = Usb()
    serial4a = SimpleNamespace(get_serial_port=usb.opener("by maker"))
    monkeypatch.setitem(sys.modules, "usb4a", SimpleNamespace(usb=usb))
    monkeypatch.setitem(sys.modules, "usbserial4a", SimpleNamespace(serial4a=serial4a))
    monkeypatch.setitem(sys.modules, "usbserial4a.cdcacmserial4a", SimpleNamespace(CdcAcmSerial=usb.opener("cdc")))
    monkeypatch.setattr(sys, "getandroidapilevel", lambda: 24, raising=False)
    yield usb
    sys.modules.pop("companion.devices.dock.android")


def test_it_asks_for_permission_once_for_each_plugging_in_and_then_reads(usb):
    usb.allowed = False
    for number in (2, 2, 3):
        usb.devices.clear()
        usb.plug(number, *CH340)
        with pytest.raises(PortProblem, match="Allow this app"):
            system_ports().open("USB 1A86:7523")  # as the link does at each retry
    assert len(usb.asked) == 2
    usb.allowed = True
    port = system_ports().open("USB 1A86:7523")
    assert [port.read(), port.read()] == [b"abc", b""]
    assert usb.driver.USB_READ_TIMEOUT_MILLIS < 1000
    with pytest.raises(OSError):
        port.read()


def test_a_chosen_port_is_found_after_it_is_plugged_in_again(usb):
    usb.plug(2, *CH340)
    (chosen,) = system_ports().list()
    usb.devices.clear()
    with pytest.raises(PortProblem, match="Plug the dock in"):
        system_ports().open(chosen.name)
    usb.plug(2, *KEYBOARD)
    usb.plug(7, *CH340)
    system_ports().open(chosen.name)
    assert usb.opened == [("by maker", 7)]


def test_two_boards_alike_are_told_apart(usb):
    usb.plug(5, *CH340)
    usb.plug(4, *CH340)
    for port in system_ports().list():
        system_ports().open(port.name)
    assert [number for _kind, number in usb.opened] == [4, 5]


def test_a_ch9102_is_a_cdc_device(usb):
    usb.plug(2, *CH9102)
    system_ports().open("USB 1A86:55D4")
    assert usb.opened == [("cdc", 2)]
