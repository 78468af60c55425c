"""What a table has taught: its photos with their truth, the heads that were fitted to them, and how that went."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from vision import photos, truth
from vision.arrays import Array
from vision.head import Head
from vision.reading import Cushion, Label, Outline

MOST_LESSONS = 12
_LONGEST_SIDE = 2560


@dataclass(frozen=True)
class Lesson:
    jpeg: bytes
    labels: tuple[Label, ...]
    not_cushions: tuple[Outline, ...] = ()

    @classmethod
    def of(cls, frame: Array, cushions: Iterable[Cushion | Label], not_cushions: Iterable[Outline] = ()) -> "Lesson":
        """A frame with its confirmed cushions, or with labels that give only counts."""
        factor = min(1.0, _LONGEST_SIDE / max(frame.shape))
        labels = tuple(label.scaled(factor) for label in truth.as_labels(cushions))
        others = tuple(tuple((round(x * factor), round(y * factor)) for x, y in one) for one in not_cushions)
        return cls(photos.encode(photos.within(frame, _LONGEST_SIDE)), labels, others)

    @classmethod
    def read(cls, photo: Path | str, parse: Callable[[bytes], object] = truth.strict_json) -> "Lesson":
        """A photo file with the truth that lies beside it."""
        frame, document = photos.read_photo(photo), truth.beside(photo, parse)
        return cls.of(frame, truth.labels_in(*document), truth.not_cushions_in(*document))

    def to_json(self) -> dict[str, Any]:
        others = {"not_cushions": [{"outline": one} for one in self.not_cushions]} if self.not_cushions else {}
        return {"cushions": [label.to_json() for label in self.labels], **others}

    def frame(self) -> Array:
        return photos.decode(self.jpeg, "")


class Help(StrEnum):
    """What would make teaching go better."""

    ANOTHER_PHOTO = "another_photo"
    BETTER_PICTURE = "better_picture"
    MARK_EACH_GEM = "mark_each_gem"
    MORE_PHOTOS = "more_photos"
    OTHER_PIECES = "other_pieces"


@dataclass(frozen=True)
class Check:
    """Of `total` cushions, and things said to be none, how many are read right with the profile and without."""

    right: int
    total: int
    untaught: int
    held_out: bool  # read by a profile that was not fitted to them
    help: Help | None

    @property
    def good(self) -> bool:
        return self.right >= max(0.8 * self.total, self.untaught)


@dataclass(frozen=True)
class Profile:
    """A head is None when its network needs no teaching, or can make nothing of the lessons."""

    lessons: tuple[Lesson, ...]
    counter: Head | None = None
    finder: Head | None = None
    check: Check | None = None


UNTAUGHT = Profile(())
