"""The criminals' seat over TLS, and the certificate."""

import json
import re
import ssl
import zipfile
from datetime import datetime

import pytest

from companion.frontends.web import LOOPBACK, certificate
from companion.records import backup, disk
from tests.fuga.town import BOTH_HIDE
from tests.web.helpers import Recorder, fuga, touch


def kept(home):
    (file,) = (home / ".certificates").iterdir()
    return file


def shown(served):
    with served.connect() as connection:
        return connection.getpeercert(binary_form=True)


def test_the_certificate_is_what_phones_want_and_is_kept_but_in_no_backup(serve, home, tmp_path):
    served = serve(fuga())
    first = shown(served)
    checking = ssl.create_default_context(cadata=first)
    with checking.wrap_socket(served.connect(tls=False), server_hostname=LOOPBACK) as connection:
        told = connection.getpeercert()
    begins, ends = (ssl.cert_time_to_seconds(told[key]) for key in ("notBefore", "notAfter"))
    assert begins < datetime.now().timestamp() < ends <= begins + 825 * 86400
    served.stop()
    served.start()
    assert shown(served) == first and kept(home).stat().st_mode & 0o777 == 0o600
    backup.make(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        assert not any(b"PRIVATE KEY" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize(
    "damage", [lambda pem: "", lambda pem: pem[:-200], lambda pem: "é", lambda pem: re.sub(r"\d{4}-", "2001-", pem)]
)
def test_a_damaged_or_outdated_certificate_is_replaced(home, damage):
    certificate.context_for(LOOPBACK)
    kept(home).write_text(damaged := damage(kept(home).read_text()))
    certificate.context_for(LOOPBACK)
    assert kept(home).read_text() != damaged and kept(home).read_text().endswith("END CERTIFICATE-----\n")


def test_the_criminals_secret_opens_nothing_over_plain_http(serve):
    served = serve(fuga(*BOTH_HIDE))
    assert ["#" in served.link(seat) for seat in served.server.seats] == [True, False, False]
    for path in ("", "/views", "/alive", "/pictures/scenery"):
        request = f"GET /{served.server.links.secrets['criminals']}{path} HTTP/1.1\r\nHost: a\r\n\r\n"
        status, reply = served.raw(request.encode(), tls=False)
        assert status == 404 and b"Castle" not in reply


def test_a_criminals_secret_from_before_tls_is_replaced(serve):
    served, secrets = serve(fuga()), {"criminals": "c" * 32, "police": "d" * 32}
    served.stop()
    stored = {"format": 1, "game": served.match.identity, "port": served.server.port}
    disk.phones_file(served.path).write_text(json.dumps(stored | {"secrets": secrets, "joined": [*secrets]}))
    served.start()
    server = served.server
    assert (server.seat_of("c" * 32), server.seat_of("d" * 32), server.links.joined) == (None, "police", ("police",))


def test_a_recording_of_the_traffic_holds_the_police_s_view_and_nothing_of_the_criminals(serve, handset):
    served = serve(fuga())
    with Recorder(served.link("police")) as wifi:
        criminals, police = (handset(wifi.through(served.link(seat))).ready() for seat in ("criminals", "police"))
        criminals.tap("place:Castle", "hide", "place:Inn", "hide")
        police.sees("Your turn")
    secrets = served.server.links.secrets
    assert wifi.holds(secrets["police"].encode()) and wifi.holds(b"slips out of Abbey")
    assert '"place":"Castle"' in served.phone("criminals").messages[-1].decode()
    for secret in (secrets["criminals"], '"place":"Castle"', '"target":"Castle"', '"private":true'):
        assert not wifi.holds(secret.encode())


def test_lengths_do_not_tell_one_place_from_another(serve, handset):
    served, sizes = serve(fuga()), set()
    phone, partner = handset(served.link("criminals")).ready(), served.phone("criminals")
    phone.page.on("request", lambda request: request.post_data and sizes.add(len(request.post_data)))
    phone.tap("place:Castle", "place:Docks")
    served.play(partner, touch("area", "Castle"), touch("area", "Bridge"))
    assert len(sizes) == 1 and {len(each) % 4096 for each in partner.messages} == {1}


@pytest.mark.parametrize("language", ["en", "it", "de"])
def test_the_page_before_the_warning_leads_on_with_the_secret(serve, handset, look, language):
    served = serve(fuga())
    phone = handset(served.link("criminals"), language, warned=True)
    assert {"en": "Advanced", "it": "Avanzate", "de": "Erweitert"}[language] in phone.text()
    secure = f"https://tablet.test:{served.server.port}/{served.link('criminals')[-32:]}"
    assert phone.page.get_attribute("a", "href") == secure
    look(phone, f"warning-{language}")


def test_an_old_browser_is_told_so(serve, handset, look):
    phone = handset(serve(fuga()).link("police")).ready()
    assert "too old" not in phone.text()
    phone.page.add_init_script("delete window.HTMLDialogElement")
    phone.page.reload()
    phone.sees("iOS 15.4")
    look(phone, "too-old")
