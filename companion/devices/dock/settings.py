"""Whether the dock is used, on which port, and its calibration, kept in the data folder."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated

from companion.core import fields, forms
from companion.core.errors import Malformed, Refusal
from companion.core.messages import _
from companion.devices.dock.thresholds import Thresholds
from companion.records import disk, migrations

_MOST_BYTES = 2**20


def _printable(value: object, name: str) -> object:
    if not fields.text(value, name).isprintable():
        raise Malformed(_("“{field}” must be text, not {value}.").format(field=name, value=fields.shown(value)))
    return value


@dataclass(frozen=True)
class DockSettings:
    on: bool = False  # no serial port is opened until the owner asks
    port: Annotated[str, _printable] | None = None  # None: look for it
    thresholds: Thresholds = field(default_factory=Thresholds)


def settings_path() -> Path:
    return disk.data_folder() / "dock.json"


def load() -> DockSettings:
    path = settings_path()
    if not path.exists():
        return DockSettings()
    try:
        return forms.read(migrations.dock_settings(disk.load_json(path, _MOST_BYTES)), path.name, DockSettings)
    except Refusal as refusal:
        raise Malformed(
            _("The dock's settings in {file} cannot be used. {reason}").format(file=path, reason=refusal.reason)
        ) from None


def save(settings: DockSettings) -> None:
    """Replaces a damaged file, but never one from a newer version."""
    disk.save_json(settings_path(), asdict(settings))
