"""The players' note on a game."""

from companion.core.messages import _
from companion.frontends.kivy.kit.controls import Action
from companion.frontends.kivy.shell import Shell
from companion.records.occasion import Keeper


def ask_note(shell: Shell, keeper: Keeper, changed: Action) -> None:
    def write(typed: str) -> None:
        keeper.write_note(typed)
        changed()

    shell.dialogs.ask_text(_("A note on this game"), keeper.occasion.note, _("What is worth remembering?"), write)
