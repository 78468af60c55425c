"""The dock at the Master Thieves table: its chip in the bar, and its events on their way to the match."""

from functools import partial

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.core.messages import _, joined, listed, ngettext
from companion.devices.dock.events import Event, Missed
from companion.devices.dock.sensors import DockSettings, beam_name
from companion.frontends import plugins
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.layout import detach, live, sized
from companion.frontends.kivy.kit.theme import TARGET
from companion.games.thieves import actions
from companion.games.thieves.screens.dock import connection
from companion.games.thieves.screens.draft import DraftScreen


class LiveDock:
    def __init__(self, play: DraftScreen, settings: DockSettings) -> None:
        self._play = play
        self.link = connection.connect(settings)
        self._held: list[Event] = []
        self._was_connected = self._busy = False
        self._chip = Button(_("Dock"), self._explain, "dock", size=theme.SMALL)
        self._clock = Clock.schedule_interval(self._poll, connection.POLL_SECONDS)

    def chip(self) -> Widget:
        detach(self._chip)
        return sized(live(self._chip, self._show_state), width=132, height=TARGET)

    def _show_state(self, chip: Button) -> None:
        state, waiting = self.link.status.state, self._play.view.dock.waiting
        if state != "connected":
            text, icon = (_("Searching") if state == "searching" else _("No dock")), "warning"
        elif waiting:
            text, icon = _("{count} waiting").format(count=waiting), "history"
        else:
            text, icon = (_("Blocked"), "warning") if self.link.stuck else (_("Dock"), "plug")
        chip.set(text=text, icon=icon, kind="quiet" if icon == "plug" else "main")

    def close(self) -> None:
        self._clock.cancel()
        connection.disconnect(self.link)
        self._held.append(Missed("away"))
        self._hand_in()

    def _poll(self, _elapsed: float) -> None:
        connected = self.link.status.state == "connected"
        self._was_connected |= connected
        self._held += self.link.take()
        # Nothing is entered behind a dialog or another screen, where the players may be choosing something else.
        heard = self._play.shell.front is self._play and self._hand_in()
        busy = self.link.busy or bool(self._held) or (self._was_connected and not connected)
        if heard or busy != self._busy:
            self._busy = busy
            self._play.match.observe(actions.DockBusy(busy))
        self._show_state(self._chip)

    def _hand_in(self) -> bool:
        events, self._held = self._held, []
        for event in events:
            self._play.match.observe(event)
        return bool(events)

    def _explain(self) -> None:
        shell = self._play.shell
        sentences = [connection.status_text(self.link.status)]
        if self.link.status.state != "connected":
            sentences.append(_("Play on by tapping. The dock joins in again by itself."))
        elif stuck := sorted(self.link.stuck):
            text = _("Blocked, and left out until clear: {beams}.")
            sentences.append(text.format(beams=listed([beam_name(beam) for beam in stuck])))
        options = [Button(_("Check the dock"), partial(plugins.show_sensor, shell, "dock"), "dock-check", icon="plug")]
        if count := self._play.view.dock.waiting:
            text = ngettext(
                "{count} thing that it saw is waiting for the game to catch up.",
                "{count} things that it saw are waiting for the game to catch up.",
                count,
            )
            sentences.append(text.format(count=count))
            forget = partial(self._play.submit, actions.ForgetWaiting())
            options.append(Button(_("Forget what is waiting"), forget, "dock-forget", icon="trash"))
        shell.dialogs.choose(_("Sensor dock"), options, joined(sentences))
