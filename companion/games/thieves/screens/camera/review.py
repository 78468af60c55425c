"""Counting from a photo: it is taken, its cushions are given to players and checked close up, and it is confirmed."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy.camera.picture import CaptureScreen, PictureView
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button, Tappable, segments, small_button
from companion.frontends.kivy.kit.drawing import draw_texture
from companion.frontends.kivy.kit.layout import Part, column, live, only_if, reused, row, short
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import BUTTON, TARGET
from companion.frontends.kivy.shell import Shell
from companion.games.thieves.camera import photos
from companion.games.thieves.camera.count import Counts, PhotoCount, cushion_at, usual_side
from companion.games.thieves.rules.gems import NO_GEMS, OWNED, Gems, cushion_name
from companion.games.thieves.screens.camera import marks
from vision.arrays import Array
from vision.reading import KINDS, Cushion
from vision.sources_feed import for_screen

LEARNING = "camera_learning"  # the settings' key: whether confirmed photos are kept and corrections learnt
_SHOWN_PIXELS = 2048  # the largest texture that every tablet takes
_TITLES = {"black": _("Black cushion"), "white": _("White cushion"), "red": _("Red cushion")}
_HINTS = {
    "diamond": _("Tap the picture to mark a diamond. Tap it again to take it away."),
    "sapphire": _("Tap the picture to mark a sapphire. Tap it again to take it away."),
    "ruby": _("Tap the picture to mark a ruby. Tap it again to take it away."),
}
Confirmed = Callable[[Array, PhotoCount], object]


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
        name, colour = self.count.owners.get(self.number), self._cushion.colour
        return _TITLES[colour] if name is None else cushion_name((name, colour))

    @property
    def _cushion(self) -> Cushion:
        return self.count.cushions[self.number]

    def body(self) -> Widget:
        self.view.tapped = self._tapped
        self.view.overlay = lambda view: marks.draw_gems(view, self._cushion, query=True)
        live(self.view, lambda view: view.zoom(marks.bounds(self._cushion, 0.03)))
        colours = {"black": _("Black"), "white": _("White"), "red": _("Red")}
        quiet = partial(Button, kind="quiet", size=16, height=TARGET)
        whose = partial(quiet, _("Whose is it?"), self._choose_owner, "owner")
        return marks.beside(
            self.view,
            marks.headline(_("Is every gem marked right?")),
            Part(
                lambda: self.count.concern(self.number),
                lambda concern: marks.note(concern or _("The camera saw nothing odd here."), warning=bool(concern)),
            ),
            row(*map(self._kind_button, KINDS), height=64 if short() else 76, gap=6),
            marks.note(lambda: _HINTS[self._kind], height=52),
            Part(lambda: self._cushion.colour, lambda colour: segments(colours, colour, self._recolour, "colour")),
            row(
                only_if(lambda: self.count.players and self._cushion.colour in OWNED, whose),
                quiet(_("Its corners"), self._ask_corners, "corners"),
                quiet(_("Not a cushion"), self._remove, "remove"),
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

    def _choose_owner(self) -> None:
        def give(seat: int | str) -> None:
            if isinstance(seat, int):
                owners[self.number] = players[seat]
            else:
                owners.pop(self.number, None)
            self.update()

        players, owners = self.count.players, self.count.owners
        names: dict[int | str, Words] = {**dict(enumerate(players)), "none": _("Nobody’s")}
        owner = players.index(owners[self.number]) if self.number in owners else "none"
        marks.choose_owner(self.shell, names, owner, give)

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
        if waiting and self.count.asked is None:
            self.number, self._kind = waiting[0], KINDS[0]
            self.update()
        else:
            self.shell.pop()


class ReviewScreen(Screen):
    """It waits for `counted`. Once confirmed, it closes and calls `done` with the image and its count."""

    def __init__(self, title: Words, image: Array, done: Confirmed, retake: Action) -> None:
        super().__init__()
        self.caption, self._image, self._done, self._retake = title, image, done, retake
        self.view = PictureView(text=_("Counting the gems…"))
        self.count = PhotoCount(())
        self._counting, self._seeking = True, False
        self._corners: list[Point] | None = None  # while they are being tapped
        self._outlined: int | None = None  # the cushion whose corners those are, unless it is a new one

    def counted(self, pixels: Array, count: PhotoCount) -> None:
        self.view.show(pixels, self._image)
        self.count, self._counting = count, False
        self._go_on()

    def _go_on(self) -> None:
        """Once every owner is known, the cushions that need a look come first."""
        waiting = self.count.to_check()
        if waiting and self.count.asked is None:
            self._zoom(waiting[0])
        else:
            self.update()

    def _zoom(self, number: int) -> None:
        self.count.assumed.clear()
        if self.parent is not None:
            self.shell.push(CushionScreen(self.count, number, self.view, self._ask_corners))

    def actions(self) -> list[Widget]:
        return [small_button(_("New photo"), self._retake, "retake", "camera", kind="quiet")]

    def body(self) -> Widget:
        self.view.tapped, self.view.overlay = self._tapped, self._draw_marks
        live(self.view, lambda view: view.zoom(None))
        return Part(lambda: self._counting, lambda counting: reused(self.view) if counting else self._counted_body())

    def _counted_body(self) -> Widget:
        return marks.beside(self.view, Part(self._progress, lambda _progress: column(*self._panel(), gap=marks.gap())))

    def _progress(self) -> object:
        """All that the panel depends on."""
        count = self.count
        return self._corners is None, bool(count.cushions), count.asked, count.counts(), count.to_check()

    def _panel(self) -> list[Widget | None]:
        if self._corners is not None:
            return [
                marks.headline(_("Tap the cushion’s four corners")),
                marks.note(_("No cushion could be made out there."), True, 60) if self._outlined is None else None,
                marks.note(_("For a round cushion, tap the corners of a square around it.")),
                Button(_("Cancel"), self.back, "cancel", kind="quiet"),
            ]
        if not self.count.cushions:
            return [
                marks.headline(_("No cushion was found")),
                marks.note(_("Tap a cushion in the photo, or take a new one from above, in good light."), warning=True),
                Button(_("Tap them in"), self.shell.pop, "by-hand", icon="edit") if self.count.players else None,
            ]
        return self._owners_panel(*asked) if (asked := self.count.asked) else self._confirming_panel()

    def _owners_panel(self, name: str, colours: list[str]) -> list[Widget | None]:
        def skip(*names: str) -> None:
            self.count.passed.update(names)
            self._go_on()

        return [
            marks.headline(marks.ask_for(name, colours)),
            marks.CountList(self.count.players, self.count.counts()),
            row(
                Button(_("Not in the photo"), partial(skip, name), "skip", size=16),
                Button(_("That is all"), partial(skip, *self.count.players), "enough", size=16),
                height=BUTTON,
            ),
        ]

    def _confirming_panel(self) -> list[Widget | None]:
        count, waiting = self.count, self.count.to_check()
        counts = count.counts()
        if waiting:
            heading = ngettext("{count} cushion needs a look", "{count} cushions need a look", len(waiting))
            main = Button(_("Check"), self._go_on, "check", kind="main")
        else:
            heading = _("Is this right? Tap a cushion to change it.")
            confirm = self._confirm if counts or not count.players else None
            main = Button(_("Confirm"), confirm, "confirm", kind="main", icon="check")
        names = [name for name in count.players if name in count.owners.values() or count.first in (None, name)]
        missed = marks.note(_("If a cushion has no outline, tap it.") if not counts else "", height=44)
        if counts:
            listing: Widget = marks.CountList(names, counts)
            if any((name, colour) not in counts for name in names for colour in OWNED):
                missed = marks.note(_("A dash is a cushion that was not found. Tap it in the photo."), True, 44)
        elif count.players:
            listing = marks.note(_("Only a cushion that has an owner is counted."), warning=True)
        else:
            listing = marks.note(_("The camera learns from the marks, so each gem needs the right one."))
        return [marks.headline(heading), listing, missed, main]

    def _draw_marks(self, view: PictureView) -> None:
        waiting, palette = self.count.to_check(), self.palette
        for cushion in self.count.cushions.values():
            marks.draw_gems(view, cushion)
        for number, cushion in self.count.cushions.items():
            name = self.count.owners.get(number)
            if number in waiting:
                icon, ink = "warning", palette.warning
            elif name is not None or not self.count.players:
                icon, ink = "check", palette.bright
            else:
                icon, ink = "" if cushion.colour == "red" else "help", palette.muted
            marks.draw_outline(view, cushion, ink)
            if icon:
                marks.draw_tag(view, cushion, name or "", icon, ink)
        for corner in self._corners or ():
            marks.draw_corner(view, corner)

    def _tapped(self, point: Point) -> None:
        """A tap on the photo never opens a close-up unless it asks for one, or the next tap would mark a gem there."""
        number = cushion_at(self.count.cushions, point)
        if self._corners is not None:
            self._add_corner(self._corners, point)
        elif number is None:
            self._seek(point)
        elif number in self.count.assumed:  # the tap only says what was taken for granted
            self.count.assumed.remove(number)
        elif self.count.give(number):
            self.update()
        else:
            self._zoom(number)

    def _seek(self, point: Point) -> None:
        def found(cushion: Cushion | None) -> None:
            self._seeking = False
            if cushion is None or cushion_at(self.count.cushions, cushion.centre) is not None:
                self._ask_corners(None)
            else:
                self.count.give(self.count.add(cushion))
            self.update()

        def failed(refusal: Refusal) -> None:
            self._seeking = False
            self.shell.toast(refusal.reason)

        if not self._seeking:
            self._seeking, side = True, usual_side(self.count.cushions)
            self.shell.work(partial(photos.count_at, self._image, point, side), found, failed)

    def _ask_corners(self, number: int | None) -> None:
        self._corners, self._outlined = [], number

    def _add_corner(self, corners: list[Point], point: Point) -> None:
        def added(cushion: Cushion) -> None:
            if self._corners is corners:  # not cancelled meanwhile
                self._corners = None
                self.count.give(self.count.add(cushion, self._outlined))
                self.update()

        def refused(refusal: Refusal) -> None:
            corners.clear()
            self.view.redraw()
            self.shell.toast(refusal.reason)

        if len(corners) < 4:
            corners.append(point)
            self.view.redraw()
            if len(corners) == 4:
                self.shell.work(partial(photos.count_inside, self._image, tuple(corners)), added, refused)

    def _confirm(self) -> None:
        image = self._image  # closing lets go of it
        self.shell.pop()
        self.shell.attempt(partial(self._done, image, self.count))

    def back(self) -> None:
        if self._corners is None:
            self.shell.pop()
        else:
            self._corners = None
            self.update()

    def closed(self) -> None:
        # Widgets wait for the garbage collector, and a photo is too large to wait with them.
        self._image = self._image[:1, :1].copy()
        self.view.blank()


def photograph(
    shell: Shell,
    title: Words,
    hint: Words,
    done: Confirmed,
    players: Sequence[str] = (),
    first: str | None = None,
    fakes: Gems = NO_GEMS,
) -> None:
    """From the viewfinder through the review. The last three are as for a PhotoCount."""

    def review(image: Array) -> None:
        screen = ReviewScreen(title, image, done, lambda: shell.replace(viewfinder()))
        count = partial(PhotoCount.of, image, players, first, fakes)
        shell.push(screen)
        shell.work(lambda: (for_screen(image, _SHOWN_PIXELS), count()), lambda result: screen.counted(*result))

    viewfinder = partial(CaptureScreen, title, review, hint, by_hand=bool(players))
    shell.push(viewfinder())


def count_cushions(
    shell: Shell, players: Sequence[str], first: str | None, fakes: Gems, done: Callable[[Counts], object]
) -> None:
    """Calls `done` with the confirmed cushions, if any are. The score never waits for a lesson, or fails with it."""

    def confirmed(image: Array, count: PhotoCount) -> None:
        def keep() -> None:
            photos.keep_confirmed(image, truth, others)
            if count.corrected:
                photos.learn(image, truth, others)

        truth, others = count.truth(), count.not_cushions()
        if (truth or others) and shell.settings.get(LEARNING, False):
            shell.work(keep, lambda _none: None, lambda refusal: shell.toast(refusal.reason))
        done(count.counts())

    title = _("Count the table") if first is None else _("Count {name}’s gems").format(name=first)
    hint = _("Spread the gems out, and take the cushions from above.")
    photograph(shell, title, hint, confirmed, players, first, fakes)
