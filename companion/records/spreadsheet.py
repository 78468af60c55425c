"""The history as CSV, one row for each player of each game."""

import csv
import io
import re
from collections.abc import Iterable

from companion.core.game import GAMES
from companion.core.language import Language
from companion.records.history import Entry, Game
from companion.records.standings import results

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
        if not isinstance(entry, Game):
            writer.writerow([started, "", "damaged", "", "", "", "", record, "", ""])
            continue
        status = "copy" if entry.copy else "finished" if entry.summary.over else "unfinished"
        game = [started, GAMES[entry.game].title, status, entry.summary.round]
        kept = [record, entry.occasion.minutes, entry.occasion.note and as_text(entry.occasion.note)]
        for name, result in results(entry):
            outcome = (result.score, int(result.won)) if entry.counts else ("", "")
            writer.writerow([*game, as_text(name), *outcome, *kept])
    return file.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents
