"""The dock's own screen: on or off, its port, every sensor live, and the guided check."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _
from companion.devices.dock import sensors
from companion.devices.dock.check import GuidedCheck, SensorCheck
from companion.devices.dock.events import Pressed
from companion.devices.dock.link import Link, Status, system_ports
from companion.devices.dock.ports import PortInfo
from companion.devices.dock.sensors import DockSettings, Thresholds
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button, Switch
from companion.frontends.kivy.kit.layout import Panel, Part, detach, live, portrait, row, scroll, sized, split
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph
from companion.frontends.kivy.kit.theme import BUTTON
from companion.frontends.kivy.practice import sample_button
from companion.games.thieves.screens.dock import connection
from companion.games.thieves.screens.dock.gauges import Gauges
from companion.games.thieves.screens.dock.sample import DockSample

_PARTS = (_("1 of 3: the beams"), _("2 of 3: the magnets"), _("3 of 3: falling gems"))
_BEFORE_THE_CHECK = (
    _("Stand it with its button towards the tablet."),
    _("The check turns and flips the box, so do it between games."),
)


class DockScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self.link: Link | None = None
        self.check: GuidedCheck | None = None
        self.gauges = Gauges()
        self._trouble: Words = ""
        self._clock = Clock.schedule_interval(self._poll, connection.POLL_SECONDS)
        try:
            self.settings = sensors.load_settings()
        except Refusal as refusal:
            self.settings, self._trouble = DockSettings(), refusal.reason
        self._reconnect()

    def title(self) -> Words:
        return _("Sensor dock")

    def actions(self) -> list[Widget]:
        return [Part(lambda: self._connected, lambda connected: None if connected else sample_button(self, DockSample))]

    def closed(self) -> None:
        self._clock.cancel()
        self._disconnect()

    def back(self) -> None:
        if self.check is None:
            super().back()
        else:
            self._set_check(None)

    # The link.

    @property
    def _status(self) -> Status | None:
        return self.link.status if self.link else None

    @property
    def _connected(self) -> bool:
        return self._status is not None and self._status.state == "connected"

    def _disconnect(self) -> None:
        if self.link:
            connection.disconnect(self.link)
        self.link = self.gauges.readings = None

    def _reconnect(self) -> None:
        self._disconnect()
        if self.settings.on:
            self.link = connection.connect(self.settings)
            self.link.probing = True

    def _store(self, settings: DockSettings) -> None:
        try:
            sensors.save_settings(settings)
            before, self.settings, self._trouble = self.settings, settings, ""
            if (before.on, before.port) != (settings.on, settings.port):
                self._reconnect()
            self._set_check(None)
        except Refusal:
            self.rebuild()  # a switch that could not be stored goes back
            raise

    def _set_check(self, check: GuidedCheck | None) -> None:
        self.check = check
        if self.link:
            self.link.tune(check.listening if check else self.settings.thresholds)
        self.update()

    def _poll(self, _elapsed: float) -> None:
        link, gauges, step = self.link, self.gauges, self._step
        if link is None:
            return
        if Pressed() in link.take() and step and step.target is None:
            step.begin()
        while link.knocks:
            ms, gauges.knock = link.knocks.popleft()
            if step:
                step.hear(ms, gauges.knock)
        readings = link.readings if self._connected else None
        if readings is not gauges.readings:
            gauges.readings = readings
            gauges.redraw()
            if step and readings:
                step.see(readings)
        self.update()

    @property
    def _step(self) -> SensorCheck | None:
        return self.check.step if self.check else None

    def _summary(self) -> object:
        check, step = self.check, self._step
        return self.settings, self._trouble, self._status, step, step and step.prompt, check and check.findings

    # The screen.

    def body(self) -> Widget:
        detach(self.gauges)
        self.gauges.size_hint, self.gauges.pos_hint = (1, 1), {}
        side = Part(self._summary, self._side)
        return split(sized(live(self.gauges, self._aim), share=1.7 if portrait() else 1.1), side)

    def _aim(self, gauges: Gauges) -> None:
        aim = self.settings.thresholds, self._step.target if self._step else None
        if aim != (gauges.thresholds, gauges.target):
            gauges.thresholds, gauges.target = aim
            gauges.redraw()

    def _side(self, _summary: object) -> Widget:
        if self.check is None:
            return self._settings_panel()
        return self._step_panel(self.check, self._step) if self._step else self._result_panel(self.check)

    def _settings_panel(self) -> Widget:
        settings, status = self.settings, self._status
        about = _("The dock is a stand that you build yourself. It sees which drawer opens, and hears what falls.")
        text = connection.status_text(status) if status else about
        warns = self._trouble or (status and status.advice)
        calibrated = settings.thresholds != Thresholds()
        start = partial(self._set_check, GuidedCheck(settings.thresholds)) if self._connected else None
        reset = partial(self._store, replace(settings, thresholds=Thresholds()))
        port = _("Port: {port}").format(port=settings.port) if settings.port else _("Port: found automatically")
        return Panel(
            Switch(_("Use the dock"), settings.on, lambda on: self._store(replace(settings, on=on)), "dock-on"),
            scroll(
                Paragraph(self._trouble or text, colour=self.palette.warning if warns else None),
                *(Paragraph(tip, colour=self.palette.muted) for tip in (_BEFORE_THE_CHECK if start else ())),
            ),
            Button(port, self._list_ports, "dock-port", icon="search"),
            Button(_("Forget the calibration"), reset, "dock-reset", kind="quiet") if calibrated else None,
            Button(_("Check and calibrate"), start, "dock-start", kind="main", icon="check") if start else None,
        )

    def _step_panel(self, check: GuidedCheck, step: SensorCheck) -> Widget:
        def doing(action: Callable[[], None]) -> Callable[[], None]:
            def do() -> None:
                if check.step is step:  # the dock may have answered under the finger
                    action()
                self.update()

            return do

        if step.target is None:
            main = Button(_("Ready"), doing(step.begin), "dock-ready", kind="main")
        else:
            main = Button(_("Nothing happens"), doing(step.give_up), "dock-nothing")
        lost = None if self._connected or self._status is None else connection.status_text(self._status)
        return Panel(
            Paragraph(_PARTS[check.steps.index(step)], theme.LARGE, self.palette.bright, "display"),
            scroll(Paragraph(lost or step.prompt, theme.HEADLINE - 4, face="bold"), *self._findings(check)),
            row(Button(_("Skip this part"), doing(check.skip), "dock-skip", kind="quiet"), main, height=BUTTON),
        )

    def _result_panel(self, check: GuidedCheck) -> Widget:
        if check.findings:
            heading = _("To put right")
        else:
            heading = _("Everything works") if all(step.done for step in check.steps) else _("No fault found so far")
        thresholds = check.thresholds
        figures = _("Thresholds, out of 100: beam {beam}, magnet {magnet}, gem {gem}.").format(
            beam=round(100 * thresholds.beam), magnet=round(100 * thresholds.magnet), gem=round(100 * thresholds.gem)
        )
        save = partial(self._store, replace(self.settings, thresholds=thresholds))
        return Panel(
            Paragraph(heading, theme.LARGE, self.palette.bright, "display"),
            scroll(*self._findings(check), Paragraph(figures, colour=self.palette.muted)),
            row(
                Button(_("Cancel"), self.back, "dock-cancel", kind="quiet"),
                Button(_("Keep the calibration"), save, "dock-save", kind="main"),
                height=BUTTON,
            ),
        )

    def _findings(self, check: GuidedCheck) -> list[Widget]:
        return [Paragraph(finding, colour=self.palette.warning) for finding in check.findings]

    def _list_ports(self) -> None:
        self.shell.work(lambda: system_ports().list(), self._offer_ports)

    def _offer_ports(self, ports: list[PortInfo]) -> None:
        def use(port: str | None) -> None:
            self._store(replace(self.settings, port=(port or "").strip() or None))

        def option(text: Words, port: str | None) -> Button:
            return Button(text, partial(use, port), f"port:{port or ''}", selected=port == self.settings.port)

        typed = partial(self.shell.dialogs.ask_text, _("The dock’s port"), self.settings.port or "", "COM3", use)
        usb = [port for port in ports if port.vendor is not None]
        self.shell.dialogs.choose(
            _("The dock’s port"),
            [
                option(_("Find it automatically"), None),
                *(option(f"{port.name} · {port.description}", port.name) for port in usb),
                Button(_("Type a port or URL"), typed, "port-typed", icon="edit"),
            ],
        )
