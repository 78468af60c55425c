"""How a finished game went: the scores round by round, its awards, and each turn with the inside of the box."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from companion.core.messages import Message, Words, _, ngettext
from companion.games.thieves.mending.slips import neighbours
from companion.games.thieves.rules import inside, lines, moves, prompts
from companion.games.thieves.rules.box import Box, drawer_at
from companion.games.thieves.rules.cards import Role, role_name
from companion.games.thieves.rules.gems import RED, Gems, gems_text
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.state import Player, Secret, State, Turn
from companion.games.thieves.views import story
from companion.games.thieves.views.present import opening_events, view_of
from companion.games.thieves.views.view import Achievement, AchievementKind, GemsFell, Highlight, Recap, XrayFrame
from companion.records.timeline import Checkpoint

Scores = tuple[tuple[int, ...], ...]
_MOST_ACHIEVEMENTS = 3
_CLOSE, _FAR_BEHIND = 2, 3  # points
_UNSETTLED: dict[type, Words] = {
    moves.Twist: _("Then a twist, but which way was never settled."),
    moves.Flip: _("Then a flip, but which way was never settled."),
}


@lru_cache(maxsize=1)
def recap(now: Checkpoint[State]) -> Recap:
    last = now.state
    if not last.over:
        return Recap()
    states = [checkpoint.state for checkpoint in now.chain()]
    scores, turns = _scores(states), list(_turns(states))
    # A Smuggler's takings go on the red cushion, and so are not theirs.
    takings = ((turn.takings, turn.seat, at) for at, turn in turns if turn.role is not Role.SMUGGLER)
    drops = ((turn.secret_gems if turn.secret is Secret.FELL else turn.fell, turn.seat, at) for at, turn in turns)
    alarms = ((turn.fell, turn.paid, at) for at, turn in turns if turn.paid is not None)
    ruby = max(last.players[seat].black.ruby for seat in last.seats)
    achievements = (
        _best(AchievementKind.TAKINGS, takings) or _best_round(last, scores),
        _best(AchievementKind.DROP, drops),
        _comeback(last, scores),
        _best(AchievementKind.ALARM, alarms),
        _photo_finish(last),
        _few(AchievementKind.RUBIES, last, lambda player: player.black.ruby == ruby, gems_text(Gems(ruby=ruby))),
        _few(AchievementKind.CLEAN, last, lambda player: not player.white, _("No fakes left")),
    )
    return Recap(scores, tuple(filter(None, achievements))[:_MOST_ACHIEVEMENTS])


def _scores(states: Sequence[State]) -> Scores:
    last = states[-1]
    if not last.setup.keeps_cushions or not last.round:
        return ()
    if last.rounds:
        starts = [
            tuple(each.before[name, "black"].points - each.before[name, "white"].points for name in last.setup.names)
            for each in last.rounds
        ]
    else:
        # As the first card of a round is played, since the round before may be corrected until then.
        between = (state for state in states if not (state.over or any(player.card for player in state.players)))
        by_round = {state.round: state for state in between}
        starts = [_scores_in(state) for number, state in by_round.items() if 0 < number <= last.round]
    return (*starts, _scores_in(last))


def _scores_in(state: State) -> tuple[int, ...]:
    return tuple(player.score for player in state.players)


def _turns(states: Sequence[State]) -> Iterator[tuple[int, Turn]]:
    """Each finished turn with its round, without the set-up."""
    for before, after in pairwise(states):
        if after.turn and after.turn.role and not after.drawer_open and after.turn is not before.turn:
            yield before.round, after.turn


def _best(kind: AchievementKind, deeds: Iterator[tuple[Gems, int, int]]) -> Achievement | None:
    """Of some gems with their seat and round, the most valuable, and of equals the first."""
    gems, seat, round_ = max(deeds, key=lambda deed: deed[0].points, default=(Gems(), 0, 0))
    why = _("{gems} in round {round}").format(gems=gems_text(gems), round=round_)
    return Achievement(kind, (seat,), why) if gems else None


def _best_round(last: State, scores: Scores) -> Achievement | None:
    gains = [
        (after[seat] - before[seat], seat, number)
        for number, (before, after) in enumerate(pairwise(scores), 1)
        for seat in last.seats
    ]
    gain, seat, round_ = max(gains, key=lambda each: each[0], default=(0, 0, 0))
    why = ngettext("{count} point in round {round}", "{count} points in round {round}", gain)
    return Achievement(AchievementKind.ROUND, (seat,), why.format(count=gain, round=round_)) if gain > 0 else None


def _comeback(last: State, scores: Scores) -> Achievement | None:
    gaps = [
        (max(each[other] for other in last.seats) - each[seat], number, seat)
        for number, each in enumerate(scores[1:], 1)
        for seat in last.winners
    ]
    gap, round_, seat = max(gaps, default=(0, 0, 0))
    why = _("{count} points behind after round {round}").format(count=gap, round=round_)
    return Achievement(AchievementKind.COMEBACK, (seat,), why) if gap >= _FAR_BEHIND else None


def _photo_finish(last: State) -> Achievement | None:
    best, second = sorted((last.players[seat].score for seat in last.seats), reverse=True)[:2]
    why = ngettext("Won by {count} point", "Won by {count} points", best - second).format(count=best - second)
    return Achievement(AchievementKind.ESCAPE, tuple(last.winners), why) if 0 < best - second <= _CLOSE else None


def _few(kind: AchievementKind, last: State, earns: Callable[[Player], bool], why: Words) -> Achievement | None:
    """For one or two players, unless that is all of them."""
    seats = tuple(seat for seat in last.seats if earns(last.players[seat]))
    return Achievement(kind, seats, why) if 0 < len(seats) < min(3, len(last.seats)) else None


@lru_cache(maxsize=1)
def xray(now: Checkpoint[State]) -> tuple[XrayFrame, ...]:
    """One for each opening and one for the end, but only of a finished game that followed the box to its end."""
    last = now.state
    if last.over and last.has_dock:
        stories = inside.followed(last)
        return (*_likeliest_frames(last, stories), _last_frame(last, stories.best.box))
    if not last.over or last.box is None:
        return ()
    result: list[XrayFrame] = []
    before: State | None = None
    for (earlier, _line), (state, line) in pairwise((checkpoint.state, checkpoint.line) for checkpoint in now.chain()):
        if result and line["do"] in lines.HANDLINGS:
            result[-1] = replace(result[-1], handlings=(*result[-1].handlings, lines.plain_handling(line)))
        if before is None and not earlier.drawer_open and state.turn and state.turn is not earlier.turn:
            before = earlier
        if before is not None and not state.drawer_open:
            result.append(_frame(before, state))
            before = None
    return (*result, _last_frame(last, last.box))


def _last_frame(last: State, box: Box) -> XrayFrame:
    ending = (prompts.headline(last), _rubies_left(box))
    return XrayFrame(_("The end of the game"), box, None, ending, {}, view_of(last), box)


def _likeliest_frames(last: State, stories: inside.BoxStories) -> list[XrayFrame]:
    """Of one story that fits what the dock felt. Each says what the evidence has left open."""
    frames, count = list[XrayFrame](), len(last.players)
    for deed, settled in stories.deeds():
        if isinstance(deed, inside.Opening):
            cards = last.rounds[deed.round - 1].cards if deed.round else {}
            players = (
                player._replace(black=deed.cushions[seat], white=deed.cushions[count + seat], card=cards.get(seat))
                for seat, player in enumerate(last.players)
            )
            before = State(last.setup, Stage.PLAY, deed.round, tuple(players), deed.found, deed.cushions[-1])
            turn = deed.turn._replace(role=cards.get(deed.turn.seat))
            frame = _frame(before, before._replace(box=deed.left, turn=turn))
            guess = _("The dock missed this turn, so its drawer is a guess.")
            frames.append(frame if settled else replace(frame, unsettled=(guess,)))
        elif frames and deed:
            frame, note = frames[-1], _UNSETTLED.get(type(deed[0]), "")
            unsettled = (*frame.unsettled, *[note] * (not settled))
            frames[-1] = replace(frame, handlings=(*frame.handlings, *map(moves.written, deed)), unsettled=unsettled)
    return frames


def _frame(before: State, after: State) -> XrayFrame:
    turn, box = after.turn, before.box
    assert turn is not None and box is not None
    name = after.name(turn.seat)
    title = _("Set-up: {name}").format(name=name)
    if turn.role:
        title = _("Round {round}: {name}, {role}").format(round=before.round, name=name, role=role_name(turn.role))
    highlights: dict[Highlight, Words] = {}
    if turn.paid is not None and turn.fell:
        text = _("{owner}’s alarm paid: {gems}.")
        highlights[Highlight.ALARM] = text.format(owner=after.name(turn.paid), gems=gems_text(turn.fell))
    if turn.secret is Secret.OPENED and turn.secret_gems:
        highlights[Highlight.RUBY] = _("{name} stole a ruby!").format(name=name)
    elif turn.role is Role.MASTER_THIEF and (miss := _near_miss(box, turn)):
        highlights[Highlight.NEAR_MISS] = miss.format(name=name)
    cushions = replace(view_of(after), actor=name)
    secret = [GemsFell(turn.secret_gems, None, RED)] if turn.secret is Secret.FELL else []
    told, events = tuple(story.turn_story(after, turn)), (*opening_events(after, turn), *secret)
    return XrayFrame(title, box, turn.position, told, highlights, cushions, after.box or box, events)


def _near_miss(box: Box, turn: Turn) -> Message | None:
    assert turn.position is not None
    if turn.secret is Secret.FELL:
        return _("{name} had the right drawer, but its ruby was underneath.")
    if drawer_at(box, turn.position).upper_secret:
        if turn.taken is not None:
            return _("A ruby lay just behind, and {name} did not try for it.")
        return _("A ruby lay just behind, but {name} never got to it.")
    if turn.secret and any(drawer_at(box, other).upper_secret for other in neighbours(turn.position)):
        return _("{name} missed a ruby by one drawer.")
    return None


def _rubies_left(box: Box) -> Words:
    if any(drawer.upper_secret is None or drawer.lower_secret is None for drawer in box):
        return _("The app lost track of the compartments marked with a question mark.")
    count = sum(bool(drawer.upper_secret) + bool(drawer.lower_secret) for drawer in box)
    return _("Rubies left in the box: {count}").format(count=count)
