"""The open pages, each of which gets its seat's whole view as a server-sent event whenever that changes."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from companion.core.errors import as_refusal
from companion.core.language import Language
from companion.core.letters import kept_in_order
from companion.core.messages import Words, _
from companion.frontends.web import limits
from companion.frontends.web.listener import Rejected, Request, Response
from companion.frontends.web.page import Json, Page, button
from companion.match.seats import CANCEL, TABLE, Choice, Seat, SeatView


def worded(data: Json, language: Language) -> str:
    return json.dumps(data, default=lambda words: kept_in_order(language.say(words)), separators=(",", ":"))


@dataclass(eq=False)
class Stream:
    seat: Seat
    name: str  # that its page made up
    language: Language
    request: Request
    sent: int = 0
    heard: float = field(default_factory=time.monotonic)


class Streams:
    """It lives on the server's loop. `counted` hears how many pages a seat has."""

    def __init__(
        self,
        page: Page[Any],
        names: Mapping[Seat, Words],
        views: dict[Seat, SeatView[Any]],
        epoch: int,
        counted: Callable[[Seat, int], object],
    ) -> None:
        self.views = views
        self._page, self._names, self._epoch, self._counted = page, names, epoch, counted
        self._open: dict[Seat, list[Stream]] = {seat: [] for seat in views}

    def publish(self, seen: SeatView[Any]) -> None:
        self.views[seen.seat] = seen
        self._send(seen, self._open[seen.seat])

    def find(self, seat: Seat, name: str) -> Stream | None:
        return next((stream for stream in self._open[seat] if stream.name == name), None)

    def end_all(self, seat: Seat) -> None:
        for stream in [*self._open[seat]]:
            self._end(stream)

    async def follow(self, stream: Stream) -> None:
        """Until the page closes or falls silent."""
        if earlier := self.find(stream.seat, stream.name):
            self._end(earlier)
        if len(self._open[stream.seat]) >= limits.PAGES_AT_A_SEAT:
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS)
        self._open[stream.seat].append(stream)
        try:
            self._counted(stream.seat, len(self._open[stream.seat]))
            stream.request.respond(Response(b"", "text/event-stream"), more=True)
            self._send(self.views[stream.seat], [stream])
            while (left := stream.heard + limits.SILENT_TIME - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(stream.request.reader.read(1), left)
                    break
        except OSError:
            pass
        finally:
            self._end(stream)

    def _end(self, stream: Stream) -> None:
        stream.request.writer.transport.abort()
        if stream in (others := self._open[stream.seat]):
            others.remove(stream)
            self._counted(stream.seat, len(others))

    def _send(self, seen: SeatView[Any], streams: list[Stream]) -> None:
        """It never waits: a phone that falls too far behind is cut off, and gets the whole view when it is back."""
        if not streams:
            return
        try:
            shown = self._show(seen)
            texts = {language: worded(shown, language) for language in {stream.language for stream in streams}}
        except Exception as error:
            as_refusal(error)  # logs it. The page must not look up to date.
            texts = {}
        for stream in [*streams]:
            transport = stream.request.writer.transport
            if not texts or transport.is_closing() or transport.get_write_buffer_size() > limits.UNSENT_BYTES:
                self._end(stream)
            else:
                stream.request.write(f"id: {self._epoch}\ndata: {texts[stream.language]}\n\n".encode())
                stream.sent += 1

    def _show(self, seen: SeatView[Any]) -> Json:
        acts, exchange, question = seen.seat != TABLE, seen.exchange, seen.exchange.question
        choices = _buttons(exchange.choices) if acts else []
        shown: Json = {"caption": "", "headline": exchange.prompt, "turn": any(each["move"] for each in choices)}
        shown |= self._page.show(seen) | {
            "seat": self._names[seen.seat],
            "version": seen.version,
            "undo": seen.undo if acts else None,
            "redo": _("Redo: {step}").format(step=seen.redo) if acts and seen.redo else None,
            "exchange": {"preview": exchange.preview, "warnings": exchange.warnings, "choices": choices},
        }
        if question:
            answers = _buttons(question.choices) if acts else []
            shown["question"] = {"title": question.title, "text": question.text, "choices": answers}
            shown["turn"] = any(each["key"] != CANCEL for each in answers)
        return shown


def _buttons(choices: Iterable[Choice]) -> list[Json]:
    """A page is not told a choice's move."""
    return [
        button(key, label, None if move is None else {"choose": key}, main=main, selected=selected or None)
        for key, label, move, main, selected in choices
    ]
