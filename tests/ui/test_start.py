"""The app as `companion` starts it, which the other tests' driver leaves out."""

import json
import os
import subprocess
import sys

from companion.demo import past
from companion.records.settings import Settings
from tests.records.helpers import record

PLAYER = """
import json
from companion.frontends.cli import main
from companion.frontends.kivy import launch

def play(_elapsed):
    from kivy.app import App
    from kivy.core.window import Window
    from kivy.metrics import dp, sp
    from companion.demo.driver import Finger
    app = App.get_running_app()
    buttons = {getattr(each, "key", ""): each for each in app.root.walk()}
    if "resume" in buttons and buttons["resume"].width > Window.width / 2 and not app.root.jobs:
        Finger(buttons["resume"].center).lift()
        goes_on = app.dispatch("on_pause")
        app.dispatch("on_resume")
        seen = [app.root.screen.in_game, Window.allow_screensaver, Window.allow_vkeyboard, goes_on, dp(100)]
        print(json.dumps([*seen, sp(100), type(Window._win).__module__]))
        Window.dispatch("on_request_close")
        return False

def prepare(real=launch.prepare):
    real((1920, 1200), offscreen=True)
    from kivy.clock import Clock
    Clock.schedule_interval(play, 0.05)

launch.prepare = prepare
main([])
"""


def test_the_app_starts_scaled_with_its_settings_and_resumes_a_game_awake():
    past.store(record()[:9], 0)
    Settings().set("own_keyboard", True)
    environment = os.environ | {"SDL_VIDEODRIVER": "offscreen", "KIVY_METRICS_FONTSCALE": "2"}  # as on Android
    run = subprocess.run([sys.executable, "-c", PLAYER], env=environment, capture_output=True, text=True, timeout=200)
    assert (run.returncode, run.stderr) == (0, "")
    assert json.loads(run.stdout) == [True, False, True, True, 150, 150, "companion.frontends.kivy.app"]


def test_with_no_display_the_app_points_to_the_demo():
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL" not in name}
    run = subprocess.run([sys.executable, "-m", "companion"], env=environment, capture_output=True, text=True)
    assert run.returncode == 1
    assert "companion demo" in run.stderr
