"""A sample of the dock at work: made-up sensor levels, through the real interpreter and a match that is not kept."""

from collections.abc import Collection
from typing import NamedTuple

from companion.core.messages import Words, _
from companion.devices.dock.events import Interpreter
from companion.devices.dock.protocol import Beams, HallLevels, Heartbeat, Knock, Readings, Sensed, Snapshot
from companion.devices.dock.sensors import BEAMS, CORNERS, Beam, Magnet, Thresholds
from companion.games.thieves import actions
from companion.games.thieves.match import ThievesMatch
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.box import Axis
from companion.games.thieves.views.view import View
from companion.match.practice import Script, Slide
from companion.match.seats import TABLE, Update

START = Magnet("north-east", "north")
_FLIPPED = Magnet("south-east", "south")
_QUIET = Knock(0, 0)
_APART_MS = 500


class Moment(NamedTuple):
    view: View
    updates: tuple[Update[View], ...]  # since the slide before
    readings: Readings
    knock: Knock


def halls(magnet: Magnet | None) -> tuple[float, ...]:
    pull = 0.24 if magnet and magnet.pole == "north" else -0.24
    return tuple(0.5 + (pull if magnet and corner == magnet.corner else 0) for corner in CORNERS)


def readings(dark: Collection[Beam], magnet: Magnet | None) -> Readings:
    signals = tuple(0.01 if beam in dark else 0.33 + index * 7 % 12 / 50 for index, beam in enumerate(BEAMS))
    return Readings(signals, (0.05,) * len(BEAMS), halls(magnet), 0, 0)


class _Dock:
    def __init__(self) -> None:
        self._match = ThievesMatch.unsaved(lines.header(("Ada", "Bo", "Cy")))
        self._interpreter, self._ms = Interpreter(Thresholds()), 0
        self._updates: list[Update[View]] = []
        self._match.watch(TABLE, self._updates.append)
        self.sense(Snapshot(frozenset()), HallLevels(halls(START)))

    def sense(self, *sensed: Sensed) -> None:
        for each in (*sensed, Heartbeat()):
            self._ms += _APART_MS
            for event in self._interpreter.feed(self._ms, each):
                self._match.observe(event)

    def answer(self, key: str) -> None:
        self._match.submit(TABLE, actions.Answer(key), self._match.view(TABLE).version)

    def say(self, sentence: Words, knock: Knock = _QUIET) -> Slide[Moment]:
        levels, updates = readings(self._interpreter.blocked, self._interpreter.magnet), tuple(self._updates)
        self._updates.clear()
        return Slide(sentence, Moment(self._match.view(TABLE).game, updates, levels, knock))


def script() -> Script[Moment]:
    dock, shut, gems = _Dock(), Beams(frozenset()), Knock(0.6, 0.02)
    yield dock.say(_("The box stands on the dock, with a beam of light across each drawer."))
    dock.sense(Beams(frozenset({Beam(1, "east")})))
    yield dock.say(_("Ada opens a drawer. Its beam breaks, so the app knows which."))
    dock.sense(shut)
    yield dock.say(_("She shuts it, and her turn is entered without a tap."))
    dock.sense(HallLevels(halls(None)), HallLevels(halls(_FLIPPED)))
    yield dock.say(_("She flips the box. A magnet tells the dock, and the app asks if it is unsure how."))
    dock.answer(Axis.EAST_WEST)
    yield dock.say(_("One tap answers that."))
    dock.sense(Beams(frozenset({Beam(3, "east")})), gems, shut)
    yield dock.say(_("Bo opens a drawer, and the tray hears gems fall."), gems)
    yield dock.say(_("So you play, and the app follows every gem."))
