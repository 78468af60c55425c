"""A sample of Hands-free: a made-up round, through the real follower and a match that is not kept."""

from companion.core.messages import _
from companion.games.thieves.following.match import FollowedMatch
from companion.games.thieves.following.tabletop import Tabletop
from companion.games.thieves.following.view import FollowedView
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.stages import Depth
from companion.match.practice import Script, Slide


def script() -> Script[FollowedView]:
    table = Tabletop(FollowedMatch.unsaved(lines.header(("Ada", "Bo", "Cy"), Depth.FOLLOWED, Gems(4, 1))))
    yield Slide(_("Hands-free: fix a camera above the table, and just play."), table.view)
    table.show(Role.JEWELLER, Role.GEMMOLOGIST, Role.THIEF)
    yield Slide(_("The app reads the cards as they are turned up, and shows the order."), table.view)
    table.reaching = 0
    table.add("Ada", "white", 0, -1)
    yield Slide(_("Ada puts a fake in the box. Her score follows, without a tap."), table.view)
    table.reaching = 1
    table.add("Bo", "white", -2, seconds=4)
    yield Slide(_("Bo puts in one too many. The app says so, with the rule."), table.view)
    table.add("Bo", "white", 1, seconds=4)
    yield Slide(_("He takes it back, and the game goes on."), table.view)
    table.reaching = 2
    table.add("Cy", "black", 3, 1)
    yield Slide(_("Cy steals four gems. So it goes, all the way to the podium."), table.view)
