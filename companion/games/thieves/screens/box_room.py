"""The box's room on the play screen. It is the same at every stage, for any number of players."""

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit.layout import column, portrait, row, short, sized

# In dp.
_TALLEST, _PROMPT = 470, 397  # eight rows of cards take no less
_GAP = 6


def _height_of_all() -> float:
    """What the bar and the headline leave."""
    return float(Window.height / dp(1)) - (256 if portrait() else 154 if short() else 200)


def _width() -> float:
    """On a wide screen."""
    return 392 if short() or Window.width < dp(1200) else 520


def _height() -> float:
    """On a tall screen."""
    return min(_TALLEST, _height_of_all() - _PROMPT - _GAP)


def height_of_rest() -> float:
    return _height_of_all() - (_height() + _GAP) * portrait()


def flank_width() -> float:
    narrow = short() or Window.width < dp(760 if portrait() else 1200)
    return 240 if narrow and portrait() else 256 if narrow else 310


def beside(box: Widget, rest: Widget, flank: Widget | None = None) -> Widget:
    """On a tall screen the `flank` stands beside the box, and the `rest` below both."""
    if not portrait():
        return row(sized(box, width=_width()), rest, flank)
    above = row(box, sized(flank or Widget(), width=flank_width()), height=_height())
    return column(above, rest, gap=_GAP)
