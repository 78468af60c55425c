"""One player's line of the ranking, with their sum gem by gem."""

from kivy.metrics import dp

from companion.frontends.kivy.ending import Revealed
from companion.frontends.kivy.kit import motion, pieces, theme
from companion.frontends.kivy.kit.drawing import Box, draw_plate, draw_texture, inset
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import WHITE, faded, signed
from companion.games.thieves.rules.gems import POINTS
from companion.games.thieves.screens.ending.places import METALS, SECONDS, Place


class Sum(Revealed):
    def __init__(self, place: Place) -> None:
        super().__init__(place.start, SECONDS, "reveal" if place.rank > 1 else "")
        self.place, self.text, self.detail = place, place.player.name, signed(place.player.score)

    def draw(self) -> None:
        palette, place, seen = self.palette, self.place, motion.phase(self.share, 0, 0.3)
        won = place.rank == 1 and self.share
        edge = palette.accent if won else faded(palette.edge, 0.5)
        draw_plate(self.box, palette.raised if won else faded(palette.panel, 0.86), edge, 8, sheen=0.3 * bool(won))
        if not self.share:
            draw_text("?", self.box, theme.LARGE, palette.edge, "display")
            return
        x, y, width, height = inset(self.box, dp(8), dp(1) + max(0, self.height - dp(62)) / 2)
        metal = faded(METALS.get(place.rank, palette.muted), seen)
        draw_text(str(place.rank), (x, y, dp(26), height), theme.HEADLINE - 4, metal, "bold")
        total = (x + width - dp(54), y, dp(50), height)
        draw_text(
            signed(place.counted(self.share)), total, theme.HEADLINE, faded(palette.bright, seen), "bold", "right"
        )
        x, width, roomy = x + dp(34) + dp(30) * (1 - motion.slowing(seen)), width - dp(88), height >= dp(44)
        name = (x, y + height / 2, width, height / 2) if roomy else (x, y, width * 0.48, height)
        terms = (x, y, width, height / 2) if roomy else (x + width * 0.49, y, width * 0.51, height)
        draw_texture(pieces.mark(place.seat, round(dp(16))), x + dp(8), name[1] + name[3] / 2, faded(WHITE, seen))
        name = (x + dp(22), name[1], name[2] - dp(22), name[3])
        draw_text(self.text, name, theme.BODY + 2, faded(palette.text, seen), "bold", "left")
        self._draw_terms(terms, roomy, seen)

    def _draw_terms(self, box: Box, roomy: bool, seen: float) -> None:
        """Each kind's count, times its worth where there is room."""
        x, y, width, height = box
        player, palette = self.place.player, self.palette
        terms = [(1, *kind) for kind in player.black.kinds()] + [(-1, *kind) for kind in player.white.kinds()]
        step = min(dp(96 if roomy else 48), width / max(1, len(terms)))
        side = min(height, dp(22), step * 0.42)
        for sign, gem, count in terms:
            draw_texture(pieces.gem(gem, int(side)), x + side / 2, y + height / 2, faded(WHITE, seen))
            term = f"{count} × {signed(sign * POINTS[gem])}" if roomy else signed(sign * count)
            ink = faded(palette.text if sign > 0 else palette.warning, seen)
            draw_text(term, (x + side + dp(3), y, step - side - dp(3), height), theme.SMALL + 1, ink, align="left")
            x += step
