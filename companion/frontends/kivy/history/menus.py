"""What can be done with one game of the history."""

from functools import partial

from kivy.uix.widget import Widget

from companion.core.game import GAMES, LEFT
from companion.core.messages import _, joined
from companion.frontends.kivy import routes
from companion.frontends.kivy.history.note import ask_note
from companion.frontends.kivy.history.rows import dotted, duration, progress, when
from companion.frontends.kivy.kit import dialogs, theme
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.files import readable
from companion.frontends.kivy.kit.layout import grid, row, sized
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON, look
from companion.frontends.kivy.shell import Shell
from companion.records import history, reader
from companion.records.history import DamagedEntry, Entry, GameEntry, results


def open_menu(shell: Shell, entry: Entry, changed: Action) -> None:
    """`changed` runs once the folder's games are other than they were."""
    delete = Button(_("Delete"), partial(_ask_to_delete, shell, entry, changed), "delete", kind="quiet", icon="trash")
    if isinstance(entry, DamagedEntry):
        _damaged_menu(shell, entry, delete, changed)
        return
    resume = partial(routes.resume, shell, entry.path)
    rematch = partial(_once_read, shell, entry, partial(_rematch, shell, entry))
    choices = [Button(_("Resume"), resume, "resume", kind="main", icon="play")]
    if entry.summary.over:
        replay = partial(_once_read, shell, entry, partial(routes.replay, shell, entry.path))
        choices = [
            Button(_("Result and replay"), replay, "replay", kind="main", icon="crown"),
            Button(_("Reopen to correct"), resume, "resume", icon="edit"),
        ]
    choices.append(Button(_("Rematch"), rematch, "rematch", icon="redo"))
    for choice in choices:
        choice.action = choice.action and shell.dialogs.closing(choice.action)
    facts = dotted(when(entry.started), duration(entry.details.minutes), progress(entry))
    note = partial(_once_read, shell, entry, lambda: ask_note(shell, history.PastGame(entry.path), changed))
    shell.dialogs.open(
        dialogs.Dialog(
            GAMES[entry.game].title,
            Paragraph(facts, colour=look.palette.muted, align="center"),
            _players(entry),
            Paragraph(entry.details.note, colour=look.palette.bright, align="center") if entry.details.note else None,
            grid(choices, len(choices), BUTTON),
            buttons=[
                delete,
                Button(_("Note"), note, "note", kind="quiet", icon="edit"),
                dialogs.cancel_button(_("Close")),
            ],
            width=780,
        )
    )


def _rematch(shell: Shell, game: GameEntry) -> None:
    routes.rematch(shell, reader.read(game.path).header, history.PastGame(game.path).names)


def _players(game: GameEntry) -> Widget:
    ranked = sorted(results(game), key=lambda each: (not each[1].won, each[1].score is None, -(each[1].score or 0)))
    cells, scored = [], bool(game.summary.scores)
    for name, (won, score) in ranked:
        ink = look.palette.bright if won else look.palette.text
        figure = Text("–" if score is None else str(score), theme.LARGE, ink, "bold", "right")
        who = joined([name, LEFT if scored and score is None else None], " · ")
        label = Text(who, theme.BODY, ink, "bold" if won else "plain", "left" if scored else "center")
        cells.append(row(sized(figure, width=52) if scored else None, label))
    table = grid(cells, min(2, len(cells)), 40, gap=4)
    table.rows, table.orientation = (len(cells) + 1) // 2, "tb-lr"
    return table


def _once_read(shell: Shell, game: GameEntry, then: Action) -> None:
    """Replays the record on another thread. The reader remembers it, so `then` need not wait."""
    screen = shell.screen
    shell.work(lambda: reader.read(game.path).replay(), lambda _timeline: then() if shell.screen is screen else None)


def _damaged_menu(shell: Shell, entry: DamagedEntry, delete: Button, changed: Action) -> None:
    pattern = _("{file}, line {line}: {reason}") if entry.line else _("{file}: {reason}")
    fault = pattern.format(file=readable(entry.path.name), line=entry.line, reason=entry.reason)
    buttons, offer = [delete, dialogs.cancel_button(_("Close"))], None
    if entry.line is not None and entry.line > 1:
        offer = Paragraph(_("The game up to that line can be rescued as a copy. This file stays as it is."))
        rescue = partial(shell.work, partial(history.rescue, entry.path), lambda _nothing: changed())
        buttons.append(Button(_("Rescue"), rescue, "rescue", kind="main"))
    shell.dialogs.open(
        dialogs.Dialog(_("This record cannot be opened"), Paragraph(fault), offer, buttons=buttons, width=700)
    )


def _ask_to_delete(shell: Shell, entry: Entry, changed: Action) -> None:
    def delete() -> None:
        history.delete(entry.path)
        changed()

    text = _("The game of {date} will be gone for good, and will no longer count for anybody.")
    shell.dialogs.confirm(_("Delete this game?"), text.format(date=when(entry.started)), _("Delete"), delete)
