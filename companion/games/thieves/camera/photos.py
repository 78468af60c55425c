"""What the camera keeps: the table's profile and the latest confirmed photos.

All of it is slow, so call it off the UI thread.
"""

import contextlib
import functools
import io
import threading
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from companion.core.errors import Refusal
from companion.core.messages import Words, _, joined, ngettext
from companion.devices.photos import refusals
from companion.records import disk
from vision import files, photos, profiles, recogniser, teaching, truth
from vision.arrays import Array
from vision.errors import VisionError
from vision.lessons import Check, Help, Lesson, Profile
from vision.reading import Cushion, Label, Outline, Point, Reading

MOST_CONFIRMED = 20
CONFIRMED_TO_LEARN = 4  # so that they do not push the set-up's photos out of the profile

_writing = threading.RLock()


def profile_path() -> Path:
    return disk.data_folder() / "camera" / "table.profile"


def _confirmed_folder() -> Path:
    return disk.data_folder() / "camera" / "confirmed"


def profile() -> Profile | None:
    """What the table has taught, if anything. Refuses a damaged or newer file."""
    path = profile_path()
    try:
        version = _version(path)
    except OSError:
        return None
    loaded = _load(path, version)
    if not isinstance(loaded, Profile):
        raise Refusal(loaded)
    return loaded


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@functools.lru_cache(maxsize=1)
def _load(path: Path, version: tuple[int, int]) -> Profile | Words:
    def keep(learnt_again: Profile) -> None:
        with _writing, contextlib.suppress(Refusal, VisionError, OSError):  # it only saves time at the next start
            if _version(path) == version:  # not taught or forgotten meanwhile
                profiles.save_profile(learnt_again, path, disk.write_whole)

    try:
        with refusals():
            return profiles.load_profile(path, keep)
    except Refusal as refusal:
        return refusal.reason


def usable_profile() -> Profile | None:
    """A bad profile is no reason not to count. The camera's screen says what is wrong with it."""
    with contextlib.suppress(Refusal):
        return profile()
    return None


def recognise(frame: Array, expected: Mapping[str, int] | None = None) -> Reading:
    return recogniser.recognise(frame, usable_profile(), expected)


def count_at(frame: Array, point: Point, side: float | None) -> Cushion | None:
    return recogniser.count_at(frame, point, side, usable_profile())


def count_inside(frame: Array, corners: Sequence[Point]) -> Cushion:
    with refusals():
        return recogniser.count_inside(frame, corners, profile=usable_profile())


def learn(frame: Array, cushions: Iterable[Cushion | Label], not_cushions: Iterable[Outline] = ()) -> Profile:
    return _teach([Lesson.of(frame, cushions, not_cushions)])


def learn_confirmed() -> Profile:
    lessons = []
    with refusals():
        for photo in confirmed()[-CONFIRMED_TO_LEARN:]:
            document = truth.beside(photo)
            lessons.append(Lesson(_bytes(photo), truth.labels_in(*document), truth.not_cushions_in(*document)))
    return _teach(lessons)


def _teach(lessons: list[Lesson]) -> Profile:
    with _writing, refusals():
        taught = teaching.teach(lessons, profile())
        profiles.save_profile(taught, profile_path(), disk.write_whole)
    return taught


def reset_profile() -> None:
    with _writing, refusals():
        profiles.reset_profile(profile_path())


def confirmed() -> list[Path]:
    """The kept photos, oldest first, restored ones too. Each has its truth beside it."""
    numbered = _confirmed_folder().glob(f"photo-{'[0-9]' * 6}*.jpg")
    return sorted(photo for photo in numbered if photo.with_suffix(".json").exists())


def keep_confirmed(frame: Array, cushions: Sequence[Cushion], not_cushions: Iterable[Outline] = ()) -> None:
    lesson = Lesson.of(frame, cushions, not_cushions)
    with _writing:
        kept = confirmed()
        photo = _confirmed_folder() / f"photo-{int(kept[-1].stem[6:12]) + 1 if kept else 1:06}.jpg"
        disk.write_whole(photo, lesson.jpeg)
        disk.save_json(photo.with_suffix(".json"), lesson.to_json())
        _delete([*kept, photo][:-MOST_CONFIRMED])


def delete_confirmed() -> None:
    with _writing:
        _delete(confirmed())


def _delete(kept: Iterable[Path]) -> None:
    for photo in kept:
        with disk.saving(photo):
            disk.remove(photo)
            disk.remove(photo.with_suffix(".json"))


def export_confirmed(path: Path) -> None:
    """Writes a ZIP file of the kept photos and their truth."""
    packed = io.BytesIO()
    with _writing, zipfile.ZipFile(packed, "w") as archive:
        for photo in confirmed():
            for file in (photo, photo.with_suffix(".json")):
                archive.writestr(file.name, _bytes(file))
    disk.write_whole(path, packed.getvalue())


def _bytes(path: Path) -> bytes:
    with refusals():
        return files.read_bytes(path, photos.MOST_MEGABYTES)


_HELP = {
    Help.ANOTHER_PHOTO: _("Teach it a second photo, with the gems moved, so that it can test itself."),
    Help.BETTER_PICTURE: _("A closer, sharper colour photo in good light would help."),
    Help.MARK_EACH_GEM: _("It would help to mark each gem, instead of giving only the counts."),
    Help.MORE_PHOTOS: _("More photos would help, with the gems spread out and laid differently."),
    Help.OTHER_PIECES: _("It cannot tell these pieces apart. Use others, or tap the counts in."),
}


def verdict(check: Check) -> Words:
    if not check.good:
        return _("The camera has not learnt your table yet")
    return _("The camera has learnt your table") if check.held_out else _("The camera has learnt this photo")


def figures(check: Check) -> Words:
    if check.held_out:
        text = _("Tested on photos kept out of the lesson: {right} of {total} right, and {untaught} untaught.")
    else:
        text = _("Tested only on the lesson itself: {right} of {total} right, and {untaught} untaught.")
    return text.format(right=check.right, total=check.total, untaught=check.untaught)


def explained(check: Check) -> Words:
    worse = _("It does better untaught, so have it forget these lessons.") if check.right < check.untaught else None
    return joined([figures(check), worse or (check.help and _HELP[check.help])])


def status() -> tuple[Words, bool]:
    """What the profile holds and how good it is, or what is wrong with its file, and whether that is bad news."""
    try:
        taught = profile()
    except Refusal as refusal:
        return refusal.reason, True
    if taught is None:
        return "", False
    kept = ngettext("It was taught with {count} photo.", "It was taught with {count} photos.", len(taught.lessons))
    if taught.check is None:
        return kept, False
    return joined([kept, figures(taught.check)]), not taught.check.good
