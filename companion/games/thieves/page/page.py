"""A seat's view as its page draws it. Turns are entered at the box, so a phone sends only the final count."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

from companion.core import forms
from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.game import LEFT
from companion.core.messages import Words, _
from companion.frontends.web.page import Json, Page, button
from companion.games.thieves.following.view import FollowedView
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import NO_GEMS, Cushion, Gem, Gems
from companion.games.thieves.rules.lines import cushions_line
from companion.games.thieves.rules.stages import Depth, Stage
from companion.games.thieves.rules.words import gem_name, gems_text, role_name, role_rule
from companion.games.thieves.views.view import PlayerView, View
from companion.match.match import NOT_OFFERED
from companion.match.seats import SeatView

Count = Annotated[int, forms.between(0, 99)]


@dataclass(frozen=True)
class _Counted:
    STRICT = True

    black: tuple[Count, Count, Count]
    white: tuple[Count, Count, Count]


@dataclass(frozen=True)
class _Sent:
    STRICT = True

    counted: Mapping[str, _Counted]


class ThievesPage(Page[View | FollowedView]):
    words = {  # noqa: RUF012 - never changed
        **{gem: gem_name(gem) for gem in Gem},
        "black": _("Real gems"),
        "white": _("Fakes left"),
        "red": _("Red cushion"),
        "scores": _("The score"),
        "more": _("One more: {gem}"),
        "fewer": _("One fewer: {gem}"),
        "mine": _("Photograph my cushions"),
        "table": _("Photograph the table"),
        "byHand": _("Count by hand"),
        "looking": _("Counting…"),
        "picture": _("Your photo, with a ring round each gem that was counted"),
        "whose": _("{name}: tap one of their cushions"),
        "skip": _("Not in the picture"),
        "confirm": _("Confirm"),
        "lacking": _("This cushion was not found in the photo. Count it by hand, or take another."),
        "tooLarge": _("That photo is too large. Take it at a lower resolution."),
        "cushion": _("Cushion {number}"),
    }

    def show(self, seen: SeatView[View | FollowedView]) -> Json:
        view = _plain(seen.game)
        me = next((player for player in view.seated if player.name == view.me), None)
        counting, final = view.stage is Stage.COUNT, view.stage in (Stage.COUNT, Stage.OVER)
        caption = _("Round {round}").format(round=view.round) if view.round else _("Set-up")
        may_finish = me and counting and all(player.name in view.counted for player in view.seated)
        players = sorted(view.players, key=lambda player: (player.left, -player.score)) if view.over else view.players
        return {
            "caption": _("Final score") if final else caption,
            "headline": view.headline,
            "turn": bool(me) and (view.me not in view.counted if counting else view.actor == view.me),
            "happened": view.happened,
            "me": view.me,
            "players": [_player(view, player) for player in players],
            "red": _heap(view, (None, "red")) if _keeps_cushions(view) and not final else None,
            "role": _role(view, me) if me and not final else None,
            "roles": [] if final or not me or me.card else [_card(role, role_rule(role)) for role in ROLES],
            "counting": bool(me) and counting,
            "finish": button("podium", _("Show the podium"), {"do": "finish"}, main=True) if may_finish else None,
        }

    def move(self, view: View | FollowedView, sent: Line) -> object:
        view = _plain(view)
        names = [player.name for player in view.seated]
        if not self.takes_photos(view):
            raise Illegal(NOT_OFFERED)
        if sent == {"do": "finish"}:
            return cushions_line("count", {each: gems for each, gems in view.cushions.items() if each[0] in names})
        said: dict[Cushion, Gems] = {}
        for name, counted in forms.read(sent, "move", _Sent).counted.items():
            said |= {(name, "black"): Gems(*counted.black), (name, "white"): Gems(*counted.white)}
        if not said or any(name not in names for name, _colour in said):
            raise Illegal(NOT_OFFERED)
        return cushions_line("correct", said)

    def takes_photos(self, view: View | FollowedView) -> bool:
        view = _plain(view)
        return view.stage is Stage.COUNT and any(player.name == view.me for player in view.seated)

    def read_photo(self, view: View | FollowedView, photo: bytes, name: str, subject: str) -> Json:
        from companion.games.thieves.page.photo import looked_over  # it loads OpenCV

        return looked_over(_plain(view), photo, name, whole_table=subject == "table")


def _plain(view: View | FollowedView) -> View:
    """A hands-free game has words of its own."""
    if isinstance(view, View):
        return view
    return replace(view.table, headline=view.headline, happened=tuple(call.text for call in view.calls))


def _keeps_cushions(view: View) -> bool:
    return view.depth in (Depth.TRACKED, Depth.UNTRACKED, Depth.FOLLOWED)


def _heap(view: View, cushion: Cushion, known: bool = True) -> Json:
    gems = view.cushions[cushion] if known else NO_GEMS
    return {"gems": gems, "told": gems_text(gems), "more": view.uncounted == cushion}


def _player(view: View, player: PlayerView) -> Json:
    known = player.name in view.counted if view.stage is Stage.COUNT else view.over or _keeps_cushions(view)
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


def _role(view: View, me: PlayerView) -> Json | None:
    if me.card is None:
        return None
    rule = next((slot.rule for slot in view.order if slot.name == me.name), role_rule(me.card))
    return _card(me.card, rule)


def _card(role: Role, rule: Words) -> Json:
    return {"name": role_name(role), "rule": rule, "picture": f"{role}.jpg"}
