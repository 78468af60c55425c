from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import pytest

from companion.core import forms
from companion.core.errors import Malformed
from companion.core.language import Language


class Suit(StrEnum):
    RED = "red"
    DARK_BLUE = "dark_blue"


@dataclass(frozen=True)
class Card:
    STRICT = True

    suit: Suit
    pips: Annotated[int, forms.between(1, 6)] = 1
    wear: Annotated[float, forms.between(0.0, 1.0)] = 0.0


@dataclass(frozen=True)
class Hand:
    cards: Annotated[tuple[Card, ...], forms.at_most(2)] = ()
    shown: bool = False
    owner: str | None = None
    pair: tuple[int, int] = (0, 0)


def test_case_and_spaces_are_forgiven_and_defaults_filled_in():
    given = {" Cards": [{"SUIT": "Dark blue", "pips": 2.0, "wear": 1}], "owner": None, "later": 1}
    hand = forms.read(given, "hand", Hand)
    assert hand == Hand((Card(Suit.DARK_BLUE, 2, 1.0),))
    assert hand.cards[0].suit is Suit.DARK_BLUE


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (3, "“hand” must be an object in braces, not 3."),
        ({"shown": "no"}, '“shown” must be true or false, not "no".'),
        ({"pair": [1]}, "“pair” is not in the form that is expected."),
        ({"pair": 1}, "“pair” must be a list, not 1."),
        ({"owner": 3}, "“owner” must be text, not 3."),
        ({"cards": "red"}, '“cards” must be a list, not "red".'),
        ({"cards": [{}] * 3}, "“cards” is too long: the limit is 2."),
        ({"cards": [None]}, "“cards” must be an object in braces, not null."),
        ({"cards": [{}]}, "“suit” is missing."),
        ({"cards": [{"suit": "pink"}]}, '“suit” must be one of red, dark_blue, not "pink".'),
        ({"cards": [{"suit": "red", "pips": 2.5}]}, "“pips” must be a whole number from 1 to 6, not 2.5."),
        ({"cards": [{"suit": "red", "wear": True}]}, "“wear” must be a number from 0 to 1, not true."),
        ({"cards": [{"suit": "red", "pip": 2}]}, '"pip" is not known here. Expected: suit, pips, wear.'),
    ],
)
def test_a_refusal_names_the_field_at_fault_in_any_language(value, reason):
    with pytest.raises(Malformed) as refused:
        forms.read(value, "hand", Hand)
    assert str(refused.value) == reason != Language("de").say(refused.value.reason)


@pytest.mark.parametrize("point", [1e308, None, "12", {"1": 0, "2": 0}, [1], [1, 2, 3]])
def test_a_point_that_is_no_pair_is_refused_by_its_name(point):
    with pytest.raises(Malformed, match="“Ada”"):
        forms.read(point, "Ada", tuple[int, int])


def test_an_annotation_that_is_a_string_keeps_its_checks():
    @dataclass
    class Die:
        pips: "Annotated[int, forms.between(1, 6)]"

    with pytest.raises(Malformed, match="from 1 to 6"):
        forms.read({"pips": 7}, "die", Die)
