"""Where the hidden criminals can be, from the police's view alone.

Narrowing rules out most places. Each place that is left is then either shown to be possible, by a solution (a place on
every card in every frame) that fits all the clues, or ruled out by trying every case. The work is bounded, and a place
that is still undecided at the end is kept.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from companion.games.fuga.deduction.clues import Candidates, Clues, Transition, fitting_clues, members, narrow, narrowed
from companion.games.fuga.rules.pieces import Pawn
from companion.games.fuga.rules.view import PoliceView

Solution = list[Candidates]

# Older moves hardly ever matter, and leaving them out keeps the cost flat however long the record is.
MOVES = 40
# Work is counted, not timed, so that every machine gives the same answer.
WORK = 2_500
DEAD_ENDS = 8


def next_frames(step: Transition, now: Candidates, allowed: Candidates, preferred: int) -> Iterator[Candidates]:
    """The frames that can follow one of a solution's. A new card shows the `preferred` place first."""
    ends = step.passage.ends(_origin(step, now)) if step.passage else -1
    for sources, card in step.layouts:
        cards = [*now, ~sum(now)]
        cards[card] &= ends
        after = [cards[source] & places for source, places in zip(sources, allowed, strict=True)]
        if 0 in after:
            continue
        if card < len(now):
            yield tuple(after)
            continue
        slot = sources.index(card)
        for places in (after[slot] & preferred, after[slot] & ~preferred):
            for place in members(places):
                after[slot] = 1 << place
                yield tuple(after)


def other_endings(steps: Sequence[Transition], frames: Sequence[Candidates], solution: Solution, card: int) -> int:
    """The places that a card of the last frame could show, if only it and the card it was reached from changed."""
    place = solution[-1][card]
    free, moves = _alternatives(steps, frames, solution, len(solution) - 1, place)
    endings = _reached(steps, solution, moves, place, free)
    if not moves:
        return endings
    first = min(moves)
    step = steps[first]
    if step.passage and step.origin_card is not None:
        origin = solution[first][step.origin_card]
        origin_free, origin_moves = _alternatives(steps, frames, solution, first, origin)
        if moves & origin_moves == {first}:
            origins = _reached(steps, solution, origin_moves - {first}, origin, origin_free)
            endings |= _reached(steps, solution, moves - {first}, place, free) & step.passage.ends(origins)
    return endings


def _origin(step: Transition, before: Candidates) -> int:
    return step.origin if step.origin_card is None else before[step.origin_card]


def _alternatives(
    steps: Sequence[Transition], frames: Sequence[Candidates], solution: Solution, time: int, place: int
) -> tuple[int, set[int]]:
    """What a card could show instead for as long as it lies there, routes aside, and the steps to and from it."""
    while time + 1 < len(solution) and place in solution[time + 1]:
        time += 1
    leaving = time < len(steps) and steps[time].origin_card == solution[time].index(place)
    moves = {time} if leaving else set()
    # A card that leaves was still there when the next one was taken from the deck.
    free = ~sum(solution[time + 1]) if time < len(steps) else -1
    while place in solution[time]:
        free &= frames[time][solution[time].index(place)] & ~(sum(solution[time]) - place)
        step = steps[time - 1]
        left = step.origin_card is not None and solution[time - 1][step.origin_card] == place
        if left or (step.passage and solution[time][step.arrival] == place):
            moves.add(time - 1)
        time -= 1
    return free & ~sum(solution[time]), moves


def _reached(steps: Sequence[Transition], solution: Solution, moves: set[int], place: int, free: int) -> int:
    """Those of the free places that these steps to and from the card still allow."""
    for number in moves:
        step = steps[number]
        assert step.passage
        end = solution[number + 1][step.arrival]
        free &= step.passage.ends(_origin(step, solution[number]) if end == place else end)
    return free


def possible(view: PoliceView, work: int = WORK) -> dict[Pawn, list[str]]:
    """Each hidden criminal's possible places, sorted. Raises Illegal without a map."""
    moves = MOVES
    while True:
        clues, _frames = fitting_clues(view, moves)
        solver = Solver(clues, work)
        last = solver.last_frame()
        if not (solver.contradicted and clues.moves):
            return {pawn: clues.grid.names_in(last[clues.standing[pawn]]) for pawn in view.hidden}
        moves = clues.moves - 1


class _OutOfWork(Exception):
    pass


class Solver:
    def __init__(self, clues: Clues, work: int = WORK) -> None:
        self.steps = clues.steps
        self.frames = narrowed(clues)
        # The places that no solution has shown yet, for each card with a pawn on it.
        self.open = {card: self.frames[-1][card] for card in clues.standing.values()}
        self.work_left = work
        self.solution: Solution = [()]
        self.failures = [1] * len(self.frames)
        self.furthest = 0
        self.contradicted = False  # no solution at all fits the clues

    def last_frame(self) -> Candidates:
        with suppress(_OutOfWork):
            for card in self.open:
                while not self.contradicted and self.open[card] and self.frames[-1][card].bit_count() > 1:
                    self._settle(card)
        return self.frames[-1]

    def _settle(self, card: int) -> None:
        """Finds a solution for one of the card's open places, or rules them all out."""
        last = len(self.steps)
        solution = self._solve(self._with(self.frames, last, card, self.open[card]))
        if solution:
            self.solution = solution
            for each in self.open:
                self.open[each] &= ~other_endings(self.steps, self.frames, solution, each)
            self._spend(10)
        else:
            rest = self._with(self.frames, last, card, ~self.open[card])
            self.frames, self.contradicted = rest or self.frames, rest is None
            self.open = {card: places & self.frames[-1][card] for card, places in self.open.items()}

    def _solve(self, frames: list[Candidates] | None) -> Solution | None:
        cases = [iter([frames])]
        while cases:
            for case in cases[-1]:
                if case:
                    if solution := self._guess(case):
                        return solution
                    cases.append(self._split(case))
                    break
            else:
                cases.pop()
        return None

    def _guess(self, frames: list[Candidates]) -> Solution | None:
        """Tries for a solution quickly: first one that begins as the last did, then a new one."""
        fitting = 0
        for earlier, frame in zip(self.solution, frames, strict=False):
            if not all(map(int.__and__, earlier, frame)):
                break
            fitting += 1
        solution = self._extend(frames, self.solution[: max(fitting - 2, 1)])
        if not solution and fitting > 3:
            solution = self._extend(frames, [()])
        if not solution:
            self.failures[self.furthest] += 1
        return solution

    def _split(self, frames: list[Candidates]) -> Iterator[list[Candidates] | None]:
        """The cases for one card: one with few places left, at a moment where solutions keep failing."""
        choices = [
            (places.bit_count() / self.failures[time], time, card)
            for time, frame in enumerate(frames)
            for card, places in enumerate(frame)
            if places.bit_count() > 1
        ]
        self._spend(len(frames) // 4)
        if choices:
            _score, time, card = min(choices)
            for place in members(frames[time][card]):
                yield self._with(frames, time, card, 1 << place)

    def _with(self, frames: list[Candidates], time: int, card: int, places: int) -> list[Candidates] | None:
        frames, frame = list(frames), frames[time]
        frames[time] = (*frame[:card], frame[card] & places, *frame[card + 1 :])
        failed, work = narrow(self.steps, frames, (time - 1, time))
        self._spend(work)
        if failed is None:
            return frames
        self.failures[failed] += 1
        self.failures[failed + 1] += 1
        return None

    def _extend(self, frames: list[Candidates], beginning: Solution) -> Solution | None:
        """Carries a solution on to the last frame, giving up after so many dead ends."""
        solution, dead_ends = list(beginning), DEAD_ENDS
        self.furthest = len(solution) - 1
        ways: list[Iterator[Candidates]] = []
        while len(solution) < len(frames):
            self._spend(1)
            time = len(solution)
            step = self.steps[time - 1]
            preferred = self.solution[time][step.arrival] if step.passage and time < len(self.solution) else 0
            ways.append(next_frames(step, solution[-1], frames[time], preferred))
            self.furthest = max(self.furthest, time - 1)
            while (frame := next(ways[-1], None)) is None:
                ways.pop()
                solution.pop()
                dead_ends -= 1
                if not ways or not dead_ends:
                    return None
            solution.append(frame)
        return solution

    def _spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise _OutOfWork
