"""Synthesises our sounds, to which each game adds its own, and plays them on a thread of their own.

With no audio device, or muted, nothing happens.
"""

import io
import logging
import tempfile
import wave
from collections import deque
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from companion.frontends.kivy.kit import motion
from companion.records.settings import Settings

if TYPE_CHECKING:  # the first screen should not wait for NumPy
    import numpy as np
    from numpy.typing import NDArray

RATE = 22_050
_ATTACK = 0.004  # seconds; a sharper start would click

# Overtones as (multiple of the pitch, strength). Those of glass, bells and wood are not whole multiples.
Timbre = tuple[tuple[float, float], ...]
GLASS: Timbre = ((1, 1), (2.32, 0.4))
BELL: Timbre = ((1, 1), (2.01, 0.5), (2.76, 0.35))
HORN: Timbre = ((1, 1), (2, 0.6), (3, 0.45), (4, 0.2))
WOOD: Timbre = ((1, 1), (2.57, 0.5), (4.2, 0.25))
NOISE: Timbre = ()  # a hiss about an octave wide, around the pitch


class Tone(NamedTuple):
    start: float  # seconds
    length: float
    pitch: float  # hertz
    loudness: float
    timbre: Timbre
    swell: float = 0  # the share of its length for which it grows; 0 is struck
    glide: float = 1  # its last pitch over its first; noise does not glide


class Tune(NamedTuple):
    tones: tuple[Tone, ...]
    volume: float


TUNES: dict[str, Tune] = {}


def add(name: str, tones: Iterable[Tone], volume: float = 1) -> str:
    """Gives the name, for `sounds.play`. What is heard at every turn should have a volume of 0.4 or less."""
    if name in TUNES:
        raise ValueError(f"there is a sound called {name} already")
    TUNES[name] = Tune(tuple(tones), volume)
    return name


_BOUNCES = ((0, 2630), (0.07, 3320), (0.17, 2210), (0.22, 2960), (0.3, 3520), (0.35, 2490), (0.39, 3140))
add("fall", (Tone(start, 0.14, pitch, 1 - 1.6 * start, GLASS) for start, pitch in _BOUNCES))
add("alarm", (Tone(0.065 * strike, 0.5 if strike == 9 else 0.12, 1175, 1, BELL) for strike in range(10)))
add("sighting", [Tone(0, 0.2, 311, 0.9, HORN), Tone(0.17, 0.7, 440, 1, HORN), Tone(0.17, 0.7, 220, 0.6, HORN)])
add("reveal", [Tone(0, 0.3, 150, 1, WOOD, glide=0.7), Tone(0, 0.14, 2200, 0.45, NOISE)], 0.5)
_CALL = ((0, 0.16, 392), (0.14, 0.16, 392), (0.28, 0.16, 392), (0.42, 0.4, 523), (0.74, 0.2, 659))
_CHORD = ((0.92, 1.3, pitch) for pitch in (262, 523, 659, 784))
add("fanfare", (Tone(*note, 0.6 if note[1] > 1 else 1, HORN, swell=0.08) for note in (*_CALL, *_CHORD)), 0.8)


def _sounded(tone: Tone) -> "NDArray[np.float64]":
    import numpy as np

    count = int(tone.length * RATE)
    share = np.arange(count) / count
    if tone.timbre:
        angle = np.cumsum(2 * np.pi * tone.pitch * tone.glide**share / RATE)
        levels = sum(strength * np.sin(angle * multiple) for multiple, strength in tone.timbre)
    else:
        octaves = np.log2(np.fft.rfftfreq(count, 1 / RATE).clip(1) / tone.pitch)
        hiss = np.fft.rfft(np.random.default_rng(int(tone.pitch)).normal(size=count))
        band = np.fft.irfft(hiss * np.exp(-2 * octaves**2), count)
        levels = band / (2 * band.std())
    rise = np.minimum(1, share / max(tone.swell, _ATTACK / tone.length))
    decay = np.minimum(1, (1 - share) / (1 - min(tone.swell, 0.99))) ** 3
    return np.asarray(tone.loudness * rise * decay * levels)


def levels(name: str) -> "NDArray[np.float64]":
    """The sound's samples, between -1 and 1."""
    import numpy as np

    tune = TUNES[name]
    mix = np.zeros(int(max(tone.start + tone.length for tone in tune.tones) * RATE) + 2)
    for tone in tune.tones:
        first, sound = int(tone.start * RATE), _sounded(tone)
        mix[first : first + len(sound)] += sound
    return np.asarray(mix * 0.7 * tune.volume / np.abs(mix).max())


def wav(name: str) -> bytes:
    """The sound as a 16-bit mono WAV file."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((levels(name) * 2**15).astype("<i2").tobytes())
    return file.getvalue()


MUTE = "mute"

_player = ThreadPoolExecutor(1, "sounds")
_latest: deque[Any] = deque(maxlen=7)  # SDL mixes eight, and refuses a ninth; the oldest gives way


def play(settings: Settings, name: str, delay: float = 0) -> None:
    """The `delay` is for a sound that belongs to a later moment of a motion."""
    if delay and not motion.scheduler.reduced:
        motion.after(_player, delay, partial(play, settings, name), name=(name, delay))
    elif not settings.get(MUTE, False):
        _player.submit(_play, name)


def prepare(settings: Settings) -> None:
    """Opens the audio device and makes the sounds ahead of need, so that the first one is not late."""
    if not settings.get(MUTE, False):
        for name in tuple(TUNES):
            _player.submit(_load, name)


def _play(name: str) -> None:
    if (sound := _load(name)) is not None:
        if len(_latest) == _latest.maxlen:
            _latest[0].stop()
        _latest.append(sound)
        sound.play()


@cache
def _load(name: str) -> Any:
    try:
        from kivy.core.audio import SoundLoader

        # Kivy loads only from a file, and SDL then keeps the sound in memory.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder) / f"{name}.wav"
            path.write_bytes(wav(name))
            return SoundLoader.load(str(path))
    except Exception:  # each audio provider fails in its own way, and none is a reason to stop a game
        logging.getLogger("companion").info("The sound %s cannot be played.", name, exc_info=True)
        return None
