import cv2
import pytest
from click.testing import CliRunner
from PIL import Image

from companion.core.errors import Refusal
from companion.frontends.cli import main


def test_a_film_has_a_frame_for_each_thirtieth_of_a_second_and_draws_only_what_changes(home, tmp_path):
    from kivy.graphics import Color, Rectangle

    from companion.demo.film import FilmingDriver, recording
    from companion.frontends.kivy.kit import motion

    frames, path = [], tmp_path / "città 100%d.mp4"
    filmer = FilmingDriver(frames.append)
    try:
        frames.clear()
        motion.overlay(filmer.shell.screen, 0.2, lambda share: (Color(share, 0, 0), Rectangle(size=(99, 99))))
        filmer.watch(1)
    finally:
        filmer.close()
    assert len(frames) == 30 and len(set(map(id, frames))) == 6
    with recording(path, frames[0].size) as add:
        for frame in frames[:8]:
            add(frame)
    film = cv2.VideoCapture(str(path.rename(tmp_path / "plain.mp4")))
    assert (film.get(cv2.CAP_PROP_FPS), film.get(cv2.CAP_PROP_FRAME_COUNT)) == (30, 8)
    reds = [film.read()[1][-50, 50, 2] for _frame in range(5)]
    assert reds == pytest.approx([255 * step / 6 for step in range(1, 6)], abs=8)


def test_a_film_that_breaks_off_leaves_the_old_one(tmp_path):
    from companion.demo.film import recording

    path = tmp_path / "films" / "demo.mp4"
    path.parent.mkdir()
    with recording(path, (64, 64)) as add:
        add(Image.new("RGB", (64, 64), "red"))
    old = path.read_bytes()
    with pytest.raises(Refusal, match="stop"), recording(path, (64, 64)) as add:
        add(Image.new("RGB", (64, 64)))
        raise Refusal("stop")
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == old


@pytest.mark.parametrize(
    ("name", "cause"),
    [("demo.gif", "does not end in .mp4"), ("none/demo.mp4", "could not be saved"), ("", "directory")],
)
def test_a_bad_path_is_refused_before_anything_is_played(tmp_path, name, cause):
    result = CliRunner().invoke(main, ["demo", "--film", str(tmp_path / name)])
    assert result.exit_code and cause in result.output and "Played" not in result.output
