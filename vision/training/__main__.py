"""python -m vision.training FOLDER: remakes the training pictures in FOLDER, and from them the shipped weights."""

import argparse
from pathlib import Path

import cv2
import torch

from vision import networks, samples
from vision.training import calibrate, fit, shards, showcase
from vision.training.fit import Recipe
from vision.training.real import Album

RECIPE = {
    recipe.net: recipe for recipe in (Recipe("cushions", 45, 16, 70_000, 0.005), Recipe("gems", 70, 32, 70_000, 0.004))
}


def train(recipe: Recipe, album: Album, folder: Path, seed: int, *, afresh: bool) -> None:
    net, shipped = recipe.net, networks.WEIGHTS / f"{recipe.net}.onnx"
    paths = [shards.make(folder, album, net, shard, seed) for shard in range(recipe.shards)]
    examples = [example for path in paths for example in shards.load(path)]
    model = fit.fit(recipe, album, examples, seed, folder / f"{net}-{seed}.pt", None if afresh else shipped)
    fit.export(model, shipped)
    if net == "gems":
        calibrate.remember(shards.load(paths[0]), networks.MEMORY, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the pictures and checkpoints; a stopped run resumes from it")
    parser.add_argument("--photographs", type=Path, help="holds the folders cards, clothes, games, groceries and hands")
    parser.add_argument("--afresh", action="store_true", help="start from nothing, not from the shipped weights")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only", choices=[*RECIPE, "calibration", "samples", "test-photos"], help="test-photos go in FOLDER too"
    )
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    # With one thread the sums come in one order, so that a seed gives the same weights on the same processor.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for part in [options.only] if options.only else [*RECIPE, "calibration", "samples"]:
        if part == "samples":
            showcase.make(samples.FOLDER)
        elif part == "calibration":
            calibrate.fit(calibrate.render(options.folder, Album(options.photographs), options.seed))
        elif part == "test-photos":
            showcase.make_test_photos(options.folder, options.seed)
        else:
            train(RECIPE[part], Album(options.photographs), options.folder, options.seed, afresh=options.afresh)


if __name__ == "__main__":
    main()
