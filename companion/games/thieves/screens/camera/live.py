"""The camera of a hands-free game: aiming it by taps on cushions and cards, and watching the table."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.graphics import Color, Line, Mesh
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Malformed, Refusal
from companion.core.messages import Words, _, joined
from companion.frontends.kivy.camera.picture import PictureView, ViewfinderScreen
from companion.frontends.kivy.camera.source import camera, choose_camera
from companion.frontends.kivy.kit import pieces
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button, Kind
from companion.frontends.kivy.kit.drawing import Drawn, draw_icon, draw_plate
from companion.frontends.kivy.kit.layout import Part, grid, live, short, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import TARGET, Colour, faded
from companion.frontends.web.camera import WATCHING, Guide
from companion.games.thieves.actions import CushionsPlaced, NoSight
from companion.games.thieves.camera import aiming, deck
from companion.games.thieves.camera.aiming import Problem, Remedy
from companion.games.thieves.camera.count import cushion_at
from companion.games.thieves.camera.live import TableWatch, placed, stored_points
from companion.games.thieves.rules.cards import ROLES, Role, role_name
from companion.games.thieves.rules.gems import OWNED, Gems
from companion.games.thieves.screens.camera import marks
from companion.games.thieves.screens.camera.setup import learn_from_whites
from companion.games.thieves.screens.widgets import draw_card
from vision.arrays import Array
from vision.reading import Cushion, Reading
from vision.track import layout
from vision.track.deck import Face
from vision.track.layout import Points
from vision.track.sight import CushionId, Sight

_WIDTH, _HEIGHT = 100, 52  # of the sketch, in its own units
_PHONE, _CUSHIONS = (25, 38), {"white": 38, "red": 60, "black": 82}
_ARROWS = {Remedy.BACK: ("back", 7, 38), Remedy.CLOSER: ("next", 37, 44), Remedy.HIGHER: ("up", 8, 43)}


class Sketch(Drawn):
    """How to stand the phone, and what to change."""

    def __init__(self, remedy: Remedy) -> None:
        self.remedy = remedy
        super().__init__()

    @property
    def _unit(self) -> float:
        return float(min(self.width / _WIDTH, self.height / _HEIGHT))

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return self.center_x + (x - _WIDTH / 2) * self._unit, self.center_y + (y - _HEIGHT / 2) * self._unit

    def _block(self, x: float, y: float, width: float, height: float, fill: Colour) -> None:
        draw_plate((*self._at(x, y), width * self._unit, height * self._unit), fill, self.palette.edge, 3)

    def _line(self, colour: Colour, width: float, *points: tuple[float, float]) -> None:
        Color(*colour)
        Line(points=[part for point in points for part in self._at(*point)], width=max(dp(1), width * self._unit))

    def draw(self) -> None:
        palette, (x, y) = self.palette, _PHONE
        Color(*faded(palette.accent, 0.2))
        view = [part for corner in (_PHONE, (34, 6), (98, 6)) for part in (*self._at(*corner), 0, 0)]
        Mesh(vertices=view, indices=[0, 1, 2], mode="triangles")
        self._block(0, 2, _WIDTH, 4, palette.edge)
        for level in range(3):
            self._block(8 + level % 2, 6 + 8 * level, 18, 8, faded(palette.muted, 0.45))
        for colour, left in _CUSHIONS.items():
            self._block(left, 6, 13, 4, pieces.CUSHION_COLOURS[colour])
        self._line(palette.muted, 0.6, (x - 9, y - 7), (x - 1, y - 1))
        self._line(palette.bright, 1.3, (x - 5, y - 5), (x + 5, y + 6))
        if self.remedy is Remedy.LIGHT:
            for turn in (number * math.tau / 8 for number in range(8)):
                ray = [(68 + reach * math.cos(turn), 41 + reach * math.sin(turn)) for reach in (4, 9)]
                self._line(palette.warning, 0.7, *ray)
        elif self.remedy in _ARROWS:
            icon, *place = _ARROWS[self.remedy]
            draw_icon(icon, *self._at(*place), max(1, 15 * self._unit), palette.warning)


_SECONDS_A_READING = 0.7
_SAME_SPOT = 0.025  # as a share of the picture's width


def _known_faces() -> list[Face]:
    """A damaged file costs the lesson again."""
    with suppress(Malformed):
        return deck.load()
    return []


class AimScreen(ViewfinderScreen):
    """`done` gets points on the players' cushions, and the cards' faces.

    `names` are by seat. `dealt` is what each white cushion holds, in a game that has not begun.
    """

    in_game = True
    caption = _("Aim the camera")

    def __init__(
        self,
        names: Mapping[int, str],
        done: Callable[[Points, list[Face]], object],
        dealt: Gems | None,
        points: Points | None = None,
    ) -> None:
        super().__init__(self._tapped)
        self._names, self._done, self._dealt = names, done, dealt
        self._faces = _known_faces()
        self.cushions: tuple[Cushion, ...] | None = None
        self._places: dict[CushionId, Cushion] = {}
        self._taps: list[Points] = [points or {}]  # what Undo goes back through
        self._cards: list[Point] = []
        self._reading = self._learning = False
        self._trouble: Words = ""
        self._size = 1, 1
        self._clock = Clock.create_trigger(self._read, _SECONDS_A_READING, interval=True)
        self.viewfinder.overlay = self._draw_marks

    def guide(self) -> Guide:
        """The taps are made on the tablet, so the phone tells only of the aim."""
        owners = {id(one): self._names[seat] for (seat, _colour), one in self._places.items() if seat is not None}
        outlines = [(one.outline, owners.get(id(one), ""), aiming.is_poor(one)) for one in self.cushions or ()]
        if self.frame is None:
            return Guide(aiming.NO_PICTURE.change)
        if problem := self._problem:
            return Guide(problem.change, problem.why, marks=outlines)
        return Guide(_("Ready. Keep the camera where it is"), _("Go on at the tablet."), marks=outlines)

    def body(self) -> Widget:
        def count(listing: marks.CountList) -> None:
            owned = ((seat, colour, one) for (seat, colour), one in self._places.items() if seat is not None)
            listing.restyle(counts={(self._names[seat], colour): Gems(**one.counts) for seat, colour, one in owned})

        def sketch_or_counts(remedy: Remedy | None) -> Widget:
            return Sketch(remedy) if remedy else live(marks.CountList(list(self._names.values()), {}), count)

        def buttons(offers: list[tuple[Words, Action, str]]) -> Widget:
            return grid((Button(*each, size=16, height=TARGET) for each in offers), 3, gap=4)

        def ready() -> bool:
            return self._tapped_all and not self._problem

        text, key, icon = (_("Done"), "done", "check") if self._dealt is None else (_("Start the game"), "play", "play")
        return marks.beside(
            self.viewfinder,
            marks.headline(self._heading),
            sized(Text(self._advice), height=68 if short() else 96),
            Part(lambda: problem.remedy if (problem := self._problem) else None, sketch_or_counts),
            sized(Part(self._offers, buttons), height=TARGET),
            Button(text, self._finish, key, kind="main", icon=icon, when=ready),
        )

    def _offers(self) -> list[tuple[Words, Action, str]]:
        seated, tapped = self._asked is None, len(self._taps) > 1 or (self._lesson and self._cards)
        problem = self._problem
        miscount = problem and problem.miscount
        offers = (
            (_("Undo"), self._take_back, "undo", tapped and not self._learning),
            (_("Start again"), self._start_again, "again", seated and not tapped),
            (_("Other cards"), self._forget_cards, "relearn", seated and self._faces and not miscount),
            (_("Teach it"), self._teach, "learn", self._tapped_all and miscount),
            (_("Go on anyway"), self._finish, "anyway", self._tapped_all and problem and self.frame is not None),
        )
        return [(text, action, key) for text, action, key, offered in offers if offered]

    def shown(self) -> None:
        super().shown()
        self._clock()

    def hidden(self) -> None:
        self._clock.cancel()
        super().hidden()

    # What the camera sees.

    def _read(self, _elapsed: float) -> None:
        if self.frame is not None and not self._reading:
            self._reading = True
            tapped = [point for place, point in self._points.items() if point != self._taps[0].get(place)]
            job = partial(aiming.read, self.frame.image, len(self._names), tapped)
            self.shell.work(job, self._was_read, lambda refusal: self._was_read(Reading((), (0, 0)), refusal.reason))

    def _was_read(self, reading: Reading, trouble: Words = "") -> None:
        self.cushions, self._size, self._reading, self._trouble = reading.cushions, reading.size, False, trouble
        # The taps follow a camera that is being moved, or that gives another picture than when it was aimed.
        if (move := layout.register(self._all_points, reading.cushions)) is not None:
            self._taps = [layout.moved(taps, move) for taps in self._taps]
        self._refresh()

    def _refresh(self) -> None:
        self._places = layout.assign(self.cushions or (), self._points, self._size)
        self.viewfinder.redraw()
        self.update()

    @property
    def _points(self) -> Points:
        return self._taps[-1]

    @property
    def _all_points(self) -> Points:
        return {**self._points, **{place: cushion.centre for place, cushion in self._places.items()}}

    @property
    def _tapped_all(self) -> bool:
        return self._asked is None and not self._lesson

    @property
    def _problem(self) -> Problem | None:
        if self.frame is None:
            return aiming.NO_PICTURE
        if self.cushions is None or self._trouble:
            return Problem(_("Looking for cushions…"), self._trouble)
        if self._asked is not None:
            return aiming.before_seating(self.cushions, len(self._names))
        return aiming.problem(self._places, self._names, self._dealt)

    @property
    def _asked(self) -> int | None:
        return next((seat for seat in self._names if (seat, "white") not in self._points), None)

    @property
    def _lesson(self) -> bool:
        return self._asked is None and not self._faces

    def _heading(self) -> Words:
        if self.frame is None:
            return aiming.NO_PICTURE.change
        if self._asked is not None:
            return marks.ask_for(self._names[self._asked], ["white"])
        if not self._lesson:
            return problem.change if (problem := self._problem) else _("Ready. Keep the camera where it is")
        if self._learning:
            return _("Learning the cards…")
        return _("Tap the card: {role}").format(role=role_name(ROLES[len(self._cards)]))

    def _advice(self) -> Words:
        problem = self._problem
        if self._lesson and self.frame is not None:
            return _("Lay one player’s six cards face up and apart, then tap each. This is needed only once.")
        if problem:
            return problem.why if self._tapped_all or self.frame is None else joined([problem.why, problem.change])
        if self._asked is None:
            return _("Tap a cushion to change its owner")
        return _("Every cushion is in view. Leave room for each player’s card beside theirs.")

    def _place_of(self, cushion: Cushion | None) -> CushionId | None:
        return next((place for place, one in self._places.items() if one is cushion), None)

    def _draw_marks(self, view: PictureView) -> None:
        for cushion in self.cushions or ():
            place = self._place_of(cushion)
            poor = aiming.is_poor(cushion)
            ink = self.palette.warning if poor else self.palette.bright if place else self.palette.muted
            marks.draw_outline(view, cushion, ink)
            if place and place[0] is not None:
                marks.draw_tag(view, cushion, self._names[place[0]], "warning" if poor else "check", ink)
        for place, point in self._points.items():
            if place not in self._places:
                marks.draw_corner(view, point)
        for role, point in zip(ROLES, self._cards, strict=False):
            x, y = view.on_screen(point)
            draw_card(role, (x - dp(20), y - dp(28), dp(40), dp(56)), edge=self.palette.accent)

    # Taps.

    def _tapped(self, point: Point) -> None:
        if (frame := self.frame) is None or self._learning:
            return
        cushions = dict(enumerate(self.cushions or ()))
        number = cushion_at(cushions, point)
        under = None if number is None else cushions[number]
        if self._asked is not None:
            self._seat(self._asked, under, point, _SAME_SPOT * frame.image.shape[1])
        elif self._lesson:
            self._card(point, frame.image)
        elif under is None or under.colour in OWNED:
            self._ask_owner(under, point)

    def _set(self, points: Points) -> None:
        self._taps.append(points)
        self._refresh()

    def _seat(self, seat: int, under: Cushion | None, point: Point, near: float) -> None:
        point = under.centre if under else point
        if under and under.colour != "white" and under.sure:
            self.shell.toast(_("That is not a white cushion."))
        elif any(math.dist(point, taken) < near for taken in self._points.values()):
            self.shell.toast(_("That one has been tapped already."))
        else:
            self._set({**self._points, (seat, "white"): point})

    def _ask_owner(self, under: Cushion | None, point: Point) -> None:
        """Where none was found, it is a black one: the white ones have been tapped."""
        old = self._place_of(under)
        owner, colour = old or (None, under.colour if under else "black")

        def give(seat: int) -> None:
            points, theirs = dict(self._points), self._places.get((seat, colour))
            if old and theirs:  # they swap
                points[old] = theirs.centre
            elif old:
                points.pop(old, None)
            self._set({**points, (seat, colour): under.centre if under else point})

        lacking = [seat for seat in self._names if (seat, colour) not in self._places]
        if not old and len(lacking) == 1:
            give(lacking[0])
        else:
            marks.choose_owner(self.shell, self._names, owner, give)

    def _teach(self) -> None:
        whites = [one for (_seat, colour), one in self._places.items() if colour == "white"]
        if self.frame is not None and self._dealt:
            learn_from_whites(self.shell, self.frame.image, whites, self._dealt, self.update)

    def _card(self, point: Point, image: Array) -> None:
        if any(math.dist(point, taken) < _SAME_SPOT * image.shape[1] for taken in self._cards):
            self.shell.toast(_("That one has been tapped already."))
            return
        self._cards.append(point)
        if len(self._cards) == len(ROLES):
            self._learning = True
            points = {role.value: point for role, point in zip(ROLES, self._cards, strict=True)}
            self.shell.work(partial(deck.faces, image, points), self._learnt, self._not_learnt)
        self._refresh()

    def _learnt(self, faces: list[Face]) -> None:
        self._faces, self._learning = faces, False
        self.update()
        try:
            deck.save(faces)
        except Refusal as refusal:  # they are known for this game all the same
            self.shell.toast(refusal.reason)

    def _not_learnt(self, refusal: Refusal) -> None:
        self._forget_cards()
        if self.parent is not None:
            self.shell.dialogs.tell(_("The cards were not learnt"), refusal.reason)

    def _forget_cards(self) -> None:
        self._faces, self._cards, self._learning = [], [], False
        self._refresh()

    def _start_again(self) -> None:
        self._set({})

    def _take_back(self) -> None:
        (self._cards if self._cards and self._lesson else self._taps).pop()
        self._refresh()

    def _finish(self) -> None:
        self._done(self._all_points, self._faces)


# By whether the match is watching.
_CHIPS = {True: (_("Watching"), "eye"), False: (_("No picture"), "warning"), None: (_("Starting"), "camera")}


def _latest() -> Array | None:
    frame = camera.frame
    return None if frame is None else frame.image


class LiveCamera:
    """Hands the sights to the match of `play`. Its picture is not shown, since it sees open drawers and cards."""

    def __init__(self, play: Any) -> None:
        self._play, self._names, self._closed = play, play.view.setup.names, False
        points, faces = play.aim or (self._stored_points(), _known_faces())
        play.aim = None
        self.watch = TableWatch(_latest, self._tell, points, faces) if points and faces else None
        play.match.observe(placed(points, self._names) if self.watch else CushionsPlaced(None))
        self.resume()

    def _seats(self) -> dict[int, str]:
        return {seat: player.name for seat, player in enumerate(self._play.view.players) if not player.left}

    def _stored_points(self) -> Points:
        points = stored_points(self._play.view.cushion_places, self._names)
        return {place: point for place, point in points.items() if place[0] in (None, *self._seats())}

    def _tell(self, sight: Sight | NoSight) -> None:
        self._play.shell.soon(partial(self._observe, sight))

    def _observe(self, sight: Sight | NoSight) -> None:
        if self._closed:
            return
        watching = self._play.view.sensors.watching
        self._play.match.observe(sight)
        # An exposure that is held would never get over a change of light.
        camera.guide(self, replace(WATCHING, held=isinstance(sight, Sight) and not sight.blind))
        if watching and self._play.view.sensors.watching is False and (trouble := self._trouble()):
            self._play.shell.toast(trouble)

    def learn(self, card: int, role: Role) -> None:
        if self.watch:
            self.watch.learn(card, role.value)

    def pause(self) -> None:
        camera.release(self)

    def resume(self) -> None:
        if self.watch:
            camera.hold(self, self._play.shell)

    def close(self) -> None:
        if self.watch and not self._closed:
            self._closed = True
            self.watch.close()
            camera.release(self)
            self._play.match.observe(placed(self.watch.points, self._names))  # they may have shifted

    def chip(self) -> tuple[Words, str, Kind]:
        return *_CHIPS[self._play.view.sensors.watching], "quiet"

    def _trouble(self) -> Words:
        if self.watch is None:
            return _("The camera has not been aimed.")
        if self.watch.failing:
            return _("The app met a fault while counting. It keeps trying, and the game goes on without it.")
        unseen = _("The camera does not see the table. Put on a light, or aim it again.")
        return camera.trouble or (unseen if self.watch.blind else "")

    def menu(self) -> None:
        choose = partial(choose_camera, self._play.shell, self._play.update)
        options = [
            Button(_("Aim the camera again"), self._aim_again, "aim", icon="eye"),
            Button(_("Choose a camera"), choose, "choose-camera", icon="camera"),
        ]
        warning = _("Aiming shows the camera’s picture: close the drawers and hide your cards first.")
        self._play.shell.dialogs.choose(_("Camera"), options, joined([self._trouble(), warning]))

    def _aim_again(self) -> None:
        def aimed(points: Points, faces: list[Face]) -> None:
            self._play.aim = points, faces
            self._play.shell.pop()

        self._play.release_devices()
        self._play.shell.push(AimScreen(self._seats(), aimed, None, self._stored_points()))
