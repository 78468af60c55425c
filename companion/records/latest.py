"""Which game was played last. The files' times cannot say, since a clock can be set back."""

import contextlib
import os
from pathlib import Path

from companion.core.errors import Refusal
from companion.core.game import GAMES
from companion.records import disk

_FILE = ".last-played.json"


def mark(record: Path) -> None:
    disk.save_json(record.with_name(_FILE), {"game": record.name})


def last_played() -> Path | None:
    """Goes by the times only if no game that is still here was marked."""
    paths = list(disk.games_folder().glob("*.jsonl"))
    with contextlib.suppress(Refusal):
        name = disk.load_json(disk.games_folder() / _FILE).get("game")
        paths = [path for path in paths if path.name == name] or paths
    return max(paths, key=lambda path: path.stat().st_mtime_ns, default=None)


def games_played() -> set[str]:
    """The names of those that have a record here, going by the files' names alone."""
    try:
        files = " ".join(os.listdir(disk.games_folder()))  # noqa: PTH208 (a Path for each would slow the start)
    except OSError:
        return set()
    return {name for name in GAMES if f"-{name}-" in files}
