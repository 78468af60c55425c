"""The lines by which the table overrules the app, or brings a game to its end."""

from companion.core.errors import Illegal
from companion.core.messages import _
from companion.games.thieves.rules import moves, prompts, rounds, turns
from companion.games.thieves.rules.box import POSITIONS, UNKNOWN_DRAWER, without_alarm
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import NO_GEMS
from companion.games.thieves.rules.setup import MIN_PLAYERS, Stage
from companion.games.thieves.rules.state import Handling, Player, State, seated


def correct(state: State, move: moves.Cushions) -> State:
    for said in move.players:
        player = _corrected(state, said)
        box = without_alarm(state.box, said.seat) if state.box and said.alarm else state.box
        state = state._replace(players=seated(state.players, said.seat, player), box=box)
    if move.red is not None:
        state = state._replace(red=move.red)
    between_rounds = state.stage is Stage.SMUGGLERS and state.round > 1
    if between_rounds and rounds.somebody_is_out(state) and not state.setup.hands_free:
        return end(state)
    if state.stage is Stage.PLACE and state.actor is not None and not state.players[state.actor].white:
        return turns.finished(rounds.lined_up(state))
    return rounds.carried_on(state)


def _corrected(state: State, said: moves.Belongings) -> Player:
    player, name = state.players[said.seat], state.name(said.seat)
    if state.setup.hands_free and (said.card, said.played) != (None, None):
        raise Illegal(prompts.NOT_HANDS_FREE)
    if said.card is not None and said.card is not player.card:
        if player.card is None and (said.card is not Role.SMUGGLER or state.stage in (Stage.STOCK, Stage.SMUGGLERS)):
            raise Illegal(_("{name} has not shown a card in this round yet.").format(name=name))
        if player.left:
            raise prompts.has_left(state, said.seat)
        if state.drawer_open and state.actor == said.seat:
            raise Illegal(_("{name} has a drawer open. Undo that before changing the card.").format(name=name))
        # If the card was thought to be set aside, then the one named by mistake must have been instead.
        swapped = {player.card} if player.card and said.card in player.played else set()
        player = player._replace(card=said.card, played=player.played - {said.card} | swapped)
    if said.played is not None:
        played = said.played - {player.card}
        rounds_played = (max(state.round, 1) - 1) % len(ROLES)
        if len(played) > rounds_played:
            raise Illegal(_("That is more cards than {name} can have set aside by now.").format(name=name))
        player = player._replace(played=played)
    return player._replace(
        black=player.black if said.black is None else said.black,
        white=player.white if said.white is None else said.white,
        alarm=player.alarm if said.alarm is None else said.alarm,
    )


def count(state: State, move: moves.Count) -> State:
    if state.stage is not Stage.COUNT:
        raise prompts.not_now(state)
    said = {each.seat: each for each in move.players}
    for seat in state.seats:
        if seat not in said:
            raise Illegal(_("{name}’s cushions have not been counted.").format(name=state.name(seat)))
    players = []
    for seat, player in enumerate(state.players):
        cushions = said.get(seat, moves.Belongings(seat))
        players.append(player._replace(black=cushions.black or NO_GEMS, white=cushions.white or NO_GEMS))
    return state._replace(stage=Stage.OVER, players=tuple(players), red=move.red or NO_GEMS)


def end(state: State) -> State:
    if state.stage is Stage.COUNT:
        raise prompts.not_now(state)
    not_begun = state.stage is Stage.SMUGGLERS
    return rounds.ended(state._replace(round=state.round - not_begun))


def awaits_first_card(state: State) -> bool:
    waiting = state.stage in (Stage.SMUGGLERS, Stage.REVEAL) and not state.setup.hands_free
    return waiting and not any(player.card for player in state.players)


def end_unplayed(state: State, _move: moves.EndUnplayed) -> State:
    """The round does not count. If it is the first and the game is resumed, the box is not stocked again."""
    if not awaits_first_card(state):
        raise prompts.not_now(state)
    return rounds.ended(state._replace(round=state.round - 1, acted=frozenset(state.seats if state.round == 1 else ())))


def resume(state: State) -> State:
    if state.stage not in (Stage.COUNT, Stage.OVER) or not state.setup.has_rounds:
        raise Illegal(_("There is no ended game to carry on with."))
    if state.setup.hands_free:  # a camera may have been wrong about the fakes, so it goes on just where it was
        stage = Stage.PLAY if state.open_round else Stage.SMUGGLERS if state.round else Stage.STOCK
        return state._replace(stage=stage, round=state.round + (stage is Stage.SMUGGLERS))
    if rounds.somebody_is_out(state):
        raise Illegal(_("The game cannot go on while somebody has no fakes."))
    if state.round == 0 and state.setup.has_turns:
        return rounds.advanced(rounds.lined_up(state))
    if not any(player.card for player in state.players):
        # It was ended between two rounds, so the cards have been set aside and passed already.
        return state._replace(stage=Stage.SMUGGLERS, round=state.round + 1, acted=frozenset())
    return rounds.next_round(state)


def skip(state: State, move: moves.Skip) -> State:
    """A player goes without what they are doing now, or without their turn."""
    if state.drawer_open and state.actor == move.seat:
        return turns.finished(state)
    if state.stage is Stage.PICK and move.seat in state.pickers:
        return rounds.carried_on(state._replace(barred=state.barred | {move.seat}))
    if move.seat not in state.queue:
        raise Illegal(_("{name} has no turn to skip.").format(name=state.name(move.seat)))
    return rounds.carried_on(state._replace(acted=state.acted | {move.seat}))


def leave(state: State, move: moves.Leave) -> State:
    player = state.players[move.seat]
    if player.left:
        raise prompts.has_left(state, move.seat)
    if len(state.seats) <= MIN_PLAYERS:
        raise Illegal(_("The game needs two players. Score it now instead."))
    had_the_box = state.drawer_open and state.actor == move.seat
    players = seated(state.players, move.seat, player._replace(left=True, card=None))
    state = state._replace(players=players, barred=state.barred | {move.seat})
    return turns.finished(rounds.lined_up(state)) if had_the_box else rounds.carried_on(state)


def forget(state: State, move: moves.Forget) -> State:
    if state.box is None:
        raise Illegal(_("This game does not follow the box."))
    drawers = zip(POSITIONS, state.box, strict=True)
    return state._replace(box=tuple(UNKNOWN_DRAWER if at in move.positions else drawer for at, drawer in drawers))


def untrack(state: State) -> State:
    if state.box is None:
        raise Illegal(_("This game does not follow the box."))
    return state._replace(box=None, handling=Handling.NOTHING)
