"""Lines that use nobody's action: "?" marks, corrections, giving up, and the note that an answer was taken back."""

from collections.abc import Callable
from dataclasses import replace

from companion.core import fields
from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import _
from companion.games.fuga.rules import places
from companion.games.fuga.rules.events import Event
from companion.games.fuga.rules.mapfile import read_road
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, PAWNS, POLICE, Aside, Disclosure, Side
from companion.games.fuga.rules.spelling import public_place, with_name
from companion.games.fuga.rules.state import State

MAX_ADDED_ROADS = 100


def apply(state: State, do: Aside, line: Line) -> tuple[State, Event]:
    if state.over:
        raise Illegal(_("The game is over."))
    act, known = _ASIDES[do]
    fields.only(line, dict.fromkeys(("do", "by", *(field.rstrip("?") for field in known))))
    for field in known:
        if not field.endswith("?"):
            fields.required(line, field)
    return act(state, Event(state.round, do, by=fields.choice(line.get("by", Side.POLICE), "by", Side)), line)


def _mark(state: State, event: Event, line: Line) -> tuple[State, Event]:
    named = set()
    for value in fields.sequence(line["places"], "places", places.MAX_PLACES):
        state, place = public_place(state, value, "places")
        named.add(place)
    criminals = (fields.choice(line["pawn"], "pawn", CRIMINALS),) if "pawn" in line else ()
    return state, event._replace(places=tuple(sorted(named)), criminals=criminals)


def _correct(state: State, event: Event, line: Line) -> tuple[State, Event]:
    pawn = fields.choice(line["pawn"], "pawn", POLICE)
    if not state.options.tracked:
        raise Illegal(_("In this game the police’s pawns are only on your board."))
    state, place = public_place(state, line["to"], "to")
    if place == state.visible[pawn]:
        raise Illegal(_("{pawn} is already in {place}.").format(pawn=pawn_name(pawn), place=place))
    event = event._replace(pawn=pawn, origin=state.visible[pawn], place=place)
    return replace(state, visible={**state.visible, pawn: place}), event


def _add_road(state: State, event: Event, line: Line) -> tuple[State, Event]:
    if not state.network or not state.setup.network:
        raise Illegal(_("This game has no map, and so no roads."))
    road = read_road(line["road"], state.names)
    if state.network.has_road(road):
        raise Illegal(_("That road is on the map already."))
    if len(state.network.city.roads) - len(state.setup.network.city.roads) >= MAX_ADDED_ROADS:
        raise Illegal(_("At most {most} roads can be added during a game.").format(most=MAX_ADDED_ROADS))
    return replace(state, network=state.network.with_road(road)), event._replace(road=road)


def _add_place(state: State, event: Event, line: Line) -> tuple[State, Event]:
    if state.network or state.setup.layout:
        raise Illegal(_("Places can only be added to a game with no map."))
    name = fields.name(line["name"], "name")
    if places.key(name) in state.names:
        raise Illegal(_("{place} is on the list already.").format(place=state.names[places.key(name)]))
    return with_name(state, name), event._replace(place=name)


def _taken_back(state: State, event: Event, line: Line) -> tuple[State, Event]:
    pawn = fields.choice(line["pawn"], "pawn", PAWNS) if "pawn" in line else None
    return state, event._replace(pawn=pawn, taken_back=fields.choice(line["what"], "what", Disclosure))


def _end(state: State, event: Event, line: Line) -> tuple[State, Event]:
    if (event.do is Aside.FINISH) != state.options.free:
        raise Illegal(_("A game of Fuga can be conceded, and the free track can be finished."))
    winner = None if state.options.free else next(side for side in Side if side is not event.by)
    return replace(state, winner=winner, ended=winner is None), event._replace(winner=winner)


# What plays each, and its fields: those that end in "?" may be left out.
_ASIDES: dict[Aside, tuple[Callable[[State, Event, Line], tuple[State, Event]], tuple[str, ...]]] = {
    Aside.MARK: (_mark, ("places", "pawn?")),
    Aside.UNMARK: (_mark, ("places", "pawn?")),
    Aside.CORRECT: (_correct, ("pawn", "to")),
    Aside.ADD_ROAD: (_add_road, ("road",)),
    Aside.ADD_PLACE: (_add_place, ("name",)),
    Aside.TAKEN_BACK: (_taken_back, ("what", "pawn?")),
    Aside.CONCEDE: (_end, ("by",)),
    Aside.FINISH: (_end, ()),
}
