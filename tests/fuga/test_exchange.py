"""Fuga played only by what its devices are offered, and by random touches."""

from contextlib import suppress
from random import Random

import pytest

from companion.core.errors import Refusal
from companion.games.fuga.match import FugaMatch
from companion.games.fuga.rules import lines
from companion.games.fuga.rules.options import Options, PoliceTurns, RuleSet, Tracking
from companion.games.fuga.rules.pieces import PAWNS, Colour, Road, Side, Strength
from companion.games.fuga.seats import NEW_DEVICE, TABLET, Command, Gesture, Input, LiftCurtain
from companion.match.seats import TABLE, Choose, Redo, Undo
from tests.fuga.town import NAMES, header
from tests.match.helpers import submit

KINDS = {
    "map": {"real_die": True},
    "screen": {"behind_screen": True},
    "shadows": {"options": Options(police=Tracking.UNTRACKED)},
    "list": {"board": NAMES, "options": Options(police_turns=PoliceTurns.ONE_BY_ONE)},
    "free": {"board": NAMES, "options": Options(police=Tracking.UNTRACKED, rules=RuleSet.FREE), "behind_screen": True},
    "advised": {"options": Options(police=Tracking.UNTRACKED, rules=RuleSet.FREE), "start": {}},
    "computer": {"computer": {Side.POLICE: Strength.RANDOM}},
}


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_offered_is_never_refused_and_no_draft_reaches_another_seat(home, kind):
    random = Random(kind)
    match = FugaMatch.unsaved(header(**KINDS[kind]), Random(1))
    for _step in range(1500):
        seat, device = random.choice(list(match.seat_names)), random.choice([TABLET, "ada", "bo"])
        seen = match.view(seat)
        phones, others = seen.exchange.phones, [match.view(each) for each in match.seats if each != seat]
        own = seen.exchange if device == TABLET else phones.get(device, phones[NEW_DEVICE])
        question = seen.exchange.question
        offered = question.choices if question else (*own.choices, *own.choices, *own.tools, *own.cards)
        keys = [each.key for each in offered if each.move and each.key not in ("playback", "set")]
        if keys and (question or random.random() < 0.5):
            submit(
                match,
                seat,
                Choose(random.choice(keys)) if question else Input(device, Gesture.KEY, random.choice(keys)),
            )
        else:
            touch = Input(device, random.choice(list(Gesture)), random.choice([*NAMES, *PAWNS]), random.choice(NAMES))
            with suppress(Refusal):
                submit(match, seat, random.choices([touch, Undo(), Redo()], [30, 1, 1])[0])
        after = match.view(seat)
        if (after.game.public, after.game.marks, after.consent, after.undo, after.redo) == (
            seen.game.public,
            seen.game.marks,
            seen.consent,
            seen.undo,
            seen.redo,
        ) and after.game.computer_waits == seen.game.computer_waits:
            assert others == [match.view(each.seat) for each in others]
    assert len(match.view(TABLE).game.public.history) > 20


@pytest.mark.parametrize(
    ("board", "taps"),
    [
        ({}, ["correct", "secret-road", "Quay", "Abbey"]),
        ({}, ["correct", "add-road", "Quay"]),
        ({"board": NAMES}, ["Inn", "via", "Quay"]),
    ],
)
def test_no_draft_keeps_a_place_that_was_taken_back(board, taps):
    match = FugaMatch.unsaved(header(**board))
    submit(match, Side.POLICE, lines.add_place("Quay", (0.5, 0.5), Road("Quay", "Pier", Colour.BLUE)))
    for tap in taps:
        submit(match, Side.CRIMINALS, Input(TABLET, Gesture.PLACE if tap.istitle() else Gesture.KEY, tap))
    assert "Quay" in repr(match.view(Side.CRIMINALS).draft)
    submit(match, Side.POLICE, Undo())
    assert "Quay" not in repr(match.view(Side.CRIMINALS).exchange)


@pytest.mark.parametrize(
    ("end", "published", "taken"), [("Pier", False, True), ("Pier", True, False), ("Bridge", False, False)]
)
def test_a_secret_road_is_recorded_only_if_the_route_needs_it(end, published, taken):
    match, road = FugaMatch.unsaved(header()), Road("Abbey", end, Colour.PURPLE)

    def tap(*taps):
        for each in taps:
            submit(match, Side.CRIMINALS, Input(TABLET, Gesture.PLACE if each.istitle() else Gesture.KEY, each))

    tap("correct", "secret-road", "road:purple", "Abbey", end)
    if published:
        submit(match, Side.POLICE, lines.add_road(road))
    tap(end, "hide")
    assert match.view(Side.CRIMINALS).game.secrets.roads == ((road,) if taken else ())


def test_a_tool_of_the_police_waits_while_the_criminals_are_behind_the_curtain():
    match = FugaMatch.unsaved(header())
    for key in ("correct", "counters", "danger-1"):
        submit(match, Side.POLICE, Input("bo", Gesture.KEY, key))
    before = match.view(Side.POLICE).exchange.phones["bo"]
    submit(match, Side.CRIMINALS, LiftCurtain())
    assert before.move_of("set") and not match.view(Side.POLICE).exchange.phones["bo"].choices
    submit(match, Side.CRIMINALS, Command.DROP_CURTAIN)
    assert match.view(Side.POLICE).exchange.phones["bo"] == before
