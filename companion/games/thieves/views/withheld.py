"""Keeps what a tapped turn took from the box off the screen until play has gone on.

Till then the tap may have been on the wrong drawer, and its gems would tell the table what that one holds.
"""

from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import NO_GEMS, RED, Cushion
from companion.games.thieves.rules.lines import HANDLINGS
from companion.games.thieves.rules.stages import Stage
from companion.games.thieves.rules.state import State, paid
from companion.records.timeline import Checkpoint

SAME_TURN = ("place", "take", "secret", "lower", "seen", "check", *HANDLINGS)


def turn_start(moment: Checkpoint[State]) -> Checkpoint[State]:
    while moment.before is not None and moment.line["do"] in SAME_TURN:
        moment = moment.before
    return moment


def opening(now: Checkpoint[State]) -> Checkpoint[State] | None:
    """The opening whose haul is withheld now. One that the dock saw, or whose gems the table named, is not."""
    state, start = now.state, turn_start(now)
    if state.box is None or state.over or state.turn is None or state.turn.taken is None:
        return None
    if state.turn.role is Role.SMUGGLER and state.stage is Stage.PICK:
        return None  # the haul is being shared already
    tapped = start.line["do"] == "open" and "found" not in start.line and start.line.get("source") != "dock"
    return start if tapped else None


def released(now: Checkpoint[State]) -> Checkpoint[State] | None:
    """The last moment of the turn whose haul was withheld until the present turn, cards or sharing began."""
    moment = turn_start(now).before
    while moment is not None and moment.state.turn is None and now.state.turn is None:
        moment = moment.before
    return moment if moment is not None and opening(moment) else None


def shown(now: Checkpoint[State]) -> tuple[State, Cushion | None]:
    """The state without the haul that is withheld, and the cushion that it went to."""
    state, turn = now.state, now.state.turn
    if turn is None or opening(now) is None:
        return state, None
    state = state._replace(turn=turn._replace(found=None, taken=None, secret_gems=NO_GEMS, withheld=True))
    if turn.role is Role.SMUGGLER:
        return state._replace(red=state.red.minus(turn.haul)), RED
    players = paid(state.players, turn.seat, NO_GEMS.minus(turn.haul))
    return state._replace(players=players), (state.name(turn.seat), "black")
