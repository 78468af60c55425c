"""Where pictures come from: a camera through OpenCV, or a video file that stands in for one."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Protocol

import cv2

from vision.arrays import Array

WANTED_SIZE = (3840, 2160)  # a camera gives the nearest that it has
FRAMES_A_SECOND = 12  # smooth enough to aim by, and light on a tablet's battery
_FULL_HD, _FEWEST_FRAMES = 1920 * 1080, 4  # larger pictures come less often, down to so many a second
_FASTEST_VIDEO = 240  # frames a second
_MISSING_SECONDS = 2.0  # by so much may a whole video be shorter than it says
MOST_VIDEO_PIXELS = 4096 * 2304
PROBED = 4  # how many cameras to try where the system cannot list them

LINUX_CAMERAS = Path("/sys/class/video4linux")
_NOT_CAMERAS = ("bcm2835-", "rpivid", "rpi-hevc", "pispbe")  # a Raspberry Pi lists its video decoders too


class Trouble(StrEnum):
    ABSENT = "absent"
    BUSY = "busy"
    DENIED = "denied"
    ASKING = "asking"
    LOST = "lost"
    NOT_A_VIDEO = "not_a_video"
    HUGE_VIDEO = "huge_video"
    CUT_SHORT = "cut_short"
    FROZEN = "frozen"
    NO_ANSWER = "no_answer"
    NOT_A_STREAM = "not_a_stream"
    LOCKED = "locked"
    IN_USE = "in_use"
    TOO_SMALL = "too_small"
    UNTRUSTED = "untrusted"
    NO_PHONE = "no_phone"


_BY_PERMISSION = Trouble.ASKING, Trouble.DENIED, Trouble.DENIED, Trouble.BUSY  # by macOS's AVAuthorizationStatus


class NoPicture(Exception):
    """`detail` is the size of a picture that is too small, or the fingerprint of an untrusted certificate."""

    def __init__(self, trouble: Trouble, detail: str = "") -> None:
        super().__init__(trouble)
        self.trouble, self.detail = trouble, detail


class Source(Protocol):
    """Opened, read and closed on one thread. Opening and reading raise NoPicture."""

    def read(self) -> Array:
        """Waits for the next picture, in blue, green and red."""

    def close(self) -> None: ...


def seconds_a_frame(width: int, height: int) -> float:
    return 1 / max(_FEWEST_FRAMES, FRAMES_A_SECOND * min(1, _FULL_HD / max(1, width * height)))


def cameras() -> dict[str, int]:
    """Each camera's number by its name, the likeliest first. Numbers change as cameras come and go, and names last."""
    found: dict[str, int] = {}
    for model, index in {"linux": _on_linux, "darwin": _on_macos}.get(sys.platform, _by_trying)():
        name, copy = model, 1
        while name in found:
            copy += 1
            name = f"{model} ({copy})"
        found[name] = index
    return found


def _on_linux() -> Iterator[tuple[str, int]]:
    for node in sorted(LINUX_CAMERAS.glob("video[0-9]*"), key=lambda node: (len(node.name), node.name)):
        with suppress(OSError):
            model = (node / "name").read_text(errors="replace").split(":")[0].strip()
            gives_pictures = (node / "index").read_text().strip() == "0"  # its further nodes give metadata
            if gives_pictures and not model.startswith(_NOT_CAMERAS):
                yield model, int(node.name.removeprefix("video"))


def _on_macos() -> Iterator[tuple[str, int]]:
    """OpenCV numbers them by their IDs, which may put an iPhone that lies nearby first."""
    from AVFoundation import AVCaptureDevice, AVMediaTypeMuxed, AVMediaTypeVideo

    found = [
        one for kind in (AVMediaTypeVideo, AVMediaTypeMuxed) for one in AVCaptureDevice.devicesWithMediaType_(kind)
    ]
    numbered = enumerate(sorted(found, key=lambda device: str(device.uniqueID())))
    for index, device in sorted(numbered, key=lambda each: "iPhone" in each[1].modelID()):
        yield str(device.localizedName()), index


def _by_trying() -> Iterator[tuple[str, int]]:
    for index in range(PROBED):
        capture = cv2.VideoCapture(index)
        if capture.isOpened():
            yield str(index + 1), index
        capture.release()


def _open_camera(name: str) -> cv2.VideoCapture:
    if sys.platform == "win32":
        index: int | None = int(name) - 1 if name.isdecimal() else 0
    else:  # release 1.1 knew a Mac's cameras by number
        listed = cameras()
        index = listed.get(name or next(iter(listed), ""), int(name) - 1 if name.isdecimal() else None)
    if index is None:
        raise NoPicture(Trouble.ABSENT)
    capture = cv2.VideoCapture(index, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
    if not capture.isOpened():
        raise NoPicture(_why_not_opened(index))
    return capture


def _why_not_opened(index: int) -> Trouble:
    if sys.platform == "darwin":
        from AVFoundation import AVCaptureDevice, AVMediaTypeVideo

        return _BY_PERMISSION[AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo)]
    if sys.platform == "linux":
        device = Path(f"/dev/video{index}")
        return Trouble.DENIED if device.exists() and not os.access(device, os.R_OK | os.W_OK) else Trouble.BUSY
    return Trouble.ABSENT


class Camera:
    """The camera of that name in `cameras()`, or with no name the first."""

    def __init__(self, name: str = "") -> None:
        self._capture = _open_camera(name)
        # USB 2 carries full HD only when it is compressed.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        self._due = 0.0
        self._trouble = Trouble.BUSY  # a camera that another program holds often opens, and then gives nothing

    def read(self) -> Array:
        # Taking every frame keeps the driver's queue fresh. Only the wanted ones are decoded.
        while self._capture.grab():
            if time.monotonic() >= self._due:
                taken, (decoded, image) = time.monotonic(), self._capture.retrieve()
                if not decoded:
                    break
                self._due, self._trouble = taken + seconds_a_frame(*image.shape[:2]), Trouble.LOST
                return image
        raise NoPicture(self._trouble)

    def close(self) -> None:
        self._capture.release()


def _open_video(path: Path) -> tuple[cv2.VideoCapture, float]:
    """With its frames a second."""
    # OpenCV would also take a stream's address or a pattern of names.
    if not os.path.isfile(path):  # noqa: PTH113 - never raises
        raise NoPicture(Trouble.NOT_A_VIDEO)
    try:
        capture = cv2.VideoCapture(str(path.absolute()).encode().decode())
    except UnicodeError:
        raise NoPicture(Trouble.NOT_A_VIDEO) from None
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_VIDEO_PIXELS:
        capture.release()
        raise NoPicture(Trouble.HUGE_VIDEO)
    rate = capture.get(cv2.CAP_PROP_FPS)
    return capture, rate if 1 <= rate <= _FASTEST_VIDEO else FRAMES_A_SECOND


def film(path: Path, seconds_apart: float) -> Iterator[tuple[float, Array]]:
    """A video's pictures with their times, once through and without waiting. Raises if it ends before it should."""
    capture, rate = _open_video(path)
    promised, number, due, now = capture.get(cv2.CAP_PROP_FRAME_COUNT) / rate, 0, 0.0, 0.0
    try:
        while capture.grab():
            # A phone's frames are not evenly spaced, and some files have no times at all.
            now, number = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 or number / rate, number + 1
            if now > due - 0.5 / rate:
                due = max(due, now - 0.5 / rate) + seconds_apart
                decoded, image = capture.retrieve()
                if decoded:
                    yield now, image
    finally:
        capture.release()
    if not number:
        raise NoPicture(Trouble.NOT_A_VIDEO)
    if max(now, number / rate) < promised - _MISSING_SECONDS:
        raise NoPicture(Trouble.CUT_SHORT)


class Video:
    """Plays at the file's own pace, over and over."""

    def __init__(self, path: Path) -> None:
        self._capture, rate = _open_video(path)
        self._name = str(path.absolute())
        self._skipped = max(0, round(rate / FRAMES_A_SECOND) - 1)
        self._pause = (self._skipped + 1) / rate
        self._due = 0.0

    def read(self) -> Array:
        time.sleep(max(0, self._due - time.monotonic()))
        self._due = time.monotonic() + self._pause
        decoded, image = self._capture.read()
        if not decoded:
            self._capture.open(self._name)  # not every file can be wound back
            decoded, image = self._capture.read()
        if not decoded:
            raise NoPicture(Trouble.NOT_A_VIDEO)
        for _frame in range(self._skipped):
            self._capture.grab()
        return image

    def close(self) -> None:
        self._capture.release()
