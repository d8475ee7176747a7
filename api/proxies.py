"""Where a request really comes from. Only a proxy in CADDIE_TRUSTED_PROXIES may name the client."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any, NamedTuple

_PORT = re.compile(r"^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$")
_LONGEST_ADDRESS = 80
_PREFIX = re.compile(r"(/[\w.~%-]+)+", re.ASCII)


def path_prefix(environ: Mapping[str, Any]) -> str:
    """What a proxy has cut from the path. Any peer is believed, so it may go only into a reply that is not cached."""
    prefix: str = environ.get("HTTP_X_FORWARDED_PREFIX", "").rstrip("/")
    return prefix if _PREFIX.fullmatch(prefix) else ""


class Source(NamedTuple):
    client: str  # its address or, as one subscriber has a whole IPv6 /64, that network
    proxied: bool


class _Hop(NamedTuple):
    name: str
    is_trusted: bool


class Proxies:
    def __init__(self, trusted: Sequence[IPv4Network | IPv6Network]) -> None:
        self._trusted = trusted
        self._hop = lru_cache(4096)(self._read_hop)

    def _read_hop(self, text: str) -> _Hop | None:
        try:
            address = ip_address(_PORT.sub(r"\1\2", text))
        except ValueError:
            return None
        address = getattr(address, "ipv4_mapped", None) or address
        name = IPv6Network((int(address), 64), False) if isinstance(address, IPv6Address) else address
        return _Hop(str(name), any(address in network for network in self._trusted))

    def source(self, environ: Mapping[str, Any]) -> Source:
        """Each proxy adds its peer to X-Forwarded-For, so the last address that is no proxy's is the client."""
        hop = peer = self._hop(environ.get("REMOTE_ADDR", "")) or _Hop("unknown", False)
        earlier = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
        while hop.is_trusted and earlier and (found := self._hop(earlier.pop().strip()[:_LONGEST_ADDRESS])):
            hop = found
        return Source(hop.name, peer.is_trusted)
