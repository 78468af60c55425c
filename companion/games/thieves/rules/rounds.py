"""A round's course: the cards, who is next, the sharing of the red cushion, and the end."""

from collections.abc import Iterator, Sequence
from itertools import cycle, permutations

from companion.core.errors import Illegal
from companion.core.messages import _, listed
from companion.games.thieves.rules import moves, prompts
from companion.games.thieves.rules.cards import ALREADY_PLAYED, ROLES, Card, Role, role_name
from companion.games.thieves.rules.gems import ONE, Gem, Gems
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import Handling, Round, State, paid, seated

ROUNDS_A_HAND = len(ROLES)
MOST_ROUNDS = 600  # of a hands-free game


def card_of(state: State, seat: int) -> Card:
    player = state.players[seat]
    assert player.card is not None
    return Card(player.card, player.deck)


def in_order(state: State, seats: Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Players of one role by initiative, and those of whom we must ask who is lowest if that is not sure."""
    if len(seats) < 2:
        return tuple(seats), ()
    holder = {card_of(state, seat): seat for seat in seats}
    ordered, tied = state.initiative.order(list(holder))
    return tuple(holder[card] for card in ordered), tuple(holder[card] for card in tied)


def lined_up(state: State) -> State:
    """Works out the queue again, after the cards or what is known of them have changed."""
    if state.round == 0:
        return state._replace(queue=tuple(seat for seat in state.seats if seat not in state.acted))
    queue: list[int] = []
    tied: tuple[int, ...] = ()
    # Who is lowest is asked only where it decides who gets a turn or a gem. Detectives are asked when they share.
    for role in ROLES[:-1] if state.setup.has_turns else ():
        ordered, unsure = in_order(state, [seat for seat in state.playing(role) if seat not in state.acted])
        queue += ordered
        tied = tied or unsure
    return state._replace(queue=tuple(queue), tied=tied)


def advanced(state: State) -> State:
    """Goes on to the next thing that needs a line."""
    if state.round == 0:
        return state._replace(stage=Stage.STOCK) if state.queue else next_round(state)
    if state.tied:
        return state._replace(stage=Stage.ORDER)
    if not state.setup.has_turns:
        return state._replace(stage=Stage.PLAY if state.revealed else Stage.REVEAL)
    if state.queue and (state.smugglers_done or state.players[state.queue[0]].card is Role.SMUGGLER):
        return state._replace(stage=Stage.OPEN)
    if not state.revealed:
        return state._replace(stage=Stage.REVEAL)
    if not state.smugglers_done:
        sharing = _sharing(state, Role.SMUGGLER) if state.smugglers_share else None
        return sharing or advanced(state._replace(smugglers_done=True))
    return _sharing(state, Role.DETECTIVE) or (ended(state) if somebody_is_out(state) else next_round(state))


def _sharing(state: State, role: Role) -> State | None:
    seats = [seat for seat in state.playing(role) if seat not in state.barred] if state.red else []
    if not seats:
        return None
    pickers, tied = in_order(state, seats)
    all_get_the_same = len(state.red.kinds()) == 1 and state.red.total % len(seats) == 0
    if tied and not all_get_the_same:
        return state._replace(stage=Stage.ORDER, tied=tied)
    return state._replace(stage=Stage.PICK, pickers=pickers)


def somebody_is_out(state: State) -> bool:
    return any(not player.white and not player.left for player in state.players)


def ended(state: State) -> State:
    stage = Stage.OVER if state.setup.keeps_cushions else Stage.COUNT
    return state._replace(stage=stage, handling=Handling.NOTHING, queue=(), tied=(), pickers=())


def begin_round(state: State) -> State:
    """Of a hands-free game. It ends any that is open."""
    if len(state.rounds) >= MOST_ROUNDS:
        raise Illegal(_("A game can have {most} rounds at most.").format(most=MOST_ROUNDS))
    state = state if state.stage is Stage.SMUGGLERS else next_round(state)
    return state._replace(stage=Stage.PLAY, rounds=(*state.rounds, Round(state.cushions, {})))


def end_round(state: State) -> State:
    """In a game without turns, where the table says when. Between hands-free rounds, it stands for a missed one."""
    if state.setup.hands_free and state.stage is not Stage.PLAY:
        state = begin_round(state)
    if state.stage is not Stage.PLAY:
        raise prompts.not_now(state)
    return next_round(state)


def next_round(state: State) -> State:
    players, now = list(state.players), state.open_round
    for seat, player in enumerate(state.players):
        if player.card:
            guessed = now is not None and seat in now.guessed
            players[seat] = player._replace(played=player.played | (set() if guessed else {player.card}), card=None)
    if state.round and state.round % ROUNDS_A_HAND == 0:
        seats = state.seats
        for index, seat in enumerate(seats):
            players[seat] = players[seat]._replace(deck=state.players[seats[index - 1]].deck, played=frozenset())
    return state._replace(
        stage=Stage.SMUGGLERS,
        round=state.round + 1,
        players=tuple(players),
        queue=(),
        acted=frozenset(),
        barred=frozenset(),
        revealed=False,
        smugglers_done=False,
        rounds=(*state.rounds[:-1], now._replace(cleared=True, lower=_lower(state))) if now else state.rounds,
    )


def _lower(state: State) -> frozenset[tuple[int, int]]:
    cards = {seat: card_of(state, seat) for seat in state.seats if state.players[seat].card}
    pairs = permutations(cards, 2)
    return frozenset((low, high) for low, high in pairs if (cards[low], cards[high]) in state.initiative.lower)


def best_first(red: Gems, pickers: Sequence[int]) -> Iterator[tuple[int, Gem]]:
    """Each pick of a sharing, if everybody picks the best gem."""
    return zip(cycle(pickers), (gem for gem, count in reversed(red.kinds()) for _each in range(count)), strict=False)


def play_cards(state: State, move: moves.Cards) -> State:
    if state.stage is not (Stage.REVEAL if move.reveal else Stage.SMUGGLERS):
        raise prompts.not_now(state)
    players, initiative = state.players, state.initiative
    for seat, role, number in move.cards:
        _check_card(state, seat, role, move.reveal)
        players = seated(players, seat, players[seat]._replace(card=role))
        if number is not None:
            initiative = initiative.with_number(Card(role, players[seat].deck), number)
    for seat, player in enumerate(players):
        if player.card is None and not player.left:
            if move.reveal:
                raise Illegal(_("Everybody plays a card, and {name}’s is missing.").format(name=state.name(seat)))
            if player.hand == (Role.SMUGGLER,):
                raise Illegal(_("{name} has only the Smuggler left, and must play it.").format(name=state.name(seat)))
    state = state._replace(
        players=players, initiative=initiative, revealed=move.reveal, turn=None, picked=(), handling=Handling.NOTHING
    )
    if not move.ask:
        _check_order_is_known(state, ROLES[1:] if move.reveal else ROLES[:1])
    return advanced(lined_up(state))


def _check_card(state: State, seat: int, role: Role, reveal: bool) -> None:
    player, name = state.players[seat], state.name(seat)
    if player.left:
        raise prompts.has_left(state, seat)
    if player.card is not None:
        raise Illegal(_("{name} has already played a card in this round.").format(name=name))
    if reveal and role is Role.SMUGGLER:
        raise Illegal(_("Smugglers show their cards at the start of the round, before the others."))
    if role in player.played:
        raise Illegal(ALREADY_PLAYED.format(name=name, role=role_name(role)))


def _check_order_is_known(state: State, roles: Sequence[Role]) -> None:
    for role in roles:
        if tied := in_order(state, state.playing(role))[1]:
            text = _("{names} have the same role, so their initiative is needed to say who goes first.")
            raise Illegal(text.format(names=listed(map(state.name, tied))))


def say_lower(state: State, move: moves.Lower) -> State:
    role = state.players[move.seat].card
    if role is None or not move.than or any(state.players[s].card is not role or s == move.seat for s in move.than):
        raise Illegal(_("Only different players who show the same role compare their initiative."))
    low, initiative = card_of(state, move.seat), state.initiative
    if move.anyway:
        initiative = initiative.without(low)
    for seat in move.than:
        initiative = initiative.with_lower(low, card_of(state, seat))
    return carried_on(state._replace(initiative=initiative))


def carried_on(state: State) -> State:
    """Picks the round up again after something in it was changed, without breaking into a turn or a sharing."""
    if state.stage in (Stage.SMUGGLERS, Stage.COUNT, Stage.OVER):
        return state
    if state.setup.hands_free:
        return state._replace(revealed=all(state.players[seat].card for seat in state.seats))
    state = lined_up(state)
    if state.drawer_open:
        return state
    if state.stage is Stage.PICK and state.picked:
        pickers = tuple(seat for seat in state.pickers if seat not in state.barred)
        if pickers and state.red:
            return state._replace(pickers=pickers)
    return advanced(state._replace(pickers=()))


def pick(state: State, move: moves.Pick) -> State:
    if state.stage is not Stage.PICK or move.seat not in (state.pickers if move.out_of_turn else state.pickers[:1]):
        raise prompts.not_now(state)
    if not state.red.of(move.gem):
        raise Illegal(_("That gem is not on the red cushion."))
    red = state.red.minus(ONE[move.gem])
    state = state._replace(
        players=paid(state.players, move.seat, ONE[move.gem]),
        red=red,
        pickers=(*(seat for seat in state.pickers if seat != move.seat), move.seat) if red else (),
        picked=(*state.picked, (move.seat, move.gem)),
        turn=None,
        handling=Handling.NOTHING,
    )
    return state if red else advanced(state)
