from companion.games.fuga.deduction.debrief import turning_points
from companion.games.fuga.rules import lines, review, sentences
from companion.games.fuga.rules.review import RoundSummary
from companion.games.fuga.rules.state import police_view
from tests.fuga.helpers import begin, play

CONCEDE = {"do": "concede", "by": "criminals"}


def test_a_chase_worked_out_by_hand():
    state = play(
        begin(danger=9),
        "hide diabolik Bridge; hide eva Gate; end",
        "sneak diabolik Cove; sneak eva Forge; move ginko Bridge; investigate ginko; end",
        "sneak diabolik Dock; sneak eva Gate; move agent1 Dock; investigate agent1",
        CONCEDE,
    )
    view = police_view(state)
    assert review.rounds(view) == [RoundSummary(9), RoundSummary(9), RoundSummary(7), RoundSummary(5, "found")]
    assert "in round 2, Ginko stood 1 road from Diabolik" in str(review.closing_notes(view))
    assert review.rounds(police_view(state, reveal=False)) == review.rounds(view)
    assert [(str(title), pawn, str(why)) for title, pawn, why in review.achievements(view)] == [
        ("Longest in the shadows", "diabolik", "3 secret moves in a row"),
        ("The keenest nose", "ginko", "1 search that found something"),
    ]


def test_a_game_that_is_conceded_at_once_has_no_feats():
    assert review.achievements(police_view(play(begin(), CONCEDE))) == []


def test_the_chart_has_the_danger_that_the_police_saw_and_ends_in_the_last_round():
    state, seen = begin(danger=3), []
    for phase in ("hide diabolik Bridge; hide eva Gate", "sneak diabolik Cove; sneak eva Forge"):
        state = play(state, phase)
        seen.append(state.danger)
        state = play(state, "end")
    view = police_view(state)
    assert "round 3" in str(sentences.outcome(view))
    assert [each.danger for each in review.rounds(view)[1:]] == [*seen, 0] == [3, 1, 0]


def test_no_award_names_a_whole_side():
    state = begin(police="untracked", die=[1])
    state = play(state, {"do": "hide", "pawn": "eva", "to": "Gate"}, "pass diabolik")
    state = play(state, {"do": "investigate", "place": "Gate"}, {"do": "fight", "target": "eva", "hits": 3})
    assert review.achievements(police_view(state)) == []
    assert [count for _words, count in review.tally(police_view(state))] == [1, 0, 1, 0, 1, 3]


def test_the_debrief_says_where_the_trail_was_lost_and_what_would_have_kept_it():
    state = begin(start={"diabolik": "S1", "ginko": "Abbey"}, extra={"computer": {"criminals": "greedy"}})
    state = play(state, "hide diabolik Bridge; pass eva; end", "sneak diabolik Dock Cove; pass eva; end", CONCEDE)
    (point,) = turning_points(police_view(state))
    assert (point.round, point.suspected, point.better) == (1, ["Bridge"], ("Abbey", "Bridge"))
    assert str(point.words).endswith("Places left to search: 1. Ginko would have kept it by investigating Bridge.")


def test_the_debrief_shows_a_criminal_the_safer_place():
    state = play(begin(extra={"computer": {"police": "greedy"}}), "hide diabolik Cove Bridge; pass eva")
    state = play(state, "move morrigan Cove; investigate morrigan", CONCEDE)
    (point,) = turning_points(police_view(state))
    assert point.better == ("Abbey", "Hill") and "reach of Cove: 1. Hill was safer, with 0." in str(point.words)


def test_the_debrief_counts_a_correction_whenever_it_was_entered():
    state = begin(start={"diabolik": "S1", "ginko": "Abbey"}, extra={"computer": {"criminals": "greedy"}})
    steps = ["hide diabolik Bridge", "pass eva", "end", CONCEDE]
    for index in range(3):
        over = play(state, *steps[:index], lines.correct("ginko", "Cove"), *steps[index:])
        (point,) = turning_points(police_view(over))
        assert (point.round, point.suspected, point.better) == (1, ["Bridge"], ("Cove", "Bridge"))
