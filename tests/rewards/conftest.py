import asyncio
import contextlib
import shutil

import pytest
from burner_redis import BurnerRedis

from app.config import Settings
from app.content.loader import load_catalog
from app.rewards import relay
from app.rewards.worker import Worker
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.store.database import THROW_AWAY, Database, store_url
from app.store.tables import outbox
from tests.support.books import balances, copy_store, rows
from tests.support.quick_content import write_quick_content

SETTINGS = Settings.model_validate({"waves": {"break_seconds": 1}})


class Office:
    """A store that holds one won wave, sealed and unpaid, with a relay and a worker."""

    def __init__(self, database, redis_url, wave):
        self.database, self.wave = database, wave
        self.redis = relay.redis_client(redis_url) if redis_url else BurnerRedis()
        self.relay = relay.Relay(client=self.redis)
        self.worker = Worker(database, self.relay)

    async def settle(self, now=0):
        await self.worker.drain(now)

    async def row(self):
        return next(row for row in await rows(self.database, outbox) if row.id == self.wave.id)

    async def paid(self):
        return {user_id: held for user_id, held in (await balances(self.database)).items() if any(held)}

    async def lose_the_stream(self):
        await self.redis.delete(relay.STREAM)


@pytest.fixture(scope="session")
def quick_catalog(tmp_path_factory):
    return load_catalog(write_quick_content(tmp_path_factory.mktemp("content")))


@pytest.fixture(scope="session")
def fight(quick_catalog):
    """Opens a rig on which players 1 to 3 have just won a wave, with storing and paying left to the test."""

    @contextlib.asynccontextmanager
    async def won(**options):
        async with Rig.open(quick_catalog, SETTINGS, seed=1, **options) as rig:
            for user_id in "123":
                rig.chat.hear(Viewer(user_id, f"Hero{user_id}"), "!join")
            rig.events = []
            rig.session.on_event = rig.events.append
            rig.pipeline.settle = lambda _: asyncio.sleep(0)
            while not rig.host.battle.roster.unstored and rig.now_ms < 120_000:
                await rig.tick()
            assert rig.host.battle.roster.unstored[0].won
            yield rig

    return won


@pytest.fixture(scope="session")
def sealed_store(fight, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sealed")

    async def seal():
        async with fight(database_url=store_url("", folder)) as rig:
            await rig.host.store_sealed(0)

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(seal())
    return folder


@pytest.fixture(params=["embedded", "real"])
def redis_url(request):
    return request.getfixturevalue("redis_server").url if request.param == "real" else ""


@pytest.fixture
def data_dir(sealed_store, tmp_path):
    return shutil.copytree(sealed_store, tmp_path / "data")


@pytest.fixture
def empty_url(request, redis_url):
    """As they are deployed: SQLite with the embedded stream, and PostgreSQL with a real Redis."""
    return request.getfixturevalue("postgres_url") if redis_url else THROW_AWAY


@pytest.fixture
def database_url(data_dir, empty_url):
    """A store with the sealed wave in it."""
    file_url = store_url("", data_dir)
    if empty_url == THROW_AWAY:
        return file_url
    with contextlib.closing(Database(file_url)) as source, contextlib.closing(Database(empty_url)) as target:
        copy_store(source, target)
    return empty_url


@pytest.fixture
async def office(database_url, redis_url):
    with contextlib.closing(Database(database_url)) as database:
        (wave,) = await rows(database, outbox)
        office = Office(database, redis_url, wave)
        yield office
        await office.relay.close()
