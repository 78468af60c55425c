"""A finished game turn by turn, with the inside of the box and the moments worth talking about."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from companion.core.fields import Line
from companion.core.messages import Message, Words, _
from companion.games.thieves.mending.slips import neighbours
from companion.games.thieves.rules import lines, moves, prompts, words
from companion.games.thieves.rules.box import Box, drawer_at
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import RED
from companion.games.thieves.rules.state import Secret, State, Turn
from companion.games.thieves.views import story
from companion.games.thieves.views.events import Fell
from companion.games.thieves.views.present import opening_events, view_of
from companion.games.thieves.views.view import Frame, Highlight
from companion.records.timeline import Checkpoint


@lru_cache(maxsize=1)
def frames(now: Checkpoint[State]) -> tuple[Frame, ...]:
    """One for each opening and one for the end, but only of a finished game that followed the box to its end."""
    last = now.state
    if not last.over or last.box is None:
        return ()
    result: list[Frame] = []
    before: State | None = None
    for (earlier, _line), (state, line) in pairwise((moment.state, moment.line) for moment in now.chain()):
        if result and line["do"] in lines.HANDLINGS:
            result[-1] = replace(result[-1], handlings=(*result[-1].handlings, _plain(line)))
        if before is None and _opens(earlier, state):
            before = earlier
        if before is not None and not state.drawer_open:
            result.append(_frame(before, state))
            before = None
    ending = (prompts.headline(last), _rubies_left(last.box))
    return (*result, Frame(_("The end of the game"), last.box, None, ending, {}, view_of(last), last.box))


def _plain(line: Line) -> Line:
    """A record may spell a handling in any case, and say more about it."""
    move = lines.read_move(line, ())
    assert isinstance(move, moves.Handle)
    return moves.written(move)


def _opens(before: State, after: State) -> bool:
    return not before.drawer_open and after.turn is not None and after.turn is not before.turn


def _frame(before: State, after: State) -> Frame:
    turn, box = after.turn, before.box
    assert turn is not None and box is not None
    name = after.name(turn.seat)
    title = _("Set-up: {name}").format(name=name)
    if turn.role:
        title = _("Round {round}: {name}, {role}").format(
            round=before.round, name=name, role=words.role_name(turn.role)
        )
    highlights: dict[Highlight, Words] = {}
    if turn.paid is not None and turn.fell:
        text = _("{owner}’s alarm paid: {gems}.")
        highlights[Highlight.ALARM] = text.format(owner=after.name(turn.paid), gems=words.gems_text(turn.fell))
    if turn.secret is Secret.OPENED and turn.secret_gems:
        highlights[Highlight.RUBY] = _("{name} stole a ruby!").format(name=name)
    elif turn.role is Role.MASTER_THIEF and (miss := _near_miss(box, turn)):
        highlights[Highlight.NEAR_MISS] = miss.format(name=name)
    cushions = replace(view_of(after), actor=name)
    secret = [Fell(turn.secret_gems, None, RED)] if turn.secret is Secret.FELL else []
    told, events = tuple(story.turn_story(after, turn)), (*opening_events(after, turn), *secret)
    return Frame(title, box, turn.position, told, highlights, cushions, after.box or box, events)


def _near_miss(box: Box, turn: Turn) -> Message | None:
    assert turn.position is not None
    if turn.secret is Secret.FELL:
        return _("{name} had the right drawer, but its ruby was underneath.")
    if drawer_at(box, turn.position).upper_secret:
        if turn.taken is not None:
            return _("A ruby lay just behind, and {name} did not try for it.")
        return _("A ruby lay just behind, but {name} never got to it.")
    if turn.secret and any(drawer_at(box, other).upper_secret for other in neighbours(turn.position)):
        return _("{name} missed a ruby by one drawer.")
    return None


def _rubies_left(box: Box) -> Words:
    if any(drawer.upper_secret is None or drawer.lower_secret is None for drawer in box):
        return _("The app lost track of the compartments marked with a question mark.")
    count = sum(bool(drawer.upper_secret) + bool(drawer.lower_secret) for drawer in box)
    return _("Rubies left in the box: {count}").format(count=count)
