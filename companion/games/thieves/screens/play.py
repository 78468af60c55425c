"""The Master Thieves table: one sentence on who acts, what just happened, and the stage's few taps."""

from dataclasses import replace
from functools import partial
from typing import Any

from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _
from companion.devices.dock import sensors
from companion.frontends.kivy import sounds
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.layout import Part, column, live, portrait, row, short, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import TARGET
from companion.games.thieves.rules.stages import Depth, Stage
from companion.games.thieves.screens import arrangement, menus, tunes
from companion.games.thieves.screens.camera.sensor import LIVE
from companion.games.thieves.screens.draft import Draft, DraftScreen
from companion.games.thieves.screens.sheet import ScoreSheet
from companion.games.thieves.views.view import DockView, View
from companion.match.match import Match
from companion.match.seats import Redo, Undo, Update


class PlayScreen(DraftScreen):
    def __init__(self, match: Match[Any, View]) -> None:
        super().__init__(match)
        self.sensors: dict[str, Any] = {}  # each with a `chip` for the bar
        self._sheet = ScoreSheet(self)
        self._attach_sensors = True

    def changed(self, update: Update[View]) -> None:
        before, after = update.before.game, update.after.game
        asked = arrangement.inquiry(after)
        if (before.step, before.actor, arrangement.inquiry(before)) != (after.step, after.actor, asked):
            same_round = after.round == before.round and not after.rewound
            cards = self.draft.cards if same_round else {}
            last_round = same_round and self.draft.last_round
            self.draft = Draft(anything_fell=asked.anything_fell if asked else None, cards=cards, last_round=last_round)
            before = replace(before, dock=DockView())
        # What the players have tapped themselves stays as it is.
        if self.draft.drawer == before.dock.open_drawer:
            self.draft = replace(self.draft, drawer=after.dock.open_drawer)
        if self.draft.anything_fell is None and after.dock.anything_fell != before.dock.anything_fell:
            self.draft = replace(self.draft, anything_fell=after.dock.anything_fell)
        if self.parent is not None:
            self.traffic.play(update.before.game, after, update.events)

    def change(self, **answers: Any) -> None:
        if answers.get("drawer"):
            sounds.play(self.shell.settings, tunes.SLIDE)
        if told := answers.get("handling", ())[len(self.draft.handling) :]:
            self.drawing.handle(told)
        super().change(**answers)

    def title(self) -> Words:
        if self.view.stage in (Stage.COUNT, Stage.OVER):
            return _("Final score")
        return _("Round {round}").format(round=self.view.round) if self.view.round else _("Set-up")

    def bar(self) -> Widget:
        def menu(wanted: bool) -> Widget:
            if wanted:
                return Button("", partial(menus.game_menu, self), "menu", icon="menu", height=TARGET)
            return Button(_("Phones"), self.phones.open, "phones", icon="phone", fit=True, height=TARGET)

        def redo(wanted: bool) -> Widget | None:
            button = Button("", None, "redo", icon="redo", height=TARGET, repeats=True)
            bring_back = partial(self.submit, Redo())
            return live(button, lambda it: it.set(action=bring_back if self.seen.redo else None)) if wanted else None

        title = Text("", theme.LARGE + 2, self.palette.bright, "display", "left")
        undo = Button(_("Undo"), None, "undo", icon="undo", fit=True, height=TARGET, repeats=True)
        take_back = partial(self.submit, Undo())
        return row(
            Button("", self.back, "back", kind="quiet", icon="back", height=TARGET),
            live(title, lambda it: it.set(self.title())),
            *(Part(partial(self.sensors.get, name), lambda it: it and it.chip()) for name in ("dock", "camera")),
            # On this side, its coming does not move Undo from under a finger.
            Part(lambda: self.view.rewound or bool(self.seen.redo), redo),
            live(undo, lambda it: it.set(action=take_back if self.seen.undo else None)),
            Part(lambda: self.view.depth is not Depth.SCORE and self.view.stage is not Stage.COUNT, menu),
            height=TARGET,
            gap=8,
        )

    def body(self) -> Widget:
        headline = Text("", theme.HEADLINE + 2, face="bold", align="left")
        story = Text("", theme.BODY + 1, self.palette.bright, align="left")
        live(headline, lambda it: it.set(arrangement.headline(self.view, self.draft.last_round)))
        live(story, lambda it: it.set(arrangement.story(self.view)))
        buttons = arrangement.buttons(self, self._sheet)
        if portrait():
            head = column(sized(headline, height=76), row(story, buttons, height=84), gap=0, tight=True)
        else:
            head = row(column(headline, story, gap=0), buttons, height=84 if short() else 104)
        return column(head, arrangement.middle(self, self._sheet), gap=6)

    def shown(self) -> None:
        super().shown()
        if self._attach_sensors and self.view.depth in (Depth.TRACKED, Depth.UNTRACKED):
            self._attach_sensors = False
            self._attach()
            self.update()

    def _attach(self) -> None:
        """Neither sensor is touched, or even loaded, unless the owner has switched it on."""
        try:
            if (settings := sensors.load_settings()).on:
                from companion.games.thieves.screens.dock.live import LiveDock

                self.sensors["dock"] = LiveDock(self, settings)
        except Refusal as refusal:
            self.shell.toast(refusal.reason)
        if self.shell.settings.get(LIVE, False):
            from companion.games.thieves.screens.camera.live import LiveCamera

            self.sensors["camera"] = LiveCamera(self)

    def release_devices(self) -> None:
        while self.sensors:
            self.sensors.popitem()[1].close()
        self._attach_sensors = True

    def paused(self) -> None:
        """The dock goes on listening, so that nothing is missed behind another app."""
        if camera := self.sensors.get("camera"):
            camera.pause()

    def resumed(self) -> None:
        if camera := self.sensors.get("camera"):
            camera.resume()

    def closed(self) -> None:
        self.release_devices()
        super().closed()
