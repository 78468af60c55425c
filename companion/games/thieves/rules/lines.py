"""Reads a header into a set-up, and a line into a move. No rule of play is checked here."""

from collections.abc import Iterable, Mapping, Sequence

from companion.core import fields
from companion.core.errors import Malformed
from companion.core.fields import FORMAT, Line, Word
from companion.core.messages import _
from companion.games.thieves.rules import moves
from companion.games.thieves.rules.box import POSITIONS, Axis, Direction, Position, Side
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import NO_GEMS, Cushion, Gem, Gems
from companion.games.thieves.rules.setup import MAX_PLAYERS, MIN_PLAYERS, STARTING_FAKES, Depth, Setup

MAX_GEMS = 999
MAX_INITIATIVE = 999_999

Names = tuple[str, ...]

OPENINGS = ("stock", "open", "secret")
HANDLINGS = ("twist", "flip", "turn_box")
_EVIDENCE = ("anything_fell", "fell", "fell_alarm", "found", "short")
_CORNERS = ("north-east", "south-east", "south-west", "north-west")

# Kept for the dock and the referee; the rules pass over them.
_NOTES = {"source": ("players", "dock"), "magnet": _CORNERS}
_SAID = ("anything_fell", "fell", "found", "source", "anyway")
_BY_PLAYER = {"take": moves.Take, "skip": moves.Skip, "leave": moves.Leave}
_CUSHIONS = {"count": moves.Count, "correct": moves.Correct, "seen": moves.Seen, "check": moves.Check}
_FIELDS = {
    **dict.fromkeys(("stock", "open"), ("player", "level", "side", "fell_alarm", "out_of_turn", *_SAID)),
    **dict.fromkeys(("smugglers", "reveal"), ("cards", "ask")),
    "lower": ("player", "than", "anyway"),
    "place": ("player", "fakes", "alarm", "anyway"),
    "secret": ("player", "short", *_SAID),
    "pick": ("player", "gem", "out_of_turn"),
    "twist": ("levels", "turn", "out_of_turn", "source"),
    "flip": ("axis", "out_of_turn", "source", "magnet"),
    "turn_box": ("turn", "source"),
    "forget": ("drawers",),
    **dict.fromkeys(_BY_PLAYER, ("player",)),
    **dict.fromkeys(_CUSHIONS, ("players", "red")),
    "seen": ("players", "red", "late", "source"),
    "card": ("player", "role", "guess"),
    "foul": ("player", "kind"),
    "ruling": ("player", "kind", "ruling"),
    "opened": ("fell", "drawers", "player", "unseen"),
    "twisted": ("levels",),
    "moved": ("from", "to", "flipped"),
    **{bare.value: () for bare in moves.Bare},
    "end": ("unplayed",),
}


def header(
    names: Sequence[str],
    depth: Depth = Depth.TRACKED,
    fakes: Gems = STARTING_FAKES,
    handle_after_drop: bool = True,
    sides: Mapping[str, str] | None = None,
    show_hands: bool = True,
    camera: bool = True,
) -> Line:
    """A new game's header, with every option's value."""
    options = {"box": str(depth), "handle_after_drop": handle_after_drop, "fakes": fakes.written()}
    options |= {"show_hands": show_hands} | ({} if camera else {"camera": False})
    line = {"format": FORMAT, "game": "master-thieves", "players": list(names), "options": options}
    return {**line, "sides": {name: str(side) for name, side in sides.items()}} if sides else line


def without_evidence(line: Line, *also: str) -> Line:
    return {field: value for field, value in line.items() if field not in (*_EVIDENCE, *also)}


def cushions_line(do: str, cushions: Mapping[Cushion, Gems]) -> Line:
    """A `count`, `correct`, `seen` or `check` line."""
    line: Line = {"do": do, "players": {}}
    for (name, colour), gems in cushions.items():
        (line if name is None else line["players"].setdefault(name, {}))[colour] = gems.written()
    return line


def card_line(name: str, role: Role | None) -> Line:
    return {"do": "card", "player": name, "role": role and role.value}


def foul_line(name: str, offence: moves.Offence, ruling: moves.Ruling | None = None) -> Line:
    named = {"player": name, "kind": offence.value}
    return {"do": "ruling", **named, "ruling": ruling.value} if ruling else {"do": "foul", **named}


def read_header(line: Line) -> Setup:
    fields.not_misspelt(line, ("options", "sides"))
    names = _names(fields.required(line, "players"))
    options = fields.fields(line.get("options", {}), "options")
    fields.only(options, ("box", "handle_after_drop", "fakes", "show_hands", "camera"))
    depth = fields.choice(options.get("box", Depth.TRACKED), "box", Depth)
    fakes = _fakes(options["fakes"], "fakes") if "fakes" in options else STARTING_FAKES
    if not fakes:
        raise Malformed(_("Each player needs at least one fake to start with."))
    sides = {seat: fields.choice(side, "sides", Side) for seat, side in _by_seat(line.get("sides", {}), "sides", names)}
    switches = (fields.flag(options.get(name, True), name) for name in ("handle_after_drop", "show_hands", "camera"))
    return Setup(names, depth, tuple(map(sides.get, range(len(names)))), fakes, *switches)


def read_move(line: Line, names: Names) -> moves.Move:
    do = _choice(line, "do", _FIELDS)
    fields.only(line, ("do", *_FIELDS[do]))
    for note, words in _NOTES.items():
        if note in line:
            fields.choice(line[note], note, words)

    def seat() -> int:
        return seat_of(fields.required(line, "player"), "player", names)

    out_of_turn, anyway = _flag(line, "out_of_turn"), _flag(line, "anyway")
    match do:
        case "stock" | "open":
            position = _position(line) if "level" in line or "side" in line else None
            return moves.Open(seat(), position, _evidence(line, names), do == "stock", out_of_turn)
        case "smugglers" | "reveal":
            cards = _by_seat(fields.required(line, "cards"), "cards", names)
            read = ((who, *_card(card if do == "reveal" else [Role.SMUGGLER, card])) for who, card in cards)
            return moves.Cards(do == "reveal", tuple(read), _flag(line, "ask"))
        case "end" if _flag(line, "unplayed"):
            return moves.EndUnplayed()
        case "lower":
            than = fields.required(line, "than")
            others = fields.sequence([than] if isinstance(than, str) else than, "than", MAX_PLAYERS)
            return moves.Lower(seat(), tuple(seat_of(other, "than", names) for other in others), anyway)
        case "place":
            return moves.PutIn(seat(), _fakes(fields.required(line, "fakes"), "fakes"), _flag(line, "alarm"), anyway)
        case "secret":
            return moves.TrySecret(seat(), _evidence(line, names))
        case "pick":
            return moves.Pick(seat(), _choice(line, "gem", Gem), out_of_turn)
        case "twist":
            levels = fields.number(fields.required(line, "levels"), "levels", 1, 2)
            return moves.Twist(levels, _choice(line, "turn", Direction), out_of_turn)
        case "flip":
            return moves.Flip(_choice(line, "axis", Axis), out_of_turn)
        case "turn_box":
            return moves.TurnBox(_choice(line, "turn", Direction))
        case "count" | "correct" | "seen" | "check":
            return _cushions(do, line, names)
        case "card":
            role = None if fields.required(line, "role") is None else fields.choice(line["role"], "role", Role)
            return moves.ShowCard(seat(), role, _flag(line, "guess") and role is not None)
        case "foul" | "ruling":
            offence = _choice(line, "kind", moves.Offence)
            ruling = _choice(line, "ruling", moves.Ruling) if do == "ruling" else None
            return moves.CallFoul(seat(), offence, ruling)
        case "opened":
            who = seat() if "player" in line else None
            return moves.DockOpening(_maybe(line, "fell"), _drawers(line, ()), who, _flag(line, "unseen"))
        case "twisted":
            return moves.DockTwist(fields.number(fields.required(line, "levels"), "levels", 1, 2))
        case "moved":
            left, to = (_choice(line, field, _CORNERS) for field in ("from", "to"))
            return moves.DockMove(_CORNERS.index(left), _CORNERS.index(to), _flag(line, "flipped"))
        case "forget":
            return moves.Forget(_drawers(line, POSITIONS))
    return _BY_PLAYER[do](seat()) if do in _BY_PLAYER else moves.Bare(do)


def read_handling(line: Line) -> moves.Handle:
    move = read_move(line, ())
    assert isinstance(move, moves.Handle)
    return move


def plain_handling(line: Line) -> Line:
    """A record may spell it in any case, and say more."""
    return moves.written(read_handling(line))


def _names(value: object) -> Names:
    if isinstance(value, list) and not MIN_PLAYERS <= len(value) <= MAX_PLAYERS:
        text = _("Master Thieves is for {least} to {most} players.")
        raise Malformed(text.format(least=MIN_PLAYERS, most=MAX_PLAYERS))
    names = tuple(fields.name(name, "players") for name in fields.sequence(value, "players", MAX_PLAYERS))
    folded = [fields.fold(name) for name in names]
    for name, key in zip(names, folded, strict=True):
        if folded.count(key) > 1:
            raise Malformed(_("Two players are called {name}.").format(name=name))
    return names


def seat_of(value: object, field: str, names: Names) -> int:
    # Not `fields.choice` alone, which would take "mary-ann" for "Mary Ann" even when Mary-Ann is playing.
    if isinstance(value, str) and value not in names:
        value = next((name for name in names if fields.fold(name) == fields.fold(value)), value)
    return names.index(fields.choice(value, field, names))


def _by_seat(value: object, field: str, names: Names) -> list[tuple[int, object]]:
    items: dict[int, object] = {}
    for name, item in fields.mapping(value, field).items():
        seat = seat_of(name, field, names)
        if seat in items:
            raise Malformed(_("{value} is given twice.").format(value=fields.shown(names[seat])))
        items[seat] = item
    return sorted(items.items())


def _choice(line: Line, field: str, words: Iterable[Word]) -> Word:
    return fields.choice(fields.required(line, field), field, words)


def _flag(line: Line, field: str) -> bool:
    return bool(_maybe(line, field))


def _maybe(line: Line, field: str) -> bool | None:
    return None if line.get(field) is None else fields.flag(line[field], field)


def _gems(value: object, field: str) -> Gems:
    counts = fields.fields(value, field)
    fields.only(counts, Gems._fields)
    return Gems(*(fields.number(counts.get(kind, 0), kind, 0, MAX_GEMS) for kind in Gems._fields))


def _maybe_gems(line: Line, field: str) -> Gems | None:
    return None if line.get(field) is None else _gems(line[field], field)


def _fakes(value: object, field: str) -> Gems:
    fakes = _gems(value, field)
    if fakes.ruby:
        raise Malformed(_("There are no fake rubies."))
    return fakes


def _position(line: Line) -> Position:
    level = fields.number(fields.required(line, "level"), "level", 1, 3)
    return Position(level, _choice(line, "side", Side))


def _drawers(line: Line, otherwise: tuple[Position, ...]) -> tuple[Position, ...]:
    if "drawers" not in line:
        return otherwise
    drawers = fields.sequence(line["drawers"], "drawers", len(POSITIONS))
    return tuple(_position(fields.fields(drawer, "drawers")) for drawer in drawers)


def _evidence(line: Line, names: Names) -> moves.Evidence:
    anything, fell, found = _maybe(line, "anything_fell"), _maybe_gems(line, "fell"), _maybe_gems(line, "found")
    alarm = None if line.get("fell_alarm") is None else seat_of(line["fell_alarm"], "fell_alarm", names)
    short = _maybe(line, "short")
    if (fell is not None or alarm is not None) and anything not in (None, bool(fell) or alarm is not None):
        raise Malformed(_("The line says both that something fell and that nothing did."))
    if short and (anything or fell or found):
        raise Malformed(_("A short drawer has no secret compartment, so nothing can come out of one."))
    if anything is False:
        fell = NO_GEMS
    return moves.Evidence(anything, fell, alarm, found, short, _flag(line, "anyway"))


def _card(value: object) -> tuple[Role, int | None]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        text = _("A revealed card is a role and an initiative, such as {example}, not {value}.")
        raise Malformed(text.format(example='["thief", 2]', value=fields.shown(value)))
    role, number = fields.choice(value[0], "role", Role), value[1]
    return role, None if number is None else fields.number(number, "initiative", 0, MAX_INITIATIVE)


def _cushions(do: str, line: Line, names: Names) -> moves.Move:
    players = []
    for seat, value in _by_seat(line.get("players", {}), "players", names):
        said = fields.fields(value, "players")
        fields.only(said, ("black", "white", "alarm", "played", "card") if do == "correct" else ("black", "white"))
        white = _fakes(said["white"], "white") if "white" in said else None
        played = card = None
        if "played" in said:
            roles = fields.sequence(said["played"], "played", len(Role))
            played = frozenset(fields.choice(role, "played", Role) for role in roles)
        if "card" in said:
            card = fields.choice(said["card"], "card", Role)
        players.append(moves.Belongings(seat, _maybe_gems(said, "black"), white, _maybe(said, "alarm"), played, card))
    return _CUSHIONS[do](tuple(players), _maybe_gems(line, "red"), _flag(line, "late"))
