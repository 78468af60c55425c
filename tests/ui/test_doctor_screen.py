import threading

from companion.devices import cameras
from companion.frontends import doctor
from companion.frontends.doctor import Finding
from companion.frontends.kivy import files


def test_findings_show_as_they_come_and_then_the_report_can_be_saved(app, monkeypatch, tmp_path):
    answer = threading.Event()
    monkeypatch.setattr(doctor, "photos", lambda: answer.wait() and Finding("trouble", "[b]Ada[/b]", "Do this."))
    monkeypatch.setattr(files, "export", lambda _shell, _title, name, write: write(tmp_path / name))
    app.tap("settings")
    app.tap("device")
    with cameras.unplugged():
        app.find("doctor").action()
        app.wait(lambda: app.shell.jobs == 1)
    assert app.shows("No camera was found") and app.shows("Checking…") and not app.has("report")
    answer.set()
    app.settle()
    assert app.shows("Do this.") and app.faults() == []
    app.tap("report")
    assert "Photos: TROUBLE" in (tmp_path / "table-companion-report.txt").read_text("utf-8")
