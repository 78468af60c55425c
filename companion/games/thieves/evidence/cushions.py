"""The stories of one cushion: what it held in each round, whatever the camera made of that.

A count can differ from the cushion because it is misread, or because gems are in a hand. Either may last.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from companion.games.thieves.rules.gems import NO_GEMS, ONE, Gem, Gems
from companion.games.thieves.rules.stories import Beam, Stories
from vision.arrays import Array
from vision.reading import Doubt
from vision.track.sight import TrackedCushion

# Costs of what happens to a cushion.
FOUL, ODD_FOUL = 3.7, 6.0  # a gem too many; and any at all, in a role that has no business with that cushion
_FURTHER = 0.7  # each gem beyond the first of a foul
_AGAIN = 2.0  # a second change in one turn
_LATE = 2.0  # after the cards were cleared
_PUT_RIGHT, _TAKEN_BACK = 1.0, 8.0  # after a call, and with none
_IMPOSSIBLE = 11.0  # or else a story that had gone wrong could never recover
_GAINED = (0.15, 0.8, 1.3)  # each diamond, sapphire and ruby
_FALLS = 1.0  # any reach the red cushion
_FROM_NOWHERE = 3.0  # each gem that the box cannot have held
UNFORESEEN = 4.0  # by the stories of the box
_PLAYS_ON = 5.0  # the game goes on although somebody has no fakes

# Costs of a count that differs from the cushion.
_CLOSE, _TRUST = 1.5, 1.0  # a rival count's; beyond that the tracker is too modest, and so much more is added
_NEARLY_EVEN = 1.0  # of a rival that is in doubt whatever the stories say, since a mistake may last for rounds
_UNSUSPECTED, _HAMPERED = 3.8, 1.8  # each gem that it gave no chance, and the same where it had a doubt
_GHOST = 1.2  # one too many is rarer than one too few
_GOES_ON = 1.6  # times the logarithm of how long
_MOST_WRONG = 10.0
_STAYS_WRONG = 0.25  # of what the same mistake would cost anew
_COMES_RIGHT, _OVERRULED_IN_VAIN = 0.5, 1.2
_UNSEEN_SHARE = 4.5  # a gem that reached the cushion never showed there
_COINCIDENCE = 1.5  # it goes wrong just as the cushion changes
_LIFTS_ALL, _LIFTS_ONE, _LIFTS_SOME, _LIFTS_OTHERS = 2.0, 3.0, 4.0, 1.5
_HOLDS_ALL, _HOLDS_SOME = 0.8, 1.9  # times the logarithm of how long
_HOLDS_ON = 2.0  # into the next round
_HAMPERING = {Doubt.COVERED, Doubt.CUT_OFF, Doubt.BLURRED, Doubt.GLARE, Doubt.HEAP, Doubt.ON_THE_EDGE, Doubt.DARK}

# Chances.
SURE = 0.85  # of a count that accuses somebody, or goes on the podium unchecked
_ALLOWED = 0.015

# Seconds.
_A_WHILE, _LATELY = 4.0, 30.0
_OVERLAP = 0.5  # by which a change may seem to begin before its round

_RIVALS, _WIDTH = 3, 10  # counts of one reading, and stories
_OPEN_ROUNDS = 3  # older ones are not weighed again
_PICTURES = 6


class Cause(StrEnum):
    """Of a difference between the count and the cushion."""

    NONE = "none"
    MISREAD = "misread"
    IN_HAND = "in_hand"
    OVERRULED = "overruled"


class Change(NamedTuple):
    """It happened between `after` and `by`."""

    round: int
    gems: Gems  # below zero for those that left
    after: float
    by: float


class Story(NamedTuple):
    gems: Gems
    before: tuple[Gems, ...]  # as the set-up and each round began
    offset: Gems = NO_GEMS  # the count, less the cushion
    cause: Cause = Cause.NONE
    lifted: float = 0.0  # when the gems that are in a hand were last seen on it
    changes: tuple[Change, ...] = ()

    def at_end_of(self, number: int) -> Gems:
        return self.before[number + 1] if number + 1 < len(self.before) else self.gems


class Allowance(NamedTuple):
    """What the rules let happen in one round. It counts gems that leave a white cushion or reach a black one."""

    most: int = 0
    cost: float = 0.0  # of any within that; for the red cushion, of a loss
    beyond: float = ODD_FOUL
    least: int = 0
    short: float = 0.0  # the cost of each that is lacking as the round ends; for the red cushion, of any that stay
    one_by_one: bool = False
    called: bool = False  # a foul of its owner's
    supply: Gems = Gems(99, 99, 99)  # the most that it can hold
    foreseen: tuple[tuple[Gems, float], ...] = ()  # the cost of each gain that the stories of the box expect

    def price(self, count: int) -> float:
        if count > self.most:
            return self.beyond + _FURTHER * (count - self.most - 1)
        return self.cost if count else 0.0


class Period(NamedTuple):
    """A round, or the set-up."""

    allowance: Allowance
    cleared: float
    ends: float  # infinite for the latest


class Reading(NamedTuple):
    """A stretch of time with one count."""

    costs: tuple[tuple[Gems, float], ...]  # of the likeliest counts, against the first
    hampered: bool
    after: float
    by: float
    seconds: float

    @property
    def gems(self) -> Gems:
        return self.costs[0][0]


_NO_READING = Reading((), False, 0, 0, 0)


class Tap(NamedTuple):
    gems: Gems
    seen: Gems
    by: float


class End(NamedTuple):
    hidden: Reading | None  # the next, if the cushion was out of view as the round ended
    goes_on: bool


Step = tuple[Reading | Tap | End, Allowance, bool]  # and whether the cards were cleared before it


class CushionStories(Stories[Story, Step]):
    def __init__(self, colour: str, start: Beam[Story]) -> None:
        super().__init__(start, partial(_branches, colour), _key, _WIDTH)
        self.colour, self.first = colour, len(start[0][0].before) - 1  # the earliest round that is still weighed
        self.tapped: set[int] = set()  # rounds
        self.vouched = -math.inf  # when it was last tapped
        self.count: TrackedCushion | None = None  # the latest
        self._evidence: list[Reading | Tap] = []
        self._reading: Reading | None = None
        self._with_gems: Reading | Tap | None = None  # the latest
        self._pictures: list[tuple[int, Array]] = []
        self._periods: Sequence[Period] = ()

    def see(self, count: TrackedCushion) -> bool:
        """Returns whether that is news."""
        old, last, self.count = self.count, self._reading, count
        if count.readings <= 1:
            return False
        same = last is not None and last.gems == self._kept(count.value)
        after, by = (last.after, last.by) if last and same else (count.before if last else -math.inf, count.since)
        seconds = _rounded(count.last_seen - by)
        if last and same and old and (old.readings, seconds) == (count.readings, last.seconds):
            return False
        new = Reading(self._costs(count), not _HAMPERING.isdisjoint(count.doubts), after, by, seconds)
        if not same:
            self._evidence.append(new)
        elif last in self._evidence:
            self._evidence[self._evidence.index(last)] = new
        if count.picture is not None and not (self._pictures and self._pictures[-1][1] is count.picture):
            self._pictures = [*self._pictures[1 - _PICTURES :], (new.gems.total, count.picture)]
        self._reading, self._periods = new, self._periods if new == last else ()
        self._with_gems = new if new.gems else self._with_gems
        return new != last

    def tap(self, gems: Gems, time: float) -> None:
        self._evidence.append(Tap(gems, self._reading.gems if self._reading else gems, time))
        self._with_gems = self._evidence[-1]
        self.tapped.add(len(self.best.before) - 1)
        self.vouched, self._periods = time, ()

    def weigh(self, periods: Sequence[Period]) -> None:
        """From the round `first` on."""
        if periods == self._periods:
            return
        steps, starts, evidence = list[Step](), [0], self._evidence
        for allowance, cleared, ends in periods:
            start, end = starts[-1], max(starts[-1], bisect_right(evidence, ends, key=lambda each: each.by))
            steps += [(one, allowance, isinstance(one, Reading) and one.after > cleared) for one in evidence[start:end]]
            hidden = evidence[end] if end < len(evidence) else None
            hidden = hidden if isinstance(hidden, Reading) and hidden.after < ends - _OVERLAP else None
            if min(cleared, ends) < math.inf:
                steps.append((End(hidden, ends < math.inf), allowance, False))
            starts.append(end)
        self.explain(steps)
        self._periods = periods
        if len(periods) > _OPEN_ROUNDS:
            self.settle(starts[1] + 1)
            self._evidence, self._periods, self.first = evidence[starts[1] :], periods[1:], self.first + 1

    def counts(self) -> list[tuple[Gems, float]]:
        """The chance of each, the likeliest first."""
        return sorted(self.chances(lambda story: story.gems).items(), key=lambda each: -each[1])

    def is_sure_of(self, gems: Gems) -> bool:
        """Enough to put it on the podium: the camera bears it out, and has no close rival that the rules allow."""
        chances = self.chances(lambda story: story.gems)
        held = self.best.cause is Cause.IN_HAND
        latest = (self._with_gems if held else self._evidence[-1] if self._evidence else self._reading) or _NO_READING
        if isinstance(latest, Tap):
            return chances[gems] >= SURE
        # Winners take up all their gems. Fakes in a hand, or a few gems, may as well have been misread.
        if held and (self.colour == "white" or latest is self._reading or dict(latest.costs).get(gems) != 0):
            return False
        if self.count and (self.count.readings <= 1 or not latest.seconds):  # the tracker has only just seen it so
            return False
        # A black cushion never loses gems, so a heap that lay there for long was hardly a misreading.
        lasting = (each.gems for each in self._evidence if isinstance(each, Reading) and each.seconds > _A_WHILE)
        if self.colour == "black" and any(heap.total > gems.total + 1 for heap in lasting):
            return False
        # A gem that was missed as it came or went stays so, and each later reading seems to bear that out.
        rivals = ((rival, cost) for rival, cost in latest.costs if cost <= _CLOSE and rival != gems)
        missed = gems.holds if self.colour == "white" else lambda rival: rival.holds(gems)
        close = any(chances[rival] > _ALLOWED or missed(rival) or cost <= _NEARLY_EVEN for rival, cost in rivals)
        return chances[gems] >= SURE and self.best.cause is not Cause.MISREAD and not close and not self._wavers(gems)

    def _wavers(self, gems: Gems) -> bool:
        """Whether one more gem has lately shown more than once, as one does that is hard to see."""
        since = self.count.last_seen - _LATELY if self.count else math.inf
        pairs = ((old, new) for old, new in pairwise(self._evidence) if new.by > since and old.gems == gems)
        return sum(new.gems.minus(gems) in ONE.values() for _old, new in pairs) > 1

    def picture(self) -> Array | None:
        """The latest in which its gems were not in a hand."""
        whole = self.best.gems.total - 1 if self.best.cause is Cause.IN_HAND else 0
        return next((picture for total, picture in reversed(self._pictures) if total >= max(whole, bool(whole))), None)

    def _kept(self, counts: Sequence[int]) -> Gems:
        """There are no fake rubies, so one on a white cushion is a foul and not a count."""
        return Gems(*counts[:2]) if self.colour == "white" else Gems(*counts)

    def _costs(self, count: TrackedCushion) -> tuple[tuple[Gems, float], ...]:
        costs: dict[Gems, float] = {}
        for counts, chance in sorted(count.likelihoods.items(), key=lambda each: -each[1])[: _RIVALS + 1]:
            cost = math.log(count.confidence / chance)
            costs.setdefault(self._kept(counts), round(cost + _TRUST * max(0.0, cost - _CLOSE), 1))
        return tuple(costs.items())


def _rounded(seconds: float) -> float:
    """To a few steps, so that a count which only lasts longer is seldom weighed again."""
    return 2 ** math.floor(math.log2(seconds)) if seconds >= 1 else 0.0


def _key(story: Story) -> object:
    return story.gems, story.before[-1], story.offset, story.cause


def _branches(colour: str, story: Story, step: Step) -> Iterator[tuple[Story, float]]:
    evidence, allowance, late = step
    if isinstance(evidence, End):
        yield from _endings(colour, story, evidence, allowance)
    elif isinstance(evidence, Tap):
        tapped, cost = _changed(colour, story, evidence.gems, allowance, evidence.by, evidence.by)
        offset = evidence.seen.minus(evidence.gems)
        yield tapped._replace(offset=offset, cause=Cause.OVERRULED if offset else Cause.NONE), cost
    else:
        for gems in _candidates(story, evidence, colour):
            changed, cost = _changed(colour, story, gems, allowance, evidence.after, evidence.by)
            offset, moved = evidence.gems.minus(gems), gems != story.gems
            for cause, more in _causes(evidence, gems, story.offset, story.cause, moved):
                lifted = story.lifted if story.cause is Cause.IN_HAND else evidence.after
                longer = Story(gems, changed.before, offset, cause, lifted, changed.changes)
                yield longer, cost + more + _LATE * late * moved


def _candidates(story: Story, reading: Reading, colour: str) -> set[Gems]:
    seen = reading.gems
    near = seen.minus(story.offset), *(seen.plus(ONE[gem]) for gem in (Gem.DIAMOND, Gem.SAPPHIRE))
    # A fake may have gone in just before its owner took up the others.
    spent = (story.gems.minus(ONE[Gem.DIAMOND]),) if colour == "white" and not seen else ()
    return {gems for gems in (story.gems, *dict(reading.costs), *near, *spent) if min(gems) >= 0}


@lru_cache(maxsize=4096)
def _causes(reading: Reading, gems: Gems, old: Gems, cause: Cause, moved: bool) -> list[tuple[Cause, float]]:
    """Each way in which a cushion with those gems gives that reading, after it was off by `old` for that `cause`."""
    offset = reading.gems.minus(gems)
    ends = {Cause.MISREAD: _COMES_RIGHT, Cause.OVERRULED: _OVERRULED_IN_VAIN}.get(cause, 0.0) * (offset != old)
    if not offset:
        return [(Cause.NONE, ends)]
    wrong = max(sum(max(0, each) for each in offset), sum(max(0, -each) for each in offset))
    lasts = math.log1p(reading.seconds / _A_WHILE)
    each_gem = _HAMPERED if reading.hampered else _UNSUSPECTED
    unsuspected = wrong * each_gem + _GOES_ON * lasts + _GHOST * (offset.total > 0)
    misread = min(dict(reading.costs).get(gems, math.inf), unsuspected, _MOST_WRONG)
    if offset == old and not moved:  # as before a resumed game was closed
        return [(cause, _HOLDS_ALL * max(0.0, lasts - 1) * (cause is not Cause.OVERRULED))]
    if offset == old and cause is not Cause.IN_HAND:
        return [(cause, _STAYS_WRONG * misread * (cause is Cause.MISREAD))]
    causes = [(Cause.MISREAD, ends + misread + _COINCIDENCE * moved * min(1.0, misread / _UNSUSPECTED))]
    if max(offset) <= 0:
        lifts = _LIFTS_ALL if not reading.gems else _LIFTS_ONE if wrong == 1 else _LIFTS_SOME
        holds = (_HOLDS_SOME if reading.gems else _HOLDS_ALL) * lasts
        taken_up = _LIFTS_OTHERS if cause is Cause.IN_HAND else lifts
        causes.append((Cause.IN_HAND, taken_up + holds + _COINCIDENCE * moved))
    return causes


def _changed(
    colour: str, story: Story, gems: Gems, allowance: Allowance, after: float, by: float
) -> tuple[Story, float]:
    if gems == story.gems:
        return story, 0.0
    cost = _price(colour, story.before[-1], story.gems, gems, allowance)
    if cost is None:  # then it was never as the story had it
        return story._replace(gems=gems, before=(*story.before[:-1], gems)), _IMPOSSIBLE
    change = Change(len(story.before) - 1, gems.minus(story.gems), after, by)
    return story._replace(gems=gems, changes=(*story.changes, change)), cost


@lru_cache(maxsize=4096)
def _price(colour: str, before: Gems, old: Gems, new: Gems, allowance: Allowance) -> float | None:
    """Of a change within a round that began with `before`. None if not even a foul explains it."""
    step = new.minus(old)
    gained = sum(
        max(0, more) * each + _FROM_NOWHERE * max(0, min(more, count - most))
        for more, each, count, most in zip(step, _GAINED, new, allowance.supply, strict=True)
    )
    if colour == "red":
        return gained + _FALLS * (max(step) > 0) + (min(step) < 0) * (allowance.cost + _AGAIN * (max(step) > 0))
    if colour == "white":
        gained, step, so_far, in_all = 0.0, old.minus(new), before.minus(old), before.minus(new)
    else:
        so_far, in_all = old.minus(before), new.minus(before)
    if min(in_all) < 0:
        return None
    if min(step) < 0:
        return _PUT_RIGHT if allowance.called and so_far.total > allowance.most and max(step) <= 0 else _TAKEN_BACK
    again = _AGAIN if so_far and not allowance.one_by_one else 0.0
    return gained + again + max(0.0, allowance.price(in_all.total) - allowance.price(so_far.total))


def _endings(colour: str, story: Story, end: End, allowance: Allowance) -> Iterator[tuple[Story, float]]:
    options = [(story, 0.0)]
    if end.hidden:
        others = _candidates(story, end.hidden, colour) - {story.gems}
        options += [_changed(colour, story, gems, allowance, end.hidden.after, end.hidden.by) for gems in others]
    if colour == "black" and story.gems.minus(story.before[-1]).total < allowance.least:
        one, cause = ONE[Gem.DIAMOND], Cause.IN_HAND if story.cause is Cause.IN_HAND else Cause.MISREAD
        unseen = story._replace(gems=story.gems.plus(one), offset=story.offset.minus(one), cause=cause)
        options.append((unseen, 0.0 if story.cause is Cause.IN_HAND else _UNSEEN_SHARE))
    for ended, cost in options:
        moved = abs(ended.gems.total - ended.before[-1].total)
        lacking = bool(ended.gems) if colour == "red" else allowance.least - moved
        cost += allowance.short * max(0, lacking)
        if allowance.foreseen:
            cost += dict(allowance.foreseen).get(ended.gems.minus(ended.before[-1]), UNFORESEEN)
        if end.goes_on:
            cost += _HOLDS_ON * (ended.cause is Cause.IN_HAND) + _PLAYS_ON * (colour == "white" and not ended.gems)
        yield ended._replace(before=(*ended.before, ended.gems)) if end.goes_on else ended, cost
