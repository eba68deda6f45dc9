"""Several workers in one group, and workers that die."""

import asyncio

import pytest

from app.rewards import relay, worker
from app.rewards.worker import MOST_ATTEMPTS, Worker
from app.store.database import StoreError, StoreRefusedError
from app.store.queries import periods
from app.store.tables import ledger
from tests.support.books import rows


class Killed(BaseException):
    """Like SIGKILL, it gives the worker no chance to tidy up."""


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.fixture(autouse=True)
def reclaim_at_once(monkeypatch):
    monkeypatch.setattr(relay, "RESEND_AFTER_SECONDS", 0)


async def test_workers_that_race_for_one_wave_pay_it_once(office):
    for _ in range(4):
        await office.relay.send(office.wave.id, office.wave.log)
    await asyncio.gather(*(Worker(office.database, office.relay).work() for _ in range(4)))
    assert len(await office.paid()) == len(await rows(office.database, ledger)) == 3


@pytest.mark.parametrize("redis_url", ["real"], indirect=True)
async def test_many_copies_of_a_log_are_not_taken_for_many_deaths(office, monkeypatch):
    monkeypatch.setattr(relay, "RESEND_AFTER_SECONDS", 30)
    workers = [Worker(office.database, office.relay) for _ in range(2 * MOST_ATTEMPTS)]
    for _ in workers:
        await office.relay.send(office.wave.id, office.wave.log)
    await asyncio.gather(*(each.work(wait_ms=1) for each in workers))
    assert ((await office.row()).state, (await office.row()).attempts) == ("paid", 0)


async def test_a_channel_publishes_only_its_own_logs(office):
    assert await office.relay.publish(office.database, 0, channel="another") == 0
    assert await office.relay.publish(office.database, 0, channel=office.wave.channel) == 1


async def test_a_log_that_kills_every_worker_is_set_aside(office, redis_url, monkeypatch):
    monkeypatch.setattr(worker, "audit", failing(Killed))
    await office.relay.publish(office.database, 0)
    for _ in range(MOST_ATTEMPTS + bool(redis_url)):
        with pytest.raises(Killed):
            await Worker(office.database, office.relay).work()
        assert await office.relay.backlog() == 1

    await office.worker.work()
    row = await office.row()
    assert (row.state, row.log) == ("held", office.wave.log) and "workers died" in row.reason
    assert await office.relay.backlog() == 0


async def test_a_store_that_keeps_failing_is_not_held_against_the_log(office, monkeypatch):
    await office.relay.publish(office.database, 0)
    with monkeypatch.context() as patch:
        patch.setattr(periods, "pay", failing(StoreError("disk full")))
        for _ in range(MOST_ATTEMPTS + 1):
            with pytest.raises(StoreError):
                await office.worker.work()
    await office.worker.work()
    assert (await office.row()).state == "paid"


async def test_rewards_that_the_store_can_never_take_are_held_and_hold_up_nothing(office, monkeypatch):
    monkeypatch.setattr(periods, "pay", failing(StoreRefusedError("out of range")))
    await office.settle()
    assert "out of range" in (await office.row()).reason
    assert await office.relay.backlog() == 0


@pytest.mark.parametrize("redis_url", ["real"], indirect=True)
async def test_a_dead_worker_is_forgotten_only_once_its_entries_are_settled(office, monkeypatch):
    async def consumers():
        await office.relay.forget_dead_consumers()
        return [c["name"] for c in await office.redis.xinfo_consumers(relay.STREAM, relay.GROUP)]

    monkeypatch.setattr(relay, "CONSUMER_GONE_MS", -1)
    await office.relay.publish(office.database, 0)
    await office.relay.receive("dead")
    assert await consumers() == [b"dead"]
    await office.worker.work()
    assert await consumers() == []


@pytest.mark.parametrize("redis_url", ["real"], indirect=True)
async def test_a_stop_is_heard_at_whatever_moment_of_a_call_to_redis_it_comes(office):
    async def keep_calling():
        for _ in range(100):
            await office.relay.backlog()

    for turns in range(1, 30):
        calling = asyncio.create_task(keep_calling())
        for _ in range(turns):
            await asyncio.sleep(0)
        calling.cancel()
        await asyncio.wait([calling])
        assert calling.cancelled()
