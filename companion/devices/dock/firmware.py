"""The firmware that ships with the app, and writing it to a Nano with avrdude."""

import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from companion.core.errors import Refusal
from companion.devices.dock.link import likely_ports, no_dock
from companion.devices.dock.ports import SerialPorts


def firmware_folder() -> Path:
    installed = Path(__file__).parent / "_firmware"
    return installed if installed.is_dir() else Path(__file__).parents[3] / "firmware"


def image_path() -> Path:
    return firmware_folder() / "dock.hex"


def read_image(path: Path) -> bytes:
    """The flash contents that an Intel HEX file of ours describes."""
    flash = bytearray()
    for row in path.read_text(encoding="ascii").split():
        record = bytes.fromhex(row.removeprefix(":"))
        length, address, is_data = record[0], int.from_bytes(record[1:3], "big"), record[3] == 0
        if is_data:
            flash = flash.ljust(address + length, b"\xff")
            flash[address : address + length] = record[4 : 4 + length]
    return bytes(flash)


# Optiboot, then the old bootloader that many clones have.
BAUD_RATES = (115200, 57600)
_MOST_SECONDS = 90
# Many clones have an ATmega328PB. It has the registers and vectors that we use in the same places, so the image fits.
_PB_SIGNATURE = re.compile("1e ?95 ?16", re.IGNORECASE)


def choose_port(ports: SerialPorts) -> str:
    """A blank Nano cannot greet us, and flashing the wrong board would wipe it, so this never picks among several."""
    names = likely_ports(ports)
    if len(names) > 1:
        raise Refusal(f"Several boards are plugged in ({', '.join(names)}). Say which is the dock with --port.")
    if not names:
        raise no_dock()
    return names[0]


def flash(port: str, ports: SerialPorts, say: Callable[[str], None], rates: tuple[int, ...]) -> int:
    """Writes and verifies the image. Returns the baud rate that worked."""
    avrdude = shutil.which("avrdude")
    if avrdude is None:
        raise Refusal(
            "Flashing needs avrdude. Install it with “sudo apt install avrdude”, "
            "“brew install avrdude” or “winget install avrdude”."
        )
    if "://" in port:
        raise Refusal("Flashing needs the dock's own port, such as /dev/ttyUSB0 or COM3, and not a URL.")
    ports.open(port).close()  # our messages about a busy or forbidden port say more than avrdude's
    complaint = ""
    for baud in rates:
        say(f"Trying {port} at {baud} baud…")
        complaint = _write(avrdude, "atmega328p", port, baud)
        if _PB_SIGNATURE.search(complaint):
            complaint = _write(avrdude, "atmega328pb", port, baud)
        if not complaint:
            return baud
    raise Refusal(
        f"The board on {port} could not be flashed. It must be a classic Nano with an ATmega328P or 328PB, "
        f"with nothing wired to D0 or D1. avrdude said:\n{complaint}"
    )


def _write(avrdude: str, chip: str, port: str, baud: int) -> str:
    """The end of what avrdude said, or nothing if it worked."""
    image = image_path()
    options = ["-p", chip, "-c", "arduino", "-P", port, "-b", str(baud), "-x", "attempts=2", "-D"]
    try:
        # The image is named from its own folder, since avrdude splits -U at the colon of a Windows drive.
        result = subprocess.run(
            [avrdude, *options, "-U", f"flash:w:{image.name}:i"],
            cwd=image.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "It did not finish."
    if result.returncode == 0:
        return ""
    return "\n".join([row for row in result.stderr.splitlines() if row.strip()][-6:]) or "Nothing."
