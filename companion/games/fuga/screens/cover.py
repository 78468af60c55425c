"""Fuga da Clerville on the first screen and in the history."""

from functools import partial

from companion.frontends.kivy.cover import Cover
from companion.frontends.kivy.kit import art
from companion.frontends.kivy.kit.controls import Action
from companion.frontends.kivy.kit.drawing import Box, draw_icon, draw_plate
from companion.frontends.kivy.kit.layout import BaseScreen
from companion.frontends.kivy.kit.theme import NOIR
from companion.games.fuga import GAME


def _draw_badge(box: Box) -> None:
    draw_plate(box, NOIR.ground, NOIR.accent, 4, line=2)
    draw_icon("eye", box[0] + box[2] / 2, box[1] + box[3] / 2, box[3] * 0.68, NOIR.text)


def _practice(then: Action) -> BaseScreen:
    from companion.games.fuga.screens.practice import ChasePractice

    return ChasePractice(then)


COVER = Cover(NOIR, partial(art.picture, GAME.name), NOIR.text, 58, _draw_badge, practice=_practice)
