"""A place's card when it has no name: the piece of the owner's photo round it, with whatever is printed there."""

from collections.abc import Sequence
from typing import Any

from kivy.graphics import Color, Rectangle
from kivy.metrics import dp

from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_plate
from companion.frontends.kivy.kit.theme import WHITE, faded
from companion.games.fuga.rules.citymap import CityMap
from companion.games.fuga.screens.board import ground
from companion.games.fuga.screens.board.painter import spacing
from companion.games.fuga.screens.board.tokens import RED

SHAPE = 1.4  # width over height
# A name can stand on any side of its place, so a cut-out spans this many gaps between places, or share of the board.
_GAPS, _SHARE = 2.6, 0.19
_ROOMY, _CLOSEST = 200, 0.55  # one narrower than so many dp shows less, down to this share, to keep the name legible


class Cutouts:
    """It is false, and draws nothing, unless a photo's places are numbered or `every` place is wanted."""

    def __init__(self, city: CityMap | None = None, picture: bytes | None = None, every: bool = False) -> None:
        self._board = (
            (city, ground.photo(picture)) if city and picture and (every or any(map(str.isdigit, city.names))) else None
        )

    def __bool__(self) -> bool:
        return self._board is not None

    def draw(self, place: str, box: Box) -> None:
        if self._board is None:
            return
        city, photo = self._board
        _name, x, y = city.by_name[place]
        wide = min(_GAPS * spacing(city.places, photo.width / photo.height) * photo.width, _SHARE * max(photo.size))
        wide *= min(max(box[2] / dp(_ROOMY), _CLOSEST), 1)
        wide, high = min(photo.width, wide), min(photo.height, wide * box[3] / max(1, box[2]))
        left = min(max(0, x * photo.width - wide / 2), photo.width - wide)
        low = min(max(0, (1 - y) * photo.height - high / 2), photo.height - high)
        Color(*WHITE)
        Rectangle(texture=photo.get_region(left, low, wide, high), pos=box[:2], size=box[2:])
        # Its neighbours may show too.
        at = box[0] + box[2] * (x * photo.width - left) / wide, box[1] + box[3] * ((1 - y) * photo.height - low) / high
        radius = 0.08 * box[2]
        draw_plate((at[0] - radius, at[1] - radius, 2 * radius, 2 * radius), faded(RED, 0), RED, radius, line=2)

    def widgets(self, places: Sequence[str], height: float) -> list[Drawn]:
        """They shrink if their row is short of room."""
        most = dp(height * SHAPE), dp(height)
        return [_Cutout(self, place, size_hint_x=0.5, size_hint_max=most) for place in places] if self else []


class _Cutout(Drawn):
    def __init__(self, cutouts: Cutouts, place: str, **options: Any) -> None:
        super().__init__(**options)
        self._cutouts, self.place = cutouts, place

    def draw(self) -> None:
        self._cutouts.draw(self.place, self.box)
