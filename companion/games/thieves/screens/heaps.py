"""Heaps of gems: drawn in a line, counted by taps, and offered as choices."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from companion.core.messages import _
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.dialogs import Dialogs
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_icon, draw_texture, inset
from companion.frontends.kivy.kit.layout import Part, column, live, row, sized
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import TARGET, VELVET, Colour, rgb, say
from companion.games.thieves.rules import supply
from companion.games.thieves.rules.gems import NO_GEMS, ONE, Cushion, Gem, Gems
from companion.games.thieves.rules.stages import Setup
from companion.games.thieves.rules.words import gem_name, gems_text

FAKES = (Gem.DIAMOND, Gem.SAPPHIRE)
MOST = 199
_PAD = 27  # with the key for more, four rows of seven
_HOW_MANY = {
    Gem.DIAMOND: _("How many diamonds?"),
    Gem.SAPPHIRE: _("How many sapphires?"),
    Gem.RUBY: _("How many rubies?"),
}
INK = {"black": VELVET.text, "white": rgb("1e1a12"), "red": VELVET.text}


def draw_cushion(colour: str, box: Box) -> None:
    draw_texture(pieces.cushion(colour, int(box[2]), int(box[3])), box[0] + box[2] / 2, box[1] + box[3] / 2)


def draw_heap(gems: Gems, box: Box, ink: Colour, sign: str = "") -> None:
    """Each kind's picture with its count, and then the icon `sign`, centred."""
    x, y, width, height = box
    kinds = gems.kinds()
    side = min(height, dp(56), width / max(1, 1.9 * len(kinds) + 1.2 * bool(sign)))
    x += (width - side * (1.9 * len(kinds) + 1.2 * bool(sign))) / 2
    for gem, count in kinds:
        draw_texture(pieces.gem(gem, int(side * 0.9)), x + side / 2, y + height / 2)
        points = max(theme.SMALLEST, side / dp(1) * 0.72)
        draw_text(str(count), (x + side * 0.9, y - dp(3), side, height + dp(6)), points, ink, "bold")
        x += side * 1.9
    if sign:
        draw_icon(sign, x + side * 0.6, y + height / 2, side * 0.8, ink)


class HeapButton(Tappable):
    """A choice of gems, with words under it where there is room."""

    def __init__(self, gems: Gems, action: Action, key: str, alarm: bool = False) -> None:
        super().__init__(action, key)
        self.gems, self.alarm = gems, alarm
        self.text = say(_("{gems} and the alarm").format(gems=gems_text(gems)) if alarm else gems_text(gems))

    def draw(self) -> None:
        ink = self.draw_face()
        x, y, width, height = inset(self.box, dp(8))
        words = dp(40) if height >= dp(76) else 0
        draw_heap(self.gems, (x, y + words, width, height - words), ink, "bell" if self.alarm else "")
        if words:
            draw_text(self.text, (x, y, width, words), theme.SMALL + 1, owner=self)


class _Pile(Tappable):
    """One kind of gem on a cushion. A tap adds one."""

    def __init__(self, gem: Gem, ink: Colour, add: Action, key: str) -> None:
        super().__init__(add, key)
        self.gem, self.count, self.ink = gem, 0, ink

    def show(self, gems: Gems) -> None:
        self.count = gems.of(self.gem)
        self.redraw()

    def draw(self) -> None:
        x, y, width, height = self.box
        name = dp(20) if height >= dp(100) else 0
        side = int(min(width * 0.8, (height - name) * 0.56, dp(96)) * (0.9 if self.pressed else 1))
        draw_texture(pieces.gem(self.gem, side), self.center_x, y + name + (height - name) * 0.7)
        badge = self.center_x + side * 0.42, y + name + (height - name) * 0.7 - side * 0.36
        draw_texture(pieces.mark(0, round(dp(28))), *badge)
        draw_icon("plus", *badge, dp(16), VELVET.on_accent)
        draw_text(str(self.count), (x, y + name, width, (height - name) * 0.42), 36, self.ink, "bold")
        if name:
            draw_text(gem_name(self.gem), (x, y, width, name), theme.SMALL, self.ink, owner=self)


class GemCounter(Drawn, BoxLayout):
    """A cushion on which gems are tapped in. Its keys are "key:gem+", "key:gem-" and "key:gem="."""

    repeats = True

    def __init__(
        self,
        dialogs: Dialogs,
        colour: str,
        gems: Callable[[], Gems],
        change: Callable[[Gems], object],
        key: str,
        kinds: Sequence[Gem] = tuple(Gem),
    ) -> None:
        super().__init__(padding=(dp(18), dp(22), dp(18), dp(26)), spacing=dp(4))
        self.colour, self._gems, self._change, self._dialogs = colour, gems, change, dialogs
        for gem in FAKES if colour == "white" else kinds:
            self.add_widget(self._kind(gem, f"{key}:{gem}"))

    def _kind(self, gem: Gem, key: str) -> Widget:
        def step(by: Gems) -> None:
            if (gems := self._gems().plus(by)).of(gem) <= MOST:
                self._change(gems)

        def minus(some: bool) -> Widget:
            fewer = partial(step, NO_GEMS.minus(ONE[gem]))
            return Button("", fewer, f"{key}-", icon="minus", height=None) if some else Widget()

        pile = live(_Pile(gem, INK[self.colour], partial(step, ONE[gem]), f"{key}+"), lambda it: it.show(self._gems()))
        pad = Button("123", partial(self._pad, gem, 0), f"{key}=", size=theme.SMALL, height=TARGET)
        keys = row(Part(lambda: self._gems().of(gem) > 0, minus), pad, gap=2)
        return column(pile, sized(keys, 2 * TARGET + 2, TARGET), gap=2)

    def _pad(self, gem: Gem, first: int) -> None:
        """A key for each number, so that any count is one tap."""

        def enter(count: int) -> None:
            self._change(self._gems()._replace(**{gem.value: count}))

        numbers = range(first, min(first + _PAD, MOST + 1))
        keys = [
            Button(
                str(each), partial(enter, each), f"pad:{each}", size=theme.LARGE, selected=each == self._gems().of(gem)
            )
            for each in numbers
        ]
        more = Button(f"{numbers.stop}+", partial(self._pad, gem, numbers.stop), "pad:more", kind="quiet")
        self._dialogs.choose(_HOW_MANY[gem], [*keys, more] if numbers.stop <= MOST else keys, columns=7)

    def draw(self) -> None:
        draw_cushion(self.colour, self.box)


def if_likely(dialogs: Dialogs, setup: Setup, cushions: Mapping[Cushion, Gems], action: Action) -> None:
    """A count that the game's gems cannot make up is questioned first. The table may have other gems, though."""
    if concern := supply.concern(setup, cushions):
        dialogs.confirm(_("Is that count right?"), concern, _("Yes, it is right"), action)
    else:
        action()
