"""The camera at work, for owners who have none: Hands-free, and then the real recogniser on two of our pictures."""

from enum import IntEnum
from functools import partial
from typing import NamedTuple

import cv2
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.camera.picture import PictureView
from companion.frontends.kivy.kit.layout import Part, detach, live
from companion.frontends.kivy.kit.theme import signed
from companion.frontends.kivy.practice import SampleScreen
from companion.games.thieves.following import sample as hands_free
from companion.games.thieves.following.view import FollowedView
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.screens.camera import marks
from companion.games.thieves.screens.following import sample
from companion.games.thieves.screens.traffic import Traffic
from companion.match.practice import Script, Slide
from vision import photos, recogniser, samples
from vision.arrays import Array
from vision.reading import Cushion, tally


class Marks(IntEnum):
    CUSHIONS = 1
    GEMS = 2
    POINTS = 3


class Still(NamedTuple):
    name: str
    marks: Marks


def script() -> Script[FollowedView | Still]:
    for slide in hands_free.script():
        yield Slide(slide.sentence, slide.picture)
    yield Slide(_("Or take just one photo at the end. The app finds the cushions."), Still("table", Marks.CUSHIONS))
    yield Slide(_("It tells diamonds, sapphires and rubies apart."), Still("table", Marks.GEMS))
    yield Slide(_("Then it adds up the points, and you can correct any gem."), Still("table", Marks.POINTS))
    yield Slide(_("Cards and clutter may stay on the table."), Still("game", Marks.POINTS))


def _load(name: str) -> tuple[Array, Array]:
    frame = photos.read_photo(samples.sample_path(name))
    return frame, cv2.cvtColor(frame, cv2.COLOR_BGR2RGBA)


class CameraSample(SampleScreen[FollowedView | Still]):
    def __init__(self) -> None:
        super().__init__(script)
        self._view = PictureView()
        self._view.overlay = self._draw_marks
        self._showing = ""
        self._table: FollowedView | None = None  # the latest that Hands-free showed
        self._traffic = Traffic(self, mouth=lambda: self._overhead.mouth())
        self._overhead = sample.Overhead(self._followed, self._traffic)
        self._pixels: dict[str, Array | None] = {}  # None while it loads
        self.found: dict[str, tuple[Cushion, ...]] = {}

    def title(self) -> Words:
        return _("A sample: no real camera is in use")

    def _followed(self) -> FollowedView:
        if isinstance(self.picture, FollowedView):
            self._table = self.picture
        assert self._table is not None  # the sample begins with it
        return self._table

    def enter(self, onward: bool) -> None:
        if onward and self._table and isinstance(self.picture, FollowedView):
            self._traffic.play(self._table.table, self.picture.table)

    def slide_widget(self) -> Widget:
        def build(photo: bool) -> Widget:
            if photo:
                return live(self._view.detached(), lambda _view: self._follow())
            detach(self._overhead)
            return sample.scene(self._followed, self._overhead)

        return Part(lambda: isinstance(self.picture, Still), build)

    def _follow(self) -> None:
        assert isinstance(self.picture, Still)
        name = self.picture.name
        if name not in self._pixels:
            self._pixels[name] = None
            self.shell.work(partial(_load, name), partial(self._loaded, name))
        if (pixels := self._pixels[name]) is not None and name != self._showing:
            self._showing = name
            self._view.show(pixels, pixels.shape[1], pixels.shape[0])
        self._view.redraw()

    def _loaded(self, name: str, pictures: tuple[Array, Array]) -> None:
        def counted(cushions: tuple[Cushion, ...]) -> None:
            self.found[name] = cushions
            self.update()

        frame, self._pixels[name] = pictures
        # Without the owner's profile, which was taught on another table.
        self.shell.work(lambda: tuple(recogniser.recognise(frame, None).cushions), counted)
        self.update()

    def _draw_marks(self, view: PictureView) -> None:
        wanted = self.picture.marks if isinstance(self.picture, Still) else Marks.CUSHIONS
        for cushion in self.found.get(self._showing, ()):
            marks.draw_outline(view, cushion, self.palette.bright)
            if wanted >= Marks.GEMS:
                marks.draw_gems(view, cushion)
            if wanted >= Marks.POINTS and cushion.colour in ("black", "white"):
                points = Gems(**tally(cushion.gems)).points
                words = signed(points if cushion.colour == "black" else -points)
                marks.draw_tag(view, cushion, words, "check", self.palette.bright)
