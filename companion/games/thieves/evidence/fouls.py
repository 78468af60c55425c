"""What the rules let happen to each cushion in a round, and which fouls the round shows.

Nobody is accused while a legal story fits what was seen.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise

from companion.games.thieves.evidence.cushions import FOUL, UNFORESEEN, Allowance, Change, Period, Story
from companion.games.thieves.rules import hands_free, inside
from companion.games.thieves.rules.cards import LEAVE_FAKES, ROLES, THIEVES, Role
from companion.games.thieves.rules.gems import NO_GEMS, RED, Cushion, Gem, Gems
from companion.games.thieves.rules.moves import DockOpening, DockTwist, Offence
from companion.games.thieves.rules.setup import SUPPLY
from companion.games.thieves.rules.state import Foul, Round, State

_ANY = 99
_TIDYING = 2.0  # seconds after the cards are cleared, in which a change is not yet late
_CARRIED = 4.0  # seconds from the red cushion to a black one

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


def _openings(round_: Round) -> list[DockOpening]:
    """A player who opens the same drawer again is still at the same turn."""
    found: list[DockOpening] = []
    for before, felt in pairwise((None, *round_.felt)):
        if isinstance(felt, DockOpening):
            again = isinstance(before, DockOpening) and (before.drawers, before.seat) == (felt.drawers, felt.seat)
            found += [] if again and felt.seat is not None else [felt]
    return found


@dataclass
class FoulCheck:
    """Of the latest round, from the record and what the camera adds to it."""

    _state: State
    _firm: Collection[Cushion]  # seen as the round began, and as the record has them now
    _seen: Sequence[tuple[Cushion, Change]]  # in order
    _rubies: Collection[int]  # the seats with one among their fakes
    _finished: bool

    def __post_init__(self) -> None:
        self._round, self._now = self._state.rounds[-1], self._state.cushions
        self._all_known = all(self._round.known(seat) for seat in self._state.seats)
        self._sharers = hands_free.sharers(self._round)
        self._openings = _openings(self._round)

    def fouls(self) -> Iterator[Foul]:
        seats = self._state.seats
        repeats = [seat for seat in seats if self._repeats(seat)]
        # When most of the table seems to, it is the app that has lost count of the rounds.
        if len(repeats) == 1 or 2 * len(repeats) <= len(seats):
            yield from (Foul(seat, Offence.CARD) for seat in repeats)
        yield from self._at_the_box()
        for seat in seats:
            if seat in self._rubies:
                yield Foul(seat, Offence.RUBY)
            if role := self._round.known(seat):
                offences = self._of_fakes(seat, role), self._of_gains(seat, role), self._of_a_drop(seat, role)
                yield from (Foul(seat, offence) for offence in offences if offence)

    def is_put_right(self, foul: Foul) -> bool:
        seat, role = foul.seat, self._round.known(foul.seat)
        match foul.offence:
            case Offence.CARD:
                return not self._repeats(seat)
            case Offence.RUBY:
                return self._is_firm(seat, "white") and seat not in self._rubies
            case Offence.FAKES:
                return role is None or self._fakes_put_in(seat) <= self._most_fakes(role)
            case Offence.FEW_FAKES:
                return self._fakes_put_in(seat) > 0 or (role is not None and not self._most_fakes(role))
            case Offence.AFTER_A_DROP:
                return self._fakes_put_in(seat) <= 0 and self._gain(seat).total <= 0
            case Offence.SECOND_DRAWER | Offence.DETECTIVE | Offence.ORDER | Offence.TWISTS:
                return False  # what is done is done
        own = self._changes((self._state.name(seat), "black"))
        gave_back = bool(own) and own[-1].gems.total < 0 and foul not in self.fouls()
        may_take = foul.offence is Offence.TAKING and role in THIEVES and not self._openings
        return self._gain(seat).total <= 0 or gave_back or may_take

    def _repeats(self, seat: int) -> bool:
        return self._round.known(seat) in hands_free.played(self._state, seat, len(self._state.rounds))

    def _is_firm(self, seat: int, colour: str) -> bool:
        return (self._state.name(seat), colour) in self._firm

    def _change(self, cushion: Cushion) -> Gems:
        return self._now[cushion].minus(self._round.before[cushion])

    def _changes(self, *cushions: Cushion) -> list[Change]:
        return [change for cushion, change in self._seen if cushion in cushions]

    def _gain(self, seat: int) -> Gems:
        return self._change((self._state.name(seat), "black"))

    # Fakes.

    def _fakes_put_in(self, seat: int) -> int:
        return -self._change((self._state.name(seat), "white")).total

    def _most_fakes(self, role: Role) -> int:
        return hands_free.most_fakes(self._state, self._round, role)

    def _of_fakes(self, seat: int, role: Role) -> Offence | None:
        put_in = self._fakes_put_in(seat)
        if not self._is_firm(seat, "white"):
            return None
        if put_in > self._most_fakes(role):
            return Offence.FAKES
        if put_in or not self._most_fakes(role) or not self._finished or not self._state.players[seat].white:
            return None
        return Offence.FEW_FAKES if role is Role.GEMMOLOGIST or self._nothing_fell(role) else None

    def _nothing_fell(self, role: Role) -> bool:
        if (falls := self._falls(role)) is not None:
            return not any(falls)
        all_firm = RED in self._firm and all(self._is_firm(seat, "black") for seat in self._state.seats)
        return self._all_known and all_firm and not self._has_gained()

    def _has_gained(self) -> bool:
        """What falls ends on the red cushion, with those who share that, or with the owner of an alarm."""
        thieves = [seat for seat in self._state.seats if self._round.known(seat) in THIEVES]
        others = (seat for seat in self._state.seats if seat not in thieves or self._alarm_may_pay(seat))
        return self._change(RED).total + sum(self._gain(seat).total for seat in others) > 0

    # The dock.

    def _actors(self) -> list[tuple[int, ...]] | None:
        """Who may have made each opening, if the dock felt just the round's turns."""
        turns, arms = self._round.turns, [each.seat for each in self._openings]
        if not self._all_known or len(arms) != len(turns) or any(each.is_gap for each in self._openings):
            return None
        if set(arms) == set(turns):
            return [(seat,) for seat in arms if seat is not None]
        return [tuple(self._round.playing(self._round.cards[seat])) for seat in turns]

    def _falls(self, role: Role | None = None, seat: int | None = None) -> list[bool] | None:
        """At the openings that may be one role's or one player's, or at all of them."""
        if not self._finished or (actors := self._actors()) is None:
            return None
        pairs = zip(actors, self._openings, strict=True)
        own = (one for who, one in pairs if role in (None, self._round.cards[who[0]]) and seat in (None, *who))
        return [bool(one.fell) for one in own]

    def _at_the_box(self) -> Iterator[Foul]:
        """An arm may be mistaken for a neighbour's, so each turn of the round must be known to be its player's."""
        turns, arms = self._round.turns, [each.seat for each in self._openings]
        if not self._all_known or None in arms or not set(turns) <= set(arms):
            return
        seats = [seat for seat in arms if seat is not None]
        for seat in dict.fromkeys(seats):
            if seat not in turns or seats.count(seat) > 1:
                yield Foul(seat, Offence.SECOND_DRAWER if seat in turns else Offence.DETECTIVE)
        ranks = {seat: ROLES.index(self._round.cards[seat]) for seat in seats if seat in turns}
        if len(seats) == len(turns):
            yield from [Foul(one, Offence.ORDER) for one, other in pairwise(seats) if ranks[one] > ranks[other]][:1]
        seat_, twists = None, 0
        for felt in self._round.felt:
            seat_, twists = (felt.seat, 0) if isinstance(felt, DockOpening) else (seat_, twists)
            twists += isinstance(felt, DockTwist)
            if twists > 1 and seat_ is not None:
                yield Foul(seat_, Offence.TWISTS)

    def _of_a_drop(self, seat: int, role: Role) -> Offence | None:
        """The dock cannot tell an alarm that falls alone from a gem, so gems must have been seen to arrive."""
        put_in = self._is_firm(seat, "white") and self._fakes_put_in(seat) > 0
        leaves = role in (Role.SMUGGLER, Role.JEWELLER) and put_in
        takes = role is Role.THIEF and self._is_firm(seat, "black") and self._gain(seat).total > 0
        if not (leaves or (takes and not self._alarm_may_pay(seat))) or not all(self._falls(seat=seat) or [False]):
            return None
        number, others = len(self._state.rounds), (other for other in self._state.seats if other != seat)
        no_alarm = not any(hands_free.may_have_an_alarm(self._state, other, number) for other in others)
        no_alarm &= not hands_free.may_have_an_alarm(self._state, seat, number - 1)
        only_fall = sum(self._falls() or ()) == 1 and not self._round.playing(Role.SMUGGLER) and RED in self._firm
        arrived = any(change.gems.total > 0 for change in self._changes(RED)) and self._has_gained()
        return Offence.AFTER_A_DROP if no_alarm or (only_fall and arrived) else None

    # Takings.

    def _alarm_may_pay(self, seat: int) -> bool:
        """It does when it falls in somebody else's turn."""
        falls = self._falls()
        if falls is not None and not any(falls):
            return False
        return hands_free.may_have_an_alarm(self._state, seat, len(self._state.rounds))

    def _of_gains(self, seat: int, role: Role) -> Offence | None:
        gain = self._gain(seat)
        if gain.total <= 0 or min(gain) < 0 or not self._all_known or not self._is_firm(seat, "black"):
            return None
        if seat in self._sharers:
            return Offence.SHARE if self._shared_unfairly(seat, role) else None
        if self._took_from_red(seat):
            return Offence.SHARE
        if self._alarm_may_pay(seat):
            return None
        if role in THIEVES:
            # An alarm that falls alone stops only the Master Thief, and the dock cannot tell it from a gem.
            return Offence.TAKING if role is Role.MASTER_THIEF and all(self._falls(role) or [False]) else None
        if RED not in self._firm:
            return None
        red_shrank = any(min(change.gems) < 0 for change in self._changes(RED))
        return Offence.SHARE if role is Role.SMUGGLER and red_shrank else Offence.TAKING

    def _took_from_red(self, seat: int) -> bool:
        """Whether gems left the red cushion just as this player got them, and did not reach those who may share."""
        if not all(self._is_firm(sharer, "black") for sharer in self._sharers):
            return False
        red, own = self._changes(RED), self._changes((self._state.name(seat), "black"))
        rightful = self._changes(*((self._state.name(sharer), "black") for sharer in self._sharers))
        for gem in Gem:
            for loss in (change for change in red if change.gems.of(gem) < 0):
                lost = -sum(min(0, change.gems.of(gem)) for change in red if change.by > loss.after)
                shared = sum(change.gems.of(gem) for change in rightful if change.by > loss.after)
                just_then = (one for one in own if one.by > loss.after and one.after < loss.by + _CARRIED)
                got = any(one.gems.of(gem) > 0 for one in just_then)
                if got and lost > shared and self._gain(seat).of(gem) > 0:
                    return True
        return False

    def _shared_unfairly(self, seat: int, role: Role) -> bool:
        if not self._finished or self._alarm_may_pay(seat):
            return False
        rivals = self._round.playing(role)
        if not all(self._is_firm(rival, colour) for rival in rivals for colour in ("black", "white")):
            return False
        if role is Role.SMUGGLER:
            # One who dropped gems put no fake in, and has no share.
            rivals = [rival for rival in rivals if self._fakes_put_in(rival) > 0]
            if seat not in rivals:
                return self._round.before[self._state.name(seat), "white"] != NO_GEMS
        return any(self._gain(seat).total > self._gain(rival).total + 1 for rival in rivals)
