"""Draws the choices of the table's exchange: buttons, counters, heaps of gems, rows of cards, twists and flips."""

import math
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any, cast

from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.image import Image
from kivy.uix.widget import Widget
from PIL.Image import fromarray

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import art, motion, pieces, theme
from companion.frontends.kivy.kit.controls import Action, Button, Tappable, Tile, small_button
from companion.frontends.kivy.kit.drawing import (
    Box,
    Drawn,
    Picture,
    draw_icon,
    draw_plate,
    draw_texture,
    inset,
    middle_of,
)
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, grid, live, portrait, row, sized
from companion.frontends.kivy.kit.screen import GameScreen
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BUTTON, TARGET, VELVET, WHITE, Colour, faded, say, signed
from companion.games.thieves.actions import Photographed, SetGems
from companion.games.thieves.exchange.offer import Counter, Offer, Photo
from companion.games.thieves.rules.cards import ROLES, Role, role_rule
from companion.games.thieves.rules.gems import RED, Cushion, Gem, Gems, gem_name, gems_text
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.screens.animation import TURN_SECONDS, Animated, Animator
from companion.games.thieves.screens.box import VIEW_SETTING, BoxDrawing, drawer_name, handling_icon
from companion.games.thieves.screens.widgets import INK, SHAPE, RoleCard, draw_card, draw_cushion, draw_heap
from companion.games.thieves.views.view import View
from companion.match.seats import CANCEL, Choice

_ICONS = {
    "bell": ("alarm",),
    "cards": ("reorder",),
    "check": ("checked", "save"),
    "clockwise": ("forgot",),
    "crown": ("podium", "count", "out-of-fakes", "score-now"),
    "cube": ("untrack",),
    "edit": ("correct",),
    "gem": ("dispute",),
    "next": ("next-player", "next-round", "skip", "missed-round"),
    "person": ("leave", "out-of-turn"),
    "play": ("play-on",),
    "plus": ("other-fakes",),
}
_QUIET = (CANCEL, "again", "later", "unknown", "not-out")
_MOST = 199  # gems of one kind on a counter
_PAD = 27  # with the key for more, four rows of seven
_HOW_MANY = {
    Gem.DIAMOND: _("How many diamonds?"),
    Gem.SAPPHIRE: _("How many sapphires?"),
    Gem.RUBY: _("How many rubies?"),
}


def icon_of(choice: Choice) -> str:
    return next((icon for icon, keys in _ICONS.items() if choice.key.partition(":")[0] in keys), "")


def keys_of(choices: Iterable[Choice]) -> list[str]:
    return [choice.key for choice in choices]


class OfferScreen(GameScreen[View]):
    """Its widgets know their choices by key, so they last for as long as the same keys are offered."""

    @property
    def offer(self) -> Offer:
        return cast(Offer, self.seen.exchange)

    @property
    def turns(self) -> int:
        """By how many quarters the drawing of the box is turned."""
        return self.shell.settings.get(VIEW_SETTING, 0) % 4

    @cached_property
    def animator(self) -> Animator:
        return Animator(self, self.drawing)

    @cached_property
    def drawing(self) -> BoxDrawing:
        """There is only one, so that it goes on moving while the parts round it change."""
        return BoxDrawing()

    def action(self, choice: Choice) -> Action | None:
        return None if choice.move is None else partial(self.choose, choice.key)

    def button(self, key: str, **looks: Any) -> Button:
        def follow(button: Button) -> None:
            if choice := self.offer.by_key.get(key):
                kind = "main" if choice.main else "quiet" if key in _QUIET else "plain"
                button.set(text=choice.label, action=self.action(choice), kind=kind, selected=choice.selected)

        choice = self.offer.by_key[key]
        return live(Button(choice.label, None, key, icon=icon_of(choice), **looks), follow)

    def photo_button(self, photo: Photo, **looks: Any) -> Button:
        def take() -> None:
            from companion.games.thieves.screens.camera.review import count_cushions  # it loads OpenCV

            first = next(each.player for each in self.offer.photos if each.key == photo.key)
            names = [player.name for player in self.view.seated]
            count_cushions(self.shell, names, first, self.view.setup.fakes, partial(counted, first is None))

        def counted(whole_table: bool, gems: dict[Cushion, Gems]) -> None:
            self.submit(Photographed(gems, whole_table))

        return Button(photo.label, take, photo.key, icon="camera", **looks)


# The panel of plain choices.


def panel(play: OfferScreen) -> Widget:
    def shape() -> object:
        offer = play.offer
        counters = [(each.key, each.colour, each.title) for each in offer.counters]
        rows = bool(offer.counters or offer.cards) or keys_of(offer.choices)
        heads = offer.heading or offer.drawer, offer.preview, offer.box and offer.box.heading
        keys = keys_of((*offer.toggles, *offer.heaps.values()))
        return offer.role, offer.picture, [*map(bool, heads)], counters, keys, [*offer.cushions], [*offer.cards], rows

    return Part(shape, lambda _shape: _panel(play))


def _panel(play: OfferScreen) -> Widget:
    def heading_text() -> Words:
        return drawer_name(play.offer.drawer, play.view, play.turns) if play.offer.drawer else play.offer.heading

    offer = play.offer
    if offer.box and not (offer.choices or offer.heaps):
        return _waiting(play)
    heading = sized(Text(heading_text, theme.LARGE, VELVET.bright, "bold"), height=56)
    above = [heading if offer.heading or offer.drawer else None]
    above += [sized(Text(lambda: play.offer.preview), height=52)] if offer.preview else []
    if offer.counters or offer.cards or (offer.cushions and not offer.players):
        return _form(play, above)
    main = [play.button(each.key, size=theme.BODY + 2, height=None) for each in offer.choices if each.main]
    others = [play.button(each.key, size=theme.BODY + 1, height=None) for each in offer.choices if not each.main]
    heaps = [_heap(*heap, each.label, play.action(each), each.key) for heap, each in offer.heaps.items()]
    across = 5 if len(heaps) > 12 else 2 if len(heaps) in (2, 4) else 3
    rows = [_rows(main, 1), _rows(heaps, across), _rows(others, 1 if len(others) <= 4 else 3 if len(others) > 8 else 2)]
    between = sized(Text(offer.heaps_heading, theme.BODY, VELVET.muted), height=32) if offer.heaps_heading else None
    height = 60 * len(above) + sum(each.size_hint_y for each in rows if each) * (88 if offer.choices else 170)
    choices = centred(column(*above, rows[0], between, *rows[1:], gap=6), 520 if offer.choices else 720, height)
    if offer.picture and offer.picture.picture is not None:
        snapshot = art.texture_of(fromarray(cast(Any, offer.picture.picture)[..., [2, 1, 0, 3]]))  # from BGRA
        return column(Image(texture=snapshot, fit_mode="contain"), sized(choices, share=1.3), gap=6)
    if offer.role is None:
        return choices
    rule = Panel(row(sized(RoleCard(offer.role), 54), Text(role_rule(offer.role), align="left"), gap=10), pad=6)
    return column(sized(rule, height=88), choices, gap=4)


def _rows(buttons: list[Any], across: int) -> Widget | None:
    if not buttons:
        return None
    return sized(grid(buttons, min(across, len(buttons)), gap=6), share=math.ceil(len(buttons) / across))


def _icon_tile(play: OfferScreen, choice: Choice, icon: str, side: float) -> Tile:
    def paint(box: Box, ink: Colour) -> None:
        draw_icon(icon, *middle_of(box), dp(side), ink)

    return Tile(paint, choice.label, play.action(choice), choice.key, choice.selected)


def _heap(gems: Gems, alarm: bool, label: Words, action: Action | None, key: str) -> Tile:
    return Tile(lambda box, ink: draw_heap(gems, inset(box, dp(4)), ink, "bell" * alarm), label, action, key)


def _waiting(play: OfferScreen) -> Widget:
    """For a tap on the box."""
    offer, role = play.offer, play.offer.role
    heading = sized(Text(offer.heading, theme.BODY, VELVET.bright, "bold"), share=0.5)
    words = column(Text(role_rule(role) if role else offer.preview, theme.BODY + 1), heading, gap=0)
    picture = RoleCard(role, play.animator) if role else Picture(lambda side: pieces.gem("diamond", min(side, 110)))
    if portrait() or (offer.box and offer.box.heading):
        return centred(Panel(row(sized(picture, share=0.3 if portrait() else 0.62), words), pad=8), 640, 260)
    return centred(Panel(sized(picture, share=2.1), words, pad=12, gap=6), 420, 480)


def _form(play: OfferScreen, above: list[Any]) -> Widget:
    """Things to set, over one row of buttons."""
    offer = play.offer
    counters = [_counter(play, each) for each in offer.counters]
    checked = {} if offer.players else offer.cushions
    toggles = [play.button(each.key, size=theme.SMALL + 1) for each in offer.toggles]
    parts = [
        row(*counters) if counters else None,
        _cushions(play) if checked else None,
        grid(toggles, min(4, len(toggles)), TARGET, 4) if toggles else None,
        sized(cards(play), height=60 * len(offer.cards) if offer.tabs else None) if offer.cards else None,
    ]
    width = 900 if offer.tabs or not counters else 620
    height = None if len(offer.cards) > 2 else 640 if offer.cushions or offer.toggles else 500
    return centred(column(*above, *parts, button_row(play), gap=6), width, height)


def button_row(play: OfferScreen) -> Widget:
    def build(_keys: object) -> Widget | None:
        buttons = [*map(play.photo_button, play.offer.photos[:1]), *map(play.button, keys_of(play.offer.choices))]
        return row(*buttons, height=BUTTON) if buttons else None

    return Part(lambda: keys_of(play.offer.choices), build)


# Cushions.


class _Pile(Tappable):
    """One kind of gem on a cushion. A tap adds one."""

    def __init__(self, gem: Gem, ink: Colour, add: Action, key: str) -> None:
        super().__init__(add, key)
        self.gem, self.count, self.ink = gem, 0, ink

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


class _CushionCounter(Drawn, BoxLayout):
    """A cushion on which gems are tapped in. Its keys are the counter's, with ":gem+", ":gem-" and ":gem="."""

    repeats = True

    def __init__(self, play: OfferScreen, counter: Counter) -> None:
        super().__init__(padding=(dp(18), dp(22), dp(18), dp(26)), spacing=dp(4))
        self._play, self._first = play, counter
        for gem in counter.kinds:
            self.add_widget(self._kind(gem, f"{counter.key}:{gem}"))

    @property
    def _now(self) -> Counter:
        return next((each for each in self._play.offer.counters if each.key == self._first.key), self._first)

    def _kind(self, gem: Gem, key: str) -> Widget:
        def count() -> int:
            return self._now.gems.of(gem)

        pile = _Pile(gem, INK[self._first.colour], lambda: self._enter(gem, count() + 1), f"{key}+")
        minus = small_button("", lambda: self._enter(gem, count() - 1), f"{key}-", "minus", when=count)
        pad = Button("123", partial(self._pad, gem, 0), f"{key}=", size=theme.SMALL, height=TARGET)
        live(pile, lambda it: it.restyle(count=count()))
        return column(pile, sized(row(minus, pad, gap=2), 2 * TARGET + 2, TARGET), gap=2)

    def _enter(self, gem: Gem, count: int) -> None:
        if count <= _MOST:
            self._play.submit(SetGems({self._now.cushion: self._now.gems._replace(**{gem.value: count})}))

    def _pad(self, gem: Gem, first: int) -> None:
        """A key for each number, so that any count is one tap."""
        numbers, now = range(first, min(first + _PAD, _MOST + 1)), self._now.gems.of(gem)
        enter = partial(self._enter, gem)
        keys = [Button(str(n), partial(enter, n), f"pad:{n}", size=theme.LARGE, selected=n == now) for n in numbers]
        more = Button(f"{numbers.stop}+", partial(self._pad, gem, numbers.stop), "pad:more", kind="quiet")
        self._play.shell.dialogs.choose(_HOW_MANY[gem], [*keys, more] if numbers.stop <= _MOST else keys, columns=7)

    def draw(self) -> None:
        draw_cushion(self._first.colour, self.box)


def _counter(play: OfferScreen, counter: Counter) -> Widget:
    title = sized(Text(counter.title, theme.BODY, VELVET.muted), height=28) if counter.title else None
    return sized(column(title, _CushionCounter(play, counter), gap=2), share=len(counter.kinds) + 0.5)


class _CushionButton(Tappable, Animated):
    def __init__(self, play: OfferScreen, cushion: Cushion) -> None:
        self.gems, choice = play.offer.cushions[cushion]
        super().__init__(play.action(choice), choice.key, animator=play.animator)
        self._play, self.cushion, self.unsure = play, cushion, False
        self.catch_up()

    def catch_up(self) -> None:
        if shown := self._play.offer.cushions.get(self.cushion):
            unsure = self.cushion in self._play.view.sensors.unseen | self._play.view.sensors.unsure
            self.restyle(gems=shown[0], detail=gems_text(shown[0]), unsure=unsure)

    def draw(self) -> None:
        colour, self.spots[self.cushion] = self.cushion[1], middle_of(self.box)
        heap = inset(self.box, dp(8), max(dp(4), self.height * 0.2))
        draw_cushion(colour, self.box)
        draw_heap(self.animator.gems(self.cushion, self.gems), heap, INK[colour], "help" if self.unsure else "")


def _cushions(play: OfferScreen) -> Widget:
    named = [
        column(sized(Text(choice.label, theme.LARGE, face="bold"), share=0.4), _CushionButton(play, cushion), gap=0)
        for cushion, (_gems, choice) in play.offer.cushions.items()
    ]
    across = min(len(named), 3 if portrait() or len(named) <= 9 else 6)
    return centred(grid(named, across), 340 * across, 200 * math.ceil(len(named) / across))


# The scoreboard.


class _PlayerButton(Tappable, Animated):
    """A player's card, name and score."""

    def __init__(self, play: OfferScreen, name: str) -> None:
        choice = play.offer.players[name]
        super().__init__(play.action(choice), choice.key, animator=play.animator)
        self._play, self.view, self.text = play, play.view, name

    def catch_up(self) -> None:
        self.action = self._play.action(self._play.offer.players[self.text])
        self.restyle(view=self._play.view)

    def draw(self) -> None:
        palette, player, guessed = self.palette, self.view.player(self.text), self.text in self.view.guessed
        if player.name == self.view.actor:
            ink = bright = self.draw_face(selected=True)
        else:
            draw_plate(self.box, faded(palette.panel, 0.86), faded(palette.edge, 0.55), 8)
            ink, bright = palette.text, palette.bright
        x, y, width, height = inset(self.box, dp(5), dp(3))
        side = min(height * SHAPE, width * 0.24)
        card, light = (None, 0.4) if guessed else (player.card, 1)
        draw_card(card, (x, y, side, height), self.animator.turned(player.name), light=light)
        if guessed:
            draw_icon("help", x + side / 2, self.center_y, side * 0.8, palette.text)
        x, width, score = x + side + dp(8), width - side - dp(12), signed(self.animator.score(player))
        stacked, room = height > dp(76), min(dp(60), width * 0.3)
        name = (x, y + height / 2, width, height / 2) if stacked else (x, y, width - room - dp(4), height)
        figure = (x, y, width, height / 2) if stacked else (x + width - room, y, room, height)
        draw_text(self.text, name, theme.HEADLINE - 2, ink, "bold", "left")
        draw_text(score, figure, theme.TITLE - 4, bright, "bold", "left" if stacked else "right")


def scoreboard(play: OfferScreen) -> list[Widget]:
    """A row for each player, and one for the red cushion."""

    def cushion(cushion: Cushion) -> Widget:
        def take_back(_label: Words | None) -> Widget | None:
            """It says by how many gems a tap would change the cushion."""
            choice = play.offer.take_backs.get(cushion)
            return choice and sized(_icon_tile(play, choice, "undo", 20), TARGET)

        latest = Part(lambda: getattr(play.offer.take_backs.get(cushion), "label", None), take_back)
        return row(_CushionButton(play, cushion), latest, gap=0)

    def player(name: str) -> Widget:
        black, white = sized(cushion((name, "black")), share=1.2), cushion((name, "white"))
        return row(sized(_PlayerButton(play, name), share=1.5), black, white, gap=3)

    return [*map(player, play.offer.players), cushion(RED)]


# The score sheet.


class _Tab(Tappable):
    def __init__(self, play: OfferScreen, index: int) -> None:
        choice, names = play.offer.tabs[index][0], play.view.setup.names
        super().__init__(play.action(choice), choice.key)
        self._play, self._index, self.text = play, index, say(choice.label)
        self._seat = names.index(choice.label) if choice.label in names else None
        self.catch_up()

    def catch_up(self) -> None:
        choice, score = self._play.offer.tabs[self._index]
        blank = "–" if self._play.view.stage is Stage.COUNT else ""
        self.selected, self.detail = choice.selected, blank if score is None else signed(score)
        self.redraw()

    def draw(self) -> None:
        ink = self.draw_face(selected=self.selected)
        x, y, width, height = inset(self.box, dp(12), dp(3))
        if self._seat is not None:
            mark = pieces.mark(self._seat, round(dp(20)))
            draw_texture(mark, x + dp(10), self.center_y, ink if self.selected else WHITE)
        name = (x + dp(28), y, width - dp(74 if self.detail else 28), height)
        draw_text(self.text, name, theme.BODY + 2, ink, "bold", "left")
        draw_text(self.detail, (x + width - dp(44), y, dp(44), height), theme.LARGE + 2, ink, "bold", "right")


def sheet(play: OfferScreen) -> Widget:
    tabs = [_Tab(play, index) for index in range(len(play.offer.tabs))]
    if portrait():
        return column(grid(tabs, 3 if len(tabs) > 8 else 2, TARGET + 4, 6), panel(play))
    names = centred(column(*tabs, gap=0.5 if len(tabs) > 8 else 4), height=76 * len(tabs))
    return row(sized(names, width=240), panel(play))


# Cards.


class CardButton(Tappable):
    """It goes dark while another of its row is chosen."""

    def __init__(self, play: OfferScreen, label: Words, role: Role) -> None:
        choice = play.offer.cards[label][role]
        super().__init__(None, choice.key)
        self._play, self._label, self.role, self.text = play, label, role, say(choice.label)
        self.selected = self._dark = False
        self._turned = motion.Eased(self, 1)
        self.catch_up()

    def catch_up(self) -> None:
        cards = self._play.offer.cards[self._label]
        self.action = None if cards[self.role].move is None else self._tapped
        self.restyle(selected=cards[self.role].selected, _dark=any(choice.selected for choice in cards.values()))

    def _tapped(self) -> None:
        self._play.choose(self.key)
        for button in self._play.walk(restrict=True):  # the tap may have had the rows built anew
            if isinstance(button, CardButton) and button.key == self.key and button.selected:
                button._turned.run(0.7 * TURN_SECONDS, ease=motion.slowing)

    def draw(self) -> None:
        light = 1 if self.selected or self.pressed else 0.4 if self._dark else 0.9
        edge = WHITE if self.selected else None
        draw_card(self.role, self.box, self._turned.value, named=True, light=light, edge=edge, owner=self)


class CardRows(Animated):
    """Places its cards itself: nested layouts for 48 of them would take longer than a frame."""

    def __init__(self, play: OfferScreen, scored: bool) -> None:
        super().__init__(play.animator)
        self._play, self._scored = play, scored
        self._rows = {label: [CardButton(play, label, role) for role in row] for label, row in play.offer.cards.items()}
        for buttons in self._rows.values():
            for button in buttons:
                self.add_widget(button)
        self.fbind("pos", self._place)
        self.fbind("size", self._place)

    def catch_up(self) -> None:
        self.redraw()

    def _measures(self) -> tuple[float, float]:
        """The names' width and a row's height."""
        return min(dp(190), max(dp(104), self.width - 6 * dp(98))), (self.height + dp(3)) / len(self._rows)

    def _place(self, *_args: object) -> None:
        names, height = self._measures()
        width = (self.width - names) / len(ROLES)
        for index, buttons in enumerate(self._rows.values(), 1):
            for card in buttons:
                card.size = width - dp(3), height - dp(3)
                card.pos = self.x + names + ROLES.index(card.role) * width + dp(3), self.top - index * height + dp(3)

    def draw(self) -> None:
        (names, height), view = self._measures(), self._play.view
        for index, label in enumerate(self._rows):
            y, line = self.top - (index + 0.5) * height, min(dp(28), height / 2 - 1)
            words = (self.x + dp(24), y - line * (not self._scored), names - dp(26), line * (2 - self._scored))
            draw_text(label, words, theme.BODY + 2, face="bold", align="left")
            if not isinstance(label, str):
                continue
            mark = pieces.mark(view.setup.names.index(label), round(dp(18)))
            draw_texture(mark, self.x + dp(10), y + line / 2 * self._scored)
            if self._scored:
                score = signed(self.animator.score(view.player(label))) + " + ?" * (view.uncounted == (label, "black"))
                draw_text(score, (words[0], y - line, words[2], line), theme.LARGE, self.palette.bright, "bold", "left")
                self.spots[label, "black"] = self.spots[label, "white"] = self.x + dp(40), y - line / 2


def cards(play: OfferScreen, scored: bool = False) -> Widget:
    """The names are `scored` where the box has taken the cushions' place."""

    def dealt() -> list[list[str]]:
        return [keys_of(row.values()) for row in play.offer.cards.values()]

    def build(rows: list[list[str]]) -> Widget:
        if len(rows) > 1 or play.offer.tabs:
            return centred(CardRows(play, scored), 900, 128 * len(rows))
        ((name, hand),) = play.offer.cards.items()  # the prompt says whose
        return centred(grid([CardButton(play, name, role) for role in hand], 3, gap=6), 480, 420)

    return Part(dealt, build)


# Twists and flips.


def handlings(play: OfferScreen, columns: int = 0) -> Widget:
    """A button for each twist and flip. Unless told, there are as many `columns` as suit the window."""

    def looks() -> object:
        box = play.offer.box
        return box and (box.heading, [(each.move is None, each.selected) for _line, each in box.handlings])

    def build(_looks: object) -> Widget | None:
        if not (box := play.offer.box) or not box.handlings:
            return None
        across = columns or (6 if portrait() else 3)
        offered = (*box.handlings[::2], *box.handlings[1::2]) if across == 3 else box.handlings
        tiles = (_icon_tile(play, choice, handling_icon(line, play.turns), 26) for line, choice in offered)
        buttons = grid(tiles, across, BUTTON, 4)
        text = _("Twist or flip?") if across == 1 else box.heading  # one column is too narrow for a sentence
        heading = sized(Text(text, theme.BODY, VELVET.bright, "bold"), height={1: 60, 2: 84, 3: 42, 6: 28}[across])
        return Panel(heading if box.heading else None, buttons, pad=6, gap=2, tight=True, edge=VELVET.accent)

    return Part(looks, build)
