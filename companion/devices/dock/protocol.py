"""hardware_docs/protocol.md with no I/O: frames, messages and sessions. Levels are shares of the converter's range."""

import re
import struct
from binascii import crc_hqx
from collections.abc import Iterable
from dataclasses import dataclass

from companion.devices.dock.sensors import FULL_SCALE, Beam, Thresholds, beams_in

FLAG = b"\x7e"
ESCAPE = b"\x7d"
MAX_MESSAGE = 40
_CRC_SIZE = 2
_LONGEST = 2 * (MAX_MESSAGE + _CRC_SIZE)
_STUFFED = re.compile(rb"\x7d(.)", re.DOTALL)


def frame(message: bytes) -> bytes:
    """A flag, the message and its CRC with flags and escapes stuffed, and a flag."""
    body = message + crc_hqx(message, 0xFFFF).to_bytes(_CRC_SIZE, "big")
    return FLAG + body.replace(ESCAPE, b"\x7d\x5d").replace(FLAG, b"\x7d\x5e") + FLAG


class Deframer:
    """Bytes in, in pieces of any size; undamaged messages out."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        *finished, rest = (self._unfinished + data).split(FLAG)
        # One byte more than any frame holds is enough to remember that this one is too long.
        self._unfinished = rest[: _LONGEST + 1]
        return [message for body in finished if (message := _checked(body))]


def _checked(stuffed: bytes) -> bytes | None:
    escapes_at_end = len(stuffed) - len(stuffed.rstrip(ESCAPE))
    if len(stuffed) > _LONGEST or escapes_at_end % 2:
        return None
    body = _STUFFED.sub(lambda pair: bytes([pair[1][0] ^ 0x20]), stuffed)
    if len(body) > MAX_MESSAGE + _CRC_SIZE or crc_hqx(body, 0xFFFF) != 0:
        return None
    return body[:-_CRC_SIZE]


BAUD = 115200
PROTOCOL = 1

ASK = b"a"
START = b"s"
ACKNOWLEDGE = b"k"
PROBE = b"p"

_COMMAND = struct.Struct("<cHBHH")
_GREETING = struct.Struct("<5sBB")
_STAMP = struct.Struct("<cHBI")
_VALUES = struct.Struct("<4H")
_READINGS = struct.Struct("<c12s12s6H")


@dataclass(frozen=True)
class BeamSnapshot:
    """The beams as they stand, at the start of a session or after reports were dropped."""

    blocked: frozenset[Beam]
    overflowed: bool = False


@dataclass(frozen=True)
class Beams:
    blocked: frozenset[Beam]


@dataclass(frozen=True)
class Knock:
    tray: float
    base: float


@dataclass(frozen=True)
class HallLevels:
    halls: tuple[float, ...]


@dataclass(frozen=True)
class ButtonState:
    down: bool


@dataclass(frozen=True)
class Heartbeat:
    """Time has passed, and nothing more has happened."""


Sensed = BeamSnapshot | Beams | Knock | HallLevels | ButtonState | Heartbeat


@dataclass(frozen=True)
class Readings:
    """Every sensor's level just now, for the guided check."""

    signals: tuple[float, ...]
    darks: tuple[float, ...]
    halls: tuple[float, ...]
    tray: float
    base: float


def command(kind: bytes, session: int, next_number: int, thresholds: Thresholds) -> bytes:
    counts = (round(share * FULL_SCALE) for share in (thresholds.beam, thresholds.knock))
    return _COMMAND.pack(kind, session, next_number, *counts)


def _sensed(kind: bytes, payload: bytes) -> Sensed | None:
    """From a message's first byte and what follows its stamp. None unless it is a report."""
    if len(payload) != _VALUES.size:
        return Heartbeat() if kind == b"T" and not payload else None
    values = _VALUES.unpack(payload)
    match kind:
        case b"S":
            return BeamSnapshot(beams_in(values[0]), overflowed=bool(values[1]))
        case b"E":
            return Beams(beams_in(values[0]))
        case b"K":
            return Knock(*_shares(values[:2]))
        case b"F":
            return HallLevels(_shares(values))
        case b"B":
            return ButtonState(bool(values[0]))
    return None


def _shares(counts: Iterable[int], step: int = 1) -> tuple[float, ...]:
    return tuple(count * step / FULL_SCALE for count in counts)


REPEAT_SECONDS = 0.2
_CLOCK_SIZE = 2**32
_SESSIONS = 0xFFFF  # 0 is a dock that nobody has started


class Session:
    """The host's half of the protocol: each report comes out once, in order, on one unbroken clock.

    It outlives a connection: a dock that kept its power goes on from the first report not yet heard.
    """

    def __init__(self, number: int, thresholds: Thresholds) -> None:
        """`number` should be random, so that a dock left running by another host does not take us for that one."""
        self.thresholds = thresholds
        self.protocol: int | None = None  # that the dock's greeting named
        self.readings: Readings | None = None
        self.heard = 0  # counts messages, for whoever watches for silence
        self.started = False
        self._number = number % _SESSIONS + 1
        self._deframer = Deframer()
        self._expected = 0
        self._dock_ms = 0
        self._ms = 0
        self._speak_at = float("-inf")

    @property
    def understood(self) -> bool:
        return self.protocol == PROTOCOL

    def reconnect(self) -> None:
        """A port was opened, and anything may be at its other end."""
        self._deframer = Deframer()
        self.protocol = self.readings = None
        self._speak_at = float("-inf")

    def receive(self, data: bytes) -> list[tuple[int, Sensed]]:
        """What was sensed, each with its time in milliseconds."""
        reports = []
        for message in self._deframer.feed(data):
            # Later protocols may say more in their greeting, but they start it the same way.
            if message.startswith(b"GDOCK") and len(message) >= _GREETING.size:
                _name, self.protocol, _version = _GREETING.unpack_from(message)
                self._speak_at = float("-inf")
            elif message.startswith(b"R") and len(message) == _READINGS.size:
                _kind, signals, darks, *halls, tray, base = _READINGS.unpack(message)
                signals, darks = _shares(signals, step=4), _shares(darks, step=4)
                self.readings = Readings(signals, darks, _shares(halls), *_shares([tray, base]))
            elif len(message) >= _STAMP.size and (sensed := _sensed(message[:1], message[_STAMP.size :])):
                if self.understood and self._accept(sensed, *_STAMP.unpack_from(message)[1:]):
                    reports.append((self._ms, sensed))
            else:
                continue
            self.heard += 1
        return reports

    def to_send(self, seconds: float) -> bytes:
        """What is due for the dock. `seconds` is any steady clock."""
        if seconds < self._speak_at:
            return b""
        self._speak_at = seconds + REPEAT_SECONDS
        if not self.understood:
            return frame(ASK)
        kind = ACKNOWLEDGE if self.started else START
        return frame(command(kind, self._number, self._expected, self.thresholds))

    def _accept(self, sensed: Sensed, session: int, number: int, ms: int) -> bool:
        """A heartbeat has the number that the next report will have."""
        if session != self._number:
            self._start_again()
            return False
        if not self.started:
            if number != 0:
                return False
            self.started, self._dock_ms = True, ms
        is_heartbeat = isinstance(sensed, Heartbeat)
        elapsed = (ms - self._dock_ms) % _CLOCK_SIZE
        if elapsed > _CLOCK_SIZE // 2 and (is_heartbeat or number == self._expected):
            self._start_again()  # its clock went back, so it was reset
            return False
        if not is_heartbeat:
            self._speak_at = float("-inf")  # a repeat is acknowledged too: the first answer may have been lost
        if number != self._expected:
            return False
        self._ms, self._dock_ms = self._ms + elapsed, ms
        if not is_heartbeat:
            self._expected = (self._expected + 1) % 256
        return True

    def _start_again(self) -> None:
        if self.started:
            self._number = self._number % _SESSIONS + 1
            self.started, self._expected, self._speak_at = False, 0, float("-inf")
