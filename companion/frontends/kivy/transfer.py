"""Hands a file to the owner, or takes one in: by our own file screen, or on Android by the system's picker."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from companion.core.messages import Words, _
from companion.devices.android import on_android
from companion.frontends.kivy.kit.files import FileScreen, free_path, readable
from companion.frontends.kivy.shell import Shell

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
        shell.toast(_("Saved as {file}").format(file=readable(where)))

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
