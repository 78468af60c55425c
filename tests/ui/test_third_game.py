"""The game in tests/which_hand, added by one line, on the screens and in the commands that all games share."""

import json

import pytest
from click.testing import CliRunner

from companion.frontends.cli import main
from companion.records import backup
from tests.records.helpers import contents


@pytest.fixture
def app(third_game, app):
    app.shell.screen.rebuild()
    app.settle()
    return app


def test_it_is_played_resumed_listed_replayed_and_backed_up(app, home, tmp_path):
    assert app.shows("Find the coin") and app.faults() == []
    app.tap("which-hand")
    path = app.shell.screen.match.path
    app.tap("left")
    app.tap("hide")
    assert app.shows("Rounds played: 1") and app.shows("The computer")
    app.back()
    assert app.shows("Resume Which Hand?, round 2")
    app.tap("resume")
    app.tap("right")
    app.tap("hide")
    app.back()
    app.tap("history")
    assert app.shows("Which Hand?") and app.faults() == []
    app.tap("tab:players")
    app.tap("of:which-hand")
    assert app.shows("Hal")
    app.tap("tab:all")
    app.tap(f"game:{path.name}")
    app.tap("replay")
    assert app.shows("Rounds played: 2")
    assert len(json.loads(CliRunner().invoke(main, ["replay", "--json", str(path)]).stdout)["found"]) == 2
    before = contents(home / "games")
    backup.make(tmp_path / "backup.zip")
    path.unlink()
    backup.restore(tmp_path / "backup.zip")
    assert contents(home / "games") == before


def test_its_rules_can_be_read(app):
    app.tap("rules")
    app.tap("rules:which-hand")
    assert app.shows("One player hides a coin")


def test_its_screen_keeps_its_widgets(app):
    app.tap("which-hand")
    score = next(each for each in app.widgets() if getattr(each, "text", "") == "Rounds played: 0")
    app.tap("left")
    app.tap("hide")
    assert score.text == "Rounds played: 1" and score in list(app.widgets())
