"""What a check found, and the report that is safe to pass on."""

import platform
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Literal

from companion.core.messages import Message, Words
from companion.records import disk

FILE = "table-companion-report.txt"
SIGNATURE = b"\nEnd of the report of Table Companion.\n"
MARKS = {"good": "ok", "note": "note", "trouble": "TROUBLE"}


@dataclass(frozen=True)
class Finding:
    """Names, paths and addresses go only into the sentences' values, which the report leaves out."""

    state: Literal["good", "note", "trouble"]  # a note is about something that the games can do without
    says: Words
    advice: Words | None = None
    facts: tuple[str, ...] = ()  # for the report: models and versions, and nothing that a person chose


def _blanked(words: object) -> str:
    """Only our own sentences and whole numbers are left."""
    if isinstance(words, Message):
        return str(replace(words, values=tuple((name, _blanked(value)) for name, value in words.values)))
    return str(words) if type(words) is int else "…"


def _versions() -> list[str]:
    try:
        app = metadata.version("table-companion")
    except metadata.PackageNotFoundError:  # as on Android
        app = "of unknown version"
    loaded = (sys.modules.get(name) for name in ("kivy", "cv2", "numpy", "PIL", "serial"))
    libraries = (f"{module.__name__} {getattr(module, '__version__', '')}" for module in loaded if module)
    return [
        f"Table Companion {app}" + (", bundled" if getattr(sys, "frozen", False) else ""),
        f"{platform.system()} {platform.release()} on {platform.machine()}",
        ", ".join([f"Python {platform.python_version()}", *libraries]),
    ]


def save(findings: Mapping[Message, Finding], path: Path) -> None:
    """In English, for whoever is asked to help."""
    lines = _versions()
    for topic, finding in findings.items():
        details = [*map(_blanked, filter(None, (finding.says, finding.advice))), *finding.facts]
        lines += ["", f"{topic!s}: {MARKS[finding.state]}", *(f"  {detail}" for detail in details)]
    with disk.saving(path):
        path.write_bytes(("\n".join(lines) + "\n").encode() + SIGNATURE)
