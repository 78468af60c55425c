"""Entering a round's cards: a row of cards for each player, and one tap on the one that was played."""

from collections.abc import Callable

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import motion, pieces, theme
from companion.frontends.kivy.kit.controls import Action, Tappable
from companion.frontends.kivy.kit.drawing import draw_texture
from companion.frontends.kivy.kit.layout import centred
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import WHITE, say, signed
from companion.games.thieves import actions
from companion.games.thieves.rules.box import Position
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.stages import Stage
from companion.games.thieves.rules.words import ALREADY_PLAYED, role_name
from companion.games.thieves.screens import tunes
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.role_cards import TURN_SECONDS, draw_card
from companion.games.thieves.screens.traffic import Watcher
from companion.games.thieves.views.view import PlayerView


class CardButton(Tappable):
    """It goes dark while it is `passed_over` for another."""

    def __init__(
        self,
        role: Role,
        action: Action | None,
        key: str,
        selected: Callable[[], bool],
        passed_over: Callable[[], bool] = lambda: True,
    ) -> None:
        super().__init__(action, key)
        self.role, self.text, self._sources = role, say(role_name(role)), (selected, passed_over)
        self.selected = self._dark = False
        self._turned = motion.Eased(self, 1)
        self.catch_up()

    def catch_up(self) -> None:
        if (looks := [source() for source in self._sources]) != [self.selected, self._dark]:
            self.selected, self._dark = looks
            self.redraw()

    def turn_over(self) -> None:
        self._turned.run(0.7 * TURN_SECONDS, ease=motion.slowing)

    def draw(self) -> None:
        light = 1 if self.selected or self.pressed else 0.4 if self._dark else 0.9
        edge = WHITE if self.selected else None
        draw_card(self.role, self.box, self._turned.value, named=True, light=light, edge=edge, owner=self)


class CardRows(Watcher):
    """Places its cards itself: nested layouts for 48 of them would take longer than a frame."""

    def __init__(self, play: DraftScreen, rows: list[tuple[int, str, dict[Role, CardButton]]], scored: bool) -> None:
        super().__init__(play.traffic)
        self._play, self._rows = play, rows
        self._scored = scored
        for _seat, _name, cards in rows:
            for card in cards.values():
                self.add_widget(card)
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
        for index, (_seat, _name, cards) in enumerate(self._rows):
            for role, card in cards.items():
                card.size = width - dp(3), height - dp(3)
                card.pos = self.x + names + ROLES.index(role) * width + dp(3), self.top - (index + 1) * height + dp(3)

    def draw(self) -> None:
        names, height = self._measures()
        players = self._play.view.players
        for index, (seat, name, _cards) in enumerate(self._rows):
            y = self.top - (index + 0.5) * height
            line = min(dp(28), height / 2 - 1)
            draw_texture(pieces.mark(seat, round(dp(18))), self.x + dp(10), y + line / 2 * self._scored)
            words = (
                self.x + dp(24),
                y if self._scored else y - line,
                names - dp(26),
                line if self._scored else 2 * line,
            )
            draw_text(name, words, theme.BODY + 2, face="bold", align="left")
            if self._scored:
                score = signed(self.traffic.score(players[seat]))
                draw_text(
                    score, (self.x + dp(24), y - line, dp(60), line), theme.LARGE, self.palette.bright, "bold", "left"
                )
                self.spots[name, "black"] = self.spots[name, "white"] = self.x + dp(40), y - line / 2


def picks(play: DraftScreen) -> dict[str, Role]:
    offered = play.view.card_choices
    tapped = {name: role for name, role in play.draft.cards.items() if role in offered.get(name, ())}
    # The last card in a hand needs no tap.
    return tapped | {name: hand[0] for name, hand in offered.items() if len(hand) == 1}


def hands(play: DraftScreen, scored: bool) -> Widget:
    """The names are `scored` where the box has taken the cushions' place."""

    def card(seat: int, name: str, role: Role) -> CardButton:
        def pick() -> None:
            player = play.view.players[seat]
            if role in player.played:
                _played_again(play, player, role)
            else:
                _pick(play, name, role)
            for button in play.walk(restrict=True):  # the tap may have had the rows built anew
                if isinstance(button, CardButton) and button.key == key and button.selected:
                    button.turn_over()

        key = f"card:{seat}:{role}"
        return CardButton(role, pick, key, lambda: picks(play).get(name) is role, lambda: name in picks(play))

    rows = []
    for seat, player in enumerate(play.view.players):
        cards = {role: card(seat, player.name, role) for role in play.view.card_choices.get(player.name, ())}
        if player.card is not None:
            cards = {player.card: CardButton(player.card, None, "", lambda: True)}
        if cards:
            rows.append((seat, player.name, cards))
    return centred(CardRows(play, rows, scored), 900, 128 * len(rows))


def go_on_text(play: DraftScreen) -> Words:
    """For a button that is needed only when no further tap on a card is due."""
    if play.view.stage is Stage.SMUGGLERS and Role.SMUGGLER in picks(play).values():
        return _("No more Smugglers")
    if len(picks(play)) == len(play.view.card_choices):
        return _("Play these cards")
    return _("Turn up the last cards") if play.view.round % len(ROLES) == 0 else ""


def show(play: DraftScreen) -> None:
    play.submit(actions.ShowCards(picks(play)))


def open_drawer(play: DraftScreen, position: Position) -> None:
    """A tap on the box says both that there are no more Smugglers and which drawer the first one opens."""
    if Role.SMUGGLER in picks(play).values():
        show(play)
        play.change(drawer=position if play.view.stage is Stage.OPEN else None)


def _played_again(play: DraftScreen, player: PlayerView, role: Role) -> None:
    def overrule() -> None:
        played = [card for card in player.played if card is not role]
        play.submit({"do": "correct", "players": {player.name: {"played": played}}})
        _pick(play, player.name, role)

    rule = ALREADY_PLAYED.format(name=player.name, role=role_name(role))
    play.shell.dialogs.confirm(_("Is that the card?"), rule, _("Record it anyway"), overrule)


def _pick(play: DraftScreen, name: str, role: Role) -> None:
    sounds.play(play.shell.settings, tunes.CARD)
    cards = {other: card for other, card in play.draft.cards.items() if other != name}
    play.change(cards=cards if play.draft.cards.get(name) is role else cards | {name: role})
    ends_the_smugglers = name in play.draft.cards and role is not Role.SMUGGLER and play.view.stage is Stage.SMUGGLERS
    if ends_the_smugglers or len(picks(play)) == len(play.view.card_choices):
        show(play)
