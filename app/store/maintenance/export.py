"""Progress in forms that other programs read."""

import csv
import io
import json
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from app.rules.content import Content
from app.rules.profile import Profile, level_at
from app.store.tables import bans, channels, escrow, members, players, posts, scores

FORMAT_VERSION = 1
_COLUMNS = (
    "user_id", "login", "name", "class", "level", "xp", "gold", "channels", "worn", "bag", "holdings", "look",
    "specs", "mastery", "forged", "pieces",
)  # fmt: skip
_BAN_COLUMNS = ("channel", "user_id", "kind", "until")
Progress = dict[str, Any]


def gather(connection: Connection, content: Content) -> Progress:
    """Links are left out: they are keys to viewers' heroes."""
    if connection.dialect.name == "postgresql":
        # One moment's picture, with no lock that a server would wait for.
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")
    played_in: dict[str, list[str]] = {}
    away_from: dict[str, list[str]] = {}
    for channel, user_id, stays_away in sorted(connection.execute(select(members))):
        played_in.setdefault(user_id, []).append(channel)
        if stays_away:
            away_from.setdefault(user_id, []).append(channel)
    posted = {row.user_id: row.channel for row in connection.execute(select(posts))}
    in_escrow: dict[str, dict[str, Any]] = {}
    for row in connection.execute(select(escrow)):
        in_escrow.setdefault(row.user_id, {})[row.channel] = row.goods
    rows = (
        {str(key): value for key, value in row.items()}
        for row in connection.execute(select(players)).mappings()
    )
    profiles = [msgspec.convert(row, Profile) for row in rows]
    found = []
    for profile in sorted(profiles, key=lambda profile: (-profile.xp, profile.user_id)):
        player = msgspec.to_builtins(profile)
        player["class"], player["level"] = player.pop("hero_class"), level_at(content.levels, profile.xp)
        player["fighting_in"], player["escrow"] = (
            posted.get(profile.user_id),
            in_escrow.get(profile.user_id, {}),
        )
        player["stays_away_from"] = away_from.get(profile.user_id, [])
        found.append({**player, "channels": played_in.get(profile.user_id, [])})
    return {
        "format": FORMAT_VERSION,
        "players": found,
        "towns": {row.login: row.town for row in connection.execute(select(channels))},
        "twitch_ids": {row.login: row.twitch_id for row in connection.execute(select(channels))},
        "bans": [row._asdict() for row in connection.execute(select(*bans.c[_BAN_COLUMNS]))],
        "scores": [row._asdict() for row in connection.execute(select(scores).order_by(*scores.primary_key))],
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
            "look": ", ".join(
                f"{part} {choice}" for part, choice in sorted(player["wardrobe"]["worn"].items())
            ),
        }
        for column in ("specs", "mastery", "forged"):
            figures = sorted(player["progress"].get(column, {}).items())
            row[column] = ", ".join(f"{name} {value}" for name, value in figures)
        row["pieces"] = ", ".join(player["progress"].get("pieces", ()))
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
