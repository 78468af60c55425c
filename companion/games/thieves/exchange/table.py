"""Puts a seat's exchange together: the prompt, the part for the stage or the question, and the menus."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.core.messages import Words, _, joined
from companion.games.thieves import actions
from companion.games.thieves.actions import Draft
from companion.games.thieves.exchange import cards, cushions, turns
from companion.games.thieves.exchange.offer import Offer
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.setup import MIN_PLAYERS, Stage
from companion.games.thieves.views.story import handling_text
from companion.games.thieves.views.view import Disputed, Topic, View
from companion.match.seats import CANCEL, Choice, SetDraft

_MOST_HANDLINGS = 3  # a twist, a flip and a push to the next player
_DISPUTES = {
    Disputed.OPENING: _("Something else fell or was found"),
    Disputed.EARLIER: _("Other gems were taken in the turn before"),
    Disputed.SECRET: _("The secret compartment was different"),
}


def offer(view: View, draft: Draft) -> Offer:
    """Turns are entered at the box, so a player's phone offers only the final count."""
    own = _for_the_table(view, draft) if view.me is None else cushions.on_a_phone(view, draft)
    asked, question = view.question, draft.question
    if question:
        cancel = Choice(CANCEL, _("Cancel"), draft.but(question=None))
        question = replace(question, choices=(cancel, *question.choices))
    return replace(
        own,
        prompt=own.prompt or (view.calls[0].text if view.calls else asked.text if asked else view.headline),
        story=tuple(filter(None, _story(view) if draft.correction is None else ())),
        warnings=tuple(filter(None, (*own.warnings, _sensor_warning(view)))),
        question=question,
    )


def kept(draft: Draft, before: View, after: View) -> Draft:
    """What is left of a draft when the view changes."""
    if before.over != after.over:
        # Turns end a game by themselves, so then the table is asked first.
        in_doubt = after.sensors.by_dock or after.rewound or after.calls or _sensor_warning(after)
        return Draft(podium=after.over and not (after.setup.has_turns or in_doubt))
    if before.stage is after.stage is Stage.COUNT:
        return draft if draft.gems else replace(draft, question=None)  # the podium's is about what has changed
    if before.round != after.round:
        draft = replace(draft, card_of=None)  # its answer would go into the wrong round
    asked = after.question
    if after.setup.hands_free or (before.step, before.actor, before.question) == (after.step, after.actor, asked):
        return draft  # a sensor's news must not take away what the players have tapped
    fresh = Draft(anything_fell=asked.anything_fell if asked else None)
    same_round = after.round == before.round and not after.rewound
    return replace(fresh, cards=draft.cards, last_round=draft.last_round) if same_round else fresh


def _story(view: View) -> Iterator[Words]:
    if view.calls:
        yield view.calls[0].rule
    elif asked := view.question:
        yield from (asked.note, *(view.happened if asked.topic is Topic.CUSHIONS and view.has_box else ()))
    else:
        yield from (view.notice, *view.happened, *map(handling_text, view.handled[-_MOST_HANDLINGS:]))
        yield from () if view.setup.has_turns or view.over else _about_the_round(view)


def _about_the_round(view: View) -> Iterator[Words]:
    if turns := view.sensors.turns:
        yield _("Turns at the box: {count} of {total}.").format(count=turns[0], total=turns[1])
    if view.stage is Stage.REVEAL and view.order:
        yield joined([view.order[0].who, view.order[0].rule], ": ")
    if view.stage is not Stage.COUNT and not all(turn.in_order for turn in view.order):
        yield _("Within a role, the lowest number goes first.")
    if view.stage is Stage.PLAY and not view.setup.keeps_cushions and view.order[-1].role is not Role.DETECTIVE:
        yield _("There is no Detective, so what lands on the red cushion stays there.")


def _sensor_warning(view: View) -> Words:
    sensors = view.sensors
    if sensors.unsaved:
        return joined([sensors.unsaved, _("The app keeps trying.")])
    if len(sensors.unseen) > len(view.seated):  # each has two, and they share the red one
        return _("The camera cannot see most of the cushions. If it has been moved, aim it again.")
    return ""


def _for_the_table(view: View, draft: Draft) -> Offer:
    if view.stage is Stage.COUNT:
        return cushions.final_count(view, draft)
    if draft.correction is not None:
        return cushions.correction(view, draft)
    own, asked = _for_the_stage(view, draft), view.question
    if view.setup.hands_free:
        return replace(cards.hands_free(own, view, draft), menu=(*_corrections(view, draft), *_menu(view, draft)))
    corrections = () if asked and asked.topic is not Topic.CUSHIONS else tuple(_corrections(view, draft))
    return replace(own, menu=tuple(_menu(view, draft)), corrections=corrections)


def _for_the_stage(view: View, draft: Draft) -> Offer:
    if draft.cushion:
        return cushions.one_cushion(view, draft, draft.cushion)
    if view.question and view.sensors.doubts:
        return cushions.settle(view, draft, view.question)
    if view.question and view.question.topic is Topic.CUSHIONS:
        return cushions.check(view, draft, view.question)
    if view.question and view.question.topic is not Topic.CARD:
        return turns.answers(view, draft, view.question)
    if view.over:
        podium = Choice("podium", _("Yes, show the podium"), draft.but(podium=True), main=True)
        prompt = "" if draft.podium or view.calls else _("Is the game over?")
        heading = _("Check that the cushions match the table.")
        return Offer(prompt, choices=(podium,), heading=heading, podium=draft.podium)
    if view.setup.hands_free:
        return cards.as_they_lie(view, draft)
    if view.stage in (Stage.SMUGGLERS, Stage.REVEAL):
        return cards.to_tap(view, draft)
    return cards.calling(view, draft) if view.stage is Stage.PLAY else turns.turn(view, draft)


def _who(draft: Draft, title: Words, moves: Mapping[str, object], rule: Words = "") -> SetDraft:
    return draft.ask(title, rule, choices=tuple(Choice(f"who:{name}", name, move) for name, move in moves.items()))


def _menu(view: View, draft: Draft) -> Iterator[Choice]:
    if view.over:
        return
    if view.has_box:
        text = _("The app keeps the cushions, and you say what falls and what is found.")
        ask = draft.confirm(_("Stop following the box?"), text, yes=_("Stop following"), move={"do": "untrack"})
        yield Choice("untrack", _("Stop following the box"), ask)
    if len(view.seated) > MIN_PLAYERS:
        leavers = {player.name: {"do": "leave", "player": player.name} for player in view.seated}
        yield Choice("leave", _("A player leaves"), _who(draft, _("Who is leaving?"), leavers))
    text = _("The gems on the cushions are scored as they lie. Those still in the box count for nobody.")
    ask = draft.confirm(_("End the game?"), text, yes=_("End and score"), move={"do": "end"})
    yield Choice("score-now", _("Score the game now"), ask)


def _corrections(view: View, draft: Draft) -> Iterator[Choice]:
    for what in filter(view.disputable.__contains__, _DISPUTES):
        yield Choice(f"dispute:{what}", _DISPUTES[what], actions.Dispute(what))
    if past := tuple(Choice(f"past:{n}", label, actions.MendHandling(n)) for n, label in enumerate(view.past_turns)):
        ask = draft.ask(_("After whose turn?"), choices=past)
        yield Choice("forgot", _("A twist or flip was missed or wrong"), ask)
    if view.setup.has_turns:
        differs = _("Cushions, alarms or cards differ")
    else:
        differs = _("Correct the count") if view.setup.keeps_cushions or view.over else _("Cards differ")
    yield Choice("correct", differs, draft.but(correction={}, gems={}, cushion=None, tab=0, podium=False))
    if view.stage is Stage.PLACE:
        yield Choice("other-fakes", _("Other fakes went in"), draft.but(other_fakes=True))
    if view.others:
        instead = _who(draft, _("Who went instead?"), {n: actions.OutOfTurn(n) for n in view.others}, view.headline)
        yield Choice("out-of-turn", _("Somebody went out of turn"), instead)
    if lowest := dict(_reorderings(view)):
        ask = _who(draft, _("Who is lowest in their role?"), lowest)
        yield Choice("reorder", _("Somebody else has the lowest number"), ask)
    if view.actor and view.setup.has_turns:
        yield Choice("skip", _("{name} did not do this").format(name=view.actor), {"do": "skip", "player": view.actor})
    if view.over and view.setup.has_rounds:
        yield Choice("play-on", _("The game is not over"), {"do": "resume"})
    elif view.setup.hands_free:
        yield Choice("missed-round", _("Skip a round that was missed"), {"do": "next"})


def _reorderings(view: View) -> Iterator[tuple[str, object]]:
    for turn in view.order:
        for name in turn.waiting:
            if than := [other for other in turn.waiting if other != name]:
                yield name, {"do": "lower", "player": name, "than": than, "anyway": True}
