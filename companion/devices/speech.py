"""Speaks through the system's own voice, where there is one. Nothing here waits, and nothing here fails."""

import contextlib
import functools
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections import deque
from typing import Any

from companion.devices.android import on_android

_MOST_WAITING = 3  # a call that comes a round late helps nobody
_LONGEST_SECONDS = 60
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_SAPI = (
    "[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech;"
    "$s = New-Object System.Speech.Synthesis.SpeechSynthesizer;"
    "$v = $s.GetInstalledVoices() | Where-Object {{ $_.VoiceInfo.Culture.TwoLetterISOLanguageName -eq '{language}' }};"
    "if ($v) {{ $s.SelectVoice(@($v)[0].VoiceInfo.Name); $s.Speak([Console]::In.ReadToEnd()) }}"
)
_SAPI_VOICES = (
    "Add-Type -AssemblyName System.Speech;"
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).GetInstalledVoices().VoiceInfo.Culture.Name"
)


def _program() -> str | None:
    names = {"win32": ["powershell"], "darwin": ["say"]}.get(sys.platform, ["espeak-ng", "espeak", "spd-say"])
    return next(filter(None, map(shutil.which, names)), None)


def command(program: str, language: str) -> list[str] | None:
    """It reads its text from standard input, so that a player's name is never an option or a script."""
    match os.path.basename(program).lower().removesuffix(".exe"):  # noqa: PTH119 - a plain name is wanted
        case "powershell":
            return [program, "-NoProfile", "-NonInteractive", "-Command", _SAPI.format(language=language)]
        case "say":
            voice = _mac_voices(program).get(language)
            return [program, "-v", voice] if voice else None
        case "spd-say":
            return [program, "--wait", "--pipe-mode", "--language", language]
    return [program, "-v", language, "-b", "1", "--stdin"]


@functools.cache
def _mac_voices(program: str) -> dict[str, str]:
    listing = subprocess.run([program, "-v", "?"], capture_output=True, text=True, timeout=10, check=False).stdout
    voices = re.findall(r"^(.+?)\s+([a-z]{2})[_-]\w+\s+#", listing, re.MULTILINE)
    usual = ("Samantha", "Daniel", "Alice", "Anna")  # most others are novelties. A name may go on: "Anna (German…"
    return {language: name for name, language in sorted(voices, key=lambda voice: voice[0].split(" (")[0] in usual)}


class Voice:
    def __init__(self) -> None:
        self._android = _android_voice() if on_android() else None
        self._program = None if on_android() else _program()
        self._waiting: deque[tuple[str, str]] = deque(maxlen=_MOST_WAITING)
        self._speaking: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    @property
    def available(self) -> bool:
        return bool(self._android or self._program)

    def say(self, text: str, language: str) -> None:
        text = re.sub(r"[\[\]<>]|^!", " ", text)  # several voices take these for commands
        if self._android:
            self._android.say(text, language)
        elif self._program:
            self._waiting.append((text, language))
            threading.Thread(target=self._take_turn, args=[self._program], name="voice", daemon=True).start()

    def stop_speaking(self) -> None:
        self._waiting.clear()
        if self._android:
            self._android.stop_speaking()
        elif self._speaking:
            with contextlib.suppress(OSError):
                self._speaking.terminate()

    def _take_turn(self, program: str) -> None:
        """Threads get their turns in any order, so each says the oldest text, if one is still waiting."""
        with self._turn, contextlib.suppress(IndexError):
            text, language = self._waiting.popleft()
            try:
                if arguments := command(program, language):
                    self._speak(arguments, text)
            except (OSError, subprocess.SubprocessError):
                logging.getLogger("companion").info("The system's voice did not speak.", exc_info=True)

    def _speak(self, arguments: list[str], text: str) -> None:
        quiet = subprocess.DEVNULL
        run = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, creationflags=_NO_WINDOW)
        self._speaking = run
        with run:
            try:
                run.communicate(f"{text}\n".encode(errors="replace"), _LONGEST_SECONDS)
            finally:
                run.kill()


class _AndroidVoice:
    def __init__(self) -> None:
        from jnius import autoclass

        self._locale, self._text = autoclass("java.util.Locale"), autoclass("java.lang.String")
        activity = autoclass("org.kivy.android.PythonActivity").mActivity
        self._engine: Any = autoclass("android.speech.tts.TextToSpeech")(activity, None)

    def say(self, text: str, language: str) -> None:
        # Below zero, the engine lacks the language or has not started yet.
        if self._engine.setLanguage(self._locale(language)) >= 0:
            self._engine.speak(self._text(text), self._engine.QUEUE_ADD, None, "call")

    def stop_speaking(self) -> None:
        self._engine.stop()


@functools.cache
def _android_voice() -> _AndroidVoice | None:
    try:
        return _AndroidVoice()
    except Exception:  # Java's errors have no common class here
        logging.getLogger("companion").info("Android has no voice.", exc_info=True)
        return None


def languages(codes: list[str]) -> list[str]:
    """Those for which the system has a voice. It says nothing aloud, and unlike the rest it may wait and fail."""
    if on_android():
        voice = _android_voice()
        time.sleep(1)  # its engine starts in the background
        return [code for code in codes if voice and voice._engine.isLanguageAvailable(voice._locale(code)) >= 0]
    if (program := _program()) is None:
        return []
    if sys.platform == "darwin":
        return [code for code in codes if code in _mac_voices(program)]
    if sys.platform == "win32":
        arguments = ["-NoProfile", "-NonInteractive", "-Command", _SAPI_VOICES]
    else:
        arguments = ["--list-synthesis-voices" if program.endswith("spd-say") else "--voices"]
    listing = subprocess.run(
        [program, *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=30, creationflags=_NO_WINDOW
    )
    return [code for code in codes if re.search(rf"(?<!\S){code}(-\S+)?(?!\S)".encode(), listing.stdout)]
