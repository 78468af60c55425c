"""The roles in play: the card of whoever acts, and the round's order."""

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.drawing import draw_plate, inset
from companion.frontends.kivy.kit.layout import centred, column
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import faded, say
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.words import role_name
from companion.games.thieves.screens.role_cards import card_in, draw_card
from companion.games.thieves.screens.traffic import ACTOR, Traffic, Watcher
from companion.games.thieves.views.view import Slot, View


class ActorCard(Watcher):
    """It turns over when the turn passes on."""

    def __init__(self, role: Role, traffic: Traffic) -> None:
        super().__init__(traffic)
        self.role = role

    def draw(self) -> None:
        card = card_in(self.box)
        draw_card(self.role, card, self.traffic.turned(ACTOR), named=card[2] >= dp(100), owner=self)


class _Call(Watcher):
    def __init__(self, number: int, slot: Slot, traffic: Traffic) -> None:
        super().__init__(traffic)
        self.number, self.slot, self.text, self.detail = number, slot, slot.name, say(slot.rule)

    def draw(self) -> None:
        palette = self.palette
        draw_plate(self.box, faded(palette.panel, 0.86), faded(palette.edge, 0.55), 8)
        x, y, width, height = inset(self.box, dp(8), dp(2))
        draw_text(str(self.number), (x, y, dp(34), height), theme.HEADLINE, palette.bright, "display")
        draw_card(self.slot.role, (x + dp(40), y + 1, dp(72), height - 2), self.traffic.turned(self.slot.name))
        x, width = x + dp(126), width - dp(126)
        who, line = width * 0.3, min(height, dp(62))
        low = self.center_y - line / 2
        draw_text(self.text, (x, low + line * 0.42, who, line * 0.58), theme.LARGE + 2, face="bold", align="left")
        role = role_name(self.slot.role)
        draw_text(role, (x, low, who, line * 0.42), theme.BODY, palette.bright, align="left", owner=self)
        draw_text(self.detail, (x + who + dp(16), y, width - who - dp(16), height), align="left", owner=self)


def calls(view: View, traffic: Traffic) -> Widget:
    """Without the Smugglers, who have played before the other cards are turned up."""
    waiting = [slot for slot in view.order if slot.role is not Role.SMUGGLER]
    if not waiting:
        return Text(_("The Smugglers have had their turns, and nobody else is left."), theme.LARGE)
    rows = [_Call(number, slot, traffic) for number, slot in enumerate(waiting, 1)]
    return centred(column(*rows, gap=4), 1100, 100 * len(rows))
