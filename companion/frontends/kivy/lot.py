"""Draws one of the players by lot, with the names running past until one stays."""

from collections.abc import Callable, Sequence

from companion.core.messages import Words, _
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.controls import Button, small_button
from companion.frontends.kivy.kit.dialogs import Dialog, ok_button
from companion.frontends.kivy.kit.layout import sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import look
from companion.frontends.kivy.shell import Shell

_SECONDS, _NAMES_PASSED, _SHOWN_FOR = 1.6, 14, 1.6  # its sound keeps the same time


def lot_button() -> Button:
    return small_button(_("Draw lots"), None, "lot", "die", kind="quiet")


def draw_lots(shell: Shell, question: Words, names: Sequence[str], drawn: Callable[[int], object]) -> None:
    """`drawn` gets the winner's index, at once if the dialog is closed early."""
    winner = shell.dice.randrange(len(names))
    name = sized(Text("", theme.TITLE, look.palette.muted, "display"), height=110)

    def close() -> None:
        motion.finish(name)
        motion.cancel(name)

    def run(share: float) -> None:
        name.set(names[(winner - round(_NAMES_PASSED * (1 - share))) % len(names)])

    def stop() -> None:
        name.restyle(colour=look.palette.bright)
        drawn(winner)
        motion.after(name, _SHOWN_FOR, dialog.close)

    dialog = shell.dialogs.open(Dialog(question, name, buttons=[ok_button()]))
    dialog.on_close = close
    if not motion.scheduler.reduced:
        sounds.play(shell.settings, "lot")
    motion.play(name, _SECONDS, run, ease=motion.slowing, done=stop)
