"""Seeded messy play, with the verdicts that it was made to have, and a quick stand-in for the firmware."""

import json
import random
from collections import Counter
from itertools import groupby
from types import SimpleNamespace

from companion.devices.dock import events
from companion.devices.dock.bench import read_scenario
from companion.devices.dock.events import Interpreter
from companion.devices.dock.protocol import Beams, BeamSnapshot, HallLevels, Heartbeat, Knock
from companion.devices.dock.sensors import BEAMS, CORNERS, POLES, SIDES, Thresholds


def block(ms, beams, length):
    return {"ms": ms, "block": [list(beam) for beam in beams], "for": length}


def knock(ms, tray, base):
    return {"ms": ms, "knock": {"tray": tray, "base": base}}


def magnet(ms, corner=None, pole="north"):
    return {"ms": ms, "magnet": corner and {"corner": corner, "pole": pole}}


def ring(*levels):
    return [(level, side) for level in levels for side in SIDES]


def closed(level, side, fell=False):
    return {"event": "closed", "level": level, "side": side, "fell": fell}


def scenario(lines):
    return read_scenario("\n".join(map(json.dumps, lines)))


def printed(timed):
    return [events.to_json(event) for _ms, event in timed]


def verdicts(timed):
    return [event for event in printed(timed) if event["event"] not in ("opened", "fell")]


class MessyPlay:
    def __init__(self, seed, handlings):
        self.random = random.Random(seed)
        self.lines, self.verdicts = [], []
        self.ms = 200
        acts = [self.drawer] * 4 + [self.tie, self.twist, self.lift, self.sleeve, self.lamp, self.one_motion]
        for _ in range(handlings):
            self.random.choice(acts)()
            self.ms += self.between(330, 900)

    def between(self, least, most):
        return self.random.randint(least, most)

    def others(self, *taken, count=1):
        # Hands stay off the west side, so that they never block a whole level by chance.
        return self.random.sample([beam for beam in BEAMS if beam not in taken and beam.side != "west"], count)

    def gem(self, ms):
        tray = self.random.choice([0.15, self.random.uniform(0.15, 1)])
        self.lines.append(knock(ms, tray, tray * self.random.uniform(0, 0.199)))

    def drawer(self, hands=True):
        beam, start, length = self.random.choice(BEAMS), self.ms + 400, self.between(900, 2500)
        end = start + length
        self.lines.append(block(start, [beam], length))
        self.ms = end
        for hand in self.others(beam, count=self.between(0, 2) if hands else 0):
            ms = start - self.between(0, 400)
            while ms < end:
                stay = self.between(40, min(700, length - 80))
                self.lines.append(block(ms, [hand], stay))
                self.ms = max(self.ms, ms + stay)
                ms += stay + self.between(40, 900)
        fell = self.random.random() < 0.5
        if fell:
            for bounce in range(self.between(1, 3)):
                self.gem(start + 250 + 70 * bounce)
        if self.random.random() < 0.3:
            tray = self.random.uniform(0.1, 1)
            self.lines.append(knock(start + 600, tray, tray * self.random.uniform(0.5, 1)))
        if self.random.random() < 0.3:
            self.lines.append({"ms": start + self.between(0, length), "ambient": self.random.uniform(0, 0.8)})
        if self.random.random() < 0.7:
            self.gem(end + self.between(-100, 100))  # the click
        self.verdicts.append(closed(*beam, fell))

    def tie(self):
        first, second = sorted(self.others(count=2))
        length = self.between(400, 2000)
        self.lines += [
            block(self.ms, [first], length),
            block(self.ms + self.between(0, 100), [second], length + self.between(-50, 50)),
        ]
        self.ms += length + 150
        self.verdicts.append({"event": "unsure", "candidates": [list(first), list(second)]})

    def twist(self):
        levels, reach, sweep, linger = (
            self.between(1, 2),
            self.between(0, 600),
            self.between(200, 700),
            self.between(0, 900),
        )
        self.lines += [
            block(self.ms, self.others(count=2), reach + sweep + linger),
            block(self.ms + reach, ring(*range(1, levels + 1)), sweep),
        ]
        self.ms += reach + sweep + linger
        self.verdicts.append({"event": "twisted", "levels": levels})

    def lift(self):
        corner, pole, away = self.random.choice(CORNERS), self.random.choice(POLES), self.between(400, 1500)
        self.lines += [
            block(self.ms, self.others(count=3), 900),
            magnet(self.ms + 600),
            block(self.ms + 300 + away, self.others(count=self.between(1, 3)), 800),
            magnet(self.ms + 600 + away, corner, pole),
            knock(self.ms + 600 + away, 0.5, self.random.choice([0.02, 0.45])),
        ]
        self.ms += 1100 + away
        self.verdicts += [{"event": "lifted"}, {"event": "placed", "corner": corner, "pole": pole}]

    def sleeve(self):
        self.lines.append(block(self.ms, self.others(count=self.between(1, 3)), self.between(20, 290)))
        self.gem(self.ms + self.between(0, 280))
        self.ms += 290

    def lamp(self):
        self.lines.append({"ms": self.ms, "ambient": self.random.uniform(0, 0.8)})

    def one_motion(self):
        self.drawer(hands=False)
        for act in self.random.choice([[self.twist], [self.lift], [self.twist, self.lift]]):
            self.ms += self.between(30, 280)
            act()


def interpret(lines):
    """The events of a scenario as a perfect dock would sense it: a thousand times faster than simavr."""
    interpreter = Interpreter(Thresholds())
    changes = scenario(lines)
    sensed = [(-1, BeamSnapshot(frozenset())), (-1, _field(("north-east", "north")))]
    covers = Counter()
    board = SimpleNamespace(
        cover=lambda beams, layers: covers.update(dict.fromkeys(beams, layers)),
        place=lambda placed: sensed.append((now, _field(placed))),
        knock=lambda tray, base: sensed.append((now, Knock(tray, base))),
        light=lambda _ambient: None,
    )
    for now, together in groupby(changes, key=lambda timed: timed[0]):
        for _ms, change in together:
            change(board)
        sensed.append((now, Beams(frozenset(+covers))))
    sensed += [(ms, Heartbeat()) for ms in range(0, changes[-1][0] + 1000, 20)]
    sensed.sort(key=lambda timed: timed[0])
    return [(ms, event) for ms, each in sensed for event in interpreter.feed(ms, each)]


def _field(placed):
    pull = 0.24 if placed and placed[1] == "north" else -0.24
    return HallLevels(tuple(0.5 + pull * bool(placed and corner == placed[0]) for corner in CORNERS))
