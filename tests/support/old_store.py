"""Fill a store with years of players, in SQL that both databases take."""

import msgspec
from sqlalchemy import text

from app.rules.profile import Piece, Profile
from app.store.maintenance.pruning import CARRIED

FIRST_ID = 100_000_000
_NUMBERS = (
    "WITH RECURSIVE n(i) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i + 1 < :players)"
)
_PLAYERS = f"""
INSERT INTO players (user_id, name, login, colour, hero_class, xp, gold, holdings, bag, preferences)
{_NUMBERS}
SELECT CAST({FIRST_ID} + i AS TEXT), 'Viewer' || i, 'viewer' || i, '#1e90ff', 'mage',
    i * 7919 % 100003, i % 500, :holdings, :bag, :preferences
FROM n
"""
_MEMBERS = "INSERT INTO members (channel, user_id) SELECT :channel, user_id FROM players"
_LEDGER = f"""
INSERT INTO ledger (period_id, user_id, xp, gold, detail)
SELECT '{CARRIED}', user_id, xp, gold, '"{CARRIED}"' FROM players
"""
_BANS = """
INSERT INTO bans (channel, user_id, kind)
SELECT :channel, user_id, 'twitch' FROM players ORDER BY xp DESC LIMIT :bans
"""


def fill(connection, channel, players, bans=0):
    """An empty store. The banned are the best players, which is the worst case for a leaderboard."""
    hero = msgspec.to_builtins(
        Profile("", "", "mage", holdings={"potion": 2}, bag=[Piece("iron_arms", "common", True)])
    )
    values = {key: msgspec.json.encode(hero[key]).decode() for key in ("holdings", "bag", "preferences")}
    for statement in (_PLAYERS, _MEMBERS, _LEDGER, _BANS):
        connection.execute(text(statement), {**values, "players": players, "channel": channel, "bans": bans})
