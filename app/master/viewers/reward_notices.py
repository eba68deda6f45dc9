"""Bring what the worker paid back to the field, and make a show of it."""

import logging
from collections.abc import Sequence
from typing import Literal

from app.master import phrases
from app.master.battle import Battle
from app.master.viewers import progress_notices
from app.master.viewers.looks import Earnings
from app.protocol import Cheer, Credits, Told
from app.rules.inventory import piece_name, sale_text
from app.rules.payout import Reward
from app.rules.profile import Profile, is_rare, level_at, rarity_tier
from app.rules.viewer import Viewer
from app.store.queries.periods import Settlement

logger = logging.getLogger(__name__)
Deed = Literal["damage", "healing", "tanking", "gathering"]


class RewardNotices:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._content = battle.catalog.content
        self.earnings = Earnings(self._content, battle.words.prefix)
        # Gathering is done in the break, and credited with the wave after it.
        self._banked: dict[str, int] = {}

    def celebrate(self, settlement: Settlement) -> None:
        battle, wave, rewards = self._battle, settlement.wave, settlement.rewards
        if settlement.held_because:
            period = f"Wave {wave}" if wave else "A break's work"
            logger.warning("%s is held and pays nothing: %s.", period, settlement.held_because)
        elif rewards:
            logger.info("%s.", phrases.rewards_paid(wave, rewards))
        for reward in rewards:
            profile = settlement.profiles[reward.user_id]
            hero = battle.roster.heroes.get(reward.user_id)
            earned = self.earnings.news(hero.profile, profile) if hero else ""
            battle.roster.update(profile, in_wave=battle.spawner is not None)
            battle.tonight.add(Viewer(profile.user_id, profile.name, profile.login, profile.colour), reward)
            self._banked[reward.user_id] = self._banked.get(reward.user_id, 0) + reward.banked
            self._cheer(profile, reward, wave)
            progress_notices.cheer(battle, profile, reward)
            if hero and earned and battle.words.word_for("look"):
                battle.referee.announce(Cheer(hero.fighter.id, "level", battle.words.reworded(earned)))
            if reward.sold:
                viewer = Viewer(profile.user_id, profile.name, profile.login, profile.colour)
                battle.order_relay.write_to(viewer, sale_text(self._content, reward.sold, reward.sold_for))
        if wave and rewards:
            battle.referee.announce(Told(phrases.rewards_paid(wave, rewards), "good"))
            battle.referee.announce(self._credits(wave, rewards))
            self._banked.clear()
            progress_notices.tell_of_the_wave(battle, wave, rewards)

    def _cheer(self, profile: Profile, reward: Reward, wave: int) -> None:
        content, announce = self._content, self._battle.referee.announce
        hero = self._battle.roster.heroes.get(reward.user_id)
        if hero is None:
            if wave:
                self._battle.roster.away_rewards[reward.user_id] = wave, reward
            return
        if wave:
            hero.last_reward = wave, reward
        level = level_at(content.levels, profile.xp)
        if level > level_at(content.levels, profile.xp - reward.xp):
            announce(Cheer(hero.fighter.id, "level", f"Level {level}!"))
        elif wave:
            announce(
                Told(
                    f"+{reward.xp} XP{' rested' * bool(reward.gains and reward.gains.rested)}",
                    "good",
                    hero.fighter.id,
                )
            )
        if piece := reward.gear:
            found = piece_name(content, piece)
            if reward.sold:
                found += ": bag full, sold" if reward.sold == piece else ": bag full, spare sold"
            announce(Cheer(hero.fighter.id, "loot", found, rarity_tier(content, piece)))
            if is_rare(content, piece):
                announce(Told(f"{profile.shown_name} found {piece_name(content, piece)}!", "good"))

    def _credits(self, wave: int, rewards: Sequence[Reward]) -> Credits:
        heroes = self._battle.roster.heroes
        present = [
            (heroes[reward.user_id].fighter.id, reward) for reward in rewards if reward.user_id in heroes
        ]
        deeds: dict[Deed, list[tuple[int, int]]] = {
            "damage": [(reward.damage, unit) for unit, reward in present],
            "healing": [(reward.healing, unit) for unit, reward in present],
            "tanking": [(reward.taken, unit) for unit, reward in present],
            "gathering": [(self._banked[reward.user_id], unit) for unit, reward in present],
        }
        best = ((deed, *max(done, default=(0, 0))) for deed, done in deeds.items())
        return Credits(wave, [(deed, unit, amount) for deed, amount, unit in best if amount])
