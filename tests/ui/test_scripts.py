"""Names in any script, and emoji. The fonts come from tools/system-packages.sh."""

import json
import sys
from unittest.mock import MagicMock

import numpy as np
import pytest
import uharfbuzz as hb

from companion.core.language import Language
from companion.core.letters import letters
from companion.core.messages import listed
from companion.devices.lettering import harfbuzz, lines
from companion.devices.lettering.lines import runs
from companion.frontends.kivy.kit import text, theme
from companion.frontends.web.routes import worded
from companion.games.fuga.rules import places
from tests.ui.thieves_helpers import recorded

NAMES = ["美咲", "민준", "نور", "נועה", "प्रिया", "Ada 🎲", "น้ำฝน", "ሰላም"]
FAMILY = "👨\u200d👩\u200d👧"
PLAIN = text.style_of("plain")
NO_FONT = "no font for some of these letters"


def glyphs(word, style=PLAIN):
    return [glyph for run in runs(word) for glyph in harfbuzz.shaped(run.text, run.backwards, style)[0]]


def alone(letter):
    return glyphs(letter)[0].number


@pytest.mark.parametrize("face", ["plain", "bold", "display"])
@pytest.mark.parametrize("name", [*NAMES, "さくら", "தமிழ்", "Անի", "ნინო", "Ọlá Ĉu", "🇮🇹👍🏽❤️"])
def test_no_letter_is_a_box(name, face):
    assert all(glyph.number for glyph in glyphs(f"{name} wins", text.style_of(face)))
    assert not text.lacks_letters(name)


def test_hebrew_runs_from_the_right():
    assert [glyph.number for glyph in glyphs("נועה")] == [alone(letter) for letter in "העונ"]


def test_arabic_is_joined():
    assert not {glyph.number for glyph in glyphs("علي")} & {alone(letter) for letter in "علي"}


def test_a_hindi_i_stands_before_its_consonant():
    assert glyphs("कि")[-1].number == alone("क")


@pytest.mark.parametrize("emoji", [FAMILY, "🇮🇹", "👍🏽", "1️⃣"])
def test_an_emoji_of_several_characters_is_one_picture_and_one_letter(emoji):
    assert text.text_width(emoji) == text.text_width("🎲")
    assert letters(f"a{emoji}{emoji}") == ["a", emoji, emoji]


def test_an_emoji_keeps_its_colours_in_any_ink():
    pixels = np.asarray(text._picture("❤️", text.style_of("plain"), 40, theme.BLACK))
    red, green, _blue = pixels[pixels[..., 3] == 255][:, :3].mean(axis=0)
    assert red > 180 > 2 * green


@pytest.mark.parametrize(
    ("line", "from_the_left"),
    [
        ("نور, נועה and Bo", ["نور", ", ", "נועה", " and Bo"]),
        ("נועה: 12", ["נועה", ": ", "12"]),
        ("محمد علي 2", ["2", "محمد علي "]),
        ("Bo gives נועה 2 rubies", ["Bo gives ", "נועה", " ", "2 rubies"]),
        ("Bo robs נועה.", ["Bo robs ", "נועה", "."]),
        ("\u202eAda wins", ["\u202eAda wins"]),
        ("\u2067נועה\u202e wins", ["\u2067", "נועה", "\u202e wins"]),
    ],
)
def test_a_name_does_not_disturb_its_sentence(line, from_the_left):
    assert [run.text for run in runs(line)] == from_the_left


def test_nor_does_it_on_a_phone():
    sent = worded({"title": listed(["نور", "נועה", "Bo"]), "key": "نور, 2"}, Language())
    assert json.loads(sent) == {"title": "نور\u200e, \u200eנועה and Bo", "key": "نور, 2"}


def test_places_are_pasted_with_the_commas_of_their_own_script():
    assert set(places.readings("東京、大阪，京都\nالقاهرة، دبي")[0]) == {"東京", "大阪", "京都", "القاهرة", "دبي"}


def test_what_kivy_is_left_to_draw_is_in_its_fonts():
    for pattern, paths in (
        (text.IN_PLAIN_FACES, (theme.PLAIN, theme.BOLD)),
        (text.IN_DISPLAY_FACES, (theme.VELVET.display, theme.NOIR.display)),
    ):
        claimed = {code for code in range(32, 0x2300) if pattern.fullmatch(chr(code))}
        for path in paths:
            assert claimed - set(hb.Face(hb.Blob.from_file_path(path)).unicodes) == set()


def test_names_are_typed_seated_and_stored(app):
    app.tap("master-thieves")
    app.tap("way:score")
    for name in NAMES:
        app.type("name", name, enter=True)
        assert not app.shows(NO_FONT)
    app.tap("continue")
    assert (recorded(app).header["players"], app.faults()) == (NAMES, [])


def test_a_device_without_the_font_says_so_as_the_name_is_typed(app, monkeypatch):
    app.shell.dialogs.ask_text("Name", "", "", print)
    monkeypatch.setattr(harfbuzz, "candidates", lambda *_args: ([], []))
    app.type("text", "Zoë נועה")  # the spare font has Hebrew
    assert not app.shows(NO_FONT)
    app.type("text", "ꦱꦫꦶ")
    assert app.shows(NO_FONT)


def test_a_file_that_is_no_font_is_passed_over(tmp_path):
    (tmp_path / "broken.ttf").write_text("no font")
    style = PLAIN._replace(fonts=(str(tmp_path / "broken.ttf"), str(tmp_path / "gone.ttf")))
    assert lines.lacking("美咲", style) == []


def test_the_cursor_follows_the_direction_of_writing_and_an_emoji_is_rubbed_out_whole(app):
    app.shell.dialogs.ask_text("Name", "", "", print)
    app.settle()
    editor = app.find("text").input
    editor.insert_text("נועה")
    at_the_end = editor.cursor_offset()
    editor.cursor = (0, 0)
    assert at_the_end == 0 < editor.cursor_offset()
    editor.text = ""
    editor.insert_text(f"Ada{FAMILY}")
    editor.do_backspace()
    assert editor.text == "Ada"


def test_android_is_asked_to_draw_each_run_in_its_direction(monkeypatch):
    java = MagicMock()
    made = java.autoclass.return_value
    made.return_value.measureText.return_value = 10.0
    made.allocate().array().tostring.return_value = b"\x80\0\0\x80" * 30 * 24
    monkeypatch.setitem(sys.modules, "jnius", java)
    monkeypatch.delitem(sys.modules, "companion.devices.android.pen", raising=False)
    from companion.devices.android.pen import AndroidPen

    monkeypatch.setattr(lines, "_pen", AndroidPen)
    page = lines.picture(["Bo, نور"], PLAIN, 20, (255, 0, 0), 24, 18, 0)
    drawn = [call.args[:3] for call in made.return_value.drawText.call_args_list]
    assert drawn == [("\u200eBo", 0, 18), ("\u200e, ", 10, 18), ("\u200fنور", 20, 18)]
    assert page.getpixel((0, 0))[:3] == (255, 0, 0)
