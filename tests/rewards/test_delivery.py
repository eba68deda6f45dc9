"""From the outbox, over the stream, to the ledger."""

import pytest

from app.config import Settings
from app.content.loader import load_catalog
from app.rewards import relay
from app.rewards.relay import RESEND_AFTER_SECONDS, STREAM, Relay, RelayError
from app.rewards.worker import Worker
from app.rules.inventory import buy
from app.rules.versions import RULES_VERSION
from app.runtime.headless.rig import Rig
from app.store.database import StoreError
from app.store.queries import periods, players
from app.store.tables import ledger, strays
from app.toml_files import InputError
from tests.support.books import alter_outbox, balances, rows

HEROES = {"1", "2", "3"}


async def test_a_won_wave_pays_every_hero_and_leaves_the_stream_empty(office):
    await office.settle()

    paid = await office.paid()
    assert paid.keys() == HEROES and all(xp > 0 and gold > 0 for xp, gold in paid.values())
    assert (await office.row()).state == "paid"
    assert await office.relay.backlog() == 0


async def test_a_log_delivered_again_pays_once(office):
    await office.relay.send(office.wave.id, office.wave.log)
    await office.settle()
    paid = await office.paid()

    await office.relay.send(office.wave.id, office.wave.log)
    await office.settle(now=10 * RESEND_AFTER_SECONDS)

    assert await office.paid() == paid
    assert len(await rows(office.database, ledger)) == len(HEROES)


async def test_a_log_altered_on_the_stream_pays_nothing_and_the_true_one_still_does(office):
    altered = office.wave.log + b"!"
    await office.relay.send(office.wave.id, altered)
    await office.worker.work()

    (stray,) = await rows(office.database, strays)
    assert (stray.log, stray.reason) == (altered, "it differs from the sealed log")
    assert await office.paid() == {}
    await office.settle()
    assert (await office.paid()).keys() == HEROES


@pytest.mark.parametrize("log", [b"altered", None])
async def test_a_log_altered_in_the_outbox_is_held(office, log):
    await alter_outbox(office.database, office.wave.id, log=log)
    await office.settle()

    row = await office.row()
    assert (row.state, row.log) == ("held", log) and "digest" in row.reason
    assert await office.paid() == {}


async def test_junk_on_the_stream_is_cleared_and_holds_up_no_pay(office):
    for fields in ({b"other": b"1"}, {b"id": b"\xff\x00", b"log": b"\x00"}, {b"id": office.wave.id.encode()}):
        await office.redis.xadd(STREAM, fields)
    await office.settle()

    assert (await office.paid()).keys() == HEROES
    assert await office.relay.backlog() == 0


async def test_a_lost_stream_loses_nothing(office):
    await office.worker.work()
    await office.relay.publish(office.database, 0)
    await office.lose_the_stream()
    await office.settle(now=1)
    assert await office.paid() == {}

    await office.settle(now=RESEND_AFTER_SECONDS)
    assert (await office.paid()).keys() == HEROES


async def test_an_entry_that_a_failed_worker_took_is_paid_by_another(office, monkeypatch):
    def full_disk(*_):
        raise StoreError("disk full")

    with monkeypatch.context() as patch:
        patch.setattr(periods, "pay", full_disk)
        with pytest.raises(StoreError):
            await office.settle()
    assert (await office.row()).state == "sealed"

    monkeypatch.setattr(relay, "RESEND_AFTER_SECONDS", 0)
    assert await Worker(office.database, office.relay).work() == 1
    assert (await office.paid()).keys() == HEROES


@pytest.mark.parametrize("redis_url", ["real"], indirect=True)
async def test_redis_down_then_flushed_only_delays_pay(office, redis_server):
    redis_server.stop()
    with pytest.raises(RelayError):
        await office.settle()
    redis_server.start()
    assert await office.relay.publish(office.database, 1) == 1
    redis_server.flush()

    await office.settle(now=1 + RESEND_AFTER_SECONDS)
    assert (await office.paid()).keys() == HEROES


async def test_an_unknown_rules_version_waits_unpaid(office):
    await alter_outbox(office.database, office.wave.id, rules_version=RULES_VERSION + 1)
    await office.settle()
    assert ((await office.row()).state, await office.paid()) == ("sealed", {})

    await alter_outbox(office.database, office.wave.id, rules_version=RULES_VERSION)
    await office.settle(now=RESEND_AFTER_SECONDS)
    assert (await office.paid()).keys() == HEROES


async def test_a_log_is_audited_with_the_content_it_was_fought_with(database_url, redis_url, tmp_path):
    (tmp_path / "rich.toml").write_text("[rewards]\nxp = 1000\n", encoding="utf-8")
    options = {"seed": 2, "database_url": database_url, "redis_url": redis_url}
    async with Rig.open(load_catalog(tmp_path), Settings(), **options) as rig:
        await rig.pipeline.settle(0)
        earned = [xp for xp, _ in (await balances(rig.database)).values()]
    assert len(earned) == len(HEROES) and 0 < min(earned) <= sum(earned) < 1000


async def test_a_balance_equals_its_ledger_after_a_purchase(office, quick_catalog):
    await office.settle()
    xp, gold = (await office.paid())["1"]
    ware, item = next(iter(quick_catalog.content.items.items()))
    cheap = quick_catalog.content.model_copy(update={"items": {ware: item.model_copy(update={"price": 1})}})

    await office.database.run(players.change, "1", lambda profile: buy(cheap, profile, ware, 1))
    assert (await balances(office.database))["1"] == (xp, gold - 1)


@pytest.mark.parametrize(
    "url", ["redis://:hunter2@127.0.0.1:port", "redis://:hunter2@127.0.0.1:1?colour=red"]
)
def test_a_malformed_address_is_named_without_its_password(url):
    with pytest.raises(InputError, match=r"server\.redis_url") as error:
        Relay(url)
    assert "hunter2" not in str(error.value)
