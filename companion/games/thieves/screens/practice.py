"""The practice round's table: the cushions, the box cut open, and the card that is being explained."""

from collections.abc import Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import art, motion, pieces, theme
from companion.frontends.kivy.kit.controls import Action
from companion.frontends.kivy.kit.drawing import Drawn, draw_texture, inset
from companion.frontends.kivy.kit.layout import Part, centred, column, detach, grid, portrait, row, short, sized
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.practice import PracticeScreen
from companion.games.thieves.practice import Scene, Shot, Sight, script
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import POINTS, Gem
from companion.games.thieves.screens import tunes
from companion.games.thieves.screens.box import BoxDrawing
from companion.games.thieves.screens.cutaway import Cutaway
from companion.games.thieves.screens.heaps import FAKES, INK, draw_cushion
from companion.games.thieves.screens.role_cards import RoleCard
from companion.games.thieves.screens.roster import Roster
from companion.games.thieves.screens.traffic import Traffic
from companion.games.thieves.views.events import Fell, Handled

_PAUSE_SECONDS = 1.3  # between two things that happen in one slide, for gems to land


class _Worth(Drawn):
    """A cushion with one gem of each kind, and what it counts there."""

    def __init__(self, colour: str) -> None:
        super().__init__()
        self.colour = colour

    def draw(self) -> None:
        draw_cushion(self.colour, self.box)
        kinds, sign = (FAKES, "−") if self.colour == "white" else (tuple(Gem), "+")
        x, y, width, height = inset(self.box, self.width * 0.1, self.height * 0.16)
        step = width / len(kinds)
        for index, gem in enumerate(kinds):
            left, side = x + index * step, int(min(width / 3.6, height * 0.5, dp(150)))
            draw_texture(pieces.gem(gem, side), left + step / 2, y + height * 0.68)
            worth = f"{sign}{POINTS[gem]}"
            draw_text(worth, (left, y, step, height * 0.36), theme.TITLE + 8, INK[self.colour], "bold")


class BoxPractice(PracticeScreen[Scene]):
    def __init__(self, then: Action) -> None:
        super().__init__(script, then)
        self._shot = self.picture.shots[-1]
        self._traffic = Traffic(self, mouth=self._mouth)
        self._cutaway, self._roster = Cutaway(self._shot.box, self.tapped), Roster(self._shot.view, 1, self._traffic)

    def _mouth(self) -> art.Point:
        fell = any(isinstance(event, Fell) for event in self._shot.events)
        return self._cutaway.mouth(fell, self._shot.right_out)

    def enter(self, onward: bool) -> None:
        self._cutaway.lit = self.practice.slide.targets
        self._cutaway.redraw()
        if onward and self.picture.sight is Sight.CUT_BOX:
            self._play(self.picture.shots)
        else:
            self._show(self.picture.shots[-1])

    def _show(self, shot: Shot) -> None:
        self._shot = shot
        self._cutaway.show(shot.box, shot.opened, shot.right_out)
        self._roster.show(shot.view)

    def _play(self, shots: Sequence[Shot]) -> None:
        """The drawer or the box moves first, and only then do the gems."""
        shot, before, settings = shots[0], self._shot, self.shell.settings

        def handle() -> None:
            if line := next((event.line for event in shot.events if isinstance(event, Handled)), None):
                sounds.play(settings, tunes.FLIP if line["do"] == "flip" else tunes.TWIST, 0.4)
                self._cutaway.handle(line, shot.box, follow)
            else:
                follow()

        def follow() -> None:
            self._show(shot)
            self._traffic.play(before.view, shot.view, shot.events)
            if shots[1:]:
                pause = _PAUSE_SECONDS if shot.view.cushions != before.view.cushions else _PAUSE_SECONDS / 2
                motion.play(self, pause, lambda _share: None, name="pause", done=partial(self._play, shots[1:]))

        if shot.opened and (shot.opened, shot.right_out) != (before.opened, before.right_out):
            sounds.play(settings, tunes.SLIDE)
        self._cutaway.slide(shot.opened, shot.right_out, handle)

    def slide_widget(self) -> Widget:
        return Part(lambda: self.picture.sight, self._sight)

    def _sight(self, sight: Sight) -> Widget:
        if sight in (Sight.REAL_GEMS, Sight.FAKE_GEMS):
            return centred(_Worth("black" if sight is Sight.REAL_GEMS else "white"), 720, 420)
        if sight is Sight.SHUT_BOX:
            box = BoxDrawing()
            box.mirrors = False
            return box
        return _six_cards() if sight is Sight.CARDS else self._table()

    def _table(self) -> Widget:
        for kept in (self._cutaway, self._roster):
            detach(kept)
            kept.size_hint, kept.pos_hint = (1, 1), {}
        card = Part(lambda: (self.picture.player, self.picture.role), _card)
        self._roster.columns = 2 if portrait() else 1
        if portrait():
            return column(self._cutaway, row(self._roster, sized(card, width=170), height=300))
        left, right = (236, 150) if short() else (270, 180)
        return row(sized(self._roster, width=left), self._cutaway, sized(card, width=right))


def _six_cards() -> Widget:
    cards = [RoleCard() for _role in ROLES]
    for index, (card, role) in enumerate(zip(cards, ROLES, strict=True)):
        card.turn_up(role, 0.3 + 0.2 * index)
    return centred(grid(cards, 3 if portrait() else 6), None, 720)


def _card(played: tuple[str | None, Role | None]) -> Widget:
    name, role = played
    if name is None or role is None:
        return Widget()
    card = RoleCard()
    card.turn_up(role)
    return centred(column(sized(Text(name, theme.LARGE + 2, face="bold"), height=36), card, gap=0), None, 290)
