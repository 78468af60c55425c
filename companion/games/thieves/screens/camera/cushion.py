"""One cushion of a photo, close up, where taps put its count right."""

from collections.abc import Callable
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.camera.picture import PictureView
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button, Tappable, segments
from companion.frontends.kivy.kit.drawing import draw_texture
from companion.frontends.kivy.kit.layout import Part, live, row, short
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import TARGET
from companion.games.thieves.camera.count import PhotoCount
from companion.games.thieves.camera.seating import OWNED
from companion.games.thieves.screens.camera import marks, panels
from vision.reading import KINDS, Cushion

_TITLES = {"black": _("Black cushion"), "white": _("White cushion"), "red": _("Red cushion")}
_OWNED_TITLES = {"black": _("{name}’s black cushion"), "white": _("{name}’s white cushion")}
_HINTS = {
    "diamond": _("Tap the picture to mark a diamond. Tap it again to take it away."),
    "sapphire": _("Tap the picture to mark a sapphire. Tap it again to take it away."),
    "ruby": _("Tap the picture to mark a ruby. Tap it again to take it away."),
}


class KindButton(Tappable):
    """A kind of gem inside its ring, and how many are marked."""

    def __init__(self, kind: str, count: int, selected: bool, action: Action) -> None:
        super().__init__(action, f"kind:{kind}")
        self.kind, self.text, self.selected = kind, str(count), selected

    def draw(self) -> None:
        ink = self.draw_face(selected=self.selected)
        across = min(self.height - dp(10), self.width * 0.52)
        middle = self.center_x - across * 0.38, self.center_y
        marks.draw_ring(self.kind, middle, across)
        draw_texture(pieces.gem(self.kind, round(across * 0.48)), *middle)
        figure = (middle[0] + across / 2, self.y, across * 0.8, self.height)
        draw_text(self.text, figure, theme.HEADLINE, ink, "bold", owner=self)


class CushionScreen(Screen):
    """Goes on to the next cushion that needs a look, and closes after the last. `outline` asks for one's corners."""

    def __init__(self, count: PhotoCount, number: int, view: PictureView, outline: Callable[[int], object]) -> None:
        super().__init__()
        self.count, self.number, self.view, self._outline = count, number, view, outline
        self._kind = KINDS[0]

    def title(self) -> Words:
        name, colour = self.count.owner(self.number), self.count.cushions[self.number].colour
        return _TITLES[colour] if name is None else _OWNED_TITLES[colour].format(name=name)

    @property
    def _cushion(self) -> Cushion:
        return self.count.cushions[self.number]

    def body(self) -> Widget:
        self.view.tapped = self._tapped
        self.view.overlay = lambda view: marks.draw_gems(view, self._cushion, query=True)
        live(self.view, lambda view: view.zoom(marks.bounds(self._cushion, 0.03)))
        colours = {"black": _("Black"), "white": _("White"), "red": _("Red")}
        return panels.beside(
            self.view,
            panels.headline(_("Is every gem marked right?")),
            Part(
                lambda: self.count.concern(self.number),
                lambda concern: panels.note(concern or _("The camera saw nothing odd here."), warning=bool(concern)),
            ),
            row(*map(self._kind_button, KINDS), height=64 if short() else 76, gap=6),
            Part(lambda: _HINTS[self._kind], partial(panels.note, height=52)),
            Part(lambda: self._cushion.colour, lambda colour: segments(colours, colour, self._recolour, "colour")),
            row(
                Part(lambda: bool(self.count.players) and self._cushion.colour in OWNED, self._owner_button),
                Button(_("Its corners"), self._ask_corners, "corners", kind="quiet", size=16, height=TARGET),
                Button(_("Not a cushion"), self._remove, "remove", kind="quiet", size=16, height=TARGET),
                height=TARGET,
                gap=6,
            ),
            Button(_("Looks right"), self._accept, "looks-right", kind="main", icon="check"),
        )

    def _kind_button(self, kind: str) -> Widget:
        return Part(
            lambda: (self._cushion.counts[kind], kind == self._kind),
            lambda looks: KindButton(kind, *looks, partial(self._pick, kind)),
        )

    def _owner_button(self, owned: bool) -> Button | None:
        def choose() -> None:
            panels.choose_owner(self.shell, self.count.players, self.count.owner(self.number), self._give)

        return Button(_("Whose is it?"), choose, "owner", kind="quiet", size=16, height=TARGET) if owned else None

    def _tapped(self, point: Point) -> None:
        x, y, width, height = self.view.region
        # A wide window shows the neighbours too, and their gems are not this cushion's.
        if x <= point[0] <= x + width and y <= point[1] <= y + height:
            self.count.tap(self.number, point, self._kind, dp(TARGET / 2) / self.view.scale)
            self.update()

    def _pick(self, kind: str) -> None:
        self._kind = kind
        self.update()

    def _recolour(self, colour: str) -> None:
        self.count.set_colour(self.number, colour)
        self.update()

    def _give(self, name: str | None) -> None:
        self.count.seating.set_owner(self.number, name)
        self.update()

    def _ask_corners(self) -> None:
        self._outline(self.number)
        self.shell.pop()

    def _remove(self) -> None:
        self.count.remove(self.number)
        self._go_on()

    def _accept(self) -> None:
        self.count.looked.add(self.number)
        self._go_on()

    def _go_on(self) -> None:
        waiting = [number for number in self.count.to_check() if number != self.number]
        if waiting and self.count.seating.asked(self.count.cushions) is None:
            self.number, self._kind = waiting[0], KINDS[0]
            self.update()
        else:
            self.shell.pop()
