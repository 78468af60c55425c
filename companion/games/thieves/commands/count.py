"""`companion count`: the gems on the cushions in photos."""

import itertools
import os
from pathlib import Path

import click

from companion.core.messages import _, ngettext
from companion.devices.photos import refusals
from companion.frontends import cli
from companion.games.thieves.camera import words
from companion.records import disk
from vision import drawing, photos, profiles, recogniser
from vision.reading import Reading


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
def command(photo_files: tuple[str, ...], as_json: bool, profile: Path | None, draw: Path | None) -> None:
    """Count the gems on the cushions in photos (JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP)."""
    with refusals():
        taught = profiles.load_profile(profile) if profile else None

    def count(file: str) -> Reading:
        with refusals():
            frame = photos.read_photo(file)
            reading = recogniser.recognise(frame, taught)
            if draw:
                disk.write_whole(_unused(draw, Path(file).stem), photos.encode(drawing.draw(frame, reading)))
        return reading

    cli.each_file(photo_files, as_json, count, Reading.to_json, _text)


def _unused(folder: Path, stem: str) -> Path:
    """A name that overwrites nothing: not the photo, and not the drawing of another with the same name."""
    names = (f"{stem}-counted{f'-{number}' if number > 1 else ''}.jpg" for number in itertools.count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def _text(reading: Reading) -> str:
    count = len(reading.cushions)
    if not count:
        return str(_("No cushion was found."))
    lines = [str(ngettext("{count} cushion", "{count} cushions, from left to right", count).format(count=count))]
    for cushion in reading.cushions:
        lines.append(f"  {words.described(cushion)}")
        lines += [f"    ? {words.advice(doubt)}" for doubt in cushion.doubts[:2]]
    return "\n".join(lines)
