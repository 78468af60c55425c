"""The dock's sensors in the firmware's order, what they are called, and the owner's settings and calibration."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

from companion.core import fields, forms
from companion.core.errors import Malformed, Refusal
from companion.core.messages import Words, _
from companion.records import disk, migrations

LEVELS = (1, 2, 3)
SIDES = ("north", "east", "south", "west")
CORNERS = ("north-east", "south-east", "south-west", "north-west")  # clockwise, seen from above
POLES = ("north", "south")

FULL_SCALE = 1023  # the converter's highest count


class Beam(NamedTuple):
    level: int
    side: str


class Magnet(NamedTuple):
    """The corner of the plinth that the box's lower magnet is over, and the pole that faces down."""

    corner: str
    pole: str


BEAMS = tuple(Beam(level, side) for level in LEVELS for side in SIDES)


def beams_in(mask: int) -> frozenset[Beam]:
    return frozenset(beam for index, beam in enumerate(BEAMS) if mask >> index & 1)


PLACE_NAMES = {
    "north": _("north"),
    "east": _("east"),
    "south": _("south"),
    "west": _("west"),
    "north-east": _("north-east"),
    "south-east": _("south-east"),
    "south-west": _("south-west"),
    "north-west": _("north-west"),
}


def beam_name(beam: Beam) -> Words:
    return _("level {level} {side}").format(level=beam.level, side=PLACE_NAMES[beam.side])


# A held peak sags for up to a millisecond before it is read, and every reading is a little noisy.
_SAG = 0.95
_NOISE = 0.005
# A magnet that has been found is kept down to this part of the threshold, so that it does not flicker.
_KEEP = 0.7


Share = Annotated[float, forms.between(0.0, 1.0)]


def _one_for_each_corner(value: object, field: str) -> object:
    if len(fields.sequence(value, field, len(CORNERS))) < len(CORNERS):
        raise Malformed(_("“hall_rest” needs a level for each of the four corners."))
    return value


@dataclass(frozen=True)
class Thresholds:
    """What calibration sets. Levels are shares of the converter's range."""

    STRICT = True

    beam: Share = 0.1  # a beam with less of its own light than this is blocked
    gem: Share = 0.15  # a gem is at least this loud on the tray
    base_share: Share = 0.2  # and on the base it is under this share of that
    magnet: Share = 0.08  # a magnet moves its Hall sensor at least this far from rest
    hall_rest: Annotated[tuple[Share, ...], _one_for_each_corner] = (0.5, 0.5, 0.5, 0.5)

    @property
    def knock(self) -> float:
        """The rise from which the firmware reports a knock at all."""
        return min(max(self.gem / 3, 0.008), 0.02)

    def is_gem(self, tray: float, base: float) -> bool:
        return tray >= self.gem * _SAG - _NOISE and base < self.base_share * tray + _NOISE

    def find_magnet(self, halls: tuple[float, ...], last: Magnet | None = None) -> Magnet | None:
        pulls = [level - rest for level, rest in zip(halls, self.hall_rest, strict=True)]
        pull = max(pulls, key=abs)
        found = Magnet(CORNERS[pulls.index(pull)], POLES[pull < 0])
        return found if abs(pull) >= self.magnet * (_KEEP if found == last else 1) else None


_MOST_BYTES = 2**20


def _printable(value: object, name: str) -> object:
    if not fields.text(value, name).isprintable():
        raise Malformed(_("“{field}” must be text, not {value}.").format(field=name, value=fields.shown(value)))
    return value


@dataclass(frozen=True)
class DockSettings:
    """Kept in the data folder."""

    on: bool = False  # no serial port is opened until the owner asks
    port: Annotated[str, _printable] | None = None  # None: look for it
    thresholds: Thresholds = field(default_factory=Thresholds)


def settings_path() -> Path:
    return disk.data_folder() / "dock.json"


def load_settings() -> DockSettings:
    path = settings_path()
    if not path.exists():
        return DockSettings()
    try:
        return forms.read(migrations.dock_settings(disk.load_json(path, _MOST_BYTES)), path.name, DockSettings)
    except Refusal as refusal:
        words = _("The dock's settings in {file} cannot be used. {reason}")
        raise Malformed(words.format(file=path, reason=refusal.reason)) from None


def save_settings(settings: DockSettings) -> None:
    """Replaces a damaged file, but never one from a newer version."""
    disk.save_json(settings_path(), asdict(settings))
