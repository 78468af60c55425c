"""The owner's cards: each learnt from one picture, and found again at any angle in a view from straight above."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision import crops, photos
from vision.arrays import Array
from vision.track.sight import UNKNOWN, Uncertain

# A card's width in pixels.
WIDTH = 128  # as a face is kept
VIEWED = 48  # in the views that are searched, and when it is compared
_SOUGHT = 18  # in the first, rough search
_TURNS = 36  # angles that it tries
_BATCH = 1024  # places at a time. All those of a patterned cloth would take gigabytes

_MARGIN = 0.07  # of each side: left out, since each player's border has its own colour
_COMPARED, _CORNER = (44, 66), 11  # pixels of what is left, and of each corner, which may have the player's number
_GRAIN = 3.75  # levels of detail that may be noise
_BLANK = 0.012  # detail, as a share of the paper's brightness
_PAPER = 0.75  # what has this share of the paper's brightness is not printed on

# Correlations: for a closer look, after the rough search and after the first alignment.
_PROPOSED, _ALIGNED = 0.42, 0.4
_FAILURES = 3  # closer looks that come to nothing, before a search gives up
_FADED = 0.25  # no card is sought where there is less than this share of the plainest face's detail
ONE_CARD, _ONE_POSE = 0.5, 0.2  # widths: within which two middles are of one card, and align alike
_MOST_STRETCH = 1.3  # of an aligned card, against the size that was sought

# A face is as likely as an unknown card where its closeness is so much, and so much more for its share of bare paper,
# and less for the fineness of its print. That is a correlation of 0.65 for a painting, and 0.85 for a ten of hearts.
_NEEDED, _NEEDED_FOR_PAPER, _NEEDED_FOR_FINENESS = 0.8, 0.85, -0.4
_SHARPNESS = 7.0  # log odds for each unit of closeness


def box(width: float, height: float) -> Array:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)


def sides(corners: Array) -> tuple[float, float]:
    """The width and the height, of corners that run clockwise from the start of a short side."""
    lengths = np.linalg.norm(corners - np.roll(corners, -1, 0), axis=1)
    return float(lengths[0] + lengths[2]) / 2, float(lengths[1] + lengths[3]) / 2


def overlap(one: Array, other: Array) -> float:
    """As a share of the smaller."""
    shared, _outline = cv2.intersectConvexConvex(one, other)
    return float(shared / max(1e-9, min(cv2.contourArea(one), cv2.contourArea(other))))


def flattened(picture: Array, corners: Array, size: tuple[int, int]) -> Array:
    return crops.warped(picture, cv2.getPerspectiveTransform(corners, box(*size) - 0.5), size)


def _inside(corners: Array) -> Array:
    """Without the border."""
    return np.asarray(corners + 2 * _MARGIN * (corners.mean(0) - corners), np.float32)


class Print:
    """What is printed within a card's corners, whatever the light."""

    def __init__(self, picture: Array, corners: Array) -> None:
        soft = cv2.GaussianBlur(flattened(picture, _inside(corners), _COMPARED).astype(np.float32), (0, 0), 0.8)
        pixels = soft.reshape(math.prod(_COMPARED), -1)
        soft = soft / (np.partition(pixels, -150, 0)[-150] + 10)
        detail = (soft - cv2.GaussianBlur(soft, (0, 0), 3.5)).reshape(*soft.shape[:2], -1)
        for rows, columns in itertools.product((np.s_[:_CORNER], np.s_[-_CORNER:]), repeat=2):
            detail[rows, columns] *= 0.3
        self._soft, self._detail = soft.reshape(detail.shape), detail

    @cached_property
    def _grey(self) -> Array:
        return np.asarray(self._detail.mean(2))

    @property
    def is_blank(self) -> bool:
        return bool(self._grey.std() < _BLANK)

    @cached_property
    def needed(self) -> float:
        """The closeness at which another print is this one. Plain cards are much alike, and paintings are not."""
        fineness = math.log((cv2.Laplacian(self._grey, -1) ** 2).sum() / ((self._grey**2).sum() + 1e-6) + 1e-3)
        paper = float((self._soft.min(2) > _PAPER).mean())
        return _NEEDED + _NEEDED_FOR_PAPER * paper + _NEEDED_FOR_FINENESS * max(fineness, -1.5)

    def correlation(self, other: "Print") -> float:
        """Either way up, and in colour if both have it."""
        same_channels = self._detail.shape == other._detail.shape
        own, seen = (self._detail, other._detail) if same_channels else (self._grey, other._grey)
        products = np.vdot(own, seen), np.vdot(own, seen[::-1, ::-1])
        return float(max(products)) / math.sqrt(float(np.vdot(own, own) * np.vdot(seen, seen)) + 1e-6)

    def log_odds(self, other: "Print") -> float:
        """That the other is this one. Closeness is 0 for no correlation, and about 4 for a perfect one."""
        return _SHARPNESS * (-math.log(1.02 - self.correlation(other)) - self.needed)


@dataclass(frozen=True, eq=False)
class Face:
    name: str
    picture: Array  # upright and WIDTH wide; in colour, or grey

    @cached_property
    def print(self) -> Print:
        return Print(self.picture, box(*self.picture.shape[1::-1]) - 0.5)

    @property
    def is_grey(self) -> bool:
        return not self.picture.shape[2:]

    @property
    def aspect(self) -> float:
        return len(self.picture) / WIDTH


@dataclass(eq=False)
class Detection(Uncertain[str]):
    corners: Array
    likelihoods: dict[str, float]  # by name, with UNKNOWN


class Deck:
    """A name may have several faces. `aspect` is a card's height over its width."""

    def __init__(self, faces: Sequence[Face], aspect: float | None = None) -> None:
        self.faces = tuple(faces)
        self.aspect = aspect or float(np.median([face.aspect for face in faces]))

    def likelihoods(self, seen: Print) -> dict[str, float]:
        ranked = sorted((face.print.log_odds(seen), face.name) for face in self.faces)
        odds = {name: math.exp(own) for own, name in ranked} | {UNKNOWN: 1.0}
        total = sum(odds.values())
        return {name: own / total for name, own in odds.items()}

    def detect(self, view: Array, wanted: Array) -> Iterator[Detection]:
        """The known cards whose middles are in the mask `wanted`. In `view` a card is about VIEWED pixels wide."""
        places, scores, turns = self._search(view, wanted)
        levels: list[Array] = []
        failures = 0
        while scores.size and scores.max() > _PROPOSED and failures < _FAILURES + len(places) // _SOUGHT**2:
            place, face = map(int, np.unravel_index(scores.argmax(), scores.shape))
            gaps = np.abs(places - places[place]) / VIEWED
            levels = levels or [_detail(view, width / VIEWED) for width in (VIEWED // 2, VIEWED)]
            corners = self._aligned(levels, face, places[place], int(turns[place, face]))
            found = None if corners is None else Detection(corners, self.likelihoods(Print(view, corners)))
            if found and found.value != UNKNOWN:
                scores[gaps < ONE_CARD] = 0
                yield found
            else:
                scores[gaps < _ONE_POSE, face] = 0
                failures += 1

    def _search(self, view: Array, wanted: Array) -> tuple[Array, Array, Array]:
        """Places as complex numbers, and for each place and face, the best correlation and its angle."""
        rough, (templates, masks, plainest) = _detail(view, _SOUGHT / VIEWED), self._templates
        reach = math.isqrt(templates.shape[1]) // 2
        printed = cv2.blur(rough**2, (_SOUGHT, _SOUGHT)) > _FADED * plainest
        rows, columns = np.nonzero(printed & (cv2.resize(wanted.view(np.uint8), rough.shape[::-1]) > 0))
        all_windows = sliding_window_view(np.pad(rough, reach), (2 * reach + 1,) * 2)
        best, turns = (np.empty((len(rows), len(self.faces)), kind) for kind in (np.float32, np.intp))
        for start in range(0, len(rows), _BATCH):
            batch = np.s_[start : start + _BATCH]
            windows = all_windows[rows[batch], columns[batch]].reshape(-1, templates.shape[1])
            scores = (windows @ templates.T).reshape(-1, len(self.faces), _TURNS)
            scores /= np.sqrt(windows**2 @ masks.T + 1)[:, None]
            best[batch], turns[batch] = scores.max(2), scores.argmax(2)
        zoom = np.divide(view.shape[:2], rough.shape)
        return (columns + 0.5) * zoom[1] - 0.5 + 1j * ((rows + 0.5) * zoom[0] - 0.5), best, turns

    def _inner(self, face: Face, width: int) -> Array:
        """A face's detail at that width, without its border."""
        size = round(width * (1 - 2 * _MARGIN)), round(width * self.aspect * (1 - 2 * _MARGIN))
        pad = math.ceil(width * _MARGIN)
        whole = box(*face.picture.shape[1::-1]) - 0.5
        onto = cv2.getPerspectiveTransform(_inside(whole), box(*size) + pad - 0.5)
        padded = crops.warped(face.picture, onto, (size[0] + 2 * pad, size[1] + 2 * pad))
        return _detail(padded, 1)[pad:-pad, pad:-pad].copy()

    @cached_property
    def _inners(self) -> list[list[Array]]:
        return [[self._inner(face, width) for width in (VIEWED // 2, VIEWED)] for face in self.faces]

    @cached_property
    def _templates(self) -> tuple[Array, Array, float]:
        """Rows of unit length for each face at each angle, each angle's mask, and the least detail that a face has."""
        inners = [self._inner(face, _SOUGHT) for face in self.faces]
        side = math.ceil(math.hypot(*inners[0].shape)) // 2 * 2 + 1
        moves = [_pose(inners[0].shape, (side - 1) / 2 * (1 + 1j), turn)[:2] for turn in range(_TURNS)]
        turned = np.array([cv2.warpAffine(each, move, (side, side)).ravel() for each in inners for move in moves])
        templates = turned / (np.linalg.norm(turned, axis=1, keepdims=True) + 1e-6)
        masks = np.array([cv2.warpAffine(np.ones_like(inners[0]), move, (side, side)).ravel() for move in moves])
        return templates, masks, min(float((each**2).mean()) for each in inners)

    def _aligned(self, levels: Sequence[Array], face: int, place: complex, turn: int) -> Array | None:
        """The face's corners near that pose, by enhanced correlation at half the size and then at the whole."""
        coarse, fine = self._inners[face]
        pose = _pose(coarse.shape, (place - 0.5 - 0.5j) / 2, turn)
        with suppress(cv2.error):  # it raises when the correlation gets worse
            correlation, pose = _refined(coarse, levels[0], pose)
            if correlation > _ALIGNED:
                corners = cv2.transform(box(*coarse.shape[::-1])[None] - 0.5, pose[:2])[0] * 2 + 0.5
                pose = np.vstack([cv2.getAffineTransform(box(*fine.shape[::-1])[:3] - 0.5, corners[:3]), (0, 0, 1)])
                pose = _refined(fine, levels[1], pose)[1]
                corners = cv2.transform(box(*fine.shape[::-1])[None] - 0.5, pose[:2])[0]
                if np.abs(np.log(np.linalg.svd(pose[:2, :2])[1])).max() < math.log(_MOST_STRETCH):
                    return np.asarray(corners.mean(0) + (corners - corners.mean(0)) / (1 - 2 * _MARGIN), np.float32)
        return None


def _detail(picture: Array, zoom: float) -> Array:
    """The picture at that zoom, in grey, with its light and its contrast evened out."""
    grey = picture if picture.shape[2:] == () else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    soft = cv2.GaussianBlur(photos.zoomed(grey, zoom).astype(np.float32), (0, 0), 0.9)
    detail = soft - cv2.GaussianBlur(soft, (0, 0), 1.0)
    return np.asarray(detail / np.sqrt(cv2.blur(detail**2, (7, 7)) + _GRAIN**2))


def _pose(shape: tuple[int, ...], middle: complex, turn: int) -> Array:
    """The map that takes a template of that shape to this middle and angle."""
    way = np.exp(2j * math.pi * turn / _TURNS)
    shift = middle - way * complex(shape[1] - 1, shape[0] - 1) / 2
    return np.array([[way.real, -way.imag, shift.real], [way.imag, way.real, shift.imag], [0, 0, 1]])


def _refined(template: Array, detail: Array, pose: Array) -> tuple[float, Array]:
    pad = 6
    around = pose @ np.array([[1, 0, -pad], [0, 1, -pad], [0, 0, 1]])
    size = template.shape[1] + 2 * pad, template.shape[0] + 2 * pad
    near = cv2.warpAffine(detail, around[:2], size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    start, everywhere = np.array([[1, 0, pad], [0, 1, pad]], np.float32), np.ones(near.shape, np.uint8)
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 3e-3
    correlation, step = cv2.findTransformECC(template, near, start, cv2.MOTION_AFFINE, until, everywhere, 1)
    return correlation, around @ np.vstack([step, (0, 0, 1)])
