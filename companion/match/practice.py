"""A scripted round that is never saved: one sentence at a time, each with a picture and something to do."""

from collections.abc import Callable, Generator, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from companion.core.messages import Words, _

Shown = TypeVar("Shown")

NEXT = _("Next")


@dataclass(frozen=True)
class Slide(Generic[Shown]):
    sentence: Words
    picture: Shown
    act: Words = NEXT  # on the button, or in its place if the group has to choose
    targets: tuple[Any, ...] = ()  # what may be tapped in the picture; the first is sure to lead on
    dead_end: bool = False  # what a poor choice led to, from where the only way is back

    @property
    def is_choice(self) -> bool:
        return len(self.targets) > 1


# Each `yield` gives the target that was tapped. It plays real lines, so a step that the rules refuse raises.
Script = Generator[Slide[Shown], Any, None]


def dead_end(sentence: Words, picture: Shown) -> Slide[Shown]:
    return Slide(sentence, picture, _("Try again"), dead_end=True)


class Practice(Generic[Shown]):
    def __init__(self, script: Callable[[], Script[Shown]]) -> None:
        self._script = script
        self._replay([])
        with suppress(StopIteration):  # it is played through once, to count its slides
            while True:
                self._answer(None)
        self.length = len(self._answers) + 1
        self._replay([])

    def _replay(self, answers: list[Hashable]) -> None:
        self._run, self._answers = self._script(), list[Hashable]()
        self.slide = next(self._run)
        for answer in answers:
            self._answer(answer)

    def _answer(self, target: Hashable) -> None:
        answer = next(iter(self.slide.targets), None) if target is None else target
        self.slide = self._run.send(answer)
        self._answers.append(answer)

    @property
    def number(self) -> int:
        """How many slides lie behind."""
        return len(self._answers) - self.slide.dead_end

    @property
    def finished(self) -> bool:
        return self.number == self.length - 1

    def go_on(self, target: Hashable = None) -> None:
        if self.slide.dead_end:
            self.back()
        elif not self.finished:
            self._answer(target)

    def back(self) -> None:
        self._replay(self._answers[:-1])
