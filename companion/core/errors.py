"""Why something was refused, in words fit to show the table."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from companion.core.messages import Words, _


class Refusal(Exception):
    """The input was not taken and nothing changed. `line` counts from 1, header included."""

    def __init__(self, reason: Words, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line


class Malformed(Refusal):
    """The input cannot be read as a line, map or other file of ours."""


class Illegal(Refusal):
    """The line can be read, but it breaks a rule of the game."""


class NotSaved(Refusal):
    """The disk did not take it. The same thing can be tried again."""


class Stale(Refusal):
    """The move was made on a view that is out of date."""


@contextmanager
def at_line(number: int) -> Iterator[None]:
    """Puts the line's number into any Refusal."""
    try:
        yield
    except Refusal as refusal:
        refusal.line = number
        raise


def as_refusal(error: Exception) -> Refusal:
    """What the table is told of any error. Of a fault only the place is logged: its text could hold a secret."""
    if isinstance(error, Refusal):
        return error
    where = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("companion").error("%s\n%s", type(error).__name__, where)
    return Refusal(_("The app met a fault of its own. Your game is saved."))
