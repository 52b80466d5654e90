"""Keeps calls to an address that someone else chose away from the server's own network."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx

from phototo_common.errors import BadInput
from phototo_rating.outside.calls import new_client

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast


def parse(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise BadInput("Give a whole address, starting with https://.")


async def resolve(url: httpx.URL, allow_private: bool) -> list[str]:
    """The host's addresses. One private address among them bars them all."""
    try:
        loop = asyncio.get_running_loop()
        found = await loop.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise BadInput(f"The host {url.host} cannot be found.") from None
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if not allow_private and not all(is_public(ip_address(each)) for each in addresses):
        raise BadInput(
            f"{url.host} is a private address. The server's operator can allow those with "
            "PHOTOTO_ALLOW_PRIVATE_WEBHOOKS=true."
        )
    return addresses


@asynccontextmanager
async def guarded(
    method: str,
    address: str,
    allow_private: bool,
    timeout_s: float,
    headers: dict[str, str] | None = None,
    **options: Any,
) -> AsyncIterator[httpx.Response]:
    """Connects to the very address that was checked, so that a second look-up cannot differ.

    Follows no redirect, and leaves the body unread.
    """
    url = parse(address)
    options["headers"] = {"Host": url.netloc.decode(), **(headers or {})}
    options["extensions"] = {"sni_hostname": url.raw_host.decode()}
    async with asyncio.timeout(timeout_s), new_client(timeout_s) as http:
        addresses = await resolve(url, allow_private)
        for each in addresses:
            request = http.build_request(method, url.copy_with(host=each), **options)
            try:
                response = await http.send(request, stream=True)
                break
            except httpx.ConnectError:
                if each == addresses[-1]:
                    raise
        try:
            yield response
        finally:
            await response.aclose()
