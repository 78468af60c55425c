"""Remakes the clip at the top of the README: python -m tools.clip

It is an animated WebP, since GitHub plays a repository's pictures in place and its MP4 files not.
"""

import contextlib
import sys
from pathlib import Path

from PIL import Image

from companion.demo import SCENES, scratch_home
from companion.frontends.kivy import launch

CLIP = Path(__file__).parent.parent / "docs" / "pictures" / "clip.webp"
PARTS = ("heist", "chase")
SIZE = 720, 450
MOST_BYTES = 2_000_000


def _filmed(scene: str) -> list[tuple[Image.Image, int]]:
    """Each picture with its number of frames, from the scene's first shot on."""
    from companion.demo.film import FilmingDriver

    runs: list[tuple[Image.Image, int]] = []
    last, shots = None, []

    def record(image: Image.Image) -> None:
        nonlocal last
        if shots:
            small, count = runs.pop() if image is last else (image.resize(SIZE, Image.Resampling.LANCZOS), 0)
            runs.append((small, count + 1))
            last = image

    with scratch_home(), contextlib.closing(FilmingDriver(record)) as filmer:
        filmer.on_shot = shots.append
        SCENES[scene](filmer)
    return runs


def main() -> None:
    launch.prepare(offscreen=True)
    from companion.demo.driver import FRAMES_A_SECOND

    pictures, frames = zip(*(run for scene in PARTS for run in _filmed(scene)), strict=True)
    lengths = [round(1000 * count / FRAMES_A_SECOND) for count in frames]
    pictures[0].save(CLIP, save_all=True, append_images=pictures[1:], duration=lengths, quality=50, kmax=0, method=4)
    size = CLIP.stat().st_size
    print(f"{CLIP}: {sum(lengths) / 1000:.0f} s, {size / 1e6:.2f} MB")
    if size >= MOST_BYTES:
        sys.exit("That is too large: shorten the scenes.")


if __name__ == "__main__":
    main()
