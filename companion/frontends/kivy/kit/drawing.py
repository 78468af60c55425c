"""A widget that paints itself once a frame, after layout has settled, and the strokes that it paints with."""

from collections.abc import Callable
from typing import Any

from kivy.graphics import BorderImage, Canvas, Color, Rectangle
from kivy.graphics.texture import Texture
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words
from companion.frontends.kivy.kit import art
from companion.frontends.kivy.kit.icons import icon
from companion.frontends.kivy.kit.theme import WHITE, Colour, look, say

Box = tuple[float, float, float, float]  # x, y, width, height, from the bottom left

_stale: dict["Drawn", None] = {}


def forget_discarded() -> None:
    """A screen built twice in one frame leaves widgets behind that were never laid out."""
    for widget in [each for each in _stale if not each.painted and each.get_root_window() is None]:
        del _stale[widget]


def paint_stale() -> None:
    """Runs just before the window draws. Layouts move a widget many times a frame, and only the last counts."""
    forget_discarded()
    while _stale:
        widget, _none = _stale.popitem()
        widget.clipped, widget.painted = False, True
        widget.canvas.before.clear()
        with widget.canvas.before:
            widget.draw()


class Unstyled(Widget):
    """Kivy styles widgets by their class's name, and our Button is not its Button."""

    def apply_class_lang_rules(self, *_args: object, **_options: object) -> None:
        pass


class Translated:
    """An attribute that is given Words, and reads as text in whatever language the screens have by then."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._stored = f"_{name}_words"

    def __get__(self, widget: object, _owner: type) -> str:
        return say(getattr(widget, self._stored, ""))

    def __set__(self, widget: object, words: Words) -> None:
        setattr(widget, self._stored, words)


class Drawn(Unstyled):
    """Subclasses paint in `draw`, beneath any children, and call `redraw` when their looks change."""

    text = Translated()  # what it says, which the demo and the tests read too
    detail = Translated()
    clipped = False  # whether some of its text did not fit
    painted = False

    def __init__(self, **options: Any) -> None:
        self.palette = look.palette
        self._kept: dict[object, tuple[object, Canvas]] = {}
        super().__init__(**options)
        self.fbind("parent", self.redraw)
        self.fbind("pos", self.redraw)
        self.fbind("size", self.redraw)
        self.redraw()

    @property
    def box(self) -> Box:
        return self.x, self.y, self.width, self.height

    def redraw(self, *_args: object) -> None:
        if self not in _stale:
            _stale[self] = None
            self.canvas.ask_update()

    def draw(self) -> None:
        """Paints with canvas instructions."""

    def keep(self, part: object, looks: object, paint: Callable[[], object]) -> None:
        """Inside `draw`: paints a part only if its `looks` differ from last time, and else reuses its strokes."""
        if part in self._kept and self._kept[part][0] == looks:
            self.canvas.before.add(self._kept[part][1])
            return
        canvas = Canvas()
        with canvas:
            paint()
        self._kept[part] = looks, canvas


def inset(box: Box, across: float, upright: float | None = None) -> Box:
    upright = across if upright is None else upright
    return box[0] + across, box[1] + upright, box[2] - 2 * across, box[3] - 2 * upright


def draw_plate(
    box: Box, fill: Colour, edge: Colour | None = None, radius: float | None = None, line: float = 1, sheen: float = 0
) -> None:
    """A rounded plate. `radius` and `line` are in dp."""
    corner = max(1, int(min(dp(look.palette.radius if radius is None else radius), min(box[2:]) / 2 - 2)))
    Color(*WHITE)
    BorderImage(
        texture=art.plate(fill, edge or fill, corner, dp(line), sheen),
        border=(corner + 2,) * 4,
        pos=(round(box[0]), round(box[1])),
        size=(round(box[2]), round(box[3])),
    )


def draw_texture(texture: Texture, x: float, y: float, tint: Colour = WHITE) -> None:
    """At its own size, centred on a point."""
    Color(*tint)
    Rectangle(texture=texture, size=texture.size, pos=(round(x - texture.width / 2), round(y - texture.height / 2)))


def draw_picture(name: str, box: Box, tint: Colour = WHITE) -> None:
    """One of those that `python -m tools.art` paints, stretched over a box."""
    Color(*tint)
    Rectangle(texture=art.fitted(name, box[2]), pos=box[:2], size=box[2:])


def draw_icon(name: str, x: float, y: float, pixels: float, colour: Colour) -> None:
    draw_texture(icon(name, round(pixels)), x, y, colour)


class Picture(Drawn):
    """A square picture, as large as fits. `source` makes the texture for a size in pixels."""

    def __init__(self, source: Callable[[int], Texture], tint: Colour = WHITE, **options: Any) -> None:
        self.source, self.tint = source, tint
        super().__init__(**options)

    def draw(self) -> None:
        draw_texture(self.source(max(1, int(min(self.size)))), self.center_x, self.center_y, self.tint)
