"""The first screen: resume a game, or choose one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.game import GAMES, Game, Summary, game_of
from companion.core.messages import Words, _, listed
from companion.frontends import plugins
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.drawing import draw_box, draw_plate, inset, largest_in
from companion.frontends.kivy.kit.layout import BaseScreen, Part, column, portrait, row, sized, split
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import TARGET, WHITE, look, mixed
from companion.frontends.plugins import PLUGINS
from companion.records import disk, reader
from companion.records.disk import games_played, last_played

Unfinished = tuple[Path, Game, Summary[Words] | None]  # with no summary until the record has been replayed


def latest_unfinished() -> Unfinished | None:
    """The game that was played last, if it is not over. Older ones are in the history."""
    try:
        if (path := last_played()) is None:
            return None
        timeline = reader.read(path).replay()
    except (OSError, Refusal):
        return None
    summary = timeline.rules.summary(timeline.state)
    return None if summary.over else (path, game_of(timeline.header), summary)


class GameTile(Tappable):
    """A game's box lid."""

    def __init__(self, game: Game, action: Action) -> None:
        super().__init__(action, game.name)
        self.cover, self.text, self.detail = PLUGINS[game.name].cover(), game.title, game.blurb

    def draw(self) -> None:
        cover, palette, screens = self.cover, self.cover.palette, look.palette
        look.palette = palette
        draw_plate(self.box, mixed(palette.panel, WHITE, 0.1 * self.pressed), palette.accent, 12, line=2)
        x, y, width, height = inset(self.box, dp(14))
        words = min(dp(124), height * 0.36)
        if cover.picture:
            art = cover.picture()
            draw_box(largest_in((x, y + words, width, height - words), art.width / art.height), texture=art)
        title = x, y + words * 0.42, width, words * 0.58
        draw_text(self.text, title, cover.title_size, cover.title_ink, "display", owner=self)
        draw_text(self.detail, (x, y, width, words * 0.42), colour=palette.muted, owner=self)
        look.palette = screens


def resume_button(text: Words, players: Words, action: Action, key: str) -> Button:
    """The large button that resumes or starts a game with one tap."""
    return Button(text, action, key, kind="main", icon="play", detail=players, size=theme.LARGE, height=76)


class HomeScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self._unfinished: Unfinished | None = None

    def shown(self) -> None:
        self.shell.work(latest_unfinished, self._found)

    def hidden(self) -> None:
        self._unfinished = None

    def _found(self, unfinished: Unfinished | None) -> None:
        if self.parent is not None:
            self._unfinished = unfinished
            self.update()

    def bar(self) -> Widget:
        quiet = partial(Button, kind="quiet", fit=not portrait(), height=TARGET)
        title = sized(Text("Table Companion", theme.HEADLINE, self.palette.bright, "display", "left"), height=TARGET)
        pages = (
            (_("History"), "history", "history"),
            (_("Rules"), "rules", "book"),
            (_("Settings"), "settings", "settings"),
        )
        buttons = (quiet(text, partial(self._open, key), key, icon=icon) for text, key, icon in pages)
        if portrait():
            return column(title, row(*buttons, height=TARGET, gap=8), gap=4, tight=True)
        return row(title, *buttons, height=TARGET, gap=8)

    def body(self) -> Widget:
        if self._unfinished is None and (mark := disk.marked()) and mark[1]:
            self._unfinished = mark[0], mark[1], None
        played = games_played()
        games = (self._offer_game(game, new=game.name not in played) for game in GAMES.values())
        return column(Part(lambda: self._unfinished, self._resume), split(*games, gap=14), gap=14)

    def _offer_game(self, game: Game, new: bool) -> Widget:
        """A game's tile and its practice button, which stands out until the game has been played here."""
        lid = GameTile(game, partial(self._new_game, game))
        if not lid.cover.practice:
            return lid
        words = _("New to it? Learn by playing, in 3 minutes") if new else _("Learn by playing")
        practise = partial(self._practise, game, lid.cover.practice)
        button = Button(words, practise, f"practise:{game.name}", kind="main" if new else "quiet", icon="hint")
        button.palette = lid.cover.palette
        return column(lid, button, gap=8)

    def _new_game(self, game: Game) -> None:
        PLUGINS[game.name].screens().new_game(self.shell, None, {})

    def _practise(self, game: Game, practice: Callable[[Action], BaseScreen]) -> None:
        def play_for_real() -> None:
            self.shell.home()
            self._new_game(game)

        self.shell.push(practice(play_for_real))

    def _open(self, key: str) -> None:
        from companion.frontends.kivy import history, reference, settings  # the start should not wait for them

        pages = {
            "history": history.HistoryScreen,
            "rules": reference.ReferenceScreen,
            "settings": settings.SettingsScreen,
        }
        self.shell.push(pages[key]())

    def _resume(self, unfinished: Unfinished | None) -> Button | None:
        if unfinished is None:
            return None
        path, game, summary = unfinished
        round_, players = (summary.round, listed(summary.players)) if summary else (0, "…")
        title = _("Resume {game}, round {round}") if round_ else _("Resume {game}")
        resume = partial(plugins.resume, self.shell, path)
        return resume_button(title.format(game=game.title, round=round_), players, resume, "resume")
