"""One short round in which the box twists and flips, gems fall and an alarm pays. The README's clip shows it."""

from companion.core.fields import Line
from companion.demo import past
from companion.demo.driver import Driver
from companion.frontends import plugins
from companion.games.thieves.demo import thieves_taps as taps
from companion.games.thieves.rules import lines
from companion.games.thieves.screens.box import usual_sides

NAMES = ("Ada", "Bo", "Niccolò", "Gül")
_STOCKED = ((2, "south"), (1, "east"), (3, "north"), (3, "west"))
_CARDS = ("jeweller", "thief", "master_thief", "detective")
_ROUND: tuple[Line, ...] = (
    {"do": "open", "level": 2, "side": "south", "fell": {}},
    {"do": "place", "fakes": {"sapphire": 1}, "alarm": True},
    {"do": "twist", "levels": 2, "turn": "ccw"},
    {"do": "flip", "axis": "east-west"},
    {"do": "open", "level": 2, "side": "east", "fell": {"diamond": 3, "sapphire": 1}, "fell_alarm": "Ada"},
)


def play(driver: Driver) -> None:
    stocking: list[Line] = [
        {"do": "stock", "player": name, "level": level, "side": side}
        for name, (level, side) in zip(NAMES, _STOCKED, strict=True)
    ]
    plugins.resume(driver.shell, past.store([lines.header(NAMES, sides=usual_sides(NAMES)), *stocking], 0))
    driver.settle()
    driver.shot("heist-cards")
    taps.tap_cards(driver, zip(NAMES, _CARDS, strict=True))
    for line in _ROUND:
        taps.enter(driver, line)
    driver.shot("heist-alarm")
