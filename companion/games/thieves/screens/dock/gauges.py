"""Every sensor's level, live, laid out as the dock is seen from above. The innermost beams are the top level's."""

from kivy.metrics import dp

from companion.core.messages import Words, _
from companion.devices.dock.protocol import Knock, Readings
from companion.devices.dock.sensors import BEAMS, CORNERS, PLACE_NAMES, Beam, Thresholds
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.drawing import Box, Drawn, draw_icon, draw_plate, inset
from companion.frontends.kivy.kit.text import draw_text
from companion.frontends.kivy.kit.theme import CLEAR, WHITE, faded, mixed

_OUTWARD = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
# From the middle, where the edge of the drawing is 1.
_PLINTH, _BEAM = 0.44, 0.145
_PIEZO_ROW = 32  # dp


class Gauges(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self.readings: Readings | None = None
        self.knock = Knock(0, 0)  # the latest
        self.thresholds = Thresholds()
        self.target: Beam | str | None = None

    @property
    def _reach(self) -> float:
        return float(min(self.width, self.height - dp(2 * _PIEZO_ROW + 12)) / 2)

    def _place(self, x: float, y: float, width: float, height: float) -> Box:
        reach, middle = self._reach, self.center_y + dp(_PIEZO_ROW + 6)
        return self.center_x + (x - width / 2) * reach, middle + (y - height / 2) * reach, width * reach, height * reach

    def draw(self) -> None:
        palette = self.palette
        draw_plate(self._place(0, 0, 2, 2), faded(palette.panel, 0.86), faded(palette.edge, 0.55))
        draw_plate(self._place(0, 0, 2 * _PLINTH, 2 * _PLINTH), palette.ground, palette.edge, 6)
        draw_text(_("Hall sensors"), self._place(0, 0, 0.8, 0.16), theme.SMALL, palette.muted)
        draw_text(PLACE_NAMES["north"], self._place(0, 0.94, 1, 0.11), theme.SMALL, palette.muted)
        draw_text(_("south: the button’s side"), self._place(0, -0.94, 1.9, 0.11), theme.SMALL, palette.muted)
        for beam in BEAMS:
            self._draw_beam(beam)
        for corner in CORNERS:
            self._draw_hall(corner)
        self._draw_piezo("tray", _("Tray"), self.knock.tray, 1)
        self._draw_piezo("base", _("Base"), self.knock.base, 0)

    def _draw_beam(self, beam: Beam) -> None:
        across, up = _OUTWARD[beam.side]
        out, length, thickness = _PLINTH + _BEAM * (beam.level - 0.4), 2 * _PLINTH, _BEAM * 0.86
        place = self._place(across * out, up * out, *((length, thickness) if up else (thickness, length)))
        signal = self.readings.signals[BEAMS.index(beam)] if self.readings else None
        blocked = signal is not None and signal < self.thresholds.beam
        self._draw_bar(place, signal or 0, beam == self.target, upright=not up)
        along = (0.36, 0) if up else (0, -0.36)
        level = self._place(across * out - along[0], up * out - along[1], thickness, thickness)
        draw_text(str(beam.level), level, theme.SMALL, self.palette.bright, "bold")
        x, y, width, height = figure = self._place(across * out, up * out, _BEAM, thickness)
        if blocked:
            draw_icon("close", x + width / 2, y + height / 2, height * 0.8, self.palette.warning)
        elif signal is not None:
            draw_text(str(round(signal * 100)), figure, theme.SMALL, face="bold")

    def _draw_hall(self, corner: str) -> None:
        north_south, east_west = corner.split("-")
        place = self._place(_OUTWARD[east_west][0] * 0.26, _OUTWARD[north_south][1] * 0.26, 0.29, 0.29)
        magnet = self.thresholds.find_magnet(self.readings.halls) if self.readings else None
        found = magnet is not None and magnet.corner == corner
        draw_plate(place, self.palette.accent if found else self.palette.raised, self.palette.edge, 60)
        if self.readings:
            index = CORNERS.index(corner)
            pull = round(100 * (self.readings.halls[index] - self.thresholds.hall_rest[index]))
            ink = self.palette.on_accent if found else self.palette.text
            draw_text(f"{pull:+d}" if pull else "0", place, theme.BODY, ink, "bold")
        if corner == self.target:
            draw_plate(inset(place, -dp(3)), CLEAR, WHITE, 60, line=3)

    def _draw_piezo(self, piezo: str, name: Words, peak: float, row: int) -> None:
        x, y, width, _height = self._place(0, 0, 2, 2)
        y, height = y - dp(_PIEZO_ROW + 6) * (2 - row), dp(_PIEZO_ROW)
        draw_text(name, (x, y, dp(84), height), theme.BODY, align="left")
        bar = (x + dp(90), y, width - dp(90), height)
        self._draw_bar(bar, peak, piezo == self.target, upright=False)
        if self.readings:
            draw_text(str(round(peak * 100)), bar, theme.SMALL, face="bold")

    def _draw_bar(self, place: Box, share: float, wanted: bool, upright: bool) -> None:
        x, y, width, height = place
        draw_plate(place, self.palette.ground, faded(self.palette.edge, 0.7), 4)
        filled = (x, y, width, height * share) if upright else (x, y, width * share, height)
        if min(filled[2:]) >= dp(6):
            draw_plate(inset(filled, 1), mixed(self.palette.raised, WHITE, 0.1), radius=3)
        if wanted:
            draw_plate(inset(place, -dp(2)), CLEAR, WHITE, 5, line=3)
