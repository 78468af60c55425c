"""Games that were scored before a round's first card, and resumed. Never change the folder."""

from pathlib import Path

import pytest

from companion.records import reader


@pytest.mark.parametrize(("name", "round_"), [("marked", 1), ("plain", 2), ("stocked-again", 1)])
def test_each_goes_on_as_it_did(name, round_):
    state = reader.read(Path(__file__).parent / "unplayed" / f"{name}.jsonl").replay().state
    assert (state.round, state.stage.value) == (round_, "smugglers")
