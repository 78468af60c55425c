"""The camera that the owner chose. Screens share one feed, since a camera opens only once."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kivy.clock import Clock

from companion.core.errors import Malformed, Refusal
from companion.core.fields import printable
from companion.core.messages import Words, _
from companion.devices import cameras
from companion.devices.android import ask_for_camera, on_android
from companion.frontends.kivy import files
from companion.frontends.kivy.camera import NAME, PHONE, STREAM, VIDEO, chosen
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.field import Field
from companion.frontends.kivy.kit.layout import Part, row
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BUTTON
from companion.frontends.kivy.phones import Codes
from companion.frontends.kivy.shell import Shell
from companion.frontends.web.camera import CAMERA, WATCHING, CameraServer, Guide
from companion.records.settings import Settings, masked, unmasked
from vision import sources
from vision.sources import Source, Trouble
from vision.sources_feed import Feed, Frame
from vision.sources_stream import Address, Stream

VIDEOS = (".mp4", ".mov", ".avi", ".mkv", ".webm")
_EXAMPLE = "192.168.1.20:8080/video"
_LOOK_SECONDS = 0.5  # for a certificate to ask about, and for a server that nobody needs


class SharedCamera:
    """Runs while anybody holds it. A phone is told what the latest holder wants it to show."""

    _shell: Shell  # the latest holder's

    def __init__(self) -> None:
        self.phone: CameraServer | None = None
        self._holders: dict[object, Guide] = {}
        self._feed: Feed | None = None
        self._refusal: Words = ""  # why a phone cannot be served
        self._asked, self._certificate = False, ""  # for Android's permission, and the last one asked about
        self._clock = Clock.create_trigger(self._look, _LOOK_SECONDS, interval=True)

    @property
    def frame(self) -> Frame | None:
        return self._feed.frame if self._feed and self._holders and not self._refusal else None

    @property
    def trouble(self) -> Words:
        """Why there is no picture, or nothing while there is one or the camera is starting."""
        if self._refusal or self._feed is None or (trouble := self._feed.trouble) is None:
            return self._refusal
        return cameras.TROUBLES[trouble].format(file=chosen_label(self._shell.settings), detail=self._feed.detail)

    def hold(self, holder: object, shell: Shell, guide: Guide = WATCHING) -> None:
        if self.phone and shell is not self._shell:
            self._stop_serving()
        self._shell, idle = shell, not self._holders
        self._holders[holder] = WATCHING
        self._clock()
        if idle:
            self.restart()
        self.guide(holder, guide)

    def guide(self, holder: object, guide: Guide) -> None:
        if holder in self._holders:
            self._holders[holder] = guide
        if self.phone:
            self.phone.guide = next(reversed(self._holders.values()), WATCHING)

    def release(self, holder: object) -> None:
        self._holders.pop(holder, None)
        self.guide(holder, WATCHING)
        if not self._holders and self._feed is not None:
            self._feed.close()

    def restart(self) -> None:
        if self._feed is not None:
            self._feed.close()
        self._refusal = self._certificate = ""
        if self._holders:
            try:
                self._feed = Feed(self._chosen(self._shell.settings), after=self._feed)
            except Refusal as refusal:
                self._refusal = refusal.reason

    def _chosen(self, settings: Settings) -> Callable[[], Source]:
        kind, which = chosen(settings)
        if kind == PHONE:
            phone = self.phone = self.phone or CameraServer(self._shell.phones_host)
            self.guide(None, WATCHING)
            return lambda: phone.inbox
        self._stop_serving()
        if kind == STREAM:
            return partial(Stream, which, cameras.trusted(settings, Address.of(which).host))
        if kind == VIDEO:
            return partial(sources.Video, Path(which))
        if on_android() and not self._asked:  # only once: its question pauses the app, and resuming comes back here
            self._asked = True
            ask_for_camera()
        return partial(cameras.system().Camera, which)

    def _stop_serving(self) -> None:
        if self.phone:
            self.phone.close()
        self.phone = None

    def _look(self, _elapsed: float) -> None:
        """The server outlasts the moment in which one screen hands the camera to the next."""
        if not self._holders:
            self._clock.cancel()
            self._stop_serving()
        elif self._feed and self._feed.trouble is Trouble.UNTRUSTED and self._feed.detail != self._certificate:
            settings, fingerprint = self._shell.settings, self._feed.detail
            self._certificate, host = fingerprint, Address.of(settings.get(STREAM, "")).host

            def trust() -> None:
                cameras.trust(settings, host, fingerprint)
                self.restart()

            self._shell.dialogs.confirm(cameras.trust_question(settings, host), self.trouble, _("Trust it"), trust)


camera = SharedCamera()


def _label(name: str) -> Words:
    return _("Camera {number}").format(number=name) if name.isdecimal() else name or _("The first camera")


def chosen_label(settings: Settings) -> Words:
    kind, which = chosen(settings)
    if kind in (NAME, PHONE):
        return _label(which) if kind == NAME else _("A phone")
    return Address.of(which).shown if kind == STREAM else Path(which).name


def _use(shell: Shell, then: Action, kind: str, which: str = "") -> None:
    for key in (NAME, VIDEO, STREAM):
        shell.settings.remember(key, which if key == kind else "")
    shell.settings.remember(PHONE, kind == PHONE)
    camera.restart()
    then()


def use_a_phone(shell: Shell, then: Action) -> None:
    """Shows the camera's code until a phone has scanned it. Cancel goes back to the camera that was chosen before."""
    holder, cancel = object(), partial(_use, shell, then, *chosen(shell.settings))
    _use(shell, then, PHONE)
    camera.hold(holder, shell)
    if (server := camera.phone) is None:
        refusal = Refusal(camera.trouble)
        camera.release(holder)
        cancel()
        raise refusal
    codes = Codes(shell, server)
    how = _("Scan the code, go on past the browser’s warning, and allow the camera. The phone then says how to aim it.")
    code = Part(partial(codes.link, CAMERA), lambda _link: codes.code(CAMERA, _("Scan it with the camera.")))
    dialog = codes.open(_("Use a phone"), Text(how), code, Button(_("Cancel"), cancel, "cancel", kind="quiet"))
    dialog.on_close = partial(camera.release, holder)
    server.began = partial(shell.soon, dialog.close)


def _ask_for_stream(shell: Shell, use: Callable[[str, str], object]) -> None:
    def accept(*_text: str) -> None:
        typed = Address.of(unmasked(place.text, old.place))
        address = Address(typed.place, typed.name or name.text.strip(), typed.password or password.text)
        try:
            address.url()
        except ValueError:
            words = _("That is not a stream’s address. It looks like {example}.")
            raise Malformed(words.format(example=_EXAMPLE)) from None
        dialog.close()
        use(STREAM, address.typed)

    old = Address.of(shell.settings.get(STREAM, ""))
    place = Field(masked(old.place), _EXAMPLE, "text", enter=accept)
    name = Field(old.name, _("Name, if it asks"), "name", enter=accept)
    password = Field(old.password, _("Password"), "password", enter=accept, secret=True)
    title = _("The address of the camera’s stream")
    dialog = shell.dialogs.for_typing(title, place, row(name, password, height=BUTTON), accept=accept)
    place.input.focus = True


def choose_camera(shell: Shell, then: Action) -> None:
    use = partial(_use, shell, then)

    def offer(found: dict[str, int]) -> None:
        kind, which = chosen(shell.settings)
        own = which if kind == NAME else None
        options = [
            Button(_label(each), partial(use, NAME, each), f"camera:{each}", icon="camera", selected=each == own)
            for each in (("", *found) if found else ())
        ]
        pick = partial(files.open_file, shell, _("Choose a video"), VIDEOS, lambda path: use(VIDEO, printable(path)))
        scan, type_address = partial(use_a_phone, shell, then), partial(_ask_for_stream, shell, use)
        options += [
            Button(_("Use a phone"), scan, "use-phone", icon="phone", selected=kind == PHONE),
            Button(_("A network camera"), type_address, "stream", icon="eye", selected=kind == STREAM),
            Button(_("A video file instead"), pick, "video", icon="play", selected=kind == VIDEO),
        ]
        shell.dialogs.choose(_("Choose a camera"), options, "" if found else _("No camera is plugged in."))

    shell.work(cameras.system().cameras, offer)
