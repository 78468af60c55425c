"""What release 1.0 stored in another way. It is put right as it is read, so no other module knows of it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from companion.core.errors import Refusal
from companion.core.fields import Line
from companion.records import disk, reader, text

OLD_SETTINGS = frozenset({"camera_seats", "fuga_lifted_pins"})


def move_into_records(settings: Mapping[str, Any]) -> bool:
    """Writes the OLD_SETTINGS into their games as notes. Gives whether all were written, and so can be dropped."""
    from companion.records.history import PastGame  # the first screen need not wait for it

    written = True
    for path in disk.games_folder().glob("*.jsonl"):
        try:
            if notes := dict(_notes_for(path, settings)):
                PastGame(path).add_notes(**notes)
        except Refusal:
            written = False
    return written


def _notes_for(record: Path, settings: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    match settings.get("camera_seats"):
        case {"game": record.name, "cushions": places} if "cushions" not in reader.read(record).replay().notes:
            yield "cushions", places
    salts = settings.get("fuga_lifted_pins")
    if isinstance(salts, list) and b'"pin"' in text.read_bytes(record):
        match reader.read(record).header:
            case {"seating": {"pin": str(seal)}} if seal.partition("$")[0] in salts:
                yield "pin_lifted", True


def dock_settings(stored: Line) -> Line:
    """On Android a port was stored by a number that changes at each plug-in, so the dock is searched for instead."""
    return stored | {"port": None} if str(stored.get("port")).startswith("/dev/bus/usb/") else stored
