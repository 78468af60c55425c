"""Reading and checking maps, the bundled map, and fuzzing of maps, headers and lines."""

import contextlib
import copy
import json
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from companion.core.errors import Malformed, Refusal
from companion.games.fuga import maps
from companion.games.fuga.game import RULES
from companion.games.fuga.rules import lines, places, sentences
from companion.games.fuga.rules.citymap import Network, Place, bundled_map, listed_places, read_map
from companion.games.fuga.rules.header import new_header, share_pawns
from companion.games.fuga.rules.options import Options
from companion.games.fuga.rules.pieces import Colour, Road
from companion.games.fuga.rules.state import police_view
from companion.games.fuga.tracing import Tracing
from tests.fuga.helpers import START, TOWN, begin, line, play, random_game, random_map


def town(places=(), roads=(), **more):
    return {**TOWN, "places": [*TOWN["places"], *places], "roads": [*TOWN["roads"], *roads], **more}


def place(name, x=0.5):
    return {"name": name, "x": x, "y": 0.5}


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        (town([place("CÒVE")]), "“Cove” and “CÒVE”"),
        (town([place("Isle")]), "to Isle"),
        (town([place("Isle"), place("Reef")], [["Isle", "Reef", "blue"]]), "to Isle and Reef"),
        (town([place(f"Isle {number}") for number in range(12)]), "Isle 4 and 7 more places"),
        (town([place("Isle", 1.5)]), "“Isle”.*“x”"),
        (town([place("Isle", "left")]), "“Isle”.*“x”"),
        (town([{"name": "Isle", "x": 0}]), "“Isle”.*“y”"),
        (town([place("")]), "Place 15"),
        (town(roads=[["Cove", "Atlantis", "blue"]]), "Cove.*no place called “Atlantis”"),
        (town(roads=[["Cove", "Dock", "red"]]), "Cove.*Dock.*red"),
        (town(roads=[["Cove", "cove", "blue"]]), "Cove.*two different places"),
        (town(roads=[["Cove", "Dock"]]), "Cove.*two places and a colour"),
        ({"places": TOWN["places"][:7], "roads": []}, "too few places"),
        ({"places": [place(str(number)) for number in range(1001)], "roads": []}, "limit is 1000"),
        (town(roads=[["Cove", "Dock", "blue"]] * 20_000), "limit is 20000"),
        (town(format=2), "newer"),
        ([], "object"),
    ],
)
def test_a_bad_map_names_its_fault(bad, named):
    with pytest.raises(Malformed, match=named):
        read_map(bad)


def test_a_map_as_people_write_it_reads_like_a_clean_one():
    words = {"green": ["Verde", "GRÜN"], "blue": ["blu", " Blau"], "purple": ["viola", "Lila"]}
    roads = [[start.upper(), f" {end} ", word] for start, end, colour in TOWN["roads"] for word in words[colour]]
    loose = {"Name": "Town", "PLACES": TOWN["places"], "roads": roads, "format": 1, "picture": "AAAA"}
    assert read_map(loose) == read_map(TOWN)


def test_a_thousand_places_are_taken_but_not_endless_routes():
    assert len(Network(read_map(random_map(Random(0), 1000)), Options().reach).city.places) == 1000
    names = [str(number) for number in range(40)]
    dense = read_map(
        {"places": list(map(place, names)), "roads": [[*pair, "green"] for pair in combinations(names, 2)]}
    )
    with pytest.raises(Malformed, match="too many routes"):
        Network(dense, Options().reach)


def test_pasted_names_are_kept_once_and_in_order():
    assert places.readings("Pier 10\r\nÈze, pier 9;EZE\n\n  Fort   Sud ") == [["Èze", "Fort Sud", "pier 9", "Pier 10"]]
    assert places.key("かき") != places.key("かぎ")


EIGHT = ["Borsa", "Ca' d'Oro", "Duomo", "Eremo", "Faro", "Lago Belton", "Pier 9", "Zecca"]


def pasted(row, names=EIGHT):
    return "".join(row.format(name=name, n=n, abc="abcdefghi"[n - 1]) + "\r\n" for n, name in enumerate(names, 1))


@pytest.mark.parametrize(
    "text",
    [
        *map(pasted, ("{n}.\t{name}", "{abc})\t{name}", "\uf0b7\t{name}", "\uf0b7 {name}", "o\t{name}", "{name}\t")),
        *map(pasted, ("**{name}**", "- **{name}**", "{n}. __{name}__", "**{n}. {name}**", "- [ ] `{name}`")),
        *map(pasted, ("{n}\t{name}", "{name}\t0,{n}\t{n}", "{name}\tgreen", '{n},"{name}"', "{n};{name};")),
        "Our board\nNo.\tWhere\n" + pasted("{n}\t{name}"),
        "| Place | Card |\n|:---|---|\n" + pasted("| {name} | {n} |"),
        "## Our board\nThe places:\n\n" + pasted("{name}\u200b"),
        "\t".join(EIGHT),
    ],
)
def test_a_list_from_word_a_spreadsheet_or_a_chat_is_read_as_meant(text):
    assert places.readings(text) == [EIGHT]


def test_a_number_in_a_name_stays():
    names = ["4. Novembre", *EIGHT]
    assert places.readings(pasted("{n}. {name}", names)) == [names]
    for row in ("{name}", "{n}.\t{name}", "• {name}"):
        assert places.readings(pasted(row, names))[0] == names


def test_two_columns_of_words_and_a_comma_in_a_name_can_be_read_in_several_ways():
    both, first, second = places.readings(pasted("{name}\tnear {abc}"))
    assert (first, len(second), len(both)) == (EIGHT, 8, 16)
    assert ["Alba, Nord", *EIGHT] in places.readings(pasted("{name}", ["Alba, Nord", *EIGHT]))


def test_a_map_s_misspelt_key_is_refused_by_name_and_a_stranger_s_is_passed_over():
    city = bundled_map().to_json()
    assert read_map(city | {"author": {"name": "Ada"}, "place": "Rome"}) == bundled_map()
    city["optoins"] = city.pop("options")
    with pytest.raises(Malformed, match=r"optoins.*options"):
        read_map(city)


def test_the_bundled_map_is_ours_and_easy_to_read():
    city = bundled_map()
    assert (len(city.places), city.invented, read_map(city.to_json())) == (40, True, city)
    for one, other in combinations(city.places, 2):
        assert abs(one.x - other.x) > 0.12 or abs(one.y - other.y) > 0.11

    def side(a, b, c):
        a, b, c = (city.by_name[name] for name in (a, b, c))
        return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)

    for (a, b, _), (c, d, _) in combinations(city.roads, 2):
        assert side(a, b, c) * side(a, b, d) >= 0 or side(c, d, a) * side(c, d, b) >= 0, "two roads cross"


ODD = [None, True, -1, 0, 2, 1e308, 10**400, "", "Cove", "eva", "\0", "\ud800", "{0}", "x" * 99, [], [[]], {}, {"a": 1}]


def damaged(value, random):
    """A copy with one part replaced, removed or doubled."""
    value = holder = copy.deepcopy(value)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.75):
            break
        holder = holder[key]
    if random.random() < 0.2:
        del holder[key]
    else:
        holder[key] = random.choice([*ODD, [holder[key]] * 2])
    return value


@pytest.mark.parametrize(
    ("points", "words"),
    [([[0, 0], [1, 1]], "at least three"), ([[0, 0], [1, 1], [9, 9]], "from 0 to 1"), ([[0, 0]] * 501, "limit is 500")],
)
def test_scenery_that_cannot_be_painted_is_refused(points, words):
    with pytest.raises(Malformed, match=words):
        read_map(town(scenery=[{"kind": "park", "points": points}]))


def test_fuzzed_maps_and_headers_are_read_or_refused():
    random, refused = Random(0), 0
    city = read_map(town(scenery=bundled_map().to_json()["scenery"][:1], options={"danger": 5}, aspect=1.5))
    headers = [new_header(board, START, Options(), share_pawns(["Ada"], ["Bo"])) for board in (city, city.names)]
    for _ in range(1500):
        try:
            json.dumps(RULES.report(RULES.start(damaged(random.choice(headers), random)), "all"))
        except Refusal as refusal:
            refused += bool(str(refusal.reason).encode())
    assert 500 < refused < 1500


@pytest.mark.parametrize("city", [TOWN, None])
def test_fuzzed_lines_are_played_or_refused(city):
    random, played = Random(1), 0
    others = [
        lines.mark(["Cove"]),
        lines.correct("ginko", "Hill"),
        lines.add_road(("Abbey", "Forge", "blue")),
        lines.add_place("Isle"),
        {"do": "taken_back", "what": "roll", "pawn": "ginko"},
        line("fight ginko eva 1"),
    ]
    state = begin(city)
    for good, _after in random_game(begin(), random, 8):
        for each in [good] * 8 + others:
            with contextlib.suppress(Refusal):
                after = RULES.apply(state, damaged(each, random))
                played += bool(str(RULES.describe(after, "all")).encode() and sentences.log(police_view(after)))
        state = play(state, good)
    assert played > 10


def test_adding_a_road_to_a_saved_map_keeps_its_unfinished_edit():
    saved, road = maps.save(maps.Board(read_map(TOWN))), Road("Abbey", "Forge", Colour.BLUE)
    maps.save_tracing(edited := replace(saved, city=replace(saved.city, roads=saved.city.roads[1:])))
    maps.extend(saved.id, None, road)
    assert maps.load(saved.id).city.roads == (*saved.city.roads, road)
    assert maps.load_tracing(saved.id) == replace(edited, city=replace(edited.city, roads=(*edited.city.roads, road)))


ISLE, FERRY = Place("Isle", 0.5, 0.9), Road("Isle", "Cove", Colour.BLUE)


@pytest.mark.parametrize(
    ("edit", "added_places", "added_roads"),
    [
        (lambda tracing: tracing.move_place("Cove", (0.1, 0.1)), [ISLE], [FERRY]),
        (lambda tracing: tracing.rename_place("Cove", "Bay"), [ISLE], [FERRY._replace(end="Bay")]),
        (lambda tracing: tracing.remove_place("Cove"), [ISLE], []),
        (lambda tracing: tracing.add_place("ISLE", (0.4, 0.8)), [], [FERRY._replace(start="ISLE")]),
    ],
    ids=["moved", "renamed", "removed", "added"],
)
def test_an_unfinished_edit_gets_as_much_of_an_addition_as_fits_it(edit, added_places, added_roads):
    edit(tracing := Tracing(maps.save(maps.Board(read_map(TOWN)))))
    for _try in range(2):  # as after a full disk
        maps.extend(tracing.board.id, ISLE, FERRY)
    city = maps.load_tracing(tracing.board.id).city
    assert (city.places, city.roads) == ((*tracing.city.places, *added_places), (*tracing.city.roads, *added_roads))
    assert maps.load(tracing.board.id).city == read_map(town([ISLE._asdict()], [FERRY]))


def test_a_name_is_added_to_a_list_and_to_its_unfinished_edit():
    tracing = Tracing(maps.save(maps.Board(listed_places(tuple(EIGHT)))))
    tracing.move_place("Faro", (0.1, 0.1))
    maps.extend(tracing.board.id, "Isle", None)
    *edited, added = maps.load_tracing(tracing.board.id).city.places
    assert (tuple(edited), added.name) == (tracing.city.places, "Isle")
    assert maps.load(tracing.board.id).city == listed_places((*EIGHT, "Isle"))
