"""Things that take time on the screen. The game's state never waits for them: they only catch its picture up.

Every motion has an owner and a name, and a new one finishes the owner's last one of that name at once.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.frontends.kivy.kit.art import Point
from companion.frontends.kivy.kit.drawing import Box, Drawing, Drawn

REDUCE = "reduce_motion"
_LONGEST_FRAME = 0.15  # seconds; a slower one must not swallow a whole move

Ease = Callable[[float], float]
Step = Callable[[float], object]
Done = Callable[[], object]


def linear(share: float) -> float:
    return share


def smooth(share: float) -> float:
    return share * share * (3 - 2 * share)


def slowing(share: float) -> float:
    return 1 - (1 - share) ** 3


def springy(share: float) -> float:
    """Goes a tenth too far, and comes back."""
    return 1 + 2.7 * (share - 1) ** 3 + 1.7 * (share - 1) ** 2


def bouncing(share: float) -> float:
    """Falls, lands at 0.55, and hops twice."""
    if share < 0.55:
        return (share / 0.55) ** 2
    hop, height = (phase(share, 0.55, 0.85), 0.14) if share < 0.85 else (phase(share, 0.85, 1), 0.035)
    return 1 - 4 * height * hop * (1 - hop)


def phase(share: float, start: float, end: float) -> float:
    """How far one part of a motion has come, from 0 to 1."""
    return min(1.0, max(0.0, (share - start) / (end - start)))


def between(start: Point, end: Point, share: float, lift: float = 0) -> Point:
    """A point on the way, which arches `lift` pixels above the straight line."""
    x, y = (one + (two - one) * share for one, two in zip(start, end, strict=True))
    return x, y + lift * math.sin(math.pi * share)


def place(widget: Widget) -> Box:
    """A widget's box in the window, as `overlay` needs it."""
    x, y = widget.to_window(*widget.pos)
    return x, y, widget.width, widget.height


@dataclass
class _Motion:
    seconds: float
    step: Step | None
    done: Done | None
    elapsed: float
    paced: bool = False  # its time matters, so it is never hurried
    fresh: bool = True


class _Scheduler:
    """The running motions and pauses. Kivy has one window for each process, so there is one of these."""

    def __init__(self) -> None:
        self.reduced = False
        self.simulated = False  # time passes only by `advance`
        self.runs: dict[tuple[object, object], _Motion] = {}
        self._clock = Clock.create_trigger(self._tick, 0, interval=True)

    def add(self, key: tuple[object, object], run: _Motion) -> None:
        self.runs[key] = run
        if not self.simulated:
            self._clock()

    def end(self, key: tuple[object, object]) -> None:
        run = self.drop(key)
        if run and run.step:
            run.step(1)
        if run and run.done:
            run.done()

    def drop(self, key: tuple[object, object]) -> _Motion | None:
        run = self.runs.pop(key, None)
        if not self.runs:
            self._clock.cancel()
        return run

    def _tick(self, elapsed: float) -> None:
        # A motion's time starts with its first frame, or the work of the tap would eat its beginning.
        self.advance(min(elapsed, _LONGEST_FRAME), fresh_too=False)

    def advance(self, seconds: float, fresh_too: bool = True, paced_too: bool = True) -> None:
        for key, run in list(self.runs.items()):
            if self.runs.get(key) is not run or (run.paced and not paced_too):
                continue
            run.elapsed += seconds if fresh_too or not run.fresh else 0
            run.fresh = False
            if run.elapsed >= run.seconds - 1e-9:
                self.end(key)
            elif run.step and run.elapsed > 0:
                try:
                    run.step(run.elapsed / run.seconds)
                except Exception:
                    self.drop(key)  # or it would fail again at every frame
                    raise


scheduler = _Scheduler()


def play(
    owner: object,
    seconds: float,
    step: Step,
    *,
    name: object = "",
    delay: float = 0,
    ease: Ease = smooth,
    done: Done | None = None,
) -> None:
    """Calls `step` with 0 now, with a growing share at each frame, and with exactly 1 before `done`.

    With reduced motion only the last two happen, and before this returns.
    """
    key = owner, name
    while key in scheduler.runs:
        scheduler.end(key)
    scheduler.add(key, _Motion(seconds, lambda share: step(1 if share >= 1 else ease(share)), done, -delay))
    if scheduler.reduced:
        scheduler.end(key)
    else:
        step(0)


def after(owner: object, seconds: float, action: Done, *, name: object = "") -> None:
    """A pause for reading, which reduced motion keeps. It replaces the owner's last one of that name.

    `finish` leaves it alone. It is dropped by `cancel`, and when another screen comes to the top.
    """
    scheduler.add((owner, ("after", name)), _Motion(seconds, None, action, 0, paced=True))


def perform(owner: object, seconds: float, step: Step, done: Done) -> None:
    """A motion that players must watch, as in the memory trainer. Like a pause, it is never shortened."""
    scheduler.add((owner, "perform"), _Motion(seconds, step, done, 0, paced=True))


def _keys(owner: object, paced: bool) -> list[tuple[object, object]]:
    return [key for key, run in scheduler.runs.items() if run.paced == paced and owner in (None, key[0])]


def moving(owner: object = None) -> bool:
    return bool(_keys(owner, paced=False))


def finish(owner: object = None, name: object = None) -> None:
    """Brings the owner's motions, or everybody's, to their ends, and any that these start in turn."""
    while keys := [key for key in _keys(owner, paced=False) if name in (None, key[1])]:
        scheduler.end(keys[0])


def cancel(owner: object = None) -> None:
    """Drops the owner's pauses, or everybody's."""
    for key in _keys(owner, paced=True):
        scheduler.drop(key)


class Eased:
    """A number that a widget paints, and that travels to each new target."""

    def __init__(self, owner: Drawn, value: float = 0) -> None:
        self._owner, self.value, self.target = owner, value, value

    def to(self, target: float, seconds: float, *, delay: float = 0, ease: Ease = smooth) -> None:
        def step(share: float) -> None:
            self.value = target if share == 1 else start + (target - start) * share
            self._owner.redraw()

        if target != self.target:
            start, self.target = self.target, target
            play(self._owner, seconds, step, name=self, delay=delay, ease=ease)

    def run(self, seconds: float, *, delay: float = 0, ease: Ease = linear) -> None:
        """From 0 to 1, wherever it stands."""
        self.target = 0
        self.to(1, seconds, delay=delay, ease=ease)


def overlay(
    owner: Widget, seconds: float, paint: Step, *, name: object = "", delay: float = 0, done: Done | None = None
) -> None:
    """Has `paint` draw each frame in window pixels, over the owner's screen or dialog and under any in front of it.

    It is called after layout, so it should ask then where things are.
    """
    host = owner
    while isinstance(host.parent, Widget) and isinstance(host.parent.parent, Widget):
        host = host.parent

    def draw(sprite: Drawn) -> None:
        if 0 < sprite.share < 1:
            paint(sprite.share)

    # Only its canvas is in the window, so no touch and no layout ever meets it.
    sprite = Drawing(draw)
    sprite.share, sprite.painted = 0, True
    host.canvas.after.add(sprite.canvas)

    def step(share: float) -> None:
        sprite.restyle(share=share)

    def clear() -> None:
        host.canvas.after.remove(sprite.canvas)
        if done is not None:
            done()

    play(owner, seconds, step, name=("overlay", name), delay=delay, ease=linear, done=clear)
