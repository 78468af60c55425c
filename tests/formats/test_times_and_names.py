"""A record with a duration and a note, and a rename, must open whole for ever. Never change what is in the folder."""

import shutil
from pathlib import Path

from tests.records.helpers import entries


def test_the_history_has_the_duration_the_note_and_the_new_name(home):
    shutil.copytree(Path(__file__).parent / "times-and-names", home)
    (game,) = entries()
    assert (game.summary.players, game.summary.winners) == (("Adèle", "Bo", "Cy"), ("Adèle",))
    assert (game.details.seconds, game.details.note) == (180, "Très serré")
    assert game.details.until.date() == game.started.date()
