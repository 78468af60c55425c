import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from companion.frontends.cli import main
from companion.records.text import encode
from tests.records.helpers import record


@pytest.fixture(autouse=True)
def _records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thieves = record()
    (tmp_path / "città.jsonl").write_bytes(encode(thieves))
    (tmp_path / "open.jsonl").write_bytes(encode(thieves[:12]))
    (tmp_path / "torn.jsonl").write_bytes(encode(thieves[:13])[:-5])
    (tmp_path / "bad.jsonl").write_bytes(encode([*thieves[:2], thieves[1]]))
    (tmp_path / "fuga.jsonl").write_bytes(encode(record("fuga")[:3]))


def replay(*arguments):
    return CliRunner().invoke(main, ["replay", *arguments], catch_exceptions=False)


def answers(result):
    return [json.loads(row) for row in result.stdout.splitlines()]


def test_json_gives_a_line_for_each_file_in_order_and_a_refusal_stops_no_other():
    result = replay("bad.jsonl", "./città.jsonl", "gone.jsonl", "fuga.jsonl", "--json")
    bad, over, gone, fuga = answers(result)
    assert result.exit_code == 1
    assert (bad.keys(), bad["file"], bad["line"]) == ({"file", "error", "line"}, "bad.jsonl", 3)
    assert (over["file"], over["over"]) == ("./città.jsonl", True)
    assert gone == {"file": "gone.jsonl", "error": "There is no such file."}
    assert fuga["phase"] == "police"


def test_for_people_a_refusal_goes_to_standard_error_with_file_and_line():
    result = replay("bad.jsonl", "open.jsonl")
    assert result.exit_code == 1
    assert result.stderr.startswith("bad.jsonl:3: ")
    assert result.stdout.startswith("open.jsonl: ")
    assert "Zoë" in result.stdout


def test_a_torn_line_is_a_notice_and_no_failure():
    result = replay("torn.jsonl", "open.jsonl", "--json")
    torn, whole = answers(result)
    assert result.exit_code == 0
    assert torn | {"file": "open.jsonl"} == whole
    assert result.stderr.startswith("torn.jsonl:13: The last line was only half written")


def test_secrets_show_only_when_asked_for():
    thieves, fuga = answers(replay("open.jsonl", "fuga.jsonl", "--json"))
    assert "box" not in thieves
    assert fuga["pawns"]["eva"] is None
    thieves, fuga = answers(replay("open.jsonl", "fuga.jsonl", "--json", "--view", "all"))
    assert thieves["box"]
    assert fuga["pawns"]["eva"]


def test_replay_loads_neither_kivy_nor_opencv_and_writes_nothing(home):
    command = [sys.executable, "-X", "importtime", "-m", "companion", "replay", "open.jsonl", "fuga.jsonl"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {row.split("|")[-1].strip() for row in imports.splitlines()}
    assert "companion.records.reader" in loaded
    assert not loaded & {"kivy", "cv2"}
    assert not home.exists()
