"""Damaged traffic, and the firmware's decoder built for a computer."""

import subprocess
from pathlib import Path

from companion.devices.dock.firmware import firmware_folder
from companion.devices.dock.protocol import frame

AWKWARD = b"\x7e\x7d\x5e\x5d\x00\xff"


def damage(data, random, rate):
    """Drops, changes or adds about `rate` of the bytes."""
    damaged = bytearray()
    for byte in data:
        luck = random.random() / rate
        if luck < 1 / 3:
            continue
        if luck < 2 / 3:
            damaged.append(random.choice(AWKWARD))
        damaged.append(byte ^ 1 << random.randrange(8) if 2 / 3 <= luck < 1 else byte)
    return bytes(damaged)


def traffic(random, frames):
    """Good frames of every kind and length, damaged ones, and noise."""
    parts = []
    for _ in range(frames):
        length = random.choice([0, 6, 7, 15, 36, random.randrange(60)])
        body = random.randbytes(length) if random.random() < 0.7 else bytes(random.choices(AWKWARD, k=length))
        good = frame(
            random.choice([b"a", b"s", b"k", b"p", b"GDOCK", b"T", b"R", b"S", b"E", b"K", b"F", b"B", b""]) + body
        )
        parts.append(random.choice([good, good, damage(good, random, 0.1), random.randbytes(random.randrange(120))]))
    return b"".join(parts)


def build_decoder(folder):
    """With a trap on every overrun and every undefined operation."""
    program = folder / "deframe"
    checks = ["-fsanitize=undefined,bounds", "-fsanitize-undefined-trap-on-error"]
    sources = [Path(__file__).with_name("deframe.c"), firmware_folder() / "frame.c"]
    subprocess.run(["gcc", "-O1", *checks, "-I", firmware_folder(), "-o", program, *sources], check=True)
    return lambda data: subprocess.run([program], input=data, capture_output=True, check=True).stdout
