"""The real avrdude, against a stand-in for the Nano's bootloader (STK500 version 1) on a pty."""

import os
import select
import termios
import threading
import tty

import pytest
from click.testing import CliRunner

from companion.core.errors import Refusal
from companion.devices.dock.firmware import choose_port, image_path, read_image
from companion.devices.dock.ports import PortInfo
from companion.frontends.cli import main

ARGUMENT_SIZES = {b"A": 1, b"B": 20, b"E": 5, b"U": 2, b"V": 4, b"d": 3, b"t": 3}


class Bootloader:
    def __init__(self, speed, signature=b"\x1e\x95\x0f"):
        self.speed, self.signature = speed, signature
        self.flash, self.address = bytearray(b"\xff" * 32768), 0
        self.ours, self.theirs = os.openpty()
        tty.setraw(self.theirs)
        self.done = threading.Event()
        self.thread = threading.Thread(target=self.serve, daemon=True)

    def run(self, *arguments):
        self.thread.start()
        result = CliRunner().invoke(main, ["dock", "flash", "--port", os.ttyname(self.theirs), *arguments])
        self.done.set()
        self.thread.join()
        os.close(self.ours)
        os.close(self.theirs)
        return result

    def read(self, size):
        return b"".join(os.read(self.ours, 1) for _ in range(size))

    def serve(self):
        while not self.done.is_set():
            if not select.select([self.ours], [], [], 0.05)[0]:
                continue
            if termios.tcgetattr(self.ours)[4] == self.speed:
                os.write(self.ours, b"\x14" + self.obey(self.read(1)) + b"\x10")
            else:
                os.read(self.ours, 100)
                os.write(self.ours, b"\xe0")  # at the wrong rate, all is noise

    def obey(self, command):
        arguments = self.read(ARGUMENT_SIZES.get(command, 0))
        page = slice(self.address, self.address + int.from_bytes(arguments[:2], "big"))
        if command == b"U":
            self.address = 2 * int.from_bytes(arguments, "little")
        elif command == b"d":
            self.flash[page] = self.read(page.stop - page.start)
        self.read(1)
        return {b"A": b"\x04", b"V": b"\x00", b"u": self.signature, b"t": bytes(self.flash[page])}.get(command, b"")


@pytest.mark.parametrize(
    ("speed", "baud", "signature"),
    [(termios.B115200, 115200, "1e950f"), (termios.B57600, 57600, "1e950f"), (termios.B115200, 115200, "1e9516")],
)
def test_either_bootloader_and_either_chip_gets_the_image(speed, baud, signature):
    bootloader = Bootloader(speed, bytes.fromhex(signature))
    result = bootloader.run()
    assert result.exit_code == 0, result.output
    assert f"verified ({baud} baud)" in result.output
    assert bootloader.flash.startswith(read_image(image_path()))


def test_another_chip_is_left_alone():
    bootloader = Bootloader(termios.B115200, signature=b"\x1e\x94\x06")
    result = bootloader.run("--baud", "115200")
    assert result.exit_code == 1
    assert "classic Nano" in result.output
    assert set(bootloader.flash) == {0xFF}


def test_without_avrdude(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install avrdude" in CliRunner().invoke(main, ["dock", "flash", "--port", "COM3"]).output


def test_it_never_guesses_among_several_boards():
    class Two:
        def list(self):
            return [PortInfo(name, "", 0x1A86, 0x7523) for name in ("COM3", "COM4")]

    with pytest.raises(Refusal, match="COM3, COM4"):
        choose_port(Two())
