"""What a release stored opens whole. If one of these fails, mend the code and not the recording."""

import contextlib
import json
import math
import shutil

import pytest

from app.config import Settings
from app.master.saves import checkpoints
from app.master.saves import format as save_format
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.rules.content import content_hash
from app.runtime.headless.rig import Rig
from app.runtime.local.saved_answers import SavedAnswers, recall, recall_key
from app.runtime.wiring import DEMO_CHANNEL
from app.store.maintenance.startup import open_store
from app.store.queries import bans, links, periods, players
from app.store.tables import outbox
from chat_bot.twitch.auth.tokens import load_credentials
from tests.releases import data_folder
from tests.releases.data_folder import BANNED, LINK, dump, pay_all, release_all, scene
from tests.releases.recordings import RECORDED, having, holds, read
from tests.support.arena import catalog_with
from tests.support.books import balances, rows


@pytest.fixture(params=having("data"))
def release(request):
    return request.param


@pytest.fixture
def folder(release, tmp_path):
    return shutil.copytree(RECORDED / release / "data", tmp_path / "data")


@pytest.fixture
def expected(release):
    return read(release, "data.json")


@pytest.fixture
def database(folder):
    with open_store(Settings(), folder) as database:
        yield database


@pytest.fixture
def resumed(folder, database, monkeypatch):
    monkeypatch.setattr(checkpoints, "SAME_STREAM_SECONDS", math.inf)

    @contextlib.asynccontextmanager
    async def start(catalog):
        rig = Rig(catalog, Settings(), database, Relay(), seed=1)
        await rig.start(checkpoints.save_path(folder, DEMO_CHANNEL))
        yield rig
        await rig.relay.close()

    return start


async def waves(database, state):
    return sorted(row.wave for row in await rows(database, outbox) if row.state == state and row.wave)


async def test_the_store_opens_with_every_value(database, expected):
    tables = await database.run(dump)

    assert [name for name, then in expected["tables"].items() if not holds(tables[name], then)] == []
    ada, mage = (await database.run(players.load, ["101", "102"])).values()
    assert (ada.colour, mage.name, mage.preferences.manual_skills) == ("#ff8800", "アダ", (2,))
    assert ("steel_arms", "rare") in [(piece.kind, piece.rarity) for piece in ada.bag]
    assert ada.xp and len(ada.preferences.tactics) == 1
    town = await database.run(periods.open_channel, DEMO_CHANNEL, expected["content_hash"], "")
    assert (town.wave, town.undertaking.project) == (expected["scene"]["wave"], "tower")
    assert town.votes == {"102": "forge"}
    assert (await database.run(links.find, LINK, DEMO_CHANNEL)).user_id == "101"
    assert await database.run(bans.load, DEMO_CHANNEL, 0) == {(BANNED, "blocked"): None}


async def test_the_unpaid_wave_is_paid_what_it_earned(database, expected):
    assert await waves(database, "sealed") == [expected["scene"]["wave"] - 1]
    before, held = await balances(database), await waves(database, "held")

    assert await pay_all(database) == expected["once_paid"]

    assert {row.state for row in await rows(database, outbox) if row.wave not in held} == {"paid"}
    assert all(xp > before[user_id][0] for user_id, (xp, _) in (await balances(database)).items())


@pytest.mark.parametrize("release", having("python.json"))
async def test_the_held_wave_waits_and_once_released_is_paid_what_it_earned(database, expected):
    await pay_all(database)
    assert await waves(database, "held") == [2]

    assert await release_all(database) == expected["once_released"] != expected["once_paid"]


@pytest.mark.parametrize("release", having("python.json"))
def test_the_login_the_channel_and_the_keys_are_still_known(folder):
    assert load_credentials(folder) == data_folder.LOGIN
    assert recall(folder) == SavedAnswers(DEMO_CHANNEL, data_folder.CONTROL_TOKEN)
    assert recall_key(folder, data_folder.HOST) == data_folder.HOST_KEY


async def test_with_its_own_content_the_save_resumes_exactly_and_its_wave_is_paid(
    resumed, database, expected
):
    stored = await database.run(periods.load_content, expected["content_hash"])
    assert content_hash(stored) == expected["content_hash"]

    async with resumed(Catalog.from_json(stored)) as rig:
        assert scene(rig) == expected["scene"]
        assert list(rig.world.tactics) == [rig.host.battle.roster.heroes["101"].fighter.id]
        while rig.host.battle.spawner and rig.now_ms < 300_000:
            await rig.tick()

    assert expected["scene"]["wave"] in await waves(database, "paid")


async def test_with_todays_added_content_the_wave_goes_on_and_is_paid(resumed, folder, database, expected):
    then = Catalog.from_json(await database.run(periods.load_content, expected["content_hash"]))
    today = catalog_with(json.loads(then.json))
    assert today.skills["fireball"].index != then.skills["fireball"].index

    saved = save_format.read(checkpoints.save_path(folder, DEMO_CHANNEL).read_bytes())
    healths = {unit: it.hp for unit, it in saved.referee.combat.fighters.items()}

    async with resumed(today) as rig:
        battle = rig.host.battle
        assert (
            battle.spawner and {unit: it.hp for unit, it in battle.referee.combat.fighters.items()} == healths
        )
        while battle.spawner and rig.now_ms < 300_000:
            await rig.tick()

    assert expected["scene"]["wave"] in await waves(database, "paid")


async def test_with_other_content_the_heroes_carry_over(resumed, expected):
    async with resumed(catalog_with({"monsters": {"rat": {"hp": 12345}}})) as rig:
        battle = rig.host.battle
        assert (battle.spawner, battle.town.wave) == (None, expected["scene"]["wave"])
        assert sorted(battle.roster.heroes) == expected["scene"]["heroes"]
        assert len(rig.world.players) == len(expected["scene"]["heroes"])
