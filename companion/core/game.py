"""What a game offers to the rest of the app."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Generic, Literal, Protocol, TypeVar, cast

from companion.core.fields import Line
from companion.core.messages import Words, _

State = TypeVar("State")
Name = TypeVar("Name", bound=Words, covariant=True)
Audience = Literal["table", "all"]  # of a report: `table` keeps the secrets
LEFT = _("Left the game")  # in place of a score


@dataclass(frozen=True)
class Summary(Generic[Name]):
    """A game as the history lists it. It holds only what the whole table may know."""

    players: tuple[Name, ...]
    round: int
    over: bool
    winners: tuple[Name, ...] = ()
    scores: tuple[int | None, ...] = ()  # by player, once a game with scores is over; None for whoever left


class Rules(Protocol[State]):
    """States never change, so a refused line changes nothing and undo is a step back to an older state.

    The keys of a header or line arrive in lower case, without the record's own lines and fields (see `Timeline`).
    """

    def start(self, header: Line) -> State:
        """The state before the first line. Raises a Refusal."""

    def apply(self, state: State, line: Line) -> State:
        """The state after one more line. Raises Malformed or Illegal, in words that give no secret away."""

    def report(self, state: State, view: Audience) -> dict[str, Any]:
        """What `replay --json` prints."""

    def describe(self, state: State, view: Audience) -> Words:
        """The same for people: a few lines of text."""

    def summary(self, state: State) -> Summary[Words]: ...


@dataclass(frozen=True)
class Game:
    """The `GAME` in a game's `__init__.py`. All the rest loads on first use, which keeps the app's start short."""

    name: str  # in a record's header
    title: str
    blurb: Words
    package: str
    rules_module: str = "game"  # with RULES
    scored: bool = False
    has_pin: Callable[[Line], bool] = lambda _header: False  # then its record is in no backup until it is over
    commands: tuple[str, ...] = ()  # each a module in commands/, with a click `command`
    scenes: tuple[str, ...] = ()  # each a module in demo/, with `play(driver)`

    def part(self, module: str) -> ModuleType:
        return import_module(f"{self.package}.{module}")

    @property
    def rules(self) -> Rules[Any]:
        return cast("Rules[Any]", self.part(self.rules_module).RULES)
