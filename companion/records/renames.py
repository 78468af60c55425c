"""Other names for the players of past games. Each change is a file of its own, so backups merge by themselves."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from companion.core import fields
from companion.core.errors import Malformed
from companion.core.messages import Words, _
from companion.records import disk

_MOST_GAMES = 100_000
_LAST_NUMBER = 10**9


@dataclass(frozen=True)
class Rename:
    """It holds for the games that it lists, so a newcomer may have the old name."""

    path: Path
    number: int  # in the order in which they apply
    old: str
    new: str
    games: frozenset[str]  # by `Occasion.id`


def _folder() -> Path:
    return disk.data_folder() / "renames"


def clashes(names: Iterable[str], old: str, new: str) -> bool:
    """Whether both sat at one table, where they were two people and so keep their names."""
    return fields.fold(old) != fields.fold(new) and {fields.fold(old), fields.fold(new)} <= set(map(fields.fold, names))


class Renames:
    def __init__(self) -> None:
        self.made: list[Rename] = []
        self.faults: list[Words] = []
        for path in sorted(_folder().glob("[!.]*.json")):
            try:
                self.made.append(_read(path))
            except Malformed as refusal:
                self.faults.append(_("{file}: {reason}").format(file=fields.shown(path.name), reason=refusal.reason))
        self.made.sort(key=lambda each: each.number)

    def in_game(self, game: str, names: Sequence[str]) -> dict[str, str]:
        """What each of a record's names has become. No two are ever the same."""
        shown = {name: name for name in names}
        for each in self.made:
            if game in each.games and not clashes(shown.values(), each.old, each.new):
                old = fields.fold(each.old)
                shown = {name: each.new if fields.fold(now) == old else now for name, now in shown.items()}
        return shown

    def add(self, old: str, new: str, games: Iterable[str]) -> None:
        number = min(_LAST_NUMBER, 1 + max((each.number for each in self.made), default=0))
        path = _folder() / f"{number:04}-{secrets.token_hex(3)}.json"
        disk.save_json(path, {"number": number, "old": old, "new": new, "games": sorted(games)})


def take_back(rename: Rename) -> None:
    with disk.saving(rename.path):
        disk.remove(rename.path)


def _read(path: Path) -> Rename:
    given = disk.load_json(path)
    games = fields.sequence(fields.required(given, "games"), "games", _MOST_GAMES)
    return Rename(
        path,
        fields.number(fields.required(given, "number"), "number", 1, _LAST_NUMBER),
        fields.name(fields.required(given, "old"), "old"),
        fields.name(fields.required(given, "new"), "new"),
        frozenset(fields.text(game, "games") for game in games),
    )
