"""Connections to other machines: they use the system's proxy, and their faults are put in plain words."""

import asyncio
import base64
import ipaddress
import ssl
import urllib.parse
import urllib.request

import aiohttp
from yarl import URL


class _ProxyError(aiohttp.ClientConnectionError):
    """The message is ready to show."""


def client_session(timeout_s: float | None = None) -> aiohttp.ClientSession:
    """Use it for every outward request. The proxy is looked up anew for each, so a change needs no restart.

    aiohttp's own `trust_env` would send this PC's traffic to the proxy too, and find none for wss://.
    """
    return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=timeout_s), middlewares=[_by_proxy])


def is_this_pc(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def cause_of_failure(error: BaseException) -> str:
    """Whole sentences, to follow "Cannot reach X." Never the error's own text, which can hold a token."""
    match error:
        case _ProxyError():
            return str(error)
        case aiohttp.ClientConnectorCertificateError():
            why = (getattr(error.certificate_error, "verify_message", "") or "no reason given").rstrip(".")
            return (
                f"Its certificate is not trusted ({why}). Check this PC's date, "
                "and whether an antivirus, a proxy or a Wi-Fi sign-in page is stepping in."
            )
        case aiohttp.ClientSSLError() | ssl.SSLError():
            return (
                "A secure connection could not be made. "
                "Check whether an antivirus, a proxy or a Wi-Fi sign-in page is stepping in."
            )
        case aiohttp.ClientResponseError():
            return cause_of_status(error.status)
        case aiohttp.ClientConnectorDNSError():
            return f"The name {error.host} was not found. {_what_to_check()}"
        case aiohttp.ClientConnectorError():
            return f"No connection to {error.host} could be opened. {_what_to_check()}"
        case TimeoutError():
            return f"It did not answer in time. {_what_to_check()}"
        case aiohttp.ClientError() | OSError():
            return f"The connection was cut. {_what_to_check()}"
    return cause_of_status(200)


def cause_of_status(status: int) -> str:
    """For an HTTP answer that was not the one expected."""
    if status == 429:
        return "It says that there are too many requests (error 429). That passes by itself."
    if status >= 500:
        return (
            f"It answers with error {status}, so the trouble is at its end, not in your internet connection."
        )
    what = f"It answers with error {status}" if status >= 400 else "Its answer makes no sense"
    return f"{what}. Check whether a firewall, a proxy or a Wi-Fi sign-in page is stepping in."


def _what_to_check() -> str:
    proxy = _system_proxy("https")
    if proxy is None:
        return "Check your internet connection and firewall. If your network needs a proxy, set HTTPS_PROXY."
    if not _is_usable(proxy):
        return (
            "Check your internet connection. This PC's proxy was not used, since it is not a web proxy: "
            "to use one, set HTTPS_PROXY to http://NAME:PORT."
        )
    return f"Check your internet connection, and the proxy at {_name_of(proxy)}."


async def _by_proxy(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    host = request.url.host or ""
    # On a thread, since macOS looks the name up to match it against the proxy's exceptions.
    proxy = None if is_this_pc(host) else await asyncio.to_thread(_proxy_for, host, request.is_ssl())
    if proxy is None:
        return await send(request)
    # The password goes in a header, since aiohttp's errors quote the proxy's address.
    secret = base64.b64encode(f"{proxy.user}:{proxy.password or ''}".encode()).decode()
    request.update_proxy(proxy.origin(), None, {"Authorization": f"Basic {secret}"} if proxy.user else None)
    try:
        response = await send(request)
    except aiohttp.ClientHttpProxyError as error:
        raise _refusal(proxy, host, error.status) from None
    except aiohttp.ClientConnectorError as error:
        if (error.host, error.port) != (proxy.raw_host, proxy.port):
            raise
        raise _ProxyError(
            f"The proxy at {_name_of(proxy)} cannot be reached. "
            "Check it in this PC's network settings, or in HTTPS_PROXY."
        ) from None
    if response.status == 407:
        response.close()
        raise _refusal(proxy, host, 407)
    return response


def _refusal(proxy: URL, host: str, status: int) -> _ProxyError:
    name = _name_of(proxy)
    if status != 407:
        return _ProxyError(f"The proxy at {name} did not let Chatkeep through to {host} (error {status}).")
    trouble = "refuses the user name or the password" if proxy.user else "wants a user name and a password"
    return _ProxyError(
        f"The proxy at {name} {trouble}. Set HTTPS_PROXY to {proxy.scheme}://USER:PASSWORD@{name}."
    )


def _proxy_for(host: str, secure: bool) -> URL | None:
    proxy = _system_proxy("https" if secure else "http")
    return (
        proxy if proxy is not None and _is_usable(proxy) and not urllib.request.proxy_bypass(host) else None
    )


def _system_proxy(scheme: str) -> URL | None:
    """From the variables, or else the settings of Windows or macOS. Empty if it cannot be read."""
    proxies = urllib.request.getproxies()
    if not (address := (proxies.get(scheme) or proxies.get("all") or "").strip()):
        return None
    kind, _, place = address.partition("://") if "://" in address else ("http", "", address)
    # People do not escape the # or the / in a password, whose start would then be shown as the proxy's name.
    account, at, place = place.rpartition("@")
    try:
        return URL(f"{kind}://{urllib.parse.quote(account, safe=':%')}{at}{place}")
    except ValueError:
        return URL()


def _is_usable(proxy: URL) -> bool:
    return proxy.scheme in ("http", "https") and bool(proxy.raw_host)


def _name_of(proxy: URL) -> str:
    return f"{proxy.host_subcomponent}:{proxy.port}"
