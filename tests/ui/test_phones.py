"""The tablet's side of the phones, and whole games beside it in a real Chromium."""

import json
import socket
from contextlib import closing

import cv2
import numpy as np
import pytest

from companion.frontends import plugins
from companion.frontends.kivy import phones
from companion.frontends.kivy.kit.screen import GameScreen
from companion.frontends.web import server
from companion.games.fuga.demo import fuga_taps as taps
from companion.games.fuga.rules.options import Options
from companion.games.fuga.rules.pieces import Side
from companion.games.fuga.screens.curtain import Curtain, CurtainStage
from companion.games.fuga.seating import sealed
from companion.records import disk, reader
from tests.records.helpers import room_for
from tests.ui.fuga_helpers import begin, quick, secret_is_showing, tap  # noqa: F401
from tests.web.helpers import fuga, thieves
from tests.web.test_thieves_page import send_photo, written
from tools.phone import Phone
from vision import samples


@pytest.fixture(autouse=True)
def any_port(monkeypatch):
    monkeypatch.setattr(server, "USUAL_PORT", 0)


def scan(app):
    """What a camera reads off the tablet."""
    return cv2.QRCodeDetectorAruco().detectAndDecode(np.array(app.picture()))[0]


def serving(app):
    return app.shell.screen.phones.server


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def restart(app):
    from companion.demo.driver import Driver

    app.close()
    Driver.__init__(app)


def join(app, seat):
    phone = Phone(serving(app).link(seat, "127.0.0.1"))
    app.wait(lambda: serving(app).pages[seat])
    return closing(phone)


def test_it_listens_only_while_phones_are_switched_on(app):
    game = begin(app)
    assert serving(app) is None and not disk.phones_file(game.path).exists()
    app.tap("phones")
    port = serving(app).port
    assert listens(port)
    app.shell.home()
    assert not listens(port)
    plugins.resume(app.shell, game.path)
    assert listens(port)
    tap(app, "phones", "phones-off")
    assert not listens(port)
    app.shell.home()
    plugins.resume(app.shell, game.path)
    assert serving(app) is None and not listens(port)


def test_switching_off_on_a_full_disk_is_saved_by_trying_again(app):
    game = begin(app)
    app.tap("phones")
    with room_for(0):
        app.tap("phones-off")
    app.tap("confirm")
    app.shell.home()
    plugins.resume(app.shell, game.path)
    assert serving(app) is None


def test_the_criminals_code_shows_only_behind_the_curtain_and_its_pin(app):
    begin(app, pin=sealed("1234"))
    app.tap("phones")
    link = serving(app).link("criminals", "127.0.0.1")
    for seat in ("police", "table", "criminals"):
        app.tap(f"seat:{seat}")
        assert scan(app) == ("" if seat == "criminals" else serving(app).link(seat, "127.0.0.1"))
        assert not app.shows(link[-32:])
    app.tap("uncover")
    taps.hold(app)
    assert scan(app) == ""
    tap(app, *(f"digit:{digit}" for digit in "1234"))
    assert scan(app) == link
    app.shell.pause()
    assert scan(app) == "" and not app.shows(link[-32:]) and not secret_is_showing(app)


def test_a_forgotten_pin_is_lifted_on_the_criminals_phone_and_the_curtain_says_so(app, handset):
    begin(app, pin=sealed("1234"))
    tap(app, "phones", "done")
    phone = handset(serving(app).link("criminals", "127.0.0.1"))
    app.wait(lambda: serving(app).pages["criminals"])
    taps.open_view(app)
    tap(app, "forgot", "agree:criminals")
    phone.page.click("[data-key='agree:criminals']")
    app.wait(lambda: app.shows("The PIN has been lifted."))
    taps.hold(app)
    assert secret_is_showing(app)


def test_the_tablet_shows_who_has_joined_and_takes_a_seat_back(app):
    begin(app)
    tap(app, "phones", "seat:police")
    link = scan(app)
    assert app.find("seat:police").detail == "Not joined"
    with join(app, "police"):
        assert app.find("seat:police").detail == "1 phone"
    app.wait(lambda: app.find("seat:police").detail == "Asleep or away")
    with join(app, "police") as phone:
        app.tap("take-back")
        app.wait(lambda: not phone.linked and app.find("seat:police").detail == "Not joined")
        assert phone.call()[0] == 404
    assert scan(app) not in ("", link)


def test_it_says_what_to_try_and_offers_each_address(app, monkeypatch):
    found = ["tablet.test", "hotspot.test"]  # only shown: the server is on loopback
    monkeypatch.setattr(phones, "addresses", lambda _host: found)
    begin(app)
    tap(app, "phones", "seat:table", "trouble")
    assert all(map(app.shows, ("same Wi-Fi", "guest", "hotspot", f"firewall, on port {serving(app).port}")))
    assert app.keys("address:") == [f"address:{each}" for each in found]
    app.tap("address:hotspot.test")
    assert scan(app) == serving(app).link("table", "hotspot.test")
    found.clear()
    app.wait(lambda: app.shows("on no network"))
    found.append("cafe.test")
    app.wait(lambda: app.has("code"))
    assert scan(app) == serving(app).link("table", "cafe.test")


def test_if_its_port_is_taken_after_a_restart_it_takes_another_and_says_so(app):
    game = begin(app)
    app.tap("phones")
    with join(app, "police"):
        port = serving(app).port
        app.shell.home()
    with socket.create_server(("127.0.0.1", port)):
        plugins.resume(app.shell, game.path)
        assert serving(app).port != port and app.shows("scan its code again")


def test_the_game_goes_on_with_the_curtain_at_any_moment(app):
    game = begin(app)
    tap(app, "phones", "done")
    with join(app, "criminals") as phone:
        assert app.shows("The criminals are playing on their phone.")
        taps.open_view(app)
        for pawn in ("diabolik", "eva"):
            taps.enter(app, {"do": "pass", "pawn": pawn})
        tap(app, "public", "end-phase")
        assert game.view.round == 2 and app.has("hand-over")
        app.wait(lambda: "Round 2" in phone.view["devices"][""]["caption"] and phone.view["turn"])
    tap(app, "menu", "phones", "seat:criminals", "take-back", "done")
    taps.open_view(app)
    tap(app, "pass", "pass", "public", "end-phase")
    assert app.has("hold")


def test_a_whole_game_of_fuga_on_two_phones_with_no_hand_over_through_a_reload_and_a_restart(
    app, handset, look, monkeypatch
):
    game = begin(app, options=Options(danger=4))
    tap(app, "phones", "uncover")
    taps.hold(app)
    criminals = handset(scan(app), meanwhile=app.step).ready()
    app.tap("seat:police")
    police = handset(scan(app), "it", meanwhile=app.step).ready()
    app.tap("done")
    assert not secret_is_showing(app)
    stages, go = set(), Curtain.go
    monkeypatch.setattr(Curtain, "go", lambda curtain, stage: stages.add(stage) or go(curtain, stage))

    criminals.tap("place:Castle", "hide", "place:Inn", "hide")
    assert app.shows("Eva slips out of Elms into hiding.")
    police.tap("pawn:ginko", "place:Bridge", "investigate", "end-phase")
    assert app.shows("The criminals are playing on their phone.")

    criminals.tap("place:Docks")
    criminals.page.reload()
    criminals.ready().tap("sneak", "place:Jetty", "sneak")
    police.tap("pawn:ginko", "place:Castle", "investigate")
    assert app.shows("it is on Diabolik’s trail")
    assert "Jetty" in criminals.page.locator(".trails").inner_text()
    assert "Jetty" not in police.page.locator(".trails").inner_text()

    app.shell.home()
    for phone in (criminals, police):
        phone.wait_for("body[data-link=lost]")
    restart(app)
    plugins.resume(app.shell, game.path)
    police.ready().tap("end-phase")
    criminals.ready().tap("place:Harbour", "sneak")

    criminals.sees("The criminals win!")
    police.sees("Vincono i Criminali!")
    look(police, "fuga-over-it")
    assert "Harbour" not in police.text()
    police.tap("playback")
    assert "Harbour" in police.page.locator(".trails").inner_text()
    look(police, "fuga-route-it")
    assert app.shows("The criminals win!") and game.view.winner is Side.CRIMINALS
    assert stages <= {CurtainStage.PUBLIC} and app.taps == 0


@pytest.mark.parametrize("swapped", [False, True])
def test_a_rematch_keeps_the_phones_but_no_secret_that_was_public_opens_the_criminals_seat(app, handset, swapped):
    plugins.resume(app.shell, first := fuga())
    app.settle()
    tap(app, "phones", "done")
    before = {side: serving(app).link(side, "127.0.0.1") for side in Side}
    ada, bo = (handset(before[side], meanwhile=app.step).ready() for side in Side)
    bo.tap("menu", "concede", "confirm")
    app.wait(lambda: app.has("rematch"))
    tap(app, "rematch", *["swap"] * swapped, "start", "done")
    app.wait(lambda: isinstance(app.shell.screen, GameScreen) and serving(app))
    if swapped:
        ada.wait(lambda: ada.page.locator("#caption b").inner_text() == "Police")
        bo.wait_for(".gone")
        assert serving(app).links.secrets["criminals"] not in "".join(before.values())
    else:
        ada.tap("pass", "pass")
        bo.sees("Your turn")
    assert not disk.phones_file(first).exists()


def test_a_master_thieves_count_from_a_phones_photo_through_a_reload_and_a_restart(app, handset, look):
    path = thieves(names=("Ada", "Bo"), box="cards")
    plugins.resume(app.shell, path)
    app.settle()
    tap(app, "menu", "phones")
    ada = handset(scan(app), meanwhile=app.step).ready()
    app.tap("seat:player:1")
    bo = handset(scan(app), "de", meanwhile=app.step).ready()
    assert not ada.has("photo")
    look(ada, "thieves-cards")
    tap(app, "done", "menu", "score-now", "confirm")

    send_photo(ada, "photo", samples.sample_path("pair"))
    ada.wait(lambda: ada.has("counted"))
    look(ada, "thieves-pair")
    ada.tap("counted")
    app.shell.home()
    ada.wait_for("body[data-link=lost]")
    restart(app)
    plugins.resume(app.shell, path)
    truth = {cushion.colour: written(cushion) for cushion in samples.sample("pair")[1]}
    assert json.loads(path.read_text().splitlines()[-1])["players"] == {"Ada": truth}

    bo.page.reload()
    bo.ready().tap("by-hand", "Bo:white:diamond:plus", "counted", "podium", "confirm")
    ada.wait_for(".wins")
    look(ada, "thieves-over")
    timeline = reader.read(path).replay()
    assert timeline.rules.summary(timeline.state).winners == ("Ada",) and app.shell.screen.view.over
