"""The middle of the play screen: what there is to tap at each stage of a round."""

import math
from functools import partial

from kivy.uix.widget import Widget

from companion.core.fields import Line
from companion.core.messages import Words, _, joined
from companion.frontends.kivy.kit import pieces, theme
from companion.frontends.kivy.kit.controls import Button
from companion.frontends.kivy.kit.drawing import Picture
from companion.frontends.kivy.kit.layout import Panel, centred, column, grid, portrait, row, sized
from companion.frontends.kivy.kit.text import Text
from companion.frontends.kivy.kit.theme import BUTTON, VELVET
from companion.games.thieves import actions
from companion.games.thieves.rules.box import Position
from companion.games.thieves.rules.cards import TAKERS, Role
from companion.games.thieves.rules.gems import NO_GEMS, ONE, Gems
from companion.games.thieves.rules.stages import Depth, Stage
from companion.games.thieves.rules.words import role_rule
from companion.games.thieves.screens.draft import DraftScreen
from companion.games.thieves.screens.evidence import evidence, nothing_fell, options, secret_outcome
from companion.games.thieves.screens.heaps import GemCounter, HeapButton
from companion.games.thieves.screens.role_cards import RoleCard
from companion.games.thieves.screens.roles import ActorCard

_USUAL_FALLS = Gems(1), Gems(2), Gems(3), Gems(4), Gems(0, 1), Gems(1, 1)  # three in four, in random games


def prompt(play: DraftScreen) -> Widget:
    tracked = play.view.depth is Depth.TRACKED
    match play.view.stage:
        case Stage.STOCK | Stage.OPEN:
            return _opening(play) if tracked else _untracked_opening(play)
        case Stage.PLACE:
            return _any_fakes(play) if play.draft.free_fakes else _with_rule(play.view.role, _fakes(play))
        case Stage.CHOOSE:
            return _with_rule(play.view.role, _master_thief(play))
        case Stage.PICK:
            return _picking(play)
    return _lowest(play)


def _with_rule(role: Role | None, panel: Widget) -> Widget:
    if role is None:
        return panel
    rule = Panel(row(sized(RoleCard(role), 54), Text(role_rule(role), align="left"), gap=10), pad=6)
    return column(sized(rule, height=88), panel, gap=4)


def _opening(play: DraftScreen) -> Widget:
    role = play.view.role
    if play.draft.drawer is not None:
        return _fall(play, play.draft.drawer)
    mirrors = _("The two mirrors show the box’s left side and its far side.")
    rule = role_rule(role) if role else joined([_("Whatever falls goes on the red cushion."), mirrors])
    hint = sized(Text(_("Tap the drawer that was opened."), theme.BODY, VELVET.bright, "bold"), share=0.5)
    picture = ActorCard(role, play.traffic) if role else Picture(lambda side: pieces.gem("diamond", min(side, 110)))
    words = column(Text(rule, theme.BODY + 1), hint, gap=0)
    if portrait() or play.view.handling_step:
        return centred(Panel(row(sized(picture, share=0.3 if portrait() else 0.62), words), pad=8), 640, 260)
    return centred(Panel(sized(picture, share=2.1), words, pad=12, gap=6), 420, 480)


def _fall(play: DraftScreen, drawer: Position) -> Widget:
    """The table says what fell. For the app to say it would tell a wrong tap what its drawer holds."""
    line = play.view.choices[0] | drawer.written()
    if play.draft.anything_fell:
        alarms = [player.name for player in play.view.players if not player.alarm]
        return evidence(play, alarms, False, lambda said: play.submit(line | said.written()))
    heaps = [
        HeapButton(
            gems, partial(play.submit, {**line, "fell": gems.written()}), f"fallen:{gems.diamond}:{gems.sapphire}"
        )
        for gems in _USUAL_FALLS
    ]
    other = Button(_("Other gems, or an alarm"), partial(play.change, anything_fell=True), "something-fell")
    return centred(
        column(
            sized(Text(play.drawer_name(drawer), theme.BODY + 1, VELVET.bright, "bold"), height=44),
            sized(nothing_fell(partial(play.submit, {**line, "anything_fell": False})), height=72),
            sized(Text(_("Or what fell?"), theme.BODY + 1), height=40),
            grid(heaps, 3, BUTTON, 6),
            other,
            gap=6,
            tight=True,
        ),
        420,
    )


def _untracked_opening(play: DraftScreen) -> Widget:
    view = play.view
    alarms = [player.name for player in view.players if not player.alarm]
    panel = evidence(play, alarms, view.role in TAKERS, lambda said: play.submit(view.choices[0] | said.written()))
    return _with_rule(view.role if play.draft.anything_fell is None else None, panel)


def _fakes(play: DraftScreen) -> Widget:
    buttons = []
    for line in play.view.choices:
        fakes, alarm = Gems(**line["fakes"]), bool(line.get("alarm"))
        key = f"place:{fakes.diamond}:{fakes.sapphire}" + ":alarm" * alarm
        buttons.append(HeapButton(fakes, partial(play.submit, line), key, alarm))
    columns = min(len(buttons), 2 if len(buttons) <= 4 else 3 if len(buttons) <= 12 else 5)
    heading = sized(Text(_("What went into the drawer?"), theme.LARGE, face="bold"), height=40)
    return centred(
        column(heading, grid(buttons, columns, gap=6)),
        240 * max(2, columns),
        50 + 170 * math.ceil(len(buttons) / columns),
    )


def _any_fakes(play: DraftScreen) -> Widget:
    def record() -> None:
        play.submit({"do": "place", "player": play.view.actor, "fakes": play.draft.found.written(), "anyway": True})

    buttons = row(
        Button(_("Back"), partial(play.change, free_fakes=False, found=NO_GEMS), "again", kind="quiet"),
        Button(_("Record it anyway"), record, "done", kind="main"),
        height=BUTTON,
    )
    heading = sized(Text(_("What went into the drawer?"), theme.LARGE, face="bold"), height=40)
    counter = GemCounter(
        play.shell.dialogs, "white", lambda: play.draft.found, lambda heap: play.change(found=heap), "fakes"
    )
    return centred(column(heading, counter, buttons), 560, 400)


def _master_thief(play: DraftScreen) -> Widget:
    def choice(text: Words, key: str, **seen: object) -> Button:
        return Button(text, partial(play.submit, secret | seen), key)

    take, secret = play.view.choices
    took = Button(_("Took the gems"), partial(play.submit, take), "take", kind="main")
    if play.view.depth is Depth.UNTRACKED:
        return secret_outcome(lambda said: play.submit(secret | said.written()), took)
    return options(
        "",
        took,
        choice(_("Secret compartment: nothing fell"), "secret-nothing", anything_fell=False, short=False),
        choice(_("Secret compartment: a ruby fell"), "secret-fell", fell={"ruby": 1}, short=False),
        choice(_("This drawer has no secret compartment"), "secret-short", short=True),
    )


def _picking(play: DraftScreen) -> Widget:
    gems = [
        HeapButton(ONE[line["gem"]], partial(play.submit, line), f"pick:{line['gem']}") for line in play.view.choices
    ]
    share = partial(play.submit, actions.ShareAll())
    return options(
        "",
        Button(_("Share it all, best gems first"), share, "share", kind="main", size=theme.BODY + 2),
        Text(_("Or tap each gem as it is picked:"), theme.BODY, VELVET.muted),
        row(*gems, gap=6),
    )


def _lowest(play: DraftScreen) -> Widget:
    def answer(line: Line) -> None:
        # The question about the Smugglers may have come after the last card was tapped.
        play.submit(actions.ShowCards(play.draft.cards, line))

    buttons = [
        Button(line["player"], partial(answer, line), f"lowest:{line['player']}", size=theme.LARGE, height=None)
        for line in play.view.choices
    ]
    columns = 1 if len(buttons) <= 3 else 2
    hint = sized(Text(_("Compare the numbers on the cards."), theme.BODY, VELVET.muted), height=48)
    return centred(column(hint, grid(buttons, columns, gap=8)), 520, 56 + 88 * math.ceil(len(buttons) / columns))
