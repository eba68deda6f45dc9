"""`python -m tests.store.release` writes this version's store and saved battle into `released`.

Run it just before a release. Never write a released version's folder again.
"""

import asyncio
import contextlib
import hashlib
import json
import shutil
import tempfile
import time
import tomllib
from pathlib import Path

from sqlalchemy import select

from app.cli.wiring import DEMO_CHANNEL
from app.master.resuming import save_path, write_save
from app.rewards.relay import Relay
from app.rewards.worker import Worker
from app.rules.progress import Piece
from app.rules.viewer import Viewer
from app.store import bans, links, periods
from app.store.custody import compact
from app.store.database import FILE_NAME, Database, store_url
from app.store.tables import metadata, players
from overlay.intents import Overrule
from tests.support.arena import Arena

RELEASED = Path(__file__).with_name("released")
HEROES = {
    Viewer("101", "Ada", "ada", "#ff8800"): "warrior",
    Viewer("102", "アダ", "ada_jp"): "mage",
    Viewer("103", "Jürgen", "juergen"): "priest",
    Viewer("104", "Wren", "wren"): "ranger",
}
LINK = "5f" * 32
BANNED = "666"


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
    relay = Relay()
    worker = Worker(database, relay)
    await database.run(periods.mark_sent, None, None)
    while await relay.publish(database, 0) + await worker.work():
        pass
    await relay.close()
    rows = await database.run(lambda connection: connection.execute(select(players)).all())
    return {row.user_id: [row.xp, row.gold] for row in rows}


def _play(arena):
    def say(viewer, text):
        arena._serve(lambda: arena.rig.chat.hear(viewer, text))

    ada, mage, *_ = HEROES
    for viewer, hero_class in HEROES.items():
        say(viewer, f"!join {hero_class}")
    bag = [Piece("steel_arms", "rare", equipped=True), Piece("leather", "common")]
    arena.give(ada.user_id, bag=bag, holdings={"potion": 2})
    say(ada, "!when hp<60 use 1")
    say(mage, "!auto 2 off")
    arena.finish_wave()
    arena.stock_up(wood=70, stone=45, iron=5)
    arena.rig.session.send(Overrule("tower", None))
    arena.run_until(lambda: arena.battle.assault)
    say(mage, "!vote forge")

    # From here on, periods are sealed and nobody pays them.
    arena.rig.bookkeeper.settle = arena.rig.host.store_sealed
    assert arena.finish_wave().won
    arena.run_until(lambda: arena.battle.assault)
    arena.run_until(lambda: any(tally.damage for tally in arena.battle.referee.combat.tallies.values()))
    say(mage, "!skill 2")
    arena.run(200)
    assert arena.battle.assault and arena.battle.town.undertaking

    arena.rig.database.run_now(links.add, LINK, DEMO_CHANNEL, ada, time.time())
    arena.rig.database.run_now(bans.add, DEMO_CHANNEL, BANNED, "blocked", None)


def write(folder):
    with tempfile.TemporaryDirectory() as name:
        made = Path(name) / "made"
        with contextlib.closing(Arena(waves=True, database_url=store_url("", made))) as arena:
            _play(arena)
            arena.rig.part()
            write_save(save_path(made, DEMO_CHANNEL), arena.battle, time.time())
            expected = {"content_hash": arena.catalog.hash, "scene": scene(arena.rig)}
            expected["tables"] = arena.rig.database.run_now(dump)
        compact(made / FILE_NAME)
        with contextlib.closing(
            Database(store_url("", shutil.copytree(made, Path(name) / "paid")))
        ) as database:
            expected["once_paid"] = asyncio.run(pay_all(database))
        text = json.dumps(expected, ensure_ascii=False, indent=1) + "\n"
        (made / "expected.json").write_text(text, encoding="utf-8", newline="\n")
        shutil.copytree(made, folder, dirs_exist_ok=True)


if __name__ == "__main__":
    project = tomllib.loads((RELEASED.parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    write(target := RELEASED / project["project"]["version"])
    print(f"Wrote {target}.")
