"""Which gems went where between two views. It has only what the table is shown, so no journey can tell a secret."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from companion.games.thieves.rules.box import Position
from companion.games.thieves.rules.gems import NO_GEMS, RED, Cushion, Gem, Gems, heap
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.views.view import DrawerOpened, GemsFell, View

_DRAWER_OPEN = (Stage.PLACE, Stage.CHOOSE)


class Via(Enum):
    FALL = auto()
    DRAWER = auto()
    HAND = auto()  # a correction, or the camera's count: nobody knows from where or to where


class Journey(NamedTuple):
    gems: Gems
    start: Cushion | Via
    end: Cushion | Via


def opened_in(events: Sequence[object]) -> Position | None:
    return next((event.drawer for event in events if isinstance(event, DrawerOpened)), None)


def open_drawer(view: View) -> Position | None:
    """The one that stands open while its player decides."""
    return opened_in(view.latest) if view.stage in _DRAWER_OPEN else None


def between(before: View, after: View, events: Sequence[object]) -> Iterator[Journey]:
    """Together they turn the cushions of the one view into those of the other."""
    earlier = before.cushions
    changes = {cushion: gems.minus(earlier.get(cushion, NO_GEMS)) for cushion, gems in after.cushions.items()}
    for event in events:
        if isinstance(event, GemsFell) and event.gems:
            changes[event.to] = changes[event.to].minus(event.gems)
            yield Journey(event.gems, Via.FALL, event.to)
    at_the_box = before.stage in _DRAWER_OPEN or any(isinstance(event, DrawerOpened) for event in events)
    for gem in Gem:
        shared = max(0, -changes[RED].of(gem))
        # Takings that are only now shown came from the box, so their cushion is the last to be paid from the red one.
        for cushion in sorted(changes, key=lambda each: (each == RED, each == before.uncounted)):
            count = changes[cushion].of(gem)
            if cushion == RED:
                count = count if count > 0 else -shared
            elif cushion[1] == "black" and count > 0 and shared:
                taken = min(count, shared)
                shared, count = shared - taken, count - taken
                yield Journey(heap(gem, taken), RED, cushion)
            if count > 0:
                from_box = cushion[1] != "white" and (at_the_box or cushion == before.uncounted)
                yield Journey(heap(gem, count), Via.DRAWER if from_box else Via.HAND, cushion)
            elif count < 0:
                into_box = at_the_box and cushion[1] == "white"
                yield Journey(heap(gem, -count), cushion, Via.DRAWER if into_box else Via.HAND)
