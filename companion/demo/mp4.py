"""Writes a film. A file that is there already is replaced only by a whole one."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from companion.core.errors import Refusal
from companion.demo.driver import FRAMES_A_SECOND
from companion.records.disk import check_output, move, saving

_SIGNATURE = b"\0\0\0\x16freecompanion demo"  # a box that players skip


@contextlib.contextmanager
def recording(path: Path, size: tuple[int, int]) -> Iterator[Callable[[Image.Image], None]]:
    """Gives a function that adds a frame. A path that cannot be written is refused before the first one."""
    check_output(path, _SIGNATURE)
    with saving(path):
        scratch = tempfile.TemporaryDirectory(prefix=".film-", dir=path.absolute().parent)
    with scratch as folder:
        draft = Path(folder) / "film.mp4"
        # OpenCV's wheels can read H.264 but not write it.
        writer = cv2.VideoWriter(str(draft), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), FRAMES_A_SECOND, size)
        if not writer.isOpened():
            raise Refusal(f"{path} cannot be made: this OpenCV has no MPEG-4 encoder.")
        count, last, pixels = 0, None, np.zeros((0, 0, 3), np.uint8)

        def add(image: Image.Image) -> None:
            nonlocal count, last, pixels
            if image is not last:
                last, pixels = image, np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(*size[::-1], 3)
            writer.write(pixels)
            count += 1

        try:
            yield add
        finally:
            writer.release()
        # OpenCV says nothing when a write fails.
        reader = cv2.VideoCapture(str(draft), cv2.CAP_FFMPEG)
        written = reader.get(cv2.CAP_PROP_FRAME_COUNT)
        reader.release()
        if written != count:
            raise Refusal(f"{path} could not be written to its end. Is the disk full?")
        with saving(path):
            with draft.open("ab") as file:
                file.write(_SIGNATURE)
            move(draft, path)
