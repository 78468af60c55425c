"""The legal lines of a moment. Buttons, tests and simulated players all take them from here."""

from collections.abc import Mapping

from companion.core.fields import Line
from companion.games.thieves.rules import game, moves, rounds
from companion.games.thieves.rules.box import POSITIONS
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.lines import read_move
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import Handling, State


def choices(state: State) -> list[Line]:
    """What the stage waits for, without evidence. Cards and the final count are too many to list."""
    if state.stage is Stage.ORDER:
        names = [state.name(seat) for seat in state.tied]
        return [{"do": "lower", "player": name, "than": [other for other in names if other != name]} for name in names]
    if state.stage is Stage.PLAY:
        return [{"do": "next"}, {"do": "end"}]
    if state.actor is None:
        return []
    name = state.name(state.actor)
    if state.stage is Stage.CHOOSE:
        return [{"do": "take", "player": name}, {"do": "secret", "player": name}]
    if state.stage is Stage.PICK:
        return [{"do": "pick", "player": name, "gem": gem.value} for gem, _count in reversed(state.red.kinds())]
    if state.stage is Stage.PLACE:
        return _places(state, state.actor)
    line = {"do": state.stage.value, "player": name}
    return [{**line, **position.written()} for position in POSITIONS] if state.box else [line]


def _places(state: State, seat: int) -> list[Line]:
    player = state.players[seat]
    counts = range(1, state.most_fakes(player.card) + 1)
    heaps = [Gems(count - sapphires, sapphires) for count in counts for sapphires in range(count + 1)]
    lines: list[Line] = [
        {"do": "place", "player": state.name(seat), "fakes": fakes.written()}
        for fakes in heaps
        if player.white.holds(fakes)
    ]
    # Offered whatever lies in the drawer, since leaving it out would tell the table that an alarm is there.
    if player.card is Role.JEWELLER and player.alarm:
        lines += [{**line, "alarm": True} for line in lines]
    return lines


def cards(state: State) -> dict[str, tuple[Role, ...]]:
    """What each player may show who has to show a card or keep it down."""
    if state.stage is Stage.SMUGGLERS:
        return {state.name(seat): state.players[seat].hand for seat in state.seats}
    if state.stage is not Stage.REVEAL:
        return {}
    return {
        state.name(seat): tuple(role for role in state.players[seat].hand if role is not Role.SMUGGLER)
        for seat in state.seats
        if state.players[seat].card is None
    }


def handlings(state: State) -> list[moves.Handle]:
    """What may be done with a tracked box just now."""
    if state.box is None or state.over or state.drawer_open:
        return []
    twists = moves.TWISTS if state.handling is Handling.TWIST_AND_FLIP else ()
    return [*twists, *(moves.FLIPS if state.handling else ()), *moves.BOX_TURNS]


def best_picks(state: State) -> list[Line]:
    """The rest of a sharing, if everybody picks the best gem."""
    picks = rounds.best_first(state.red, state.pickers if state.stage is Stage.PICK else ())
    return [{"do": "pick", "player": state.name(seat), "gem": gem.value} for seat, gem in picks]


def card_lines(state: State, shown: Mapping[str, Role], lowest: Line | None) -> list[Line]:
    """The answer to who is lowest or the Smugglers' cards, and then the others' if they are all there."""
    lines = [lowest] if lowest else []
    if state.stage is Stage.SMUGGLERS:
        smugglers = {name: None for name, role in shown.items() if role is Role.SMUGGLER}
        lines.append({"do": "smugglers", "cards": smugglers, "ask": True})  # it asks who is lower if it must
    for line in lines:
        state = game.play(state, read_move(line, state.setup.names))
    # A last card needs no tap. But where hands are a secret, it stays down until the Smugglers have played.
    fill = state.setup.show_hands or not (lines and state.playing(Role.SMUGGLER))
    rest = {name: hand[0] if fill and len(hand) == 1 else shown.get(name) for name, hand in cards(state).items()}
    complete = state.stage is Stage.REVEAL and all(rest[name] in hand for name, hand in cards(state).items())
    reveal = {"do": "reveal", "cards": {name: [str(role), None] for name, role in rest.items() if role}, "ask": True}
    return [*lines, reveal] if complete or not lines else lines
