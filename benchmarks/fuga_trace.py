"""How well a board is traced from a few taps: python -m benchmarks.fuga_trace [PHOTO...]

Beside each PHOTO lies its truth, as PHOTO.json in the form that `companion trace` prints. Our own drawing is measured
if there is none. A photo of a board on a table has `"corners"` instead, from 0 to 1 and clockwise from the top left.

A name is nearly right at a likeness of 0.8, without accents. Taps are up to 3 pixels off, and each board has two tries.

The published figures use pictures from these repositories on GitHub, with their own truth, or a model-labelled one
where they have none. Photographs were straightened by matching features with the published board.

- Ticket to Ride: thoun/tickettoride, and photographs from brian-yu/cs4501-cv and LeviRSelf/TTR-ImageAnalysis.
- Pandemic: KenH-12/Pandemic.
- With no names: Zude/ScotlandYard19-20 and tswirski/letters-from-whitechapel.

The roads that were not tuned on are a newer Scotland Yard's, Nevsky's, and in photographs Ticket to Ride's and
Eldritch Horror's.
"""

import argparse
import json
import time
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from statistics import mean

import cv2
import numpy as np

from companion.games.fuga.rules.citymap import bundled_map
from companion.games.fuga.rules.places import key
from tools.art import board
from vision import photos
from vision.arrays import Array
from vision.board import corners, lettering, names, places, roads

Road = tuple[int, int, str]


def drawn(seed: int = 0) -> tuple[Array, Array, list[Road], list[str | None]]:
    city = bundled_map()
    true = [(*sorted(map(city.names.index, road[:2])), str(road.colour)) for road in city.roads]
    picture = np.asarray(board.printed(city, seed))[..., ::-1].copy()
    return picture, np.array([*board.spots(city).values()]), true, [*city.names]


def photographed(picture: Array) -> Array:
    random, (height, width) = np.random.default_rng(1), picture.shape[:2]
    down, across = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    light = (0.62 + 0.4 * across * (1 - 0.4 * down))[..., None] * (0.85, 0.95, 1.05)
    glare = 60 * np.exp(-((across - 0.7) ** 2 + (down - 0.3) ** 2) / 0.02)[..., None]
    poor = cv2.GaussianBlur(picture * light + glare, (0, 0), width / 1500) + random.normal(0, 4, picture.shape)
    return cv2.imdecode(cv2.imencode(".jpg", poor.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])[1], 1)


def f1(right: int, proposed: int, true: int) -> float:
    return 2 * right / (proposed + true)


def place_score(picture: Array, true: Array, lines: list[lettering.Line], random: Random) -> float:
    """From five taps, each up to 3 pixels off. With no `lines`, the names are no help."""
    taps = true[random.sample(range(len(true)), 5)] + [[random.uniform(-3, 3) for _axis in "xy"] for _tap in range(5)]
    found = np.concatenate([taps, names.weigh(lines, taps, *places.propose(picture, taps))[0]])
    gaps = np.linalg.norm(true[:, None] - true, axis=2)
    near = np.linalg.norm(true[:, None] - found, axis=2).min(axis=1) < np.median(np.sort(gaps, axis=1)[:, 1]) / 3
    return f1(int(near.sum()), len(found), len(true))


def road_score(picture: Array, spots: Array, true: list[Road], random: Random) -> float:
    """From the true places, and two roads of each colour."""
    colours = sorted({colour for _start, _end, colour in true})
    examples = [road for colour in colours for road in random.sample([each for each in true if each[2] == colour], 2)]
    found = {*examples, *roads.propose(picture, spots, examples)}
    return f1(len(found & set(true)), len(found), len(true))


def corner_error(picture: Array, true: Array) -> float:
    """The worst corner's, as a share of the board's diagonal."""
    found, size = corners.find(picture), picture.shape[1::-1]
    if found is None:
        return 1
    return np.linalg.norm((found - true.clip(0, 1)) * size, axis=1).max() / np.linalg.norm((true[0] - true[2]) * size)


def name_scores(lines: list[lettering.Line], spots: Array, true: list[str | None]) -> str:
    """Case counts for nothing. Nearly right is a likeness of 0.8, without accents."""
    pairs = [(name.text if name else "", right) for name, right in zip(names.read(lines, spots), true, strict=True)]
    printed = [(read, right) for read, right in pairs if right]
    exact = sum(read.casefold() == right.casefold() for read, right in printed)
    nearly = sum(SequenceMatcher(None, key(read), key(right)).ratio() >= 0.8 for read, right in printed)
    made_up = sum(bool(read) for read, right in pairs if not right)
    return f"{exact} exact and {nearly} nearly right of {len(printed)}, {made_up} made up of {len(true) - len(printed)}"


def measure(
    name: str, picture: Array, spots: Array, true: list[Road], printed: list[str | None], given: argparse.Namespace
) -> None:
    picture, began = photographed(picture) if given.poor else picture, time.process_time()
    lines = [] if given.only == "roads" else lettering.find_lines(picture)
    if given.only in (None, "names") and printed:
        print(f"{name}: names {name_scores(lines, spots, printed)}, {time.process_time() - began:.1f} s of CPU")
    for what, score, truth in (
        ("places", place_score, [spots, lines]),
        ("places with no names", place_score, [spots, []]),
        ("roads", road_score, [spots, true]),
    ):
        if what.startswith(given.only or "") and (true or what != "roads"):
            began = time.process_time()
            scores = [score(picture, *truth, Random(given.seed + draw)) for draw in range(given.draws)]
            seconds = (time.process_time() - began) / given.draws
            each = " ".join(f"{score:.2f}" for score in scores)
            print(f"{name}: {what} F1 {mean(scores):.2f} ({each}), {seconds:.1f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="*", type=Path)
    parser.add_argument("--draws", type=int, default=2, help="how many sets of taps to try")
    parser.add_argument("--seed", type=int, default=100, help="the first set's")
    parser.add_argument("--only", choices=("places", "roads", "names"))
    parser.add_argument("--poor", action="store_true", help="blur each, and add uneven light, glare and noise")
    given, errors = parser.parse_args(), []
    if not given.photos:
        measure("our drawing", *drawn(given.seed), given)
    for file in given.photos:
        picture, truth = photos.read_photo(file), json.loads(file.with_suffix(".json").read_text())
        if "corners" in truth:
            errors.append(corner_error(picture, np.array(truth["corners"])))
        else:
            true = [(min(start, end), max(start, end), colour) for start, end, colour in truth["roads"]]
            measure(file.name, picture, np.array(truth["places"]), true, truth.get("names", []), given)
    for share in (0.02, 0.05) if errors else ():
        print(f"corners within {share:.0%}: {sum(error < share for error in errors)} of {len(errors)}")


if __name__ == "__main__":
    main()
