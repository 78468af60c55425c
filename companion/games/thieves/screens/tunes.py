"""The sounds of the box, the cards and the cushions. Each is as long as the motion that it goes with."""

from companion.frontends.kivy import sounds
from companion.frontends.kivy.sounds import GLASS, NOISE, WOOD, Tone

SLIDE = sounds.add("drawer", [Tone(0, 0.22, 700, 0.5, NOISE, swell=0.4), Tone(0.18, 0.09, 210, 1, WOOD)], 0.3)
TWIST = sounds.add(
    "twist",
    [
        Tone(0, 0.5, 420, 0.2, NOISE, swell=0.5),
        *(Tone(start, 0.03, 900, 0.45, WOOD) for start in (0.1, 0.18, 0.24, 0.29, 0.35, 0.42)),
        Tone(0.51, 0.12, 260, 1, WOOD),
    ],
    0.4,
)
FLIP = sounds.add(
    "flip",
    [Tone(0, 0.7, 520, 0.3, NOISE, swell=0.55), Tone(0.72, 0.2, 150, 1, WOOD), Tone(0.79, 0.1, 190, 0.4, WOOD)],
    0.5,
)
CARD = sounds.add("role", [Tone(0, 0.16, 2600, 0.4, NOISE, swell=0.7), Tone(0.15, 0.05, 1300, 1, NOISE)], 0.25)
COUNT = sounds.add(
    "count", [Tone(0.07 * step, 0.3, pitch, 1, GLASS) for step, pitch in enumerate((1319, 1568, 1976, 2637))], 0.35
)
PUT_IN = sounds.add("fakes", [Tone(0, 0.1, 1900, 0.6, GLASS), Tone(0.01, 0.08, 420, 1, WOOD)], 0.3)
