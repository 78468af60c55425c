"""The players' note on a game."""

from companion.core.messages import _
from companion.frontends.kivy.kit.controls import Action
from companion.frontends.kivy.shell import Shell
from companion.records.details import StoredGame


def ask_note(shell: Shell, stored: StoredGame, changed: Action) -> None:
    def write(typed: str) -> None:
        stored.write_note(typed)
        changed()

    shell.dialogs.ask_text(_("A note on this game"), stored.details.note, _("What is worth remembering?"), write)
