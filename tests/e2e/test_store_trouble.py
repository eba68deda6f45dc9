"""The real processes, when their store cannot be written to or is damaged."""

import contextlib
import signal
import sqlite3

from app.config import Settings
from app.store.database import FILE_NAME
from app.store.maintenance import backups
from app.store.maintenance.startup import BIG_STORE_BYTES, open_store
from tests.store.test_startup import sql
from tests.support.old_store import FIRST_ID, fill

PLAYERS = 25_000


async def test_a_quit_that_cannot_store_says_so_and_exits_1(chatkeep, twitch, data_dir):
    async with chatkeep("--channel", twitch.channel, "--headless") as game:
        await game.serving()
        await game.until(twitch.readers)
        with contextlib.closing(sqlite3.connect(data_dir / FILE_NAME, 60)) as connection:
            connection.execute(
                "CREATE TRIGGER no BEFORE INSERT ON outbox BEGIN SELECT RAISE(ABORT, 'no'); END"
            )
        await twitch.say("1", "Ada", "!join ranger")
        await game.says("The last wave cannot be saved")
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 1
    assert "The battle could not be saved: no. Its last wave or break is lost" in game.output


async def test_a_big_store_found_damaged_in_play_is_replaced_and_the_game_goes_on(chatkeep, twitch, data_dir):
    store = data_dir / FILE_NAME
    with open_store(Settings(), data_dir) as database:
        database.run_now(fill, twitch.channel, PLAYERS)
    assert store.stat().st_size > BIG_STORE_BYTES
    backups.make(store, "start", 1)
    sql(store, f"UPDATE players SET bag = '[' WHERE user_id = '{FIRST_ID + PLAYERS - 1}'")

    async with chatkeep("--channel", twitch.channel, "--headless") as game:
        found = await game.says(
            r"(?s)Serving on.*carries on from the backup.*Serving on http://127\.0\.0\.1:(\d+)"
        )
        game.port = int(found[1])
        assert len(await game.listed(twitch.channel, "leaderboard")) == 100
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0
    assert "is damaged" in game.output and "unexpectedly" not in game.output
