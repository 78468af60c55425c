"""Fuga on a phone: a seat's view as JSON for its page, and the inputs that the page may send."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice

from companion.core import fields, forms
from companion.core.fields import Line
from companion.core.messages import Words, _, joined
from companion.frontends.web.page import Json, Page, button
from companion.games.fuga import maps, reference
from companion.games.fuga.exchange import REPEATING
from companion.games.fuga.overlay import LEGEND
from companion.games.fuga.rules import review, sentences
from companion.games.fuga.rules.naming import COLOUR_NAMES, pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, WOUNDS_TO_WIN, Action, Colour, Event, Pawn, Side
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.scenery import paint_city
from companion.games.fuga.seats import Controls, FugaView, Input
from companion.match.seats import Choice, Seat, SeatView

_LOGGED_EVENTS = 300


class FugaPage(Page[FugaView]):
    rules = reference.sections()
    words = {  # noqa: RUF012 - never changed
        "board": _("The board"),
        "whole": _("Show the whole board"),
        "all": _("Fit"),
        "legend": _("On this board"),
        "log": _("The public log"),
        "cover": _("Cover"),
        "uncover": _("Show my view again"),
        "covered": _("For the criminals’ eyes only"),
        "newPlace": _("Name of the place"),
        "ok": _("OK"),
        "faceDown": _("Face down"),
        "reach": _("Within reach."),
        **LEGEND,
    }

    def __init__(self) -> None:
        self._photo: bytes | None = None  # empty once it is known that there is none
        self._entries: dict[int, tuple[Event, list[Json]]] = {}  # by the event's identity

    def is_public(self, seat: Seat) -> bool:
        return seat != Side.CRIMINALS

    def players(self, view: FugaView, seat: Seat) -> str:
        return repr(sorted(player.name for player in view.public.setup.players if player.side == seat) or seat)

    def move(self, view: FugaView, sent: Line) -> object:
        """An input, or else a line of the record."""
        if "gesture" not in sent:
            return sent
        fields.name(fields.required(sent, "device"), "device")
        return forms.read(sent, "move", Input)

    def picture(self, view: FugaView, name: str) -> bytes | None:
        if not view.public.layout or name != self._ground(view):
            return None
        if self._photo:
            return self._photo
        paint_city(view.public.layout.scenery).save(file := io.BytesIO(), "JPEG", quality=80)
        return file.getvalue()

    def _ground(self, view: FugaView) -> str:
        """The name of the picture under the places."""
        if self._photo is None:
            saved = maps.load(view.seating.board)
            self._photo = (saved and saved.picture) or b""
        return "photo" if self._photo else "scenery"

    def _board(self, view: FugaView) -> Json:
        """The places and roads to draw, or only the names if there is no map or photo."""
        if (city := view.public.layout) is None:
            return {"places": [[name] for name in view.public.places], "tiles": True}
        drawn = {"places": city.places, "roads": city.roads, "aspect": city.aspect, "nameless": city.nameless}
        return drawn | {"picture": self._ground(view), "id": view.seating.board}

    def show(self, seen: SeatView[FugaView]) -> Json:
        view, public = seen.game, seen.game.public
        assert isinstance(seen.exchange, Controls)
        return {
            "turn": bool(view.actions),
            "private": view.secrets is not None and not public.over,
            "ending": public.over and not view.revealed,
            "board": self._board(view),
            "names": {pawn: pawn_name(pawn) for pawn in Pawn},
            "trails": _trails(view),
            "news": list(_route(public) if view.revealed else map(_entry, _news(public, seen.seat))),
            "panel": _panel(public),
            "danger": (public.danger, public.options.danger),
            "winners": [pawn for pawn in Pawn if pawn.side is public.winner],
            "roads": [(each, _road(public, each)) for each in Colour if public.city],
            "log": [each for event in islice(reversed(public.history), _LOGGED_EVENTS) for each in self._logged(event)],
            "devices": {device: _controls(public, each) for device, each in seen.exchange.phones.items()},
        }

    def _logged(self, event: Event) -> list[Json]:
        """The event's entries in the log, newest first. They are cached, since every view holds the log."""
        if id(event) not in self._entries:
            self._entries[id(event)] = event, [*map(_entry, reversed(sentences.entries(event)))]
        return self._entries[id(event)][1]


def _controls(view: PoliceView, controls: Controls) -> Json:
    overlay, danger = controls.overlay, _("Danger {level}").format(level=view.danger)
    lying = ("pawns", "hidden", "finished", "selected", "reach", "chosen", "tracks")
    return {
        "caption": joined([danger, controls.caption], " · "),
        "headline": controls.prompt,
        "preview": controls.preview,
        "sighted": bool(controls.sighted),
        "warnings": controls.warnings,
        "rows": [*map(_buttons, controls.rows)],
        "tools": _buttons(controls.tools),
        "menu": _buttons(controls.menu),
        "cards": [choice.key for choice in controls.cards],
        "overlay": {name: getattr(overlay, name) for name in lying} | {"signs": [*dict.fromkeys(overlay.signs)]},
        "focus": controls.focus if view.city else controls.focus[:1],
        "holds": controls.takes_holds,
        "points": controls.takes_points,
    }


def _buttons(choices: Iterable[Choice]) -> list[Json]:
    """The choices as JSON, without their moves."""
    return [
        button(key, label, on=bool(move), main=main, selected=selected, repeats=key in REPEATING)
        for key, label, move, main, selected in choices
    ]


def _road(view: PoliceView, colour: Colour) -> Words:
    words = _("{colour}: up to {steps} in one move")
    return words.format(colour=COLOUR_NAMES[colour], steps=view.options.reach[colour])


def _news(view: PoliceView, seat: Seat) -> list[sentences.LogEntry]:
    """All since the seat's last turn: what is loud first, plain moves last, and else the newest first."""
    events: list[Event] = []
    sides: list[Side] = []  # whose turns they span, newest first
    for event in view.recent:
        side = event.pawn.side if event.pawn else Side.POLICE
        if isinstance(event.do, Action) and side not in sides[-1:]:
            if len(sides) == 2 or (sides and side == seat):
                break
            sides.append(side)
        if not (events and side == seat and event.do is Action.MOVE):  # their own moves are on the board
            events.append(event)
    entries = [entry for event in events for entry in sentences.entries(event) if entry.kind != "round"]
    return sorted(entries, key=lambda entry: (entry.kind not in sentences.LOUD, entry.kind == "move"))


def _panel(view: PoliceView) -> Json:
    """The picture for the latest sighting, trace, discovery or fight, and the die's faces with the one that fell."""
    die: Json = {"die": [] if view.options.free else view.options.die}
    for event in view.recent:
        if picture := sentences.comic_picture(event):
            rolled = event.hits if event.do is Action.FIGHT else None
            return die | {"picture": f"{picture}.png", "text": sentences.what_happened(event), "rolled": rolled}
    return die


def _route(view: PoliceView) -> Iterator[Json]:
    for number, leg in review.numbered_legs(view):
        when = str(number) if view.options.free else _("Round {round}").format(round=number)
        journey = joined([pawn_name(leg.pawn), " → ".join(leg.places)], ": ")
        yield {"text": joined([when, journey], " · "), "kind": "leg", "places": leg.places[-1:]}


def _entry(entry: sentences.LogEntry) -> Json:
    kind = "loud" if entry.kind in sentences.LOUD else entry.kind
    return {"text": entry.text, "kind": kind, "places": entry.places[:2]}


def _trails(view: FugaView) -> list[Json]:
    public, hurt = view.public, _("{pawn}: {wounds} of {most} wounds")
    return [
        {
            "pawn": pawn,
            "title": _("{pawn}’s trail").format(pawn=pawn_name(pawn)),
            "slots": public.options.trail_slots,
            "cards": [card._asdict() for card in (view.secrets or public).trails[pawn]],
            "wounds": [each < public.wounds[pawn] for each in range(max(WOUNDS_TO_WIN, public.wounds[pawn]))],
            "hurt": hurt.format(pawn=pawn_name(pawn), wounds=public.wounds[pawn], most=WOUNDS_TO_WIN),
        }
        for pawn in CRIMINALS
    ]
