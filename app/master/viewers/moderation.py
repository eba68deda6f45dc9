"""Who may play and be shown, and the moderators' `keep` commands."""

import contextlib
import dataclasses
import logging
import time
import unicodedata
from collections import deque
from collections.abc import Callable

from cachetools import LRUCache

from app.config import Settings
from app.master.battle import Battle
from app.protocol import Retract
from app.rules.commands import Keep
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile
from app.rules.viewer import Viewer
from app.store.database import Store, StoreError
from app.store.queries import bans, players

logger = logging.getLogger(__name__)
_TWITCH, _BLOCKED = "twitch", "blocked"
_NAMES_IN_THE_NEWS = 50
# A line this soon after a ban was sent before it.
_LATE_LINE_SECONDS = 2
_CHATTERS_REMEMBERED = 20_000


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class Moderation:
    def __init__(self, battle: Battle, database: Store, settings: Settings, channel: str = "") -> None:
        self._battle = battle
        self._database = database
        self._channel = channel or battle.referee.channel
        self._layout = settings.overlay.layout
        self._subscribers_only = settings.chat.subscribers_only
        self._blocklist = [_folded(word) for word in settings.chat.name_blocklist]
        self._bans: bans.Bans = {}
        self._chatters: LRUCache[str, Viewer] = LRUCache(_CHATTERS_REMEMBERED)
        self._announced: deque[Viewer] = deque(maxlen=_NAMES_IN_THE_NEWS)
        self._banned_at: deque[tuple[float, str]] = deque(maxlen=1000)
        self.wall_clock: Callable[[], float] = time.time

    async def load(self) -> None:
        self._bans = await self._database.run(bans.load, self._channel, self.wall_clock())
        for hero in list(self._battle.roster.heroes.values()):
            if self.bars(hero.viewer):
                self._take_off(hero.profile.user_id, hero.profile.name)

    def bars(self, who: Viewer | Profile) -> bool:
        for kind in (_TWITCH, _BLOCKED):
            until = self._bans.get((who.user_id, kind), 0)
            if until is None or until > self.wall_clock():
                return True
        return bool(self._blocklist) and any(
            word in _folded(f"{who.name} {who.login}") for word in self._blocklist
        )

    def hear(self, viewer: Viewer) -> bool:
        """Note a line of chat. True if it shows that a ban has ended; `forget_ban` then stores that."""
        self._chatters[viewer.user_id] = viewer
        # Twitch announces no end to a ban, but only someone who is not banned can speak.
        ended = (viewer.user_id, _TWITCH) in self._bans and not self._just_banned(viewer.user_id)
        if ended:
            del self._bans[viewer.user_id, _TWITCH]
        hero = self._battle.roster.heroes.get(viewer.user_id)
        if hero and self.bars(viewer):
            self._take_off(viewer.user_id, hero.profile.name)
        return ended

    async def forget_ban(self, user_id: str) -> None:
        with contextlib.suppress(StoreError):
            await self._database.run(bans.lift, self._channel, user_id, _TWITCH)

    def as_in_chat(self, viewer: Viewer) -> Viewer:
        """A token says nothing of a name, a colour or a sub. Their last line in chat does."""
        heard = self._chatters.get(viewer.user_id)
        return dataclasses.replace(heard, ticket=viewer.ticket) if heard else viewer

    def check_join(self, viewer: Viewer) -> None:
        if self._subscribers_only and not (viewer.subscriber or viewer.moderator):
            raise NotPossibleError(
                f"only subscribers can join{'; say something in chat first' * bool(viewer.ticket)}"
            )

    def ban(self, user_id: str, seconds: int | None) -> None:
        """It takes effect at once; `store_ban` then makes it last."""
        self._bans[user_id, _TWITCH] = None if seconds is None else self.wall_clock() + seconds
        self._banned_at.append((self.wall_clock(), user_id))
        hero = self._battle.roster.heroes.get(user_id)
        names = {
            viewer.name
            for viewer in (*self._announced, hero and hero.viewer)
            if viewer and viewer.user_id == user_id
        }
        self._battle.raids_and_subs.drop_banner(user_id)
        for name in sorted(names):
            self._take_off(user_id, name)

    def may_name(self, viewer: Viewer | None) -> Viewer | None:
        """A raider or a subscriber who can be announced, and is remembered in case a ban follows."""
        if viewer is None or self.bars(viewer):
            return None
        self._announced.append(viewer)
        return viewer

    def _just_banned(self, user_id: str) -> bool:
        since = self.wall_clock() - _LATE_LINE_SECONDS
        return any(at > since and banned == user_id for at, banned in self._banned_at)

    async def store_ban(self, user_id: str) -> None:
        key = user_id, _TWITCH
        try:
            if key in self._bans:
                await self._database.run(bans.add, self._channel, user_id, _TWITCH, self._bans[key])
            if profile := (await self._database.run(players.load, [user_id])).get(user_id):
                self._battle.referee.announce(Retract(profile.name))
        except StoreError as error:
            logger.warning("A ban holds for now, but could not be saved: %s.", error)

    async def leaders(self, count: int) -> list[Profile]:
        spare = len(self._bans) + count * bool(self._blocklist)
        found = await self._database.run(players.leaders, self._channel, count + spare)
        return [profile for profile in found if not self.bars(profile)][:count]

    async def keep(self, command: Keep) -> str:
        """Returns what was done, in words that hold no viewer's name. Raises NotPossibleError."""
        battle, staging = self._battle, self._battle.schedule.staging
        match command.action:
            case "pause" | "resume":
                battle.stage(paused=command.action == "pause")
            case "hide" | "show":
                battle.stage(hidden=command.action == "hide")
            case "layout":
                other = "arena" if (staging.layout or self._layout) == "strip" else "strip"
                battle.stage(layout=command.subject or other)
            case "wave":
                if battle.schedule.phase != "break":
                    raise NotPossibleError("a wave can be called only in a break")
                battle.schedule.starts_ms = battle.referee.now_ms
            case _:
                await self._deal_with(command.action, command.subject or "")
        return f"{command.action}: done"

    async def _deal_with(self, action: str, typed: str) -> None:
        user_id, name = await self._find(_folded(typed).lstrip("@"))
        if action == "unblock":
            await self._database.run(bans.lift, self._channel, user_id, _BLOCKED)
            self._bans.pop((user_id, _BLOCKED), None)
            return
        if action == "kick" and user_id not in self._battle.roster.heroes:
            raise NotPossibleError("that hero is not on the field")
        self._take_off(user_id, name)
        if action == "block":
            self._bans[user_id, _BLOCKED] = None
            await self._database.run(bans.add, self._channel, user_id, _BLOCKED, None)

    async def _find(self, wanted: str) -> tuple[str, str]:
        """Those on the field come first, since an old account may be stored under the same name."""
        present = [
            (h.profile.user_id, h.profile.login, h.profile.name) for h in self._battle.roster.heroes.values()
        ]
        present += [(viewer.user_id, viewer.login, viewer.name) for viewer in self._announced]
        for stored in (False, True):
            for user_id, login, name in (
                await self._database.run(bans.names, self._channel) if stored else present
            ):
                if wanted in (login, _folded(name)):
                    return user_id, name
        raise NotPossibleError("nobody by that name has played here")

    def _take_off(self, user_id: str, name: str) -> None:
        if user_id in self._battle.roster.heroes:
            self._battle.roster.leave(user_id)
        self._battle.town.votes.pop(user_id, None)
        self._battle.raids_and_subs.drop_banner(user_id)
        self._battle.referee.announce(Retract(name))
