"""The box with see-through drawers, and the X-ray replay of a finished game, which plays by itself or is scrubbed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from kivy import graphics
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import _, joined
from companion.frontends.kivy.kit import motion, pieces
from companion.frontends.kivy.kit.controls import Button, small_button
from companion.frontends.kivy.kit.drawing import (
    Drawing,
    Drawn,
    draw_box,
    draw_icon,
    draw_plate,
    draw_texture,
    inset,
    square,
)
from companion.frontends.kivy.kit.layout import Panel, column, live, portrait, row, short, sized
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, LARGE, SMALL, SMALLEST, VELVET, WHITE, faded, mixed, rgb
from companion.games.thieves.rules import lines, moves
from companion.games.thieves.rules.box import Box, Compartment, Position, drawer_at
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.screens.animation import Animator, sound_handlings
from companion.games.thieves.screens.box import VIEW_SETTING, BoxDrawing, fill_facet, frame_facet, sitting
from companion.games.thieves.screens.box_solid import Facet, Point, Viewpoint
from companion.games.thieves.screens.widgets import Roster
from companion.games.thieves.views.view import Highlight, View, XrayFrame

_LOOKING_SECONDS, _READING_SECONDS = 0.9, 1.6
_GLASS, _UNDERSIDE = rgb("236356"), rgb("030b09")
_HIGHLIGHT_ICONS = {Highlight.ALARM: ("bell", VELVET.bright), Highlight.NEAR_MISS: ("close", VELVET.warning)}

# What stands in a compartment: a gem's name and count, "alarm" and its owner's seat, or "unknown".
Item = tuple[str, int]


class GlassBox(BoxDrawing):
    """Each front shows both compartments. With no `contents` it is plain wood. `ringed` drawers get a bright frame."""

    def __init__(self, contents: Box | None, **looks: Any) -> None:
        self.contents = contents
        self.ringed: list[Position] = []
        super().__init__()
        self.restyle(**looks)

    def show(self, contents: Box | None, handlings: Sequence[Line] = (), opened: Position | None = None) -> None:
        """Goes through the twists and flips that led to these contents, and then slides a drawer out."""
        motion.finish(self)
        self.restyle(contents=contents)
        if handlings:
            self.handle(handlings, lambda: setattr(self, "opened", opened))
        else:
            self.opened = opened

    def draw(self) -> None:
        self._shown = self.contents and reduce(_undone, reversed(self.to_come), self.contents)
        super().draw()

    def front_looks(self, position: Position) -> object:
        drawer = self._shown and drawer_at(self._shown, position)
        return super().front_looks(position), drawer, position in self.ringed and not self.to_come

    def draw_front(self, facet: Facet, position: Position, viewpoint: Viewpoint) -> None:
        if self._shown is None:
            super().draw_front(facet, position, viewpoint)
            return
        drawer = drawer_at(self._shown, position)
        window = facet._replace(across=_times(facet.across, 0.97), up=_times(facet.up, 0.93))
        width, height = 2 * math.hypot(*window.across), math.hypot(*window.up)
        halves = (0.5, drawer.upper, drawer.upper_secret), (-0.5, drawer.lower, drawer.lower_secret)
        for middle, _compartment, _secret in halves:
            # What is underneath lies in the dark, also halfway through a flip.
            raised = 0.5 + middle * window.up[1] / max(1, height)
            half = window._replace(middle=window.at(0, middle))
            fill_facet(half.corners(1, 0.5), mixed(_UNDERSIDE, _GLASS, raised))
        frame_facet(window, VELVET.edge, 1)
        graphics.Color(*VELVET.accent)
        graphics.SmoothLine(points=[*window.at(-1, 0), *window.at(1, 0)], width=dp(1))
        for middle, compartment, secret in halves if width > 0.3 * viewpoint.scale else ():
            items = _items(compartment, secret)
            # In steps, since each size of a gem is painted once.
            side = 2 * int(min(0.125 * viewpoint.scale, abs(window.across[0]) * 1.3 / max(1, len(items))) / 2)
            for index, item in enumerate(items):
                across = (index - (len(items) - 1) / 2) * min(0.7, 1.9 / len(items))
                _draw_item(item, *window.at(across, middle), max(side, dp(10)))
        if position in self.ringed and not self.to_come:
            frame_facet(facet, WHITE, 2.5)


def _times(point: Point, share: float) -> Point:
    return point[0] * share, point[1] * share


def _undone(box: Box, line: Line) -> Box:
    """The box as it was before that handling. Any of them done four times leaves it as it was."""
    return reduce(moves.handled, [lines.read_handling(line)] * 3, box)


def _draw_legend(legend: Drawn) -> None:
    """An empty drawer's front and a ruby, with what each part means."""
    x, y, width, height = legend.box
    third, sample = height / 3, dp(44)
    draw_plate((x, y + third + dp(2), sample, 2 * third - dp(4)), _GLASS, faded(VELVET.accent, 0.7), 5)
    draw_plate(inset((x, y + third + dp(2), sample, third), dp(1.5)), _UNDERSIDE, radius=4)
    draw_box((x + 1, y + 2 * third - dp(1), sample - 2, dp(2)), VELVET.accent)
    _draw_item(("ruby", 1), x + sample / 2, y + third / 2, dp(22))
    for index, text in enumerate((_("In the secret compartment"), _("Below: it falls"), _("Above: it is found"))):
        place = (x + sample + dp(8), y + index * third, width - sample - dp(8), third)
        draw_text(text, place, SMALL, VELVET.muted, align="left", owner=legend)


def _items(compartment: Compartment, secret: Gems | None) -> list[Item]:
    items: list[Item] = []
    for gems in (compartment.gems, secret):
        items += [(gem.value, count) for gem, count in gems.kinds()] if gems is not None else []
    if compartment.alarm is not None:
        items.append(("alarm", compartment.alarm))
    return [*items, ("unknown", 0)] if compartment.gems is None or secret is None else items


def _draw_item(item: Item, x: float, y: float, side: float) -> None:
    kind, number = item
    pixels, points = max(4, int(side * 0.94)), max(SMALLEST, side / dp(1) * 0.66)
    if kind == "unknown":
        draw_text("?", (x - side, y - side, 2 * side, 2 * side), points, VELVET.muted, "bold")
    elif kind == "alarm":
        draw_icon("bell", x - side * 0.25, y, pixels, pieces.PLAYER_COLOURS[number])
        draw_texture(pieces.mark(number, max(4, int(side * 0.55))), x + side * 0.48, y)
    elif number == 1:
        draw_texture(pieces.gem(kind, pixels), x, y)
    else:
        draw_texture(pieces.gem(kind, pixels), x - side * 0.3, y)
        draw_text(str(number), (x - side * 0.25, y - side, side * 1.5, 2 * side), points, VELVET.text, "bold")


class Scrubber(Drawn):
    """A line through the game, with its highlights above it, and a dot below where something was never settled."""

    def __init__(self, frames: Sequence[XrayFrame], move: Callable[[int], object]) -> None:
        super().__init__()
        self.key, self.frames, self.at, self._move = "scrubber", frames, 0, move

    def point(self, index: int) -> tuple[float, float]:
        return self.x + dp(16) + (self.width - dp(32)) * index / max(1, len(self.frames) - 1), self.y + dp(18)

    def draw(self) -> None:
        (start, y), (end, _y), (now, _y) = self.point(0), self.point(len(self.frames) - 1), self.point(self.at)
        draw_plate((start - dp(5), y - dp(5), end - start + dp(10), dp(10)), self.palette.raised, self.palette.edge, 5)
        draw_plate((start - dp(5), y - dp(5), now - start + dp(10), dp(10)), self.palette.accent, radius=5)
        for index, frame in enumerate(self.frames):
            x, highlight = self.point(index)[0], next(reversed(frame.highlights), None)
            if frame.unsettled:
                draw_plate(square(x, y - dp(12), dp(5)), self.palette.muted, radius=3)
            if highlight is Highlight.RUBY:
                draw_texture(pieces.gem("ruby", round(dp(18))), x, y + dp(26))
            elif highlight:
                icon, ink = _HIGHLIGHT_ICONS[highlight]
                draw_icon(icon, x, y + dp(26), dp(16), ink)
        draw_plate(square(now, y, dp(28)), self.palette.accent, WHITE, 14, line=2)

    def _follow(self, touch: Any) -> None:
        self._move(round((touch.x - self.point(0)[0]) / (self.width - dp(32)) * (len(self.frames) - 1)))

    def on_touch_down(self, touch: Any) -> bool:
        if not self.is_hit(touch):
            return False
        touch.grab(self)
        self._follow(touch)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is self:
            self._follow(touch)
        return touch.grab_current is self


class XrayScreen(Screen):
    caption = _("X-ray replay")

    def __init__(self, view: View) -> None:
        super().__init__()
        self.frames, self.at, self._sitting = view.xray, 0, sitting(view)
        self._playing = True

    def actions(self) -> list[Widget]:
        action = self._next_highlight if any(frame.highlights for frame in self.frames) else None
        return [small_button(_("Next highlight"), action, "highlight", "gem", repeats=True)]

    @property
    def _frame(self) -> XrayFrame:
        return self.frames[self.at]

    def body(self) -> Widget:
        palette, first = self.palette, self._frame
        self._box = GlassBox(first.box, names=self._sitting, turns=self.shell.settings.get(VIEW_SETTING, 0) % 4)
        self._animator = Animator(self, self._box)
        self._roster = Roster(first.cushions, 3 if portrait() else 1, self._animator)
        title = Text(lambda: self._frame.title, LARGE + 2, palette.bright, "display", "left")
        story = Text(lambda: joined((*self._frame.story, *self._frame.unsettled), "\n"), BODY + 1, align="left")
        highlights = Text(lambda: joined(self._frame.highlights.values(), "\n"), LARGE, palette.warning, "bold", "left")
        self._scrubber = Scrubber(self.frames, self.show)
        self._turn_to(self.at)
        play = Button("", self._toggle, "play", kind="main")
        controls = row(
            live(play, lambda button: button.set(icon="pause" if self._playing else "play")),
            Button("", lambda: self.show(self.at - 1), "earlier", icon="back", repeats=True),
            self._scrubber,
            Button("", lambda: self.show(self.at + 1), "later", icon="next", repeats=True),
            height=BUTTON,
        )
        legend = sized(Drawing(_draw_legend), height=84)
        if portrait():
            notes = row(sized(story, share=1.2), highlights, sized(legend, width=220))
            words = sized(Panel(sized(title, height=34), notes, gap=2), height=170)
            rows = (len(first.cushions.players) + 3) // 3
            return column(words, self._box, sized(self._roster, height=72 * rows), controls)
        words = Panel(sized(title, height=92), sized(story, share=1.5), highlights, legend)
        middle = row(sized(self._roster, width=220 if short() else 260), sized(self._box, share=1.75), words)
        return column(middle, controls)

    def shown(self) -> None:
        self._play_on()

    def show(self, index: int) -> None:
        """Stops there, with the box as its player found it."""
        self._playing = False
        motion.cancel(self)
        self._turn_to(index)

    def _turn_to(self, index: int, handlings: Sequence[Line] = ()) -> None:
        """Changes the widgets in place, so that the scrubber stays under the finger."""
        self.at = max(0, min(index, len(self.frames) - 1))
        frame = self._frame
        self._animator.finish()
        self._box.ringed = [frame.opened] if frame.opened and not self._playing else []
        self._box.show(frame.box, handlings, frame.opened if self._playing else None)
        self._roster.restyle(view=self._before() if self._playing else frame.cushions)
        self._scrubber.restyle(at=self.at)
        self.update()

    def _before(self) -> View:
        return replace(self.frames[max(0, self.at - 1)].cushions, actor=self._frame.cushions.actor)

    # Playing by itself: the box is handled and opened, the gems go their ways, and there is time to read.

    def _toggle(self) -> None:
        if self._playing:
            self.show(self.at)
        else:
            self._playing, self.at = True, self.at % (len(self.frames) - 1 or 1)
            self._play_on()

    def _play_on(self, handlings: Sequence[Line] = ()) -> None:
        if self._playing:
            self._turn_to(self.at, handlings)
            motion.after(self, sound_handlings(self.shell.settings, handlings) + _LOOKING_SECONDS, self._act)

    def _act(self) -> None:
        frame = self._frame
        self._box.show(frame.left, opened=frame.opened)
        self._roster.restyle(view=frame.cushions)
        self._animator.play(self._before(), frame.cushions, frame.events)
        motion.after(self, _READING_SECONDS * (2 if frame.highlights else 1), self._next)

    def _next(self) -> None:
        if self.at == len(self.frames) - 1:
            self.show(self.at)
        else:
            self.at += 1
            self._play_on(self.frames[self.at - 1].handlings)

    def _next_highlight(self) -> None:
        marked = [index for index, frame in enumerate(self.frames) if frame.highlights]
        self.show(next((index for index in marked if index > self.at), marked[0]))
