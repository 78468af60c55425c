"""The frame of a practice round, and of a sensor's sample: one sentence, a picture, and one thing to do."""

from collections.abc import Callable, Hashable
from typing import Generic

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import motion, theme
from companion.frontends.kivy.kit.controls import Action, Button, small_button
from companion.frontends.kivy.kit.drawing import Drawn, draw_plate
from companion.frontends.kivy.kit.layout import Part, column, live, portrait, row, short, sized
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BUTTON, faded
from companion.match.practice import Practice, Script, Shown

SAMPLE_SECONDS = 5.5  # for each slide


class _Progress(Drawn):
    def __init__(self, share: float) -> None:
        super().__init__(size_hint=(0.6, None), height=dp(10))
        self.share = motion.Eased(self, share)

    def draw(self) -> None:
        x, y, width, height = self.box
        draw_plate(self.box, self.palette.panel, faded(self.palette.edge, 0.55), 5)
        draw_plate((x, y, height + (width - height) * self.share.value, height), self.palette.accent, radius=5)


class PracticeScreen(Screen, Generic[Shown]):
    """A subclass builds `slide_widget`, and brings it up to date in `enter`. `then` follows the last slide."""

    in_game = True
    caption = _("Learn by playing")
    last_button: Words = _("Start a real game")

    def __init__(self, script: Callable[[], Script[Shown]], then: Action) -> None:
        super().__init__()
        self.practice, self._then = Practice(script), then

    @property
    def picture(self) -> Shown:
        return self.practice.slide.picture

    def slide_widget(self) -> Widget:
        raise NotImplementedError

    def enter(self, onward: bool) -> None:
        """The slide has changed. Going `onward` its picture is played, and going back it is only shown."""

    def actions(self) -> list[Widget]:
        def share() -> float:
            return self.practice.number / (self.practice.length - 1)

        return [live(_Progress(share()), lambda it: it.share.to(share(), 0.3))]

    def body(self) -> Widget:
        practice, height = self.practice, 130 if portrait() else 64 if short() else 80
        sentence = Text(lambda: practice.slide.sentence, theme.HEADLINE - 3 * short(), face="bold")
        earlier = Button(_("Back"), self._go_back, "earlier", kind="quiet", repeats=True, when=lambda: practice.number)
        act = Part(lambda: (practice.slide.act, practice.slide.is_choice, practice.finished), self._act)
        buttons = row(sized(earlier, width=140), act, height=BUTTON + 8 * (not short()))
        return column(sized(sentence, height=height), self.slide_widget(), buttons)

    def _act(self, moment: tuple[Words, bool, bool]) -> Widget:
        words, is_choice, finished = moment
        if is_choice:
            return Text(words, theme.LARGE, self.palette.bright, "bold")
        if finished:
            return Button(self.last_button, self._then, "finish", kind="main", size=theme.LARGE, height=None)
        return Button(words, self.go_on, "act", kind="main", size=theme.LARGE, height=None)

    def tapped(self, target: Hashable) -> None:
        """Something in the picture was tapped."""
        if target in self.practice.slide.targets:
            self.go_on(target)

    def go_on(self, target: Hashable = None) -> None:
        motion.finish()
        onward = not self.practice.slide.dead_end
        self.practice.go_on(target)
        self._entered(onward)

    def _go_back(self) -> None:
        motion.finish()
        self.practice.back()
        self._entered(False)

    def _entered(self, onward: bool) -> None:
        self.enter(onward)
        self.update()


def sample_button(screen: Screen, sample: Callable[[], Screen]) -> Button:
    """For the bar of a sensor's own screen."""
    return small_button(_("Watch a sample"), lambda: screen.shell.push(sample()), "sample", "play")


class SampleScreen(PracticeScreen[Shown]):
    """It plays by itself, until somebody goes back."""

    last_button = _("Done")

    def __init__(self, script: Callable[[], Script[Shown]]) -> None:
        super().__init__(script, self.back)

    def shown(self) -> None:
        self._wait()

    def _entered(self, onward: bool) -> None:
        super()._entered(onward)
        motion.cancel(self)
        if onward:
            self._wait()

    def _wait(self) -> None:
        if not self.practice.finished:
            motion.after(self, SAMPLE_SECONDS, self.go_on)
