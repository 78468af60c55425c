"""Whether a camera is aimed well enough to follow a game, and if not, the one thing to change."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from companion.core.messages import Words, _, joined, listed
from companion.games.thieves.camera import photos
from companion.games.thieves.camera.count import cushion_at, usual_side
from companion.games.thieves.rules.gems import OWNED, Gems, cushion_name, gems_text
from vision import crops
from vision.arrays import Array
from vision.reading import Cushion, Doubt, Point, Reading
from vision.track.sight import SHARED, CushionId, expected

_TOO_LOW = 2.6  # a cushion's length over its width in the picture; a square one's at 67° from overhead


class Remedy(Enum):
    """What the picture of the phone shows."""

    PLACE = auto()
    BACK = auto()
    CLOSER = auto()
    HIGHER = auto()
    LIGHT = auto()


@dataclass(frozen=True)
class Problem:
    change: Words
    why: Words
    remedy: Remedy | None = None
    miscount: bool = False  # a lesson may help


NO_PICTURE = Problem(
    _("Stand a phone beside the table."),
    _("A phone on a stand or a pile of boxes can be the camera: tap “Use a phone”, and scan the code."),
    Remedy.PLACE,
)
_LOW = Problem(_("Stand the camera higher."), _("From so low down, the gems hide one another."), Remedy.HIGHER)
# The first that any cushion has is the one to change.
_BY_DOUBT = {
    Doubt.DARK: Problem(_("Put on more light."), _("It is too dark to count the gems."), Remedy.LIGHT),
    Doubt.NO_COLOUR: Problem(_("Switch the camera to colour."), _("In grey, a ruby looks like a sapphire.")),
    Doubt.CUT_OFF: Problem(_("Move the camera back."), _("Part of a cushion is outside the picture."), Remedy.BACK),
    Doubt.TOO_SMALL: Problem(_("Move the camera closer."), _("The gems are too small to count."), Remedy.CLOSER),
    Doubt.BLURRED: Problem(_("Let the camera focus."), _("The picture is blurred. Stand it still, and wipe its lens.")),
    Doubt.GLARE: Problem(_("Move the lamp."), _("There is glare on a cushion."), Remedy.LIGHT),
    Doubt.COVERED: Problem(_("Clear the marked cushion."), _("Something lies on it, or stands before it.")),
    Doubt.HEAP: Problem(_("Spread the gems out."), _("On the marked cushion, some hide others.")),
    Doubt.ON_THE_EDGE: Problem(_("Push the gems onto their cushion."), _("One lies on the marked cushion’s edge.")),
}
_SOME_MISSING = {"white": _("{count} of the white cushions"), "black": _("{count} of the black cushions")}


def read(frame: Array, players: int, tapped: Iterable[Point]) -> Reading:
    """Where somebody has tapped there is a cushion, even if the recogniser passed it over."""
    reading = photos.recognise(frame, expected(players))
    found = dict(enumerate(reading.cushions))
    told = (photos.count_at(frame, point, usual_side(found)) for point in tapped if cushion_at(found, point) is None)
    return replace(reading, cushions=(*reading.cushions, *filter(None, told)))


def is_poor(cushion: Cushion) -> bool:
    """Whether a better aim would help."""
    return any(doubt in _BY_DOUBT for doubt in cushion.doubts)


def before_seating(found: Sequence[Cushion], players: int) -> Problem | None:
    """While it is not yet known whose cushion is whose."""
    few = {colour: count - sum(one.colour == colour for one in found) for colour, count in expected(players).items()}
    missing = [_SOME_MISSING[colour].format(count=few[colour]) for colour in OWNED if few[colour] > 0]
    return _of_picture(found) or _of_missing([*missing, *([_("the red cushion")] if few["red"] > 0 else [])])


def problem(owned: Mapping[CushionId, Cushion], names: Mapping[int, str], dealt: Gems | None) -> Problem | None:
    """`names` are by seat. `dealt` is what each white cushion holds, in a game that has not begun."""
    lacking = ((name, colour) for seat, name in names.items() for colour in OWNED if (seat, colour) not in owned)
    missing = [*map(cushion_name, lacking)]
    hint = _("If it is there, tap it on the tablet.") if missing else None
    missing += [_("the red cushion")] if SHARED not in owned else []
    if found := _of_picture(owned.values()) or _of_missing(missing, hint):
        return found
    why = _("It should hold {gems}, and the camera sees {seen}. If they are there, spread them out or teach it.")
    for seat, name in names.items():
        if dealt and (seen := Gems(**owned[seat, "white"].counts)) != dealt:
            change = _("Check {name}’s white cushion.").format(name=name)
            return Problem(change, why.format(gems=gems_text(dealt), seen=gems_text(seen)), miscount=True)
    return None


def _of_picture(found: Collection[Cushion]) -> Problem | None:
    whole = [np.array(one.outline, np.float32) for one in found if Doubt.CUT_OFF not in one.doubts]
    if sum(crops.narrowness(outline) > _TOO_LOW for outline in whole) > 1:
        return _LOW
    return next((_BY_DOUBT[doubt] for doubt in _BY_DOUBT if any(doubt in one.doubts for one in found)), None)


def _of_missing(things: Sequence[Words], hint: Words | None = None) -> Problem | None:
    why = joined([_("The camera cannot see {things}.").format(things=listed(things[:3])), hint])
    return Problem(_("Bring every cushion into view."), why, Remedy.BACK) if things else None
