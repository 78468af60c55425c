"""What a device is told and offered during each kind of turn, and what a tap on its board means."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from companion.core.fields import Line
from companion.core.messages import Words, _, joined, listed, ngettext
from companion.games.fuga.draft import Draft, Enter, PlannedMove, Selection
from companion.games.fuga.overlay import SIGHTED, Overlay, Sign, Track, overlay_of
from companion.games.fuga.reference import CHASE, HIDING, INVESTIGATING, MOVING, ROUND, TRAILS
from companion.games.fuga.rules import legal, lines, places, secret, sentences
from companion.games.fuga.rules.naming import ACTION_NAMES, initial, pawn_name
from companion.games.fuga.rules.options import PoliceTurns
from companion.games.fuga.rules.pieces import CRIMINALS, PARTNER, POLICE, SECRET_ACTIONS, Action, Colour, Pawn, Side
from companion.games.fuga.seats import TABLET, Command, FugaView
from companion.match.seats import Choice, SetDraft

Row = Sequence[Choice | None]

_END_PHASE = Choice("end-phase", ACTION_NAMES[Action.END_PHASE], Command.END_PHASE, main=True)


class Mode:
    """What one device is doing. This one only watches.

    `prepare` sets what is shown, under the names that `Controls` has. The methods for gestures return a move, or None.
    """

    warning: Words = ""
    rows: Sequence[Row] = ()
    rules: tuple[int, ...] = (ROUND, CHASE)
    focus: tuple[str, ...] = ()
    pawn: Pawn | None = None
    route: tuple[str, ...] = ()
    sighted: tuple[str, ...] = ()
    draggable: tuple[Pawn, ...] = ()
    road_colour: Colour | None = None
    takes_holds = False

    def __init__(self, view: FugaView, draft: Draft, device: str) -> None:
        self.view, self.public, self.draft, self.device = view, view.public, draft, device
        self.selection, self.secrets = draft.selection(device), draft.secrets(view)
        self.overlay = overlay_of(view.public, self.secrets, view.marks)
        self.prompt = sentences.headline(self.public)
        starting = self.public.setup.dealt and not self.public.history
        self.preview: Words = _("Put the eight pawns on your board, as they stand here.") if starting else ""
        self.prepare()

    def prepare(self) -> None:
        """Highlights the pawn that is inspected or about to act, and its reach."""
        pawn = self.selection.inspected or self.pawn
        reach = self.reach(pawn)
        self.overlay = replace(self.overlay, selected=pawn, reach=reach if self.public.city else ())
        self.focus = (self.overlay.pawns[pawn], *reach) if pawn and pawn in self.overlay.pawns else ()

    def reach(self, pawn: Pawn | None) -> list[str]:
        place = pawn and self.overlay.pawns.get(pawn)
        moves = pawn not in self.view.actions or self.may(pawn, Action.MOVE)
        return legal.within_one_move(self.public, place) if place and moves else []

    def tap_pawn(self, pawn: Pawn) -> object:
        return self.select(inspected=None if pawn is self.selection.inspected else pawn)

    def tap_place(self, place: str) -> object:
        return self.tap_ground()

    def tap_area(self, place: str) -> object:
        """A tap that may mean the place or a pawn on it."""
        pawns = self.overlay.pawns_at.get(place)
        return self.tap_pawn(pawns[0]) if pawns else self.tap_place(place)

    def tap_ground(self) -> object:
        return self.select(inspected=None)

    def hold(self, place: str) -> object:
        return self.tap_area(place)

    def drag(self, pawn: Pawn, place: str) -> object:
        """A police pawn that may not go there: names the rule, and offers to record a correction."""
        if place == (origin := self.overlay.pawns[pawn]):
            return None
        rule = legal.obstacle(self.public, pawn, Action.MOVE) or legal.too_far(pawn, origin, place)
        title = _("Is {pawn} really in {place}?").format(pawn=pawn_name(pawn), place=place)
        return self.ask(title, rule, Choice("confirm", _("Record a correction"), lines.correct(pawn, place), True))

    def may(self, pawn: Pawn | None, action: Action) -> bool:
        return action in self.view.actions.get(pawn, ())

    def select(self, **changes: Any) -> SetDraft:
        return self.start(replace(self.selection, **changes))

    def start(self, selection: Selection) -> SetDraft:
        return SetDraft(self.draft.selecting(self.device, selection))

    def choose(self, pawn: Pawn) -> SetDraft | None:
        return self.start(Selection(pawn))

    def chips(self, pawns: Sequence[Pawn], chosen: Pawn | None) -> Row:
        return [Choice(f"pawn:{each}", pawn_name(each), self.choose(each), selected=each is chosen) for each in pawns]

    def ask(self, title: Words, text: Words, *answers: Choice) -> SetDraft:
        return SetDraft(self.draft.asking(title, text, *answers))

    def action(self, pawn: Pawn, action: Action, line: Line, main: bool = False) -> Choice | None:
        """The action's button, if the pawn may take it."""
        return Choice(action, ACTION_NAMES[action], line, main) if self.may(pawn, action) else None

    def fights(self, pawn: Pawn | None) -> Iterator[Choice]:
        """A button for each criminal that the pawn may fight. With a real die it asks for the hits."""
        for target in legal.targets(self.public, pawn) if self.may(pawn, Action.FIGHT) else ():
            words = _("{pawn} fights {criminal}") if pawn else _("Fight {criminal}")
            label = words.format(pawn=pawn and pawn_name(pawn), criminal=pawn_name(target))
            faces = [
                Choice(f"hits:{hits}", ngettext("{count} hit", "{count} hits", hits), lines.fight(pawn, target, hits))
                for hits in sorted(set(self.public.options.die))
            ]
            roll = self.ask(_("What does the die show?"), label, *faces)
            move = roll if self.view.seating.real_die else lines.fight(pawn, target)
            yield Choice(f"fight:{target}", label, move, main=pawn is not None)


class ComputersTurn(Mode):
    def prepare(self) -> None:
        super().prepare()
        last = next((event for event in reversed(self.public.history) if event.do is not Action.PASS), None)
        if last and not self.focus:
            self.focus = tuple(filter(None, (last.origin, last.place)))
        self.preview = ""
        self.warning = self.view.computer_trouble
        if self.view.computer_waits:
            self.prompt = sentences.what_happened(last) if last else self.prompt
            self.preview = "" if self.public.invented else _("Copy each move onto your board.")
            one = Choice("computer-next", _("Next move"), Command.NEXT_MOVE, main=True)
            self.rows = [one], [Choice("computer-rest", _("Play the rest at once"), Command.REST_OF_PHASE)]
        else:
            criminals = self.public.side is Side.CRIMINALS
            self.prompt = _("The criminals are thinking…") if criminals else _("The police are thinking…")


class CriminalsTurn(Mode):
    """Choose a place, see who would notice, then confirm. While the police play, there is nothing to confirm."""

    rules = HIDING, MOVING, TRAILS
    secrets: secret.CriminalsView
    pawn: Pawn

    def prepare(self) -> None:
        public, secrets = self.public, self.secrets
        ready = [pawn for pawn in CRIMINALS if pawn in self.view.actions]
        # Hiding first can drop danger.
        first = min(ready or CRIMINALS, key=lambda pawn: (pawn in public.hidden, bool(secrets.pawns[pawn])))
        pawn = self.pawn = self.selection.pawn or self.draft.own_criminal(self.device) or first
        self.plan, self.hidden = self.draft.plan(secrets, pawn), pawn in public.hidden
        self.acts, self.tracked = pawn in ready, public.options.tracked
        self.draggable = (*ready, *POLICE) if self.tracked else tuple(ready)
        self.watched = not self.hidden and self.plan.start in secrets.police
        may_vanish = not self.watched and any(self.may(pawn, action) for action in SECRET_ACTIONS)
        self.in_secret, self.takes_holds = may_vanish or not self.acts, self.acts
        self.ends = secrets.destinations(pawn) if self.in_secret or self.may(pawn, Action.MOVE) else []
        self.route = self.plan.route(secrets) if self.in_secret else ()
        self.sighted = secrets.sightings(pawn, self.route, () if self.tracked else self.plan.via)
        self.asks_for_police = bool(self.route) and not self.tracked and secrets.can_be_seen(pawn)
        self.declaring = self.selection.declaring and bool(self.route)
        super().prepare()
        if self.declaring:
            in_order = _("Tap the places in between, in order.")
            self.prompt = in_order if self.tracked else _("Tap each place on the way that has police.")
        self.preview, self.warning = self._preview(), self._warning()
        self.overlay = self._with_plans(self.overlay)
        passing = self.action(pawn, Action.PASS, lines.pass_turn(pawn), not self.ends)
        pawns = *self.chips(CRIMINALS, pawn), self._route_choice() or passing
        self.rows = self._police_choices(), pawns, self._moves() if self.acts else []

    def reach(self, pawn: Pawn | None) -> list[str]:
        if pawn is not self.pawn:
            return super().reach(pawn)
        advice = self.public.options.free and self.plan.start
        return legal.within_one_move(self.public, self.plan.start) if advice else self.ends

    def _preview(self) -> Words:
        plan, tip = self.plan, None
        if not self.in_secret:
            words = legal.NO_HIDING
            tip = _("Hold a place to run there.") if self.may(self.pawn, Action.MOVE) else None
        elif not plan.start and not plan.to:
            words = _("Where does {pawn} start?")
        elif not plan.to and self.acts:
            words, tip = _("{pawn} is in {place}. Where to?"), _("Hold a place to go there unseen.")
        elif not plan.to:
            words = _("{pawn} is in {place}. Plan ahead?")
        elif self.sighted:
            words = _("{pawn} would be sighted in {places}.")
        elif self.asks_for_police:
            words = _("Do police stand on this route?")
        elif self.public.city or plan.via or not self.secrets.can_be_seen(self.pawn):
            words = _("In secret, nobody would see {pawn}.")
        else:
            words = _("No police at either end. Does the route pass any?")
        sighted = listed(places.alphabetical(self.sighted))
        return joined([words.format(pawn=pawn_name(self.pawn), place=plan.start, places=sighted), tip])

    def _warning(self) -> Words:
        giveaway = secret.giveaway(self.secrets, self.pawn, self.plan.to) if self.route else ""
        if self.public.city and self.plan.to and self.plan.to not in self.reach(self.pawn):
            return joined([legal.too_far(self.pawn, self.plan.start, self.plan.to), giveaway])
        return giveaway or (secret.order_of_turns(self.public, self.pawn) if self.acts else "")

    def _police_choices(self) -> Row:
        plan = self.plan
        if self.acts and self.watched and (move := self._declaring(plan.start)):
            return [Choice("gone", _("The police have left {place}").format(place=plan.start), move)]
        if not self.asks_for_police:
            return []
        # Nobody hides from a place with police, though the free track has no such rule.
        start = plan.start if self.hidden or self.public.options.free else ""
        first, last = (
            Choice(key, words, self._declaring(place), selected=place in self.sighted) if place else None
            for key, words, place in (("seen:start", _("At the start"), start), ("seen:end", _("At the end"), plan.to))
        )
        return [first, self._declare(_("On the way…"), self.declaring or bool(self._passable())), last]

    def _declaring(self, place: str) -> SetDraft | None:
        """Says that untracked police stand there, or that they do not. None if it has been announced in this phase."""
        if place not in self.secrets.police or (self.route and place not in self.sighted):
            return SetDraft(self._planning(self.plan.past(self.secrets, place), self.declaring))
        if place in self.public.police_places:
            return None
        plan = replace(self.plan, via=tuple(each for each in self.plan.via if each != place))
        return SetDraft(replace(self._planning(plan, self.declaring), gone=self.draft.gone | {place}))

    def _passable(self) -> list[str]:
        """The places in between that untracked police could still be declared in."""
        ends = self.plan.start, self.plan.to
        return [place for place in self.secrets.passable(*ends, self.plan.via) if place not in ends]

    def _declare(self, label: Words, possible: bool = True) -> Choice:
        move = self.start(Selection(self.pawn, declaring=not self.declaring))
        return Choice("via", label, move if possible else None, selected=self.declaring)

    def _route_choice(self) -> Choice | None:
        if not (self.route and self.tracked):
            return None
        if not self.public.city:
            return self._declare(_("Passing through…")) if self.public.options.longest_route > 1 else None
        if len(ways := self.plan.ways(self.secrets)) < 2:
            return None
        number = ways.index(self.plan.via) + 1
        words = _("Route {number} of {count}").format(number=number, count=len(ways))
        return Choice("route", words, SetDraft(self._planning(replace(self.plan, via=ways[number % len(ways)]))))

    def _moves(self) -> Row:
        pawn, to = self.pawn, self.plan.to
        secretly = self._secret_line() if self.route else None
        if self.hidden:
            words = _("Sneak to {place}").format(place=to) if to else ACTION_NAMES[Action.SNEAK]
            return [self.action(pawn, Action.APPEAR, lines.appear(pawn)), Choice("sneak", words, secretly, True)]
        near = self.public.options.free or to in super().reach(pawn)  # which leaves out secret roads
        openly = lines.move(pawn, to) if to and near and self.may(pawn, Action.MOVE) else None
        return [Choice("move", _("Move openly"), openly), Choice("hide", ACTION_NAMES[Action.HIDE], secretly, True)]

    def _secret_line(self) -> Line:
        """It holds the drafted roads that the route needs."""
        line = lines.secret_move(self.public, self.pawn, self.plan.to, self.plan.via if self.tracked else self.sighted)
        known = self.view.secrets and self.view.secrets.network
        if not known or known.is_route(self.route):
            return line
        steps = [*map(set, pairwise(self.route))]
        roads = [[*map(str, road)] for road in self.draft.roads if set(road[:2]) in steps and not known.has_road(road)]
        return line | ({"roads": roads} if roads else {})

    def _with_plans(self, overlay: Overlay) -> Overlay:
        plan, partner = self.plan, self.draft.plan(self.secrets, PARTNER[self.pawn])
        if partner.to:
            aim = partner.to, Sign("aim", f"→{initial(partner.pawn)}")
            overlay = overlay.adding([aim], [Track(partner.route(self.secrets), "partner")])
        if not plan.to:
            return overlay
        signs = [(place, SIGHTED) for place in self.sighted]
        if self.tracked and not self.public.city:
            signs += [(place, Sign("via", str(number))) for number, place in enumerate(plan.via, 1)]
        track = Track(self.route or self.public.route_between(plan.start, plan.to), "plan")
        reach = self._passable() if self.declaring and self.public.city else overlay.reach
        return replace(overlay.adding(signs, [track]), reach=reach, chosen=[plan.to], shade=0.25)

    def _planning(self, plan: PlannedMove, declaring: bool = False) -> Draft:
        draft, pawn = self.draft.selecting(self.device, Selection(plan.pawn, declaring=declaring)), plan.pawn
        return replace(draft, plans={**draft.plans, pawn: plan}, planners={**draft.planners, pawn: self.device})

    def tap_pawn(self, pawn: Pawn) -> object:
        if self.declaring or (pawn in CRIMINALS and pawn not in self.view.actions):
            return self.tap_place(self.overlay.pawns[pawn])
        return self.choose(pawn) if pawn in CRIMINALS else super().tap_pawn(pawn)

    def tap_place(self, place: str) -> object:
        plan, partner = self.plan, PARTNER[self.pawn]
        if self.declaring and self.tracked:
            return SetDraft(self._planning(plan.past(self.secrets, place), True))
        if self.declaring:
            return self._declaring(place)
        if place in self.ends or (plan.to and place == plan.start):
            return SetDraft(self._planning(PlannedMove(self.pawn, plan.start, "" if place == plan.start else place)))
        return self.choose(partner) if place == self.secrets.pawns[partner] else self.tap_ground()

    tap_area = tap_place

    def hold(self, place: str) -> object:
        """Goes there at once, in secret if that is allowed, unless there is something to read first."""
        if self.declaring or place not in self.ends:
            return self.tap_place(place)
        draft = self._planning(self.plan if place == self.plan.to else PlannedMove(self.pawn, self.plan.start, place))
        if not self.in_secret:
            return Enter(lines.move(self.pawn, place), draft)
        planned = CriminalsTurn(self.view, draft, self.device)
        costly = self.hidden and secret.order_of_turns(self.public, self.pawn)
        if planned.sighted or costly or place not in self.reach(self.pawn) or self.secrets.shows(self.pawn, place):
            return SetDraft(draft)
        return Enter(planned._secret_line(), draft)

    def drag(self, pawn: Pawn, place: str) -> object:
        if pawn in POLICE:
            return super().drag(pawn, place)
        chosen = self.draft.selecting(self.device, Selection(pawn))
        return CriminalsTurn(self.view, chosen, self.device).tap_place(place)


class PoliceTurn(Mode):
    """Tap a pawn and then a place, or drag it there."""

    draggable = POLICE
    takes_holds = True

    def prepare(self) -> None:
        self.ready = [pawn for pawn in POLICE if pawn in self.view.actions]
        only = self.ready[0] if len(self.ready) == 1 else None
        pawn = self.pawn = self.selection.pawn if self.selection.pawn in self.ready else only
        super().prepare()
        moves, place = self.may(pawn, Action.MOVE), self.selection.place
        if pawn:
            # The prompt names the pawn, which the board shows only by its hat.
            actions = (ACTION_NAMES[each] for each in self.view.actions[pawn] if each is not Action.PASS)
            self.prompt = joined([pawn_name(pawn), joined(actions, " · ")], ": ")
            words = _("{pawn} is in {place}. Where to?") if moves else _("{pawn} is in {place}.")
            self.preview = words.format(pawn=pawn_name(pawn), place=self.overlay.pawns[pawn])
        elif self.secrets:
            self.preview = _("Tap a pawn, and then a place.")
        elif self.device == TABLET:
            self.preview = _("Drag a pawn to move and act there, or hold its place to act. Two taps only move it.")
        else:  # a page has no drags
            self.preview = _("Tap a pawn, and then a place. Hold the place to act there too.")
        self.rules = (MOVING, INVESTIGATING) if moves else (INVESTIGATING, ROUND)
        self.rows = self.chips(POLICE, pawn), self._actions(), [_END_PHASE]
        if pawn and place:
            route = self.public.route_between(self.overlay.pawns[pawn], place)
            self.overlay = replace(self.overlay.adding(tracks=[Track(route, "partner")]), chosen=[place])

    def choose(self, pawn: Pawn) -> SetDraft | None:
        return super().choose(pawn) if pawn in self.ready else None

    def _actions(self) -> Row:
        pawn, place = self.pawn, self.selection.place
        if pawn and place:
            words = _("Move {pawn} here").format(pawn=pawn_name(pawn))
            others = [Choice(f"choose:{each}", pawn_name(each), self.choose(each)) for each in self._ready_in(place)]
            return [Choice("move-here", words, lines.move(pawn, place), True), *others[:1]]
        fighter = pawn or next((each for each in self.ready if self.may(each, Action.FIGHT)), None)
        found = [self.action(pawn, Action.INVESTIGATE, lines.investigate(pawn))] if pawn else []
        found += self.fights(fighter) if fighter else []
        if self.public.options.police_turns is PoliceTurns.ONE_BY_ONE:
            return [*found, Choice("pass", ACTION_NAMES[Action.PASS], pawn and lines.pass_turn(pawn))]
        anybody = any(self.may(each, Action.INVESTIGATE) for each in self.ready)
        everybody = Choice("investigate-all", _("All investigate"), Command.ALL_INVESTIGATE if anybody else None)
        return [*found, everybody if sum(map(bool, found)) < 2 else None]

    def _ready_in(self, place: str) -> list[Pawn]:
        return [pawn for pawn in self.ready if self.overlay.pawns[pawn] == place and pawn is not self.pawn]

    def tap_pawn(self, pawn: Pawn) -> object:
        if pawn in self.ready:
            return self.start(Selection(None if pawn is self.pawn else pawn))
        place = self.overlay.pawns[pawn]
        return self.tap_place(place) if place in self.reach(self.pawn) else super().tap_pawn(pawn)

    def tap_place(self, place: str) -> object:
        if self.pawn and place in self.reach(self.pawn):
            return lines.move(self.pawn, place)
        return self.start(Selection(next(iter(self._ready_in(place)), None)))

    def tap_area(self, place: str) -> object:
        """If it could mean a move or another pawn, both are offered."""
        if place in self.reach(self.pawn) and self._ready_in(place):
            return self.start(Selection(self.pawn, place))
        return self.tap_place(place)

    def tap_ground(self) -> object:
        return self.start(Selection())

    def drag(self, pawn: Pawn, place: str) -> object:
        """Moves the pawn, and acts there too. Behind the screen it only copies what is on the table."""
        if pawn not in self.ready or place not in self.reach(pawn):
            return super().drag(pawn, place)
        then = None if pawn in self.public.used or self.secrets else self._act(pawn, place)
        return Enter(lines.move(pawn, place), self.draft.selecting(self.device, Selection(pawn)), then)

    def hold(self, place: str) -> object:
        """The chosen pawn goes there and acts, or else one that stands there acts."""
        if self.pawn and place in self.reach(self.pawn):
            return self.drag(self.pawn, place)
        there = (pawn for pawn in (self.pawn, *self.ready) if pawn and self.overlay.pawns[pawn] == place)
        acts = ((pawn, line) for pawn in there if (line := self._act(pawn, place)))
        return next((line for pawn, line in acts if self.may(pawn, Action(line["do"]))), None)

    def _act(self, pawn: Pawn, place: str) -> Line | None:
        """A fight with a criminal who stands there, or else an investigation. None if that takes a choice."""
        if targets := [each for each in CRIMINALS if self.public.pawns[each] == place]:
            return None if len(targets) > 1 or self.view.seating.real_die else lines.fight(pawn, targets[0])
        return lines.investigate(pawn) if self.public.hidden else None


class UntrackedPolice(Mode):
    """Police whose pawns are on the table. They enter only investigations, fights and the end of their phase."""

    rules = INVESTIGATING, ROUND
    takes_holds = True

    def prepare(self) -> None:
        place, obstacle = self.selection.place, legal.obstacle(self.public, None, Action.INVESTIGATE)
        self.preview = obstacle or _("Press and hold a place to investigate it.")
        ask = Choice("investigate", _("Investigate {place}").format(place=place), lines.investigate_place(place), True)
        self.rows = [ask if place else None], [*self.fights(None)], [None if self.public.options.free else _END_PHASE]
        self.overlay = replace(self.overlay, chosen=[place] if place else [])

    def hold(self, place: str) -> object:
        return lines.investigate_place(place)

    def tap_pawn(self, pawn: Pawn) -> object:
        return self.tap_place(self.overlay.pawns[pawn])

    def tap_place(self, place: str) -> object:
        return self.start(Selection(place=place if self.may(None, Action.INVESTIGATE) else ""))

    def tap_ground(self) -> object:
        return self.start(Selection())
