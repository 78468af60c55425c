"""The parts of the screen that is read from across the table. A tap on any reading overrules it."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import joined, listed
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.drawing import Drawn, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.layout import centred, column, row, scroll, short, sized
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import TARGET, faded, say, signed
from companion.games.thieves.following.view import Turn
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import Cushion, Gems
from companion.games.thieves.rules.words import gems_text, role_name, role_rule
from companion.games.thieves.screens.heaps import INK, draw_cushion, draw_heap
from companion.games.thieves.screens.role_cards import SHAPE, draw_card
from companion.games.thieves.screens.traffic import Traffic, Watcher
from companion.games.thieves.views.view import PlayerView


class CushionButton(Tappable, Watcher):
    def __init__(self, cushion: Cushion, gems: Gems, unseen: bool, action: Action, key: str, traffic: Traffic) -> None:
        super().__init__(action, key, traffic=traffic)
        self.cushion, self.gems, self.unseen, self.text = cushion, gems, unseen, say(gems_text(gems))

    def draw(self) -> None:
        colour, self.spots[self.cushion] = self.cushion[1], (self.center_x, self.center_y)
        draw_cushion(colour, self.box)
        heap = inset(self.box, dp(8), max(dp(4), self.height * 0.2))
        draw_heap(self.traffic.gems(self.cushion, self.gems), heap, INK[colour], "help" if self.unseen else "")


class StrikeButton(Tappable):
    """Beside a cushion: by how many gems the camera has just changed it. A tap takes that back."""

    def __init__(self, change: int, action: Action, key: str) -> None:
        super().__init__(action, key)
        self.text = f"+{change}" if change > 0 else signed(change) if change else ""
        sized(self, width=TARGET)

    def draw(self) -> None:
        ink, half = self.draw_face("quiet"), min(dp(28), self.height / 2 - dp(2))
        draw_text(self.text, (self.x, self.center_y, self.width, half), theme.LARGE, self.palette.bright, "bold")
        draw_icon("undo", self.center_x, self.center_y - bool(self.text) * half / 2, dp(20), ink)


class PlayerButton(Tappable, Watcher):
    """A player's card, name and score."""

    def __init__(self, player: PlayerView, traffic: Traffic) -> None:
        super().__init__(None, f"card:{player.name}", traffic=traffic)
        self.text, self._shown = player.name, (player, False, False)

    def show(self, player: PlayerView, playing: bool, guessed: bool) -> None:
        if self._shown != (player, playing, guessed):
            self._shown = player, playing, guessed
            self.redraw()

    def draw(self) -> None:
        palette, (player, playing, guessed) = self.palette, self._shown
        if playing:
            ink = bright = self.draw_face(selected=True)
        else:
            draw_plate(self.box, faded(palette.panel, 0.86), faded(palette.edge, 0.55), 8)
            ink, bright = palette.text, palette.bright
        x, y, width, height = inset(self.box, dp(5), dp(3))
        side = min(height * SHAPE, width * 0.24)
        card = (x, y, side, height)
        draw_card(None if guessed else player.card, card, self.traffic.turned(player.name), light=0.4 if guessed else 1)
        if guessed:
            draw_icon("help", x + side / 2, self.center_y, side * 0.8, palette.text)
        x, width, score = x + side + dp(8), width - side - dp(12), signed(self.traffic.score(player))
        stacked, room = height > dp(76), min(dp(60), width * 0.3)
        name = (x, y + height / 2, width, height / 2) if stacked else (x, y, width - room - dp(4), height)
        figure = (x, y, width, height / 2) if stacked else (x + width - room, y, room, height)
        draw_text(self.text, name, theme.HEADLINE - 2, ink, "bold", "left")
        draw_text(score, figure, theme.TITLE - 4, bright, "bold", "left" if stacked else "right")


class _TurnPlate(Drawn):
    def __init__(self, turn: Turn, playing: bool) -> None:
        super().__init__()
        self.turn, self.playing, self.detail = turn, playing, say(turn.rule)
        self.text = say(
            joined([role_name(turn.role), listed(turn.names)], ": ") if turn.names else role_name(turn.role)
        )

    def draw(self) -> None:
        palette, played = self.palette, bool(self.turn.names)
        if self.playing:
            draw_plate(self.box, palette.raised, palette.accent, 8, line=3)
        else:
            draw_plate(self.box, faded(palette.panel, 0.86 if played else 0.45), faded(palette.edge, 0.55), 8)
        x, y, width, height = inset(self.box, dp(6), min(dp(6), self.height * 0.04))
        side = height * SHAPE
        draw_card(self.turn.role, (x, y, side, height), light=1 if played else 0.75)
        x, width = x + side + dp(10), width - side - dp(12)
        head = height * (0.45 if played else 0.38)
        ink = palette.bright if played else palette.text
        draw_text(self.text, (x, y + height - head, width, head), theme.HEADLINE, ink, "bold", "left")
        soft = palette.text if played else palette.muted
        draw_text(self.detail, (x, y, width, height - head), theme.BODY + 2, soft, align="left", owner=self)


def order(turns: Sequence[Turn], playing: str | None) -> Widget:
    """While the cards are being chosen, it has every role."""
    turns = turns or [Turn(role, (), role_rule(role)) for role in ROLES]
    plates = [_TurnPlate(turn, playing in turn.names) for turn in turns]
    return centred(column(*plates, gap=4), height=124 * len(plates))


class _RoleButton(Button):
    def __init__(self, role: Role, action: Action, key: str, selected: bool, named: bool) -> None:
        super().__init__(role_name(role) if named else "", action, key, selected=selected, height=TARGET)
        self.role, self.dimmed, self.size_hint = role, False, (1, None)

    def draw(self) -> None:
        if not self.text:
            edge = self.palette.accent if self.selected else None
            light = 0.45 if self.dimmed or self.pressed else 1
            draw_card(self.role, self.box, named=self.width >= dp(64), light=light, edge=edge)
            return
        ink, (x, y, width, height) = self.draw_face(selected=self.selected), inset(self.box, dp(3))
        draw_card(self.role, (x, y, height, height))
        draw_text(self.text, (x + height + dp(4), y, width - height - dp(6), height), 16, ink, "bold", "left", self)


def role_buttons(
    choose: Callable[[Role], object], key: str, now: Role | None = None, named: bool = True, but: Role | None = None
) -> list[Button]:
    roles = [role for role in ROLES if role is not but]
    buttons = [_RoleButton(role, partial(choose, role), f"{key}:{role}", role is now, named) for role in roles]
    for button in buttons:
        button.dimmed = now not in (None, button.role)
    return [*buttons]


def card_pad(players: Sequence[PlayerView], choose: Callable[[str, Role], object]) -> Widget:
    """With no camera: one tap for each player's card."""
    rows = [
        row(
            sized(Text(player.name, theme.LARGE, face="bold", align="left"), height=TARGET, share=1.5),
            *role_buttons(partial(choose, player.name), f"role:{player.name}", player.card, named=False),
            height=TARGET,
            gap=2,
        )
        for player in players
    ]
    return centred(scroll(*rows, gap=0 if short() else 2), height=(TARGET + 2) * len(rows))
