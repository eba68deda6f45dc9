"""Who has spoken in chat, and the names that it shows, which their heroes take on."""

import contextlib

import msgspec
from cachetools import LRUCache

from app.master.battle import Battle
from app.rules.viewer import Viewer
from app.store.database import Store, StoreError
from app.store.queries import names, players

_REMEMBERED = 20_000
_RENAMED_AT_ONCE = 200


class Chatters:
    def __init__(self, battle: Battle, database: Store) -> None:
        self.latest: LRUCache[str, Viewer] = LRUCache(_REMEMBERED)  # by user id, as their last line showed
        self._battle = battle
        self._database = database
        self._due: LRUCache[str, Viewer] = LRUCache(_REMEMBERED)
        self._is_storing = False

    def hear(self, viewer: Viewer, *, may_be_shown: bool) -> None:
        """The store is asked at someone's first line, and after that only if their name has changed."""
        hero = self._battle.roster.heroes.get(viewer.user_id)
        known = hero.profile if hero else self.latest.get(viewer.user_id)
        self.latest[viewer.user_id] = viewer
        is_same = known and viewer.name in ("", known.name) and viewer.login in ("", known.login)
        if may_be_shown and not is_same:
            self._due[viewer.user_id] = viewer

    def begin_storing(self) -> bool:
        """True if the caller must now run `store`. It takes in whoever speaks meanwhile."""
        if self._is_storing or not self._due:
            return False
        self._is_storing = True
        return True

    async def store(self) -> None:
        try:
            while self._due:
                batch = [self._due.popitem()[1] for _ in range(min(len(self._due), _RENAMED_AT_ONCE))]
                with contextlib.suppress(StoreError):  # A hero's next line tries again.
                    await self._database.run(names.rename, batch)
                    for viewer in batch:
                        self._show(viewer)
        finally:
            self._is_storing = False

    def _show(self, viewer: Viewer) -> None:
        roster = self._battle.roster
        if hero := roster.heroes.get(viewer.user_id):
            profile = msgspec.structs.replace(hero.profile)
            if players.rename(profile, viewer.name, viewer.login, viewer.colour):
                roster.update(profile, in_wave=self._battle.spawner is not None)
