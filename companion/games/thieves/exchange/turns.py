"""The exchange at the box: a turn's drawer, fall and deed, the twist and flip, and the answers to questions on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from companion.core.fields import Line
from companion.core.messages import Words, _, joined
from companion.games.thieves import actions
from companion.games.thieves.actions import FELL, FOUND, Draft, Report
from companion.games.thieves.exchange.offer import BoxOffer, Counter, Offer, handling_key
from companion.games.thieves.rules import moves
from companion.games.thieves.rules.box import POSITIONS, Position
from companion.games.thieves.rules.cards import TAKERS
from companion.games.thieves.rules.gems import FAKES, NO_GEMS, ONE, Gem, Gems, gems_text
from companion.games.thieves.rules.setup import Stage
from companion.games.thieves.rules.turns import handling_rule
from companion.games.thieves.views.journeys import open_drawer
from companion.games.thieves.views.story import handling_text
from companion.games.thieves.views.view import OpenQuestion, Topic, View
from companion.match.seats import Choice

_TWISTS_AND_FLIPS: tuple[Line, ...] = (*map(moves.written, moves.TWISTS), *map(moves.written, moves.FLIPS))
_HANDLINGS = (*_TWISTS_AND_FLIPS, *map(moves.written, moves.BOX_TURNS))
_HANDLING_NAMES = {1: _("Top level"), 2: _("Top two"), None: _("Flip")}
_MOST_HANDLINGS = 4  # that can be reported after one turn
_USUAL_FALLS = Gems(1), Gems(2), Gems(3), Gems(4), Gems(0, 1), Gems(1, 1)  # three in four, in random games
_SECRETS = {
    "secret-ruby": (_("Secret compartment: found a ruby"), Report(found=ONE[Gem.RUBY])),
    "secret-empty": (_("Secret compartment: it was empty"), Report(found=NO_GEMS)),
    "secret-fell": (_("Secret compartment: a ruby fell"), Report(ONE[Gem.RUBY], found=NO_GEMS)),
    "secret-short": (_("This drawer has no secret compartment"), Report(short=True)),
}


def turn(view: View, draft: Draft) -> Offer:
    opening = view.stage in (Stage.STOCK, Stage.OPEN)
    drawer = draft.drawer if opening else None
    if opening:
        offer = _opening(view, draft)
    else:
        deeds = {Stage.PLACE: _fakes, Stage.CHOOSE: _master_thief, Stage.PICK: _picking, Stage.ORDER: _lowest}
        offer = deeds[view.stage](view, draft)
    drawers = {at: draft.but(drawer=None if at == draft.drawer else at) for at in POSITIONS if opening}
    return replace(offer, box=box(view, draft, drawers, drawer or open_drawer(view)))


# The box.


def _swipes(move_for: Callable[[Line], object]) -> tuple[Choice, ...]:
    return tuple(Choice(f"swipe:{handling_key(line)}", "", move_for(line)) for line in _HANDLINGS)


def _buttons(move_for: Callable[[Line], object], done: Sequence[Line]) -> tuple[tuple[Line, Choice], ...]:
    lit = set(map(handling_key, done))
    keyed = ((line, handling_key(line)) for line in _TWISTS_AND_FLIPS)
    return tuple(
        (line, Choice(key, _HANDLING_NAMES[line.get("levels")], move_for(line), selected=key in lit))
        for line, key in keyed
    )


def box(
    view: View, draft: Draft, drawers: Mapping[Position, object], opened: Position | None = None
) -> BoxOffer | None:
    """The last player's twist and flip are offered until the next drawer is tapped."""

    def swipe(line: Line) -> object:
        if line in view.handlings or not view.handlings:  # with a drawer open, the rules say why not
            return line
        rule, anyway = handling_rule(view.setup), {**line, "out_of_turn": True}
        return draft.confirm(handling_text(line), rule, yes=_("Record it anyway"), move=anyway)

    if not view.has_box:
        return None
    choices = {at: Choice(f"drawer:{at.level}:{at.side}", "", move) for at, move in drawers.items()}
    if opened:
        return BoxOffer(choices, _swipes(swipe), (opened,), opened)
    offer = BoxOffer(choices, _swipes(swipe), arrows=view.handled)
    if view.handling_step is None:
        return offer
    may_handle = any(line in view.handlings for line in _TWISTS_AND_FLIPS)
    heading = _("Did {name} twist or flip? If not, play on.") if may_handle else _("{name} has moved the box.")
    buttons = _buttons(lambda line: line if line in view.handlings else None, view.handled)
    return replace(offer, heading=heading.format(name=view.handling_step), handlings=buttons)


# A turn.


def _heap(key: str, gems: Gems, move: object, alarm: bool = False) -> tuple[tuple[Gems, bool], Choice]:
    label = _("{gems} and the alarm").format(gems=gems_text(gems)) if alarm else gems_text(gems)
    return (gems, alarm), Choice(key, label, move)


def _opening(view: View, draft: Draft) -> Offer:
    """The table says what fell. For the app to say it would tell a wrong tap what its drawer holds."""
    if view.has_box and draft.drawer is None:
        mirrors = _("The two mirrors show the box’s left side and its far side.")
        preview = "" if view.role else joined([_("Whatever falls goes on the red cushion."), mirrors])
        return Offer(preview=preview, role=view.role, heading=_("Tap the drawer that was opened."))
    line = view.choices[0] | (draft.drawer.written() if draft.drawer else {})
    if draft.anything_fell or not view.has_box:
        alarms = [player.name for player in view.players if not player.alarm]
        offer = _report(draft, alarms, not view.has_box and view.role in TAKERS, lambda said: line | said.written())
        return offer if offer.counters else replace(offer, role=view.role)
    nothing = Choice("nothing-fell", _("Nothing fell"), {**line, "anything_fell": False}, main=True)
    other = Choice("something-fell", _("Other gems, or an alarm"), draft.but(anything_fell=True))
    falls = (_heap(f"fallen:{g.diamond}:{g.sapphire}", g, {**line, "fell": g.written()}) for g in _USUAL_FALLS)
    return Offer(choices=(nothing, other), drawer=draft.drawer, heaps_heading=_("Or what fell?"), heaps=dict(falls))


def _report(draft: Draft, alarms: Sequence[str], takes: bool, move_for: Callable[[Report], object]) -> Offer:
    """Asks what fell and, if the player `takes`, what lay in the drawer, one thing at a time."""
    fell, found = draft.gems.get(FELL, NO_GEMS), draft.gems.get(FOUND, NO_GEMS)
    fall_entered = move_for(Report(fell, draft.alarm))
    if takes and not fell:
        fall_entered = draft.but(anything_fell=bool(draft.alarm), fall_entered=True)
    if draft.anything_fell is None:
        nothing = Choice("nothing-fell", _("Nothing fell"), fall_entered, main=True)
        something = Choice("something-fell", _("Something fell"), draft.but(anything_fell=True))
        return Offer(choices=(nothing, something), heading=_("Did anything fall out?"))
    back = Choice("again", _("Back"), draft.but(anything_fell=None, gems={}, alarm=None, fall_entered=False))
    if draft.anything_fell and not draft.fall_entered:
        done = Choice("done", _("Done"), fall_entered if fell or draft.alarm else None, main=True)
        bells = tuple(
            Choice(f"alarm:{name}", name, draft.but(alarm=None if chosen else name), selected=chosen)
            for name, chosen in ((name, draft.alarm == name) for name in alarms)
        )
        counter = Counter("fell", FELL, "red", fell, FAKES)
        return Offer(choices=(back, done), heading=_("Tap in what fell."), counters=(counter,), toggles=bells)
    label, counter = _("Done") if found else _("It was empty"), Counter("found", FOUND, "red", found, FAKES)
    done = Choice("done", label, move_for(Report(fell, draft.alarm, found)), main=True)
    return Offer(choices=(back, done), heading=_("Tap in the gems that lay in the open drawer."), counters=(counter,))


def _fakes(view: View, draft: Draft) -> Offer:
    heading = _("What went into the drawer?")
    if draft.other_fakes:
        fakes = draft.gems.get(FOUND, NO_GEMS)
        line = {"do": "place", "player": view.actor, "fakes": fakes.written(), "anyway": True}
        back = Choice("again", _("Back"), draft.but(other_fakes=False, gems={}))
        choices = back, Choice("done", _("Record it anyway"), line, main=True)
        return Offer(choices=choices, heading=heading, counters=(Counter("fakes", FOUND, "white", fakes, FAKES),))
    legal = ((line, Gems(**line["fakes"]), bool(line.get("alarm"))) for line in view.choices)
    heaps = (_heap(f"place:{g.diamond}:{g.sapphire}" + ":alarm" * alarm, g, line, alarm) for line, g, alarm in legal)
    return Offer(role=view.role, heading=heading, heaps=dict(heaps))


def _secrets(move_for: Callable[[Report], object]) -> tuple[Choice, ...]:
    return tuple(Choice(key, label, move_for(said)) for key, (label, said) in _SECRETS.items())


def _master_thief(view: View, _draft: Draft) -> Offer:
    """Where the box is followed, what was found need not be said."""
    take, secret = view.choices
    tries = _secrets(lambda said: secret | said.written())
    if view.has_box:
        nothing = secret | {"anything_fell": False, "short": False}
        fell = tries[2]._replace(move=secret | {"fell": {"ruby": 1}, "short": False})
        tries = Choice("secret-nothing", _("Secret compartment: nothing fell"), nothing), fell, tries[3]
    return Offer(choices=(Choice("take", _("Took the gems"), take, main=True), *tries), role=view.role)


def _picking(view: View, _draft: Draft) -> Offer:
    share = Choice("share", _("Share it all, best gems first"), actions.ShareAll(), main=True)
    gems = dict(_heap(f"pick:{line['gem']}", ONE[line["gem"]], line) for line in view.choices)
    return Offer(choices=(share,), heaps_heading=_("Or tap each gem as it is picked:"), heaps=gems)


def _lowest(view: View, draft: Draft) -> Offer:
    # The question about the Smugglers may have come after the last card was tapped.
    choices = (
        Choice(f"lowest:{each['player']}", each["player"], actions.ShowCards(draft.cards, each))
        for each in view.choices
    )
    return Offer(preview=_("Compare the numbers on the cards."), choices=tuple(choices))


# The referee's questions.


def answers(view: View, draft: Draft, question: OpenQuestion) -> Offer:
    *others, cancel = question.options
    match question.topic:
        case Topic.OPENING:
            offer = _report(draft, question.alarms, True, lambda said: said)
        case Topic.SECRET:
            offer = Offer(choices=_secrets(lambda said: said))
        case Topic.HANDLING:
            offer = _what_was_done(draft)
        case _:
            offer = Offer()
    if question.drawers:  # so that the players can tell whether they tapped the wrong one
        offer = replace(offer, drawer=question.drawers[0], box=BoxOffer(lit=question.drawers))
    return replace(offer, choices=(*offer.choices, *others), beside=(cancel,))


def _what_was_done(draft: Draft) -> Offer:
    def add(line: Line) -> object:
        return draft.but(handlings=(*said, line)[:_MOST_HANDLINGS])

    said = draft.handlings
    label: Words = _("Done") if said else _("The box was left alone")
    choices = [Choice("done", label, actions.ReportHandling(said), main=True)]
    choices += [Choice("again", _("Start again"), draft.but(handlings=()))] if said else []
    preview = joined(map(handling_text, said)) or _("Tap or swipe all that was done after that turn.")
    shown = BoxOffer(swipes=_swipes(add), arrows=said, handlings=_buttons(add, said))
    return Offer(preview=preview, choices=tuple(choices), box=shown)
