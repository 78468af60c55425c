"""The game in words that the whole table may read: all of it is built from the police's view."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from companion.core.fields import Line
from companion.core.messages import Message, Words, _, joined, listed, ngettext
from companion.games.fuga.rules import legal, pieces, places
from companion.games.fuga.rules.naming import pawn_name, pawn_names
from companion.games.fuga.rules.options import Wounds
from companion.games.fuga.rules.pieces import Action, Answer, Colour, Disclosure, Event, FreeAction, Pawn, Side
from companion.games.fuga.rules.view import PoliceView

Kind = Literal["round", "move", "secret", "sighting", "answer", "trace", "found", "fight", "danger", "note", "end"]
LOUD: tuple[Kind, ...] = ("sighting", "trace", "found", "fight", "end")  # shown in red

# These two are by an event's answer, or else by what it does.
_KINDS: dict[str, Kind] = {
    **dict.fromkeys((Action.MOVE, Action.PASS), "move"),
    **dict.fromkeys(pieces.SECRET_ACTIONS, "secret"),
    **dict.fromkeys((Answer.FOUND, Action.APPEAR), "found"),
    Answer.NOTHING: "answer",
    Answer.TRACE: "trace",
    Action.FIGHT: "fight",
}
_PLAIN: dict[str, Message] = {
    Action.MOVE: _("{pawn} moves from {origin} to {place}."),
    Action.HIDE: _("{pawn} slips out of {origin} into hiding."),
    Action.SNEAK: _("{pawn} sneaks, unseen."),
    Answer.NOTHING: _("{pawn} investigates {place}: no trace."),
    Answer.TRACE: _("{pawn} investigates {place}: it is on {criminal}’s trail, but nobody is there."),
    Answer.FOUND: _("{pawn} investigates {place} and finds {criminal}!"),
    Action.FIGHT: _("{pawn} fights {criminal} in {place} and misses."),
    Action.PASS: _("{pawn} passes."),
    Action.END_PHASE: _("The police end their phase."),
    Action.APPEAR: _("{pawn} comes out of hiding in {place}."),
    FreeAction.FINISH: _("The game is over."),
    FreeAction.MARK: _("The police put down “?” marks."),
    FreeAction.UNMARK: _("The police take away “?” marks."),
    FreeAction.CORRECT: _("Correction: {pawn} is in {place}, not in {origin}."),
    FreeAction.ADD_PLACE: _("{place} is added to the list of places."),
}
_SIGHTED = {
    Action.HIDE: _("{pawn} slips out of {origin} into hiding, and is sighted in {places}."),
    Action.SNEAK: _("{pawn} sneaks, and is sighted in {places}."),
    FreeAction.SIGHTING: _("Correction: on the last secret move, {pawn} was sighted in {places}."),
}
_ADDED_ROAD = {
    Colour.GREEN: _("A green road between {start} and {end} is added to the map."),
    Colour.BLUE: _("A blue road between {start} and {end} is added to the map."),
    Colour.PURPLE: _("A purple road between {start} and {end} is added to the map."),
}
_TAKEN_BACK = {
    Disclosure.INVESTIGATION: _("Both sides agreed to take back an investigation by {pawn}."),
    Disclosure.SIGHTING: _("Both sides agreed to take back a sighting of {pawn}."),
    Disclosure.ROLL: _("Both sides agreed to take back a roll of the die by {pawn}."),
    Disclosure.ENDING: _("Both sides agreed to take back the end of the game."),
    Disclosure.STEP: _("Both sides agreed to take back a step by {pawn}."),
}
_WITH_NO_PAWN: dict[str, Message] = {
    Answer.NOTHING: _("The police investigate {place}: no trace."),
    Answer.TRACE: _("The police investigate {place}: it is on {criminal}’s trail, but nobody is there."),
    Answer.FOUND: _("The police investigate {place} and find {criminal}!"),
    Action.FIGHT: _("The police fight {criminal} in {place} and miss."),
    Disclosure.INVESTIGATION: _("Both sides agreed to take back an investigation."),
    Disclosure.ROLL: _("Both sides agreed to take back a roll of the die."),
    Disclosure.STEP: _("Both sides agreed to take back a step."),
}
_HINTS = {
    Action.MOVE: _("Hint: move {pawn} to {place}."),
    Action.HIDE: _("Hint: hide {pawn} in {place}."),
    Action.SNEAK: _("Hint: sneak {pawn} to {place}."),
    Action.INVESTIGATE: _("Hint: investigate with {pawn}."),
    Action.FIGHT: _("Hint: fight with {pawn}."),
    Action.PASS: _("Hint: {pawn} has nothing more to do."),
}
_CHOICES = {
    (Action.SNEAK,): _("{pawn}: sneak"),
    (Action.MOVE, Action.HIDE, Action.PASS): _("{pawn}: move, hide or pass"),
    (Action.MOVE, Action.PASS): _("{pawn}: move or pass"),
    (Action.HIDE, Action.PASS): _("{pawn}: hide or pass"),
    (Action.PASS,): _("{pawn} cannot hide among police: pass"),
}


class LogEntry(NamedTuple):
    round: int
    kind: Kind
    text: Words
    places: tuple[str, ...] = ()  # that it tells of, for their pictures


def headline(view: PoliceView) -> Words:
    """Who acts, and what they may do."""
    if view.winner:
        return victory(view.winner)
    if view.options.free:
        if not view.over and any(not place and pawn not in view.hidden for pawn, place in view.pawns.items()):
            return _("Diabolik and Eva: choose where you start, in secret")
        return _("The game is over.") if view.over else _("Move, hide and investigate, in any order")
    pawns = view.to_act
    if view.side is Side.POLICE:
        if not view.options.tracked:
            return _("Police: play on your board, and investigate here")
        if any(Action.FIGHT in legal.actions(view, pawn) for pawn in pawns):
            return _("Police: move, investigate or fight")
        return _("Police: move or investigate")
    if len(pawns) == 1:
        return _CHOICES[tuple(legal.actions(view, pawns[0]))].format(pawn=pawn_name(pawns[0]))
    if len(view.hidden) == len(pieces.CRIMINALS):
        return _("Diabolik and Eva: sneak, in either order")
    return _("Diabolik and Eva: choose who goes first")


def outcome(view: PoliceView) -> Words:
    """Why the game ended; empty while it goes on."""
    last = next(reversed(view.history), None)
    if last and last.do is FreeAction.CONCEDE:
        return what_happened(last)
    if view.winner is None or view.options.free:
        return ""
    if view.winner is Side.CRIMINALS:
        return _("The danger ran out in round {round}, and Diabolik and Eva got away.").format(round=view.round)
    if view.options.wounds is Wounds.POOLED:
        return _("The criminals took their third wound in round {round}.").format(round=view.round)
    caught = max(pieces.CRIMINALS, key=view.wounds.__getitem__)
    return _("{pawn} took a third wound in round {round}.").format(pawn=pawn_name(caught), round=view.round)


def log(view: PoliceView, since: int = 0) -> list[LogEntry]:
    """The public log, oldest first, leaving out the first `since` events, marks and the police's passes."""
    return [entry for event in view.history.since(since) for entry in entries(event)]


def news(view: PoliceView) -> list[LogEntry]:
    """The latest entries of the log, newest first. The police's moves are on the board, so only the last is told."""
    found: list[LogEntry] = []
    for event in view.recent:
        plain = event.do is Action.MOVE and event.pawn not in pieces.CRIMINALS and bool(found)
        told = [entry for entry in entries(event) if entry.kind != "round"]
        found += told[plain:]
    # A hit comes right after the latest answer, or the misses of All investigate would push it out of sight.
    answers = len([*takewhile(lambda entry: entry.kind in ("answer", "trace", "danger"), found)])
    found[1:answers] = sorted(found[1:answers], key=lambda entry: entry.kind != "trace")
    return found


def spoken(events: Sequence[Event], view: PoliceView) -> Words:
    """What the voice says of them: all that is loud, and a lone answer or move of the computer's."""
    told = [(event, entry) for event in events for entry in entries(event) if entry.kind not in ("round", "danger")]
    lone = [entry for event, entry in told if event.answer or (event.pawn and event.pawn.side in view.setup.computer)]
    return joined(entry.text for _event, entry in told if entry.kind in LOUD or [entry] == lone)


def entries(event: Event) -> list[LogEntry]:
    told = (event.place,) if event.place else tuple(places.alphabetical(event.places or filter(None, [event.origin])))
    found = [LogEntry(event.round, kind, what_happened(event), told)] if (kind := _kind(event)) else []
    now = event.round + event.new_round
    if event.new_round:
        found.append(LogEntry(now, "round", _("Round {round} begins.").format(round=now)))
    if event.danger is not None:
        found.append(LogEntry(now, "danger", _("Danger drops to {danger}.").format(danger=event.danger)))
    if event.winner:
        found.append(LogEntry(now, "end", victory(event.winner)))
    return found


def what_happened(event: Event) -> Words:
    if event.counters:
        return joined([_("The counters are set."), counters(event.counters)])
    words = _template(event).format(
        pawn=pawn_name(event.pawn) if event.pawn else "",
        origin=event.origin,
        place=event.place,
        places=_places(event.places),
        criminal=pawn_names(event.criminals),
        hits=event.hits,
        **(event.road._asdict() if event.road else {}),
    )
    return joined([words, _retracing(event)]) if event.retraced else words


def _retracing(event: Event) -> Words:
    """What the shadow track has shown of a move to a card that was lying there."""
    assert event.pawn and event.trails
    partner = pieces.PARTNER[event.pawn]
    found = [(number, card) for number, card in enumerate(event.trails[partner], 1) if event.pawn in card.pawns]
    number, card = found[0] if found else (0, None)
    if card is None:
        words = _("{pawn} has gone back to a card of the same trail!")
    elif card.place:
        words = _("{pawn} is on the face-up card of {place}!")
    elif partner in card.pawns:
        words = _("{pawn} is on the same card as {partner}!")
    else:
        words = _("{pawn} is on card {number} of {partner}’s trail!")
    names = {"pawn": pawn_name(event.pawn), "partner": pawn_name(partner)}
    return words.format(**names, number=number, place=card and card.place)


def counters(values: pieces.Counters) -> Words:
    return _("Danger {danger}. Wounds: Diabolik {diabolik}, Eva {eva}.").format(**values._asdict())


def step_label(events: Sequence[Event]) -> Words:
    """What Undo and Redo call the step that made these events."""
    events = [event for event in events if event.do is not FreeAction.TAKEN_BACK]
    if not events:
        return _("The record is corrected.")
    actions = [event for event in events if event.do is not Action.PASS]
    if not actions and len(events) > 1:
        return _("The police end their phase.")
    return what_happened((actions or events)[-1])


def sighting(pawn: Pawn, seen: Iterable[str]) -> Words:
    """An announcement on its own, for a large card or a preview."""
    if names := _places(seen):
        return _("{pawn} is sighted in {places}.").format(pawn=pawn_name(pawn), places=names)
    return _("Nobody sees {pawn}.").format(pawn=pawn_name(pawn))


def _places(names: Iterable[str]) -> Words:
    return listed(places.alphabetical(names))


def victory(winner: Side) -> Words:
    return _("The criminals win!") if winner is Side.CRIMINALS else _("The police win!")


def _kind(event: Event) -> Kind | None:
    if event.sighted or event.retraced:
        return "sighting"
    if event.do in (*pieces.MARKING, Action.END_PHASE) or (event.do is Action.PASS and event.pawn in pieces.POLICE):
        return None
    return _KINDS.get(event.answer or event.do, "note")


def comic_picture(event: Event) -> str:
    """The name of the panel for a sighting, a trace, a discovery or a fight. Other events have none."""
    if event.do is Action.FIGHT:
        return f"comic-{'wound' if event.hits else 'miss'}-{event.criminals[0]}"
    if event.answer is Answer.FOUND:
        return "-".join(("comic-found", *event.criminals))
    return f"comic-sighting-{event.pawn}" if event.sighted else "comic-trace" if event.answer is Answer.TRACE else ""


def _template(event: Event) -> Message:
    if event.hits and event.pawn:
        return ngettext(
            "{pawn} fights {criminal} in {place}: {hits} wound.",
            "{pawn} fights {criminal} in {place}: {hits} wounds.",
            event.hits,
        )
    if event.hits:
        return ngettext(
            "The police fight {criminal} in {place}: {hits} wound.",
            "The police fight {criminal} in {place}: {hits} wounds.",
            event.hits,
        )
    if event.pawn is None and (words := _WITH_NO_PAWN.get(event.answer or event.taken_back or event.do)):
        return words
    if event.do is FreeAction.CONCEDE:
        return _("The police concede.") if event.by is Side.POLICE else _("The criminals concede.")
    if event.do is Action.HIDE and not event.origin:
        unseen = _("{pawn} starts in hiding.")
        return _("{pawn} starts in hiding, and is sighted in {places}.") if event.places else unseen
    if event.sighted:
        return _SIGHTED[event.do]
    if event.do is Action.SNEAK and event.retraced:
        return _("{pawn} sneaks.")
    if event.road:
        return _ADDED_ROAD[event.road.colour]
    return _TAKEN_BACK[event.taken_back] if event.taken_back else _PLAIN[event.answer or event.do]


def hint_text(line: Line) -> Words:
    """A hint in words. It names a criminal's secret destination, so it is only for the side that asked."""
    return _HINTS[Action(line["do"])].format(pawn=pawn_name(Pawn(line["pawn"])), place=line.get("to"))
