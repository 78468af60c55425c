"""Follows a filmed game from a set-up file, with nobody to answer."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Annotated, Any

from companion.core import fields, forms
from companion.core.errors import Malformed
from companion.core.fields import Line
from companion.core.game import game_of
from companion.core.messages import _
from companion.devices.dock import events
from companion.devices.dock.events import Event
from companion.devices.dock.sensors import CORNERS, LEVELS, SIDES, Beam, Magnet
from companion.devices.photos import refusals
from companion.games.thieves import GAME
from companion.games.thieves.camera import deck
from companion.games.thieves.evidence.decoder import Decoder
from companion.games.thieves.rules import hands_free, inside, lines, rounds
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.game import RULES
from companion.games.thieves.rules.setup import Depth
from companion.games.thieves.rules.state import State
from companion.records.text import read_json
from companion.records.timeline import Timeline
from vision import photos, sources
from vision.arrays import Array
from vision.reading import Point
from vision.track.deck import Face
from vision.track.sight import Sight
from vision.track.tracker import SECONDS_A_LOOK, Tracker, whites

_Pixels = Annotated[float, forms.between(0.0, 100_000.0)]
_Milliseconds = Annotated[float, forms.between(-1e9, 1e9)]
_EVENTS = ("opened", "fell", "closed", "unsure", "twisted", "lifted", "placed", "missed", "pressed")
_MOST_EVENTS = 100_000
_NOT_A_VIDEO = _("The file is missing, or is not a video that can be played.")
_TROUBLES = {
    sources.Trouble.HUGE_VIDEO: _("The video has pictures larger than 4K."),
    sources.Trouble.CUT_SHORT: _("The video is cut short or damaged, so the game cannot be followed to its end."),
}


@dataclass(frozen=True)
class FilmSetup:
    header: Line
    seats: dict[str, Point]  # in seat order
    photo: Array  # of six cards
    cards: dict[str, Point]  # in it, by role
    faces: list[Face]


def read_setup(path: Path) -> FilmSetup:
    given = fields.fields(read_json(path), path.name)
    fields.check_format(given)
    if game_of(given) is not GAME:
        raise Malformed(_("Only Master Thieves can be followed."))
    header = {key: value for key, value in given.items() if key not in ("seats", "cards")}
    header["options"] = fields.fields(header.get("options", {}), "options") | {"box": Depth.HANDS_FREE.value}
    setup = lines.read_header(header)
    cards = fields.fields(fields.required(given, "cards"), "cards")
    fields.only(cards, ("photo", "points"))
    with refusals():
        photo = photos.read_photo(path.parent / fields.text(fields.required(cards, "photo"), "photo"))
    points = _points(fields.required(cards, "points"), "points", [role.value for role in Role])
    check_within(points, photo.shape)
    header = lines.header(setup.names, Depth.HANDS_FREE, setup.fakes, setup.handle_after_drop)
    seats = _points(fields.required(given, "seats"), "seats", setup.names)
    return FilmSetup(header, seats, photo, points, deck.faces(photo, points))


def _points(value: object, field: str, names: Iterable[str]) -> dict[str, Point]:
    wanted = tuple(names)
    given = {fields.choice(name, field, wanted): point for name, point in fields.mapping(value, field).items()}
    return {name: forms.read(fields.required(given, name), name, tuple[_Pixels, _Pixels]) for name in wanted}


def read_dock(path: Path) -> list[tuple[float, Event]]:
    return felt_in(fields.fields(read_json(path), path.name))


def felt_in(given: Line) -> list[tuple[float, Event]]:
    """What `companion dock simulate --json --times` prints, with the times in seconds."""
    magnet, felt = Magnet("north-east", "north"), list[tuple[float, Event]]()  # as every scenario starts

    def beam(level: object, side: object) -> Beam:
        return Beam(fields.number(level, "level", LEVELS[0], LEVELS[-1]), fields.choice(side, "side", SIDES))

    for value in fields.sequence(fields.required(given, "events"), "events", _MOST_EVENTS):
        said = fields.fields(value, "events")
        field = partial(fields.required, said)
        event: Event | None = None
        if "ms" not in said:
            raise Malformed(_("The dock’s events have no times. Simulate it with --json and --times."))
        match fields.choice(field("event"), "event", _EVENTS):
            case "opened":
                event = events.Opened(beam(field("level"), field("side")))
            case "closed":
                event = events.Closed(beam(field("level"), field("side")), fields.flag(field("fell"), "fell"))
            case "unsure":
                pairs = forms.read(field("candidates"), "candidates", list[tuple[int, str]])
                event = events.Unsure(tuple(beam(*pair) for pair in pairs), bool(felt) and felt[-1][1] == events.Fell())
            case "fell":
                event = events.Fell()
            case "twisted":
                event = events.Twisted(fields.number(field("levels"), "levels", 1, 2))
            case "lifted":
                event = events.Lifted(magnet)
            case "placed":
                pole = fields.choice(field("pole"), "pole", ("north", "south"))
                event = events.Placed(magnet := Magnet(fields.choice(field("corner"), "corner", CORNERS), pole))
            case "missed":
                event = events.Missed("restart")
        felt += [(forms.read(said["ms"], "ms", _Milliseconds) / 1000, event)] if event else []
    return felt


def check_within(points: dict[str, Point], shape: tuple[int, ...]) -> None:
    for name, (x, y) in points.items():
        if x >= shape[1] or y >= shape[0]:
            text = _("The point for {name} is outside the picture, which is {width} by {height} pixels.")
            raise Malformed(text.format(name=name, width=shape[1], height=shape[0]))


def tracked(pictures: Iterable[tuple[float, Array]], setup: FilmSetup) -> Iterator[Sight]:
    tracker = Tracker(whites(setup.seats.values()), setup.faces)
    for time, frame in pictures:
        if not time:
            check_within(setup.seats, frame.shape)
        yield tracker.update(frame, time)


def sights(video: Path, setup: FilmSetup) -> Iterator[Sight]:
    try:
        yield from tracked(sources.film(video, SECONDS_A_LOOK), setup)
    except sources.NoPicture as problem:
        raise Malformed(_TROUBLES.get(problem.trouble, _NOT_A_VIDEO)) from None


class FilmedGame:
    def __init__(self, header: Line, seen: Iterable[Sight], felt: Sequence[tuple[float, Event]] | None = None) -> None:
        """`felt` is what a dock said, with its times."""
        self.lines, self._timeline = [header], Timeline.start(RULES, header)
        decoder, heard, self._docked = Decoder(self._timeline), deque(felt or ()), felt is not None
        for sight in seen:
            decoder.see(sight, self._timeline)
            while heard and heard[0][0] <= sight.time:
                decoder.hear(heard[0][1], self._timeline, heard.popleft()[0])
            self._keep_up(decoder.lines)
        for time, event in heard:
            decoder.hear(event, self._timeline, time)
        self._keep_up(decoder.last_felt)
        if not self.state.rounds:
            self._check_found(decoder.sight)
        self.doubted = [] if self.state.over else [doubt.cushion for doubt in decoder.doubts(self.state)]
        self.sure = not self.doubted
        was_out = rounds.somebody_is_out(self.state)
        self._play(decoder.finish(self._timeline))
        self.sure &= (self.state.over and was_out) or not self.state.rounds

    @property
    def state(self) -> State:
        return self._timeline.state

    def _keep_up(self, steps: Callable[[Timeline[State]], Sequence[Line]]) -> None:
        while step := steps(self._timeline):
            self._play(step)

    def _check_found(self, sight: Sight) -> None:
        for seat, name in enumerate(self.state.setup.names):
            if (seat, "white") not in sight.cushions:
                raise Malformed(_("No cushion was found at the point for {name}.").format(name=name))

    def _play(self, new: Sequence[Line]) -> None:
        self._timeline = reduce(Timeline.then, new, self._timeline)
        self.lines += new

    def report(self) -> dict[str, Any]:
        state = self.state
        return {
            "over": state.over,
            "winners": [state.name(seat) for seat in state.winners],
            "scores": {state.name(seat): state.players[seat].score for seat in state.seats},
            "questions": sum("guess" in line for line in self.lines) + (not self.sure),
            "sure": self.sure,
            **hands_free.report(state),
            **({"box": list(inside.report(state))} if self._docked else {}),
        }
