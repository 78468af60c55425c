"""What decided a finished game against the computer: where a trail was lost or picked up, and the better move."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from companion.core.messages import Words, _, joined
from companion.games.fuga.deduction import possible
from companion.games.fuga.rules import legal
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, POLICE, Action, Answer, Event, Pawn, Side
from companion.games.fuga.rules.review import legs_of, positions
from companion.games.fuga.rules.view import Chain, PoliceView


class TurningPoint(NamedTuple):
    """It is shown on the board as it stood when the police's phase of that round began."""

    round: int
    criminal: Pawn
    suspected: list[str]  # the places that the police could not rule out
    better: tuple[str, ...]  # the route of the move that would have changed it, if there was one
    words: Words


class _Hunt(NamedTuple):
    """One police phase, for one hidden criminal."""

    round: int
    pawns: Mapping[Pawn, str]
    suspected: list[str]
    found: bool


def turning_points(view: PoliceView) -> list[TurningPoint]:
    """At most one for each criminal, in the order of play, for the side that a person played."""
    explain = _lost if Side.CRIMINALS in view.setup.computer else _picked_up
    points = (explain(view, criminal, [*_hunts(view, criminal)]) for criminal in CRIMINALS if view.setup.computer)
    return sorted(filter(None, points), key=lambda point: point.round)


def _hunts(view: PoliceView, criminal: Pawn) -> Iterator[_Hunt]:
    finds = {event.round for event in view.history if event.answer is Answer.FOUND and criminal in event.criminals}
    history: Chain[Event] = Chain()
    done = 0
    for before, (event, _pawns, _hidden) in pairwise(positions(view)):
        history = history.then(before.event)
        if event.pawn in POLICE and isinstance(event.do, Action) and event.round > done:
            done = event.round
            if criminal in before.hidden:
                suspected = possible(replace(view, history=history, hidden=(criminal,)))[criminal]
                yield _Hunt(done, before.pawns, suspected, done in finds)


def _in_reach(view: PoliceView, hunt: _Hunt, place: str) -> list[Pawn]:
    near = {place, *legal.within_one_move(view, place)}
    return [officer for officer in POLICE if hunt.pawns[officer] in near]


def _lost(view: PoliceView, criminal: Pawn, hunts: list[_Hunt]) -> TurningPoint | None:
    """Of the phases after the last find, the one with the fewest places to search and an officer in reach."""
    cold = [hunt for hunt in hunts if hunt.round > max((each.round for each in hunts if each.found), default=0)]
    missed = cold or [hunt for hunt in hunts if not hunt.found]
    if not missed:
        return None
    hunt = min(missed, key=lambda each: (not _in_reach(view, each, each.pawns[criminal]), len(each.suspected)))
    place = hunt.pawns[criminal]
    lost = _("The trail of {criminal} was lost in round {round}. Places left to search: {count}.")
    lost = lost.format(criminal=pawn_name(criminal), round=hunt.round, count=len(hunt.suspected))
    officer = next(iter(_in_reach(view, hunt, place)), None)
    better: tuple[str, ...] = ()
    if officer is None:
        advice = _("No police stood within a move of {place}: spreading out would have covered it.")
    else:
        better = () if hunt.pawns[officer] == place else view.route_between(hunt.pawns[officer], place)
        advice = _("{officer} would have kept it by investigating {place}.")
    words = joined([lost, advice.format(officer=pawn_name(officer or criminal), place=place)])
    return TurningPoint(hunt.round, criminal, hunt.suspected, better, words)


def _picked_up(view: PoliceView, criminal: Pawn, hunts: list[_Hunt]) -> TurningPoint | None:
    """The last find, and the hiding place that the fewest police could have reached."""
    if (hunt := next((each for each in reversed(hunts) if each.found), None)) is None:
        return None
    *_earlier, leg = (leg for leg in legs_of(view) if (leg.round, leg.pawn) == (hunt.round, criminal))
    start, place = leg.places[0], leg.places[-1]
    hunters = {end: len(_in_reach(view, hunt, end)) for end in (place, *legal.within_one_move(view, start))}
    safest = min(hunters, key=hunters.__getitem__)
    words = _("The police picked up the trail of {criminal} in round {round}. Police in reach of {place}: {count}.")
    words = words.format(criminal=pawn_name(criminal), round=hunt.round, place=place, count=hunters[place])
    better: tuple[str, ...] = ()
    if safest == place:
        advice = _("No other place was safer by then.")
    else:
        better = view.route_between(start, safest)
        advice = _("{other} was safer, with {fewer}.").format(other=safest, fewer=hunters[safest])
    return TurningPoint(hunt.round, criminal, hunt.suspected, better, joined([words, advice]))
