"""What a game supplies for its page: a `Page`, and `page.js` and `page.css` in its page/ folder."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic

from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import Words, _
from companion.match.seats import Seat, SeatView, View

Json = dict[str, Any]  # that may hold Messages, which are worded for each phone as it is sent

NOT_OFFERED = _("That cannot be done just now.")


def button(key: str, label: Words, move: Line | None = None, **more: object) -> Json:
    """It is switched off unless it has a `move`, a `plan`, or `options` to choose from under a `question`."""
    return {"key": key, "label": label, "move": move, **more}


class Page(ABC, Generic[View]):
    """Turns views into what a phone draws, and what a phone sends into moves. It is given nothing but views."""

    words: ClassVar[Mapping[str, Words]] = {}  # for its script

    def drawings(self) -> Mapping[str, Callable[[], bytes]]:
        """What paints each PNG, by its name. Anybody may load them, so they hold nothing of a game."""
        return {}

    @abstractmethod
    def seats(self, table: View) -> dict[Seat, Words]:
        """Those that a phone can take, by their names. The table is added to them."""

    @abstractmethod
    def show(self, seen: SeatView[View]) -> Json:
        """It holds `caption`, `headline` and `turn`, and whatever the game's script draws."""

    @abstractmethod
    def move(self, view: View, sent: Line) -> object:
        """The move to submit. It runs on the match's thread."""

    def plan(self, seen: SeatView[View], sent: Line) -> None:
        """Keeps a move that is half made, for `show` to give to every phone at that seat."""
        raise Illegal(NOT_OFFERED)

    def picture(self, view: View, name: str) -> bytes | None:
        """A JPEG that `show` has named. It may be slow."""
        return None

    def takes_photos(self, view: View) -> bool:
        return False

    def read_photo(self, view: View, photo: bytes, name: str, subject: str) -> Json:
        """What a phone's photo shows, for that phone alone. It may be slow."""
        raise Illegal(NOT_OFFERED)
