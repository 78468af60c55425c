"""What the shell stacks, and the two ways in which its widgets follow a change: `live` and `Part`."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit.drawing import Drawn, Unstyled
from companion.frontends.kivy.kit.layout import Some, lay_out
from companion.frontends.kivy.kit.theme import VELVET, Palette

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


def catch_up(widget: Any) -> None:
    """What `update` does, for widgets that stand outside a page, as in a dialog."""
    if follow := getattr(widget, "catch_up", None):
        follow()
    for child in widget.children[::-1]:
        catch_up(child)


def kept(build: Callable[[Data], Widget]) -> Callable[[Data], Widget]:
    """For a Part whose data come round again: each is built once, and from then on only brought up to date."""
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


class Page(Unstyled, BoxLayout):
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
