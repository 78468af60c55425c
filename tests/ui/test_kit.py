import os
import subprocess
import sys

import pytest

from companion.core.errors import Refusal
from companion.frontends.kivy import files


def luminance(colour):
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first, second):
    dark, light = sorted((luminance(first), luminance(second)))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("name", ["VELVET", "NOIR"])
def test_every_ink_stands_out_from_every_ground(name):
    from companion.frontends.kivy.kit import theme

    palette = getattr(theme, name)
    for ink in (palette.text, palette.muted, palette.bright, palette.warning):
        for ground in (palette.ground, palette.glow, palette.panel, palette.raised):
            assert contrast(ink, ground) >= 4.5
    for shade in (0, 0.2):
        assert contrast(palette.on_accent, theme.mixed(palette.accent, theme.BLACK, shade)) >= 4.5


def test_the_fit_check_finds_cut_text_small_targets_and_lost_buttons(app):
    from companion.frontends.kivy.kit.controls import Button
    from companion.frontends.kivy.kit.layout import row, sized
    from companion.frontends.kivy.kit.text import Text

    assert app.faults() == []
    parts = [sized(Text("word " * 60), 100, 20), Button("tiny", print, height=30), sized(Button("wide", print), 2000)]
    app.shell.screen.add_widget(row(*parts, height=60))
    assert {fault.split(":")[0] for fault in app.faults()} == {"clipped", "small", "off screen"}


def test_a_refusal_on_another_thread_is_shown(app):
    def job():
        raise Refusal("No such drawer.")

    app.shell.work(job, print)
    app.settle()
    assert app.shows("No such drawer.")


def test_files_are_chosen_by_taps_and_saving_never_overwrites(app, tmp_path):

    (tmp_path / "Città").mkdir()
    for name in ("table.JPG", "notes.txt"):
        (tmp_path / "Città" / name).write_text("x")
    chosen = []
    files.open_file(app.shell, "Photo", files.PHOTOS, chosen.append)
    app.settle()
    app.type("path", str(tmp_path / "missing"), enter=True)
    assert app.shows("There is nothing to choose at")
    app.tap("ok")
    app.type("path", str(tmp_path), enter=True)
    app.tap("Città")
    assert not app.has("notes.txt")
    app.tap("table.JPG")
    files.export(app.shell, "Export", "notes.txt", chosen.append)
    app.settle()
    app.tap("save")
    assert chosen == [tmp_path / "Città" / "table.JPG", tmp_path / "Città" / "notes-2.txt"]


def test_with_no_display_the_app_points_to_the_demo():
    bare = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    }
    result = subprocess.run([sys.executable, "-m", "companion"], env=bare, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert "companion demo" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_double_name_too_long_for_its_line_breaks_at_its_hyphen(app):
    from companion.frontends.kivy.kit import text, theme

    width = text.extent("Maximiliane-Sop", theme.BOLD, 20)
    assert text._fit("Maximiliane-Sophie", theme.BOLD, 20, width, 60) == ("Maximiliane-\nSophie", 20, False)


def test_a_kept_layout_that_was_put_away_before_its_first_frame_is_painted_when_it_returns(app):
    from companion.frontends.kivy.kit.controls import Button
    from companion.frontends.kivy.kit.layout import Part, column, kept
    from companion.frontends.kivy.kit.screen import Screen

    class Trial(Screen):
        seat = "police"

        def body(self):
            return Part(lambda: self.seat, kept(lambda seat: column(Button(seat, print))))

    app.shell.push(screen := Trial())
    for seat in ("criminals", "police"):
        screen.seat = seat
        screen.update()
        app.settle()
    app.picture()
    assert app.find("police").painted


@pytest.mark.parametrize("lines", [1, 200])
def test_a_page_is_as_wide_whether_or_not_it_scrolls_so_that_its_layout_settles(app, lines):
    from companion.frontends.kivy.kit.layout import scroll
    from companion.frontends.kivy.kit.text import Paragraph

    app.shell.screen.add_widget(page := scroll(words := Paragraph("line\n" * lines)))
    app.settle()
    assert (page.do_scroll_y, page.width - words.width) == (lines > 1, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_a_link_that_leads_nowhere_hides_no_other_file_and_is_not_saved_over(app, tmp_path):
    (tmp_path / "Città").mkdir()
    (tmp_path / "games.csv").symlink_to("games.csv")
    chosen = []
    files.export(app.shell, "Export", "games.csv", chosen.append)
    app.type("path", str(tmp_path), enter=True)
    assert app.has("Città")
    app.tap("save")
    assert chosen == [tmp_path / "games-2.csv"]
