"""What each feat is called, and its emblem."""

from functools import partial

from companion.core.messages import _, listed
from companion.frontends.kivy.ending import Award
from companion.frontends.kivy.kit import pieces
from companion.frontends.kivy.kit.drawing import draw_icon, draw_texture
from companion.frontends.kivy.kit.theme import VELVET
from companion.games.thieves.screens.ending.places import METALS
from companion.games.thieves.screens.ending.stage import draw_ornament
from companion.games.thieves.views.view import Feat, FeatKind, View

_FALLING = "L 8 12 16 12 19 16 12 22.5 5 16 8 12; L 5 16 19 16; L 8 4 8 8; L 12 1.5 12 8; L 16 4 16 8"
_RISING = "L 3 9 9 19 21 5; L 14 5 21 5 21 12"
_FLAG = "L 5 22 5 3 20 3 20 15 5 15; P 5 3 10 3 10 9 5 9; P 15 3 20 3 20 9 15 9; P 10 9 15 9 15 15 10 15"
_AWARDS = {
    FeatKind.HAUL: (_("The biggest haul"), "sapphire"),
    FeatKind.ROUND: (_("The best round"), "diamond"),
    FeatKind.DROP: (_("The worst drop"), _FALLING),
    FeatKind.COMEBACK: (_("The comeback"), _RISING),
    FeatKind.ALARM: (_("The best trap"), "bell"),
    FeatKind.ESCAPE: (_("A photo finish"), _FLAG),
    FeatKind.RUBIES: (_("The most rubies"), "ruby"),
    FeatKind.CLEAN: (_("Clean hands"), "check"),
}


def _draw_emblem(name: str, x: float, y: float, side: float) -> None:
    draw_ornament("wreath", x, y, side, METALS[1])
    if name in pieces.GEM_COLOURS:
        draw_texture(pieces.gem(name, round(side * 0.46)), x, y + side * 0.02)
    else:
        draw_icon(name, x, y + side * 0.02, side * 0.44, VELVET.text)


def award(start: float, feat: Feat, view: View) -> Award:
    title, emblem = _AWARDS[feat.kind]
    who = listed(view.players[seat].name for seat in feat.seats)
    return Award(start, partial(_draw_emblem, emblem), title, who, feat.why)
