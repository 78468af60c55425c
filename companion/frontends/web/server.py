"""Serves phones from a loop on a thread of its own. A match is touched only on the match's thread."""

import asyncio
import hmac
import secrets
import socket
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any, Self

from companion.core import forms
from companion.core.errors import Malformed, Refusal
from companion.core.messages import Words, _
from companion.frontends.web import limits
from companion.frontends.web.listener import Listener, Rejected
from companion.frontends.web.page import Page
from companion.frontends.web.routes import Routes, SentMove, Site
from companion.match.match import Match
from companion.match.seats import TABLE, Choose, Redo, Seat, Undo, Update
from companion.records import disk, reader

_SECRET_BYTES = 16
_MOST_BYTES = 2**16
USUAL_PORT = 8421
_MOVES_REMEMBERED = 512
_HEAD_START = 0.02  # seconds at most


@dataclass(frozen=True)
class SeatLinks:
    """The seats' secrets and the port, kept beside the game so that its pages outlive a restart."""

    game: str  # the match's identity, since another game may come to have the record's name
    on: bool = False  # the tablet listens again when this game is resumed
    port: Annotated[int, forms.between(0, 65535)] = 0
    epoch: int = 0  # counts the server's starts, as versions begin again with each
    secrets: Mapping[Seat, str] = field(default_factory=dict, repr=False)
    joined: tuple[Seat, ...] = ()
    private: tuple[Seat, ...] = ()  # whose secrets have travelled only over TLS

    @classmethod
    def load(cls, record: Path, game: str) -> Self:
        """A damaged file costs only a new scan."""
        with suppress(Malformed):
            kept = forms.read(disk.load_json(disk.phones_file(record), _MOST_BYTES), "phones", cls)
            if kept.game == game and _are_secrets(list(kept.secrets.values())):
                return kept
        return cls(game)

    def save(self, record: Path) -> None:
        disk.save_json(disk.phones_file(record), asdict(self), private=True)

    def for_seats(self, seats: Iterable[Seat], private: Collection[Seat] = ()) -> Self:
        """A private seat never gets a secret that a listener may have."""
        kept = {seat: secret for seat, secret in self.secrets.items() if seat in self.private or seat not in private}
        secrets = {seat: kept.get(seat) or _new_secret() for seat in seats}
        joined = tuple(seat for seat in self.joined if seat in kept)
        return replace(self, secrets=secrets, joined=joined, private=tuple(private))

    def reseated(self, seats: Mapping[Seat, Seat], game: str) -> Self:
        """For the next game, in which the players of each of these seats have another."""
        secrets = {new: self.secrets[old] for old, new in seats.items()}
        joined, private = (tuple(seats[old] for old in each if old in seats) for each in (self.joined, self.private))
        return replace(self, game=game, secrets=secrets, joined=joined, private=private)


def _new_secret() -> str:
    return secrets.token_hex(_SECRET_BYTES)


def _are_secrets(kept: list[str]) -> bool:
    whole = all(len(each) == 2 * _SECRET_BYTES and not each.strip("0123456789abcdef") for each in kept)
    return whole and len(set(kept)) == len(kept)


class Server:
    """It listens from when it is made until `close`. With no `port`, or 0, it takes its last one if that is free.

    Its links are kept beside `record`.
    """

    def __init__(self, record: Path, links: SeatLinks, host: str, port: int | None, usual_port: int) -> None:
        self._record, self.links, self._closed = record, links, False
        self._bound = _bind(host, [port] if port else [links.port or (usual_port if port is None else 0), 0])
        self.port: int = self._bound.getsockname()[1]
        self.moved = bool(links.joined) and self.port != links.port  # so the pages that were open have lost it
        try:
            self._keep(port=self.port, epoch=links.epoch + 1, joined=() if self.moved else links.joined)
        except Refusal:
            self._bound.close()
            raise
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()

    def _serve(self, site: Site) -> None:
        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(Listener(site.answer).serve(self._bound, self._stop))

        self._thread = threading.Thread(target=run, name="phones", daemon=True)
        self._thread.start()

    def link(self, seat: Seat, address: str) -> str:
        """A private seat's leads to the page before the warning, and has its secret after "#"."""
        path = "#" * (seat in self.links.private) + self.links.secrets[seat]
        return f"http://{f'[{address}]' if ':' in address else address}:{self.port}/{path}"

    def take_back(self, seat: Seat) -> None:
        """Its link leads nowhere from now on."""
        joined = tuple(each for each in self.links.joined if each != seat)
        self._keep(secrets={**self.links.secrets, seat: _new_secret()}, joined=joined)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()

    def seat_of(self, secret: str, secure: bool = True) -> Seat | None:
        """Takes as long whichever seat it is, and however much of it is right. A private seat needs TLS."""
        given, links = secret.encode(errors="replace"), self.links
        found = [seat for seat, each in links.secrets.items() if hmac.compare_digest(each.encode(), given)]
        return next((seat for seat in found if secure or seat not in links.private), None)

    def _keep(self, **changes: Any) -> None:
        self.links = replace(self.links, **changes)
        self.links.save(self._record)


class PhoneServer(Server):
    """Serves one match. Use it on the match's thread, to which `soon` hands work.

    `changed` hears of phones that come and go.
    """

    def __init__(
        self,
        match: Match[Any, Any],
        page: Page[Any],
        soon: Callable[[Callable[[], object]], object],
        host: str,
        port: int | None = None,
        changed: Callable[[], object] = lambda: None,
    ) -> None:
        self._match, self._page, self._soon, self._changed = match, page, soon, changed
        self.seats: dict[Seat, Words] = {**match.seat_names, TABLE: _("The table")}
        self.pages = dict.fromkeys(self.seats, 0)  # how many are open at each seat
        self._made: dict[tuple[Seat, str], int] = {}  # the latest moves by their names, with the version after each
        private = [seat for seat in self.seats if not page.is_public(seat)]
        links = SeatLinks.load(match.path, match.identity).for_seats(self.seats, private)
        super().__init__(match.path, links, host, port, USUAL_PORT)
        self._routes = Routes(
            match,
            page,
            self.seats,
            self.links.epoch,
            self.seat_of,
            self._submit,
            self._tell_of_pages,
            self._public_links,
        )
        self._unwatch = [match.watch(seat, self._publish, first=True) for seat in self.seats]
        self._serve(self._routes)

    def take_back(self, seat: Seat) -> None:
        try:
            super().take_back(seat)
        finally:
            self._loop.call_soon_threadsafe(self._routes.end_streams, seat)

    def remember(self, on: bool) -> None:
        """Whether the tablet is to listen again when this game is resumed."""
        self._keep(on=on, joined=self.links.joined if on else ())

    def pass_on(self, match: Match[Any, Any]) -> None:
        """Once this game is over and closed, moves to the next one the links of those who play in that too."""

        def players(of: Match[Any, Any]) -> dict[str, Seat]:
            return {self._page.players(of.view(seat).game, seat): seat for seat in of.seat_names}

        ended = reader.read(self._record).replay()
        if match.game is not self._match.game or not ended.rules.summary(ended.state).over:
            return
        before, after = players(self._match), players(match)
        seats = {TABLE: TABLE} | {seat: after[who] for who, seat in before.items() if who in after}
        if not seats.keys().isdisjoint(self.links.joined):
            with disk.saving(self._record):
                disk.remove(disk.phones_file(self._record))
            self.links.reseated(seats, match.identity).save(match.path)

    def close(self) -> None:
        while self._unwatch:
            self._unwatch.pop()()
        super().close()
        self._routes.slow_work.shutdown(wait=False, cancel_futures=True)

    def _publish(self, update: Update[Any]) -> None:
        """It waits for the view to go. Else, while the tablet rebuilds its screen, the server's thread would have to
        win Python's lock back after the write to each phone, at 5 ms a time."""
        gone = threading.Event()
        self._loop.call_soon_threadsafe(self._routes.publish, update.after)
        if self.pages[update.after.seat]:
            self._loop.call_soon_threadsafe(gone.set)
            gone.wait(_HEAD_START)

    def _count_pages(self, seat: Seat, secret: str, count: int) -> None:
        if self._closed:
            return
        more, self.pages[seat] = count > self.pages[seat], count
        if more and seat not in self.links.joined and self.seat_of(secret):
            with suppress(Refusal):  # the page joins again by itself after a restart
                self._keep(joined=(*self.links.joined, seat))
        self._changed()

    def _play(self, secret: str, sent: SentMove) -> int:
        """Gives the seat's version after the move."""
        if self._closed:
            raise Rejected(HTTPStatus.SERVICE_UNAVAILABLE)
        if (seat := self.seat_of(secret)) is None:
            raise Rejected(HTTPStatus.NOT_FOUND)
        if (seat, sent.name) not in self._made:
            version = sent.version if sent.epoch == self.links.epoch else 0  # which no view has
            view = self._match.view(seat, version).game
            match sent.move:
                case {"choose": str(key)}:
                    move: object = Choose(key)
                case {"do": "undo" | "redo" as do}:
                    move = Undo() if do == "undo" else Redo()
                case _:
                    move = self._page.move(view, sent.move)
            self._match.submit(seat, move, version)
            self._made[seat, sent.name] = self._match.view(seat).version
            if len(self._made) > _MOVES_REMEMBERED:
                del self._made[next(iter(self._made))]
        return self._made[seat, sent.name]

    # On the server's thread.

    def _public_links(self, address: str) -> list[tuple[Words, str]]:
        public = (seat for seat in self._match.seat_names if seat not in self.links.private)
        return [(self.seats[seat], self.link(seat, address)) for seat in public]

    def _tell_of_pages(self, seat: Seat, count: int) -> None:
        self._soon(partial(self._count_pages, seat, self.links.secrets[seat], count))

    async def _submit(self, secret: str, sent: SentMove) -> int:
        """A move that has waited too long, as while the app is in the background, is never played."""
        outcome: Future[int] = Future()

        def play() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(self._play(secret, sent))
                except Exception as error:
                    outcome.set_exception(error)

        self._soon(play)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(outcome), limits.MATCH_TIME)
        except TimeoutError:
            raise Rejected(HTTPStatus.SERVICE_UNAVAILABLE) from None
        finally:
            outcome.cancel()


def _bind(host: str, ports: list[int]) -> socket.socket:
    """On the first of the ports that can be had."""
    for port in ports:
        try:
            return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, TypeError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (")[0]
    words = _("The app cannot listen on {address}, port {port}: {cause}.")
    raise Refusal(words.format(address=host, port=ports[0], cause=cause))
