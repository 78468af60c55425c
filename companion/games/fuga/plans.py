"""The criminals' half-made moves, which are their seat's draft. One can be made while the police play."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from companion.core import fields
from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import _, ngettext
from companion.games.fuga.rules import secret
from companion.games.fuga.rules.pieces import CRIMINALS, Pawn
from companion.games.fuga.rules.secret import CriminalsView
from companion.match.match import NOT_OFFERED


@dataclass(frozen=True)
class Plan:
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
        return secrets.route_past(self.pawn, self.to, self.via) or ()

    def sightings(self, secrets: CriminalsView) -> tuple[str, ...]:
        return secrets.sightings(self.pawn, self.route(secrets), () if secrets.public.options.tracked else self.via)

    def past(self, secrets: CriminalsView, place: str) -> "Plan":
        """With the place added to `via`, or taken out of it."""
        options, most = secrets.public.options, secrets.public.options.longest_route - 1
        if place in self.via:
            return replace(self, via=tuple(each for each in self.via if each != place))
        if not options.tracked:
            if not secrets.route_past(self.pawn, self.to, (*self.via, place)):
                raise Illegal(_("No route passes all of these places."))
        elif place in (self.start, self.to):
            raise Illegal(_("A route visits no place twice."))
        elif len(self.via) >= most:
            words = ngettext("A route passes at most {count} place.", "A route passes at most {count} places.", most)
            raise Illegal(words.format(count=most))
        return replace(self, via=(*self.via, place))


Plans = Mapping[Pawn, Plan]


@dataclass(frozen=True)
class ChangePlan:
    """`to` aims the pawn, or with null drops its plan. `way` takes another route, and `past` a place on it."""

    pawn: Pawn
    change: Line

    def applied(self, plans: Plans, secrets: CriminalsView) -> Plans:
        plan, change = current(plans, secrets)[self.pawn], self.change
        if "to" in change and change["to"] in (None, *secrets.destinations(plan.pawn)):
            plan = Plan(plan.pawn, plan.start, change["to"] or "")
        elif "way" in change and (ways := plan.ways(secrets)):
            plan = replace(plan, via=ways[fields.number(change["way"], "way", 0, len(ways) - 1)])
        elif plan.to and change.get("past") in secrets.public.places:
            plan = plan.past(secrets, change["past"])
        else:
            raise Illegal(NOT_OFFERED)
        return {**plans, self.pawn: plan}


def current(plans: Plans, secrets: CriminalsView) -> dict[Pawn, Plan]:
    """What is left of each criminal's plan, now that the game has gone on. One with no `to` is none."""
    left = {}
    for pawn in CRIMINALS:
        none = Plan(pawn, secrets.pawns[pawn])
        plan = plans.get(pawn, none)
        if plan.start != none.start or plan.to not in secrets.destinations(pawn):
            plan = none
        elif (ways := plan.ways(secrets)) and plan.via not in ways:
            plan = replace(plan, via=ways[0])
        left[pawn] = plan
    return left
