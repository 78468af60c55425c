"""Finds cards by their outlines, whatever is printed on them: for the lesson, and for a card that was never taught."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np

from vision import crops, photos, recogniser
from vision.arrays import Array
from vision.crops import four_corners, mapped
from vision.reading import Point
from vision.track import deck
from vision.track.deck import WIDTH, Face, box, sides
from vision.track.plane import Plane, fit_plane

_LONGEST = 1920  # pixels of a lesson's picture
_NARROWEST = 50  # pixels of a card
_USUAL_ASPECT, _ASPECTS = 1.5, (0.9, 2.2)  # height over width
_FILLED = 0.88, 1.1  # a contour's area over that of its four corners
_MOST_TAPER = 0.35  # the logarithm of a side over the opposite one
_SAME_SIZE = 0.12  # the logarithm of two lengths
_SIDE, _AROUND = 56, 64  # pixels: of what was found, and beyond it, where the card's own edge is sought
_EDGE, _MOSTLY = 10, 0.85  # levels across two of those pixels, and the share of a line that must have them
_PLAIN = 0.3  # the share of a card's margin that may have edges across it
_APART = 0.03  # two cards of a lesson overlap by less than this share
_FEWEST_CUSHIONS = 3  # that show the table's plane


def quadrilaterals(picture: Array, least_area: float, most_area: float) -> Iterator[Array]:
    """Four corners each, clockwise. One may be found more than once."""
    for mask in _masks(cv2.GaussianBlur(picture, (3, 3), 0)):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(contour) if contour[3:].size else 0
            if least_area < area < most_area and (corners := _corners(contour)) is not None:
                inside = corners.min() > 1 and (corners.max(0) + 2 < picture.shape[1::-1]).all()
                if inside and _FILLED[0] < area / cv2.contourArea(corners) < _FILLED[1]:
                    yield corners


def _masks(picture: Array) -> Iterator[Array]:
    """Edges close round a card on a plain table. On a patterned one, its border has a shade of its own."""
    for faintest in (20, 60):
        yield cv2.dilate(cv2.Canny(picture, faintest, 2.5 * faintest), np.ones((3, 3), np.uint8))
    for channel in cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)):
        for level in np.linspace(*cv2.minMaxLoc(channel)[:2], 7)[1:-1]:
            yield (channel > level).view(np.uint8)


def _corners(contour: Array) -> Array | None:
    if (corners := four_corners(cv2.convexHull(contour).astype(np.float32))) is None:
        return None
    lengths = np.linalg.norm(corners - np.roll(corners, -1, 0), axis=1)
    if np.abs(np.log((lengths[:2] + 1) / (lengths[2:] + 1))).max() > _MOST_TAPER:
        return None
    return np.ascontiguousarray(corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1], np.float32)


def upright(corners: Array) -> Array:
    """The same corners, from the start of a short side."""
    width, height = sides(corners)
    return np.roll(corners, int(width > height), 0)


def faces_at(frame: Array, points: Mapping[str, Point]) -> list[Face]:
    """The card under each point. They are of one size, and lie on one table."""
    zoom, picture = min(1, _LONGEST / max(frame.shape)), photos.within(frame, _LONGEST)
    size, taps = picture.shape[1::-1], np.array(list(points.values()), np.float32) * zoom
    near, corner = crops.around(picture, taps, max(1, max(size) / 5))
    outlines = quadrilaterals(near, (max(size) / 50) ** 2, (max(size) / 2) ** 2)
    shapes = [(one + corner).astype(np.float32) for one in outlines]
    cushions = [np.array(one.outline, np.float32) for one in recogniser.recognise(picture).cushions if one.sure]
    cushions = cushions if len(cushions) >= _FEWEST_CUSHIONS else []
    plane = fit_plane(size, cushions) if cushions else Plane(np.eye(3))
    found = _alike(shapes, taps, plane)
    if found:
        plane = fit_plane(size, cushions, list(found.values()))
        found = _alike(shapes, taps, plane)
    grown = _grown(picture, [plane.in_picture(card) for card in _completed(found, taps, plane)])
    cards = [plane.in_picture(upright(plane.on_table(card))) for card in grown]
    width, height = np.median([sides(plane.on_table(card)) for card in cards], 0)
    shape = WIDTH, round(WIDTH * np.clip(height / width, *_ASPECTS))
    return [Face(name, deck.flattened(frame, card / zoom, shape)) for name, card in zip(points, cards, strict=True)]


def _alike(shapes: Sequence[Array], taps: Array, plane: Plane) -> dict[int, Array]:
    """By the tap's number: of the outlines round it alone, the one of the size that nearly all the taps have."""
    under: list[tuple[int, Array, Array]] = []  # with the logarithms of its sides and diagonals
    for shape in shapes:
        inside = [number for number, tap in enumerate(taps.tolist()) if cv2.pointPolygonTest(shape, tap, False) > 0]
        if len(inside) == 1:
            corners = upright(plane.on_table(shape)) @ (1, 1j)
            spans = [*(np.roll(corners, -1) - corners), *(corners[2:] - corners[:2])]
            under.append((inside[0], shape, np.log(np.abs(spans))))

    def like(model: Array) -> list[tuple[int, Array, Array]]:
        return [one for one in under if abs((one[2] - model).mean()) < _SAME_SIZE]

    def support(model: Array) -> tuple[int, float]:
        return min(len({tap for tap, _shape, _lengths in like(model)}), len(taps) - 1), float(model.sum())

    if not under:
        return {}
    chosen = like(max((lengths for _tap, _shape, lengths in under), key=support))
    # An outline may have taken in a bit of the cloth, so each tap gets the one that is most like a usual rectangle.
    usual = np.median([lengths for _tap, _shape, lengths in chosen], 0)
    usual = (usual + usual[[2, 3, 0, 1, 5, 4]]) / 2
    return {tap: shape for tap, shape, _lengths in sorted(chosen, key=lambda one: -np.abs(one[2] - usual).sum())}


def _completed(found: Mapping[int, Array], taps: Array, plane: Plane) -> list[Array]:
    """On the table. A card with no outline is taken to lie as its nearest neighbour does, around its tap."""
    places = plane.on_table(taps)
    cards = {number: upright(plane.on_table(shape)) for number, shape in found.items()}
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    least = float(np.linalg.norm(plane.on_table(taps[0] + (_NARROWEST, 0)) - places[0]))
    # Cards that lie side by side are about as wide as they are apart.
    usual = box(1, _USUAL_ASPECT) * max(0.85 * float(np.median(np.sort(gaps)[:, 1])), least)
    models = [cards[min(cards, key=own.__getitem__)] if cards else usual for own in gaps]
    return [cards.get(number, one - one.mean(0) + places[number]) for number, one in enumerate(models)]


def _grown(picture: Array, shapes: list[Array]) -> list[Array]:
    """Out to the largest rectangle that the cards share, since what was found may be a panel printed on them."""
    inner, size = box(_SIDE, _SIDE) + _AROUND - 0.5, (_SIDE + 2 * _AROUND,) * 2
    chosen: list[tuple[Array, Array]] = []
    for shape in shapes:  # a card that lies another way round has its panel at another end
        views = [cv2.getPerspectiveTransform(np.roll(shape, turns, 0), inner) for turns in range(4)]
        turned = [(view, _edges(crops.warped(picture, view, size))) for view in views]
        chosen.append(max(turned, key=lambda one: int((one[1] & (chosen or turned)[0][1]).sum())))
    shares = np.mean([edges for _view, edges in chosen], 0)
    level, upright_edges = shares * len(shapes) >= len(shapes) - 1.5
    low, high = _AROUND, _AROUND + _SIDE

    def runs(edges: Array, line: int, start: int, end: int) -> bool:
        """Whether there is an edge all along a line, but for a card's round corners."""
        return bool(edges[line, start + 3 : low].all() and edges[line, high : end - 3].all())

    def lines(edges: Array, across: Array) -> tuple[list[int], list[int]]:
        """Before and after what was found. A busy mat has edges everywhere, but a card's has a plain margin within."""
        found, busy = np.flatnonzero(edges[:, low:high].mean(1) > _MOSTLY).tolist(), across[:, low:high].mean(1)
        before = [line for line in found if line < low and busy[line + 3 : line + 7].min() < _PLAIN]
        after = [line for line in found if line > high and busy[line - 6 : line - 2].min() < _PLAIN]
        return [*before, low], [high, *after]

    tried = itertools.product(*lines(level, shares[1]), *lines(upright_edges.T, shares[0].T))
    rectangles = [
        (left, top, right, bottom)
        for top, bottom, left, right in tried
        if all(runs(level, line, left, right) for line in (top, bottom))
        and all(runs(upright_edges.T, line, top, bottom) for line in (left, right))
    ]
    for left, top, right, bottom in sorted(rectangles, key=lambda one: (one[0] - one[2]) * (one[3] - one[1])):
        # An edge is marked a little to either side of where it is.
        start, end = np.minimum((left + 2, top + 2), low), np.maximum((right - 1, bottom - 1), high)
        cards = [mapped(box(*(end - start)) + start - 0.5, np.linalg.inv(view)) for view, _edges in chosen]
        if all(deck.overlap(*pair) < _APART for pair in itertools.combinations(cards, 2)):
            return cards
    return shapes


def _edges(view: Array) -> Array:
    """Two masks: near a level edge, and near an upright one."""
    steps = [np.abs(cv2.Sobel(view, cv2.CV_16S, *way, ksize=1)).max(2) > _EDGE for way in ((0, 1), (1, 0))]
    return np.array([cv2.dilate(step.view(np.uint8), np.ones((3, 3), np.uint8)) > 0 for step in steps])
