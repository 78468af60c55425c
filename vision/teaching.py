"""Turns photos and what people say is in them into a profile, and tests how well it reads them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from vision import finder, fitting, light, placing, recogniser
from vision.arrays import Array
from vision.errors import Cause, VisionError
from vision.finder import Candidate
from vision.fitting import Table, Taught
from vision.head import Head
from vision.lessons import MOST_LESSONS, UNTAUGHT, Check, Help, Lesson, Profile
from vision.reading import COLOURS, Cushion, Doubt, Label

_MOST_CUSHIONS = 36
_POOR_PICTURE = {Doubt.NO_COLOUR, Doubt.DARK, Doubt.BLURRED, Doubt.GLARE, Doubt.TOO_SMALL}

Verdict = tuple[bool, Cushion | None]  # right or not, and what was read


def teach(lessons: Iterable[Lesson], profile: Profile | None = None) -> Profile:
    """A profile that has learnt these lessons too, and keeps the latest. Raises if none of them can be used."""
    known, new = profile or UNTAUGHT, tuple(lessons)[-MOST_LESSONS:]
    usable = [lesson for lesson in new if lesson.not_cushions or any(_placed([_table(lesson)], known.counter))]
    if not usable:
        raise VisionError(Cause.NOTHING_TO_LEARN)
    # A photo that is taught again replaces its old truth, and is then among the latest.
    latest = {lesson.jpeg: lesson for lesson in usable}
    earlier = [lesson for lesson in known.lessons if lesson.jpeg not in latest]
    taught = refit((*earlier, *latest.values())[-MOST_LESSONS:])
    # The photos that could not be used are checked too, or the check would leave out the worst ones.
    unused = [lesson for lesson in new if lesson not in usable]
    return replace(taught, check=_check(taught, unused))


def refit(lessons: tuple[Lesson, ...]) -> Profile:
    fitted, tables = None, [_table(lesson) for lesson in lessons]
    # Gems known only by their number are placed by the counter, which does it better once it has been taught.
    for _ in range(2 if any(label.gems is None for lesson in lessons for label in lesson.labels) else 1):
        cushions = list(_placed(tables, fitted))[-_MOST_CUSHIONS:]
        fitted = fitting.counter_head(cushions) if cushions else fitted
    return Profile(lessons, fitted, fitting.finder_head(tables))


def _table(lesson: Lesson) -> Table:
    frame, _ = light.lifted(lesson.frame())
    others = [place for outline in lesson.not_cushions if (place := finder.within(outline, frame))]
    return Table(frame, list(_matched(frame, lesson.labels)), others)


def _placed(tables: Sequence[Table], fitted: Head | None) -> Iterator[Taught]:
    cushions = []
    for table in tables:
        frame = light.cooled(table.frame, [place.outline for _, place in table.cushions])
        cushions += [(frame, place, label) for label, place in table.cushions]
    counted = {
        number: found
        for number, (frame, place, label) in enumerate(cushions)
        if label.gems is None and (found := placing.counted(frame, place, label.counts, fitted))
    }
    placed = dict(zip(counted, placing.gems_of(list(counted.values())), strict=True))
    for number, (frame, place, label) in enumerate(cushions):
        if (gems := placed.get(number, label.gems)) is not None:
            yield Taught(frame, place, label.colour, gems)


def _matched(frame: Array, labels: Sequence[Label]) -> Iterator[tuple[Label, Candidate]]:
    """Each label with its cushion. Those that say only their colour are taken from left to right."""
    found = [] if all(label.outline for label in labels) else finder.find(frame)
    free = [place for place in found if place.certainty > finder.LIKELY]
    for label in sorted(labels, key=Label.vagueness):
        place = next((one for one in free if finder.fits(label, one, COLOURS[int(one.colours.argmax())])), None)
        free = [other for other in free if other is not place]
        if label.outline:
            place = finder.within(label.outline, frame)
        elif label.centre and place is None:
            place = finder.place_at(frame, label.centre, None, None)
        if place:
            yield label, place


def _check(profile: Profile, unused: Sequence[Lesson]) -> Check:
    """Each half of the photos is read by a profile fitted to the other half. A lone photo has to be read as fitted."""
    lessons, held_out = profile.lessons, len(profile.lessons) > 1
    fitted = verdicts = _read(lessons, profile)
    if held_out:
        halves = lessons[::2], lessons[1::2]
        verdicts = _read(halves[0], refit(halves[1])) + _read(halves[1], refit(halves[0]))
    verdicts, lessons = verdicts + _read(unused, profile), (*lessons, *unused)
    untaught = _read(lessons, UNTAUGHT)
    wrong = [read for right, read in verdicts if not right]
    if not wrong:
        advice = None if held_out else Help.ANOTHER_PHOTO
    elif 2 * sum(bool(read and _POOR_PICTURE.intersection(read.doubts)) for read in wrong) > len(wrong):
        advice = Help.BETTER_PICTURE
    elif any(label.gems is None for lesson in lessons for label in lesson.labels):
        advice = Help.MARK_EACH_GEM
    else:
        advice = Help.OTHER_PIECES if 2 * _right(fitted) < len(fitted) else Help.MORE_PHOTOS
    return Check(_right(verdicts), len(verdicts), _right(untaught), held_out, advice)


def _right(verdicts: Sequence[Verdict]) -> int:
    return sum(right for right, _ in verdicts)


def _read(lessons: Sequence[Lesson], profile: Profile) -> list[Verdict]:
    return [verdict for lesson in lessons for verdict in _verdicts(lesson, profile)]


def _verdicts(lesson: Lesson, profile: Profile) -> Iterator[Verdict]:
    """One for each cushion, and one for each thing that was said to be none."""
    free = list(recogniser.recognise(lesson.frame(), profile).cushions)
    for outline in lesson.not_cushions:
        place = finder.marked(outline)
        yield not any(place.depth(cushion.centre) > 0 for cushion in free), None
    for label in sorted(lesson.labels, key=Label.vagueness):
        read = next((one for one in free if finder.fits(label, finder.marked(one.outline), one.colour)), None)
        free = [one for one in free if one is not read]
        counts = {kind: count for kind, count in label.counts.items() if count}
        yield bool(read and read.colour == label.colour and {k: n for k, n in read.counts.items() if n} == counts), read
