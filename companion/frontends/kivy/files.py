"""Hands a file to the owner, or takes one in: by our own file screen, or on Android by the system's picker."""

import os
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs
from kivy.graphics.texture import Texture
from kivy.metrics import dp
from kivy.uix.widget import Widget
from PIL import Image

from companion.core.errors import Refusal
from companion.core.fields import printable
from companion.core.messages import Words, _, ngettext
from companion.devices.android import on_android
from companion.frontends.kivy.kit.art import texture_of
from companion.frontends.kivy.kit.controls import Action, Button, Tile
from companion.frontends.kivy.kit.drawing import Box, draw_box, draw_icon, largest_in, middle_of
from companion.frontends.kivy.kit.field import Field
from companion.frontends.kivy.kit.layout import Panel, Part, column, grid, portrait, row, scroll
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph
from companion.frontends.kivy.kit.theme import BUTTON, TARGET, Colour, look
from companion.frontends.kivy.shell import Shell
from companion.records.settings import Settings
from companion.records.text import unreadable

_THUMBNAIL_HEIGHT = 170
_PIXELS = 320


class Thumbnail(Tile):
    def __init__(self, path: Path, name: str, action: Action) -> None:
        super().__init__(self._paint, name, action, name)
        self.path = path
        self.texture: Texture | None = None

    def _paint(self, box: Box, ink: Colour) -> None:
        if self.texture is None:
            draw_icon("photo", *middle_of(box), dp(40), ink)
        else:
            draw_box(largest_in(box, self.texture.width / self.texture.height), texture=self.texture)


def _fill(shell: Shell, thumbnails: Sequence[Thumbnail]) -> None:
    """One after another, for as long as they are on the screen."""

    def arrived(small: Image.Image | None) -> None:
        if thumbnails[0].get_root_window() is not None:
            thumbnails[0].restyle(texture=small and texture_of(small))
            _fill(shell, thumbnails[1:])

    if thumbnails:
        shell.work(partial(_small, thumbnails[0].path), arrived)


def _small(path: Path) -> Image.Image | None:
    """A file that is no photo keeps its icon, and says what is wrong when it is chosen."""
    from vision import errors, photos  # they load OpenCV

    try:
        return photos.read_small(path, _PIXELS)
    except errors.VisionError:
        return None


PHOTOS = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".hif", ".avif", ".tif", ".tiff", ".bmp")
PAGE = 48


def free_path(wanted: Path) -> Path:
    path, copy = wanted, 1
    while os.path.lexists(path):  # unlike `Path.exists`, it never raises
        copy += 1
        path = wanted.with_stem(f"{wanted.stem}-{copy}")
    return path


class FileScreen(Screen):
    """With no `endings` it chooses a folder."""

    def __init__(
        self, settings: Settings, title: Words, endings: Sequence[str] | None, done: Callable[[Path], object]
    ) -> None:
        super().__init__()
        self.palette = look.palette
        self.caption, self._endings, self._done = title, endings, done
        last = Path(settings.get("folder", str(Path.home())))
        self._folder = last if os.path.isdir(last) else Path.home()  # noqa: PTH112 - never raises
        self._shown = PAGE

    def body(self) -> Widget:
        places = {
            _("Home folder"): Path.home(),
            _("Pictures"): platformdirs.user_pictures_path(),
            _("Downloads"): platformdirs.user_downloads_path(),
            _("Documents"): platformdirs.user_documents_path(),
        }
        shortcuts = [
            Button(name, partial(self._go, path), kind="quiet", height=TARGET)
            for name, path in places.items()
            if os.path.isdir(path)  # noqa: PTH112
        ]
        path = Part(lambda: self._folder, self._path_field)
        save = Button(_("Save here"), self._save_here, "save", kind="main", icon="save")
        return column(
            row(Button("", lambda: self._go(self._folder.parent), "up", icon="up", repeats=True), path, height=BUTTON),
            row(*shortcuts, height=TARGET),
            Panel(Part(lambda: (self._folder, self._shown), lambda _page: scroll(*self._listing()))),
            save if self._endings is None else None,
        )

    def _path_field(self, folder: Path) -> Field:
        self._field = Field(printable(folder), _("Type a path"), "path", enter=self._typed)
        return self._field

    def _save_here(self) -> None:
        if self._field.edited:
            self._typed(self._field.text)
        self._finish(self._folder)

    def _listing(self) -> list[Widget]:
        try:
            entries = [entry for entry in os.scandir(self._folder) if not entry.name.startswith(".")]
            # A link that cannot be followed would raise below, and hide the whole folder.
            entries = [entry for entry in entries if not entry.is_symlink() or os.path.exists(entry)]  # noqa: PTH110
            folders = sorted((entry for entry in entries if entry.is_dir()), key=lambda entry: entry.name.casefold())
            files = [entry for entry in entries if entry.name.lower().endswith(tuple(self._endings or ()))]
            # The photo that was just taken is the one that is wanted.
            files = sorted((entry for entry in files if entry.is_file()), key=lambda entry: -entry.stat().st_mtime)
        except OSError as error:
            return [Paragraph(unreadable(error, folder=True).reason)]
        found = [(entry, "folder") for entry in folders] + [(entry, "file") for entry in files]
        if not found:
            return [Paragraph(_("There is nothing to choose in this folder."), align="center")]
        buttons, photos = [], []
        for entry, icon in found[self._shown - PAGE : self._shown]:
            name, choose = printable(entry.name), partial(self._go, Path(entry.path))
            if icon == "file" and entry.name.lower().endswith(PHOTOS):
                photos.append(Thumbnail(Path(entry.path), name, choose))
            else:
                buttons.append(Button(name, choose, icon=icon, size=16))
        _fill(self.shell, photos)
        parts = [grid(buttons, 2 if portrait() else 3, BUTTON), grid(photos, 3 if portrait() else 5, _THUMBNAIL_HEIGHT)]
        parts = [part for part in parts if part.children]
        if (rest := len(found) - self._shown) > 0:
            more = ngettext("{count} more", "{count} more", rest)
            parts.append(Button(more, self._more, "more", kind="quiet", icon="down"))
        return parts

    def _more(self) -> None:
        self._shown += PAGE
        self.update()

    def _typed(self, text: str) -> None:
        self._go(self._folder / os.path.expanduser(text.strip().strip('"')))  # noqa: PTH111 - never raises

    def _go(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112
            self._folder, self._shown = path, PAGE
            self.update()
        elif self._endings is not None and os.path.exists(path):  # noqa: PTH110
            self._finish(path)
        else:
            raise Refusal(_("There is nothing to choose at {path}.").format(path=printable(path)))

    def _finish(self, path: Path) -> None:
        self.shell.pop()
        self.shell.settings.remember("folder", printable(path if self._endings is None else path.parent))
        self.shell.attempt(partial(self._done, path))


Writer = Callable[[Path], Words | None]  # it may have something to tell


def export(shell: Shell, title: Words, name: str, write: Writer) -> None:
    """Asks where to save, runs `write(path)` off the UI thread, and says where the file went."""
    if not on_android():

        def save_in(folder: Path) -> None:
            path = free_path(folder / name)
            _save(shell, partial(write, path), str(path))

        shell.push(FileScreen(shell.settings, title, None, save_in))
        return
    from companion.devices.android import documents

    def write_and_copy(address: Any) -> Words | None:
        with tempfile.TemporaryDirectory() as folder:
            notice = write(Path(folder) / name)
            documents.copy_out(Path(folder) / name, address)
        return notice

    documents.choose_new(name, lambda address: shell.soon(lambda: _save(shell, partial(write_and_copy, address), name)))


def _save(shell: Shell, job: Callable[[], Words | None], where: str) -> None:
    def done(notice: Words | None) -> None:
        if notice:
            shell.dialogs.tell(_("Something was left out"), notice)
        shell.toast(_("Saved as {file}").format(file=printable(where)))

    shell.toast(_("Saving…"))
    shell.work(job, done, lambda refusal: shell.refuse(refusal, partial(_save, shell, job, where)))


def open_file(shell: Shell, title: Words, endings: Sequence[str], done: Callable[[Path], object]) -> None:
    """On Android only the system's picker may read other apps' files. `done` gets a copy, good until the next start."""
    if not on_android():
        shell.push(FileScreen(shell.settings, title, endings, done))
        return
    from companion.devices.android import documents

    def copy(address: Any) -> None:
        shell.work(lambda: documents.copy_in(address, Path(tempfile.mkdtemp())), done)

    documents.choose_existing(lambda address: shell.soon(partial(copy, address)))
