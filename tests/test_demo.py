"""The demo plays every kind of screen, and names any text that is cut or target that is too small."""

import subprocess
import sys

import pytest
from PIL import Image

from companion.demo import SCENES


def demo(*arguments):
    command = [sys.executable, "-m", "companion", "demo", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=900)


@pytest.mark.parametrize("scene", SCENES)
def test_the_longest_words_at_their_largest_fit_every_window(scene):
    result = demo("--fit", "--language", "de", "--text-size", "150", "--scene", scene)
    assert (result.returncode, result.stderr) == (0, "")


def test_italian_fits_the_smallest_tablet_each_screen_is_saved_and_the_owners_folder_is_left_alone(tmp_path, home):
    result = demo("--size", "1024x600", "--language", "it", "--screenshots", str(tmp_path / "screens"))
    assert (result.returncode, result.stderr) == (0, "")
    pictures = list((tmp_path / "screens").glob("*.png"))
    assert {picture.stem.split("-")[0] for picture in pictures} >= set(SCENES)
    for picture in pictures:
        with Image.open(picture) as image:
            assert image.size == (1024, 600)
            assert image.convert("L").getextrema()[1] > 200, picture.name
    assert not home.exists()
