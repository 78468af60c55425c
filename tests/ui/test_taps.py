"""A tap counts once: a double tap is one, and a change under the finger does not lose it."""

import pytest

from companion.demo.driver import Finger
from companion.frontends.kivy.kit.controls import Button, stepper
from companion.frontends.kivy.kit.layout import Part, column, scroll, sized, space
from companion.frontends.kivy.kit.screen import Screen


class Steps(Screen):
    """Each tap on Next builds another button in its place."""

    step, count, name = 0, 0, "next"

    def __init__(self, scrolls=False):
        super().__init__()
        self.scrolls = scrolls

    def body(self):
        ask = Button("Ask", lambda: self.shell.dialogs.tell("Well?", ""), "ask")
        counter = stepper(0, lambda count: setattr(self, "count", count), "count")
        return column(ask, Part(lambda: (self.step, self.name), self._next), counter, Part(lambda: 0, lambda _: None))

    def _next(self, _data):
        button = Button("Next", self.advance, self.name)
        return scroll(button, sized(space(), height=2000)) if self.scrolls else button

    def advance(self):
        self.step += 1
        self.update()


@pytest.fixture(params=[False, True], ids=["plain", "scrolling"])
def screen(app, request):
    app.shell.push(Steps(request.param))
    app.settle()
    return app.shell.screen


def press(app, key):
    widget = app.find(key)
    return Finger(widget.to_window(*widget.center))


def test_a_double_tap_is_one_step_and_two_taps_are_two(app, screen):
    app.double_tap("next")
    assert screen.step == 1
    app.tap("next")
    app.tap("next")
    assert screen.step == 3


def test_a_double_tap_does_not_close_the_dialog_that_it_opens(app, screen):
    app.double_tap("ask")
    assert app.shows("Well?")


def test_quick_taps_count_on_a_plus_and_on_different_buttons(app, screen):
    app.double_tap("count+")
    assert screen.count == 2
    app.shell.taps.clock = lambda: 1e9
    app.tap("next")
    app.tap("count-")
    assert (screen.step, screen.count) == (1, 1)


@pytest.mark.parametrize("change", ["advance", "rebuild", "update"])
def test_a_change_under_the_finger_does_not_swallow_the_tap(app, screen, change):
    finger = press(app, "next")
    getattr(screen, change)()
    app.settle()
    before = screen.step
    finger.lift()
    app.wait(lambda: screen.step > before, 5)
    app.settle()
    assert screen.step == before + 1


def test_a_tap_counts_if_its_button_is_moved_away_but_not_if_the_finger_is(app):
    app.shell.push(screen := Steps())
    app.settle()
    finger = press(app, "next")
    finger.slide((5, 5))
    finger.lift()
    assert screen.step == 0
    finger = press(app, "next")
    screen.add_widget(sized(space(), height=200))
    app.settle()
    assert not app.find("next").collide_point(*finger.pos)
    finger.lift()
    assert screen.step == 1


def test_a_tap_does_not_go_to_another_button_that_took_the_place(app, screen):
    finger = press(app, "next")
    screen.name = "other"
    screen.update()
    app.settle()
    finger.lift()
    app.settle()
    assert screen.step == 0


def test_a_fault_on_another_thread_reaches_whoever_waits_for_it(app):
    told = []
    app.shell.work(lambda: 1 / 0, print, told.append)
    app.settle()
    assert ["fault of its own" in str(each.reason) for each in told] == [True]
