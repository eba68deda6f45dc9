"""The checks must notice each way of breaking a promise, or a fault test that passes shows nothing."""

import contextlib

import pytest

from app.config import Settings
from app.content.loader import load_catalog
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.store.database import THROW_AWAY, Database
from tests.support.books import copy_store
from tests.tools.faults.books import check_books
from tests.tools.faults.viewers import write_content

BREACHES = {
    "UPDATE outbox SET state = 'sealed'": "is sealed",
    "DELETE FROM outbox": "the towns count",
    "DELETE FROM ledger WHERE period_id IS NOT NULL": "and paid",
    "UPDATE players SET gold = gold * 2": "their ledger says",
    "UPDATE players SET holdings = json_set(holdings, '$.tonic', 0)": "should have",
    "UPDATE players SET progress = json_set(progress, '$.pieces', json('[]'))": "progress is",
    "UPDATE players SET progress = json_set(progress, '$.forged.weapon', 2)": "progress is",
    "UPDATE players SET holdings = json_set(holdings, '$.stone', 50)": "stone is wrong",
    "UPDATE scores SET points = points + 1 WHERE board = 'donated'": "are credited",
    "UPDATE scores SET points = points * 2 WHERE board = 'season 1'": "ladders hold",
}


async def test_honest_books_pass_on_postgresql_and_each_breach_is_noticed(tmp_path, postgres_url):
    catalog, settings = load_catalog(write_content(tmp_path)), Settings(waves={"break_seconds": 1})
    async with Rig.open(catalog, settings, seed=1, database_url=postgres_url) as rig:
        for text in ("!join", "!use 2"):
            rig.chat.hear(Viewer("1", "Ada"), text)
        while rig.host.battle.wave <= 4 and rig.now_ms < 120_000:
            await rig.tick()
        for text in ("!buy potion", "!forge weapon", "!donate 2", "!donate stone"):
            rig.chat.hear(Viewer("1", "Ada"), text)
        await rig.tick()
        books = await check_books(rig.database)
        assert (books.waves, books.items_used, books.items_bought) == (4, 1, 1)
        assert all(books.progress[it] for it in ("pieces", "quests", "forgings", "donations")), books

        for statement, complaint in BREACHES.items():
            with contextlib.closing(Database(THROW_AWAY)) as copy:
                copy_store(rig.database, copy)
                await copy.run(lambda connection, sql: connection.exec_driver_sql(sql).close(), statement)
                with pytest.raises(AssertionError, match=complaint):
                    await check_books(copy)
