"""Everything in the data folder as one ZIP file, and back again without overwriting anything."""

import contextlib
import json
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatch
from pathlib import Path

from companion.core import fields
from companion.core.errors import Malformed
from companion.core.messages import Words, _
from companion.records import disk, settings, text

MAX_FILES = 50_000
MAX_FILE_BYTES = 128 * 2**20
MAX_TOTAL_BYTES = 2 * 2**30
MAX_FOLDERS_DEEP = 8

MANIFEST = "backup.json"
KIND = "table-companion-backup"
_INSIDE = "data/"
_LATEST_TIME = 2**33  # seconds; later than any real clock, and early enough for every system

# What Windows cannot have in a name: some signs, a closing dot or space, and the names of its devices.
_UNPORTABLE = re.compile(r'[\0-\x1f\\:*?"<>|]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE)
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError, OSError)


@dataclass
class Restored:
    added: int = 0
    already_here: int = 0
    copies: list[Path] = field(default_factory=list)  # put beside a different file of the same name


def file_name() -> str:
    return f"{KIND}-{date.today().isoformat()}.zip"


def make(target: Path) -> None:
    """Raises a Refusal rather than write a backup that is incomplete or too large to restore."""
    root = disk.data_folder()
    paths = list(_files_in(root, MAX_FOLDERS_DEEP))
    _check_sizes(root, paths)
    changed: dict[str, float] = {}
    total = 0
    with disk.writing(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            name = _name_in(root, path)
            try:
                data = text.read_bytes(path, MAX_FILE_BYTES)
            except Malformed as refusal:
                raise _not_backed_up(name, refusal.reason) from None
            if fnmatch(name, settings.FILES):
                data = settings.without_password(data)
            total += len(data)
            _check_limits(len(paths), total)
            archive.writestr(_INSIDE + name, data)
            changed[name] = path.stat().st_mtime
        archive.writestr(MANIFEST, json.dumps({"format": fields.FORMAT, "kind": KIND, "changed": changed}))


def _check_sizes(root: Path, paths: list[Path]) -> None:
    """Before anything is packed, which would take minutes to come to the same refusal."""
    sizes = {}
    for path in paths:
        with contextlib.suppress(OSError):  # reading it will say why
            sizes[path] = path.stat().st_size
        if sizes.get(path, 0) > MAX_FILE_BYTES:
            raise _not_backed_up(_name_in(root, path), text.too_large(MAX_FILE_BYTES).reason)
    _check_limits(len(paths), sum(sizes.values()))


def _name_in(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix().encode(errors="backslashreplace").decode()


def _not_backed_up(name: str, reason: Words) -> Malformed:
    return Malformed(_("No backup was made, because of {file}. {reason}").format(file=name, reason=reason))


def _files_in(folder: Path, depth: int) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except FileNotFoundError:
        return
    except OSError as error:
        reason = _("This folder cannot be read: {cause}.").format(cause=error.strerror)
        raise _not_backed_up(folder.name, reason) from None
    for path in paths:
        if path.name.startswith((".", KIND)) or path == disk.cache_folder():
            continue
        if os.path.isdir(path):  # noqa: PTH112 - never raises
            if not depth:
                reason = _("This is nested too deeply: the limit is {most} levels.").format(most=MAX_FOLDERS_DEEP)
                raise _not_backed_up(path.name, reason)
            yield from _files_in(path, depth - 1)
        elif os.path.isfile(path):  # noqa: PTH113
            yield path


def _check_limits(count: int, size: int) -> None:
    if count > MAX_FILES or size > MAX_TOTAL_BYTES:
        raise Malformed(
            _("A backup can hold at most {count} files and {size} MB.").format(
                count=MAX_FILES, size=MAX_TOTAL_BYTES // 2**20
            )
        )


def restore(source: Path) -> Restored:
    """Checks the whole backup, and only then adds what is missing here. Doing it again adds nothing more."""
    restored = Restored()
    with _open(source) as archive:
        changed = _read_manifest(archive)
        members = _members(archive)
        if missing := changed.keys() - members.keys():
            raise Malformed(_("The backup is incomplete: {file} is missing.").format(file=fields.shown(min(missing))))
        places = {name: _place_of(name) for name in members}
        for member in members.values():
            _read(archive, member, MAX_FILE_BYTES)
        for name, member in members.items():
            data = _read(archive, member, MAX_FILE_BYTES)
            _put(data, places[name], changed.get(name), restored)
            if name == settings.FILE:
                _fill_in_settings(data)
    return restored


def _open(source: Path) -> zipfile.ZipFile:
    try:
        _check_limits(0, source.stat().st_size)
        return zipfile.ZipFile(source)
    except OSError as error:
        raise Malformed(_("The file cannot be read: {cause}.").format(cause=error.strerror or error)) from None
    except _ZIP_FAULTS:
        raise _not_a_backup() from None


def _not_a_backup() -> Malformed:
    return Malformed(_("This is not a backup made by this app, or it is cut short."))


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, object]:
    if MANIFEST not in archive.namelist():
        raise _not_a_backup()
    content = _read(archive, archive.getinfo(MANIFEST), text.MAX_BYTES)
    manifest = fields.fields(text.parse_json(text.decode(content)), MANIFEST)
    if manifest.get("kind") != KIND:
        raise _not_a_backup()
    fields.check_format(manifest)
    return fields.mapping(fields.required(manifest, "changed"), "changed")


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    files = [each for each in archive.infolist() if each.filename.startswith(_INSIDE) and not each.is_dir()]
    _check_limits(len(files), sum(each.file_size for each in files))
    if any(each.file_size > MAX_FILE_BYTES for each in files):
        raise text.too_large(MAX_FILE_BYTES)
    return {each.filename.removeprefix(_INSIDE): each for each in files}


def _place_of(name: str) -> Path:
    parts = name.split("/")
    if len(parts) > MAX_FOLDERS_DEEP + 1 or any(not part or part.startswith(".") for part in parts):
        raise Malformed(_("The backup holds a file that belongs elsewhere: {file}.").format(file=fields.shown(name)))
    return disk.data_folder().joinpath(*(_UNPORTABLE.sub("_", part) for part in parts))


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int) -> bytes:
    if member.file_size > most:
        raise text.too_large(most)
    # Other methods unpack without a bound on memory.
    if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with contextlib.suppress(*_ZIP_FAULTS), archive.open(member) as file:
            return file.read(member.file_size + 1)  # reading to the end is what checks the checksum
    raise Malformed(_("The backup is damaged: {file} cannot be read.").format(file=fields.shown(member.filename)))


def _put(data: bytes, wanted: Path, changed: object, restored: Restored) -> None:
    path = disk.place_for(data, wanted, "restored")
    if path is None:
        restored.already_here += 1
        return
    disk.write_whole(path, data, private=True)
    # Until a game is played here, the first screen offers the one that changed last.
    if isinstance(changed, int | float) and 0 <= changed <= _LATEST_TIME:
        with contextlib.suppress(OSError):
            os.utime(path, (changed, changed))
    if path == wanted:
        restored.added += 1
    else:
        restored.copies.append(path)


def _fill_in_settings(data: bytes) -> None:
    try:
        values = fields.fields(text.parse_json(text.decode(data)), settings.FILE)
        fields.check_format(values)
    except Malformed:
        return
    settings.Settings().fill_in(values)
