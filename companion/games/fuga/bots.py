"""The computer players, and games between them.

Each is handed its side's view only, and gives a plan: one or more lines to play in order. The `random` players are
beginners, who deduce nothing. The `greedy` ones do what looks best for each pawn now. The `search` players value finds
and fights on a scale where the police's win is 1.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from math import sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import _
from companion.games.fuga.deduction import likelihood
from companion.games.fuga.deduction.clues import NumberedMap, Passage, grid_of, members, passage
from companion.games.fuga.deduction.likelihood import WARINESS, Numbers, cover, flags, normalised, reach, within_reach
from companion.games.fuga.rules import legal, lines, rules
from companion.games.fuga.rules.citymap import CityMap
from companion.games.fuga.rules.header import Setup, deal, new_header, read_header
from companion.games.fuga.rules.options import Options, PoliceTurns, Wounds
from companion.games.fuga.rules.pieces import (
    ACTIONS_PER_TURN,
    CRIMINALS,
    PARTNER,
    POLICE,
    WOUNDS_TO_WIN,
    Action,
    Answer,
    Pawn,
    Side,
    Strength,
)
from companion.games.fuga.rules.secret import CriminalsView
from companion.games.fuga.rules.state import State, criminals_view, first_state, police_view
from companion.games.fuga.rules.view import PoliceView


class Escape(NamedTuple):
    """Secret routes from `start` (which may take an open move to reach) that all cause the same sightings."""

    start: int
    way: Passage
    ends: int


def next_pawn(view: CriminalsView) -> Pawn:
    """A visible criminal goes first: if both are then hidden, danger drops at once."""
    return min(view.public.to_act, key=lambda pawn: pawn in view.public.hidden)


def escapes(view: CriminalsView, grid: NumberedMap, pawn: Pawn) -> list[Escape]:
    here = grid.index[view.pawns[pawn]]
    police = grid.set_of(view.public.police_places)
    watching, barred = police if view.can_be_seen(pawn) else 0, grid.set_of(view.barred(pawn))
    actions = legal.actions(view.public, pawn)
    starts = 1 << here if Action.SNEAK in actions or Action.HIDE in actions else 0
    if Action.MOVE in actions:
        starts |= passage(grid).ends_from(here) & ~police
    found = []
    for start in members(starts):
        ends: dict[int, int] = {}
        for places, end in grid.routes(start):
            if not end & barred:
                ends[places & watching] = ends.get(places & watching, 0) | end
        found += [Escape(start, passage(grid, watching, seen), ends[seen]) for seen in ends]
    return found


def escape_lines(view: CriminalsView, pawn: Pawn, escape: Escape, end: int) -> list[Line]:
    grid, way = escape.way.grid, escape.way
    start, to = grid.names[escape.start], grid.names[end]
    routes = grid.network.routes_from(start)[to]
    route = next(route for route in routes if grid.set_of(route.places) & way.police == way.seen)
    opening = [] if start == view.pawns[pawn] else [lines.move(pawn, start)]
    return [*opening, lines.secret_move(view.public, pawn, to, route.places[1:-1])]


_NEARNESS = 3  # how steeply a place loses interest with its distance from the last clue


def random_criminals(view: CriminalsView, random: Random) -> list[Line]:
    """Goes to any next place that has no police."""
    return _simple_escape(view, random, lambda roads_to_police, roads_gone, _seen: (roads_to_police > 0, -roads_gone))


def greedy_criminals(view: CriminalsView, random: Random) -> list[Line]:
    """Keeps two roads from the police, unseen if it can, and does not count how far they can move."""
    return _simple_escape(view, random, lambda roads_to_police, _roads_gone, seen: (min(2, roads_to_police), not seen))


def _simple_escape(
    view: CriminalsView, random: Random, appeal: Callable[[int, int, bool], tuple[int, int]]
) -> list[Line]:
    """It hides at once, and runs in the open first only from police in the same place."""
    assert view.public.network
    grid, pawn = grid_of(view.public.network), next_pawn(view)
    here = grid.index[view.pawns[pawn]]
    to_police = np.min([_distances(grid, grid.index[place]) for place in view.public.police_places], axis=0).tolist()

    def rank(choice: tuple[Escape, int]) -> tuple[float, ...]:
        escape, end = choice
        looks = appeal(to_police[end], _distances(grid, here)[end], bool(escape.way.seen))
        return escape.start == here, *looks, random.random()

    choices = [(escape, end) for escape in escapes(view, grid, pawn) for end in members(escape.ends)]
    return escape_lines(view, pawn, *max(choices, key=rank)) if choices else [lines.pass_turn(pawn)]


def random_police(view: PoliceView, random: Random) -> list[Line]:
    """Searches at random round the places where the criminals last showed."""
    assert view.network
    grid = grid_of(view.network)
    guesses = {pawn: np.array([random.random() for _place in grid.names], np.float32) for pawn in view.hidden}
    for event in view.recent:
        for guess in guesses.values() if event.answer and event.round == view.round else ():
            guess[grid.index[str(event.place)]] = 0
    return _simple_phase(view, grid, guesses, random)


def greedy_police(view: PoliceView, random: Random) -> list[Line]:
    """Searches the places that deduction leaves, the nearest to where the criminals last showed first."""
    return _simple_phase(view, *likelihood.beliefs(view), random)


def _simple_phase(view: PoliceView, grid: NumberedMap, chances: dict[Pawn, Numbers], random: Random) -> list[Line]:
    """Each pawn in turn fights if it can, and otherwise investigates the likeliest place that it can reach."""
    likely = np.zeros(len(grid.names), np.float32)
    for criminal, chance in chances.items():
        own = (event for event in reversed(view.history) if criminal in (event.pawn, *event.criminals))
        last = next(place for event in own for place in (*event.sighted, event.place, event.origin) if place)
        likely += normalised(chance / (1 + np.array(_distances(grid, grid.index[last]))) ** _NEARNESS)
    return [line for pawn in view.to_act for line in _police_turn(view, grid, pawn, likely, random)]


def _police_turn(view: PoliceView, grid: NumberedMap, pawn: Pawn, likely: Numbers, random: Random) -> list[Line]:
    """Sets `likely` to 0 in the place that it investigates, for the pawns that follow."""
    used = view.used.get(pawn, ())
    here = grid.index[str(view.pawns[pawn])]
    visible = {grid.index[place]: target for target in CRIMINALS if (place := view.pawns[target])}
    near = [here] if used else np.flatnonzero(within_reach(grid)[here]).tolist()
    random.shuffle(near)
    targets = [place for place in near if place in visible and Action.FIGHT not in used]
    goal = max(targets, key=lambda place: view.wounds[visible[place]]) if targets else max(near, key=likely.item)
    turn = [] if goal == here else [lines.move(pawn, grid.names[goal])]
    if targets:
        turn.append(lines.fight(pawn, visible[goal], lines.roll(view.options, random)))
    elif likely[goal] and Action.INVESTIGATE not in used:
        turn.append(lines.investigate(pawn))
        likely[goal] = 0
    elif Action.MOVE in legal.actions(view, pawn):
        distance = _distances(grid, next(iter(visible), int(likely.argmax())))
        goal = min(np.flatnonzero(within_reach(grid)[here]).tolist(), key=distance.__getitem__)
        turn = [] if goal == here else [lines.move(pawn, grid.names[goal])]
    else:
        turn = []
    return turn if len(used) + len(turn) == ACTIONS_PER_TURN else [*turn, lines.pass_turn(pawn)]


@lru_cache(maxsize=256)
def _distances(grid: NumberedMap, start: int) -> list[int]:
    distance = grid.network.distances(grid.names[start])
    return [distance[name] for name in grid.names]


# A find holds danger back for a turn and wipes out the criminal's lead.
FIND = 0.08
# Looking a round ahead: the chance that one police pawn in reach of a criminal finds them.
LUCKY = 0.3
_BY_WOUNDS = (0.0, 0.2, 0.48)
_DANGER_TO_SPARE = 6


def time_left(view: PoliceView) -> float:
    """From 1, down to 0 when this is the police's last phase and nothing short of winning counts."""
    return min(max(view.danger - 1, 0.1) / _DANGER_TO_SPARE, 1)


def worth_of_rolls(view: PoliceView, target: Pawn) -> Numbers:
    """The gain to be expected from 0, 1, 2… rolls of the die against a criminal."""
    wounds, other = view.wounds[target], view.wounds[PARTNER[target]]
    if view.options.wounds is Wounds.POOLED:
        wounds, other = wounds + other, 0
    worth = np.array([*_BY_WOUNDS, 0]) * time_left(view)
    worth[WOUNDS_TO_WIN] = 1
    # Wounds on the less hurt criminal are worth less, as only one of them has to take a third.
    worth = np.maximum(worth, worth[other]) + 0.3 * np.minimum(worth, worth[other]) * (1 - worth)
    hits = np.bincount(view.options.die) / len(view.options.die)
    chances = np.zeros(wounds + 1)
    chances[wounds] = 1
    gains = []
    for _roll in range(len(POLICE) + 1):
        gains.append(chances @ worth[np.minimum(np.arange(len(chances)), WOUNDS_TO_WIN)] - worth[wounds])
        chances = np.convolve(chances, hits)
    return np.array(gains, np.float32)


# How strongly the police prefer likelier places, how much the next round counts, and how much is left to chance.
FOCUS = 1.5
NEXT_ROUND_FOR_CRIMINALS = 0.6
BLUFF = 0.005
_TINY = 1e-6


def search_criminals(view: CriminalsView, random: Random) -> list[Line]:
    """Every turn is tried against the police's likely reply, and the escape that would follow.

    For each thing that the police could see of the turn, it works out what they would then believe, where they would
    look, how many of them could join a fight there, and how well they would then cover the next move.
    """
    grid, chances = likelihood.beliefs(view.public)
    pawn = next_pawn(view)
    choices = escapes(view, grid, pawn)
    if not choices:
        return [lines.pass_turn(pawn)]
    posts = [grid.index[view.pawns[each]] for each in POLICE]
    appeal = np.exp(-WARINESS * cover(grid, sorted(set(posts))))
    ends = flags(grid, [choice.ends for choice in choices])
    if pawn in chances:
        believed = np.array([likelihood.spread(chances[pawn], way, appeal) for _start, way, _ends in choices])
    else:
        believed = ends * appeal
    risk = _risks(view, grid, pawn, posts, normalised(believed), chances.get(PARTNER[pawn]))
    risk -= BLUFF * np.random.default_rng(random.getrandbits(64)).gumbel(size=risk.shape)
    choice, end = divmod(int(np.where(ends > 0, risk, np.inf).argmin()), len(grid.names))
    return escape_lines(view, pawn, choices[choice], end)


def _risks(
    view: CriminalsView, grid: NumberedMap, pawn: Pawn, police: list[int], believed: Numbers, partner: Numbers | None
) -> Numbers:
    """The loss to be expected in each place (columns), for each belief that the police may be left with (rows)."""
    near, moves = within_reach(grid), reach(grid)
    rolls = worth_of_rolls(view.public, pawn)
    attention = believed if partner is None else believed + partner @ moves / moves.sum(axis=0).mean() / 2
    goes = normalised((attention[:, None, :] ** FOCUS + _TINY) * near[police])
    looked_at = 1 - (1 - goes).prod(axis=1)
    for owner, trail in view.trails.items():
        for card in trail:
            # The table sees a pawn step onto the partner's card, and a face-up card leave its slot.
            place = grid.index[str(card.place)]
            if card.face_up:
                looked_at[:, place] = 1
            elif owner is not pawn or card.pawns or len(trail) < view.public.options.trail_slots:
                looked_at[:, place] = np.sqrt(looked_at[:, place]) + 0.1
    counts = cover(grid, police).astype(np.intp)
    fighters = np.maximum(counts - 1, 0)
    fighters[police] = counts[police]
    now = looked_at * (counts > 0) * (FIND + rolls[fighters])
    next_cover = goes.sum(axis=1) @ near
    prize = (FIND + np.interp(next_cover - 1, np.arange(len(rolls)), rolls)) * (1 - (1 - LUCKY) ** next_cover)
    appeal = np.exp(-2 * WARINESS * next_cover)
    # A place with few ways out makes the next move easy to guess.
    later = (appeal * prize) @ moves / (appeal @ moves) * (1 + 2 / moves.sum(axis=0))
    risks: Numbers = now + NEXT_ROUND_FOR_CRIMINALS * later
    return risks


GENERATIONS = 14
PLANS = 96
PARENTS = 4
DONORS = 12
# How much the next round counts against this one.
NEXT_ROUND = 0.8

Indexes = NDArray[np.intp]


class Assignment(NamedTuple):
    """What is left of a pawn's turn. It acts where it ends, unless `moves_last`."""

    pawn: Pawn
    start: int
    end: int
    investigates: bool = False
    target: Pawn | None = None
    moves_last: bool = False

    @property
    def at(self) -> int:
        return self.start if self.moves_last else self.end


def search_police(view: PoliceView, random: Random) -> list[Line]:
    """A search over plans for the whole squad, each judged by what it can expect to bring.

    A plan gives each pawn an assignment and a place in the order. It gains from fights, from the chance of a find times
    the fights that the pawns still to act could then bring, and from how few safe places it leaves for the criminals'
    next move.
    """
    grid, chances = likelihood.beliefs(view)
    telling = likelihood.worth_asking(view)
    by_pawn = [_assignments(view, grid, pawn, telling) for pawn in view.to_act]
    assignments = [assignment for each in by_pawn for assignment in each]
    best = _search(PlanEvaluator(view, grid, chances, assignments), [len(each) for each in by_pawn], random)
    return _plan_lines(view, grid, [assignments[number] for number in best], random)


def _assignments(view: PoliceView, grid: NumberedMap, pawn: Pawn, telling: set[int]) -> list[Assignment]:
    actions = legal.actions(view, pawn)
    here = grid.index[str(view.pawns[pawn])]
    ends = np.flatnonzero(within_reach(grid)[here]).tolist() if Action.MOVE in actions else [here]
    targets = legal.targets(view, pawn) if Action.FIGHT in actions else []
    looks = telling if Action.INVESTIGATE in actions else set()
    if pawn in view.used:
        last = [Assignment(pawn, here, end, end == here and here in looks) for end in ends]
        return last + [Assignment(pawn, here, here, target=target) for target in targets]
    assignments = [Assignment(pawn, here, end, end in looks) for end in ends if end != here]
    assignments += [Assignment(pawn, here, end, here in looks, moves_last=True) for end in ends]
    assignments += [Assignment(pawn, here, end, target=target, moves_last=True) for target in targets for end in ends]
    for target in CRIMINALS:
        if (place := view.pawns[target]) and target not in targets and grid.index[place] in ends:
            assignments.append(Assignment(pawn, here, grid.index[place], target=target))
    return assignments


class PlanEvaluator:
    """Values many plans at once. A plan is a row of assignment numbers, in the order of play."""

    def __init__(
        self, view: PoliceView, grid: NumberedMap, chances: dict[Pawn, Numbers], assignments: list[Assignment]
    ) -> None:
        size = len(grid.names)
        self.reach, self.near = reach(grid), within_reach(grid)
        self.ends = np.array([assignment.end for assignment in assignments])
        self.looks = np.array([assignment.investigates for assignment in assignments])
        self.looks_at = np.array([assignment.at for assignment in assignments])
        fresh = np.array([assignment.pawn not in view.used for assignment in assignments])
        starts = np.array([assignment.start for assignment in assignments])
        # Where the assignment's pawn could fight instead, if it has not yet acted when somebody is found.
        self.in_reserve = np.where(fresh[:, None], self.near[starts], np.arange(size) == starts[:, None])
        self.finder_fights = fresh & (self.looks_at == starts)
        self.fights = {pawn: np.array([assignment.target is pawn for assignment in assignments]) for pawn in CRIMINALS}
        self.rolls = {pawn: worth_of_rolls(view, pawn) for pawn in CRIMINALS}
        self.find = FIND * time_left(view)
        self.later = NEXT_ROUND * time_left(view)
        self.chances = chances
        done = [grid.index[str(view.pawns[pawn])] for pawn in view.finished]
        self.cover = self.near[done].sum(axis=0)
        # A visible criminal can move before hiding, and so starts the secret route from anywhere near.
        self.origins = {
            pawn: normalised(self.near[grid.index[place]]) if (place := view.pawns[pawn]) else chances[pawn]
            for pawn in CRIMINALS
        }

    def values(self, plans: Indexes) -> Numbers:
        places = self.looks_at[plans]
        follows = np.tri(plans.shape[1], k=-1, dtype=bool)
        looks = self.looks[plans]
        repeats = ((places[:, :, None] == places[:, None, :]) & looks[:, None, :] & follows).any(axis=2)
        looks &= ~repeats
        reserves = (self.in_reserve[plans[:, None, :], places[:, :, None]] * follows.T).sum(axis=2)
        fighters = reserves.astype(np.intp) + self.finder_fights[plans]
        cover = (self.near[self.ends[plans]].sum(axis=1) + self.cover).astype(np.intp)
        appeal = np.exp(-WARINESS * np.arange(len(POLICE) + 1, dtype=np.float32))[cover]
        choice = appeal @ self.reach
        value = np.zeros(len(plans), np.float32)
        for pawn in CRIMINALS:
            rolls, origins = self.rolls[pawn], np.tile(self.origins[pawn], (len(plans), 1))
            if pawn in self.chances:
                found = self.chances[pawn][places] * looks
                value += (found * (self.find + rolls[fighters])).sum(axis=1)
                # Mostly ruled out; but one who is found there will set out from nearby.
                origins[np.nonzero(looks)[0], places[looks]] *= 0.3
            else:
                value += rolls[self.fights[pawn][plans].sum(axis=1)]
            arrivals = normalised((origins / choice) @ self.reach * appeal)
            counts = np.arange(len(POLICE) + 1)
            prize = ((self.find + rolls[np.maximum(counts - 1, 0)]) * (1 - (1 - LUCKY) ** counts)).astype(np.float32)
            value += self.later * (arrivals * prize[cover]).sum(axis=1)
        return value


def _search(evaluator: PlanEvaluator, counts: list[int], random: Random) -> list[int]:
    """Evolution: each generation tries changes of assignment and of order on the best plans so far."""
    generator = np.random.default_rng(random.getrandbits(64))
    sizes = np.array(counts)
    firsts = np.cumsum(sizes) - sizes
    shape = (PLANS, len(counts))
    assignments = firsts + (generator.random(shape) * sizes).astype(np.intp)
    times = generator.random(shape)
    parents = np.arange(PLANS) % PARENTS
    for _generation in range(GENERATIONS):
        plans = np.take_along_axis(assignments, times.argsort(axis=1), axis=1)
        ranking = np.argsort(-evaluator.values(plans), kind="stable")
        best: list[int] = plans[ranking[0]].tolist()
        luck = generator.random((5, *shape))
        luck[:3, 0] = 1  # the best plan goes on unchanged
        # Some pawns take their assignment from another good plan, and some get a new assignment or a new time.
        donors = np.where(luck[0] < 0.3, ranking[generator.integers(DONORS, size=shape)], ranking[parents, None])
        assignments, times = np.take_along_axis(assignments, donors, axis=0), times[ranking[parents]]
        assignments = np.where(luck[1] < 1 / len(counts), firsts + (luck[3] * sizes).astype(np.intp), assignments)
        times = np.where(luck[2] < 0.15, luck[4], times)
    return best


def _plan_lines(view: PoliceView, grid: NumberedMap, assignments: list[Assignment], random: Random) -> list[Line]:
    """Moves that lead to no action wait until the end, when more may be known. No place is investigated twice."""
    first: list[Line] = []
    last = first if view.options.police_turns is PoliceTurns.ONE_BY_ONE else []
    searched = set[int]()
    for assignment in assignments:
        actions, place = [], assignment.at
        if assignment.investigates and place not in searched:
            searched.add(place)
            actions.append(lines.investigate(assignment.pawn))
        if assignment.target:
            actions.append(lines.fight(assignment.pawn, assignment.target, lines.roll(view.options, random)))
        move = [] if assignment.end == assignment.start else [lines.move(assignment.pawn, grid.names[assignment.end])]
        first += actions if assignment.moves_last or not actions else move + actions
        last += move if assignment.moves_last or not actions else []
        if len(view.used.get(assignment.pawn, ())) + len(actions) + len(move) < ACTIONS_PER_TURN:
            last.append(lines.pass_turn(assignment.pawn))
    return first if last is first else first + last


_PLAYERS = {
    Strength.RANDOM: (random_criminals, random_police),
    Strength.GREEDY: (greedy_criminals, greedy_police),
    Strength.SEARCH: (search_criminals, search_police),
}


def next_line(state: State, strength: Strength, seed: int) -> Line:
    """The next line of the side to act, with the die rolled for a fight. Raises Illegal if there is none."""
    return _plan(state, strength, seed)[0]


def whole_phase(state: State, strength: Strength, seed: int) -> list[Line]:
    """The lines up to the end of this side's phase, or of the game."""
    return [line for line, _after in play_phase(state, strength, seed)]


def play_phase(state: State, strength: Strength, seed: int) -> Iterator[tuple[Line, State]]:
    """Each line with the state after it. An investigation that turns a card makes the police think again."""
    side = state.side
    while True:
        for line in _plan(state, strength, seed):
            state = rules.apply(state, line)
            yield line, state
            if state.winner or state.side is not side:
                return
            if next(reversed(state.history)).answer in (Answer.TRACE, Answer.FOUND):
                break


def _plan(state: State, strength: Strength, seed: int) -> list[Line]:
    view = police_view(state)
    if view.network is None:
        raise Illegal(_("The computer can only play on a map."))
    if not view.options.tracked:
        raise Illegal(_("The computer can only play if the app keeps the police’s pawns."))
    if view.over:
        raise Illegal(_("The game is over."))
    # One seed serves a whole game, without the die showing the same face at every turn.
    random = Random(f"{seed} {len(view.history)}")
    criminals, police = _PLAYERS[strength]
    if view.side is Side.POLICE:
        return police(view, random)
    return criminals(replace(criminals_view(state), roads=()), random)


MAX_ROUNDS = 200


class Result(NamedTuple):
    winner: Side | None  # None if it was still going after MAX_ROUNDS
    rounds: int


def play_game(city: CityMap, options: Options, criminals: Strength, police: Strength, seed: int) -> Result:
    """The seed deals the start places, so that pairings can be compared on the same deals."""
    state = first_state(replace(_setup(city, options), start=deal(city.names, Random(seed))))
    while not state.winner and state.round <= MAX_ROUNDS:
        *_earlier, (_line, state) = play_phase(state, police if state.side is Side.POLICE else criminals, seed)
    return Result(state.winner, min(state.round, MAX_ROUNDS))


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% confidence interval for a share of wins."""
    z = 1.96
    middle = (wins + z * z / 2) / (games + z * z)
    margin = z * sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return max(middle - margin, 0), min(middle + margin, 1)


@lru_cache(maxsize=2)
def _setup(city: CityMap, options: Options) -> Setup:
    """Games share one set-up, and with it the routes that have been found."""
    return read_header(new_header(city, deal(city.names, Random(0)), options))
