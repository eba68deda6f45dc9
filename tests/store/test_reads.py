"""Reads run beside the writes, are shared, and cost no more in a big store."""

import asyncio
import contextlib
import threading
from random import Random

import pytest
from sqlalchemy import event, insert, update

from app.master.viewers.leaderboard import Leaderboard
from app.rules.profile import Profile
from app.store import batches, tables
from app.store import database as database_module
from app.store.batches import Batches, batched, shared
from app.store.database import Database, StoreBusyError, StoreError, quick_read, slow_read, store_url
from app.store.queries import bans, lookups, overlay_keys, players
from app.store.queries.leaderboard import leaders
from app.store.queries.ownership import Fenced
from tests.support.old_store import FIRST_ID, fill

ADA = Profile("1", "Ada", "mage")


@contextlib.asynccontextmanager
async def stuck(store, mark, count, first=lambda _: None):
    """That many transactions, which stay open until the block ends."""
    entered, release = threading.Event(), threading.Event()

    def wait(connection):
        first(connection)
        entered.set()
        assert release.wait(60)

    running = asyncio.gather(*(store.run(mark(wait)) for _ in range(count)))
    try:
        assert await asyncio.to_thread(entered.wait, 60)
        yield
    finally:
        release.set()
        await running


def read_players(connection):
    lookups.profiles(connection, ["1"])


async def test_stuck_slow_reads_hold_up_no_write_and_no_quick_read(database):
    async with stuck(database, slow_read, 20, read_players):
        await database.run(players.enrol, "keep", ADA)
        assert await database.run(lookups.profiles, ["1"]) == {"1": ADA}


async def test_a_read_waits_for_no_write_and_sees_only_what_is_committed(database):
    await database.run(players.enrol, "keep", ADA)

    def earn(connection):
        players.change(connection, "1", lambda profile: setattr(profile, "xp", 7))

    async with stuck(database, lambda work: work, 1, earn):
        assert (await database.run(lookups.profiles, ["1"]))["1"].xp == 0
        assert [one.xp for one in await database.run(leaders, "keep", 5)] == [0]
    assert (await database.run(lookups.profiles, ["1"]))["1"].xp == 7


async def test_a_hosted_battles_reads_do_not_take_the_turn_of_its_writes(database):
    await database.run(overlay_keys.add, overlay_keys.IssuedKey("hash", "keep", 0))
    fenced = Fenced(database, "keep", 0)
    async with stuck(fenced, slow_read, 3):
        assert await fenced.run(players.enrol, "keep", ADA) == ADA


async def test_a_read_cannot_write(database):
    with pytest.raises(StoreError):
        await database.run(quick_read(lambda connection: players.enrol(connection, "keep", ADA)))
    assert await database.run(players.load, ["1"]) == {}


async def test_reads_past_the_limit_are_refused_at_once_and_later_ones_are_served(database):
    async with stuck(database, quick_read, database_module.MOST_READS_WAITING):
        with pytest.raises(StoreBusyError):
            await database.run(lookups.profiles, ["1"])
    assert await database.run(lookups.profiles, ["1"]) == {}


async def test_a_thousand_look_ups_are_a_few_queries(database):
    await database.run(fill, "keep", 999)
    asked = []

    @quick_read
    def counted(connection, user_ids):
        asked.append(user_ids)
        return lookups.profiles(connection, user_ids)

    profiles = batched(database, counted)
    *found, nobody = await asyncio.gather(*(profiles.get(str(FIRST_ID + n)) for n in range(1000)))
    assert [profile.name for profile in found] == [f"Viewer{n}" for n in range(999)]
    assert nobody is None and len(asked) == 5


async def test_askers_share_the_next_answer_and_never_one_that_was_begun_before_they_asked():
    begun, may_end, rounds = asyncio.Event(), asyncio.Event(), []

    async def work():
        rounds.append(None)
        number = len(rounds)
        begun.set()
        await may_end.wait()
        return number

    ask = shared(work)
    first = asyncio.ensure_future(ask())
    await begun.wait()
    impatient, *later = [asyncio.ensure_future(ask()) for _ in range(100)]
    await asyncio.sleep(0)
    impatient.cancel()
    may_end.set()
    assert (await first, set(await asyncio.gather(*later))) == (1, {2})


async def test_a_failure_reaches_each_asker_and_too_many_are_refused(monkeypatch):
    monkeypatch.setattr(batches, "MOST_WAITING", 2)

    async def fetch(keys):
        if "bad" in keys:
            raise StoreError("it failed")
        return {key: key.upper() for key in keys}

    words = Batches(fetch)
    answers = await asyncio.gather(*map(words.get, ("bad", "a", "b")), return_exceptions=True)
    assert list(map(type, answers)) == [StoreError, StoreError, StoreBusyError]
    assert await words.get("a") == "A"


async def test_the_leaders_are_right_for_channels_of_every_size_and_standing(database):
    dice = Random(1)
    await database.run(fill, "all", 6000)
    await database.run(
        lambda c: c.execute(update(tables.players).values(xp=tables.players.c.xp // 5000)).close()
    )
    await database.run(players.enrol, "all", Profile("Z", "Upper", "mage", xp=99))
    await database.run(players.enrol, "all", Profile("a", "Lower", "mage", xp=99))
    everyone = await database.run(lambda c: c.execute(tables.players.select()).all())
    ranked = [row.user_id for row in sorted(everyone, key=lambda row: (-row.xp, row.user_id))]
    channels = {"few": dice.sample(ranked, 30), "many": dice.sample(ranked, 1500), "last": ranked[-1200:]}
    rows = [{"channel": login, "user_id": one} for login, ids in channels.items() for one in ids]
    await database.run(lambda c: c.execute(insert(tables.members), rows).close())

    for login, ids in {**channels, "all": ranked, "none": []}.items():
        theirs = set(ids)
        best = [one for one in ranked if one in theirs]
        assert [one.user_id for one in await database.run(leaders, login, 100)] == best[:100]
        for user_id, until in zip(best, (None, 51, 50), strict=False):
            await database.run(bans.add, login, user_id, "twitch", until)
        assert [one.user_id for one in await database.run(leaders, login, 100, 50)] == best[2:102]


async def test_a_leaderboard_is_filled_up_past_those_whom_only_the_game_bars(database):
    await database.run(fill, "keep", 300)
    board = Leaderboard(database, "keep", lambda profile: not profile.name.endswith("00"), lambda: 0)
    assert {profile.name for profile in await board.top(5)} == {"Viewer100", "Viewer200"}


def sqlite_steps(folder, size):
    """SQLite's own count of the work in each read that a viewer can cause."""
    reads = {
        "a big channel's leaders": lambda c: leaders(c, "keep", 105, 0),
        "a small channel's": lambda c: leaders(c, "new", 105, 0),
        "a hero": lambda c: lookups.profiles(c, [str(FIRST_ID)]),
        "a ban": lambda c: bans.holds(c, "keep", "1", 0),
    }

    def count(connection, read):
        steps, driver = [], connection.connection.driver_connection
        driver.set_progress_handler(lambda: steps.append(None), 1)
        read(connection)
        driver.set_progress_handler(None, 1)
        return len(steps)

    with contextlib.closing(Database(store_url("", folder))) as database:
        database.run_now(fill, "keep", size, 50)
        database.run_now(players.enrol, "new", ADA)
        return {name: database.run_now(count, read) for name, read in reads.items()}


def test_a_read_takes_no_more_steps_in_a_store_ten_times_the_size(tmp_path):
    small, big = sqlite_steps(tmp_path / "small", 1500), sqlite_steps(tmp_path / "big", 15_000)
    assert big == pytest.approx(small, rel=0.05)


async def test_postgres_finds_the_leaders_without_reading_every_player(postgres_url):
    def plans(connection):
        connection.exec_driver_sql("ANALYZE")
        statements = []
        event.listen(connection, "before_cursor_execute", lambda *call: statements.append(call[2:4]))
        for channel in ("keep", "new"):
            leaders(connection, channel, 105, 0)
        return [
            line
            for text, values in list(statements)
            for line in connection.exec_driver_sql(f"EXPLAIN {text}", values).scalars()
        ]

    with contextlib.closing(Database(postgres_url)) as database:
        await database.run(fill, "keep", 20_000, 50)
        await database.run(players.enrol, "new", ADA)
        plan = "\n".join(await database.run(plans))
    assert "players_by_xp" in plan and "Seq Scan on players" not in plan, plan
