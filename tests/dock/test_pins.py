"""The host, the docs and the drawings agree with the pin table that the firmware and the bench include."""

import re
from pathlib import Path

from companion.devices.dock import protocol
from companion.devices.dock.firmware import firmware_folder
from companion.devices.dock.protocol import frame
from companion.devices.dock.sensors import BEAMS, CORNERS, LEVELS, SIDES
from hardware_docs.sources import pins

DOCS = Path(__file__).parents[2] / "hardware_docs"
NAMES = re.findall(r"#define ((?:PIN|ADC)_\w+)", (firmware_folder() / "pins.h").read_text())


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_the_host_numbers_the_sensors_as_the_multiplexer_does():
    channels = [pins.beam_channel(*beam) for beam in BEAMS] + [pins.hall_channel(corner) for corner in CORNERS]
    assert channels == [f"C{number}" for number in range(16)]


def test_the_design_page_lists_every_pin_and_channel():
    page = read("design.md")
    assert re.findall(r"\| (\w+) \| `(\w+)` \|", page) == [(pins.pin(name), name) for name in NAMES]
    for level in LEVELS:
        assert f"| Level {level} | {' | '.join(pins.beam_channel(level, side) for side in SIDES)} |" in page
    assert f"| Hall sensor | {' | '.join(map(pins.hall_channel, CORNERS))} |" in page


def test_the_schematic_was_drawn_from_this_table():
    drawn = set(re.findall(r">([AD]\d+)<", read("pictures/schematic-controller.svg")))
    assert drawn == {pins.pin(name) for name in NAMES if name != "PIN_LED"}


def test_the_bench_and_the_circuit_have_the_same_decay():
    values = dict(re.findall(r"^(Rtop|Rbottom|Chold) .* (\d+)[kn]$", read("sources/piezo.cir"), re.M))
    seconds = (int(values["Rtop"]) + int(values["Rbottom"])) * int(values["Chold"]) / 1e6
    assert f"#define HOLD_SECONDS {seconds} " in (firmware_folder() / "bench/electronics.c").read_text()


def test_the_protocol_pages_example():
    assert frame(protocol.ASK).hex(" ").upper() in read("protocol.md")


def test_every_picture_and_part_is_in_the_guide():
    pages = "".join(read(page.name) for page in DOCS.glob("*.md"))
    linked = set(re.findall(r"\(((?:pictures|parts)/[^)]+)\)", pages))
    assert linked == {path.relative_to(DOCS).as_posix() for path in DOCS.glob("p*s/*")}
