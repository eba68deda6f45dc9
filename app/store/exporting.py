"""Progress in forms that other programs read."""

import csv
import io
import json
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from app.rules.content import Content
from app.rules.progress import level_at
from app.store import players as player_queries
from app.store.tables import bans, channels, members, players

FORMAT_VERSION = 1
_COLUMNS = ("user_id", "login", "name", "class", "level", "xp", "gold", "channels", "worn", "bag", "holdings")
Progress = dict[str, Any]


def gather(connection: Connection, content: Content) -> Progress:
    """Links are left out: they are keys to viewers' heroes."""
    played_in: dict[str, list[str]] = {}
    for channel, user_id in connection.execute(select(members).order_by(members.c.channel)):
        played_in.setdefault(user_id, []).append(channel)
    profiles = player_queries.load(connection, connection.scalars(select(players.c.user_id)).all())
    found = []
    for profile in sorted(profiles.values(), key=lambda profile: (-profile.xp, profile.user_id)):
        player = msgspec.to_builtins(profile)
        player["class"], player["level"] = player.pop("hero_class"), level_at(content.levels, profile.xp)
        found.append({**player, "channels": played_in.get(profile.user_id, [])})
    return {
        "format": FORMAT_VERSION,
        "players": found,
        "towns": {row.login: row.town for row in connection.execute(select(channels))},
        "bans": [row._asdict() for row in connection.execute(select(bans))],
    }


def as_json(progress: Progress) -> bytes:
    return (json.dumps(progress, ensure_ascii=False, indent=2) + "\n").encode()


def as_csv(progress: Progress) -> bytes:
    text = io.StringIO(newline="")
    # All text is quoted, since some countries' Excel splits a row at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for player in progress["players"]:
        pieces = [(piece["equipped"], f"{piece['rarity']} {piece['kind']}") for piece in player["bag"]]
        row = player | {
            "channels": ", ".join(player["channels"]),
            "worn": ", ".join(name for worn, name in pieces if worn),
            "bag": ", ".join(name for worn, name in pieces if not worn),
            "holdings": ", ".join(f"{count} {item}" for item, count in sorted(player["holdings"].items())),
        }
        writer.writerow(_harmless(row[column]) for column in _COLUMNS)
    # Without the mark at its start, Excel reads the file in the PC's old code page.
    return text.getvalue().encode("utf-8-sig")


def _harmless(cell: object) -> object:
    """Viewers choose their names, and a spreadsheet runs a cell that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    starts = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
    parts = (
        f"'{part}" if part.startswith(("\t", "\r", "\n")) or part.lstrip().startswith(starts) else part
        for part in cell.split(";")
    )
    return ";".join(parts)
