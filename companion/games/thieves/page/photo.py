"""A phone's photo of cushions, counted for its player to look over. The picture is not kept."""

import base64
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial

from companion.core.errors import Illegal
from companion.core.messages import Words, _
from companion.devices.photos import decode_photo
from companion.frontends.web.page import Json
from companion.games.thieves.actions import Draft, PhotoDraft
from companion.games.thieves.camera.count import PhotoCount, described
from companion.games.thieves.exchange.cushions import so_far
from companion.games.thieves.rules.gems import OWNED
from companion.games.thieves.views.view import View
from vision.photos import encode, within
from vision.reading import Cushion

_SHOWN_SIDE = 1200
_LACKING = _("This cushion was not found in the photo. Count it by hand, or take another.")


def read(view: View, photo: bytes, name: str, whole_table: bool) -> tuple[Callable[[list[int | None]], Draft], Json]:
    """Gives the draft that any taps on it lead to, and what the page draws."""
    frame = decode_photo(photo, name)
    names = [player.name for player in view.seated]
    count = PhotoCount.of(frame, names, None if whole_table else view.me, view.setup.fakes)
    count.passed = set() if whole_table else set(names) - {view.me}
    owned = [_drawn(number, cushion) for number, cushion in count.cushions.items() if cushion.colour in OWNED]
    if not owned:
        raise Illegal(_("No cushion was found. Spread the gems out, and take the cushions from above."))
    picture = "data:image/jpeg;base64," + base64.b64encode(encode(within(frame, _SHOWN_SIDE))).decode()
    return partial(_draft, view, count), {"picture": picture, "size": frame.shape[1::-1], "cushions": owned}


def _draft(view: View, untapped: PhotoCount, taps: Sequence[int | None]) -> Draft:
    """Each tap is on a cushion of the player who is asked for next. None passes over that player."""
    count = deepcopy(untapped)
    for tap in taps:
        if tap is not None:
            count.give(tap)
        elif count.asked:
            count.passed.add(count.asked[0])
    if asked := count.asked:
        offered = (number for number, one in count.free.items() if one.colour in asked[1])
        return Draft(photo=PhotoDraft(count.owners, asked[0], tuple(offered)))
    gems = so_far(view, (name for name in count.players if name in count.owners.values()))
    notes: dict[tuple[str | None, str], Words] = dict.fromkeys(gems, _LACKING)
    notes |= {(name, count.cushions[each].colour): count.concern(each) for each, name in count.owners.items()}
    return Draft(gems=gems | count.counts(), photo=PhotoDraft(count.owners, notes=notes)) if gems else Draft()


def _drawn(number: int, cushion: Cushion) -> Json:
    return {
        "number": number,
        "outline": [[round(x), round(y)] for x, y in cushion.outline],
        "gems": [gem.to_json() for gem in cushion.gems],
        "told": described(cushion),
        "doubted": bool(cushion.doubts),
    }
