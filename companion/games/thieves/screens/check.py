"""Checking the cushions that a guess has left in doubt: one tap if they match, or a photo, or the right gems."""

import math
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.dialogs import Dialog
from companion.frontends.kivy.kit.drawing import inset
from companion.frontends.kivy.kit.layout import catch_up, centred, column, grid, live, portrait, row, sized
from companion.frontends.kivy.kit.text import Text, draw_text
from companion.frontends.kivy.kit.theme import BUTTON, VELVET, say
from companion.games.thieves.rules.gems import NO_GEMS, Cushion, Gems
from companion.games.thieves.rules.lines import cushions_line
from companion.games.thieves.rules.words import gems_text
from companion.games.thieves.screens import questions
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.heaps import INK, GemCounter, draw_cushion, draw_heap, if_likely
from companion.games.thieves.views.view import Question

_NAMES = {"black": _("{name}’s real gems"), "white": _("{name}’s fakes"), "red": _("Red cushion")}


def _name(cushion: Cushion) -> Words:
    return _NAMES[cushion[1]].format(name=cushion[0])


class _Cushion(Tappable):
    def __init__(self, cushion: Cushion, action: Action) -> None:
        super().__init__(action, f"cushion:{cushion[0] or ''}:{cushion[1]}")
        self.colour, self.text, self.gems = cushion[1], say(_name(cushion)), NO_GEMS

    def show(self, gems: Gems) -> None:
        self.gems, self.detail = gems, say(gems_text(gems))
        self.redraw()

    def draw(self) -> None:
        x, y, width, height = self.box
        name = min(dp(34), height * 0.3)
        draw_text(self.text, (x, y + height - name, width, name), theme.LARGE, face="bold", owner=self)
        draw_cushion(self.colour, place := (x, y, width, height - name))
        if self.gems:
            draw_heap(self.gems, inset(place, dp(20), place[3] * 0.2), INK[self.colour])
        else:
            draw_text(self.detail, inset(place, dp(12), dp(4)), theme.LARGE, INK[self.colour], owner=self)


def panel(play: DraftScreen, question: Question) -> Widget:
    def gems(cushion: Cushion) -> Gems:
        return play.draft.cushions.get(cushion, play.view.cushions[cushion])

    def count(cushion: Cushion) -> None:
        def change(heap: Gems) -> None:
            play.change(cushions=play.draft.cushions | {cushion: heap})
            catch_up(counter)

        counter = GemCounter(play.shell.dialogs, cushion[1], partial(gems, cushion), change, "check")
        done = Button(_("Done"), lambda: None, "ok", kind="main")
        play.shell.dialogs.open(Dialog(_name(cushion), sized(counter, height=250), buttons=[done]))

    def drawn(cushion: Cushion) -> Widget:
        return live(_Cushion(cushion, partial(count, cushion)), lambda it: it.show(gems(cushion)))

    def submit(cushions: dict[Cushion, Gems]) -> None:
        play.submit(cushions_line("check", cushions))

    def confirm() -> None:
        counts = {cushion: gems(cushion) for cushion in question.cushions}
        changed = play.view.cushions | counts if play.draft.cushions else {}
        if_likely(play.shell.dialogs, play.view.setup, changed, partial(submit, counts))

    def photographed(seen: dict[Cushion, Gems]) -> None:
        if counts := {cushion: seen[cushion] for cushion in question.cushions if cushion in seen}:
            submit(counts)

    owners = list(dict.fromkeys(name for name, _colour in question.cushions if name is not None))
    photo = partial(play.photograph, owners[0] if len(owners) == 1 else None, photographed)
    cushions = list(map(drawn, question.cushions))
    columns = min(len(cushions), 3 if portrait() or len(cushions) <= 9 else 6)
    rows = math.ceil(len(cushions) / columns)
    return column(
        centred(grid(cushions, columns), 340 * columns, 200 * rows),
        sized(Text(_("Tap a cushion that is different."), theme.BODY, VELVET.muted), height=28),
        row(
            questions.button(play, question.options[-1], kind="quiet"),
            Button(_("Take a photo"), photo, "photo", icon="camera") if owners else None,
            Button(_("Yes, that is right"), confirm, "checked", kind="main", icon="check"),
            height=BUTTON,
        ),
        gap=6,
    )
