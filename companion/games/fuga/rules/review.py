"""A finished game: the true routes, a summary of each round, how close the police came, and the achievements."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from companion.core.errors import Illegal
from companion.core.messages import Words, _, joined, ngettext
from companion.games.fuga.rules.naming import COLOUR_NAMES, SIDE_NAMES, STRENGTH_NAMES, pawn_name, player_name
from companion.games.fuga.rules.pieces import POLICE, SECRET_ACTIONS, Action, Answer, Event, FreeAction, Pawn, Side
from companion.games.fuga.rules.view import PoliceView

_JOURNEYS = (*SECRET_ACTIONS, Action.MOVE, FreeAction.CORRECT)


class Leg(NamedTuple):
    """One pawn's journey, with everybody's places once it is made."""

    round: int
    pawn: Pawn
    places: tuple[str, ...]
    secret: bool
    sightings: tuple[str, ...]
    pawns: Mapping[Pawn, str]


def legs_of(view: PoliceView) -> list[Leg]:
    """Every pawn's true journeys, in order."""
    if not view.over:
        raise Illegal(_("The criminals' route stays secret until the game is over."))
    secret_routes = iter(view.secret_routes)
    pawns = view.setup.start
    legs: list[Leg] = []
    for event in view.history:
        secret = event.do in SECRET_ACTIONS
        if event.do is FreeAction.SIGHTING:
            index = max(index for index, leg in enumerate(legs) if leg.pawn is event.pawn)
            sightings = legs[index].sightings + event.places
            legs[index] = legs[index]._replace(places=next(secret_routes), sightings=sightings)
        elif event.pawn and event.do in _JOURNEYS:
            path = next(secret_routes) if secret else (pawns[event.pawn], str(event.place))
            pawns = {**pawns, event.pawn: path[-1]}
            places = path if secret else view.route_between(*path)
            legs.append(Leg(event.round, event.pawn, places, secret, event.places, pawns))
    return legs


def numbered_legs(view: PoliceView) -> list[tuple[int, Leg]]:
    """The criminals' true journeys, each with its round, or on the free track with its number."""
    legs = [leg for leg in legs_of(view) if leg.pawn.side is Side.CRIMINALS]
    return [(number if view.options.free else leg.round, leg) for number, leg in enumerate(legs, 1)]


class Position(NamedTuple):
    """Where everybody truly stood after an event."""

    event: Event
    pawns: Mapping[Pawn, str]
    hidden: list[Pawn]


def positions(view: PoliceView) -> Iterator[Position]:
    legs, pawns, hidden = iter(legs_of(view)), view.setup.start, list[Pawn]()
    for event in view.history:
        pawns = next(legs).pawns if event.do in _JOURNEYS else pawns
        hidden = event.hidden if event.trails else hidden
        yield Position(event, pawns, hidden)


class CloseCall(NamedTuple):
    roads: int
    round: int
    officer: Pawn
    criminal: Pawn
    place: str  # the criminal's


def closest_call(view: PoliceView) -> CloseCall | None:
    """The nearest that police stood to a hidden criminal at the end of their phase; of equals, the latest."""
    calls = []
    for event, pawns, hidden in positions(view) if view.options.tracked else ():
        for criminal, place in ((each, pawns[each]) for each in hidden if event.new_round):
            roads = view.network.distances(place) if view.network else {place: 0}
            near = (officer for officer in POLICE if pawns[officer] in roads)
            calls += [CloseCall(roads[pawns[officer]], event.round, officer, criminal, place) for officer in near]
    return min(calls, key=lambda call: (call.roads, -call.round), default=None)


def closing_notes(view: PoliceView) -> Words:
    """The closest call and the secret roads, in words."""
    found: list[Words] = []
    if call := closest_call(view):
        words = ngettext(
            "Closest call: in round {round}, {officer} stood {count} road from {criminal}, who was hiding in {place}.",
            "Closest call: in round {round}, {officer} stood {count} roads from {criminal}, who was hiding in {place}.",
            call.roads,
        )
        if not call.roads:
            words = _("Closest call: in round {round}, {officer} stood in {place}, where {criminal} was hiding.")
        officer, criminal = pawn_name(call.officer), pawn_name(call.criminal)
        found.append(words.format(round=call.round, officer=officer, criminal=criminal, place=call.place))
    for start, end, colour in view.secret_roads:
        words = _("The criminals took a road that the map lacks: {start} – {end} ({colour}).")
        found.append(words.format(start=start, end=end, colour=COLOUR_NAMES[colour]))
    return joined(found)


class RoundSummary(NamedTuple):
    """A round as it ended, before the next one's drop in danger. The first is the start of the game."""

    danger: int
    sign: str = ""  # the most that happened: "sighted", "found" or "wounded"


class Achievement(NamedTuple):
    title: Words
    pawn: Pawn
    why: Words


def team(view: PoliceView, side: Side) -> tuple[Words, ...]:
    """Who played a side, as the history lists them."""
    if strength := view.setup.computer.get(side):  # so that the standings count each side and strength apart
        words = _("Computer ({side}, {strength})")
        return (words.format(side=SIDE_NAMES[side], strength=STRENGTH_NAMES[strength]),)
    return tuple(player_name(each.name) for each in view.setup.players if each.side is side) or (SIDE_NAMES[side],)


def rounds(view: PoliceView) -> list[RoundSummary]:
    """The free track has none."""
    if view.options.free:
        return []
    danger = view.options.danger
    found = [RoundSummary(danger)]
    for _round, group in groupby(view.history, lambda event: event.round):
        events = list(group)
        for event in events:
            shown = danger = event.counters.danger if event.counters else danger
            danger -= event.danger is not None
            shown = shown if event.new_round else danger
        sighted, caught = any(event.sighted for event in events), any(event.answer is Answer.FOUND for event in events)
        sign = "wounded" if any(event.hits for event in events) else "found" if caught else "sighted" * sighted
        found.append(RoundSummary(shown, sign))
    if len(found) == view.round:  # the danger ran out as this round began
        found.append(RoundSummary(danger))
    return found


def tally(view: PoliceView) -> list[tuple[Words, int]]:
    """How often each thing happened."""
    events = list(view.history)
    return [
        (_("Secret moves"), sum(event.do in SECRET_ACTIONS for event in events)),
        (_("Sightings"), sum(len(event.sighted) for event in events)),
        (_("Investigations"), sum(event.answer is not None for event in events)),
        (_("Traces"), sum(event.answer is Answer.TRACE for event in events)),
        (_("Finds"), sum(event.answer is Answer.FOUND for event in events)),
        (_("Wounds"), sum(view.wounds.values())),
    ]


def achievements(view: PoliceView) -> list[Achievement]:
    """Each is one pawn's, and tells no secret."""
    found = []
    acts = [(event.pawn, event) for event in view.history if event.pawn]
    runs, longest, who = Counter[Pawn](), 1, None
    for pawn, event in acts:
        if event.do in SECRET_ACTIONS:
            runs[pawn] = 1 + runs[pawn] * (event.do is Action.SNEAK)
            if runs[pawn] > longest:
                longest, who = runs[pawn], pawn
    if who:
        why = _("{count} secret moves in a row").format(count=longest)
        found.append(Achievement(_("Longest in the shadows"), who, why))
    finds = Counter(pawn for pawn, event in acts if event.answer in (Answer.TRACE, Answer.FOUND))
    for pawn, count in finds.most_common(1):
        why = ngettext("{count} search that found something", "{count} searches that found something", count)
        found.append(Achievement(_("The keenest nose"), pawn, why))
    best = max(view.history, key=lambda event: event.hits, default=None)
    if best and best.pawn and best.hits:
        why = ngettext("{count} hit in round {round}", "{count} hits in round {round}", best.hits)
        found.append(Achievement(_("The hardest blow"), best.pawn, why.format(round=best.round)))
    return found
