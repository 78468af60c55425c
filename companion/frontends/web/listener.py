"""The socket, and all that a request must pass before microdot routes it.

Microdot's own reader has no time-outs, takes any number of headers and prints what it cannot parse.
"""

import asyncio
import re
import socket
import time
from collections import Counter
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from microdot import Microdot, Request, Response
from microdot.microdot import NoCaseDict

from companion.frontends.web import limits

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REQUEST_LINE = re.compile(r"([A-Z]+) (/[!-~]*) HTTP/(1\.[01])")
_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):([^\0\r\n]*)")
_SAID_ONCE = ("host", "origin", "content-length")
_LINGER_TIME = 2.0
_MOST_ADDRESSES = 1024

# The routes read their own bodies, each to its own limit.
Request.max_content_length = limits.PHOTO_BYTES


class Rejected(Exception):
    def __init__(self, status: HTTPStatus, text: str = "") -> None:
        self.response = Response(text or status.phrase, status.value)


async def body_of(request: Request, most: int, seconds: float) -> bytes:
    if request.content_length > most:
        raise Rejected(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    try:
        async with asyncio.timeout(seconds):
            return await streams_of(request)[0].readexactly(request.content_length)
    except TimeoutError:
        raise Rejected(HTTPStatus.REQUEST_TIMEOUT) from None
    except (asyncio.IncompleteReadError, OSError):
        raise Rejected(HTTPStatus.BAD_REQUEST) from None


def streams_of(request: Any) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    reader, writer = request.sock
    return reader, writer


def head_of(response: Any) -> bytes:
    rows = [f"{name}: {value}" for name, value in {**HEADERS, **response.headers}.items()]
    status = HTTPStatus(response.status_code)
    return "\r\n".join([f"HTTP/1.0 {status.value} {status.phrase}", *rows, "", ""]).encode()


class Listener:
    """One request for each connection. It all runs on the server's loop, and nothing in it waits on another phone."""

    def __init__(self, app: Microdot) -> None:
        self._app = app
        self._open: Counter[str] = Counter()
        self._allowance: dict[str, tuple[float, float]] = {}  # by address: the requests left, and when

    async def serve(self, bound: socket.socket, stop: asyncio.Event) -> None:
        """Connections that are still open end when the loop cancels their tasks."""
        server = await asyncio.start_server(self._connection, sock=bound, limit=limits.HEAD_BYTES)
        await stop.wait()
        server.close()

    async def _connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        address = (writer.get_extra_info("peername") or ("",))[0]
        crowded = self._open.total() >= limits.CONNECTIONS or self._open[address] >= limits.CONNECTIONS_FROM_ONE_ADDRESS
        self._open[address] += 1
        try:
            # asyncio leaves this off for our kind of socket, and a view would wait for the last one's acknowledgement.
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if crowded:
                _write(writer, Rejected(HTTPStatus.TOO_MANY_REQUESTS).response)
            elif response := await self._respond(address, reader, writer):
                await _send(response, reader, writer)
        except (OSError, asyncio.CancelledError):  # the phone has gone or stalled, or the server is stopping
            pass
        finally:
            self._open -= Counter([address])
            writer.transport.abort()

    async def _respond(self, address: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Any:
        try:
            head = await _read_head(reader)
            if not head:
                return None
            self._spend(address)
            method, url, version, headers = _parse(head)
            request = Request(self._app, (address, 0), method, url, version, headers, sock=(reader, writer))
        except Rejected as rejected:
            return rejected.response
        except ValueError:
            return Rejected(HTTPStatus.BAD_REQUEST).response
        response = await self._app.dispatch_request(request)
        return None if response is Response.already_handled else response

    def _spend(self, address: str) -> None:
        now = time.monotonic()
        left, then = self._allowance.pop(address, (limits.REQUESTS_AT_ONCE, now))
        left = min(limits.REQUESTS_AT_ONCE, left + (now - then) * limits.REQUESTS_A_SECOND)
        self._allowance[address] = left - (left >= 1), now
        if len(self._allowance) > _MOST_ADDRESSES:
            del self._allowance[next(iter(self._allowance))]
        if left < 1:
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS)


async def _read_head(reader: asyncio.StreamReader) -> str:
    """Empty if nothing came: browsers open connections in case they need them."""
    first = b""
    try:
        async with asyncio.timeout(limits.HEAD_TIME):
            first = await reader.read(1)
            return (first and first + await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
    except TimeoutError:
        if first:
            raise Rejected(HTTPStatus.REQUEST_TIMEOUT) from None
        return ""
    except asyncio.LimitOverrunError:
        raise Rejected(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE) from None
    except asyncio.IncompleteReadError:
        raise Rejected(HTTPStatus.BAD_REQUEST) from None


def _parse(head: str) -> tuple[str, str, str, Any]:
    first, *rows = head.removesuffix("\r\n\r\n").split("\r\n")
    if len(rows) > limits.HEADERS:
        raise Rejected(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)
    headers: dict[str, str] = {}
    for header in map(_HEADER.fullmatch, rows):
        if not header or (header[1].lower() in _SAID_ONCE and header[1].lower() in headers):
            raise Rejected(HTTPStatus.BAD_REQUEST)
        headers[header[1].lower()] = header[2].strip()
    line = _REQUEST_LINE.fullmatch(first)
    if not line or not re.fullmatch(r"[0-9]{1,12}", headers.get("content-length", "0")):
        raise Rejected(HTTPStatus.BAD_REQUEST)
    if line[1] not in ("GET", "POST"):
        raise Rejected(HTTPStatus.METHOD_NOT_ALLOWED)
    if "transfer-encoding" in headers:
        raise Rejected(HTTPStatus.LENGTH_REQUIRED)
    if _from_elsewhere(headers):
        raise Rejected(HTTPStatus.FORBIDDEN)
    return line[1], line[2], line[3], NoCaseDict(headers)


def _from_elsewhere(headers: dict[str, str]) -> bool:
    """Following a link is no request by the site that shows it."""
    if "origin" in headers:
        return headers["origin"].lower() != f"http://{headers.get('host', '')}".lower()
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"


def _write(writer: asyncio.StreamWriter, response: Any) -> None:
    response.complete()
    writer.write(head_of(response) + response.body)


async def _send(response: Response, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    writer.transport.set_write_buffer_limits(0)  # so that draining means that all of it has gone
    _write(writer, response)
    async with asyncio.timeout(limits.REPLY_TIME):
        await writer.drain()
    writer.write_eof()
    # Closing with a refused body unread would reset the connection, and the reply would be lost.
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_TIME):
            while await reader.read(2**16):
                pass
