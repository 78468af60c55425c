"""Rows, columns, grids and panels as nested calls, and the two ways in which they follow a change: `live` and `Part`.

Sizes are in dp, and None children are left out.
"""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from kivy.core.window import Window
from kivy.effects.scroll import ScrollEffect
from kivy.metrics import dp
from kivy.uix.anchorlayout import AnchorLayout
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.gridlayout import GridLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit.drawing import Drawn, Unstyled, draw_plate
from companion.frontends.kivy.kit.theme import GAP, VELVET, Colour, Palette, faded, look

Some = TypeVar("Some", bound=Widget)


def portrait() -> bool:
    return bool(Window.height > Window.width)


def short() -> bool:
    """Whether the window is as low as a 1024 by 600 tablet."""
    return bool(Window.height < dp(700))


def sized(widget: Some, width: float | None = None, height: float | None = None, share: float | None = None) -> Some:
    """Fixes a width or a height. `share` weighs the widget against its siblings in what is not fixed."""
    if share is not None:
        widget.size_hint = [hint and share for hint in widget.size_hint]
    if width is not None:
        widget.size_hint_x, widget.width = None, dp(width)
    if height is not None:
        widget.size_hint_y, widget.height = None, dp(height)
    return widget


def detach(widget: Widget) -> None:
    """Frees a widget that outlives its screen's layout, so that the next layout can take it."""
    if widget.parent is not None:
        widget.parent.remove_widget(widget)


def reused(widget: Some) -> Some:
    """Detaches it, and has it forget the size and the place that the last layout gave it."""
    detach(widget)
    widget.size_hint, widget.size_hint_max, widget.pos_hint = (1, 1), (None, None), {}
    return widget


def _filled(layout: Some, children: Iterable[Widget | None]) -> Some:
    for child in filter(None, children):
        layout.add_widget(child)
    return layout


def _lined(layout: Some, children: Iterable[Widget | None]) -> Some:
    """Across a row or a column, a child fills the line or stands in its middle: its share counts only along it."""
    across = "x" if layout.orientation == "vertical" else "y"
    for child in filter(None, children):
        if getattr(child, f"size_hint_{across}") is not None:
            setattr(child, f"size_hint_{across}", 1)
        child.pos_hint = child.pos_hint or {f"center_{across}": 0.5}
        layout.add_widget(child)
    return layout


def row(*children: Widget | None, height: float | None = None, gap: float = GAP, pad: float = 0) -> BoxLayout:
    return sized(_lined(BoxLayout(spacing=dp(gap), padding=dp(pad)), children), height=height)


def column(*children: Widget | None, gap: float = GAP, pad: float = 0, tight: bool = False) -> BoxLayout:
    """A `tight` column is as tall as its children, which must then have heights of their own."""
    layout = _lined(BoxLayout(orientation="vertical", spacing=dp(gap), padding=dp(pad)), children)
    return _tight(layout) if tight else layout


def _tight(layout: Some) -> Some:
    layout.size_hint_y = None
    if not layout.children:
        layout.height = 0
    layout.bind(minimum_height=layout.setter("height"))
    return layout


def split(*children: Widget | None, gap: float = GAP) -> BoxLayout:
    """Side by side on a wide screen, one above the other on a tall one."""
    return column(*children, gap=gap) if portrait() else row(*children, gap=gap)


def grid(children: Iterable[Widget], columns: int, row_height: float | None = None, gap: float = GAP) -> GridLayout:
    """Equal cells. With a `row_height` it is as tall as its rows."""
    layout = _filled(GridLayout(cols=columns, spacing=dp(gap)), children)
    if row_height is None:
        return layout
    layout.fbind("children", _fill_cells)
    _fill_cells(layout, layout.children)
    layout.row_force_default, layout.row_default_height = True, dp(row_height)
    return _tight(layout)


def _fill_cells(_grid: GridLayout, cells: list[Widget]) -> None:
    """A button's own height would make it hang over the next row."""
    for cell in cells:
        if cell.size_hint_y is None and hasattr(cell, "action"):
            cell.size_hint_y = 1


def centred(child: Widget, width: float | None = None, height: float | None = None) -> AnchorLayout:
    """The child in the middle, no larger than the sizes given."""
    child.size_hint = [hint and 1 for hint in child.size_hint]
    child.size_hint_max = (width and dp(width), height and dp(height))
    return _filled(AnchorLayout(), [child])


def space(share: float = 1) -> Widget:
    return Widget(size_hint=(share, share))


class _StillScrollView(ScrollView):
    def _bind_inactive_bar_color(self, *_args: object) -> None:
        """Kivy would fade the bar from one colour to the same, and redraw the window for it."""


def scroll(*children: Widget | None, gap: float = GAP) -> ScrollView:
    """A tight column that scrolls."""
    content = column(*children, gap=gap, tight=True)
    content.padding = (0, 0, 1, 0)  # plates are rounded to whole pixels, and a button could lose its right edge
    bar = look.palette.edge
    view = _StillScrollView(do_scroll_x=False, bar_width=dp(4), bar_color=bar, bar_inactive_color=bar)
    view.bar_margin = -dp(6)  # in the gap beside it: making room would wrap the text anew, which can end the scrolling
    view.effect_cls, view.always_overscroll = ScrollEffect, False

    def scroll_if_needed(*_args: object) -> None:
        # A page that can scroll holds every tap back for a moment, in case it is a swipe.
        view.do_scroll_y = content.height > view.height

    for part in (view, content):
        part.fbind("height", scroll_if_needed)
    return _filled(view, [content])


def lay_out(root: Widget) -> None:
    """One pass from the outside in. Left alone, Kivy starts inside and does each layout again for every parent."""
    for widget in root.walk(restrict=True):
        if isinstance(widget, BoxLayout | AnchorLayout | GridLayout) and not isinstance(widget.parent, ScrollView):
            # Text grows as it is given its width, and then the layout does need Kivy's second pass.
            own_heights = [each for each in (widget, *widget.children) if each.size_hint_y is None]
            heights = [each.height for each in own_heights]
            widget.do_layout()
            if heights == [each.height for each in own_heights]:
                widget._trigger_layout.cancel()


class Panel(Drawn, BoxLayout):
    """A column on a plate."""

    def __init__(
        self,
        *children: Widget | None,
        gap: float = GAP,
        pad: float = 12,
        tight: bool = False,
        fill: Colour | None = None,
        edge: Colour | None = None,
        **options: Any,
    ) -> None:
        super().__init__(orientation="vertical", spacing=dp(gap), padding=dp(pad), **options)
        self.fill, self.edge = fill or faded(self.palette.panel, 0.86), edge or faded(self.palette.edge, 0.55)
        _lined(self, children)
        if tight:
            _tight(self)

    def draw(self) -> None:
        draw_plate(self.box, self.fill, self.edge)


Data = TypeVar("Data")


def live(widget: Some, follow: Callable[[Some], object]) -> Some:
    """Has `follow` bring the widget up to date, now and at each `update` of its page."""
    widget.catch_up = lambda: follow(widget)
    follow(widget)
    return widget


class Part(Unstyled, BoxLayout, Generic[Data]):
    """A region that keeps its widgets until `source` gives other data. It takes any fixed size from its content."""

    def __init__(self, source: Callable[[], Data], build: Callable[[Data], Widget | None]) -> None:
        super().__init__()
        self._source, self._build = source, build
        self._fitted: set[str] = set()
        self._fill(source())
        self.fbind("parent", self._fit)

    def catch_up(self) -> None:
        if (data := self._source()) != self._data:
            self._fill(data)
            lay_out(self)

    def _fill(self, data: Data) -> None:
        self._data = data
        self.clear_widgets()
        if (content := self._build(data)) is not None:
            self.add_widget(content)
            content.fbind("size", self._fit)
        self._fit()

    def remove_widget(self, widget: Widget, *args: object, **options: object) -> None:
        """Content that outlives the part, as a board does, must not keep the whole layout alive."""
        widget.funbind("size", self._fit)
        super().remove_widget(widget, *args, **options)

    def _fit(self, *_args: object) -> None:
        for hint, length in (("size_hint_x", "width"), ("size_hint_y", "height")):
            if not self.children or getattr(self.children[0], hint) is None:
                if getattr(self, hint) is not None or hint in self._fitted:
                    self._fitted.add(hint)
                    setattr(self, hint, None)
                    # An empty part gives back the gap that its row or column leaves for it.
                    gap = self.parent.spacing if isinstance(self.parent, BoxLayout) else 0
                    setattr(self, length, getattr(self.children[0], length) if self.children else -gap)
            elif hint in self._fitted:
                self._fitted.remove(hint)
                setattr(self, hint, 1)


def only_if(wanted: Callable[[], object], build: Callable[[], Widget]) -> Widget:
    """A Part that is there while it is wanted."""
    return Part(lambda: bool(wanted()), lambda shown: build() if shown else None)


def catch_up(widget: Any) -> None:
    """What `update` does, for widgets that stand outside a page, as in a dialog."""
    if follow := getattr(widget, "catch_up", None):
        follow()
    for child in widget.children[::-1]:
        catch_up(child)


def kept(build: Callable[[Data], Widget]) -> Callable[[Data], Widget]:
    """For a Part whose data recur: each is built once, and from then on only brought up to date."""
    built: dict[Data, Widget] = {}

    def fetch(data: Data) -> Widget:
        if data in built:
            catch_up(built[data])
            for widget in built[data].walk(restrict=True):
                if isinstance(widget, Drawn) and not widget.painted:  # it was put away before its first frame
                    widget.redraw()
        else:
            built[data] = build(data)
        return built[data]

    return fetch


class BaseScreen(Unstyled, BoxLayout):
    """A screen as the shell knows it."""

    palette: Palette = VELVET
    in_game = False  # the display stays awake while such a screen is open

    def update(self) -> None:
        """Brings the `live` widgets and the Parts up to date. One that is not showing is built when it next shows."""
        if self.parent is not None:
            for child in self.children[::-1]:
                catch_up(child)

    def rebuild(self) -> None:
        """Builds it all: when it comes to the top, and for another language or shape of window."""

    def back(self) -> None:
        """The bar's arrow, Escape, and Android's back button."""

    def shown(self) -> None:
        """It has come to the top, for the first time or again."""

    def hidden(self) -> None:
        """Another screen covers it, or it is about to close."""

    def save(self) -> None:
        """It is about to close. Raises NotSaved if something would then be lost."""

    def closed(self) -> None:
        """It is gone for good: let go of files, threads and clocks."""

    def release_devices(self) -> None:
        """The dock's or the camera's own screen is about to open, and needs its device."""

    def paused(self) -> None:
        """The app went to the background or was minimised. Every open screen is told."""

    def resumed(self) -> None:
        """The app is in front again."""
