"""What a player does at the box, and what that brings to light by the model of the box and by what the table saw."""

from companion.core.errors import Illegal, Malformed
from companion.core.messages import Words, _, ngettext
from companion.games.thieves.rules import moves, prompts, rounds
from companion.games.thieves.rules.box import EMPTY, Box, Compartment, Drawer, drawer_at, with_drawer, without_alarm
from companion.games.thieves.rules.cards import TAKERS, Role
from companion.games.thieves.rules.gems import NO_GEMS, Gems
from companion.games.thieves.rules.setup import Setup, Stage
from companion.games.thieves.rules.state import Contradiction, Handling, NotKnown, Secret, State, Turn, paid, seated

# One sentence for every case, because which part disagrees would tell something about the box.
DOES_NOT_FIT = _("What was seen does not fit the moves recorded so far.")
_NOT_KNOWN = _("The app cannot work out what happened here, so the line must say what fell and what was found.")


def open_drawer(state: State, move: moves.Open) -> State:
    seat = move.seat
    due = state.queue if move.out_of_turn else state.queue[:1]
    if state.stage is not (Stage.STOCK if move.stock else Stage.OPEN) or seat not in due:
        raise prompts.not_now(state)
    fell, alarm, found = _of_opening(state, move)
    role, players, red, box = state.players[seat].card, state.players, state.red, state.box
    may_act = role is Role.GEMMOLOGIST or not (fell or (role is Role.MASTER_THIEF and alarm is not None))
    if may_act and role in TAKERS and found is None:
        raise NotKnown(_NOT_KNOWN)

    payee = alarm if alarm is not None and alarm != seat and not players[alarm].left else None
    if alarm is not None:
        players = seated(players, alarm, players[alarm]._replace(alarm=True))
        # On the table's word alone, the model may have had it in another drawer.
        box = without_alarm(box, alarm) if box and move.evidence.anyway else box
    if fell and payee is not None:
        players = paid(players, payee, fell)
    elif fell:
        red = red.plus(fell)

    remaining, taken, placed = found, None, NO_GEMS
    if role is None:
        placed = Gems(diamond=state.share(seat))
        remaining = None if found is None else found.plus(placed)
    elif may_act and found is not None and role is Role.SMUGGLER:
        remaining, taken, red = NO_GEMS, found, red.plus(found)
    elif may_act and found is not None and role is Role.THIEF:
        remaining, taken, players = NO_GEMS, found, paid(players, seat, found)
    if box and move.position:
        drawer = drawer_at(box, move.position)
        upper = Compartment(remaining, drawer.upper.alarm)
        box = with_drawer(box, move.position, Drawer(drawer.long, upper, EMPTY, *drawer[3:]))

    state = state._replace(
        stage=Stage.CHOOSE if role is Role.MASTER_THIEF else Stage.PLACE,
        players=players,
        red=red,
        box=box,
        queue=tuple(other for other in state.queue if other != seat),
        acted=state.acted | {seat},
        barred=state.barred | {seat} if fell else state.barred,
        astray=state.astray - {alarm},
        picked=(),
        turn=Turn(seat, role, move.position, fell, alarm, payee, found, taken, placed),
        handling=Handling.NOTHING,
    )
    waits = may_act and (role is Role.MASTER_THIEF or (role not in (None, Role.THIEF) and players[seat].white))
    return state if waits else finished(state)


def finished(state: State) -> State:
    """Shuts the drawer."""
    turn = state.turn
    assert turn is not None
    # The set-up's own rule allows the twist and flip whatever fell.
    dropped = turn.role is not None and (turn.fell or turn.secret is Secret.FELL)
    handling = Handling.NOTHING if dropped and not state.setup.handle_after_drop else Handling.TWIST_AND_FLIP
    return rounds.advanced(state._replace(handling=handling))


def place(state: State, move: moves.PutIn) -> State:
    turn = _open_turn(state, Stage.PLACE, move.seat)
    player, drawer, box = state.players[move.seat], open_drawer_of(state), state.box
    if not move.anyway:
        _check_place(state, move, drawer)
    if not player.white.holds(move.fakes):
        raise Illegal(_("Those fakes are not on {name}’s white cushion.").format(name=state.name(move.seat)))
    if box and move.alarm and not player.alarm:
        box = without_alarm(box, move.seat)
    if box and drawer and turn.position:
        gems, alarm = drawer.upper
        upper = Compartment(None if gems is None else gems.plus(move.fakes), move.seat if move.alarm else alarm)
        box = with_drawer(box, turn.position, Drawer(drawer.long, upper, *drawer[2:]))
    player = player._replace(white=player.white.minus(move.fakes), alarm=player.alarm and not move.alarm)
    turn = turn._replace(placed=move.fakes, placed_alarm=move.alarm)
    return finished(state._replace(players=seated(state.players, move.seat, player), box=box, turn=turn))


def _check_place(state: State, move: moves.PutIn, drawer: Drawer | None) -> None:
    player, name = state.players[move.seat], state.name(move.seat)
    most = state.most_fakes(player.card)
    if not 1 <= move.fakes.total <= most:
        text = ngettext("{name} must put in exactly one fake.", "{name} must put in from 1 to {most} fakes.", most)
        raise Illegal(text.format(name=name, most=most))
    if not move.alarm:
        return
    if player.card is not Role.JEWELLER:
        raise Illegal(_("Only a Jeweller may put an alarm in."))
    if not player.alarm:
        raise Illegal(_("{name}’s alarm is already in the box.").format(name=name))
    if drawer and drawer.upper.alarm is not None:
        raise Contradiction(_("An alarm may go only into a compartment that has none."))


def take(state: State, move: moves.Take) -> State:
    turn = _open_turn(state, Stage.CHOOSE, move.seat)
    return finished(_robbed(state, turn, open_drawer_of(state)))


def try_secret(state: State, move: moves.TrySecret) -> State:
    turn, drawer = _open_turn(state, Stage.CHOOSE, move.seat), open_drawer_of(state)
    long, fell, found = _of_secret(drawer, move.evidence)
    drawer = drawer and drawer._replace(long=long, upper_secret=found if fell else NO_GEMS, lower_secret=NO_GEMS)
    if long and not fell:
        assert found is not None
        state = state._replace(players=paid(state.players, turn.seat, found))
        return finished(_robbed(state, turn._replace(secret=Secret.OPENED, secret_gems=found), drawer))
    turn = turn._replace(secret=Secret.FELL if long else Secret.SHORT, secret_gems=fell)
    return finished(state._replace(red=state.red.plus(fell), box=_put_back(state, drawer), turn=turn))


def _robbed(state: State, turn: Turn, drawer: Drawer | None) -> State:
    """The Master Thief takes the upper normal gems."""
    assert turn.found is not None
    drawer = drawer and drawer._replace(upper=Compartment(NO_GEMS, drawer.upper.alarm))
    players = paid(state.players, turn.seat, turn.found)
    return state._replace(players=players, box=_put_back(state, drawer), turn=turn._replace(taken=turn.found))


def open_drawer_of(state: State) -> Drawer | None:
    position = state.turn and state.turn.position
    return drawer_at(state.box, position) if state.box and position else None


def _put_back(state: State, drawer: Drawer | None) -> Box | None:
    position = state.turn and state.turn.position
    return with_drawer(state.box, position, drawer) if state.box and position and drawer else state.box


def _open_turn(state: State, stage: Stage, seat: int) -> Turn:
    if state.stage is not stage or state.turn is None or state.turn.seat != seat:
        raise prompts.not_now(state)
    return state.turn


def handle(state: State, move: moves.Handle) -> State:
    if not state.setup.has_turns:
        raise Illegal(_("This game does not follow the box."))
    if state.drawer_open:
        raise Illegal(_("The box cannot be moved while a drawer is open."))
    handling = state.handling
    if not isinstance(move, moves.TurnBox):
        needed = Handling.FLIP if isinstance(move, moves.Flip) else Handling.TWIST_AND_FLIP
        if handling < needed and not move.out_of_turn:
            raise Illegal(handling_rule(state.setup))
        handling = Handling.NOTHING if isinstance(move, moves.Flip) else min(handling, Handling.FLIP)
    return state._replace(box=state.box and moves.handled(state.box, move), handling=handling)


def handling_rule(setup: Setup) -> Words:
    if not setup.handle_after_drop:
        return _("A player may twist once and then flip once, straight after a turn in which no gem fell.")
    return _("A player may twist once and then flip once, straight after their own turn.")


def _of_opening(state: State, move: moves.Open) -> tuple[Gems, int | None, Gems | None]:
    """The gems that fell, the owner of the alarm that fell, and the gems found if they are known."""
    said = move.evidence
    if state.box is None:
        if said.alarm is not None and state.players[said.alarm].alarm and not said.anyway:
            raise Illegal(_("{name}’s alarm is not in the box, so it cannot fall.").format(name=state.name(said.alarm)))
        if said.anything_fell and said.fell is None and said.alarm is None:
            raise NotKnown(_NOT_KNOWN)
        return said.fell or NO_GEMS, said.alarm, said.found or NO_GEMS
    if move.position is None:
        raise Malformed(_("A tracked game needs the drawer’s “level” and “side”."))
    drawer = drawer_at(state.box, move.position)
    fell, alarm = _settled(drawer.lower.gems, said.fell, said.anyway), drawer.lower.alarm
    found = _settled(drawer.upper.gems, said.found, said.anyway)
    if (said.fell is not None or said.alarm is not None) and said.alarm != alarm:
        if not said.anyway and not (alarm is None and said.alarm in state.astray):
            raise Contradiction(DOES_NOT_FIT)
        alarm = said.alarm
    if fell is None:
        raise NotKnown(_NOT_KNOWN)
    if said.anything_fell and not fell and alarm is None:
        raise NotKnown(_NOT_KNOWN) if said.anyway else Contradiction(DOES_NOT_FIT)
    return fell, alarm, found


def _of_secret(drawer: Drawer | None, said: moves.Evidence) -> tuple[bool, Gems, Gems | None]:
    """Whether the drawer is long, what fell from its secret compartment, and what lay in the upper one."""
    if drawer is None:
        if said.anything_fell and said.fell is None:
            raise NotKnown(_NOT_KNOWN)
        return not said.short, said.fell or NO_GEMS, said.found or NO_GEMS
    long = drawer.long
    if long is None or said.anyway:
        long = not said.short
    elif said.short is long:
        raise Contradiction(DOES_NOT_FIT)
    if not long and said.short:
        return False, NO_GEMS, NO_GEMS
    fell = _settled(drawer.lower_secret, said.fell, said.anyway)
    found = _settled(drawer.upper_secret, said.found, said.anyway)
    if fell is None or (found is None and not fell):
        raise NotKnown(_NOT_KNOWN)
    if said.anything_fell and not fell:
        raise NotKnown(_NOT_KNOWN) if said.anyway else Contradiction(DOES_NOT_FIT)
    return long, fell, found


def miscounts(state: State, move: moves.Cushions) -> int:
    """How many of its cushions differ from the state's."""
    return len(move.counts(state.setup.names).items() - state.cushions.items())


def check(state: State, move: moves.Check) -> State:
    if miscounts(state, move):
        raise Contradiction(DOES_NOT_FIT)
    return state


def _settled(model: Gems | None, said: Gems | None, anyway: bool) -> Gems | None:
    if said is None:
        return model
    if model is not None and said != model and not anyway:
        raise Contradiction(DOES_NOT_FIT)
    return said
