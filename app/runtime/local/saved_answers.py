"""What the game remembers in the data folder: the channel, the control token, the picture and hosts' keys."""

import html
import json
import secrets
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from app.files import write_whole

FILE_NAME = "remembered.json"
KEYS_FILE_NAME = "overlay-keys.json"


@dataclass(frozen=True)
class SavedAnswers:
    channel: str = ""
    control_token: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    layout: str = ""  # as a moderator last set it
    layout_setting: str = ""  # `overlay.layout` at that time. A change of the setting wins.
    # By key: its value as it was last changed during play, and its setting at that time.
    picture: dict[str, list[Any]] = field(default_factory=dict)
    default_layout: str = ""  # empty in a folder from before the lane
    pc_page_port: int = 0  # of the page "On this PC", in hosted play


def recall(data_dir: Path) -> SavedAnswers:
    """A missing or spoilt file only means that the streamer is asked again."""
    try:
        stored = json.loads((data_dir / FILE_NAME).read_bytes())
        channel, token = stored["channel"], stored["control_token"]
    except (OSError, ValueError, LookupError, TypeError):
        return SavedAnswers()
    texts = {key: stored.get(key, "") for key in ("layout", "layout_setting", "default_layout")}
    if not token or not all(isinstance(one, str) for one in (channel, token, *texts.values())):
        return SavedAnswers()
    picture, port = stored.get("picture"), stored.get("pc_page_port")
    return SavedAnswers(
        channel,
        token,
        **texts,
        picture=picture if isinstance(picture, dict) else {},
        pc_page_port=port if isinstance(port, int) and 0 < port < 65536 else 0,
    )


def remember(data_dir: Path, answers: SavedAnswers) -> None:
    """Raises OSError."""
    write_whole(data_dir / FILE_NAME, json.dumps(asdict(answers)).encode())


def amend(data_dir: Path, **changes: Any) -> None:
    """The rest stays as it is now, since a demo may run beside a real game. Raises OSError."""
    if (amended := replace(before := recall(data_dir), **changes)) != before:
        remember(data_dir, amended)


def recall_key(data_dir: Path, server: str) -> str:
    """Kept by address, so that one host's key is never sent to another."""
    return _keys(data_dir).get(server, "")


def last_server(data_dir: Path) -> str:
    return next(reversed(_keys(data_dir)), "")


def remember_key(data_dir: Path, server: str, key: str) -> None:
    """Raises OSError."""
    others = {other: its for other, its in _keys(data_dir).items() if other != server}
    write_whole(data_dir / KEYS_FILE_NAME, json.dumps(others | {server: key}).encode())


def forget_key(data_dir: Path, key: str) -> None:
    """Raises OSError."""
    if key in (keys := _keys(data_dir)).values():
        kept = {server: other for server, other in keys.items() if other != key}
        write_whole(data_dir / KEYS_FILE_NAME, json.dumps(kept).encode())


def _keys(data_dir: Path) -> dict[str, str]:
    try:
        stored = json.loads((data_dir / KEYS_FILE_NAME).read_bytes())
        return {server: key for server, key in stored.items() if isinstance(key, str)}
    except (OSError, ValueError, AttributeError):
        return {}


def write_control_shortcut(folder: Path, address: str, token: str, pc_page_port: int = 0) -> Path:
    """A page that opens the control page, so that its token is never printed. Raises OSError."""
    query = f"?pc={pc_page_port}" if pc_page_port else ""
    target = html.escape(f"{address}/control{query}#{token}")
    path = folder / "control.html"
    page = f'<!doctype html><meta http-equiv="refresh" content="0;url={target}"><title>Chatkeep</title>'
    write_whole(path, page.encode())
    return path
