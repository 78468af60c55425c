"""Which parts the play screen shows at this moment, and where they stand."""

import math
from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.core.messages import Words, _, joined
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.layout import Part, centred, column, live, portrait, row, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BUTTON, VELVET
from companion.games.thieves.rules.box import Position
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.stages import Depth, Stage
from companion.games.thieves.rules.words import role_rule
from companion.games.thieves.screens import box_room, cards, check, handling, menus, questions, stages
from companion.games.thieves.screens.box import handling_text
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.evidence import options
from companion.games.thieves.screens.podium import show_podium
from companion.games.thieves.screens.roles import calls
from companion.games.thieves.screens.roster import Roster
from companion.games.thieves.screens.sheet import ScoreSheet
from companion.games.thieves.views.journeys import open_drawer
from companion.games.thieves.views.view import Question, Topic, View

_BESIDE_PLAY = (Topic.DOCK, Topic.CAMERA, Topic.CUSHIONS)
_CARD_STAGES = (Stage.SMUGGLERS, Stage.REVEAL)
_CARD_ROW, _STEP, _UPRIGHT_STEP = 51, 98, 88  # dp, at the least
_MOST_HANDLINGS = 3  # a twist, a flip and a push to the next player
_KINDS = {Stage.PLAY: "call", Stage.COUNT: "count", Stage.OVER: "end", **dict.fromkeys(_CARD_STAGES, "cards")}


def inquiry(view: View) -> Question | None:
    """The referee's question, which takes the whole screen."""
    return view.question if view.question and view.question.topic not in _BESIDE_PLAY else None


def _checking(view: View) -> Question | None:
    return view.question if view.question and view.question.topic is Topic.CUSHIONS else None


def headline(view: View, last_round: bool) -> Words:
    if asked := inquiry(view) or _checking(view):
        return asked.text
    if last_round and view.stage is Stage.PLAY:
        return _("Last round: finish it before you count")
    if view.stage is Stage.SMUGGLERS:
        return _("Choose your cards. Tap any Smugglers first")
    return _("Is the game over?") if view.over else view.headline


def story(view: View) -> Words:
    if asked := inquiry(view):
        return asked.note
    if asked := _checking(view):
        return joined([asked.note, *view.happened])
    if view.stage is Stage.COUNT:
        return view.notice or _("Tap a gem to add one, or 123 for a number, or let the camera count.")
    if view.stage is Stage.PLAY:
        return view.notice or joined(view.sharing)
    smugglers = [slot.name for slot in view.order if slot.role is Role.SMUGGLER]
    if view.depth is Depth.CARDS and view.stage is Stage.REVEAL and smugglers:
        return joined([" › ".join(smugglers), role_rule(Role.SMUGGLER)], ": ")
    return joined([view.notice, *view.happened, *map(handling_text, view.handled[-_MOST_HANDLINGS:])])


def buttons(play: DraftScreen, sheet: ScoreSheet) -> Widget:
    """Those beside the headline."""

    def wanted() -> tuple[Question | None, bool, Words]:
        view = play.view
        go_on = cards.go_on_text(play) if view.stage in _CARD_STAGES and not view.question else ""
        return inquiry(view), view.stage is Stage.COUNT, go_on

    def build(moment: tuple[Question | None, bool, Words]) -> Widget:
        asked, counting, go_on = moment
        if asked:
            shown = [questions.button(play, asked.options[-1], kind="quiet")]
        elif counting:
            shown = [
                Button(_("Photograph the whole table"), partial(sheet.photograph, None), "photo-table", icon="camera")
            ]
        else:
            shown = [Button(_("That’s not what happened"), partial(menus.mend_menu, play), "mend", kind="quiet")]
            shown += [Button(go_on, partial(cards.show, play), "cards-done", kind="main")] if go_on else []
        for button in shown:
            sized(button, width=200, height=60).font_size = theme.SMALL + 1
        return sized(row(*shown), width=(200 + theme.GAP) * len(shown) - theme.GAP)

    return Part(wanted, build)


def middle(play: DraftScreen, sheet: ScoreSheet) -> Widget:
    """Its widgets last while the table's next move is of the same kind."""

    def shape() -> tuple[object, ...]:
        view = play.view
        kind = _KINDS.get(view.stage, "turn")
        asked = _checking(view) or inquiry(view) if view.over else view.question
        return kind, asked, view.depth, len(view.seated), play.turns

    def build(_shape: object) -> Widget:
        view = play.view
        if asked := inquiry(view):
            return _prompt(play, partial(questions.panel, play, asked))
        if asked := _checking(view):
            return check.panel(play, asked)
        if view.stage is Stage.COUNT:
            return sheet.panel()
        if view.over:
            return _with_roster(play, Part(lambda: play.view.question, partial(_ending, play)))
        if view.question and (box := questions.dock_box(play, view.question)):
            return box_room.beside(box, questions.panel(play, view.question), _roster(play))
        if view.question:
            return _with_roster(play, questions.panel(play, view.question))
        if view.stage in _CARD_STAGES:
            return _cards(play)
        return _prompt(play, partial(_calling, play)) if view.stage is Stage.PLAY else _turn(play)

    return Part(shape, build)


def _prompt(play: DraftScreen, build: Callable[[], Widget]) -> Widget:
    """Built again when something else is asked: after a step or an answer, and never for a sensor's news."""

    def asked() -> tuple[object, ...]:
        view, draft = play.view, play.draft
        return (
            view.step,
            view.actor,
            draft.drawer,
            draft.anything_fell,
            draft.fall_entered,
            draft.free_fakes,
            draft.last_round,
        )

    return Part(asked, lambda _asked: build())


def _with_roster(play: DraftScreen, *parts: Widget) -> Widget:
    if play.view.depth in (Depth.CARDS, Depth.SCORE) and not play.view.over:
        return row(*parts)
    if portrait():
        return column(*parts, sized(_roster(play, 3), height=72 * math.ceil((len(play.view.players) + 1) / 3)))
    return row(*parts, _roster(play))


def _roster(play: DraftScreen, columns: int = 1) -> Widget:
    roster = live(Roster(play.view, columns, play.traffic), lambda it: it.show(play.view))
    return roster if columns > 1 else sized(roster, width=box_room.flank_width())


def _turn(play: DraftScreen) -> Widget:
    def tapped(position: Position) -> None:
        if play.view.stage in (Stage.STOCK, Stage.OPEN):
            play.change(drawer=None if position == play.draft.drawer else position)

    def looks() -> dict[str, object]:
        drawer = play.draft.drawer or open_drawer(play.view)
        lit, arrows = ([drawer], ()) if drawer else ([], play.view.handled)
        return {"on_drawer": tapped, "lit": lit, "arrows": arrows, "opened": drawer}

    prompt = _prompt(play, partial(stages.prompt, play))
    if play.view.depth is not Depth.TRACKED:
        return _with_roster(play, prompt)
    return box_room.beside(play.box(looks, play.handle), column(handling.step(play), prompt, gap=6), _roster(play))


def _cards(play: DraftScreen) -> Widget:
    def hands(scored: bool) -> Widget:
        def dealt() -> object:
            return play.view.card_choices, [player.card for player in play.view.players]

        return Part(dealt, lambda _dealt: cards.hands(play, scored))

    if not play.view.can_turn_box:
        return _with_roster(play, hands(scored=False))
    # The last player's twist and flip can still be entered.
    box = play.box(lambda: {"on_drawer": partial(cards.open_drawer, play), "arrows": play.view.handled}, play.handle)
    # The step's place is kept when it goes, or the cards would jump under the next finger.
    if box_room.height_of_rest() >= _CARD_ROW * len(play.view.seated) + _STEP + 6:
        step = sized(column(handling.step(play, 6)), height=_STEP)
        rest = column(step, hands(scored=not portrait()), gap=6)
        return box_room.beside(box, rest, _roster(play) if portrait() else None)
    if portrait():
        return box_room.beside(box, hands(scored=True), centred(handling.step(play, 2)))
    step = sized(centred(handling.step(play, 1)), width=_UPRIGHT_STEP)
    return box_room.beside(box, row(step, hands(scored=True), gap=4))


def _calling(play: DraftScreen) -> Widget:
    if play.draft.last_round:
        other = Button(_("Nobody is out of fakes"), partial(play.change, last_round=False), "play-on", kind="quiet")
        end = partial(play.submit, {"do": "end"})
        go_on = Button(_("The round is finished: count"), end, "count", kind="main", icon="crown")
    else:
        out = partial(play.change, last_round=True)
        other = Button(_("Somebody is out of fakes"), out, "out-of-fakes", icon="crown")
        go_on = Button(_("Next round"), partial(play.submit, {"do": "next"}), "next-round", kind="main", icon="next")
    return column(calls(play.view, play.traffic), row(other, go_on, height=BUTTON), gap=6)


def _ending(play: DraftScreen, doubt: Question | None) -> Widget:
    podium = Button(
        _("Yes, show the podium"), partial(show_podium, play), "podium", kind="main", icon="crown", size=theme.LARGE
    )
    if doubt is None:
        return options(_("Check that the cushions match the table."), podium)
    differences = sized(Text(doubt.note, theme.BODY, VELVET.warning), share=2)
    return options("", differences, questions.button(play, doubt.options[0], icon="camera"), podium)
