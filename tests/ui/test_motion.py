import time

import pytest


@pytest.fixture
def motion(app):
    from companion.frontends.kivy.kit import motion

    app.hurried = False
    return motion


def test_a_motion_follows_simulated_time_and_ends_on_exactly_one(app, motion):
    seen = []
    motion.play("gem", 0.1, seen.append, delay=0.1, ease=motion.linear, done=lambda: seen.append("done"))
    app.watch(1)
    assert [each for each in seen[:-1] if each > 1e-6] == pytest.approx([1 / 3, 2 / 3, 1])
    assert seen[0] == 0 and seen[-2:] == [1, "done"] and not motion.moving()


def test_a_new_motion_finishes_the_one_that_it_supersedes(motion):
    first, other = [], []
    motion.play("gem", 1, first.append)
    motion.play("gem", 1, other.append, name="glint")
    motion.play("gem", 1, lambda share: None)
    assert (first, other) == ([0, 1], [0])


def test_reduced_motion_skips_to_the_end_and_keeps_pauses_for_reading(app, motion):
    app.tap("settings")
    app.tap("reduce_motion")
    seen = []
    motion.play("gem", 1, seen.append, delay=1)
    motion.after("gem", 0.5, lambda: seen.append("read"))
    app.watch(0.4)
    assert seen == [1]
    app.watch(0.1)
    assert seen == [1, "read"]


def test_a_tap_goes_through_an_overlay_and_a_new_screen_ends_everything(app, motion):
    from kivy.graphics import Color, Rectangle

    home, late = app.shell.screen, []
    motion.overlay(app.find("settings"), 1, lambda share: (Color(1, 0, 1), Rectangle(size=(2000, 2000))))
    motion.after(home, 1, lambda: late.append(True))
    app.watch(0.1)
    assert app.picture().getpixel((9, 9)) == (255, 0, 255)
    app.tap("settings")
    assert app.shell.screen is not home
    app.back()
    app.watch(2)
    assert app.picture().getpixel((9, 9)) != (255, 0, 255) and not late


def test_the_real_clock_runs_only_while_something_moves(app, motion):
    from kivy.clock import Clock

    def scheduled():
        return any(getattr(event.get_callback(), "__self__", None) is motion.scheduler for event in Clock.get_events())

    motion.scheduler.simulated, started = False, time.monotonic()
    assert not scheduled()
    motion.play("gem", 0.05, lambda share: None)
    assert scheduled()
    app.wait(lambda: not motion.moving())
    assert time.monotonic() - started >= 0.05 and not scheduled()
