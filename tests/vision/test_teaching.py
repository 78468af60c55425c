import json
import math
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.recognition import looks, scoring
from tests.vision.helpers import PAIR, pair, summary
from vision import finder, networks, placing, profiles, samples, teaching
from vision.errors import Cause, VisionError
from vision.finder import marked
from vision.lessons import MOST_LESSONS, Help, Lesson, Profile
from vision.reading import KINDS, Label
from vision.recogniser import recognise


@pytest.fixture(scope="module")
def tokens():
    return list(looks.flat_tokens(6))


@pytest.fixture(scope="module")
def profile(tokens):
    return teaching.teach(Lesson.of(photo.frame, photo.labels) for photo in tokens[:2])


@pytest.fixture
def saved(profile, tmp_path):
    profiles.save_profile(profile, tmp_path / "città.profile", Path.write_bytes)
    return tmp_path / "città.profile"


def errors(photos, profile=None):
    return sum(not one.exact for one in scoring.outcomes(lambda frame: recognise(frame, profile), photos))


def rewritten(path, name, text):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()} | {name: text}
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)


def test_two_photos_of_a_new_look_halve_the_errors_and_harm_no_other(tokens, profile):
    before = errors(tokens[2:])
    assert before >= 4
    assert errors(tokens[2:], profile) <= before / 2
    frame, truth = samples.sample("pair")
    assert summary(recognise(frame, profile).cushions) == summary(truth)


def test_teaching_is_checked_on_photos_that_it_was_not_fitted_to(tokens, profile):
    assert (profile.check.held_out, profile.check.total, profile.check.good) == (True, 6, True)
    as_kept = [replace(photo, frame=lesson.frame()) for photo, lesson in zip(tokens, profile.lessons, strict=False)]
    assert profile.check.untaught == 6 - errors(as_kept)


def test_counts_are_placed_among_studs_but_not_when_a_true_gem_is_left_over():
    (photo,) = looks.studded_cloth(1)
    for label in photo.labels:
        short = label.counts | {"diamond": label.counts["diamond"] - 1}
        counted = [placing.counted(photo.frame, finder.marked(label.outline), n, None) for n in (label.counts, short)]
        (gems,), (none,) = (placing.gems_of([one]) for one in counted)
        assert none is None
        assert len(gems) == len(label.gems)
        assert all(any(math.dist(gem.centre, true.centre) < 8 for true in label.gems) for gem in gems)


def test_pieces_that_cannot_be_told_apart_are_not_claimed_as_learnt():
    alike = dict.fromkeys(KINDS, samples.own_stones()["diamond"])
    check = teaching.teach(Lesson.of(one.frame, one.labels) for one in looks.staged("alike", alike, 2)).check
    assert (check.good, check.total) == (False, 6)
    assert check.right <= 1
    assert check.help in (Help.MORE_PHOTOS, Help.OTHER_PIECES)


def test_this_is_my_cushion_and_that_is_not_one_are_remembered(tmp_path):
    def table(seed):
        """The owner's black cushion is green, and an empty red mat lies about."""
        layout = [*PAIR, ("red", {})]
        order = np.random.default_rng(seed).permutation(3)
        cloths = {**samples.CLOTHS, "black": (50, 120, 30)}
        frame, laid = samples.staged([layout[n] for n in order], seed, (1440, 810), cloths=cloths)
        return frame, [one for one in laid if one.colour != "red"], [one.outline for one in laid if one.colour == "red"]

    frame, cushions, _ = table(5)
    assert sorted(one.colour for one in recognise(frame).cushions) == ["red", "white"]
    profiles.save_profile(teaching.teach([Lesson.of(*table(1))]), tmp_path / "ours", Path.write_bytes)
    taught = profiles.load_profile(tmp_path / "ours")
    assert sorted(summary(recognise(frame, taught).cushions), key=str) == sorted(summary(cushions), key=str)
    assert len(taught.lessons[0].not_cushions) == 1


def counted(photos):
    return tuple(Lesson.of(one.frame, [Label(label.colour, label.counts) for label in one.labels]) for one in photos)


def test_counts_alone_teach_pieces_that_were_taken_for_no_gems(tokens):
    assert errors(tokens[2:]) >= 6
    assert errors(tokens[2:], teaching.refit(counted(tokens[:2]))) <= 1


def test_counts_alone_say_which_colour_is_which_kind():
    """The owner's rubies are blue and their sapphires red."""
    own = samples.own_stones()
    swapped = list(looks.staged("swapped", own | {"sapphire": own["ruby"], "ruby": own["sapphire"]}, 4))[2:]
    cushions = [(photo.frame, label) for photo in swapped for label in photo.labels]
    placed = placing.gems_of([placing.counted(frame, marked(one.outline), one.counts, None) for frame, one in cushions])
    for (_, label), gems in zip(cushions, placed, strict=True):
        nearest = [min(gems, key=lambda gem: math.dist(gem.centre, true.centre)) for true in label.gems]
        assert [gem.kind for gem in nearest] == [gem.kind for gem in label.gems]


@pytest.mark.parametrize(
    "label", [Label("white", {"diamond": 30}), Label("black", {"diamond": 1}), Label("red", {"ruby": 1})]
)
def test_counts_that_the_picture_belies_teach_nothing(label):
    with pytest.raises(VisionError) as refused:
        teaching.teach([Lesson.of(pair()[0], [label])])
    assert refused.value.cause is Cause.NOTHING_TO_LEARN


def test_a_profile_keeps_the_latest_photos_each_once(monkeypatch):
    monkeypatch.setattr(teaching, "refit", lambda lessons: Profile(lessons))
    monkeypatch.setattr(teaching, "_check", lambda *_: None)
    lessons = [Lesson.of(*pair(seed)) for seed in range(MOST_LESSONS + 1)]
    kept = teaching.teach(lessons[-2:], Profile(tuple(lessons[:-1]))).lessons
    assert kept == tuple(lessons[1:])
    oldest, new = lessons[0], lessons[-1]
    assert teaching.teach([oldest, new], Profile(tuple(lessons[:-1]))).lessons == (*lessons[2:-1], oldest, new)


def test_a_large_photo_is_kept_smaller_with_its_truth_moved_to_match():
    lesson = Lesson.of(np.zeros((2000, 5120, 3), np.uint8), [Label("red", {}, (1000, 600))])
    assert lesson.frame().shape == (1000, 2560, 3)
    assert lesson.labels[0].centre == (500, 300)


def test_a_saved_profile_reads_the_same_without_learning_again(tokens, profile, saved, monkeypatch):
    monkeypatch.delattr(teaching, "refit")
    assert recognise(tokens[3].frame, profiles.load_profile(saved)) == recognise(tokens[3].frame, profile)


def test_a_profile_outlives_a_new_model(tokens, saved, monkeypatch):
    with zipfile.ZipFile(saved) as archive:
        stale = json.loads(archive.read("head.json"))
    rewritten(saved, "head.json", json.dumps({**stale, "counter": None}))
    monkeypatch.setattr(networks, "fingerprint", lambda: "another")
    kept = []
    assert errors(tokens[2:], profiles.load_profile(saved, kept.append)) <= errors(tokens[2:]) / 2
    assert len(kept) == 1


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ('{"format": 2}', Cause.NEWER_FORMAT),
        ("[]", Cause.NOT_A_PROFILE),
        ('{"format": 1, "photos": [3]}', Cause.NOT_A_PROFILE),
    ],
)
def test_a_newer_or_damaged_profile_is_refused_and_left_untouched(profile, saved, index, cause):
    rewritten(saved, "profile.json", index)
    before = saved.read_bytes()
    for attempt in (
        lambda: profiles.load_profile(saved),
        lambda: profiles.save_profile(profile, saved, Path.write_bytes),
    ):
        with pytest.raises(VisionError) as refused:
            attempt()
        assert refused.value.cause is cause
    assert saved.read_bytes() == before


def test_reset_forgets_everything(saved):
    profiles.reset_profile(saved)
    profiles.reset_profile(saved)
    assert list(saved.parent.iterdir()) == []
