"""The cards on the table: sought only where something has changed, and followed when they are moved."""

import itertools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import crops
from vision.arrays import Array
from vision.track import deck, layout, lesson
from vision.track.background import Background, Patch
from vision.track.deck import VIEWED, WIDTH, Deck, Detection, Face, Print
from vision.track.plane import Plane, fit_plane
from vision.track.sight import BACK, UNKNOWN, TrackedCard

# Until a card has been recognised, its width in sides of a cushion is not known.
_USUAL_WIDTH, _ANY_SIZE = 0.7, 2.0
_WIDTHS = (_USUAL_WIDTH * _ANY_SIZE ** np.linspace(-1, 1, 11)).tolist()
_MEASURES = 1, 3, 6, 12  # when so many have been, the plane and their size are worked out again
_CHANGED_AREAS = 0.3, 4  # what has changed, in cards
_SURE = 0.99  # the likelihood at which a card gives the others their width
_SHAPE_LEEWAY = 1.25  # of an unknown card's outline, against the known ones'

# Seconds.
_RETRY = 1.5  # after which a change that showed no card is searched once more
_GONE = 0.45  # for which a card's place must be clear and without it
_LAID = 0.25  # for which a card has lain face down, at least, before it is turned
_CARRIED = 2.5  # from lifting a card to putting it down again

# Widths of a card.
_SAME_PLACE, _TURNED_WITHIN, _WITHIN_REACH = 0.15, 0.8, 5.0

# Shares of a card.
_WORTH_A_SEARCH = 0.15  # has changed
_SAME_CARD = 0.55  # two outlines overlap
_MOVING, _OCCLUDED = 0.2, 0.1
_TOUCHED = 0.04  # of the line round it has a hand on it

_STAYS = 0.6  # the correlation with its own picture that keeps a card which was found


@dataclass(eq=False)
class CardTrack(Detection):
    """`corners` are in the first picture's pixels."""

    face: Face  # as it was seen
    patch: Patch
    around: Patch
    since: float
    last_seen: float
    id: int | None = None  # None while it may yet prove to be a card that was moved
    visible: bool = True
    held: bool = True
    turned: bool = False
    missed: float | None = None  # since when its place has been clear without it

    def tracked(self, id: int, plane: Plane) -> TrackedCard:
        corners = plane.on_table(self.corners)
        (x, y), width = corners.mean(0).tolist(), deck.sides(corners)[0]
        times = self.since, self.last_seen, self.visible
        return TrackedCard(id, (x, y), self.likelihoods, *times, width, self.held, self.turned)


class CardTracks:
    def __init__(self, faces: Sequence[Face]) -> None:
        self.faces, self._deck = tuple(faces), Deck(faces)
        self._backs: deque[Face] = deque(maxlen=3)
        self._tracks: list[CardTrack] = []
        self._lifted: list[CardTrack] = []  # gone from their places, and perhaps on their way to others
        self._ids = itertools.count()
        self._plane, self._picture_size, self._cushions = Plane(np.eye(3)), (1, 1), list[Array]()
        self._measured: list[Array] = []  # the corners of the first cards that were recognised
        self._width, self._aspect = _USUAL_WIDTH, self._deck.aspect
        self.sweep = True  # the whole table is to be searched
        self._retries: deque[tuple[float, Array]] = deque()  # times, and masks
        self._retried: Array = np.array(False)
        self._unsearched: Array = np.array(False)

    def update(self, background: Background, plane: Plane, cushions: Sequence[Array]) -> tuple[TrackedCard, ...]:
        self._picture_size, self._cushions = background.size, list(cushions)
        self._plane = self._plane if self._measured else plane
        for track in self._tracks:
            self._check(track, background)
        self._retried = self._retried & ~(background.settled | background.rested)
        for mask in self._changes(background, cushions):
            self._search(mask, background)
        if self.sweep:
            self.sweep = False
            self._search(background.watched.view(np.uint8), background, changed=False)
        time = background.time
        gone = [one for one in self._tracks if one.missed is not None and time - one.missed >= _GONE]
        self._lift(gone, time)
        self._identify(plane, time)
        # Until a back is known, an unknown card is most likely one.
        told = [one for one in self._tracks if one.value != UNKNOWN or self._backs]
        return tuple(one.tracked(one.id, plane) for one in told if one.id is not None)

    def learn(self, id: int, name: str) -> bool:
        """Takes an unknown card into the deck, if it is still on the table."""
        for track in self._tracks:
            if track.id == id and track.value == UNKNOWN:
                self.faces = (*self.faces, Face(name, track.face.picture))
                self._measure()
                track.likelihoods = {name: 1.0}
                return True
        return False

    # Detection.

    def _changes(self, background: Background, cushions: Sequence[Array]) -> Iterator[Array]:
        """A mask for each part of the table that has changed, and lies still."""
        waiting = background.settled | background.rested | self._unsearched
        while self._retries and self._retries[0][0] <= background.time:
            waiting = waiting | self._retries.popleft()[1]
        changed, self._unsearched = (waiting & ~background.moving).view(np.uint8), waiting & background.moving
        for outline in cushions:
            cv2.fillConvexPoly(changed, np.round(outline * background.scale).astype(np.int32), (0,))
        joined = cv2.dilate(changed, np.ones((7, 7), np.uint8))
        for contour in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            yield cv2.bitwise_and(cv2.drawContours(np.zeros_like(changed), [contour], 0, (1,), -1), changed)

    def _search(self, mask: Array, background: Background, changed: bool = True) -> None:
        """Where nothing has changed, a thing of a card's shape may be anything, so only known cards count."""
        points, plane = cv2.findNonZero(mask), self._plane
        if points is None:
            return
        hull = cv2.convexHull(points)[:, 0]
        outline = plane.on_table((hull + 0.5) / background.scale)
        area = cv2.contourArea(outline * 100) / 100**2 * len(points) / max(len(points), cv2.contourArea(hull))
        width = self._width
        if area < _WORTH_A_SEARCH * width**2:
            return
        widths, told = [width], len(self._tracks)
        if not self._measured:
            shapes = self._shapes(_view(background, plane, mask, outline, width)[0], _ANY_SIZE)
            outlined = {min(_WIDTHS, key=lambda own: abs(own - width * deck.sides(one)[0] / VIEWED)) for one in shapes}
            # With no outline to go by, what has changed is about as large as the card.
            sized = (own for own in _WIDTHS if _CHANGED_AREAS[0] < area / (self._aspect * own**2) < _CHANGED_AREAS[1])
            widths = sorted(outlined or sized, reverse=True)
        for width in widths:
            view, wanted, from_view = _view(background, plane, mask, outline, width)
            for found in self._detect(view, wanted) if changed else self._deck.detect(view, wanted):
                self._add(replace(found, corners=crops.mapped(found.corners, from_view)), background, plane)
            if self._measured:
                break
        # A card may have been blurred or partly covered just then.
        if changed and len(self._tracks) <= told and not (mask.view(bool) & self._retried).any():
            self._retries.append((background.time + _RETRY, mask.view(bool)))
        self._retried = self._retried | (mask.view(bool) & changed)

    def _detect(self, view: Array, wanted: Array) -> list[Detection]:
        found = list(self._deck.detect(view, wanted))
        unexplained = wanted.astype(np.uint8)
        for one in found:
            cv2.fillConvexPoly(unexplained, one.corners.astype(np.int32), (0,))
        for corners in self._shapes(view, _SHAPE_LEEWAY) if unexplained.sum() > _WORTH_A_SEARCH * VIEWED**2 else ():
            x, y = corners.mean(0).astype(int)
            if wanted[y, x] and all(deck.overlap(corners, one.corners) < _SAME_CARD for one in found):
                seen = Print(view, corners)
                found += [] if seen.is_blank else [Detection(corners, self._deck.likelihoods(seen))]
        return found

    def _shapes(self, view: Array, leeway: float) -> list[Array]:
        """The outlines of a card's shape, and within that factor of its width. The largest come first."""
        area = self._deck.aspect * VIEWED**2
        shapes = map(lesson.upright, lesson.quadrilaterals(view, area / leeway**2, area * leeway**2))
        longest, shortest = self._deck.aspect * _SHAPE_LEEWAY, self._deck.aspect / _SHAPE_LEEWAY
        fitting = (one for one in shapes if shortest < np.divide(*deck.sides(one)[::-1]) < longest)
        return sorted(fitting, key=cv2.contourArea, reverse=True)

    def _measure(self) -> None:
        """Cards show the table's plane more exactly than cushions do, and with it their own size."""
        if self._measured:
            self._plane = fit_plane(self._picture_size, self._cushions, self._measured)
            width, height = np.median([deck.sides(self._plane.on_table(one)) for one in self._measured], 0).tolist()
            self._width, self._aspect = width, height / width
            self._tracks = [one for one in self._tracks if one.value != UNKNOWN or self._has_usual_width(one)]
        self._deck = Deck([*self.faces, *self._backs], self._aspect)

    def _has_usual_width(self, track: CardTrack) -> bool:
        return 1 / _SHAPE_LEEWAY < deck.sides(self._plane.on_table(track.corners))[0] / self._width < _SHAPE_LEEWAY

    # Tracks.

    def _add(self, found: Detection, background: Background, plane: Plane) -> None:
        corners, time = found.corners, background.time
        patch, around = background.patch(corners), background.patch(1.3 * corners - 0.3 * corners.mean(0), rim=True)
        if patch.share(background.moving) > _MOVING:
            self._search_again(corners, background)
            return
        if found.value == UNKNOWN and patch.share(background.reached) > _OCCLUDED:
            return
        size = WIDTH, round(WIDTH * self._deck.aspect)
        face = Face(BACK, deck.flattened(background.frame, background.in_frame(corners), size))
        new = CardTrack(corners, found.likelihoods, face, patch, around, time, time)
        under = [old for old in self._tracks if deck.overlap(old.corners, corners) > _SAME_CARD]
        gaps = {old: _gap(old, new, plane) for old in under if old.visible}
        if any(found.value in (UNKNOWN, old.value) and gap < deck.ONE_CARD for old, gap in gaps.items()):
            return  # it is known already
        # Two faces may each fit one plain card, and the better fit stays.
        rivals = [old for old, gap in gaps.items() if gap < _SAME_PLACE and old.value != UNKNOWN]
        if any(old.confidence >= found.confidence for old in rivals):
            return
        face_up = found.value not in (BACK, UNKNOWN)
        if face_up and found.confidence > _SURE and len(self._measured) < max(_MEASURES):
            self._measured.append(corners)
            if len(self._measured) in _MEASURES:
                self._measure()
                self.sweep |= len(self._measured) == 1  # for those that were missed at other widths
        for old in under:
            if old.value == UNKNOWN and not old.visible and face_up:  # it was turned over
                self._backs.append(old.face)
                self._measure()
                for other in self._tracks:
                    if other.value == UNKNOWN:
                        other.likelihoods = self._deck.likelihoods(other.face.print)
        new.turned = any(
            old.value in (BACK, UNKNOWN)
            and (old in under or not old.visible)
            and old.last_seen - old.since >= _LAID
            and _gap(old, new, plane) < _TURNED_WITHIN
            for old in (*self._tracks, *self._lifted)
            if old.missed is None or time - old.missed < _CARRIED
        )
        self._lift([old for old in under if not old.visible or old.value == UNKNOWN or old in rivals], time)
        self._tracks.append(new)
        new.held = around.share(background.occluded) > _TOUCHED

    def _lift(self, tracks: Sequence[CardTrack], time: float) -> None:
        self._tracks = [one for one in self._tracks if one not in tracks]
        for track in tracks:
            track.missed = time
        self._lifted = [one for one in self._lifted if time - (one.missed or 0) < _CARRIED]
        self._lifted += [one for one in tracks if one.id is not None]

    def _identify(self, plane: Plane, time: float) -> None:
        """A new card is one that was lifted nearby, if they show the same."""

        def distance(old: CardTrack, new: CardTrack) -> float:
            same = old.value == new.value
            if same and old.value == UNKNOWN:
                same = old.face.print.correlation(new.face.print) > _STAYS
            return _gap(old, new, plane) + _border_gap(old.face, new.face) if same else math.inf

        new = [one for one in self._tracks if one.id is None]
        # One that is under an arm may have been lifted too, which shows only once the arm has gone.
        unseen = [one for one in self._tracks if one.id is not None and not one.visible]
        for old, track in layout.match([*self._lifted, *unseen], new, distance, _WITHIN_REACH):
            if old in self._lifted:
                self._lifted.remove(old)
                track.id = old.id
                if _gap(old, track, plane) < _SAME_PLACE and not track.turned:
                    track.since, track.turned = old.since, old.turned
            if old not in unseen or time - track.since < _CARRIED:
                new.remove(track)
        for track in new:
            track.id = next(self._ids)

    def _check(self, track: CardTrack, background: Background) -> None:
        time, patch = background.time, track.patch
        track.held = track.held and track.around.share(background.occluded) > _TOUCHED
        if not track.visible or patch.share(background.moving | background.settled) > 0:
            seen = Print(background.frame, background.in_frame(track.corners))
            # Two plain cards are much alike, so one that has been disturbed is read again.
            same = track.face.print.correlation(seen) > _STAYS
            track.visible = same and (
                track.value == UNKNOWN or Detection(track.corners, self._deck.likelihoods(seen)).value == track.value
            )
        if track.visible:
            track.last_seen, track.missed = time, None
        elif patch.share(background.occluded | background.moving | background.suspect) > _OCCLUDED:
            track.missed = None
        elif track.missed is None:
            track.missed = time
            self._search_again(track.corners, background)  # it may only have been nudged

    def _search_again(self, corners: Array, background: Background) -> None:
        self._unsearched = self._unsearched | background.filled(corners)


def _view(
    background: Background, plane: Plane, mask: Array, outline: Array, width: float
) -> tuple[Array, Array, Array]:
    """A view from above of the mask, whose outline on the table is given, in which a card is VIEWED pixels wide.

    With it come where a card's middle may be, and the map back to the first picture.
    """
    zoom, low, high = VIEWED / width, outline.min(0) - 0.9 * width, outline.max(0) + 0.9 * width
    across, down = np.ceil((high - low) * zoom).astype(int).tolist()
    to_view = np.array([[zoom, 0, -low[0] * zoom], [0, zoom, -low[1] * zoom], [0, 0, 1]]) @ plane.from_picture
    view = crops.warped(background.frame, to_view @ np.linalg.inv(background.aim), (across, down))
    from_mask = to_view @ np.diag([1 / background.scale, 1 / background.scale, 1])
    changed = cv2.warpPerspective(255 * mask, from_mask, (across, down), flags=cv2.INTER_NEAREST)
    changed = cv2.blur(changed, (VIEWED, VIEWED))
    return view, changed > min(0.35 * 255, 0.6 * changed.max()), np.linalg.inv(to_view)


def _gap(one: CardTrack, other: CardTrack, plane: Plane) -> float:
    """In widths of a card."""
    here, there = plane.on_table(one.corners), plane.on_table(other.corners)
    return math.dist(here.mean(0), there.mean(0)) / deck.sides(here)[0]


def _border_gap(one: Face, other: Face) -> float:
    """Two players' cards of one name have borders of other colours. It counts as so many widths of a card."""

    def tint(face: Face) -> Array:
        levels = np.log(face.picture[::4] + np.float32(20))
        border = np.median(levels[:, [3, -4]], (0, 1)) - levels.mean((0, 1))
        return np.asarray(border - border.mean())

    return 6 * max(0.0, float(np.linalg.norm(tint(one) - tint(other))) - 0.2)
