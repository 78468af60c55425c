"""Unpacks this platform's bundle from dist/, and uses it with no Python on the PATH."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.bundle import contents
from tools.bundle.needs import ROOT

PROGRAMS = {"linux": "companion", "windows": "companion.com", "macos": "Table Companion.app/Contents/MacOS/companion"}
_KEPT = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP", "USERPROFILE", "HOME", "KIVY_GL_", "WINE", "OMP_", "OPENCV_")
_WINDOWED = 2  # the subsystem in the header of a Windows program that has no console
_OPENING_SECONDS = 120


def unpack(into: Path) -> Path:
    (archive,) = (ROOT / "dist").glob(f"table-companion-{contents.VERSION}-{contents.SYSTEM}-*")
    if contents.SYSTEM == "windows":
        shutil.unpack_archive(archive, into)
    else:
        into.mkdir()
        subprocess.run(["tar", "-xf", archive, "-C", into], check=True)
    return into / "table-companion"


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"Not so: {what}")
    print(f"ok: {what}", flush=True)


def opens(program: Path, environment: dict[str, str]) -> bool:
    """Starts it as a double-click does. The app sweeps half-written files away once its first screen is drawn."""
    draft = Path(environment["COMPANION_HOME"], ".0123456789ab.part")
    draft.parent.mkdir(exist_ok=True)
    draft.touch()
    unseen = {"SDL_VIDEODRIVER": "offscreen"} if contents.SYSTEM == "linux" else {}
    deadline = time.monotonic() + _OPENING_SECONDS
    with subprocess.Popen([program], env=environment | unseen) as app:
        while draft.exists() and app.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
        opened = not draft.exists() and app.poll() is None
        app.kill()
    return opened


def use(folder: Path, scratch: Path, draws: bool) -> None:
    environment = {name: value for name, value in os.environ.items() if name.startswith(_KEPT) and name != "WINEPATH"}
    environment |= {"PATH": str(folder), "COMPANION_HOME": str(scratch / "data"), "LANGUAGE": "en"}

    def run(*arguments: object, allowed: tuple[int, ...] = (0,)) -> str:
        command = [str(each) for each in (folder / PROGRAMS[contents.SYSTEM], *arguments)]
        done = subprocess.run(command, env=environment, cwd=scratch, capture_output=True, text=True, errors="replace")
        print(done.stderr, end="", file=sys.stderr)
        if done.returncode not in allowed:
            sys.exit(f"{done.stdout}companion {arguments[0]} ended with status {done.returncode}.")
        return done.stdout

    expect(contents.VERSION in run("--version"), "it knows its version")
    expect(any((folder / "licences").glob("[Kk]ivy */LICENSE*")), "it carries its licences")
    records = sorted((ROOT / "tests" / "formats" / "1").rglob("*.jsonl"))
    expect(len(run("replay", "--json", *records).splitlines()) == len(records) > 0, "it reads the release's records")
    expect(json.loads(run("count", "--json", ROOT / "vision" / "pictures" / "pair.jpg"))["cushions"], "it counts gems")
    expect(run("arena", "--games", 2, "--jobs", 2, "--criminals", "random", "--police", "random"), "its workers start")
    print(found := run("doctor", allowed=(0, 1)), end="")
    expect("HEIC photos too" in found, "the doctor runs, and finds the reader for HEIC photos")
    if contents.SYSTEM == "windows":
        program = (folder / "companion.exe").read_bytes()
        expect(program[int.from_bytes(program[60:64], "little") + 92] == _WINDOWED, "companion.exe has no console")
    if draws:
        clicked = "companion.exe" if contents.SYSTEM == "windows" else PROGRAMS[contents.SYSTEM]
        expect(opens(folder / clicked, environment), "with no arguments it opens the app")
        screens = contents.WORK / "screens"
        shutil.rmtree(screens, ignore_errors=True)
        print(run("demo", "--screenshots", screens), end="")
        sizes = [screen.stat().st_size for screen in screens.glob("*.png")]
        expect(sizes and min(sizes) > 20_000, f"the whole demo plays, and none of its {len(sizes)} screens is blank")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-graphics", action="store_true", help="leave out the app and the demo")
    parser.add_argument("--beside", type=Path, help="a library to put beside the program, as Wine needs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = unpack(Path(scratch) / "Zoë's games")
        if options.beside:
            shutil.copy(options.beside, folder)
        use(folder, Path(scratch), not options.no_graphics)


if __name__ == "__main__":
    main()
