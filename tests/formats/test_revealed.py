"""A record with a step taken back and its route shown must open whole for ever. Never change the folder."""

from pathlib import Path

from companion.games.fuga.rules import sentences
from companion.games.fuga.rules.state import police_view
from companion.records import reader


def test_the_record_opens_whole():
    timeline = reader.read(Path(__file__).parent / "revealed" / "game.jsonl").replay()
    assert timeline.revealed
    assert str(sentences.log(police_view(timeline.state))[0].text) == "Both sides agreed to take back a step by Eva."
