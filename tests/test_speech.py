"""The system's voice."""

import shutil
import subprocess
import sys
import time

import pytest

from companion.devices import speech


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is a shell script")
def test_calls_are_spoken_in_order_in_their_language_and_names_stay_text(tmp_path, monkeypatch):
    heard, program = tmp_path / "heard", tmp_path / "espeak-ng"
    program.write_text(f'#!/bin/sh\nread -r text\necho "$2 $text" >> {heard}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    voice = speech.Voice()
    voice.say("--help; [[x]]", "it")
    voice.say("Niccolò", "de")
    for _try in range(6000):
        if heard.exists() and heard.read_text("utf-8").count("\n") == 2:
            break
        time.sleep(0.01)
    assert heard.read_text("utf-8").splitlines() == ["it --help;   x", "de Niccolò"]


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.parametrize(("language", "two"), [("en", "tuː"), ("it", "due"), ("de", "tsvaɪ")])
def test_espeak_makes_sound_in_each_language(language, two):
    def output(*options):
        arguments = [*speech.command("espeak-ng", language), *options]
        return subprocess.run(arguments, input=b"2\n", capture_output=True, check=True).stdout

    assert len(set(output("--stdout"))) > 200  # silence has few values
    assert output("-q", "--ipa").decode().strip().replace("ˈ", "") == two


def test_with_no_voice_nothing_happens(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    voice = speech.Voice()
    voice.say("Hello", "en")
    voice.stop_speaking()
    assert not voice.available


def test_each_system_is_asked_for_the_language(monkeypatch):
    monkeypatch.setattr(speech, "_mac_voices", lambda _program: {"it": "Alice"})
    assert speech.command("say", "it") == ["say", "-v", "Alice"]
    assert speech.command("say", "de") is None
    assert "-eq 'de'" in speech.command("PowerShell.EXE", "de")[-1]
    assert speech.command("spd-say", "it")[-1] == "it"
