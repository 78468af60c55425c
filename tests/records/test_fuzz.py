"""Whatever is done to a record, the reader gives a state or a refusal that names a line, and nothing else."""

import json
from random import Random

import pytest

from companion.core.errors import Refusal
from companion.records import reader
from companion.records.text import encode
from tests.records.helpers import GAMES, record
from tools.fuzz.mutation import change_a_value, change_the_order

ROUNDS = 200


def change_bytes(data, random):
    start = random.randrange(len(data))
    return data[:start] + random.randbytes(random.randrange(3)) + data[start + random.choice([0, 1, 9, 10**6]) :]


def mutant(game, seed):
    random = Random(seed)
    lines = record(game)[: random.randrange(2, 70)]
    for _change in range(random.randrange(3)):
        random.choice([change_a_value, change_the_order])(lines, random)
    return change_bytes(encode(lines), random) if random.random() < 0.3 else encode(lines)


def is_taken(data):
    try:
        timeline = reader.parse(data).replay()
    except Refusal as refusal:
        assert str(refusal.reason).encode()
        assert "empty" in str(refusal.reason) or 1 <= refusal.line <= len(data.splitlines()) + 1
        return False
    rules, state = timeline.rules, timeline.state
    assert rules.summary(state).players
    for view in ("table", "all"):
        assert json.dumps(rules.report(state, view), allow_nan=False)
        assert str(rules.describe(state, view)).encode()
    return True


@pytest.mark.parametrize("game", GAMES)
def test_mutated_records(game):
    taken = sum(is_taken(mutant(game, seed)) for seed in range(ROUNDS))
    assert ROUNDS * 0.1 < taken < ROUNDS * 0.9
