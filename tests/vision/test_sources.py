import gc
import importlib
import itertools
import sys
import time
import weakref
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from vision import sources, sources_feed
from vision.sources import Camera, NoPicture, Trouble, Video
from vision.sources_feed import Feed


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def grey(level, size=(48, 64)):
    return np.full((*size, 3), level, np.uint8)


def trouble_of(action):
    with pytest.raises(NoPicture) as caught:
        action()
    return caught.value.trouble


def write_video(path, levels, rate=12):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, (64, 48))
    for level in levels:
        writer.write(grey(level))
    writer.release()
    return path


def levels_of(video, count):
    return [round(video.read().mean() / 50) * 50 for _ in range(count)]


def test_a_video_plays_in_order_and_starts_again(tmp_path):
    video = Video(write_video(tmp_path / "tavolo è 100%d.avi", [50, 100, 150]))
    assert levels_of(video, 5) == [50, 100, 150, 50, 100]


def test_a_video_of_one_frame_keeps_playing(tmp_path):
    assert levels_of(Video(write_video(tmp_path / "still.avi", [50])), 3) == [50, 50, 50]


def test_a_fast_video_is_thinned(tmp_path):
    video = Video(write_video(tmp_path / "fast.avi", [0, 50, 100, 150, 200, 250], rate=24))
    assert levels_of(video, 3) == [0, 100, 200]


@pytest.mark.parametrize("content", [None, b"", b"not a video"])
def test_what_is_no_video_is_refused(tmp_path, content):
    path = tmp_path / "table.mp4"
    if content is not None:
        path.write_bytes(content)
    assert trouble_of(lambda: Video(path).read()) is Trouble.NOT_A_VIDEO


def test_a_huge_video_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MOST_VIDEO_PIXELS", 64 * 48 - 1)
    assert trouble_of(lambda: Video(write_video(tmp_path / "huge.avi", [0]))) is Trouble.HUGE_VIDEO


@pytest.fixture
def system(tmp_path, monkeypatch):
    """A Linux machine's list of cameras, and an OpenCV that opens them."""
    state = SimpleNamespace(opens=True, gives=True, opened=[])

    def plug(number, name, index=0):
        node = tmp_path / f"video{number}"
        node.mkdir()
        (node / "name").write_text(f"{name}\n")
        (node / "index").write_text(f"{index}\n")

    def capture(index, _backend=None):
        state.opened.append(index)
        return SimpleNamespace(
            isOpened=lambda: state.opens and index != 3,
            set=lambda *_: True,
            grab=lambda: state.gives,
            retrieve=lambda: (True, grey(index)),
            release=lambda: None,
        )

    monkeypatch.setattr(sources, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(sources, "LINUX_CAMERAS", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", capture)
    state.plug = plug
    return state


def test_cameras_are_listed_once_each_without_decoders(system):
    for node in [(100, "Cam: Cam"), (101, "Cam: Cam", 1), (12, "bcm2835-codec-decode"), (92, "Cam: Cam"), (4, "Lid")]:
        system.plug(*node)
    assert sources.cameras() == {"Lid": 4, "Cam": 92, "Cam (2)": 100}


def test_a_camera_is_found_by_name_and_never_swapped_for_another(system):
    system.plug(90, "Lid")
    assert trouble_of(lambda: Camera("Overhead")) is Trouble.ABSENT
    system.plug(94, "Overhead")
    assert Camera("Overhead").read()[0, 0, 0] == 94
    assert Camera().read()[0, 0, 0] == 90


def test_no_camera_a_busy_one_and_a_lost_one_are_told_apart(system):
    assert trouble_of(Camera) is Trouble.ABSENT
    system.plug(90, "Lid")
    camera = Camera()
    camera.read()
    system.gives = False
    assert trouble_of(camera.read) is Trouble.LOST
    assert trouble_of(Camera().read) is Trouble.BUSY
    system.opens = False
    assert trouble_of(Camera) is Trouble.BUSY


def test_other_systems_try_the_first_few_cameras(system):
    sources.sys.platform = "win32"
    assert sources.cameras() == {"1": 0, "2": 1, "3": 2}
    assert Camera("2").read()[0, 0, 0] == 1
    assert trouble_of(lambda: Camera("4")) is Trouble.ABSENT


def test_a_mac_puts_a_nearby_iphone_last_and_tells_its_permission_from_no_camera(system, monkeypatch):
    def device(*told):
        return SimpleNamespace(uniqueID=lambda: told[0], modelID=lambda: told[1], localizedName=lambda: told[2])

    found = {"video": [device("F1", "FaceTime", "Lid"), device("A7", "iPhone14,4", "Ada’s")], "muxed": []}
    mac = SimpleNamespace(devicesWithMediaType_=found.get, authorizationStatusForMediaType_=lambda _kind: status)
    framework = SimpleNamespace(AVCaptureDevice=mac, AVMediaTypeVideo="video", AVMediaTypeMuxed="muxed")
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    sources.sys.platform = "darwin"
    assert [*sources.cameras().items()] == [("Lid", 1), ("Ada’s", 0)]
    assert [Camera(name).read()[0, 0, 0] for name in ("", "Lid", "Ada’s", "2")] == [1, 1, 0, 1]
    system.opens, troubles = False, []
    for status in range(4):  # noqa: B007 - the stand-in reads it
        troubles.append(trouble_of(Camera))
    assert troubles == [Trouble.ASKING, Trouble.DENIED, Trouble.DENIED, Trouble.BUSY]
    found["video"].clear()
    assert trouble_of(Camera) is Trouble.ABSENT


class Socket:
    """Opens a source that one holder at a time can have, while it is plugged in."""

    def __init__(self):
        self.plugged, self.held, self.refusals, self.given = True, False, 0, []

    def __call__(self):
        if self.held or not self.plugged:
            self.refusals += 1
            raise NoPicture(Trouble.BUSY if self.held else Trouble.ABSENT)
        self.held = True
        return self

    def read(self):
        time.sleep(0.003)
        if not self.plugged:
            raise NoPicture(Trouble.LOST)
        image = grey(9, (540, 1920))
        self.given.append(weakref.ref(image))
        return image

    def close(self):
        self.held = False


def test_a_feed_reconnects_and_shows_nothing_stale_meanwhile(monkeypatch):
    monkeypatch.setattr(sources_feed, "RETRY_SECONDS", 0.01)
    socket = Socket()
    feed = Feed(socket)
    until(lambda: feed.frame)
    socket.plugged = False
    until(lambda: feed.trouble is Trouble.ABSENT)
    assert feed.frame is None
    socket.plugged = True
    until(lambda: feed.frame and feed.trouble is None)
    assert feed.frame.preview.shape == (270, 960, 4)
    feed.close()
    until(lambda: not socket.held)


def test_a_picture_that_is_frozen_is_noticed_until_it_changes_but_a_still_video_is_not(monkeypatch, tmp_path):
    monkeypatch.setattr(sources_feed, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(sources_feed, "FROZEN_SECONDS", 0.05)
    socket, video = Socket(), Feed(lambda: Video(write_video(tmp_path / "still.avi", [50])))
    feed = Feed(socket)
    until(lambda: feed.trouble is Trouble.FROZEN and feed.frame is None)
    levels = itertools.count()
    socket.read = lambda: grey(next(levels) % 200)
    until(lambda: feed.frame and feed.trouble is None)
    for _picture in range(3):
        until(lambda shown=video.frame: video.frame not in (None, shown))
    assert video.trouble is None
    feed.close()
    video.close()


def test_a_camera_is_asked_for_all_its_pixels(system, monkeypatch):
    asked = {}
    capture = SimpleNamespace(isOpened=lambda: True, set=asked.__setitem__)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: capture)
    system.plug(90, "Lid")
    Camera()
    assert (asked[cv2.CAP_PROP_FRAME_WIDTH], asked[cv2.CAP_PROP_FRAME_HEIGHT]) == (3840, 2160)


def test_a_feed_outlives_any_error_of_its_driver():
    feed = Feed(lambda: 1 / 0)
    until(lambda: feed.trouble is Trouble.LOST)
    feed.close()


def test_a_feed_keeps_only_the_latest_picture():
    socket = Socket()
    feed = Feed(socket)
    until(lambda: len(socket.given) > 20)
    gc.collect()
    assert not any(image() is not None for image in socket.given[:18])
    feed.close()


def test_a_new_feed_waits_for_the_old_one_to_let_go():
    socket = Socket()
    old = Feed(socket)
    until(lambda: old.frame)
    old.close()
    new = Feed(socket, after=old)
    until(lambda: new.frame)
    new.close()
    assert socket.refusals == 0


@pytest.fixture
def android(monkeypatch):
    """Our Android camera, over a stand-in for pyjnius and the few Java calls that it makes."""
    state = SimpleNamespace(permission=0, busy=False, rotation=0, size=None, released=0, silent=False)

    class JavaException(Exception):
        pass

    def one_shot(receiver):
        width, height = state.size
        planes = np.full((height * 3 // 2, width), 128, np.uint8)
        planes[:8, :8] = 235  # a light top left corner
        if not state.silent:
            receiver.onPreviewFrame(SimpleNamespace(tostring=planes.tobytes), None)

    def release():
        state.released += 1

    def open_camera(_index):
        if state.busy:
            raise JavaException("Fail to connect to camera service")
        sizes = [SimpleNamespace(width=w, height=h) for w, h in [(4000, 3000), (2560, 1440), (640, 480)]]
        parameters = SimpleNamespace(
            getSupportedPreviewSizes=lambda: SimpleNamespace(size=lambda: 3, get=sizes.__getitem__),
            setPreviewSize=lambda *size: setattr(state, "size", size),
            getSupportedFocusModes=lambda: SimpleNamespace(contains=lambda _mode: False),
        )
        ignored = dict.fromkeys(["setParameters", "setPreviewTexture", "startPreview"], lambda *_: None)
        return SimpleNamespace(
            getParameters=lambda: parameters, setOneShotPreviewCallback=one_shot, release=release, **ignored
        )

    display = SimpleNamespace(getRotation=lambda: state.rotation)
    activity = SimpleNamespace(
        checkSelfPermission=lambda _name: state.permission,
        getWindowManager=lambda: SimpleNamespace(getDefaultDisplay=lambda: display),
    )
    classes = {
        "android.hardware.Camera": SimpleNamespace(
            getNumberOfCameras=lambda: 2, getCameraInfo=lambda *_: None, open=open_camera
        ),
        "android.hardware.Camera$CameraInfo": lambda: SimpleNamespace(orientation=90, facing=0),
        "android.graphics.SurfaceTexture": lambda _name: SimpleNamespace(release=release),
        "org.kivy.android.PythonActivity": SimpleNamespace(mActivity=activity),
    }
    jnius = SimpleNamespace(
        JavaException=JavaException,
        PythonJavaClass=object,
        autoclass=classes.__getitem__,
        java_method=lambda _signature: lambda method: method,
    )
    monkeypatch.setitem(sys.modules, "jnius", jnius)
    state.module = importlib.import_module("companion.devices.android.camera")
    yield state
    del sys.modules["companion.devices.android.camera"]


def test_android_pictures_stand_upright(android):
    camera = android.module.Camera()
    upright = camera.read()
    assert upright.shape == (2560, 1440, 3)
    assert upright[0, -1].min() > 250
    android.rotation = 1
    sideways = camera.read()
    assert sideways.shape == (1440, 2560, 3)
    assert sideways[0, 0].min() > 250
    camera.close()
    assert android.released == 2


def test_android_troubles_are_told_apart(android):
    android.module.FRAME_TIMEOUT_SECONDS, android.silent = 0.01, True
    assert trouble_of(android.module.Camera().read) is Trouble.LOST
    android.busy = True
    assert trouble_of(android.module.Camera) is Trouble.BUSY
    android.permission = -1
    assert trouble_of(android.module.Camera) is Trouble.DENIED
