"""The tracker, on pictures of our own with what real cameras and tables do to them."""

import itertools
import math
import tracemalloc

import cv2
import numpy as np
import pytest

from benchmarks import films
from benchmarks.script import Clear, Lay, Reach, Script, Show
from benchmarks.studio import Conditions, Studio, card_picture
from companion.games.thieves.rules.cards import ROLES, Role
from companion.games.thieves.rules.gems import Gems
from vision import crops, finder, photos, samples
from vision.reading import Cushion
from vision.track import deck, layout, lesson
from vision.track.plane import fit_plane
from vision.track.sight import BACK, SHARED, UNKNOWN
from vision.track.tracker import Tracker, whites

NAMES, FAKES = ("Ada", "Bo", "Cy"), Gems(3)
COUNTS = (
    {SHARED: (0, 0, 0)}
    | {(seat, "white"): FAKES for seat in range(3)}
    | {(seat, "black"): (0, 0, 0) for seat in range(3)}
)


class Filmed:
    def __init__(self, without=None, camera=lambda frame: frame, first=None, shift=0, **conditions):
        self.studio, self.camera = Studio(Script(NAMES, FAKES, 7), Conditions(**{"tilt": 45, **conditions})), camera
        self.faces = [face for face in lesson.faces_at(*self.studio.lesson()) if face.name != without]
        self.tracker = Tracker(whites((x + shift, y) for x, y in self.studio.seats().values()), self.faces)
        self._times, self.empty = itertools.count(0, 0.25), next(self.studio.frames())
        self.see([(first or np.copy)(self.empty), *[self.empty] * 3])

    def see(self, frames):
        self.sights = [self.tracker.update(self.camera(frame), next(self._times)) for frame in frames]
        return self.sights[-1]

    def act(self, *happenings):
        return self.see([frame for each in happenings for frame in self.studio.act(each)])


def in_view(sight):
    return {id: one.value for id, one in sight.cushions.items() if one.visible}


def faces_up(sight):
    return sorted(card.value for card in sight.cards if card.value != BACK)


def test_the_plane_is_found_though_a_trial_camera_puts_the_horizon_through_a_cushion():
    near, far = [[847, 519], [1023, 527], [1028, 685], [873, 665]], [[324, 480], [406, 479], [396, 523], [320, 523]]
    outlines = list(np.float32([near, far]))
    plane = fit_plane((1920, 1080), outlines)
    assert np.median([np.exp(2 * plane.log_side(outline)) for outline in outlines]) == pytest.approx(1, abs=0.05)


def test_the_plane_has_true_distances_from_a_stand():
    sight = Filmed(tilt=52).sights[-1]
    gaps = [math.dist(*(sight.cushions[seat, colour].position for colour in ("black", "white"))) for seat in range(3)]
    assert gaps == pytest.approx([1.24] * 3, rel=0.1)
    assert math.dist(sight.cushions[0, "white"].position, sight.cushions[SHARED].position) == pytest.approx(
        3.1, abs=0.5
    )


def test_oblong_cushions_from_overhead_are_not_taken_for_a_tilt():
    outlines = [deck.box(260, 190) + np.float32(at) for at in itertools.product((200, 800, 1400), (100, 750))]
    across, down = np.ptp(fit_plane((1920, 1080), outlines).on_table(deck.box(1000, 1000)), axis=0)
    assert across == pytest.approx(down, rel=0.1)


def test_a_card_keeps_its_id_on_its_way_to_the_pile_and_the_likelihoods_add_up():
    table = Filmed()
    shown = table.act(Lay(0), Lay(1), Lay(2), Show({0: Role.THIEF, 1: Role.THIEF, 2: Role.JEWELLER}))
    piled = table.act(Clear(passing=False))
    assert faces_up(shown) == ["jeweller", "thief", "thief"]
    moves = [
        math.dist(one.position, other.position) for one in shown.cards for other in piled.cards if one.id == other.id
    ]
    assert moves == pytest.approx([1] * 3, abs=0.3)
    for each in (*piled.cards, *piled.cushions.values()):
        assert 0.8 < each.confidence <= sum(each.likelihoods.values()) < 1.001


@pytest.mark.parametrize(("likelihood", "kept"), [(0.9, "thief"), (1.0, "detective")])
def test_two_faces_that_fit_one_card_make_one_card(monkeypatch, likelihood, kept):
    table = Filmed()
    frames = [frame for each in (Lay(0), Show({0: Role.THIEF})) for frame in table.studio.act(each)]
    assert faces_up(table.see(frames)) == ["thief"]
    detect = deck.Deck.detect
    monkeypatch.setattr(
        deck.Deck,
        "detect",
        lambda *args: [deck.Detection(one.corners, {"detective": likelihood}) for one in detect(*args)],
    )
    table.tracker._cards.sweep = True
    assert faces_up(table.see(frames[-1:])) == [kept]


def test_a_search_of_a_whole_patterned_cloth_takes_little_memory():
    cloth = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    cards = deck.Deck(Filmed().faces)
    tracemalloc.start()
    found = list(cards.detect(cloth, np.ones(cloth.shape[:2], bool)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not found and peak < 60e6


def test_an_unknown_card_is_told_from_a_back_and_known_once_it_is_learnt():
    table = Filmed(without="thief")
    sight = table.act(Lay(0), Lay(1), Lay(2), Show({0: Role.THIEF, 1: Role.JEWELLER}))
    assert sorted(card.value for card in sight.cards) == [BACK, "jeweller", UNKNOWN]
    assert table.tracker.learn(next(card.id for card in sight.cards if card.value == UNKNOWN), "thief")
    assert faces_up(table.act(Clear(passing=True), Lay(2), Show({2: Role.THIEF}))) == ["thief"]


def pips(places, colour=(30, 30, 30)):
    card = np.full((186, deck.WIDTH, 3), 235, np.uint8)
    for place in places:
        cv2.circle(card, place, 12, colour, -1, cv2.LINE_AA)
    return deck.Face("nine", card)


def test_a_plain_card_that_was_never_taught_is_not_taken_for_its_like():
    sides = list(itertools.product((32, 96), (30, 72, 114, 156)))
    nine, ten = pips([*sides, (64, 93)]), pips([*sides, (64, 51), (64, 135)])
    dim = deck.Face("", (cv2.GaussianBlur(nine.picture, (0, 0), 1.5) * (0.5, 0.6, 0.7)).astype(np.uint8))
    assert deck.Deck([nine]).likelihoods(dim.print)["nine"] > 0.99
    assert deck.Deck([nine]).likelihoods(ten.print)[UNKNOWN] > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_a_lesson_on_a_printed_mat_takes_whole_cards(seed):
    rng = np.random.default_rng(seed)
    mat = cv2.resize(rng.integers(0, 255, (40, 70, 3), np.uint8), (1400, 800), interpolation=cv2.INTER_NEAREST)
    points, cards = {}, []
    for number, role in enumerate(ROLES):
        card = np.full((360, 240, 3), rng.integers(150, 200, 3), np.uint8)
        card[30:220, 25:215] = cv2.resize(card_picture(role, 0, seed), (190, 190))
        lying = cv2.getRotationMatrix2D((120, 180), rng.uniform(-20, 20) + 180 * (number % 2), 0.6)
        lying[:, 2] += (130 + 400 * (number % 3), 30 + 370 * (number // 3))
        cv2.warpAffine(card, lying, (1400, 800), mat, borderMode=cv2.BORDER_TRANSPARENT)
        points[role.value], cards = tuple(lying @ (120, 130, 1)), [*cards, card]
    for face, card in zip(lesson.faces_at(mat, points), cards, strict=True):
        assert face.aspect == pytest.approx(1.5, abs=0.15)
        view = cv2.copyMakeBorder(photos.shrunk(card, (48, 72)), *(30,) * 4, cv2.BORDER_CONSTANT)
        (found,) = deck.Deck([face]).detect(view, np.ones(view.shape[:2], bool))
        assert found.corners.mean(0) == pytest.approx((54, 66), abs=5)


@pytest.mark.parametrize("shape", [(1, 1), (1, 4000)], ids=["dot", "strip"])
def test_a_lesson_on_a_picture_too_small_for_a_card_has_blank_faces(shape):
    faces = lesson.faces_at(np.full((*shape, 3), 99, np.uint8), dict.fromkeys(ROLES, (0, 0)))
    assert [face.print.is_blank for face in faces] == [True] * len(ROLES)


def test_a_hard_knock_and_another_lamp_lose_no_cushion_and_no_card():
    table = Filmed()
    cards = table.studio.lesson()[0]
    before = table.see([cards] * 6)
    knock = cv2.getRotationMatrix2D((700, 400), 2, 1) + np.array([[0, 0, 70], [0, 0, 0]])
    knocked = cv2.warpAffine(cards, knock, cards.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    after = table.see([cv2.transform(knocked, np.diag([0.55, 0.68, 0.75]))] * 8)
    assert in_view(before) == in_view(after) == COUNTS
    assert {card.id for card in after.cards} == {card.id for card in before.cards}
    assert faces_up(after) == sorted(ROLES)


def smaller(frame):
    return cv2.resize(frame, (1280, 720), interpolation=cv2.INTER_AREA)


def turned(quarters):
    return lambda frame: np.ascontiguousarray(np.rot90(frame, quarters))


@pytest.mark.parametrize("camera", [smaller, turned(1), turned(2), turned(3)], ids=["720p", "90", "180", "270"])
@pytest.mark.parametrize("resumed", [True, False], ids=["resumed", "meanwhile"])
def test_the_aim_survives_another_resolution_and_a_turn(camera, resumed):
    table = Filmed()
    table.act(Reach(1, ("Bo", "black"), Gems(1, 1)))
    table.camera = camera
    if resumed:
        table.tracker = Tracker(table.tracker.points, table.faces)
    sight = table.act(Reach(0), Lay(2), Show({2: Role.THIEF}))
    assert in_view(sight) == COUNTS | {(1, "black"): (1, 1, 0)}
    assert faces_up(sight) == ["thief"]


def test_a_table_that_looks_the_same_upside_down_is_not_guessed_at():
    points = {(0, "white"): (100, 100), (0, "black"): (220, 100), (1, "white"): (700, 500), (1, "black"): (580, 500)}
    found = [
        Cushion(colour, (y, 800 - x), tuple(map(tuple, deck.box(90, 90) + np.array([y - 45, 755 - x]))))
        for (_owner, colour), (x, y) in points.items()
    ]
    assert layout.register(points, found) is None
    found.append(Cushion("red", (300, 500), tuple(map(tuple, deck.box(90, 90) + np.array([255, 455])))))
    move = layout.register(points | {SHARED: (300, 300)}, found)
    assert crops.mapped(np.array(points[0, "white"]), move) == pytest.approx((100, 700), abs=1)


def test_a_torn_first_picture_leaves_no_ghost():
    def torn(frame):
        return np.vstack(
            [(np.roll(frame[:600], 90, 1) * (1, 0.6, 0.5) + (60, 0, 0)).clip(0, 255).astype(np.uint8), frame[600:]]
        )

    table = Filmed(first=torn)
    sight = table.see([table.empty] * 8)
    assert in_view(sight) == COUNTS
    assert not any(each.arms for each in table.sights)


def test_an_arm_that_was_there_at_the_start_leaves_no_ghost():
    table = Filmed()
    table.tracker = Tracker(whites(table.studio.seats().values()))
    table.see([list(table.studio.act(Reach(0)))[1]] * 6)
    sight = table.see([table.empty] * 16)
    assert (in_view(sight), sight.arms) == (COUNTS, ())


def test_seated_bodies_are_no_arms_and_a_hand_behind_black_bars_is_one():
    def barred(frame):
        return cv2.copyMakeBorder(frame[:900], 0, 180, 100, 100, cv2.BORDER_CONSTANT)

    table = Filmed(bodies=True, camera=barred, shift=100)
    table.see(itertools.islice(table.studio.frames(), 8))
    assert not any(sight.arms for sight in table.sights)
    table.act(Reach(0))
    (arm,) = table.sights[1].arms
    assert math.dist(arm.tip, table.sights[1].cushions[SHARED].position) < 2


def test_a_cushion_is_read_in_a_deep_shadow_and_not_under_a_grey_sleeve():
    table = Filmed()
    x, y = map(round, table.studio.seats()["Ada"])

    def reach(step, soft):
        return (
            cv2.blur(
                cv2.line(np.zeros_like(table.empty), (x, 1200), (x + 9 * step, y - 90), (255,) * 3, 330), (soft, soft)
            )
            / 255
        )

    table.see((table.empty * (1 - 0.54 * reach(step, 31))).astype(np.uint8) for step in range(6))
    assert all(in_view(sight) == COUNTS for sight in table.sights)
    table.see((table.empty + (110.0 - table.empty) * reach(step // 4, 3)).astype(np.uint8) for step in range(16))
    assert not any(sight.cushions[0, "white"].visible for sight in table.sights)
    assert table.sights[-1].cushions[0, "white"].value == FAKES


def test_a_cushion_is_followed_when_it_is_pushed():
    frame, (white, _black) = samples.staged([("white", {"diamond": 2}), ("black", {"ruby": 1})], size=(640, 360))
    table, times = cv2.copyMakeBorder(frame, 300, 300, 500, 500, cv2.BORDER_REFLECT_101), itertools.count(0, 0.25)
    table[:], pushed = samples.WOOD, np.full_like(table, samples.WOOD)
    table[300:660, 500:1140] = pushed[380:740, 640:1280] = frame
    tracker = Tracker(whites([np.add(white.centre, (500, 300))]))
    sight = [tracker.update(each, next(times)) for each in [table] * 4 + [pushed] * 12][-1]
    assert in_view(sight) == {(0, "white"): (2, 0, 0), (0, "black"): (0, 0, 1)}
    assert tracker.points[0, "white"] == pytest.approx(np.add(white.centre, (640, 380)), abs=12)


def test_a_lamp_that_is_switched_off_empties_no_cushion():
    table = Filmed()
    assert table.see([table.empty // 12] * 8).blind
    assert in_view(table.see([table.empty] * 2)) == COUNTS


def test_a_quiet_table_is_looked_at_seldom_and_a_hand_at_once():
    table = Filmed()
    table.see([table.empty] * 18)
    assert len({sight.time for sight in table.sights[6:]}) <= 4
    table.act(Lay(0))
    assert [sight.time for sight in table.sights] == [5.5, 5.75, 6, 6.25]


def test_a_resting_sleeve_does_not_cut_a_cushion_down_to_what_it_leaves_in_view(monkeypatch):
    table = Filmed(tilt=0)
    before, (x, y) = table.sights[-1].cushions[0, "white"], map(round, table.tracker.points[0, "white"])
    side = round(math.dist((x, y), table.tracker.points[0, "black"]) / 1.24)
    table.see([table.empty] * 228)  # until the cushions are nearly due to be sought again
    left_in_view = finder.marked(deck.box(0.8 * side, 0.9 * side) + np.subtract((x, y), side / 2))
    monkeypatch.setattr(finder, "find", lambda *_: [left_in_view])
    sleeve = cv2.rectangle(table.empty.copy(), (round(x + 0.35 * side), y - side), (x + side, 1200), (30, 30, 170), -1)
    after = table.see([sleeve] * 20).cushions[0, "white"]
    assert (after.visible, after.position) == (False, before.position)


def test_white_cushions_are_found_on_white_squares_and_a_red_shirt_is_no_cushion():
    players, conditions = films.conditions_of("stand", 702)
    studio = Studio(Script(films.NAMES[:players], films.FAKES, 702), conditions)
    tracker, frame = Tracker(whites(studio.seats().values())), next(studio.frames())
    sight = [tracker.update(frame, look / 4) for look in range(6)][-1]
    for id, point in whites(studio.seats().values()).items():
        assert math.dist(tracker.points[id], point) < 25
        assert sight.cushions[id].value[1] == 1  # its own sapphire, and not its neighbour's
    assert tracker.points.get(SHARED, (0, 1080))[1] > min(y for _x, y in studio.seats().values())


def test_a_hand_with_no_arm_to_be_seen_empties_no_cushion():
    table = Filmed(tilt=0)
    hand, (x, y) = table.empty.copy(), map(round, table.studio.seats()["Ada"])
    for finger in range(-2, 2):
        cv2.line(hand, (x + 26 * finger, y - 45), (x + 22 * finger, y + 60), (110, 140, 200), 28, cv2.LINE_AA)
    table.see([hand] * 16)
    assert {sight.cushions[0, "white"].value for sight in table.sights} == {FAKES}
