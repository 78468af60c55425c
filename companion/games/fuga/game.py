"""Fuga da Clerville as the record, the history and `companion replay` see it."""

from dataclasses import replace
from typing import Any

from companion.core.fields import Line
from companion.core.game import Audience, Rules, Summary
from companion.core.messages import Words, _, joined, ngettext
from companion.games.fuga.deduction import possible
from companion.games.fuga.rules import rules, sentences
from companion.games.fuga.rules.header import read_header
from companion.games.fuga.rules.naming import pawn_name, pawn_names
from companion.games.fuga.rules.pieces import CRIMINALS, POLICE, Card, Pawn, Side
from companion.games.fuga.rules.review import closing_notes, team
from companion.games.fuga.rules.state import State, criminals_view, first_state, police_view
from companion.games.fuga.rules.view import PoliceView


def report(state: State, shown: Audience) -> dict[str, Any]:
    view = _view(state, shown)
    told: dict[str, Any] = {
        "round": view.round,
        "phase": view.phase,
        "danger": view.danger,
        "wounds": dict(view.wounds),
        "winner": view.winner,
        "hidden": list(view.hidden),
        "pawns": {pawn: place or None for pawn, place in view.pawns.items()},
        "trails": {
            owner: [{**card._asdict(), "pawns": list(card.pawns)} for card in trail]
            for owner, trail in view.trails.items()
        },
        "sightings": [{"round": seen.round, "pawn": seen.pawn, "places": list(seen.places)} for seen in view.sightings],
    }
    if view.network and view.options.tracked:
        told["possible"] = possible(view)
    if view.secret_roads:
        told["secret_roads"] = [list(road) for road in view.secret_roads]
    return told


def describe(state: State, shown: Audience) -> Words:
    view = _view(state, shown)
    words = _("Round {round}, danger {danger}. {headline}")
    rows: list[Words] = [words.format(round=view.round, danger=view.danger, headline=sentences.headline(view))]
    rows += [sentences.outcome(view), closing_notes(view) if view.over else ""]
    for pawn in CRIMINALS:
        words = ngettext("{pawn}: {where}, {count} wound", "{pawn}: {where}, {count} wounds", view.wounds[pawn])
        rows.append(words.format(pawn=pawn_name(pawn), where=_where(view, pawn)))
        if view.trails[pawn]:
            rows.append(joined([" ", _("Trail: {cards}").format(cards=" → ".join(map(_card, view.trails[pawn])))]))
    rows.append("; ".join(f"{pawn_name(pawn)}: {view.pawns[pawn]}" for pawn in POLICE if pawn in view.pawns))
    rows += [
        _("Round {round}: {sighting}").format(round=seen.round, sighting=sentences.sighting(seen.pawn, seen.places))
        for seen in view.sightings[-3:]
        if seen.pawn
    ]
    return joined(rows, "\n  ")


def _view(state: State, shown: Audience) -> PoliceView:
    if shown == "table":
        return police_view(state)
    secret = criminals_view(state)
    return replace(secret.public, pawns=secret.pawns, trails=secret.trails, secret_roads=secret.roads)


def _where(view: PoliceView, pawn: Pawn) -> Words:
    place = view.pawns[pawn]
    if not place:
        return _("hidden")
    return _("hidden in {place}").format(place=place) if pawn in view.hidden else place


def _card(card: Card) -> str:
    face = card.place if card.face_up else f"[{card.place or '?'}]"
    return f"{face} ({pawn_names(card.pawns)})" if card.pawns else str(face)


class FugaRules:
    apply, report, describe = staticmethod(rules.apply), staticmethod(report), staticmethod(describe)

    def start(self, header: Line) -> State:
        return first_state(read_header(header))

    def summary(self, state: State) -> Summary[Words]:
        view = police_view(state)
        players = tuple(name for side in Side for name in team(view, side))
        return Summary(players, view.round, view.over, team(view, view.winner) if view.winner else ())


RULES: Rules[State] = FugaRules()
