"""What keeps the games by taps honest and light: guesses, the twist and flip, the last round, hands and counting."""

import pytest

from companion.games.thieves.demo import taps
from companion.games.thieves.rules.cards import ROLES
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.setup import Depth, Stage
from tests.ui.thieves_helpers import open_game, recorded

NAMES = ("Ada", "Bo", "Cy")
TWISTS, FLIPS = ["twist:1:cw", "twist:2:cw", "twist:1:ccw", "twist:2:ccw"], ["flip:north-south", "flip:east-west"]


def opens(app, level, side, **fell):
    taps.enter(app, {"do": "open", "level": level, "side": side, "fell": fell})


def tap(app, *keys):
    for key in keys:
        app.tap(key)


def show(app, *roles):
    taps.tap_cards(app, sorted(zip(NAMES, roles, strict=True), key=lambda card: card[1] != "smuggler"))
    while lowest := app.keys("lowest:"):
        app.tap(lowest[0])


def order(app):
    return [text for text in app.texts() if text.partition(": ")[2] in NAMES]


@pytest.fixture
def full(app):
    taps.start(app, Depth.TRACKED, NAMES)
    return app


@pytest.fixture
def guessed(full):
    for level, side in ((1, "east"), (2, "east"), (3, "south")):
        opens(full, level, side)
    show(full, "thief", "master_thief", "detective")
    opens(full, 2, "east")
    opens(full, 3, "west", diamond=4)
    full.tap("share")
    return full


def test_a_guess_shows_the_cushion_in_doubt_and_one_tap_confirms_it(guessed):
    assert guessed.shows("this is the app’s guess")
    assert not guessed.shows("caught up")
    assert guessed.find("cushion:Ada:black").detail == "4 diamonds"
    guessed.tap("checked")
    assert guessed.has("card:0:smuggler")


def test_a_cushion_in_doubt_can_be_counted_by_hand(guessed):
    tap(guessed, "cushion:Ada:black", "count:diamond=", "pad:1", "count:diamond-")
    assert not guessed.has("count:diamond-")
    tap(guessed, "ok", "checked")
    assert guessed.shows("The app has caught up")
    assert taps.view_of(guessed).players[0].black == Gems()


def test_a_cushion_in_doubt_can_be_counted_from_a_photo(guessed, monkeypatch):
    def photographed(_shell, _players, first, _fakes, done):
        done({(first, "black"): Gems(), (first, "white"): Gems(8, 2)})

    monkeypatch.setattr("companion.games.thieves.screens.camera.review.count_cushions", photographed)
    guessed.tap("photo")
    assert (taps.view_of(guessed).players[0].black, guessed.has("checked")) == (Gems(), False)


def test_the_twist_and_the_flip_are_a_step_after_each_turn_and_neither_takes_no_tap(full):
    assert not full.keys("twist:")
    opens(full, 1, "east")
    assert full.shows("Did Ada twist or flip?")
    assert (full.keys("twist:"), full.keys("flip:")) == (TWISTS, FLIPS)
    before = full.taps
    opens(full, 2, "east")
    assert (full.taps - before, full.shows("Did Bo twist or flip?")) == (2, True)
    opens(full, 3, "east")
    assert taps.view_of(full).stage is Stage.SMUGGLERS
    full.tap("twist:2:ccw")
    assert recorded(full).last == {"do": "twist", "levels": 2, "turn": "ccw"}


def test_a_twist_with_a_flip_shows_both(full):
    opens(full, 1, "east")
    full.tap("twist:1:cw")
    assert (full.keys("twist:"), full.keys("flip:")) == ([], FLIPS)
    full.tap("flip:east-west")
    assert full.shows("Top level twisted clockwise. Box flipped.")
    assert [line["do"] for line in full.find("box").arrows] == ["twist", "flip"]
    assert [key for key in TWISTS + FLIPS if full.find(key).selected] == ["twist:1:cw", "flip:east-west"]
    tap(full, "mend", "forgot", "past:0", "twist:2:cw", "flip:north-south")
    assert len(full.find("box").arrows) == 2
    full.tap("done")
    assert [line.get("levels") or line["axis"] for line in recorded(full).played()[1:]] == [2, "north-south"]


@pytest.mark.parametrize(("start", "end"), [(-50, 50), (0, 100), (-100, 0), (-25, 25), (40, 140)])
def test_a_short_swipe_over_the_lid_is_a_flip(full, start, end):
    opens(full, 1, "east")
    x, y = full.find("box").stand.lid.middle
    full.swipe((x + start, y), (x + end, y))
    assert recorded(full).last == {"do": "flip", "axis": "north-south"}


def test_no_swipe_is_dropped_in_silence(full):
    opens(full, 1, "east")
    x, y = full.find("box").stand.lid.middle
    full.swipe((x - 50, y - 50), (x + 50, y + 50))
    assert full.shows("That swipe was not clear")
    assert recorded(full).last["do"] == "stock"


def test_the_smugglers_share_stands_first_in_the_order(app):
    taps.start(app, Depth.CARDS, NAMES)
    tap(app, "card:1:smuggler", "cards-done")
    assert app.shows("Bo: If no gem falls")
    tap(app, "card:0:thief", "card:2:jeweller")
    assert order(app) == ["Smuggler: Bo", "Jeweller: Cy", "Thief: Ada"]
    assert str(app.shell.screen.offer.prompt).startswith("Smugglers share the red cushion first.")
    tap(app, "next-round", "card:0:smuggler", "card:1:detective", "card:2:detective")
    assert str(app.shell.screen.offer.prompt) == "Take your turns in this order" and app.shows("who get nothing")


def test_the_referee_has_the_round_finished_when_somebody_is_out_of_fakes(app):
    taps.start(app, Depth.CARDS, NAMES)
    show(app, "thief", "jeweller", "detective")
    app.tap("out-of-fakes")
    assert app.shows("Last round: finish it")
    assert order(app) == ["Jeweller: Bo", "Thief: Ada", "Detective: Cy"]
    assert not app.has("next-round")
    tap(app, "not-out", "out-of-fakes", "count")
    assert taps.view_of(app).stage is Stage.COUNT


def test_a_game_that_keeps_the_cushions_says_so_by_itself(app):
    open_game(app, Depth.UNTRACKED)
    tap(app, *["nothing-fell"] * 3)
    show(app, "jeweller", "thief", "detective")
    tap(app, "mend", "correct", "white:diamond=", "pad:1", "white:sapphire=", "pad:0", "save")
    tap(app, "nothing-fell", "place:1:0")
    assert app.shows("Ada has no fakes left: finish this round")


@pytest.mark.parametrize("shown", [False, True])
def test_the_cards_left_in_each_hand_show_only_if_that_is_chosen(app, shown):
    app.tap("master-thieves")
    taps.choose_players(app, Depth.CARDS, NAMES)
    tap(app, "options", *["hands"] * shown, "ok", "continue", "start")
    show(app, "thief", "jeweller", "detective")
    app.tap("next-round")
    assert (app.has("card:0:thief"), len(app.keys("card:"))) == (not shown, 15 if shown else 18)
    assert recorded(app).header["options"]["show_hands"] is shown


def test_a_card_that_is_played_again_names_the_rule_and_can_be_recorded_anyway(app):
    taps.start(app, Depth.CARDS, NAMES)
    show(app, "thief", "jeweller", "detective")
    tap(app, "next-round", "card:1:gemmologist", "card:0:thief")
    assert app.shows("Ada has already played this card (Thief)")
    tap(app, "confirm", "card:2:jeweller")
    assert [player.card for player in taps.view_of(app).players] == ["thief", "gemmologist", "jeweller"]


def test_hidden_last_cards_stay_down_until_the_table_turns_them_up(app):
    taps.start(app, Depth.CARDS, NAMES)
    for number in range(5):
        show(app, *(ROLES[(number + seat + 1) % 6] for seat in range(3)))
        app.tap("next-round")
    assert not any(app.find(key).selected for key in app.keys("card:"))
    tap(app, "card:0:smuggler", "cards-done")
    assert [player.card for player in taps.view_of(app).players] == ["smuggler", None, None]
    app.tap("cards-done")
    assert [player.card for player in taps.view_of(app).players] == list(ROLES[:3])


def test_any_number_is_one_tap_on_the_pad(app):
    taps.start(app, Depth.SCORE, NAMES)
    tap(app, "black:diamond=", "pad:14", "black:sapphire=", "pad:2", "white:diamond=", "pad:3")
    assert app.find("player:Ada").detail == "15"
    tap(app, "black:diamond=", "pad:more", "pad:31")
    assert taps.view_of(app).players[0].black == Gems(31, 2)


@pytest.mark.parametrize(
    ("keys", "concern"),
    [
        (["black:ruby=", "pad:9"], "9 rubies on the table, but the game has only 6"),
        (["black:ruby=", "pad:4", "player:Bo", "black:ruby=", "pad:3"], "7 rubies on the table"),
        (["white:sapphire=", "pad:3"], "Ada has 3 sapphires as fakes, but was dealt only 2"),
    ],
)
def test_a_count_that_the_game_cannot_make_up_is_questioned(app, keys, concern):
    taps.start(app, Depth.SCORE, NAMES)
    tap(app, *keys)
    assert app.shows(concern)
    tap(app, "player:Cy", "podium")
    assert app.shows("Is that count right?") and app.shows("Nothing has been entered for")
    assert not recorded(app).state.over
    app.tap("confirm")
    assert app.has("rematch")


def test_so_is_a_correction(full):
    tap(full, "mend", "correct", "black:ruby=", "pad:9", "save")
    assert full.shows("the game has only 6")
    full.tap("confirm")
    assert taps.view_of(full).players[0].black == Gems(ruby=9)
