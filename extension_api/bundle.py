"""The zip that a streamer uploads to Twitch."""

import io
import ipaddress
import re
import zipfile
from urllib.parse import urlsplit

from extension_api.pages import VIEWS, Art, view_page, web_files

MOBILE_LIMIT_BYTES = 1_000_000
# Twitch reviews every file, and forbids keyboard shortcuts.
_NOT_FOR_TWITCH = {
    "play.js",
    "overlay.js",
    "overlay_worker.js",
    "ui/hotkeys.js",
    "ui/link.js",
    "style/overlay.css",
}


class BundleError(Exception):
    """The message is ready to show."""


def server_origin(url: str) -> str:
    """Raises BundleError, which never repeats the address: it might hold a password."""
    example = "such as https://keep.example.com"
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise BundleError(f"--server is not a valid address. Give one {example}") from None
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[a-z0-9.:-]+", host):
        raise BundleError(f"--server must be a whole address, {example}")
    if parts.username is not None:
        raise BundleError("--server must hold no name or password: every viewer can read it.")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise BundleError(f"--server must have nothing after the host, {example}")
    if parts.scheme == "http" and not _is_loopback(host):
        raise BundleError("--server must start with https://, since Twitch lets an Extension reach no other.")
    shown_port = "" if port in (None, 443 if parts.scheme == "https" else 80) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{shown_port}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def allowlist(origin: str) -> list[str]:
    """What the Extension connects to: the API, and its socket."""
    return [origin, origin.replace("http", "ws", 1)]


def extension_files(origin: str, art: Art) -> dict[str, bytes]:
    """By their paths in the zip. Raises BundleError."""
    source = web_files(art)
    files = {
        f"web/{name}": body
        for name, body in source.items()
        if not name.endswith(".html") and name not in _NOT_FOR_TWITCH and not name.startswith("stream/")
    }
    files |= {path: view_page(source, path, origin) for path in VIEWS.values()}
    if (size := sum(map(len, files.values()))) > MOBILE_LIMIT_BYTES:
        raise BundleError(
            f"The Extension comes to {size // 1000} kB, and Twitch allows 1000 kB on phones. "
            f"The pictures take {len(source['atlas.png']) // 1000} kB: use smaller replacement sprites."
        )
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files give the same bytes."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as bundle:
        for name, body in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            bundle.writestr(entry, body, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
