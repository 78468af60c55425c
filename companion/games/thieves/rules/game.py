"""Master Thieves as the record, the table and the command line use it."""

from typing import Any

from companion.core.fields import Line
from companion.core.game import Audience, Rules, Summary
from companion.core.messages import Message, Words, _, joined
from companion.games.thieves.rules import followed, lines, prompts, rules, words
from companion.games.thieves.rules.box import POSITIONS, Compartment, Drawer
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.stages import Depth
from companion.games.thieves.rules.state import State


class MasterThieves:
    def start(self, header: Line) -> State:
        return rules.start(lines.read_header(header))

    def apply(self, state: State, line: Line) -> State:
        if state.depth is Depth.FOLLOWED:
            return followed.play(state, line)
        return rules.play(state, lines.read_move(line, state.setup.names))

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
        if state.depth is Depth.FOLLOWED:
            report |= followed.report(state)
        if len(state.seats) < len(state.players):
            report["left"] = [state.name(seat) for seat, player in enumerate(state.players) if player.left]
        if state.box and (view == "all" or state.over):
            drawers = zip(POSITIONS, state.box, strict=True)
            report["box"] = [position.written() | _reported(state, drawer) for position, drawer in drawers]
        return report

    def describe(self, state: State, view: Audience) -> Words:
        headline = prompts.headline(state)
        rows = [
            _("Round {round}. {headline}").format(round=state.round, headline=headline) if state.round else headline
        ]
        if state.over or state.depth in (Depth.TRACKED, Depth.UNTRACKED, Depth.FOLLOWED):
            for name, player in zip(state.setup.names, state.players, strict=True):
                row = _("{name}: score {score} (real: {black}; fakes: {white})").format(
                    name=name,
                    score=player.score,
                    black=words.gems_text(player.black),
                    white=words.gems_text(player.white),
                )
                rows.append(_("{name} has left the game.").format(name=name) if player.left else row)
            rows.append(_("Red cushion: {gems}").format(gems=words.gems_text(state.red)))
        if state.box and (view == "all" or state.over):
            rows += _described_box(state)
        return joined(rows, "\n  ")

    def summary(self, state: State) -> Summary[Words]:
        return Summary(
            players=state.setup.names,
            round=state.round,
            over=state.over,
            winners=tuple(state.name(seat) for seat in state.winners),
            scores=tuple(None if player.left else player.score for player in state.players) if state.over else (),
        )


def _reported(state: State, drawer: Drawer) -> dict[str, Any]:
    def gems(heap: Gems | None) -> dict[str, int] | None:
        return None if heap is None else heap._asdict()

    def compartment(each: Compartment) -> dict[str, Any]:
        return {"gems": gems(each.gems), "alarm": None if each.alarm is None else state.name(each.alarm)}

    report = {"long": drawer.long, "upper": compartment(drawer.upper), "lower": compartment(drawer.lower)}
    if drawer.long is False:
        return report
    return report | {"upper_secret": gems(drawer.upper_secret), "lower_secret": gems(drawer.lower_secret)}


def _described_box(state: State) -> list[Message]:
    rows = []
    for position, drawer in zip(POSITIONS, state.box or (), strict=True):
        for text, (gems, alarm) in (
            (_("Level {level} {side}, upper: {contents}"), drawer.upper),
            (_("Level {level} {side}, lower: {contents}"), drawer.lower),
            (_("Level {level} {side}, upper secret: {contents}"), Compartment(drawer.upper_secret)),
            (_("Level {level} {side}, lower secret: {contents}"), Compartment(drawer.lower_secret)),
        ):
            contents = _("not known") if gems is None else words.gems_text(gems)
            if alarm is not None:
                contents = _("{gems}, with {name}’s alarm").format(gems=contents, name=state.name(alarm))
            if gems is None or gems or alarm is not None:
                rows.append(text.format(level=position.level, side=position.side, contents=contents))
    return rows


RULES: Rules[State] = MasterThieves()
