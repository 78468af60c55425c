"""The stories of what lies in the box, from what a dock felt and what lay on the cushions as each round ended.

No sensor tells a twist's direction, and a flip's axis, the fakes and who acted may be open too. Each story takes one
answer to each, and the cushions weed them out. All of it is secret until the game is over.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache, reduce
from itertools import pairwise, permutations, product
from threading import get_ident
from typing import Any, NamedTuple

from companion.core.errors import Refusal
from companion.games.thieves.rules import moves, rounds, turns
from companion.games.thieves.rules.box import (
    FRESH_BOX,
    POSITIONS,
    UNKNOWN_DRAWER,
    Axis,
    Box,
    Direction,
    Drawer,
    Position,
    drawer_at,
    has_alarm,
    with_drawer,
    without_alarm,
)
from companion.games.thieves.rules.cards import LEAVE_FAKES, TAKERS, Role
from companion.games.thieves.rules.gems import NO_GEMS, ONE, Gem, Gems
from companion.games.thieves.rules.setup import Setup, Stage
from companion.games.thieves.rules.state import Player, Round, Secret, State, Turn
from companion.games.thieves.rules.stories import Stories

# Costs of what players do.
_OUT_OF_ORDER, _NOT_THE_LOWEST, _NO_TURN = 4.0, 3.0, 1.5
_NO_FAKE, _FAKE_AFTER_A_DROP, _TRIES_A_SHORT_ONE = 4.0, 4.0, 0.7
_ALARM, _NO_ALARM = 0.5, 0.9
_TURNED_TOO, _PICKS_OTHERWISE = 4.0, 1.0

# Costs of evidence that is wrong or missing.
_OTHER_ARM, _MISHEARD = 3.0, 4.5
_MISCOUNTED, _EACH_GEM, _MOST_MISCOUNTED = 3.0, 1.0, 6.0
_UNFELT_TWIST, _GUESSED = 2.0, 2.0  # in a gap; and a turn at a drawer of which the story knows nothing
_LOST_IN_A_GAP, _LOST = 5.0, 9.0

_WIDTH = 400
_MOST_UNFELT = 2  # turns of a round; with more, the box is given up for lost
SETTLED = 0.95  # the chance at which a direction is claimed

# Where a corner goes in a flip. Corners count clockwise from north-east.
_MIRRORED = {Axis.NORTH_SOUTH: (3, 2, 1, 0), Axis.EAST_WEST: (1, 0, 3, 2)}
_UNKNOWN_BOX = (UNKNOWN_DRAWER,) * len(POSITIONS)

Heaps = tuple[Gems, ...]  # the cushions, in the order of `State.cushions`


class Opening(NamedTuple):
    """With the box as it was found and left, and the cushions afterwards."""

    round: int
    turn: Turn
    found: Box
    left: Box
    cushions: Heaps
    denied: frozenset[int]  # whose alarms, it now turns out, never went in


Handlings = tuple[moves.Handle, ...]


class Deed(NamedTuple):
    earlier: "Deed | None"
    step: int
    what: Opening | Handlings


class Story(NamedTuple):
    box: Box
    cushions: Heaps
    magnet: int | None = None  # the corner of the one on top, where no sensor is
    acted: tuple[int, ...] = ()  # in this round
    dropped: frozenset[int] = frozenset()
    shared: bool = False  # by the Smugglers
    guessed: frozenset[int] = frozenset()  # the cushions that it cannot vouch for in this round
    deed: Deed | None = None


class _Round(NamedTuple):
    """What the record says of one. Round 0 is the set-up."""

    setup: Setup
    number: int
    roles: tuple[Role | None, ...]
    turns: tuple[int, ...]  # the seats that have one, by role
    lower: frozenset[tuple[int, int]]  # as far as the record knew by then
    counts: tuple[Gems | None, ...]  # as it ended, where somebody looked


class _Mark(Enum):
    GAP = "the dock may have missed something"
    UNFELT = "a turn may have gone unfelt"
    SHARING = "the turns are over"
    END = "the cushions are compared"


class _Step(NamedTuple):
    number: int
    what: moves.Felt | _Mark
    round: _Round
    to_come: int  # openings, with this one


class BoxStories(Stories[Story, _Step]):
    def __init__(self, setup: Setup) -> None:
        count = len(setup.names)
        start = Story(FRESH_BOX, (NO_GEMS,) * count + (setup.fakes,) * count + (NO_GEMS,))
        super().__init__([(start, 1.0)], _branches, lambda story: story[:-1], _WIDTH, _handlings)
        self._given: list[tuple[_Round, tuple[moves.Felt, ...]]] = []
        self._state: State | None = None
        self._ends: list[int] = []  # each round's last step

    def follow(self, state: State) -> "BoxStories":
        """Up to the last round that is over."""
        if state is self._state:
            return self
        self._state, last = state, len(state.rounds) - (state.open_round is not None and not state.over)
        given = [(_round(state, number), state.felt(number)) for number in range(last + 1)]
        if given != self._given:
            marks, self._ends = list[tuple[moves.Felt | _Mark, _Round, int]](), []
            for round_, felt in given:
                marks += _steps(round_, felt)
                self._ends.append(len(marks) - 1)
            self.explain([_Step(number, *mark) for number, mark in enumerate(marks)])
            self._given = given
        return self

    def expected(self, number: int, index: int) -> Mapping[Gems, float] | None:
        """The chance of each count of a cushion as that round ended, before any but the fakes were looked at.

        None if the stories know too little.
        """
        if number >= len(self._ends):
            return None
        step = self._ends[number]
        chances = self.chances(lambda story: None if index in story.guessed else story.cushions[index], step)
        return None if chances.pop(None, 0) > 1 - SETTLED else {gems or NO_GEMS: it for gems, it in chances.items()}

    def foresaw(self, number: int) -> bool:
        """Whether some likely story had that round's cushions just as they were counted."""
        step = self._steps[self._ends[number]]
        fits = self.chances(lambda story: not story.guessed and _misfit(story, step.round) < _MISCOUNTED, step.number)
        return fits[True] > 1 - SETTLED

    def counts(self, index: int) -> Mapping[Gems, float]:
        """The chance of each count of a cushion."""
        return self.chances(lambda story: story.cushions[index])

    def deeds(self) -> list[tuple[Opening | Handlings, bool]]:
        """The likeliest story's, each with whether the evidence settles it."""
        deed, chances, found = self.best.deed, self.hindsight(), list[tuple[Opening | Handlings, bool]]()
        denied = frozenset[int]()
        while deed:
            what = deed.what
            if isinstance(what, Opening):
                turn, left = what.turn, reduce(without_alarm, denied, what.left)
                never = turn.placed_alarm and turn.seat in denied
                denied -= {turn.seat} if turn.placed_alarm else set()
                turn = turn._replace(placed_alarm=turn.placed_alarm and not never)
                shown = what._replace(turn=turn, found=reduce(without_alarm, denied, what.found), left=left)
                found.append((shown, self._steps[deed.step].what is not _Mark.UNFELT))
                denied |= what.denied
            else:
                found.append((what, chances[deed.step][what] >= SETTLED))
            deed = deed.earlier
        return found[::-1]


@lru_cache(maxsize=1)
def _kept(setup: Setup, thread: int) -> BoxStories:
    return BoxStories(setup)


def followed(state: State) -> BoxStories:
    """Whoever asks about one game gets the same stories, so that each round is worked out once."""
    return _kept(state.setup, get_ident()).follow(state)


def report(state: State) -> Iterator[dict[str, Any]]:
    """Every opening and handling that the dock felt, as a tracked record's lines, with None for what is open."""
    for what, settled in followed(state).deeds():
        if not isinstance(what, Opening):
            for line in map(moves.written, what):
                yield line if settled else line | dict.fromkeys(line.keys() & {"turn", "axis"})
        elif settled and what.turn.position:
            do, name = "open" if what.round else "stock", state.name(what.turn.seat)
            yield {"do": do, "player": name, **what.turn.position.written()}


def _round(state: State, number: int) -> _Round:
    played = state.rounds[number - 1] if number else Round({}, {})
    ended, watched = state.cushions_after(number).values(), state.watched(number)
    counts = tuple(gems if watched or index in played.tapped else None for index, gems in enumerate(ended))
    seats = tuple(range(len(state.players)))
    roles = tuple(map(played.cards.get, seats))
    return _Round(state.setup, number, roles, played.turns if number else seats, played.lower, counts)


def _steps(whole: _Round, felt: Sequence[moves.Felt]) -> Iterator[tuple[moves.Felt | _Mark, _Round, int]]:
    """Counts that are tapped in one by one reach only the last step, so that each tap costs little."""
    round_ = whole._replace(counts=(None,) * len(whole.counts)) if None in whole.counts else whole
    to_come = sum(isinstance(each, moves.DockOpening) and not each.is_gap for each in felt)
    unfelt = len(round_.turns) - to_come
    for each in (*felt, _Mark.SHARING):
        yield from [(_Mark.UNFELT, round_, to_come)] * unfelt * (unfelt <= _MOST_UNFELT)
        is_gap = isinstance(each, moves.DockOpening) and each.is_gap
        yield _Mark.GAP if is_gap else each, round_, to_come
        to_come -= isinstance(each, moves.DockOpening) and not is_gap
    yield _Mark.END, whole, 0


def _handlings(story: Story, step: _Step) -> Handlings | None:
    deed = story.deed
    return deed.what if deed and deed.step == step.number and not isinstance(deed.what, Opening) else None


def _branches(story: Story, step: _Step) -> Iterator[tuple[Story, float]]:
    what, round_ = step.what, step.round
    waiting = [seat for seat in round_.turns if seat not in story.acted]
    if isinstance(what, moves.DockOpening):
        yield from _opened(story, step, what, waiting)
    elif what is _Mark.UNFELT:
        if len(waiting) > step.to_come:
            yield from _opened(story, step, moves.DockOpening(None), waiting)
        yield story, 0.0
    elif what is _Mark.SHARING:
        yield from _after_the_turns(story, round_, waiting)
    elif what is _Mark.END:
        yield from _compared(story, round_)
    elif not round_.number and not story.acted:  # the rubies are being hidden
        yield story, 0.0
    elif what is _Mark.GAP:
        yield story, 0.0
        for twist in moves.TWISTS:
            yield _handled(story, step, (twist,))._replace(deed=story.deed), _UNFELT_TWIST
        yield _lost(story), _LOST_IN_A_GAP
    elif isinstance(what, moves.DockTwist):
        yield from ((_handled(story, step, (moves.Twist(what.levels, way),)), 0.0) for way in Direction)
    elif isinstance(what, moves.DockMove):
        yield from _moved(story, step, what)


def _lost(story: Story) -> Story:
    return story._replace(box=_UNKNOWN_BOX, magnet=None)


# Handling.


def _handled(story: Story, step: _Step, handlings: Handlings) -> Story:
    directions = [each.direction for each in handlings if not isinstance(each, moves.Flip)]
    quarters = directions.count(Direction.CW) - directions.count(Direction.CCW)
    return story._replace(
        box=reduce(moves.handled, handlings, story.box),
        magnet=None if story.magnet is None else (story.magnet + quarters) % 4,
        deed=Deed(story.deed, step.number, handlings),
    )


def _box_turns(quarters: int) -> Handlings:
    return (moves.TurnBox(Direction.CCW),) if quarters % 4 == 3 else (moves.TurnBox(Direction.CW),) * (quarters % 4)


def _moved(story: Story, step: _Step, move: moves.DockMove) -> Iterator[tuple[Story, float]]:
    """A flip brings the upper magnet down. Where it lands depends on the axis, and on the twists since it went up."""
    if not move.flipped:
        yield _handled(story, step, _box_turns(move.to - move.left)), 0.0
    for axis, mirrored in _MIRRORED.items() if move.flipped else ():
        quarters = 0 if story.magnet is None else (move.to - mirrored[story.magnet]) % 4
        if quarters != 2:  # that is the other flip
            up = story._replace(magnet=mirrored[move.left])
            yield _handled(up, step, (moves.Flip(axis), *_box_turns(quarters))), _TURNED_TOO * bool(quarters)


# Turns.


def _opened(story: Story, step: _Step, felt: moves.DockOpening, waiting: list[int]) -> Iterator[tuple[Story, float]]:
    round_, drawers = step.round, felt.drawers or POSITIONS
    actors: list[tuple[int, bool, float]] = []  # with whether it is their turn
    due = [seat for seat in waiting if round_.roles[seat] is round_.roles[waiting[0]]]
    for seat in waiting:
        if seat in due[: len(due) if round_.number else 1]:
            actors.append((seat, True, _NOT_THE_LOWEST * any((other, seat) in round_.lower for other in due)))
        elif seat == felt.seat:
            actors.append((seat, True, _OUT_OF_ORDER))
    if step.to_come > len(waiting) and not round_.number and not story.acted:
        yield story, 0.0
    elif step.to_come > len(waiting):
        actors.append((next(each for each in (felt.seat, *story.acted[::-1], 0) if each is not None), False, _NO_TURN))
    for seat, is_turn, cost in actors:
        role = round_.roles[seat] if is_turn else Role.DETECTIVE
        cost += _OTHER_ARM * (felt.seat not in (None, seat)) + math.log(len(drawers))
        before = story if role in (Role.SMUGGLER, Role.DETECTIVE) else _smugglers_sharing(story, round_)
        for position in drawers:
            for opening, guessed, more in _turns(before, round_, seat, role, position):
                turn, unknown = opening.turn, drawer_at(story.box, position).lower.gems is None
                fell = bool(turn.fell) or turn.alarm is not None or turn.secret is Secret.FELL
                after = before._replace(
                    box=opening.left,
                    cushions=opening.cushions,
                    acted=(*story.acted, seat) if is_turn else story.acted,
                    dropped=story.dropped | {seat} if turn.fell else story.dropped,
                    guessed=story.guessed | guessed,
                    deed=Deed(story.deed, step.number, opening),
                )
                yield after, cost + more + _MISHEARD * (felt.fell not in (None, fell)) * (1 + unknown)


def _turns(
    story: Story, round_: _Round, seat: int, role: Role | None, position: Position
) -> Iterator[tuple[Opening, frozenset[int], float]]:
    """In a compartment that the story has lost, it finds what the player gained, and lets one diamond fall or none."""
    count, drawer = len(round_.roles), drawer_at(story.box, position)
    white, black, counted = story.cushions[count + seat], round_.counts[seat], round_.counts[count + seat]
    gone = None if counted is None else white.minus(counted) if white.holds(counted) else NO_GEMS
    gain = black.minus(story.cushions[seat]) if black and black.holds(story.cushions[seat]) else NO_GEMS
    found = (NO_GEMS if role is Role.SMUGGLER else gain) if drawer.upper.gems is None and role in TAKERS else None
    most = 1 + round_.roles.count(Role.DETECTIVE) * (role is Role.GEMMOLOGIST)
    fakes = _fakes(white, most, gone) if role in LEAVE_FAKES else ()
    for box, denied, alarm, doubt in _alarms(story.box, position, seat if role is Role.JEWELLER else None):
        drawer = drawer_at(box, position)
        for fell in (NO_GEMS, ONE[Gem.DIAMOND]) if drawer.lower.gems is None else (None,):
            known = drawer if fell is None else drawer._replace(lower=drawer.lower._replace(gems=fell))
            for left, turn, changes, cost in _played(round_.setup, known, seat, role, found, fakes, bool(gone), alarm):
                cushions = list(story.cushions)
                for index, change in changes:
                    cushions[index] = cushions[index].plus(change)
                takes = (found is not None and turn.taken is not None) or (drawer.long is None and bool(turn.secret))
                guessed = frozenset(_pool(round_) * bool(fell) + _at_stake(round_, seat) * takes)
                boxes = box, with_drawer(box, position, left)
                opening = Opening(round_.number, turn._replace(position=position), *boxes, tuple(cushions), denied)
                yield opening, guessed, cost + doubt + _GUESSED * bool(guessed)


def _alarms(box: Box, position: Position, jeweller: int | None) -> Iterator[tuple[Box, frozenset[int], bool, float]]:
    """The box without the alarms that never went in, their owners, whether the Jeweller's goes in now, and the cost.

    A story has each go in, and asks whether it did only once that matters. Otherwise each would double the stories.
    """
    drawer = drawer_at(box, position)
    owners = {drawer.lower.alarm, jeweller if jeweller is not None and has_alarm(box, jeweller) else None} - {None}
    for real in product((True, False), repeat=len(owners)):
        denied = frozenset(owner for owner, is_in in zip(owners, real, strict=True) if owner is not None and not is_in)
        goes_in = jeweller is not None and jeweller not in owners - denied and drawer.upper.alarm is None
        yield reduce(without_alarm, denied, box), denied, goes_in, sum(_ALARM if one else _NO_ALARM for one in real)


@lru_cache(maxsize=512)
def _fakes(white: Gems, most: int, gone: Gems | None) -> tuple[tuple[Gems, float], ...]:
    """What may go in, each with its cost. `gone` is what left the cushion in the round, if somebody looked."""
    if gone:
        return ((gone, 0.0),)
    heaps = [Gems(count - blue, blue) for count in range(1, most + 1) for blue in range(count + 1)]
    held = [heap for heap in heaps if white.holds(heap)]
    ways = [math.comb(white.diamond, heap.diamond) * math.comb(white.sapphire, heap.sapphire) for heap in held]
    # Halfway between a blind pick and an even choice, since some players are rid of their sapphires first.
    chances = [(way / math.comb(white.total, heap.total)) ** 0.5 for heap, way in zip(held, ways, strict=True)]
    legal = [(heap, math.log(sum(chances) / chance)) for heap, chance in zip(held, chances, strict=True)]
    return (*legal, *[(NO_GEMS, _NO_FAKE * bool(white))] * (gone is not None or not white))


@lru_cache(maxsize=4096)
def _played(
    setup: Setup,
    drawer: Drawer,
    seat: int,
    role: Role | None,
    found: Gems | None,
    fakes: tuple[tuple[Gems, float], ...],
    went_in: bool,
    alarm: bool,
) -> list[tuple[Drawer, Turn, list[tuple[int, Gems]], float]]:
    """Each way in which the rules let a turn go, with what it adds to the cushions. A Detective only opens."""
    players = [Player(NO_GEMS, Gems(99, 99), other) for other in range(len(setup.names))]
    players[seat] = players[seat]._replace(card=role)
    start = State(setup, Stage.OPEN if role else Stage.STOCK, int(bool(role)), tuple(players), (drawer,), queue=(seat,))
    state = turns.open_drawer(start, moves.Open(seat, POSITIONS[0], moves.Evidence(found=found), stock=not role))
    ends = [(state, 0.0)] if not (state.drawer_open and (fakes or state.stage is Stage.CHOOSE)) else []
    if state.stage is Stage.CHOOSE:
        ends.append((turns.take(state, moves.Take(seat)), math.log(2)))
        tries = [moves.Evidence()]
        if drawer.long is None:
            tries = [moves.Evidence(fell=NO_GEMS, found=NO_GEMS), moves.Evidence(fell=ONE[Gem.RUBY])]
        for said in tries:
            cost = math.log(2) + _TRIES_A_SHORT_ONE * (drawer.long is False)
            with suppress(Refusal):  # a secret compartment of which it has lost track
                ends.append((turns.try_secret(state, moves.TrySecret(seat, said)), cost))
    for heap, cost in fakes if state.drawer_open or went_in else ():
        cost += _FAKE_AFTER_A_DROP * (not state.drawer_open)
        put_in = moves.PutIn(seat, heap, alarm and bool(heap), anyway=True)
        ends.append((turns.place(state._replace(stage=Stage.PLACE), put_in), cost))
    before = start.cushions.values()
    ways = []
    for end, cost in ends:
        assert end.box and end.turn
        changes = enumerate(map(Gems.minus, end.cushions.values(), before))
        ways.append((end.box[0], end.turn, [(index, gems) for index, gems in changes if gems], cost))
    return ways


# The red cushion, and the end of a round.


def _pool(round_: _Round) -> list[int]:
    """The red cushion, and the black ones of those who may share it."""
    sharers = (seat for seat, role in enumerate(round_.roles) if role in (Role.SMUGGLER, Role.DETECTIVE))
    return [2 * len(round_.roles), *sharers]


def _at_stake(round_: _Round, seat: int, with_fakes: bool = False) -> list[int]:
    """The cushions that get what a player takes, and the one that their fakes come from."""
    role = round_.roles[seat]
    takings = _pool(round_) if role is Role.SMUGGLER else [seat] * (role in TAKERS)
    return takings + [len(round_.roles) + seat] * (with_fakes and role in LEAVE_FAKES)


def _shared(cushions: Heaps, pickers: Sequence[int]) -> Heaps:
    heaps = list(cushions)
    for seat, gem in rounds.best_first(cushions[-1], pickers):
        heaps[seat], heaps[-1] = heaps[seat].plus(ONE[gem]), heaps[-1].minus(ONE[gem])
    return tuple(heaps)


def _smugglers_sharing(story: Story, round_: _Round) -> Story:
    if story.shared:
        return story
    may = round_.roles.count(Role.SMUGGLER) >= round_.roles.count(Role.DETECTIVE)
    pickers = [seat for seat in story.acted if round_.roles[seat] is Role.SMUGGLER and seat not in story.dropped]
    return story._replace(cushions=_shared(story.cushions, pickers * may), shared=True)


def _after_the_turns(story: Story, round_: _Round, unfelt: list[int]) -> Iterator[tuple[Story, float]]:
    if unfelt:
        guessed = story.guessed.union(_pool(round_), *(_at_stake(round_, seat, True) for seat in unfelt))
        story = _lost(story)._replace(guessed=guessed)
    story = _smugglers_sharing(story, round_)
    detectives = [seat for seat, role in enumerate(round_.roles) if role is Role.DETECTIVE]
    for order in permutations(detectives) if len(detectives) < 5 else [detectives]:
        cost = _NOT_THE_LOWEST * any((high, low) in round_.lower for low, high in pairwise(order))
        yield story._replace(cushions=_shared(story.cushions, order)), cost + _LOST_IN_A_GAP * bool(unfelt)


def _compared(story: Story, round_: _Round) -> Iterator[tuple[Story, float]]:
    counts = tuple(own if said is None else said for own, said in zip(story.cushions, round_.counts, strict=True))
    ended, cost = Story(story.box, counts, story.magnet, deed=story.deed), _misfit(story, round_)
    yield ended, cost
    yield _lost(ended), cost + _LOST


def _misfit(story: Story, round_: _Round) -> float:
    """Whoever shares may pick other gems than the best, so their cushions and the red one are compared as one."""
    pairs = list(zip(story.cushions, round_.counts, strict=True))
    off = {index: said.minus(own) for index, (own, said) in enumerate(pairs) if said is not None}
    pool = _pool(round_)
    cost = 0.0
    if off.keys() >= set(pool) and any(off[index] for index in pool):
        off[pool[0]], cost = reduce(Gems.plus, map(off.pop, pool)), _PICKS_OTHERWISE
    for index, gems in off.items():
        if gems and index not in story.guessed:
            cost += min(_MISCOUNTED + _EACH_GEM * max(map(abs, gems)), _MOST_MISCOUNTED)
    return cost
