"""The Kivy application: the window, pause and resume, and the last resort after a fault."""

from kivy.app import App
from kivy.base import ExceptionHandler, ExceptionManager, stopTouchApp
from kivy.core.window import Window
from kivy.utils import platform

from companion.core.errors import as_refusal
from companion.core.messages import _
from companion.frontends.kivy import awake, display, idle
from companion.frontends.kivy.shell import Shell
from companion.frontends.web import EVERY_ADDRESS


class _KeepPlaying(ExceptionHandler):
    """A fault in one screen must not end game night. The record is safe, since lines are written first."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def handle_exception(self, exception: BaseException) -> int:
        if not isinstance(exception, Exception):
            return int(ExceptionManager.RAISE)
        reason = as_refusal(exception).reason
        if len(self._shell.dialogs) < 2:
            self._shell.dialogs.tell(_("Something went wrong"), reason)
        return int(ExceptionManager.PASS)


class CompanionApp(App):
    title = "Table Companion"

    def build(self) -> Shell:
        root = Shell()
        root.phones_host = EVERY_ADDRESS
        display.follow_window(root)
        display.apply_keyboard(root.settings)
        if platform == "linux":
            display.pass_fingers_on()
        awake.watch(root)
        idle.prepare_sounds_for_games(root)
        idle.tidy_between_taps()
        root.push(idle.FirstScreen())
        Window.bind(on_minimize=lambda _window: root.pause(), on_restore=lambda _window: root.resume())
        Window.bind(on_request_close=self._closing)
        ExceptionManager.add_handler(_KeepPlaying(root))
        if root.settings.notice:
            root.toast(root.settings.notice)
        return root

    def _closing(self, _window: object, **_source: object) -> bool:
        self.root.leave(stopTouchApp)
        return True

    def load_kv(self, filename: str | None = None) -> bool:
        return False

    def open_settings(self, *_args: object) -> bool:
        """F1 would open Kivy's own settings."""
        return False

    def on_pause(self) -> bool:
        self.root.pause()
        return True

    def on_resume(self) -> None:
        self.root.resume()

    def on_stop(self) -> None:
        self.root.close()
