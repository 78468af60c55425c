"""What stands beside the board: danger, wounds, the news and the shadow track, and the dialogs of the log and rules."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from kivy.core.window import Window
from kivy.effects.scroll import ScrollEffect
from kivy.graphics import PopMatrix, PushMatrix, Rotate, Scale, Translate
from kivy.metrics import dp
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from companion.core.messages import _, joined
from companion.frontends.kivy.kit import drawing, motion
from companion.frontends.kivy.kit.controls import Action, Button, Tappable
from companion.frontends.kivy.kit.dialogs import Dialog, ok_button
from companion.frontends.kivy.kit.drawing import Box, Drawing, Drawn, Picture, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.layout import column, row, short, sized
from companion.frontends.kivy.kit.motion import phase
from companion.frontends.kivy.kit.text import Face, Paragraph, Text, draw_text, text_height
from companion.frontends.kivy.kit.theme import BODY, NOIR, SMALL, WHITE, faded, say
from companion.frontends.kivy.reference import ReferenceScreen
from companion.frontends.kivy.shell import Shell
from companion.games.fuga import GAME, reference
from companion.games.fuga.overlay import LEGEND, Sign
from companion.games.fuga.rules import sentences
from companion.games.fuga.rules.naming import pawn_name
from companion.games.fuga.rules.pieces import CRIMINALS, SECRET_ACTIONS, WOUNDS_TO_WIN, Card, Pawn
from companion.games.fuga.rules.sentences import LOUD, LogEntry, news
from companion.games.fuga.rules.view import PoliceView
from companion.games.fuga.screens import effects, graphics
from companion.games.fuga.screens.effects import TrailUpdate, found_in
from companion.games.fuga.screens.graphics import INK, PAPER, RED
from companion.games.fuga.screens.mapview import CUTOUT_SHAPE, Cutouts
from companion.games.fuga.screens.widgets import RoadKey, heading
from companion.games.fuga.seats import FugaView

_MOST_CELLS = 24
_MOST_CAPTIONS = 4
_CUTOUT = 56  # dp high, beside a caption


class Danger(Drawn):
    """The danger track and the wounds. The marker walks from the right to the white cell."""

    def __init__(self, view: PoliceView) -> None:
        super().__init__()
        self.palette = NOIR  # it is made before its screen shows
        self._marker = motion.Eased(self, view.danger)
        self._wounds = {pawn: motion.Eased(self, view.wounds[pawn]) for pawn in CRIMINALS}
        self.set(view)

    def set(self, view: PoliceView, suspense: float = 0) -> None:
        """A new wound shows after the `suspense`, when the die has stopped."""
        self.view, self.text = view, _("Danger {level}").format(level=view.danger)
        hurt = partial(_("{pawn}: {wounds} of {most} wounds").format, most=WOUNDS_TO_WIN)
        self.detail = joined((hurt(pawn=pawn_name(pawn), wounds=view.wounds[pawn]) for pawn in CRIMINALS), "\n")
        self._marker.to(view.danger, 0.7, delay=0.3)
        for pawn, wounds in self._wounds.items():
            wounds.to(view.wounds[pawn], 0.5, delay=suspense, ease=motion.linear)
        self.redraw()

    def draw(self) -> None:
        x, y, width, _height = self.box
        level = _("Danger {level}").format(level=round(self._marker.value))
        draw_text(level, (x, y + dp(38), width * 0.32, dp(30)), 26, PAPER, "display", "left", self)
        self._draw_track(x + width * 0.33, y + dp(45), width * 0.67 - dp(8))
        for index, pawn in enumerate(CRIMINALS):
            left = x + index * width / 2
            graphics.draw_pawn(pawn, (left + dp(18), y + dp(18)), dp(36), pawn in self.view.hidden)
            drops = max(WOUNDS_TO_WIN, self.view.wounds[pawn] * self.view.options.free)
            for wound in range(drops):
                across, up = left + dp(54 + min(25, 100 / drops) * wound), y + dp(17)
                draw_icon("drop", across, up, dp(26), self.palette.edge)
                draw_icon("drop", across, up, dp(22), INK)
                if fallen := motion.phase(self._wounds[pawn].value, wound, wound + 1):
                    up += dp(26) * (1 - motion.bouncing(fallen))
                    for side, ink in ((26, PAPER), (22, RED)):
                        draw_icon("drop", across, up, dp(side), faded(ink, min(1, 4 * fallen)))

    def _draw_track(self, x: float, y: float, width: float) -> None:
        level = self._marker.value
        most = max(self.view.options.danger, math.ceil(level))
        cells = min(_MOST_CELLS, most)
        at, step = level * cells / most, width / (cells + 1)
        boxes = [(x + step * cell, y, step - dp(2), dp(14)) for cell in range(cells + 1)]
        graphics.plates(boxes[:1], PAPER)
        graphics.plates(boxes[1 : round(at) + 1], RED)
        graphics.plates(boxes[round(at) + 1 :], self.palette.raised)
        across, up = x + step * (at + 0.5) - dp(1), y + dp(7) + dp(36) * (level % 1) * (1 - level % 1)
        for side, ink in ((32, INK), (26, PAPER), (13, RED)):
            draw_icon("marker", across, up, dp(side), ink)


class News(Tappable):
    """A comic's captions, newest on top, under this round's last panel if there is room. A tap opens the log."""

    def __init__(self, action: Action, cutouts: Cutouts) -> None:
        super().__init__(action, "log", size_hint_min_y=dp(48))
        self._cutouts, self.flying = cutouts, False
        self._told = motion.Eased(self, 1)

    def set(self, view: FugaView) -> None:
        start = LogEntry(1, "note", _("The chase is on. Tap here for the log."))
        self.entries = news(view.public)[:_MOST_CAPTIONS] or [start]
        self.text = "\n".join(say(entry.text) for entry in self.entries)
        shown = any(entry.kind in LOUD for entry in self.entries[:2])
        self._highlight = next(iter(effects.highlights(view.public.recent, view)), None) if shown else None
        self.redraw()

    def announce(self, highlight: effects.Highlight, where: Callable[[], Box]) -> None:
        """Shows the comic panel large at `where`, and then lets it settle here."""
        motion.finish(self)
        self.flying = True
        effects.flash(self, highlight, where, self._picture_box, partial(self.restyle, flying=False))
        if highlight.rolled:
            self._told.run(0.01, delay=highlight.suspense)

    def _picture_box(self) -> Box | None:
        high = self.width / effects.PANEL_SHAPE
        return (self.x, self.top - high, self.width, high) if self._highlight and self.height > high + dp(90) else None

    def draw(self) -> None:
        x, floor, width, height = self.box
        top, wide = floor + height, dp(_CUTOUT * CUTOUT_SHAPE + 2)
        if self._highlight and (picture := self._picture_box()):
            top = picture[1] - dp(4)
            if self.flying:
                draw_plate(picture, NOIR.panel, NOIR.edge)
            else:
                effects.draw_panel(self._highlight, picture)
        for index, entry in enumerate(self.entries[self._told.value < 1 :]):
            size = (SMALL if short() else SMALL + 1) + 2 * (index == 0)
            loud = entry.kind in LOUD
            face: Face = "bold" if loud or index == 0 else "plain"
            pictured = entry.places[:2] if self._cutouts else ()
            room = width - wide * len(pictured)
            high = max(text_height(entry.text, room - dp(18), size, face) + dp(10), dp(_CUTOUT + 4) * bool(pictured))
            if high > top - floor and index:
                return
            high = min(high, top - floor)
            box = (x, top - high, width, high)
            fill, ink = (NOIR.accent, WHITE) if loud else (PAPER, INK) if index == 0 else (NOIR.panel, NOIR.text)
            draw_plate(box, fill, fill if loud or index == 0 else NOIR.raised)
            draw_text(entry.text, inset((x, box[1], room, high), dp(9), dp(3)), size, ink, face, "left")
            for number, place in enumerate(pictured):
                self._cutouts.draw(place, (x + room + number * wide, box[1] + dp(2), wide - dp(2), high - dp(4)))
            top -= high + dp(4)


_NARROWEST, _GAP = 64, 4  # dp of a card, and between two
_SECONDS = 1.0


@dataclass
class SlotChange:
    """What happens in one slot."""

    dealt: bool = False
    shift: int = 0  # how many slots further on its card lay
    was: Card | None = None  # its card, before it was turned
    stepping: tuple[Pawn, ...] = ()  # onto its card
    leaving: Card | None = None
    shown_as: str | None = None  # the place that the leaving card is turned to first


def changes(owner: Pawn, cards: Sequence[Card], update: TrailUpdate) -> list[SlotChange]:
    """How each slot of a trail changes. Where hidden cards leave it open which one left, it is the oldest."""
    before = update.before[owner]
    movers = {event.pawn for event in update.events if event.do in SECRET_ACTIONS}
    laid = max(len(cards) - len(before), bool(cards) and owner in movers and owner in cards[-1].pawns)
    slots = [SlotChange() for _slot in range(max(len(before), len(cards)))]
    unmatched = dict(enumerate(before))
    limit = len(before)
    for index, card in reversed(list(enumerate(cards))):
        slots[index].stepping = tuple(pawn for pawn in card.pawns if pawn in movers)
        alike = [old for old in range(limit) if before[old].place in (None, card.place)]
        if index >= len(cards) - laid or not alike:
            slots[index].dealt = True
            continue
        limit = alike[-1]
        old = unmatched.pop(limit)
        slots[index].shift, slots[index].was = limit - index, old if card.face_up and not old.face_up else None
    for index, card in unmatched.items():
        found = (event.place for event in update.events if {*found_in(event)} & {*card.pawns})
        slots[index].leaving, slots[index].shown_as = card, None if card.face_up else next(found, None)
    return slots


class TrailCard(Tappable):
    """One slot of a trail, with its card if it has one."""

    def __init__(
        self, card: Card | None, change: SlotChange, action: Action | None, key: str, cutouts: Cutouts
    ) -> None:
        super().__init__(action, key)
        self.card, self.change, self._cutouts = card, change, cutouts
        self.text = card.place or "" if card else ""
        self._clock = motion.Eased(self, 1)
        if change != SlotChange():
            self._clock.run(_SECONDS)

    def draw(self) -> None:
        card, change, share = self.card, self.change, self._clock.value
        draw_plate(self.box, faded(INK, 0.5), faded(NOIR.edge, 0.4))
        if change.leaving and share < 1:
            gone = phase(share, 0.7, 1) if card is None else phase(share, 0, 0.3)
            shown = Card(change.shown_as, True, ()) if change.shown_as else None
            if gone < 1:
                face, back = (shown, change.leaving) if shown else (change.leaving, None)
                self._draw_posed(face, back, 0, -0.5 * gone, 25 * gone, 1 - gone**2)
        if card is None:
            return
        if change.dealt:
            far = 1 - motion.slowing(phase(share, 0.15, 0.6))
            if far < 1:
                self._draw_posed(card, None, -0.4 * far, 2.4 * far, 50 * far, (1 + 0.4 * far) * min(1, 6 * (1 - far)))
        else:
            self._draw_posed(card, change.was, change.shift * (1 - motion.smooth(phase(share, 0.05, 0.4))), 0, 0, 1)

    def _draw_posed(self, card: Card, was: Card | None, across: float, up: float, degrees: float, scale: float) -> None:
        """Draws the card so many slots from its own. If it `was` another way up, it turns over."""
        turn = math.pi * motion.smooth(phase(self._clock.value, 0, 0.45)) if was else math.pi
        PushMatrix()
        Translate(across * (self.width + dp(_GAP)), (up + 0.2 * math.sin(turn)) * self.height)
        Rotate(angle=degrees, origin=self.center)
        Scale(scale * abs(math.cos(turn)), scale * (1 + 0.2 * math.sin(turn)), 1, origin=self.center)
        self._draw_card(was if was and turn < math.pi / 2 else card)
        PopMatrix()

    def _draw_card(self, card: Card) -> None:
        x, y, width, height = self.box
        draw_plate(self.box, PAPER if card.face_up else INK, NOIR.accent if card.face_up else PAPER, line=2)
        pictured = card.place and self._cutouts
        foot = min(dp(36), height * 0.55) if card.place and card.pawns else 0
        if not card.place:
            drawing.draw_picture("pieces/card-back", inset(self.box, dp(4)), NOIR.accent)
            if card.pawns:
                graphics.stamps([self.center], "disc", min(width, height) / 2 - dp(3), NOIR.accent)
        elif pictured:
            self._cutouts.draw(card.place, inset(self.box, dp(3)))
        else:
            words = inset((x, y + foot, width, height - foot), dp(4), dp(2))
            draw_text(card.place, words, BODY + 2, INK if card.face_up else PAPER, "display")
        size = foot or min(dp(58), height - dp(10))
        for index, pawn in enumerate(card.pawns):
            point = self.center_x + (index - (len(card.pawns) - 1) / 2) * size * 0.6, y + size / 2 + dp(3)
            point = point if card.place else (point[0], self.center_y)
            if pictured:  # in a corner, clear of the printed name
                point = x + size * (0.5 + 0.7 * index), self.top - size / 2
            landed = phase(self._clock.value, 0.55, 1) if pawn in self.change.stepping else 1
            above = point[0], point[1] + dp(30) * (1 - motion.bouncing(landed))
            graphics.draw_moving_pawn(pawn, above, size, 1, phase(landed, 0, 0.3))


def shadow_track(
    view: FugaView, actions: Mapping[str, Action], room: float, cutouts: Cutouts, update: TrailUpdate | None
) -> Widget:
    """Both trails, in `room` pixels. `actions` are by the keys of the cards that can be tapped."""
    fitting = max(1, int((room / 2 - dp(8)) // dp(_NARROWEST + _GAP)))

    def trail(pawn: Pawn) -> Widget:
        cards, shown = (view.secrets or view.public).trails[pawn], []
        moves = dict(enumerate(changes(pawn, cards, update))) if update else {}
        for index in range(max(len(cards), min(view.public.options.trail_slots, fitting))):
            card, key = cards[index] if index < len(cards) else None, f"card:{pawn}:{index}"
            shown.append(TrailCard(card, moves.get(index, SlotChange()), actions.get(key), key, cutouts))
        strip = row(*shown, gap=_GAP)
        if len(shown) > fitting:
            sized(strip, width=len(shown) * (_NARROWEST + _GAP))
            strip, whole = ScrollView(do_scroll_y=False, scroll_x=1, effect_cls=ScrollEffect), strip
            strip.add_widget(whole)
        title = Text(_("{pawn}’s trail").format(pawn=pawn_name(pawn)), BODY, NOIR.muted, "display", "left")
        return column(sized(title, height=20), strip, gap=2)

    return row(*map(trail, CRIMINALS), height=78 if short() else 100 if Window.height < dp(1000) else 112, gap=16)


ROUNDS_A_PAGE = 3


def show_log(shell: Shell, view: PoliceView, cutouts: Cutouts, last_round: int | None = None) -> None:
    """Opens the log, newest first, a few rounds at a time."""
    newest = last_round or view.round
    oldest = max(1, newest - ROUNDS_A_PAGE + 1)
    entries = [entry for entry in sentences.log(view) if entry.kind != "round"]
    page: list[Widget] = []
    for number in range(newest, oldest - 1, -1):
        page.append(heading(_("Round {round}").format(round=number)))
        for entry in reversed([entry for entry in entries if entry.round == number]):
            ink = NOIR.bright if entry.kind in sentences.LOUD else NOIR.muted if entry.kind == "move" else NOIR.text
            pictures = cutouts.widgets(entry.places[:4], 56)
            words = row(Text(entry.text, colour=ink, align="left"), *pictures, height=56) if pictures else None
            page.append(words or Paragraph(entry.text, colour=ink))
    back = partial(show_log, shell, view, cutouts, oldest - 1) if oldest > 1 else None
    earlier = Button(_("Earlier rounds"), back, "earlier")
    shell.dialogs.open(Dialog(_("The public log"), *page, buttons=[earlier, ok_button(_("Close"))], width=760))


def _sign(kind: str) -> Widget:
    return sized(Drawing(lambda it: graphics.draw_sign(Sign(kind), it.center, min(it.size) * 0.85)), width=30)


def show_rules(shell: Shell, view: PoliceView, wanted: Sequence[int]) -> None:
    sections = reference.sections()
    page: list[Widget] = []
    for title, paragraphs in (sections[index] for index in wanted):
        page += [heading(title), *(Paragraph(text) for text in paragraphs)]
    page.append(heading(_("On this board")))
    cast = [
        column(Picture(partial(graphics.token, pawn)), sized(Text(pawn_name(pawn), SMALL), height=20), gap=0)
        for pawn in view.pawns
    ]
    page.append(row(*cast, height=76, gap=2))
    if view.city:
        page.append(RoadKey(view.options.reach))
    page += [row(_sign(kind), Text(LEGEND[kind], align="left"), height=30) for kind in LEGEND]
    everything = Button(_("All the rules"), lambda: shell.push(ReferenceScreen(GAME)), "all-rules", icon="book")
    buttons = [everything, ok_button(_("Close"))]
    shell.dialogs.open(Dialog(_("The rules that apply now"), *page, buttons=buttons, width=760))
