"""The rules of each game in our own words, a chapter at a time."""

from functools import partial

from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from companion.core.game import GAMES, Game
from companion.core.messages import Words, _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button, segments
from companion.frontends.kivy.kit.drawing import Drawn, draw_icon
from companion.frontends.kivy.kit.layout import Panel, Part, column, grid, portrait, row, scroll, short, sized
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, heading, text_height
from companion.frontends.kivy.kit.theme import TARGET
from companion.frontends.plugins import PLUGINS


class Bullet(Drawn, BoxLayout):
    """A paragraph behind a small lozenge, with a note beneath it if there is one."""

    def __init__(self, text: Words, note: Words = "") -> None:
        super().__init__(orientation="vertical", padding=(dp(28), 0, 0, 0), spacing=dp(2), size_hint_y=None)
        self._size = theme.BODY + 1 if short() else theme.LARGE + 1
        self.bind(minimum_height=self.setter("height"))
        self.add_widget(Paragraph(text, self._size))
        if note:
            self.add_widget(Paragraph(note, theme.SMALL + 1, self.palette.bright))

    def draw(self) -> None:
        first_line = text_height("A", self.width, self._size)
        draw_icon("bullet", self.x + dp(8), self.top - first_line / 2, dp(16), self.palette.bright)


class ReferenceScreen(Screen):
    """Opened from a game it shows only that game's rules."""

    def __init__(self, game: Game | None = None, *, alone: bool = True) -> None:
        super().__init__()
        self._game, self._alone = game or next(iter(GAMES.values())), alone and game is not None
        self.palette = PLUGINS[self._game.name].cover().palette
        self._text = PLUGINS[self._game.name].reference()
        self._sections = self._text.sections()
        self._chapter, self.caption = 0, self._game.title if self._alone else _("Rules")

    def body(self) -> Widget:
        titles = [*(title for title, _paragraphs in self._sections), _("Our readings")]
        chapters = [self._chapter_button(index, title) for index, title in enumerate(titles)]
        page = Part(lambda: self._chapter, lambda chapter: self._page(titles[chapter]))
        page = Panel(page, pad=16 if short() else 26)
        names = {game.name: game.title for game in GAMES.values()}
        choice = None if self._alone else segments(names, self._game.name, self._switch, "rules")
        if portrait():
            return column(choice, grid(chapters, 3, TARGET, gap=6), page)
        return column(choice, row(sized(scroll(*chapters, gap=4), width=290), page))

    def _chapter_button(self, index: int, title: Words) -> Button:
        key, turn = f"chapter:{index}", partial(self._open, index)
        return Button(title, turn, key, selected=lambda: index == self._chapter, size=16, height=TARGET)

    def _page(self, title: Words) -> Widget:
        if self._chapter < len(self._sections):
            content: list[Widget] = [*map(Bullet, self._sections[self._chapter][1])]
        else:
            why = _("Where the published rules are silent or unclear, the app plays like this.")
            hint = _("You can change this under Options, when you set up a game.")
            content = [Paragraph(why, colour=self.palette.muted)]
            content += (Bullet(text, hint if option else "") for text, option in self._text.readings())
        return scroll(heading(title, theme.HEADLINE), *content, gap=12 if short() else 22)

    def _open(self, chapter: int) -> None:
        self._chapter = chapter
        self.update()

    def _switch(self, game: str) -> None:
        self.shell.replace(ReferenceScreen(GAMES[game], alone=False))
