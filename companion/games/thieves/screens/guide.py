"""Setting the real pieces up, in pictures."""

from collections.abc import Callable
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.drawing import Drawn, draw_icon, draw_texture, inset
from companion.frontends.kivy.kit.layout import Panel, centred, column, grid, live, portrait, sized, split
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BUTTON
from companion.games.thieves.rules.box import LEVELS, SIDES, Direction, Position, Side, beside
from companion.games.thieves.rules.gems import Gem, Gems
from companion.games.thieves.rules.stages import Depth
from companion.games.thieves.rules.words import gems_text
from companion.games.thieves.screens.box import BoxDrawing, usual_sides
from companion.games.thieves.screens.heaps import INK, draw_cushion, draw_heap
from companion.games.thieves.screens.setup import Plan


class _Cushions(Drawn):
    def __init__(self, fakes: Gems) -> None:
        super().__init__()
        self.fakes = fakes

    def draw(self) -> None:
        side = min(self.size)
        x, y = self.center_x - side / 2, self.center_y - side / 2
        white = (x, y + side * 0.5, side, side * 0.48)
        draw_cushion("white", white)
        draw_heap(self.fakes, inset(white, dp(22), side * 0.14), INK["white"])
        draw_cushion("black", (x, y, side * 0.66, side * 0.44))
        draw_icon("bell", x + side * 0.84, y + side * 0.22, side * 0.22, self.palette.bright)


class _Rubies(BoxDrawing):
    """The rubies of the set-up, which everybody sees go in."""

    mirrors = False

    def draw_fronts(self) -> None:
        for level in LEVELS:
            draw_texture(
                pieces.gem(Gem.RUBY, int(self.stand.unit * 0.27)), *self.drawer_centre(Position(level, Side.SOUTH))
            )


class _PlanScreen(Screen):
    def __init__(self, plan: Plan, then: Callable[[Plan], object]) -> None:
        super().__init__()
        self.plan, self._then = plan, then

    def start_button(self, last: bool = True) -> Button:
        text = _("Start the game") if last else _("Continue")
        return Button(text, partial(self._then, self.plan), "start", kind="main", icon="play")


class GuideScreen(_PlanScreen):
    def title(self) -> Words:
        return _("Set the table")

    def body(self) -> Widget:
        cushions = _("Everybody takes six cards, an alarm, a black cushion, and a white one with {gems}.")
        line_up = _(
            "Line up the long drawers. On the tablet’s side, put a ruby in the secret compartment of all three."
        )
        flip = _("Flip the box away from you. Put a ruby in the three that now face the tablet, and leave it so.")
        deal = _("Deal out 12 diamonds. In turn, each opens a drawer, puts theirs in, and may twist and flip.")
        steps = [
            (_Cushions(self.plan.fakes), cushions.format(gems=gems_text(self.plan.fakes))),
            (_Rubies(), line_up),
            (_Rubies(arrows=[{"do": "flip", "axis": "east-west"}]), flip),
            (_Dealt(), deal),
        ]
        panels = [
            Panel(
                sized(Text(str(number), theme.HEADLINE, self.palette.bright, "display"), height=36),
                picture,
                sized(Text(text, theme.BODY + 1), share=0.8),
            )
            for number, (picture, text) in enumerate(steps, 1)
        ]
        pictures = centred(grid(panels, 2 if portrait() else 4), height=None if portrait() else 540)
        return column(pictures, self.start_button(self.plan.depth not in (Depth.TRACKED, Depth.FOLLOWED)))


class _Dealt(Drawn):
    def draw(self) -> None:
        step = min(self.width / 4, self.height / 3)
        for index in range(12):
            x, y = self.center_x + (index % 4 - 1.5) * step, self.center_y + (index // 4 - 1) * step
            draw_texture(pieces.gem(Gem.DIAMOND, int(step * 0.8)), x, y)


class SeatsScreen(_PlanScreen):
    def title(self) -> Words:
        return _("Who sits where?")

    def body(self) -> Widget:
        names = self.plan.names
        self.plan.sides = usual_sides(names) | self.plan.sides
        buttons = [
            Button(name, partial(self._move, name), f"move:{name}", icon="clockwise", repeats=True) for name in names
        ]
        hint = _("The tablet stands at the bottom edge of the drawing. Tap a name to move it to the next side.")
        side = centred(column(Text(hint, theme.BODY + 2), grid(buttons, 2, BUTTON, 6)), 520, 400)
        return column(split(sized(live(BoxDrawing(), self._seat), share=1.3), side, gap=20), self.start_button())

    def _seat(self, box: BoxDrawing) -> None:
        box.names = {side: [name for name in self.plan.names if self.plan.sides[name] is side] for side in SIDES}
        box.redraw()

    def _move(self, name: str) -> None:
        self.plan.sides[name] = beside(self.plan.sides[name], Direction.CW)
        self.update()
