"""The loop that the service runs, with a battle at one end."""

import asyncio
import contextlib

import pytest

from app.protocol import WaveEnded
from app.rewards import pipeline as pipeline_module
from app.store.database import StoreError
from app.store.queries import periods
from app.store.tables import outbox
from tests.support.books import balances, rows
from tests.support.twitch import wait_until


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(pipeline_module, "RETRY_SECONDS", 0.01)


@contextlib.asynccontextmanager
async def keeping_books(rig):
    task = asyncio.create_task(rig.pipeline.run())
    rig.pipeline.wake()
    yield
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


def results(rig):
    rig.deliver_to_overlay()
    return [event for event in rig.events if isinstance(event, WaveEnded)]


async def test_the_result_is_not_shown_before_it_is_stored(fight, empty_url, redis_url, monkeypatch, caplog):
    seal = periods.seal

    def full_disk(*_):
        raise StoreError("disk full")

    monkeypatch.setattr(periods, "seal", full_disk)
    async with fight(database_url=empty_url, redis_url=redis_url) as rig, keeping_books(rig):
        await wait_until(lambda: "cannot be saved (disk full)" in caplog.text)
        for _ in range(60):
            await rig.tick()
        assert (results(rig), await rows(rig.database, outbox), rig.host.battle.spawner) == ([], [], None)

        monkeypatch.setattr(periods, "seal", seal)
        await wait_until(lambda: not rig.host.has_unpaid)
        assert results(rig) == [WaveEnded(1, won=True)]
        assert all(xp for xp, _ in (await balances(rig.database)).values())
    assert caplog.text.count("cannot be saved") == 1


async def test_the_battle_goes_on_while_redis_is_down(fight, redis_server, caplog):
    redis_server.stop()
    async with fight(redis_url=redis_server.url) as rig, keeping_books(rig):
        await wait_until(lambda: "Rewards are delayed" in caplog.text and results(rig))
        redis_server.start()
        await wait_until(lambda: not rig.host.has_unpaid)
        assert all(xp for xp, _ in (await balances(rig.database)).values())
