"""The final count of a game whose cushions the app did not keep: by taps or by camera."""

from collections.abc import Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _, listed
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.drawing import draw_texture, inset
from companion.frontends.kivy.kit.layout import centred, column, grid, live, portrait, row, sized, split
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BUTTON, VELVET, signed
from companion.games.thieves.rules import supply
from companion.games.thieves.rules.gems import NO_GEMS, Cushion, Gems
from companion.games.thieves.rules.lines import cushions_line
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.heaps import GemCounter, if_likely
from companion.games.thieves.screens.podium import show_podium
from companion.games.thieves.views.view import View

_COLOURS = ("black", "white")


class _Tab(Tappable):
    def __init__(self, seat: int, name: str, action: Action) -> None:
        super().__init__(action, f"player:{name}")
        self.seat, self.text = seat, name

    def show(self, view: View, chosen: str) -> None:
        self.selected = chosen == self.text
        self.detail = signed(view.players[self.seat].score) if self.text in view.counted else "–"
        self.redraw()

    def draw(self) -> None:
        ink = self.draw_face(selected=self.selected)
        x, y, width, height = inset(self.box, dp(12), dp(3))
        draw_texture(
            pieces.mark(self.seat, round(dp(20))), x + dp(10), self.center_y, ink if self.selected else theme.WHITE
        )
        draw_text(self.text, (x + dp(28), y, width - dp(74), height), theme.BODY + 2, ink, "bold", "left")
        draw_text(self.detail, (x + width - dp(44), y, dp(44), height), theme.LARGE + 2, ink, "bold", "right")


class ScoreSheet:
    def __init__(self, play: DraftScreen) -> None:
        self.play, self._chosen = play, ""

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.play.view.seated]

    @property
    def name(self) -> str:
        return self._chosen if self._chosen in self.names else self.names[0]

    def panel(self) -> Widget:
        tabs = [
            live(_Tab(seat, one.name, partial(self._choose, one.name)), lambda it: it.show(self.play.view, self.name))
            for seat, one in enumerate(self.play.view.players)
            if not one.left
        ]
        counters = sized(self._counter("black", _("Real gems")), share=1.4), self._counter("white", _("Fakes left"))
        photo = Button(_("Photograph these cushions"), lambda: self.photograph(self.name), "photo", icon="camera")
        go_on = live(Button(_("Next player"), None, kind="main"), self._go_on)
        heading = sized(Text("", theme.HEADLINE, VELVET.bright, "display"), height=42)
        live(heading, lambda it: it.set(self.name))
        concern = Text("", theme.BODY, VELVET.warning, "bold")
        live(concern, lambda it: it.set(supply.concern(self.play.view.setup, self._cushions(self.names))))
        page = centred(
            column(heading, row(*counters), sized(concern, height=28), row(photo, go_on, height=BUTTON + 4)), 900, 500
        )
        if portrait():
            return column(grid(tabs, 2, BUTTON, 6), page)
        return split(sized(centred(column(*tabs, gap=4), height=76 * len(tabs)), width=260), page, gap=18)

    def _counter(self, colour: str, caption: Words) -> Widget:
        def change(gems: Gems) -> None:
            self._enter("correct", [self.name], {(self.name, colour): gems})

        counter = GemCounter(self.play.shell.dialogs, colour, lambda: self._gems(self.name, colour), change, colour)
        return column(sized(Text(caption, theme.BODY, VELVET.muted), height=28), counter, gap=2)

    def _go_on(self, button: Button) -> None:
        if self.name == self.names[-1] or {*self.play.view.counted, self.name} >= {*self.names}:
            button.set(text=_("Show the podium"), action=self._finish, key="podium", icon="crown")
        else:
            button.set(text=_("Next player"), action=self._next, key="next-player", icon="next")

    def _gems(self, name: str, colour: str) -> Gems:
        return self.play.view.cushions[name, colour] if name in self.play.view.counted else NO_GEMS

    def _cushions(self, names: Sequence[str]) -> dict[Cushion, Gems]:
        return {(name, each): self._gems(name, each) for name in names for each in _COLOURS}

    def _enter(self, do: str, names: Sequence[str], said: dict[Cushion, Gems]) -> None:
        self.play.submit(cushions_line(do, self._cushions(names) | said))

    def _choose(self, name: str) -> None:
        self._chosen = name
        self.play.update()

    def _next(self) -> None:
        if self.name not in self.play.view.counted:
            self._enter("correct", [self.name], {})
        self._choose(self.names[self.names.index(self.name) + 1])

    def photograph(self, name: str | None) -> None:
        def done(said: dict[Cushion, Gems]) -> None:
            if said:
                self._enter("correct", [each for each in self.names if any(each == who for who, _colour in said)], said)
            if name is None and len(said) == len(_COLOURS) * len(self.names):
                self._score()  # the photo's review has questioned an unlikely count already

        self.play.photograph(name, done)

    def _score(self) -> None:
        self._enter("count", self.names, {})
        show_podium(self.play)

    def _finish(self) -> None:
        play = self.play
        score_if_likely = partial(
            if_likely, play.shell.dialogs, play.view.setup, self._cushions(self.names), self._score
        )
        if missing := [name for name in self.names if name not in self.play.view.counted]:
            text = _("Nothing has been entered for {names}.").format(names=listed(missing))
            play.shell.dialogs.confirm(_("Are those cushions empty?"), text, _("Yes, score it"), score_if_likely)
        else:
            score_if_likely()
