"""Games for other programs: the history as CSV, and a finished game as a link that BG Stats opens."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import quote

from companion.core import fields
from companion.core.game import GAMES, Game
from companion.core.language import Language
from companion.records.details import Details
from companion.records.history import Entry, GameEntry, results

COLUMNS = ("started", "game", "status", "round", "player", "score", "won", "record", "minutes", "note")

# A spreadsheet that splits at the other separator starts a new cell there.
_FORMULA_INSIDE = re.compile(r"""(?<=[,;\t\r\n])(?=[\s"]*[=+\-@])""")
_MONTHS = "jan|gen|feb|m[aä]r|apr|ma[yig]|ju[nl]|giu|lug|a[ug][go]|se[pt]|o[ckt]t|nov|d[ei][cz]"
_DATE = re.compile(rf"({_MONTHS})[^\W\d]*\W*\d[\d\W]*", re.IGNORECASE)
_TRUTH_VALUES = ("true", "false", "vero", "falso", "wahr", "falsch")


def as_text(name: str) -> str:
    """Puts an apostrophe before what a spreadsheet would take for a formula, a number or a date."""
    name = _FORMULA_INSIDE.sub("'", name)
    plain = name[:1].isalpha() and name.lower() not in _TRUTH_VALUES and not _DATE.fullmatch(name)
    return name if plain else f"'{name}"


def to_csv(entries: Iterable[Entry], language: Language) -> bytes:
    file = io.StringIO()
    # Where the decimal mark is a comma, spreadsheets expect semicolons.
    writer = csv.writer(file, delimiter="," if language.code == "en" else ";")
    writer.writerow(COLUMNS)
    for entry in entries:
        started, record = entry.started.isoformat(" ", "minutes"), as_text(f"games/{entry.path.name}")
        if not isinstance(entry, GameEntry):
            writer.writerow([started, "", "damaged", "", "", "", "", record, "", ""])
            continue
        status = "copy" if entry.copy else "finished" if entry.summary.over else "unfinished"
        game = [started, GAMES[entry.game].title, status, entry.summary.round]
        kept = [record, entry.details.minutes, entry.details.note and as_text(entry.details.note)]
        for name, result in results(entry):
            outcome = (result.score, int(result.won)) if entry.counts else ("", "")
            writer.writerow([*game, as_text(name), *outcome, *kept])
    return file.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents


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


class PlayLink(NamedTuple):
    address: str
    whole: bool  # neither the note nor a name had to give way


def bg_stats_link(game: Game, started: datetime, details: Details, entrants: Sequence[Entrant]) -> PlayLink:
    """BG Stats' documented `createPlay` link. To fit a code it gives up the note, then the ends of long names."""
    play = _play(game, started, details, entrants)
    whole = len(_address(play)) <= LONGEST
    if not whole:
        play["comments"] = ""
    while len(_address(play)) > LONGEST:
        longest = max(play["players"], key=lambda player: len(quote(player["name"])))
        if len(longest["name"]) == 1:
            break
        longest["name"] = longest["name"][:-1].rstrip()
    return PlayLink(_address(play), whole)


def _address(play: dict[str, Any]) -> str:
    # A query may hold colons and commas as they are, which makes the code a fifth smaller.
    return ADDRESS + quote(json.dumps(play, ensure_ascii=False, separators=(",", ":")), safe=":,")


def _play(game: Game, started: datetime, details: Details, entrants: Sequence[Entrant]) -> dict[str, Any]:
    """Its Android app is reported to refuse a play that lacks "optional" fields, so the unknown is 0 or empty."""
    return {
        "sourceName": _SOURCE,
        "sourcePlayId": details.id,
        "playDate": f"{(details.until or started).astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        "durationMin": details.minutes or 0,
        "comments": details.note,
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
