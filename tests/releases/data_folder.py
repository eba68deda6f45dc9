"""A data folder as a stream leaves it: an unpaid wave, a held wave, a saved battle and a login."""

import asyncio
import contextlib
import hashlib
import shutil
import tempfile
import time
from pathlib import Path

from sqlalchemy import select

from app.admin import held_waves
from app.master.saves.checkpoints import save_path, write_save
from app.rewards import worker
from app.rules.profile import Piece
from app.rules.viewer import Viewer
from app.runtime.local.saved_answers import SavedAnswers, remember, remember_key
from app.runtime.wiring import DEMO_CHANNEL
from app.store.database import FILE_NAME, Database, store_url
from app.store.maintenance.startup import compact
from app.store.queries import bans, links, periods
from app.store.tables import metadata, outbox, players
from chat_bot.twitch.auth.tokens import Credentials, save_credentials
from overlay.intents import Overrule
from tests.releases import recordings
from tests.support.arena import Arena

HEROES = {
    Viewer("101", "Ada", "ada", "#ff8800"): "warrior",
    Viewer("102", "アダ", "ada_jp"): "mage",
    Viewer("103", "Jürgen", "juergen"): "priest",
    Viewer("104", "Wren", "wren"): "ranger",
}
LINK = "5f" * 32
BANNED = "666"
LOGIN = Credentials("client", "1000", "keepbot", "made-up access", "made-up refresh")
CONTROL_TOKEN = "made-up control token"
HOST, HOST_KEY = "https://keep.example.com", "ck_demo.made-up"


def dump(connection):
    """Every row as JSON, with a hash in place of each log."""
    found = {}
    for table in metadata.sorted_tables:
        found[table.name] = [
            row._asdict() for row in connection.execute(select(table).order_by(*table.primary_key))
        ]
    for row in found["contents"]:
        del row["body"]  # Its hash stands for it.
    for row in found["outbox"] + found["strays"]:
        row["log"] = row["log"] and hashlib.sha256(row["log"]).hexdigest()
    return found


def scene(rig):
    """What a resumed battle must show at its first moment."""
    battle, units = rig.host.battle, rig.world.units
    fighters = battle.referee.combat.fighters
    return {
        "tick": battle.clock.tick,
        "wave": battle.town.wave,
        "heroes": sorted(battle.roster.heroes),
        "units": {
            str(unit): [fighter.kind, fighter.hp, *units.position[units.slot_of[unit]].tolist()]
            for unit, fighter in fighters.items()
            if unit in units.slot_of
        },
    }


async def pay_all(database):
    """Returns each player's XP and gold afterwards."""
    await worker.pay_all(database)
    return await _balances(database)


async def release_all(database):
    """Pay the held waves, as their operator may. Returns each player's XP and gold afterwards."""
    for period_id in await _ids(database, "held"):
        await held_waves.release(database, period_id)
    return await _balances(database)


async def _balances(database):
    rows = await database.run(lambda connection: connection.execute(select(players)).all())
    return {row.user_id: [row.xp, row.gold] for row in rows}


async def _ids(database, state):
    waves = select(outbox.c.id).where(outbox.c.state == state, outbox.c.wave > 0)
    return await database.run(lambda connection: connection.scalars(waves).all())


def _play(arena, held):
    def say(viewer, text):
        arena.serve(lambda: arena.rig.chat.hear(viewer, text))

    ada, mage, *_ = HEROES
    for viewer, hero_class in HEROES.items():
        say(viewer, f"!join {hero_class}")
    bag = [Piece("steel_arms", "rare", equipped=True), Piece("leather", "common")]
    arena.give(ada.user_id, bag=bag, holdings={"potion": 2})
    say(ada, "!when hp<60 use 1")
    say(mage, "!auto 2 off")
    arena.finish_wave()

    # From here on, periods are sealed and nobody pays them.
    arena.rig.pipeline.settle = arena.rig.host.store_sealed
    if held:
        assert arena.finish_wave().won
        (doubted,) = arena.wait(_ids(arena.rig.database, "sealed"))
        arena.rig.database.run_now(periods.hold, doubted, "implausible: held for the recording")
    arena.stock_up(wood=70, stone=45, iron=5)
    arena.rig.session.send(Overrule("tower", None))
    arena.run_until(lambda: arena.battle.spawner)
    say(mage, "!vote forge")
    assert arena.finish_wave().won
    arena.run_until(lambda: arena.battle.spawner)
    arena.run_until(lambda: any(tally.damage for tally in arena.battle.referee.combat.tallies.values()))
    say(mage, "!skill 2")
    arena.run(200)
    assert arena.battle.spawner and arena.battle.town.undertaking

    arena.rig.database.run_now(links.add, LINK, DEMO_CHANNEL, ada, time.time())
    arena.rig.database.run_now(bans.add, DEMO_CHANNEL, BANNED, "blocked", None)


def write(folder, *, held=True):
    with tempfile.TemporaryDirectory() as name:
        made = Path(name) / "made"
        with contextlib.closing(Arena(waves=True, database_url=store_url("", made))) as arena:
            _play(arena, held)
            arena.rig.part()
            write_save(save_path(made, DEMO_CHANNEL), arena.battle, time.time())
            expected = {"content_hash": arena.catalog.hash, "scene": scene(arena.rig)}
            expected["tables"] = arena.rig.database.run_now(dump)
        compact(made / FILE_NAME)
        save_credentials(made, LOGIN)
        remember(made, SavedAnswers(DEMO_CHANNEL, CONTROL_TOKEN))
        remember_key(made, HOST, HOST_KEY)
        with contextlib.closing(
            Database(store_url("", shutil.copytree(made, Path(name) / "paid")))
        ) as database:
            expected["once_paid"] = asyncio.run(pay_all(database))
            expected["once_released"] = asyncio.run(release_all(database))
        recordings.write(folder / "data.json", expected)
        shutil.copytree(made, folder / "data")
