"""The owner's choices, kept in one small file."""

import contextlib
import json
import os
import re
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import Any, TypeVar

from companion.core import fields
from companion.core.errors import Malformed, NotSaved
from companion.core.messages import Words, _
from companion.records import disk, migrations

Value = TypeVar("Value")

FILE = "settings.json"
FILES = "settings*.json"  # with those that were restored or set aside
STREAM = "camera_stream"  # the one key that can hold a password
MASK = "••••"
# In an address it stands between the name and the "@", or in the query, as some cameras want it.
_PASSWORD = re.compile(
    r"(^\s*(?:\w+://)?+[^:?]*:)(.+)(?=@)|([?&]\w*(?:pw|pas|token|key|auth)\w*=)([^&]+)", re.IGNORECASE
)
_STORED_STREAM = re.compile(rf'("\s*{STREAM}\s*"\s*:\s*")((?:[^"\\]|\\.)*)', re.IGNORECASE)
_RECENT = "recent_players"
_MOST_RECENT = 24
_LOCK_SECONDS = 5
_LONGEST_TEXT, _LARGEST_NUMBER = 4096, 2**31
_UNUSABLE = re.compile("[\0\ud800-\udfff]")  # these can be neither drawn nor handed to the system


def masked(address: str) -> str:
    return _PASSWORD.sub(lambda found: (found[1] or found[3]) + MASK, address)


def unmasked(edited: str, address: str) -> str:
    """Puts the passwords of `address` back where their masks were left standing."""
    passwords = (found[2] or found[4] for found in _PASSWORD.finditer(address))
    return re.sub(MASK, lambda _mask: next(passwords, ""), edited)


def without_password(stored: bytes) -> bytes:
    """A settings file for a backup. It goes by the text, so that a damaged file is masked too."""
    encoding = json.detect_encoding(stored)
    content = stored.decode(encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace")
    return _STORED_STREAM.sub(lambda found: found[1] + masked(found[2]), content).encode(errors="surrogateescape")


def _is_usable(value: object) -> bool:
    """A list is judged item by item, by whoever reads it."""
    if isinstance(value, str):
        return len(value) <= _LONGEST_TEXT and not _UNUSABLE.search(value)
    if isinstance(value, dict):
        return all(map(_is_usable, [*value, *value.values()]))
    return not isinstance(value, int | float) or abs(value) < _LARGEST_NUMBER


class Settings:
    """Each feature names its own keys, in lower case, and defaults. Keys that this version does not know are kept."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or disk.data_folder() / FILE
        self.notice: Words | None = None
        self._values: dict[str, Any] = {}
        self._unsaved: dict[str, Any] = {}
        self._stamp: object = None
        self._unusable = False
        self._reload()
        # A file of the first release could be read by anybody.
        for each in self.path.parent.glob(FILES):
            with contextlib.suppress(OSError):
                each.chmod(each.stat().st_mode & disk.PRIVATE)
        self._migrate()

    def _migrate(self) -> None:
        if migrations.OLD_SETTINGS & self._values.keys() and migrations.move_into_records(self._values):
            with contextlib.suppress(NotSaved):  # then it is done again, which adds nothing
                self._store({}, drop=migrations.OLD_SETTINGS)

    def _reload(self) -> None:
        """Follows the file, which another copy of the app or a restore may have changed."""
        try:
            status = self.path.stat()
        except OSError:
            self._unusable = False
            return
        before, self._stamp = self._stamp, (status.st_ino, status.st_mtime_ns, status.st_size)
        if self._stamp == before:
            return
        self._unusable = False
        try:
            self._values = disk.load_json(self.path) | self._unsaved
        except Malformed as refusal:
            self._unusable = True
            self.notice = _("The settings in {file} were not used. {reason}").format(
                file=self.path.name, reason=refusal.reason
            )

    def get(self, key: str, default: Value) -> Value:
        """The stored value if it has the default's type and nothing in it is absurd, else the default."""
        self._reload()
        value = self._values.get(key.lower())
        if isinstance(default, int | float):
            value = fields.unquoted(value)
        if not _is_usable(value):
            return default
        if isinstance(default, float) and type(value) is int:
            value = float(value)
        return value if type(value) is type(default) else default

    def set(self, key: str, value: object) -> None:
        """Takes effect even if it cannot be saved, in which case NotSaved says why and the next save includes it."""
        self._store({key.lower(): value})

    def remember(self, key: str, value: object) -> None:
        """Stores a convenience, such as the last folder. A full disk is no reason to stop for one."""
        with contextlib.suppress(NotSaved):
            self.set(key, value)

    def fill_in(self, values: Mapping[str, Any]) -> None:
        """Takes over those of the values for which no choice has been made here."""
        self._reload()
        if missing := {key: value for key, value in values.items() if key not in self._values}:
            self._store(missing)
            self._migrate()

    def _store(self, values: Mapping[str, Any], drop: Set[str] = frozenset()) -> None:
        from filelock import FileLock  # the first screen need not wait for it

        self._unsaved |= values
        self._values |= values
        with disk.saving(self.path), FileLock(self.path.parent / ".locks" / self.path.name, _LOCK_SECONDS):
            self._stamp = None  # two writes can fall within one tick of the file's clock
            self._reload()
            if self._unusable:
                if disk.newer_format(self.path):
                    return
                with contextlib.suppress(OSError):
                    disk.move(self.path, self.path.with_name(f"settings-damaged-{os.urandom(3).hex()}.json"))
            self._values = {key: value for key, value in self._values.items() if key not in drop}
            disk.save_json(self.path, self._values, private=True)
        self._unsaved = {}


def recent_players(settings: Settings, besides: Sequence[str] = ()) -> list[str]:
    """The people who played lately, in any game, newest first."""
    names: dict[str, str] = {}
    for stored in settings.get(_RECENT, list[object]())[:_MOST_RECENT]:
        with contextlib.suppress(Malformed):
            name = fields.name(stored, _RECENT)
            names.setdefault(fields.fold(name), name)
    taken = set(map(fields.fold, besides))
    return [name for folded, name in names.items() if folded not in taken]


def remember_players(settings: Settings, names: Sequence[str]) -> None:
    settings.remember(_RECENT, [*names, *recent_players(settings, besides=names)][:_MOST_RECENT])


def follow_renaming(settings: Settings, before: Sequence[str], after: Sequence[str]) -> None:
    """Names that have come into the history take the place of those that have gone from it."""
    gone = {fields.fold(name) for name in before if name not in after}
    come, names = [name for name in after if name not in before], recent_players(settings)
    at = next((index for index, name in enumerate(names) if fields.fold(name) in gone), len(names))
    names[at:] = come + [name for name in names[at:] if fields.fold(name) not in gone]
    settings.remember(_RECENT, names[:_MOST_RECENT])
