"""What a pawn may do now. The rules, the buttons and the bots all ask here, and only the police's view is needed."""

from companion.core.messages import Message, _
from companion.games.fuga.rules import pieces, places
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.pieces import ACTIONS_PER_TURN, CRIMINALS, POLICE, TEAMS, Action, Pawn, Side
from companion.games.fuga.rules.view import PoliceView

# Among untracked police the match holds this rule, since older records have moves that break it.
NO_HIDING = _("{pawn} cannot hide in a place with police.")
NOT_PASSED = _("No route passes all of these places.")


def actions(view: PoliceView, pawn: Pawn | None) -> list[Action]:
    """The actions that the pawn may take now. Here and below, None stands for untracked police."""
    return [] if _out_of_turn(view, pawn) else [action for action in Action if not _forbidden(view, pawn, action)]


def actions_left(view: PoliceView) -> dict[Pawn, int]:
    """How many actions each unfinished pawn of the side to act has left. The free track counts none."""
    team = () if view.options.free else TEAMS[view.side]
    allowed = {pawn: 1 if pawn in view.hidden else ACTIONS_PER_TURN for pawn in team if pawn not in view.finished}
    return {pawn: count - len(view.used.get(pawn, ())) for pawn, count in allowed.items()}


def obstacle(view: PoliceView, pawn: Pawn | None, action: Action) -> Message | None:
    """Why the pawn may not do that, or None if it may."""
    reason = _out_of_turn(view, pawn) or _forbidden(view, pawn, action)
    if reason is None or pawn is None:
        return reason
    return reason.format(pawn=pawn_name(pawn), partner=pawn_name(next(iter(view.to_act), pawn)))


def too_far(pawn: Pawn, origin: str, place: str) -> Message:
    words = _("{pawn} cannot get from {origin} to {place} in one move along roads of one colour.")
    return words.format(pawn=pawn_name(pawn), origin=origin, place=place)


def no_target(pawn: Pawn | None) -> Message:
    if pawn is None:
        return _("Only a visible criminal can be fought.")
    return _("{pawn} can only fight a visible criminal in the same place.").format(pawn=pawn_name(pawn))


def targets(view: PoliceView, pawn: Pawn | None) -> list[Pawn]:
    """The visible criminals in a police pawn's place."""
    visible = (other for other in CRIMINALS if other not in view.hidden)
    return [other for other in visible if pawn is None or view.pawns[other] == view.pawns[pawn]]


def within_one_move(view: PoliceView, place: str) -> list[str]:
    """Where a route from the place can end, in alphabetical order. With no map, that is anywhere else."""
    ends = view.network.routes_from(place) if view.network else view.names.values()
    return places.alphabetical(end for end in ends if end != place)


def _out_of_turn(view: PoliceView, pawn: Pawn | None) -> Message | None:
    if view.over:
        return _("The game is over.")
    if pawn is None and view.options.tracked:
        return _("In this game the app keeps the police’s pawns, and each takes its own turn.")
    if pawn is None:
        return None if view.options.free or view.side is Side.POLICE else _("The police must wait for their phase.")
    if pawn not in view.pawns:
        return _("In this game the police’s pawns are only on your board.")
    if pawn.side is not view.side:
        if view.side is Side.POLICE:
            return _("{pawn} must wait: it is the police’s phase.")
        return _("{pawn} must wait: it is the criminals’ phase.")
    if pawn in view.finished:
        return _("{pawn} has already had a turn in this round.")
    if pawn not in view.to_act:
        return _("{partner} must finish before {pawn} starts.")
    return None


def _forbidden(view: PoliceView, pawn: Pawn | None, action: Action) -> Message | None:
    if view.options.free:
        allowed: tuple[Action, ...] = (Action.SNEAK, Action.APPEAR) if pawn in view.hidden else (Action.HIDE,)
        allowed += (Action.MOVE,) if pawn and view.pawns[pawn] else ()
        allowed = allowed if pawn else (Action.INVESTIGATE,)
        return None if action in allowed else _("That cannot be done on the free track now.")
    if action is Action.APPEAR:
        return _("A hidden criminal comes out only by being found.")
    if pawn is None:
        return _forbidden_untracked(view, action)
    if action is Action.END_PHASE:
        return _("In this game the app keeps the police’s pawns, and each takes its own turn.")
    if pawn in view.hidden:
        return None if action is Action.SNEAK else _("{pawn} is hidden, and so must sneak.")
    if action in view.used.get(pawn, ()):
        return _("{pawn} cannot take the same action twice in a turn.")
    if pawn.side is Side.POLICE:
        if action in pieces.SECRET_ACTIONS:
            return _("Only criminals can hide and sneak.")
        if action is Action.FIGHT and not targets(view, pawn):
            return no_target(pawn)
    elif action in (Action.INVESTIGATE, Action.FIGHT):
        return _("Only the police can investigate and fight.")
    elif action is Action.SNEAK:
        return _("{pawn} is visible, and must hide before sneaking.")
    elif action is Action.HIDE and view.options.tracked and view.pawns[pawn] in view.police_places:
        return NO_HIDING
    return None


def _forbidden_untracked(view: PoliceView, action: Action) -> Message | None:
    if action not in (Action.INVESTIGATE, Action.FIGHT, Action.END_PHASE):
        return _("In this game the police’s pawns are only on your board.")
    if view.used.get(None, ()).count(action) >= len(POLICE):
        return _("The six police have each done that already in this phase.")
    return no_target(None) if action is Action.FIGHT and not targets(view, None) else None
