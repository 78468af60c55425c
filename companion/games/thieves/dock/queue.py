"""What the dock has seen and the record does not hold yet, oldest first. Nothing is entered twice."""

from dataclasses import dataclass

from companion.core.fields import Line
from companion.devices.dock import events
from companion.devices.dock.sensors import Magnet
from companion.games.thieves.rules.box import Position, Side
from companion.games.thieves.rules.lines import HANDLINGS
from companion.games.thieves.rules.stages import Depth, Stage
from companion.games.thieves.rules.state import State

MOST_WAITING = 40
TURN_STAGES = (Stage.STOCK, Stage.OPEN)


@dataclass(eq=False)
class Opening:
    drawers: tuple[Position, ...]  # more than one if the dock is unsure
    fell: bool
    doubted: bool  # it is not entered until somebody says whose it was
    player: str | None = None
    named_early: bool = False  # before the app knew whose turn it was
    ruby: bool | None = None  # whether a Master Thief's fall came from the secret compartment
    hinted: bool = False  # the players have been told whether anything fell, and enter the rest


@dataclass(eq=False)
class RubyFell:
    doubted: bool = False


@dataclass(eq=False)
class Twist:
    levels: int
    doubted: bool = False


@dataclass(eq=False)
class BoxMoved:
    left: Magnet | None  # None if the dock did not see the box go
    placed: Magnet
    doubted: bool = False


Seen = Opening | RubyFell | Twist | BoxMoved


class DockQueue:
    def __init__(self) -> None:
        self.waiting: list[Seen] = []
        self.busy = False  # the dock may still report what the players enter now
        self._by_hand: list[Line] = []  # entered before the dock had its say
        self._left: Magnet | None = None
        self._after_gap = False

    def add(self, event: events.Event, state: State) -> bool:
        """Returns False if there was no room for it."""
        seen = self._seen(event, state)
        if seen is None or state.over or self._was_entered(seen):
            return True
        if len(self.waiting) >= MOST_WAITING:
            self.lost_track()
            return False
        self.waiting.append(seen)
        return True

    def entered(self, line: Line) -> None:
        """The players entered a line themselves."""
        if line["do"] in ("stock", "open"):
            self._by_hand = [earlier for earlier in self._by_hand if self.busy or not _is_handling(earlier)]
        for seen in self.waiting:
            if _is_same(seen, line):
                self.waiting.remove(seen)
                return
        if _is_handling(line) or (self.busy and line["do"] in ("stock", "open")):
            self._by_hand = [*self._by_hand[-MOST_WAITING:], line]

    def doubt(self) -> None:
        """After an undo or a refusal, nothing that was seen before it is entered unasked."""
        self._by_hand = []
        for seen in self.waiting:
            seen.doubted = True
            if isinstance(seen, Opening):
                seen.player, seen.hinted = None, False

    def lost_track(self) -> None:
        """A turn may have gone unseen, so the next opening may not be the expected player's."""
        self._after_gap, self._by_hand = True, []

    def _seen(self, event: events.Event, state: State) -> Seen | None:
        tracked = state.depth is Depth.TRACKED
        match event:
            case events.Closed(beam, fell):
                return self._opening((Position(beam.level, Side(beam.side)),), fell, state)
            case events.Unsure(beams, fell):
                return self._opening(tuple(Position(beam.level, Side(beam.side)) for beam in beams), fell, state)
            case events.Twisted(levels) if tracked:
                return Twist(levels)
            case events.Lifted(lifted_from):
                self._left = lifted_from
            case events.Placed(magnet):
                left, self._left = self._left, None
                # Before the first turn, a box that arrives from nowhere is only being set up.
                if tracked and left != magnet and (left or state.turn):
                    return BoxMoved(left, magnet)
            case events.Missed():
                self.lost_track()
        return None

    def _opening(self, drawers: tuple[Position, ...], fell: bool, state: State) -> Opening:
        # Play often runs ahead of the taps, but an open drawer that is opened again may be the same turn going on.
        runs_ahead = state.drawer_open and state.turn is not None and state.turn.position not in drawers
        ahead = sum(isinstance(seen, Opening) for seen in self.waiting)
        expected = (state.stage in TURN_STAGES or runs_ahead) and ahead < len(state.queue)
        doubted, self._after_gap = self._after_gap or not expected, False
        return Opening(drawers, fell, doubted)

    def _was_entered(self, seen: Seen) -> bool:
        at = next((index for index, line in enumerate(self._by_hand) if _is_same(seen, line)), None)
        if at is not None:
            # Whatever was entered before it, the dock has passed over.
            same, *self._by_hand = self._by_hand[at:]
            if same["do"] == "turn_box" and self._by_hand[:1] == [same]:
                del self._by_hand[0]  # a half turn is two lines
        elif isinstance(seen, Opening):
            # The players named another drawer while this one was open: they may have been overruling the dock.
            seen.doubted |= not all(map(_is_handling, self._by_hand))
            self._by_hand = []
        return at is not None


def _is_handling(line: Line) -> bool:
    return line["do"] in HANDLINGS


def _is_same(seen: Seen, line: Line) -> bool:
    match seen:
        case Opening(hinted=True) if line["do"] == "skip":
            return True
        case Opening(drawers):
            return line["do"] in ("stock", "open") and ("level" not in line or (line["level"], line["side"]) in drawers)
        case Twist():
            return bool(line["do"] == "twist")
        case BoxMoved(left, placed):
            flipped = left is not None and left.pole != placed.pole
            return line["do"] in (("flip", "turn_box") if left is None else ("flip",) if flipped else ("turn_box",))
    return line["do"] in ("secret", "take")
