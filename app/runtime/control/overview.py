"""The battle as the dashboard shows it."""

import math
from itertools import islice

from app.master.host import Host
from app.rules.profile import level_at
from app.rules.viewer import marked
from app.runtime.api.local_channel import from_store
from extension_api.dashboard.answers import EffectState, Overview, Person
from extension_api.dashboard.requests import ReportObs

MOST_HEROES_LISTED = 100


async def overview(host: Host, obs: ReportObs) -> Overview:
    blocked = await from_store(host.moderation.blocked())
    battle, content = host.battle, host.battle.catalog.content
    schedule, sieges = battle.schedule, battle.sieges
    siege, staging = sieges.current if sieges else None, schedule.staging

    def seconds_until(moment_ms: int) -> int:
        return max(0, math.ceil((moment_ms - battle.referee.now_ms) / 1000))

    return Overview(
        channel=host.channel,
        prefix=host.settings.chat.prefix,
        window_connected=battle.clock.is_running,
        paused=staging.paused,
        hidden=staging.hidden,
        closing=staging.closing is not None,
        layout=host.moderation.picture.layout,
        phase=schedule.phase,
        wave=battle.wave,
        starts_in_s=seconds_until(schedule.starts_ms),
        ads_end_in_s=seconds_until(schedule.ads_end_ms),
        lives=siege.lives if siege else None,
        peril=siege.peril if siege else None,
        chosen_peril=sieges.state.chosen_peril if sieges else None,
        highest_peril=sieges.highest_peril if sieges else None,
        hero_count=len(battle.roster.heroes),
        heroes=[
            Person(
                user_id=it.user_id,
                name=it.shown_name,
                about=f"level {level_at(content.levels, it.xp)} {it.hero_class}",
            )
            for it in (
                hero.profile for hero in islice(reversed(battle.roster.heroes.values()), MOST_HEROES_LISTED)
            )
        ],
        blocked=[
            Person(user_id=it.user_id, name=marked(it.name or it.user_id, it.user_id)) for it in blocked
        ],
        effects=[
            EffectState(
                name=name,
                title=it.name,
                does=it.does,
                kind=it.kind,
                visual=it.display.visual,
                obstacle=battle.effects.obstacle(name),
            )
            for name, it in content.effects.items()
        ],
        effects_waiting=len(battle.effects.state.waiting),
        scene=obs.scene,
        scenes=list(obs.scenes),
    )
