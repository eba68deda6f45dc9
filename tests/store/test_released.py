"""What earlier releases wrote must keep working. If one of these fails, mend the code and not the files."""

import contextlib
import json
import math
import shutil

import pytest

from app.cli.rig import Rig
from app.cli.wiring import DEMO_CHANNEL
from app.config import Settings
from app.master import resuming
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.rules.content import content_hash
from app.store import bans, links, periods, players
from app.store.custody import open_store
from app.store.tables import outbox
from tests.store.release import BANNED, LINK, RELEASED, dump, pay_all, scene
from tests.support.arena import catalog_with
from tests.support.books import balances, rows


@pytest.fixture(params=sorted(path.name for path in RELEASED.iterdir() if path.is_dir()))
def folder(request, tmp_path):
    return shutil.copytree(RELEASED / request.param, tmp_path / "data")


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def database(folder):
    with open_store(Settings(), folder) as database:
        yield database


@pytest.fixture
def resumed(folder, database, monkeypatch):
    monkeypatch.setattr(resuming, "SAME_STREAM_SECONDS", math.inf)

    @contextlib.asynccontextmanager
    async def start(catalog):
        rig = Rig(catalog, Settings(), database, Relay(), seed=1)
        await rig.start(resuming.save_path(folder, DEMO_CHANNEL))
        yield rig
        await rig.relay.close()

    return start


def holds(now, then):
    """A later release may add keys and tables, and may lose none."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then


async def test_the_store_opens_with_every_value(database, expected):
    tables = await database.run(dump)
    assert [name for name, then in expected["tables"].items() if not holds(tables[name], then)] == []

    ada, mage = (await database.run(players.load, ["101", "102"])).values()
    assert (ada.colour, mage.name, mage.preferences.manual_skills) == ("#ff8800", "アダ", (2,))
    assert ("steel_arms", "rare") in [(piece.kind, piece.rarity) for piece in ada.bag]
    assert ada.xp and len(ada.preferences.tactics) == 1
    town = await database.run(periods.open_channel, DEMO_CHANNEL, expected["content_hash"], "")
    assert (town.wave, town.undertaking.project, town.votes) == (3, "tower", {"102": "forge"})
    assert (await database.run(links.find, LINK, DEMO_CHANNEL)).user_id == "101"
    assert await database.run(bans.load, DEMO_CHANNEL, 0) == {(BANNED, "blocked"): None}


async def test_the_unpaid_wave_is_paid_what_it_earned(database, expected):
    assert [row.wave for row in await rows(database, outbox) if row.state == "sealed" and row.wave] == [2]
    before = await balances(database)
    assert await pay_all(database) == expected["once_paid"]
    assert {row.state for row in await rows(database, outbox)} == {"paid"}
    assert all(xp > before[user_id][0] for user_id, (xp, _) in (await balances(database)).items())


async def test_with_its_own_content_the_save_resumes_exactly_and_its_wave_is_paid(
    resumed, database, expected
):
    stored = await database.run(periods.load_content, expected["content_hash"])
    assert content_hash(stored) == expected["content_hash"]
    catalog = Catalog.from_json(stored)
    catalog.hash = expected["content_hash"]  # A key that the content has gained since would change it.
    async with resumed(catalog) as rig:
        assert scene(rig) == expected["scene"]
        assert list(rig.world.tactics) == [rig.host.battle.roster.heroes["101"].fighter.id]
        while rig.host.battle.assault and rig.now_ms < 300_000:
            await rig.tick()
    assert [row.state for row in await rows(database, outbox) if row.wave == 3] == ["paid"]


async def test_with_other_content_the_heroes_carry_over(resumed, expected):
    async with resumed(catalog_with({"monsters": {"rat": {"hp": 12345}}})) as rig:
        battle = rig.host.battle
        assert (battle.assault, battle.town.wave) == (None, expected["scene"]["wave"])
        assert sorted(battle.roster.heroes) == expected["scene"]["heroes"]
        assert len(rig.world.players) == len(expected["scene"]["heroes"])
