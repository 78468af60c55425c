"""Everything in the data folder as one ZIP file, and back again without losing anything."""

import contextlib
import json
import os
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatch
from pathlib import Path

from companion.core import fields
from companion.core.errors import Malformed, NotSaved, Refusal
from companion.core.game import game_of
from companion.core.language import Language
from companion.core.messages import Words, _, ngettext
from companion.records import disk, history, open_record, reader, settings, text

MAX_FILES = 50_000
MAX_FILE_BYTES = 128 * 2**20
MAX_TOTAL_BYTES = 2 * 2**30
MAX_FOLDERS_DEEP = 8

MANIFEST = "backup.json"
SUMMARIES = "summaries.json"  # the history's, each with the checksum of its record
KIND = "table-companion-backup"
_SUMMARY_SECONDS = 2  # for games that the history has yet to read
_INSIDE = "data/"
_LATEST_TIME = 2**33  # seconds; later than any real clock, and early enough for every system

# What Windows cannot have in a name: some signs, a closing dot or space, and the names of its devices.
_UNPORTABLE = re.compile(r'[\0-\x1f\\:*?"<>|]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE)
# What a system's file manager adds to a folder.
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_PIN = re.compile(rb'"pin"\s*:\s*"[^"]')
_LOOKED_AT = text.encode([{"do": "note", "notes": {"revealed": True}}])
_NOT_A_BACKUP = _("This is not a backup made by this app, or it is cut short.")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError, OSError)


@dataclass
class Restored:
    added: int = 0
    already_here: int = 0
    continued: int = 0  # games that the backup has more of
    copies: list[Path] = field(default_factory=list)  # put beside a different file of the same name


def file_name() -> str:
    return f"{KIND}-{date.today().isoformat()}.zip"


def make(target: Path) -> Words | None:
    """Raises a Refusal rather than write a backup that cannot be restored. Says what it had to leave out."""
    root = disk.data_folder()
    paths = list(_files_in(root, MAX_FOLDERS_DEEP))
    _check_sizes(root, paths)
    changed: dict[str, float] = {}
    total, rows, summaries = 0, history.History(Language()).read_more(_SUMMARY_SECONDS).rows, {}
    with disk.writing(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            name = _name_in(root, path)
            try:
                data = text.read_bytes(path, MAX_FILE_BYTES)
            except Malformed as refusal:
                raise _not_backed_up(name, refusal.reason) from None
            if ".jsonl" in path.name.lower() and _is_under_a_pin(path, data):  # an editor's copy too
                continue
            if fnmatch(name, settings.FILES):
                data = settings.without_password(data)
            total += len(data)
            _check_limits(len(paths), total)
            archive.writestr(_INSIDE + name, data)
            changed[name] = path.stat().st_mtime
            if path.parent == disk.games_folder() and path.name in rows:
                summaries[path.name] = zlib.crc32(data), rows[path.name]
        archive.writestr(SUMMARIES, json.dumps({"format": fields.FORMAT, "games": summaries}))
        archive.writestr(MANIFEST, json.dumps({"format": fields.FORMAT, "kind": KIND, "changed": changed}))
    left_out = len(paths) - len(changed)
    words = ngettext(
        "{count} unfinished game has a PIN, and is left out until it is over.",
        "{count} unfinished games have a PIN, and are left out until they are over.",
        left_out,
    )
    return words if left_out else None


def _is_under_a_pin(path: Path, data: bytes) -> bool:
    """In a backup its secret could be read, or be looked at and then restored as if it had not been."""
    try:
        record = reader.parse(data)
        if not game_of(record.header).has_pin(record.header):
            return False
        timeline = record.replay()
    except Exception:  # it cannot be shown to be over, and the damage may be in its header, so the text decides
        return bool(_PIN.search(data.replace(b"\0", b"")))  # UTF-16 has zeros between the letters
    if not timeline.rules.summary(timeline.state).over:
        return True
    # Until the game has been left or its secret shown, its end can be taken back.
    return not timeline.revealed and open_record.is_open(path)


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
        raise _not_backed_up(folder.name, text.unreadable(error, folder=True).reason) from None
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
        words = _("A backup can hold at most {count} files and {size} MB.")
        raise Malformed(words.format(count=MAX_FILES, size=MAX_TOTAL_BYTES // 2**20))


def restore(source: Path) -> Restored:
    """Checks the whole backup, and only then adds what is missing here. Doing it again adds nothing more."""
    restored = Restored()
    with _open(source) as archive:
        files = _backup_in(archive)
        changed, members = _read_manifest(archive, files[MANIFEST]), _members(files)
        if missing := changed.keys() - members.keys():
            raise Malformed(_("The backup is incomplete: {file} is missing.").format(file=fields.shown(min(missing))))
        # Files with one stem belong together: a photo and its counts, or a map, its tracing and their photo.
        groups: dict[str, dict[Path, str]] = defaultdict(dict)
        for name, member in members.items():
            groups[Path(name).stem][_place_of(name)] = name
            _read(archive, member, MAX_FILE_BYTES)
        ours = set(disk.data_folder().glob("[!.]*/*")).difference(*groups.values())
        taken = {path.stem for path in ours}
        for stem, group in groups.items():
            data = {path: _read(archive, members[name], MAX_FILE_BYTES) for path, name in group.items()}
            for wanted, path in _places(data, stem in taken, restored).items():
                _put(data[wanted], path, changed.get(group[wanted]))
        with contextlib.suppress(Malformed):  # then the history replays the games
            history.adopt(dict(_summaries(archive, files)))
        if settings.FILE in members:
            stored = _read(archive, members[settings.FILE], MAX_FILE_BYTES)
            with contextlib.suppress(Malformed):
                settings.Settings().fill_in(disk.parse_document(stored, settings.FILE))
    return restored


def _summaries(archive: zipfile.ZipFile, files: dict[str, zipfile.ZipInfo]) -> Iterator[tuple[str, object]]:
    """But for those of records that were edited while the backup lay unpacked."""
    if SUMMARIES in files:
        document = disk.parse_document(_read(archive, files[SUMMARIES], text.MAX_BYTES), SUMMARIES)
        for name, kept in fields.mapping(document.get("games"), "games").items():
            match kept, files.get(f"{_INSIDE}games/{name}"):
                case [checksum, row], zipfile.ZipInfo() as member if checksum == member.CRC:
                    yield name, row


def _open(source: Path) -> zipfile.ZipFile:
    try:
        _check_limits(0, source.stat().st_size)
        return zipfile.ZipFile(source)
    except OSError as error:
        raise text.unreadable(error) from None
    except _ZIP_FAULTS:
        raise Malformed(_NOT_A_BACKUP) from None


def _backup_in(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Its files by name. One that was unpacked and zipped again lies in a folder of its own."""
    files = {name: each for each in archive.infolist() if not _CLUTTER.search(name := _name_of(each))}
    folders = [name.removesuffix(MANIFEST) for name in files if fnmatch(f"/{name}", f"*/{MANIFEST}")]
    if not folders:
        raise Malformed(_NOT_A_BACKUP)
    folder = min(folders, key=len)
    if not all(other.startswith(folder) for other in folders):
        raise Malformed(_("This file holds several backups. Zip each one by itself."))
    return {name.removeprefix(folder): each for name, each in files.items() if name.startswith(folder)}


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so and takes accents apart, and PowerShell writes backslashes."""
    name = member.filename
    with contextlib.suppress(UnicodeError):
        name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name if "/" in name else name.replace("\\", "/"))


def _read_manifest(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> dict[str, object]:
    manifest = fields.fields(text.parse_json(text.decode(_read(archive, member, text.MAX_BYTES))), MANIFEST)
    if manifest.get("kind") != KIND:
        raise Malformed(_NOT_A_BACKUP)
    fields.check_format(manifest)
    changed = fields.mapping(fields.required(manifest, "changed"), "changed")
    return {unicodedata.normalize("NFC", name): time for name, time in changed.items() if not _CLUTTER.search(name)}


def _members(files: dict[str, zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    inside = {name.removeprefix(_INSIDE): each for name, each in files.items() if fnmatch(name, f"{_INSIDE}*[!/]")}
    _check_limits(len(inside), sum(each.file_size for each in inside.values()))
    if any(each.file_size > MAX_FILE_BYTES for each in inside.values()):
        raise text.too_large(MAX_FILE_BYTES)
    return inside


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


def _places(files: dict[Path, bytes], taken: bool, restored: Restored) -> dict[Path, Path]:
    """Where those go that are still to be written."""
    files = {path: data for path, data in files.items() if not _merge_record(path, data, restored)}
    places = disk.places_for(files, "restored", taken)
    restored.already_here += len(files) - len(places)
    restored.added += sum(path == wanted for wanted, path in places.items())
    restored.copies += [path for wanted, path in places.items() if path != wanted]
    return places


def _merge_record(path: Path, theirs: bytes, restored: Restored) -> bool:
    """Keeps the longer of two records if one continues the other. A last look at the secret is no difference."""
    if path.suffix != ".jsonl" or not path.is_file():
        return False
    try:
        with contextlib.closing(open_record.Journal(path)):
            ours = text.read_bytes(path)
            shared = ours.removesuffix(_LOOKED_AT)
            if theirs.startswith(shared) and not ours.startswith(theirs):
                disk.write_whole(path, theirs + ours[len(shared) :], private=True)
                restored.continued += 1
                return True
    except NotSaved:
        raise
    except Refusal:  # it is being played, or cannot be read
        return False
    same = ours.startswith(theirs.removesuffix(_LOOKED_AT))
    restored.already_here += same
    return same


def _put(data: bytes, path: Path, changed: object) -> None:
    disk.write_whole(path, data, private=True)
    # Until a game is played here, the first screen offers the one that changed last.
    if isinstance(changed, int | float) and 0 <= changed <= _LATEST_TIME:
        with contextlib.suppress(OSError):
            os.utime(path, (changed, changed))
