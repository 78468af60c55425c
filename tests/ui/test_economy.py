"""What is spared to keep frames quick must not show."""

import gc

from PIL import ImageChops

from tests.ui.fuga_helpers import begin, quick, taps  # noqa: F401


def assert_no_pixel_is_left_bare(app, monkeypatch):
    from kivy.core.window import Window

    from companion.frontends.kivy.kit import drawing

    spared = app.picture()
    assert drawing.hidden_part()[2] > 600
    with monkeypatch.context() as patched:
        patched.setattr(Window, "clearcolor", (1, 0, 1, 1))
        assert ImageChops.difference(spared, app.picture()).getbbox() is None


def test_the_backdrop_is_left_out_only_where_nothing_shows_it(app, monkeypatch):
    from companion.demo.driver import Finger
    from companion.frontends.kivy.kit import drawing

    begin(app)
    assert_no_pixel_is_left_bare(app, monkeypatch)
    app.tap("zoom-in")
    x, y = app.find("board").center
    finger = Finger((x, y))
    finger.slide((x + 300, y + 200))
    assert_no_pixel_is_left_bare(app, monkeypatch)
    finger.lift()
    app.tap("hand-over")
    assert_no_pixel_is_left_bare(app, monkeypatch)
    app.shell.home()
    assert drawing.hidden_part() is None


def test_hand_overs_leave_no_widgets_behind(app):
    from kivy.uix.widget import Widget

    def widgets_after(hand_overs):
        for _each in range(hand_overs):
            taps.open_view(app)
            app.tap("shut")
        app.picture()
        gc.collect()
        return sum(issubclass(type(each), Widget) for each in gc.get_objects())

    begin(app)
    assert widgets_after(2) >= widgets_after(2)
