"""A die seen close up. It is a cushion's size and colour, and its pips look like gems."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array

_PLACES = np.array([(0, 0), (1, 1), (-1, -1), (1, -1), (-1, 1), (1, 0), (-1, 0)])
# For each number, which of those places have a pip.
_PIPS = np.array([[place < 1 + n // 2 * 2 and (place or n % 2) > 0 for place in range(7)] for n in range(7)])


def draw(rng: Generator, look: Generator, width: int, body: Array, spot: Array) -> tuple[Array, Array]:
    """The face and mask of a cube whose corners a sphere has taken off."""
    corner, apart, size = look.uniform(1.36, 1.7), look.uniform(0.4, 0.58), look.uniform(0.14, 0.23)
    tilt = rng.uniform(0, 1) * (rng.random() < 0.75)
    turn = cv2.Rodrigues(np.array([0, 0, rng.uniform(0, 6.3)]))[0] @ cv2.Rodrigues(np.array([tilt, 0, 0]))[0]
    turn = (turn + 1e-4).astype(np.float32)
    across = np.linspace(-corner, corner, width, dtype=np.float32)
    x, y = np.meshgrid(across, across)
    start, ray = x[..., None] * turn[:, 0] + y[..., None] * turn[:, 1], turn[:, 2]
    enters, leaves = (-np.sign(ray) - start) / ray, (np.sign(ray) - start) / ray
    ball = np.sqrt(np.maximum(corner**2 - x * x - y * y, 0))
    flat, side = enters.max(2) > -ball, enters.argmax(2)
    depth = np.maximum(enters.max(2), -ball)
    hit = start + depth[..., None] * ray
    normal = np.where(flat[..., None], np.eye(3)[side] * -np.sign(ray), hit / corner) @ turn
    normal = cv2.GaussianBlur(normal, (0, 0), max(0.4, width * look.uniform(0, 0.03)))

    on_side = np.take_along_axis(hit, (side[..., None] + (1, 2)) % 3, 2)
    pips = np.zeros(side.shape, bool)
    for place, has in zip(_PLACES * apart, _PIPS[rng.integers(1, 7, 3)].T, strict=True):
        within = on_side - place
        here = flat & has[side] & (np.hypot(within[..., 0], within[..., 1]) < size)
        normal[here, :2] -= within[here] / size * look.uniform(0, 0.7)
        pips |= here
    lamp = np.array([*rng.uniform(-0.8, 0.8, 2), -0.8]) / 1.1
    shade = look.uniform(0.15, 0.8) + np.maximum(normal @ lamp, 0) * look.uniform(0.3, 0.9)
    glint = np.exp(-((normal[..., :2] - rng.uniform(-0.8, 0.8, 2)) ** 2).sum(2) / look.uniform(0.15, 0.6) ** 2)
    shine = glint * look.uniform(0, 0.35) * (1 + pips * look.uniform(0, 3))
    if body.mean() > spot.mean():  # a pip that shone grey all over would be a diamond on white cloth
        shine = np.where(pips, shine * glint**3 * 0.25, shine)
    face = np.where(pips[..., None], spot, body) * shade[..., None] + shine[..., None]
    mask = (depth < np.minimum(leaves.min(2), ball)).astype(np.float32)
    soft = max(0.5, width * rng.uniform(0, 0.012))
    return cv2.GaussianBlur(face.astype(np.float32), (0, 0), soft), cv2.GaussianBlur(mask, (0, 0), 0.5)
