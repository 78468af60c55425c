"""Proposes a board's places from a few that were tapped.

The taps give the markers' size. Each spot is then described by its colours and edges, whitened so that what is common
on this board counts for little. A place has the taps' shape, and either the colours of a tap or look-alikes of its own,
which is how a kind of marker is found that nobody tapped.
"""

from collections.abc import Callable

import cv2
import numpy as np

from vision.arrays import Array
from vision.crops import sampled

MOST_ENLARGED = 4
_SIDE = 1400  # of the picture in which the markers' size is measured
_RADIUS = 10  # of a marker, in the picture in which they are looked for
_REACH, _PITCH = 12, 2  # of the grid of samples that describes a spot
_DIRECTIONS = 4
_CANDIDATES = 500  # from each pattern that is looked for
_KINDS = 5  # of marker, which get a pattern of their own
# What likeness to a tap, to other spots and to the places found adds to that of shape.
_TAPPED, _REPEATED, _FOUND = 0.1, 0.27, 0.1
_LOW, _HIGH = 0.45, 0.68  # the line is drawn between these shares of the way from clutter to a typical place
_RUNNER_UP = -0.9  # the least sureness of a spot that is offered at all
_OFF = range(-8, 9)  # pixels by which a tap may miss its marker
_ONE_KIND = 0.7  # the likeness of two markers of a kind
_STANDS_OUT = 0.05  # unless the markers outscore the clutter by this much, none is proposed
_A_CROWD = 10  # fewer spots may lie close by chance
_TRACK, _TRACK_GAP = 6, 4.2 * _RADIUS
_GRID = np.array([(x, y) for y in range(-_REACH, _REACH + 1, _PITCH) for x in range(-_REACH, _REACH + 1, _PITCH)])
_GRID = _GRID[np.hypot(*_GRID.T) <= _REACH + 0.5]


def lab(picture: Array, scale: float) -> Array:
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    scaled = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return cv2.cvtColor(scaled, cv2.COLOR_BGR2LAB).astype(np.float32)


def markers(picture: Array, taps: Array) -> tuple[Array, float]:
    """The middles of the markers under the taps, and their radius: where a ring of edges is strongest round all."""
    scale = min(MOST_ENLARGED, _SIDE / max(picture.shape[:2]))
    image = cv2.GaussianBlur(lab(picture, scale), (0, 0), 1)
    radii, angles = np.arange(3, 56), np.linspace(0, 2 * np.pi, 32, endpoint=False)
    shifts = np.array([(x, y) for x in _OFF for y in _OFF if x * x + y * y <= _OFF[-1] ** 2])
    scores = []
    for tap in taps[:12] * scale:
        across, down = (
            (tap[axis] + shifts[:, axis, None, None] + radii[:, None] * wave(angles)).reshape(len(shifts), -1)
            for axis, wave in enumerate((np.cos, np.sin))
        )
        rings = np.stack(cv2.split(sampled(image, across, down))).reshape(3, len(shifts), len(radii), len(angles))
        edges = rings[:, :, 2:] - rings[:, :, :-2]
        # Roads and names break a ring here and there, and what lies round a marker varies; the median bears both.
        median, strengths = _quantile(edges, 0.5), np.sqrt((edges * edges).sum(axis=0))
        steady = np.linalg.norm(median, axis=0) + _quantile(strengths, 0.25)
        scores.append(steady / steady.max().clip(1e-3))
    near = np.array([cv2.dilate(each, np.ones((1, 3), np.uint8)) for each in scores])
    profile = near.max(axis=1).mean(axis=0)
    strength = (profile - np.median(profile[len(profile) // 2 :])) * radii[1:-1] ** 0.5
    # The outermost strong ring is the rim, and any others are a sign within it.
    rims = (strength >= 0.6 * strength.max()) & (strength >= cv2.dilate(strength, np.ones((5, 1), np.uint8))[:, 0])
    best = int(np.flatnonzero(rims & (radii[1:-1] <= 2.5 * radii[1 + strength.argmax()]))[-1])
    centring = near[:, :, best] + np.array(scores)[:, :, : best + 2].mean(axis=2) - 0.01 * np.hypot(*shifts.T)
    centres = taps.astype(float)
    centres[:12] += shifts[centring.argmax(axis=1)] / scale
    return centres, float(radii[best + 1] / scale)


def _quantile(values: Array, share: float) -> Array:
    """Along the last axis. On rows this short, a sort is many times faster than numpy's own."""
    below, part = divmod(share * (values.shape[-1] - 1), 1)
    ranked = np.sort(values)
    return np.asarray((1 - part) * ranked[..., int(below)] + part * ranked[..., int(below) + 1])


def propose(
    picture: Array, taps: Array, progress: Callable[[float], object] = lambda _share: None
) -> tuple[Array, Array]:
    """The other places, and how sure each is, up to 1. Those below 0 need other evidence."""
    centres, radius = markers(picture, taps)
    spots, sure = _search(picture, centres, radius, lambda share: progress(0.8 * share))
    # Where a name is the marker, its letters may have been taken for markers.
    if radius < 0.009 * max(picture.shape[:2]) and _clumped(spots[sure > 0]):
        spots, sure = _search(picture, taps, 3 * radius, lambda share: progress(0.8 + 0.2 * share))
    return spots, sure


def _search(picture: Array, centres: Array, radius: float, progress: Callable[[float], object]) -> tuple[Array, Array]:
    scale = min(MOST_ENLARGED, _RADIUS / radius, 1800 / max(picture.shape[:2]))
    channels = _channels(lab(picture, scale))
    height, width = channels.shape[0] - 2 * _REACH, channels.shape[1] - 2 * _REACH
    known = np.rint(centres * scale).astype(int).clip(0, (width - 1, height - 1))
    anywhere = _describe(channels, np.random.default_rng(0).integers((width, height), size=(4000, 2)))
    looks = [_Projection(anywhere, projection) for projection in _projections()]
    whole, shape = looks[::2], looks[1::2]
    examples = known
    for stage in (1, 2):  # the first one's places make better patterns than a few taps do
        progress(stage / 3)
        described = _describe(channels, examples)
        kinds = described[_unlike(_units(whole, described[: len(known)]))] if stage == 1 else described[:0]
        patterns = [(looks, described), (shape, described), *((looks, kind[None]) for kind in kinds)]
        weights = [np.sum([look.weights(rows) for look in some], axis=0) for some, rows in patterns]
        spots = np.concatenate([examples, *(_peaks(_response(channels, each)) for each in weights)])
        described = _describe(channels, spots)
        wholes, shapes = _units(whole, described), _units(shape, described)
        fit = (wholes @ wholes[: len(known)].T).max(axis=1) + 2 * shapes @ shapes[: len(examples)].mean(axis=0)
        kept = _apart(spots, np.argsort(-fit), len(known))
        spots, sure = spots[kept], _sureness(wholes[kept], shapes[kept], len(known))
        tracks = np.flatnonzero(sure > 0)[_on_tracks(spots[sure > 0], len(known))]
        sure[tracks] = _RUNNER_UP
        examples = spots[sure > 0]
    offered = len(known) + np.flatnonzero(sure[len(known) :] > _RUNNER_UP)
    return spots[offered] / scale, sure[offered]


def _channels(image: Array) -> Array:
    """Colours, and edges by direction whatever their colours, with a margin for the grid."""
    image = cv2.GaussianBlur(image, (0, 0), 0.7)
    across, down = (cv2.Sobel(image, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = ((one * other).sum(axis=2) for one, other in ((across, across), (down, down), (across, down)))
    strength = np.sqrt(xx + yy)
    strength /= cv2.blur(strength, (2 * _REACH + 1,) * 2) + 0.3 * strength.mean() + 1e-3
    twice = np.arctan2(2 * xy, xx - yy)
    edges = [np.sqrt(strength) * np.cos(twice - 2 * np.pi * turn / _DIRECTIONS).clip(0) for turn in range(_DIRECTIONS)]
    image[..., 0] = image[..., 0] - cv2.blur(image[..., 0], (16 * _REACH + 1,) * 2)  # uneven light
    stack = cv2.GaussianBlur(np.dstack([image / 40, *edges]).astype(np.float32), (0, 0), 0.8)
    return np.pad(stack, ((_REACH, _REACH), (_REACH, _REACH), (0, 0)), mode="edge")


def _describe(channels: Array, spots: Array) -> Array:
    described: Array = channels[spots[:, 1, None] + _GRID[:, 1] + _REACH, spots[:, 0, None] + _GRID[:, 0] + _REACH]
    return described.reshape(len(spots), -1)


def _projections() -> list[Array]:
    """Ways to see a description: whole or by rings, and with its colours or by shape alone."""
    every = np.eye(len(_GRID) * (3 + _DIRECTIONS), dtype=np.float32).reshape(len(_GRID), 3 + _DIRECTIONS, -1)
    away, twice = np.hypot(*_GRID.T), 2 * np.arctan2(_GRID[:, 1], _GRID[:, 0])
    rings = (1 - np.abs(away - np.arange(0, _REACH + 1, 1.5)[:, None]) / 1.5).clip(0)
    rings /= np.sqrt(rings.sum(axis=1, keepdims=True))
    outward = np.cos(twice[:, None] - 2 * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)
    edges = [np.einsum("rg,gd,gdn->rn", rings, (sign * outward).clip(0), every[:, 3:]) for sign in (1, -1)]
    colours = np.einsum("rg,gcn->rcn", rings, every[:, :3])
    within = every[away <= _RADIUS + 0.5]
    ways = [within], [within[:, 3:]], [*edges, colours], edges
    return [np.vstack([part.reshape(-1, every.shape[2]) for part in parts], dtype=np.float32) for parts in ways]


class _Projection:
    """A projection of the descriptions, whitened against the whole board."""

    def __init__(self, anywhere: Array, projection: Array) -> None:
        self._mean = anywhere.mean(axis=0)
        seen = (anywhere - self._mean) @ projection.T
        values, vectors = np.linalg.eigh(seen.T @ seen / len(seen))
        spreads = np.sqrt(values.clip(0) + 0.5 * np.median(values) + 0.05 * values.mean() + 1e-6)
        self._white = projection.T @ (vectors / spreads)
        self._usual = float(np.linalg.norm((anywhere - self._mean) @ self._white, axis=1).mean()) + 1e-6

    def unit(self, described: Array) -> Array:
        """Of about length 1, but shorter for a spot with little in it."""
        white = (described - self._mean) @ self._white
        return np.asarray(white / np.hypot(np.linalg.norm(white, axis=1, keepdims=True), self._usual))

    def weights(self, examples: Array) -> Array:
        mean = self.unit(examples).mean(axis=0)
        return np.asarray(self._white @ mean / (np.linalg.norm(mean) + 1e-6))


def _response(channels: Array, weights: Array) -> Array:
    """The weighted sum of every pixel's description."""
    kernel = np.zeros((2 * _REACH + 1, 2 * _REACH + 1, channels.shape[2]), np.float32)
    kernel[_GRID[:, 1] + _REACH, _GRID[:, 0] + _REACH] = weights.reshape(len(_GRID), -1)
    filtered = [cv2.filter2D(channels[..., each], -1, kernel[..., each]) for each in range(channels.shape[2])]
    return np.asarray(np.sum(filtered, axis=0))[_REACH:-_REACH, _REACH:-_REACH]


def _units(looks: list[_Projection], described: Array) -> Array:
    """Their products are the mean likeness by these looks, from -1 to 1."""
    units = [look.unit(described) for look in looks]
    joined: Array = np.hstack([each / np.linalg.norm(each, axis=1, keepdims=True).clip(1e-6) for each in units])
    joined /= len(looks) ** 0.5
    return joined


def _unlike(units: Array) -> list[int]:
    """One of each kind."""
    chosen = [0]
    while len(chosen) < _KINDS and (alike := (units @ units[chosen].T).max(axis=1)).min() < _ONE_KIND:
        chosen.append(int(alike.argmin()))
    return chosen


def _peaks(response: Array) -> Array:
    down, across = np.nonzero(response >= cv2.dilate(response, np.ones((_RADIUS + 1,) * 2, np.uint8)))
    return np.asarray(np.stack([across, down], axis=1)[np.argsort(-response[down, across])[:_CANDIDATES]])


def _apart(spots: Array, ranked: Array, known: int) -> list[int]:
    """Markers do not overlap, so of two spots that do, the weaker goes. The known ones stay, and come first."""
    kept, taken = list[int](), np.zeros(spots.max(axis=0)[::-1] + 1, np.uint8)
    for index in (*range(known), *ranked.tolist()):
        x, y = spots[index].tolist()
        if len(kept) < known or not taken[y, x]:
            kept.append(index)
            cv2.circle(taken, (x, y), round(1.8 * _RADIUS), 1, -1)
    return kept


def _sureness(wholes: Array, shapes: Array, known: int) -> Array:
    """Above 0 for a place, and 1 for a typical one or a tap."""
    alike, shaped = (units @ units.T * (1 - np.eye(len(units), dtype=np.float32)) for units in (wholes, shapes))
    steady = _TAPPED * alike[:, :known].max(axis=1) + _REPEATED * np.sort(alike, axis=1)[:, -3:].mean(axis=1)
    tapped = taken = np.arange(len(alike)) < known
    for turn in range(4):
        # Each kind of marker has about one vote, however many there are of it.
        votes = taken / (1 + 3 * (alike.clip(0) ** 4) @ taken)
        scores = shaped @ votes / (votes.sum() - votes).clip(1e-6) + steady
        scores += _FOUND * np.sort(alike[:, taken], axis=1)[:, -2:].mean(axis=1)
        if turn == 0:
            taken = tapped | (scores >= np.sort(scores)[-8:][0])
        clutter, typical = np.median(scores[~taken]) if not taken.all() else np.inf, np.median(scores[taken])
        if typical - clutter < _STANDS_OUT:
            return np.where(tapped, 1.0, _RUNNER_UP)
        shares = (scores - clutter) / (typical - clutter)
        tried = np.linspace(_LOW, _HIGH, 25)
        crowding = np.exp(-(((shares[:, None] - tried) / 0.07) ** 2)).sum(axis=0)
        least = tried[crowding.argmin()]
        taken = tapped | (shares > least)
    return np.where(tapped, 1, ((shares - least) / (1 - least)).clip(None, 1))


def _on_tracks(spots: Array, known: int) -> Array:
    """A straight and even row of markers that nearly touch counts points or rounds, unless a tap lies on one."""
    points, rows = spots @ (1, 1j), np.zeros(len(spots), bool)
    gaps = np.abs(points[:, None] - points)
    for first, second in np.argwhere((gaps > 0) & (gaps < _TRACK_GAP)).tolist():
        row = [first, second]
        while len(row) < _TRACK:
            step = (points[row[-1]] - points[first]) / (len(row) - 1)
            off = np.abs(points - points[row[-1]] - step)
            if off.min() > 0.12 * abs(step):
                break
            row.append(int(off.argmin()))
        else:
            rows[row] = True
    return rows & ~rows[:known].any()


def _clumped(spots: Array) -> bool:
    """Whether they lie much closer to each other than so many would, if they were spread over the same area."""
    if len(spots) < _A_CROWD:
        return False
    nearest = np.sort(np.linalg.norm(spots[:, None] - spots, axis=2), axis=1)[:, 1]
    return bool(np.quantile(nearest, 0.35) < 0.32 * np.sqrt(np.ptp(spots, axis=0).prod() / len(spots)))
