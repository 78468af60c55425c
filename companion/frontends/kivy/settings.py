"""The owner's choices, backing up and restoring, the check of this device, and what the app is."""

from functools import partial
from pathlib import Path

from kivy.core.window import Window
from kivy.uix.widget import Widget

from companion.core.errors import NotSaved, Refusal
from companion.core.fields import printable
from companion.core.language import LANGUAGES
from companion.core.messages import Message, Words, _, joined, ngettext
from companion.devices.android import on_android
from companion.frontends import doctor, kivy, plugins
from companion.frontends.doctor import Finding
from companion.frontends.kivy import FULL_SCREEN, files, sounds
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.art import icon
from companion.frontends.kivy.kit.controls import Action, Button, Switch, segments, small_button
from companion.frontends.kivy.kit.dialogs import Dialog, ok_button
from companion.frontends.kivy.kit.drawing import Picture
from companion.frontends.kivy.kit.layout import Panel, Part, column, portrait, row, scroll, short, sized
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text, heading
from companion.frontends.kivy.kit.theme import BUTTON, look
from companion.frontends.kivy.shell import OWN_KEYBOARD, Shell
from companion.frontends.plugins import PLUGINS
from companion.records import backup, disk


def _restore(shell: Shell, path: Path) -> None:
    name = printable(path.name)
    waiting = shell.dialogs.open(Dialog(_("Restoring…"), Paragraph(name, align="center"), firm=True))

    def done(restored: backup.Restored) -> None:
        waiting.close()
        shell.apply_settings()
        shell.dialogs.tell(_("The backup is restored"), joined(_report(restored), "\n"))

    def failed(refusal: Refusal) -> None:
        waiting.close()
        if isinstance(refusal, NotSaved):
            shell.refuse(refusal, partial(_restore, shell, path))
        else:
            fault = _("{file}: {reason}").format(file=name, reason=refusal.reason)
            shell.dialogs.tell(_("Nothing was restored"), fault)

    shell.work(partial(backup.restore, path), done, failed)


def _report(restored: backup.Restored) -> list[Message | None]:
    continued, same, copies = restored.continued, restored.already_here, len(restored.copies)
    updated = ngettext("{count} game was brought up to date.", "{count} games were brought up to date.", continued)
    differing = ngettext(
        "{count} file differs from yours. Both are kept: the backup’s has “restored” in its name.",
        "{count} files differ from yours. Both are kept: the backup’s have “restored” in their names.",
        copies,
    )
    return [
        ngettext("{count} file was added.", "{count} files were added.", restored.added),
        updated if continued else None,
        ngettext("{count} file was here already.", "{count} files were here already.", same) if same else None,
        differing if copies else None,
    ]


_ICONS = {"good": "check", "note": "hint", "trouble": "warning", "": "search"}


class DoctorScreen(Screen):
    caption = _("Check this device")

    def __init__(self) -> None:
        super().__init__()
        self._checks = doctor.checks(kivy.describe_graphics())
        self._found: dict[Message, Finding | None] = {}

    def shown(self) -> None:
        if not self._found:
            self._check()

    def _check(self) -> None:
        for screen in self.shell.screens:
            screen.release_devices()
        self._found.update(dict.fromkeys(self._checks))
        self.update()
        for topic, check in self._checks.items():
            self.shell.work(check, partial(self._take, topic))

    def _take(self, topic: Message, finding: Finding) -> None:
        self._found[topic] = finding
        self.update()

    def body(self) -> Widget:
        def done() -> bool:
            return bool(self._found) and all(self._found.values())

        cards = [Part(partial(self._found.get, topic), partial(self._card, topic)) for topic in self._checks]
        foot = row(
            Text(_("The report holds no names, addresses or games."), theme.SMALL, self.palette.muted, align="left"),
            Button(_("Check again"), self._check, "again", icon="redo", when=done),
            Button(_("Save a report"), self._save, "report", kind="main", icon="save", when=done),
            height=BUTTON,
        )
        return column(_in_two_lists(cards[:4], cards[4:]), foot)

    def _card(self, topic: Message, finding: Finding | None) -> Widget:
        palette, state = self.palette, finding.state if finding else ""
        colour = palette.warning if state == "trouble" else palette.bright
        title = Text(topic, theme.BODY + 2, colour, "display", "left")
        return Panel(
            row(sized(Picture(partial(icon, _ICONS[state]), colour), width=26, height=26), title, height=30),
            Paragraph(finding.says if finding else _("Checking…")),
            Paragraph(finding.advice, theme.SMALL, palette.muted) if finding and finding.advice else None,
            tight=True,
            gap=4,
            pad=10 if short() else 16,
            edge=colour if state == "trouble" else None,
        )

    def _save(self) -> None:
        write = partial(doctor.save_report, {topic: finding for topic, finding in self._found.items() if finding})
        files.export(self.shell, _("Save a report"), "table-companion-report.txt", write)


def _in_two_lists(left: list[Widget], right: list[Widget]) -> Widget:
    return scroll(*left, *right) if portrait() else row(scroll(*left), scroll(*right))


def _group(title: Words, *parts: Widget | None) -> Widget:
    air = 8 if short() else 16
    return Panel(heading(title, theme.BODY + 2), *parts, tight=True, gap=air, pad=air + 4)


TEXT_SCALES = (0.8, 0.9, 1.0, 1.15, 1.3, 1.5)


class SettingsScreen(Screen):
    caption = _("Settings")

    def actions(self) -> list[Widget]:
        quiet = partial(small_button, kind="quiet")
        return [quiet(_("This device"), self._device, "device"), quiet(_("About"), self._about, "about")]

    def body(self) -> Widget:
        return _in_two_lists([self._reading(), self._at_the_table()], [self._sensors(), self._data()])

    def _reading(self) -> Widget:
        chosen = self.shell.settings.get("language", "")
        languages: dict[str, Words] = {"": _("System"), **LANGUAGES}
        sizes = {scale: _("{percent}%").format(percent=round(scale * 100)) for scale in TEXT_SCALES}
        nearest = min(TEXT_SCALES, key=lambda scale: abs(scale - look.text_scale))
        return _group(
            _("Language"),
            segments(languages, chosen if chosen in LANGUAGES else "", partial(self._change, "language"), "language"),
            heading(_("Text size"), theme.BODY + 2),
            segments(sizes, nearest, partial(self._change, "text_scale"), "text"),
        )

    def _at_the_table(self) -> Widget:
        audible = Switch(_("Sounds"), not self.shell.settings.get(sounds.MUTE, False), self._switch_sounds, "sounds")
        return _group(_("At the table"), audible, self._switch(_("Reduce motion"), motion.REDUCE))

    def _sensors(self) -> Widget:
        pages, show = (page for plugin in PLUGINS.values() for page in plugin.cover().sensors), plugins.show_sensor
        buttons = (Button(page.text, partial(show, self.shell, page.key), page.key, icon=page.icon) for page in pages)
        return _group(_("Optional sensors"), row(*buttons, height=BUTTON))

    def _data(self) -> Widget:
        warning = Paragraph(_("Uninstalling the app deletes your games, so back up first."), colour=self.palette.muted)
        back_up = partial(files.export, self.shell, _("Back up"), backup.file_name(), backup.make)
        restore = partial(files.open_file, self.shell, _("Restore a backup"), (".zip",), partial(_restore, self.shell))
        both = (
            Button(_("Back up"), back_up, "back_up", icon="save"),
            Button(_("Restore"), restore, "restore", icon="load"),
        )
        return _group(_("Your games, maps and settings"), row(*both, height=BUTTON), warning if on_android() else None)

    def _device(self) -> None:
        """The settings that are rarely changed, and the way to the device check."""
        switches = (
            self._switch(_("Full screen"), FULL_SCREEN, self._apply_full_screen),
            self._switch(_("Show a keyboard for typing names"), OWN_KEYBOARD),
        )
        where = _("Your games are kept in {folder}").format(folder=printable(disk.data_folder()))
        parts = *(() if on_android() else switches), Paragraph(where, theme.SMALL + 1, self.palette.muted)
        check = Button(_("Check this device"), lambda: self.shell.push(DoctorScreen()), "doctor", icon="search")
        self.shell.dialogs.open(Dialog(_("This device"), *parts, buttons=[check, ok_button(_("Done"))]))

    def _switch(self, text: Words, key: str, apply: Action | None = None) -> Switch:
        return Switch(text, self.shell.settings.get(key, False), partial(self._change, key, apply=apply), key)

    def _change(self, key: str, value: object, apply: Action | None = None) -> None:
        """A choice takes effect even if the disk has no room for it."""
        try:
            self.shell.settings.set(key, value)
        finally:
            (apply or self.shell.apply_settings)()

    def _apply_full_screen(self) -> None:
        Window.fullscreen = "auto" if self.shell.settings.get(FULL_SCREEN, False) else False

    def _switch_sounds(self, on: bool) -> None:
        self._change(sounds.MUTE, not on, partial(sounds.play, self.shell.settings, "fall"))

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
        self.shell.dialogs.open(Dialog("Table Companion", *map(Paragraph, texts), buttons=[ok_button()], width=720))
