"""Carry on from what an earlier run left, wherever that was kept."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from msgspec import structs

from app.config import Settings
from app.master.battle import Battle
from app.master.saves.added_content import carry_over
from app.master.saves.format import SavedBattle, restore
from app.protocol import Staging
from app.rules.profile import Profile
from app.rules.versions import can_resume
from app.store.database import Store
from app.store.queries import periods

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class EarlierRun:
    saved: SavedBattle | None = None
    heroes: Mapping[str, Profile] = field(default_factory=dict)  # who may be on the field, as stored now
    same_stream: bool = True  # else their viewers are no longer there
    staging: Staging = field(default_factory=Staging)


class SavePlace(Protocol):
    """Where a battle is kept between two runs. Any method may raise StoreError."""

    async def read(self, periods_sealed: int) -> EarlierRun:
        """Without a save from before the last seal, which is history."""

    async def discard(self) -> None:
        """Before the battle moves on from what was read."""

    async def keep_up(self, battle: Battle) -> None:
        """Runs until cancelled, and keeps what must outlast a crash."""

    async def write(self, battle: Battle, now: float) -> None:
        """At a clean stop. It may raise OSError."""


class Nowhere:
    """For a battle that is thrown away."""

    async def read(self, periods_sealed: int) -> EarlierRun:
        return EarlierRun()

    async def discard(self) -> None:
        pass

    async def keep_up(self, battle: Battle) -> None:
        pass

    async def write(self, battle: Battle, now: float) -> None:
        pass


async def resumed(earlier: EarlierRun, fresh: Battle, settings: Settings, store: Store) -> Battle:
    """The saved battle if it still stands, else `fresh`, where the same heroes start their wave again."""
    saved, battle = earlier.saved, fresh
    its_content = await store.run(periods.load_content, saved.content_hash) if saved else None
    if saved and its_content and saved.content_hash != fresh.catalog.hash and can_resume(saved.rules_version):
        carry_over(saved, its_content, fresh.catalog)
    # In a new stream a siege waits for whoever comes, and its wave starts again at no cost.
    goes_on = saved and (earlier.same_stream or (saved.assault and not saved.in_a_siege_wave))
    if saved and goes_on and saved.fits(fresh.catalog, settings, its_content):
        battle = restore(saved, fresh.catalog, settings, fresh.referee.channel)
        # They have gone to another channel, or a power cut undid their first join.
        for user_id in sorted(battle.roster.heroes.keys() - earlier.heroes.keys()):
            battle.roster.leave(user_id)
        for profile in earlier.heroes.values():
            battle.roster.update(profile, in_wave=battle.spawner is not None)
        battle.roster.absent = set(saved.absent if earlier.same_stream else battle.roster.heroes)
        logger.info("The battle carries on where it stopped. Heroes on the field: %d.", len(saved.heroes))
    elif earlier.same_stream:
        if saved:
            logger.info("The rules changed since the battle was saved, so its heroes start their wave again.")
        for profile in earlier.heroes.values():
            if profile.hero_class in fresh.catalog.content.classes:
                fresh.roster.join(profile)
    if saved and earlier.same_stream and battle is fresh:
        _carry_over(saved, battle)
    elif not earlier.same_stream:
        battle.tonight = fresh.tonight
    if not battle.schedule.staging == earlier.staging == Staging():
        battle.stage(**structs.asdict(earlier.staging))
    return battle


def _carry_over(saved: SavedBattle, battle: Battle) -> None:
    """What viewers have paid or voted for outlasts a change of rules. The new battle's clock starts again."""
    was_ms = saved.referee.combat.now_ms
    battle.tonight = saved.tonight
    battle.chronicler.headlines.state.wordings = saved.headlines.wordings
    if battle.sieges and saved.sieges:
        battle.sieges.state = structs.replace(saved.sieges, ending=None)
    battle.effects.take_over(saved.effects, was_ms)
    battle.raids_and_subs.take_over(saved.festivities, battle.wave)
    battle.schedule.ads_end_ms = max(0, saved.schedule.ads_end_ms - was_ms)
