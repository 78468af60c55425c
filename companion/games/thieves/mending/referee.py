"""Checks what the table reports against the model of the box, and works out what to ask or to write."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

from companion.core.errors import Illegal, Refusal
from companion.core.fields import Line
from companion.core.messages import Words, _, ngettext
from companion.games.thieves.actions import Answer, Report
from companion.games.thieves.mending.case import Case, at_its_word, explain, is_tapped, plain_line
from companion.games.thieves.mending.guesses import Doubts, Entry, entries
from companion.games.thieves.rules import game, moves
from companion.games.thieves.rules.box import Position, drawer_at
from companion.games.thieves.rules.gems import Cushion, cushion_name
from companion.games.thieves.rules.lines import HANDLINGS, OPENINGS, read_move, without_evidence
from companion.games.thieves.rules.state import Contradiction, NotKnown, State
from companion.games.thieves.views import withheld
from companion.games.thieves.views.view import OpenQuestion, Topic, View
from companion.match.seats import Choice
from companion.records.timeline import Checkpoint, Timeline

CAUGHT_UP = _("The app has caught up with the box.")
GUESSED = _("The app has had to guess what was missed.")
MENDED = _("The app has made up for a move that was not entered.")
PAST_TURNS = 16
_IN_A_TURN = (*OPENINGS, "place", "take")
_ASIDES = ("lower", "seen", "check", "correct", "forget")


@dataclass(frozen=True)
class Write:
    lines: Sequence[Line]
    notice: Words = ""


@dataclass(frozen=True)
class AskDetails:
    """The players must say what fell and what was found."""

    case: Case
    line: Line
    alarms: tuple[str, ...]


@dataclass(frozen=True)
class PastTurn:
    name: str
    label: Words
    entry: int  # of the opening


@dataclass(frozen=True)
class AskHandling:
    """The players must say what was done with the box after a turn."""

    case: Case
    turn: PastTurn


@dataclass(frozen=True)
class SearchFor:
    """The slip must be looked for, which takes seconds."""

    case: Case
    failure: Words = ""  # why the search ended without a result, if it did


Outcome = Write | AskDetails | AskHandling | SearchFor


def check(timeline: Timeline[State], line: Line) -> Outcome:
    """Raises a Refusal for what is illegal whatever the box holds."""
    state = timeline.state
    move = read_move(line, state.setup.names)
    try:
        game.play(state, move)
    except (Contradiction, NotKnown) as refusal:
        if isinstance(move, moves.PutIn):
            # Any question would tell the table that the app knows of an alarm in that drawer.
            return Write([{**line, "anyway": True}])
        if isinstance(refusal, Contradiction) and is_tapped(line) and not line.get("anyway"):
            return check(timeline, {**line, "anyway": True})
        if isinstance(refusal, Contradiction) and ("fell" in line or line.get("short") or line["do"] == "check"):
            return SearchFor(case_of(timeline, line))
        return _ask_details(case_of(timeline, line), state)
    if isinstance(move, moves.Open) and state.box and move.position and "fell" not in line:
        unknown = move.evidence.found is None and drawer_at(state.box, move.position).upper.gems is None
        witnessed = move.evidence.anything_fell is False or line.get("source") == "dock"
        if unknown or not witnessed:
            return _ask_details(case_of(timeline, line), state)
    return Write([line])


def overdue(timeline: Timeline[State]) -> SearchFor | None:
    """The search for the first opening that was taken at its word against the box, once its turn is over."""
    checkpoints, found = timeline.now.chain(), None
    end = len(checkpoints) if timeline.state.over else withheld.turn_start(timeline.now).count
    for before, checkpoint in pairwise(checkpoints) if timeline.state.box else ():
        line = checkpoint.line
        if "forget" in (line["do"], before.line.get("do")):  # the app has given in to the table already
            found = None
        elif found is None and checkpoint.count < end and line.get("anyway") and is_tapped(line):
            found = checkpoint if at_its_word(before.state, line).get("anyway") else None
    return SearchFor(_case_from(timeline, found)) if found else None


def case_of(timeline: Timeline[State], line: Line | None) -> Case:
    past = entries(timeline)
    # Nobody can have disputed takings that the screen has yet to show.
    return Case(timeline, past, line, confirmed=_turns(past)[0].entry if withheld.opening(timeline.now) else len(past))


def with_details(asked: AskDetails, report: Report) -> Outcome:
    line = without_evidence(asked.line, "anyway")
    line |= ({"short": False} if line["do"] == "secret" else {}) | report.written()
    if asked.line.get("anything_fell") == bool(report.fell or report.alarm):
        line["anything_fell"] = asked.line["anything_fell"]
    case = asked.case
    if is_tapped(line) and all(each["do"] in withheld.SAME_TURN for each in case.later):
        line = at_its_word(case.after(case.past), line)
    case = replace(case, line=line)
    try:
        return _unless_guessed(case, case.lines(case.past, [Entry(line, line)]))
    except Contradiction:
        return SearchFor(case)


def with_handlings(asked: AskHandling, handlings: Sequence[Line]) -> Outcome:
    """Sets everything that was done with the box after that turn."""
    if not all(isinstance(read_move(line, asked.case.timeline.state.setup.names), moves.Handle) for line in handlings):
        raise Illegal(_("That cannot be done just now."))
    case = _rehandled(asked.case, asked.turn, handlings)
    if case.line is None:
        with suppress(Refusal):
            return _unless_guessed(case, case.lines(case.past, []))
    return SearchFor(case)


def _unless_guessed(case: Case, lines: list[Line]) -> Outcome:
    """A change to the past leaves the rivals of the app's guesses behind, so they are looked for afresh."""
    amends = bool(lines) and lines[0]["do"] == "amend"
    return SearchFor(case) if amends and any(entry.guessed for entry in case.past) else Write(lines)


def search(case: Case) -> Outcome:
    """The slow part. Raises a Refusal if a handling that was put in afterwards cannot fit."""
    if (lines := explain(case)) is not None:
        mended = reduce(Timeline.then, lines, case.timeline)
        # Whether withheld takings are in doubt would tell something of their drawer.
        uncounted = withheld.shown(mended.now)[1]
        in_doubt = set(Doubts().about(mended)) - {uncounted}
        return Write(lines, GUESSED if in_doubt else MENDED if uncounted else CAUGHT_UP)
    if case.line is None:
        raise Illegal(_("That does not fit with what has been seen since."))
    turns = _turns(case.past)
    if case.unanswered or not turns or case.line["do"] not in ("stock", "open"):
        return believe(case)
    return AskHandling(case, turns[0])


def believe(case: Case) -> Outcome:
    """The table is right. We cannot say where the model went wrong, so none of it is trusted any more."""
    case = replace(case, past=case.unanswered or case.past, fixed=(), unanswered=None)
    assert case.line is not None
    do, forget = case.line["do"], {"do": "forget"}
    if do == "check":  # gems can reach a cushion in other ways than through the box
        return Write([{**case.line, "do": "correct"}])
    line = {**case.line, "anyway": True} if do in (*OPENINGS, "place") else case.line
    # Before an opening, so that what it shows is the first thing known again.
    wanted = [forget, line] if do in ("stock", "open") else [line, forget]
    try:
        lines = case.lines(case.past, [Entry(each, each) for each in wanted])
    except NotKnown:
        return _ask_details(case, case.timeline.state)
    return Write(lines, _("The app has lost track of the box and takes your word. It will ask as drawers are opened."))


def dispute(timeline: Timeline[State], opening: Checkpoint[State]) -> AskDetails:
    """The opening is entered again, and what followed is kept if it fits."""
    case = _case_from(timeline, opening)
    assert case.line is not None and opening.before is not None
    return _ask_details(replace(case, line=without_evidence(case.line)), opening.before.state)


def _case_from(timeline: Timeline[State], opening: Checkpoint[State]) -> Case:
    past = entries(timeline)
    index = [index for index, entry in enumerate(past) if entry.played][opening.count - 1]
    line = plain_line(past[index].entered or opening.line)
    later = [entry.entered for entry in past[index + 1 :] if entry.entered]
    # A Master Thief's loot is shown only with the secret compartment, so it cannot count as confirmed.
    confirmed = index if line["do"] != "secret" else _turns(past[:index])[0].entry
    return Case(timeline, past[:index], line, later, confirmed)


def past_turns(timeline: Timeline[State]) -> list[PastTurn]:
    """The finished turns, latest first, after which a twist or flip can be put in."""
    return _turns(entries(timeline))[timeline.state.drawer_open :][:PAST_TURNS] if timeline.state.box else []


def _ask_details(case: Case, before: State) -> AskDetails:
    assert case.line is not None
    # An alarm that the model believes to be back in hand may in truth still be in the box.
    placed = {line["player"] for line, _played in case.past if line and line.get("alarm")}
    owners = zip(before.setup.names, before.players, strict=True)
    return AskDetails(case, case.line, tuple(owner for owner, player in owners if not player.alarm or owner in placed))


def _turns(past: Sequence[Entry]) -> list[PastTurn]:
    turns, number = [], 0
    for index, (line, _played) in enumerate(past):
        number += bool(line and line["do"] == "smugglers")
        if line and line["do"] in ("stock", "open"):
            label = _("{name}, round {round}") if number else _("{name}, set-up")
            turns.append(PastTurn(line["player"], label.format(name=line["player"], round=number), index))
    return turns[::-1]


def _rehandled(case: Case, turn: PastTurn, handlings: Sequence[Line]) -> Case:
    def kind(index: int) -> str | None:
        entry = case.past[index] if index < len(case.past) else Entry(None, None)
        return (entry.entered or entry.played or {}).get("do")

    start = end = turn.entry + 1
    while kind(end) in (*HANDLINGS, *_ASIDES, "place", "take", "secret"):
        end += 1
        start = end if kind(end - 1) in _IN_A_TURN else start
    asides = [case.past[index] for index in range(start, end) if kind(index) in _ASIDES]
    window = [*(Entry(line, line) for line in handlings), *asides]
    return replace(
        case,
        past=[*case.past[:start], *window, *case.past[end:]],
        confirmed=min(case.confirmed, start),
        fixed=range(start, start + len(window) + 1),
        unanswered=case.past,
    )


# The questions, as the table reads them.

Pending = AskDetails | AskHandling | SearchFor

CANCEL = Choice("cancel", _("Cancel"), Answer("cancel"))
UNKNOWN = Choice("unknown", _("We don’t know"), Answer("unknown"))
BELIEVE = Choice("believe", _("Take our word, and stop trusting the box"), Answer("believe"))
LATER = Choice("later", _("Not now"), Answer("later"))
AGAIN = Choice("again", _("Try again"), Answer("again"))


def question(pending: Pending) -> OpenQuestion:
    has_line = pending.case.line is not None
    if isinstance(pending, AskHandling):
        text = _("What did {name} do with the box?").format(name=pending.turn.name)
        return OpenQuestion(Topic.HANDLING, text, (UNKNOWN, CANCEL) if has_line else (CANCEL,))
    if isinstance(pending, SearchFor) and pending.failure:
        options = (AGAIN, BELIEVE, CANCEL) if has_line else (AGAIN, CANCEL)
        text = _("The check did not finish, and nothing was recorded")
        return OpenQuestion(Topic.SEARCH, text, options, pending.failure)
    if isinstance(pending, SearchFor):
        return OpenQuestion(Topic.SEARCH, _("One moment: checking the record against the table"), (CANCEL,))
    fell, name = pending.line.get("anything_fell"), pending.line["player"]
    # A slip of the finger is the likeliest cause of a question that nobody asked for.
    unasked = fell is not None and not pending.case.later
    note = _("If that was a wrong tap, cancel: nothing has been recorded.") if unasked else ""
    drawers = _tapped(pending) if unasked else ()
    if pending.line["do"] == "secret":
        text = _("What happened when {name} tried the secret compartment?")
        return OpenQuestion(Topic.SECRET, text.format(name=name), (CANCEL,), note, drawers)
    text = _("What happened when {name} opened the drawer?")
    return OpenQuestion(Topic.OPENING, text.format(name=name), (CANCEL,), note, drawers, fell, pending.alarms)


def _tapped(pending: AskDetails) -> tuple[Position, ...]:
    """The drawer as the players entered it. A try at the secret compartment is in the one that was opened last."""
    entered = (pending.line, *(entry.entered for entry in reversed(pending.case.past)))
    played = (read_move(line, pending.case.timeline.state.setup.names) for line in entered if line)
    position = next(move.position for move in played if isinstance(move, moves.Open))
    return (position,) if position else ()


def about_cushions(cushions: tuple[Cushion, ...]) -> OpenQuestion:
    text = ngettext("Is this what lies on the cushion?", "Is this what lies on these cushions?", len(cushions))
    note = _("A move was not entered as it was made, so this is the app’s guess.")
    return OpenQuestion(Topic.CUSHIONS, text, (LATER,), note, cushions=cushions)


def about_a_count(cushion: Cushion, watched: bool) -> OpenQuestion:
    text, later = _("{cushion}: what lies on it?").format(cushion=cushion_name(cushion)), LATER
    note = _("The dock cannot count gems. Answer once the round’s gems are shared out.")
    if watched:
        note = _("The podium waits for this, since the camera is not sure. Gems in a hand count too.")
        later = LATER._replace(label=_("We are still playing"))
    return OpenQuestion(Topic.CUSHIONS, text, (later,), note, cushions=(cushion,))


def about_card(name: str) -> OpenQuestion:
    return OpenQuestion(Topic.CARD, _("{name}, which card did you play?").format(name=name), player=name)


class Checks:
    """Says when to ask about the cushions in doubt."""

    def __init__(self) -> None:
        self._doubts = Doubts()
        self._put_off: set[tuple[Cushion, bool]] = set()  # with whether the game was over, when it is asked again

    def asked(self, timeline: Timeline[State], view: View) -> tuple[Cushion, ...]:
        """Withheld takings raise no doubt yet: that would tell a wrong tap something about their drawer."""
        gone = [player.name for player in view.players if player.left]
        due = (each for each in self._doubts.about(timeline) if each != view.uncounted and each[0] not in gone)
        return () if timeline.state.drawer_open else tuple(it for it in due if (it, view.over) not in self._put_off)

    def put_off(self, timeline: Timeline[State], view: View) -> None:
        self._put_off |= {(each, view.over) for each in self.asked(timeline, view)}
