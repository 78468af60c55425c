"""The referee's questions, as the table reads them. They hold nothing of the model."""

from companion.core.messages import Words, _, ngettext
from companion.games.thieves.mending.referee import AskDetails, AskHandling, SearchFor
from companion.games.thieves.rules.box import Position, Side
from companion.games.thieves.rules.gems import Cushion
from companion.games.thieves.views.view import Option, Question, Topic

Inquiry = AskDetails | AskHandling | SearchFor

CANCEL = Option("cancel", _("Cancel"))
UNKNOWN = Option("unknown", _("We don’t know"))
BELIEVE = Option("believe", _("Take our word, and stop trusting the box"))
LATER = Option("later", _("Not now"))
AGAIN = Option("again", _("Try again"))


def question(inquiry: Inquiry, failure: Words) -> Question:
    """`failure` is why the search ended without a result, if it did."""
    has_line = inquiry.case.line is not None
    if isinstance(inquiry, AskHandling):
        text = _("What did {name} do with the box?").format(name=inquiry.turn.name)
        return Question(Topic.HANDLING, text, (UNKNOWN, CANCEL) if has_line else (CANCEL,))
    if isinstance(inquiry, SearchFor) and failure:
        options = (AGAIN, BELIEVE, CANCEL) if has_line else (AGAIN, CANCEL)
        return Question(Topic.SEARCH, _("The check did not finish, and nothing was recorded"), options, failure)
    if isinstance(inquiry, SearchFor):
        return Question(Topic.SEARCH, _("One moment: checking the record against the table"), (CANCEL,))
    fell, name = inquiry.line.get("anything_fell"), inquiry.line["player"]
    # A slip of the finger is the likeliest cause of a question that nobody asked for.
    note = (
        "" if fell is None or inquiry.case.later else _("If that was a wrong tap, cancel: nothing has been recorded.")
    )
    drawers = _tapped(inquiry) if note else ()
    if inquiry.line["do"] == "secret":
        text = _("What happened when {name} tried the secret compartment?")
        return Question(Topic.SECRET, text.format(name=name), (CANCEL,), note, drawers)
    text = _("What happened when {name} opened the drawer?")
    return Question(Topic.OPENING, text.format(name=name), (CANCEL,), note, drawers, fell, inquiry.alarms)


def _tapped(inquiry: AskDetails) -> tuple[Position, ...]:
    """The drawer as the players entered it. A try at the secret compartment is in the one that was opened last."""
    entered = (inquiry.line, *(entry.entered for entry in reversed(inquiry.case.past)))
    opening = next(line for line in entered if line and line["do"] in ("stock", "open"))
    return (Position(opening["level"], Side(opening["side"])),) if "level" in opening else ()


def about_cushions(cushions: tuple[Cushion, ...]) -> Question:
    text = ngettext("Is this what lies on the cushion?", "Is this what lies on these cushions?", len(cushions))
    note = _("A move was not entered as it was made, so this is the app’s guess.")
    return Question(Topic.CUSHIONS, text, (LATER,), note, cushions=cushions)
