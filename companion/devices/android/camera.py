"""Android's camera, which OpenCV cannot reach.

Kivy's own provider is of no use here: it needs the UI thread, and decodes with a call that NumPy 2 has dropped.
"""

import contextlib
import math
import queue
import time
from typing import Any

import cv2
import numpy as np
from jnius import JavaException, PythonJavaClass, autoclass, java_method

from vision.arrays import Array
from vision.sources import WANTED_SIZE, NoPicture, Trouble, seconds_a_frame

PERMISSION = "android.permission.CAMERA"
FRAME_TIMEOUT_SECONDS = 4

# Looked up on import, which is on the UI thread: other threads do not see the app's own classes.
_Camera = autoclass("android.hardware.Camera")
_CameraInfo = autoclass("android.hardware.Camera$CameraInfo")
_SurfaceTexture = autoclass("android.graphics.SurfaceTexture")
_Activity = autoclass("org.kivy.android.PythonActivity")

_GRANTED = 0
_FACING_FRONT = 1
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class _Receiver(PythonJavaClass):
    __javainterfaces__ = ("android.hardware.Camera$PreviewCallback",)

    def __init__(self) -> None:
        super().__init__()
        self.frames: queue.Queue[bytes] = queue.Queue(maxsize=1)

    @java_method("([BLandroid/hardware/Camera;)V")
    def onPreviewFrame(self, data: Any, _camera: Any) -> None:
        if data is not None:
            with contextlib.suppress(queue.Full):
                self.frames.put_nowait(data.tostring())


# Java holds a bare pointer to it, and may call after a camera has closed, so it lives as long as the app.
_receiver = _Receiver()


def cameras() -> dict[str, int]:
    return {str(index + 1): index for index in range(_Camera.getNumberOfCameras())}


class Camera:
    """The camera of that name in `cameras()`, or else the first, which is the one on the back."""

    def __init__(self, name: str = "") -> None:
        if not cameras():
            raise NoPicture(Trouble.ABSENT)
        if _Activity.mActivity.checkSelfPermission(PERMISSION) != _GRANTED:
            raise NoPicture(Trouble.DENIED)
        index = cameras().get(name, 0)
        self._camera: Any = None
        self._surface: Any = None
        self._due = 0.0
        try:
            self._info = _CameraInfo()
            _Camera.getCameraInfo(index, self._info)
            self._camera = _Camera.open(index)
            self._start()
        except JavaException:
            self.close()
            raise NoPicture(Trouble.BUSY) from None

    def _start(self) -> None:
        parameters = self._camera.getParameters()
        offered = parameters.getSupportedPreviewSizes()
        sizes = [(size.width, size.height) for size in map(offered.get, range(offered.size()))]
        self._size = max((size for size in sizes if math.prod(size) <= math.prod(WANTED_SIZE)), key=math.prod)
        parameters.setPreviewSize(*self._size)
        if parameters.getSupportedFocusModes().contains("continuous-picture"):
            parameters.setFocusMode("continuous-picture")
        self._camera.setParameters(parameters)
        # A preview needs a surface, even one that is never drawn.
        self._surface = _SurfaceTexture(10)
        self._camera.setPreviewTexture(self._surface)
        self._camera.startPreview()

    def read(self) -> Array:
        time.sleep(max(0, self._due - time.monotonic()))
        self._due = time.monotonic() + seconds_a_frame(*self._size)
        with contextlib.suppress(queue.Empty):
            _receiver.frames.get_nowait()  # a late one, from the camera before
        width, height = self._size
        try:
            self._camera.setOneShotPreviewCallback(_receiver)
            planes = np.frombuffer(_receiver.frames.get(timeout=FRAME_TIMEOUT_SECONDS), np.uint8)
            image = cv2.cvtColor(planes.reshape(height * 3 // 2, width), cv2.COLOR_YUV2BGR_NV21)
            turn = self._turn()
        except (JavaException, queue.Empty, ValueError):
            raise NoPicture(Trouble.LOST) from None
        return cv2.rotate(image, _TURNS[turn]) if turn else image

    def _turn(self) -> int:
        """The degrees clockwise that stand the picture upright, however the tablet is held."""
        held = 90 * _Activity.mActivity.getWindowManager().getDefaultDisplay().getRotation()
        return int(self._info.orientation + (held if self._info.facing == _FACING_FRONT else -held)) % 360

    def close(self) -> None:
        for resource in (self._camera, self._surface):
            if resource is not None:
                with contextlib.suppress(JavaException):
                    resource.release()
