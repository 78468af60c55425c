"""The camera on the screen, for any game. This module has the owner's choice, and does not load OpenCV."""

from companion.devices import cameras
from companion.records import settings as stored
from companion.records.settings import Settings

# The settings' keys. A stream or a video file, if there is one, stands in for the camera.
NAME, VIDEO, STREAM = "camera_name", "camera_video", stored.STREAM


def there_is_a_camera(settings: Settings) -> bool:
    return bool(settings.get(VIDEO, "") or settings.get(STREAM, "")) or cameras.likely()
