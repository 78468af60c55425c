"""Background subtraction on a small copy of the picture: what is in the way, and what has been put down.

Levels are logarithms, so that a lamp or a shadow adds the same to all that it falls on. Masks and outlines are as the
camera pointed at first, and outlines are in that first picture's pixels.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision import photos
from vision.arrays import Array
from vision.crops import mapped

_SIZE = 400  # pixels along the copy's longer side
_OFFSET = 14  # keeps noise in the dark from counting
_BAR = 20  # the brightest level of a black bar beside the picture

# Differences of level.
_CHANGED = 0.13
_DEEPEST_SHADOW = 1.3  # a quarter of the light, or a little more
_TINT, _TINT_OF_SHADOW = 0.11, 0.15  # between two channels in a shadow: so much, and this share of its depth
_EDGE = 0.22  # across three pixels
_FADED = 0.33  # the share that is left of an edge which something hides
_OUTLINED = 0.06  # by so much, on average, is the rim of a thing sharper than the table was there

# Seconds for which something lies still before it becomes part of the table.
_SETTLES = 0.4
_SMALL_AT_RIM = 2.0  # what reaches in, and is no larger than a cushion: a card, a mug, an elbow
_LARGE_AT_RIM = 45.0  # an arm may rest for that long
_RESTS = 1.2  # before a card is sought among what reaches in
_WARMS_UP = 0.4  # a camera's first pictures may be torn, or of another colour
_FOLLOWS = 0.15  # the share of a small difference that the table takes on at each picture

# Shares of the table's edges that differ.
_KNOCKED, _LOST = 0.25, 0.55
_ARMS_OUTLINE = 1.8  # its pixels among the cushions, for each along a cushion's side
_ARMS_AREA = 0.3  # cushions that something covers among them, if it may be an arm of the table's own colour
_LANDMARKS, _FEWEST_LANDMARKS = 120, 10

_SMALL, _NEAR = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)
Window = tuple[slice, slice]


@dataclass(frozen=True)
class Patch:
    """A part of the small picture."""

    window: Window
    inside: Array

    def share(self, mask: Array) -> float:
        size = np.count_nonzero(self.inside)
        return float(np.count_nonzero(mask[self.window] & self.inside) / size) if size else 1.0


class Background:
    """`aim` takes a place in the first picture to the same place in the latest. After each picture, these masks say:

    | Mask | Where |
    |---|---|
    | `moving` | the picture differs from the one before |
    | `reached` | something comes in from beyond the watched area, with its shadow |
    | `occluded` | that, or anything that moves, hides the table |
    | `rested` | what reaches in has just come to rest |
    | `settled` | a change has just become part of the table |
    | `suspect` | what reached in became part of the table, and may be an arm all the same |
    """

    def __init__(self, frame: Array, time: float) -> None:
        self.size, self.time, self._started = frame.shape[1::-1], time, time
        self.scale, self._size = _scale_of(frame), _small(frame).shape[1::-1]
        self._nothing = np.zeros(self._size[::-1], bool)
        self._area, self._middle, self._largest_thing = ~self._nothing, self._nothing, 0.0
        self.restart(frame, np.eye(3))

    def restart(self, frame: Array, aim: Array) -> None:
        """Takes this picture for the table."""
        self.frame = frame
        self.moving = self.occluded = self.reached = self.settled = self.rested = self.suspect = self._nothing
        self.arms: list[tuple[Array, bool]] = []  # each one's entry and tip, and whether it is surely an arm
        self._shape, self._still_for = frame.shape, np.zeros(self._nothing.shape, np.float32)
        small = _small(frame)
        self._content = _within_bars(small)
        self._set_aim(aim)
        self._table = np.log(self._pixels(small, aim) + np.float32(_OFFSET))
        self._previous, self._edges = self._table.copy(), _steepness(self._table)

    def watch(self, area: Array, middle: Array, cushion: float) -> None:
        """Only `area` is watched, and an arm is what reaches `middle`. `cushion` is the largest one's side."""
        self._area, self._middle = (self.filled(outline) for outline in (area, middle))
        self._largest_thing = 1.3 * (cushion * self.scale) ** 2
        self._set_aim(self.aim)

    def update(self, frame: Array, time: float) -> bool:
        """Returns whether the picture still shows this table."""
        elapsed, self.frame, self.time = min(max(time - self.time, 0.0), 1.0), frame, time
        if frame.shape != self._shape:
            return False
        if time - self._started < _WARMS_UP:
            self.restart(frame, self.aim)
            return True
        small = _small(frame)
        now = self._in_tables_light(self._pixels(small, self.aim))
        changed = _differs(now, self._table)
        if (misfit := self._misfit(changed)) > _KNOCKED and (moved := self._realigned(now)) is not None:
            steadied = self._in_tables_light(self._pixels(small, moved))
            if self._misfit(after := _differs(steadied, self._table)) < 0.7 * misfit:
                self._set_aim(moved)
                now, changed, misfit = steadied, after, self._misfit(after)
        self.moving, self._previous = _grown(_opened(_differs(now, self._previous))), now
        if misfit > _LOST:  # or it is only a large shadow
            misfit = self._misfit(self._is_solid(now, _steepness(now), np.s_[:, :]))
        if misfit <= _LOST:
            self._still_for += elapsed
            self._still_for[self.moving] = 0
            self._classify_changes(now, changed, elapsed)
        return misfit <= _LOST

    # The camera.

    def _steadied(self, small: Array, aim: Array, border: int) -> Array:
        scale = _scale_of(self.frame)
        move = np.diag([scale, scale, 1]) @ aim @ np.diag([1 / self.scale, 1 / self.scale, 1])  # between the copies
        if small.shape[1::-1] == self._size and np.allclose(move, np.eye(3)):
            return small
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(small, move, self._size, flags=flags, borderMode=border)

    def _pixels(self, small: Array, aim: Array) -> Array:
        return cv2.GaussianBlur(self._steadied(small, aim, cv2.BORDER_REPLICATE), (3, 3), 0)

    def _set_aim(self, aim: Array) -> None:
        self.aim = aim
        self.watched = self._area & (self._steadied(self._content, aim, cv2.BORDER_CONSTANT) == self._content.max())
        inner = cv2.erode(self.watched.view(np.uint8), _NEAR, borderValue=(0,))
        self._rim = self.watched & (inner == 0)

    def _in_tables_light(self, pixels: Array) -> Array:
        """Their levels, with the exposure and the lamp's colour as they were when the table was learnt."""
        sample = np.s_[4::8, 4::8]
        ratios = ((np.exp(self._table[sample]) - _OFFSET / 2) / (pixels[sample] + _OFFSET / 2))[self.watched[sample]]
        gains = np.sort(ratios, 0)[len(ratios) // 2] if len(ratios) else np.ones(3)
        curve = np.maximum((np.arange(256)[:, None, None] + _OFFSET / 2) * gains + _OFFSET / 2, _OFFSET)
        return cv2.LUT(pixels, np.log(curve).astype(np.float32))

    def _misfit(self, changed: Array) -> float:
        edges = (self._edges > _EDGE) & self.watched & ~self.reached
        return float(changed[edges].mean()) if edges.any() else 0.0

    def _realigned(self, now: Array) -> Array | None:
        """The aim that lays the table's corners on this picture's, by optical flow."""
        old, new = (cv2.convertScaleAbs(_grey(each) - math.log(_OFFSET), alpha=80) for each in (self._table, now))
        marks = cv2.goodFeaturesToTrack(old, _LANDMARKS, 0.02, 8, mask=self.watched.view(np.uint8))
        if marks is None:
            return None
        moved, found, _errors = cv2.calcOpticalFlowPyrLK(old, new, marks, marks.copy(), winSize=(15, 15))
        if found.sum() < _FEWEST_LANDMARKS:
            return None
        before, after = np.array([marks[found > 0], moved[found > 0]]) / self.scale
        step = cv2.findHomography(before, after, cv2.RANSAC, 4)[0]
        return None if step is None else np.asarray(self.aim @ step)

    # What is on the table.

    def _classify_changes(self, now: Array, changed: Array, elapsed: float) -> None:
        blobs = cv2.morphologyEx(_opened(changed & self.watched).view(np.uint8), cv2.MORPH_CLOSE, _NEAR)
        self.suspect, self.arms = self.suspect & ~self.moving, []
        self.occluded, reached, self.settled = (np.zeros_like(self._nothing) for _mask in range(3))
        for contour in cv2.findContours(blobs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(contour)
            left, top = max(0, left - 2), max(0, top - 2)
            window = np.s_[top : top + height + 4, left : left + width + 4]
            outline = cv2.drawContours(np.zeros_like(blobs[window]), [contour], 0, (1,), -1, offset=(-left, -top))
            blob, edges = np.logical_and(outline, blobs[window]), _steepness(now[window])
            at_rim, still_for = (blob & self._rim[window]).any(), self._still_for[window][blob]
            wait = _SETTLES
            if at_rim and still_for.min() > 0 and self._is_outlined(window, blob, edges):
                wait = _SMALL_AT_RIM if len(still_for) < self._largest_thing else _LARGE_AT_RIM
            if np.count_nonzero(still_for < wait) < 0.03 * len(still_for):
                self.settled[window] |= blob
                self.suspect[window] |= blob & (wait > _SETTLES)
                continue
            solid = blob & self._is_solid(now, edges, window)
            self.occluded[window] |= solid if at_rim else solid & self.moving[window]
            if at_rim:
                reached[window] |= blob
                self._add_arm(blob, solid, edges, window)
        self.reached = _grown(reached)
        self.rested = reached & (self._still_for >= _RESTS) & (self._still_for - elapsed < _RESTS)
        free = ~_grown(blobs.view(bool)) & ~self.moving
        cv2.accumulateWeighted(now, self._table, _FOLLOWS, free.view(np.uint8))
        cv2.copyTo(now, _grown(self.settled).view(np.uint8), self._table)
        self._edges = _steepness(self._table)

    def _is_outlined(self, window: Window, blob: Array, edges: Array) -> bool:
        """A soft shadow has no outline, and nor has the ghost of what was there when the table was learnt."""
        rim = cv2.morphologyEx(blob.view(np.uint8), cv2.MORPH_GRADIENT, _SMALL).view(bool) & ~self._rim[window]
        return bool(rim.any() and (edges - self._edges[window])[rim].mean() > _OUTLINED)

    def _is_solid(self, now: Array, edges: Array, window: Window) -> Array:
        """A shadow scales the table's three colours alike, and keeps its edges."""
        old, new = (cv2.exp(levels) - _OFFSET for levels in (self._table[window], now[window]))
        light = (_grey(new) + _OFFSET / 2) / (_grey(old) + _OFFSET / 2)
        depth = np.abs(cv2.log(np.maximum(light, 0.01)))
        shaded = cv2.log(np.maximum(old * light[..., None] + _OFFSET, 1))
        # Cameras crush the darks, so the more colour the table has, the more a shadow seems to change it.
        tint, most = _spread(now[window] - shaded), _TINT + depth * (_TINT_OF_SHADOW + _spread(self._table[window]))
        hidden = (self._edges[window] > _EDGE) & (edges < _FADED * np.minimum(1.5 * light, 1) * self._edges[window])
        return np.asarray((depth > _DEEPEST_SHADOW) | (tint > most) | hidden)

    def _add_arm(self, blob: Array, solid: Array, edges: Array, window: Window) -> None:
        """A seated body or a thing at the rim does not reach in among the cushions, and a shadow has no outline."""
        thick = cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
        outline = blob & self._middle[window] & (edges > 2 * self._edges[window] + 1.5 * _EDGE)
        sure = np.count_nonzero(_grown(thick) & outline) > _ARMS_OUTLINE * math.sqrt(self._largest_thing)
        within = np.argwhere(outline | (self._middle[window] & ((thick > 0) if sure else blob)))
        if sure or len(within) > _ARMS_AREA * self._largest_thing:
            entry = np.argwhere(blob & self._rim[window]).mean(0)
            ends = np.array([entry, within[np.abs(within - entry).sum(1).argmax()]])
            self.arms.append((np.add(ends, (window[0].start, window[1].start))[:, ::-1] / self.scale, bool(sure)))

    # Outlines.

    def in_frame(self, points: Array) -> Array:
        """Where places of the first picture are in the latest."""
        return mapped(points, self.aim)

    def from_frame(self, points: Array) -> Array:
        return mapped(points, np.linalg.inv(self.aim))

    def edge_along(self, rim: Patch) -> float:
        """The share of a rim at which the table has an edge."""
        return rim.share(_grown(self._edges > _EDGE / 2))

    def likeness_to_a_patch(self, outline: Array) -> float:
        """The more so, the more of its rim has an edge, and the less of its inside has another shade."""
        patch = self.patch(outline)
        levels = _grey(self._table)[patch.window][patch.inside]
        other = np.abs(levels - np.median(levels)) > _CHANGED if len(levels) else np.ones(1)
        return self.edge_along(self.patch(outline, rim=True)) - 4 * float(other.mean())

    def filled(self, outline: Array) -> Array:
        mask = np.zeros(self._nothing.shape, np.uint8)
        return cv2.fillConvexPoly(mask, np.round(outline * self.scale).astype(np.int32), (1,)).view(bool)

    def patch(self, outline: Array, rim: bool = False) -> Patch:
        corners = np.round(outline * self.scale).astype(np.int32)
        left, top = np.clip(corners.min(0) - 1, 0, self._size)
        right, bottom = np.clip(corners.max(0) + 2, 0, self._size)
        inside = np.zeros((bottom - top, right - left), np.uint8)
        if inside.size and rim:
            cv2.polylines(inside, [corners - (left, top)], True, (1,), 2)
        elif inside.size:
            cv2.fillConvexPoly(inside, corners - (left, top), (1,))
        return Patch(np.s_[top:bottom, left:right], inside > 0)


def _scale_of(frame: Array) -> float:
    return _SIZE / int(max(frame.shape[:2]))


def _small(frame: Array) -> Array:
    return photos.zoomed(frame, _scale_of(frame))


def _within_bars(small: Array) -> Array:
    left, top, width, height = cv2.boundingRect((small.max(2) > _BAR).view(np.uint8))
    content = np.zeros(small.shape[:2], np.uint8)
    content[top : top + height, left : left + width] = 255
    return content


def _grey(levels: Array) -> Array:
    return cv2.cvtColor(levels, cv2.COLOR_BGR2GRAY)


def _spread(levels: Array) -> Array:
    blue, green, red = cv2.split(levels)
    return cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))


def _steepness(levels: Array) -> Array:
    return cv2.morphologyEx(_grey(levels), cv2.MORPH_GRADIENT, _SMALL)


def _differs(one: Array, other: Array) -> Array:
    return np.asarray(cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, _CHANGED)) == 0)


def _opened(mask: Array) -> Array:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _SMALL).view(bool)


def _grown(mask: Array) -> Array:
    return cv2.dilate(mask.view(np.uint8), _NEAR).view(bool)
