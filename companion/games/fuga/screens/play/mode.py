"""What the players are in the middle of. A mode reads taps on the board and offers the buttons beside it."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import Words
from companion.frontends.kivy.kit.controls import Action, Tappable
from companion.frontends.kivy.kit.layout import live, row, short, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, NOIR, TARGET, say
from companion.games.fuga.rules import legal, lines, pieces, sentences
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.pieces import ACTIONS_PER_TURN, Pawn
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.screens.board import strokes, tokens
from companion.games.fuga.screens.board.base import BoardListener, Overlay
from companion.games.fuga.screens.play.display import SeatDisplay

CHASE, ROUND, MOVING, HIDING, TRAILS, INVESTIGATING = range(6)  # the reference's sections, in its order


def line_height() -> int:
    return TARGET if short() else BUTTON


def line(*widgets: Widget | None, gap: float = 6) -> Widget:
    """A row of a mode's controls."""
    return row(*(each and sized(each, height=line_height()) for each in widgets), height=line_height(), gap=gap)


def note(text: Words, loud: bool = False) -> Widget | None:
    """A caption above a mode's buttons."""
    ink = NOIR.bright if loud else NOIR.text
    return line(Text(text, BODY, ink, "bold" if loud else "plain")) if text else None


class PawnChip(Tappable):
    """A pawn to choose, with a bar for each action that it has left."""

    def __init__(self, pawn: Pawn) -> None:
        super().__init__(None, f"pawn:{pawn}")
        self.pawn, self.text = pawn, say(pawn_name(pawn))

    def set(self, action: Action | None, selected: bool, left: int = 0, hidden: bool = False) -> None:
        self.action, self.selected, self.left, self.hidden = action, selected, left, hidden
        self.redraw()

    def draw(self) -> None:
        ink = self.draw_face("plain", self.selected)
        side = min(dp(46), self.width - dp(4), self.height - dp(12))
        middle = self.center_x, self.center_y + dp(4) * bool(self.left)
        tokens.draw_pawn(self.pawn, middle, side, self.hidden, self.action is None)
        left = self.center_x - dp(9 * self.left - 1.5)
        strokes.plates([(left + dp(18 * bar), self.y + dp(4), dp(15), dp(3)) for bar in range(self.left)], ink)


def pawn_chips(
    pawns: Sequence[Pawn], selected: Callable[[], Pawn | None], choose: Callable[[Pawn], object]
) -> list[Widget]:
    return [
        live(PawnChip(pawn), lambda chip: chip.set(partial(choose, chip.pawn), chip.pawn is selected()))
        for pawn in pawns
    ]


class Mode(BoardListener):
    """On its own it only looks: tapping a pawn shows where it can go."""

    def __init__(self, display: SeatDisplay) -> None:
        self.display, self.screen = display, display.screen
        self.selected: Pawn | None = None
        self.advice: Words = ""

    @property
    def public(self) -> PoliceView:
        return self.display.view.public

    def may(self, pawn: Pawn | None, action: pieces.Action) -> bool:
        return pawn is not None and action in self.display.view.actions.get(pawn, ())

    def takes_holds(self) -> bool:
        """Untracked police investigate by a long press, which no stray touch can be."""
        return pieces.Action.INVESTIGATE in self.display.view.actions.get(None, ()) and self.display.tool is None

    def hold_place(self, place: str) -> None:
        self.screen.submit(lines.investigate_place(place))

    def submitting(self, move: object) -> Action:
        return partial(self.screen.submit, move)

    def headline(self) -> Words:
        return sentences.headline(self.public)

    def acting(self) -> Pawn | None:
        """The pawn that is about to act, once one is chosen."""
        return self.selected if self.selected in self.public.to_act else None

    def rules(self) -> tuple[int, ...]:
        """The sections of the reference that apply now."""
        return ROUND, CHASE

    def controls(self) -> list[Widget | None]:
        """Built once. What changes among them is `live` or a Part."""
        return []

    def foreseen(self) -> PoliceView:
        """The view that the heat map is made from."""
        return self.public

    def stepped(self, pawn: Pawn | None, events: Sequence[object]) -> None:
        """A step was played, undone or redone. `pawn` is the one whose step it was, if it can act now."""

    def follow(self, hint: Line) -> None:
        """Sets a hint up, so that one more tap plays it."""

    def reach_of(self, pawn: Pawn | None) -> list[str]:
        place = self.display.pawns.get(pawn) if pawn else None
        return legal.within_one_move(self.public, place) if place else []

    def decorate(self, overlay: Overlay) -> None:
        overlay.selected, overlay.reach = self.selected, self.reach_of(self.selected) if self.public.city else ()

    def select(self, pawn: Pawn | None) -> None:
        self.selected, self.advice = pawn, ""
        self.bring_into_view(pawn)
        self.screen.update()

    def bring_into_view(self, pawn: Pawn | None) -> None:
        if pawn in self.display.pawns:
            self.display.board.frame([self.display.pawns[pawn], *self.reach_of(pawn)])

    def tap_pawn(self, pawn: Pawn) -> None:
        self.select(None if pawn is self.selected else pawn)

    def tap_place(self, place: str) -> None:
        self.select(None)

    def tap_ground(self, point: tuple[float, float]) -> None:
        self.select(None)

    def chips(self, pawns: Sequence[Pawn], choose: Callable[[Pawn], object]) -> list[Widget]:
        def follow(chip: PawnChip) -> None:
            view, pawn = self.public, chip.pawn
            most = 1 if pawn in view.hidden else ACTIONS_PER_TURN
            left = 0 if pawn in view.finished or view.options.free else most - len(view.used.get(pawn, ()))
            action = partial(choose, pawn) if pawn in view.to_act else None
            chip.set(action, pawn is self.acting(), left, pawn in view.hidden)

        return [live(PawnChip(pawn), follow) for pawn in pawns]
