"""The guided check, with no I/O: what to ask of the owner, what is wrong, and the thresholds that follow."""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, median
from typing import Any

from companion.core.messages import Words, _
from companion.devices.dock.protocol import Knock, Readings
from companion.devices.dock.sensors import BEAMS, CORNERS, LEVELS, PLACE_NAMES, Beam, Magnet, Thresholds, beam_name


class SensorCheck(ABC):
    def __init__(self) -> None:
        self.findings: list[Words] = []
        self.begun = self.skipped = False
        self._to_try: list[Any] = [None]  # until it has begun, and knows which sensors there are to try

    @property
    def done(self) -> bool:
        return not self._to_try

    @property
    def target(self) -> Beam | str | None:
        """The beam, corner or piezo that is being tried. None while it waits to be told to begin."""
        return self._to_try[0] if self._to_try else None

    def begin(self) -> None:
        """The owner has done what the first prompt asks."""
        self.begun = True

    def see(self, readings: Readings) -> None:
        return None

    def hear(self, ms: int, knock: Knock) -> None:
        return None

    @property
    @abstractmethod
    def prompt(self) -> Words: ...

    @abstractmethod
    def give_up(self) -> None:
        """The owner did as asked, and nothing happened."""

    @abstractmethod
    def calibrated(self, thresholds: Thresholds) -> Thresholds:
        """With whatever this check has measured well enough."""


class Steady:
    """The latest few readings of some sensors, to tell a thing held still from one passing by."""

    def __init__(self, count: int, within: float) -> None:
        self._recent: deque[Sequence[float]] = deque(maxlen=count)
        self._within = within

    def add(self, levels: Sequence[float]) -> tuple[float, ...] | None:
        """Each sensor's mean, if all have been steady."""
        self._recent.append(levels)
        sensors = list(zip(*self._recent, strict=True))
        if len(self._recent) != self._recent.maxlen or any(max(seen) - min(seen) > self._within for seen in sensors):
            return None
        return tuple(fmean(seen) for seen in sensors)


DEAD = 0.05
DAZZLED = 0.85
BLOCKED_SHARE = 0.4


class BeamCheck(SensorCheck):
    """Finds dead and crossed beams, and sets how dark a blocked one is."""

    def __init__(self) -> None:
        super().__init__()
        self._steady = Steady(3, 0.06)
        self._clear: dict[Beam, float] = {}  # the signal of each beam that works
        self._answered: set[Beam] = set()  # stays dark until the finger moves on

    @property
    def prompt(self) -> Words:
        if self.target is None:
            return _("Stand the box on the dock with its drawers shut, and take your hands away.")
        return _("Hold a finger in one beam: {beam}.").format(beam=beam_name(self._to_try[0]))

    def see(self, readings: Readings) -> None:
        signals = self._steady.add(readings.signals)
        if not self.begun or self.done:
            return
        if self.target is None:
            self._survey(signals or readings.signals, readings.darks)
        elif signals:
            dark = {beam for beam, clear in self._clear.items() if signals[BEAMS.index(beam)] < BLOCKED_SHARE * clear}
            if len(dark) == 1 and dark != self._answered:
                self._answered = dark
                self._found(*dark)
            self._answered = self._answered & dark

    def give_up(self) -> None:
        text = _("A finger does not block {beam}. Light reaches its receiver by another way, or it is miswired.")
        self.findings.append(text.format(beam=beam_name(self._to_try.pop(0))))

    def calibrated(self, thresholds: Thresholds) -> Thresholds:
        if not self._clear:
            return thresholds
        return replace(thresholds, beam=round(BLOCKED_SHARE * min(self._clear.values()), 3))

    def _survey(self, signals: tuple[float, ...], darks: tuple[float, ...]) -> None:
        self._clear = {beam: signal for beam, signal in zip(BEAMS, signals, strict=True) if signal >= DEAD}
        for level in LEVELS:
            dead = [beam for beam in BEAMS if beam.level == level and beam not in self._clear]
            dazzled = [beam for beam in dead if darks[BEAMS.index(beam)] > DAZZLED]
            if len(dead) == 4 and not dazzled:
                text = _("No beam of level {level} works. Check that level’s transistor and its wire from the Nano.")
                self.findings.append(text.format(level=level))
                continue
            for beam in dead:
                if beam in dazzled:
                    text = _("Dazzled beam: {beam}. Shade it from the sun, or look for a short to 5 V.")
                else:
                    text = _("Dead beam: {beam}. Check its aim, its wires, and which way round its two parts are.")
                self.findings.append(text.format(beam=beam_name(beam)))
        self._to_try = list(self._clear)

    def _found(self, beam: Beam) -> None:
        if (asked := self._to_try.pop(0)) != beam:
            text = _("Miswired beam: {beam} answers as {other}. Move its receiver’s wire to channel C{channel}.")
            self.findings.append(text.format(beam=beam_name(asked), other=beam_name(beam), channel=BEAMS.index(asked)))


LEAST_PULL = 0.04
REST_RANGE = (0.35, 0.65)
CLEAR_LEAD = 1.5  # the magnet must pull this many times harder than anything else
FLIPPED = "flipped"


class MagnetCheck(SensorCheck):
    """Finds dead and crossed Hall sensors, and sets a threshold above the pull of the drawers' own magnets."""

    def __init__(self) -> None:
        super().__init__()
        self._steady = Steady(6, 0.015)
        self._rest: tuple[float, ...] = ()
        self._dead: list[str] = []
        self._last: Magnet | None = None
        self._pulls: list[float] = []
        self._stray = 0.0

    @property
    def prompt(self) -> Words:
        if self.target is None:
            return _("Lift the box off, and put it down well away from the dock.")
        if self.target == FLIPPED:
            return _("Flip the box and stand it on the dock again.")
        text = _("Stand the box on the dock with its lower magnet over this corner: {corner}.")
        return text.format(corner=PLACE_NAMES[self._to_try[0]])

    def see(self, readings: Readings) -> None:
        # A loose sensor's input wanders, and must not keep the others from counting as steady.
        levels = [0.5 if corner in self._dead else level for corner, level in zip(CORNERS, readings.halls, strict=True)]
        halls = self._steady.add(levels)
        if not self.begun or self.done:
            return
        if self.target is None:
            self._survey(halls or readings.halls)
        elif halls and (magnet := Thresholds(magnet=LEAST_PULL, hall_rest=self._rest).find_magnet(halls)):
            is_new = magnet != self._last
            if self.target == FLIPPED:
                is_new = self._last is not None and magnet.pole != self._last.pole
            if is_new:
                self._found(magnet, halls)

    def give_up(self) -> None:
        asked = self._to_try.pop(0)
        if asked == FLIPPED:
            self.findings.append(_("A flip does not show. The two magnets must have opposite poles facing out."))
        else:
            self._name_dead(asked)
        self._move_on()

    def calibrated(self, thresholds: Thresholds) -> Thresholds:
        if self.findings or not self._pulls:
            return thresholds
        rest = tuple(round(level, 3) for level in self._rest)
        return replace(thresholds, magnet=round((min(self._pulls) + self._stray) / 2, 3), hall_rest=rest)

    def _survey(self, halls: tuple[float, ...]) -> None:
        rest = dict(zip(CORNERS, halls, strict=True))
        self._dead = [corner for corner, level in rest.items() if not REST_RANGE[0] < level < REST_RANGE[1]]
        for corner in self._dead:
            self._name_dead(corner)
        self._rest = tuple(0.5 if corner in self._dead else level for corner, level in rest.items())
        self._to_try = [*(corner for corner in CORNERS if corner not in self._dead), FLIPPED]
        self._move_on()

    def _found(self, magnet: Magnet, halls: tuple[float, ...]) -> None:
        asked, self._last = self._to_try.pop(0), magnet
        *_others, stray, pull = sorted(abs(level - rest) for level, rest in zip(halls, self._rest, strict=True))
        self._pulls.append(pull)
        self._stray = max(self._stray, stray)
        if asked not in (FLIPPED, magnet.corner):
            text = _("Miswired Hall sensor: {corner} answers as {other}. Move its wire to channel C{channel}.")
            text = text.format(corner=PLACE_NAMES[asked], other=PLACE_NAMES[magnet.corner])
            self.findings.append(text.format(channel=len(BEAMS) + CORNERS.index(asked)))
        self._move_on()

    def _move_on(self) -> None:
        # A flip is tried only on sensors that are known to work.
        if self._to_try == [FLIPPED] and self.findings:
            self._to_try = []
        if self.done and not self.findings and min(self._pulls) < CLEAR_LEAD * self._stray:
            self.findings.append(_("The drawers’ magnets pull nearly as hard as yours. Stack two under each pad."))

    def _name_dead(self, corner: str) -> None:
        text = _("Dead Hall sensor: {corner}. Check its three wires, and that it sits under the magnet.")
        self.findings.append(text.format(corner=PLACE_NAMES[corner]))


WANTED = Counter(tray=5, base=3)
BOUNCE_MS = 700
SILENT = 0.008
LEAST_GEM = 0.025
GEM_MARGIN = 0.6  # of the quietest gem that was dropped
_DEAD_PIEZO = {
    "tray": _("Dead piezo: the tray’s. Check its two wires and its peak hold on A1."),
    "base": _("Dead piezo: the base’s. Check its two wires and its peak hold on A2."),
}


class PiezoCheck(SensorCheck):
    """Learns from a few dropped gems and knocks on the table how to tell the two apart."""

    def __init__(self) -> None:
        super().__init__()
        self._heard: dict[str, list[Knock]] = {piezo: [] for piezo in WANTED}
        self._last_ms: int | None = None

    @property
    def prompt(self) -> Words:
        if self.target is None:
            return _("Stand the box on the dock, and take five of the smallest gems in your hand.")
        if self.target == "tray":
            text = _("Drop a gem in the tray from the height of the lowest drawer. Heard: {count} of {wanted}.")
        else:
            text = _("Knock on the table beside the dock. Heard: {count} of {wanted}.")
        return text.format(count=len(self._heard[self._to_try[0]]), wanted=WANTED[self._to_try[0]])

    def begin(self) -> None:
        self._to_try = list(WANTED.elements())

    def hear(self, ms: int, knock: Knock) -> None:
        is_bounce = self._last_ms is not None and 0 <= ms - self._last_ms < BOUNCE_MS
        self._last_ms = ms
        if self.target is not None and not is_bounce:
            self._heard[self._to_try.pop(0)].append(knock)
            if self.done and (fault := self._fault()):
                self.findings.append(fault)

    def give_up(self) -> None:
        self.findings.append(_DEAD_PIEZO[self._to_try[0]])
        self._to_try = []

    def calibrated(self, thresholds: Thresholds) -> Thresholds:
        if self.findings or not self.done:
            return thresholds
        gems, bumps = max(self._shares("tray")), min(self._shares("base"))
        return replace(
            thresholds,
            gem=round(GEM_MARGIN * min(knock.tray for knock in self._heard["tray"]), 3),
            base_share=round(min((gems + bumps) / 2, gems + 0.3, 1), 3),
        )

    def _shares(self, piezo: str) -> list[float]:
        """How loud each was on the base, beside the tray."""
        return [knock.base / max(knock.tray, SILENT) for knock in self._heard[piezo]]

    def _fault(self) -> Words | None:
        everything = [*self._heard["tray"], *self._heard["base"]]
        if max(knock.tray for knock in everything) < SILENT:
            return _DEAD_PIEZO["tray"]
        if max(knock.base for knock in everything) < SILENT:
            return _DEAD_PIEZO["base"]
        if median(self._shares("tray")) > max(1.5, median(self._shares("base"))):
            return _("The two piezos are swapped. The tray’s goes to A1 and the base’s to A2.")
        if min(knock.tray for knock in self._heard["tray"]) < LEAST_GEM:
            return _("Gems are too quiet. Glue the tray’s piezo down firmly, or raise its gain.")
        if 1.2 * max(self._shares("tray")) >= min(self._shares("base")):
            return _("Gems and knocks sound alike. Make sure that the tray touches nothing but its foam.")
        return None


class GuidedCheck:
    def __init__(self, before: Thresholds) -> None:
        self.steps: tuple[SensorCheck, ...] = (BeamCheck(), MagnetCheck(), PiezoCheck())
        self._before = before

    @property
    def listening(self) -> Thresholds:
        """What the dock should be tuned to meanwhile, so that the quietest gem is reported."""
        return replace(self._before, gem=LEAST_GEM)

    @property
    def step(self) -> SensorCheck | None:
        """None once the check is over."""
        return next((step for step in self.steps if not (step.done or step.skipped)), None)

    @property
    def findings(self) -> list[Words]:
        return [finding for step in self.steps for finding in step.findings]

    @property
    def thresholds(self) -> Thresholds:
        """A part that was skipped keeps the thresholds that it had."""
        thresholds = self._before
        for step in self.steps:
            if step.done:
                thresholds = step.calibrated(thresholds)
        return thresholds

    def skip(self) -> None:
        if self.step:
            self.step.skipped = True
