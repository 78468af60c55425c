"""Who gets in, what each seat is sent, and that a move is made once."""

import hmac
import json
import logging
import os
import re
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.core.errors import NotSaved, Refusal
from companion.frontends import web
from companion.frontends.web import limits, server
from companion.frontends.web.server import PhoneServer
from companion.games.fuga.page import FugaPage
from companion.games.fuga.rules.pieces import Side, Strength
from companion.games.thieves.actions import EnterCounts
from companion.games.thieves.rules.gems import Gems
from companion.records import backup, disk, history, open_record
from tests.fuga.town import BOTH_HIDE, NAMES, TOWN, line
from tests.web.helpers import fuga, reply_on, thieves, touch, until
from tools.phone import Phone

PASS = line("pass", "diabolik")
PATHS = ("", "/views", "/alive", "/pictures/scenery", "/move", "/photo")


def test_each_seat_of_each_game_has_128_bits_of_its_own_at_the_end_of_its_link(serve):
    games = serve(fuga()), serve(fuga()), serve(thieves())
    ends = [served.link(seat).rpartition("/")[2].lstrip("#") for served in games for seat in served.server.seats]
    assert len(set(ends)) == 10 and all(re.fullmatch("[0-9a-f]{32}", end) for end in ends)


def test_a_secret_is_compared_with_every_seats_in_constant_time(serve, monkeypatch):
    phones, compared, compare = serve(fuga()).server, [], hmac.compare_digest
    monkeypatch.setattr(hmac, "compare_digest", lambda *pair: compared.append(pair) or compare(*pair))
    assert [phones.seat_of(each) for each in (phones.links.secrets["police"], "", "é\udc80")] == ["police", None, None]
    assert len(compared) == 9


def test_a_wrong_secret_gets_nothing_of_the_game(serve):
    served, other = serve(fuga(*BOTH_HIDE)), serve(fuga())
    link, before = served.link("criminals"), served.lines()
    base, replies = link.rpartition("/")[0], set()
    for wrong in (link[:-1], link + "0", link[:-1] + "x", f"{base}/#{other.server.links.secrets['criminals']}"):
        phone = Phone(wrong)
        replies |= {phone.ask(path, b"{}" if path in PATHS[4:] else None) for path in PATHS}
        phone.close()
    ((status, text),) = replies
    assert status == 404 and not re.search("Fuga|Castle|Ada", text.decode()) and served.lines() == before


def test_no_secret_is_in_a_record_a_backup_a_log_a_view_or_a_referrer(serve, tmp_path, capfd, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    served = serve(fuga())
    phone, secrets = served.phone("criminals"), served.server.links.secrets
    served.play(phone, *BOTH_HIDE)
    served.raw(f"GET /{secrets['police']} and more\r\n\r\n".encode())
    monkeypatch.setattr(FugaPage, "move", lambda *_all: {}[secrets["criminals"] + "Castle"])
    assert phone.ask("/move", phone.envelope({}))[0] == 500
    backup.make(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        kept = [archive.read(name).decode() for name in archive.namelist()]
    _status, page = served.raw(f"GET /{secrets['table']} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
    printed = "".join([*capfd.readouterr(), caplog.text])
    everything = "".join([*kept, served.path.read_text(), printed, page.decode(), str(phone.messages)])
    assert served.path.read_text() in kept and "KeyError" in printed
    assert not any(each in everything for each in secrets.values())
    assert b"Referrer-Policy: no-referrer" in page


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_the_secrets_file_is_the_owners_alone_and_goes_with_its_game(serve):
    served = serve(fuga())
    file = disk.phones_file(served.path)
    assert file.stat().st_mode & 0o777 == 0o600
    served.stop()
    history.delete(served.path)
    assert not file.exists()


def test_links_outlive_a_restart_but_not_their_game(serve):
    served = serve(fuga())
    link = served.link("police")
    served.stop()
    served.start()
    assert served.link("police") == link
    served.stop()
    shutil.copy(fuga(names=(["Cy"], ["Di"])), served.path)
    served.start()
    assert link[-32:] not in served.server.links.secrets.values()


@pytest.mark.parametrize(
    "damage",
    [
        lambda kept: "",
        lambda kept: json.dumps(kept)[:60],
        lambda kept: json.dumps(kept | {"secrets": {"police": ""}}),
        lambda kept: json.dumps(kept | {"secrets": dict.fromkeys(kept["secrets"], "0" * 32)}),
        lambda kept: json.dumps(kept | {"secrets": ["police"]}),
        lambda kept: json.dumps(kept | {"port": 2**16}),
    ],
)
def test_a_damaged_secrets_file_gives_new_secrets(serve, damage):
    served = serve(fuga())
    file, before = disk.phones_file(served.path), served.server.links.secrets
    served.stop()
    file.write_text(damage(json.loads(file.read_text())))
    served.start()
    after = set(served.server.links.secrets.values())
    assert len(after - set(before.values())) == 3 and {len(each) for each in after} == {32}


def test_a_secrets_file_of_this_format_opens_and_a_later_one_is_left_alone(serve):
    served = serve(fuga())
    file, secret = disk.phones_file(served.path), "0123456789abcdef" * 2
    served.do(served.server.close)
    kept = {"format": 1, "game": served.match.identity, "on": True, "port": 0, "epoch": 6}
    file.write_text(json.dumps(kept | {"secrets": {"police": secret}, "joined": ["police"]}))
    served.stop()
    served.start()
    assert served.link("police").endswith(secret) and served.phone("police").epoch == 7
    served.do(served.server.close)
    file.write_text('{"format": 2}')
    with pytest.raises(Refusal, match="newer than this app"):
        served.do(PhoneServer, served.match, FugaPage(), print, web.LOOPBACK, 0)
    assert file.read_text() == '{"format": 2}'


def test_a_seat_that_is_taken_back_loses_its_pages_and_even_a_move_on_its_way(serve):
    served = serve(fuga())
    phone, police = served.phone("criminals"), served.phone("police")
    body = json.dumps(phone.envelope(PASS)).encode()
    head = f"POST /{served.link('criminals')[-32:]}/move HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n"
    with served.connect() as slow:
        slow.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
        police.call()
        served.do(served.server.take_back, "criminals")
        slow.sendall(body)
        assert reply_on(slow)[0] == 404
    until(lambda: not phone.linked)
    assert phone.call()[0] == 404 and police.linked and served.lines() == []
    served.stop()
    served.start()
    assert phone.call()[0] == 404 and served.phone("criminals").view["private"]


@pytest.mark.parametrize("board", [TOWN, NAMES], ids=["map", "list"])
def test_twin_games_send_the_other_seats_the_same_bytes(serve, board):
    """The twins hide in different places, and only one of them plans, asks for a hint and is refused."""

    def game(first, second, restless):
        served = serve(fuga(board=board))
        criminals, police, table = (served.phone(seat) for seat in ("criminals", "police", "table"))
        if restless:
            for place in ("Docks", "Castle", "Abbey"):
                served.play(criminals, touch("area", place))
            criminals.ask("/move", criminals.envelope(touch("key", "hint")))
            served.caught_up(criminals)
            assert criminals.ask("/move", criminals.envelope(line("sneak", "eva", "Inn")))[0] == 422
        served.play(criminals, line("hide", "diabolik", first, via=[]), BOTH_HIDE[1])
        served.play(police, line("move", "ginko", "Garden"), line("investigate", "ginko"), touch("key", "end-phase"))
        served.play(criminals, line("sneak", "diabolik", second, via=[]), {"do": "undo"}, {"do": "redo"})
        served.caught_up(police, table)
        refused = [police.ask("/move", police.envelope(touch("pawn", "diabolik"))), police.ask("")]
        probes = [line(do, "diabolik", place) for do in ("correct", "move", "sneak") for place in ("Castle", "Abbey")]
        refused += [police.ask("/move", police.envelope(move)) for move in probes]
        return criminals.messages, [police.messages, table.messages, police.epoch, refused]

    one, two = game("Bridge", "Castle", restless=True), game("Elms", "Abbey", restless=False)
    assert one[0][-1] != two[0][-1]
    assert one[1] == two[1] and len(one[1][0]) == 9


def test_a_seat_enters_only_its_own_moves_and_the_table_none(serve):
    served = serve(fuga(*BOTH_HIDE))
    criminals, police, table = (served.phone(seat) for seat in ("criminals", "police", "table"))
    tries = [
        (criminals, line("investigate", "ginko")),
        (criminals, touch("key", "end-phase")),
        (criminals, touch("drop_curtain")),
        (police, {"command": "lift_pin"}),
        (police, line("sneak", "eva", "Jetty")),
        (police, {"do": "note", "notes": {"pin_lifted": True}}),
        (police, {"do": "concede", "by": "criminals"}),
        (table, line("investigate", "ginko")),
        (table, {"do": "undo"}),
    ]
    assert [phone.ask("/move", phone.envelope(move))[0] for phone, move in tries] == [
        *(422, 422, 400, 400, 422, 400, 400, 403, 403)
    ]
    assert len(served.lines()) == 2 and (table.view["devices"][""]["rows"], table.view["undo"]) == ([], None)


def test_the_computers_side_has_no_seat(serve):
    served = serve(fuga(computer={Side.CRIMINALS: Strength.RANDOM}))
    assert set(served.server.links.secrets) == {"police", "table"}


def test_master_thieves_phones_enter_nothing_but_the_count(serve):
    playing, counting = serve(thieves(box="tracked")), serve(thieves())
    counting.play(counting.phone("player:0"), {"choose": "by-hand"})
    for served, seat, move, status in [
        (playing, "table", {"do": "end"}, 403),
        (playing, "player:0", {"do": "end"}, 422),
        (playing, "player:0", {"counted": {"Ada:black": [1, 0, 0]}}, 422),
        (counting, "player:0", {"choose": "podium"}, 422),
        (counting, "player:0", {"counted": {"Zed:black": [1, 0, 0]}}, 422),
        (counting, "player:0", {"counted": {"Bo:black": [1, 0, 0]}}, 422),
        (counting, "player:0", {"counted": {"Ada:white": [0, 0, 1]}}, 422),
        (counting, "player:0", {"counted": {"Ada:black": [-1, 0, 0]}}, 400),
        (counting, "player:0", {"do": "correct", "players": {"Ada": {"alarm": False}}}, 400),
    ]:
        phone = served.phone(seat)
        assert phone.ask("/move", phone.envelope(move))[0] == status, move
    assert playing.phone("player:0").ask("/photo", b"photo")[0] == 422
    assert playing.lines() == counting.lines() == []


def test_a_hands_free_game_has_seats_that_only_watch(serve):
    served = serve(thieves(box="followed"))
    phone = served.phone("player:1")
    served.at_the_tablet("table", {"do": "correct", "players": {"Bo": {"black": {"ruby": 1}}}})
    served.caught_up(phone)
    assert phone.view["me"] == "Bo" and phone.view["players"][1]["black"]["told"] == "1 ruby"
    assert [phone.ask("/move", phone.envelope({"do": do}))[0] for do in ("end", "undo", "redo")] == [422] * 3


def test_phones_do_not_wait_for_the_tablets_screen(serve):
    served, had = serve(fuga()), []
    phone = served.phone("criminals")
    served.do(served.match.watch, "table", lambda _update: had.append(until(lambda: len(phone.messages) == 2)))
    served.at_the_tablet("criminals", PASS)
    assert len(had) == 1


def test_the_view_is_on_its_way_before_the_tablet_begins_its_screen(serve, monkeypatch):
    monkeypatch.setattr(server, "_HEAD_START", 60)
    served = serve(fuga())
    phone, sent = served.phone("police"), []
    until(lambda: served.server.pages["police"])
    (stream,) = served.server._routes._streams["police"]
    served.do(served.match.watch, "table", lambda _update: sent.append(stream.sent))
    served.at_the_tablet("criminals", BOTH_HIDE[0])
    assert sent == [2] and phone.linked


def test_a_move_is_made_once_however_often_it_is_sent(serve):
    served = serve(fuga())
    phone = served.phone("criminals")
    sent = phone.envelope(PASS)
    with ThreadPoolExecutor(6) as senders:
        assert set(senders.map(lambda _each: phone.ask("/move", sent), range(6))) == {(200, b'{"version":2}')}
    assert phone.ask("/move", sent | {"name": "another"})[0] == 409
    assert len(served.lines()) == 1


def test_a_move_that_is_sent_again_after_a_restart_is_not_made_again(serve):
    served = serve(fuga())
    phone = served.phone("police")
    sent = phone.envelope({"do": "mark", "places": ["Inn"]})
    assert phone.ask("/move", sent)[0] == 200
    served.play(phone, {"do": "unmark", "places": ["Inn"]})
    served.stop()
    until(lambda: not phone.linked)
    served.start()
    assert served.phone("police").view["version"] == sent["version"]
    assert phone.ask("/move", sent)[0] == 409 and len(served.lines()) == 2


def test_a_move_that_the_app_was_too_long_asleep_for_is_never_made(serve, monkeypatch):
    monkeypatch.setattr(limits, "MATCH_TIME", 0.05)
    served, awake = serve(fuga()), threading.Event()
    phone = served.phone("criminals")
    served.thread.submit(awake.wait)
    status, _text = phone.ask("/move", phone.envelope(PASS))
    awake.set()
    assert (status, served.do(served.lines)) == (503, [])


def test_a_full_disk_is_told_to_the_phone_and_the_same_move_can_be_sent_again(serve, monkeypatch):
    def full(*_arguments):
        raise NotSaved("The disk is full.")

    served = serve(fuga())
    phone = served.phone("criminals")
    sent = phone.envelope(PASS)
    with monkeypatch.context() as patch:
        patch.setattr(open_record.Journal, "append", full)
        assert phone.ask("/move", sent) == (507, b"The disk is full.")
    assert phone.ask("/move", sent)[0] == 200 and len(served.lines()) == 1


def test_each_phone_has_its_own_language(serve):
    served = serve(fuga())
    phones = [served.phone("police", language) for language in ("fr-FR,de;q=0.8,en;q=0.5", "it-CH", "ja", "")]
    assert [phone.view["seat"] for phone in phones] == ["Polizei", "Polizia", "Police", "Police"]
    assert "deve aspettare" in phones[1].ask("/move", phones[1].envelope(line("pass", "ginko")))[1].decode()


def test_whatever_a_page_sends_is_played_or_refused_in_a_few_words(serve, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_A_SECOND", 10**6)
    games = serve(fuga()), serve(thieves())
    seats = [(games[0], games[0].phone("criminals")), (games[1], games[1].phone("player:0"))]
    known = st.sampled_from(["hide", "move", "mark", "add_road", "eva", "Inn", "Ada", "black", "white", "\udc80", ""])
    leaves = known | st.none() | st.booleans() | st.integers() | st.floats()
    values = st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(known, inner), max_leaves=5
    )
    keys = st.sampled_from(
        ["to", "via", "gesture", "target", "places", "road", "roads", "seen", "device", "choose", "counted", "do"]
    )
    starts = st.sampled_from(
        [{}, {"pawn": "eva"}, touch("drag", "eva"), line("hide", "eva", "Inn"), {"do": "add_road"}]
    )

    @settings(max_examples=100)
    @given(st.sampled_from(seats), starts, st.dictionaries(keys, values, max_size=2))
    def send(seat, start, more):
        served, phone = seat
        served.caught_up(phone)
        before, move = served.lines(), start | more
        status, text = phone.ask("/move", phone.envelope(move))
        assert status == 200 or (status in (400, 422) and len(text) < 400 and served.lines() == before)

    send()


def test_the_likeliest_address_comes_first(monkeypatch):
    adapters = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth0", "10.1.2.3"), ("wlan0", "192.168.1.9")]
    monkeypatch.setattr(web, "_elsewhere", lambda: adapters)
    assert web.addresses(web.EVERY_ADDRESS) == ["192.168.1.9", "10.1.2.3", "172.17.0.1"]
    assert web.addresses(web.LOOPBACK) == ["127.0.0.1"]


def at_the_same_moment(*moves):
    """Each phone sends a move that it made before any of them arrived. Gives the statuses."""
    sent = [(phone, phone.envelope(move)) for phone, move in moves]
    return [phone.ask("/move", envelope)[0] for phone, envelope in sent]


def test_two_players_agree_at_the_same_moment(serve):
    served = serve(thieves())
    ada, bo = (served.phone(f"player:{index}") for index in range(2))
    for phone in (ada, bo):
        served.play(phone, {"choose": "by-hand"}, {"choose": "counted"})
    served.at_the_tablet("table", EnterCounts({(name, "black"): Gems(1) for name in ("Ada", "Bo")}))
    served.caught_up(ada, bo)
    assert at_the_same_moment((ada, {"choose": "agree:player:0"}), (bo, {"choose": "agree:player:1"})) == [200, 200]
    assert list(served.lines()[-1]["players"]) == ["Ada", "Bo"]


def test_two_players_confirm_at_the_same_moment(serve):
    served = serve(thieves())
    ada, bo = (served.phone(f"player:{index}") for index in range(2))
    for phone, name in ((ada, "Ada"), (bo, "Bo")):
        served.play(phone, {"choose": "by-hand"}, {"counted": {f"{name}:black": [1, 0, 0]}})
    served.caught_up(ada, bo)
    assert at_the_same_moment((ada, {"choose": "counted"}), (bo, {"choose": "counted"})) == [200, 200]
    assert [list(each["players"]) for each in served.lines()] == [["Ada"], ["Bo"]]


def test_a_criminals_move_rests_on_their_own_plan_and_not_on_their_partners(serve):
    served = serve(fuga())
    ada, bo = served.phone("criminals"), served.phone("criminals")
    served.play(bo, touch("key", "pawn:eva", "bo"), touch("area", "Inn", "bo"))
    served.caught_up(ada)
    assert at_the_same_moment((bo, touch("key", "hide", "bo")), (ada, touch("area", "Bridge"))) == [200, 200]
    served.play(bo, touch("key", "pawn:diabolik", "bo"))
    served.caught_up(ada)
    assert at_the_same_moment((ada, touch("area", "Docks")), (bo, touch("key", "hide", "bo"))) == [200, 409]


def test_moves_of_one_side_at_the_same_moment_all_count(serve):
    served = serve(fuga())
    ada, bo, cy, dara = (served.phone(side) for side in Side for _phone in range(2))
    served.play(ada, touch("area", "Bridge"))
    served.play(bo, touch("key", "pawn:eva", "bo"), touch("area", "Inn", "bo"))
    served.caught_up(ada)
    assert at_the_same_moment((ada, touch("key", "hide")), (bo, touch("key", "hide", "bo"))) == [200, 200]
    served.play(cy, touch("pawn", "ginko", "cy"))
    served.play(dara, touch("pawn", "morrigan", "dara"))
    served.caught_up(cy)
    assert at_the_same_moment((cy, touch("area", "Garden", "cy")), (dara, touch("area", "Kiln", "dara"))) == [200, 200]
    assert [each["to"] for each in served.lines()] == ["Bridge", "Inn", "Garden", "Kiln"]
