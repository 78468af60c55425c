import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from companion.core.errors import Refusal
from companion.devices.dock import sensors
from companion.devices.dock.bench import build
from companion.devices.dock.sensors import DockSettings, Thresholds
from companion.frontends.cli import main
from tests.dock.messy import closed

PLAY = '{"ms": 0, "block": [[2, "east"]], "for": 600}\n{"ms": 300, "knock": {"tray": 0.5, "base": 0.02}}\n'
EVENTS = [{"event": "opened", "level": 2, "side": "east"}, {"event": "fell"}, closed(2, "east", True)]


def simulate(folder, *contents):
    files = [folder / f"{index}.jsonl" for index in range(len(contents))]
    for file, content in zip(files, contents, strict=True):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    result = CliRunner().invoke(main, ["dock", "simulate", *map(str, files), "--json"])
    answers = [json.loads(row) for row in result.stdout.splitlines()]
    assert [answer.pop("file") for answer in answers] == list(map(str, files))
    return result.exit_code, answers


def test_scenarios_as_people_save_them(tmp_path):
    forms = [
        PLAY,
        PLAY.encode("utf-16"),
        "\ufeff" + PLAY.upper().replace("\n", " \r\n\r\n"),
        "\n".join(PLAY.split("\n")[::-1]),
    ]
    assert simulate(tmp_path, *forms) == (0, [{"events": EVENTS}] * 4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "must be an object"),
        ('{"ms": 5}', "needs one of"),
        ('{"ms": -1, "ambient": 0}', "“ms”"),
        ('{"ms": 1e9, "ambient": 0}', "“ms”"),
        ('{"ms": 1, "ambient": 2}', "from 0 to 1"),
        ('{"ms": 1, "block": [[2, "east"]]}', "“for” is missing"),
        ('{"ms": 1, "block": [2, "east"], "for": 5}', "a level and a side"),
        ('{"ms": 1, "block": [[4, "east"]], "for": 5}', "“level”"),
        ('{"ms": 1, "knock": {"trey": 1}}', "trey"),
        ('{"ms": 1, "magnet": {"corner": "north", "pole": "north"}}', "“corner”"),
    ],
)
def test_a_bad_scenario_is_named_and_the_others_still_run(tmp_path, line, cause):
    status, (refused, fine) = simulate(tmp_path, PLAY + line, "")
    assert (status, refused["line"], fine) == (1, 3, {"events": []})
    assert cause in refused["error"]


def test_missing_tools_are_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match=r"apt install .*libsimavr-dev"):
        build(tmp_path)


def test_watch_hears_the_simulated_dock_on_its_pty(tmp_path):
    (tmp_path / "play.jsonl").write_text(PLAY + '{"ms": 2500, "ambient": 0.1}')

    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "companion", "dock", *arguments],
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    with start("simulate", "--pty", tmp_path / "play.jsonl") as bench:
        port = bench.stdout.readline().split()[-1]
        with start("watch", "--json", "--port", port) as watch:
            try:
                assert bench.wait(60) == 0
            finally:
                bench.kill()
                watch.send_signal(signal.SIGINT)
            assert [json.loads(row) for row in watch.stdout] == EVENTS
    assert watch.returncode == 0


def test_watch_gives_up_on_a_port_that_is_not_there(tmp_path):
    result = CliRunner().invoke(main, ["dock", "watch", "--port", str(tmp_path / "none")])
    assert result.exit_code == 1
    assert "There is no port" in result.stderr


def test_settings_start_off_and_are_kept():
    assert not sensors.load_settings().on
    settings = DockSettings(True, "COM3", Thresholds(gem=0.07, hall_rest=(0.4, 0.5, 0.6, 0.5)))
    sensors.save_settings(settings)
    assert sensors.load_settings() == settings


@pytest.mark.parametrize(
    "stored", ["{", '{"format": 1, "port": 3}', '{"format": 1, "thresholds": {"hall_rest": [0.5]}}']
)
def test_damaged_settings_are_named_and_can_be_replaced(stored):
    sensors.save_settings(DockSettings())
    sensors.settings_path().write_text(stored)
    with pytest.raises(Refusal, match=r"dock\.json"):
        sensors.load_settings()
    sensors.save_settings(DockSettings(on=True))
    assert sensors.load_settings().on


def test_newer_settings_are_left_untouched():
    sensors.save_settings(DockSettings())
    sensors.settings_path().write_text('{"format": 2}')
    for use in (sensors.load_settings, lambda: sensors.save_settings(DockSettings())):
        with pytest.raises(Refusal, match="newer"):
            use()
    assert sensors.settings_path().read_text() == '{"format": 2}'
