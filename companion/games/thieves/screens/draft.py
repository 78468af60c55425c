"""What the players have tapped towards the next move, and what the play screen's parts use to make it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import Words, _, joined
from companion.frontends.kivy.kit.layout import detach, live
from companion.frontends.kivy.kit.screen import GameScreen
from companion.games.thieves.rules.box import Position
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import NO_GEMS, Cushion, Gems
from companion.games.thieves.screens.box import LEVEL_NAMES, VIEW_SETTING, BoxDrawing, handling_text, side_name, sitting
from companion.games.thieves.screens.traffic import Traffic
from companion.games.thieves.views.view import View


@dataclass(frozen=True)
class Draft:
    """None of it counts until the move is made."""

    drawer: Position | None = None
    anything_fell: bool | None = None
    fell: Gems = NO_GEMS
    alarm: str | None = None
    found: Gems = NO_GEMS
    fall_entered: bool = False
    free_fakes: bool = False  # the fakes put in were not among those allowed
    handling: tuple[Line, ...] = ()
    last_round: bool = False  # somebody is out of fakes, in a game that does not keep the cushions
    cushions: dict[Cushion, Gems] = field(default_factory=dict)  # those in doubt that were found to differ
    cards: dict[str, Role] = field(default_factory=dict)


class DraftScreen(GameScreen[View]):
    draft = Draft()

    def change(self, **answers: Any) -> None:
        self.draft = replace(self.draft, **answers)
        self.update()

    def _swiped(self, act: Callable[[Line], object], line: Line | None) -> None:
        if line is None:
            self.shell.toast(_("That swipe was not clear. Go along a level to twist, or across the lid to flip."))
        else:
            act(line)

    def handle(self, line: Line) -> None:
        try:
            self.submit(line)
        except Illegal as refusal:
            if line["do"] == "turn_box" or not self.view.can_turn_box:
                raise
            anyway = partial(self.submit, {**line, "out_of_turn": True})
            self.shell.dialogs.confirm(handling_text(line), refusal.reason, _("Record it anyway"), anyway)

    @property
    def turns(self) -> int:
        return self.shell.settings.get(VIEW_SETTING, 0) % 4

    def turn_view(self) -> None:
        self.shell.settings.remember(VIEW_SETTING, (self.turns + 1) % 4)
        self.update()

    @cached_property
    def traffic(self) -> Traffic:
        return Traffic(self, self.drawing)

    @cached_property
    def drawing(self) -> BoxDrawing:
        """There is only one, so that it goes on moving while the parts round it change."""
        return BoxDrawing()

    def box(self, options: Callable[[], dict[str, Any]], handle: Callable[[Line], object] | None = None) -> BoxDrawing:
        """The drawing, following its `options`."""

        def follow(box: BoxDrawing) -> None:
            plain = {"on_drawer": None, "lit": (), "arrows": (), "opened": None, "names": sitting(self.view)}
            for name, value in (plain | options()).items():
                setattr(box, name, value)
            box.redraw()

        box = self.drawing
        detach(box)
        box.turns, box.on_handle = self.turns, handle and partial(self._swiped, handle)
        box.size_hint, box.size_hint_max, box.pos_hint = (1, 1), (None, None), {}
        return live(box, follow)

    def drawer_name(self, drawer: Position) -> Words:
        return joined([LEVEL_NAMES[drawer.level], side_name(drawer.side, sitting(self.view), self.turns)], " · ")

    def photograph(self, first: str | None, done: Callable[[dict[Cushion, Gems]], object]) -> None:
        """Counts cushions from a photo: those of the player `first`, or everybody's."""
        from companion.games.thieves.screens.camera.scoring import count_cushions  # it loads OpenCV

        def counted(seen: dict[str, dict[str, dict[str, int]]]) -> None:
            done({(name, colour): Gems(**gems) for name, cushions in seen.items() for colour, gems in cushions.items()})

        names = [player.name for player in self.view.seated]
        count_cushions(self.shell, names, first, self.view.setup.fakes._asdict(), counted)
