"""Pruning during a stream, and a disk that fills, with SQLite's own limit as the disk."""

import os

from sqlalchemy import update

from app.config import DataSettings
from app.rewards import pipeline as pipeline_module
from app.rules.payout import Reward
from app.rules.town import Town
from app.rules.wave_log import SealedPeriod
from app.store.database import FILE_NAME, store_url
from app.store.maintenance.health import examine
from app.store.queries import periods
from app.store.tables import outbox
from tests.rewards.test_pipeline import keeping_books
from tests.support.books import balances, rows
from tests.support.twitch import wait_until


def limit(connection, pages):
    """SQLite takes any lower number to mean the present size."""
    connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}").close()


def paid_earlier(connection, rig, log):
    periods.seal(connection, "demo", SealedPeriod(9, True, log, "", {}, Town(), "old"), 0)
    periods.pay(connection, "old", rig.catalog.content, [Reward("1", 1000, 70)])


def take_all_room(connection):
    connection.exec_driver_sql("CREATE TABLE ballast (weight)")
    while connection.exec_driver_sql("PRAGMA freelist_count").scalar():
        connection.exec_driver_sql("INSERT INTO ballast VALUES (zeroblob(3000))")
    limit(connection, 1)


async def test_logs_are_pruned_as_waves_are_paid(fight, empty_url, redis_url):
    async with fight(database_url=empty_url, redis_url=redis_url) as rig:
        rig.host.settings = rig.settings.model_copy(update={"data": DataSettings(log_megabytes=0.5)})
        await rig.database.run(paid_earlier, rig, os.urandom(600_000))
        async with keeping_books(rig):
            await wait_until(lambda: rig.database.run_now(periods.find, "old").log == b"")
        assert [row.wave for row in await rows(rig.database, outbox) if row.log] == [1]


async def test_a_full_disk_loses_nothing_and_the_wave_is_paid_once_there_is_room(
    fight, tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr(pipeline_module, "RETRY_SECONDS", 0.01)
    async with fight(database_url=store_url("", tmp_path)) as rig:
        await rig.database.run(paid_earlier, rig, os.urandom(3500))
        await rig.database.run(
            lambda c: c.execute(update(outbox).values(state="sealed", rules_version=99)).close()
        )
        await rig.database.run(take_all_room)
        async with keeping_books(rig):
            await wait_until(lambda: "cannot be saved (the disk is full" in caplog.text)
            assert await balances(rig.database) == {"1": (1000, 70), "2": (0, 0), "3": (0, 0)}
            assert examine(tmp_path / FILE_NAME).is_good

            await rig.database.run(limit, 100_000)
            await wait_until(lambda: not rig.host.has_unpaid)
        assert all(xp for xp, _ in (await balances(rig.database)).values())


async def test_on_a_full_disk_old_logs_give_way_to_the_new_wave(fight, caplog, monkeypatch):
    monkeypatch.setattr(pipeline_module, "RETRY_SECONDS", 0.01)
    async with fight() as rig:
        await rig.database.run(paid_earlier, rig, os.urandom(200_000))
        await rig.database.run(take_all_room)
        rig.host.battle.roster.unstored[0].log += bytes(20_000)
        async with keeping_books(rig):
            await wait_until(lambda: not rig.host.battle.roster.unstored)
        assert "the disk is full" in caplog.text
        assert (await balances(rig.database))["1"][0] >= 1000
        assert (await rig.database.run(periods.find, "old")).log == b""
