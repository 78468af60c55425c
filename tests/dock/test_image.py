"""The shipped image is what the source builds."""

import hashlib
import subprocess

import pytest

from companion.devices.dock.bench import simulate
from companion.devices.dock.firmware import firmware_folder, image_path, read_image
from tests.dock.messy import MessyPlay, scenario, verdicts

STALE = "Run “make -C firmware ship” and commit dock.hex and dock.stamp."


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firmware")
    output("make", "-C", firmware_folder(), f"BUILD={folder}")  # with -Wall -Wextra -Werror
    return folder


def test_the_stamp_covers_every_source_as_it_is_now():
    _compiler, *rows = (firmware_folder() / "dock.stamp").read_text().splitlines()
    files = [*firmware_folder().glob("*.[ch]"), firmware_folder() / "Makefile", image_path()]
    now = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    assert dict(reversed(row.split()) for row in rows) == now, STALE


def test_the_image_matches_the_source(built):
    image = read_image(built / "dock.hex")
    compiler = output("avr-gcc", "--version").splitlines()[0]
    if compiler == (firmware_folder() / "dock.stamp").read_text().splitlines()[0]:
        assert image == read_image(image_path()), STALE
    # Another compiler gives other bytes. Then the stamp ties the image to the source, and the two must behave alike.
    play = MessyPlay(0, 3)
    assert verdicts(simulate(scenario(play.lines), image)) == play.verdicts


def test_there_is_no_heap(built):
    symbols = output("avr-nm", built / "dock.elf").split()
    assert "main" in symbols
    assert not {"malloc", "calloc", "realloc", "free"} & set(symbols)


def test_the_hex_reader_agrees_with_objcopy(tmp_path):
    output("avr-objcopy", "-I", "ihex", "-O", "binary", image_path(), tmp_path / "dock.bin")
    assert read_image(image_path()) == (tmp_path / "dock.bin").read_bytes()
