"""An unattended stream with viewers coming and going, and readings of what could grow."""

import gc
from pathlib import Path
from random import Random

from app.config import Settings
from app.content.loader import load_catalog
from app.rules.channel_events import Banned, Raid, Subscribed
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.store.maintenance.startup import prepared_store

LINES = [
    *("!skill 1", "!skill 2", "!use 1", "!use 2", "!attack", "!attack most-dmg", "!attack 3", "!goto gate"),
    *("!gather", "!gather", "!build", "!repair", "!vote tower", "!buy potion", "!when hp<30 use 1"),
    *("!stats", "!why", "!top", "!skill 9", "!link abcdef", "hello"),
]
CROWD = 24
LOG_MEGABYTES = 1


def readings(rig, folder, seen):
    battle, world, host = rig.host.battle, rig.world, rig.host
    gc.collect()
    queues = [
        *(
            battle.order_relay.open,
            battle.order_relay.replies,
            battle.order_relay.outcomes,
            battle.referee.permits,
        ),
        *(battle.referee.combat.state.timers, battle.referee.combat.tallies, battle.roster.away),
        battle.town.votes,
        *(
            world.pending,
            world.plans,
            world.shelves,
            world.squads,
            world.tactics,
            world.events,
            world.reports,
        ),
    ]
    being_served = sum(host.is_serving(str(number)) for number in range(seen + 1))
    return {
        "objects": len(gc.get_objects()),
        "resident_mb": int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6,
        "queued": sum(map(len, queues)) + host.unpaid + host.commands_waiting + being_served,
        "rows": len(world.units.id),
        "disk_mb": sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6,
    }


async def stream(folder, *, minutes, readings_every_minutes, arrive_every_s=20, seed=0):
    """Yields the minute, the waves fought, the viewers seen and the readings."""
    settings = Settings.model_validate({"field": {"cap": CROWD}, "data": {"log_megabytes": LOG_MEGABYTES}})
    dice, present, seen, waves = Random(seed), [], 0, []
    with prepared_store("", folder, settings.data) as url:
        async with Rig.open(load_catalog(), settings, seed=seed, database_url=url) as rig:
            rig.host.moderation.wall_clock = lambda: rig.now_ms / 1000
            rig.host.on_settled = lambda settled: waves.extend([settled.held_because] * bool(settled.wave))
            for second in range(1, minutes * 60 + 1):
                if dice.random() < 1 / arrive_every_s:
                    # One in three has been here before.
                    number = dice.randrange(seen) if seen and dice.random() < 1 / 3 else (seen := seen + 1)
                    present.append(Viewer(str(number), f"Viewer{number}", f"viewer{number}"))
                    rig.chat.hear(present[-1], "!join")
                _carry_on(rig, dice, present, arrive_every_s)
                for _ in range(20):
                    await rig.tick()
                if second % (readings_every_minutes * 60) == 0:
                    assert not any(waves), f"the audit held an honest wave: {set(waves)}"
                    yield second // 60, len(waves), seen, readings(rig, folder, seen)


def _carry_on(rig, dice, present, arrive_every_s):
    if not present:
        return
    viewer, luck = dice.choice(present), dice.random()
    if dice.random() < len(present) / 30:
        rig.chat.hear(viewer, dice.choice(LINES))
    if dice.random() < len(present) / (CROWD / 2 * arrive_every_s):
        present.remove(viewer)
        # Most viewers just close the tab.
        if luck < 0.3:
            rig.chat.hear(viewer, "!leave")
        elif luck < 0.35:
            rig.host.happen(Banned(viewer.user_id, dice.choice([None, 600])))
    elif luck < 0.002:
        rig.host.happen(Subscribed(viewer, dice.choice([0, 5])))
    elif luck < 0.0026:
        rig.host.happen(Raid(viewer, dice.randrange(200)))


def outgrown(rows):
    """The readings that end well above anything in the first half. The slack is what one wave can add."""
    slack = {"objects": 5000, "resident_mb": 15, "queued": 200, "rows": 64, "disk_mb": 3}
    return [
        key for key in slack if rows[-1][key] > max(row[key] for row in rows[: len(rows) // 2]) + slack[key]
    ]
