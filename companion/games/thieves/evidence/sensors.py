"""The one place where what the camera and the dock see becomes lines or a question."""

import math
from collections.abc import Sequence

from companion.core.fields import Line
from companion.core.messages import Words
from companion.games.thieves.actions import CushionsPlaced, NoSight, Observation
from companion.games.thieves.evidence.cards import reaching
from companion.games.thieves.evidence.decoder import NOTE, Decoder
from companion.games.thieves.rules.state import State
from companion.games.thieves.views.view import SensorView
from companion.records.timeline import Timeline
from vision.track.sight import Sight

_AT_THE_BOX_FOR = 12.0  # seconds after a player's arm has left it
_NOTE_EVERY = 2.0  # seconds


class Sensors:
    """The match gives it every observation, and writes what `next` gives."""

    def __init__(self, timeline: Timeline[State]) -> None:
        self.unsaved: Words = ""  # why the disk has refused the lines
        self.decoder = Decoder(timeline) if timeline.state.setup.hands_free else None
        self._watching: bool | None = None if timeline.state.setup.camera else False
        self._reached: tuple[int, float] | None = None  # a seat, and when it last reached for the box
        self._noted = -math.inf

    def observe(self, observation: Observation, timeline: Timeline[State]) -> None:
        if self.decoder is None:
            return
        if isinstance(observation, CushionsPlaced):
            self.decoder.cards.forget_places()
            self._watching, self._reached = None if observation.places else False, None
        elif isinstance(observation, Sight | NoSight):
            sight = observation if isinstance(observation, Sight) else Sight(observation.time, blind=True)
            self._watching = not sight.blind
            if (seat := reaching(sight)) is not None:
                self._reached = seat, sight.time
            stale = self._reached and sight.time - self._reached[1] > _AT_THE_BOX_FOR
            self._reached = None if stale or sight.blind or not timeline.state.open_round else self._reached
            self.decoder.see(sight, timeline)
        else:
            self.decoder.hear(observation, timeline)

    def notes(self, timeline: Timeline[State]) -> Line:
        """What is to be kept with the record now, so that a resumed game has the same doubts."""
        if not self.decoder or timeline.state.over or self.decoder.sight.time - self._noted < _NOTE_EVERY:
            return {}
        self._noted, note = self.decoder.sight.time, self.decoder.note()
        return {} if note == timeline.notes.get(NOTE, []) else {NOTE: note}

    def next(self, timeline: Timeline[State]) -> tuple[Line, ...]:
        return self.decoder.lines(timeline) if self.decoder else ()

    def at_the_box(self, state: State) -> int | None:
        return self._reached[0] if self._reached and not state.over else None

    def view(self, state: State, guessed: Sequence[str]) -> SensorView:
        """`guessed` are the players whose cards nobody has made out. The first is asked, unless a cushion is."""
        if self.decoder is None:
            return SensorView()
        number, cards, now = len(state.rounds), self.decoder.cards, state.open_round
        watching = self._watching and not state.over
        others = self.decoder.runners_up(state) if watching else {}
        doubts = self.decoder.check(state)
        felt = len(state.openings(number))
        hands = {seat: state.players[seat].hand for seat in state.seats if now and now.known(seat)}
        return SensorView(
            waiting=len(self.decoder.dock.waiting),
            watching=self._watching,
            turns=(felt, felt + state.turns_left()) if felt and (state.revealed or not number) else None,
            by_dock=not state.watched(number),
            unseen=self.decoder.unseen(state) if watching else frozenset(),
            unsure=frozenset(cushion for cushion, (_gems, unsure) in others.items() if unsure),
            other_counts={cushion: gems for cushion, (gems, _unsure) in others.items()},
            other_cards={
                state.name(seat): cards.ranked(number, seat, hand)[0]
                for seat, hand in hands.items()
                if hand and cards.card(number, seat)
            },
            doubts=doubts,
            unknown_card=cards.unknown(number, state.setup.names.index(guessed[0])) if guessed and not doubts else None,
            unsaved=self.unsaved,
        )
