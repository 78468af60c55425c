"""The table's view of a record, and the events between two views. Every secret is stripped here."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.core.fields import Line
from companion.core.messages import Words
from companion.games.thieves.mending import referee
from companion.games.thieves.rules import prompts
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import RED
from companion.games.thieves.rules.lines import HANDLINGS, OPENINGS, plain_handling, seat_of
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import Secret, State
from companion.games.thieves.views import ending, story, withheld
from companion.games.thieves.views.present import opening_events, view_of
from companion.games.thieves.views.view import Announced, Disputed, Event, GemsFell, Handled, Rewound, View
from companion.records.timeline import Checkpoint, Timeline


def view(timeline: Timeline[State]) -> View:
    now = timeline.now
    state, uncounted = withheld.shown(now)
    steps, step = 0, timeline.done
    while step is not None:
        steps, step = steps + 1, step.below
    shown = replace(
        view_of(state),
        uncounted=uncounted,
        step=steps,
        disputable=tuple(disputable(now)),
        past_turns=tuple(turn.label for turn in referee.past_turns(timeline)),
        counted=_counted(now),
        xray=ending.xray(now),
        recap=ending.recap(now),
        handling_step=_handling_step(now),
    )
    if timeline.last is not None and timeline.last["do"] in ("undo", "redo"):
        # Going back must not replay old turns for players who have forgotten them.
        return replace(shown, rewound=True, happened=())
    earlier = withheld.released(now)
    turn = earlier.state.turn if earlier else None
    # After a correction it is still the latest turn, whose story has been told already.
    takings = [story.earlier_takings(state, turn)] if turn and turn != now.state.turn else []
    return replace(
        shown, happened=(*shown.happened, *takings), latest=tuple(_latest(timeline, state)), handled=_handled(now)
    )


def finished(timeline: Timeline[State], names: Mapping[str, str]) -> View:
    """All that a past game's ending shows, with the players as they are called now."""
    now, places = timeline.now, timeline.notes.get("cushions")
    setup, renamed = now.state.setup.renamed(names), None
    for checkpoint in now.chain():
        renamed = replace(checkpoint, state=checkpoint.state._replace(setup=setup), before=renamed)
    assert renamed is not None
    return replace(view_of(renamed.state), xray=ending.xray(renamed), recap=ending.recap(now), cushion_places=places)


def disputable(now: Checkpoint[State]) -> dict[Disputed, Checkpoint[State]]:
    """What can be entered again: the latest turn, and the one whose takings have only now been shown."""
    found, earlier = _latest_turn(now), withheld.released(now)
    before = _latest_turn(earlier) if earlier else {}
    if before and before != found:
        before[Disputed.EARLIER] = before.pop(Disputed.OPENING)
    return before | found


def _latest_turn(checkpoint: Checkpoint[State]) -> dict[Disputed, Checkpoint[State]]:
    """Its opening and its try at the secret compartment, if it was in this round or ended the last."""
    found: dict[Disputed, Checkpoint[State]] = {}
    while checkpoint.before and checkpoint.line["do"] not in ("smugglers", "end") and Disputed.OPENING not in found:
        if checkpoint.line["do"] in OPENINGS:
            found[Disputed.SECRET if checkpoint.line["do"] == "secret" else Disputed.OPENING] = checkpoint
        checkpoint = checkpoint.before
    return found


def _counted(checkpoint: Checkpoint[State]) -> tuple[str, ...]:
    """Each tap of the final count is a line, so that a half-made one survives a restart."""
    names, said = checkpoint.state.setup.names, set[str]()
    while checkpoint.before is not None and checkpoint.before.state.stage is Stage.COUNT:
        said.update(checkpoint.line.get("players", ()))
        checkpoint = checkpoint.before
    return tuple(names[seat] for seat in sorted({seat_of(name, "players", names) for name in said}))


def _handled(checkpoint: Checkpoint[State]) -> tuple[Line, ...]:
    lines: list[Line] = []
    while checkpoint.before is not None and checkpoint.line["do"] in (*HANDLINGS, "seen", "check", "lower"):
        lines += [plain_handling(checkpoint.line)] if checkpoint.line["do"] in HANDLINGS else []
        checkpoint = checkpoint.before
    return tuple(reversed(lines))


def _handling_step(now: Checkpoint[State]) -> str | None:
    state = now.state
    if not state.box or state.over or state.drawer_open or state.turn is None:
        return None
    return state.name(state.turn.seat) if state.handling or _handled(now) else None


def _latest(timeline: Timeline[State], state: State) -> Iterator[Event]:
    turn, names = state.turn, state.setup.names
    for line in timeline.done.lines if timeline.done else ():
        if line["do"] in HANDLINGS:
            yield Handled(plain_handling(line))
        elif turn and line["do"] == "secret" and turn.secret is Secret.FELL:
            yield GemsFell(turn.secret_gems, None, RED)
        elif turn and line["do"] in ("stock", "open") and seat_of(line["player"], "player", names) == turn.seat:
            yield from opening_events(state, turn)


def between(before: View, after: View) -> Iterator[Event]:
    if after.step == before.step:
        if after.sensors.doubts and after.question and after.question != before.question:
            yield Announced(after.question.text)
        return
    if after.rewound:
        yield Rewound()
        return
    yield from after.latest
    if after.setup.hands_free:
        yield from map(Announced, _news(before, after))


def _news(before: View, after: View) -> Iterator[Words]:
    called = {(call.player, call.offence) for call in before.calls}
    for call in after.calls:
        if (call.player, call.offence) not in called:
            yield from filter(None, (call.text, call.rule))
    if after.question and after.question != before.question:
        yield after.question.text
    if after.over or after.headline == prompts.PASS_CARDS:
        yield from {after.headline} - {before.headline}
    elif after.last_round and not before.last_round:
        yield from after.happened
    elif after.revealed and not before.revealed:
        yield from {after.headline} & {prompts.SMUGGLERS_SHARE}
        yield from (turn.title for turn in after.order if turn.role is not Role.SMUGGLER)  # those have played
