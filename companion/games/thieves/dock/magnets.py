"""Works out flips and turns of the box from where its magnets are."""

from collections.abc import Iterable

from companion.core import fields
from companion.core.fields import Line
from companion.devices.dock.sensors import CORNERS, Magnet
from companion.games.thieves.rules.box import Axis, Direction

# A flip about the north-south axis swaps east and west.
_MIRRORED = {Axis.NORTH_SOUTH: (3, 2, 1, 0), Axis.EAST_WEST: (1, 0, 3, 2)}


def upper_corner(lines: Iterable[Line]) -> int | None:
    """Where the magnet on top of the box is, as an index into CORNERS.

    No sensor sees it, but it was underneath before a flip that the dock saw, and the record says the rest.
    """
    upper: int | None = None
    lower: int | None = None
    for line in lines:
        if line["do"] == "flip":
            if "magnet" in line:
                lower = CORNERS.index(fields.choice(line["magnet"], "magnet", CORNERS))
            mirrored = _MIRRORED[fields.choice(line["axis"], "axis", Axis)]
            upper, lower = (None if corner is None else mirrored[corner] for corner in (lower, upper))
        elif line["do"] in ("twist", "turn_box"):
            step = 1 if fields.choice(line["turn"], "turn", Direction) is Direction.CW else -1
            upper = None if upper is None else (upper + step) % 4
            if line["do"] == "turn_box" and lower is not None:
                lower = (lower + step) % 4
        elif line["do"] == "forget" and "drawers" not in line:
            upper = lower = None
    return upper


def flip_line(left: Magnet, axis: Axis) -> Line:
    return {"do": "flip", "axis": axis.value, "source": "dock", "magnet": left.corner}


def movement(left: Magnet, placed: Magnet, upper: int | None) -> list[Line] | None:
    """The lines for a box that was lifted and put down again, or None if the magnets cannot tell."""
    now = CORNERS.index(placed.corner)
    if placed.pole == left.pole:
        return _turns(now - CORNERS.index(left.corner))
    if upper is None:
        return None
    axis = Axis.EAST_WEST if _MIRRORED[Axis.EAST_WEST][upper] == now else Axis.NORTH_SOUTH
    return [flip_line(left, axis), *_turns(now - _MIRRORED[axis][upper])]


def _turns(quarters: int) -> list[Line]:
    directions = [Direction.CCW] if quarters % 4 == 3 else [Direction.CW] * (quarters % 4)
    return [{"do": "turn_box", "turn": direction.value, "source": "dock"} for direction in directions]
