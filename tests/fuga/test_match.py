"""Fuga played through its match, with no screen."""

import json
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

from companion.core.errors import Illegal, NotSaved, Refusal, Stale
from companion.games.fuga import bots, seating
from companion.games.fuga.game import RULES
from companion.games.fuga.match import FugaMatch
from companion.games.fuga.rules import lines, sentences
from companion.games.fuga.rules.pieces import POLICE as POLICE_PAWNS
from companion.games.fuga.rules.pieces import Side
from companion.games.fuga.seats import (
    Command,
    LiftCurtain,
    Pin,
    Thought,
    Undone,
)
from companion.match.seats import TABLE, Agree, Decline, Redo, Undo
from companion.records import reader
from companion.records.open_record import Journal
from tests.fuga.helpers import header, line, random_header, random_line, random_map, twin_line
from tests.match.helpers import Later, at_once, submit, watching

CRIMINALS, POLICE = Side
BOTH_HIDE = "hide diabolik Bridge; hide eva Gate"
WATCHED = {"ginko": "Bridge"}  # so that Diabolik is sighted on the way to Cove
SIGHTED = "hide diabolik Cove Bridge"


@pytest.fixture
def opened(home):
    matches = []

    def start(made=None, runner=at_once, seed=1, computer=None, start=None, options=None, **table):
        made = made or header(start=start, **(options or {}))
        made = made | {"seating": table, "computer": computer or {}}
        matches.append(FugaMatch.start(made, runner, Random(seed)))
        return matches[-1]

    yield start
    for match in matches:
        match.close()


def public(match):
    return match.view(TABLE).game.public


def state_of(match):
    return reader.read(match.path).replay().state


def enter(match, texts):
    for each in map(line, texts.split(";")):
        submit(match, POLICE if each["pawn"] in POLICE_PAWNS else CRIMINALS, each)


def agree(match):
    for side in match.view(TABLE).consent.waiting:
        submit(match, side, Agree())


def log(match):
    return [str(entry.text) for entry in sentences.log(public(match))]


def resumed(match):
    match.close()
    again = FugaMatch.resume(match.path, at_once)
    again.close()
    return again


@pytest.mark.parametrize("computer", [{}, {"police": "greedy"}, {"criminals": "greedy"}], ids=str)
def test_whole_games_with_hints_undo_and_consent(opened, computer):
    random, consents = Random(2), 0
    for seed in range(3):
        made = random_header(random, random_map(random, 16), danger=5)
        match = opened(made, seed=seed, computer=computer, announced=bool(seed))
        people = [side for side in Side if side not in computer]
        while not public(match).over:
            seat = random.choice(people)
            seen = match.view(seat)
            if seen.consent:
                consents += 1
                submit(match, seen.consent.waiting[0], Agree() if random.random() < 0.8 else Decline())
            elif seen.undo and random.random() < 0.1:
                submit(match, seat, Undo())
            elif seen.redo and random.random() < 0.5:
                submit(match, seat, Redo())
            elif seen.game.computer_waits:
                submit(match, seat, Command.NEXT_MOVE)
            elif seen.game.actions:
                submit(match, seat, Command.HINT)
                submit(match, seat, match.view(seat).game.hint.lines[0])
        assert public(resumed(match)) == public(match)
    assert consents


def test_the_match_needs_no_kivy():
    program = "import sys, companion.games.fuga.match, companion.games.fuga.bots; sys.exit('kivy' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_view_says_what_its_seat_may_see_and_do(opened):
    match = opened(pin=seating.sealed("1234"))
    enter(match, "hide diabolik Bridge")
    table, police, criminals = (match.view(seat).game for seat in (TABLE, POLICE, CRIMINALS))
    assert criminals.actions == {"eva": ("move", "hide", "pass")} and criminals.secrets.pawns["diabolik"] == "Bridge"
    assert (table.actions, table.secrets, police.actions, police.secrets) == ({}, None, {}, None)
    assert [view.may_mark for view in (table, police, criminals)] == [False, True, False]
    assert (police.pin, police.seating.pin, criminals.seating.pin) == (Pin.ASKED, "", "")


@pytest.mark.parametrize(
    ("seat", "move"),
    [
        (TABLE, line("pass eva")),
        (TABLE, lines.mark(["Cove"])),
        (TABLE, Command.ALL_AT_ONCE),
        (POLICE, line("pass eva")),
        (POLICE, Command.END_PHASE),
        (POLICE, Command.HINT),
        (POLICE, LiftCurtain()),
        (POLICE, Command.NEXT_MOVE),
        (POLICE, {"do": "undo"}),
        (POLICE, {"do": "amend", "edits": [{"at": 0, "drop": 1}]}),
        (POLICE, {"do": "taken_back", "what": "roll", "pawn": "eva"}),
        (POLICE, {**lines.mark(["Cove"]), "joined": True}),
        (POLICE, {**lines.correct("ginko", "Cove"), "by": "criminals"}),
        (CRIMINALS, lines.mark(["Cove"])),
        (CRIMINALS, line("pass ginko")),
        (CRIMINALS, Command.ALL_INVESTIGATE),
        (CRIMINALS, "pass"),
    ],
)
def test_a_seat_is_refused_what_is_not_its_own(opened, seat, move):
    match = opened()
    enter(match, "hide diabolik Bridge")
    stored = match.path.read_bytes()
    with pytest.raises(Refusal):
        submit(match, seat, move)
    assert match.path.read_bytes() == stored


def test_the_match_rolls_unless_the_die_is_real(opened):
    for real_die, wounds in ((False, 2), (True, 1)):
        match = opened(options={"die": [2]}, real_die=real_die)
        enter(match, "move diabolik Bridge; pass diabolik; pass eva; move ginko Bridge; fight ginko diabolik 1")
        assert public(match).wounds["diabolik"] == wounds


def test_events_tell_what_was_played_and_undone(opened):
    match = opened()
    enter(match, BOTH_HIDE)
    updates = watching(match, TABLE)
    enter(match, "move ginko Bridge")
    submit(match, POLICE, Undo())
    (moved,), undone = (update.events for update in updates)
    assert (moved.pawn, moved.origin, moved.place, undone) == ("ginko", "S1", "Bridge", (Undone(moved),))


def test_ending_the_phase_is_all_or_none_wherever_the_file_is_cut(opened):
    match = opened()
    enter(match, BOTH_HIDE)
    before, size = public(match), match.path.stat().st_size
    submit(match, POLICE, Command.END_PHASE)
    after, whole = public(match), match.path.read_bytes()
    for end in range(size, len(whole) + 1, 7):
        match.path.write_bytes(whole[:end])
        assert public(resumed(match)) == (after if end >= len(whole) - 1 else before)


def test_the_police_need_consent_to_take_back_a_secret_move(opened):
    match = opened()
    enter(match, BOTH_HIDE)
    submit(match, POLICE, Undo())
    assert len(public(match).hidden) == 2
    submit(match, CRIMINALS, Decline())
    assert len(public(match).hidden) == 2
    submit(match, POLICE, Undo())
    agree(match)
    assert public(match).hidden == ("diabolik",)
    assert log(match)[-1] == "Both sides agreed to take back a step by Eva."


@pytest.mark.parametrize(
    ("owner", "move"),
    [
        (POLICE, line("move ginko Bridge")),
        (POLICE, Command.END_PHASE),
        (POLICE, lines.correct("ginko", "Cove")),
        (CRIMINALS, lines.correct("ginko", "Cove")),
    ],
)
def test_a_side_takes_back_and_redoes_only_its_own_steps_alone(opened, owner, move):
    match, (other,) = opened(), set(Side) - {owner}
    enter(match, BOTH_HIDE)
    before = public(match)
    submit(match, owner, move)
    after = public(match)
    submit(match, other, Undo())
    assert (public(match), set(match.view(TABLE).consent.waiting)) == (after, {owner})
    submit(match, other, Decline())
    submit(match, owner, Undo())
    assert public(match) == before
    with pytest.raises(Illegal):
        submit(match, other, Redo())
    submit(match, owner, Redo())
    assert public(match) == after


@pytest.mark.parametrize("as_lines", [False, True])
def test_marks_are_nobodys_step(opened, as_lines):
    """Older records have them as lines."""
    match, marks = opened(), [lines.mark(["Cove"]), lines.mark(["Gate", "S1"], "eva"), lines.unmark(["S1"], "eva")]
    enter(match, "hide diabolik Bridge")
    version = match.view(CRIMINALS).version
    if as_lines:
        match.close()
        match.path.write_text(match.path.read_text() + "".join(json.dumps(each) + "\n" for each in marks))
        match, version = FugaMatch.resume(match.path, at_once), 1
    for each in () if as_lines else marks:
        submit(match, POLICE, each)
    match.submit(CRIMINALS, Undo(), version)
    assert not public(match).hidden and not match.view(TABLE).consent
    assert resumed(match).view(POLICE).game.marks == {(None, "Cove"), ("eva", "Gate")}


@pytest.mark.parametrize("odd", [7, "x", [], [1, -5], [10**18, 5], {"eva": 3, "either": [[], "Nowhere"]}])
def test_notes_of_the_wrong_form_are_passed_over(opened, odd):
    match = opened(pin=seating.sealed("1234"))
    match.close()
    note = {"do": "note", "notes": {"marks": odd, "wrong_pins": odd}}
    match.path.write_text(match.path.read_text() + json.dumps(note) + "\n")
    with closing(FugaMatch.resume(match.path, at_once)) as again:
        submit(again, CRIMINALS, LiftCurtain("1234"))
        assert not again.view(POLICE).game.marks


def test_behind_the_screen_the_criminals_enter_and_undo_for_everybody(opened):
    match = opened(behind_screen=True)
    submit(match, CRIMINALS, LiftCurtain())
    enter(match, BOTH_HIDE)
    submit(match, CRIMINALS, line("move ginko Bridge"))
    assert public(match).pawns["ginko"] == "Bridge"
    submit(match, CRIMINALS, Undo())
    assert public(match).pawns["ginko"] == "S1"


def test_taking_back_an_answer_needs_consent_and_stays_in_the_log(opened):
    match, asked = opened(start={"agent4": "Gate"}), []
    enter(match, f"{BOTH_HIDE}; move ginko Bridge; investigate ginko")
    for side in (POLICE, POLICE, CRIMINALS, CRIMINALS):
        submit(match, side, Undo())
        asked.append(bool(match.view(TABLE).consent))
        if asked[-1]:
            agree(match)
    assert asked == [True, False, True, False]
    assert set(log(match)) == {
        "Both sides agreed to take back an investigation by Ginko.",
        "Both sides agreed to take back a sighting of Eva.",
    }
    assert match.view(POLICE).undo is None and public(match).pawns == public(match).setup.start


def test_a_sighting_that_the_police_have_not_seen_is_taken_back_without_a_trace(opened):
    match = opened(start=WATCHED)
    submit(match, CRIMINALS, LiftCurtain())
    updates = watching(match, POLICE), watching(match, TABLE)
    enter(match, SIGHTED)
    for move in (Undo(), Redo(), Undo()):
        submit(match, CRIMINALS, move)
    assert updates == ([], [])
    submit(match, CRIMINALS, Command.DROP_CURTAIN)
    assert log(match) == [] and not public(match).hidden


@pytest.mark.parametrize("shown_by", [Command.DROP_CURTAIN, line("pass eva")])
def test_a_sighting_that_they_have_seen_needs_their_consent(opened, shown_by):
    match = opened(start=WATCHED)
    submit(match, CRIMINALS, LiftCurtain())
    enter(match, SIGHTED)
    submit(match, CRIMINALS, shown_by)
    assert public(match).sightings
    submit(match, CRIMINALS, LiftCurtain())
    while not match.view(TABLE).consent:
        submit(match, CRIMINALS, Undo())
    assert public(match) == match.view(CRIMINALS).game.public
    agree(match)
    assert log(match) == ["Both sides agreed to take back a sighting of Diabolik."]


def test_a_lifted_pin_and_the_pace_stay_with_their_game(opened):
    seal = seating.sealed("1234")
    match, other = opened(pin=seal), opened(pin=seal)
    with pytest.raises(Illegal, match="not the PIN"):
        submit(match, CRIMINALS, LiftCurtain("1235"))
    enter(match, "pass eva")
    submit(match, POLICE, Command.LIFT_PIN)
    agree(match)
    submit(match, POLICE, Command.ONE_BY_ONE)
    submit(match, CRIMINALS, Undo())
    submit(match, CRIMINALS, LiftCurtain())
    views = [resumed(each).view(POLICE).game for each in (match, other)]
    assert [(view.pin, view.seating.announced) for view in views] == [(Pin.LIFTED, True), (Pin.ASKED, False)]


def test_the_computers_secret_is_in_no_view(opened):
    match = opened(computer={"criminals": "greedy"}, announced=False)
    assert public(match).hidden and [match.view(seat).game.secrets for seat in match.seats] == [None] * 3


def test_thinking_that_was_overtaken_is_dropped(opened):
    later = Later()
    match = opened(runner=later, computer={"police": "greedy"})
    enter(match, "hide diabolik Bridge")
    submit(match, CRIMINALS, Command.HINT)
    assert match.view(CRIMINALS).game.hint == Thought()
    enter(match, "hide eva Gate")
    submit(match, CRIMINALS, Undo())
    later.finish()
    assert len(public(match).history) == 1 and match.view(CRIMINALS).game.hint is None


def test_the_computer_says_why_it_could_not_play_and_tries_again(opened, monkeypatch):
    def fail(error):
        def raising(*_arguments):
            raise error

        return raising

    for owner, name, error, words in (
        (bots, "whole_phase", ValueError("Bridge"), "fault of its own"),
        (Journal, "append", NotSaved("The disk is full."), "disk is full"),
    ):
        later = Later()
        match = opened(runner=later, computer={"police": "greedy"})
        enter(match, BOTH_HIDE)
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, fail(error))
            later.finish()
        assert words in str(match.view(CRIMINALS).game.computer_trouble)
        submit(match, CRIMINALS, Command.REST_OF_PHASE)
        later.finish()
        assert len(public(match).history) > 2 and not match.view(CRIMINALS).game.computer_trouble


def outcome(match, seat, move, age=0):
    try:
        match.submit(seat, move, match.view(seat).version - age)
    except Refusal as refusal:
        return type(refusal), refusal.reason
    return None


def alike(first, twin, moves):
    """Whether the table would see the same of both games after these moves, by the rules alone."""
    states = state_of(first), state_of(twin)
    for each in moves:
        after = RULES.apply(states[0], each)
        if after.winner or twin_line(each, after, states[1], Random()) is None:
            return False
        states = after, RULES.apply(states[1], each)
    return True


@pytest.mark.parametrize("behind_screen", [False, True])
def test_twin_games_give_the_other_seats_equal_views_versions_events_questions_and_refusals(opened, behind_screen):
    secrets_differ, seen = 0, set()
    for seed in range(8):
        random = Random(seed)
        made = random_header(random, random_map(random, 24), trail_slots=random.randint(1, 4))
        first, twin = games = [opened(made, behind_screen=behind_screen) for _twin in range(2)]
        told = [(watching(match, TABLE), watching(match, POLICE)) for match in games]
        for _step in range(70):
            state = state_of(first)
            seat, move = state.side, random_line(state, random, curiosity=0.15)
            moves = [move, move]
            if first.view(TABLE).consent or random.random() < 0.35:
                seat = random.choice([POLICE, POLICE, CRIMINALS, TABLE])
                probes = [line("sneak eva P00 P00"), line("move diabolik P01"), lines.mark(["P02"]), Command.HINT]
                others = [Undo(), Redo(), Command.END_PHASE, LiftCurtain(), Command.DROP_CURTAIN, Agree(), Decline()]
                moves = [random.choice([Agree(), *others, *(probes if seat != CRIMINALS else ())])] * 2
            elif seat is CRIMINALS:
                moves[1] = twin_line(move, RULES.apply(state, move), state_of(twin), random)
                if moves[1] is None:
                    break
                if not behind_screen:  # in the twin, the criminals first try something else
                    for match in games:
                        submit(match, seat, LiftCurtain())
                    if len(state.finished) == 0:
                        submit(twin, seat, random_line(state_of(twin), random))
                        submit(twin, seat, Undo())
            elif not alike(first, twin, [move]):
                break
            age = int(random.random() < 0.05 and seat is not CRIMINALS)  # their own past differs between the twins
            answers = [outcome(match, seat, each, age) for match, each in zip(games, moves, strict=True)]
            if public(first).over:
                break
            assert answers[0] == answers[1] and told[0] == told[1]
            secrets_differ += state_of(first).shadows != state_of(twin).shadows
            seen |= {answers[0] and answers[0][0], type(first.view(POLICE).consent).__name__}
            seen |= {type(event) for update in told[0][1] for event in update.events}
    assert secrets_differ > 100 and {Illegal, Stale, "Consent", Undone} <= seen
