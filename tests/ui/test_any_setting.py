"""Any value of any setting is used or set aside. The keys are those of the manual's table."""

import json
import re
import socket
import threading
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.core.errors import Refusal
from companion.devices.dock import sensors
from companion.frontends import plugins
from companion.frontends.kivy.files import FileScreen
from companion.games.thieves.demo import taps
from companion.games.thieves.rules.setup import Depth
from companion.records.settings import Settings
from vision import sources, sources_stream

MANUAL = (Path(__file__).parents[2] / "docs" / "developers" / "records.md").read_text(encoding="utf-8")
LISTED = MANUAL.partition("In the settings:\n\n")[2].partition("\n\n")[0]
KEYS = re.findall(r"`(\w{3,})`", LISTED)

AWKWARD = [
    "",
    " ",
    "\0",
    "\ud800",
    "\n",
    "x" * 4000,
    "x" * 9000,
    "../..",
    "~",
    "de",
    "Ada",
    "ada",
    "{0}",
    "٣",
    "9" * 99,
]
TEXTS = st.sampled_from(AWKWARD) | st.text(max_size=8)
NUMBERS = st.integers() | st.sampled_from([10**400, -1, 2**31 - 1]) | st.floats(allow_nan=False, allow_infinity=False)
INNER_KEYS = ["players", "computer", "options", "seating", "board", "enter_start", "game", "cushions", "pin", "danger"]
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXTS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(INNER_KEYS) | TEXTS, inner, max_size=4),
    max_leaves=6,
)


def everywhere(value):
    return example(dict.fromkeys(KEYS, value))


@pytest.fixture
def unplugged(monkeypatch):
    """Whatever a setting names, no camera is opened and nothing is connected to."""

    def absent(*_args):
        raise sources.NoPicture(sources.Trouble.ABSENT)

    def unreachable(*_args, **_options):
        raise OSError("no network in this test")

    monkeypatch.setattr(sources, "Camera", absent)
    monkeypatch.setattr(sources_stream.Stream, "_connect", absent)
    monkeypatch.setattr(socket, "getaddrinfo", unreachable)
    monkeypatch.setattr(socket.socket, "connect", unreachable)
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:  # a feed must have ended before the real sources are back
        thread.join(5)


def visit_every_screen_that_reads_a_setting(app):
    def look(*keys):
        for key in keys:
            app.tap(key)
        app.faults()  # which draws everything
        assert not app.shell.dialogs, app.texts()

    look("settings")
    plugins.show_sensor(app.shell, "camera")
    look()
    app.shell.push(FileScreen(app.shell.settings, "Folder", None, print))
    look()
    app.shell.home()
    look("master-thieves", "trainer")
    look("back", "way:taps")
    app.shell.home()
    taps.start(app, Depth.TRACKED, ("One", "Two"))
    look()
    look("back", "fuga")
    app.tap(app.keys("seat:")[0])
    app.faults()


@settings(max_examples=12)
@given(st.fixed_dictionaries(dict.fromkeys(KEYS, VALUES)))
@everywhere([*AWKWARD, None, 7, [], {}])
@everywhere("\ud800")
@everywhere("x" * 4000)
@everywhere(2**31 - 1)
@everywhere(True)
@everywhere({"players": [""], "options": [], "seating": {"board": "x" * 4000}, "board": "saved", "cushions": 7})
def test_every_screen_opens_whatever_the_settings_hold(home, unplugged, monkeypatch, values):
    from kivy.core.window import Window

    from companion.demo.driver import Driver

    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(json.dumps({"format": 1, **values}))
    asked, get = set(), Settings.get
    with monkeypatch.context() as patch:
        patch.setattr(Settings, "get", lambda self, key, default: asked.add(key) or get(self, key, default))
        app = Driver()
        try:
            visit_every_screen_that_reads_a_setting(app)
        finally:
            app.close()
            (home / "settings.json").unlink()
            Window.allow_vkeyboard = False
    assert not app.shell.settings.notice
    assert asked <= set(KEYS), "a setting is missing from the manual"


THRESHOLDS = st.dictionaries(st.sampled_from(["beam", "gem", "base_share", "magnet", "hall_rest"]), VALUES)


@given(st.dictionaries(st.sampled_from(["on", "port", "thresholds"]), VALUES | THRESHOLDS))
def test_the_docks_are_used_or_refused_with_a_reason(home, values):
    home.mkdir(exist_ok=True)
    sensors.settings_path().write_text(json.dumps({"format": 1, **values}))
    try:
        loaded = sensors.load_settings()
    except Refusal as refusal:
        assert "dock.json" in str(refusal)
    else:
        assert 0 < loaded.thresholds.knock < 1
        assert (loaded.port or "").isprintable()
