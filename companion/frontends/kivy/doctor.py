"""What works on this device, and what to do about the rest."""

from functools import partial

from kivy.graphics import Color, Rectangle
from kivy.uix.widget import Widget

from companion.core.messages import Message, Words, _
from companion.frontends import doctor
from companion.frontends.doctor import Finding
from companion.frontends.kivy import graphics, transfer
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.drawing import Drawn
from companion.frontends.kivy.kit.icons import icon
from companion.frontends.kivy.kit.layout import Panel, column, portrait, row, scroll, short, sized
from companion.frontends.kivy.kit.page import Part
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON

_ICONS = {"good": "check", "note": "hint", "trouble": "warning", "": "search"}


class _Mark(Drawn):
    def __init__(self, name: str, colour: theme.Colour) -> None:
        self._icon, self._colour = name, colour
        super().__init__()

    def draw(self) -> None:
        Color(*self._colour)
        Rectangle(texture=icon(self._icon, round(self.width)), pos=self.pos, size=self.size)


class DoctorScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self._checks = doctor.checks(graphics.describe())
        self._found: dict[Message, Finding] = {}
        self._started = False

    def title(self) -> Words:
        return _("Check this device")

    def shown(self) -> None:
        if not self._started:
            self._started = True
            self._check()

    def _check(self) -> None:
        for screen in self.shell.screens:
            screen.release_devices()
        self._found = {}
        self.update()
        for topic, check in self._checks.items():
            self.shell.work(check, partial(self._take, topic))

    def _take(self, topic: Message, finding: Finding) -> None:
        self._found[topic] = finding
        self.update()

    def body(self) -> Widget:
        cards = [Part(partial(self._finding, topic), partial(self._card, topic)) for topic in self._checks]
        lists = scroll(*cards) if portrait() else row(scroll(*cards[:4]), scroll(*cards[4:]), gap=2)
        return column(lists, Part(lambda: len(self._found) == len(self._checks), self._buttons))

    def _finding(self, topic: Message) -> Finding | None:
        return self._found.get(topic)

    def _card(self, topic: Message, finding: Finding | None) -> Widget:
        palette, state = self.palette, finding.state if finding else ""
        colour = palette.warning if state == "trouble" else palette.bright
        heading = Text(topic, theme.BODY + 2, colour, "display", "left")
        return Panel(
            row(sized(_Mark(_ICONS[state], colour), width=26, height=26), heading, height=30),
            Paragraph(finding.says if finding else _("Checking…")),
            Paragraph(finding.advice, theme.SMALL, palette.muted) if finding and finding.advice else None,
            tight=True,
            gap=4,
            pad=10 if short() else 16,
            edge=colour if state == "trouble" else None,
        )

    def _buttons(self, done: bool) -> Widget:
        return row(
            Text(_("The report holds no names, addresses or games."), theme.SMALL, self.palette.muted, align="left"),
            Button(_("Check again"), self._check if done else None, "again", icon="redo"),
            Button(_("Save a report"), self._save if done else None, "report", kind="main", icon="save"),
            height=BUTTON,
        )

    def _save(self) -> None:
        findings = {topic: self._found[topic] for topic in self._checks}
        transfer.export(
            self.shell, _("Save a report"), "table-companion-report.txt", partial(doctor.save_report, findings)
        )
