"""The owner's choices, their data, and what the app is."""

from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.core.language import LANGUAGES
from companion.core.messages import Words, _
from companion.devices.android import on_android
from companion.frontends.kivy import FULL_SCREEN, backup, display, routes, sounds
from companion.frontends.kivy.kit import dialogs, motion, theme
from companion.frontends.kivy.kit.controls import Button, Switch, segments
from companion.frontends.kivy.kit.files import readable
from companion.frontends.kivy.kit.layout import Panel, portrait, row, scroll, short
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph
from companion.frontends.kivy.kit.theme import BUTTON, TARGET, look
from companion.frontends.plugins import PLUGINS
from companion.records import disk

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
            Switch(_("Reduce motion"), motion.stage.reduced, reduce, motion.REDUCE),
        )

    def _sensors(self) -> Widget:
        buttons = [
            Button(page.text, partial(routes.show_sensor, self.shell, page.key), page.key, icon=page.icon)
            for plugin in PLUGINS.values()
            for page in plugin.cover().sensors
        ]
        return self._group(_("Optional sensors"), row(*buttons, height=BUTTON))

    def _data(self) -> Widget:
        warning = Paragraph(_("Uninstalling the app deletes your games, so back up first."), colour=self.palette.muted)
        return self._group(
            _("Your games, maps and settings"),
            row(
                Button(_("Back up"), partial(backup.back_up, self.shell), "back_up", icon="save"),
                Button(_("Restore"), partial(backup.restore, self.shell), "restore", icon="load"),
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
        where = _("Your games are kept in {folder}").format(folder=readable(disk.data_folder()))
        parts.append(Paragraph(where, theme.SMALL + 1, self.palette.muted))
        close = Button(_("Done"), lambda: None, "ok", kind="main")
        check = Button(_("Check this device"), self._check_device, "doctor", icon="search")
        self.shell.dialogs.open(dialogs.Dialog(_("This device"), *parts, buttons=[check, close]))

    def _check_device(self) -> None:
        from companion.frontends.kivy.doctor import DoctorScreen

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
