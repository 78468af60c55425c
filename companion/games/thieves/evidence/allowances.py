"""What the rules let happen to each cushion of a hands-free game in a round, given its cards."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate

from companion.games.thieves.evidence.cushions import FOUL, UNFORESEEN, Allowance, Change, Period, Story
from companion.games.thieves.rules import hands_free, inside
from companion.games.thieves.rules.cards import LEAVE_FAKES, THIEVES, Role
from companion.games.thieves.rules.gems import Cushion, Gems
from companion.games.thieves.rules.setup import SUPPLY
from companion.games.thieves.rules.state import State

_ANY = 99
_TIDYING = 2.0  # seconds after the cards are cleared, in which a change is not yet late

# Costs.
_UNREAD = 1.5  # the player's card is not known
_DROPS, _FORGETS = 1.0, 3.5  # no fake goes in: a Smuggler's or Jeweller's, and a Gemmologist's
_FINDS, _ALARM_PAYS, _TAKES = 0.5, 2.5, 4.5
_SHARED_UNSEEN, _NOT_SHARED = 2.0, 4.0  # more than was seen to leave the red cushion, and each gem less


def period(
    state: State,
    number: int,
    cushion: Cushion,
    red: Sequence[Change],
    began: Sequence[float],
    cleared: Mapping[int, float],
) -> Period:
    """`began` and `cleared` have the rounds' times."""
    tidied, ends = cleared.get(number, math.inf), began[number + 1] if number < len(state.rounds) else math.inf
    if ends < math.inf and _may_act_unseen(state, number + 1, cushion):
        ends = min(ends, max(tidied, began[number]))
    allowance = _allowance(state, number, cushion, red)
    return Period(allowance._replace(foreseen=_foreseen(state, number, cushion)), tidied + _TIDYING, ends)


def _foreseen(state: State, number: int, cushion: Cushion) -> tuple[tuple[Gems, float], ...]:
    """A Thief takes what lay there, and what falls is what hung there. Sharers may pick as they like."""
    if not number or cushion[1] == "white" or not state.openings(number) or not state.watched(number):
        return ()
    round_, sharers = state.rounds[number - 1], hands_free.sharers(state.rounds[number - 1])
    if cushion[0] and len(sharers) > 1 and state.setup.names.index(cushion[0]) in sharers:
        return ()
    stories = inside.followed(state)
    chances = stories.expected(number, list(round_.before).index(cushion))
    # Stories that have lost the box must not talk the camera out of a count.
    if not chances or not all(map(stories.foresaw, range(max(0, number - 2), number))):
        return ()
    most = max(chances.values())
    costs = ((gems, round(math.log(most / chance), 1)) for gems, chance in chances.items())
    return tuple((gems.minus(round_.before[cushion]), cost) for gems, cost in costs if cost < UNFORESEEN)


def _allowance(state: State, number: int, cushion: Cushion, red: Sequence[Change]) -> Allowance:
    """`red` is what has happened to the red cushion. Round 0 is the set-up."""
    if not number:
        return Allowance(cost=_TAKES, supply=SUPPLY)
    round_, (name, colour) = state.rounds[number - 1], cushion
    known = all(round_.known(seat) for seat in state.seats)
    if name is None:
        shared = not known or bool(hands_free.sharers(round_))
        stays = _NOT_SHARED * bool(round_.playing(Role.DETECTIVE))
        return Allowance(cost=0 if shared else FOUL, short=stays, supply=_supply(state, number, cushion))
    seat = state.setup.names.index(name)
    role, called = round_.known(seat), any(foul.seat == seat and not foul.ruling for foul in round_.fouls)
    if colour == "white":
        if role is None:
            return Allowance(hands_free.most_fakes(state, round_, Role.GEMMOLOGIST), _UNREAD, FOUL)
        if role not in LEAVE_FAKES:
            return Allowance(called=called)
        short = _FORGETS if role is Role.GEMMOLOGIST else _DROPS
        most = hands_free.most_fakes(state, round_, role)
        return Allowance(most, 0, FOUL, 1, short, one_by_one=most > 1, called=called)
    alarm = _ALARM_PAYS if hands_free.may_have_an_alarm(state, seat, number) else _TAKES
    own = Allowance(beyond=alarm, called=called, supply=_supply(state, number, cushion))
    if role is None or role in THIEVES:
        return own._replace(most=_ANY, cost=_FINDS if role else _UNREAD, one_by_one=role is None)
    if role is Role.SMUGGLER and not known:
        return own._replace(most=_ANY, cost=_UNREAD, one_by_one=True)
    if seat not in (sharers := hands_free.sharers(round_)):
        return own._replace(one_by_one=role is Role.SMUGGLER)
    steps = [change.gems.total for change in red if change.round == number]
    lost, most = _surely_lost(steps), -sum(min(0, step) for step in steps)
    # A Smuggler who dropped gems has no share, and two roles share at different times.
    even = known and (len(sharers) == 1 or all(round_.known(each) is Role.DETECTIVE for each in sharers))
    least, most = (lost // len(sharers), math.ceil(most / len(sharers))) if even else (0, most)
    return own._replace(most=most, beyond=_SHARED_UNSEEN, least=least, short=_NOT_SHARED, one_by_one=True)


def _surely_lost(steps: Sequence[int]) -> int:
    """A count that wavered must not seem to be gems that came and left."""
    kept: list[int] = []
    for step in filter(None, steps):
        kept = kept[:-1] if kept and kept[-1] == -step and step >= -1 else [*kept, step]
    levels = list(accumulate(kept, initial=0))
    return max(peak - level for peak, level in zip(accumulate(levels, max), levels, strict=True))


def _supply(state: State, number: int, cushion: Cushion) -> Gems:
    """All that has been put into the box, less what other players had got as the round began."""
    round_, after = state.rounds[number - 1], state.cushions_after(number)
    gone = [round_.before[name, "black"] for name in state.setup.names if name != cushion[0]]
    gone += [after[name, "white"].minus(state.setup.fakes) for name in state.setup.names]
    return reduce(Gems.minus, gone, SUPPLY)


def _may_act_unseen(state: State, number: int, cushion: Cushion) -> bool:
    """Whether it may have changed before the round's first card was seen, by a Smuggler whose own was not."""
    round_ = state.rounds[number - 1]
    seats = state.seats if cushion[0] is None else [state.setup.names.index(cushion[0])] * (cushion[1] == "white")
    return number > 1 and any(round_.known(seat) in (Role.SMUGGLER, None) for seat in seats)


def may_still_change(state: State, number: int, cushion: Cushion, story: Story) -> bool:
    allowance, moved = _allowance(state, number, cushion, ()), story.gems != story.before[-1]
    if cushion[1] == "white":
        return allowance.most > 0 and not moved
    return allowance.one_by_one or allowance.beyond <= _ALARM_PAYS or (allowance.most > 0 and not moved)
