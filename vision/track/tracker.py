"""Follows the cushions and the cards in a fixed camera's pictures. It decides nothing about the game."""

import math
import statistics
from collections import deque
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision import crops, finder, light, recogniser
from vision.arrays import Array
from vision.finder import Candidate
from vision.lessons import UNTAUGHT, Profile
from vision.reading import COLOURS, Cushion, Doubt, Point
from vision.track import layout
from vision.track.background import Background
from vision.track.cards import CardTracks
from vision.track.cushions import CushionTrack
from vision.track.deck import Face
from vision.track.layout import Points
from vision.track.plane import Plane, fit_plane
from vision.track.sight import Arm, CushionId, Sight, expected

# Seconds.
SECONDS_A_LOOK = 0.25
_IDLE_AFTER, _IDLE_INTERVAL = 2.0, 1.0  # when nothing has moved for the first, it looks once in the second
# Between two searches for the cushions: for one that is missing, at first and at last; for a better one; and for none.
_SEARCH_SOON, _SEARCH_SELDOM, _SEARCH_IF_GUESSED, _SEARCH_ANYWAY = 1.0, 6.0, 10.0, 60.0

_DARKEST = 35  # the level of the picture's brightest parts
_STIRRED = 16  # levels by which a few pixels of a glimpse differ
_STIRRED_PIXELS = 3
_OUT_OF_FOCUS = 0.78  # of the usual sharpness
_MOST_SKIPPED = 16  # pictures in a row that are passed over for that, at most

# Sides of a cushion.
_WATCHED = 1.7  # around the cushions, where cards are played
_IN_PLACE = 0.05  # a cushion that is found this near has not moved
_NUDGED, _CARRIED = 0.7, 4.0  # how far one is sought that seems to lie where it did, and one that does not
_AROUND = np.exp(2j * math.pi * np.arange(8) / 8)
_ROOMY = 1.1  # a borrowed outline, which lies only about right
_SLIDES = (np.indices((5, 5)).reshape(2, -1).T - 2) * 0.12  # from a point on a cushion to where its middle may be


def whites(points: Iterable[Point]) -> dict[CushionId, Point]:
    """From a point on each owner's white cushion."""
    return {(owner, "white"): point for owner, point in enumerate(points)}


class Tracker:
    """Give it a few pictures a second, from one thread.

    `points` has one on each owner's white cushion, and on any other that is not to be guessed. They may be from a
    picture of another resolution or quarter turn. With no `faces` it looks for no cards.
    """

    def __init__(self, points: Points, faces: Sequence[Face] = (), profile: Profile | None = None) -> None:
        self.points = self._given = dict(points)  # where the cushions are, as of the latest picture
        self._profile, self._cards = profile or UNTAUGHT, CardTracks(faces) if faces else None
        self._expected = expected(len({owner for owner, _colour in points} - {None}))
        self._cushions: dict[CushionId, CushionTrack] = {}
        self._background: Background | None = None
        self._plane = Plane(np.eye(3))
        self._searched, self._backoff = -math.inf, 0.0
        self._sight, self._stirred = Sight(-math.inf), -math.inf
        self._glimpse: Array | None = None
        self._sharpness: deque[float] = deque(maxlen=2 * _MOST_SKIPPED)

    def update(self, frame: Array, time: float) -> Sight:
        """While nothing moves, most pictures are only compared in small, and the latest sight is returned again."""
        glimpse = cv2.blur(cv2.resize(frame, (320, 180), interpolation=cv2.INTER_NEAREST), (3, 3))
        if self._glimpse is None or np.count_nonzero(cv2.absdiff(glimpse, self._glimpse) > _STIRRED) > _STIRRED_PIXELS:
            self._stirred = time
        lit = np.count_nonzero(glimpse > _DARKEST) > glimpse.size / 200
        if lit and self._is_focusing(frame):
            return self._sight
        if time - self._stirred <= _IDLE_AFTER or time - self._sight.time >= _IDLE_INTERVAL:
            background = self._follow_camera(frame, time) if lit else None
            self._sight, self._glimpse = self._look(background) if background else Sight(time, blind=True), glimpse
        return self._sight

    def learn(self, card: int, name: str) -> Sequence[Face] | None:
        """All the faces, with that of the unknown card of this id added, if it is still on the table."""
        return self._cards.faces if self._cards and self._cards.learn(card, name) else None

    def _look(self, background: Background) -> Sight:
        self._find_cushions(background)
        for track in self._cushions.values():
            track.update(background, self._profile)
        plane, outlines = self._plane, [track.outline for track in self._cushions.values()]
        cards = self._cards.update(background, plane, outlines) if self._cards and outlines else ()
        cushions = {id: one for id, track in self._cushions.items() if (one := track.tracked(plane))}
        ends = [(Arm(*map(tuple, plane.on_table(arm).tolist())), sure) for arm, sure in background.arms]
        arms, faint = (tuple(arm for arm, sure in ends if sure is wanted) for wanted in (True, False))
        self.points = layout.moved(self._centres(), background.aim)
        return Sight(background.time, cushions, cards, arms, faint_arms=faint)

    def _centres(self) -> dict[CushionId, Point]:
        """In the first picture."""
        return self._given | {id: (float(one.centre[0]), float(one.centre[1])) for id, one in self._cushions.items()}

    # The camera.

    def _is_focusing(self, frame: Array) -> bool:
        """A phone's focus hunts for a second or two, in which diamonds vanish."""
        rows = np.ascontiguousarray(frame[::12, :, 1])
        fine, coarse = (cv2.norm(rows[:, gap:], rows[:, :-gap]) for gap in (2, 8))
        self._sharpness.append(fine / (coarse + 1))
        return self._sharpness[-1] < _OUT_OF_FOCUS * statistics.median(self._sharpness)

    def _follow_camera(self, frame: Array, time: float) -> Background | None:
        """None while the picture is not of the table that is known."""
        background = self._background
        if background and background.update(frame, time):
            return background
        if time - self._searched < _SEARCH_SOON:
            return None
        self._searched, found = time, self._recognise(frame)
        aim = layout.register(self._centres(), found)
        if background is None:
            # Points on white cushions alone were just tapped, so they hold whatever the finder sees there.
            if aim is None and any(colour != "white" for _owner, colour in self._given):
                return None
            self._given = self._given if aim is None else layout.moved(self._given, aim)
            background = self._background = Background(frame, time)
        elif aim is None:
            return None
        else:
            background.restart(frame, aim)
            for track in self._cushions.values():
                track.pushed = True
            if self._cards:
                self._cards.sweep = True
        self._assign(background, found)
        self._backoff = 0.0
        return background

    # The cushions.

    def _recognise(self, frame: Array) -> tuple[Cushion, ...]:
        return recogniser.recognise(frame, self._profile, self._expected).cushions

    def _find_cushions(self, background: Background) -> None:
        tracks, waited = self._cushions.values(), background.time - self._searched
        if sum(track.notice(background) for track in tracks):
            self._backoff = 0.0
        missing = len(tracks) < sum(self._expected.values())
        pushed = any(track.pushed and track.is_clear(background) for track in tracks)
        guessed = any(track.guessed and not track.has_held_gems for track in tracks)
        interval = _SEARCH_IF_GUESSED if guessed else _SEARCH_ANYWAY
        if waited < (self._backoff if missing or pushed else interval):
            return
        # One may be gone for good, so it is sought ever more seldom.
        self._searched, self._backoff = background.time, min(max(1.3 * self._backoff, _SEARCH_SOON), _SEARCH_SELDOM)
        if missing or not pushed:
            self._assign(background, self._recognise(background.frame))
        if pushed or not (missing or guessed):
            self._follow(background, finder.find(light.lifted(background.frame)[0], self._profile.finder))

    def _follow(self, background: Background, offered: Sequence[Candidate]) -> None:
        """Moves each track to the nearest candidate of its size and colour."""

        def distance(track: CushionTrack, candidate: Candidate) -> float:
            outline = background.from_frame(candidate.outline)
            alike = COLOURS[int(candidate.colours.argmax())] == track.id[1]
            carried = track.pushed and alike and candidate.certainty > finder.PLAIN and track.is_clear(background)
            near = math.dist(outline.mean(0), track.centre) < 2 * track.side
            gap = track.distance(outline, self._plane) if carried or near else math.inf
            return gap + (not alike) * _NUDGED / 2 if carried or gap < _NUDGED else math.inf

        lost = list(self._cushions.values())
        for track, candidate in layout.match(lost, offered, distance, _CARRIED):
            lost.remove(track)
            outline = background.from_frame(candidate.outline)
            # What an arm leaves in view of a cushion looks like a smaller one.
            around = outline if track.is_clear(background) else 1.15 * outline - 0.15 * outline.mean(0)
            if not background.patch(around).share(background.occluded) and not track.is_part(outline, self._plane):
                trusted = track.pushed or candidate.certainty > finder.PLAIN
                if trusted and track.distance(outline, self._plane) > _IN_PLACE:
                    track.move(outline, background)
                track.pushed = False
        for track in lost:  # the finder may never see one that has a card against it
            track.pushed = track.pushed and not track.is_there(background)

    def _assign(self, background: Background, found: Sequence[Cushion]) -> None:
        """Starts a track for each cushion that has none. One that was only guessed, and never used, may be another."""
        frame, size = background.frame, background.frame.shape[1::-1]
        known = {id for id, track in self._cushions.items() if track.has_held_gems} | self._given.keys()
        points = layout.moved({id: point for id, point in self._centres().items() if id in known}, background.aim)
        owned = layout.assign(found, points, size)
        side = float(np.median([crops.side_of(one.outline) for one in found])) if found else None
        lacking = [point for id, point in points.items() if id not in owned and id not in self._cushions]
        # The owner has said that one is there, whatever the finder thinks.
        if told := [one for point in lacking if (one := recogniser.count_at(frame, point, side, self._profile))]:
            owned = layout.assign([*found, *told], points, size)
        before = set(self._cushions)
        for id, cushion in owned.items():
            outline = background.from_frame(np.array(cushion.outline))
            middle, old = crops.middle_of(outline), self._cushions.get(id)
            taken = any(math.dist(middle, one.centre) < one.side / 2 for one in self._cushions.values())
            free = not old or (id not in known and bool(cushion.gems) and (cushion.sure or old.guessed))
            if free and not taken and not background.patch(outline).share(background.occluded):
                self._cushions[id] = CushionTrack(id, outline, background, Doubt.UNCLEAR_CUSHION in cushion.doubts)
        if new := [track for id, track in self._cushions.items() if id not in before]:
            self._lay_out(background)
        for track in new:
            if track.id in self._given and track.is_odd(self._plane):
                self._outline_again(track, background)

    def _outline_again(self, track: CushionTrack, background: Background) -> None:
        """On a cloth of a cushion's own colour the finder may take in some of that, so it gets another's outline."""
        plane, models = self._plane, [one for one in self._cushions.values() if not one.is_odd(self._plane)]
        point = plane.on_table(np.array(self._given[track.id]))
        shapes = [_ROOMY * (plane.on_table(one.outline) - plane.on_table(one.centre)) for one in models]
        offers = [(plane.in_picture(shape + point + slide), slide) for slide in _SLIDES for shape in shapes]
        if offers:
            best = max(offers, key=lambda offer: background.likeness_to_a_patch(offer[0]) - 2 * math.hypot(*offer[1]))
            track.move(best[0], background)
            self._lay_out(background)

    def _lay_out(self, background: Background) -> None:
        outlines = [track.outline for track in self._cushions.values()]
        owned = [track.outline for track in self._cushions.values() if track.id[1] != "red"]
        plane = self._plane = fit_plane(background.size, owned if len(owned) > 1 else outlines)
        points = np.vstack([*outlines, *self._given.values()]).astype(np.float32)
        middle = cv2.convexHull(plane.on_table(points))[:, 0]
        wider = ((middle @ (1, 1j))[:, None] + _WATCHED * _AROUND).ravel()
        area = cv2.convexHull(np.column_stack([wider.real, wider.imag]).astype(np.float32))[:, 0]
        largest = max(track.side for track in self._cushions.values())
        background.watch(plane.in_picture(area), plane.in_picture(middle), largest)
