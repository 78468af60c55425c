"""One search for what the players forgot to enter. It only reads a timeline, so it can run on any thread."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.games.thieves.mending import guesses, repair, slips
from companion.games.thieves.mending.guesses import Entry, lines_to_reach
from companion.games.thieves.mending.repair import Edits, Findings, Search
from companion.games.thieves.rules import moves
from companion.games.thieves.rules.box import POSITIONS
from companion.games.thieves.rules.cards import TAKERS
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.lines import OPENINGS, read_move
from companion.games.thieves.rules.state import Contradiction, Secret, State
from companion.records.timeline import Timeline

_MOST_NEW = 3  # edits at one search. Past three, the players' word is likelier than the explanation
_AFRESH = 1  # of the latest guesses, so many may move to other lines at once
_RIVALS = 150  # of each search, the most that are compared


@dataclass(frozen=True)
class Case:
    """The game as the players now say that it went."""

    timeline: Timeline[State]
    past: Sequence[Entry]
    line: Line | None = None  # the next line, which does not fit
    later: Sequence[Line] = ()  # those that had followed it, to be kept if they still fit
    confirmed: int = 0  # so many entries still stand as the screen showed them
    fixed: Collection[int] = ()  # the entries for which the players have just vouched
    unanswered: Sequence[Entry] | None = None  # `past` before the players said what was done with the box

    def after(self, entries: Sequence[Entry]) -> State:
        return reduce(RULES.apply, _played(entries), RULES.start(self.timeline.header))

    def lines(self, past: Sequence[Entry], last: Sequence[Entry], searched: bool = False) -> list[Line]:
        """What to write for these entries, with as many of the later lines as fit after them."""
        wanted = [*past, *last]
        state = self.after(wanted)
        for entered in self.later:
            with suppress(Refusal):
                line = at_its_word(state, entered) if is_tapped(entered) else entered
                state = RULES.apply(state, line)
                wanted.append(Entry(line, line))
        appended = sum(entry.played is not None for entry in wanted[len(past) :])
        return lines_to_reach(self.timeline, wanted, appended, searched)


def is_tapped(line: Line) -> bool:
    """Whether it may be the wrong drawer. Then it is taken at its word until play has gone on."""
    says_what_fell = "fell" in line or line.get("anything_fell") is False or bool(line.get("short"))
    return line["do"] in OPENINGS and line.get("source") != "dock" and says_what_fell


def plain_line(line: Line) -> Line:
    return {field: value for field, value in line.items() if field != "anyway"}


def at_its_word(state: State, line: Line) -> Line:
    """With `anyway` if, and only if, it contradicts the box."""
    try:
        RULES.apply(state, plain_line(line))
    except Refusal as refusal:
        if isinstance(refusal, Contradiction):
            return {**line, "anyway": True}
    return plain_line(line)


def explain(case: Case) -> list[Line] | None:
    """What to write so that the record agrees with the table, if slips can account for the difference."""
    start, floor = _last_clean_sheet(case)
    open_entries = [*case.past[floor:], *([Entry(case.line, case.line)] if case.line else [])]
    lines = [entry.entered for entry in open_entries if entry.entered]
    if len(lines) > repair.MAX_LINES:
        return None
    with suppress(Refusal):  # only in a file whose guesses were edited by hand
        found = list(_explanations(case, start, open_entries, floor))
        plain = found[-1][1]
        for entered, findings in found:
            mendings = []
            for edits in repair.ranked(start, entered, findings.alive):
                wanted = [*case.past[:floor], *_with_edits(lines, edits)]
                split = len(wanted) - bool(case.line)
                with suppress(Refusal):  # it leans on what the screen showed of a drawer that it leaves unknown
                    mendings.append((case.lines(wanted[:split], wanted[split:], searched=True), wanted))
                if mendings and not case.later:
                    break
            if mendings:  # the likeliest of those that keep the most of what followed
                mending, wanted = max(mendings, key=lambda each: _kept(each[0]))
                kept, length = _played(wanted[:floor]), len(_played(wanted))
                rivals = [[*kept, *slips.mended(lines, edits)] for _, each in found for edits in each.alive[:_RIVALS]]
                # The dock counts no gems, so that one slip often explains what two have caused.
                sensed = any(line.get("source") == "dock" for line in lines)
                complete = not (floor or sensed or _is_uncounted_takings(case)) and plain.complete
                complete = complete and len(plain.alive) <= _RIVALS
                return guesses.with_rivals(case.timeline, mending, length, rivals, complete)
    return None


def _kept(mending: list[Line]) -> tuple[int, int]:
    """How many lines it keeps, and how many of them fit the box."""
    return len(mending), sum("anyway" not in line for line in mending)


def _is_uncounted_takings(case: Case) -> bool:
    """That nothing fell is all that is known of it, so one slip often explains what two have caused."""
    move = read_move(case.line, case.timeline.state.setup.names) if case.line else None
    if not isinstance(move, moves.Open) or move.evidence.found is not None or move.evidence.fell:
        return False
    return case.after(case.past).players[move.seat].card in TAKERS


def _played(entries: Sequence[Entry]) -> list[Line]:
    return [entry.played for entry in entries if entry.played]


def _explanations(
    case: Case, start: State, open_entries: list[Entry], floor: int
) -> Iterator[tuple[list[moves.Move], Findings]]:
    names = start.setup.names
    places = [index for index, entry in enumerate(open_entries) if entry.entered]
    plain = [read_move(entry.entered, names) for entry in open_entries if entry.entered]
    fixed = {at for at, index in enumerate(places) if index + floor in case.fixed}
    confirmed = _as_confirmed(start, open_entries[: max(case.confirmed - floor, 0)])
    confirmed += plain[len(confirmed) :]
    for at in _before_corrections(plain):
        confirmed[at] = plain[at]
    if isinstance(plain[-1], moves.Check):  # the screen was wrong about a cushion, and there is no telling since when
        confirmed = plain
    known = [min(bisect_left(places, at), len(plain) - 1) for at, entry in enumerate(open_entries) if entry.guessed]
    most = len(known) + _MOST_NEW * (case.line is not None)
    # What the screen said and nobody disputed makes an explanation likelier. But perhaps nobody read it.
    for entered in [confirmed] if confirmed == plain else [confirmed, plain]:
        yield entered, Search(start, entered, fixed, with_scores=True).run(most, known[:-_AFRESH])


def _last_clean_sheet(case: Case) -> tuple[State, int]:
    """The state at the start, or after the whole box was last forgotten, and how many entries lead to it."""
    names, floor = case.timeline.state.setup.names, 0
    for index, (_entered, line) in enumerate(case.past, 1):
        if line and line["do"] == "forget" and read_move(line, names) == moves.Forget(POSITIONS):
            floor = index if not case.fixed or index <= min(case.fixed) else floor
    return case.after(case.past[:floor]), floor


def _as_confirmed(state: State, entries: Sequence[Entry]) -> list[moves.Move]:
    """The entered moves, each opening that a player tapped with what the screen then showed of it as evidence."""
    result: list[moves.Move] = []
    tapped: tuple[int, moves.Open] | None = None
    for entered, played in entries:
        if played:
            state = RULES.apply(state, played)
        if not entered:
            continue
        move, turn = read_move(entered, state.setup.names), state.turn
        result.append(move)
        if isinstance(move, moves.Open):
            tapped = None if entered.get("source") == "dock" else (len(result) - 1, move)
        if tapped is None or turn is None:
            continue
        if isinstance(move, moves.Open | moves.Take | moves.TrySecret):
            at, opening = tapped
            found = opening.evidence.found if turn.taken is None else turn.taken
            shown = opening.evidence._replace(fell=turn.fell, alarm=turn.alarm, found=found)
            result[at] = replace(opening, evidence=shown)
        if isinstance(move, moves.TrySecret) and turn.secret is Secret.OPENED:
            result[-1] = replace(move, evidence=move.evidence._replace(short=False, found=turn.secret_gems))
    return result


def _before_corrections(entered: Sequence[moves.Move]) -> Iterator[int]:
    """The lines of a round that came before a cushion was corrected: the screen was wrong about one of them."""
    round_start = 0
    for at, move in enumerate(entered):
        if isinstance(move, moves.Cards) and not move.reveal:
            round_start = at
        elif isinstance(move, moves.Correct):
            yield from range(round_start, at)


def _with_edits(lines: Sequence[Line], edits: Edits) -> list[Entry]:
    def guess(edit: slips.Edit) -> Entry:
        return Entry(None if edit.inserts else lines[edit.at], slips.line_for(edit, lines[edit.at]))

    return slips.applied([Entry(line, line) for line in lines], edits, guess)
