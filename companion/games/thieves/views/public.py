"""The table's view of a record, and the events between two views. Every secret is stripped here."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.core.fields import Line
from companion.games.thieves.mending import referee
from companion.games.thieves.rules.gems import RED
from companion.games.thieves.rules.lines import HANDLINGS, OPENINGS
from companion.games.thieves.rules.stages import Stage
from companion.games.thieves.rules.state import Secret, State
from companion.games.thieves.views import events, story, tale, withheld, xray
from companion.games.thieves.views.events import Event
from companion.games.thieves.views.present import opening_events, view_of
from companion.games.thieves.views.view import Disputed, View
from companion.records.timeline import Checkpoint, Timeline


def view(timeline: Timeline[State]) -> View:
    now = timeline.now
    state, uncounted = withheld.shown(now)
    steps, step = 0, timeline.done
    while step is not None:
        steps, step = steps + 1, step.below
    present = replace(
        view_of(state),
        uncounted=uncounted,
        step=steps,
        disputable=tuple(disputable(now)),
        past_turns=tuple(turn.label for turn in referee.past_turns(timeline)),
        counted=_counted(now),
        xray=xray.frames(now),
        tale=tale.tale(now),
        handling_step=_handling_step(now),
    )
    if timeline.last is not None and timeline.last["do"] in ("undo", "redo"):
        # Going back must not replay old turns for players who have forgotten them.
        return replace(present, rewound=True, happened=())
    earlier = withheld.released(now)
    haul = [story.earlier_haul(state, earlier.state.turn)] if earlier and earlier.state.turn else []
    return replace(
        present, happened=(*present.happened, *haul), latest=tuple(_latest(timeline, state)), handled=_handled(now)
    )


def ending(now: Checkpoint[State], names: Mapping[str, str]) -> View:
    """All that a past game's ending shows, with the players as they are called now."""
    setup, renamed = now.state.setup.renamed(names), None
    for moment in now.chain():
        renamed = replace(moment, state=moment.state._replace(setup=setup), before=renamed)
    assert renamed is not None
    return replace(view_of(renamed.state), xray=xray.frames(renamed), tale=tale.tale(now))


def disputable(now: Checkpoint[State]) -> dict[Disputed, Checkpoint[State]]:
    """What can be entered again: the latest turn, and the one whose haul has only now been shown."""
    found, earlier = _latest_turn(now), withheld.released(now)
    before = _latest_turn(earlier) if earlier else {}
    if before and before != found:
        before[Disputed.EARLIER] = before.pop(Disputed.OPENING)
    return before | found


def _latest_turn(moment: Checkpoint[State]) -> dict[Disputed, Checkpoint[State]]:
    """Its opening and its try at the secret compartment, if it was in this round or ended the last."""
    found: dict[Disputed, Checkpoint[State]] = {}
    while moment.before is not None and moment.line["do"] not in ("smugglers", "end") and Disputed.OPENING not in found:
        if moment.line["do"] in OPENINGS:
            found[Disputed.SECRET if moment.line["do"] == "secret" else Disputed.OPENING] = moment
        moment = moment.before
    return found


def _counted(moment: Checkpoint[State]) -> tuple[str, ...]:
    """Each tap of the final count is a line, so that a half-made one survives a restart."""
    names: set[str] = set()
    while moment.before is not None and moment.before.state.stage is Stage.COUNT:
        names |= set(moment.line.get("players", ()))
        moment = moment.before
    return tuple(name for name in moment.state.setup.names if name in names)


def _handled(moment: Checkpoint[State]) -> tuple[Line, ...]:
    lines: list[Line] = []
    while moment.before is not None and moment.line["do"] in (*HANDLINGS, "seen", "check", "lower"):
        lines += [moment.line] if moment.line["do"] in HANDLINGS else []
        moment = moment.before
    return tuple(reversed(lines))


def _handling_step(now: Checkpoint[State]) -> str | None:
    """A turn that the dock saw has none, since the dock sees the twist and the flip too."""
    state = now.state
    if not state.box or state.over or state.drawer_open or state.turn is None:
        return None
    sensed = withheld.turn_start(now).line.get("source") == "dock"
    return state.name(state.turn.seat) if not sensed and (state.handling or _handled(now)) else None


def _latest(timeline: Timeline[State], state: State) -> Iterator[Event]:
    turn = state.turn
    for line in timeline.done.lines if timeline.done else ():
        if line["do"] in HANDLINGS:
            yield events.Handled(line)
        elif turn and line["do"] == "secret" and turn.secret is Secret.FELL:
            yield events.Fell(turn.secret_gems, None, RED)
        elif turn and line["do"] in ("stock", "open") and line["player"] == state.name(turn.seat):
            yield from opening_events(state, turn)


def between(before: View, after: View) -> Iterator[Event]:
    if after.step == before.step:
        return
    if after.rewound:
        yield events.Rewound()
        return
    for was, player in zip(before.players, after.players, strict=True):
        if player.card and player.card is not was.card:
            yield events.CardShown(player.name, player.card)
    yield from after.latest
    for (cushion, gems), old in zip(after.cushions.items(), before.cushions.values(), strict=True):
        if gems != old:
            yield events.CushionChanged(cushion, gems.minus(old))
    if after.round > before.round:
        yield events.RoundBegan(after.round)
    if after.over and not before.over:
        yield events.Ended(after.winners)
