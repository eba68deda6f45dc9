"""A 50-hero wave as the real overlay plays it, kept so that one process can stand in for a hundred overlays.

A server with the same seed and heroes rolls the same dice, so the batches make the same fight there.
"""

import contextlib
import secrets
import sys
from collections import deque
from unittest.mock import patch

import msgspec
from sqlalchemy import update

from app.cli.main import main
from app.cluster.owned_battle import AttachedOverlay, OwnedBattle, ServerResources
from app.config import Settings
from app.content.loader import load_catalog
from app.rewards.relay import Relay
from app.rules.profile import Profile, xp_for
from app.rules.readiness import TICK_MS
from app.rules.town import Town
from app.store.database import THROW_AWAY, Database
from app.store.queries import hero_claims, overlay_keys, ownership, periods
from app.store.tables import channels
from overlay.session import Session

HEROES, WAVE, LEVEL = 50, 7, 6
BREAK_SECONDS = 1


def seeded():
    return patch.object(secrets, "randbits", lambda _: 1)


def user_ids(number):
    return [f"{number + 100}{place:03}" for place in range(HEROES)]


def furnish(connection, catalog, channel, number, twitch_id):
    """A channel whose owner, once it has one, finds the heroes on the field."""
    content = catalog.content
    overlay_keys.add(connection, overlay_keys.IssuedKey(channel, channel, 0))
    ownership.note_twitch_id(connection, channel, twitch_id)
    periods.open_channel(connection, channel, catalog.hash, catalog.json)
    town = msgspec.to_builtins(Town(wave=WAVE))
    connection.execute(update(channels).where(channels.c.login == channel).values(town=town))
    classes = list(content.classes)
    for place, user_id in enumerate(user_ids(number)):
        hero = Profile(
            user_id, f"Viewer{place}", classes[place % len(classes)], xp=xp_for(content.levels, LEVEL)
        )
        hero_claims.claim(connection, channel, hero)


async def record():
    """For each tick until the wave ends: the batch, and the views."""
    catalog, ticks, now_ms = load_catalog(), [], 0
    settings = Settings.model_validate({"waves": {"mode": "endless", "break_seconds": BREAK_SECONDS}})
    with contextlib.closing(Database(THROW_AWAY)) as database, seeded():
        await database.run(furnish, catalog, "recorded", 0, "1")
        grounds = ServerResources(settings, catalog, database, Relay(), None, lambda: now_ms)
        owned_battle = await OwnedBattle.begin(grounds, "recorded", only_if_live=False)
        session, arrived = Session(), deque()
        owned_battle.attach_overlay(AttachedOverlay("", "", arrived.append, lambda: None))
        owned_battle.host.watch(lambda view, is_roster: None)
        while not any(period.wave for period in owned_battle.host.battle.roster.unstored):
            while arrived:
                session.receive(arrived.popleft(), now_ms)
            for batch in session.advance(now_ms):
                ticks.append((batch, session.publish()[2]))
                owned_battle.receive(batch)
            now_ms += TICK_MS
        await owned_battle.drop()
    return ticks


if __name__ == "__main__":
    sys.argv[0] = "chatkeep"
    with seeded():
        main()
