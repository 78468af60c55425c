"""A photo or the camera's live picture on the screen, and taking one photo, from the camera or from a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from kivy.clock import Clock
from kivy.graphics.texture import Texture
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _
from companion.devices.photos import decode_photo, read_photo
from companion.frontends.kivy import files
from companion.frontends.kivy.camera.source import camera, choose_camera, use_a_phone
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Button, attempt, small_button
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_box, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.layout import column, reused, row, sized
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, draw_text
from companion.frontends.kivy.kit.theme import faded, look
from companion.frontends.web.camera import Guide
from vision.arrays import Array
from vision.sources import FRAMES_A_SECOND
from vision.sources_feed import Frame

_STARTING = _("Starting the camera…")


class PictureView(Drawn):
    """Shows `region` of a picture as large as fits. Regions and points are in its pixels, from the top left."""

    key = "picture"

    def __init__(self, tapped: Callable[[Point], object] | None = None, text: Words = "") -> None:
        super().__init__()
        self.tapped, self.text = tapped, text  # which stands in for a missing picture
        self.overlay: Callable[[PictureView], object] = lambda _view: None
        self.region: Box = (0, 0, 1, 1)
        self._whole: Box = self.region
        self._pixels: Array | None = None
        self._texture: Texture | None = None

    def show(self, pixels: Array, original: Array) -> None:
        """`pixels` is an RGBA copy of the `original`, and may be smaller."""
        self._pixels, self.text = pixels, ""
        self.region = self._whole = (0, 0, original.shape[1], original.shape[0])
        size = pixels.shape[1], pixels.shape[0]
        if self._texture is None or self._texture.size != size:
            self._texture = Texture.create(size=size, colorfmt="rgba")
            self._texture.add_reload_observer(self._upload)  # Android drops textures during a pause
        self._upload(self._texture)
        self.redraw()

    def _upload(self, texture: Texture) -> None:
        if self._pixels is not None:
            texture.blit_buffer(self._pixels.reshape(-1), colorfmt="rgba")

    def blank(self, text: Words = "") -> None:
        self._pixels = None
        self.restyle(text=text, _texture=None)

    def zoom(self, region: Box | None) -> None:
        self.region = region or self._whole
        self.redraw()

    @property
    def scale(self) -> float:
        return float(max(1e-6, min((self.width - dp(8)) / self.region[2], (self.height - dp(8)) / self.region[3])))

    def on_screen(self, point: Point) -> Point:
        x, y, width, height = self.region
        return (
            self.center_x + (point[0] - x - width / 2) * self.scale,
            self.center_y - (point[1] - y - height / 2) * self.scale,
        )

    def in_picture(self, point: Point) -> Point:
        x, y, width, height = self.region
        return (
            x + width / 2 + (point[0] - self.center_x) / self.scale,
            y + height / 2 - (point[1] - self.center_y) / self.scale,
        )

    def on_touch_down(self, touch: Any) -> bool:
        tapped, point = self.tapped, self.in_picture(touch.pos)
        if tapped is None or self._texture is None or not self.is_hit(touch):
            return False
        if 0 <= point[0] < self._whole[2] and 0 <= point[1] < self._whole[3]:
            attempt(self, lambda: tapped(point))
        return True

    def draw(self) -> None:
        draw_plate(self.box, faded(self.palette.ground, 0.8), faded(self.palette.edge, 0.55), 4)
        if self._texture is None:
            draw_icon("camera", self.center_x, self.center_y + dp(52), dp(64), self.palette.edge)
            words = (self.x + dp(24), self.center_y - dp(100), self.width - dp(48), dp(110))
            draw_text(self.text, words, theme.LARGE, owner=self)
            return
        x, y, width, height = inset(self.box, dp(4))
        _x, _y, across, down = self._whole
        left, top = self.in_picture((x, y + height))
        right, bottom = self.in_picture((x + width, y))
        left, top, right, bottom = max(0, left), max(0, top), min(across, right), min(down, bottom)
        corners = (left, bottom), (right, bottom), (right, top), (left, top)
        box = *self.on_screen((left, bottom)), (right - left) * self.scale, (bottom - top) * self.scale
        shares = [share for corner in corners for share in (corner[0] / across, corner[1] / down)]
        draw_box(box, texture=self._texture, tex_coords=shares)
        self.overlay(self)


class ViewfinderScreen(Screen):
    """A screen with the camera's live picture. It holds the camera only while it is showing."""

    def __init__(self, tapped: Callable[[Point], object] | None = None) -> None:
        super().__init__()
        self.viewfinder = PictureView(tapped, _STARTING)
        self.frame: Frame | None = None
        self._following = Clock.create_trigger(self._follow, 0.5 / FRAMES_A_SECOND, interval=True)

    def _follow(self, _elapsed: float) -> None:
        before, self.frame = self.frame, camera.frame
        if self.frame is None:
            self.viewfinder.blank(camera.trouble or _STARTING)
        elif self.frame is not before:
            self.viewfinder.show(self.frame.preview, self.frame.image)
        if (before is None) != (self.frame is None):
            self.update()

    def actions(self) -> list[Widget]:
        quiet = partial(small_button, kind="quiet")
        return [
            quiet(_("Use a phone"), partial(use_a_phone, self.shell, self.update), "use-phone"),
            quiet(_("Camera"), partial(choose_camera, self.shell, self.update), "choose-camera", icon="settings"),
        ]

    def guide(self) -> Guide:
        """What a phone shows, if it is the camera."""
        return Guide(self.title())

    def update(self) -> None:
        super().update()
        camera.guide(self, self.guide())

    def shown(self) -> None:
        camera.hold(self, self.shell, self.guide())
        self._following()

    def hidden(self) -> None:
        self._following.cancel()
        camera.release(self)
        self.frame = None
        self.viewfinder.blank(_STARTING)

    paused = hidden

    def resumed(self) -> None:
        if self.parent is not None:
            ViewfinderScreen.shown(self)


class CaptureScreen(ViewfinderScreen):
    """`done` gets a BGR array once the screen has closed. `by_hand` offers to go back and do without a photo."""

    def __init__(self, title: Words, done: Callable[[Array], object], hint: Words, by_hand: bool = False) -> None:
        super().__init__()
        self.palette = self.viewfinder.palette = look.palette
        self.caption, self._done, self._hint, self._by_hand = title, done, hint, by_hand
        self._reading = False

    def guide(self) -> Guide:
        def taken(jpeg: bytes) -> None:
            self.shell.soon(partial(self._read, partial(decode_photo, jpeg, "photo.jpg")))

        return Guide(self.caption, self._hint, shutter=None if self._reading else taken)

    def body(self) -> Widget:
        def ready() -> bool:
            return bool(self.frame) and not self._reading

        def read(path: Path) -> None:
            self._read(partial(read_photo, path))

        pick = partial(files.open_file, self.shell, _("Choose a photo"), files.PHOTOS, read)
        from_file = Button(_("Photo file"), pick, "photo-file", icon="photo", when=lambda: not self._reading)
        shutter = Button(_("Take the photo"), self._shoot, "shutter", kind="main", icon="camera", when=ready)
        by_hand = Button(_("Tap them in"), self.shell.pop, "by-hand", icon="edit") if self._by_hand else None
        hint = Paragraph(lambda: _("Opening the photo…") if self._reading else self._hint, theme.LARGE, align="center")
        buttons = row(from_file, sized(shutter, share=1.3), by_hand, height=theme.BUTTON)
        return column(hint, reused(self.viewfinder), buttons)

    def _shoot(self) -> None:
        if self.frame is not None:
            self._finish(self.frame.image)

    def _read(self, photo: Callable[[], Array]) -> None:
        self._reading = True
        self.update()
        self.shell.work(photo, self._finish, self._unreadable)

    def _unreadable(self, refusal: Refusal) -> None:
        self._reading = False
        if self.parent is not None:
            self.update()
            self.shell.dialogs.tell(_("That photo cannot be used"), refusal.reason)

    def _finish(self, image: Array) -> None:
        self._reading = False
        if self.parent is not None:  # the player may have left while a large file was read
            self.shell.pop()
            self._done(image)
