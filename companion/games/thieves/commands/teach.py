"""`companion teach`: adapts the recogniser to one table."""

import os
from pathlib import Path

import click

from companion.core.errors import Malformed
from companion.core.messages import _, ngettext
from companion.devices.photos import refusals
from companion.games.thieves.camera import teaching_words
from companion.records import disk, text
from vision import profiles, teaching
from vision.lessons import MOST_LESSONS, Lesson
from vision.truth import strict_json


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
def command(photo_files: tuple[str, ...], path: Path, reset: bool) -> None:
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
    click.echo(done.format(file=path, count=count))
    if profile.check:
        click.echo(teaching_words.explained(profile.check))
