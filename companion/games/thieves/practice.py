"""The practice round, in which every role is played and the box is no secret, and the sensors' samples."""

from collections.abc import Generator
from dataclasses import replace
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from companion.core.fields import Line
from companion.core.messages import Words, _
from companion.devices.dock import events
from companion.devices.dock.sensors import Beam, Magnet
from companion.games.thieves.actions import NoSight, Observation
from companion.games.thieves.exchange.offer import Offer
from companion.games.thieves.match import ThievesMatch
from companion.games.thieves.rules import choices, lines
from companion.games.thieves.rules.box import LEVELS, Box, Position, Side, drawer_at, with_drawer
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.setup import Depth
from companion.games.thieves.rules.state import Secret, State, Turn
from companion.games.thieves.views import public
from companion.games.thieves.views.view import Event, View
from companion.match.practice import NEXT, Script, Slide, dead_end
from companion.match.seats import TABLE, Update
from companion.records.timeline import Timeline

NAMES = ADA, BO, CY, DEE = "Ada", "Bo", "Cy", "Dee"
FAKES = Gems(diamond=2, sapphire=1)  # few enough for two rounds to end the game
# The box is cut from south to north. These drawers show, and a flip turns the picture upside down.
LEFT, RIGHT = ({level: Position(level, side) for level in LEVELS} for side in (Side.SOUTH, Side.NORTH))
SHOWN = (*LEFT.values(), *RIGHT.values())
_FLIP = {"do": "flip", "axis": "east-west"}
_TWIST = {"do": "twist", "levels": 1, "turn": "cw"}
_DROP = _("When gems fall, your turn is over.")
_OPEN, _FLIP_IT, _CHOOSE, _PLAY = _("Open the lit drawer"), _("Flip the box"), _("Tap a drawer"), _("Play the cards")


class Subject(Enum):
    REAL_GEMS = auto()
    FAKE_GEMS = auto()
    SHUT_BOX = auto()
    CUT_BOX = auto()
    CARDS = auto()


class Shot(NamedTuple):
    """The table after one line."""

    view: View
    box: Box
    events: tuple[Event, ...] = ()
    opened: Position | None = None
    right_out: bool = False  # as far as the secret compartment


class Illustration(NamedTuple):
    shots: tuple[Shot, ...]  # one after another; the last one stays
    subject: Subject
    player: str | None  # of whom the sentence speaks
    role: Role | None


class _Table:
    def __init__(self) -> None:
        self._timeline: Timeline[State] = Timeline.start(RULES, lines.header(NAMES, fakes=FAKES))
        for name, drawer in ((ADA, Position(3, Side.EAST)), (BO, RIGHT[2])):
            self._timeline = self._timeline.then({"do": "stock", "player": name, **drawer.written()}).then(_FLIP)
        self._last = Shot(public.view(self._timeline), self.box)
        self._shots: list[Shot] = []
        self._roles: dict[str, Role] = {}

    @property
    def state(self) -> State:
        return self._timeline.state

    @property
    def box(self) -> Box:
        assert self.state.box is not None
        return self.state.box

    @property
    def turn(self) -> Turn:
        assert self.state.turn is not None
        return self.state.turn

    def _shoot(self, shot: Shot) -> None:
        self._shots.append(shot)
        self._last = shot._replace(events=())

    def play(self, *played: Line, opened: Position | None = None, right_out: bool = False) -> None:
        for line in played:
            self._timeline = self._timeline.then(line)
        view = public.view(self._timeline)
        events = tuple(public.between(self._last.view, view))
        self._shoot(Shot(view, self.box, events, opened, right_out))

    def open(self, name: str, position: Position) -> None:
        """The line names what was found, as a table would, so that no view holds it back."""
        found = drawer_at(self.box, position).upper.gems or Gems()
        line = {"do": self.state.stage.value, "player": name, **position.written(), "found": found.written()}
        self.play(line, opened=position)

    def hold_back_the_diamonds(self, position: Position) -> None:
        """One line has the drop and the stocking, and the picture takes them one at a time."""
        shot, drawer = self._shots.pop(), drawer_at(self.box, position)
        unstocked = drawer._replace(upper=drawer.upper._replace(gems=self.turn.found))
        self._shoot(shot._replace(box=with_drawer(self.box, position, unstocked)))

    def catch_up(self) -> None:
        self._shoot(self._last._replace(box=self.box))

    def put_in(self, name: str, fakes: Gems, alarm: bool = False) -> None:
        line = {"do": "place", "player": name, "fakes": fakes.written(), "alarm": alarm}
        self.play(line, opened=self._last.opened)

    def cards(self, roles: dict[str, Role]) -> tuple[Line, Line]:
        """The Smugglers' line and the others'. Seat order stands in for the printed numbers."""
        self._roles, number = roles, {name: seat + 1 for seat, name in enumerate(NAMES)}
        smugglers = {name: number[name] for name, role in roles.items() if role is Role.SMUGGLER}
        others = {name: [str(role), number[name]] for name, role in roles.items() if name not in smugglers}
        return {"do": "smugglers", "cards": smugglers}, {"do": "reveal", "cards": others}

    def share(self) -> None:
        self.play(*choices.best_picks(self.state))

    def illustration(self, player: str | None = None, subject: Subject = Subject.CUT_BOX) -> Illustration:
        shots, self._shots = self._shots or [self._last], []
        marked = (shot._replace(view=replace(shot.view, actor=player)) for shot in shots)
        return Illustration(tuple(marked), subject, player, self._roles.get(player or ""))

    def show(self, sentence: Words, subject: Subject, act: Words = NEXT) -> Slide[Illustration]:
        return Slide(sentence, self.illustration(subject=subject), act)

    def say(self, sentence: Words, player: str | None, act: Words = NEXT, *targets: Position) -> Slide[Illustration]:
        return Slide(sentence, self.illustration(player), act, targets)

    def call(self, sentence: Words, player: str, act: Words, *targets: Position) -> Slide[Illustration]:
        """It is somebody else's turn, so the drawer is shut."""
        if self._last.opened:
            self._shoot(self._last._replace(opened=None))
        return self.say(sentence, player, act, *targets)

    def choose(self, sentence: Words, player: str, best: Position) -> Generator[Slide[Illustration], Any, Position]:
        chosen: Position = yield self.call(sentence, player, _CHOOSE, *dict.fromkeys((best, *SHOWN)))
        self.open(player, chosen)
        return chosen


def script() -> Script[Illustration]:
    table = _Table()
    for part in (_setting_up, _smuggler, _jeweller_and_thieves, _second_round, _ending):
        yield from part(table)


def _setting_up(table: _Table) -> Script[Illustration]:
    yield table.show(_("Get gems onto your black cushion: there they are real."), Subject.REAL_GEMS)
    yield table.show(_("Get rid of those on your white cushion: they are fakes."), Subject.FAKE_GEMS)
    yield table.show(_("All gems come and go through this box."), Subject.SHUT_BOX, _("Cut it open"))
    yield table.say(_("Every drawer has a floor halfway up."), None, _OPEN, LEFT[1])
    table.open(CY, LEFT[1])
    yield table.say(_("To set up, each player puts some diamonds in a drawer."), CY, _FLIP_IT)
    table.play(_FLIP)
    yield table.say(_("Now those diamonds lie under the floor."), CY, _OPEN, RIGHT[3])
    table.open(DEE, RIGHT[3])
    table.hold_back_the_diamonds(RIGHT[3])
    yield table.say(_("Nothing holds them there: they fall, and go on the red cushion."), DEE, _("Twist the top"))
    table.catch_up()
    table.play(_TWIST)
    yield table.say(_("After your turn you may twist one or two levels, and then flip."), DEE)


def _smuggler(table: _Table) -> Script[Illustration]:
    smugglers, others = table.cards({ADA: Role.SMUGGLER, BO: Role.JEWELLER, CY: Role.THIEF, DEE: Role.THIEF})
    yield table.show(_("Each round, everybody plays one card face down. They act in this order."), Subject.CARDS, _PLAY)
    table.play(smugglers)
    yield table.say(_("Smugglers show their cards first. A turn opens one drawer."), ADA, _OPEN, RIGHT[3])
    table.open(ADA, RIGHT[3])
    table.put_in(ADA, Gems(sapphire=1))
    sentence = _("A Smuggler moves the gems to the red cushion, and leaves one fake.")
    yield table.say(sentence, ADA, _("Turn up the other cards"))
    table.play(others)
    table.share()
    yield table.say(_("Smugglers who dropped nothing share the red cushion, unless Detectives outnumber them."), ADA)


def _jeweller_and_thieves(table: _Table) -> Script[Illustration]:
    yield table.say(_("Jewellers come next."), BO, _OPEN, RIGHT[3])
    table.open(BO, RIGHT[3])
    table.put_in(BO, Gems(diamond=1), alarm=True)
    yield table.say(_("A Jeweller leaves one fake, and may add an alarm."), BO, _FLIP_IT)
    table.play(_FLIP)
    yield table.say(_("Under the floor, the alarm is a trap."), BO)
    yield from table.choose(_("A Thief keeps the gems that lie on the floor. Steal some!"), CY, RIGHT[3])
    if not table.turn.takings:
        yield dead_end(_DROP if table.turn.fell else _("That drawer was empty."), table.illustration(CY))
    yield table.say(_("Nothing fell, so the gems go on the Thief’s black cushion."), CY)
    yield table.call(_("Dee is a Thief too, but the lower number on a card goes first."), DEE, _OPEN, LEFT[1])
    table.open(DEE, LEFT[1])
    yield table.say(_("Gems that fall with another player’s alarm go to that player."), BO)
    yield table.say(_DROP, DEE, _("Next round"))


def _second_round(table: _Table) -> Script[Illustration]:
    cards = table.cards({ADA: Role.GEMMOLOGIST, BO: Role.DETECTIVE, CY: Role.MASTER_THIEF, DEE: Role.DETECTIVE})
    yield table.show(_("Each card is played once. After six rounds, pass them to the left."), Subject.CARDS, _PLAY)
    table.play(*cards)
    yield table.say(_("Only a Gemmologist plays on after a drop."), ADA, _OPEN, LEFT[2])
    table.open(ADA, LEFT[2])
    table.put_in(ADA, Gems(diamond=2))
    yield table.say(_("A Gemmologist leaves one fake, and may add one for each Detective."), ADA)
    sentence = _("A Master Thief may steal, or risk a secret compartment. Get a ruby!")
    drawer = yield from table.choose(sentence, CY, LEFT[2])
    long = bool(drawer_at(table.box, drawer).long)
    table.play({"do": "secret", "player": CY, **({} if long else {"short": True})}, opened=drawer, right_out=long)
    if table.turn.secret is Secret.SHORT:
        yield dead_end(_("A short drawer has no secret compartment, so you get nothing."), table.illustration(CY))
    if table.turn.secret is Secret.FELL:
        yield dead_end(_("That ruby lay under the floor. It falls, and you get nothing."), table.illustration(CY))
    yield table.say(_("The Master Thief keeps the ruby, and any gems in front of it."), CY)
    yield table.call(_("Detectives come last, and never touch the box."), BO, _("Share the red cushion"))
    table.share()
    yield table.say(_("They take turns to pick a gem from the red cushion."), BO)


def _ending(table: _Table) -> Script[Illustration]:
    state = table.state
    out = next(state.name(seat) for seat in state.seats if not state.players[seat].white)
    sentence = _("{name} has no fakes left, so that round was the last.").format(name=out)
    yield Slide(sentence, table.illustration(out)._replace(role=None))
    winner = state.name(state.winners[0])
    sentence = _("Black cushion minus white cushion: {name} wins.").format(name=winner)
    yield Slide(sentence, table.illustration(winner)._replace(role=None))
    yield table.show(_("The real box is shut, so remember where everything is!"), Subject.SHUT_BOX)


# The samples, for owners who have no sensor: recorded play, put through a match that is not kept.

CLIP = Path(__file__).parent / "clip"  # made by tools.sample_clip


class SampleFrame(NamedTuple):
    """What a sensor had before it, and what the app showed then."""

    view: View
    offer: Offer
    updates: tuple[Update[View], ...]  # since the slide before
    picture: str = ""  # a still of the clip, or one of `vision.samples`
    drawer: Position | None = None  # that is open on the dock


class _Playback:
    def __init__(self, fakes: Gems, camera: bool) -> None:
        self._match = ThievesMatch.unsaved(lines.header(NAMES[:3], Depth.HANDS_FREE, fakes, camera=camera))
        self._clock = count(step=5)  # the match dates each count, to tell which round it belongs to

    def slide(self, sentence: Words, *played: object, picture: str = "") -> Slide[SampleFrame]:
        updates: list[Update[View]] = []
        stop = self._match.watch(TABLE, updates.append)
        for each in (NoSight(next(self._clock)), *played):
            if isinstance(each, Observation):
                self._match.observe(each)
            else:
                self._match.submit(TABLE, each, self._match.view(TABLE).version)
        stop()
        seen = self._match.view(TABLE)
        assert isinstance(seen.exchange, Offer)
        opened = (Position(each.beam.level, Side(each.beam.side)) for each in played if isinstance(each, events.Closed))
        return Slide(sentence, SampleFrame(seen.game, seen.exchange, tuple(updates), picture, next(opened, None)))


def dock_sample() -> Script[SampleFrame]:
    def opens(level: int, side: str, fell: bool = False) -> events.Closed:
        return events.Closed(Beam(level, side), fell)

    slide, roles = _Playback(Gems(8, 2), camera=False).slide, ("thief", "thief", "detective")
    cards = ({"do": "card", "player": name, "role": role} for name, role in zip(NAMES[:3], roles, strict=True))
    flip = events.Lifted(Magnet("north-east", "north")), events.Placed(Magnet("south-east", "south"))
    yield slide(_("The box stands on the dock, with a beam of light across each drawer."))
    yield slide(_("Ada stocks a drawer. Its beam breaks, so the app knows which."), opens(2, "south"))
    yield slide(_("Bo and Cy do the same. Nobody taps."), opens(1, "west"), opens(3, "west"))
    yield slide(_("Everybody taps their card, unless a camera reads it."), *cards)
    yield slide(_("Ada steals from that first drawer, and flips the box."), opens(2, "south"), *flip)
    yield slide(_("Bo opens a drawer, and the tray hears gems fall."), opens(3, "west", fell=True))
    answer = lines.cushions_line("correct", {(NAMES[0], "black"): Gems(4)})
    yield slide(_("The app works out the gems, and asks only where it cannot."), answer)


def camera_sample() -> Script[SampleFrame]:
    def seen(name: str, colour: str, diamonds: int) -> object:
        return lines.cushions_line("seen", {(name, colour): Gems(diamonds)})

    slide, roles = _Playback(Gems(3), camera=True).slide, ("jeweller", "gemmologist", "thief")
    cards = ({"do": "card", "player": name, "role": role} for name, role in zip(NAMES[:3], roles, strict=True))
    foul = {"do": "foul", "player": "Bo", "kind": "fakes"}
    yield slide(_("Hands-free: fix a camera above the table, and just play."), picture="1")
    yield slide(_("The app reads the cards as they are turned up, and shows the order."), *cards, picture="2")
    one, two = seen("Ada", "white", 2), seen("Bo", "white", 1)
    yield slide(_("Ada puts a fake in the box. Her score follows, without a tap."), one, picture="3")
    yield slide(_("Bo puts in one too many. The app says so, with the rule."), two, foul, picture="4")
    put_right = foul | {"do": "ruling", "ruling": "put_right"}
    yield slide(_("He takes it back, and the game goes on."), seen("Bo", "white", 2), put_right, picture="5")
    yield slide(_("Cy steals four gems. So it goes, all the way to the podium."), seen("Cy", "black", 4), picture="6")
    yield slide(_("Or take just one photo at the end. The app finds the cushions."), picture="table")
    yield slide(_("Cards and clutter may stay on the table."), picture="game")
