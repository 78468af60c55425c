"""The file of the game in progress: one writer, and every line synced before it counts."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from companion.core import fields
from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.core.game import game_of
from companion.core.messages import _
from companion.records import disk, latest, reader, text


def encode(lines: Iterable[Line]) -> bytes:
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode(errors="backslashreplace")


def as_stored(line: Line) -> Line:
    """The line as it will be read back, so that play goes on from exactly what a restart would give."""
    return fields.mapping(text.parse_json(json.dumps(line)), "line")


class Journal:
    def __init__(self, path: Path) -> None:
        """Takes the file for this copy of the app alone. The system lets go of the lock if the app dies."""
        self.path = path
        self.closed = False
        self._content = b""  # all that counts, from which the file can be written afresh
        self._appendable = self._marked = False
        locks = path.parent / ".locks"
        self._lock: BaseFileLock = FileLock(locks / path.name, thread_local=False)
        with disk.saving(path):
            locks.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                raise Refusal(_("This game is open in another copy of the app. Close it there first.")) from None

    @classmethod
    def create(cls, folder: Path, header: Line) -> Journal:
        journal = cls(folder / f"{datetime.now():%Y-%m-%d-%H%M%S}-{game_of(header).name}-{secrets.token_hex(3)}.jsonl")
        try:
            journal.append([header])
        except Refusal:
            journal.close()
            raise
        return journal

    def read(self) -> reader.Record:
        """Reads what is there, without touching it."""
        data = text.read_bytes(self.path)
        record = reader.parse_once(data)
        plain = record.in_lines and data.endswith(b"\n") and json.detect_encoding(data).startswith("utf-8")
        self._appendable = plain and not record.torn
        self._content = data if self._appendable else encode(line for _number, line in record.lines)
        return record

    def append(self, lines: Sequence[Line]) -> None:
        """Returns once the lines are on the disk. Raises NotSaved, and then none of them is in the file."""
        if self.closed:
            raise Refusal(_("This game has been closed."))
        data = encode(lines)
        if len(self._content) + len(data) > text.MAX_BYTES:
            raise text.too_large(text.MAX_BYTES)
        if self._appendable and self._is_as_we_left_it():
            self._add(data)
        else:
            disk.write_whole(self.path, self._content + data, private=True)
        self._content += data
        self._appendable = True
        if not self._marked:
            with contextlib.suppress(Refusal):  # the lines are safe, and the next ones try again
                latest.mark(self.path)
                self._marked = True

    def _is_as_we_left_it(self) -> bool:
        try:
            return self.path.stat().st_size == len(self._content)
        except OSError:
            return False

    def _add(self, data: bytes) -> None:
        with disk.saving(self.path), disk.patiently(lambda: self.path.open("ab", buffering=0)) as file:
            try:
                written = 0
                while written < len(data):
                    written += file.write(data[written:])
                os.fsync(file.fileno())
            except OSError:
                with contextlib.suppress(OSError):
                    file.truncate(len(self._content))
                raise

    def close(self) -> None:
        self.closed = True
        self._lock.release()
