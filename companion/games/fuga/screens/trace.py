"""Making a board: photographing it, tracing its places and roads from a few examples, and checking their names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum, auto
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

from kivy.uix.widget import Widget
from PIL import Image

from companion.core.errors import Illegal, Refusal
from companion.core.messages import Words, _, joined, ngettext
from companion.frontends.kivy.kit import layout
from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.layout import Panel, Part, column, grid, live, portrait, row, scroll, sized, split
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, LARGE, NOIR, SMALL, TARGET, Colour
from companion.frontends.kivy.shell import Shell
from companion.games.fuga import maps
from companion.games.fuga.maps import FIRST_NAME, Board, jpeg
from companion.games.fuga.overlay import Overlay, Sign, Track
from companion.games.fuga.rules import places
from companion.games.fuga.rules.citymap import CityMap, Place, unreachable
from companion.games.fuga.rules.naming import COLOUR_NAMES, count_places
from companion.games.fuga.rules.pieces import Colour as RoadColour
from companion.games.fuga.rules.pieces import Road
from companion.games.fuga.screens import graphics, widgets
from companion.games.fuga.screens.boardview import BoardListener, MapView, Target
from companion.games.fuga.screens.mapview import USUAL_ASPECT, Cutouts
from companion.games.fuga.screens.widgets import BESIDE_NAME, NoirScreen, RoadButton, icon_button, small_segments
from companion.games.fuga.tracing import Reading, Tracing

if TYPE_CHECKING:
    from companion.games.fuga.board_photo import BoardPhoto, Progress
    from vision.arrays import Array

Found = TypeVar("Found")

_START = {"1": (0.06, 0.06), "2": (0.94, 0.06), "3": (0.94, 0.94), "4": (0.06, 0.94)}
_WHOLE = ((0, 0), (1, 0), (1, 1), (0, 1))
_WORKING_SIDE = 3000
_SMALLEST_AREA = 0.01


def photograph(shell: Shell, done: Callable[[bytes], object]) -> None:
    """Takes a photo from the camera or a file, and gives `done` the straightened JPEG."""
    from companion.frontends.kivy.camera.picture import CaptureScreen

    def taken(frame: "Array") -> None:
        shell.work(partial(_shrunk, frame), lambda found: shell.push(CornersScreen(*found, done)))

    hint = _("Get all four corners of the board into the picture.")
    shell.push(CaptureScreen(_("Photograph the board"), taken, hint))


def _shrunk(frame: "Array") -> tuple[Image.Image, list[Point] | None]:
    """The photo at its working size, and the board's corners if they are found."""
    from vision.board import corners

    found = corners.find(frame)
    photo = Image.fromarray(frame[:, :, ::-1])
    photo.thumbnail((_WORKING_SIDE, _WORKING_SIDE))
    return photo, None if found is None else [(x, y) for x, y in found.tolist()]


def _check(corners: Sequence[Point]) -> None:
    """The corners, from 0 to 1, must go clockwise round a real area."""
    turns = [
        (x1 - x0) * (y2 - y1) - (y1 - y0) * (x2 - x1)
        for (x0, y0), (x1, y1), (x2, y2) in ((corners[i - 2], corners[i - 1], corners[i]) for i in range(4))
    ]
    if min(turns) < _SMALLEST_AREA:
        raise Illegal(_("Put each ring on its own corner of the board, so that the lines do not cross."))


def clamped(point: Point) -> Point:
    return round(min(1, max(0, point[0])), 4), round(min(1, max(0, point[1])), 4)


class CornersScreen(NoirScreen, BoardListener):
    def __init__(self, photo: Image.Image, corners: list[Point] | None, done: Callable[[bytes], object]) -> None:
        super().__init__()
        self._done, self._busy, self._found = done, False, corners is not None
        self._load(photo, corners or list(_START.values()))

    def _load(self, photo: Image.Image, corners: list[Point]) -> None:
        self._photo, self._corners = photo, dict(zip(_START, corners, strict=True))
        preview = photo.reduce(max(1, max(photo.size) // 1200))
        self._board = MapView(CityMap("", (), ()), jpeg(preview), steady=True)
        self._board.snaps = False

    def title(self) -> Words:
        if self._found:
            return _("Are the rings on the board’s corners? If not, drag them")
        return _("Drag the four rings onto the board’s corners")

    def actions(self) -> list[Widget]:
        return [Part(lambda: self._board, lambda board: board.button_row())]

    def body(self) -> Widget:
        button = partial(Button, when=lambda: not self._busy)
        buttons = (
            button(_("Turn"), self._turn, "turn", icon="clockwise", repeats=True),
            button(_("It is straight already"), partial(self._finish, whole=True), "whole"),
            button(_("Straighten"), self._finish, "straighten", kind="main", icon="check"),
        )
        board = Part(lambda: self._board, lambda board: board.placed(self._paint))
        return column(board, row(*buttons, height=BUTTON))

    def _paint(self) -> None:
        self._board.city = CityMap("", tuple(Place(name, *point) for name, point in self._corners.items()), ())
        outline = Track((*self._corners, "1"), "outline")
        self._board.show(Overlay(chosen=list(self._corners), tracks=[outline]), self)

    def drag_ink(self, target: Target) -> Colour:
        return graphics.RED

    def drop(self, target: Target, place: str | None, point: Point) -> None:
        self._corners[target] = clamped(point)
        self.update()

    def tap_board(self, target: Target | None, point: Point) -> None:
        """A tap on the ground fetches the ring of its quarter of the photo."""
        if target is None:
            self.drop(("12", "43")[point[1] > 0.5][point[0] > 0.5], None, point)

    def _turn(self) -> None:
        turned = [(1 - y, x) for x, y in self._corners.values()]
        self._load(self._photo.transpose(Image.Transpose.ROTATE_270), [turned[-1], *turned[:-1]])
        self.update()

    def _finish(self, whole: bool = False) -> None:
        def straighten() -> bytes:
            from companion.games.fuga.board_photo import straightened

            return straightened(self._photo, corners)

        def use(picture: bytes) -> None:
            if self.parent is not None:
                self.shell.pop()
                self._done(picture)

        corners = _WHOLE if whole else tuple(self._corners.values())
        _check(corners)
        self._busy = True
        self.update()
        self.shell.work(straighten, use)


EXAMPLES = 5  # places to tap before the app proposes the rest


class TracingTool(StrEnum):
    PLACES = auto()
    ROADS = auto()


def begin_tracing(shell: Shell, done: Callable[[Board], object], picture: bytes | None = None) -> None:
    board = Board(CityMap(FIRST_NAME, (), (), aspect=None if picture else USUAL_ASPECT), picture, maps.new_id())
    shell.push(screen := TraceScreen(board, done))
    if picture:
        shell.attempt(partial(maps.save_tracing, board))  # last, so that a full disk does not lose the photo
    else:
        shell.push(PlaceListScreen(screen.tracing))


class TraceScreen(NoirScreen, BoardListener):
    caption = _("Trace your board")

    def __init__(self, board: Board, done: Callable[[Board], object]) -> None:
        super().__init__()
        self.tracing, self._done, self._photo = Tracing(board), done, board.picture
        self._board = MapView(board.city, board.picture, steady=True)
        few = board.picture and len(board.city.places) < places.MIN_PLACES
        self._tool = TracingTool.PLACES if few else TracingTool.ROADS
        self._colour = RoadColour.GREEN
        self._fault: Words | None = None
        self._progress: int | None = None  # per cent, while the app is looking at the photo
        self._doubt: Place | Road | None = None  # that is being asked about
        self._read: set[Point] = set()  # the places whose names have been looked for

    def actions(self) -> list[Widget]:
        tracing, small = self.tracing, partial(icon_button, repeats=True)
        undo = small("undo", "undo", self.updating(tracing.undo), when=lambda: tracing.done)
        redo = small("redo", "redo", self.updating(tracing.redo), when=lambda: tracing.undone)
        return [*self._board.buttons(), undo, redo]

    def body(self) -> Widget:
        def state() -> object:
            return self._tool, self._colour, self._doubt, self._progress is None, self._can_find()

        board = self._board.placed(self._paint)
        report = Panel(Part(lambda: (self.tracing.city, self._instruction()), lambda _traced: self._report()))
        names = {TracingTool.PLACES: _("Places"), TracingTool.ROADS: _("Roads")}
        save = Button(_("Save and play"), None, "save", kind="main", icon="check")
        listing = Button(_("Names"), self._show_names, "names", height=None, size=SMALL + 1)
        choice = sized(small_segments(names, self._tool, self._pick_tool, "tool"), share=2)
        tools = Part(state, self._controls), row(choice, listing, height=TARGET, gap=6), live(save, self._offer_saving)
        if portrait():
            return column(board, row(report, column(Widget(), *tools, gap=6), height=250))
        return row(board, sized(column(report, *tools, gap=6), width=280))

    @property
    def _unread(self) -> bool:
        spots = {place[1:] for place in self.tracing.city.places if place.name.isdigit()}
        return bool(self._photo and spots - self._read)

    def _offer_saving(self, save: Button) -> None:
        words, action = (_("Read the names"), self._show_names) if self._unread else (_("Save and play"), self._save)
        save.set(text=words, action=None if self._fault or self._progress is not None else action)

    def _controls(self, _state: object) -> Widget:
        if doubt := self._doubt:
            yes, no = (partial(self.updating(self.tracing.settle), doubt, right) for right in (True, False))
            return row(Button(_("No"), no, "wrong"), Button(_("Yes"), yes, "right", kind="main"), height=BUTTON, gap=6)
        roads = self._tool is TracingTool.ROADS
        pens = (RoadButton(each, partial(self._pick_colour, each), each is self._colour) for each in RoadColour)
        words = _("Find the other roads") if roads else _("Find more places")
        find = Button(words, self._find, "find", icon="search") if self._can_find() else None
        return column(row(*pens, height=BUTTON, gap=6) if roads else None, find, gap=6, tight=True)

    def _pick_tool(self, tool: TracingTool) -> None:
        self._tool = tool
        self.update()

    def _pick_colour(self, colour: RoadColour) -> None:
        self._colour = colour
        self.update()

    def _paint(self) -> None:
        city, self._fault = self.tracing.city, self.tracing.fault()
        self._board.city, self._board.snaps = city, self._tool is TracingTool.ROADS
        cut_off = unreachable(city.names, city.roads) if city.roads and not self._finding_roads else []
        overlay = Overlay(signs=[(place, Sign("fault")) for place in cut_off])
        doubt = next(iter(self.tracing.doubts), None)
        if doubt:
            ends = doubt[:2] if isinstance(doubt, Road) else (doubt.name,)
            # The map's own lines would hide what is being asked about.
            self._board.city = replace(city, roads=())
            overlay = Overlay(chosen=ends)
            if doubt != self._doubt:
                self._board.frame(ends)
        self._doubt = doubt
        self._board.show(overlay, self if self._progress is None else BoardListener())

    @property
    def _finding_roads(self) -> bool:
        """Whether only example roads are drawn so far. Places that are cut off are then no fault."""
        return bool(self._photo) and len(self.tracing.city.roads) < len(self.tracing.city.places) / 2

    def _report(self) -> Widget:
        city = self.tracing.city
        roads = ngettext("{count} road", "{count} roads", len(city.roads)).format(count=len(city.roads))
        few = len(city.places) < places.MIN_PLACES
        early = self._photo and len(city.places) < EXAMPLES if few else self._finding_roads
        fault = None if early or self._doubt or self._progress is not None else self._fault
        return scroll(
            Paragraph(joined([count_places(len(city.places)), roads], " · "), LARGE + 4, NOIR.text, "display"),
            Paragraph(self._instruction(), BODY, face="bold" if self._doubt else "plain"),
            Paragraph(fault, SMALL + 1, NOIR.warning) if fault else None,
            gap=6,
        )

    def _instruction(self) -> Words:
        city = self.tracing.city
        if self._progress is not None:
            return _("Looking at the photo: {share} %").format(share=self._progress)
        if isinstance(self._doubt, Road):
            words = _("Does a road of this colour join the two red rings? {colour}. ({count} to check)")
            return words.format(colour=COLOUR_NAMES[self._doubt.colour], count=len(self.tracing.doubts))
        if self._doubt:
            return _("Is there a place in the red ring? ({count} to check)").format(count=len(self.tracing.doubts))
        if self._tool is TracingTool.ROADS:
            if self._finding_roads:
                return _(
                    "Drag along two roads of each colour, where no other runs beside them. "
                    "Then let the app find the others."
                )
            how = _("Drag from place to place, through as many as you like, to draw roads. Drag again to rub them out.")
            return how if self._photo else joined([_("Roads can wait."), how])
        if not self._photo:
            return _("Tap the sheet to add a place, or drag one to move it.")
        if len(city.places) < EXAMPLES:
            return _("Tap five places. If they do not all look alike, tap one of each kind.")
        return _("Tap a place that is missing, or a number that is no place. Roads can wait.")

    def _can_find(self) -> bool:
        city = self.tracing.city
        examples = city.roads if self._tool is TracingTool.ROADS else len(city.places) >= EXAMPLES
        return bool(examples and self._photo) and self._progress is None

    def _find(self) -> None:
        def found(count: int) -> None:
            if not count:
                self.shell.toast(_("Nothing more was found."))

        city, tracing = self.tracing.city, self.tracing
        if self._tool is TracingTool.ROADS:
            self._look(lambda photo, tell: photo.more_roads(city, tell), lambda new: found(tracing.take_roads(new)))
        else:
            self._look(lambda photo, tell: photo.more_places(city, tell), lambda new: found(tracing.take_places(new)))

    def _show_names(self) -> None:
        """It first reads the names of the places that have only a number."""

        def take(read: Mapping[str, Reading]) -> None:
            self._read = {place[1:] for place in city.places}
            self.tracing.take_names(read)
            self._show_names()
            if not read:
                self.shell.toast(_("No names were found, so the places keep their numbers."))

        city = self.tracing.city
        if not self._unread:
            self.shell.push(NamesScreen(self.tracing, self._save))
        elif self._progress is None:
            self._look(lambda photo, _tell: photo.read_names(city), take)

    @cached_property
    def _board_photo(self) -> "BoardPhoto":
        from companion.games.fuga.board_photo import BoardPhoto

        return BoardPhoto(self._photo or b"")

    def _look(self, look: "Callable[[BoardPhoto, Progress], Found]", take: Callable[[Found], object]) -> None:
        """Looks at the photo on another thread. What it finds is dropped if the map has changed meanwhile."""
        city = self.tracing.city

        def tell(share: float | None) -> None:
            self._progress = None if share is None else round(100 * share)
            self.update()

        def done(found: Found) -> None:
            tell(None)
            if self.parent is not None and self.tracing.city is city:
                take(found)
            self.update()

        def failed(refusal: Refusal) -> None:
            tell(None)
            self.shell.refuse(refusal)

        tell(0)
        self.shell.work(
            lambda: look(self._board_photo, lambda share: self.shell.soon(partial(tell, share))), done, failed
        )

    def tap_board(self, target: Target | None, point: Point) -> None:
        """On a photo, a tap adds or removes a place with a number. Any other place has its name asked for."""
        tracing, placing = self.tracing, self._tool is TracingTool.PLACES
        if target is not None:
            if not (self._photo and target.isdigit()):
                ask_place_name(self.shell, tracing, target, partial(tracing.rename_place, target))
            elif placing:
                tracing.remove_place(target)
        elif all(-0.02 <= part <= 1.02 for part in point):
            if not self._photo:
                ask_place_name(self.shell, tracing, "", partial(tracing.add_place, point=clamped(point)))
            elif placing:
                tracing.add_numbered_place(clamped(point))
                if len(tracing.city.places) == EXAMPLES:
                    self._find()
        self.update()

    def drag_ink(self, target: Target) -> Colour:
        return graphics.ROADS[self._colour][0] if self._tool is TracingTool.ROADS else graphics.PAPER

    def drop(self, target: Target, place: str | None, point: Point) -> None:
        passed = [*self._board.stroke, *([place] if place else [])]
        roads = [Road(start, end, self._colour) for start, end in pairwise(passed) if start != end]
        if self._tool is not TracingTool.ROADS:
            self.tracing.move_place(target, clamped(point))
        elif roads and not self.tracing.toggle_roads(roads):
            words = _("The road between {start} and {end} is rubbed out.")
            self.shell.toast(words.format(start=target, end=passed[-1]))
        self.update()

    def _save(self) -> None:
        saved = maps.save(self.tracing.board)
        while self in self.shell.screens:
            self.shell.pop()
        self._done(saved)


_PAGE = 60  # places
_SHOWN = 8  # names of each way to read a list
_TYPED = "fuga_typed"  # the settings' key of a list that is half typed


def ask_place_name(shell: Shell, tracing: Tracing, old: str, take: Callable[[str], object]) -> None:
    """A pasted list's spare names are a letter or two and a tap away. The dialog shows the photo that it covers."""

    def known(typed: str) -> list[str]:
        return [name for name in tracing.spare_names if typed == old or places.key(typed) in places.key(name)]

    remove = partial(tracing.remove_place, old) if old else None
    printed = Cutouts(tracing.city, tracing.board.picture, every=True).widgets([old], BESIDE_NAME)
    widgets.ask_name(shell, old or _("A new place"), "" if old.isdigit() else old, known, take, remove, *printed)


class NamesScreen(NoirScreen):
    """Each name beside its cut-out, the doubtful first. A name stays in its row when it is corrected."""

    def __init__(self, tracing: Tracing, save: Action) -> None:
        super().__init__()
        self._tracing, self._save, self._count = tracing, save, _PAGE
        self._order: dict[tuple[float, float], int] = {}

    def title(self) -> Words:
        if not (count := len(self._tracing.doubtful_names)):
            return _("Tap any name that is wrong")
        return ngettext("Check the {count} marked name", "Check the {count} marked names", count).format(count=count)

    def body(self) -> Widget:
        tracing = self._tracing
        doubts, spots = tracing.doubtful_names, {place.name: place[1:] for place in tracing.city.places}
        self._order = {spots[name]: row for row, name in enumerate(dict.fromkeys(doubts + places.alphabetical(spots)))}
        paste = Button(_("Paste a list"), lambda: self.shell.push(PlaceListScreen(tracing)), "list", icon="cards")
        save = Button(
            _("Save and play"), self._save, "save", kind="main", icon="check", when=lambda: not tracing.fault()
        )
        cells = Part(lambda: (tracing.city, tracing.doubtful_names, self._count), lambda _names: self._cells())
        return column(scroll(cells), row(paste, save, height=BUTTON))

    def _cells(self) -> Widget:
        tracing, doubts = self._tracing, self._tracing.doubtful_names
        cutouts, cells = Cutouts(tracing.city, tracing.board.picture, every=True), []
        for name, *_point in sorted(tracing.city.places, key=lambda place: self._order[place[1:]])[: self._count]:
            ask = partial(ask_place_name, self.shell, tracing, name, partial(tracing.rename_place, name))
            mark = "warning" if name in doubts else ""
            button = Button(name, ask, f"name:{name}", icon=mark, selected=bool(mark), height=None)
            cells.append(row(*(sized(each, width=150) for each in cutouts.widgets([name], 110)), button, gap=4))
        if len(cells) < len(tracing.city.places):
            cells.append(Button(_("More…"), self._more, "more", kind="quiet"))
        return grid(cells, 2 if portrait() else 3, 76)

    def _more(self) -> None:
        self._count += _PAGE
        self.update()


class PlaceListScreen(NoirScreen):
    """On a photo the list corrects what was read. On a sheet it adds the places."""

    caption = _("The places of your board")

    def __init__(self, tracing: Tracing) -> None:
        super().__init__()
        self._tracing = tracing
        self._typed: str | None = None

    def body(self) -> Widget:
        from kivy.core.clipboard import Clipboard

        from companion.frontends.kivy.kit.field import Field

        def typed(text: str) -> None:
            self._typed = text
            try:
                count.set(count_places(len(places.readings(text)[0])))
            except Refusal:
                count.set("")

        def paste() -> None:
            names.input.text = "\n".join(filter(None, (names.text.strip(), Clipboard.paste())))

        count = sized(Text("", LARGE + 4, NOIR.text, "display", "left"), height=36)
        typed(self.shell.settings.get(_TYPED, "") if self._typed is None else self._typed)
        about = Paragraph(_("Type or paste the name on every place card, one to a line or with commas between them."))
        side = column(
            Panel(count, scroll(about)),
            layout.only_if(lambda: not self.covered, partial(Button, _("Paste"), paste, "paste", icon="cards")),
            Button(_("Done"), self._finish, "use", kind="main", icon="check"),
        )
        names = Field(self._typed or "", _("One place to a line"), "places", change=typed, lines=True)
        if portrait():
            return split(names, live(side, lambda it: sized(it, height=210 if self.covered else 340)))
        return split(names, sized(side, width=400))

    def _finish(self) -> None:
        """If the list can be read in several ways, the owner first says which is meant."""
        ways = places.readings(self._typed or "")
        if len(ways) == 1:
            self._use(ways[0])
            return
        shared, dialogs = set(ways[0]).intersection(*ways), self.shell.dialogs
        page: list[Widget] = []
        for number, names in enumerate(ways):
            choose = dialogs.closing(partial(self._use, names))
            shown = sorted(names, key=shared.__contains__)[:_SHOWN]  # those that tell it from the others first
            words = Paragraph(" · ".join(shown) + " …" * (len(names) > _SHOWN))
            page += [Button(count_places(len(names)), choose, f"reading:{number}", icon="check"), words]
        dialogs.open(Dialog(_("Which of these is your list?"), *page, buttons=[cancel_button()], width=780))

    def _use(self, names: list[str]) -> None:
        self._tracing.take_list(names)
        self._typed = ""
        self.shell.pop()

    def paused(self) -> None:
        self.shell.settings.remember(_TYPED, self._typed or "")

    hidden = paused
