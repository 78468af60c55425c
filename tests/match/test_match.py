import json
from dataclasses import asdict
from random import Random

import pytest

from companion.core.errors import Illegal, NotSaved, Stale
from companion.match.seats import TABLE, Agree, Choose, Decline, Redo, Undo
from tests.match.helpers import Later, at_once, submit, watching
from tests.records.helpers import room_for
from tests.which_hand import match as which_hand
from tests.which_hand.match import GUESSER, HIDER, READY, WhichHandMatch, guess, hide


@pytest.fixture
def start(third_game):
    matches = []

    def start(runner=at_once, **options):
        header = {"game": third_game.name, "players": ["Ada", "Bo"], **options}
        matches.append(WhichHandMatch.start(header, runner, Random(1)))
        return matches[-1]

    yield start
    for match in matches:
        match.close()


@pytest.fixture
def guessed(start):
    match = start()
    submit(match, HIDER, (hide("left"), READY))
    submit(match, GUESSER, (guess("left"),))
    return match


def test_each_update_has_the_view_before_the_view_after_and_the_events(start):
    match = start()
    first, updates = match.view(TABLE), watching(match, TABLE)
    submit(match, HIDER, (hide("left"), READY))
    match.observe("right")
    assert [update.events for update in updates] == [(), ("missed",)]
    assert [update.before for update in updates] == [first, updates[0].after]
    assert updates[-1].after == match.view(TABLE)
    assert json.loads(json.dumps(asdict(match.view(HIDER))))["game"]["found"] == [False]


def test_secret_steps_and_their_undoing_show_nowhere_else_not_even_in_a_version(start):
    seen = []
    for secret in ([(hide("left"),)], [(hide("left"),), (hide("right"),), Undo(), Redo()]):
        match = start()
        seen.append([watching(match, seat) for seat in (TABLE, GUESSER)])
        for move in (*secret, (READY,)):
            submit(match, HIDER, move)
    assert seen[0] == seen[1]
    assert [len(updates) for updates in seen[0]] == [1, 1]


def test_a_move_that_is_sent_twice_is_made_once_even_if_it_changes_no_view(start):
    match = start()
    submit(match, HIDER, (hide("left"),))
    version = match.view(HIDER).version
    match.submit(HIDER, (hide("left"),), version)
    written = match.path.read_bytes()
    with pytest.raises(Stale):
        match.submit(HIDER, (hide("left"),), version)
    assert match.path.read_bytes() == written


def test_a_refused_move_changes_no_view(start):
    match = start()
    before = [match.view(seat) for seat in match.seats]
    for seat, move in (
        (GUESSER, (hide("left"),)),
        (HIDER, (READY,)),
        (HIDER, Undo()),
        (HIDER, Redo()),
        (TABLE, Agree()),
    ):
        with pytest.raises(Illegal):
            submit(match, seat, move)
    with pytest.raises(Stale):
        match.submit("stranger", Undo(), 1)
    assert [match.view(seat) for seat in match.seats] == before


def test_a_late_reading_is_dropped(start):
    match = start()
    version = match.view(TABLE).version
    submit(match, HIDER, (hide("left"), READY))
    match.observe("left", version)
    assert match.view(TABLE).game.found == ()
    match.observe("left", match.view(TABLE).version)
    assert match.view(TABLE).game.found == (True,)


def test_an_undo_waits_for_consent_and_nobody_plays_meanwhile(guessed):
    submit(guessed, HIDER, Undo())
    assert {guessed.view(seat).consent.waiting for seat in guessed.seats} == {(GUESSER,)}
    for seat, move in ((HIDER, Agree()), (TABLE, Decline()), (HIDER, (hide("left"),))):
        with pytest.raises(Illegal):
            submit(guessed, seat, move)
    assert guessed.view(TABLE).game.found == (True,)
    submit(guessed, GUESSER, Agree())
    assert (guessed.view(TABLE).game.found, guessed.view(TABLE).consent) == ((), None)


@pytest.mark.parametrize("seat", [HIDER, GUESSER])
def test_either_side_can_decline(guessed, seat):
    submit(guessed, HIDER, Undo())
    submit(guessed, seat, Decline())
    assert (guessed.view(TABLE).game.found, guessed.view(TABLE).consent) == ((True,), None)


def test_consent_that_cannot_be_saved_can_be_given_again(guessed):
    submit(guessed, HIDER, Undo())
    with pytest.raises(NotSaved), room_for(0):
        submit(guessed, GUESSER, Agree())
    submit(guessed, GUESSER, Agree())
    assert guessed.view(TABLE).game.found == ()


def test_a_bot_plays_a_whole_game_and_goes_on_after_a_restart(start):
    match = start(Later(), computer=True)
    submit(match, HIDER, (hide("left"), READY))
    match.close()
    match = WhichHandMatch.resume(match.path, at_once)
    submit(match, HIDER, (hide("right"), READY))
    match.close()
    assert len(match.view(TABLE).game.found) == 2


@pytest.mark.parametrize("overtake", [lambda match: submit(match, HIDER, Undo()), WhichHandMatch.close])
def test_a_late_result_is_dropped(start, overtake):
    match = start(later := Later(), computer=True)
    submit(match, HIDER, (hide("left"), READY))
    overtake(match)
    written = match.path.read_bytes()
    assert len(later) == 1
    later.finish()
    assert (match.path.read_bytes(), match.view(TABLE).game.trouble) == (written, "")


def test_a_fault_in_a_job_is_told_without_its_text_and_play_goes_on(start, monkeypatch, caplog):
    secret = "the coin is in the left hand"

    def fail(_seed):
        raise ValueError(secret)

    monkeypatch.setattr(which_hand, "think", fail)
    match = start(computer=True)
    submit(match, HIDER, (hide("left"), READY))
    assert "fault of its own" in str(match.view(TABLE).game.trouble)
    assert "ValueError" in caplog.text and secret not in caplog.text
    submit(match, GUESSER, (guess("left"),))
    assert match.view(TABLE).game.found == (True,)


def test_a_result_that_cannot_be_saved_is_told(start):
    match = start(later := Later(), computer=True)
    submit(match, HIDER, (hide("left"), READY))
    with room_for(0):
        later.finish()
    assert "disk is full" in str(match.view(TABLE).game.trouble)


def test_updates_keep_their_order_when_a_watcher_moves(start):
    match = start()
    match.watch(GUESSER, lambda update: update.after.game.ready and submit(match, GUESSER, (guess("left"),)))
    updates = watching(match, GUESSER)
    submit(match, HIDER, (hide("left"), READY))
    assert [update.after.version for update in updates] == [2, 3]


def test_a_watcher_s_fault_does_not_stop_the_bot(start):
    match = start(computer=True)
    stop = match.watch(TABLE, lambda _update: (stop(), 1 / 0))
    with pytest.raises(ZeroDivisionError):
        submit(match, HIDER, (hide("left"), READY))
    assert len(match.view(TABLE).game.found) == 1


def test_a_draft_is_its_seats_alone_and_is_neither_recorded_nor_kept_past_its_view(start):
    match = start()
    written, others = match.path.read_bytes(), [watching(match, seat) for seat in (TABLE, GUESSER)]
    submit(match, HIDER, Choose("left"))
    assert (match.view(HIDER).draft, match.path.read_bytes(), others) == ("left", written, [[], []])
    submit(match, HIDER, Choose("hide"))
    assert (match.view(HIDER).draft, match.view(TABLE).game.ready) == (None, True)


def test_only_a_choice_that_is_on_offer_can_be_chosen(start):
    match = start()
    submit(match, HIDER, (hide("left"), READY))
    submit(match, GUESSER, Choose("left"))
    for seat, key in ((HIDER, "hide"), (GUESSER, "right"), (GUESSER, "unknown")):  # the question covers "right"
        with pytest.raises(Illegal):
            submit(match, seat, Choose(key))


def test_a_choice_that_means_something_else_by_now_is_stale_whatever_it_rests_on(start, monkeypatch):
    monkeypatch.setattr(WhichHandMatch, "_rests_on", lambda *_all: None)
    match = start()
    submit(match, HIDER, Choose("left"))
    version = match.view(HIDER).version
    submit(match, HIDER, Choose("right"))
    with pytest.raises(Stale):
        match.submit(HIDER, Choose("hide"), version)
    assert not match.view(TABLE).game.ready


def test_what_has_changed_and_changed_back_is_stale(guessed):
    submit(guessed, HIDER, Undo())
    version = guessed.view(GUESSER).version
    submit(guessed, HIDER, Decline())
    submit(guessed, HIDER, Undo())
    with pytest.raises(Stale):
        guessed.submit(GUESSER, Agree(), version)


def test_a_draft_does_not_interrupt_a_job(start):
    match = start(later := Later(), computer=True)
    submit(match, HIDER, (hide("left"), READY))
    submit(match, GUESSER, Choose("left"))
    assert len(later) == 1
    later.finish()
    assert len(match.view(TABLE).game.found) == 1
