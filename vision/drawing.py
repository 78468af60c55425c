"""A reading drawn over its picture."""

import cv2
import numpy as np

from vision import photos
from vision.arrays import Array
from vision.reading import Cushion, Gem, Reading

_LONGEST_SIDE = 2560
_SURE, _UNSURE, _INK = (110, 220, 90), (40, 180, 255), (20, 20, 20)
# Each kind has its own colour and its own number of corners.
_MARKS = {"diamond": ((255, 255, 255), 4), "sapphire": ((255, 190, 70), 24), "ruby": ((130, 110, 255), 6)}


def draw(frame: Array, reading: Reading) -> Array:
    zoom = min(1.0, _LONGEST_SIDE / max(frame.shape))
    picture = photos.zoomed(frame, zoom)
    pen = max(1, round(max(picture.shape) / 900))
    for cushion in reading.cushions:
        _stroke(picture, np.array(cushion.outline) * zoom, _SURE if cushion.sure else _UNSURE, pen + 1)
        for gem in cushion.gems:
            _stroke(picture, _mark(gem) * zoom, _MARKS[gem.kind][0], pen)
    for cushion in reading.cushions:
        _caption(picture, cushion, zoom, pen)
    return picture


def _mark(gem: Gem) -> Array:
    corners = _MARKS[gem.kind][1]
    turns = np.arange(corners) * 2 * np.pi / corners
    return np.asarray(np.stack([np.cos(turns), np.sin(turns)], 1) * gem.radius * 1.15 + gem.centre)


def _stroke(picture: Array, corners: Array, colour: tuple[int, int, int], pen: int) -> None:
    line = [np.round(corners).astype(np.int32)]
    cv2.polylines(picture, line, True, _INK, pen + 2, cv2.LINE_AA)
    cv2.polylines(picture, line, True, colour, pen, cv2.LINE_AA)


def _caption(picture: Array, cushion: Cushion, zoom: float, pen: int) -> None:
    """Each kind's mark with its count, above the cushion. No words, so it reads in any language."""
    step, height = 44 * pen, 22 * pen
    left = int(np.clip(cushion.centre[0] * zoom - 1.5 * step, 0, max(0, picture.shape[1] - 3 * step)))
    top = max(0, int(min(y for _, y in cushion.outline) * zoom) - height - 3 * pen)
    cv2.rectangle(picture, (left, top), (left + 3 * step, top + height), _INK, -1)
    for number, (kind, count) in enumerate(cushion.counts.items()):
        x = left + number * step
        _stroke(picture, _mark(Gem(kind, (x + 11 * pen, top + height / 2), 6 * pen)), _MARKS[kind][0], pen)
        colour = _SURE if cushion.sure else _UNSURE
        cv2.putText(picture, str(count), (x + 22 * pen, top + 16 * pen), 0, 0.48 * pen, colour, pen, cv2.LINE_AA)
