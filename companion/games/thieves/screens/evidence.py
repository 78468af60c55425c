"""Asking what fell and what was in the drawer: every turn of an untracked game, and in a tracked one after a doubt."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button
from companion.frontends.kivy.kit.layout import centred, column, grid, live, row, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BUTTON, TARGET
from companion.games.thieves import actions
from companion.games.thieves.rules.gems import NO_GEMS, ONE, Gem, Gems
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.heaps import FAKES, GemCounter

Answer = Callable[[actions.Report], object]

_RUBY = ONE[Gem.RUBY]
_SECRET_OUTCOMES = {
    "secret-ruby": (_("Secret compartment: found a ruby"), actions.Report(found=_RUBY)),
    "secret-empty": (_("Secret compartment: it was empty"), actions.Report(found=NO_GEMS)),
    "secret-fell": (_("Secret compartment: a ruby fell"), actions.Report(_RUBY, found=NO_GEMS)),
    "secret-short": (_("This drawer has no secret compartment"), actions.Report(short=True)),
}


def options(question: Words, *buttons: Widget | None) -> Widget:
    """A question over a few large buttons."""
    shown = [button for button in buttons if button is not None]
    for button in shown:
        button.size_hint_y = 1
    heading = sized(Text(question, theme.LARGE, face="bold"), height=58) if question else None
    return centred(column(heading, *shown, gap=8), 520, 66 * bool(question) + 92 * len(shown))


def nothing_fell(action: Action) -> Button:
    return Button(_("Nothing fell"), action, "nothing-fell", kind="main", size=theme.LARGE)


def secret_outcome(answer: Answer, first: Widget | None = None) -> Widget:
    return options(
        "", first, *(Button(text, partial(answer, said), key) for key, (text, said) in _SECRET_OUTCOMES.items())
    )


def evidence(play: DraftScreen, alarms: Sequence[str], takes: bool, answer: Answer) -> Widget:
    """Asks one thing at a time, keeping the answers in the screen's draft. `takes`: what was found matters."""

    def give(found: Gems | None = None) -> None:
        answer(actions.Report(play.draft.fell, play.draft.alarm, found))

    def fall_entered() -> None:
        if takes and not play.draft.fell:
            play.change(anything_fell=bool(play.draft.alarm), fall_entered=True)
        else:
            give()

    if play.draft.anything_fell is None:
        fell = Button(_("Something fell"), partial(play.change, anything_fell=True), "something-fell", size=theme.LARGE)
        return options(_("Did anything fall out?"), nothing_fell(fall_entered), fell)
    done = Button(_("Done"), lambda: give(play.draft.found), "done", kind="main")
    if play.draft.anything_fell and not play.draft.fall_entered:
        live(done, lambda it: it.set(action=fall_entered if play.draft.fell or play.draft.alarm else None))
        bells = grid([_bell(play, name) for name in alarms], min(4, len(alarms)), TARGET, 4) if alarms else None
        return _counting(play, _("Tap in what fell."), "fell", done, bells)
    live(done, lambda it: it.set(text=_("Done") if play.draft.found else _("It was empty")))
    return _counting(play, _("Tap in the gems that lay in the open drawer."), "found", done, None)


def _bell(play: DraftScreen, name: str) -> Button:
    def toggle() -> None:
        play.change(alarm=None if play.draft.alarm == name else name)

    bell = Button(name, toggle, f"alarm:{name}", icon="bell", size=theme.SMALL + 1)
    return live(bell, lambda it: it.set(selected=play.draft.alarm == name))


def _counting(play: DraftScreen, question: Words, what: str, done: Button, extra: Widget | None) -> Widget:
    counter = GemCounter(
        play.shell.dialogs,
        "red",
        lambda: getattr(play.draft, what),
        lambda heap: play.change(**{what: heap}),
        what,
        FAKES,
    )
    start_again = partial(play.change, anything_fell=None, fell=NO_GEMS, alarm=None, fall_entered=False)
    buttons = row(Button(_("Back"), start_again, "again", kind="quiet"), sized(done, share=2), height=BUTTON)
    heading = sized(Text(question, theme.LARGE, face="bold"), height=34)
    return centred(column(heading, counter, extra, buttons, gap=6), 620, 480)
