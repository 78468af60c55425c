"""The one interpreter of Master Thieves, in which a state and a move give the next state, and its reports."""

from collections.abc import Callable
from typing import Any

from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.game import Audience, Rules, Summary
from companion.core.messages import Message, Words, _, joined
from companion.games.thieves.rules import hands_free, inside, lines, moves, overrules, prompts, rounds, turns
from companion.games.thieves.rules.box import FRESH_BOX, POSITIONS, Box, Compartment, Drawer, has_alarm
from companion.games.thieves.rules.gems import NO_GEMS, Gems, gems_text
from companion.games.thieves.rules.setup import Depth, Setup, Stage
from companion.games.thieves.rules.state import Player, State

_RULES: dict[type, Callable[[State, Any], State]] = {
    moves.Open: turns.open_drawer,
    moves.PutIn: turns.place,
    moves.Take: turns.take,
    moves.TrySecret: turns.try_secret,
    **dict.fromkeys((moves.Twist, moves.Flip, moves.TurnBox), turns.handle),
    moves.Cards: rounds.play_cards,
    moves.Lower: rounds.say_lower,
    moves.Pick: rounds.pick,
    moves.ShowCard: hands_free.show_card,
    moves.CallFoul: hands_free.call_foul,
    **dict.fromkeys((moves.DockOpening, moves.DockTwist, moves.DockMove), hands_free.feel),
    moves.Seen: hands_free.see,
    moves.Check: turns.check,
    moves.Correct: hands_free.correct,
    moves.Count: overrules.count,
    moves.Skip: overrules.skip,
    moves.Leave: overrules.leave,
    moves.Forget: overrules.forget,
    moves.EndUnplayed: overrules.end_unplayed,
}
_BARE = {
    moves.Bare.BEGIN: rounds.begin_round,
    moves.Bare.NEXT: rounds.end_round,
    moves.Bare.END: overrules.end,
    moves.Bare.RESUME: overrules.resume,
    moves.Bare.UNTRACK: overrules.untrack,
}
_IN_ANY_GAME = moves.Seen | moves.Correct | moves.Leave | moves.Lower | moves.Bare
_AFTER_THE_END = moves.Seen | moves.Correct | moves.Check


def start(setup: Setup) -> State:
    stage = Stage.STOCK if setup.keeps_cushions else Stage.SMUGGLERS if setup.has_rounds else Stage.COUNT
    seats = tuple(range(len(setup.names)))
    return State(
        setup,
        stage,
        round=1 if stage is Stage.SMUGGLERS else 0,
        players=tuple(Player(NO_GEMS, setup.fakes, deck=seat) for seat in seats),
        box=FRESH_BOX if setup.depth is Depth.TRACKED else None,
        queue=seats if setup.has_turns else (),
    )


def play(state: State, move: moves.Move) -> State:
    """The state after any move of any game. Raises Illegal, or Malformed for a move that lacks what the game needs."""
    is_ruling = isinstance(move, moves.CallFoul) and move.ruling
    if state.over and not (isinstance(move, _AFTER_THE_END) or move is moves.Bare.RESUME or is_ruling):
        raise prompts.not_now(state)
    if isinstance(move, moves.HandsFree) or move is moves.Bare.BEGIN:
        if not state.setup.hands_free:
            raise Illegal(_("That can be entered only in a hands-free game."))
    elif state.setup.hands_free and not isinstance(move, _IN_ANY_GAME):
        raise Illegal(prompts.NOT_HANDS_FREE)
    state = _BARE[move](state) if isinstance(move, moves.Bare) else _RULES[type(move)](state, move)
    if state.box is None or not overrules_the_box(move):
        return state
    in_the_box = (seat for seat, player in enumerate(state.players) if not player.alarm)
    return state._replace(astray=frozenset(seat for seat in in_the_box if not has_alarm(state.box, seat)))


def overrules_the_box(move: moves.Move) -> bool:
    """Apart from these and handling, a move concerns no drawer but the open one."""
    if isinstance(move, moves.Open):
        return move.evidence.anyway
    if isinstance(move, moves.PutIn):
        return move.anyway
    return isinstance(move, moves.Correct | moves.Forget) or move is moves.Bare.UNTRACK


class MasterThieves:
    def start(self, header: Line) -> State:
        return start(lines.read_header(header))

    def apply(self, state: State, line: Line) -> State:
        return play(state, lines.read_move(line, state.setup.names))

    def report(self, state: State, view: Audience) -> dict[str, Any]:
        report: dict[str, Any] = {
            "round": state.round,
            "over": state.over,
            "winners": [state.name(seat) for seat in state.winners],
            "red": state.red._asdict(),
            "players": {
                name: {"black": player.black._asdict(), "white": player.white._asdict(), "score": player.score}
                for name, player in zip(state.setup.names, state.players, strict=True)
            },
        }
        if state.setup.hands_free:
            report |= hands_free.report(state)
        if len(state.seats) < len(state.players):
            report["left"] = [state.name(seat) for seat, player in enumerate(state.players) if player.left]
        if box := _open_box(state, view):
            drawers = zip(POSITIONS, box, strict=True)
            report["box"] = [position.written() | _reported(state, drawer) for position, drawer in drawers]
        return report

    def describe(self, state: State, view: Audience) -> Words:
        rows = [prompts.headline(state)]
        if state.round:
            rows = [_("Round {round}. {headline}").format(round=state.round, headline=rows[0])]
        if state.over or state.setup.keeps_cushions:
            for name, player in zip(state.setup.names, state.players, strict=True):
                black, white = gems_text(player.black), gems_text(player.white)
                scored = _("{name}: score {score} (real: {black}; fakes: {white})")
                text = _("{name} has left the game.") if player.left else scored
                rows.append(text.format(name=name, score=player.score, black=black, white=white))
            rows.append(_("Red cushion: {gems}").format(gems=gems_text(state.red)))
        rows += _described_box(state, _open_box(state, view))
        return joined(rows, "\n  ")

    def summary(self, state: State) -> Summary[Words]:
        return Summary(
            players=state.setup.names,
            round=state.round,
            over=state.over,
            winners=tuple(state.name(seat) for seat in state.winners),
            scores=tuple(None if player.left else player.score for player in state.players) if state.over else (),
        )


def _open_box(state: State, view: Audience) -> Box:
    """Empty while it is a secret."""
    if view != "all" and not state.over:
        return ()
    return inside.followed(state).best.box if state.has_dock else state.box or ()


def _reported(state: State, drawer: Drawer) -> dict[str, Any]:
    def gems(heap: Gems | None) -> dict[str, int] | None:
        return None if heap is None else heap._asdict()

    def compartment(each: Compartment) -> dict[str, Any]:
        return {"gems": gems(each.gems), "alarm": None if each.alarm is None else state.name(each.alarm)}

    report = {"long": drawer.long, "upper": compartment(drawer.upper), "lower": compartment(drawer.lower)}
    if drawer.long is False:
        return report
    return report | {"upper_secret": gems(drawer.upper_secret), "lower_secret": gems(drawer.lower_secret)}


def _described_box(state: State, box: Box) -> list[Message]:
    rows = []
    for position, drawer in zip(POSITIONS, box, strict=False):
        for text, (gems, alarm) in (
            (_("Level {level} {side}, upper: {contents}"), drawer.upper),
            (_("Level {level} {side}, lower: {contents}"), drawer.lower),
            (_("Level {level} {side}, upper secret: {contents}"), Compartment(drawer.upper_secret)),
            (_("Level {level} {side}, lower secret: {contents}"), Compartment(drawer.lower_secret)),
        ):
            contents = _("not known") if gems is None else gems_text(gems)
            if alarm is not None:
                contents = _("{gems}, with {name}’s alarm").format(gems=contents, name=state.name(alarm))
            if gems is None or gems or alarm is not None:
                rows.append(text.format(level=position.level, side=position.side, contents=contents))
    return rows


RULES: Rules[State] = MasterThieves()
