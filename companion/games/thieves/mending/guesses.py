"""Keeps the app's guesses apart from what players entered, and says which cushions they may have got wrong.

Each mending is an `amend` line. Its `guesses` list every line then in force that is the app's doing, so that later
evidence can overturn them. Its `rivals` are equally short explanations, as edits of the lines in force. They are
played on beside the game until a line refutes them, and a cushion is in doubt while one of them has other gems on it.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from companion.core import fields
from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.games.thieves.rules import moves
from companion.games.thieves.rules.cards import TAKERS, Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import RED, Cushion
from companion.games.thieves.rules.lines import read_move
from companion.games.thieves.rules.state import State
from companion.records.timeline import MAX_EDITS, Checkpoint, Step, Timeline


class Entry(NamedTuple):
    """One place in the game. The two lines differ where the app has guessed."""

    entered: Line | None
    played: Line | None

    @property
    def guessed(self) -> bool:
        return self.entered != self.played


def entries(timeline: Timeline[State]) -> list[Entry]:
    played = timeline.played()
    result: list[Entry] = []
    taken = 0
    for guess in _listed(timeline, "guesses"):
        match guess:
            case {"at": int(at), "entered": dict() | None as entered, "played": dict() | None as line} if (
                taken <= at <= len(played)
                and (line is None or played[at : at + 1] == [line])
                and (_is_readable(entered, timeline.state) if entered else line)
            ):
                result += [*(Entry(each, each) for each in played[taken:at]), Entry(entered, line)]
                taken = at + (line is not None)
            case _:  # The file was edited by hand: its lines stand as they are.
                return [Entry(line, line) for line in played]
    return result + [Entry(line, line) for line in played[taken:]]


def _is_readable(line: Line, state: State) -> bool:
    with suppress(Refusal):
        read_move(line, state.setup.names)
        return True
    return False


def _mended(timeline: Timeline[State], field: str) -> Any:
    """That field of the latest mending."""
    step = timeline.done
    while step is not None:
        for line in reversed(step.lines):
            if line["do"] == "amend":
                return line.get(field)
        step = step.below
    return None


def _listed(timeline: Timeline[State], field: str) -> list[Any]:
    items = _mended(timeline, field)
    return items if isinstance(items, list) else []


def differences(old: Sequence[Line], new: Sequence[Line]) -> list[Line]:
    """An amendment's edits."""
    before, after = ([json.dumps(line, sort_keys=True) for line in lines] for lines in (old, new))
    return [
        {"at": start, "drop": end - start, "insert": list(new[first:last])}
        for change, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if change != "equal"
    ]


def lines_to_reach(timeline: Timeline[State], wanted: Sequence[Entry], appended: int, searched: bool) -> list[Line]:
    """What to write so that `wanted` is in force. Its last `appended` lines are written plainly, after the mending.

    After a search there is always a mending, to carry what is still in doubt.
    """
    target: list[Line] = []
    guesses = []
    for entry in wanted:
        if entry.guessed:
            guesses.append({"at": len(target), "entered": entry.entered, "played": entry.played})
        if entry.played:
            target.append(entry.played)
    split = len(target) - appended
    old = timeline.played()
    edits = differences(old, target[:split])
    if not searched and not edits and guesses == _listed(timeline, "guesses"):
        return target[split:]
    return [{"do": "amend", "edits": edits or [{"at": len(old)}], "guesses": guesses}, *target[split:]]


MOST_RIVALS = 60  # each costs a little at every later tap


def with_rivals(
    timeline: Timeline[State], mending: list[Line], length: int, rivals: Iterable[list[Line]], complete: bool
) -> list[Line]:
    """Each rival stands for the first `length` lines in force after the mending. `complete`: there are no others."""
    mended = reduce(Timeline.then, mending, timeline)
    checkpoints, played = mended.now.chain(), mended.played()[:length]
    ends: dict[State, list[Line]] = {mended.state._replace(turn=None): []}
    for rival in rivals:
        fork = next((at for at, (one, other) in enumerate(zip(played, rival, strict=False)) if one != other), length)
        edits = [edit | {"at": edit["at"] + fork} for edit in differences(played[fork:], rival[fork:])]
        if state := _rival(checkpoints, edits):
            ends.setdefault(state._replace(turn=None), edits)
    # If some must go, then those that would raise no doubt yet.
    cushions = mended.state.cushions
    kept = [ends[state] for state in sorted(ends, key=lambda state: state.cushions == cushions) if ends[state]]
    unsure = {} if complete and len(kept) <= MOST_RIVALS else {"unsure": mended.now.count}
    return [mending[0] | {"rivals": kept[:MOST_RIVALS]} | unsure, *mending[1:]]


class Doubts:
    """It remembers where the rivals stood, so that a tap costs each of them one line."""

    def __init__(self) -> None:
        self._done: Step[State] | None = None
        self._rivals: list[State] = []
        self._suspects: set[Cushion] = set()
        self._cushions: list[Cushion] = []

    def about(self, timeline: Timeline[State]) -> list[Cushion]:
        """The cushions in doubt."""
        if timeline.done is self._done:
            return self._cushions
        added = _added(timeline.done, self._done)
        if added is None:
            checkpoints = timeline.now.chain()
            rivals = [_rival(checkpoints, edits) for edits in _listed(timeline, "rivals")[:MOST_RIVALS]]
        else:
            rivals = [_after(state, added) for state in self._rivals]
        if added is None or self._suspects:  # a plain line makes no new suspect
            self._suspects = _suspects(timeline)
        self._done, self._rivals = timeline.done, [state for state in rivals if state]
        own, *others = (state.cushions for state in (timeline.state, *self._rivals))
        self._cushions = [it for it in own if it in self._suspects or any(other[it] != own[it] for other in others)]
        return self._cushions


def _added(step: Step[State] | None, earlier: Step[State] | None) -> list[Line] | None:
    """The lines since an earlier step. None if that was undone, or the box has been mended or forgotten since."""
    lines: list[Line] = []
    while step is not earlier:
        if step is None or any(line["do"] in ("amend", "forget") for line in step.lines):
            return None
        lines = [*step.lines, *lines]
        step = step.below
    return lines


def _rival(checkpoints: Sequence[Checkpoint[State]], edits: object) -> State | None:
    """Where it stands now. None if it has been refuted, or spoilt in an editor."""
    lines, first = [checkpoint.line for checkpoint in checkpoints[1:]], len(checkpoints) - 1
    with suppress(Refusal):
        for value in reversed(fields.sequence(edits, "rivals", MAX_EDITS)):
            edit = fields.fields(value, "rivals")
            first = fields.number(edit.get("at"), "at", 0, first)
            end = first + fields.number(edit.get("drop", 0), "drop", 0, len(lines))
            insert = fields.sequence(edit.get("insert", []), "insert", MAX_EDITS)
            lines[first:end] = [fields.fields(line, "insert") for line in insert]
        return _after(checkpoints[first].state, lines[first:])
    return None


def _after(state: State, lines: Sequence[Line]) -> State | None:
    with suppress(Refusal):
        return reduce(RULES.apply, lines, state)
    return None


def _suspects(timeline: Timeline[State]) -> set[Cushion]:
    """Those that nobody has counted since a guess changed their fakes, or since a model that is in doubt paid them.

    It is in doubt up to the last `forget`, and up to a mending whose search may have passed over an explanation.
    """
    checkpoints, names = timeline.now.chain(), timeline.state.setup.names
    lost = max((each.count for each in checkpoints[1:] if each.line["do"] == "forget"), default=0)
    unsure = _mended(timeline, "unsure")
    until = max(lost, unsure) if isinstance(unsure, int | float) else lost
    cushions: set[Cushion] = set()
    guessed = (entry.guessed for entry in entries(timeline) if entry.played)
    for is_guess, (before, after) in zip(guessed, pairwise(checkpoints), strict=True):
        if not (is_guess or cushions or after.count <= until):
            continue  # reading every line would slow each tap
        match read_move(after.line, names):
            case moves.Correct() | moves.Check() as counted:
                cushions -= counted.counts(names).keys()
            case moves.Pick() if not after.state.red:
                cushions.discard(RED)
            case moves.PutIn(seat) if is_guess:
                cushions.add((names[seat], "white"))
            case moves.Open() | moves.TrySecret() as opening if after.count <= until:
                cushions.update(_paid_unseen(before.state, opening))
    return cushions


def _paid_unseen(before: State, move: moves.Open | moves.TrySecret) -> Iterator[Cushion]:
    said, role = move.evidence, before.players[move.seat].card
    if said.fell is None and not said.short:
        yield RED
        if isinstance(move, moves.Open):  # an alarm may have fallen too
            yield from ((before.name(seat), "black") for seat, player in enumerate(before.players) if not player.alarm)
    if role in TAKERS and said.found is None and not said.fell and not said.short:
        yield RED if role is Role.SMUGGLER else (before.name(move.seat), "black")
