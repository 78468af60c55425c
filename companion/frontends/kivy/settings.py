"""The owner's choices, backing up and restoring, the check of this device, and what the app is."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from companion.core import fields
from companion.core.errors import NotSaved, Refusal
from companion.core.fields import printable
from companion.core.language import LANGUAGES
from companion.core.messages import Message, Words, _, joined, ngettext
from companion.devices.android import on_android
from companion.frontends import doctor, kivy, plugins
from companion.frontends.doctor import Finding
from companion.frontends.kivy import FULL_SCREEN, display, files, sounds
from companion.frontends.kivy.kit import dialogs, motion, theme
from companion.frontends.kivy.kit.art import icon
from companion.frontends.kivy.kit.controls import Button, Switch, segments
from companion.frontends.kivy.kit.drawing import Picture
from companion.frontends.kivy.kit.layout import Panel, Part, column, portrait, row, scroll, short, sized
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON, TARGET, look
from companion.frontends.kivy.shell import Shell
from companion.frontends.plugins import PLUGINS
from companion.records import backup, disk


def back_up(shell: Shell) -> None:
    files.export(shell, _("Back up"), backup.file_name(), backup.make)


def restore(shell: Shell) -> None:
    files.open_file(shell, _("Restore a backup"), (".zip",), partial(_restore, shell))


def _restore(shell: Shell, path: Path) -> None:
    waiting = shell.dialogs.open(
        dialogs.Dialog(_("Restoring…"), Paragraph(fields.printable(path.name), align="center"), firm=True)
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
            fault = _("{file}: {reason}").format(file=fields.printable(path.name), reason=refusal.reason)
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


_ICONS = {"good": "check", "note": "hint", "trouble": "warning", "": "search"}


class DoctorScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self._checks = doctor.checks(kivy.describe_graphics())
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
            row(sized(Picture(partial(icon, _ICONS[state]), colour), width=26, height=26), heading, height=30),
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
        files.export(
            self.shell, _("Save a report"), "table-companion-report.txt", partial(doctor.save_report, findings)
        )


TEXT_SCALES = (0.8, 0.9, 1.0, 1.15, 1.3, 1.5)


class SettingsScreen(Screen):
    def title(self) -> Words:
        return _("Settings")

    def actions(self) -> list[Widget]:
        return [
            Button(_("This device"), self._device, "device", kind="quiet", fit=True, height=TARGET),
            Button(_("About"), self._about, "about", kind="quiet", fit=True, height=TARGET),
        ]

    def body(self) -> Widget:
        left, right = [self._reading(), self._at_the_table()], [self._sensors(), self._data()]
        if portrait():
            return scroll(*left, *right)
        return row(scroll(*left), scroll(*right), gap=2)

    def _group(self, heading: Words, *parts: Widget | None) -> Widget:
        air = 8 if short() else 16
        return Panel(self._heading(heading), *parts, tight=True, gap=air, pad=air + 4)

    def _heading(self, text: Words) -> Widget:
        return Paragraph(text, theme.BODY + 2, self.palette.bright, "display")

    def _reading(self) -> Widget:
        chosen = self.shell.settings.get("language", "")
        languages: dict[str, Words] = {"": _("System"), **LANGUAGES}
        sizes = {scale: _("{percent}%").format(percent=round(scale * 100)) for scale in TEXT_SCALES}
        nearest = min(TEXT_SCALES, key=lambda scale: abs(scale - look.text_scale))
        return self._group(
            _("Language"),
            segments(
                languages,
                chosen if chosen in LANGUAGES else "",
                partial(self._change, "language", self.shell.apply_settings),
                "language",
            ),
            self._heading(_("Text size")),
            segments(sizes, nearest, partial(self._change, "text_scale", self.shell.apply_settings), "text"),
        )

    def _at_the_table(self) -> Widget:
        settings = self.shell.settings
        reduce = partial(self._change, motion.REDUCE, self.shell.apply_settings)
        return self._group(
            _("At the table"),
            Switch(_("Sounds"), not settings.get(sounds.MUTE, False), self._switch_sounds, "sounds"),
            Switch(_("Reduce motion"), motion.scheduler.reduced, reduce, motion.REDUCE),
        )

    def _sensors(self) -> Widget:
        buttons = [
            Button(page.text, partial(plugins.show_sensor, self.shell, page.key), page.key, icon=page.icon)
            for plugin in PLUGINS.values()
            for page in plugin.cover().sensors
        ]
        return self._group(_("Optional sensors"), row(*buttons, height=BUTTON))

    def _data(self) -> Widget:
        warning = Paragraph(_("Uninstalling the app deletes your games, so back up first."), colour=self.palette.muted)
        return self._group(
            _("Your games, maps and settings"),
            row(
                Button(_("Back up"), partial(back_up, self.shell), "back_up", icon="save"),
                Button(_("Restore"), partial(restore, self.shell), "restore", icon="load"),
                height=BUTTON,
            ),
            warning if on_android() else None,
        )

    def _device(self) -> None:
        """What is set once, if ever."""
        settings = self.shell.settings
        parts: list[Widget] = []
        if not on_android():
            for key, text, apply in (
                (FULL_SCREEN, _("Full screen"), display.apply_full_screen),
                (display.OWN_KEYBOARD, _("Show a keyboard for typing names"), display.apply_keyboard),
            ):
                change = partial(self._change, key, partial(apply, settings))
                parts.append(Switch(text, settings.get(key, False), change, key))
        where = _("Your games are kept in {folder}").format(folder=printable(disk.data_folder()))
        parts.append(Paragraph(where, theme.SMALL + 1, self.palette.muted))
        close = Button(_("Done"), lambda: None, "ok", kind="main")
        check = Button(_("Check this device"), self._check_device, "doctor", icon="search")
        self.shell.dialogs.open(dialogs.Dialog(_("This device"), *parts, buttons=[check, close]))

    def _check_device(self) -> None:
        self.shell.push(DoctorScreen())

    def _change(self, key: str, apply: Callable[[], object], value: object) -> None:
        """A choice takes effect even if the disk has no room for it."""
        try:
            self.shell.settings.set(key, value)
        finally:
            apply()

    def _switch_sounds(self, on: bool) -> None:
        self._change(sounds.MUTE, partial(sounds.play, self.shell.settings, "fall"), not on)

    def _about(self) -> None:
        texts = (
            _(
                "An unofficial companion for the board games Master Thieves and Fuga da Clerville. It is not made or "
                "endorsed by their publishers, who own those names, and you need the games to play."
            ),
            _(
                "The app is free software under the MIT licence. Its art and sounds are its own. "
                "It sends nothing anywhere."
            ),
            _(
                "Fonts: Cinzel by Natanael Gama and Bebas Neue by Ryoichi Tsunekawa (SIL Open Font License 1.1), "
                "Roboto (Apache License 2.0) and DejaVu Sans (Bitstream Vera licence)."
            ),
            _("Built with Kivy, OpenCV, NumPy, Pillow and pySerial."),
        )
        close = Button(_("OK"), lambda: None, "ok", kind="main")
        self.shell.dialogs.open(dialogs.Dialog("Table Companion", *map(Paragraph, texts), buttons=[close], width=720))
