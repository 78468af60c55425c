import pytest

from tests.thieves.helpers import Playing


@pytest.fixture
def start():
    games = []

    def started(first, *lines, **options):
        games.append(Playing(first, *lines, **options))
        return games[-1]

    yield started
    for game in games:
        game.match.close()


@pytest.fixture
def brief_searches(monkeypatch):
    """Giving up on a short game should not take seconds."""
    monkeypatch.setattr("companion.games.thieves.mending.repair._WIDEST", 1500)
