"""The dock at work, for owners who have none: what it senses, beside what the app makes of it."""

from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined
from companion.devices.dock.sensors import BEAMS
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.layout import Panel, column, detach, live, row, sized, split
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.practice import SampleScreen
from companion.games.thieves.dock.sample import Moment, script
from companion.games.thieves.screens.box import BoxDrawing
from companion.games.thieves.screens.dock.gauges import Gauges
from companion.games.thieves.screens.roster import Roster
from companion.games.thieves.screens.traffic import Traffic


class DockSample(SampleScreen[Moment]):
    def __init__(self) -> None:
        super().__init__(script)
        self._box = BoxDrawing()
        self._box.mirrors = False
        self._traffic = Traffic(self, self._box)

    def title(self) -> Words:
        return _("A sample: no real dock is in use")

    def enter(self, onward: bool) -> None:
        drawer = self.picture.view.dock.open_drawer
        for update in self.picture.updates if onward else ():
            self._traffic.play(update.before.game, update.after.game, update.events)
        self._box.lit, self._box.opened = [drawer] if drawer else [], drawer
        self._box.redraw()

    def slide_widget(self) -> Widget:
        detach(self._box)
        roster = live(Roster(self.picture.view, 1, self._traffic), lambda it: it.show(self.picture.view))
        said = live(Text("", theme.BODY + 1, face="bold"), lambda it: it.set(self._said()))
        app = Panel(
            self._caption(_("What the app shows")), sized(said, height=52), row(sized(roster, width=200), self._box)
        )
        dock = column(self._caption(_("What the dock senses")), live(Gauges(), self._sense))
        return split(dock, sized(app, share=1.3), gap=16)

    def _caption(self, words: Words) -> Widget:
        return sized(Text(words, theme.BODY, self.palette.bright, "display"), height=26)

    def _said(self) -> Words:
        view = self.picture.view
        return view.question.text if view.question else joined(view.happened) or view.headline

    def _sense(self, gauges: Gauges) -> None:
        gauges.readings, gauges.knock = self.picture.readings, self.picture.knock
        levels = zip(BEAMS, gauges.readings.signals, strict=True)
        broken = (beam for beam, level in levels if level < gauges.thresholds.beam)
        gauges.target = "tray" if gauges.knock.tray else next(broken, None)
        gauges.redraw()
