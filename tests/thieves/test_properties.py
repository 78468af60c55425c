"""What holds through whole seeded games."""

import itertools
import json
from random import Random

import pytest

from companion.core.errors import Refusal
from companion.games.thieves.rules import choices, moves, simulate, turns
from companion.games.thieves.rules.box import FRESH_BOX, POSITIONS
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import NO_GEMS, Gem, Gems
from companion.games.thieves.rules.lines import HANDLINGS, without_evidence
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.views import story
from companion.games.thieves.views.present import view_of
from companion.records.timeline import Timeline
from tests.thieves.helpers import does, opens, places, play, reveal, smugglers, whole_game

SEEDS = range(7)


def states(seed):
    first, lines = whole_game(seed)
    return list(itertools.accumulate(lines, RULES.apply, initial=RULES.start(first)))


def untracked(line):
    """A witnessed line as an untracked game has it, if it has it at all."""
    if line["do"] in HANDLINGS:
        return None
    return {field: value for field, value in line.items() if field not in ("level", "side")}


def is_legal(state, line):
    try:
        RULES.apply(state, line)
    except Refusal:
        return False
    return True


@pytest.mark.parametrize("seed", SEEDS)
def test_gems_and_alarms_are_conserved(seed):
    for state in states(seed):
        count = len(state.players)
        heaps = [state.red, *(heap for player in state.players for heap in (player.black, player.white))]
        heaps += [heap for d in state.box for heap in (d.upper.gems, d.lower.gems, d.upper_secret, d.lower_secret)]
        heaps += [Gems(state.share(seat)) for seat in state.queue if state.round == 0]
        assert tuple(map(sum, zip(*heaps, strict=True))) == (12 + 8 * count, 2 * count, 6)
        assert min(map(min, heaps)) >= 0
        alarms = [each.alarm for d in state.box for each in (d.upper, d.lower) if each.alarm is not None]
        assert sorted(alarms) == [seat for seat, player in enumerate(state.players) if not player.alarm]


def test_every_offered_choice_is_legal_and_every_legal_one_is_offered():
    def key(line):
        return json.dumps({field: value for field, value in line.items() if value is not False}, sort_keys=True)

    for state in [*states(0), *states(2)[::4]]:
        every = [moves.written(move) for move in (*moves.TWISTS, *moves.FLIPS, *moves.BOX_TURNS)]
        for name in state.setup.names:
            every += [opens(name, do=do, **position.written()) for do in ("stock", "open") for position in POSITIONS]
            every += [does("take", name), does("secret", name), *(does("pick", name, gem=gem.value) for gem in Gem)]
            for fakes, alarm in itertools.product(itertools.product(range(5), range(3)), (False, True)):
                every.append(places(name, alarm) | {"fakes": Gems(*fakes).written()})
        offered = [*choices.choices(state), *map(moves.written, choices.handlings(state))]
        # A second alarm is offered all the same, since its absence would give the first away.
        if (drawer := turns.open_drawer_of(state)) and drawer.upper.alarm is not None:
            offered = [line for line in offered if not line.get("alarm")]
        assert all(is_legal(state, line) for line in offered)
        legal = {key(line) for line in every if is_legal(state, line)}
        assert legal == {key(line) for line in offered if line["do"] != "lower"}


def test_the_cards_offered_are_the_legal_ones():
    for state in (state for state in states(1) if state.stage is Stage.REVEAL):
        offered = view_of(state).card_choices
        for name, role in itertools.product(offered, ROLES):
            roles = {other: hand[0] for other, hand in offered.items()} | {name: role}
            assert is_legal(state, reveal(**roles) | {"ask": True}) == (role in offered[name])


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_undo_and_redo_restore_exactly(seed):
    first, lines = whole_game(seed)
    expected, timeline = states(seed), Timeline.start(RULES, first)
    for line in lines:
        timeline = timeline.then(line)
    for state in reversed(expected[:-1]):
        timeline = timeline.then({"do": "undo"})
        assert timeline.state == state
    for state in expected[1:]:
        timeline = timeline.then({"do": "redo"})
        assert timeline.state == state


@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_ends_the_same_however_it_is_recorded(seed):
    first, lines = whole_game(seed)
    start = RULES.start(first)
    end = play(start, *lines)
    assert end.over
    assert play(start, *map(without_evidence, lines)) == end
    assert play(start, *map(simulate.fell_or_not, lines)) == end
    told = play(RULES.start(first | {"options": {"box": "untracked"}}), *filter(None, map(untracked, lines)))
    assert told.players == end.players


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_nothing_shown_before_the_end_depends_on_the_inside_of_the_box(seed):
    for state in states(seed)[:-1]:
        other = state._replace(box=FRESH_BOX[::-1], turn=state.turn and state.turn._replace(found=NO_GEMS))
        assert view_of(other) == view_of(state)
        assert RULES.report(other, "table") == RULES.report(state, "table")
        assert RULES.describe(other, "table") == RULES.describe(state, "table")
        assert "box" in RULES.report(state, "all")


def test_undo_labels_never_say_which_drawer_or_which_way():
    first, lines = whole_game(1)
    timeline = Timeline.start(RULES, first)
    for line in lines:
        timeline = timeline.then(line)
        latest, older = (story.step_label(timeline.done, latest) for latest in (True, False))
        assert not {"clockwise", "north", "south", "east", "west", "level", "1", "2"} & set(str(latest).lower().split())
        if line["do"] in ("open", "place", "twist", "flip", "secret"):
            assert str(older).endswith("’s turn")


@pytest.mark.parametrize("seed", range(40))
def test_no_mix_of_overrules_can_break_or_block_a_game(seed):
    random, depth = Random(seed), ("tracked", "untracked", "cards")[seed % 3]
    first, _lines = whole_game(0, 3 + seed % 4)
    state = RULES.start(first | {"options": {"box": depth}})
    for _line in range(200):
        name, shown = random.choice(state.setup.names), view_of(state)
        said = random.choice([{"card": random.choice(ROLES)}, {"alarm": True}, {"alarm": False}, {"played": []}])
        overrule = random.choice(
            [
                {"do": "correct", "players": {name: said}},
                {"do": "correct", "players": {name: {"white": {"diamond": random.randrange(4)}}}},
                {"do": "correct", "red": {"diamond": random.randrange(3)}},
                does("skip", name),
                does(random.choice(["leave", "skip", "take"]), name),
                opens(name, "1e", out_of_turn=True),
                {"do": random.choice(["end", "resume", "resume", "forget", "untrack"])},
            ]
        )
        if random.random() < 0.3 and is_legal(state, overrule):
            state = RULES.apply(state, overrule)
        elif state.stage not in (Stage.OVER, Stage.COUNT):
            line = onward(shown, random)
            state = RULES.apply(state, line)
        assert RULES.describe(state, "all")


def onward(shown, random):
    """A line that the screen offers, which must be legal."""
    picked = {name: random.choice(hand) for name, hand in shown.card_choices.items()}
    if shown.stage is Stage.SMUGGLERS:
        return smugglers(**{name: None for name, role in picked.items() if role is Role.SMUGGLER}) | {"ask": True}
    if shown.stage is Stage.REVEAL:
        return reveal(**picked) | {"ask": True}
    line = random.choice(shown.choices)
    return line | {"fell": {}, "found": {}, "anyway": True} if line["do"] in simulate.OPENINGS else line
