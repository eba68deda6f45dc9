"""`chatkeep extension build`."""

from pathlib import Path

from app.config import Settings
from app.toml_files import InputError, typed_path
from extension_api import bundle
from extension_api.pages import VIEWS
from overlay.art.export import web_atlas


def build_extension(settings: Settings, server: str, output: Path) -> str:
    """Writes the zip, and returns what to enter on Twitch. Raises InputError."""
    folder = settings.overlay.sprites
    try:
        origin = bundle.server_origin(server)
        files = bundle.extension_files(origin, lambda: web_atlas(typed_path(folder) if folder else None))
    except bundle.BundleError as error:
        raise InputError(str(error)) from None
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(bundle.zipped(files))
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}.") from None
    lines = [
        f"Wrote {output.resolve()} ({sum(map(len, files.values())) // 1000} kB unpacked).",
        "In your Extension's version at dev.twitch.tv/console, upload it under Files, and enter:",
        "",
        "Asset Hosting",
        f"  Testing Base URI: {origin}/extension/",
        *(f"  {field}: {path}" for field, path in VIEWS.items()),
        "  Panel Height: 500",
        "",
        "Capabilities",
        "  Request Identity Link: Yes",
        f"  Allowlist for URL Fetching Domains: {', '.join(bundle.allowlist(origin))}",
    ]
    if origin.startswith("http:"):
        lines += ["", "This address works on this PC only. A Hosted Test needs an https:// one."]
    if not settings.extension.secrets:
        lines += [
            "",
            "Before viewers can play, put the Extension's secret in extension.secrets in config.toml.",
        ]
    return "\n".join(lines)
