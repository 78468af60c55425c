"""What a phone can ask for: static files, the page before the warning, and under a secret its views and moves."""

import asyncio
import html
import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from http import HTTPStatus
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from companion.core import fields, forms
from companion.core.errors import Illegal, Malformed, NotSaved, Refusal, Stale, as_refusal
from companion.core.fields import Line
from companion.core.language import LANGUAGES, Language
from companion.core.letters import kept_in_order
from companion.core.messages import Words, _
from companion.frontends.web import limits
from companion.frontends.web.listener import Rejected, Request, Response
from companion.frontends.web.page import Json, Page, button
from companion.match.match import NOT_OFFERED, Match
from companion.match.seats import CANCEL, TABLE, Choice, Seat, SeatView
from companion.records import text

_STATIC = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".ttf": "font/ttf", ".png": "image/png", ".jpg": "image/jpeg"}
_KEPT = "max-age=86400"
_KIVYS = Path(__file__).parent.parent / "kivy"
_STATUS = {
    Malformed: HTTPStatus.BAD_REQUEST,
    Stale: HTTPStatus.CONFLICT,
    Illegal: HTTPStatus.UNPROCESSABLE_ENTITY,
    NotSaved: HTTPStatus.INSUFFICIENT_STORAGE,
}
_LONGEST_REASON = 300
_APP = "Table Companion"
_WORDS = {
    "connecting": _("Connecting…"),
    "lost": _("No link to the tablet. Trying again…"),
    "gone": _("This link no longer has a seat. Scan the code on the tablet again."),
}
_TOO_OLD = _("This browser is too old for this page. It needs iOS 15.4 or Chrome 92. Update it, or use the tablet.")
_WARNING = {
    "h1": [_("Your browser will warn you once")],
    "p": [
        _(
            "This link is encrypted, so that nobody listening on the Wi-Fi can read it. "
            "The tablet made its own certificate, which your browser does not know."
        )
    ],
    "li": [
        _("On an iPhone, tap “Show Details”, “visit this website” and “Visit Website”."),
        _("On Android, tap “Advanced” and “Proceed”."),
    ],
}
_PADDED_TO = 4096  # bytes
_SEAT_WORDS = {
    "unsent": _("The tablet did not answer. Look whether that was played before you try again."),
    "sending": _("Sending…"),
    "turn": _("Your turn"),
    "menu": _("Menu"),
    "undo": _("Undo"),
    "undone": _("Undone: {step}"),
    "close": _("Close"),
    "cancel": _("Cancel"),
    "language": _("Language"),
    "rules": _("Rules"),
}


def worded(data: Json, language: Language) -> str:
    return json.dumps(data, default=lambda words: kept_in_order(language.say(words)), separators=(",", ":"))


class Site(ABC):
    """What both servers answer, on the server's thread. `seat_of` takes a secret, and whether it came over TLS."""

    def __init__(self, seat_of: Callable[[str, bool], Seat | None], folders: Iterable[Path] = ()) -> None:
        self._find_seat, self._languages = seat_of, cache(Language)
        folders = _KIVYS / "fonts", _KIVYS / "pictures", _KIVYS / "pictures" / "cards", _STATIC, *folders
        self._files = {path.name: path for folder in folders for path in folder.iterdir() if path.suffix in _TYPES}

    async def answer(self, request: Request) -> Response | None:
        """No error but Rejected leaves it: asyncio would print its text, which could hold a secret."""
        secret, _slash, path = request.path[1:].partition("/")
        try:
            if secret == "static":
                return self._static(path)
            if (seat := self._find_seat(secret, request.secure)) is None:
                return self._without_a_seat(request)
            answer = await self._route(request, seat, secret, path)
            if isinstance(answer, dict):
                return Response(worded(answer, self._language(request)).encode(), "application/json")
            return answer
        except Rejected:
            raise
        except Exception as error:
            usual = HTTPStatus.BAD_REQUEST if isinstance(error, Refusal) else HTTPStatus.INTERNAL_SERVER_ERROR
            status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), usual)
            reason = self._language(request).say(as_refusal(error).reason)[:_LONGEST_REASON]
            return Response(reason.encode(errors="replace"), status=status)

    @abstractmethod
    async def _route(self, request: Request, seat: Seat, secret: str, path: str) -> Response | Json | None:
        """For a `path` under a seat's secret. Gives None if it has responded by itself."""

    def _language(self, request: Request) -> Language:
        """The one that was chosen on the page, or else the first of the phone's own that we speak."""
        wanted = f"{request.query.get('lang', '')},{request.headers.get('accept-language', '')}".lower()
        codes = re.findall(r"(?:^|,)\s*([a-z]+)", wanted)
        return self._languages(next((code for code in codes if code in LANGUAGES), "en"))

    def _static(self, name: str) -> Response:
        """None of these holds anything of a game, and a request only ever picks from their list."""
        if (path := self._files.get(name)) is None:
            raise Rejected(HTTPStatus.NOT_FOUND)
        kept = "no-store" if path.suffix in (".js", ".css") else _KEPT
        return Response(path.read_bytes(), _TYPES[path.suffix], cache=kept)

    def _without_a_seat(self, request: Request) -> Response:
        def element(tag: str, words: Words, attributes: str = "") -> str:
            return f"<{tag}{attributes}>{html.escape(self._language(request).say(words))}</{tag}>"

        if request.path != "/" or request.secure:
            gone = self._document(request, element("p", _WORDS["gone"], ' class="gone"'))
            return gone._replace(status=HTTPStatus.NOT_FOUND)
        told = "".join(element(tag, words) for tag, texts in _WARNING.items() for words in texts)
        onward = element("a", _("Go on"), ' id="onward"')
        return self._document(request, f'<main class="warning-ahead">{told}{onward}</main>')

    def _script_page(self, request: Request, name: str, title: Words, words: Json, **given: object) -> Response:
        """The static file of that name, with what its script is given."""
        return self._document(request, (_STATIC / name).read_text("utf-8"), title, {"words": _WORDS | words, **given})

    def _document(self, request: Request, body: str, title: Words = _APP, given: Json | None = None) -> Response:
        language = self._language(request)
        texts = {"language": language.code, "title": title, "old": _TOO_OLD, "given": worded(given or {}, language)}
        blanks = {key: html.escape(language.say(words)) for key, words in texts.items()}
        page = (_STATIC / "index.html").read_text("utf-8").format(body=body, **blanks)
        return Response(page.encode(), "text/html; charset=utf-8")


@dataclass(frozen=True)
class SentMove:
    """A move, with the view that it was made on and a name by which it is known if it comes again."""

    STRICT = True

    epoch: int
    version: int
    name: Annotated[str, fields.name]
    move: Annotated[Line, fields.mapping]


@dataclass(eq=False)
class EventStream:
    seat: Seat
    language: Language
    request: Request
    sent: int = 0
    heard: float = field(default_factory=time.monotonic)


class Routes(Site):
    """`submit` takes a secret and a move, and gives the seat's version after it.

    `counted` hears how many pages a seat has open.
    `public_links` gives those of the seats that anybody may take, by the seats' names, for an address.
    """

    def __init__(
        self,
        match: Match[Any, Any],
        page: Page[Any],
        names: Mapping[Seat, Words],
        epoch: int,
        seat_of: Callable[[str, bool], Seat | None],
        submit: Callable[[str, SentMove], Awaitable[int]],
        counted: Callable[[Seat, int], object],
        public_links: Callable[[str], list[tuple[Words, str]]],
    ) -> None:
        super().__init__(seat_of, [match.game.folder / "page"])
        self._title, self._page, self._names, self._epoch = match.game.title, page, names, epoch
        self._submit, self._counted, self._public_links = submit, counted, public_links
        self._seen = {seat: match.view(seat) for seat in names}
        self._streams: dict[Seat, list[EventStream]] = {seat: [] for seat in names}
        self._readings: dict[Seat, Awaitable[Json]] = {}  # of each one's latest photo
        self._sending_photos: set[Seat] = set()
        self.slow_work = ThreadPoolExecutor(1)

    async def _route(self, request: Request, seat: Seat, secret: str, path: str) -> Response | Json | None:
        if (request.method == "POST") != (path in ("move", "photo")):
            raise Rejected(HTTPStatus.METHOD_NOT_ALLOWED)
        if request.method == "POST" and seat == TABLE:
            raise Rejected(HTTPStatus.FORBIDDEN)
        match path.split("/"):
            case [""]:
                given = {"languages": LANGUAGES, "photoBytes": limits.PHOTO_BYTES, "rules": self._page.rules}
                words = {**_SEAT_WORDS, **self._page.words}
                return self._script_page(request, "seat.html", self._title, words, **given)
            case ["views"]:
                return await self._views(request, seat)
            case ["codes"] if seat == TABLE:
                links = self._public_links(request.writer.get_extra_info("sockname")[0])
                return {"codes": [(name, await self._slowly(partial(_code, link))) for name, link in links]}
            case ["reading"] if seat in self._readings:
                return await self._readings[seat]
            case ["pictures", name]:
                if picture := await self._slowly(partial(self._page.picture, self._seen[seat].game, name)):
                    return Response(picture, _TYPES[".jpg"])
            case ["alive"]:
                return await self._alive(request, seat)
            case ["move"]:
                body = await request.read_body("application/json", limits.MOVE_BYTES, limits.MOVE_TIME)
                sent = forms.read(text.parse_json(text.decode(body)), "move", SentMove)
                return {"version": await self._submit(secret, sent)}
            case ["photo"]:
                return await self._photo(request, seat, secret)
        raise Rejected(HTTPStatus.NOT_FOUND)

    async def _photo(self, request: Request, seat: Seat, secret: str) -> Line:
        view = self._seen[seat].game
        if not self._page.takes_photos(view):
            raise Illegal(NOT_OFFERED)
        if seat in self._sending_photos:
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS)
        self._sending_photos.add(seat)
        self._readings.pop(seat, None)
        try:
            photo = await request.read_body("application/octet-stream", limits.PHOTO_BYTES, limits.PHOTO_TIME)
            if self._find_seat(secret, request.secure) is None:  # it was taken back meanwhile
                raise Rejected(HTTPStatus.NOT_FOUND)
            name, subject = request.query.get("name", "")[: fields.MAX_NAME], request.query.get("of", "")
            self._readings[seat] = self._slowly(partial(self._page.read_photo, view, photo, name, subject))
            return await self._readings[seat]
        finally:
            self._sending_photos.remove(seat)

    def _slowly(self, work: Callable[[], Any]) -> Awaitable[Any]:
        return asyncio.get_running_loop().run_in_executor(self.slow_work, work)

    # Each open page is sent its seat's whole view, as a server-sent event.

    def publish(self, seen: SeatView[Any]) -> None:
        self._seen[seen.seat] = seen
        self._send(seen, self._streams[seen.seat])

    def end_streams(self, seat: Seat) -> None:
        for stream in [*self._streams[seat]]:
            self._end(stream)

    async def _views(self, request: Request, seat: Seat) -> Response | None:
        """Until the page closes or falls silent. One of too many tabs gets one view, and asks again."""
        if earlier := self._stream_of(request, seat):
            self._end(earlier)
        stream = EventStream(seat, self._language(request), request)
        browser = request.query.get("browser")  # a name that all its tabs share
        tabs = sum(each.request.query.get("browser") == browser for each in chain(*self._streams.values()))
        if browser and tabs >= limits.STREAMS_IN_A_BROWSER:
            event = self._event(stream, worded(self._show(self._seen[seat]), stream.language))
            return Response(event + b"event: crowded\ndata: {}\n\n", "text/event-stream")
        if len(self._streams[seat]) >= limits.PAGES_AT_A_SEAT:
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS)
        self._streams[seat].append(stream)
        try:
            self._counted(seat, len(self._streams[seat]))
            request.respond(Response(b"", "text/event-stream"), more=True)
            self._send(self._seen[seat], [stream])
            while (left := stream.heard + limits.SILENT_TIME - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(request.read(1), left)
                    break
        except OSError:
            pass
        finally:
            self._end(stream)
        return None

    async def _alive(self, request: Request, seat: Seat) -> Line:
        """Views hold no heartbeat. A page calls instead, and learns how many it should have had."""
        if (stream := self._stream_of(request, seat)) is None:
            return {"sent": None}
        stream.heard = time.monotonic()
        return {"sent": stream.sent}

    def _stream_of(self, request: Request, seat: Seat) -> EventStream | None:
        """A page makes up a name for itself, and gives it in each request."""
        page = request.query.get("page", "")
        return next((each for each in self._streams[seat] if each.request.query.get("page") == page), None)

    def _end(self, stream: EventStream) -> None:
        stream.request.writer.transport.abort()
        if stream in (others := self._streams[stream.seat]):
            others.remove(stream)
            self._counted(stream.seat, len(others))

    def _send(self, seen: SeatView[Any], streams: list[EventStream]) -> None:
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
                stream.request.write(self._event(stream, texts[stream.language]))
                stream.sent += 1

    def _event(self, stream: EventStream, data: str) -> bytes:
        """TLS hides no lengths, and a place could be told by the length of its name, so it is padded."""
        return f"id: {self._epoch}\ndata: {data}{' ' * (-len(data) % _PADDED_TO) * stream.request.secure}\n\n".encode()

    def _show(self, seen: SeatView[Any]) -> Json:
        acts, exchange, question = seen.seat != TABLE, seen.exchange, seen.exchange.question
        choices = _buttons(exchange.choices) if acts else []
        shown: Json = {"caption": "", "headline": exchange.prompt, "turn": any(each["move"] for each in choices)}
        shown |= self._page.show(seen) | {
            "seat": self._names[seen.seat],
            "watches": not acts,
            "version": seen.version,
            "declined": seen.declined,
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


@lru_cache(32)
def _code(link: str) -> str:
    import segno

    return str(segno.make_qr(link, error="l").svg_data_uri(light="white", border=3, omitsize=True))
