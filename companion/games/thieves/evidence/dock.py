"""Turns what a dock feels into lines of the round that it belongs to, and keeps the cushions while no camera does."""

import math
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass

from companion.core.fields import Line
from companion.devices.dock import events
from companion.devices.dock.sensors import Magnet
from companion.games.thieves.rules import inside, rounds
from companion.games.thieves.rules.gems import NO_GEMS, RED, Cushion, Gems
from companion.games.thieves.rules.lines import cushions_line
from companion.games.thieves.rules.state import State
from companion.games.thieves.views.view import CushionInDoubt

LINES = ("opened", "twisted", "moved")

# Seconds.
_OFFSETS = sorted((step / 2 for step in range(-16, 17)), key=abs)  # of the camera's clock from the dock's
_SHORTEST = 1.5  # that a drawer is taken to have been open, if its opening went unheard
_SETTLES = 1.5  # for the camera to have its say
_LATE = 8.0  # after the cards are cleared, in which a turn that is lacking may still be told
_TOO_MANY = 5.0  # for which a turn too many may prove to be the next round's
_AHEAD, _AHEAD_OF_TAPS = 25.0, 120.0  # by which a turn may come before its round's first card

_COMPARED = 24  # the latest events, by which the clocks are set
_MOST_WAITING = 60

# Chances at which a count that nobody has seen is written.
_SURE, _ENOUGH_FOR_FAKES = 0.9, 0.5
_UNLIKELY = 0.02
# What is offered beside a cushion's last count. Offering the stories' own counts would tell what other drawers hold.
_USUAL_GAINS = (*map(Gems, range(6)), *(Gems(count, 1) for count in range(4)), Gems(0, 0, 1), Gems(1, 0, 1))


@dataclass(frozen=True)
class _Felt:
    line: Line
    began: float  # by the dock's clock
    ended: float


class DockEvidence:
    def __init__(self) -> None:
        self.waiting = deque[_Felt](maxlen=_MOST_WAITING)
        self._began: float | None = None  # when the drawer that is open now was opened
        self._left: Magnet | None = None
        self._starts = deque[float](maxlen=_COMPARED)
        self._arms = deque[tuple[float, int]](maxlen=4000)  # when whose was at the box

    def hear(self, event: events.Event, time: float, state: State) -> None:
        began, line = time - _SHORTEST if self._began is None else self._began, None
        match event:
            case events.Opened():  # an earlier one may have been only a hand
                self._began = time
            case events.Closed() | events.Unsure():
                beams = event.candidates if isinstance(event, events.Unsure) else [event.beam]
                line = {"do": "opened", "drawers": [beam._asdict() for beam in beams], "fell": event.fell}
            case events.Twisted(levels):
                line = {"do": "twisted", "levels": levels}
            case events.Lifted(left):
                self._left = left
            case events.Placed(now):
                was, self._left = self._left, None
                if was and was != now:
                    line = {"do": "moved", "from": was.corner, "to": now.corner, "flipped": was.pole != now.pole}
                elif not was:
                    self.hear(events.Missed("away"), time, state)
            case events.Missed() if self.waiting or state.has_dock:
                line = {"do": "opened", "fell": None}
        if line and not state.over:
            self._began = None
            self._starts += [began] * (line["do"] != "moved")
            self.waiting.append(_Felt(line, began, time))

    def reached(self, seat: int, time: float) -> None:
        self._arms.append((time, seat))

    # Openings and handlings.

    def line(self, state: State, time: float, watching: bool, cleared: float, next_round: float) -> Line | None:
        """The oldest, once it is known to be of the latest round. The times are the camera's."""
        if not self.waiting:
            return None
        felt, offset = self.waiting[0], self._offset() if watching else 0.0
        line, waited, number = felt.line, time - felt.ended - offset, len(state.rounds)
        if "drawers" not in line:
            return line
        if watching and (waited < _SETTLES or felt.began + offset > next_round):
            return None
        is_over = not state.open_round and felt.began + offset > cleared + _LATE * watching
        wait = _TOO_MANY if watching and state.open_round else _AHEAD if watching or not number else _AHEAD_OF_TAPS
        if waited < wait and (state.turns_left() <= 0 or (number and is_over)):
            return None
        lasted = felt.ended - felt.began
        seats = Counter(seat for at, seat in self._arms if -1 <= at - offset - felt.began <= lasted - 0.5)
        (seat, most), (_other, second), *_rest = *seats.most_common(2), (0, 0), (0, 0)
        player = {"player": state.name(seat)} if most > 1.5 * second else {}
        return line | player | ({} if watching else {"unseen": True})

    def written(self, line: Line) -> None:
        if line["do"] in LINES and self.waiting:
            self.waiting.popleft()

    def _offset(self) -> float:
        """The one that best lays the dock's events on the moments at which an arm was at the box."""
        times = [*(time for time, _seat in self._arms), math.inf]

        def fit(offset: float) -> int:
            return sum(times[bisect_left(times, at + offset - 0.5)] <= at + offset + 0.5 for at in self._starts)

        return max(_OFFSETS, key=lambda offset: fit(offset) - 0.4 * abs(offset) ** 0.5)


# While no camera watches.


def _chances(state: State) -> dict[Cushion, Mapping[Gems, float]]:
    """Of the counts of each cushion that nobody has looked at since the latest round's turns."""
    number = len(state.rounds)
    if state.watched(number) or state.open_round or (not number and state.turns_left() > 0):
        return {}
    stories, names = inside.followed(state), (None, *map(state.name, state.seats))
    return {
        cushion: stories.counts(index) if stories.expected(number, index) else {}
        for index, cushion in enumerate(state.cushions)
        if cushion[0] in names and not (number and index in state.rounds[-1].tapped)
    }


def counts(state: State) -> list[Line]:
    """What the stories agree on, where the record has something else."""
    agreed = ((cushion, _agreed(cushion, chances)) for cushion, chances in _chances(state).items())
    new = {cushion: gems for cushion, gems in agreed if gems is not None and gems != state.cushions[cushion]}
    return [cushions_line("seen", new) | {"source": "dock"}] if new else []


def doubts(state: State, ending: bool) -> tuple[CushionInDoubt, ...]:
    """The cushions on which they differ. Before the podium, also all that score, since the stories may all be wrong."""
    found, last = [], rounds.somebody_is_out(state)
    for cushion, chances in _chances(state).items() if state.rounds else ():
        if _agreed(cushion, chances) is None or (cushion != RED and (last or ending)):
            before = state.rounds[-1].before[cushion]
            if chances and (last or cushion[1] == "white"):
                likely = sorted(chances, key=lambda gems: -chances[gems]) if last else sorted(chances, reverse=True)
                offered = [gems for gems in likely if chances[gems] > _UNLIKELY][: len(_USUAL_GAINS)]
            elif cushion[1] == "white":
                offered = [before.minus(fakes) for fakes in _USUAL_GAINS if before.holds(fakes)]
            else:
                offered = [before.plus(gain) for gain in _USUAL_GAINS]
                if state.cushions[cushion] not in offered:  # the scoreboard shows it, so it tells nothing new
                    offered = [state.cushions[cushion], *offered[:-1]]
            found.append(CushionInDoubt(cushion, tuple(offered)))
    # If the fakes are not all gone after all, the other counts can wait.
    return tuple(sorted(found, key=lambda each: each.cushion[1] != "white" or bool(state.cushions[each.cushion])))


def _agreed(cushion: Cushion, chances: Mapping[Gems, float]) -> Gems | None:
    """Which fakes are left can wait until it matters, but not whether any are."""
    gems, chance = max(chances.items(), key=lambda each: each[1], default=(NO_GEMS, 0.0))
    lenient = cushion[1] == "white" and chances.get(NO_GEMS, 0) < _UNLIKELY
    return gems if chance >= (_ENOUGH_FOR_FAKES if lenient else _SURE) else None
