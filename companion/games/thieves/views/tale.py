"""How a finished game went: the scores round by round, and the feats that its record bears out."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from companion.core.messages import _, ngettext
from companion.games.thieves.rules import words
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.stages import Depth
from companion.games.thieves.rules.state import Secret, State, Turn
from companion.games.thieves.views.view import Feat, FeatKind, Tale
from companion.records.timeline import Checkpoint

Scores = tuple[tuple[int, ...], ...]
_MOST_FEATS = 3
_CLOSE, _FAR_BEHIND = 2, 3  # points


@lru_cache(maxsize=1)
def tale(now: Checkpoint[State]) -> Tale:
    last = now.state
    if not last.over:
        return Tale()
    states = [moment.state for moment in now.chain()]
    scores, turns = _scores(states), list(_turns(states))
    feats = (
        _haul(turns) or _best_round(last, scores),
        _drop(turns),
        _comeback(last, scores),
        _alarm(turns),
        _photo_finish(last),
        _rubies(last),
        _clean_hands(last),
    )
    return Tale(scores, tuple(filter(None, feats))[:_MOST_FEATS])


def _scores(states: Sequence[State]) -> Scores:
    last = states[-1]
    if last.depth in (Depth.CARDS, Depth.SCORE) or not last.round:
        return ()
    if last.depth is Depth.FOLLOWED:
        starts = [
            tuple(each.before[name, "black"].points - each.before[name, "white"].points for name in last.setup.names)
            for each in last.rounds
        ]
    else:
        # As the first card of a round is played, since the round before may be corrected until then.
        between = (state for state in states if not (state.over or any(player.card for player in state.players)))
        by_round = {state.round: state for state in between}
        starts = [_scores_in(state) for number, state in by_round.items() if 0 < number <= last.round]
    return (*starts, _scores_in(last))


def _scores_in(state: State) -> tuple[int, ...]:
    return tuple(player.score for player in state.players)


def _turns(states: Sequence[State]) -> Iterator[tuple[int, Turn]]:
    """Each finished turn with its round, without the set-up."""
    for before, after in pairwise(states):
        if after.turn and after.turn.role and not after.drawer_open and after.turn is not before.turn:
            yield before.round, after.turn


def _best(kind: FeatKind, deeds: Iterator[tuple[Gems, int, int]]) -> Feat | None:
    """Of some gems with their seat and round, the most valuable, and of equals the first."""
    gems, seat, round_ = max(deeds, key=lambda deed: deed[0].points, default=(Gems(), 0, 0))
    why = _("{gems} in round {round}").format(gems=words.gems_text(gems), round=round_)
    return Feat(kind, (seat,), why) if gems else None


def _haul(turns: Sequence[tuple[int, Turn]]) -> Feat | None:
    """A Smuggler's goes on the red cushion, and so is not theirs."""
    own = ((turn.haul, turn.seat, round_) for round_, turn in turns if turn.role is not Role.SMUGGLER)
    return _best(FeatKind.HAUL, own)


def _drop(turns: Sequence[tuple[int, Turn]]) -> Feat | None:
    drops = ((turn.secret_gems if turn.secret is Secret.FELL else turn.fell, turn.seat, at) for at, turn in turns)
    return _best(FeatKind.DROP, drops)


def _alarm(turns: Sequence[tuple[int, Turn]]) -> Feat | None:
    return _best(FeatKind.ALARM, ((turn.fell, turn.paid, round_) for round_, turn in turns if turn.paid is not None))


def _best_round(last: State, scores: Scores) -> Feat | None:
    gains = [
        (after[seat] - before[seat], seat, number)
        for number, (before, after) in enumerate(pairwise(scores), 1)
        for seat in last.seats
    ]
    gain, seat, round_ = max(gains, key=lambda each: each[0], default=(0, 0, 0))
    why = ngettext("{count} point in round {round}", "{count} points in round {round}", gain)
    return Feat(FeatKind.ROUND, (seat,), why.format(count=gain, round=round_)) if gain > 0 else None


def _comeback(last: State, scores: Scores) -> Feat | None:
    gaps = [
        (max(each[other] for other in last.seats) - each[seat], number, seat)
        for number, each in enumerate(scores[1:], 1)
        for seat in last.winners
    ]
    gap, round_, seat = max(gaps, default=(0, 0, 0))
    why = _("{count} points behind after round {round}").format(count=gap, round=round_)
    return Feat(FeatKind.COMEBACK, (seat,), why) if gap >= _FAR_BEHIND else None


def _photo_finish(last: State) -> Feat | None:
    best, second = sorted((last.players[seat].score for seat in last.seats), reverse=True)[:2]
    why = ngettext("Won by {count} point", "Won by {count} points", best - second).format(count=best - second)
    return Feat(FeatKind.ESCAPE, tuple(last.winners), why) if 0 < best - second <= _CLOSE else None


def _rubies(last: State) -> Feat | None:
    most = max(last.players[seat].black.ruby for seat in last.seats)
    seats = tuple(seat for seat in last.seats if last.players[seat].black.ruby == most)
    return Feat(FeatKind.RUBIES, seats, words.gems_text(Gems(ruby=most))) if _stand_out(last, seats) else None


def _clean_hands(last: State) -> Feat | None:
    seats = tuple(seat for seat in last.seats if not last.players[seat].white)
    return Feat(FeatKind.CLEAN, seats, _("No fakes left")) if _stand_out(last, seats) else None


def _stand_out(last: State, seats: Sequence[int]) -> bool:
    return 0 < len(seats) < min(3, len(last.seats))
