"""The exchange about a round's cards: tapping them in, calling the order, and overruling what a camera read."""

from collections.abc import Mapping
from dataclasses import replace

from companion.core.messages import Words, _
from companion.games.thieves.actions import AndThen, Draft, ShowCards
from companion.games.thieves.exchange import cushions, turns
from companion.games.thieves.exchange.offer import Offer
from companion.games.thieves.rules.box import POSITIONS
from companion.games.thieves.rules.cards import ALREADY_PLAYED, ROLES, Role, role_name, role_rule
from companion.games.thieves.rules.lines import card_line, cushions_line, foul_line
from companion.games.thieves.rules.moves import Offence, Ruling
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.views.view import PlayerView, RoleTurn, View
from companion.match.seats import CANCEL, Choice, SetDraft

_EVERY_ROLE = tuple(RoleTurn(role, (), role_rule(role)) for role in ROLES)


def _row(view: View, name: str, moves: Mapping[Role, object], chosen: Role | None) -> dict[Role, Choice]:
    seat = view.setup.names.index(name)
    return {
        role: Choice(f"card:{seat}:{role}", role_name(role), move, selected=role is chosen)
        for role, move in moves.items()
    }


# Tapped in.


def _picks(view: View, tapped: Mapping[str, Role]) -> dict[str, Role]:
    offered = view.card_choices
    picks = {name: role for name, role in tapped.items() if role in offered.get(name, ())}
    # The last card in a hand needs no tap.
    return picks | {name: hand[0] for name, hand in offered.items() if len(hand) == 1}


def to_tap(view: View, draft: Draft) -> Offer:
    picks, rows = _picks(view, draft.cards), dict[Words, Mapping[Role, Choice]]()
    for player in view.seated:
        hand = {role: _tap(view, draft, player, role) for role in view.card_choices.get(player.name, ())}
        shown = {player.card: None} if player.card else hand
        rows[player.name] = _row(view, player.name, shown, player.card or picks.get(player.name))
    smugglers = view.stage is Stage.SMUGGLERS and Role.SMUGGLER in picks.values()
    # A button is needed only when no further tap on a card is due.
    if smugglers:
        go_on: Words = _("No more Smugglers")
    elif len(picks) == len(view.card_choices):
        go_on = _("Play these cards")
    else:
        go_on = _("Turn up the last cards") if view.round % len(ROLES) == 0 else ""
    # A tap on the box says both that there are no more Smugglers and which drawer the first one opens.
    drawers = {at: AndThen((ShowCards(picks),), replace(draft, drawer=at)) for at in POSITIONS if smugglers}
    return Offer(
        _("Choose your cards. Tap any Smugglers first") if view.stage is Stage.SMUGGLERS else "",
        beside=(Choice("cards-done", go_on, ShowCards(picks), main=True),) if go_on else (),
        box=turns.box(view, draft, drawers),
        cards=rows,
    )


def _tap(view: View, draft: Draft, player: PlayerView, role: Role) -> object:
    name = player.name
    others = {other: card for other, card in draft.cards.items() if other != name}
    after = replace(draft, cards=others if draft.cards.get(name) is role else others | {name: role}, question=None)
    picks = _picks(view, after.cards)
    ends_the_smugglers = name in after.cards and role is not Role.SMUGGLER and view.stage is Stage.SMUGGLERS
    show = (ShowCards(picks),) if ends_the_smugglers or len(picks) == len(view.card_choices) else ()
    if role not in player.played:
        return AndThen(show, after) if show else SetDraft(after)
    correction = {"do": "correct", "players": {name: {"played": [card for card in player.played if card is not role]}}}
    rule, anyway = ALREADY_PLAYED.format(name=name, role=role_name(role)), AndThen((correction, *show), after)
    return draft.confirm(_("Is that the card?"), rule, yes=_("Record it anyway"), move=anyway)


def calling(view: View, draft: Draft) -> Offer:
    """A round of which only the cards are entered."""
    if draft.last_round:
        back = Choice("not-out", _("Nobody is out of fakes"), draft.but(last_round=False))
        count = Choice("count", _("The round is finished: count"), {"do": "end"}, main=True)
        return Offer(_("Last round: finish it before you count"), choices=(back, count), order=view.order)
    out = Choice("out-of-fakes", _("Somebody is out of fakes"), draft.but(last_round=True))
    return Offer(choices=(out, Choice("next-round", _("Next round"), {"do": "next"}, main=True)), order=view.order)


# Read by a camera.


def _choosing(view: View, draft: Draft, player: PlayerView, but: Role | None = None) -> Mapping[Role, Choice]:
    done = replace(draft, card_of=None)
    moves = {role: AndThen((card_line(player.name, role),), done) for role in ROLES if role is not but}
    return _row(view, player.name, moves, None if player.name in view.guessed else player.card)


def as_they_lie(view: View, draft: Draft) -> Offer:
    """The order, or the cards to tap where the camera has not made one out."""
    if name := draft.card_of:
        down = AndThen((card_line(name, None),), replace(draft, card_of=None))
        choices = [Choice(CANCEL, _("Cancel"), draft.but(card_of=None))]
        choices += [Choice("face-down", _("Still face down"), down)] if view.player(name).card else []
        prompt = _("{name}, which card did you play?").format(name=name)
        return Offer(prompt, choices=tuple(choices), cards={name: _choosing(view, draft, view.player(name))})
    if view.calls and view.calls[0].offence is Offence.CARD:  # it may have been misread
        player = view.player(view.calls[0].player)
        others = _choosing(view, draft, player, but=player.card)
        return Offer(heading=_("Or is it one of these?"), cards={player.name: others})
    if view.question and not view.calls:
        return Offer(cards={view.question.player: _choosing(view, draft, view.player(view.question.player))})
    if view.sensors.watching is False and not view.revealed:
        return Offer(cards={player.name: _choosing(view, draft, player) for player in view.seated})
    return Offer(order=view.order or _EVERY_ROLE)


def hands_free(offer: Offer, view: View, draft: Draft) -> Offer:
    """Adds the scoreboard, on which a tap overrules any reading."""
    take_backs = {}
    for cushion, other in view.sensors.other_counts.items():
        change = other.total - view.cushions[cushion].total
        label, line = f"{change:+}".replace("-", "−") if change else "", cushions_line("correct", {cushion: other})
        take_backs[cushion] = Choice(f"take-back:{cushions.key(cushion)}", label, line)
    players = {player.name: _overrule(view, draft, player) for player in view.seated}
    offer = replace(offer, cushions=cushions.to_open(draft, view.cushions), take_backs=take_backs, players=players)
    return replace(offer, hint=_hint(view), beside=_going_on(view))


def _hint(view: View) -> Words:
    """What a new table needs to be told, each when it is first of use."""
    if view.sensors.by_dock and not view.over:
        return _("Tap the cards as they are turned up. The dock follows the box.")
    if view.sensors.watching is False and not view.over:
        return _("With no picture, tap the cards and the cushions.")
    if not view.round:
        return _("Lay your card beside your cushions, where the camera sees it. Nobody needs to tap.")
    if view.round == 1 and view.revealed and not view.over:
        return _("When the round is over, move your card to a pile beside its place. Tap anything that is wrong.")
    return ""


def _going_on(view: View) -> tuple[Choice, ...]:
    if view.calls:
        ruling = foul_line(view.calls[0].player, view.calls[0].offence, Ruling.WAVED_ON)
        return (Choice("wave-on", _("Play on"), ruling, main=True),)
    if view.sensors.doubts:
        return ()
    if view.last_round and not view.over:
        return (Choice("count", _("Show the podium"), {"do": "end"}, main=True),)
    by_hand = not (view.sensors.watching or view.sensors.by_dock)
    return (Choice("next-round", _("Next round"), {"do": "next"}, main=by_hand),) if view.stage is Stage.PLAY else ()


def _overrule(view: View, draft: Draft, player: PlayerView) -> Choice:
    """The first tap on a card enters the runner-up, and the next asks which card it is."""
    draft = replace(draft, cushion=None, gems={}, card_of=None)
    turn = view.round, player.name
    move: object = draft.but(card_of=player.name)
    if (other := view.sensors.other_cards.get(player.name)) and turn not in draft.swapped:
        move = AndThen((card_line(player.name, other),), replace(draft, swapped=draft.swapped | {turn}))
    return Choice(f"card:{player.name}", player.name, None if view.over else move)
