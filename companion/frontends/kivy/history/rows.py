"""One game in the list."""

from collections.abc import Callable, Sequence
from datetime import datetime

from kivy.metrics import dp

from companion.core.game import GAMES
from companion.core.messages import Words, _, joined, listed, ngettext
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Tappable
from companion.frontends.kivy.kit.drawing import Box, draw_icon, inset
from companion.frontends.kivy.kit.files import readable
from companion.frontends.kivy.kit.text import draw_text, text_width
from companion.frontends.kivy.kit.theme import Colour
from companion.frontends.plugins import PLUGINS
from companion.records.history import DamagedEntry, Entry, GameEntry

ROW_HEIGHT = 68


def when(moment: datetime) -> Words:
    # Translators: a date and time, all in figures.
    pattern = _("{year}-{month}-{day}, {hour}:{minute}")
    return pattern.format(
        year=moment.year, month=f"{moment:%m}", day=f"{moment:%d}", hour=f"{moment:%H}", minute=f"{moment:%M}"
    )


def duration(minutes: int | None) -> Words:
    if minutes is None:
        return ""
    pattern = _("{hours} h {minutes} min") if minutes >= 60 else _("{minutes} min")
    return pattern.format(hours=minutes // 60, minutes=minutes % 60)


def dotted(*parts: Words) -> Words:
    return joined(parts, "  ·  ")


def names_within(names: Sequence[str], width: float, size: float) -> Words:
    """As many of the names as fit on a line, and how many more there are."""
    text = listed(tuple(names))
    for shown in range(len(names) - 1, 0, -1):
        if text_width(text, size, "bold") <= width:
            break
        rest = len(names) - shown
        more = ngettext("{names} and {count} other", "{names} and {count} others", rest)
        text = more.format(names=", ".join(names[:shown]), count=rest)
    return text


def progress(game: GameEntry) -> Words:
    summary = game.summary
    if game.copy:
        return _("A second copy, which does not count")
    if not summary.over:
        return _("Unfinished, in round {round}").format(round=summary.round) if summary.round else _("Unfinished")
    if not summary.winners:
        return _("Finished")
    if summary.scores:
        score = summary.scores[summary.players.index(summary.winners[0])] or 0
        return ngettext("Won with {count} point", "Won with {count} points", abs(score)).format(count=score)
    return _("Won in round {round}").format(round=summary.round)


class GameRow(Tappable):
    def __init__(self, entry: Entry, action: Callable[[], object]) -> None:
        super().__init__(action, f"game:{readable(entry.path.name)}", size_hint_y=None, height=dp(ROW_HEIGHT))
        self.entry = entry
        self.text = GAMES[entry.game].title if isinstance(entry, GameEntry) else _("This record cannot be opened")
        self.detail = progress(entry) if isinstance(entry, GameEntry) else readable(entry.path.name)

    def draw(self) -> None:
        self.draw_face("quiet")
        x, y, width, height = inset(self.box, dp(12), dp(7))
        self._draw_badge((x, self.center_y - dp(22), dp(44), dp(44)))
        x, width = x + dp(58), width - dp(58)
        entry, palette = self.entry, self.palette
        if isinstance(entry, DamagedEntry):
            self._draw_pair((x, y, width, height), self.text, self.detail[:120], palette.warning)
            return
        left = (x, y, width * 0.6 - dp(12), height)
        names = names_within(entry.summary.players, left[2], theme.BODY)
        self._draw_pair(
            left, names, dotted(self.text, when(entry.started), duration(entry.details.minutes)), palette.text
        )
        x, width, over = x + width * 0.6, width * 0.4 - dp(38), entry.summary.over
        draw_icon(
            "crown" if entry.counts else "check" if over else "play", x + dp(14), self.center_y, dp(26), palette.bright
        )
        if entry.details.note:
            width -= dp(30)
            draw_icon("edit", self.right - dp(24), self.center_y, dp(20), palette.muted)
        head = (
            (names_within(entry.summary.winners, width, theme.BODY) or _("No winner")) if over else _("Tap to resume")
        )
        self._draw_pair((x + dp(38), y, width, height), head, self.detail, palette.bright)

    def _draw_badge(self, box: Box) -> None:
        x, y = box[0] + box[2] / 2, box[1] + box[3] / 2
        if isinstance(self.entry, DamagedEntry):
            draw_icon("warning", x, y, dp(32), self.palette.warning)
        else:
            PLUGINS[self.entry.game].cover().draw_badge(box)

    def _draw_pair(self, box: Box, head: Words, detail: Words, ink: Colour) -> None:
        x, y, width, height = box
        draw_text(head, (x, y + height * 0.44, width, height * 0.56), theme.BODY, ink, "bold", "left", self)
        draw_text(detail, (x, y, width, height * 0.44), theme.SMALL, self.palette.muted, "plain", "left", self)
