"""The code that logs a finished game in BG Stats."""

from kivy.uix.widget import Widget
from PIL import Image

from companion.core.messages import Words, _
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.code import Code, modules
from companion.frontends.kivy.kit.layout import Panel, centred, column, sized, split
from companion.frontends.kivy.kit.page import Part
from companion.frontends.kivy.kit.screen import Screen
from companion.frontends.kivy.kit.text import Paragraph
from companion.frontends.kivy.kit.theme import Palette
from companion.records.exports import PlayLink


class BgStatsScreen(Screen):
    def __init__(self, link: PlayLink, palette: Palette) -> None:
        super().__init__()
        self.link, self.palette = link, palette
        self._modules: Image.Image | None = None

    def title(self) -> Words:
        return _("Log it in BG Stats")

    def shown(self) -> None:
        # A screen has no stains or creases, so the least correction will do, which gives the largest squares.
        self.shell.work(lambda: modules(self.link.address, "l"), self._show)

    def _show(self, picture: Image.Image) -> None:
        self._modules = picture
        self.update()

    def body(self) -> Widget:
        palette = self.palette
        cut = _("To fit the code, the note is left out and very long names may be shortened.")
        words = Panel(
            Paragraph(_("Scan this with a phone that has BG Stats."), theme.LARGE + 2, face="bold"),
            Paragraph(_("It opens with this game’s players, result and duration, ready to be saved.")),
            Paragraph(_("The code holds it all: the tablet sends nothing."), colour=palette.muted),
            None if self.link.whole else Paragraph(cut, colour=palette.warning),
            pad=20,
            gap=14,
            tight=True,
        )
        code = column(Part(lambda: self._modules, lambda picture: picture and Code(picture)))
        return split(sized(code, share=1.7), centred(words, width=560), gap=16)
