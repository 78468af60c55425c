"""A seat's half-made moves: the criminals' plans, which all of its devices share, and what is selected on each."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import Words, _, ngettext
from companion.games.fuga.rules import legal, secret
from companion.games.fuga.rules.citymap import Point
from companion.games.fuga.rules.pieces import CRIMINALS, PARTNER, Action, Colour, Counters, Event, Pawn, Road
from companion.games.fuga.rules.secret import CriminalsView
from companion.games.fuga.seats import NEW_DEVICE, TABLET, FugaView
from companion.match.seats import CANCEL, Choice, Question, SetDraft

_PHONES_KEPT = 12


@dataclass(frozen=True)
class Selection:
    pawn: Pawn | None = None  # that is about to act
    place: str = ""  # that was tapped and waits to be confirmed, or a new road's first end
    inspected: Pawn | None = None  # another pawn, whose reach is shown
    declaring: bool = False  # taps give the places on a secret route
    tool: type | None = None  # the Mode that takes taps on the board, in place of the turn
    round: int = 1  # the notebook's page
    pen: Pawn | None = None  # the criminal whom marks are for; None is either
    erased: tuple[str, ...] = ()  # the marks that were last rubbed out
    colour: Colour = Colour.GREEN  # of a new road
    point: Point | None = None  # of a new place
    counters: Counters | None = None  # as they are about to be set


@dataclass(frozen=True)
class PlannedMove:
    """A criminal's next move. It can be made while the police play."""

    pawn: Pawn
    start: str
    to: str = ""
    via: tuple[str, ...] = ()  # the places in between, or those with untracked police

    def ways(self, secrets: CriminalsView) -> list[tuple[str, ...]]:
        """The places in between, for each different set of sightings."""
        return [way.via for way in secret.ways(secrets, self.pawn, self.to)] if secrets.public.options.tracked else []

    def route(self, secrets: CriminalsView) -> tuple[str, ...]:
        if not self.to:
            return ()
        if secrets.public.options.tracked:
            return self.start, *self.via, self.to
        return secrets.route_past(self.start, self.to, self.via) or ()

    def past(self, secrets: CriminalsView, place: str) -> "PlannedMove":
        """This plan with the place added to `via`, or taken out of it."""
        options, most = secrets.public.options, secrets.public.options.longest_route - 1
        if place in self.via:
            return replace(self, via=tuple(each for each in self.via if each != place))
        if not options.tracked:
            if not secrets.route_past(self.start, self.to, (*self.via, place)):
                raise Illegal(legal.NOT_PASSED)
        elif place in (self.start, self.to):
            raise Illegal(_("A route visits no place twice."))
        elif len(self.via) >= most:
            words = ngettext("A route passes at most {count} place.", "A route passes at most {count} places.", most)
            raise Illegal(words)
        return replace(self, via=(*self.via, place))


@dataclass(frozen=True)
class Draft:
    selections: Mapping[str, Selection] = field(default_factory=lambda: {NEW_DEVICE: Selection(), TABLET: Selection()})
    plans: Mapping[Pawn, PlannedMove] = field(default_factory=dict)
    planners: Mapping[Pawn, str] = field(default_factory=dict)  # the device that last planned each criminal's move
    roads: tuple[Road, ...] = ()  # that the criminals mean to take in secret; recorded only once a move takes them
    gone: frozenset[str] = frozenset()  # the places that presumed police have left, as the criminals say in secret
    question: Question | None = None

    def selection(self, device: str) -> Selection:
        return self.selections.get(device) or self.selections[NEW_DEVICE]

    def selecting(self, device: str, selection: Selection) -> "Draft":
        others = [each for each in self.selections if each not in (NEW_DEVICE, TABLET, device)][1 - _PHONES_KEPT :]
        kept = {each: self.selections[each] for each in (NEW_DEVICE, TABLET, *others)}
        return replace(self, selections={**kept, device: selection})

    def asking(self, title: Words, text: Words, *answers: Choice) -> "Draft":
        cancel = Choice(CANCEL, _("Cancel"), SetDraft(self))
        return replace(self, question=Question(title, (text,), (*answers, cancel)))

    def own_criminal(self, device: str) -> Pawn | None:
        """The criminal that this device plays, if another device plays the other."""
        own = [pawn for pawn in CRIMINALS if self.planners.get(pawn) == device]
        return own[0] if len(own) == 1 and PARTNER[own[0]] in self.planners else None

    def secrets(self, view: FugaView) -> CriminalsView | None:
        """The criminals' view, with the roads that are only drafted and the police who are only presumed."""
        if view.secrets is None:
            return None
        roads = tuple(dict.fromkeys((*view.secrets.roads, *self.roads)))
        return replace(view.secrets, roads=roads, presumed=view.public.presumed_police - self.gone)

    def plan(self, secrets: CriminalsView, pawn: Pawn) -> PlannedMove:
        """As much of the pawn's plan as can still be played. If that is nothing, it has no `to`."""
        empty = PlannedMove(pawn, secrets.pawns[pawn])
        plan = self.plans.get(pawn, empty)
        if not plan.to or plan.start != empty.start or plan.to not in secrets.destinations(pawn):
            return empty
        if (ways := plan.ways(secrets)) and plan.via not in ways:
            return replace(plan, via=ways[0])
        return plan if plan.route(secrets) else replace(plan, via=())

    def without(self, lost: Set[str]) -> "Draft":
        """Drops whatever names one of these places, which have been taken back."""
        kept = {device: each for device, each in self.selections.items() if lost.isdisjoint((each.place, *each.erased))}
        return replace(
            self,
            selections=dict.fromkeys(self.selections, Selection()) | kept,
            plans={pawn: plan for pawn, plan in self.plans.items() if lost.isdisjoint(plan.via)},
            roads=tuple(road for road in self.roads if lost.isdisjoint(road[:2])),
        )

    def after(self, before: FugaView, view: FugaView, undone: Sequence[Event]) -> "Draft":
        """What is left once the game has gone on. `undone` are the events that were undone or redone."""
        secrets = self.secrets(view)
        plans = {pawn: self.plan(secrets, pawn) for pawn in self.plans} if secrets else {}
        pawns = {event.pawn for event in undone if event.pawn in view.actions and not event.taken_back}
        returned = pawns.pop() if len(pawns) == 1 else None
        same_phase = (before.public.round, before.public.phase) == (view.public.round, view.public.phase)

        def kept(device: str, old: Selection) -> Selection:
            if old.tool and same_phase:
                return old if before.public.counters == view.public.counters else replace(old, counters=None)
            if before.secrets and before.secrets.pawns.get(old.pawn or Pawn.GINKO) == "":
                return Selection()  # one has started in hiding, so the partner is next
            own = self.own_criminal(device)
            if returned and not (own and own in view.actions):
                return Selection(returned)
            if old.pawn in plans and plans[old.pawn].to:
                return Selection(old.pawn, declaring=old.declaring)
            waits = view.public.side is not (old.pawn and old.pawn.side)
            return Selection(old.pawn if same_phase and (waits or old.pawn in view.actions) else None)

        selections = {device: kept(device, old) for device, old in self.selections.items()}
        gone = self.gone if same_phase else frozenset()
        return replace(self, selections=selections, plans=plans, gone=gone, question=None)

    def with_hint(self, view: FugaView, hint: Line) -> "Draft":
        """This draft with the hint selected, so that one more tap plays it."""
        pawn, to, secrets = Pawn(hint["pawn"]), hint.get("to", ""), self.secrets(view)
        draft = replace(self, selections=dict.fromkeys(self.selections, Selection(pawn, to)))
        if not (secrets and pawn in CRIMINALS):
            return draft
        plan = PlannedMove(pawn, secrets.pawns[pawn], to)
        if to and hint["do"] != Action.MOVE:
            seen = secrets.sightings(pawn, (plan.start, *hint["via"], to))
            plan = replace(plan, via=next(way.via for way in secret.ways(secrets, pawn, to) if way.sightings == seen))
        return replace(draft, plans={**self.plans, pawn: plan})


@dataclass(frozen=True)
class Enter:
    """A move that plays a line. Unless that is refused, the seat goes on from this draft."""

    line: Line
    draft: Draft
    then: Line | None = None  # a second step of the same gesture
