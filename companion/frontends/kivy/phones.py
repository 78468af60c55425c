"""The tablet's side of the phones: switching them on, each seat's code, who has joined, and what to try."""

import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.drawing import QrCode, qr_picture
from companion.frontends.kivy.kit.layout import Part, catch_up, column, grid, row, short, sized, space
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import TARGET, look
from companion.frontends.kivy.shell import Shell
from companion.frontends.plugins import PLUGINS
from companion.frontends.web import addresses
from companion.frontends.web.server import PhoneServer, SeatLinks, Server
from companion.match.seats import TABLE, Seat
from companion.records import disk

if TYPE_CHECKING:
    from companion.match.match import Match

_LOOK_SECONDS = 1.0  # for a change of network
_REMATCH_SECONDS = 1200  # a game that begins later is another group's
_last_served: WeakKeyDictionary[Shell, tuple[PhoneServer, int]] = WeakKeyDictionary()  # with when it was closed


class Codes:
    """A dialog with a server's codes, which follow the tablet's address while it is open."""

    def __init__(self, shell: Shell, server: Server, taken_back: Action = lambda: None) -> None:
        self._shell, self._server, self._taken_back = shell, server, taken_back
        self._found, self._picked = addresses(shell.phones_host), ""
        self._dialog: Dialog | None = None

    def open(self, title: Words, beside: Widget, code: Widget, *buttons: Button) -> Dialog:
        trouble = Button(_("A phone cannot connect"), self._advise, "trouble", icon="help", height=TARGET)
        content = row(column(beside, trouble, gap=6), code, height=410 if short() else 480, gap=16)
        self._dialog = self._shell.dialogs.open(Dialog(title, content, buttons=buttons, width=940))
        Clock.schedule_interval(lambda _elapsed: self.update(), _LOOK_SECONDS)
        return self._dialog

    def update(self) -> bool:
        """Whether it is still open."""
        if is_open := self._dialog in self._shell.dialogs:
            self._found = addresses(self._shell.phones_host)
            catch_up(self._dialog)
        return is_open

    def link(self, seat: Seat) -> str:
        address = self._picked if self._picked in self._found else next(iter(self._found), "")
        return address and self._server.link(seat, address)

    def code(self, seat: Seat, how: Words) -> Widget:
        if not (link := self.link(seat)):
            return Text(_("This tablet is on no network. Join a Wi-Fi, or switch on a hotspot."))
        typed = sized(Text(link, theme.SMALLEST, look.palette.muted), height=32)
        return column(sized(Text(how), height=28), QrCode(qr_picture(link)), typed, self.take_back(seat), gap=4)

    def take_back(self, seat: Seat) -> Button:
        def take() -> None:
            try:
                self._server.take_back(seat)
            finally:
                self.update()
                self._taken_back()
            self._shell.toast(_("There is a new code, and the old one no longer works."))

        label = _("Take this seat back") if isinstance(self._server, PhoneServer) else _("Make a new code")
        return Button(label, take, "take-back", kind="quiet", height=TARGET)

    def _advise(self) -> None:
        def use(address: str) -> None:
            self._picked = address
            self.update()

        advice = [
            _("Put the phone on the same Wi-Fi as this tablet, and switch off its VPN and its mobile data."),
            _("A guest, hotel or café network often keeps devices apart. Use the main network."),
            _("Or switch on a hotspot on one phone, and let the tablet and the others join it. It needs no internet."),
            _("On a computer, let this app through the firewall, on port {port}.").format(port=self._server.port),
            _("Then choose each of this tablet’s addresses in turn, and scan the code again:"),
        ]
        dialogs, used = self._shell.dialogs, self._picked if self._picked in self._found else "".join(self._found[:1])
        choices = [
            Button(each, dialogs.closing(partial(use, each)), f"address:{each}", selected=each == used)
            for each in self._found
        ]
        listed = grid(choices, min(3, len(choices)), theme.BUTTON) if choices else None
        close = [cancel_button(_("Close"))]
        dialogs.open(Dialog(_("A phone cannot connect"), *map(Paragraph, advice), listed, buttons=close, width=800))


class Phones:
    """Of one match. Nothing listens until somebody opens its dialog, or resumes a game in which they had."""

    def __init__(self, shell: Shell, match: "Match[Any, Any]", changed: Action) -> None:
        self._shell, self._match, self._changed = shell, match, changed
        self.server: PhoneServer | None = None
        self._codes: Codes | None = None
        self._chosen: Seat = TABLE

    def seated(self, seat: Seat) -> bool:
        """Whether a phone has joined there, even if it is asleep now."""
        return self.server is not None and seat in self.server.links.joined

    def resume(self) -> None:
        """Listens again if it did in this game, or in the one whose rematch this is."""
        match, file = self._match, disk.phones_file(self._match.path)
        before, closed = _last_served.pop(self._shell, (None, 0))
        rematch = not file.exists() and 0 <= match.started.timestamp() - closed < _REMATCH_SECONDS
        if before and rematch:
            with suppress(Refusal):  # then the codes are scanned again
                before.pass_on(match)
        if file.exists() and SeatLinks.load(match.path, match.identity).on:
            try:
                if self._switch_on().moved:
                    self._shell.toast(_("The tablet’s port has changed, so each phone must scan its code again."))
                elif rematch:
                    self._shell.toast(_("The phones keep their seats. Take a seat back if it has changed hands."))
            except Refusal as refusal:
                self._shell.toast(refusal.reason)
            self._changed()

    def close(self) -> None:
        if self.server:
            self.server.close()
            _last_served[self._shell] = self.server, int(time.time())
        self.server = self._codes = None

    def open(self, covered: Mapping[Seat, Action] = {}, then: Action = lambda: None) -> None:
        """Switches phones on, and shows the codes. For a `covered` seat there is only the way to its curtain."""
        server = self.server or self._switch_on()
        server.remember(on=True)
        codes = self._codes = self._codes or Codes(self._shell, server, self._changed)
        self._chosen = next((seat for seat in server.seats if not self.seated(seat)), TABLE)
        codes.open(
            _("Play on phones"),
            Part(lambda: (self._chosen, {**server.pages}, server.links), lambda _data: self._seats(server)),
            Part(lambda: (self._chosen, codes.link(self._chosen)), lambda _data: self._code(codes, covered)),
            Button(_("Switch phones off"), partial(self._switch_off, server), "phones-off", kind="quiet"),
            Button(_("Done"), then, "done", kind="main"),
        )
        codes.update()

    def _switch_on(self) -> PhoneServer:
        page = PLUGINS[self._match.game.name].page()
        self.server = PhoneServer(self._match, page, self._shell.soon, self._shell.phones_host, changed=self._update)
        return self.server

    def _switch_off(self, server: PhoneServer) -> None:
        try:
            server.remember(on=False)
        finally:
            self.close()
            self._changed()

    def _update(self) -> None:
        if self._codes:
            self._codes.update()
        self._changed()

    def _choose(self, seat: Seat) -> None:
        self._chosen = seat
        self._update()

    def _seats(self, server: PhoneServer) -> Widget:
        buttons = []
        for seat, name in server.seats.items():
            away, count = _("Asleep or away") if self.seated(seat) else _("Not joined"), server.pages[seat]
            state = ngettext("{count} phone", "{count} phones", count) if count else away
            choose, chosen = partial(self._choose, seat), seat == self._chosen
            buttons.append(Button(name, choose, f"seat:{seat}", detail=state, selected=chosen, height=None))
        return column(grid(buttons, 1 if len(buttons) < 5 else 2, 64, 6), space())

    def _code(self, codes: Codes, covered: Mapping[Seat, Action]) -> Widget:
        if (seat := self._chosen) in covered:
            words = Text(_("Whoever scans this seat’s code sees its secrets, so it shows only behind the curtain."))
            action = self._shell.dialogs.closing(covered[seat])
            uncover = Button(_("Show it behind the curtain"), action, "uncover", kind="main")
            return column(words, uncover, codes.take_back(seat))
        how = _("For a television or a guest: it enters nothing.") if seat == TABLE else _("Scan it with the camera.")
        return codes.code(seat, how)
