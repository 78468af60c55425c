"""Keeps a source running on a thread of its own, holding its latest picture and no other."""

import atexit
import contextlib
import ctypes
import sys
import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import cv2

from vision import photos
from vision.arrays import Array
from vision.sources import NoPicture, Source, Trouble, Video
from vision.sources_stream import Inbox

RETRY_SECONDS = 1.0
FROZEN_SECONDS = 4.0  # no sensor gives the same picture twice, but a locked phone or a hung driver sends it again
PREVIEW_PIXELS = 960
_M_MMAP_THRESHOLD = -3  # from glibc's malloc.h

_running: set["Feed"] = set()


@dataclass(frozen=True, eq=False)
class Frame:
    image: Array
    preview: Array  # small, and in the screen's colour order, so that showing it costs little


def for_screen(image: Array, most_pixels: int) -> Array:
    """As RGBA, with no side longer than `most_pixels`."""
    return cv2.cvtColor(photos.within(image, most_pixels), cv2.COLOR_BGR2RGBA)


def _stop_malloc_keeping_pictures() -> None:
    """Left alone, glibc keeps the memory of freed pictures, in a separate pile for each thread."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError, AttributeError):
            ctypes.CDLL("libc.so.6").mallopt(_M_MMAP_THRESHOLD, 1_000_000)


class Feed:
    """Opens the source again whenever it fails. `after` is a closed feed that may still be holding the same camera."""

    def __init__(self, open_source: Callable[[], Source], after: "Feed | None" = None) -> None:
        self.frame: Frame | None = None
        self.trouble: Trouble | None = None
        self.detail = ""  # of the trouble
        self._open_source, self._after = open_source, after
        self._checksum, self._changed = -1, 0.0  # of the latest picture, and when it was new
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        _stop_malloc_keeping_pictures()
        _running.add(self)
        self._thread.start()

    def close(self) -> None:
        """Returns at once. The thread lets go of the camera after the picture that it is waiting for."""
        self._closing.set()

    def _run(self) -> None:
        if self._after is not None:
            self._after._thread.join(3)
            self._after = None
        while not self._closing.is_set():
            try:
                self._stream()
            except NoPicture as problem:
                self.detail, self.trouble = problem.detail, problem.trouble
            except Exception:  # whatever a driver raises, the thread must live to try again
                self.trouble = Trouble.LOST
            self.frame = None
            self._closing.wait(RETRY_SECONDS)
        _running.discard(self)

    def _stream(self) -> None:
        with contextlib.closing(self._open_source()) as source:
            while not self._closing.is_set():
                image = source.read()
                checksum = zlib.crc32(image[::8].tobytes())
                if isinstance(source, Video | Inbox) or checksum != self._checksum:
                    self._checksum, self._changed = checksum, time.monotonic()
                elif time.monotonic() - self._changed > FROZEN_SECONDS:
                    raise NoPicture(Trouble.FROZEN)
                self.frame, self.trouble = Frame(image, for_screen(image, PREVIEW_PIXELS)), None


@atexit.register
def _close_all() -> None:
    """A thread that is inside OpenCV when Python ends would abort the process."""
    for feed in tuple(_running):
        feed.close()
        feed._thread.join(2)
