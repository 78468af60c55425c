"""`companion follow`, and the watcher under it, on films of our own."""

import itertools
import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from companion.core.errors import Malformed
from companion.frontends.cli import main
from companion.games.thieves.demo import studio
from companion.games.thieves.demo.script import Clear, Lay, Script, Show
from companion.games.thieves.demo.studio import Conditions, Studio
from companion.games.thieves.following import deck
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.rules.gems import Gems
from vision.table.cushions import snapped
from vision.table.deck import Deck
from vision.table.watcher import Watcher, whites

NAMES, FAKES = ("Ada", "Bo", "Cy"), Gems(3)


def staged(**conditions):
    script = Script(NAMES, FAKES, 7, foul_chance=0.3)
    return script, Studio(script, Conditions(**{"width": 1440, **conditions}))


def write_setup(folder, table, **changes):
    photo, points = table.lesson()
    cv2.imwrite(str(folder / "cards.jpg"), photo)
    setup = lines.header(NAMES, fakes=FAKES) | {
        "seats": table.seats(),
        "cards": {"photo": "cards.jpg", "points": points},
    }
    (folder / "setup.json").write_text(json.dumps(setup | changes))
    return folder / "setup.json"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(
    "conditions", [{"piles_face_up": False}, {"seed": 3, "tilt": 35, "untidy": True, "glare": True, "width": 1920}]
)
def test_a_film_is_followed_and_its_record_replays_alike(tmp_path, home, conditions):
    script, table = staged(**conditions)
    setup, video, record = write_setup(tmp_path, table), tmp_path / "game.avi", tmp_path / "game.jsonl"
    studio.write(str(video), table.frames())
    result = run("follow", video, "--setup", setup, "--json", "--record", record)
    assert json.loads(result.stdout) == {"file": str(video), "questions": 0, **script.truth()}
    replayed = json.loads(run("replay", record, "--json").stdout)
    assert (replayed["rounds"], replayed["round"], replayed["over"]) == (script.truth()["rounds"], 2, True)
    assert {name: player["score"] for name, player in replayed["players"].items()} == script.truth()["scores"]
    assert not home.exists()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, "not a video"),
        ({"seats": {"Ada": [1, 2]}}, "“Bo” is missing"),
        ({"seats": dict.fromkeys(NAMES, "here")}, "Ada"),
        ({"cards": {"photo": "gone.jpg", "points": {}}}, "gone.jpg"),
        ({"cards": {"photo": "cards.jpg", "points": dict.fromkeys(Role, (9000, 1))}}, "outside the picture"),
        ({"cards": {"photo": "cards.jpg", "points": dict.fromkeys(Role, (180, 405))}}, "look the same"),
        ({"cards": {"photo": "half\ud800.jpg", "points": {}}}, "half?.jpg"),
        ({"game": "fuga"}, "Only Master Thieves"),
        ({"format": 2}, "newer"),
    ],
)
def test_bad_input_is_refused_by_name(tmp_path, changes, reason):
    result = run("follow", tmp_path / "none.mp4", "--setup", write_setup(tmp_path, staged()[1], **changes), "--json")
    assert result.exit_code == 1
    assert reason in json.loads(result.stdout)["error"]


class Watching:
    def __init__(self, table, faces):
        self.watcher, self._times = Watcher(whites(table.seats().values()), Deck(faces)), itertools.count(0, 0.25)
        self.empty = next(table.frames())
        self.see([self.empty] * 4)

    def see(self, frames):
        return [self.watcher.see(frame, next(self._times)) for frame in frames][-1]


def test_an_unknown_card_is_told_from_a_back_and_known_once_it_is_learnt():
    table = staged()[1]
    faces = deck.faces(*table.lesson())
    eye = Watching(table, [face for face in faces if face.name != "thief"])
    for happening in (Lay(0), Lay(1), Lay(2), Show({})):
        list(map(eye.see, ([frame] for frame in table.act(happening))))
    sight = eye.see(table.act(Show({0: Role.THIEF, 1: Role.JEWELLER})))
    assert sorted(str(card.name) for card in sight.cards) == ["None", "jeweller"]
    assert eye.watcher.learn(next(card.number for card in sight.cards if card.name is None), "thief")
    for happening in (Clear(passing=True), Lay(2), Show({2: Role.THIEF})):
        sight = eye.see(table.act(happening))
    assert [card.name for card in sight.cards] == ["thief"]


def test_a_hard_knock_and_another_lamp_lose_no_cushion():
    table = staged()[1]
    lesson, points = table.lesson()
    eye = Watching(table, deck.faces(lesson, points))
    before = eye.see([lesson] * 4)
    knock = cv2.getRotationMatrix2D((700, 400), 2, 1) + np.array([[0, 0, 70], [0, 0, 0]])
    knocked = cv2.warpAffine(lesson, knock, lesson.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    after = eye.see([cv2.transform(knocked, np.diag([0.55, 0.68, 0.75]))] * 8)
    assert len(before.counts) == 7
    assert {place: (count.gems, count.in_view) for place, count in after.counts.items()} == {
        place: (count.gems, True) for place, count in before.counts.items()
    }
    assert {card.number for card in after.cards} == {card.number for card in before.cards} != set()


def test_the_cards_are_kept_and_a_damaged_file_is_refused():
    assert deck.load() == []
    faces = deck.faces(*staged()[1].lesson())
    deck.save(faces + faces[:1] * 60)
    loaded = deck.load()
    assert len(loaded) == deck.MOST_FACES
    assert all(np.array_equal(one.picture, other.picture) for one, other in zip(faces, loaded, strict=False))
    deck.path().write_text(deck.path().read_text().replace('"pixels": "', '"pixels": "AAAA', 1))
    with pytest.raises(Malformed, match="pixels"):
        deck.load()


def test_a_lamp_that_is_switched_off_empties_no_cushion():
    table = staged()[1]
    eye = Watching(table, deck.faces(*table.lesson()))
    assert eye.see([eye.empty // 12] * 8).dark
    assert {eye.see([eye.empty] * 2).counts[seat, "white"].gems for seat in range(3)} == {FAKES}


def test_a_quiet_table_is_looked_at_seldom_and_a_hand_at_once():
    table = staged()[1]
    eye = Watching(table, deck.faces(*table.lesson()))
    eye.see([eye.empty] * 6)
    assert len({eye.see([eye.empty]).time for _picture in range(12)}) <= 4
    assert [eye.see([frame]).time for frame in table.act(Lay(0))] == [5.5, 5.75, 6, 6.25]


def test_an_outline_that_takes_in_a_disc_is_brought_back_to_the_cloth():
    frame = np.full((400, 400, 3), 120, np.uint8)
    cv2.rectangle(frame, (150, 100), (310, 260), (35, 35, 35), -1)
    cv2.circle(frame, (110, 150), 16, (160, 80, 30), -1)
    loose = np.array([(150, 100), (310, 100), (310, 260), (150, 260), (115, 150)], float)
    assert snapped(frame, loose).min(0) == pytest.approx((150, 100), abs=4)
