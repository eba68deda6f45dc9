"""A hosted battle's save, in its channel's row, on its way from one server to the next."""

import asyncio
import contextlib
from collections.abc import Mapping

import msgspec
from msgspec import structs

from app.master.battle import Battle
from app.master.saves import format as save_format
from app.master.saves.resume import EarlierRun
from app.protocol import Staging
from app.rules.profile import Profile
from app.store.database import Store, StoreError
from app.store.queries import ownership

_STAGING_SECONDS, _RETRY_SECONDS = 0.1, 0.5


def _staging_in(row: Mapping[str, object]) -> Staging:
    values = structs.asdict(Staging()) | dict(row)
    return msgspec.convert(["Staging", *(values[key] for key in Staging.__struct_fields__)], Staging)


class SavedRow:
    """The `SavePlace` of a hosted channel. An owner that died left no save, only its `claimed` heroes."""

    def __init__(
        self, store: Store, channel: str, takeover: ownership.Takeover, claimed: Mapping[str, Profile]
    ) -> None:
        self._store, self._channel, self._takeover, self._claimed = store, channel, takeover, claimed

    async def read(self, periods_sealed: int) -> EarlierRun:
        with contextlib.suppress(save_format.SaveError):
            saved = save_format.read(self._takeover.save)
            if saved.town.periods == periods_sealed:
                return EarlierRun(saved, self._claimed, staging=saved.schedule.staging)
        return EarlierRun(None, self._claimed, staging=_staging_in(self._takeover.staging))

    async def discard(self) -> None:
        await self._store.run(ownership.discard_save, self._channel)

    async def keep_up(self, battle: Battle) -> None:
        stored = None
        while True:
            if (staging := battle.schedule.staging) != stored:
                try:
                    row = msgspec.to_builtins(structs.asdict(staging))
                    await self._store.run(ownership.note_staging, self._channel, row)
                    stored = staging
                except StoreError:
                    await asyncio.sleep(_RETRY_SECONDS)
            await asyncio.sleep(_STAGING_SECONDS)

    async def write(self, battle: Battle, now: float) -> None:
        await self._store.run(ownership.pass_on, self._channel, save_format.save(battle, now))
