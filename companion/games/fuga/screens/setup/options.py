"""Every option of the rules, with the three that have to be counted on the owner's copy first."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from kivy.uix.widget import Widget

from companion.core.messages import Words, _, ngettext
from companion.frontends.kivy.kit.controls import Button, segments, stepper
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, row, scroll, sized, split
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import BUTTON, NOIR, TARGET
from companion.games.fuga.rules import options as limits
from companion.games.fuga.rules.naming import COLOUR_NAMES
from companion.games.fuga.rules.options import DangerDrop, DoublingBack, Options, PoliceTurns, Wounds, read_options
from companion.games.fuga.rules.pieces import MAX_HITS, Colour
from companion.games.fuga.screens.widgets import heading, small_type

_MOST_ALIKE = limits.MAX_FACES // (MAX_HITS + 1)


def _number(text: Words, control: Widget) -> Widget:
    return row(Text(text, align="left"), sized(control, width=160), height=TARGET)


class OptionsScreen(Screen):
    """With `counting`, it asks only for what has to be counted."""

    palette = NOIR

    def __init__(
        self, options: Options, usual: Options, done: Callable[[Options], object], counting: bool = False
    ) -> None:
        super().__init__()
        self.options, self._usual, self._done, self._counting = options, usual, done, counting
        self._resets = 0  # the controls keep their own figures, so only a reset builds them again

    def title(self) -> Words:
        return _("Count these on your copy") if self._counting else _("Options")

    def actions(self) -> list[Widget]:
        return (
            [] if self._counting else [Button(_("Reset"), self._reset, "reset", kind="quiet", fit=True, height=TARGET)]
        )

    def body(self) -> Widget:
        done = Button(_("Done"), self._finish, "done", kind="main", icon="check")
        if self._counting:
            words = _(
                "The rule book does not give these numbers, so the ones below are guesses. You are asked only once."
            )
            return centred(column(Panel(scroll(Paragraph(words), *self._counted(), gap=6)), done), 760, 640)
        return column(Part(lambda: self._resets, self._pages), sized(centred(done, 420), height=BUTTON))

    def _pages(self, _resets: int) -> Widget:
        return split(*(Panel(scroll(*part, gap=6)) for part in (self._counted(), self._readings())))

    def _counted(self) -> list[Widget]:
        options = self.options
        faces = [
            _number(
                ngettext("Faces with {count} hit", "Faces with {count} hits", hits).format(count=hits),
                stepper(options.die.count(hits), partial(self._set_faces, hits), f"die:{hits}", 0, _MOST_ALIKE),
            )
            for hits in range(MAX_HITS + 1)
        ]
        slots = stepper(options.trail_slots, partial(self._set, "trail_slots"), "trail_slots", 1, limits.MAX_SLOTS)
        danger = stepper(options.danger, partial(self._set, "danger"), "danger", 1, limits.MAX_DANGER)
        return [
            heading(_("The board")),
            _number(_("Card slots in one criminal’s trail"), slots),
            _number(_("Steps from the top of the danger track to its end"), danger),
            heading(_("The die")),
            *faces,
        ]

    def _readings(self) -> list[Widget]:
        reach = []
        for colour, steps in self.options.reach.items():
            control = stepper(steps, partial(self._set_reach, colour), f"reach:{colour}", 1, limits.MAX_REACH)
            reach.append(_number(COLOUR_NAMES[colour], control))
        drops = {
            DangerDrop.EACH_TURN: _("Each turn, if both are hidden"),
            DangerDrop.BOTH_HIDDEN: _("Each round, if both are hidden"),
            DangerDrop.EITHER_HIDDEN: _("Each round, if either is hidden"),
        }
        wounds = {Wounds.EACH: _("3 wounds on one criminal"), Wounds.POOLED: _("3 wounds between them")}
        return [
            heading(_("Most steps on a road")),
            *reach,
            heading(_("Danger drops")),
            self._choice("danger_drop", drops),
            heading(_("The police win with")),
            self._choice("wounds", wounds),
            heading(_("The police act")),
            self._choice(
                "police_turns",
                {PoliceTurns.MIXED: _("In any order"), PoliceTurns.ONE_BY_ONE: _("One pawn after another")},
            ),
            heading(_("Going back to a card of one’s own trail")),
            self._choice(
                "doubling_back",
                {DoublingBack.ALLOWED: _("Is allowed"), DoublingBack.FORBIDDEN: _("Only if there is no other move")},
            ),
            heading(_("Sightings")),
            self._choice("sightings_on_hide", {True: _("When hiding and sneaking"), False: _("Only when sneaking")}),
        ]

    def _choice(self, option: str, texts: Mapping[Any, Words]) -> Widget:
        choice = segments(texts, getattr(self.options, option), partial(self._set, option), option)
        for widget in (choice, *choice.children):
            sized(widget, height=64)
        return small_type(choice)

    def _set(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})

    def _set_faces(self, hits: int, count: int) -> None:
        self._set("die", tuple(sorted([face for face in self.options.die if face != hits] + [hits] * count)))

    def _set_reach(self, colour: Colour, steps: int) -> None:
        self._set("reach", {**self.options.reach, colour: steps})

    def _reset(self) -> None:
        self.options, self._resets = self._usual, self._resets + 1
        self.update()

    def _finish(self) -> None:
        options = read_options(self.options.to_json())
        self.shell.pop()
        self._done(options)
