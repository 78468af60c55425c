import json
from random import Random

import pytest
from click.testing import CliRunner

from benchmarks.repair_slips import Slip, with_slips
from companion.core.errors import Refusal
from companion.frontends.cli import main
from companion.games.thieves.mending import slips
from companion.games.thieves.mending.repair import Search, Stepper, repair
from companion.games.thieves.rules import game, simulate
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.lines import read_move
from tests.thieves.helpers import FLIP, SET_UP, TWIST, cards, header, opens, play, whole_game

THIEVES = cards(Ada=("thief", 1), Bo=("thief", 2), Cy=("thief", 3))
# Cy flipped the box, and nobody entered it.
MISSED_FLIP = [header(), *SET_UP, *THIEVES, opens("Ada", "2w", fell={"diamond": 4}, found={})]


def fits(start, lines):
    try:
        play(start, *lines)
    except Refusal:
        return False
    return True


def run(tmp_path, rows, encoding="utf-8"):
    path = tmp_path / "game.jsonl"
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows), encoding)
    return CliRunner().invoke(main, ["repair", str(path)])


@pytest.mark.parametrize("slip", Slip)
def test_each_kind_of_slip_is_mended_with_one_edit(slip):
    first, true = whole_game(3, 3, numbers=True)
    start = RULES.start(first)
    records = (with_slips(true, [slip], Random(seed)) for seed in range(50))
    entered = next(lines for lines in records if not fits(start, lines))
    edits = repair(start, entered)
    assert len(edits) == 1
    blacks = [[each.black for each in play(start, *lines).players] for lines in (slips.mended(entered, edits), true)]
    assert blacks[0] == blacks[1]


def test_several_slips_take_no_more_edits_than_there_were_slips():
    first, true = whole_game(5, 2, numbers=True)
    start = RULES.start(first)
    entered = with_slips(true[:70], [Slip.MISSED, Slip.NEIGHBOUR, Slip.REVERSED], Random(2))
    edits = repair(start, entered)
    assert 2 <= len(edits) <= 3
    assert fits(start, slips.mended(entered, edits))


def test_a_twist_and_a_flip_missed_in_one_turn():
    first, true = whole_game(2, 3, numbers=True)
    start = RULES.start(first)
    at = next(at for at in range(20, 80) if [line["do"] for line in true[at : at + 3]] == ["twist", "flip", "open"])
    entered = true[:at] + true[at + 2 : at + 50]
    edits = repair(start, entered)
    assert len(edits) == 2
    assert fits(start, slips.mended(entered, edits))


@pytest.mark.parametrize("seed", [0, 2])
def test_the_search_finds_every_ending_that_trying_each_edit_finds(seed):
    first, true = whole_game(seed, 3, numbers=True)
    start, true = RULES.start(first), [simulate.fell_or_not(line) for line in true[:45]]
    records = (with_slips(true, [Slip.MISSED], Random(seed)) for seed in range(50))
    lines = next(lines for lines in records if not fits(start, lines))
    entered, stepper = [read_move(line, start.setup.names) for line in lines], Stepper(with_scores=False)

    def endings(explanations):
        mended = (slips.mended(lines, edits) for edits in explanations)
        return {stepper.pack(play(start, *each)) for each in mended if fits(start, each)}

    alive = Search(start, entered).run(1).alive
    every = [(edit,) for at in range(len(entered)) for edit in slips.edits_at(entered, at)]
    assert endings(alive) == endings(every)
    assert len(alive) == len(endings(alive)) > 0


@pytest.mark.parametrize("seed", range(3))
def test_the_stepper_agrees_with_the_rules(seed):
    first, lines = whole_game(seed)
    lines.insert(len(lines) // 2, {"do": "forget"})
    state, stepper = RULES.start(first), Stepper(with_scores=True)
    packed = stepper.pack(state)
    for line in lines:
        move = read_move(line, state.setup.names)
        state, packed = game.play(state, move), stepper.step(move)(*packed)
        assert packed == stepper.pack(state)


def test_a_record_that_agrees_is_printed_as_it_is(tmp_path):
    rows = [json.dumps(line, separators=(" ,", ":  ")) for line in [header(), *SET_UP, TWIST, {"do": "undo"}]]
    result = run(tmp_path, rows)
    assert (result.exit_code, result.stdout.splitlines(), result.stderr) == (0, rows, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_edit_is_made_in_place_and_every_other_line_is_unchanged(tmp_path, encoding):
    rows = [json.dumps(line, separators=(",", ":")).replace("Ada", "Adà") for line in MISSED_FLIP]
    result = run(tmp_path, rows, encoding)
    assert (result.exit_code, result.stdout.splitlines()) == (0, [*rows[:4], json.dumps(FLIP), *rows[4:]])
    assert "Made 1 edit." in result.stderr


def test_undone_lines_are_left_out_of_a_mended_record(tmp_path):
    result = run(tmp_path, [*MISSED_FLIP[:4], TWIST, {"do": "undo"}, *MISSED_FLIP[4:]])
    assert list(map(json.loads, result.stdout.splitlines())) == [*MISSED_FLIP[:4], FLIP, *MISSED_FLIP[4:]]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (opens("Bo", "1n", fell={"sapphire": 9}), "does not fit"),
        (opens("Cy", "1n"), "Bo’s turn"),
        ({"do": "juggle"}, "juggle"),
        ({"do": "redo"}, "nothing to redo"),
    ],
)
def test_the_first_line_that_cannot_be_explained_is_named(tmp_path, line, reason):
    result = run(tmp_path, [*MISSED_FLIP, "", line, opens("Cy", "1n")])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "game.jsonl:9: " in result.stderr
    assert reason in result.stderr


@pytest.mark.parametrize("first", [header(box="untracked"), {"format": 1, "game": "fuga"}])
def test_only_tracked_games_can_be_repaired(tmp_path, first):
    result = run(tmp_path, [first])
    assert result.exit_code == 1
    assert "Only a tracked game" in result.stderr
