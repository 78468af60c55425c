"""Plays one line: the pawns' actions, the order of turns, danger, winning, and the lines that use no action."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.core import fields
from companion.core.errors import Illegal, Malformed
from companion.core.fields import Line
from companion.core.messages import _
from companion.games.fuga.rules import legal, pieces, places
from companion.games.fuga.rules.citymap import Network, known_place, read_place, read_road
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.options import MAX_DANGER, DangerDrop, Wounds
from companion.games.fuga.rules.pieces import CRIMINALS, PAWNS, Action, Answer, Event, FreeAction, Pawn, Side
from companion.games.fuga.rules.secret import Shadows
from companion.games.fuga.rules.state import State, criminals_view, police_view

MAX_ADDED_ROADS = 100

_WORDS: tuple[Action | FreeAction, ...] = (*Action, *FreeAction)
_NO_ROUTE = _("That is not a route: keep to roads of one colour, within its reach, and visit no place twice.")
_FIELDS: dict[Action, tuple[str, ...]] = {
    Action.MOVE: ("pawn", "to", "via"),
    **dict.fromkeys(pieces.SECRET_ACTIONS, ("pawn", "to", "via", "roads")),
    **dict.fromkeys((Action.INVESTIGATE, Action.PASS, Action.APPEAR), ("pawn",)),
    Action.FIGHT: ("pawn", "target", "hits"),
    Action.END_PHASE: (),
}
_UNTRACKED_FIELDS = _FIELDS | {
    **dict.fromkeys(pieces.SECRET_ACTIONS, ("pawn", "to", "seen", "roads")),
    Action.INVESTIGATE: ("place",),
    Action.FIGHT: ("target", "hits"),
}


def apply(state: State, line: Line) -> State:
    do = fields.choice(fields.required(line, "do"), "do", _WORDS)
    after, event = _apply_action(state, do, line) if isinstance(do, Action) else _apply_free_action(state, do, line)
    return replace(after, history=after.history.then(event))


def _apply_action(state: State, do: Action, line: Line) -> tuple[State, Event]:
    known = (_FIELDS if state.options.tracked else _UNTRACKED_FIELDS)[do]
    fields.only(line, ("do", *known))
    pawn = fields.choice(fields.required(line, "pawn"), "pawn", PAWNS) if "pawn" in known else None
    if reason := legal.obstacle(police_view(state), pawn, do):
        raise Illegal(reason)
    after, event = state, Event(state.round, do, pawn)
    if do in _ACTIONS:
        after, event = _ACTIONS[do](state, event, line)
    if not (after.winner or state.options.free):
        after = _count_action(after, pawn, do)
    dropped = after.danger if after.danger < state.danger else None
    return after, event._replace(new_round=after.round > state.round, danger=dropped, winner=after.winner)


def _put(state: State, event: Event, line: Line) -> tuple[State, Event]:
    """Puts the event's visible pawn in another place, however far."""
    assert event.pawn
    origin = state.visible[event.pawn]
    state, place = _public_place(state, fields.required(line, "to"), "to")
    if place == origin:
        raise Illegal(_("{pawn} is already in {place}.").format(pawn=pawn_name(event.pawn), place=place))
    return replace(state, visible={**state.visible, event.pawn: place}), event._replace(origin=origin, place=place)


def _move(state: State, event: Event, line: Line) -> tuple[State, Event]:
    state, event = _put(state, event, line)
    assert event.pawn and event.origin and event.place
    network = None if state.options.free else state.network
    if network and event.place not in network.routes_from(event.origin):
        raise Illegal(legal.too_far(event.pawn, event.origin, event.place))
    if line.get("via"):
        _read_route(state, network, event.origin, line)
    return state, event


def _go_in_secret(state: State, event: Event, line: Line) -> tuple[State, Event]:
    pawn = event.pawn
    assert pawn
    state, declared = _read_declared(_with_secret_roads(state, line["roads"]) if line.get("roads") else state, line)
    view, origin = criminals_view(state), state.place_of(pawn)
    if state.options.tracked:
        route = _read_route(state, view.network, origin, line)
    else:
        route = view.route_past(origin, _secret_place(state, fields.required(line, "to")), declared) or ()
    if not route:
        raise Illegal(_NO_ROUTE)
    if route[-1] in view.barred(pawn):
        raise Illegal(
            _("In this game a criminal goes back to a card of their own trail only if there is no other move.")
        )
    shadows, event = view.secret_step(pawn, route, declared)
    visible = {other: place for other, place in state.visible.items() if other is not pawn}
    return replace(_with_route(state, pawn, route), visible=visible, shadows=shadows), event


def _with_route(state: State, pawn: Pawn, route: tuple[str, ...]) -> State:
    return replace(state, secret_routes=state.secret_routes.then(route), last_routes={**state.last_routes, pawn: route})


def _read_route(state: State, network: Network | None, origin: str, line: Line) -> tuple[str, ...]:
    """Every illegal route is refused in the same words, since the fault could tell where the pawn is."""
    via = [] if line.get("via") is None else line["via"]
    if not isinstance(via, list | tuple):
        raise Malformed(_("“via” must be a list of places."))
    end = fields.required(line, "to")
    if len(via) < state.options.longest_route:
        route = (origin, *(_secret_place(state, place) for place in (*via, end)))
        if network.is_route(route) if network else len(set(map(places.key, route))) == len(route):
            return route
    raise Illegal(_NO_ROUTE)


def _with_secret_roads(state: State, value: object) -> State:
    rows = fields.sequence(value, "roads", MAX_ADDED_ROADS - len(state.secret_roads))
    if not state.network:
        raise Illegal(_("This game has no map, and so no roads."))
    try:
        state = replace(state, secret_roads=(*state.secret_roads, *(read_road(row, state.names) for row in rows)))
        assert criminals_view(state).network  # which refuses a map that has become too dense
    except Malformed:
        raise Malformed(_("The secret road is not one that this map can have.")) from None
    return state


def _read_declared(state: State, line: Line) -> tuple[State, list[str]]:
    """The places where untracked police would see the pawn. They are said in public."""
    seen = []
    for value in fields.sequence([] if line.get("seen") is None else line["seen"], "seen", places.MAX_PLACES):
        _secret_place(state, value)
        state, place = _public_place(state, value, "seen")
        seen.append(place)
    return state, seen


def _appear(state: State, event: Event, line: Line) -> tuple[State, Event]:
    """Its card is shown, as the table sees where the pawn stood."""
    assert event.pawn
    state, place = _public_place(state, state.place_of(event.pawn), "place")
    return _uncover(state, event._replace(place=place), place, [event.pawn])


def _uncover(state: State, event: Event, place: str, found: Sequence[Pawn]) -> tuple[State, Event]:
    shadows, visible = state.shadows.after_turning(place, found), {**state.visible, **dict.fromkeys(found, place)}
    return replace(state, visible=visible, shadows=shadows), event._replace(trails=shadows.public_cards)


def _investigate(state: State, event: Event, line: Line) -> tuple[State, Event]:
    named = state.visible[event.pawn] if event.pawn else fields.required(line, "place")
    state, place = _public_place(state, named, "place")
    if not state.shadows.holds(place):
        return state, event._replace(place=place, answer=Answer.NOTHING)
    found = state.shadows.standing_on(place)
    criminals = found or tuple(owner for owner in CRIMINALS if place in state.shadows.trails[owner])
    event = event._replace(place=place, answer=Answer.FOUND if found else Answer.TRACE, criminals=criminals)
    return _uncover(state, event, place, found)


def _fight(state: State, event: Event, line: Line) -> tuple[State, Event]:
    target = fields.choice(fields.required(line, "target"), "target", CRIMINALS)
    hits = fields.number(fields.required(line, "hits"), "hits", 0, pieces.MAX_HITS)
    if target not in legal.targets(police_view(state), event.pawn):
        raise Illegal(legal.no_target(event.pawn))
    wounds = {**state.wounds, target: state.wounds[target] + hits}
    return _with_wounds(state, wounds), event._replace(place=state.visible[target], criminals=(target,), hits=hits)


def _with_wounds(state: State, wounds: dict[Pawn, int]) -> State:
    counted = (sum if state.options.wounds is Wounds.POOLED else max)(wounds.values())
    caught = counted >= pieces.WOUNDS_TO_WIN and not state.options.free
    return replace(state, wounds=wounds, winner=Side.POLICE if caught else None)


# Passing and ending the phase are only counted.
_ACTIONS = {
    Action.MOVE: _move,
    **dict.fromkeys(pieces.SECRET_ACTIONS, _go_in_secret),
    Action.APPEAR: _appear,
    Action.INVESTIGATE: _investigate,
    Action.FIGHT: _fight,
}


def _count_action(state: State, pawn: Pawn | None, action: Action) -> State:
    used = {**state.used, pawn: (*state.used.get(pawn, ()), action)}
    spent = pawn is not None and len(used[pawn]) == pieces.ACTIONS_PER_TURN
    if not spent and action not in (*pieces.SECRET_ACTIONS, Action.PASS, Action.END_PHASE):
        return replace(state, used=used)
    finished = state.finished.union([pawn] if pawn else pieces.POLICE)
    reading = state.options.danger_drop
    if len(finished) < len(pieces.TEAMS[state.side]):
        state = replace(state, used=used, finished=finished)
        return _check_danger(state) if state.side is Side.CRIMINALS and reading is DangerDrop.EACH_TURN else state
    if state.side is Side.CRIMINALS:
        return replace(state, side=Side.POLICE, used={}, finished=frozenset())
    return _check_danger(replace(state, round=state.round + 1, side=Side.CRIMINALS, used={}, finished=frozenset()))


def _check_danger(state: State) -> State:
    needed = 1 if state.options.danger_drop is DangerDrop.EITHER_HIDDEN else len(CRIMINALS)
    if len(state.shadows.hidden) < needed:
        return state
    return replace(state, danger=state.danger - 1, winner=Side.CRIMINALS if state.danger == 1 else None)


def _apply_free_action(state: State, do: FreeAction, line: Line) -> tuple[State, Event]:
    if state.over:
        raise Illegal(_("The game is over."))
    act, known = _FREE_ACTIONS[do]
    fields.only(line, dict.fromkeys(("do", "by", *(field.rstrip("?") for field in known))))
    for field in known:
        if not field.endswith("?"):
            fields.required(line, field)
    return act(state, Event(state.round, do, by=fields.choice(line.get("by", Side.POLICE), "by", Side)), line)


def _mark(state: State, event: Event, line: Line) -> tuple[State, Event]:
    named = set()
    for value in fields.sequence(line["places"], "places", places.MAX_PLACES):
        state, place = _public_place(state, value, "places")
        named.add(place)
    criminals = (fields.choice(line["pawn"], "pawn", CRIMINALS),) if "pawn" in line else ()
    return state, event._replace(places=tuple(sorted(named)), criminals=criminals)


def _correct(state: State, event: Event, line: Line) -> tuple[State, Event]:
    pawn = fields.choice(line["pawn"], "pawn", pieces.POLICE)
    if not state.options.tracked:
        raise Illegal(_("In this game the police’s pawns are only on your board."))
    return _put(state, event._replace(pawn=pawn), line)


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
    """On a board it needs its `x` and `y`, and on a map a road too."""
    name, layout = fields.name(line["name"], "name"), police_view(state).layout
    if places.key(name) in state.names:
        raise Illegal(_("{place} is on the list already.").format(place=state.names[places.key(name)]))
    state, event = _with_name(state, name), event._replace(place=name)
    if layout is None:
        return state, event
    layout = replace(layout, places=(*layout.places, read_place(line, len(state.names))))
    if not state.network:
        return replace(state, roadless=layout), event
    if name not in read_road(fields.required(line, "road"), state.names)[:2]:
        raise Illegal(_("The road must lead to the new place."))
    return _add_road(replace(state, network=Network(layout, state.options.reach)), event, line)


def _late_sighting(state: State, event: Event, line: Line) -> tuple[State, Event]:
    """It belongs to the criminal's latest secret move, whose route must be able to pass there."""
    pawn = fields.choice(line["pawn"], "pawn", CRIMINALS)
    if state.options.tracked or pawn not in state.shadows.hidden:
        raise Illegal(_("A sighting can be added only for a hidden criminal, among police whom the app does not keep."))
    state, declared = _read_declared(state, line)
    view = criminals_view(state)
    told = view.public.last_sightings(pawn)
    if not (fresh := set(declared) - told):
        raise Illegal(_("That sighting has been announced already."))
    if not (route := view.route_past(*view.last_ends(pawn), told | fresh)):
        raise Illegal(legal.NOT_PASSED)
    return _with_route(state, pawn, route), event._replace(pawn=pawn, places=tuple(sorted(fresh)))


def _set_counters(state: State, event: Event, line: Line) -> tuple[State, Event]:
    free = state.options.free
    danger = fields.number(line.get("danger", state.danger), "danger", 0, MAX_DANGER if free else state.options.danger)
    given = fields.fields(line.get("wounds", {}), "wounds")
    fields.only(given, CRIMINALS)
    most = pieces.MAX_FREE_WOUNDS if free else pieces.WOUNDS_TO_WIN
    wounds = {pawn: fields.number(given.get(pawn, state.wounds[pawn]), "wounds", 0, most) for pawn in CRIMINALS}
    state = replace(_with_wounds(state, wounds), danger=danger)
    if not (danger or free):
        if state.winner:
            raise Illegal(_("Both sides cannot win: correct the danger or the wounds."))
        state = replace(state, winner=Side.CRIMINALS)
    return state, event._replace(counters=state.counters, winner=state.winner)


def _taken_back(state: State, event: Event, line: Line) -> tuple[State, Event]:
    pawn = fields.choice(line["pawn"], "pawn", PAWNS) if "pawn" in line else None
    return state, event._replace(pawn=pawn, taken_back=fields.choice(line["what"], "what", pieces.Disclosure))


def _end(state: State, event: Event, line: Line) -> tuple[State, Event]:
    if (event.do is FreeAction.FINISH) != state.options.free:
        raise Illegal(_("A game of Fuga can be conceded, and the free track can be finished."))
    named = None if line.get("winner") is None else fields.choice(line["winner"], "winner", Side)
    winner = named if state.options.free else next(side for side in Side if side is not event.by)
    return replace(state, winner=winner, ended=winner is None), event._replace(winner=winner)


# What plays each, and its fields: those that end in "?" may be left out.
_FREE_ACTIONS: dict[FreeAction, tuple[Callable[[State, Event, Line], tuple[State, Event]], tuple[str, ...]]] = {
    FreeAction.MARK: (_mark, ("places", "pawn?")),
    FreeAction.UNMARK: (_mark, ("places", "pawn?")),
    FreeAction.CORRECT: (_correct, ("pawn", "to")),
    FreeAction.ADD_ROAD: (_add_road, ("road",)),
    FreeAction.ADD_PLACE: (_add_place, ("name", "x?", "y?", "road?")),
    FreeAction.SIGHTING: (_late_sighting, ("pawn", "seen")),
    FreeAction.COUNTERS: (_set_counters, ("danger?", "wounds?")),
    FreeAction.TAKEN_BACK: (_taken_back, ("what", "pawn?")),
    FreeAction.CONCEDE: (_end, ("by",)),
    FreeAction.FINISH: (_end, ("winner?",)),
}


def _public_place(state: State, value: object, field: str) -> tuple[State, str]:
    """The place, and the state that knows its name."""
    if state.setup.any_name:
        state = _with_name(state, fields.name(value, field))
    return state, known_place(value, field, state.names)


def _secret_place(state: State, value: object) -> str:
    try:
        if not state.setup.any_name:
            return known_place(value, "to", state.names)
        name = fields.name(value, "to")
    except Malformed:
        raise Malformed(_("The secret route names something that is not a place in this game.")) from None
    laid = (card for trail in state.shadows.trails.values() for card in trail if places.key(card) == places.key(name))
    return state.names.get(places.key(name)) or next(laid, name)


def _with_name(state: State, name: str) -> State:
    key = places.key(name)
    if key in state.names:
        return state
    places.check_count(max(places.MIN_PLACES, len(state.names) + 1))

    # The criminals may have spelt it otherwise in secret, and their spelling would give them away.
    def respelt(card: str) -> str:
        return name if places.key(card) == key else card

    old = state.shadows
    trails = {pawn: tuple(map(respelt, trail)) for pawn, trail in old.trails.items()}
    hidden = {pawn: respelt(card) for pawn, card in old.hidden.items()}
    return replace(state, names={**state.names, key: name}, shadows=Shadows(old.slots, trails, hidden, old.face_up))
