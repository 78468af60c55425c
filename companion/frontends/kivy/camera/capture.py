"""Getting one photo, from the camera or from a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _
from companion.devices.photos import read_photo
from companion.frontends.kivy import transfer
from companion.frontends.kivy.camera.picture import ViewfinderScreen
from companion.frontends.kivy.camera.source import choose_camera
from companion.frontends.kivy.kit import files, theme
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.layout import column, row, sized
from companion.frontends.kivy.kit.page import Part, live
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import TARGET, look
from companion.frontends.kivy.shell import Shell
from vision.arrays import Array


def take_photo(
    shell: Shell, title: Words, done: Callable[[Array], object], hint: Words = "", by_hand: Action | None = None
) -> None:
    """`done` gets a BGR array once the screen has closed. `by_hand` is a way to go on without any photo."""
    shell.push(CaptureScreen(title, done, hint, by_hand))


class CaptureScreen(ViewfinderScreen):
    def __init__(self, title: Words, done: Callable[[Array], object], hint: Words, by_hand: Action | None) -> None:
        super().__init__()
        self.palette = self.viewfinder.palette = look.palette
        self._title, self._done, self._hint, self._by_hand = title, done, hint, by_hand
        self._reading = False

    def title(self) -> Words:
        return self._title

    def actions(self) -> list[Widget]:
        choose = partial(choose_camera, self.shell, self.update)
        return [Button(_("Camera"), choose, "choose-camera", kind="quiet", icon="settings", fit=True, height=TARGET)]

    def body(self) -> Widget:
        pick = partial(transfer.open_file, self.shell, _("Choose a photo"), files.PHOTOS, self._read)
        from_file = Button(_("Photo file"), None, "photo-file", icon="photo")
        shutter = Button(_("Take the photo"), None, "shutter", kind="main", icon="camera")
        live(shutter, lambda it: it.set(action=self._shoot if self.viewfinder.frame and not self._reading else None))
        return column(
            Part(
                lambda: _("Opening the photo…") if self._reading else self._hint,
                lambda hint: sized(Text(hint, theme.LARGE), height=52) if hint else None,
            ),
            self.viewfinder.detached(),
            row(
                live(from_file, lambda it: it.set(action=None if self._reading else pick)),
                sized(shutter, share=1.3),
                Button(_("Tap them in"), self._without, "by-hand", icon="edit") if self._by_hand else None,
                height=theme.BUTTON,
            ),
        )

    def _shoot(self) -> None:
        if self.viewfinder.frame is not None:
            self._finish(self.viewfinder.frame.image)

    def _read(self, path: Path) -> None:
        self._reading = True
        self.update()
        self.shell.work(partial(read_photo, path), self._finish, self._unreadable)

    def _unreadable(self, refusal: Refusal) -> None:
        self._reading = False
        if self.parent is not None:
            self.update()
            self.shell.dialogs.tell(_("That photo cannot be used"), refusal.reason)

    def _finish(self, image: Array) -> None:
        self._reading = False
        if self.parent is not None:  # the player may have left while a large file was read
            self.shell.pop()
            self._done(image)

    def _without(self) -> None:
        self.shell.pop()
        if self._by_hand is not None:
            self._by_hand()
