"""One cushion, followed from picture to picture and counted whenever it is clear and has changed."""

import math
from collections import Counter

import cv2
import numpy as np

from vision import crops, recogniser
from vision.arrays import Array
from vision.errors import VisionError
from vision.lessons import Profile
from vision.reading import Counts, Cushion, Doubt
from vision.track.background import Background
from vision.track.plane import Plane
from vision.track.sight import SHARED, CushionId, TrackedCushion

# Shares of the cushion, or of its rim.
_OCCLUDED, _RIM_OCCLUDED = 0.02, 0.05
_PUSHED = 0.2  # of the rim has changed
_STILL_THERE = 0.8  # of its edge shows
_ODD_SIZE = 0.13  # the logarithm of its side over the usual one

_SURE = 0.9  # the likelihood at which it is read less often
_FEWEST_READINGS, _MOST_READINGS = 2, 6  # in a row, of one picture
_COMPARE_AGAIN, _READ_AGAIN = 1.0, 20.0  # seconds
_LOOK_SIDE = 72  # pixels of the picture that shows whether it has changed
_SHOWN_SIDE = 240  # pixels of the picture that the players may be shown
_GEM_MOVED = 0.065  # a difference of log levels, over three of those pixels each way


class CushionTrack:
    """`outline` is in the first picture's pixels."""

    def __init__(self, id: CushionId, outline: Array, background: Background, guessed: bool) -> None:
        self.id, self.visible = id, False
        self.guessed = guessed  # it may be a square of the tablecloth
        self.pushed = False  # it is not read until it has been found again
        self.has_held_gems = False
        self._look: Array | None = None
        self._shown: Array | None = None
        self._stirred, self._readings = False, 0
        self._sums: Counter[Counts] = Counter()
        self._doubts: tuple[Doubt, ...] = ()
        self._before = self._since = self._seen = self._read = self._compared = background.time
        self.move(outline, background)

    def move(self, outline: Array, background: Background) -> None:
        self.outline, self.centre, self.side = outline, crops.middle_of(outline), crops.side_of(outline)
        self._patch, self._rim = background.patch(outline), background.patch(outline, rim=True)
        self._edged = background.edge_along(self._rim)

    def is_clear(self, background: Background) -> bool:
        occluded = background.occluded
        return self._patch.share(occluded) < _OCCLUDED and self._rim.share(occluded) < _RIM_OCCLUDED

    def is_there(self, background: Background) -> bool:
        """Whether its edge still shows where it did."""
        return self.is_clear(background) and background.edge_along(self._rim) > _STILL_THERE * self._edged

    def notice(self, background: Background) -> bool:
        """Returns whether it has just been pushed."""
        pushed = self._rim.share(background.settled) > _PUSHED
        self.pushed |= pushed
        return pushed

    def update(self, background: Background, profile: Profile | None) -> None:
        time, self.visible = background.time, False
        self._stirred |= self._patch.share(background.moving) > 0
        if self.pushed or not self.is_clear(background):
            self._stirred = True
            return
        look = self._look
        if look is None or self._stirred or time - self._compared > _COMPARE_AGAIN:
            look, self._compared = self._picture(background), time
        changed = self._look is None or (look is not self._look and _differs(look, self._look))
        sure = max(self._sums.values(), default=0) > _SURE * self._readings
        readings, interval = (_FEWEST_READINGS, _READ_AGAIN) if sure else (_MOST_READINGS, _READ_AGAIN / 4)
        if changed or self._readings < readings or time - self._read > interval:
            if (cushion := self._count(background, profile)) is None:
                return
            self._add(cushion, changed, time)
            if changed:
                self._look, self._shown = look, self._cut_out(background)
        self.visible, self._seen, self._stirred = True, time, False

    def _add(self, cushion: Cushion, changed: bool, time: float) -> None:
        leader = self._sums.most_common(1)
        if changed:
            # The same count in a changed picture, as under another lamp, keeps its readings' mean.
            kept = int(bool(leader) and leader[0][0] == tuple(cushion.counts.values()))
            self._sums = Counter({counts: own * kept / self._readings for counts, own in self._sums.items() if kept})
            self._readings = kept
        self._sums.update(cushion.likelihoods)
        self._readings, self._read, self._doubts = self._readings + 1, time, cushion.doubts
        if not leader or leader[0][0] != self._sums.most_common(1)[0][0]:
            self._before, self._since = self._seen, time
        self.has_held_gems |= cushion.sure and bool(cushion.gems)

    def _picture(self, background: Background) -> Array:
        """The cloth, with its brightness taken out."""
        outline = background.in_frame(self.outline)
        low, span = outline.min(0), np.maximum(np.ptp(outline, axis=0), 1)
        onto = np.column_stack([np.diag(2 * _LOOK_SIDE / span), -low * 2 * _LOOK_SIDE / span])
        look = cv2.pyrDown(cv2.warpAffine(background.frame, onto, (2 * _LOOK_SIDE,) * 2)).astype(np.float32) + 25
        cloth = np.zeros(look.shape[:2], np.uint8)
        cv2.fillConvexPoly(cloth, ((outline - low) / span * _LOOK_SIDE).astype(np.int32), (1,))
        return np.asarray(np.log(look / (np.array(cv2.mean(look, cloth)[:3], np.float32) + 1)) * cloth[..., None])

    def _cut_out(self, background: Background) -> Array:
        """The cushion and nothing else, since a player's cards may lie beside it."""
        outline = background.in_frame(1.15 * self.outline - 0.15 * self.centre)
        low, span = outline.min(0), np.maximum(np.ptp(outline, axis=0), 1)
        zoom = _SHOWN_SIDE / span.max()
        size = np.ceil(span * zoom).astype(int).tolist()
        picture = cv2.warpAffine(background.frame, np.column_stack([zoom * np.eye(2), -zoom * low]), size)
        inside = cv2.fillConvexPoly(np.zeros(size[::-1], np.uint8), ((outline - low) * zoom).astype(np.int32), (255,))
        return np.dstack([picture, inside])

    def _count(self, background: Background, profile: Profile | None) -> Cushion | None:
        """None if it has left the picture, or a hand is on it."""
        corners = background.in_frame(self.outline)
        part, start = crops.around(background.frame, corners, 0.4 * np.ptp(corners, axis=0).max())
        try:
            # Each from another side, so that the readings do not all make the same mistake.
            cushion = recogniser.count_inside(part, (corners - start).tolist(), self.id[1], profile, self._readings)
        except VisionError:
            return None
        near = self._patch.share(background.reached | background.suspect) > _OCCLUDED
        # A hand of the table's colour may lie on it with no arm to be seen.
        fewer = any(len(cushion.gems) < sum(counts) for counts, _sum in self._sums.most_common(1))
        return None if Doubt.COVERED in cushion.doubts and (near or fewer) else cushion

    def tracked(self, plane: Plane) -> TrackedCushion | None:
        if not self._readings:
            return None
        x, y = plane.on_table(self.centre).tolist()
        likelihoods = {counts: own / self._readings for counts, own in self._sums.items()}
        times = self._since, self._seen, self.visible, self._before
        return TrackedCushion(self.id, (x, y), likelihoods, *times, self._readings, self._doubts, self._shown)

    def distance(self, outline: Array, plane: Plane) -> float:
        """To something that the finder offers, in sides. Another size or shape is farther, unless its own is odd."""
        own, other = (plane.on_table(each) * 100 for each in (self.outline, outline))
        ratios = crops.side_of(own) / crops.side_of(other), crops.narrowness(own) / crops.narrowness(other)
        unlike = sum(max(0, abs(math.log(ratio)) - 0.15) for ratio in ratios)
        if self.is_odd(plane) and abs(plane.log_side(outline)) < _ODD_SIZE:
            unlike = 0.01
        return math.dist(crops.middle_of(own), crops.middle_of(other)) / 100 + 15 * unlike

    def is_odd(self, plane: Plane) -> bool:
        """Whether its outline is not of the set's size. The red cushion need not be."""
        return self.id != SHARED and abs(plane.log_side(self.outline)) > _ODD_SIZE

    def is_part(self, outline: Array, plane: Plane) -> bool:
        """Whether that is too small to be all of it."""
        return plane.log_side(outline) < min(plane.log_side(self.outline), 0) - _ODD_SIZE


def _differs(look: Array, before: Array) -> bool:
    """Whether something as large as a gem differs, beyond what a shift by a pixel explains."""
    around = np.ones((3, 3), np.uint8)
    both_ways = (look, before), (before, look)
    beyond = [cv2.max(one - cv2.dilate(other, around), cv2.erode(other, around) - one) for one, other in both_ways]
    return bool(cv2.blur(cv2.max(*beyond).clip(0), (3, 3)).max() > _GEM_MOVED)
