"""Finds the cushion under a finger, when the finder passed it over."""

from dataclasses import replace

import cv2
import numpy as np

from vision import finder, photos
from vision.arrays import Array
from vision.finder import Candidate
from vision.head import Head
from vision.reading import Point

_WINDOW = 160  # pixels across the picture in which a plain patch is sought
_TRUSTED = 0.7  # the finder's certainty, above which no patch is sought


def place_at(frame: Array, point: Point, side: float | None, head: Head | None) -> Candidate | None:
    """`side` is that of the other cushions, if there are any."""
    if not (0 <= point[0] < frame.shape[1] and 0 <= point[1] < frame.shape[0]):
        return None
    sides = [side, 1.5 * side] if side else [share * min(frame.shape[:2]) for share in (0.2, 0.4, 0.8)]
    windows = [_window(frame, point, 1.3 * guess) for guess in sides]
    # With less of the table in view there is less to mislead the finder.
    found = [_moved(place, corner) for part, corner in windows for place in finder.find(part, head)]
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
                return replace(finder.marked((hull[:, 0] + 0.5) / zoom), certainty=0)
    return None
