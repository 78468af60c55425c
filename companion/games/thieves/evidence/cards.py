"""The stories of the cards: which of those that lay face up were played, by whom, and in which round.

The others were in a hand, on a pile or never there.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.setup import MAX_PLAYERS
from companion.games.thieves.rules.state import State
from companion.games.thieves.rules.stories import AGREED, Stories
from vision.reading import Point
from vision.track.sight import BACK, SHARED, UNKNOWN, CushionId, Sight, TrackedCard

# Log odds that a card was played, by how it lies.
_CLEAR_OF_ALL = 0.5
_TURNED, _NOT_TURNED = 5.0, -3.0  # the second at a table that lays its cards face down first
_IN_ITS_PLACE, _ELSEWHERE = 3.0, -1.0  # against where its player's last ones lay
_HELD, _WAS_HELD, _OVER_A_CUSHION, _MOVED, _ONE_OF_SEVERAL = -5.0, -1.5, -4.0, -6.0, -2.5
_PILED = -6.0
_STAYED, _STAYED_LONG, _LEFT_SOON = 1.0, 2.0, -3.0
_UNTAUGHT = -4.0  # it is more often a back
_FOUND = 1.5  # it lay there as a game was resumed

# Costs of what a story makes of it.
_NEW_ROUND, _NOT_CLEARED, _TOO_SOON, _MISSED_ROUND = 0.5, 1.0, 4.0, 9.0
_MISSING, _COMPLETES = 1.5, -3.0  # each card that a round lacks, and its last one
_ALONE, _TOGETHER = 2.5, -1.5  # only a Smuggler shows a card alone
_LATE, _LATEST = 0.08, 6.0  # each second after the others, and at most
_LATE_SMUGGLER, _AFTER_CLEARING = 1.5, 4.0
_REPEATED, _SAME_CARD = 4.5, 4.0  # it was played before; it is the last round's, and was not turned
_REPLACED, _PUT_RIGHT = 6.5, -1.0
_NOT_THE_NEAREST = 6.0  # player, for each time that the distance is as great

# Seconds.
_LIES, _A_MOMENT, _A_WHILE = 0.5, 1.5, 4.0
_AT_ONCE, _SHORTEST_ROUND = 5.0, 6.0
# Card widths.
_SAME_PLACE, _BESIDE, _WITHIN_REACH = 0.7, 1.6, 5.0
# Sides of a cushion.
_ON_A_CUSHION = 0.8
_BEYOND_THE_CARDS, _MIDDLE = 1.9, 2.0  # from a player's home, and from the red cushion

_CLEARLY_NEARER = 0.75
_A_BACK, _WORTH_A_STORY = 0.8, 0.02  # likelihoods: of a back that is no sleeve, and of a rival reading
_WIDTH, _HABIT = 16, 3  # stories, and the rounds that show a table's habits


class Play(NamedTuple):
    role: Role | None  # None if it cannot be read
    card: int | None  # its number among those that were seen


class Round(NamedTuple):
    began: float
    plays: tuple[Play | None, ...] = (None,) * MAX_PLAYERS  # by seat
    revealed: float | None = None  # when the first card that is no Smuggler was shown
    closed: bool = False  # by the players


Story = tuple[Round, ...]


class Shown(NamedTuple):
    """A card that came to rest face up."""

    number: int
    time: float
    seats: tuple[tuple[int, float], ...]  # each with its cost
    roles: tuple[tuple[Role | None, float], ...]
    odds: float
    turned: bool
    cleared: float  # when the table last did that
    seated: tuple[int, ...]


@dataclass
class _Lying:
    card: TrackedCard  # as it was last seen in its place
    shown: Shown
    odds: float  # by where it lies
    held_until: float
    left: float | None = None


def homes(sight: Sight) -> dict[int, Point]:
    """By seat: between its cushions."""
    places: dict[int, list[Point]] = {}
    for (seat, _colour), cushion in sight.cushions.items():
        if seat is not None:
            places.setdefault(seat, []).append(cushion.position)
    return {seat: (fmean(x for x, _y in own), fmean(y for _x, y in own)) for seat, own in places.items()}


def reaching(sight: Sight, faint: bool = False) -> int | None:
    """The seat whose arm, alone, is at the box, which stands near the red cushion."""
    red, arms, at_the_box = sight.cushions.get(SHARED), sight.arms + sight.faint_arms * faint, set()
    if not red or not arms or len(seats := homes(sight)) <= 1:
        return None
    for entry, tip in ((arm.entry, arm.tip) for arm in arms):
        nearest, second = sorted(seats, key=lambda seat: math.dist(seats[seat], entry))[:2]
        plain = math.dist(seats[nearest], entry) < _CLEARLY_NEARER * math.dist(seats[second], entry)
        if math.dist(tip, seats[nearest]) > _BEYOND_THE_CARDS and math.dist(tip, red.position) < _MIDDLE:
            at_the_box.add(nearest if plain else None)
    return at_the_box.pop() if len(at_the_box) == 1 else None


def all_should_show(state: State) -> bool:
    """Whether the latest round is past its Smugglers."""
    return state.revealed or any(role is not Role.SMUGGLER for role in state.rounds[-1].cards.values())


class CardStories:
    def __init__(self, state: State) -> None:
        self.cleared: dict[int, float] = {}  # by round
        self._seen: list[_Lying] = []
        self._lying: dict[int, _Lying] = {}  # by the tracker's id
        self._places: dict[CushionId, Point] = {}
        self._known: set[int] = set()  # ids that have lain somewhere
        self._weighed: list[int] = []  # numbers
        self.opened = -math.inf  # the tracker's first sight
        self._stories = Stories[Story, Shown]([((), 1.0)], _branches, _key, _WIDTH)
        self.restart(state, -math.inf)

    def restart(self, state: State, time: float) -> None:
        """Takes the record's cards for true. Only a card that nobody has used, and that it lacks, is still weighed."""
        old, rounds = self.best, []
        for index, recorded in enumerate(state.rounds):
            was = old[index] if index < len(old) else Round(time)
            plays = tuple(
                Play(recorded.known(seat), play.card if play else None) if seat in recorded.cards else None
                for seat, play in enumerate(was.plays)
            )
            shown = any(role is not Role.SMUGGLER for role in recorded.cards.values())
            rounds.append(Round(was.began, plays, (was.revealed or time) if shown else None, recorded.cleared))
            if recorded.cleared:
                self.cleared.setdefault(index + 1, time)
        used = {play.card for each in old for play in each.plays if play}
        self._weighed = [
            one for one in self._weighed if one not in used and time - self._seen[one].shown.time < _A_WHILE
        ]
        self.cleared = {number: at for number, at in self.cleared.items() if number <= len(rounds)}
        self._stories = Stories([(tuple(rounds), 1.0)], _branches, _key, _WIDTH)

    def forget_places(self) -> None:
        """For a new tracker, whose ids and places are others."""
        for lying in self._lying.values():
            lying.left = lying.card.last_seen
        self._lying, self._known, self.opened = {}, set(), -math.inf

    # What the stories say. Rounds count from 1.

    @property
    def best(self) -> Story:
        return self._stories.best

    def has(self, number: int) -> float:
        """The chance that this round has begun. Stories that count the earlier ones otherwise may agree on it."""
        began = self.best[number - 1].began - _AT_ONCE if number <= len(self.best) else math.inf
        return self._stories.chances(
            lambda story: len(story) >= number or any(each.began > began for each in story[-1:])
        )[True]

    def began(self, number: int) -> float:
        return math.inf if number > len(self.best) else self.best[number - 1].began if number else -math.inf

    def role(self, number: int, seat: int) -> Role | None:
        """If they agree on one."""
        if (role := _role(self.best, number, seat)) is None:
            return None
        play = self.best[number - 1].plays[seat]

        def agrees(story: Story) -> bool:
            return _role(story, number, seat) is role or any(each.plays[seat] == play for each in story)

        return role if self._stories.chances(agrees)[True] >= AGREED else None

    def card(self, number: int, seat: int) -> TrackedCard | None:
        """The one that the likeliest story has."""
        lying = self._played(number, seat)
        return lying.card if lying else None

    def unknown(self, number: int, seat: int) -> int | None:
        """The tracker's id for that card, while it lies there, if the deck lacks its picture."""
        lying = self._played(number, seat)
        return lying.card.id if lying and lying.left is None and lying.card.value == UNKNOWN else None

    def ranked(self, number: int, seat: int, roles: Iterable[Role]) -> list[Role]:
        """Those roles, the likeliest first."""
        card, chances = self.card(number, seat), self._stories.chances(lambda story: _role(story, number, seat))
        return sorted(roles, key=lambda role: -chances[role] - (card.likelihoods.get(role, 0) if card else 0))

    def _played(self, number: int, seat: int) -> _Lying | None:
        play = self.best[number - 1].plays[seat] if 0 < number <= len(self.best) else None
        return self._seen[play.card] if play and play.card is not None else None

    # Evidence.

    def see(self, sight: Sight, state: State) -> bool:
        """Returns whether that is news."""
        self.opened = sight.time if self.opened == -math.inf else self.opened
        before, cards = [lying.shown for lying in self._lying.values()], {card.id: card for card in sight.cards}
        # A cushion that is found late changes the table's plane, and then everything seems to have moved.
        was, self._places = self._places, {id: one.position for id, one in sight.cushions.items()}
        remapped = 2 * sum(was.get(id, at) != at for id, at in self._places.items()) > len(self._places)
        for id, lying in list(self._lying.items()):
            card = cards.get(id)
            stayed = card and (remapped or _near(card, [lying.card.position]))
            if card and stayed and card.value != BACK and card.turned <= lying.card.turned:
                lying.card, lying.held_until = card, sight.time if card.held else lying.held_until
            else:
                self._lying.pop(id).left = sight.time
            lying.shown = lying.shown._replace(odds=_odds(lying, sight.time), roles=_roles(lying.card))
        for card in sight.cards:
            if card.id not in self._lying and card.value != BACK and card.visible and sight.time - card.since >= _LIES:
                self._add(card, sight, state)
        news = before != [lying.shown for lying in self._lying.values()]
        if news:
            self._stories.explain([self._seen[number].shown for number in self._weighed])
        if (number := len(state.rounds)) not in self.cleared and self._moved_on(sight, state) == 1:
            self.cleared[number], news = sight.time, True
        return news

    def _add(self, card: TrackedCard, sight: Sight, state: State) -> None:
        recent = range(max(1, len(self.best) + 1 - _HABIT), len(self.best) + 1)
        played = {seat: [one for number in recent if (one := self.card(number, seat))] for seat in state.seats}
        gaps = {
            seat: card.width
            + min(math.dist(card.position, at) for at in (home, *(one.position for one in played[seat])))
            for seat, home in homes(sight).items()
            if seat in played
        }
        near = sorted((gap, seat) for seat, gap in gaps.items() if gap < (1 + _WITHIN_REACH) * card.width)[:2]
        seats = tuple(
            (seat, round(_NOT_THE_NEAREST * (gap / near[0][0] - 1), 1)) for gap, seat in near if gap < 2 * near[0][0]
        )
        found = card.since <= self.opened + _A_MOMENT and not card.turned
        odds = _FOUND if found else self._by_place(card, sight, played, near[0][1]) if near else 0.0
        cleared = max(self.cleared.values(), default=-math.inf)
        shown = Shown(len(self._seen), card.since, seats, _roles(card), 0, card.turned, cleared, tuple(state.seats))
        lying = self._lying[card.id] = _Lying(card, shown, odds, sight.time if card.held else card.since)
        lying.shown = shown._replace(odds=_odds(lying, sight.time))
        self._seen.append(lying)
        self._known.add(card.id)
        if state.rounds or not found:  # such as the six that were laid out to be learnt
            self._weighed.append(shown.number)

    def _by_place(self, card: TrackedCard, sight: Sight, played: dict[int, list[TrackedCard]], seat: int) -> float:
        turned = [one.turned for own in played.values() for one in own]
        odds = _TURNED if card.turned else _NOT_TURNED if 2 * sum(turned) > len(turned) else _CLEAR_OF_ALL
        if played[seat]:
            odds += _IN_ITS_PLACE if _near(card, [one.position for one in played[seat]]) else _ELSEWHERE
        last = self._played(len(self.best), seat)
        if card.value == UNKNOWN and last and last.left is not None and abs(last.left - card.since) < _A_MOMENT:
            odds += _PILED  # it is the back of the one that has just been cleared away
        if any(math.dist(card.position, one.position) < _ON_A_CUSHION for one in sight.cushions.values()):
            odds += _OVER_A_CUSHION
        others = [
            one
            for one in sight.cards
            if one is not card and one.value != BACK and one.id not in self._known | {card.id}
            if abs(one.since - card.since) < _A_MOMENT and _near(card, [one.position], 2 * _BESIDE)
        ]
        return odds + (not card.turned) * (_MOVED * (card.id in self._known) + _ONE_OF_SEVERAL * bool(others))

    def mostly_cleared(self, sight: Sight, state: State) -> bool:
        """Some players leave their card until they lay the next."""
        return 2 * self._moved_on(sight, state) > 1

    def _moved_on(self, sight: Sight, state: State) -> float:
        """The share of the latest round's cards that have gone, or have the next one face down beside them."""
        number, now = len(state.rounds), state.open_round
        if not now or len(self.best) != number or sight.time - self.opened < _A_WHILE:
            return 0
        if not all_should_show(state):
            return 0  # a Smuggler has taken their card back, or tidied it away
        since = self.best[-1].revealed or self.best[-1].began
        backs = [one for one in sight.cards if one.value == BACK and one.confidence > _A_BACK and not one.held]
        backs = [one for one in backs if since + _A_WHILE < one.since < sight.time - _LIES]
        gone, stay, hidden = 0, 0, 0
        for seat in state.seats:
            if lying := self._played(number, seat):
                same = (one for one in self._lying.values() if one.card.value == lying.card.value)
                there = next((one for one in same if _near(one.card, [lying.card.position])), None)
                if there is None or _near(lying.card, [one.position for one in backs], _BESIDE):
                    gone += 1
                else:
                    stay, hidden = stay + 1, hidden + (sight.time - there.card.last_seen > _A_WHILE)
            else:
                gone += self.best[-1].began == -math.inf  # while the game was closed
        return 1 if gone > stay == hidden else gone / max(1, gone + stay)


def _near(card: TrackedCard, places: Iterable[Point], widths: float = _SAME_PLACE) -> bool:
    return any(math.dist(card.position, place) < widths * card.width for place in places)


def _roles(card: TrackedCard) -> tuple[tuple[Role | None, float], ...]:
    return tuple(
        (None if name == UNKNOWN else Role(name), round(math.log(card.confidence / chance), 1))
        for name, chance in card.likelihoods.items()
        if name == card.value or (name not in (BACK, UNKNOWN) and chance > _WORTH_A_STORY)
    )


def _odds(lying: _Lying, time: float) -> float:
    card, lay = lying.card, (time if lying.left is None else lying.left) - lying.held_until
    odds = lying.odds + _UNTAUGHT * (card.value == UNKNOWN)
    if card.held:
        return odds + _HELD
    odds += _WAS_HELD * (lying.held_until - lying.shown.time > _A_MOMENT and not card.turned)
    if lay <= _A_WHILE:
        return odds + _LEFT_SOON * (lying.left is not None)
    return odds + (_STAYED_LONG if lay > 3 * _A_WHILE else _STAYED)


def _role(story: Story, number: int, seat: int) -> Role | None:
    play = story[number - 1].plays[seat] if number <= len(story) else None
    return play.role if play else None


def _key(story: Story) -> object:
    """All that the cost of later cards depends on, but for the times."""
    hand = story[max(0, len(story) - 1) // len(ROLES) * len(ROLES) :]
    return len(story), tuple(tuple(play and (play.role, play.card is None) for play in each.plays) for each in hand)


def _repeats(story: Story, number: int, seat: int, role: Role | None) -> bool:
    first = (number - 1) // len(ROLES) * len(ROLES) + 1
    return role is not None and any(_role(story, earlier, seat) is role for earlier in range(first, number))


def _branches(story: Story, shown: Shown) -> Iterator[tuple[Story, float]]:
    yield story, 0.0
    for seat, far in shown.seats:
        for role, unlike in shown.roles:
            for longer, cost in (*_in_this_round(story, shown, seat, role), *_in_a_new_round(story, shown, seat, role)):
                yield longer, cost + far + unlike - shown.odds


def _with(story: Story, shown: Shown, seat: int, role: Role | None) -> Story:
    now = story[-1]
    plays = (*now.plays[:seat], Play(role, shown.number), *now.plays[seat + 1 :])
    revealed = shown.time if now.revealed is None and role is not Role.SMUGGLER else now.revealed
    return (*story[:-1], Round(now.began, plays, revealed))


def _in_this_round(story: Story, shown: Shown, seat: int, role: Role | None) -> Iterator[tuple[Story, float]]:
    if not story or story[-1].closed:
        return
    now, own = story[-1], story[-1].plays[seat]
    cost = _REPEATED * _repeats(story, len(story), seat, role) + _AFTER_CLEARING * (now.began < shown.cleared)
    if own and own.role is role:
        if own.card is None:  # it was tapped in, or the game was resumed
            yield _with(story, shown, seat, role), _COMPLETES
    elif own and own.role:
        if role:
            cost += _PUT_RIGHT if _repeats(story, len(story), seat, own.role) else _REPLACED
            yield _with(story, shown, seat, role), cost
    else:
        others = [other for other in shown.seated if other != seat and now.plays[other] is None]
        if role is Role.SMUGGLER and now.revealed is None:
            cost += _TOGETHER * (shown.time - now.began < _AT_ONCE)
        elif now.revealed is None:
            cost += _ALONE * bool(others)
        else:
            waited = shown.time - now.revealed if now.revealed > -math.inf else 0.0
            cost += _TOGETHER if waited < _AT_ONCE else min(_LATE * waited, _LATEST)
            cost += _LATE_SMUGGLER * (role is Role.SMUGGLER)
        yield _with(story, shown, seat, role), cost + _COMPLETES * (not others and not own)


def _in_a_new_round(story: Story, shown: Shown, seat: int, role: Role | None) -> Iterator[tuple[Story, float]]:
    cost = _NEW_ROUND + _ALONE * (role is not Role.SMUGGLER)
    if story:
        last = story[-1]
        cost += _MISSING * sum(last.plays[other] is None for other in shown.seated) * (not last.closed)
        cost += _NOT_CLEARED * (shown.cleared < last.began and not last.closed)
        cost += _TOO_SOON * (not last.closed and shown.time - (last.revealed or last.began) < _SHORTEST_ROUND)
        cost += _SAME_CARD * (not shown.turned and role is not None and _role(story, len(story), seat) is role)
    new = Round(shown.time)
    for longer, more in (((*story, new), 0.0), ((*story, new, new), _MISSED_ROUND)):
        yield _with(longer, shown, seat, role), cost + more + _REPEATED * _repeats(longer, len(longer), seat, role)
