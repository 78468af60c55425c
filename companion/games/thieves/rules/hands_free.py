"""The rules of the lines that only a hands-free game has. They say what lay on the table, fouls included."""

from typing import Any

from companion.core.errors import Illegal
from companion.core.messages import _
from companion.games.thieves.rules import moves, overrules, prompts, rounds
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import OWNED, RED
from companion.games.thieves.rules.state import Foul, Round, State, seated

MOST_FELT = 80  # in a round; a dock that tells of more is not to be trusted anyway


def played(state: State, seat: int, number: int) -> dict[Role, int]:
    """The cards that a player is known to have set aside before a round, each with the round in which they did."""
    first = (number - 1) // len(ROLES) * len(ROLES)
    earlier = enumerate(state.rounds[first : max(first, number - 1)], first + 1)
    return {role: each for each, round_ in earlier if (role := round_.known(seat))}


def only_card_left(state: State, seat: int, number: int) -> Role | None:
    """The one that a player must have played in a round, if the five others of that hand are known."""
    first = (number - 1) // len(ROLES) * len(ROLES)
    left = set(ROLES) - {round_.known(seat) for round_ in state.rounds[first : first + len(ROLES)]}
    return left.pop() if len(left) == 1 else None


def sharers(round_: Round) -> list[int]:
    """The seats whose roles share the red cushion."""
    smugglers, detectives = round_.playing(Role.SMUGGLER), round_.playing(Role.DETECTIVE)
    return detectives + (smugglers if len(smugglers) >= len(detectives) else [])


def most_fakes(state: State, round_: Round, role: Role) -> int:
    """A card that is not known may be a Detective."""
    if role is not Role.GEMMOLOGIST:
        return int(role in (Role.SMUGGLER, Role.JEWELLER))
    return 1 + sum(round_.known(seat) in (Role.DETECTIVE, None) for seat in state.seats)


def may_have_an_alarm(state: State, seat: int, number: int) -> bool:
    """In the box, in that round. Only a Jeweller puts one in."""
    return any(round_.known(seat) in (Role.JEWELLER, None) for round_ in state.rounds[:number])


def _latest(state: State) -> Round:
    if not state.rounds:
        raise Illegal(_("No round has begun yet."))
    return state.rounds[-1]


def _changed(state: State, **parts: Any) -> State:
    return state._replace(rounds=(*state.rounds[:-1], _latest(state)._replace(**parts)))


def show_card(state: State, move: moves.ShowCard) -> State:
    state = state if state.open_round else rounds.begin_round(state)
    seat, now, player = move.seat, _latest(state), state.players[move.seat]
    cards = {other: card for other, card in {**now.cards, seat: move.role}.items() if card}
    state = _changed(state, cards=cards, guessed=now.guessed | {seat} if move.guess else now.guessed - {seat})
    player = player if player.left else player._replace(card=move.role)
    return rounds.carried_on(state._replace(players=seated(state.players, seat, player)))


def see(state: State, move: moves.Seen) -> State:
    if not state.setup.hands_free:
        return state
    if state.over:
        raise prompts.not_now(state)
    before, state = state.cushions, overrules.correct(state, move)
    changes = {cushion: gems for cushion, gems in state.cushions.items() if gems != before[cushion]}
    return _changed(state, before={**_latest(state).before, **changes}) if move.late else state


def call_foul(state: State, move: moves.CallFoul) -> State:
    foul, fouls = Foul(move.seat, move.offence, move.ruling), _latest(state).fouls
    called = [each for each in fouls if each[:2] == foul[:2]]
    if called and not move.ruling:
        raise Illegal(_("That foul has been called already in this round."))
    if move.ruling and not called:
        raise Illegal(_("No such foul has been called in this round."))
    fouls = tuple(foul if each in called else each for each in fouls) if called else (*fouls, foul)
    return _changed(state, fouls=fouls)


def feel(state: State, move: moves.Felt) -> State:
    felt = (*state.felt(len(state.rounds))[:MOST_FELT], move)
    if not state.rounds:
        return state._replace(stocking=felt)
    is_turn = isinstance(move, moves.DockOpening) and not move.is_gap
    return _changed(state, felt=felt, tapped=frozenset() if is_turn else _latest(state).tapped)


def correct(state: State, move: moves.Correct) -> State:
    state = overrules.correct(state, move)
    if not state.rounds:
        return state
    counted = map(list(state.cushions).index, move.counts(state.setup.names))
    return _changed(state, tapped=_latest(state).tapped.union(counted))


def report(state: State) -> dict[str, Any]:
    """Each round's cards and cushions as it ended, and every foul that was called."""
    report: dict[str, Any] = {"rounds": [], "fouls": []}
    for number, round_ in enumerate(state.rounds, 1):
        gems = state.cushions_after(number)
        cards = {state.name(seat): role.value for seat, role in sorted(round_.cards.items())}
        players = {name: {colour: gems[name, colour]._asdict() for colour in OWNED} for name in state.setup.names}
        report["rounds"].append({"cards": cards, "red": gems[RED]._asdict(), "players": players})
        for foul in round_.fouls:
            report["fouls"].append({"round": number, "player": state.name(foul.seat), "kind": foul.offence.value})
    return report
