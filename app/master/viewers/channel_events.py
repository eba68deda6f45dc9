"""What the game makes of each thing that happens in a channel besides talk."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, assert_never

from cachetools import LRUCache

from app.master.battle import Battle
from app.master.viewers.moderation import Moderation
from app.plural import counted
from app.protocol import Cheer, Told
from app.rules.channel_events import (
    AdBreak,
    Banned,
    ChannelEvent,
    Cheered,
    Followed,
    HypeTrain,
    Raid,
    Subscribed,
)
from app.rules.stream_effects.triggers import ChannelTrigger, Occasion, effect_for
from app.rules.viewer import Viewer

_LONGEST_ADS_SECONDS = 600
_FOLLOWERS_REMEMBERED = 10_000


class ChannelEventHandler:
    """An event takes effect at once. What it must store is given to `spawn`."""

    def __init__(
        self,
        battle: Battle,
        moderation: Moderation,
        spawn: Callable[[Coroutine[Any, Any, None]], None],
        triggers: Sequence[ChannelTrigger] = (),
    ) -> None:
        self.triggers = triggers
        self._battle, self._moderation, self._spawn = battle, moderation, spawn
        # Following is free, and can be done again and again.
        self._followers = LRUCache[str, bool](_FOLLOWERS_REMEMBERED)

    def handle(self, event: ChannelEvent) -> None:
        battle, moderation = self._battle, self._moderation
        match event:
            case Banned(user_id, seconds):
                moderation.ban(user_id, seconds)
                self._spawn(moderation.store_ban(user_id))
            case Raid(raider, viewers):
                battle.raids_and_subs.raid(named := moderation.may_name(raider), viewers, battle.wave)
                self._trigger("raid", viewers, named)
            case Subscribed():
                self._thank(event)
            case Cheered(viewer, bits):
                named = moderation.may_name(viewer)
                # The effect may have to wait, and the thanks must not.
                thanks = f"{named.name if named else 'Someone'} cheered {counted(bits, 'Bit')}!"
                if effect_for(self.triggers, "cheer", bits):
                    battle.referee.announce(Told(thanks, "good"))
                self._trigger("cheer", bits, named)
            case Followed(viewer):
                if viewer.user_id not in self._followers:
                    self._followers[viewer.user_id] = True
                    self._trigger("follow", 1, moderation.may_name(viewer))
            case HypeTrain(level):
                self._trigger("hype_train", level, Viewer("", "The hype train"))
            case AdBreak(seconds):
                battle.hold_for_ads(1000 * min(seconds, _LONGEST_ADS_SECONDS))
                battle.referee.announce(Told("The next wave waits until the ads are over"))
            case _:
                assert_never(event)

    def _thank(self, sub: Subscribed) -> None:
        battle, giver = self._battle, self._moderation.may_name(sub.viewer)
        name, in_wave = giver.name if giver else "", battle.spawner is not None
        battle.raids_and_subs.subscribed(name, sub.gifts, in_wave=in_wave)
        if giver and (hero := battle.roster.heroes.get(giver.user_id)):
            battle.referee.announce(Cheer(hero.fighter.id, "level", "Thank you!"))
        self._trigger("gift" if sub.gifts else "sub", sub.gifts or 1, giver)

    def _trigger(self, on: Occasion, size: int, by: Viewer | None) -> None:
        if effect := effect_for(self.triggers, on, size):
            self._battle.effects.queue(effect, by)
