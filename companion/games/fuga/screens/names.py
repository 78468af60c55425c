"""The names of a board's places: the list in which the owner checks them, and a list that is typed or pasted."""

from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.dialogs import Dialog, cancel_button
from companion.frontends.kivy.kit.layout import (
    Panel,
    Part,
    column,
    grid,
    live,
    only_if,
    portrait,
    row,
    scroll,
    sized,
    split,
)
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON, LARGE, NOIR
from companion.frontends.kivy.shell import Shell
from companion.games.fuga.rules import places
from companion.games.fuga.rules.naming import count_places
from companion.games.fuga.screens.mapview import Cutouts
from companion.games.fuga.screens.widgets import BESIDE_NAME, NoirScreen, ask_name
from companion.games.fuga.tracing import Tracing

_PAGE = 60  # places
_SHOWN = 8  # names of each way to read a list
_TYPED = "fuga_typed"  # the settings' key of a list that is half typed


def ask_place_name(shell: Shell, tracing: Tracing, old: str, take: Callable[[str], object]) -> None:
    """A pasted list's spare names are a letter or two and a tap away. The dialog shows the photo that it covers."""

    def known(typed: str) -> list[str]:
        return [name for name in tracing.spare_names if typed == old or places.key(typed) in places.key(name)]

    remove = partial(tracing.remove_place, old) if old else None
    printed = Cutouts(tracing.city, tracing.board.picture, every=True).widgets([old], BESIDE_NAME)
    ask_name(shell, old or _("A new place"), "" if old.isdigit() else old, known, take, remove, *printed)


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
            only_if(lambda: not self.covered, partial(Button, _("Paste"), paste, "paste", icon="cards")),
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
