"""How a finished chase went: each round's danger and distance, and the feats that its record bears out."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from companion.core.messages import Words, _, ngettext
from companion.games.fuga.rules.events import Answer
from companion.games.fuga.rules.naming import SIDE_NAMES, pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, SECRET_ACTIONS, Action, Pawn, Side
from companion.games.fuga.rules.playback import calls, closest_call, moments
from companion.games.fuga.rules.stand_ins import player_name
from companion.games.fuga.rules.view import PoliceView


class Round(NamedTuple):
    """As it ended, before the next one's drop in danger. The first is the start of the game."""

    danger: int
    roads: int | None  # from the police to the nearer criminal, if the app kept the police on a map
    sighted: bool = False
    found: bool = False
    hits: int = 0


class Feat(NamedTuple):
    title: Words
    pawn: Pawn | None  # None for police whom the app did not keep
    why: Words


def team(view: PoliceView, side: Side) -> tuple[Words, ...]:
    """Who played a side, as the history lists them."""
    if side in view.setup.computer and len(view.setup.computer) == 1:
        return (_("Computer"),)
    return tuple(player_name(each.name) for each in view.setup.players if each.side is side) or (SIDE_NAMES[side],)


def rounds(view: PoliceView) -> list[Round]:
    """The free track has none."""
    if view.options.free:
        return []

    def nearest(pawns: Mapping[Pawn, str]) -> int | None:
        return min((call.roads for call in calls(view, 0, pawns, CRIMINALS)), default=None) if view.network else None

    danger = view.options.danger
    told = [Round(danger, nearest(view.setup.start))]
    for _number, group in groupby(moments(view), lambda moment: moment.event.round):
        played = list(group)
        events = [moment.event for moment in played]
        drops = [event for event in events if event.danger is not None]
        told.append(
            Round(
                danger - sum(not event.new_round for event in drops),
                nearest(played[-1].pawns),
                any(event.do in SECRET_ACTIONS and event.places for event in events),
                any(event.answer is Answer.FOUND for event in events),
                sum(event.hits for event in events),
            )
        )
        danger -= len(drops)
    if len(told) == view.round:  # the danger ran out as this round began
        told.append(Round(danger, told[-1].roads))
    return told


def feats(view: PoliceView) -> list[Feat]:
    return list(filter(None, (_escape(view), _shadow(view), _sleuth(view), _blow(view))))[:3]


def _escape(view: PoliceView) -> Feat | None:
    if (call := closest_call(view)) is None:
        return None
    why = ngettext(
        "{officer} was {count} road away in round {round}",
        "{officer} was {count} roads away in round {round}",
        call.roads,
    )
    why = why if call.roads else _("{officer} was in the same place in round {round}")
    told = why.format(officer=pawn_name(call.officer), count=call.roads, round=call.round)
    return Feat(_("The closest escape"), call.criminal, told)


def _shadow(view: PoliceView) -> Feat | None:
    runs, longest, who = Counter[Pawn | None](), 1, None
    for event, _pawns, hidden in moments(view):
        runs = Counter({pawn: runs[pawn] + (event.pawn is pawn and event.do in SECRET_ACTIONS) for pawn in hidden})
        if runs[event.pawn] > longest:
            longest, who = runs[event.pawn], event.pawn
    why = _("{count} secret moves in a row").format(count=longest)
    return Feat(_("Longest in the shadows"), who, why) if who else None


def _sleuth(view: PoliceView) -> Feat | None:
    finds = Counter(event.pawn for event in view.history if event.answer in (Answer.TRACE, Answer.FOUND))
    for pawn, count in finds.most_common(1):
        why = ngettext("{count} search that found something", "{count} searches that found something", count)
        return Feat(_("The keenest nose"), pawn, why.format(count=count))
    return None


def _blow(view: PoliceView) -> Feat | None:
    fights = (event for event in view.history if event.do is Action.FIGHT and event.hits)
    if (best := max(fights, key=lambda event: event.hits, default=None)) is None:
        return None
    why = ngettext("{count} hit in round {round}", "{count} hits in round {round}", best.hits)
    return Feat(_("The hardest blow"), best.pawn, why.format(count=best.hits, round=best.round))
