"""Which seat has the tablet, and what covers the game meanwhile: the curtain, cards for the table and questions."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.graphics import Color, Line
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _, joined
from companion.frontends.kivy.kit import motion
from companion.frontends.kivy.kit.controls import Action, Button, Tappable, attempt
from companion.frontends.kivy.kit.dialogs import Dialog
from companion.frontends.kivy.kit.drawing import Drawing, Drawn, draw_icon
from companion.frontends.kivy.kit.layout import Panel, Part, centred, column, row, short, sized, space, split
from companion.frontends.kivy.kit.screen import GameScreen
from companion.frontends.kivy.kit.text import Paragraph, Text, draw_text
from companion.frontends.kivy.kit.theme import BODY, BUTTON, LARGE, NOIR, TITLE, WHITE
from companion.games.fuga.rules import pieces
from companion.games.fuga.rules.pieces import Event, Pawn, Side
from companion.games.fuga.rules.sentences import LOUD, LogEntry, entries, news
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.screens import effects, graphics
from companion.games.fuga.screens.mapview import Cutouts
from companion.games.fuga.screens.widgets import ComicPage, pin_pad
from companion.games.fuga.seats import Command, FugaView, LiftCurtain, Pin, Undone
from companion.match.seats import Question, Update

IDLE_SECONDS = 90
FOR_THE_CARD = ("sighting", "answer", "trace", "found", "fight")


class CurtainStage(Enum):
    PUBLIC = auto()
    CURTAIN = auto()
    PIN = auto()
    SECRET = auto()
    CARD = auto()
    HAND_BACK = auto()


class Curtain:
    """Passes the tablet between the seats. It is at the criminals' only while `stage` is SECRET."""

    def __init__(self, screen: GameScreen[FugaView]) -> None:
        self._screen = screen
        self.in_use = not screen.view.public.setup.computer  # against the computer there is nobody to hide from
        self.stage = CurtainStage.SECRET if screen.view.secrets else CurtainStage.PUBLIC
        self.answers: Sequence[Event] = ()
        self._for_phones = False  # it is being lifted for the criminals' code
        self._idle = Clock.create_trigger(lambda _elapsed: self.go(CurtainStage.CURTAIN))

    def go(self, stage: CurtainStage) -> None:
        screen = self._screen
        if self.stage is CurtainStage.SECRET and stage is not CurtainStage.SECRET:
            # Whatever still moves, or was opened over the criminals' view, may speak of it.
            motion.finish()
            screen.shell.dialogs.close_all()
            screen.shell.clear_toast()
        self.stage = stage
        self._for_phones &= stage is not CurtainStage.PUBLIC
        self.touched()
        screen.sit(Side.CRIMINALS if stage is CurtainStage.SECRET else Side.POLICE)
        if stage is CurtainStage.PUBLIC and not screen.seen.consent:
            screen.submit(Command.DROP_CURTAIN, Side.CRIMINALS)

    def shut(self) -> None:
        if self.in_use and self.stage is not CurtainStage.PUBLIC:
            self.go(CurtainStage.PUBLIC)

    def touched(self) -> None:
        """Starts the wait for idleness afresh. Behind a real screen, the view is safe however long the police think."""
        self._idle.cancel()
        if self.stage is CurtainStage.SECRET and self.in_use and not self._screen.view.seating.behind_screen:
            self._idle.timeout = IDLE_SECONDS
            self._idle()

    def changed(self, update: Update[FugaView]) -> None:
        """Hands over at the end of a phase, and takes answers and questions away from the criminals' view."""
        before, view = update.before.game.public, update.after.game.public
        events = [event for event in update.events if isinstance(event, Event)]
        secret = self.stage is CurtainStage.SECRET
        if not self.in_use:
            return
        card_undone = self.stage is CurtainStage.CARD and any(isinstance(event, Undone) for event in update.events)
        if card_undone or (self.stage is CurtainStage.HAND_BACK and view.side is not Side.POLICE):
            self.shut()  # what it says is no longer so
        if view.over:
            self.shut()
        elif update.after.consent:
            if secret or self.stage is CurtainStage.PIN:
                self.go(CurtainStage.CURTAIN)
        elif secret and update.after.game.seating.behind_screen:
            if any(entry.kind in FOR_THE_CARD for event in events for entry in entries(event)):
                self.answers = events
                self.go(CurtainStage.CARD)
        elif view.side is Side.POLICE and before.side is not Side.POLICE:
            self.go(CurtainStage.HAND_BACK if secret and view.round == before.round else CurtainStage.PUBLIC)
        elif (
            self.stage is CurtainStage.PUBLIC
            and view.round > before.round
            and not self._screen.phones.seated(Side.CRIMINALS)
            and all(each.do in (pieces.Action.PASS, pieces.Action.END_PHASE) for each in events)
        ):
            # After a last answer or move, the police are left to look at it and hand over when they like.
            self.go(CurtainStage.CURTAIN)

    def lift(self, pin: str = "") -> None:
        if self._screen.view.pin is Pin.ASKED and not pin:
            self.go(CurtainStage.PIN)
        else:
            self._screen.submit(LiftCurtain(pin), Side.CRIMINALS)
            self.go(CurtainStage.SECRET)
            if self._for_phones:
                self._for_phones = False
                self.show_phones()

    def cover(self, cutouts: Cutouts) -> Widget:
        game = self._screen.view
        if self._screen.seen.consent or game.public.over:
            return ComicPage()  # both sides read the question, or the ending lies over it
        if self.stage is CurtainStage.CURTAIN:
            notice = _("The PIN has been lifted.") if game.pin is Pin.LIFTED else ""
            return drawn_curtain(game.public, self.lift, self.shut, notice)
        if self.stage is CurtainStage.PIN:
            back = Button(_("Back to the public view"), self.shut, "public")
            buttons = centred(row(back, Button(_("We forgot the PIN"), self._forgot_pin, "forgot")), 760)
            title = _title(_("The criminals’ PIN"), 44)
            return ComicPage(title, pin_pad(self.lift), space(), sized(buttons, height=BUTTON))
        if self.stage is CurtainStage.HAND_BACK:
            return hand_back(game, cutouts, self.shut)
        return answer_card(self.answers, game, cutouts, self.lift, self.shut)

    def _forgot_pin(self) -> None:
        if not self._screen.phones.seated(Side.CRIMINALS):
            raise Refusal(
                _(
                    "Only a phone at the criminals’ seat can lift the PIN, or the police could too. "
                    "Without either, concede in the menu, or delete the game in the history."
                )
            )
        self._screen.submit(Command.LIFT_PIN)

    def show_phones(self) -> None:
        """The criminals' code opens their view, so it shows only where that does."""

        def uncover() -> None:
            self._for_phones = True
            self.go(CurtainStage.CURTAIN)

        def done() -> None:
            if phones.seated(Side.CRIMINALS):
                self.shut()

        phones = self._screen.phones
        phones.open({} if self.stage is CurtainStage.SECRET else {Side.CRIMINALS: uncover}, done)


HOLD_SECONDS = 0.7


class HoldButton(Tappable):
    """The red moon. It acts only after being held, so that no stray tap can open the criminals' view."""

    def __init__(self, action: Action, side: float) -> None:
        super().__init__(action, "hold")
        self.text, self._held = _("Press and hold"), 0.0
        self._touch: Any = None
        sized(self, side, side)

    def on_touch_down(self, touch: Any) -> bool:
        if self.pressed or not super().on_touch_down(touch):
            return False
        self._touch, self._held = touch, 0.0
        Clock.schedule_interval(self._tick, 0)
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        self._let_go()
        return True

    def _let_go(self) -> None:
        Clock.unschedule(self._tick)
        self.pressed, self._held = False, 0.0
        self.redraw()

    def _tick(self, elapsed: float) -> None:
        self._held += min(elapsed, 0.2)  # a stalled frame is not a long press
        self.redraw()
        if self.get_root_window() is None or not self.collide_point(*self._touch.pos):
            self._let_go()
        elif self._held >= HOLD_SECONDS and self.action is not None:
            self._let_go()
            attempt(self, self.action)

    def draw(self) -> None:
        side, (x, y) = min(self.size), self.center
        graphics.stamps([(x, y)], "glow", side * 0.74, NOIR.accent)
        graphics.draw_disc((x, y), side, NOIR.accent, NOIR.text, dp(3))
        if self._held:
            Color(*WHITE)
            Line(circle=(x, y, side * 0.45, 0, 360 * self._held / HOLD_SECONDS), width=dp(4))
        draw_icon("eye", x, y + side * 0.17, side * 0.3, WHITE)
        words = x - side * 0.35, y - side * 0.31, side * 0.7, side * 0.33
        draw_text(self.text, words, 30, WHITE, "display", owner=self)


def _portrait(pawn: Pawn, facing: int = 1) -> Widget:
    def paint(it: Drawn) -> None:
        side = min(it.width, it.height * 0.85)
        graphics.draw_bust(pawn, (it.center_x, it.center_y - side / 2), side, facing)

    return Drawing(paint)


def _title(text: Words, size: int = 60) -> Widget:
    return sized(Text(text, size, NOIR.text, "display"), height=size + (4 if short() else 24))


def drawn_curtain(view: PoliceView, lift: Action, back: Action | None = None, notice: Words = "") -> Widget:
    names = view.setup.names_of(Side.CRIMINALS)
    words = _("Pass the tablet to {names}. Police, look away.") if names else _("Police, look away.")
    latest = joined(entry.text for entry in news(view)[:1] if entry.kind == "danger")
    moon = 200 if short() else 250
    pair = row(_portrait(Pawn.DIABOLIK), HoldButton(lift, moon), _portrait(Pawn.EVA, -1), gap=50)
    return ComicPage(
        _title(_("For the criminals’ eyes only")),
        back and sized(Text(words.format(names=names), LARGE + 2), height=60),
        sized(Text(notice or latest, BODY + 2, NOIR.bright, "bold"), height=30),
        space(0.4),
        sized(centred(pair, 860), height=moon),
        space(),
        back and sized(centred(Button(_("Back to the public view"), back, "public", icon="back"), 380), height=BUTTON),
    )


def _page(highlights: Sequence[effects.Highlight], told: Sequence[LogEntry], cutouts: Cutouts) -> Widget:
    """Captions, beside or under the last two panels. They wait for a die that is rolling."""
    plates = []
    for entry in told:
        loud = entry.kind in LOUD
        ink, fill = (WHITE, graphics.INK) if loud else (graphics.INK, NOIR.text)
        pictures = cutouts.widgets(entry.places[:4], min(150, Window.height / dp(1) / (2 + 1.6 * len(told))))
        words = row(Text(entry.text, 64 if loud else 48, ink, "display"), *pictures)
        plates.append(Panel(words, pad=6, fill=fill, edge=NOIR.text, size_hint_max_y=dp(170 if loud else 120)))
    captions = column(space(0.01), *plates, space(0.01), gap=6)
    if not highlights:
        return captions
    panels = [effects.ComicPanel(highlight, 0.3 * index) for index, highlight in enumerate(highlights[-2:])]
    if suspense := highlights[-1].suspense:
        motion.play(captions, 0.2, partial(setattr, captions, "opacity"), delay=suspense)
    return split(column(*panels, gap=0), captions)


def hand_back(game: FugaView, cutouts: Cutouts, take_over: Action) -> Widget:
    """What the criminals' phase gave away, for the police to read as they take the tablet."""
    view = game.public
    names, events = view.setup.names_of(Side.POLICE), view.recent[::-1]
    latest = [entry for event in events for entry in entries(event) if entry.round == view.round]
    told = [entry for entry in latest if entry.kind in ("move", "secret", "sighting")][-4:]
    told += [entry for entry in latest if entry.kind == "danger"][-1:]
    title = _("Pass the tablet to {names}").format(names=names) if names else _("Pass the tablet to the police")
    go_on = Button(_("Show the public map"), take_over, "public", kind="main", icon="map")
    highlights = effects.highlights((event for event in events if event.round == view.round), game)
    page = _page(highlights, told, cutouts)
    return ComicPage(_title(title, 48), page, sized(centred(go_on, 320), height=BUTTON), alarm=bool(highlights))


def answer_card(events: Sequence[Event], game: FugaView, cutouts: Cutouts, lift: Action, public: Action) -> Widget:
    """Answers in large type, with nothing else on the screen."""
    told = [entry for event in events for entry in entries(event) if entry.kind in (*FOR_THE_CARD, "danger")]
    return ComicPage(
        sized(Text(_("Safe to show the table"), LARGE, NOIR.text, "bold"), height=28),
        _page(effects.highlights(events, game), told, cutouts),
        row(
            centred(Button(_("Show the public map"), public, "public", icon="map"), 320),
            Text(_("Back behind the screen?"), face="bold", align="right"),
            HoldButton(lift, 116 if short() else 150),
            height=116 if short() else 150,
            gap=30,
        ),
        alarm=any(entry.kind in LOUD for entry in told),
    )


class QuestionPanel(Dialog):
    """A question as a comic's panel, with what it is about on a caption. If it is `alone`, nothing needs dimming."""

    def __init__(self, title: Words, question: Callable[[], Question | None], buttons: Widget, alone: bool) -> None:
        self._alone = alone
        text = Part(lambda: asked.text if (asked := question()) else (), self._captions)
        super().__init__(title, text, footer=buttons, width=860, firm=True)
        self._heading.font_size, self._heading.colour = TITLE + 8, NOIR.text
        self._card.fill, self._card.edge = graphics.INK, NOIR.text

    def _captions(self, text: Sequence[Words]) -> Widget | None:
        if not text:
            return None
        caption = Panel(Paragraph(text[0], LARGE, graphics.INK, "bold", "center"), tight=True, fill=NOIR.text)
        others = column(*(Text(each, LARGE) for each in text[1:]))
        sides = row(_portrait(Pawn.DIABOLIK), sized(others, share=3), _portrait(Pawn.GINKO, -1), height=120)
        return column(caption, sides if self._alone else None, tight=True)

    def draw(self) -> None:
        if not self._alone:
            super().draw()
