"""The seats' secrets and the port, kept beside the game so that its pages outlive a restart."""

import hmac
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Self

from companion.core import forms
from companion.core.errors import Malformed
from companion.match.seats import Seat
from companion.records import disk

_SECRET_BYTES = 16
_MOST_BYTES = 2**16


@dataclass(frozen=True)
class Passes:
    game: str  # the match's identity, since another game may come to have the record's name
    on: bool = False  # the tablet listens again when this game is resumed
    port: Annotated[int, forms.between(0, 65535)] = 0
    epoch: int = 0  # counts the server's starts, as versions begin again with each
    secrets: Mapping[Seat, str] = field(default_factory=dict, repr=False)
    joined: tuple[Seat, ...] = ()

    @classmethod
    def load(cls, record: Path, game: str) -> Self:
        """A damaged file costs only a new scan."""
        with suppress(Malformed):
            kept = forms.read(disk.load_json(disk.passes_file(record), _MOST_BYTES), "phones", cls)
            if kept.game == game and _are_secrets(list(kept.secrets.values())):
                return kept
        return cls(game)

    def save(self, record: Path) -> None:
        disk.save_json(disk.passes_file(record), asdict(self), private=True)

    def for_seats(self, seats: Iterable[Seat]) -> Self:
        return replace(self, secrets={seat: self.secrets.get(seat) or _new_secret() for seat in seats})

    def taken_back(self, seat: Seat) -> Self:
        joined = tuple(each for each in self.joined if each != seat)
        return replace(self, secrets={**self.secrets, seat: _new_secret()}, joined=joined)

    def seat_of(self, secret: str) -> Seat | None:
        """Takes as long whichever seat it is, and however much of it is right."""
        given = secret.encode(errors="replace")
        found = [seat for seat, each in self.secrets.items() if hmac.compare_digest(each.encode(), given)]
        return found[0] if found else None


def _new_secret() -> str:
    return secrets.token_hex(_SECRET_BYTES)


def _are_secrets(kept: list[str]) -> bool:
    whole = all(len(each) == 2 * _SECRET_BYTES and not each.strip("0123456789abcdef") for each in kept)
    return whole and len(set(kept)) == len(kept)
