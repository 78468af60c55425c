"""A seat's view as its page draws it. Turns are entered at the box, so a phone sends only the final count."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated

from companion.core import forms
from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.game import LEFT
from companion.core.messages import _
from companion.frontends.web.page import Json, Page
from companion.games.thieves import reference
from companion.games.thieves.actions import Draft, SetGems
from companion.games.thieves.exchange import cushions
from companion.games.thieves.exchange.offer import Offer
from companion.games.thieves.rules.cards import ROLES, role_name, role_rule
from companion.games.thieves.rules.gems import NO_GEMS, RED, Cushion, Gem, Gems, gem_name, gems_text
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.views.view import PlayerView, RoleTurn, View
from companion.match.match import NOT_OFFERED
from companion.match.seats import Seat, SeatView, SetDraft

Count = Annotated[int, forms.between(0, 99)]


@dataclass(frozen=True)
class _Sent:
    STRICT = True

    counted: Mapping[str, tuple[Count, Count, Count]] | None = None  # by counter
    photo: list[Count | None] | None = None  # the cushions that were tapped in it


class ThievesPage(Page[View]):
    rules = reference.sections()
    words = {  # noqa: RUF012 - never changed
        **{gem: gem_name(gem) for gem in Gem},
        "black": _("Real gems"),
        "white": _("Fakes left"),
        "red": _("Red cushion"),
        "scores": _("The score"),
        "more": _("One more: {gem}"),
        "fewer": _("One fewer: {gem}"),
        "looking": _("Counting…"),
        "picture": _("Your photo, with a ring round each gem that was counted"),
        "file": _("Photo file"),
        "skip": _("Not in the picture"),
        "tooLarge": _("That photo is too large. Take it at a lower resolution."),
        "cushion": _("Cushion {number}"),
    }

    def __init__(self) -> None:
        self._photos: dict[str | None, Callable[[list[int | None]], Draft]] = {}  # what each player's latest one shows

    def is_public(self, seat: Seat) -> bool:
        return True

    def players(self, view: View, seat: Seat) -> str:
        return view.me or seat

    def show(self, seen: SeatView[View]) -> Json:
        view, offer, photo = seen.game, seen.exchange, seen.draft.photo
        assert isinstance(offer, Offer)
        me = next((player for player in view.seated if player.name == view.me), None)
        counting, final = view.stage is Stage.COUNT, view.stage in (Stage.COUNT, Stage.OVER)
        players = sorted(view.players, key=lambda player: (player.left, -player.score)) if view.over else view.players
        order = () if final else view.order
        choosing = me and not final and not me.card
        return {
            "caption": view.caption,
            "headline": view.headline if view.over else offer.prompt,
            "turn": bool(me) and (view.me not in view.counted if counting else view.actor == view.me),
            "story": offer.story,
            "me": view.me,
            "players": [_player(view, player) for player in players],
            "red": _heap(view, RED) if view.setup.keeps_cushions and not final else None,
            # Where the app calls each turn, a player needs only their own role.
            "order": [] if view.setup.has_turns else [_card(turn, view) for turn in order],
            "role": next((_card(each, view) for each in order if view.me in each.names and view.setup.has_turns), None),
            "roles": [_card(RoleTurn(role, (), role_rule(role)), view) for role in ROLES if choosing],
            "photos": [
                {"key": key, "label": label, "of": "me" if player else "table"}
                for key, label, player in (offer.photos if me else ())
            ],
            "photo": photo and {"owners": photo.owners, "offered": photo.offered},
            "counters": [each._asdict() | {"name": each.cushion[0]} for each in offer.counters if me],
        }

    def move(self, view: View, sent: Line) -> object:
        if not self.takes_photos(view):
            raise Illegal(NOT_OFFERED)
        said = forms.read(sent, "move", _Sent)
        if said.photo is not None and view.me in self._photos:
            return SetDraft(self._photos[view.me](said.photo))
        by_key = {cushions.key(cushion): cushion for cushion in view.cushions}
        if not said.counted or not said.counted.keys() <= by_key.keys():
            raise Illegal(NOT_OFFERED)
        return SetGems({by_key[key]: Gems(*gems) for key, gems in said.counted.items()})

    def takes_photos(self, view: View) -> bool:
        return view.stage is Stage.COUNT and any(player.name == view.me for player in view.seated)

    def read_photo(self, view: View, photo: bytes, name: str, subject: str) -> Json:
        from companion.games.thieves.page.photo import read  # it loads OpenCV

        self._photos[view.me], shown = read(view, photo, name, whole_table=subject == "table")
        return shown


def _heap(view: View, cushion: Cushion, known: bool = True) -> Json:
    gems = view.cushions[cushion] if known else NO_GEMS
    return {"gems": gems, "told": gems_text(gems), "more": view.uncounted == cushion}


def _player(view: View, player: PlayerView) -> Json:
    known = player.name in view.counted if view.stage is Stage.COUNT else view.over or view.setup.keeps_cushions
    return {
        "name": player.name,
        "seat": view.setup.names.index(player.name),
        "known": known,
        "score": player.score if known and not player.left else None,
        "black": _heap(view, (player.name, "black"), known),
        "white": _heap(view, (player.name, "white"), known),
        "role": LEFT if player.left else role_name(player.card) if player.card and not view.over else "",
        "acts": player.name == view.actor,
        "wins": player.name in view.winners,
        "left": player.left,
    }


def _card(turn: RoleTurn, view: View) -> Json:
    return {"title": turn.title, "rule": turn.rule, "picture": f"{turn.role}.jpg", "mine": view.me in turn.names}
