"""The link as the screens use it."""

from companion.core.messages import Words, _
from companion.devices.dock.link import Link, Status
from companion.devices.dock.sensors import DockSettings

POLL_SECONDS = 0.04
_CLOSING_SECONDS = 0.3  # the next screen may want the same port


def connect(settings: DockSettings) -> Link:
    link = Link(settings.port, settings.thresholds)
    link.start()
    return link


def disconnect(link: Link) -> None:
    link.probing = False
    link.stop(_CLOSING_SECONDS)


def status_text(status: Status) -> Words:
    if status.state == "connected":
        return _("The dock is connected on {port}.").format(port=status.port)
    return status.advice or _("Looking for the dock…")
