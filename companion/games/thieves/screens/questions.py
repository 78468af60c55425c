"""The match's questions, in place of the stage: the referee's, the dock's and the camera's."""

import math
from functools import partial
from typing import Any

from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import _, joined
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, grid, portrait, row, scroll, sized
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON, TARGET, VELVET
from companion.games.thieves import actions
from companion.games.thieves.rules.box import Position
from companion.games.thieves.screens import box_room, handling
from companion.games.thieves.screens.box import flips_sideways, handling_icon, handling_text
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.evidence import evidence, options, secret_outcome
from companion.games.thieves.views.view import Option, Question, Topic

MOST_HANDLINGS = 4
READING_SECONDS = 0.8  # a tap sooner than this after the camera's question appears was meant for what it replaced


def panel(play: DraftScreen, question: Question) -> Widget:
    match question.topic:
        case Topic.OPENING:
            return _beside_drawer(play, question, evidence(play, question.alarms, True, play.submit))
        case Topic.SECRET:
            return _beside_drawer(play, question, secret_outcome(play.submit))
        case Topic.HANDLING:
            return _handling(play, question)
        case Topic.SEARCH:
            return options("", *(button(play, option) for option in question.options[:-1]))
    return _dock(play, question) if question.topic is Topic.DOCK else _camera(play, question)


def button(play: DraftScreen, option: Option, prefix: str = "", **looks: Any) -> Button:
    text, line = play.drawer_name(option.drawer) if option.drawer else option.text, option.handling
    if line:
        looks["icon"] = handling_icon(line, play.turns)
    if line and line["do"] == "flip":
        sideways = flips_sideways(line, play.turns)
        text = _("Over to the left or the right") if sideways else _("Towards the tablet, or away from it")
    return Button(text, partial(play.submit, actions.Answer(option.key)), prefix + option.key, **looks)


def _beside_drawer(play: DraftScreen, question: Question, answers: Widget) -> Widget:
    """So that the players can tell whether they tapped the wrong one."""
    if not question.drawers:
        return answers
    name = sized(Text(play.drawer_name(question.drawers[0]), theme.BODY + 1, VELVET.bright, "bold"), height=44)
    box = play.box(lambda: {"lit": question.drawers})
    return box_room.beside(box, answers, name) if portrait() else box_room.beside(box, column(name, answers, gap=0))


def _handling(play: DraftScreen, question: Question) -> Widget:
    def add(line: Line) -> None:
        play.change(handling=(*play.draft.handling, line)[:MOST_HANDLINGS])

    def buttons(swiped: tuple[Line, ...]) -> Widget:
        said = joined(map(handling_text, swiped)) or _("Tap or swipe all that was done after that turn.")
        give = partial(play.submit, actions.ReportHandling(swiped))
        answers = options(
            "",
            sized(Text(said, theme.BODY, VELVET.bright), share=1.4),
            Button(_("Done") if swiped else _("The box was left alone"), give, "done", kind="main"),
            Button(_("Start again"), partial(play.change, handling=()), "again") if swiped else None,
            *(button(play, option, kind="quiet") for option in question.options[:-1]),
        )
        return column(handling.buttons(play.turns, handling.EVERY, swiped, add), answers, gap=4)

    box = play.box(lambda: {"arrows": play.draft.handling}, add)
    return box_room.beside(box, Part(lambda: play.draft.handling, buttons))


def dock_box(play: DraftScreen, question: Question) -> Widget | None:
    """For the dock's questions about a drawer, a twist or a flip."""

    def tapped(drawer: Position) -> None:
        if chosen := next((option for option in question.options if option.drawer == drawer), None):
            play.submit(actions.Answer(chosen.key))

    if question.topic is Topic.DOCK and (question.drawers or any(option.handling for option in question.options)):
        return play.box(lambda: {"lit": question.drawers, "on_drawer": tapped})
    return None


def _dock(play: DraftScreen, question: Question) -> Widget:
    *answers, dismissal = question.options
    buttons = [button(play, option, "dock:", size=theme.BODY + 2, height=None) for option in answers]
    columns = 1 if len(buttons) <= 3 else 3 if portrait() and len(buttons) > 6 else 2
    words = column(
        sized(Text(question.text, theme.LARGE, face="bold"), height=64),
        sized(Text(question.note, theme.SMALL, VELVET.bright), height=44) if question.note else None,
        grid(buttons, columns, gap=6) if buttons else None,
        button(play, dismissal, "dock:", kind="quiet", height=TARGET),
        gap=6,
    )
    rows = math.ceil(len(buttons) / columns)
    return centred(words, 560, 124 + 50 * bool(question.note) + 92 * rows)


def _camera(play: DraftScreen, question: Question) -> Widget:
    clock = play.shell.taps.clock
    readable = clock() + READING_SECONDS

    def answer(key: str) -> None:
        if clock() >= readable:
            play.submit(actions.Answer(key))

    return Panel(
        sized(Text(question.text, theme.HEADLINE, VELVET.bright, "bold"), height=64),
        scroll(Paragraph(question.note, theme.LARGE, align="center")),
        row(*(Button(one.text, partial(answer, one.key), one.key) for one in question.options[::-1]), height=BUTTON),
    )
