"""Every game in the data folder, with renamed players and standings. A record is replayed once, and then cached."""

import contextlib
import json
import os
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, NamedTuple, Self

from companion.core import fields, forms
from companion.core.errors import Malformed, Refusal
from companion.core.game import GAMES, Summary, game_of
from companion.core.language import Language, in_every_language
from companion.core.messages import Words, _
from companion.records import disk, reader, text
from companion.records.details import Details, checked_note, details_of, parse_time
from companion.records.open_record import Journal, OpenRecord

_MOST_GAMES = 100_000
_LAST_NUMBER = 10**9
_EARLIEST = 2**26  # seconds, in 1972: a clock that was reset gives times that `parse_time` does not take


@dataclass(frozen=True)
class Rename:
    """It holds for the games that it lists, so a newcomer may have the old name."""

    path: Path
    number: Annotated[int, forms.between(1, _LAST_NUMBER)]  # in the order in which they apply
    old: Annotated[str, fields.name]
    new: Annotated[str, fields.name]
    games: Annotated[frozenset[str], forms.at_most(_MOST_GAMES)]  # by `Details.id`


def _renames_folder() -> Path:
    return disk.data_folder() / "renames"


def clashes(names: Iterable[str], old: str, new: str) -> bool:
    """Whether both sat at one table, where they were two people and so keep their names."""
    return fields.fold(old) != fields.fold(new) and {fields.fold(old), fields.fold(new)} <= set(map(fields.fold, names))


class Renames:
    """Other names for the players of past games. Each change is a file of its own, so backups merge by themselves."""

    def __init__(self) -> None:
        self.made: list[Rename] = []
        self.faults: list[Words] = []
        for path in sorted(_renames_folder().glob("[!.]*.json")):
            try:
                self.made.append(forms.read(disk.load_json(path) | {"path": path}, path.name, Rename))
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
        path = _renames_folder() / f"{number:04}-{secrets.token_hex(3)}.json"
        disk.save_json(path, {"number": number, "old": old, "new": new, "games": sorted(games)})


def take_back(rename: Rename) -> None:
    with disk.saving(rename.path):
        disk.remove(rename.path)


@dataclass(frozen=True)
class GameEntry:
    path: Path
    started: datetime  # by the clock at the table
    game: str
    summary: Summary[str]
    details: Details = Details()  # noqa: RUF009 - it is frozen
    people: tuple[str, ...] = ()  # the players, without the computer and sides that nobody named
    copy: bool = False  # another record of this game counts in its place

    @property
    def counts(self) -> bool:
        """Whether it is a win or a loss for its players."""
        return bool(self.summary.winners) and not self.copy


@dataclass(frozen=True)
class DamagedEntry:
    """A record that cannot be opened. `line` is where its trouble starts."""

    path: Path
    started: datetime
    reason: Words
    line: int | None


Entry = GameEntry | DamagedEntry


Row = list[Any]  # a game's summary in the cache. It starts with its file's `stamp`


class _File(NamedTuple):
    started: datetime
    path: Path
    stamp: list[float]  # its size and time, which a restore keeps and any other write changes


def _cache_file() -> Path:
    return disk.cache_folder() / "history.json"


def _cached_rows() -> dict[str, Any]:
    try:
        return fields.mapping(disk.load_json(_cache_file()).get("entries"), "entries")
    except Refusal:
        return {}


def _cache_rows(rows: Mapping[str, object]) -> None:
    with contextlib.suppress(Refusal):
        disk.save_json(_cache_file(), {"entries": rows})


def adopt(rows: Mapping[str, object]) -> None:
    """Adds a backup's summaries to the cache, by their files' names, so that its games need not be replayed."""
    if rows:
        _cache_rows({**rows, **_cached_rows()})


class History:
    """Creating one lists the folder and reads the cache. `read_more` replays what the cache did not know."""

    def __init__(self, language: Language) -> None:
        self._language = language.code
        self._files = _list_files()
        self.renames = Renames()
        self.rows: dict[str, Row] = {}  # by file name. No damaged record has one, since an update may cure it
        self._known: dict[Path, Entry] = {}
        cached = _cached_rows()
        for file in self._files:
            self._take(file, cached.get(file.path.name))

    def _take(self, file: _File, row: Any) -> None:
        if game := _entry(file, row, self._language):
            self._known[file.path], self.rows[file.path.name] = game, row

    @property
    def unread(self) -> int:
        return len(self._files) - len(self._known)

    def entries(self) -> list[Entry]:
        """With the players as they are called now."""
        known = [(self._known[file.path], file.stamp) for file in self._files if file.path in self._known]
        # Of several records of one game, a finished one counts, and then the longest.
        games = [(entry, stamp) for entry, stamp in known if isinstance(entry, GameEntry)]
        games.sort(key=lambda each: (each[0].summary.over, each[1]))
        counted = {game.details.id: game for game, _stamp in games}
        return [
            _as_listed(entry, self.renames, counted[entry.details.id] is not entry)
            if isinstance(entry, GameEntry)
            else entry
            for entry, _stamp in known
        ]

    def read_more(self, seconds: float = float("inf")) -> Self:
        """Replays unread records, newest first: at least one, and more until the time is up."""
        deadline, count = time.monotonic() + seconds, len(self.rows)
        for file in (each for each in self._files if each.path not in self._known):
            fault = Refusal(_("The app met a fault of its own in this record."))
            try:
                self._take(file, _replayed(file))
            except Exception as error:  # even a fault of ours in one game must not hide the others
                fault = error if isinstance(error, Refusal) else fault
            self._known.setdefault(file.path, DamagedEntry(file.path, file.started, fault.reason, fault.line))
            if time.monotonic() >= deadline:
                break
        if len(self.rows) > count:
            _cache_rows(self.rows)
        return self


def _as_listed(game: GameEntry, renames: Renames, copy: bool) -> GameEntry:
    shown, summary = renames.in_game(game.details.id, game.summary.players), game.summary
    players, winners, people = (
        tuple(shown.get(name, name) for name in names) for names in (summary.players, summary.winners, game.people)
    )
    return replace(game, summary=replace(summary, players=players, winners=winners), people=people, copy=copy)


def _list_files() -> list[_File]:
    files = []
    try:
        with os.scandir(disk.games_folder()) as found:
            for each in found:
                if each.name.lower().endswith(".jsonl") and not each.name.startswith("."):
                    with contextlib.suppress(OSError):  # it has just been deleted
                        files.append(_file(Path(each.path), each.stat()))
    except FileNotFoundError:
        pass
    except OSError as error:
        raise text.unreadable(error, folder=True) from None
    return sorted(files, key=lambda file: (file.started, file.stamp[1]), reverse=True)


def _file(path: Path, status: os.stat_result) -> _File:
    started = _time(f"{path.name[:10]}T{path.name[11:17]}") or datetime.fromtimestamp(max(_EARLIEST, status.st_mtime))
    return _File(started, path, [status.st_size, status.st_mtime])


def _time(value: object) -> datetime | None:
    found = parse_time(value)
    return found and found.replace(tzinfo=None)


def _replayed(file: _File) -> Row:
    # Not `reader.read`, which would forget the game that the first screen offers.
    timeline = reader.parse(text.read_bytes(file.path)).replay()
    summary, details = timeline.rules.summary(timeline.state), details_of(file.path, timeline)
    started = _time(timeline.header.get("started")) or file.started
    players = [name if isinstance(name, str) else in_every_language(name) for name in summary.players]
    winners = [summary.players.index(name) for name in summary.winners]
    result = [players, summary.round, summary.over, winners, [*summary.scores]]
    kept = [details.id, details.seconds, details.until and details.until.isoformat(), details.note]
    return [file.stamp, started.isoformat(), game_of(timeline.header).name, *result, kept]


def _entry(file: _File, row: object, language: str) -> GameEntry | None:
    """None if the row is damaged, or is of another state of the file."""
    match row:
        case [
            file.stamp,
            when,
            str(game),
            list(names),
            int(round_),
            bool(over),
            list(seats),
            list(scores),
            [str(id_), int() | None as seconds, until, str(note)],
        ] if game in GAMES and (started := _time(when)) and len(scores) in (0, len(names)):
            players: tuple[Any, ...] = tuple(name.get(language) if isinstance(name, dict) else name for name in names)
            if (
                all(isinstance(name, str) for name in players)
                and all(isinstance(seat, int) and 0 <= seat < len(players) for seat in seats)
                and all(isinstance(score, int | None) for score in scores)
            ):
                summary = Summary(players, round_, over, tuple(players[seat] for seat in seats), tuple(scores))
                details = Details(id_, seconds, parse_time(until), note)
                return GameEntry(file.path, started, game, summary, details, _people(names))
    return None


def _people(players: Iterable[object]) -> tuple[str, ...]:
    return tuple(name for name in players if isinstance(name, str))


class PastGame:
    """A StoredGame that no match has open."""

    def __init__(self, path: Path) -> None:
        timeline = reader.read(path).replay()
        self.path, self.details, self._revealed = path, details_of(path, timeline), timeline.revealed
        self.started = parse_time(timeline.header.get("started")) or _file(path, path.stat()).started
        self.names = Renames().in_game(self.details.id, _people(timeline.rules.summary(timeline.state).players))

    def write_note(self, typed: str) -> None:
        self.add_notes(comment=checked_note(typed))

    def reveal(self) -> None:
        if not self._revealed:
            self.add_notes(revealed=True)

    def add_notes(self, **notes: object) -> None:
        """A note is no play, so neither the game's date nor the game that the first screen offers changes."""
        with contextlib.closing(OpenRecord.resume(self.path)) as record:
            status = self.path.stat()
            record.note(**notes)
            self.details, self._revealed = details_of(self.path, record.timeline), record.timeline.revealed
            with contextlib.suppress(OSError):
                os.utime(self.path, ns=(status.st_atime_ns, status.st_mtime_ns))


def delete(path: Path) -> None:
    """Refuses a game that another copy of the app has open."""
    with contextlib.closing(Journal(path)):
        try:
            disk.remove(path)
            disk.remove(disk.phones_file(path))
            disk.remove(_rescue_mark(path))
        except OSError as error:
            raise Refusal(_("The game could not be deleted: {cause}.").format(cause=error.strerror)) from None


def _rescue_mark(record: Path) -> Path:
    return record.with_name(f".{record.name}.rescued")


def rescue(path: Path) -> None:
    """Copies a damaged record up to its first bad line into a new one, and leaves the old one as it is.

    A game with a PIN is copied only once. Else one copy could be given up to see the secret, and the next played on.
    """
    if _rescue_mark(path).exists():
        raise Refusal(_("This game has a PIN, and has been rescued already."))
    data = text.read_bytes(path)
    # A NUL is never valid in a line, so one that cannot be decoded counts as bad instead of being altered.
    content = data.decode(json.detect_encoding(data), "replace").replace("\ufffd", "\0")
    rows = text.as_lines(text.decode(content.encode())).encode().splitlines(keepends=True)
    while True:
        sound = b"".join(rows)
        try:
            header = reader.parse(sound).replay().header
            break
        except Refusal as refusal:
            if refusal.line is None:
                raise Malformed(_("No part of this record can be rescued.")) from None
            rows = rows[: min(refusal.line, len(rows)) - 1]  # a row that holds a list counts as several lines
    for copy in disk.places_for({path.with_stem(f"{path.stem}-rescued"): sound}, "again").values():
        disk.write_whole(copy, sound, private=True)
        with contextlib.suppress(Refusal):  # the phones keep their seats, since only a phone can lift a forgotten PIN
            disk.write_whole(disk.phones_file(copy), text.read_bytes(disk.phones_file(path)), private=True)
    if game_of(header).has_pin(header):
        disk.save_json(_rescue_mark(path), {})


class PlayerResult(NamedTuple):
    won: bool
    score: int | None


@dataclass(frozen=True)
class Standing:
    name: str  # as it was last spelt
    results: tuple[PlayerResult, ...]  # oldest first

    @property
    def wins(self) -> int:
        return sum(result.won for result in self.results)

    @property
    def scores(self) -> list[int]:
        return [result.score for result in self.results if result.score is not None]

    @property
    def average(self) -> float | None:
        return fmean(scores) if (scores := self.scores) else None


def results(game: GameEntry) -> list[tuple[str, PlayerResult]]:
    summary = game.summary
    scores = summary.scores or (None,) * len(summary.players)
    scored = zip(summary.players, scores, strict=True)
    return [(name, PlayerResult(name in summary.winners, score)) for name, score in scored]


def standings(newest_first: Iterable[Entry], game: str) -> list[Standing]:
    """Most wins first, and among equals whoever needed fewer games. Case and spaces do not make another player."""
    players: dict[str, tuple[str, list[PlayerResult]]] = {}
    for entry in newest_first:
        if isinstance(entry, GameEntry) and entry.game == game and entry.counts:
            for name, result in results(entry):
                players.setdefault(fields.fold(name), (name, []))[1].append(result)
    table = [Standing(name, tuple(reversed(played))) for name, played in players.values()]
    return sorted(table, key=lambda each: (-each.wins, len(each.results), -(each.average or 0), each.name))
