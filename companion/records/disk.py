"""The user's data folder, and writes that a crash cannot leave half done."""

import contextlib
import errno
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from companion.core import fields
from companion.core.errors import Malformed, NotSaved, Refusal
from companion.core.game import GAMES, Game
from companion.core.messages import _
from companion.records.text import MAX_BYTES, decode, parse_json, read_bytes, read_json

HOME_VARIABLE, SECRETS_VARIABLE = "COMPANION_HOME", "COMPANION_SECRETS"
PRIVATE = 0o600
_DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")
_HELD_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)  # in seconds
_our_drafts: set[str] = set()

Result = TypeVar("Result")


def data_folder() -> Path:
    if chosen := os.environ.get(HOME_VARIABLE):
        return Path(chosen)
    import platformdirs  # not needed, and so not loaded, when the folder is given

    return platformdirs.user_data_path("table-companion", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def phones_file(record: Path) -> Path:
    """For the secrets of a game's phones. Backups leave out every name that starts with a dot."""
    return Path(os.environ.get(SECRETS_VARIABLE) or record.parent, f".{record.name}.phones")


def cache_folder() -> Path:
    """For what can be worked out again. Backups leave it out."""
    return data_folder() / "cache"


@contextlib.contextmanager
def saving(path: Path) -> Iterator[None]:
    """Turns whatever the system says about a write into a NotSaved."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise NotSaved(_("The disk is full, so that was not saved. Make some room and try again.")) from None
        words = _("{file} could not be saved: {cause}.")
        raise NotSaved(words.format(file=path, cause=error.strerror or error)) from None


def retry_while_held(action: Callable[[], Result]) -> Result:
    """Windows refuses to change a file while a virus scanner or indexer has it open, which is never for long."""
    for pause in _HELD_PAUSES if sys.platform == "win32" else ():
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def move(path: Path, to: Path) -> None:
    retry_while_held(lambda: path.replace(to))


def remove(path: Path) -> None:
    retry_while_held(lambda: path.unlink(missing_ok=True))


def check_output(path: Path, signature: bytes, *inputs: Path) -> None:
    """A command writes over a file only if it ends with the command's signature, and so is its own and unchanged."""
    with saving(path):
        if not path.is_file() or not (size := path.stat().st_size):
            return
        with path.open("rb") as file:
            file.seek(max(0, size - len(signature)))
            if file.read() == signature and not any(each.exists() and path.samefile(each) for each in inputs):
                return
    words = _("{file} is there already, and is not this command’s to replace. Choose another name.")
    raise Refusal(words.format(file=fields.printable(path)))


def write_whole(path: Path, data: bytes, private: bool = False) -> None:
    with writing(path, private) as file:
        file.write(data)


@contextlib.contextmanager
def writing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Afterwards the file holds either all of the new bytes or all of the old. Only its owner reads a `private` one."""
    draft = path.parent / f".{os.urandom(6).hex()}.part"  # `secrets` is slow to load
    with saving(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_drafts(path.parent)  # first, since they may be what fills the disk
        with _opened(path.parent) as folder:
            _lock(folder, shared=True)
            _our_drafts.add(draft.name)
            try:
                with open(draft, "xb", opener=partial(os.open, mode=PRIVATE if private else 0o666)) as file:
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                move(draft, path)
            finally:
                _our_drafts.discard(draft.name)
                with contextlib.suppress(OSError):  # the next write clears it
                    draft.unlink()
            # The new name is only safe once its folder is synced.
            if folder is not None:
                with contextlib.suppress(OSError):
                    os.fsync(folder)


@contextlib.contextmanager
def _opened(folder: Path) -> Iterator[int | None]:
    """None where a folder cannot be opened, as on Windows, which needs neither its sync nor its lock."""
    with contextlib.ExitStack() as stack:
        descriptor = None
        with contextlib.suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
        yield descriptor


def _lock(folder: int | None, shared: bool) -> bool:
    """Writers share a folder's lock, and clearing needs it alone. The system lets go of it if the app dies."""
    if sys.platform == "win32":
        return True  # an open draft cannot be deleted there, and `_our_drafts` has those that wait for their place
    import fcntl

    with contextlib.suppress(OSError):
        if folder is not None:
            fcntl.flock(folder, fcntl.LOCK_SH if shared else fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False


def _clear_drafts(folder: Path) -> None:
    """Deletes what a killed app left half written, unless somebody is writing there now."""
    with contextlib.suppress(OSError), _opened(folder) as descriptor:
        drafts = [name for name in os.listdir(folder) if _DRAFT.fullmatch(name)]  # noqa: PTH208 - only names are needed
        if drafts and _lock(descriptor, shared=False):
            for name in set(drafts) - _our_drafts:
                with contextlib.suppress(OSError):
                    (folder / name).unlink()


def clear_all_drafts() -> None:
    for folder, _folders, _files in os.walk(data_folder()):
        _clear_drafts(Path(folder))


def newer_format(path: Path) -> int | None:
    """The file's format, if it is a JSON document that a later version wrote."""
    try:
        stored = fields.fields(read_json(path), path.name).get("format")
        return fields.number(stored, "format", fields.FORMAT + 1, sys.maxsize)
    except Malformed:
        return None


def save_json(path: Path, document: Mapping[str, Any], private: bool = False) -> None:
    """Stores a document under the current format version, but never over one from a later version."""
    if (version := newer_format(path)) is not None:
        fields.check_format({"format": version})
    content = json.dumps({"format": fields.FORMAT, **document}, ensure_ascii=False)
    write_whole(path, content.encode(errors="backslashreplace") + b"\n", private)


def load_json(path: Path, most: int = MAX_BYTES) -> dict[str, Any]:
    """A document that `save_json` stored. Raises Malformed if it is damaged or from a newer version."""
    return parse_document(read_bytes(path, most), path.name)


def parse_document(data: bytes, name: str) -> dict[str, Any]:
    document = fields.fields(parse_json(decode(data)), name)
    fields.check_format(document)
    return document


def places_for(files: Mapping[Path, bytes], word: str, taken: bool = False) -> dict[Path, Path]:
    """Where files that belong together overwrite nothing: as wanted (unless that is `taken`), or all with `word`.

    Those that are there already are left out.
    """
    copies, ending = 0, ""
    while True:
        places = {wanted: wanted.with_stem(wanted.stem + ending) for wanted in files}
        missing = {wanted: path for wanted, path in places.items() if not _holds(path, files[wanted])}
        if not missing or not (any(map(os.path.lexists, missing.values())) or (taken and not copies)):
            return missing
        copies += 1
        ending = f"-{word}" if copies == 1 else f"-{word}-{copies}"


def _holds(path: Path, data: bytes) -> bool:
    """A record that has been played on since still holds the data, because records only grow."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(len(data) if path.suffix == ".jsonl" else len(data) + 1) == data
    return False


_LAST_PLAYED = ".last-played.json"  # the files' times cannot say, since a clock can be set back


def mark_played(record: Path, unfinished: str = "") -> None:
    """`unfinished` is the name of the record's game, unless it is over."""
    save_json(record.with_name(_LAST_PLAYED), {"game": record.name, "unfinished": unfinished})


def marked() -> tuple[Path, Game | None] | None:
    """The record that was played last, if it is still here, with its game if it was unfinished then."""
    with contextlib.suppress(Refusal):
        mark = load_json(games_folder() / _LAST_PLAYED)
        name = fields.text(mark.get("game"), "game")
        if Path(name).name == name and os.path.isfile(path := games_folder() / name):  # noqa: PTH113 - never raises
            return path, GAMES.get(str(mark.get("unfinished")))
    return None


def last_played() -> Path | None:
    """Goes by the times only if no game that is still here was marked."""
    if mark := marked():
        return mark[0]
    return max(games_folder().glob("[!.]*.jsonl"), key=lambda path: path.stat().st_mtime_ns, default=None)


def games_played() -> set[str]:
    """The names of those that have a record here, going by the files' names alone."""
    try:
        files = " ".join(os.listdir(games_folder()))  # noqa: PTH208 (a Path for each would slow the start)
    except OSError:
        return set()
    return {name for name in GAMES if f"-{name}-" in files}
