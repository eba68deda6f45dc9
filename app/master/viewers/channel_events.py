"""What the game makes of each thing that happens in a channel besides talk."""

from collections.abc import Callable, Coroutine
from typing import Any, assert_never

from app.master.battle import Battle
from app.master.viewers.moderation import Moderation
from app.protocol import Cheer
from app.rules.channel_events import Banned, ChannelEvent, Raid, Subscribed


class ChannelEventHandler:
    """An event takes effect at once. What it must store is given to `spawn`."""

    def __init__(
        self, battle: Battle, moderation: Moderation, spawn: Callable[[Coroutine[Any, Any, None]], None]
    ) -> None:
        self._battle, self._moderation, self._spawn = battle, moderation, spawn

    def handle(self, event: ChannelEvent) -> None:
        battle, moderation = self._battle, self._moderation
        match event:
            case Banned(user_id, seconds):
                moderation.ban(user_id, seconds)
                self._spawn(moderation.store_ban(user_id))
            case Raid(raider, viewers):
                battle.raids_and_subs.raid(moderation.may_name(raider), viewers, battle.wave)
            case Subscribed():
                self._thank(event)
            case _:
                assert_never(event)

    def _thank(self, sub: Subscribed) -> None:
        battle, giver = self._battle, self._moderation.may_name(sub.viewer)
        name, in_wave = giver.name if giver else "", battle.spawner is not None
        battle.raids_and_subs.subscribed(name, sub.gifts, in_wave=in_wave)
        if giver and (hero := battle.roster.heroes.get(giver.user_id)):
            battle.referee.announce(Cheer(hero.fighter.id, "level", "Thank you!"))
