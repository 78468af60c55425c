"""After a full disk, "Try again" repeats what was not saved, and nothing else that the tap did."""

import pytest

from companion.core.errors import NotSaved
from companion.frontends.kivy import files
from companion.frontends.kivy.kit.controls import Button, stepper
from companion.frontends.kivy.kit.dialogs import Dialog
from companion.records.settings import Settings
from tests.records.helpers import room_for


@pytest.fixture
def save():
    """It fails the first time, and `tried` has what it was given each time."""

    def save(value=None):
        save.tried.append(value)
        if len(save.tried) == 1:
            raise NotSaved("The disk is full.")

    save.tried = []
    return save


@pytest.mark.parametrize("beneath", [0, 1])
def test_a_menus_choice_closes_no_other_dialog(app, save, beneath):
    if beneath:
        app.shell.dialogs.tell("Beneath", "")
    app.shell.dialogs.choose("Menu", [Button("Undo", save)])
    app.settle()
    app.tap("Undo", "confirm")
    assert (len(save.tried), len(app.shell.dialogs)) == (2, beneath)


def test_a_switch_does_not_flip_back(app):
    app.tap("settings")
    with room_for(0):
        app.tap("sounds")
    app.tap("confirm")
    assert Settings().get("mute", False) and not app.find("sounds").value


def test_a_stepper_takes_no_second_step(app, save):
    app.shell.dialogs.open(Dialog("Gems", stepper(3, save, "gems")))
    app.settle()
    app.tap("gems+", "confirm")
    assert save.tried == [4, 4]


def test_a_chosen_file_closes_no_other_screen(app, save, tmp_path):
    (path := tmp_path / "map.json").touch()
    app.tap("settings")
    settings = app.shell.screen
    files.open_file(app.shell, "Map", [".json"], save)
    app.type("path", str(path), enter=True)
    app.tap("confirm")
    assert (save.tried, app.shell.screen) == ([path, path], settings)
