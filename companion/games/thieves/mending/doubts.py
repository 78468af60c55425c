"""Which cushions a mending may have got wrong.

Its `amend` line lists the `rivals`: equally short explanations, as edits of the lines in force. They are played on
beside the game until a line refutes them, and a cushion is in doubt while one of them has other gems on it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce

from companion.core import fields
from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.games.thieves.mending.guesses import differences, latest_mending
from companion.games.thieves.rules import moves
from companion.games.thieves.rules.cards import TAKERS, Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import RED, Cushion, Gems
from companion.games.thieves.rules.lines import read_move
from companion.games.thieves.rules.state import State
from companion.records.timeline import MAX_EDITS, Checkpoint, Timeline

MOST_RIVALS = 60  # each costs a little at every later tap


def with_rivals(
    timeline: Timeline[State], mending: list[Line], length: int, rivals: Iterable[list[Line]], complete: bool
) -> list[Line]:
    """Each rival stands for the first `length` lines in force after the mending. `complete`: there are no others."""
    mended = reduce(Timeline.then, mending, timeline)
    moments, played = mended.now.chain(), mended.played()[:length]
    ends: dict[State, list[Line]] = {mended.state._replace(turn=None): []}
    for rival in rivals:
        fork = next((at for at, (one, other) in enumerate(zip(played, rival, strict=False)) if one != other), length)
        edits = [edit | {"at": edit["at"] + fork} for edit in differences(played[fork:], rival[fork:])]
        if state := _rival(moments, edits):
            ends.setdefault(state._replace(turn=None), edits)
    # If some must go, then those that would raise no doubt yet.
    cushions = mended.state.cushions
    kept = [ends[state] for state in sorted(ends, key=lambda state: state.cushions == cushions) if ends[state]]
    unsure = {} if complete and len(kept) <= MOST_RIVALS else {"unsure": mended.now.count}
    return [mending[0] | {"rivals": kept[:MOST_RIVALS]} | unsure, *mending[1:]]


class Doubts:
    """It remembers where the rivals stood, so that a tap costs each of them one line."""

    def __init__(self) -> None:
        self._mending: Line | None = None
        self._moment: Checkpoint[State] | None = None
        self._rivals: list[State] = []

    def about(self, timeline: Timeline[State]) -> dict[Cushion, set[Gems]]:
        """Each cushion in doubt, with all that the explanations have on it. Only the game's own may be shown."""
        mending = latest_mending(timeline)
        if mending is None:
            return {}
        moments, was = timeline.now.chain(), self._moment
        if mending is self._mending and was and was in moments:
            rivals = [_after(state, [moment.line for moment in moments[was.count + 1 :]]) for state in self._rivals]
        else:
            stored = mending.get("rivals")
            rivals = [_rival(moments, edits) for edits in stored[:MOST_RIVALS]] if isinstance(stored, list) else []
        self._mending, self._moment, self._rivals = mending, timeline.now, [state for state in rivals if state]
        unsure = mending.get("unsure")
        suspects = _uncounted(moments, unsure) if isinstance(unsure, int | float) else set()
        tables = [state.cushions for state in (timeline.state, *self._rivals)]
        heaps = {cushion: {table[cushion] for table in tables} for cushion in tables[0]}
        return {cushion: gems for cushion, gems in heaps.items() if len(gems) > 1 or cushion in suspects}


def _rival(moments: Sequence[Checkpoint[State]], edits: object) -> State | None:
    """Where it stands now. None if it has been refuted, or spoilt in an editor."""
    lines, first = [moment.line for moment in moments[1:]], len(moments) - 1
    with suppress(Refusal):
        for value in reversed(fields.sequence(edits, "rivals", MAX_EDITS)):
            edit = fields.fields(value, "rivals")
            first = fields.number(edit.get("at"), "at", 0, first)
            end = first + fields.number(edit.get("drop", 0), "drop", 0, len(lines))
            insert = fields.sequence(edit.get("insert", []), "insert", MAX_EDITS)
            lines[first:end] = [fields.fields(line, "insert") for line in insert]
        return _after(moments[first].state, lines[first:])
    return None


def _after(state: State, lines: Sequence[Line]) -> State | None:
    with suppress(Refusal):
        return reduce(RULES.apply, lines, state)
    return None


def _uncounted(moments: Sequence[Checkpoint[State]], until: float) -> set[Cushion]:
    """Those whose gems, up to that line, are known only from the model. Any explanation not found may differ there."""
    cushions: set[Cushion] = set()
    for moment in moments[1:]:
        state = moment.state
        move = read_move(moment.line, state.setup.names)
        if isinstance(move, moves.Correct | moves.Check):
            cushions -= {(state.name(said.seat), "black") for said in move.players if said.black is not None}
            cushions -= set() if move.red is None else {RED}
        elif isinstance(move, moves.Pick) and not state.red:
            cushions.discard(RED)
        elif isinstance(move, moves.Open | moves.TrySecret) and moment.count <= until and moment.before:
            cushions.update(_paid_unseen(moment.before.state, move))
    return cushions


def _paid_unseen(before: State, move: moves.Open | moves.TrySecret) -> Iterator[Cushion]:
    said, role = move.evidence, before.players[move.seat].card
    if said.fell is None and not said.short:
        yield RED
        if isinstance(move, moves.Open):  # an alarm may have fallen too
            yield from ((before.name(seat), "black") for seat, player in enumerate(before.players) if not player.alarm)
    if role in TAKERS and said.found is None and not said.fell and not said.short:
        yield RED if role is Role.SMUGGLER else (before.name(move.seat), "black")
