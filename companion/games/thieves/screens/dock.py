"""The dock on the screens: its own page with the guided check, its sample, and its chip at the table."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _, joined, listed, ngettext
from companion.devices.dock import sensors
from companion.devices.dock.check import GuidedCheck, SensorCheck
from companion.devices.dock.events import Missed, Pressed
from companion.devices.dock.link import Link, Status, system_ports
from companion.devices.dock.ports import PortInfo
from companion.devices.dock.protocol import Knock, Readings
from companion.devices.dock.sensors import BEAMS, CORNERS, PLACE_NAMES, Beam, DockSettings, Thresholds, beam_name
from companion.frontends import plugins
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button, Kind, Switch
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.layout import (
    Panel,
    Part,
    centred,
    live,
    only_if,
    portrait,
    reused,
    row,
    scroll,
    sized,
    split,
)
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, draw_text, heading
from companion.frontends.kivy.kit.theme import BUTTON, CLEAR, WHITE, faded, mixed
from companion.frontends.kivy.practice import sample_button
from companion.games.thieves import actions
from companion.games.thieves.practice import dock_sample
from companion.games.thieves.screens.choices import OfferScreen
from companion.games.thieves.screens.practice import SensorSample

_OUTWARD = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
# From the middle, where the edge of the drawing is 1.
_PLINTH, _BEAM = 0.44, 0.145
_PIEZO_ROW = 32  # dp
_POLL_SECONDS, _TICK_SECONDS = 0.04, 0.5
_CLOSING_SECONDS = 0.3  # the next screen may want the same port
_BUTTON_CHOICES = ("wave-on", "later")  # the dock's button makes the first of these that is offered


def connect(settings: DockSettings) -> Link:
    link = Link(settings.port, settings.thresholds)
    link.start()
    return link


def _status_text(status: Status) -> Words:
    if status.state == "connected":
        return _("The dock is connected on {port}.").format(port=status.port)
    return status.advice or _("Looking for the dock…")


class Gauges(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self.readings: Readings | None = None
        self.knock = Knock(0, 0)  # the latest
        self.thresholds = Thresholds()
        self.target: Beam | str | None = None

    @property
    def _reach(self) -> float:
        return float(min(self.width, self.height - dp(2 * _PIEZO_ROW + 12)) / 2)

    def _place(self, x: float, y: float, width: float, height: float) -> Box:
        reach, middle = self._reach, self.center_y + dp(_PIEZO_ROW + 6)
        return self.center_x + (x - width / 2) * reach, middle + (y - height / 2) * reach, width * reach, height * reach

    def draw(self) -> None:
        palette = self.palette
        draw_plate(self._place(0, 0, 2, 2), faded(palette.panel, 0.86), faded(palette.edge, 0.55))
        draw_plate(self._place(0, 0, 2 * _PLINTH, 2 * _PLINTH), palette.ground, palette.edge, 6)
        draw_text(_("Hall sensors"), self._place(0, 0, 0.8, 0.16), theme.SMALL, palette.muted)
        draw_text(PLACE_NAMES["north"], self._place(0, 0.94, 1, 0.11), theme.SMALL, palette.muted)
        draw_text(_("south: the button’s side"), self._place(0, -0.94, 1.9, 0.11), theme.SMALL, palette.muted)
        for beam in BEAMS:
            self._draw_beam(beam)
        for corner in CORNERS:
            self._draw_hall(corner)
        self._draw_piezo("tray", _("Tray"), self.knock.tray, 1)
        self._draw_piezo("base", _("Base"), self.knock.base, 0)

    def _draw_beam(self, beam: Beam) -> None:
        across, up = _OUTWARD[beam.side]
        out, length, thickness = _PLINTH + _BEAM * (beam.level - 0.4), 2 * _PLINTH, _BEAM * 0.86
        place = self._place(across * out, up * out, *((length, thickness) if up else (thickness, length)))
        signal = self.readings.signals[BEAMS.index(beam)] if self.readings else None
        blocked = signal is not None and signal < self.thresholds.beam
        self._draw_bar(place, signal or 0, beam == self.target, upright=not up)
        along = (0.36, 0) if up else (0, -0.36)
        level = self._place(across * out - along[0], up * out - along[1], thickness, thickness)
        draw_text(str(beam.level), level, theme.SMALL, self.palette.bright, "bold")
        x, y, width, height = figure = self._place(across * out, up * out, _BEAM, thickness)
        if blocked:
            draw_icon("close", x + width / 2, y + height / 2, height * 0.8, self.palette.warning)
        elif signal is not None:
            draw_text(str(round(signal * 100)), figure, theme.SMALL, face="bold")

    def _draw_hall(self, corner: str) -> None:
        north_south, east_west = corner.split("-")
        place = self._place(_OUTWARD[east_west][0] * 0.26, _OUTWARD[north_south][1] * 0.26, 0.29, 0.29)
        magnet = self.thresholds.find_magnet(self.readings.halls) if self.readings else None
        found = magnet is not None and magnet.corner == corner
        draw_plate(place, self.palette.accent if found else self.palette.raised, self.palette.edge, 60)
        if self.readings:
            index = CORNERS.index(corner)
            pull = round(100 * (self.readings.halls[index] - self.thresholds.hall_rest[index]))
            ink = self.palette.on_accent if found else self.palette.text
            draw_text(f"{pull:+d}" if pull else "0", place, theme.BODY, ink, "bold")
        if corner == self.target:
            draw_plate(inset(place, -dp(3)), CLEAR, WHITE, 60, line=3)

    def _draw_piezo(self, piezo: str, name: Words, peak: float, row: int) -> None:
        x, y, width, _height = self._place(0, 0, 2, 2)
        y, height = y - dp(_PIEZO_ROW + 6) * (2 - row), dp(_PIEZO_ROW)
        draw_text(name, (x, y, dp(84), height), theme.BODY, align="left")
        bar = (x + dp(90), y, width - dp(90), height)
        self._draw_bar(bar, peak, piezo == self.target, upright=False)
        if self.readings:
            draw_text(str(round(peak * 100)), bar, theme.SMALL, face="bold")

    def _draw_bar(self, place: Box, share: float, wanted: bool, upright: bool) -> None:
        x, y, width, height = place
        draw_plate(place, self.palette.ground, faded(self.palette.edge, 0.7), 4)
        filled = (x, y, width, height * share) if upright else (x, y, width * share, height)
        if min(filled[2:]) >= dp(6):
            draw_plate(inset(filled, 1), mixed(self.palette.raised, WHITE, 0.1), radius=3)
        if wanted:
            draw_plate(inset(place, -dp(2)), CLEAR, WHITE, 5, line=3)


_PARTS = (_("1 of 3: the beams"), _("2 of 3: the magnets"), _("3 of 3: falling gems"))
_BEFORE_THE_CHECK = (
    _("Stand it with its button towards the tablet."),
    _("The check turns and flips the box, so do it between games."),
)


class DockScreen(Screen):
    caption = _("Sensor dock")

    def __init__(self) -> None:
        super().__init__()
        self.link: Link | None = None
        self.check: GuidedCheck | None = None
        self.gauges = Gauges()
        self._trouble: Words = ""
        self._clock = Clock.schedule_interval(self._poll, _POLL_SECONDS)
        try:
            self.settings = sensors.load_settings()
        except Refusal as refusal:
            self.settings, self._trouble = DockSettings(), refusal.reason
        self._reconnect(self.settings)

    def actions(self) -> list[Widget]:
        sample = partial(SensorSample, _("A sample: no real dock is in use"), dock_sample)
        return [only_if(lambda: not self._connected, lambda: sample_button(self, sample))]

    def closed(self) -> None:
        self._clock.cancel()
        self._reconnect(None)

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

    def _reconnect(self, settings: DockSettings | None) -> None:
        """Closes the link, and opens a new one if the dock is switched on."""
        if self.link:
            self.link.probing = False
            self.link.stop(_CLOSING_SECONDS)
        self.link = self.gauges.readings = None
        if settings and settings.on:
            self.link = connect(settings)
            self.link.probing = True

    def _store(self, **changes: Any) -> None:
        settings = replace(self.settings, **changes)
        with suppress(Refusal):  # another copy of the app may have changed the rest
            settings = replace(sensors.load_settings(), **changes)
        try:
            sensors.save_settings(settings)
            before, self.settings, self._trouble = self.settings, settings, ""
            if (before.on, before.port) != (settings.on, settings.port):
                self._reconnect(settings)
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
        return Part(lambda: self._connected or self.check is not None, self._with_gauges)

    def _with_gauges(self, sensing: bool) -> Widget:
        side = Part(self._summary, self._side)
        if not sensing:
            return centred(side, 640, 420)
        return split(sized(live(reused(self.gauges), self._aim), share=1.7 if portrait() else 1.1), side)

    def _aim(self, gauges: Gauges) -> None:
        gauges.restyle(thresholds=self.settings.thresholds, target=self._step.target if self._step else None)

    def _side(self, _summary: object) -> Widget:
        if self.check is None:
            return self._settings_panel()
        return self._step_panel(self.check, self._step) if self._step else self._result_panel(self.check)

    def _settings_panel(self) -> Widget:
        settings, status = self.settings, self._status
        about = _("The dock is a stand that you build yourself. It sees which drawer opens, and hears what falls.")
        text = _status_text(status) if status else about
        warns = self._trouble or (status and status.advice)
        calibrated = settings.thresholds != Thresholds()
        start = partial(self._set_check, GuidedCheck(settings.thresholds)) if self._connected else None
        reset = partial(self._store, thresholds=Thresholds())
        list_ports = partial(self.shell.work, lambda: system_ports().list(), self._offer_ports)
        port = _("Port: {port}").format(port=settings.port) if settings.port else _("Port: found automatically")
        return Panel(
            Switch(_("Use the dock"), settings.on, lambda on: self._store(on=on), "dock-on"),
            scroll(
                Paragraph(self._trouble or text, colour=self.palette.warning if warns else None),
                *(Paragraph(tip, colour=self.palette.muted) for tip in (_BEFORE_THE_CHECK if start else ())),
            ),
            Button(port, list_ports, "dock-port", icon="search"),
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
        lost = None if self._connected or self._status is None else _status_text(self._status)
        return Panel(
            heading(_PARTS[check.steps.index(step)]),
            scroll(Paragraph(lost or step.prompt, theme.HEADLINE - 4, face="bold"), *self._findings(check)),
            row(Button(_("Skip this part"), doing(check.skip), "dock-skip", kind="quiet"), main, height=BUTTON),
        )

    def _result_panel(self, check: GuidedCheck) -> Widget:
        well = _("Everything works") if all(step.done for step in check.steps) else _("No fault found so far")
        thresholds = check.thresholds
        figures = _("Thresholds, out of 100: beam {beam}, magnet {magnet}, gem {gem}.").format(
            beam=round(100 * thresholds.beam), magnet=round(100 * thresholds.magnet), gem=round(100 * thresholds.gem)
        )
        save = partial(self._store, thresholds=thresholds)
        cancel = Button(_("Cancel"), self.back, "dock-cancel", kind="quiet")
        return Panel(
            heading(_("To put right") if check.findings else well),
            scroll(*self._findings(check), Paragraph(figures, colour=self.palette.muted)),
            row(cancel, Button(_("Keep the calibration"), save, "dock-save", kind="main"), height=BUTTON),
        )

    def _findings(self, check: GuidedCheck) -> list[Widget]:
        return [Paragraph(finding, colour=self.palette.warning) for finding in check.findings]

    def _offer_ports(self, ports: list[PortInfo]) -> None:
        def use(port: str | None) -> None:
            self._store(port=(port or "").strip() or None)

        def option(text: Words, port: str | None) -> Button:
            return Button(text, partial(use, port), f"port:{port or ''}", selected=port == self.settings.port)

        typed = partial(self.shell.dialogs.ask_text, _("The dock’s port"), self.settings.port or "", "COM3", use)
        usb = (option(f"{port.name} · {port.description}", port.name) for port in ports if port.vendor is not None)
        other = Button(_("Type a port or URL"), typed, "port-typed", icon="edit")
        self.shell.dialogs.choose(_("The dock’s port"), [option(_("Find it automatically"), None), *usb, other])


class LiveDock:
    """Hands the dock's events to the match of the `play` screen."""

    def __init__(self, play: OfferScreen, settings: DockSettings) -> None:
        self._play, self.link = play, connect(settings)
        self._was_connected, self._ticked, self._shown = False, 0.0, self.chip()
        self._clock = Clock.schedule_interval(self._poll, _POLL_SECONDS)

    def chip(self) -> tuple[Words, str, Kind]:
        state, seen = self.link.status.state, self._play.view.sensors
        if state != "connected":
            return _("Searching") if state == "searching" else _("No dock"), "warning", "main"
        if seen.waiting and not seen.watching:
            return _("{count} waiting").format(count=seen.waiting), "history", "main"
        return (_("Blocked"), "warning", "main") if self.link.stuck else (_("Dock"), "plug", "quiet")

    def close(self) -> None:
        self._clock.cancel()
        self.link.stop(_CLOSING_SECONDS)
        for event in (*self.link.take(), Missed("away")):
            self._play.match.observe(event)

    def _poll(self, _elapsed: float) -> None:
        connected, play = self.link.status.state == "connected", self._play
        if play.view.sensors.watching is False and time.monotonic() - self._ticked > _TICK_SECONDS:
            self._ticked = time.monotonic()  # with no pictures, nothing else tells the match the time
            play.match.observe(actions.NoSight(self._ticked))
        for event in (*self.link.take(), *[Missed("away")] * (self._was_connected and not connected)):
            play.match.observe(event)
            if isinstance(event, Pressed) and (key := next(filter(play.offer.move_of, _BUTTON_CHOICES), None)):
                play.shell.attempt(partial(play.choose, key))  # a refusal must not lose the events after it
        self._was_connected = connected
        if self.chip() != self._shown:
            self._shown = self.chip()
            play.update()

    def menu(self) -> None:
        shell = self._play.shell
        sentences = [_status_text(self.link.status)]
        if self.link.status.state != "connected":
            sentences.append(_("Play on by tapping. The dock joins in again by itself."))
        elif stuck := sorted(self.link.stuck):
            text = _("Blocked, and left out until clear: {beams}.")
            sentences.append(text.format(beams=listed([beam_name(beam) for beam in stuck])))
        options = [Button(_("Check the dock"), partial(plugins.show_sensor, shell, "dock"), "dock-check", icon="plug")]
        if count := self._play.view.sensors.waiting:
            text = ngettext(
                "{count} thing that it saw is waiting for the game to catch up.",
                "{count} things that it saw are waiting for the game to catch up.",
                count,
            )
            sentences.append(text)
            forget = partial(self._play.submit, actions.ForgetWaiting())
            options.append(Button(_("Forget what is waiting"), forget, "dock-forget", icon="trash"))
        shell.dialogs.choose(_("Sensor dock"), options, joined(sentences))
