"""The practice chase on the game's own board, with its trails, danger track and comic panels."""

from dataclasses import replace

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import _
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action
from companion.frontends.kivy.kit.layout import Panel, Part, column, detach, portrait, row, short, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import NOIR
from companion.frontends.kivy.practice import PracticeScreen
from companion.games.fuga.overlay import Track, overlay_of
from companion.games.fuga.practice import OPTIONS, PracticeView, quarter, script
from companion.games.fuga.rules.pieces import Pawn, Side
from companion.games.fuga.screens import curtain, effects, graphics
from companion.games.fuga.screens.boardview import BoardListener, MapView, Target
from companion.games.fuga.screens.mapview import Cutouts
from companion.games.fuga.screens.status import Danger, shadow_track
from companion.games.fuga.screens.widgets import RoadKey

_QUARTER = 1.36, (0.407, 0.565)  # the zoom and the middle at which it fills the board


class ChasePractice(PracticeScreen[PracticeView], BoardListener):
    palette = NOIR

    def __init__(self, then: Action) -> None:
        super().__init__(script, then)
        self.board = MapView(quarter())
        self.board.viewport.look(*_QUARTER)
        self._danger, self._motions = sized(Danger(self.picture.view.public), height=68), effects.MotionQueue()
        self._highlight: effects.Highlight | None = None

    def enter(self, onward: bool) -> None:
        view, updates = self.picture.view, self.picture.updates
        events = [event for update in updates for event in update.events]
        self._highlight = effects.top_highlight(events, view)
        self._danger.set(view.public, self._highlight.suspense if self._highlight and onward else 0)
        if onward:
            for update in updates:
                self._motions.note(update)
            for name, delay in effects.sounds_of(events, view):
                sounds.play(self.shell.settings, name, delay)
        else:
            motion.finish(self._danger)

    def slide_widget(self) -> Widget:
        board = self._table()
        return Part(lambda: self.picture.handing_over and self.picture, lambda cover: self._cover() if cover else board)

    def _cover(self) -> Widget:
        view = self.picture.view
        if view.public.side is Side.POLICE:
            return curtain.hand_back(view, Cutouts(), self.go_on)
        return curtain.drawn_curtain(view.public, self.go_on)

    def _table(self) -> Widget:
        side = 0 if portrait() else 300 if short() else 360
        room, motions = Window.width - dp(side + 40), self._motions
        trails = Part(
            lambda: (self.picture.view, motions.deals),
            lambda _cards: shadow_track(self.picture.view, {}, room, Cutouts(), motions.take_trail_update()),
        )
        table = column(self.board.placed(self._paint), trails, gap=6)
        detach(self._danger)
        status = [Part(lambda: bool(self.picture.view.secrets), _whose_view), self._danger, RoadKey(OPTIONS.reach)]
        panel = Part(
            lambda: self._highlight, lambda highlight: effects.ComicPanel(highlight) if highlight else Widget()
        )
        if portrait():
            return column(table, row(column(*status, Widget()), panel, height=190))
        return row(table, sized(column(*status, panel), width=side))

    def _paint(self) -> None:
        picture, slide = self.picture, self.practice.slide
        overlay = overlay_of(picture.view.public, picture.view.secrets).adding(tracks=[Track(picture.route, "partner")])
        reach = slide.targets if slide.is_choice else ()
        self.board.show(replace(overlay, selected=picture.pawn, chosen=picture.route[-1:], reach=reach), self)
        self._motions.play_on(self.board.animation)

    def tap_board(self, target: Target | None, point: Point) -> None:
        self.tapped(self.board.overlay.pawns[target] if isinstance(target, Pawn) else target)


def _whose_view(criminals: bool) -> Widget:
    words = _("What the criminals see") if criminals else _("What the police see")
    fill, ink = (NOIR.accent, NOIR.on_accent) if criminals else (graphics.PAPER, graphics.INK)
    return sized(Panel(Text(words, theme.LARGE + 4, ink, "display"), pad=4, fill=fill, edge=fill), height=44)
