"""Tells what has just happened and why, from what the whole table saw: turns, fouls, and the steps for undo."""

from collections.abc import Iterator, Sequence

from companion.core import fields
from companion.core.fields import Line
from companion.core.messages import Words, _, joined, ngettext
from companion.games.thieves.rules import hands_free, prompts
from companion.games.thieves.rules.cards import Role, role_name, role_rule
from companion.games.thieves.rules.gems import NO_GEMS, ONE, Cushion, Gems, gems_text
from companion.games.thieves.rules.moves import Offence
from companion.games.thieves.rules.state import Foul, Secret, State, Turn
from companion.records.timeline import Step

_LAST_ROUND = _("{name} has no fakes left: finish this round, and the game is over.")
_LATEST = {
    "stock": _("{name}’s opening of a drawer"),
    "open": _("{name}’s opening of a drawer"),
    "place": _("{name}’s fakes"),
    "take": _("{name}’s taking of the gems"),
    "secret": _("{name}’s try at the secret compartment"),
    "twist": _("{name}’s twist"),
    "flip": _("{name}’s flip"),
}
_STEPS = {
    "smugglers": _("The Smugglers’ cards"),
    "reveal": _("The round’s cards"),
    "lower": _("Who is lowest"),
    "pick": _("Sharing the red cushion"),
    "next": _("The end of the round"),
    "end": _("The end of the game"),
    "resume": _("Playing on"),
    "count": _("The final count"),
    "correct": _("A correction"),
    "check": _("The check of the cushions"),
    "skip": _("A skipped turn"),
    "leave": _("A player’s leaving"),
    "untrack": _("No longer following the box"),
    "begin": _("The start of the round"),
    "foul": _("A foul was called"),
    "ruling": _("A foul was settled"),
    "opened": _("The dock saw a drawer opened"),
    "twisted": _("A move of the box"),
    "moved": _("A move of the box"),
}
_CUSHIONS = {
    "black": _("{name}, black: {gems}"),
    "white": _("{name}, white: {gems}"),
    "red": _("Red cushion: {gems}"),
}
_OFFENCES = {
    Offence.FAKES: _("{name}, that looks like too many fakes."),
    Offence.FEW_FAKES: _("{name}, did you forget to put a fake in?"),
    Offence.CARD: _("{name}, you have played that card already."),
    Offence.SHARE: _("{name}, that share of the red cushion does not look right."),
    Offence.TAKING: _("{name}, those gems do not seem to be yours."),
    Offence.RUBY: _("{name}, there is a ruby among your fakes."),
    Offence.SECOND_DRAWER: _("{name}, you opened a second drawer."),
    Offence.DETECTIVE: _("{name}, you opened a drawer as a Detective."),
    Offence.AFTER_A_DROP: _("{name}, gems fell, so your turn was over."),
    Offence.ORDER: _("{name}, you went out of turn."),
    Offence.TWISTS: _("{name}, you twisted the box twice."),
}
_BOX_RULES = {
    Offence.SECOND_DRAWER: _("A turn has one drawer."),
    Offence.ORDER: _("Smugglers go first, and then Jewellers, Gemmologists, Thieves and Master Thieves."),
    Offence.TWISTS: _("A player may twist once and then flip once, straight after their own turn."),
}
_HANDLINGS = {
    ("twist", 1, "cw"): _("Top level twisted clockwise."),
    ("twist", 1, "ccw"): _("Top level twisted anticlockwise."),
    ("twist", 2, "cw"): _("Top two levels twisted clockwise."),
    ("twist", 2, "ccw"): _("Top two levels twisted anticlockwise."),
    ("turn_box", None, "cw"): _("Whole box turned clockwise."),
    ("turn_box", None, "ccw"): _("Whole box turned anticlockwise."),
    ("flip", None, None): _("Box flipped."),
}


def happened(state: State) -> list[Words]:
    sentences = turn_story(state, state.turn) if state.turn else _picks(state)
    ended = state.rounds[-1] if state.rounds and not (state.open_round or state.watched(len(state.rounds))) else None
    if ended and ended.playing(Role.DETECTIVE):  # the dock ends a round with its last turn, before they share
        sentences.append(_("The Detectives share the red cushion."))
    if prompts.is_time_to_pass(state) and prompts.headline(state) != prompts.PASS_CARDS:
        sentences.append(prompts.PASS_CARDS)
    if state.setup.keeps_cushions:
        out = [state.name(seat) for seat in state.seats if not state.players[seat].white]
        ending = _("{name} has no fakes left, so the game ends.") if state.over else _LAST_ROUND
        sentences += [ending.format(name=name) for name in out[:1]]
    return sentences


def turn_story(state: State, turn: Turn) -> list[Words]:
    name = state.name(turn.seat)
    # Nothing fell from the drawer then, but to say so would read as a denial of the ruby's fall.
    sentences: list[Words] = ["" if turn.secret is Secret.FELL else _fall(state, turn), _deed(turn, name)]
    if turn.placed:
        text = _("{name} put in {gems} and an alarm.") if turn.placed_alarm else _("{name} put in {gems}.")
        sentences.append(text.format(name=name, gems=gems_text(turn.placed)))
    return [sentence for sentence in sentences if sentence]


def _fall(state: State, turn: Turn) -> Words:
    owner = "" if turn.alarm is None else state.name(turn.alarm)
    count = turn.fell.total
    if not count:
        return _("{owner}’s alarm fell alone and goes back.").format(owner=owner) if owner else _("Nothing fell.")
    if turn.paid is not None:
        text = ngettext(
            "{gems} fell with {owner}’s alarm: {owner} keeps it.",
            "{gems} fell with {owner}’s alarm: {owner} keeps them.",
            count,
        )
    elif turn.alarm == turn.seat:
        text = ngettext(
            "{gems} fell with {owner}’s own alarm: it goes on the red cushion.",
            "{gems} fell with {owner}’s own alarm: they go on the red cushion.",
            count,
        )
    else:
        text = ngettext("{gems} fell: it goes on the red cushion.", "{gems} fell: they go on the red cushion.", count)
    return text.format(gems=gems_text(turn.fell), owner=owner)


def _deed(turn: Turn, name: str) -> Words:
    if turn.secret is Secret.SHORT:
        return _("That drawer has no secret compartment: {name} gets nothing.").format(name=name)
    if turn.secret is Secret.FELL:
        return _("A ruby fell from the secret compartment onto the red cushion: {name} gets nothing.").format(name=name)
    if turn.withheld and turn.role is Role.SMUGGLER:
        return _("{name} moves what is in the drawer to the red cushion.").format(name=name)
    if turn.withheld:
        return _("{name} takes what is in the drawer.").format(name=name)
    if turn.taken is not None:
        if not turn.takings:
            return _("{name} found no gems.").format(name=name)
        text = _("{name} moves {gems} to the red cushion.") if turn.role is Role.SMUGGLER else _("{name} takes {gems}.")
        return text.format(name=name, gems=gems_text(turn.takings))
    if turn.fell and turn.role not in (None, Role.GEMMOLOGIST):
        return _("The drop ends {name}’s turn.").format(name=name)
    if turn.alarm is not None and turn.role is Role.MASTER_THIEF:
        return _("Even an alarm stops a Master Thief: {name} gets nothing.").format(name=name)
    return ""


def earlier_takings(state: State, turn: Turn) -> Words:
    """Of the turn before, whose gems were withheld until now."""
    if not turn.takings:
        text = _("Earlier, {name} found no gems.")
    elif turn.role is Role.SMUGGLER:
        text = _("Earlier, {name} moved {gems} to the red cushion.")
    else:
        text = _("Earlier, {name} took {gems}.")
    return text.format(name=state.name(turn.seat), gems=gems_text(turn.takings))


def _picks(state: State) -> list[Words]:
    shares: dict[int, Gems] = {}
    for seat, gem in state.picked:
        shares[seat] = shares.get(seat, NO_GEMS).plus(ONE[gem])
    return [_("{name} takes {gems}.").format(name=state.name(s), gems=gems_text(gems)) for s, gems in shares.items()]


def handling_text(line: Line) -> Words:
    return _HANDLINGS[line["do"], line.get("levels"), line.get("turn")]


def cushion_text(cushion: Cushion, gems: Gems) -> Words:
    return _CUSHIONS[cushion[1]].format(name=cushion[0], gems=gems_text(gems))


def foul_text(state: State, foul: Foul) -> Words:
    return _OFFENCES[foul.offence].format(name=state.name(foul.seat))


def foul_rule(state: State, foul: Foul, number: int) -> Words:
    """The one that was broken in that round."""
    round_ = state.rounds[number - 1]
    role, detectives = round_.cards.get(foul.seat), len(round_.playing(Role.DETECTIVE))
    if foul.offence is Offence.RUBY:
        return _("Rubies are always real, and go on the black cushion.")
    if foul.offence in _BOX_RULES:
        return _BOX_RULES[foul.offence]
    if role is None:
        return ""
    match foul.offence, role:
        case Offence.CARD, _role:
            earlier = hands_free.played(state, foul.seat, number).get(role)
            text = _("It was in round {round}, and cards come back after every sixth round.")
            return text.format(round=earlier) if earlier else ""
        case Offence.FAKES, Role.GEMMOLOGIST:
            most = 1 + detectives
            return ngettext(
                "With no Detective, a Gemmologist leaves one fake.",
                "In this round a Gemmologist leaves {most} fakes at most.",
                most,
            ).format(most=most)
        case Offence.SHARE, Role.SMUGGLER if detectives > len(round_.playing(Role.SMUGGLER)):
            return _("The Detectives outnumber the Smugglers, who get nothing.")
        case Offence.SHARE, Role.SMUGGLER:
            return _("Smugglers who dropped no gems pick one gem each in turn.")
        case Offence.SHARE, Role.DETECTIVE:
            return _("Detectives pick one gem each in turn.")
        case Offence.SHARE, _role:
            return _("Only Smugglers and Detectives share the red cushion.")
    return _("{role}: {rule}").format(role=role_name(role), rule=role_rule(role))


def all_fouls(state: State) -> Iterator[Words]:
    for number, round_ in enumerate(state.rounds, 1):
        for foul in round_.fouls:
            text = _("Round {round}: {call} {rule}")
            yield text.format(round=number, call=foul_text(state, foul), rule=foul_rule(state, foul, number))


def step_label(step: Step[State], latest: bool) -> Words:
    """Names a step for undo and redo. Only the latest says what kind of move it was, and none says which."""
    before, lines = step.before.state, step.lines
    if before.setup.hands_free:
        return _reading(lines, step.after.state) or _STEPS.get(lines[-1]["do"], _("The round’s cards"))
    line = next((line for line in lines if line["do"] not in ("amend", "forget", "seen")), lines[0])
    do = line["do"]
    if do in _STEPS:
        return _STEPS[do]
    if do == "turn_box" and latest:
        return _("The turning of the box")
    if do not in _LATEST and do != "turn_box":
        return _("Catching up with the box")
    name = line.get("player") or (before.turn and before.name(before.turn.seat))
    if not name:
        return _("A move of the box")
    return (_LATEST[do] if latest else _("{name}’s turn")).format(name=name)


def _reading(lines: Sequence[Line], after: State) -> Words:
    """The latest card or count in them, so that the table knows what Undo overrules."""
    for line in reversed(lines):
        if line["do"] == "amend":
            return _("A second look at an earlier round")
        if line["do"] == "card" and line["role"]:
            return joined([line["player"], role_name(fields.choice(line["role"], "role", Role))], ": ")
        for (name, colour), gems in after.cushions.items():
            if colour in (line.get("players", {}).get(name, ()) if name else line):
                return cushion_text((name, colour), gems)
    return ""
