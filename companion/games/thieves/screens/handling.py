"""The step after each turn: a button for each twist and flip. Doing neither takes no tap."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Tappable
from companion.frontends.kivy.kit.drawing import draw_icon, inset
from companion.frontends.kivy.kit.layout import Panel, Part, grid, portrait, sized
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BUTTON, VELVET, say
from companion.games.thieves.rules import moves
from companion.games.thieves.screens.box import handling_icon
from companion.games.thieves.screens.draft import DraftScreen

EVERY = [*map(moves.written, moves.TWISTS), *map(moves.written, moves.FLIPS)]
_NAMES = {1: _("Top level"), 2: _("Top two"), None: _("Flip")}


def key(line: Line) -> str:
    return f"flip:{line['axis']}" if line["do"] == "flip" else f"{line['do']}:{line.get('levels')}:{line['turn']}"


class _Handling(Tappable):
    def __init__(self, line: Line, turns: int, action: Action | None, selected: bool) -> None:
        super().__init__(action, key(line))
        self.icon, self.text, self.selected = handling_icon(line, turns), say(_NAMES[line.get("levels")]), selected

    def draw(self) -> None:
        ink = self.draw_face(selected=self.selected)
        x, y, width, height = inset(self.box, dp(2), dp(3))
        draw_icon(self.icon, self.center_x, y + height - dp(15), dp(26), ink)
        draw_text(self.text, (x, y, width, height - dp(28)), theme.SMALL, ink, owner=self)


def buttons(
    turns: int, offered: Sequence[Line], done: Sequence[Line], act: Callable[[Line], object], columns: int = 0
) -> Widget:
    """Those that are `done` are lit. Unless told, there are as many `columns` as suit the window."""
    columns = columns or (6 if portrait() else 3)
    lines = [*EVERY[::2], *EVERY[1::2]] if columns == 3 else EVERY
    lit = set(map(key, done))
    made = [_Handling(line, turns, partial(act, line) if line in offered else None, key(line) in lit) for line in lines]
    return grid(made, columns, BUTTON, 4)


def step(play: DraftScreen, columns: int = 0) -> Widget:
    """It goes when the next drawer is tapped."""

    def moment() -> tuple[object, ...]:
        return play.view.handling_step, play.view.handlings, play.view.handled, play.draft.drawer is None

    def build(_moment: object) -> Widget | None:
        view = play.view
        if view.handling_step is None or play.draft.drawer is not None:
            return None
        asking = _("Did {name} twist or flip? If not, play on.").format(name=view.handling_step)
        text = asking if view.handlings else _("{name} has moved the box.").format(name=view.handling_step)
        if columns == 1:  # too narrow for a sentence
            text = _("Twist or flip?")
        height = {0: 28 if portrait() else 42, 1: 60, 2: 84, 6: 28}[columns]
        heading = sized(Text(text, theme.BODY, VELVET.bright, "bold"), height=height)
        choices = buttons(play.turns, view.handlings, view.handled, play.handle, columns)
        return Panel(heading, choices, pad=6, gap=2, tight=True, edge=VELVET.accent)

    return Part(moment, build)
