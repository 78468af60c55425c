"""A seat's exchange for each of its devices, with the notebook and corrections, and the move that an input means."""

from collections.abc import Iterator
from dataclasses import replace

from companion.core import fields
from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import Words, _, joined
from companion.games.fuga.draft import Draft, Enter, Selection
from companion.games.fuga.overlay import Track, of_marks, of_round, on_trail
from companion.games.fuga.reference import HIDING, INVESTIGATING, MOVING, TRAILS
from companion.games.fuga.rules import legal, lines, pieces, review, sentences
from companion.games.fuga.rules.naming import COLOUR_NAMES, SIDE_NAMES, pawn_name
from companion.games.fuga.rules.options import MAX_DANGER
from companion.games.fuga.rules.pieces import CRIMINALS, POLICE, WOUNDS_TO_WIN, Colour, Counters, Pawn, Road, Side
from companion.games.fuga.seats import NEW_DEVICE, TABLET, Command, Controls, Finish, FugaView, Gesture, Input, Thought
from companion.games.fuga.turns import ComputersTurn, CriminalsTurn, Mode, PoliceTurn, Row, UntrackedPolice
from companion.match.match import NOT_OFFERED
from companion.match.seats import Choice, SetDraft

# Keys of choices.
NEW_PLACE = "add-place"  # a front end asks for a name, and sends that instead
CLOSE_TOOL = "done"  # the Back key makes it too
_PENS: dict[Pawn | None, Words] = {None: "?", **{pawn: pawn_name(pawn) for pawn in CRIMINALS}}
_STEPS = {f"{counter}{by:+}": (counter, by) for counter in Counters._fields for by in (-1, 1)}
REPEATING = ("route", "round-back", "round-on", "computer-next", *_STEPS)  # a quick second tap on these counts


class _Ended(Mode):
    """Offers to show the route. Until then, a mistaken last roll can be taken back."""

    def prepare(self) -> None:
        super().prepare()
        self.overlay = replace(self.overlay, selected=None, reach=())
        self.preview = sentences.outcome(self.public)
        if not self.view.revealed:
            self.rows = [[Choice("playback", _("Show the true route"), Command.REVEAL, True)]]
            return
        self.preview = review.closing_notes(self.public) or self.preview
        legs = review.numbered_legs(self.public)
        signs = [(leg.places[-1], on_trail(leg.pawn, number)) for number, leg in legs]
        tracks = [Track(leg.places, leg.pawn) for _number, leg in legs]
        self.overlay = replace(self.overlay, signs=signs or self.overlay.signs, tracks=tracks)


class _ToolMode(Mode):
    """Taps on the board are for something other than the turn."""

    def tap_pawn(self, pawn: Pawn) -> object:
        return self.tap_place(self.overlay.pawns[pawn])

    def tap_area(self, place: str) -> object:
        return self.tap_place(place)

    def enter(self, line: Line) -> Enter:
        """Plays the line, and closes the tool."""
        return Enter(line, self.draft.selecting(self.device, Selection()))

    def close(self, label: Words, main: bool = False) -> Choice:
        return Choice(CLOSE_TOOL, label, self.start(Selection()), main)

    def choose(self, pawn: Pawn) -> SetDraft:
        return self.select(pawn=pawn)


class _Notebook(_ToolMode):
    """What each round showed, and the police's marks."""

    rules = TRAILS, INVESTIGATING

    def prepare(self) -> None:
        number, pen, erased = self.selection.round, self.selection.pen, self.selection.erased
        page = "" if self.public.options.free else _("Round {round}").format(round=number)
        self.prompt = joined([page, _("Tap a place to put down or take away a “?”")], " · ")
        back, on = (self.select(round=to) if 0 < to <= self.public.round else None for to in (number - 1, number + 1))
        pages = [Choice("round-back", _("The round before"), back), Choice("round-on", _("The round after"), on)]
        pens = [
            Choice(f"pen:{each or 'either'}", label, self.select(pen=each, erased=()), selected=each is pen)
            for each, label in _PENS.items()
        ]
        marked = tuple(sorted(place for who, place in self.view.marks if who is pen))
        erasing = self.draft.selecting(self.device, replace(self.selection, erased=marked))
        erase = Choice("clear-marks", _("Rub out"), Enter(lines.unmark(marked, pen), erasing) if marked else None)
        if erased and not marked:
            erase = Choice("restore-marks", _("Put back"), lines.mark(erased, pen))
        self.rows = pages if page else [], pens, [erase, self.close(_("Done"), main=True)]
        signs = *of_marks(self.view.marks), *of_round(self.public, number)
        self.overlay = replace(self.overlay, signs=signs, tracks=())

    def tap_place(self, place: str) -> object:
        pen = self.selection.pen
        return (lines.unmark if (pen, place) in self.view.marks else lines.mark)([place], pen)


class _Relocating(_ToolMode):
    rules, draggable = (MOVING,), POLICE

    def prepare(self) -> None:
        if pawn := self.selection.pawn:
            self.prompt = _("Tap the place where {pawn} really stands").format(pawn=pawn_name(pawn))
        else:
            self.prompt = _("Which police pawn stands somewhere else?")
        self.rows = self.chips(POLICE, pawn), [self.close(_("Cancel"))]
        self.overlay = replace(self.overlay, selected=pawn, finished=())

    def tap_pawn(self, pawn: Pawn) -> object:
        return self.choose(pawn) if pawn in POLICE and not self.selection.pawn else super().tap_pawn(pawn)

    def tap_place(self, place: str) -> object:
        if pawn := self.selection.pawn:
            return self.drag(pawn, place)
        return self.select(pawn=next((each for each in POLICE if self.overlay.pawns[each] == place), None))

    def drag(self, pawn: Pawn, place: str) -> object:
        return self.enter(lines.correct(pawn, place))


class _AddingRoad(_ToolMode):
    rules = (MOVING,)

    def prepare(self) -> None:
        self.prompt, self.preview = _("Tap the two places that the missing road joins"), _("What colour is the road?")
        self.road_colour = self.selection.colour
        colours = [
            Choice(f"road:{each}", COLOUR_NAMES[each], self.select(colour=each), selected=each is self.road_colour)
            for each in Colour
        ]
        self.rows = colours, [self.close(_("Cancel"))]
        chosen = [self.selection.place] if self.selection.place else []
        self.overlay = replace(self.overlay, chosen=chosen, roads=True, point=self.selection.point)

    def tap_place(self, place: str) -> object:
        first = self.selection.place
        return self.select(place="" if first else place) if first in ("", place) else self.join(first, place)

    def join(self, start: str, end: str) -> object:
        return self.enter(lines.add_road(Road(start, end, self.selection.colour)))


class _TakingSecretRoad(_AddingRoad):
    def join(self, start: str, end: str) -> object:
        road, done = Road(start, end, self.selection.colour), self.draft.selecting(self.device, Selection())
        network = self.secrets and self.secrets.network
        if not network or network.has_road(road):
            raise Illegal(_("That road is on the map already."))
        network.with_road(road)  # refuses a map that would become too dense
        return SetDraft(replace(done, roads=(*done.roads, road)))


class _AddingPlace(_AddingRoad):
    """Where it lies, on a map a road to it, and then its name."""

    def prepare(self) -> None:
        super().prepare()
        point, (colours, close) = self.selection.point, self.rows
        complete = point and (self.selection.place or not self.public.city)
        if complete:
            self.prompt = _("Now give the place its name")
        else:
            self.prompt = _("Tap a place that a road joins it to") if point else _("Tap where the missing place lies")
        if not (self.public.city and point):
            self.preview, colours = "", []
        name = Choice(NEW_PLACE, _("Name of the place"), SetDraft(self.draft) if complete else None, True)
        self.rows = colours, [*close, name]
        self.road_colour = None  # no drag draws this road

    def tap_point(self, target: str) -> object:
        try:
            x, y = (round(min(1, max(0, float(part))), 4) for part in target.split())
        except ValueError:
            raise Illegal(NOT_OFFERED) from None
        return self.select(point=(x, y))

    def tap_place(self, place: str) -> object:
        return self.select(place=place) if self.public.city and self.selection.point else None

    def named(self, name: str) -> object:
        road = Road(name, self.selection.place, self.selection.colour) if self.selection.place else None
        return self.enter(lines.add_place(name, self.selection.point, road))


class _LateSighting(_ToolMode):
    rules = (HIDING,)

    def prepare(self) -> None:
        self._places: list[str] = []
        self.prompt = ""
        hidden = self.public.hidden
        pawn = self.pawn = next((each for each in (self.selection.pawn, *hidden) if each in hidden), None)
        if pawn and self.secrets:
            told = self.public.last_sightings(pawn)
            self._places = sorted({*self.secrets.passable(*self.secrets.last_ends(pawn), told)} - told)
            self.prompt = _("Tap where police saw {pawn} on the last secret move").format(pawn=pawn_name(pawn))
        self.rows = [[*self.chips(hidden, pawn), self.close(_("Cancel"))]]
        super().prepare()

    def reach(self, pawn: Pawn | None) -> list[str]:
        return self._places

    def tap_place(self, place: str) -> object:
        if not self.pawn or place not in self._places:
            raise Illegal(legal.NOT_PASSED)
        tell = self.enter(lines.late_sighting(self.pawn, place))
        words = sentences.sighting(self.pawn, [place])
        return self.ask(_("Tell the police?"), words, Choice("confirm", _("Record a correction"), tell, True))


class _Counting(_ToolMode):
    def prepare(self) -> None:
        options, values = self.public.options, self.selection.counters or self.public.counters
        self.prompt, self.preview = _("Set the danger and the wounds"), sentences.counters(values)
        danger, wounds = (MAX_DANGER, pieces.MAX_FREE_WOUNDS) if options.free else (options.danger, WOUNDS_TO_WIN)
        steps = []
        for key, (counter, by) in _STEPS.items():
            name, most = (_("Danger"), danger) if counter == "danger" else (pawn_name(Pawn(counter)), wounds)
            value = getattr(values, counter) + by
            move = self.select(counters=values._replace(**{counter: value})) if 0 <= value <= most else None
            steps.append(Choice(key, joined([name, "+1" if by > 0 else "−1"]), move))
        write = self.enter(lines.counters(values)) if values != self.public.counters else None
        self.rows = steps[:2], steps[2:4], steps[4:], [self.close(_("Cancel")), Choice("set", _("Done"), write, True)]


def _mode(view: FugaView, draft: Draft, device: str) -> Mode:
    public, tool = view.public, draft.selection(device).tool
    police_act = not {None, *POLICE}.isdisjoint(view.actions)
    kind: type[Mode] = Mode
    if public.over:
        kind = _Ended
    elif tool and view.may_correct:  # it waits while the criminals are behind the curtain
        kind = tool
    elif public.side in public.setup.computer:
        kind = ComputersTurn
    elif view.secrets and not (police_act and public.side is Side.POLICE):
        kind = CriminalsTurn
    elif police_act:
        kind = PoliceTurn if public.options.tracked else UntrackedPolice
    return kind(view, draft, device)


def exchange_of(view: FugaView, draft: Draft | None) -> Controls:
    """The tablet's controls, which hold those of the seat's phones. A seat with no draft enters nothing."""
    if draft is None:
        watching = replace(controls_of(view, Draft(), NEW_DEVICE), choices=(), rows=(), focus=())
        return replace(watching, phones={NEW_DEVICE: watching})
    phones = {device: controls_of(view, draft, device) for device in draft.selections}
    return replace(phones.pop(TABLET), phones=phones)


def controls_of(view: FugaView, draft: Draft, device: str) -> Controls:
    return _controls(_mode(view, draft, device))


def _controls(mode: Mode) -> Controls:
    public = mode.public
    rows = tuple(row for row in (tuple(filter(None, each)) for each in mode.rows) if row)
    correction = _correction(mode)
    return Controls(
        mode.prompt,
        mode.preview,
        tuple(filter(None, [_hint(mode) or mode.warning])),
        tuple(choice for row in rows for choice in row),
        mode.draft.question,
        caption=_caption(mode),
        sighted=mode.sighted,
        rows=rows,
        tools=tuple(filter(None, (*_aids(mode), None if public.invented else correction))),
        menu=tuple(filter(None, (correction if public.invented else None, _ending(mode)))),
        cards=tuple(_card_choices(mode.view)),
        overlay=mode.overlay,
        focus=mode.focus,
        pawn=mode.pawn,
        actions_left=legal.actions_left(public),
        route=mode.route,
        rules=mode.rules,
        draggable=mode.draggable,
        road_colour=mode.road_colour,
        takes_points=isinstance(mode, _AddingPlace),
        takes_holds=mode.takes_holds,
    )


def _caption(mode: Mode) -> Words:
    view, pawn = mode.public, mode.pawn
    if view.options.free:
        return _("The free track")
    people = (pawn and pawn.side is view.side and view.setup.player_of(pawn)) or view.setup.names_of(view.side)
    names = "" if view.over else _("Computer") if view.side in view.setup.computer else people
    return joined([_("Round {round}").format(round=view.round), names], " · ")


def _hint(mode: Mode) -> Words:
    if (hint := mode.view.hint) is None:
        return ""
    if not hint.lines:
        return hint.trouble or _("Thinking…")
    line = hint.lines[0]
    chosen = mode.plan.to if isinstance(mode, CriminalsTurn) else mode.selection.place
    return sentences.hint_text(line) if (mode.pawn, chosen) == (line["pawn"], line.get("to", "")) else ""


def _aids(mode: Mode) -> Row:
    """The tools, each once it is of use."""
    view, tool = mode.view, mode.selection.tool
    is_open = tool is _Notebook
    toggle = mode.start(Selection() if is_open else Selection(tool=_Notebook, round=view.public.round))
    notebook = Choice("marks", _("Notebook"), toggle, selected=is_open)
    counting = mode.start(Selection(tool=_Counting))
    counters = Choice("counters", _("Counters"), counting, selected=tool is _Counting)
    hint = Choice("hint", _("Hint"), None if tool or view.hint == Thought() else Command.HINT)
    return [
        notebook if view.may_mark and (is_open or view.public.anybody_has_hidden) else None,
        hint if view.aids and view.actions else None,
        counters if view.may_correct and view.public.options.free else None,
    ]


def _card_choices(view: FugaView) -> Iterator[Choice]:
    """A face-up card marks every place within one move of it, or takes those marks away again."""
    for pawn, trail in view.public.trails.items() if view.may_mark and view.public.city else ():
        for index, place in ((index, card.place) for index, card in enumerate(trail) if card.place):
            near = legal.within_one_move(view.public, place)
            write = lines.unmark if all((None, each) in view.marks for each in near) else lines.mark
            yield Choice(f"card:{pawn}:{index}", place, write(near))


def _correction(mode: Mode) -> Choice | None:
    view, title = mode.public, _("That’s not what happened")
    options, roads = view.options, view.city and not view.options.free
    tools = (
        ("relocate", _("A police pawn stands somewhere else"), _Relocating, options.tracked),
        ("sighting", _("We forgot a sighting"), _LateSighting, mode.secrets and view.hidden and not options.tracked),
        ("counters", _("The danger or the wounds are wrong"), _Counting, not options.free),
        ("place", _("A place is missing"), _AddingPlace, view.layout and not view.invented),
        ("add-road", _("A road is missing"), _AddingRoad, view.city),
        ("secret-road", _("Take a missing road in secret"), _TakingSecretRoad, roads and mode.secrets),
    )
    choices = [Choice(key, label, mode.start(Selection(tool=tool))) for key, label, tool, offered in tools if offered]
    if not view.layout:
        choices.append(Choice(NEW_PLACE, _("A place is missing"), SetDraft(mode.draft)))
    words = _("A correction uses no action, and everybody can read it in the log.")
    secretly = _("The police learn of a secret road only at the end.") if roads and mode.secrets else ""
    question = mode.ask(title, joined([words, secretly]), *choices)
    label = title if view.invented else _("Correction")
    return Choice("correct", label, question) if choices and mode.view.may_correct else None


def _ending(mode: Mode) -> Choice | None:
    if not mode.view.may_correct:
        return None
    if mode.public.options.free:
        results = [Choice(f"winner:{side}", SIDE_NAMES[side], Finish(side)) for side in Side]
        results.append(Choice("winner:none", _("No winner"), Finish(None)))
        question = mode.ask(_("Who has won?"), _("The other side is asked to agree."), *results)
        return Choice("finish", _("Finish the game"), question)
    title = _("Do the criminals concede?") if mode.secrets else _("Do the police concede?")
    sure = Choice("confirm", _("Concede"), {"do": "concede"}, main=True)
    return Choice("concede", _("Concede"), mode.ask(title, _("The other side wins at once."), sure))


def move_of(view: FugaView, draft: Draft, given: Input) -> object:
    """A line, a Command, a SetDraft, an Enter, or None. Raises Illegal if the input is not on offer."""
    mode, target = _mode(view, draft, given.device), given.target
    names = view.public.names.values()
    pawn = next((pawn for pawn in mode.overlay.pawns if pawn == target), None)
    match given.gesture:
        case Gesture.KEY if move := _controls(mode).move_of(target):
            return move
        case Gesture.NAME if isinstance(mode, _AddingPlace):
            return mode.named(fields.typed_name(target))
        case Gesture.NAME if view.may_correct:
            return lines.add_place(fields.typed_name(target))
        case _ if draft.question:
            raise Illegal(_("A question is waiting for its answer."))
        case Gesture.GROUND if isinstance(mode, _AddingPlace):
            return mode.tap_point(target)
        case Gesture.GROUND:
            return mode.tap_ground()
        case Gesture.PAWN if pawn:
            return mode.tap_pawn(pawn)
        case Gesture.PLACE if target in names:
            return mode.tap_place(target)
        case Gesture.AREA if target in names:
            return mode.tap_area(target)
        case Gesture.HOLD if mode.takes_holds and target in names:
            return mode.hold(target)
        case Gesture.DRAG if pawn and pawn in mode.draggable and given.to in names:
            return mode.drag(pawn, given.to)
        case Gesture.DRAW if isinstance(mode, _AddingRoad) and mode.road_colour and {target, given.to} <= {*names}:
            return mode.join(target, given.to) if target != given.to else None
    raise Illegal(NOT_OFFERED)
