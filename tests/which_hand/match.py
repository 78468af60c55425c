"""The game in progress. A move is a tuple of lines. A draft is a hand, and so is an observation."""

from dataclasses import dataclass
from functools import partial
from random import Random

from companion.core.errors import Illegal
from companion.core.messages import Words
from companion.match.match import Job, Match, Proposal
from companion.match.seats import CANCEL, TABLE, Choice, Exchange, Question, SetDraft
from tests.which_hand.game import HANDS, ROUNDS

HIDER, GUESSER = "hider", "guesser"
READY = {"do": "ready"}


def hide(hand):
    return {"do": "hide", "hand": hand}


def guess(hand):
    return {"do": "guess", "hand": hand}


def think(seed):
    return Random(seed).choice(HANDS)


@dataclass(frozen=True)
class View:
    ready: bool
    found: tuple[bool, ...]
    coin: str | None
    trouble: Words


class WhichHandMatch(Match):
    seats = (TABLE, HIDER, GUESSER)
    seat_names = {HIDER: "Hider", GUESSER: "Guesser"}  # noqa: RUF012
    _trouble = ""

    def _view(self, seat):
        state = self._record.state
        return View(state.ready, state.found, state.coin if seat == HIDER else None, self._trouble)

    def _exchange(self, seat, view, draft):
        if len(view.found) == ROUNDS:
            return Exchange(f"Found: {sum(view.found)}")
        if seat != (GUESSER if view.ready else HIDER):
            return Exchange("The guesser chooses" if view.ready else "The coin is being hidden")
        hands = tuple(Choice(hand, hand.title(), SetDraft(hand), selected=hand == draft) for hand in HANDS)
        if seat == GUESSER:
            answers = Choice(CANCEL, "Think again", SetDraft()), Choice("guess", "Open it", (guess(draft),), main=True)
            question = Question("Is that your last word?", (f"You point at the {draft} hand.",), answers)
            return Exchange("Which hand?", choices=hands, question=question if draft else None)
        return Exchange(
            "Hide the coin",
            f"It goes in your {draft} hand." if draft else "",
            ("The guesser has found it once already.",) if draft and any(view.found) else (),
            (*hands, Choice("hide", "Hide it", (hide(draft), READY) if draft else (READY,), main=True)),
        )

    def _move(self, seat, move):
        if any(seat != (GUESSER if line["do"] == "guess" else HIDER) for line in move):
            raise Illegal("That is not your move.")
        self._record.play(*move)
        self._trouble = ""

    def _observe(self, observation):
        if self._record.state.ready:
            self._record.play(guess(observation))

    def _events(self, seat, before, after):
        return ["found" if found else "missed" for found in after.found[len(before.found) :]]

    def _undo(self, seat):
        step = self._record.timeline.done
        if step is None or seat != HIDER:
            return None
        if step.lines[-1]["do"] == "guess":
            return Proposal("The guess", [{"do": "undo"}], (GUESSER,), "Take the guess back?")
        return Proposal("Your hiding", [{"do": "undo"}])

    def _redo(self, seat):
        return super()._redo(seat) if seat == HIDER else None

    def _job(self, seat):
        state = self._record.state
        if seat == GUESSER and state.computer_guesses and state.ready and not self._trouble:
            return Job(partial(think, self._dice.random()), self._observe, self._failed)
        return None

    def _failed(self, refusal):
        self._trouble = refusal.reason
