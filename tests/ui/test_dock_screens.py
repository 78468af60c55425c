import pytest

from companion.devices.dock import sensors
from companion.devices.dock.protocol import ButtonState, Knock
from companion.devices.dock.sensors import Beam, DockSettings
from companion.games.thieves.rules.setup import Depth
from companion.match.seats import Undo
from tests.dock.plugged import plugged_in, until
from tests.ui.thieves_helpers import recorded

EAST, WEST = Beam(2, "east"), Beam(2, "west")
NAMES = ("Ada", "Bo", "Cy")


@pytest.fixture
def dock(app, monkeypatch):
    from companion.games.thieves.demo.devices import PretendDock

    dock = PretendDock(app)
    monkeypatch.setattr("companion.games.thieves.screens.dock.connect", lambda settings: dock)
    sensors.save_settings(DockSettings(on=True))
    return dock


def start(app, depth=Depth.TRACKED):
    from companion.games.thieves.demo.devices import open_game

    open_game(app, depth, NAMES)
    app.settle()
    return app.shell.screen


def show(app):
    from companion.frontends import plugins

    plugins.show_sensor(app.shell, "dock")
    app.settle()


def played(app):
    return recorded(app).played()


def test_no_port_is_opened_until_the_owner_asks(app, monkeypatch):
    monkeypatch.setattr("companion.games.thieves.screens.dock.connect", lambda settings: pytest.fail("it connected"))
    start(app)
    assert not app.has("dock")
    show(app)
    assert not app.has("dock-start")


def stock(dock):
    for beam in (Beam(1, "east"), EAST, Beam(3, "east")):
        dock.open(beam)


def test_nobody_taps_to_stock_the_box_and_no_camera_is_asked_for(app, dock):
    start(app)
    stock(dock)
    assert app.shows("Turns at the box: 3 of 3.") and not app.has("camera")
    assert [line["do"] for line in played(app)] == ["opened"] * 3


def test_play_may_run_ahead_of_the_cards(app, dock):
    start(app)
    stock(dock)
    dock.open(EAST)
    assert app.shows("1 waiting")
    app.tap("card:0:thief", "card:1:detective", "card:2:detective")
    assert app.shell.screen.view.players[0].score == 4 - 12


def test_the_docks_button_dismisses_its_question(app, dock):
    start(app)
    stock(dock)
    dock.twist(1)
    app.tap("card:0:thief", "card:1:detective", "card:2:detective")
    dock.open(Beam(1, "south"))
    assert app.shows("Ada’s black cushion: what lies on it?")
    dock.sense((10, ButtonState(True)))
    assert app.has("card:0:jeweller")


def test_the_docks_button_does_nothing_behind_a_dialog(app, dock):
    start(app)
    stock(dock)
    dock.twist(1)
    app.tap("card:0:thief", "card:1:detective", "card:2:detective")
    dock.open(Beam(1, "south"))
    screen = app.shell.screen
    screen.submit(screen.seen.draft.confirm("Really?", yes="Yes", move=Undo()))
    dock.sense((10, ButtonState(True)))
    assert [dialog.title for dialog in app.shell.dialogs] == ["Really?"]
    app.tap("cancel")
    assert app.shows("Ada’s black cushion: what lies on it?")


def test_a_calibration_is_stored(app, dock):
    show(app)
    for key in ("dock-start", "dock-skip", "dock-skip", "dock-ready"):
        app.tap(key)
    dock.sense(*[(1000, Knock(0.1, 0.01))] * 5, *[(1000, Knock(0.2, 0.3))] * 3)
    app.tap("dock-save")
    assert sensors.load_settings().thresholds.gem == pytest.approx(0.06)
    app.tap("dock-reset")
    assert sensors.load_settings() == DockSettings(on=True)


def test_a_calibration_from_another_copy_of_the_app_is_kept(app, dock):
    show(app)
    theirs = sensors.Thresholds(gem=0.06)
    sensors.save_settings(DockSettings(True, thresholds=theirs))
    app.tap("dock-on")
    assert sensors.load_settings() == DockSettings(False, thresholds=theirs)


def test_a_typed_port_connects_and_shows_live_levels(app):
    with plugged_in() as cable:
        show(app)
        app.tap("dock-port")
        app.tap("port-typed")
        app.type("text", cable.port, enter=True)
        app.tap("dock-on")
        screen = app.shell.screen
        until(lambda: app.step() or screen.gauges.readings, cable)
        assert screen.gauges.readings.signals[0] == pytest.approx(0.44, abs=0.02)
        assert sensors.load_settings() == DockSettings(True, cable.port)
        cable.unplug()
        app.wait(lambda: app.shows("Plug the dock in"))


def test_damaged_settings_do_not_stop_a_game(app):
    sensors.save_settings(DockSettings(on=True))
    sensors.settings_path().write_text("{")
    start(app)
    assert app.has("box")
    app.shell.home()
    show(app)
    assert app.shows("dock.json")


@pytest.mark.parametrize("docked", [False, True])
def test_following_the_box_is_on_by_itself_with_a_dock(app, docked):
    sensors.save_settings(DockSettings(on=docked))
    app.tap("master-thieves")
    app.tap("way:taps")
    assert app.find("follow-box").value is docked


def test_the_gauges_show_only_with_a_dock(app, dock):
    sensors.save_settings(DockSettings(on=False))
    show(app)
    screen = app.shell.screen
    assert screen.gauges not in app.widgets()
    app.tap("dock-on")
    dock.show()
    assert screen.gauges in app.widgets()
