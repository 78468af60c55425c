"""Teaches six cards from one photograph each, and shows other photographs of them and of cards that were never taught.

FOLDER has a subfolder for each card, with photographs of it cut out along its edges. Each is laid at any angle on a
chequered cloth, and seen 70 to 140 pixels wide from up to 55°. The published figure uses nicolashahn/set-solver.
"""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import numpy as np
from numpy.random import Generator

from vision import crops, photos
from vision.arrays import Array
from vision.track import deck
from vision.track.deck import VIEWED, WIDTH, Deck, Face
from vision.track.sight import UNKNOWN

_SHAPE, _TABLE = (160, 232), 400  # pixels of a card, and of the cloth around it


def filmed(rng: Generator, card: Array) -> tuple[Array, Array]:
    """What the tracker would see from above, with the plane a little off, and the card's corners in that view."""
    cloth = np.where((np.indices((_TABLE, _TABLE)) // 60).sum(0)[..., None] % 2, rng.uniform(30, 220, 3), 200)
    lying = np.vstack([cv2.getRotationMatrix2D(np.divide(_SHAPE, 2).tolist(), rng.uniform(0, 360), 1), (0, 0, 1)])
    lying[:2, 2] += (_TABLE - np.array(_SHAPE)) / 2
    table = cloth.astype(np.uint8)
    cv2.warpPerspective(cv2.resize(card, _SHAPE), lying, table.shape[:2], table, borderMode=cv2.BORDER_TRANSPARENT)
    across = round(_TABLE * rng.uniform(70, 140) / _SHAPE[0])
    frame = photos.shrunk(table, (across, round(across * math.cos(math.radians(rng.uniform(0, 55))))))
    stored = cv2.imencode(".jpg", cv2.GaussianBlur(frame, (0, 0), 0.6), [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    size = np.round(_TABLE * VIEWED / _SHAPE[0] * rng.uniform(0.94, 1.06, 2)).astype(int)
    corners = (crops.mapped(deck.box(*_SHAPE), lying) * size / _TABLE - 0.5).astype(np.float32)
    return photos.shrunk(cv2.imdecode(stored, cv2.IMREAD_COLOR), tuple(size)), corners


def trials(cards: dict[str, list[Array]], seed: int) -> Iterator[tuple[str, Deck, Array]]:
    """For one lesson: the right answer, the deck and the view."""
    rng = np.random.default_rng(seed)
    names, faces = rng.permutation(sorted(cards)).tolist(), []
    shuffled = {name: [cards[name][number] for number in rng.permutation(len(cards[name]))] for name in names}
    for name in names[:6]:
        faces.append(Face(name, cv2.resize(photos.shrunk(shuffled[name][0], (96, 128)), (WIDTH, round(WIDTH * 1.45)))))
    taught = Deck(faces)
    for name in names[:12]:
        for card in shuffled[name][1:3]:
            yield name if name in names[:6] else UNKNOWN, taught, filmed(rng, card)[0]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seeds", type=(int, int), default=(0, 40), help="The first seed, and how many lessons.")
def main(folder: Path, seeds: tuple[int, int]) -> None:
    cards = {own.name: [photos.read_photo(path) for path in sorted(own.iterdir())] for own in folder.iterdir()}
    total = Counter[tuple[bool, str]]()
    for seed in range(seeds[0], sum(seeds)):
        for true, taught, view in trials(cards, seed):
            middle = cv2.circle(np.zeros(view.shape[:2], np.uint8), (len(view) // 2,) * 2, VIEWED // 2, (1,), -1)
            name = next((found.value for found in taught.detect(view, middle > 0)), UNKNOWN)
            total[true != UNKNOWN, "right" if name == true else "unknown" if name == UNKNOWN else "wrong"] += 1
    for known, title in ((True, "Taught"), (False, "Never taught")):
        count = sum(total[known, outcome] for outcome in ("right", "unknown", "wrong"))
        right, wrong = (total[known, outcome] / count for outcome in ("right", "wrong"))
        click.echo(f"{title}: {count}, {right:.1%} right, {wrong:.1%} taken for another")


if __name__ == "__main__":
    main()
