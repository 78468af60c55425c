"""The mark that says a game with a PIN has been rescued. Never change the folder."""

import shutil
from pathlib import Path

import pytest

from companion.core.errors import Refusal
from companion.records import history


def test_the_mark_still_counts(tmp_path):
    games = shutil.copytree(Path(__file__).parent / "rescued", tmp_path / "games")
    shutil.copy(Path(__file__).parent / "marks-and-pins" / "game.jsonl", games)
    with pytest.raises(Refusal, match="rescued already"):
        history.rescue(games / "game.jsonl")
