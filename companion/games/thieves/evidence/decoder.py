"""Keeps a hands-free game's record as the likeliest stories have it. It does no I/O, so a script can test it.

The cards are decoded first. Given those, each cushion has stories of its own: the white ones, then the red one, then
the black ones, which share what left the red.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Annotated

from companion.core import forms
from companion.core.errors import Malformed
from companion.core.fields import Line
from companion.devices.dock.events import Event
from companion.games.thieves.evidence import dock, fouls
from companion.games.thieves.evidence.cards import CardStories, all_should_show, reaching
from companion.games.thieves.evidence.cushions import SURE, Cause, CushionStories, Period, Story
from companion.games.thieves.evidence.fouls import FoulCheck
from companion.games.thieves.rules import hands_free, rounds
from companion.games.thieves.rules.cards import LEAVE_FAKES, ROLES
from companion.games.thieves.rules.gems import NO_GEMS, OWNED, RED, Cushion, Gems
from companion.games.thieves.rules.lines import card_line, cushions_line, foul_line
from companion.games.thieves.rules.moves import Offence, Ruling
from companion.games.thieves.rules.state import Foul, State
from companion.games.thieves.rules.stories import AGREED, Beam
from companion.games.thieves.views.view import CushionInDoubt
from companion.records.timeline import Checkpoint, Timeline, amendment
from vision.track.sight import Sight

NOTE = "stories"  # the record's, from which a resumed game takes its doubts
_OF_A_ROUND = ("begin", "card", "next", "foul", "ruling", "lower")

# Chances.
_RULED_OUT = 0.1  # the record's count gives way to the likeliest, agreed or not
_MAY_BE_OVER, _OVER_AT_THE_END = 0.3, 0.05  # worth a question; and believed, once a film has ended
_WORTH_KEEPING = 0.02

# Seconds.
_SECOND_THOUGHTS = 2.0  # for which players may put a slip right before it is called
_LATE_CALLS = 40.0  # into the next round
_OUT_OF_VIEW = 4.0
_UNKNOWN, _MISSING = 3.0, 9.0  # after the others' cards, before the table is asked for one
_LAST_LOOK = 12.0  # for which the podium waits for a cushion that is in doubt
_QUIET = 30.0  # after which a last round is over, though a card still lies there
_COMES_BACK = 30.0  # after the end, for which fakes that return take it back
_OFFERED = 3  # counts of a cushion in doubt


@dataclass
class _StoredStory:
    cushion: int
    counts: tuple[list[int], list[int], list[int]]  # now, as the round began, and the offset
    cause: Cause
    chance: Annotated[float, forms.between(0.001, 1.0)]


class Decoder:
    """Give it each sight, and write what `lines` returns. Whatever else reaches the record is the players' word."""

    def __init__(self, timeline: Timeline[State]) -> None:
        self.sight = Sight(-math.inf)
        self.cards = CardStories(timeline.state)
        self.dock = dock.DockEvidence()
        self.ending = False  # the players say that the game is over
        self._now, self._expected = timeline.now, timeline.state
        self._cushions = _started(timeline.state, timeline.notes.get(NOTE))
        self._unwatched = {len(timeline.state.rounds)} - {0}  # rounds of which some was missed
        self._watched = self._stirred = self._ended = -math.inf
        self._undone: list[tuple[int, Line]] = []  # with their rounds
        self._suspected: dict[tuple[int, Foul], float] = {}
        self._due = -math.inf  # when the lines have to be worked out again, if there is no news
        self._lines: tuple[Line, ...] = ()
        self._periods: dict[Cushion, tuple[object, Sequence[Period]]] = {}  # with what they were made from

    # Evidence.

    def see(self, sight: Sight, timeline: Timeline[State]) -> None:
        self._catch_up(timeline)
        state, self.sight = timeline.state, sight
        if sight.blind or (state.over and sight.time - self._ended > _COMES_BACK):
            return
        if sight.time - self._watched > _OUT_OF_VIEW and self._watched > -math.inf:
            self._unwatched.add(len(state.rounds))
        self._watched, news = sight.time, self.cards.see(sight, state)
        for (seat, colour), count in sight.cushions.items():
            if seat is None or seat in state.seats:
                news |= self._cushions[None if seat is None else state.name(seat), colour].see(count)
        if reaching(sight) is not None:
            self._stirred = sight.time
        if (seat := reaching(sight, faint=True)) is not None:
            self.dock.reached(seat, sight.time)
        self._due = -math.inf if news else self._due

    def hear(self, event: Event, timeline: Timeline[State], time: float | None = None) -> None:
        """`time` is by the dock's clock, which may be some seconds off. With none it is now."""
        self._catch_up(timeline)
        self.dock.hear(event, self.sight.time if time is None else time, timeline.state)
        self._due = min(self._due, self.sight.time)

    def _catch_up(self, timeline: Timeline[State]) -> None:
        if timeline.now is self._now:
            return
        before, state, time, last = self._now.state, timeline.state, self.sight.time, timeline.last or {}
        self._now, self._due, mine = timeline.now, -math.inf, state == self._expected and bool(self._lines)
        if state.over != before.over:
            self.ending, self._ended = False, time if mine and not self.ending else -math.inf
        for line in self._lines if mine else ():
            self.dock.written(line)
        if mine and (state.watched(len(state.rounds)) or last.get("do") not in ("next", "seen")):
            return  # but what is worked out from the box alone is like a tap
        if last.get("do") == "undo" and timeline.undone:
            self._undone += [(len(state.rounds), line) for line in timeline.undone.lines]
        if before.over > state.over:
            self._undone.append((len(state.rounds), {"do": "end"}))
        old, new = ([(each.cards, each.guessed, each.cleared) for each in one.rounds] for one in (before, state))
        if old != new:
            self.cards.restart(state, time)
        past = before.rounds[:-1]
        if len(state.rounds) < self._cushions[RED].first or past != state.rounds[: len(past)]:
            self._cushions = _started(state, None)
        for cushion, gems in state.cushions.items():
            named = last.get("players", {}).get(cushion[0], ()) if cushion[0] else last
            if gems != before.cushions[cushion] or (last.get("do") == "correct" and cushion[1] in named):
                self._cushions[cushion].tap(gems, time)

    def _weigh(self, state: State) -> None:
        cards, last = self.cards, len(state.rounds)
        began = [min(cards.began(number), self.sight.time) for number in range(last + 1)]
        for cushion in sorted(self._cushions, key=lambda cushion: ("white", "red", "black").index(cushion[1])):
            own, red = self._cushions[cushion], self._cushions[RED].best.changes if cushion[1] == "black" else ()
            given = state, began, dict(cards.cleared), own.first, red
            if self._periods.get(cushion, (None, ()))[0] != given:
                numbers = range(own.first, last + 1)
                periods = [fouls.period(state, n, cushion, red, began, cards.cleared) for n in numbers]
                self._periods[cushion] = given, periods
            own.weigh(self._periods[cushion][1])

    # The record.

    def lines(self, timeline: Timeline[State]) -> tuple[Line, ...]:
        """The next step to write. Ask again once it is written, until there is none."""
        self._catch_up(timeline)
        if self.sight.time >= self._due:
            news = self._due == -math.inf or bool(self._lines)
            if news:
                self._weigh(timeline.state)
            self._due, self._lines = self.sight.time + 1, self._step(timeline, news)
            self._expected = reduce(Timeline.then, self._lines, timeline).state
        return self._lines

    def ask_to_end(self, ending: bool = True) -> None:
        self.ending, self._due = ending, -math.inf
        if not ending:
            self._undone.append((len(self._now.state.rounds), {"do": "end"}))

    def last_felt(self, timeline: Timeline[State]) -> tuple[Line, ...]:
        """Like `lines`, for what the dock has felt, once no more will be seen."""
        self._catch_up(timeline)
        self._lines = () if timeline.state.over else self._felt(timeline, at_once=True)
        self._expected = reduce(Timeline.then, self._lines, timeline).state
        return self._lines

    def finish(self, timeline: Timeline[State]) -> tuple[Line, ...]:
        """The best guess at a game of which no more will be seen, and about which nobody can be asked."""
        state, self.ending = timeline.state, True
        if state.over or not state.rounds:
            return ()
        counts = {cushion: own.best.gems for cushion, own in self._cushions.items()}
        chance, white = self._likeliest_out(state)
        counts |= {white: NO_GEMS} if chance > _OVER_AT_THE_END else {}
        changed = {cushion: gems for cushion, gems in counts.items() if gems != state.cushions[cushion]}
        lines = [*self._calls(timeline, True), *[cushions_line("seen", changed)] * bool(changed)]
        return (*lines, *[{"do": "end"}] * (chance > _OVER_AT_THE_END))

    def _step(self, timeline: Timeline[State], news: bool) -> tuple[Line, ...]:
        state = timeline.state
        if state.over:
            back = self.sight.time - self._ended < _COMES_BACK and self._has_fakes_back(state)
            return (amendment(timeline.now.count - 1, drop=1),) if back and timeline.now.line["do"] == "end" else ()
        if news and (amended := self._amendment(timeline.now)):
            return (amended,)
        if felt := self._felt(timeline):
            return felt
        number = len(state.rounds)
        begins = self.cards.has(number + 1) >= AGREED and number < rounds.MOST_ROUNDS
        cleared = number in self.cards.cleared
        since_cleared = self.sight.time - self.cards.cleared.get(number, math.inf)
        finished = begins or self.ending or since_cleared > _SECOND_THOUGHTS
        # With no camera to see the cards go, a round is over with its last turn.
        blind = not state.watched(number) and self._is_blind and (timeline.last or {}).get("do") != "undo"
        cleared |= blind and state.revealed and state.turns_left() <= 0 and not state.rounds[-1].guessed
        cleared |= blind and self.ending
        finished |= blind and cleared
        again = ["end"] * self.ending + ["next"] * blind  # these may be written although they were undone
        vetoed = [line for at, line in self._undone if at == number and line["do"] not in again]
        for lines in (
            self._cards(state, at_once=cleared),
            self._counts(state) if news else (),
            self._calls(timeline, finished),
            self._order(state) if state.open_round and (cleared or begins) else (),
            [{"do": "begin"}] * begins,
            [{"do": "next"}] * (cleared and state.open_round is not None),
            dock.counts(state) if blind else (),
            [{"do": "end"}] * (self._is_over(state) and not self.doubts(state)),
        ):
            wanted = (line for line in lines if line not in vetoed or _is_a_reading(line))
            if line := next(wanted, None):
                first = self._cards(timeline.then(line).state, at_once=False) if line["do"] == "begin" else iter(())
                return line, *filter(None, [next(first, None)])
        return ()

    @property
    def _is_blind(self) -> bool:
        return self.sight.time - self._watched > _OUT_OF_VIEW or self._watched == -math.inf

    def _felt(self, timeline: Timeline[State], at_once: bool = False) -> tuple[Line, ...]:
        state, number, cards = timeline.state, len(timeline.state.rounds), self.cards
        time = math.inf if at_once or self._is_over(state) else self.sight.time
        next_round = cards.began(number + 1) if cards.has(number + 1) > _RULED_OUT else math.inf
        line = self.dock.line(state, time, not self._is_blind, cards.cleared.get(number, math.inf), next_round)
        return (line,) if line else ()

    def _amendment(self, now: Checkpoint[State]) -> Line | None:
        """Of the earliest round about which the stories have changed their minds."""
        state, last = now.state, len(now.state.rounds)
        if last and self.cards.has(last) < _RULED_OUT:
            chain = (one for one in now.chain() if len(one.state.rounds) == last and one.line["do"] in _OF_A_ROUND)
            return {"do": "amend", "edits": [{"at": one.count - 1, "drop": 1} for one in chain]}
        counted = {} if self._is_blind else self._cushions  # taps alone are in their rounds already
        for number in range(max(0, last - len(ROLES)), last + 1):
            lines = [] if number == last and state.open_round else list(self._cards_of(state, number))
            counts = {}
            for cushion, own in counted.items() if number < last and state.watched(number) else ():
                recorded = state.rounds[number].before[cushion]
                if own.best.at_end_of(number) != recorded and (gems := _instead(own, number, recorded)) is not None:
                    counts[cushion] = gems
            if counts:
                end = _end_of(now, number, while_open=False)
                return amendment(end.count, [cushions_line("seen", counts)]) if end else None
            if lines and (end := _end_of(now, number, while_open=True)):
                return amendment(end.count, lines)
        return None

    def _counts(self, state: State) -> Iterator[Line]:
        for cushion, recorded in state.cushions.items():
            if (gems := _instead(self._cushions[cushion], len(state.rounds), recorded)) is not None:
                yield cushions_line("seen", {cushion: gems})

    # Cards.

    def _cards_of(self, state: State, number: int, due: bool = True) -> Iterator[Line]:
        """Once it is `due`, a card that was not read is the one that its player had left."""
        for seat in state.seats if number else ():
            known = state.rounds[number - 1].known(seat)
            role = self.cards.role(number, seat) or known
            role = hands_free.only_card_left(state, seat, number) if due and not role else role
            if role is not known:
                yield card_line(state.name(seat), role)

    def _cards(self, state: State, at_once: bool) -> Iterator[Line]:
        number, now = len(state.rounds), state.open_round
        if now is None:
            return
        yield from self._cards_of(state, number, due=False)
        revealed = self.cards.best[number - 1].revealed if number <= len(self.cards.best) else None
        waited = self.sight.time - max(revealed or math.inf, self.cards.opened)
        for seat in state.seats if all_should_show(state) else ():
            due = at_once or waited > (_MISSING if self.cards.unknown(number, seat) is None else _UNKNOWN)
            # With no picture, the cards are tapped, and only the last of a hand needs no tap.
            due = len(state.players[seat].hand) == 1 if self._is_blind else due
            if seat not in now.cards and due:
                hand = self.cards.ranked(number, seat, state.players[seat].hand[::-1] or ROLES)
                is_last = len(hand) == 1 and self.cards.card(number, seat) is None
                yield card_line(state.name(seat), hand[0]) | ({} if is_last else {"guess": True})

    def _order(self, state: State) -> Iterator[Line]:
        """Of two players in one role, whoever's cushion changed first has the lower number."""
        number = len(state.rounds)
        for role in ROLES if number not in self._unwatched else ():
            colour, turns = "white" if role in LEAVE_FAKES else "black", []
            for seat in (seat for seat in state.seats if state.rounds[-1].known(seat) is role):
                changes = self._cushions[state.name(seat), colour].best.changes
                own = [(change.after, change.by, seat) for change in changes if change.round == number]
                # An alarm may pay anybody at any time.
                if own and (colour == "white" or not hands_free.may_have_an_alarm(state, seat, number)):
                    turns.append(own[0])
            for _after, by, seat in turns:
                known, low = state.initiative.lower, rounds.card_of(state, seat)
                later = [other for after, _by, other in turns if after >= by and other != seat]
                # What goes against an earlier round was a turn out of order.
                pairs = {other: (low, rounds.card_of(state, other)) for other in later}
                if new := [state.name(other) for other, pair in pairs.items() if not {pair, pair[::-1]} & known]:
                    yield {"do": "lower", "player": state.name(seat), "than": new[:1]}

    # Fouls.

    def _calls(self, timeline: Timeline[State], finished: bool) -> Iterator[Line]:
        """A call that became sure only in the next round goes into the record, and is not announced."""
        state, number = timeline.state, len(timeline.state.rounds)
        if number:
            yield from self._calls_in(state, finished)
        recent = self.sight.time - self.cards.began(number) < _LATE_CALLS
        if number > 1 and recent and (earlier := _end_of(timeline.now, number - 1, while_open=False)):
            late = [line for line in self._calls_in(earlier.state, True) if line.get("kind") == Offence.FAKES]
            yield from (amendment(earlier.count, [line]) for line in late if line["do"] == "foul")

    def _calls_in(self, state: State, finished: bool) -> Iterator[Line]:
        number, time, called = len(state.rounds), self.sight.time, state.rounds[-1].fouls
        check = self._foul_check(state, finished)
        for foul in called:
            if foul.ruling is None and check.is_put_right(foul):
                yield foul_line(state.name(foul.seat), foul.offence, Ruling.PUT_RIGHT)
        # A ruby that was waved on is not brought up again in every round.
        left = {each[:2] for one in state.rounds for each in one.fouls if each.ruling is not Ruling.PUT_RIGHT}
        old = {each[:2] for each in called} | {each for each in left if each[1] is Offence.RUBY}
        # A suspicion outlives an arm that passes over the evidence.
        self._suspected = {
            (at, foul): since
            for (at, foul), since in self._suspected.items()
            if at != number or not check.is_put_right(foul)
        }
        for foul in check.fouls():
            waited = time - self._suspected.setdefault((number, foul), time)
            if foul[:2] not in old and (finished or waited >= _SECOND_THOUGHTS):
                yield foul_line(state.name(foul.seat), foul.offence)

    def _foul_check(self, state: State, finished: bool) -> FoulCheck:
        number, now, firm, rubies = len(state.rounds), state.cushions, set(), set()
        changes = [
            (cushion, change)
            for cushion, own in self._cushions.items()
            for change in own.best.changes
            if change.round == number
        ]
        # A gem that is being carried is on no cushion, so they must all have been seen after the latest change.
        latest = max((change.by for _cushion, change in changes), default=-math.inf)
        for cushion, own in self._cushions.items() if number not in self._unwatched else ():
            count, recorded = own.count, (state.rounds[-1].before[cushion], now[cushion])
            chance = own.chances(lambda story: (story.at_end_of(number - 1), story.at_end_of(number)))[recorded]
            whole = own.best.cause is not Cause.IN_HAND or number < len(own.best.before) - 1
            if count and count.last_seen >= latest and whole and chance >= SURE and number not in own.tapped:
                firm.add(cushion)
            ruby = count and Gems(*count.value).ruby and count.confidence >= SURE * AGREED
            if ruby and cushion[0] and cushion[1] == "white":
                rubies.add(state.setup.names.index(cushion[0]))
        return FoulCheck(state, firm, sorted(changes, key=lambda each: each[1].by), rubies, finished)

    # The end.

    def _has_fakes_back(self, state: State) -> bool:
        """Whether a white cushion is now thought to hold more than was scored."""
        whites = ((self._cushions[state.name(seat), "white"], state.players[seat].white) for seat in state.seats)
        return any(
            sum(chance for gems, chance in own.counts() if gems.total <= scored.total) < _MAY_BE_OVER
            for own, scored in whites
        )

    def _likeliest_out(self, state: State) -> tuple[float, Cushion]:
        whites = [(state.name(seat), "white") for seat in state.seats]
        return max((self._cushions[white].chances(lambda story: story.gems)[NO_GEMS], white) for white in whites)

    def _waited(self, state: State) -> float:
        """Since the latest round ended, or below zero."""
        number, time = len(state.rounds), self.sight.time
        if number in self.cards.cleared:
            return time - max(self.cards.cleared[number], self.cards.opened) - _SECOND_THOUGHTS
        return time - self._latest_move() - _QUIET if self.cards.mostly_cleared(self.sight, state) else -1

    def _latest_move(self) -> float:
        changes = (own.best.changes[-1].by for own in self._cushions.values() if own.best.changes)
        return max(self._stirred, *changes, *(each.revealed or each.began for each in self.cards.best[-1:]), -math.inf)

    def _is_over(self, state: State) -> bool:
        return self.ending or (rounds.somebody_is_out(state) and self._waited(state) >= 0)

    def check(self, state: State) -> tuple[CushionInDoubt, ...]:
        """The cushions that the table is asked about, before the podium."""
        if state.over or not state.rounds:
            return ()
        put_off = (len(state.rounds), {"do": "end"}) in self._undone
        if not state.watched(len(state.rounds)):
            return self.doubts(state) if self.ending or not put_off else ()
        due = not put_off and self._likeliest_out(state)[0] > _MAY_BE_OVER and self._waited(state) > _LAST_LOOK
        return self.doubts(state) if due or self.ending else ()

    def doubts(self, state: State) -> tuple[CushionInDoubt, ...]:
        """The cushions on which the stories differ, or which may have changed since they were last seen whole."""
        if not state.watched(len(state.rounds)):
            return dock.doubts(state, self.ending)
        found, number, moved = [], len(state.rounds), self._latest_move()
        for cushion, recorded in state.cushions.items():
            own, seat = self._cushions[cushion], cushion[0] and state.setup.names.index(cushion[0])
            best = own.best
            seen = best.lifted if best.cause is Cause.IN_HAND else own.count.last_seen if own.count else -math.inf
            since = moved if best.cause is Cause.IN_HAND else max(moved, self.sight.time - _LAST_LOOK)
            hidden = seen < since and own.vouched < moved and fouls.may_still_change(state, number, cushion, best)
            if seat in state.seats and (hidden or not own.is_sure_of(recorded)):
                counts = [recorded, *(gems for gems, _chance in own.counts() if gems != recorded)]
                found.append(CushionInDoubt(cushion, tuple(counts[:_OFFERED]), own.picture()))
        return tuple(found)

    # For the screen, and for a game that is resumed.

    def unseen(self, state: State) -> frozenset[Cushion]:
        """The cushions in play that have been out of view for a while, or never in it."""
        seen = {cushion: own.count.last_seen for cushion, own in self._cushions.items() if own.count}
        in_play = (RED, *((state.name(seat), colour) for seat in state.seats for colour in OWNED))
        return frozenset(each for each in in_play if self.sight.time - seen.get(each, -math.inf) > _OUT_OF_VIEW)

    def runners_up(self, state: State) -> dict[Cushion, tuple[Gems, bool]]:
        """The next likeliest count of each cushion that is unsure or has changed in this round, and if it is unsure."""
        found = {}
        for cushion, recorded in state.cushions.items():
            own, number = self._cushions[cushion], len(state.rounds)
            chances = own.chances(lambda story: story.gems)
            unsure, changed = chances[recorded] < SURE, recorded != own.best.before[-1] and number not in own.tapped
            others = [gems for gems, chance in own.counts() if gems != recorded and chance > _WORTH_KEEPING]
            if unsure or changed:
                found[cushion] = (*others, own.best.before[-1])[0], unsure
        return found

    def note(self) -> list[Line]:
        """What a record's lines leave out: the rival stories, and counts that are known to be off."""
        return [
            {
                "cushion": index,
                "counts": [list(story.gems), list(story.before[-1]), list(story.offset)],
                "cause": story.cause.value,
                "chance": float(f"{chance:.1g}"),
            }
            for index, own in enumerate(self._cushions.values())
            if own.beam[0][1] < 1 - _WORTH_KEEPING or own.best.offset
            for story, chance in own.beam
            if chance > _WORTH_KEEPING / 2
        ]


def _started(state: State, note: object) -> dict[Cushion, CushionStories]:
    stored: list[_StoredStory] = []
    with suppress(Malformed):  # then the record's counts are all that there is
        stored = forms.read(note or [], NOTE, list[_StoredStory])
    found = {}
    for index, (cushion, gems) in enumerate(state.cushions.items()):
        before = tuple(each.before[cushion] for each in (*state.rounds[:1], *state.rounds)) or (gems,)
        beam = Beam[Story]()
        for one in stored:
            if one.cushion == index and all(len(counts) == len(gems) for counts in one.counts):
                now, began, offset = (Gems(*counts) for counts in one.counts)
                beam.append((Story(now, (*before[:-1], began), offset, one.cause), one.chance))
        fits = any(story.gems == gems for story, _chance in beam)
        found[cushion] = CushionStories(cushion[1], beam if fits else [(Story(gems, before), 1.0)])
    return found


def _instead(own: CushionStories, number: int, recorded: Gems) -> Gems | None:
    """The count to write in place of the record's, for the end of that round."""
    chances = own.chances(lambda story: story.at_end_of(number))
    gems, chance = max(chances.items(), key=lambda each: each[1])
    return gems if gems != recorded and (chance >= AGREED or chances[recorded] < _RULED_OUT) else None


def _end_of(now: Checkpoint[State], number: int, while_open: bool) -> Checkpoint[State] | None:
    point: Checkpoint[State] | None = now
    while point and (len(point.state.rounds) > number or (while_open and not point.state.open_round)):
        point = point.before
    return point if point and len(point.state.rounds) == number else None


def _is_a_reading(line: Line) -> bool:
    """One of these that was undone is evidence, so it is written again only if the table has changed."""
    return line["do"] in ("seen", "begin") or (line["do"] == "card" and "guess" not in line)
