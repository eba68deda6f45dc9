"""Where SQLite and PostgreSQL differ, and the game must not."""

import asyncio

import pytest
from sqlalchemy import event

from app.rules.payout import Reward
from app.rules.profile import Piece, Preferences, Profile
from app.rules.town import Town
from app.rules.viewer import Viewer
from app.rules.wave_log import SealedPeriod
from app.store.database import StoreRefusedError
from app.store.maintenance import pruning
from app.store.queries import bans, leaderboard, links, ownership, periods, players
from app.store.tables import outbox
from tests.support.arena import built_in
from tests.support.books import balances, rows


def enrol(connection, user_ids):
    for user_id in user_ids:
        players.enrol(connection, "keep", Profile(user_id, user_id, "mage"))


def seal(connection, period_id, now=0):
    periods.seal(connection, "keep", SealedPeriod(1, True, b"\x00\xff", "", {}, Town(), period_id), now)


def earn(amount):
    return lambda profile: setattr(profile, "gold", profile.gold + amount)


async def test_text_that_no_database_can_hold_is_stored_with_a_mark_in_its_place(database):
    odd, marked = "A\x00d\ud800a", "A\ufffdd\ufffda"
    assert (await database.run(players.enrol, "keep", Profile("1", odd, "mage"))).name == marked
    await database.run(links.add, "hash", "keep", Viewer("1", odd), 0)
    await database.run(seal, "p")
    await database.run(periods.hold, "p", odd)

    assert [row.reason for row in await rows(database, outbox)] == [marked]
    assert await database.run(players.load, [odd]) == {}
    assert not await database.run(ownership.is_hosted, odd)


async def test_json_big_numbers_and_times_come_back_as_they_went(database):
    tactics = ({"z": 0.1, "a": "\x00 城 \U0001f3f0"},)
    profile = Profile("1", "Ada", "mage", xp=2**62, gold=2**40, holdings={"wood": 2**70, "iron": 1})
    profile.bag, profile.preferences = [Piece("leather", "rare")], Preferences(tactics=tactics)
    stored = await database.run(players.enrol, "keep", profile)
    assert stored == profile and list(stored.holdings) == ["wood", "iron"]

    await database.run(bans.add, "keep", "1", "twitch", 4_000_000_000.125)
    assert await database.run(bans.load, "keep", 4_000_000_000) == {("1", "twitch"): 4_000_000_000.125}
    with pytest.raises(StoreRefusedError):
        await database.run(players.change, "1", earn(2**63))


async def test_ties_and_locks_follow_pythons_order_whatever_the_collation(database):
    user_ids = ["B", "a", "_z", "10", "9"]
    await database.run(enrol, user_ids)
    assert list(await database.run(players.load, user_ids)) == sorted(user_ids)
    assert [one.user_id for one in await database.run(leaderboard.leaders, "keep", 9)] == sorted(user_ids)


async def test_paying_buying_and_pruning_at_once_keep_the_books(database, monkeypatch):
    monkeypatch.setattr(pruning, "ROWS_KEPT", 1)
    crowd, content, jobs = ["1", "2", "3"], built_in().content, []
    await database.run(enrol, crowd)
    for number in range(12):
        await database.run(seal, f"p{number}", number)
    for number in range(12):
        for order in (crowd, crowd[::-1]):
            jobs.append(
                database.run(periods.pay, f"p{number}", content, [Reward(one, 5, 3) for one in order])
            )
        jobs.append(database.run(players.change, "2", earn(1)))
        jobs += [database.run(pruning.prune, 0) for _ in range(2)]
    await asyncio.gather(*jobs)
    assert await balances(database) == {"1": (60, 36), "2": (60, 48), "3": (60, 36)}


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_purchase_that_commits_in_the_middle_of_a_pruning_is_carried_forward(database, monkeypatch):
    monkeypatch.setattr(pruning, "ROWS_KEPT", 0)
    await database.run(enrol, ["1", "2"])
    await database.run(seal, "p")
    engine = await database.run(lambda connection: connection.engine)
    with engine.connect() as slow:
        players.change(slow, "2", earn(7))
        await database.run(periods.pay, "p", built_in().content, [Reward("1", 5, 3)])

        @event.listens_for(engine, "before_cursor_execute")
        def commit_late(_connection, _cursor, statement, *_):
            if statement.startswith("DELETE FROM ledger"):
                slow.commit()

        await database.run(pruning.prune, 0)
    assert await balances(database) == {"1": (5, 3), "2": (0, 7)}
