"""Finds the cushions in a picture, or the one under a finger."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import crops, layers, networks, photos
from vision.arrays import Array
from vision.head import Head
from vision.reading import Label, Outline, Point

MOST_CUSHIONS = 24
SMALLEST_COUNTED = 16  # a cushion's side, in the picture's pixels
_FEWEST_CORNERS = 3
# The finder looks at about this many pixels; at fewer, when the cushions are too large for it to take in.
_PIXELS, _FEWER_PIXELS = 84_000, 26_000
_LARGE_SIDE, _SMALLEST_SIDE = 90, 12
_FAINT, PLAIN = 0.12, 0.9  # between these certainties it takes a closer look
_POSSIBLE = 0.25  # after that look
_CLOSER_SIZE, _CLOSER_FILL = 192, 0.6
_CLOSER_WEIGHT = 0.7  # beside the first look's: from close, gems and weave show, and so do pips and print
LIKELY = 0.5
_FEW = 3  # with fewer plain cushions, it looks from farther off too
_MUCH_SMALLER = 0.3  # the side of what lies on something else, against that one's
_TRAY_SHARE = 0.66  # of the picture
_FARTHEST_CLOTH = 9  # half cells from a core
_HALF, _OUTLINE_AT = 0.5, 0.45  # shares of cloth or of cover: that make a cell count, and at which an outline runs
_LARGEST_SHARE = 0.8  # of the picture: any more, and no edge shows that it is a cushion

_WINDOW = 160  # pixels across the picture in which a plain patch is sought
_TRUSTED = 0.7  # the finder's certainty, above which no patch is sought


@dataclass(frozen=True)
class Candidate:
    """Where a cushion lies, and what the finder makes of it."""

    outline: Array
    colours: Array  # the chances of black, white and red
    certainty: float = 1.0
    covered: float = 0.0  # the share of it that something lies on

    @functools.cached_property
    def side(self) -> float:
        return crops.side_of(self.outline)

    @functools.cached_property
    def narrowness(self) -> float:
        return crops.narrowness(self.outline)

    @functools.cached_property
    def squareness(self) -> float:
        """Its share of the four corners round it."""
        corners = crops.four_corners(self.outline)
        return 1.0 if corners is None else self.side**2 / cv2.contourArea(corners)

    @functools.cached_property
    def centre(self) -> tuple[float, float]:
        moments = cv2.moments(self.outline)
        return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]

    def depth(self, point: tuple[float, float]) -> float:
        """How far inside the point lies; below zero outside."""
        return cv2.pointPolygonTest(self.outline, point, True)

    def is_tray_of(self, other: "Candidate", size: tuple[int, ...]) -> bool:
        """Whether it may be the table under that one. On anything smaller, the other is a gem seen from close."""
        return self.side**2 > _TRAY_SHARE * math.prod(size) and other.lies_on(self)

    def lies_on(self, other: "Candidate") -> bool:
        return self.side < _MUCH_SMALLER * other.side and other.depth(self.centre) > 0

    def overlaps(self, other: "Candidate") -> bool:
        return self.depth(other.centre) > 0 or other.depth(self.centre) > 0


def marked(corners: Array | Outline) -> Candidate:
    """The place within corners that somebody gave, in any order."""
    return Candidate(cv2.convexHull(np.array(corners, np.float32))[:, 0], np.full(3, 1 / 3))


def within(corners: Sequence[Point], frame: Array) -> Candidate | None:
    """The same, cut down to the picture. None if too little is left to count on."""
    if len(corners) < _FEWEST_CORNERS:
        return None
    place = marked(np.clip(np.array(corners), 0, frame.shape[1::-1]))
    return place if place.side >= SMALLEST_COUNTED else None


def fits(label: Label, place: Candidate, colour: str) -> bool:
    """Whether the label may be of this cushion: by its outline, else by its centre, else by its colour."""
    if label.outline:
        return marked(label.outline).depth(place.centre) > 0
    return place.depth(label.centre) > 0 if label.centre else colour == label.colour


def find(frame: Array, head: Head | None = None) -> list[Candidate]:
    """Everything that may be a cushion, from left to right. Some are faint, and they may overlap."""
    height, width = frame.shape[:2]
    closer, farther = views(frame)
    places = _look(closer, width, height, head)
    if sum(place.certainty > PLAIN for place in places) < _FEW or any(is_large(place, frame) for place in places):
        places = _joined(frame, places, _look(farther, width, height, head))
    places = [place for place in places if place.side**2 < _LARGEST_SHARE * width * height]
    likeliest = sorted(places, key=lambda place: -place.side * place.certainty)[:MOST_CUSHIONS]
    checked = [one if one.certainty > PLAIN else _closer(frame, one, head) for one in likeliest]
    return sorted((place for place in checked if place.certainty > _POSSIBLE), key=lambda place: place.centre)


def _joined(frame: Array, near: list[Candidate], far: list[Candidate]) -> list[Candidate]:
    """The far view decides on large cushions, and adds small ones that the near view passed over."""
    large = [one for one in far if is_large(one, frame, 0.7)]
    small = [one for one in far if not is_large(one, frame, 0.7) and one.certainty > LIKELY]
    near = near + [replace(one, certainty=LIKELY) for one in small if not any(map(one.overlaps, near))]
    plain = [one for one in large if one.certainty > PLAIN]
    size = frame.shape[:2]
    return large + [one for one in near if all(other.is_tray_of(one, size) for other in plain if one.overlaps(other))]


def is_large(place: Candidate, frame: Array, leeway: float = 1) -> bool:
    return place.side > leeway * _LARGE_SIDE * math.sqrt(frame.shape[0] * frame.shape[1] / _PIXELS)


def views(frame: Array) -> tuple[Array, Array]:
    """The two sizes at which the finder sees a picture."""
    height, width = frame.shape[:2]
    closer = photos.shrunk(frame, _fitted(width, height, _PIXELS))
    return closer, photos.shrunk(closer, _fitted(width, height, _FEWER_PIXELS))


def _fitted(width: int, height: int, pixels: int) -> tuple[int, int]:
    """About that many pixels in about that shape, with sides that 32 divides."""
    aspect = min(max(width / height, 1 / 6), 6)
    short = max(1, round(math.sqrt(pixels / max(aspect, 1 / aspect)) / 32))
    long = round(short * max(aspect, 1 / aspect))
    return (32 * long, 32 * short) if aspect > 1 else (32 * short, 32 * long)


def _look(small: Array, width: int, height: int, head: Head | None) -> list[Candidate]:
    cells = networks.answer("cushions", small, None if head else layers.FINDER_CHANNELS)
    if head:
        head.adjust(cells, small)
    return _places(cells[..., : layers.FINDER_CHANNELS], width, height)


def _closer(frame: Array, place: Candidate, head: Head | None) -> Candidate:
    """The place as a second look at it alone leaves it."""
    crop = crops.cut(frame, place.outline, _CLOSER_SIZE, fill=_CLOSER_FILL, square=0)
    seen = _look(crop.pixels, _CLOSER_SIZE, _CLOSER_SIZE, head)
    moved = [replace(one, outline=crop.outward(one.outline - 0.5).astype(np.float32)) for one in seen]
    again = [one for one in moved if place.depth(one.centre) > 0.2 * place.side]
    if not again:
        return replace(place, certainty=place.certainty * (1 - _CLOSER_WEIGHT))
    other = max(again, key=lambda one: one.certainty)
    return Candidate(
        max(place, other, key=lambda one: one.certainty).outline,
        (place.colours + other.colours) / 2,
        place.certainty + (other.certainty - place.certainty) * _CLOSER_WEIGHT,
        (place.covered + other.covered) / 2,
    )


def _places(cells: Array, width: int, height: int) -> list[Candidate]:
    if networks.sigmoid(cells[..., layers.CORE].max()) < _FAINT:
        return []
    shares = np.dstack([networks.softmax(cells[..., layers.CLOTH]), networks.sigmoid(cells[..., layers.COVERED :])])
    shares = np.asarray(cv2.resize(shares, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR))
    cloth, core = 1 - shares[..., 0], np.ascontiguousarray(shares[..., layers.CORE])
    # Each is cut out at half its own height, so that a faint cushion is as whole as a plain one.
    cores = ((core > _FAINT) & (core > 0.5 * cv2.dilate(core, np.ones((15, 15))))).astype(np.uint8)
    if not cores.any():
        return []
    # Each pixel of cloth belongs to the nearest core.
    gaps, owners = cv2.distanceTransformWithLabels(1 - cores, cv2.DIST_L2, 5)
    owners[gaps > _FARTHEST_CLOTH] = 0
    scale, places = np.array([width / cloth.shape[1], height / cloth.shape[0]]), []
    for owner in np.unique(owners[cores > 0]):
        owned = (owners == owner).astype(np.uint8)
        left, top, across, down = cv2.boundingRect(owned)
        window = np.s_[max(0, top - 1) : top + down + 1, max(0, left - 1) : left + across + 1]
        inner = shares[window][(owned[window] & cores[window]) > 0]
        colours = inner[:, 1:4].mean(0)
        own = cloth[window] * owned[window] / colours.sum()
        if (own > _HALF).sum() * 4 < _SMALLEST_SIDE**2:
            continue
        outline = np.add(_outline(own), (window[1].start, window[0].start)) * scale
        covered = float((shares[window][own > _HALF, layers.COVERED] > _HALF).mean())
        certainty = float(min(colours.sum(), np.sort(inner[:, layers.CORE])[len(inner) * 4 // 5]))
        places.append(Candidate(outline.astype(np.float32), colours / colours.sum(), certainty, covered))
    return places


def _outline(cloth: Array) -> Array:
    """The hull of the cloth, traced finer than its own pixels."""
    fine = (cv2.resize(cloth, None, fx=3, fy=3, interpolation=cv2.INTER_LINEAR) > _OUTLINE_AT).astype(np.uint8)
    largest = max(cv2.findContours(fine, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    hull = cv2.convexHull(largest)
    return np.asarray((cv2.approxPolyDP(hull, 0.003 * cv2.arcLength(hull, True), True)[:, 0] + 0.5) / 3)


def place_at(frame: Array, point: Point, side: float | None, head: Head | None) -> Candidate | None:
    """The cushion under a finger, which `find` passed over. `side` is that of the others, if there are any."""
    if not (0 <= point[0] < frame.shape[1] and 0 <= point[1] < frame.shape[0]):
        return None
    sides = [side, 1.5 * side] if side else [share * min(frame.shape[:2]) for share in (0.2, 0.4, 0.8)]
    windows = [_window(frame, point, 1.3 * guess) for guess in sides]
    # With less of the table in view there is less to mislead the finder.
    found = [_moved(place, corner) for part, corner in windows for place in find(part, head)]
    best = max((place for place in found if place.depth(point) > 0), key=lambda place: place.certainty, default=None)
    if best and best.certainty > _TRUSTED:
        return best
    patches = ((_patch(part, np.subtract(point, corner)), corner) for part, corner in windows)
    return next((_moved(place, corner) for place, corner in patches if place), best)


def _window(frame: Array, point: Point, reach: float) -> tuple[Array, Array]:
    corner = np.maximum(np.subtract(point, reach), 0).astype(int)
    return frame[corner[1] : int(point[1] + reach) + 1, corner[0] : int(point[0] + reach) + 1], corner


def _moved(place: Candidate, by: Array) -> Candidate:
    return replace(place, outline=(place.outline + by).astype(np.float32))


def _patch(part: Array, point: Array) -> Candidate | None:
    """The patch of one colour around the point, if it has a cushion's plump shape. Any colour will do."""
    zoom = _WINDOW / max(part.shape)
    small = photos.zoomed(part, zoom)
    colours = cv2.cvtColor(cv2.medianBlur(small, 7), cv2.COLOR_BGR2Lab).astype(np.float32) * (0.5, 1, 1)
    x, y = (point * zoom).astype(int).tolist()
    around = colours[max(0, y - 9) : y + 10, max(0, x - 9) : x + 10]
    gaps = np.linalg.norm(colours - np.median(around, (0, 1)), axis=2)
    for tolerance in (22, 14, 9, 5):
        alike = cv2.morphologyEx((gaps < tolerance).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
        for contour in cv2.findContours(alike, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            hull = cv2.convexHull(contour)
            area, sides = cv2.contourArea(hull), cv2.minAreaRect(hull)[1]
            plump = cv2.contourArea(contour) > 0.85 * area and max(sides) < 2 * min(sides)
            if plump and 0.05 * _WINDOW**2 < area < 0.6 * alike.size and cv2.pointPolygonTest(hull, (x, y), False) > 0:
                return replace(marked((hull[:, 0] + 0.5) / zoom), certainty=0)
    return None
