"""A phone as the camera. Its page posts one picture at a time, and each answer says what it should show."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http import HTTPStatus

from companion.core.errors import Malformed
from companion.core.messages import Words, _
from companion.frontends.web import limits
from companion.frontends.web.listener import Rejected, Request, Response
from companion.frontends.web.page import Json
from companion.frontends.web.routes import Site
from companion.frontends.web.server import SeatLinks, Server
from companion.match.seats import Seat
from companion.records import disk
from vision.reading import Point
from vision.sources import MOST_VIDEO_PIXELS
from vision.sources_stream import Inbox

CAMERA: Seat = "camera"
USUAL_PORT = 8422
_HELD_SECONDS = 2.5  # after a page's last call, for which no other page is taken unasked
_WORDS = {
    "waiting": _("Waiting for the tablet…"),
    "start": _("Start the camera"),
    "denied": _("The camera did not start. Allow it for this site, and close other apps that use it."),
    "other": _("Another tab or phone is the camera."),
    "takeOver": _("Use this one instead"),
    "awake": _("Keep the screen on"),
    "sleeps": _("This browser cannot keep the phone awake. Switch its auto-lock off."),
    "focus": _("Focus again"),
    "shutter": _("Take the photo"),
}


@dataclass(frozen=True)
class Guide:
    """What the phone shows. Unless it is being aimed it is dark, since it sees open drawers."""

    title: Words
    text: Words = ""
    aiming: bool = True
    held: bool = False  # its focus and exposure
    marks: Sequence[tuple[Sequence[Point], str, bool]] = ()  # outlines in pixels, each with a name and whether poor
    shutter: Callable[[bytes], object] | None = None  # gets a JPEG that is taken on the phone, on the server's thread


WATCHING = Guide(_("The camera is watching. Leave this phone as it stands."), aiming=False, held=True)


class CameraServer(Server, Site):
    """Its link outlives games and restarts. It calls `began`, on its own thread, when a page becomes the camera."""

    def __init__(self, host: str, port: int | None = None) -> None:
        self.inbox, self.guide = Inbox(), WATCHING
        self.began: Callable[[], object] = lambda: None
        self._page, self._heard, self._sending = "", -_HELD_SECONDS, set[Request]()
        kept = disk.data_folder() / CAMERA
        Server.__init__(self, kept, SeatLinks.load(kept, CAMERA).for_seats([CAMERA], [CAMERA]), host, port, USUAL_PORT)
        Site.__init__(self, self.seat_of)
        self._serve(self)

    async def _route(self, request: Request, seat: Seat, secret: str, path: str) -> Response | Json:
        if (request.method, path) == ("GET", ""):
            return self._script_page(request, "camera.html", _("Camera"), _WORDS, mostPixels=MOST_VIDEO_PIXELS)
        if (request.method, path) != ("POST", "picture"):
            raise Rejected(HTTPStatus.NOT_FOUND)
        if (page := request.query.get("page", "")) != self._page:
            if "take" not in request.query and time.monotonic() - self._heard < _HELD_SECONDS:
                return {"other": True}
            self._page = page
            self.began()
        self._heard = time.monotonic()
        await self._receive(request, page)
        guide = self.guide  # another thread may replace it
        return vars(guide) | {"shutter": guide.shutter is not None}

    async def _receive(self, request: Request, page: str) -> None:
        """With no picture, the page only asks whether it is the camera."""
        if len(self._sending) >= limits.PICTURES_AT_ONCE:
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS)
        self._sending.add(request)
        try:
            jpeg = await request.read_body("image/jpeg", limits.PICTURE_BYTES, limits.PICTURE_TIME)
        finally:
            self._sending.remove(request)
        if not jpeg or page != self._page:
            return
        self._heard = time.monotonic()
        try:
            self.inbox.put(jpeg, int(request.query.get("width", 0)), int(request.query.get("height", 0)))
        except ValueError:
            raise Malformed(_("That is not a JPEG picture of 4K or less.")) from None
        if "shot" in request.query and (shutter := self.guide.shutter):
            shutter(jpeg)
