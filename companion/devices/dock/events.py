"""What happened to the box, worked out from what the dock sensed.

Times are milliseconds by the dock's own clock, so a slow link changes no verdict.
"""

from dataclasses import dataclass
from typing import Any, Literal

from companion.devices.dock.protocol import Beams, BeamSnapshot, ButtonState, HallLevels, Knock, Sensed
from companion.devices.dock.sensors import LEVELS, SIDES, Beam, Magnet, Thresholds


@dataclass(frozen=True)
class Opened:
    """An early guess, for the screen. A later one in the same handling corrects it."""

    beam: Beam


@dataclass(frozen=True)
class Fell:
    """Said once for an opening, however many gems bounce."""


@dataclass(frozen=True)
class Closed:
    beam: Beam
    fell: bool


@dataclass(frozen=True)
class Unsure:
    candidates: tuple[Beam, ...]
    fell: bool


@dataclass(frozen=True)
class Twisted:
    levels: int


@dataclass(frozen=True)
class Lifted:
    left: Magnet  # how the box stood before


@dataclass(frozen=True)
class Placed:
    magnet: Magnet


@dataclass(frozen=True)
class Missed:
    """Something may have happened that will never be reported."""

    cause: Literal["restart", "overflow", "stuck", "away"]  # the last: nobody was listening


@dataclass(frozen=True)
class Pressed:
    """The dock's button."""


Event = Opened | Fell | Closed | Unsure | Twisted | Lifted | Placed | Missed | Pressed


def to_json(event: Event) -> dict[str, Any]:
    """The public form, as `companion dock` prints it."""
    details: dict[str, Any] = {}
    match event:
        case Opened(beam):
            details = beam._asdict()
        case Closed(beam, fell):
            details = {**beam._asdict(), "fell": fell}
        case Unsure(candidates):
            details = {"candidates": [list(beam) for beam in candidates]}
        case Twisted(levels):
            details = {"levels": levels}
        case Placed(magnet):
            details = magnet._asdict()
        case Missed(cause):
            details = {"cause": cause}
    return {"event": type(event).__name__.lower(), **details}


SCAN_MS = 6  # each beam is looked at this often, so every time is uncertain by as much
GAP_MS = 300
SLEEVE_MS = 300
TIE_MS = 50 + SCAN_MS
CLICK_MS = 100 + SCAN_MS
SWEEP_MS = 80
ALONE_MS = 150
OVERLAP_MS = 2 * SCAN_MS  # the levels are scanned in turn, so one block can seem to start before the other ends
OPENING_MS = 700 - OVERLAP_MS  # two blocks in a row, each alone for this long, are two openings
# Only for the early guesses: a block this long that has ended was probably the drawer, and not a hand.
LIKELY_DRAWER_MS = 800

_RINGS = {level: frozenset(Beam(level, side) for side in SIDES) for level in LEVELS}


@dataclass
class Block:
    beam: Beam
    start: int
    end: int  # the present, while it lasts
    alone: int = 0  # for how long no other beam was blocked
    first_gem: int | None = None

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def fell(self) -> bool:
        """A knock as the beam clears is the drawer's own click."""
        return self.first_gem is not None and self.end - self.first_gem > CLICK_MS


class Activity:
    """One handling of the box: blocks less than GAP_MS apart, and the verdicts on them."""

    def __init__(self, now: int) -> None:
        self.blocks: dict[Beam, Block] = {}  # those that still last
        self._now = self._cleared_at = now
        self._longest: dict[Beam, Block] = {}  # of those that have ended
        self._ring_since: dict[int, int] = {}  # the levels whose four beams are all blocked
        self._sweep_depth = 0  # the lowest level of the sweep that is going on
        self._sweep_is_box = False
        self._twisted = 0
        self._disturbed = False  # by a twist or a lift
        self._lifted = False
        self._guess: Beam | None = None
        self._said_fell = False

    @property
    def over(self) -> bool:
        return not self.blocks and self._now - self._cleared_at >= GAP_MS

    def advance(self, now: int) -> list[Event]:
        for block in self.blocks.values():
            block.end = now
            if len(self.blocks) == 1:
                block.alone += now - self._now
        self._now = now
        swept = {level for level, since in self._ring_since.items() if now - since >= SWEEP_MS}
        if not swept:
            return self._earlier_opening() + self._guesses()
        self._sweep_depth = max(self._sweep_depth, *swept)
        return self._disturb(min(self._ring_since.values()))

    def see(self, blocked: frozenset[Beam], stuck: frozenset[Beam]) -> None:
        """A stuck beam opens no drawer, but it does not hide a twist either."""
        for beam in self.blocks.keys() - blocked:
            block = self.blocks.pop(beam)
            self._cleared_at = self._now
            if beam not in self._longest or block.length > self._longest[beam].length:
                self._longest[beam] = block
        for beam in sorted(blocked - self.blocks.keys()):
            self.blocks[beam] = Block(beam, self._now, self._now)
        self._ring_since = {
            level: self._ring_since.get(level, self._now)
            for level, ring in _RINGS.items()
            if ring <= blocked | stuck and ring & blocked
        }
        if self._ring_since:
            self._sweep_is_box |= self._lifted
            return
        # When the bottom level sweeps too, the whole box is turning, and the magnet tells of that.
        if not self._sweep_is_box and self._sweep_depth < LEVELS[-1]:
            self._twisted = max(self._twisted, self._sweep_depth)
        self._sweep_depth, self._sweep_is_box = 0, False

    def hear_gem(self) -> None:
        for block in self.blocks.values():
            earlier = self._opening_before(block)
            if block.first_gem is None and not (earlier and self._now - earlier.end <= CLICK_MS):
                block.first_gem = self._now

    def lift(self) -> list[Event]:
        """A twist that was finished before the lift counts. A sweep that is still going on is the box itself moving."""
        self._lifted, self._sweep_is_box = True, bool(self._ring_since)
        return self._disturb(self._now) + self._twist()

    def place(self) -> None:
        self._lifted = False

    def finish(self) -> list[Event]:
        return self._twist() if self._disturbed else self._verdict(list(self._longest.values()))

    def _opening_before(self, block: Block) -> Block | None:
        """Another drawer that was open alone, and was shut before this block began."""
        longest = max(self._longest.values(), key=lambda old: old.length, default=None)
        if longest is None or longest.beam == block.beam or longest.end > block.start + OVERLAP_MS:
            return None
        return longest if longest.alone >= OPENING_MS else None

    def _earlier_opening(self) -> list[Event]:
        """Its verdict is due as soon as the block after it has proved to be an opening too."""
        proved = [block for block in self.blocks.values() if block.alone >= OPENING_MS and self._opening_before(block)]
        if self._disturbed or not proved:
            return []
        over = [beam for beam, old in self._longest.items() if old.end <= proved[0].start + OVERLAP_MS]
        events = self._verdict([self._longest.pop(beam) for beam in over])
        self._guess, self._said_fell = None, False
        return events

    def _disturb(self, since: int) -> list[Event]:
        if self._disturbed:
            return []
        self._disturbed = True
        return self._verdict([old for old in self._longest.values() if old.end <= since and old.alone >= ALONE_MS])

    def _twist(self) -> list[Event]:
        levels, self._twisted = self._twisted, 0
        return [Twisted(levels)] if levels else []

    def _verdict(self, blocks: list[Block]) -> list[Event]:
        longest = max((block.length for block in blocks), default=0)
        leaders = [block for block in blocks if block.length >= max(SLEEVE_MS, longest - TIE_MS)]
        if not leaders:
            return []
        fell = any(block.fell for block in leaders)
        if len(leaders) > 1:
            return [*self._announce(None, fell), Unsure(tuple(sorted(block.beam for block in leaders)), fell)]
        return [*self._announce(leaders[0].beam, fell), Closed(leaders[0].beam, fell)]

    def _guesses(self) -> list[Event]:
        if self._disturbed or self._ring_since:
            return []
        drawers = (old for old in self._longest.values() if old.length >= LIKELY_DRAWER_MS or old.alone >= OPENING_MS)
        to_beat = max((old.length for old in drawers), default=0)
        likely = [block for block in self.blocks.values() if block.length >= max(SLEEVE_MS, to_beat)]
        alone = likely[0].beam if likely and len(self.blocks) == 1 and likely[0].alone > 2 * SCAN_MS else None
        return self._announce(alone, any(block.fell for block in likely))

    def _announce(self, beam: Beam | None, fell: bool) -> list[Event]:
        """Whichever of the two is news."""
        events: list[Event] = []
        if beam and beam != self._guess:
            self._guess = beam
            events.append(Opened(beam))
        if fell and not self._said_fell:
            self._said_fell = True
            events.append(Fell())
        return events


# No turn takes this long, and until the beam is set aside it would hold back every verdict.
STUCK_MS = 5 * 60_000


class Interpreter:
    def __init__(self, thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        self.magnet: Magnet | None = None
        self.blocked: frozenset[Beam] = frozenset()
        self.stuck: frozenset[Beam] = frozenset()  # left out until they clear
        self._activity: Activity | None = None
        self._has_snapshot = False
        self._has_field = False
        self._lifted = False  # not the same as no magnet: a box without magnets is never lifted

    def feed(self, ms: int, sensed: Sensed) -> list[Event]:
        events = self._advance(ms)
        match sensed:
            case BeamSnapshot():
                events += self._catch_up(ms, sensed)
            case Beams(blocked):
                self._see(ms, blocked)
            case Knock(tray, base) if self._activity and self.thresholds.is_gem(tray, base):
                self._activity.hear_gem()
            case HallLevels(halls):
                events += self._feel(self.thresholds.find_magnet(halls, self.magnet))
            case ButtonState(down=True):
                events.append(Pressed())
        return events

    def _advance(self, ms: int) -> list[Event]:
        if self._activity is None:
            return []
        events = self._activity.advance(ms)
        if stuck := {beam for beam, block in self._activity.blocks.items() if block.length > STUCK_MS}:
            self.stuck, self._activity = self.stuck | stuck, None
            events.append(Missed("stuck"))
        elif self._activity.over:
            events += self._activity.finish()
            self._activity = None
        return events

    def _see(self, ms: int, blocked: frozenset[Beam]) -> None:
        self.blocked = blocked
        self.stuck &= blocked
        if self._activity is None and blocked - self.stuck:
            self._activity = Activity(ms)
            if self._lifted:
                self._activity.lift()
        if self._activity:
            self._activity.see(blocked - self.stuck, self.stuck)

    def _catch_up(self, ms: int, snapshot: BeamSnapshot) -> list[Event]:
        """A drawer that is still open stays open. One that is open now, unseen, might as well be a dead beam."""
        events: list[Event] = []
        self.stuck = snapshot.blocked - (self._activity.blocks.keys() if self._activity else set())
        self._see(ms, snapshot.blocked)
        if self._activity and not self._activity.blocks:
            events += self._activity.finish()
            self._activity = None
        if self._has_snapshot:
            events.append(Missed("overflow" if snapshot.overflowed else "restart"))
        # The box may have been moved several times meanwhile, so how it stands now is no event.
        self._has_snapshot, self._has_field = True, False
        return events

    def _feel(self, magnet: Magnet | None) -> list[Event]:
        before, self.magnet = self.magnet, magnet
        is_first, self._has_field = not self._has_field, True
        if is_first:
            self._lifted = magnet is None and (self._lifted or before is not None)
            if self._activity and not self._lifted:
                self._activity.place()
        if is_first or magnet == before:
            return []
        events: list[Event] = []
        if before:
            events += self._activity.lift() if self._activity else []
            events.append(Lifted(before))
        if magnet:
            if self._activity:
                if not before and not self._lifted:
                    events += self._activity.lift()  # the box is put on the dock for the first time
                self._activity.place()
            events.append(Placed(magnet))
        self._lifted = magnet is None
        return events
