"""Which Twitch application a login is for."""

import re
from pathlib import Path

from app.config import Settings
from chat_bot.twitch.auth.tokens import load_credentials

# A distributor may put their own Public application's id here.
SHIPPED_FILE = Path(__file__).with_name("client-id.txt")


def client_id_for(settings: Settings, data_dir: Path) -> str:
    """Empty if there is none yet."""
    previous = load_credentials(data_dir)
    return settings.twitch.client_id or (previous.client_id if previous else "") or shipped_client_id()


def shipped_client_id() -> str:
    return SHIPPED_FILE.read_text(encoding="utf-8-sig").strip() if SHIPPED_FILE.is_file() else ""


def may_be_a_client_id(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_-]+", text))
