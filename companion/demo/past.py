"""Made-up games for a history to show: in the demo, the tests and the benchmark."""

import os
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from companion.core.fields import Line
from companion.frontends.plugins import PLUGINS
from companion.records import disk, text

FIRST_EVENING = datetime(2024, 1, 5, 20, 15)


def made_up(game: str, names: Sequence[str], seed: int) -> list[Line]:
    return PLUGINS[game].made_up(names, seed)


def store(record: Sequence[Line], day: int, note: str = "") -> Path:
    """Puts a game in the data folder, as if it was played that many days after the first evening.

    One with a `note` has a duration too.
    """
    started = FIRST_EVENING + timedelta(days=day)
    path = disk.games_folder() / f"{started:%Y-%m-%d-%H%M%S}-{record[0]['game']}-{day:06x}.jsonl"
    kept = [{"do": "note", "notes": {"comment": note, "seconds": 14 * len(record)}}] if note else []
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode([{**record[0], "started": started.isoformat()}, *record[1:], *kept]))
    os.utime(path, (started.timestamp(),) * 2)
    return path
