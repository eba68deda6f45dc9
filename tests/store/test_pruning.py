import os
import zlib

from sqlalchemy import insert

from app.config import Settings
from app.rules.payout import Reward
from app.rules.profile import Profile
from app.rules.town import Town
from app.rules.wave_log import SealedPeriod
from app.store.database import FILE_NAME
from app.store.maintenance import pruning
from app.store.maintenance.startup import open_store
from app.store.queries import periods, players
from app.store.tables import contents, ledger, outbox, strays
from tests.support.arena import built_in
from tests.support.books import balances, rows

CROWD = [str(number) for number in range(10)]


def seal(connection, number, log):
    periods.seal(connection, "keep", SealedPeriod(number, True, log, "", {}, Town(), f"p{number}"), number)


def waves(connection, numbers, megabytes=None):
    for user_id in CROWD:
        players.enrol(connection, "keep", Profile(user_id, user_id, "mage"))
    for number in numbers:
        seal(connection, number, os.urandom(20_000))
        periods.pay(connection, f"p{number}", built_in().content, [Reward(one, 5, 3) for one in CROWD])
        players.change(connection, "0", lambda profile: setattr(profile, "gold", profile.gold - 1))
        if megabytes is not None:
            pruning.prune(connection, megabytes)


def pages(connection):
    """PostgreSQL reuses room only after its own vacuum, so there the rows alone are judged."""
    is_file = connection.dialect.name == "sqlite"
    return connection.exec_driver_sql("PRAGMA page_count").scalar() if is_file else 0


async def test_the_store_stops_growing_and_every_balance_is_still_the_sum_of_its_ledger(database):
    await database.run(waves, range(35), 0.7)
    size, entries = await database.run(pages), len(await rows(database, ledger))
    await database.run(waves, range(35, 60), 0.7)

    assert await database.run(pages) <= size + 8 and len(await rows(database, ledger)) == entries
    assert await balances(database) == dict.fromkeys(CROWD, (300, 180)) | {"0": (300, 120)}
    kept = sorted(row.wave for row in await rows(database, outbox) if row.log)
    assert kept == list(range(60 - len(kept), 60)) and 20 < len(kept) <= 35


async def test_even_with_no_room_the_unpaid_and_the_held_stay_and_nothing_is_paid_twice(database):
    await database.run(seal, -2, b"unpaid")
    await database.run(seal, -1, b"held")
    await database.run(periods.hold, "p-1", "forged")
    await database.run(waves, range(30), 0)

    assert {row.log for row in await rows(database, outbox)} == {b"unpaid", b"held", None}
    (newest,) = await database.run(periods.settlements, ["p29"])
    assert len(newest.rewards) == len(CROWD)
    assert await database.run(periods.find, "p0") is None
    assert not await database.run(periods.pay, "p0", built_in().content, [Reward("1", 5, 3)])


async def test_strays_get_a_tenth_of_the_room(database):
    for number in range(30):
        await database.run(periods.keep_stray, "p", str(number), bytes(10_000), "no such period")
    await database.run(pruning.prune, 1)
    assert len(await rows(database, strays)) == 9


def test_a_start_trims_the_file_and_drops_content_that_no_log_needs(tmp_path):
    with open_store(Settings(), tmp_path) as database:
        database.run_now(waves, range(60))
        copies = [{"hash": f"h{number}", "body": "{}"} for number in range(20)]
        database.run_now(lambda connection: connection.execute(insert(contents), copies).close())
        database.run_now(seal, 99, zlib.compress(b'{"rules_version":1,"content_hash":"h7"}'))
    assert (tmp_path / FILE_NAME).stat().st_size > 1_200_000

    with open_store(Settings(data={"log_megabytes": 0.1}), tmp_path) as database:
        kept = [number for number in range(20) if database.run_now(periods.load_content, f"h{number}")]
    assert kept == [7] and (tmp_path / FILE_NAME).stat().st_size < 340_000
