"""The part of a view that one state settles. It never looks into the box."""

from collections.abc import Iterator
from dataclasses import replace

from companion.core.messages import Words, _, listed, ngettext
from companion.games.thieves.rules import choices, lines, moves, prompts, rounds, turns, words
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import RED
from companion.games.thieves.rules.stages import Stage
from companion.games.thieves.rules.state import State, Turn
from companion.games.thieves.views import events, story
from companion.games.thieves.views.view import PlayerView, Slot, View


def view_of(state: State) -> View:
    handlings = {type(move) for move in choices.handlings(state)}
    speaking = state.rivals[0] if state.stage is Stage.ORDER else state.actor
    in_line = state.queue if state.stage in (Stage.STOCK, Stage.OPEN) else state.pickers
    return View(
        setup=state.setup,
        depth=state.depth,
        stage=state.stage,
        round=state.round,
        winners=tuple(map(state.name, state.winners)),
        players=tuple(_player(state, seat) for seat in range(len(state.players))),
        red=state.red,
        actor=None if state.actor is None else state.name(state.actor),
        role=None if speaking is None else state.players[speaking].card,
        headline=prompts.headline(state),
        happened=tuple(story.happened(state)),
        order=tuple(_order(state)),
        sharing=tuple(_sharing(state)),
        choices=tuple(choices.choices(state)),
        card_choices=_card_choices(state),
        others=tuple(map(state.name, in_line[1:])),
        handler=state.name(state.turn.seat) if state.turn and moves.Twist in handlings else None,
        handlings=tuple(
            moves.written(move) for move in choices.handlings(state) if not isinstance(move, moves.TurnBox)
        ),
        can_turn_box=moves.TurnBox in handlings,
    )


def opening_events(state: State, turn: Turn) -> Iterator[events.Event]:
    yield events.Opened(state.name(turn.seat), turn.position)
    if turn.fell or turn.alarm is not None:
        alarm = None if turn.alarm is None else state.name(turn.alarm)
        yield events.Fell(turn.fell, alarm, RED if turn.paid is None else (alarm, "black"))


def out_of_turn(view: View, name: str) -> View:
    """With the turn in the hands of somebody who was not due."""
    return replace(
        view,
        actor=name,
        role=view.players[view.setup.names.index(name)].card,
        headline=_("{name} goes out of turn").format(name=name),
        choices=tuple({**line, "player": name, "out_of_turn": True} for line in view.choices),
    )


def for_player(view: View, seat: int, may_act: bool) -> View:
    """Nobody has secrets of their own, so a player sees what the table sees, with only their own choices."""
    me = view.setup.names[seat]
    own = tuple(line for line in view.choices if may_act and line.get("player") == me)
    return replace(view, me=me, choices=own, card_choices={}, others=(), disputable=(), past_turns=())


def is_own(view: View, line: object) -> bool:
    """A player makes the choices of their view, saying what they saw, and helps with the final count."""
    if not isinstance(line, dict):
        return False
    if view.stage is Stage.COUNT:
        complete = all(player.name in view.counted for player in view.seated)
        return line.get("do") == "correct" or (line.get("do") == "count" and complete)
    return lines.without_evidence(line) in view.choices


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


def _order(state: State) -> list[Slot]:
    slots = []
    for role in ROLES:
        rule = words.role_rule(role)
        if role is Role.GEMMOLOGIST:
            most = turns.most_fakes(state, role)
            rule = ngettext(
                "Whatever falls, leave one fake.", "Whatever falls, leave from 1 to {most} fakes.", most
            ).format(most=most)
        for seat in rounds.in_order(state, state.playing(role))[0]:
            slots.append(Slot(state.name(seat), role, rule, done=seat in state.acted and seat != state.actor))
    return slots


def _sharing(state: State) -> list[Words]:
    """The Smugglers' sentence, if any played, and then always the Detectives'."""
    if not state.revealed:
        return []
    smugglers, detectives = (rounds.in_order(state, state.playing(role))[0] for role in (Role.SMUGGLER, Role.DETECTIVE))
    sharers = [state.name(seat) for seat in smugglers if seat not in state.barred]
    sentences: list[Words] = []
    if smugglers and not rounds.smugglers_share(state):
        sentences.append(_("The Detectives outnumber the Smugglers, who get nothing."))
    elif sharers:
        text = ngettext(
            "{names} takes what is on the red cushion first, unless they dropped gems.",
            "{names} share the red cushion first, except for any who dropped gems.",
            len(sharers),
        )
        sentences.append(text.format(names=listed(sharers)))
    if not detectives:
        return [*sentences, _("There is no Detective, so what lands on the red cushion stays there.")]
    text = ngettext(
        "{names} takes what is on the red cushion when the round ends.",
        "{names} share the red cushion when the round ends.",
        len(detectives),
    )
    return [*sentences, text.format(names=listed([state.name(seat) for seat in detectives]))]
