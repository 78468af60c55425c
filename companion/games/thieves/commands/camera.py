"""`companion count`, `teach` and `follow`: counting the gems in photos, learning one table, and refereeing a video."""

import itertools
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

from companion.core.errors import Malformed, Refusal
from companion.core.messages import Words, _, joined, ngettext
from companion.devices import cameras
from companion.devices.photos import refusals
from companion.frontends import cli
from companion.frontends.web.camera import CAMERA, WATCHING, CameraServer, Guide
from companion.games.thieves.camera import film
from companion.games.thieves.camera.count import ADVICE, described
from companion.games.thieves.camera.photos import explained
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.views.story import all_fouls
from companion.records import disk, text
from companion.records.settings import Settings
from vision import drawing, photos, profiles, recogniser, teaching
from vision.arrays import Array
from vision.lessons import MOST_LESSONS, Lesson
from vision.reading import Reading
from vision.sources import NoPicture, Source, Trouble
from vision.sources_feed import Feed
from vision.sources_stream import Address, Stream
from vision.track.sight import Sight
from vision.track.tracker import SECONDS_A_LOOK
from vision.truth import strict_json

Read = TypeVar("Read")

_PHONE = "phone"
_ADDRESS = re.compile(r"\w{2,}://|[^/\\]{2,}:.*@|([\w.-]{2,}:\d+|\d+(\.\d+){3})(/|$)")
_DIAMOND = (0, -1), (1, 0), (0, 1), (-1, 0)
_SIGNATURE = text.encode([{"do": "note", "notes": {"written_by": "companion follow"}}])


@click.command("count")
@click.argument("photo_files", metavar="PHOTO...", nargs=-1, required=True)
@cli.json_option
@click.option("--profile", type=click.Path(path_type=Path), help="Use what `companion teach` learnt of your table.")
@click.option(
    "--draw",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save a copy of each photo there, with what was found marked on it.",
)
def count_command(photo_files: tuple[str, ...], as_json: bool, profile: Path | None, draw: Path | None) -> None:
    """Count the gems on the cushions in photos (JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP)."""
    with refusals():
        taught = profiles.load_profile(profile) if profile else None

    def read(file: str) -> Reading:
        with refusals():
            frame = photos.read_photo(file)
            reading = recogniser.recognise(frame, taught)
            if draw:
                disk.write_whole(_unused(draw, Path(file).stem), photos.encode(drawing.draw(frame, reading)))
        return reading

    cli.each_file(photo_files, as_json, read, Reading.to_json, _count_text)


def _unused(folder: Path, stem: str) -> Path:
    """A name that overwrites nothing: not the photo, and not the drawing of another with the same name."""
    names = (f"{stem}-counted{f'-{number}' if number > 1 else ''}.jpg" for number in itertools.count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def _count_text(reading: Reading) -> str:
    count = len(reading.cushions)
    if not count:
        return str(_("No cushion was found."))
    lines = [str(ngettext("{count} cushion", "{count} cushions, from left to right", count))]
    for cushion in reading.cushions:
        lines.append(f"  {described(cushion)}")
        lines += [f"    ? {ADVICE[doubt]}" for doubt in cushion.doubts[:2]]
    return "\n".join(lines)


def typed_json(data: bytes) -> object:
    """Counts are typed by hand, so they are read as forgivingly as our other files. `vision` words the refusal."""
    try:
        return text.parse_json(text.decode(data))
    except Malformed:
        return strict_json(data)


@click.command("teach")
@click.argument("photo_files", metavar="PHOTO...", nargs=-1, required=True)
@click.option(
    "--profile",
    "path",
    required=True,
    type=click.Path(path_type=Path),
    help="The profile to make, or to add to. It keeps the photos.",
)
@click.option("--reset", is_flag=True, help="Forget the photos that the profile has, and learn only these.")
def teach_command(photo_files: tuple[str, ...], path: Path, reset: bool) -> None:
    """Teach the recogniser your table, from one to three photos of it.

    Beside each photo goes a .json file of the same name that says what is on its cushions: what
    `companion count --json` prints, corrected, or just each cushion's colour and counts:

    \b
        {"cushions": [{"colour": "white", "counts": {"diamond": 8, "sapphire": 2}}]}

    Move an entry that is no cushion to a list called "not_cushions". It then tests itself, and says how it did.
    """
    if len(photo_files) > MOST_LESSONS:
        raise Malformed(_("A profile keeps at most {count} photos.").format(count=MOST_LESSONS))
    with refusals():
        lessons = [Lesson.read(file, typed_json) for file in photo_files]
        known = profiles.load_profile(path) if os.path.lexists(path) else None
        profile = teaching.teach(lessons, None if reset else known)
        profiles.save_profile(profile, path, disk.write_whole)
    for file, lesson in zip(photo_files, lessons, strict=True):
        if lesson not in profile.lessons:
            click.echo(_("{file} was left out: its counts do not match the picture.").format(file=file), err=True)
    count = len(profile.lessons)
    if profile.check is None or profile.check.good:
        done = ngettext("{file} has learnt from {count} photo.", "{file} has learnt from {count} photos.", count)
    else:
        done = _("{file} was saved, but it has not learnt your table yet.")
    click.echo(done.format(file=path))
    if profile.check:
        click.echo(explained(profile.check))


@click.command("follow")
@click.argument("source", metavar="VIDEO|phone|ADDRESS")
@click.option(
    "--setup",
    metavar="FILE",
    required=True,
    type=click.Path(path_type=Path),
    help="A record's header, with `seats` and `cards`: where the white cushions are, and a photo of six cards.",
)
@click.option(
    "--dock",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="What `companion dock simulate --json --times` printed, on the video's clock. It then follows the box too.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@click.option("--record", type=click.Path(dir_okay=False, path_type=Path), help="Write the game's record there.")
@cli.host_option
@click.option("--port", type=click.IntRange(0, 65535), help="0 takes a free one.  [default: the last, or 8422]")
def follow_command(
    source: str, setup: Path, dock: Path | None, as_json: bool, record: Path | None, host: str, port: int | None
) -> None:
    """Follow a game of Master Thieves from a fixed camera above the table.

    The pictures come from a video, from a phone that scans the code that is printed, or from a network camera's
    MJPEG stream at [name:password@]host:port/path. The last two are followed until interrupted.
    """
    stream = bool(_ADDRESS.match(source)) and not os.path.lexists(source)

    def sights(table: film.FilmSetup) -> Iterator[Sight]:
        if source == _PHONE:
            return _from_a_phone(table, host, port, as_json)
        return _from_a_stream(table, source) if stream else film.sights(Path(source), table)

    def follow(_shown: str) -> film.FilmedGame:
        if record:
            disk.check_output(record, _SIGNATURE)
        table = _read(film.read_setup, setup)
        game = film.FilmedGame(table.header, sights(table), _read(film.read_dock, dock) if dock else None)
        if record:
            disk.write_whole(record, text.encode(game.lines) + _SIGNATURE)
        return game

    shown = Address.of(source).shown if stream else source
    cli.each_file([shown], as_json, follow, film.FilmedGame.report, _follow_text)


def _read(read: Callable[[Path], Read], path: Path) -> Read:
    try:
        return read(path)
    except Refusal as refusal:
        raise Refusal(joined([path.name, refusal.reason], ": ")) from None


def _follow_text(game: film.FilmedGame) -> Words:
    return joined([RULES.describe(game.state, "table"), *all_fouls(game.state)], "\n  ")


def _from_a_phone(setup: film.FilmSetup, host: str, port: int | None, as_json: bool) -> Iterator[Sight]:
    """The phone marks the set-up's points until it is aimed so that each has its cushion."""
    marks = [([(x + 30 * dx, y + 30 * dy) for dx, dy in _DIAMOND], name, False) for name, (x, y) in setup.seats.items()]
    aim = Guide(_("Aim so that each name lies on its white cushion."), marks=marks)
    with closing(CameraServer(host, port)) as server:

        def misfits(timed: tuple[float, Array]) -> bool:
            """A phone may be held upright at first."""
            try:
                film.check_within(setup.seats, timed[1].shape)
            except Malformed as refusal:
                server.guide = replace(aim, text=refusal.reason)
                return True
            server.guide = aim
            return False

        server.guide, stop = aim, _until_interrupted()
        cli.announce({CAMERA: _("Camera")}, server.link, host, dict if as_json else None)
        pictures = itertools.dropwhile(misfits, _pictures(lambda: server.inbox, _PHONE, stop))
        for sight in film.tracked(pictures, setup):
            if all((seat, "white") in sight.cushions for seat in range(len(setup.seats))) or not server.guide.aiming:
                server.guide = replace(WATCHING, held=not sight.blind)
            yield sight


def _from_a_stream(setup: film.FilmSetup, typed: str) -> Iterator[Sight]:
    """A camera that gives no picture at first is refused, and one that stops later is waited for."""
    address, settings = Address.of(typed), Settings()
    while True:
        connect = partial(Stream, typed, cameras.trusted(settings, address.host))
        try:
            opened = [connect()]
            break
        except NoPicture as problem:
            reason = _why(problem.trouble, problem.detail, address.shown)
            if problem.trouble is not Trouble.UNTRUSTED or not _agreed(reason, settings, address.host):
                raise Refusal(reason) from None
            cameras.trust(settings, address.host, problem.detail)
    pictures = _pictures(lambda: opened.pop() if opened else connect(), address.shown, _until_interrupted())
    return film.tracked(pictures, setup)


def _agreed(reason: Words, settings: Settings, host: str) -> bool:
    with suppress(click.Abort):
        return click.confirm(str(joined([reason, cameras.trust_question(settings, host)])), err=True)
    return False


def _why(trouble: Trouble, detail: str, name: str) -> Words:
    return cameras.TROUBLES[trouble].format(file=name, detail=detail)


def _until_interrupted() -> threading.Event:
    stop = threading.Event()
    cli.on_interruption(stop.set)
    return stop


def _pictures(connect: Callable[[], Source], name: str, stop: threading.Event) -> Iterator[tuple[float, Array]]:
    """The newest one, as often as the tracker looks. It says when they stop."""
    seen, told, first, due = None, None, 0.0, 0.0
    with closing(Feed(connect)) as feed:
        while not stop.is_set():
            time.sleep(max(0.01, due - time.monotonic()))
            frame, trouble, now = feed.frame, feed.trouble, time.monotonic()
            if frame is not None and frame is not seen:
                seen, told, first, due = frame, None, first or now, now + SECONDS_A_LOOK
                yield now - first, frame.image
            elif trouble and not seen and name != _PHONE:
                raise Refusal(_why(trouble, feed.detail, name))
            elif trouble and seen and not told:
                told = trouble
                cli.complain(name, _why(trouble, feed.detail, name))
    if seen is None:
        raise Refusal(_("No picture came."))
