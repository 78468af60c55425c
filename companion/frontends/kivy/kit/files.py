"""Choosing a file to open, or a folder to save in, by touch."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import platformdirs
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy.kit import thumbnails
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.field import Field
from companion.frontends.kivy.kit.layout import Panel, column, grid, portrait, row, scroll
from companion.frontends.kivy.kit.page import Part
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph
from companion.frontends.kivy.kit.theme import BUTTON, TARGET, look
from companion.records.settings import Settings

PHOTOS = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".hif", ".avif", ".tif", ".tiff", ".bmp")
PAGE = 48


def free_path(wanted: Path) -> Path:
    path, copy = wanted, 1
    while path.exists():
        copy += 1
        path = wanted.with_stem(f"{wanted.stem}-{copy}")
    return path


def readable(path: object) -> str:
    """A file's name may hold bytes that are no letters, and those cannot be drawn."""
    return str(path).encode(errors="replace").decode()


class FileScreen(Screen):
    """With no `endings` it chooses a folder."""

    def __init__(
        self, settings: Settings, title: Words, endings: Sequence[str] | None, done: Callable[[Path], object]
    ) -> None:
        super().__init__()
        self.palette = look.palette
        self._title, self._endings, self._done = title, endings, done
        last = Path(settings.get("folder", str(Path.home())))
        self._folder = last if os.path.isdir(last) else Path.home()  # noqa: PTH112 - never raises
        self._shown = PAGE

    def title(self) -> Words:
        return self._title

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
        return column(
            row(Button("", lambda: self._go(self._folder.parent), "up", icon="up", repeats=True), path, height=BUTTON),
            row(*shortcuts, height=TARGET),
            Panel(Part(lambda: (self._folder, self._shown), lambda _page: scroll(*self._listing()))),
            Button(_("Save here"), self._save_here, "save", kind="main", icon="save")
            if self._endings is None
            else None,
        )

    def _path_field(self, folder: Path) -> Field:
        self._field = Field(readable(folder), _("Type a path"), "path", enter=self._typed)
        return self._field

    def _save_here(self) -> None:
        if self._field.edited:
            self._typed(self._field.text)
        self._finish(self._folder)

    def _listing(self) -> list[Widget]:
        try:
            entries = [entry for entry in os.scandir(self._folder) if not entry.name.startswith(".")]
            folders = sorted((entry for entry in entries if entry.is_dir()), key=lambda entry: entry.name.casefold())
            files = [entry for entry in entries if entry.name.lower().endswith(tuple(self._endings or ()))]
            # The photo that was just taken is the one that is wanted.
            files = sorted((entry for entry in files if entry.is_file()), key=lambda entry: -entry.stat().st_mtime)
        except OSError as error:
            return [Paragraph(_("This folder cannot be read: {cause}.").format(cause=error.strerror))]
        found = [(entry, "folder") for entry in folders] + [(entry, "file") for entry in files]
        if not found:
            return [Paragraph(_("There is nothing to choose in this folder."), align="center")]
        buttons, photos = [], []
        for entry, icon in found[self._shown - PAGE : self._shown]:
            name, choose = readable(entry.name), partial(self._go, Path(entry.path))
            if icon == "file" and entry.name.lower().endswith(PHOTOS):
                photos.append(thumbnails.Thumbnail(Path(entry.path), name, choose))
            else:
                buttons.append(Button(name, choose, icon=icon, size=16))
        thumbnails.fill(self.shell, photos)
        parts = [grid(buttons, 2 if portrait() else 3, BUTTON), grid(photos, 3 if portrait() else 5, thumbnails.HEIGHT)]
        parts = [part for part in parts if part.children]
        if (rest := len(found) - self._shown) > 0:
            more = ngettext("{count} more", "{count} more", rest).format(count=rest)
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
            raise Refusal(_("There is nothing to choose at {path}.").format(path=readable(path)))

    def _finish(self, path: Path) -> None:
        self.shell.pop()
        self.shell.settings.remember("folder", readable(path if self._endings is None else path.parent))
        self._done(path)
