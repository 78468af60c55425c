"""The check that the demo runs on every screen can fail, in each of its ways."""

from kivy.core.window import Window

from companion.demo import fit
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.field import Field
from companion.frontends.kivy.kit.layout import Panel, column, row, sized, space
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text


def report(app, body, other_scales=()):
    app.shell.push(type("Trial", (Screen,), {"body": lambda _self: body()})())
    inspector = fit.Inspector(app.shell, app.settle, every_window=True, other_scales=other_scales)
    with fit.measuring_only():
        inspector.at_shot("trial")
    return inspector.report()


def test_what_overhangs_only_a_narrow_window(app):
    size = tuple(Window.size)
    assert report(app, lambda: row(sized(Button("Wide", print), 700))) == ["trial at 600x1024: off screen: Wide by 114"]
    assert tuple(Window.size) == size


def test_text_that_leaves_its_panel_but_not_the_window(app):
    found = report(app, lambda: column(space(), sized(Panel(sized(Text("Tall"), height=90)), height=60), space()))
    assert found and all("overhangs: Tall" in each for each in found)


def test_a_field_that_cannot_get_above_the_keyboard(app):
    found = report(app, lambda: column(sized(Text("Tall"), height=400), Field("", "", "name")))
    assert any("1024x600" in each and "while typing" in each for each in found)
    assert all("while typing" in each for each in found)


def test_what_overhangs_only_in_large_text(app):
    found = report(app, lambda: row(Button("A wide button " * 4, print, fit=True)), other_scales=(0.8, 1.5))
    assert found and all("150%: off screen: A wide" in each for each in found)
    found = report(app, lambda: column(Paragraph("Many words. " * 130)), other_scales=(0.8, 1.5))
    assert found and all("150%: off screen: Many" in each for each in found)


def test_another_text_size_lays_a_screen_out_as_building_it_again_does(app):
    def boxes():
        app.settle()
        return [(*each.pos, *each.size) for each in app.widgets()]

    app.tap("rules")
    before = boxes()
    fit.rescale(app.shell.front, 1.5)
    rescaled = boxes()
    app.shell.screen.rebuild()
    assert before != rescaled == boxes()
