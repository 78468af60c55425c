"""No keyboard covers the line being typed, or the button that keeps it."""

import pytest
from kivy.core.window import Window

from companion.frontends.kivy.files import FileScreen
from companion.frontends.kivy.kit import field
from companion.frontends.kivy.kit.field import covered_by_keyboard
from companion.frontends.kivy.shell import OWN_KEYBOARD
from companion.games.fuga.screens.trace import begin_tracing


@pytest.fixture(params=["ours", "the system's"])
def typist(app, request, monkeypatch):
    app.shell.settings.set(OWN_KEYBOARD, request.param == "ours")
    app.shell.apply_settings()
    if request.param != "ours":
        monkeypatch.setattr(field, "covered_share", lambda: 0.55)
    yield app
    Window.release_all_keyboards()
    Window.allow_vkeyboard = False


def in_sight(app, field, button):
    for _frame in range(3):
        app.step()
    editor, floor = app.find(field).input, covered_by_keyboard()
    _x, top = editor.to_window(*editor.cursor_pos)
    _x, bottom = app.find(button).to_window(*app.find(button).pos)
    assert editor.focus and floor >= 200
    return max(floor, editor.to_window(*editor.pos)[1]) <= top - editor.line_height < top <= Window.height and (
        bottom >= floor
    )


def test_a_list_of_forty_places(typist):
    begin_tracing(typist.shell, print)
    typist.type("places", "\n".join(f"Place {number}" for number in range(40)))
    field = typist.find("places")
    whole = field.height
    typist.tap_at((field.center_x, field.y + 30))
    assert in_sight(typist, "places", "use")
    field.input.cursor = field.input.get_cursor_from_index(len(field.text))
    field.input.insert_text("\n東京")
    assert in_sight(typist, "places", "use")
    Window.release_all_keyboards()
    typist.settle()
    assert field.height == whole


def test_the_players_names_even_after_the_screen_is_built_again(typist):
    typist.tap("master-thieves")
    typist.tap("way:score")
    typist.tap("name")
    assert in_sight(typist, "name", "continue")
    typist.shell.screen.rebuild()
    assert in_sight(typist, "name", "continue")


def test_a_folder_to_save_in(typist):
    typist.shell.push(FileScreen(typist.shell.settings, "Save", None, print))
    typist.tap("path")
    assert in_sight(typist, "path", "save")


def test_a_dialog_too_tall_for_the_room_that_is_left(typist):
    from companion.frontends.kivy.kit.field import Field
    from companion.frontends.kivy.kit.text import Paragraph

    field = Field("", "", "text")
    typist.shell.dialogs.for_typing("Name", Paragraph("line\n" * 22), field, accept=print)
    field.input.focus = True
    assert in_sight(typist, "text", "ok")


def test_our_keyboard_pastes_what_it_has_no_keys_for(app, monkeypatch):
    from companion.frontends.kivy.kit.field import Keyboard

    app.shell.dialogs.ask_text("Name", "", "", print)
    app.settle()
    keyboard = Keyboard()
    keyboard.target = app.find("text").input
    keyboard.target.copy("美咲 🎲")
    monkeypatch.setattr("kivy.uix.textinput.Clipboard.paste", lambda: "美咲 🎲")
    keyboard.setup_mode()
    next(each for each in keyboard.walk() if getattr(each, "key", "") == "key:paste").action()
    assert app.find("text").text == "美咲 🎲"
