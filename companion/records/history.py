"""Every game in the data folder, newest first. A record is replayed once, and then known from a cache."""

import contextlib
import json
import os
import time
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from companion.core import fields
from companion.core.errors import Malformed, Refusal
from companion.core.game import GAMES, Summary, game_of
from companion.core.language import Language
from companion.core.messages import Words, _
from companion.records import disk, latest, reader, text
from companion.records.journal import Journal
from companion.records.occasion import Occasion, checked_note, moment, occasion_of
from companion.records.open_record import OpenRecord
from companion.records.renames import Renames


@dataclass(frozen=True)
class Game:
    path: Path
    started: datetime  # by the clock at the table
    game: str
    summary: Summary[str]
    occasion: Occasion = Occasion()  # noqa: RUF009 - it is frozen
    people: tuple[str, ...] = ()  # the players, without the computer and sides that nobody named
    copy: bool = False  # another record of this game counts in its place

    @property
    def counts(self) -> bool:
        """Whether it is a win or a loss for its players."""
        return bool(self.summary.winners) and not self.copy


@dataclass(frozen=True)
class Damaged:
    """A record that cannot be opened. `line` is where its trouble starts."""

    path: Path
    started: datetime
    reason: Words
    line: int | None


Entry = Game | Damaged


class _File(NamedTuple):
    started: datetime
    path: Path
    stamp: list[int]  # changes whenever the file does


class History:
    """Creating one lists the folder and reads the cache. `read_more` replays what the cache did not know."""

    def __init__(self, language: Language) -> None:
        # A summary names the computer and the sides in the reader's language.
        self._language = language
        self._cache = disk.cache_folder() / f"history-{language.code}.json"
        self._files = _list_files()
        self.renames = Renames()
        cached = self._read_cache()
        self._known: dict[Path, Entry] = {}
        for file in self._files:
            if (game := _from_cache(file, cached.get(file.path.name))) is not None:
                self._known[file.path] = game

    @property
    def total(self) -> int:
        return len(self._files)

    @property
    def unread(self) -> int:
        return len(self._files) - len(self._known)

    def entries(self) -> list[Entry]:
        """With the players as they are called now."""
        known = [(self._known[file.path], file.stamp) for file in self._files if file.path in self._known]
        # Of several records of one game, a finished one counts, and then the longest.
        games = [(entry, stamp) for entry, stamp in known if isinstance(entry, Game)]
        games.sort(key=lambda each: (each[0].summary.over, each[1]))
        counted = {game.occasion.id: game for game, _stamp in games}
        return [
            _as_listed(entry, self.renames, counted[entry.occasion.id] is not entry)
            if isinstance(entry, Game)
            else entry
            for entry, _stamp in known
        ]

    def read_more(self, seconds: float = float("inf")) -> None:
        """Replays unread records, newest first: at least one, and more until the time is up."""
        deadline = time.monotonic() + seconds
        learnt = False
        for file in self._files:
            if file.path not in self._known:
                entry = self._known[file.path] = _replayed(file, self._language)
                learnt = learnt or isinstance(entry, Game)
                if time.monotonic() >= deadline:
                    break
        if learnt:
            self._write_cache()

    def _read_cache(self) -> dict[str, Any]:
        try:
            return fields.mapping(disk.load_json(self._cache).get("summaries"), "summaries")
        except Refusal:
            return {}

    def _write_cache(self) -> None:
        # Damaged records are left out, since an update or a changed permission may cure them.
        rows = {
            file.path.name: [file.stamp, *_row(entry)]
            for file in self._files
            if isinstance(entry := self._known.get(file.path), Game)
        }
        with contextlib.suppress(Refusal):
            disk.save_json(self._cache, {"summaries": rows})


def _as_listed(game: Game, renames: Renames, copy: bool) -> Game:
    shown, summary = renames.in_game(game.occasion.id, game.summary.players), game.summary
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
        raise Refusal(_("This folder cannot be read: {cause}.").format(cause=error.strerror)) from None
    return sorted(files, key=lambda file: (file.started, file.stamp[1]), reverse=True)


def _file(path: Path, status: os.stat_result) -> _File:
    started = _time(f"{path.name[:10]}T{path.name[11:17]}") or datetime.fromtimestamp(max(0, status.st_mtime))
    return _File(started, path, [status.st_size, status.st_mtime_ns])


def _time(value: object) -> datetime | None:
    found = moment(value)
    return found and found.replace(tzinfo=None)


def _row(game: Game) -> list[object]:
    occasion = game.occasion
    kept = [occasion.id, occasion.seconds, occasion.until and occasion.until.isoformat(), occasion.note]
    return [game.started.isoformat(), game.game, *astuple(game.summary), kept, game.people]


def _from_cache(file: _File, row: object) -> Game | None:
    match row:
        case [
            file.stamp,
            when,
            str(game),
            list(players),
            int(round_),
            bool(over),
            list(winners),
            list(scores),
            [str(id_), int() | None as seconds, until, str(note)],
            list(people),
        ] if (
            game in GAMES
            and (started := _time(when))
            and all(isinstance(name, str) for name in players + winners)
            and all(name in players for name in people)
            and all(isinstance(score, int | None) for score in scores)
            and len(scores) in (0, len(players))
        ):
            summary = Summary(tuple(players), round_, over, tuple(winners), tuple(scores))
            return Game(file.path, started, game, summary, Occasion(id_, seconds, moment(until), note), tuple(people))
    return None


def _replayed(file: _File, language: Language) -> Entry:
    try:
        timeline = reader.read(file.path).replay()
        summary = timeline.rules.summary(timeline.state)
    except Refusal as refusal:
        return Damaged(file.path, file.started, refusal.reason, refusal.line)
    except Exception:  # even a fault of ours in one game must not hide the others
        return Damaged(file.path, file.started, _("The app met a fault of its own in this record."), None)
    players, winners = (tuple(map(language.say, names)) for names in (summary.players, summary.winners))
    worded = Summary(players, summary.round, summary.over, winners, summary.scores)
    started = _time(timeline.header.get("started")) or file.started
    occasion = occasion_of(file.path, timeline)
    return Game(file.path, started, game_of(timeline.header).name, worded, occasion, _people(summary))


def _people(summary: Summary[Words]) -> tuple[str, ...]:
    return tuple(name for name in summary.players if isinstance(name, str))


class PastGame:
    """The keeper of a game that no match has open."""

    def __init__(self, path: Path) -> None:
        timeline = reader.read(path).replay()
        self.path, self.occasion, self._revealed = path, occasion_of(path, timeline), timeline.revealed
        self.started = moment(timeline.header.get("started")) or _file(path, path.stat()).started
        self.names = Renames().in_game(self.occasion.id, _people(timeline.rules.summary(timeline.state)))

    def write_note(self, typed: str) -> None:
        self._note(comment=checked_note(typed))

    def reveal(self) -> None:
        if not self._revealed:
            self._note(revealed=True)

    def _note(self, **notes: object) -> None:
        """A note is no play, so neither the game's date nor the game that the first screen offers changes."""
        with contextlib.closing(OpenRecord.resume(self.path)) as record:
            offered, status = latest.last_played(), self.path.stat()
            record.note(**notes)
            self.occasion, self._revealed = occasion_of(self.path, record.timeline), record.timeline.revealed
            with contextlib.suppress(OSError, Refusal):
                os.utime(self.path, ns=(status.st_atime_ns, status.st_mtime_ns))
                latest.mark(offered or self.path)


def delete(path: Path) -> None:
    """Refuses a game that another copy of the app has open."""
    with contextlib.closing(Journal(path)):
        try:
            disk.remove(path)
            disk.remove(disk.passes_file(path))
        except OSError as error:
            raise Refusal(_("The game could not be deleted: {cause}.").format(cause=error.strerror)) from None


def rescue(path: Path) -> None:
    """Copies a damaged record up to its first bad line into a new one, and leaves the old one as it is."""
    data = text.read_bytes(path)
    # A NUL is never valid in a line, so one that cannot be decoded counts as bad instead of being altered.
    content = data.decode(json.detect_encoding(data), "replace").replace("\ufffd", "\0")
    rows = text.as_lines(content.lstrip("\ufeff")).encode().splitlines(keepends=True)
    while True:
        sound = b"".join(rows)
        try:
            reader.parse(sound).replay()
            break
        except Refusal as refusal:
            if refusal.line is None:
                raise Malformed(_("No part of this record can be rescued.")) from None
            rows = rows[: refusal.line - 1]
    for copy in disk.places_for({path.with_stem(f"{path.stem}-rescued"): sound}, "again").values():
        disk.write_whole(copy, sound)
