"""The sentences that say who acts next. None of them looks inside the box."""

from companion.core.errors import Illegal
from companion.core.messages import Words, _, listed, ngettext
from companion.games.thieves.rules.cards import Role, role_name
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import State

NOT_HANDS_FREE = _("That cannot be entered in a hands-free game.")
_WAITING = {
    Stage.STOCK: _("Not now: it is {name}’s turn to put diamonds in the box."),
    Stage.SMUGGLERS: _("Not now: a round starts with the Smugglers showing their cards."),
    Stage.REVEAL: _("Not now: the Smugglers are done, so the other cards are shown next."),
    Stage.ORDER: _("Not now: first say who has the lowest number."),
    Stage.OPEN: _("Not now: it is {name}’s turn to open a drawer."),
    Stage.PLACE: _("Not now: {name} has to put a fake in first."),
    Stage.CHOOSE: _("Not now: {name} has to take the gems or try the secret compartment first."),
    Stage.PICK: _("Not now: it is {name}’s turn to pick a gem from the red cushion."),
    Stage.PLAY: _("Not now: this game keeps only the cards, and the round has yet to be ended."),
    Stage.COUNT: _("Not now: all that is left is to count the cushions."),
    Stage.OVER: _("The game is over."),
}
PASS_CARDS = _("Everybody passes their six cards to the left.")
SMUGGLERS_SHARE = _("Smugglers share the red cushion first. Then play in this order")
_HEADLINES = {
    Stage.STOCK: _("Stock the box, then everybody lays a card face down"),
    Stage.OPEN: _("{name}, {role}: open a drawer"),
    Stage.PLACE: _("{name}, {role}: put a fake in"),
    Stage.CHOOSE: _("{name}, {role}: take the gems or try the secret compartment"),
    Stage.PICK: _("{name}, {role}: pick a gem from the red cushion"),
    Stage.PLAY: _("Take your turns in this order"),
    Stage.COUNT: _("Count everybody’s cushions"),
}


def not_now(state: State) -> Illegal:
    actor = state.actor
    return Illegal(_WAITING[state.stage].format(name="" if actor is None else state.name(actor)))


def has_left(state: State, seat: int) -> Illegal:
    return Illegal(_("{name} has left the game.").format(name=state.name(seat)))


def headline(state: State) -> Words:
    """Who acts, and what they may do."""
    if state.over:
        winners = [state.name(seat) for seat in state.winners]
        return ngettext("{names} wins", "{names} share the win", len(winners)).format(names=listed(winners))
    seat = state.tied[0] if state.stage is Stage.ORDER else state.actor
    if seat is None:
        return _for_everybody(state)
    name, role = state.name(seat), state.players[seat].card
    if role is None:
        count = state.share(seat)
        return ngettext(
            "{name}: open a drawer and put {count} diamond in",
            "{name}: open a drawer and put {count} diamonds in",
            count,
        ).format(name=name, count=count)
    if state.stage is Stage.ORDER:
        return _("{role} cards: who has the lowest number?").format(role=role_name(role))
    most = min(state.most_fakes(role), state.players[seat].white.total)
    if state.stage is Stage.PLACE and most > 1:
        return _("{name}, {role}: put 1 to {most} fakes in").format(name=name, role=role_name(role), most=most)
    return _HEADLINES[state.stage].format(name=name, role=role_name(role))


def is_time_to_pass(state: State) -> bool:
    last_round = state.setup.keeps_cushions and not all(state.players[seat].white for seat in state.seats)
    return state.stage is Stage.SMUGGLERS and state.round > 1 and state.round % len(Role) == 1 and not last_round


def _for_everybody(state: State) -> Words:
    if state.stage is Stage.PLAY and state.revealed and state.smugglers_share:
        return SMUGGLERS_SHARE
    if state.stage in (Stage.STOCK, Stage.COUNT) or state.revealed:
        return _HEADLINES[state.stage]
    shown = {player.card for player in state.players if player.card}
    if shown == {Role.SMUGGLER} and not state.setup.has_turns:
        return _("Smugglers take their turns, then the other cards are turned up")
    if shown or state.stage is Stage.REVEAL:
        return _("Turn the other cards face up")
    if not state.setup.hands_free:
        return _("Everybody chooses a card. Who is a Smuggler?")
    return PASS_CARDS if is_time_to_pass(state) else _("Lay a card face down. Smugglers turn theirs first")
