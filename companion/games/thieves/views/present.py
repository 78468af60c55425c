"""The part of a view that one state settles. It never looks into the box."""

from collections.abc import Iterator
from dataclasses import replace

from companion.core.messages import Words, _, ngettext
from companion.games.thieves.rules import choices, moves, prompts, rounds
from companion.games.thieves.rules.cards import ROLES, Role, role_name, role_rule
from companion.games.thieves.rules.gems import RED
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import State, Turn
from companion.games.thieves.views import story, view
from companion.games.thieves.views.view import Call, DrawerOpened, GemsFell, PlayerView, RoleTurn, View


def view_of(state: State) -> View:
    speaking = state.tied[0] if state.stage is Stage.ORDER else state.actor
    in_line = state.queue if state.stage in (Stage.STOCK, Stage.OPEN) else state.pickers
    guessed = state.open_round.guessed if state.open_round and not state.over else frozenset()
    return View(
        setup=state.setup,
        has_box=state.box is not None,
        stage=state.stage,
        round=state.round,
        winners=tuple(map(state.name, state.winners)),
        players=tuple(_player(state, seat) for seat in range(len(state.players))),
        red=state.red,
        actor=None if state.actor is None else state.name(state.actor),
        role=None if speaking is None else state.players[speaking].card,
        headline=prompts.headline(state),
        happened=tuple(story.happened(state)),
        order=tuple(_order(state, guessed)),
        choices=tuple(choices.choices(state)),
        card_choices=_card_choices(state),
        others=tuple(map(state.name, in_line[1:])),
        handlings=tuple(map(moves.written, choices.handlings(state))),
        revealed=state.revealed and not guessed.intersection(state.seats),
        last_round=state.setup.keeps_cushions and state.round > 0 and rounds.somebody_is_out(state),
        calls=tuple(_calls(state)),
        guessed=tuple(state.name(seat) for seat in state.seats if seat in guessed),
    )


def opening_events(state: State, turn: Turn) -> Iterator[view.Event]:
    yield DrawerOpened(state.name(turn.seat), turn.position)
    if turn.fell or turn.alarm is not None:
        alarm = None if turn.alarm is None else state.name(turn.alarm)
        yield GemsFell(turn.fell, alarm, RED if turn.paid is None else (alarm, "black"))


def out_of_turn(view: View, name: str) -> View:
    """With the turn in the hands of somebody who was not due."""
    return replace(
        view,
        actor=name,
        role=view.player(name).card,
        headline=_("{name} goes out of turn").format(name=name),
        choices=tuple({**line, "player": name, "out_of_turn": True} for line in view.choices),
    )


def at_the_box(view: View, seat: int) -> View:
    """With the player whom the camera has seen reach for the box."""
    player = view.players[seat]
    if player.card is None or player.name in view.guessed:
        return view
    headline = _("{name} is playing: {role}").format(name=player.name, role=role_name(player.card))
    return replace(view, actor=player.name, headline=headline)


def _card_choices(state: State) -> dict[str, tuple[Role, ...]]:
    hands = choices.cards(state)
    every = ROLES if state.stage is Stage.SMUGGLERS else ROLES[1:]
    return hands if state.setup.show_hands else dict.fromkeys(hands, every)


def _player(state: State, seat: int) -> PlayerView:
    player = state.players[seat]
    return PlayerView(
        name=state.name(seat),
        black=player.black,
        white=player.white,
        score=player.score,
        alarm=player.alarm,
        played=tuple(role for role in ROLES if role in player.played),
        card=player.card,
        left=player.left,
    )


def _order(state: State, guessed: frozenset[int]) -> Iterator[RoleTurn]:
    for role in ROLES:
        seats, tied = rounds.in_order(state, [seat for seat in state.playing(role) if seat not in guessed])
        if seats:
            waiting = (seat for seat in seats if state.setup.has_turns and not state.over)
            waiting = (seat for seat in waiting if seat not in state.acted or seat == state.actor)
            names = tuple(map(state.name, seats))
            yield RoleTurn(role, names, _rule(state, role), tuple(map(state.name, waiting)), not tied)


def _rule(state: State, role: Role) -> Words:
    """What is left for a role to do, now that the round's cards are known."""
    if state.revealed and role is Role.GEMMOLOGIST:
        most = state.most_fakes(role)
        text = ngettext("Whatever falls, leave one fake.", "Whatever falls, leave from 1 to {most} fakes.", most)
        return text.format(most=most)
    if not state.revealed or role is not Role.SMUGGLER:
        return role_rule(role)
    if state.smugglers_share:
        return _("Share the red cushion first, unless you dropped gems.")
    return _("The Detectives outnumber the Smugglers, who get nothing.")


def _calls(state: State) -> Iterator[Call]:
    for foul in state.rounds[-1].fouls if state.rounds else ():
        if foul.ruling is None:
            rule = story.foul_rule(state, foul, len(state.rounds))
            yield Call(state.name(foul.seat), foul.offence, story.foul_text(state, foul), rule)
