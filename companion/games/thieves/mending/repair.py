"""Looks for the fewest edits that let a game's moves be played to their end, with the beam that follows a dock's box.

Each story is a set of edits. Where all of them fail, the lines before are allowed one more, and are played again.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import attrgetter, itemgetter
from typing import NamedTuple

from companion.core.errors import Malformed, Refusal
from companion.core.fields import Line
from companion.core.messages import Words, _
from companion.games.thieves.mending import slips
from companion.games.thieves.mending.slips import Edit
from companion.games.thieves.rules import game, moves, turns
from companion.games.thieves.rules.box import FRESH_BOX, INDEX, POSITIONS, Drawer
from companion.games.thieves.rules.gems import NO_GEMS
from companion.games.thieves.rules.lines import read_move
from companion.games.thieves.rules.state import Player, State
from companion.games.thieves.rules.stories import Stories

Edits = tuple[Edit, ...]
Packed = tuple[int, str]  # a number for all but the box, and a letter for each drawer
Step = Callable[[int, str], Packed | None]  # None if the rules refuse
_Story = tuple[Packed, Edits]

MAX_LINES = 2_000
MAX_EDITS = 60

_WIDTH, _WIDEST, _FAVOURED = 1500, 8000, 60  # stories
_MOST_RIVALS = 20
_AN_EDIT, _ODDITY = 2.5, 0.03  # costs
# Tried in turn at a line that no story can play: so many edits more, from so many openings before the line that last
# needed one, or else before this line.
_ATTEMPTS = ((1, 4, True), (1, 24, True), (2, 5, False), (2, 15, False), (3, 6, False))
_MOVE = attrgetter("move")


class Unexplained(Refusal):
    def __init__(self, reason: Words, at: int) -> None:
        super().__init__(reason)
        self.at = at  # counts the lines from 0, without the header


def repair(start: State, lines: Sequence[Line]) -> Edits:
    """Raises Unexplained, for the first line that no edits account for."""
    entered: list[moves.Move] = []
    unreadable = None
    for line in lines:
        try:
            entered.append(read_move(line, start.setup.names))
        except Refusal as refusal:
            unreadable = Unexplained(refusal.reason, len(entered))
            break
    edits = _fewest_edits(start, entered) if _first_refusal(start, entered) else ()
    if unreadable:
        raise unreadable
    return edits


def _fewest_edits(start: State, entered: list[moves.Move]) -> Edits:
    if len(entered) > MAX_LINES:
        raise Malformed(_("The record is too long to mend: the limit is {most} lines.").format(most=MAX_LINES))
    found = Search(start, [_read_closely(move) for move in entered]).run(MAX_EDITS)
    if not found.alive:
        refusal = _first_refusal(start, slips.applied(entered[: found.reach + 1], found.closest, _MOVE))
        reason = refusal.reason if refusal else turns.DOES_NOT_FIT
        raise Unexplained(_("No likely slips explain this line. {reason}").format(reason=reason), found.reach)
    return ranked(start, entered, found.alive)[0]


def _read_closely(move: moves.Move) -> moves.Move:
    """Whoever says what lay in a secret compartment has seen that the drawer is long."""
    if isinstance(move, moves.TrySecret) and move.evidence.found is not None and move.evidence.short is None:
        return replace(move, evidence=move.evidence._replace(short=False))
    return move


def _first_refusal(state: State, entered: Sequence[moves.Move]) -> Refusal | None:
    try:
        for move in entered:
            state = game.play(state, move)
    except Refusal as refusal:
        return refusal
    return None


def ranked(start: State, entered: Sequence[moves.Move], alive: Sequence[Edits]) -> list[Edits]:
    """Of equally small explanations, first those that best fit the camera's counts and the players' corrections."""
    if not any(isinstance(move, moves.Seen | moves.Correct) for move in entered):
        return list(alive[:_MOST_RIVALS])
    return sorted(alive[:_MOST_RIVALS], key=lambda edits: _miscounts(start, slips.applied(entered, edits, _MOVE)))


def _miscounts(state: State, entered: Sequence[moves.Move]) -> int:
    count = 0
    for move in entered:
        if isinstance(move, moves.Seen | moves.Correct):
            count += turns.miscounts(state, move)
        state = game.play(state, move)
    return count


class Findings(NamedTuple):
    alive: list[Edits]  # equally small explanations that end differently, the likeliest first
    reach: int  # if there are none: the first line that nothing explained
    closest: Edits  # and the likeliest explanation that got there
    complete: bool = False  # no equally small one was passed over


class Search(Stories[_Story, tuple[int, int]]):
    """A step is a line's number, and how many edits a story may have made by its end."""

    def __init__(
        self, start: State, entered: Sequence[moves.Move], fixed: Collection[int] = (), with_scores: bool = False
    ) -> None:
        """No edit is made at the `fixed` lines. `with_scores` keeps apart what differs only in the black cushions."""
        counted = any(isinstance(move, moves.Seen | moves.Check) for move in entered)
        stepper = Stepper(with_scores=with_scores or counted)
        self._plays = [stepper.step(move) for move in entered]
        self._openings = [0, *accumulate(isinstance(move, moves.Open) for move in entered)]
        followed = next((at for at, move in enumerate(entered) if move is moves.Bare.UNTRACK), len(entered))
        self._slips = [
            [(edit, edit.place[1], edit.move and stepper.step(edit.move)) for edit in slips.edits_at(entered, at)]
            if at < followed and at not in fixed
            else []
            for at in range(len(entered))
        ]
        self._promising: set[Edit] = set()  # the edits of the stories that have got furthest
        first: _Story = stepper.pack(start), ()
        super().__init__([(first, 1.0)], self._branches, lambda story: (story[0], len(story[1])), _WIDTH)

    def run(self, most: int, known: Sequence[int] = ()) -> Findings:
        """Starts with an edit allowed at each `known` line, and gives up past `most` edits.

        If stories had to be dropped, it first tries again with more of them.
        """
        found = self._run(most, known, _ATTEMPTS)
        if found.alive or all(len(beam) < _WIDTH for beam in self._beams[: found.reach + 1]):
            return found
        self._width = _WIDEST
        self.explain([])
        again = self._run(most, known, _ATTEMPTS[:2])
        return again if again.reach > found.reach else found

    def _run(self, most: int, known: Sequence[int], attempts: Sequence[tuple[int, int, bool]]) -> Findings:
        allowed, before = [bisect_right(known, at) for at in range(len(self._plays))], max(known, default=0)
        free = len(allowed)  # the opening from which edits are not kept to the known lines
        self._promising = {edit for at in known for edit, _place, _play in self._slips[at]}
        reach = self._reach(allowed, known, free)
        while reach < len(allowed):
            closest, *others = self._smallest(reach)
            self._promising = {edit for edits in (closest, *others[:_FAVOURED]) for edit in edits}
            for more, back, from_the_last in attempts:
                since = self._openings[before if from_the_last else reach] - back
                wider = [count + more * (self._openings[at] >= since) for at, count in enumerate(allowed)]
                if wider[-1] <= most and (further := self._reach(wider, known, min(free, since))) > reach:
                    allowed, before, reach, free = wider, reach, further, min(free, since)
                    break
            else:
                return Findings([], reach, closest)
        alive = self._smallest(reach)
        complete = len(set(allowed)) <= 1 and all(len(beam) < _WIDTH for beam in self._beams) and len(alive[0]) <= 1
        return Findings(alive, reach, alive[0], complete)

    def _reach(self, allowed: Sequence[int], known: Sequence[int], free: int) -> int:
        self.explain([(at, count * (at in known or self._openings[at] >= free)) for at, count in enumerate(allowed)])
        return sum(map(bool, self._beams)) - 1

    def _smallest(self, lines: int) -> list[Edits]:
        found = [edits for (_state, edits), _chance in self._beams[lines]]
        fewest = min(map(len, found))
        return sorted((each for each in found if len(each) == fewest), key=lambda each: sum(e.oddity for e in each))

    def _branches(self, story: _Story, step: tuple[int, int], first: int = 0) -> Iterator[tuple[_Story, float]]:
        """`first` is the earliest place at this line that is still free for an edit."""
        (state, edits), (at, allowed) = story, step
        if after := self._plays[at](*state):
            yield (after, edits), 0.0
        for edit, place, play in self._slips[at] if len(edits) < allowed else ():
            if place >= first and (after := play(*state) if play else state):
                longer, cost = (after, (*edits, edit)), _ODDITY * edit.oddity + _AN_EDIT * (edit not in self._promising)
                if not edit.inserts:
                    yield longer, cost
                    continue
                for each, more in self._branches(longer, step, place + 1):
                    yield each, cost + more


class Stepper:
    """Plays moves on packed states, and asks the rules about each drawer only once."""

    def __init__(self, *, with_scores: bool) -> None:
        self._with_scores = with_scores
        self._tables: list[State] = []
        self._numbers: dict[State, int] = {}
        self._open_drawer: list[int] = []
        self._drawers: list[Drawer] = []
        self._letters: dict[Drawer, str] = {}
        self._upside_down: dict[int, str] = {}
        self._steps: dict[moves.Move, Step] = {}

    def pack(self, state: State) -> Packed:
        return self._number(state), "".join(self._letter(drawer) for drawer in state.box or ())

    def step(self, move: moves.Move) -> Step:
        if move not in self._steps:
            if game.overrules_the_box(move):
                self._steps[move] = self._on_whole_box(move)
            elif isinstance(move, moves.Open | moves.PutIn | moves.Take | moves.TrySecret):
                self._steps[move] = self._on_one_drawer(move)
            else:
                self._steps[move] = self._on_no_drawer(move)
        return self._steps[move]

    def _number(self, state: State) -> int:
        # What cannot make a later line illegal is left out, so that more explanations share a table.
        table = state._replace(box=state.box and FRESH_BOX, turn=state.turn if state.drawer_open else None)
        if not self._with_scores:
            table = table._replace(players=tuple(Player(NO_GEMS, *player[1:]) for player in state.players))
        number = self._numbers.setdefault(table, len(self._tables))
        if number == len(self._tables):
            self._tables.append(table)
            self._open_drawer.append(INDEX[table.turn.position] if table.turn and table.turn.position else 0)
        return number

    def _letter(self, drawer: Drawer) -> str:
        if drawer not in self._letters:
            code = len(self._drawers)
            self._drawers.append(drawer)
            self._letters[drawer] = chr(code)
            self._upside_down[code] = self._letter(drawer.upside_down())
        return self._letters[drawer]

    def _ask(self, table: int, box: str, move: moves.Move) -> State | None:
        state = self._tables[table]
        try:
            return game.play(state._replace(box=state.box and tuple(self._drawers[ord(each)] for each in box)), move)
        except Refusal:
            return None

    def _on_whole_box(self, move: moves.Move) -> Step:
        def step(table: int, box: str) -> Packed | None:
            state = self._ask(table, box, move)
            # Once the box is no longer followed, any word will do for it.
            return state and (self.pack(state) if state.box else (self._number(state), "\0" * len(POSITIONS)))

        return step

    def _on_one_drawer(self, move: moves.Move) -> Step:
        opened = INDEX[move.position] if isinstance(move, moves.Open) and move.position else None
        open_drawer = self._open_drawer
        answers: dict[Packed, Packed | None] = {}

        def step(table: int, box: str) -> Packed | None:
            index = open_drawer[table] if opened is None else opened
            question = table, box[index]
            if question not in answers:
                state = self._ask(table, box, move)
                letter = self._letter(state.box[index]) if state and state.box else box[index]
                answers[question] = state and (self._number(state), letter)
            answer = answers[question]
            return answer and (answer[0], box[:index] + answer[1] + box[index + 1 :])

        return step

    def _on_no_drawer(self, move: moves.Move) -> Step:
        shuffle = itemgetter(*moves.sources_of(move)) if isinstance(move, moves.Handle) else None
        turn_over = self._upside_down if isinstance(move, moves.Flip) else None
        answers: dict[int, int | None] = {}

        def step(table: int, box: str) -> Packed | None:
            if table not in answers:
                state = self._ask(table, box, move)
                answers[table] = None if state is None else self._number(state)
            answer = answers[table]
            if answer is None:
                return None
            if shuffle:
                box = "".join(shuffle(box))
            return answer, box.translate(turn_over) if turn_over else box

        return step
