"""Short ways to write games by hand. Ada, Bo and Cy play unless a test names others."""

import contextlib
import errno
from unittest import mock

from companion.games.thieves.actions import Answer
from companion.games.thieves.match import ThievesMatch
from companion.games.thieves.rules import lines, simulate
from companion.games.thieves.rules.box import Position, Side, drawer_at
from companion.games.thieves.rules.game import RULES
from companion.match.seats import TABLE
from companion.records import reader
from tests.match.helpers import at_once, submit

NAMES = ("Ada", "Bo", "Cy", "Dara", "Eli", "Fay", "Gil", "Hana")
FLIP = {"do": "flip", "axis": "north-south"}
TWIST = {"do": "twist", "levels": 1, "turn": "cw"}
TURN_BOX = {"do": "turn_box", "turn": "cw"}


def header(players=3, **options):
    return {"format": 1, "game": "master-thieves", "players": list(NAMES[:players]), "options": options}


def play(state, *played):
    for line in played:
        state = RULES.apply(state, line)
    return state


def at(where):
    """A position such as "2e": level 2, east."""
    return Position(int(where[0]), next(side for side in Side if side[0] == where[1]))


def drawer(state, where):
    return drawer_at(state.box, at(where))


def opens(player, where=None, do="open", **said):
    return {"do": do, "player": player, **(at(where).written() if where else {}), **said}


def stocks(player, where=None, **said):
    return opens(player, where, "stock", **said)


def places(player, alarm=False, **fakes):
    return {"do": "place", "player": player, "fakes": fakes or {"diamond": 1}, "alarm": alarm}


def picks(player, gem="diamond"):
    return {"do": "pick", "player": player, "gem": gem}


def does(do, player, **said):
    return {"do": do, "player": player, **said}


def smugglers(**cards):
    return {"do": "smugglers", "cards": cards}


def reveal(**cards):
    """Each card is a role, or a role and its initiative."""
    return {"do": "reveal", "cards": {name: [c, None] if isinstance(c, str) else list(c) for name, c in cards.items()}}


def cards(**revealed):
    """A round without Smugglers."""
    return smugglers(), reveal(**revealed)


# Four diamonds each in the upper compartments of 1e, 2e and 3s. After FLIP they are in the lower ones of 3w, 2w and 1s.
SET_UP = (stocks("Ada", "1e"), stocks("Bo", "2e"), stocks("Cy", "3s"))


def stocked(**options):
    return play(RULES.start(header(**options)), *SET_UP)


def untracked():
    return play(RULES.start(header(box="untracked")), *(stocks(name) for name in NAMES[:3]))


def whole_game(seed, players=None, numbers=False):
    first = lines.header(NAMES[: players or 2 + seed % 7])
    return first, list(simulate.random_game(first, seed, numbers=numbers))


class Playing:
    """A match with no front end, played from the table's seat."""

    def __init__(self, first, *lines, runner=at_once):
        self.runner = runner
        self.match = ThievesMatch.start(first, runner)
        self.do(*(line | {"anything_fell": False} if line in SET_UP else line for line in lines))

    def do(self, *moves):
        for move in moves:
            submit(self.match, TABLE, move)
        return self

    def go_on(self):
        """Ends the latest turn, with no other opening that would be evidence."""
        return self.do(does("skip", self.view.actor) if self.view.actor else smugglers())

    def hear(self, *observations):
        for observation in observations:
            self.match.observe(observation)
        return self

    def answer(self, key):
        return self.do(Answer(key))

    def reopen(self):
        self.match.close()
        self.match = ThievesMatch.resume(self.match.path, self.runner)
        return self

    @property
    def view(self):
        return self.match.view(TABLE).game

    @property
    def asked(self):
        return self.view.question and str(self.view.question.text)

    @property
    def notice(self):
        return str(self.view.notice)

    @property
    def story(self):
        return " ".join(map(str, self.view.happened))

    @property
    def stored(self):
        return reader.read(self.match.path).replay()

    @property
    def state(self):
        return self.stored.state

    @property
    def played(self):
        return self.stored.played()


@contextlib.contextmanager
def full_disk():
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        yield
