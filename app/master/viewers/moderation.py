"""Who may play and be shown, and the moderators' `keep` commands."""

import contextlib
import dataclasses
import logging
import math
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable

from app.config import Settings
from app.master.battle import Battle
from app.master.viewers.chatters import Chatters
from app.master.viewers.leaderboard import Leaderboard
from app.master.viewers.picture_choices import PictureChoices
from app.master.viewers.regulars import Regulars
from app.protocol import Retract
from app.rules.commands import Keep
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile
from app.rules.viewer import Viewer, folded
from app.store.database import Store, StoreError
from app.store.queries import bans, names, players

logger = logging.getLogger(__name__)
_TWITCH, _BLOCKED = "twitch", "blocked"
_NAMES_IN_THE_NEWS = 50
# A line this soon after a ban was sent before it.
_LATE_LINE_SECONDS = 2


class Moderation:
    def __init__(self, battle: Battle, database: Store, settings: Settings, channel: str = "") -> None:
        self._battle = battle
        self._database = database
        self._channel = channel or battle.referee.channel
        self.picture = PictureChoices(battle, settings.overlay)
        self._subscribers_only = settings.chat.subscribers_only
        self._blocklist = [folded(word) for word in settings.chat.name_blocklist]
        self._bans: bans.Bans = {}
        # When each timeout ends by the steady clock too, since the wall clock may be set back.
        self._timeouts: dict[str, float] = {}
        self._chatters = Chatters(battle, database)
        self.regulars = Regulars(battle, database, settings)
        self._announced: deque[Viewer] = deque(maxlen=_NAMES_IN_THE_NEWS)
        self._banned_at: deque[tuple[float, str]] = deque(maxlen=1000)
        self.wall_clock: Callable[[], float] = time.time
        self._leaderboard = Leaderboard(database, self._channel, self.bars, self._now)

    async def load(self) -> None:
        await self.regulars.load()
        self._bans = await self._database.run(bans.load, self._channel, self.wall_clock())
        for (user_id, _), until in self._bans.items():
            if until is not None:
                self._timeouts[user_id] = time.monotonic() + until - self.wall_clock()
        self._take_off_the_barred()

    def reconfigure(self, settings: Settings) -> None:
        self._subscribers_only = settings.chat.subscribers_only
        self._blocklist = [folded(word) for word in settings.chat.name_blocklist]
        self.regulars.reconfigure(settings)
        self._take_off_the_barred()

    def _take_off_the_barred(self) -> None:
        for hero in list(self._battle.roster.heroes.values()):
            if self.bars(hero.viewer):
                self._take_off(hero.profile.user_id, hero.profile.name)
        self._battle.chronicler.rooms.name_a_donor()
        self.renew_closing()

    def renew_closing(self) -> None:
        """If the card is up. Pay or a ban may have changed it."""
        battle, shown = self._battle, self._battle.schedule.staging.closing
        if shown and (closing := battle.tonight.closing(self.bars)) != shown:
            battle.stage(closing=closing)

    @property
    def chatters(self) -> list[Viewer]:
        """Those who have spoken lately."""
        return list(self._chatters.latest.values())

    async def blocked(self) -> list[Viewer]:
        """By a moderator here. Raises StoreError."""
        return await self._database.run(names.barred_as, self._channel, _BLOCKED)

    def bars(self, who: Viewer | Profile) -> bool:
        for kind in (_TWITCH, _BLOCKED):
            until = self._bans.get((who.user_id, kind), -math.inf)
            if until is None or (
                until > self.wall_clock() and self._timeouts[who.user_id] > time.monotonic()
            ):
                return True
        return bool(self._blocklist) and any(
            word in folded(f"{who.name} {who.login}") for word in self._blocklist
        )

    def hear(self, viewer: Viewer) -> bool:
        """Note a line of chat. True if it shows that a ban has ended; `forget_ban` then stores that."""
        # Twitch announces no end to a ban, but only someone who is not banned can speak.
        ended = (viewer.user_id, _TWITCH) in self._bans and not self._just_banned(viewer.user_id)
        if ended:
            del self._bans[viewer.user_id, _TWITCH]
        hero, barred = self._battle.roster.heroes.get(viewer.user_id), self.bars(viewer)
        if hero and barred:
            self._take_off(viewer.user_id, hero.profile.name)
        self._chatters.hear(viewer, may_be_shown=not barred)
        return ended

    def names_are_due(self) -> bool:
        """After `hear`. If it is true, `store_names` must be run."""
        return self._chatters.begin_storing()

    async def store_names(self) -> None:
        await self._chatters.store()

    async def forget_ban(self, user_id: str) -> None:
        with contextlib.suppress(StoreError):
            await self._database.run(bans.lift, self._channel, user_id, _TWITCH)

    def as_in_chat(self, viewer: Viewer) -> Viewer:
        """A token says nothing of a name, a colour or a sub. Their last line in chat does."""
        heard = self._chatters.latest.get(viewer.user_id)
        return dataclasses.replace(heard, ticket=viewer.ticket) if heard else viewer

    def check_join(self, viewer: Viewer) -> None:
        if self._subscribers_only and not (viewer.subscriber or viewer.moderator):
            raise NotPossibleError(
                f"only subscribers can join{'; say something in chat first' * bool(viewer.ticket)}"
            )

    def ban(self, user_id: str, seconds: int | None) -> None:
        """It takes effect at once; `store_ban` then makes it last."""
        self._bans[user_id, _TWITCH] = None if seconds is None else self.wall_clock() + seconds
        if seconds is not None:
            self._timeouts[user_id] = time.monotonic() + seconds
        self._banned_at.append((self.wall_clock(), user_id))
        hero = self._battle.roster.heroes.get(user_id)
        shown = {
            viewer.name
            for viewer in (*self._announced, hero and hero.viewer)
            if viewer and viewer.user_id == user_id
        }
        self._drop_name(user_id)
        for name in sorted(shown):
            self._take_off(user_id, name)

    def may_name(self, viewer: Viewer | None) -> Viewer | None:
        """A raider or a subscriber who can be announced, and is remembered in case a ban follows."""
        if viewer is None or self.bars(viewer):
            return None
        self._announced.append(viewer)
        return viewer

    def _now(self) -> float:
        """By whichever `wall_clock` has been set since."""
        return self.wall_clock()

    def _just_banned(self, user_id: str) -> bool:
        now = self.wall_clock()
        return any(who == user_id and 0 <= now - at < _LATE_LINE_SECONDS for at, who in self._banned_at)

    async def store_ban(self, user_id: str) -> None:
        key = user_id, _TWITCH
        try:
            if key in self._bans:
                until = self._bans[key]
                since = None if until is None else self.wall_clock()
                await self._database.run(bans.add, self._channel, user_id, _TWITCH, until, since=since)
            if profile := (await self._database.run(players.load, [user_id])).get(user_id):
                self._battle.referee.announce(Retract(profile.name))
        except StoreError as error:
            logger.warning("A ban holds for now, but could not be saved: %s.", error)

    async def leaders(self, count: int) -> list[Profile]:
        return await self._leaderboard.top(count)

    async def keep(self, command: Keep) -> str:
        """Returns what was done, in words that hold no viewer's name. Raises NotPossibleError."""
        battle = self._battle
        match command.action:
            case "pause":
                battle.stage(paused=True)
            case "resume":
                battle.stage(paused=False, closing=None)
            case "end":
                battle.stage(hidden=False, paused=False, closing=battle.tonight.closing(self.bars))
            case "hide" | "show":
                battle.stage(hidden=command.action == "hide")
            case "layout" if command.subject:
                self.picture.change({"layout": command.subject})
            case "layout":
                self.picture.switch_layout()
            case "wave":
                if battle.spawner or not battle.roster.heroes:
                    raise NotPossibleError("a wave can be called only in a break")
                if battle.schedule.staging.paused or battle.schedule.staging.closing:
                    raise NotPossibleError("resume the game first")
                if not battle.clock.is_running:
                    raise NotPossibleError("the game's window is not connected")
                battle.start_wave_now()
            case "peril":
                if not battle.sieges:
                    raise NotPossibleError("this channel plays endless waves, which have no peril")
                battle.sieges.choose_peril(
                    None if command.subject in (None, "auto") else int(command.subject or 0)
                )
                return "peril: from the next wave"
            case _:
                await self._deal_with(command)
        return f"{command.action}: done"

    async def _deal_with(self, command: Keep) -> None:
        who = await self._find(command)
        user_id = who.user_id
        if command.action == "unblock":
            if (user_id, _BLOCKED) not in self._bans:
                elsewhere = (
                    ". A ban in chat, or the list of barred names, keeps them out" if self.bars(who) else ""
                )
                raise NotPossibleError(f"that viewer is not blocked here{elsewhere}")
            await self._database.run(bans.lift, self._channel, user_id, _BLOCKED)
            self._bans.pop((user_id, _BLOCKED), None)
            return
        hero = self._battle.roster.heroes.get(user_id)
        if command.action == "kick" and not hero:
            raise NotPossibleError("that hero is not on the field")
        if command.action == "block":
            self._bans[user_id, _BLOCKED] = None
        self._take_off(user_id, hero.profile.name if hero else who.name)
        if command.action == "block":
            await self._database.run(
                bans.add, self._channel, user_id, _BLOCKED, None, name=who.name, login=who.login
            )
        await self.regulars.keep_away(user_id)

    async def _find(self, command: Keep) -> Viewer:
        """The longest name that anyone has wins, so that Blue is never taken for Blue Fox."""
        if (user_id := command.user_id) is not None:
            hero = self._battle.roster.heroes.get(user_id)
            known = [hero.viewer] if hero else [*await self.blocked(), *self._chatters.latest.values()]
            if viewer := next((viewer for viewer in known if viewer.user_id == user_id), None):
                return viewer
            raise NotPossibleError("that viewer is no longer here")
        wanted = [folded(name).lstrip("@") for name in command.names()]
        found: dict[str, Viewer] = {}
        async with contextlib.aclosing(self._groups(wanted, unblocks=command.action == "unblock")) as groups:
            async for group in groups:
                # A login is one viewer's alone, and a name may not be.
                named = {name: viewer for viewer in group if (name := folded(viewer.name)) in wanted}
                found = named | {viewer.login: viewer for viewer in group if viewer.login in wanted} | found
                if wanted[0] in found:
                    break
        for name in wanted:
            if name in found:
                return found[name]
        raise NotPossibleError("nobody by that name has played here")

    async def _groups(self, wanted: list[str], *, unblocks: bool) -> AsyncGenerator[list[Viewer], None]:
        """The likeliest come first, since an old account may be stored under the same name."""
        if unblocks:
            barred = await self._database.run(names.banned_called, self._channel, wanted)
            yield [viewer for viewer in barred if (viewer.user_id, _BLOCKED) in self._bans]
        yield [hero.viewer for hero in self._battle.roster.heroes.values()]
        yield [*self._announced, *self._chatters.latest.values()]
        yield await self._database.run(names.members_called, self._channel, wanted)

    def _take_off(self, user_id: str, name: str) -> None:
        if user_id in self._battle.roster.heroes:
            self._battle.roster.leave(user_id)
        self._battle.town.votes.pop(user_id, None)
        self._drop_name(user_id)
        self._battle.referee.announce(Retract(name))

    def _drop_name(self, user_id: str) -> None:
        self._battle.raids_and_subs.drop_banner(user_id)
        self._battle.effects.drop_name(user_id)
        self._battle.chronicler.rooms.name_a_donor()
        self.renew_closing()
