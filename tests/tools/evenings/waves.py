"""Single waves in a chosen region, fought by a party in chosen specs."""

import asyncio
from collections import Counter, defaultdict
from statistics import fmean

from app.config import Settings
from app.rules.catalog import Catalog
from app.rules.profile import xp_for
from app.rules.sieges.record import Siege
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.store.queries import players
from tests.support.arena import built_in

LEVEL, PERIL = 30, 1
# Each boss alone, and these together as a region's packs.
PACK_WAVES, BOSS_WAVES = (6, 8, 13), (5, 10, 15)
# What differs from wave to wave or hero to hero by chance is left out.
_LEFT_OUT = ("quests", "seasons", "pieces")


def plain_catalog():
    return Catalog(built_in().content.model_copy(update={table: {} for table in _LEFT_OUT}))


async def seat(rig, party):
    """`party` is the spec of each hero, by name."""
    content = rig.catalog.content
    for name, spec in party.items():
        rig.chat.hear(Viewer(name, name), f"!join {content.specs[spec].of}")
        await rig.host.commands_served()
        await _as_new(rig, name)
        rig.chat.hear(Viewer(name, name), f"!spec {spec}")
        await rig.host.commands_served()


async def _as_new(rig, name):
    def edit(profile):
        profile.xp, profile.bag = xp_for(rig.catalog.content.levels, LEVEL), []
        profile.holdings["potion"] = 1

    profile, _ = await rig.database.run(players.change, name, edit)
    rig.host.battle.roster.update(profile, in_wave=False)


async def fight(rig, region, wave, peril=PERIL):
    """Returns whether it was won, and the rewards."""
    battle, rewards = rig.host.battle, []
    for name in battle.roster.heroes:
        await _as_new(rig, name)
    battle.town.health.clear()
    battle.town.stock.clear()
    siege = battle.town.sieges.current = Siege(peril, 3, 0, [True] * (wave - 1), region=region)
    battle.town.sieges.unlocked = battle.sieges.state.chosen_peril = peril
    # Long enough to walk back to their posts.
    battle.schedule.phase, battle.schedule.starts_ms = "break", battle.referee.now_ms + 2000
    battle.reopen()
    rig.host.on_settled = lambda settled: rewards.extend(settled.rewards if settled.wave else ())
    while not battle.spawner:
        await rig.tick()
    while battle.spawner:
        await rig.tick()
    return siege.results[-1], rewards


def spec_shares(seed):
    """One hero of each spec, side by side. Each one's XP over the mean, by place and then by spec."""
    return asyncio.run(_spec_shares(seed))


async def _spec_shares(seed):
    catalog, shares = plain_catalog(), defaultdict(list)
    content = catalog.content
    async with Rig.open(catalog, Settings(), seed=seed) as rig:
        await seat(rig, {name: name for name in content.specs})
        for region, wave in (
            (region, wave) for region in content.regions for wave in (*PACK_WAVES, *BOSS_WAVES)
        ):
            xp = Counter({reward.user_id: reward.xp for reward in (await fight(rig, region, wave))[1]})
            place = f"{region} {wave if wave in BOSS_WAVES else 'packs'}"
            shares[place].append({name: xp[name] / fmean(xp.values()) for name in content.specs})
    return shares
