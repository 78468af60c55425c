"""Backing up and restoring, as the owner does it."""

from functools import partial
from pathlib import Path

from companion.core.errors import NotSaved, Refusal
from companion.core.messages import Message, _, joined, ngettext
from companion.frontends.kivy import display, transfer
from companion.frontends.kivy.kit import dialogs, files
from companion.frontends.kivy.kit.text import Paragraph
from companion.frontends.kivy.shell import Shell
from companion.records import backup


def back_up(shell: Shell) -> None:
    transfer.export(shell, _("Back up"), backup.file_name(), backup.make)


def restore(shell: Shell) -> None:
    transfer.open_file(shell, _("Restore a backup"), (".zip",), partial(_restore, shell))


def _restore(shell: Shell, path: Path) -> None:
    waiting = shell.dialogs.open(
        dialogs.Dialog(_("Restoring…"), Paragraph(files.readable(path.name), align="center"), firm=True)
    )

    def done(restored: backup.Restored) -> None:
        waiting.close()
        shell.apply_settings()
        display.apply_keyboard(shell.settings)
        shell.dialogs.tell(_("The backup is restored"), joined(_report(restored), "\n"))

    def failed(refusal: Refusal) -> None:
        waiting.close()
        if isinstance(refusal, NotSaved):
            shell.refuse(refusal, partial(_restore, shell, path))
        else:
            fault = _("{file}: {reason}").format(file=files.readable(path.name), reason=refusal.reason)
            shell.dialogs.tell(_("Nothing was restored"), fault)

    shell.work(partial(backup.restore, path), done, failed)


def _report(restored: backup.Restored) -> list[Message]:
    added, same, copies = restored.added, restored.already_here, len(restored.copies)
    lines = [ngettext("{count} file was added.", "{count} files were added.", added).format(count=added)]
    if continued := restored.continued:
        text = ngettext("{count} game was brought up to date.", "{count} games were brought up to date.", continued)
        lines.append(text.format(count=continued))
    if same:
        text = ngettext("{count} file was here already.", "{count} files were here already.", same)
        lines.append(text.format(count=same))
    if copies:
        text = ngettext(
            "{count} file differs from yours. Both are kept: the backup’s has “restored” in its name.",
            "{count} files differ from yours. Both are kept: the backup’s have “restored” in their names.",
            copies,
        )
        lines.append(text.format(count=copies))
    return lines
