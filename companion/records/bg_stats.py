"""A finished game as the `createPlay` link that the BG Stats app documents for other apps.

See bgstatsapp.com/support/push-plays-to-bg-stats-from-other-apps-or-websites. The app never opens the link itself.
"""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import quote

from companion.core import fields
from companion.core.game import Game
from companion.records.occasion import Occasion

ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="
LONGEST = 2563  # bytes, in the largest QR code that has three pixels a square on a screen 600 high
_SOURCE = "Table Companion"


class Entrant(NamedTuple):
    name: str
    won: bool
    first: bool = False
    score: int | None = None
    rank: int | None = None
    role: str = ""


class Link(NamedTuple):
    address: str
    whole: bool  # neither the note nor a name had to give way


def link(game: Game, started: datetime, occasion: Occasion, entrants: Sequence[Entrant]) -> Link:
    """To fit a code it gives up the note, and then the ends of the longest names."""
    play = _play(game, started, occasion, entrants)
    whole = len(_address(play)) <= LONGEST
    if not whole:
        play["comments"] = ""
    while len(_address(play)) > LONGEST:
        longest = max(play["players"], key=lambda player: len(quote(player["name"])))
        if len(longest["name"]) == 1:
            break
        longest["name"] = longest["name"][:-1].rstrip()
    return Link(_address(play), whole)


def _address(play: dict[str, Any]) -> str:
    # A query may hold colons and commas as they are, which makes the code a fifth smaller.
    return ADDRESS + quote(json.dumps(play, ensure_ascii=False, separators=(",", ":")), safe=":,")


def _play(game: Game, started: datetime, occasion: Occasion, entrants: Sequence[Entrant]) -> dict[str, Any]:
    """Its Android app is reported to refuse a play that lacks "optional" fields, so the unknown is 0 or empty."""
    return {
        "sourceName": _SOURCE,
        "sourcePlayId": occasion.id,
        "playDate": f"{(occasion.until or started).astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        "durationMin": occasion.minutes or 0,
        "comments": occasion.note,
        "location": "",
        "board": "",
        "game": {
            "name": game.title,
            "sourceGameId": game.name,
            "bggId": 0,
            "highestWins": True,
            "noPoints": not game.scored,
        },
        "players": [_player(entrant, game.scored) for entrant in entrants],
    }


def _player(entrant: Entrant, scored: bool) -> dict[str, Any]:
    """Whoever left is sent no score, since a 0 could be the best at the table."""
    return {
        "name": entrant.name,
        # BG Stats remembers whom an id stands for, so it is the same in every game.
        "sourcePlayerId": hashlib.sha256(fields.fold(entrant.name).encode()).hexdigest()[:8],
        "startPlayer": entrant.first,
        "winner": entrant.won,
        **({} if scored and entrant.score is None else {"score": entrant.score or 0}),
        "rank": entrant.rank or 0,
        "role": entrant.role,
    }
