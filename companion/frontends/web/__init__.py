"""Seats on the players' own phones. This module finds where they can reach this device, and sends nothing to do so."""

from collections.abc import Iterator
from ipaddress import IPv4Address

from companion.devices.android import on_android

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
_UNLIKELY = ("docker", "br-", "veth", "virbr", "vbox", "virtual", "vmnet", "vmware", "hyper-v", "tun", "utun", "rmnet")


def addresses(host: str) -> list[str]:
    """Those that a server on `host` answers at, the likeliest first. With no network there are none."""
    if host != EVERY_ADDRESS:
        return [host]
    ranks = {}
    for adapter, text in _on_android() if on_android() else _elsewhere():
        address = IPv4Address(text)
        if not address.is_loopback:
            unlikely = address.is_link_local or adapter.lower().startswith(_UNLIKELY)
            ranks[text] = unlikely, not address.is_private, not text.startswith("192.168.")
    return sorted(ranks, key=ranks.__getitem__)


def _elsewhere() -> Iterator[tuple[str, str]]:
    import ifaddr

    for adapter in ifaddr.get_adapters():
        yield from ((adapter.nice_name, each.ip) for each in adapter.ips if isinstance(each.ip, str))


def _on_android() -> Iterator[tuple[str, str]]:
    from jnius import autoclass, cast

    adapters = autoclass("java.net.NetworkInterface").getNetworkInterfaces()
    while adapters and adapters.hasMoreElements():
        adapter = cast("java.net.NetworkInterface", adapters.nextElement())
        found = adapter.getInetAddresses()
        while adapter.isUp() and found.hasMoreElements():
            if ":" not in (text := cast("java.net.InetAddress", found.nextElement()).getHostAddress()):
                yield adapter.getName(), text
