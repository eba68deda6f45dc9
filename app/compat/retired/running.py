"""The ways of opening a battle that `app.master.runner` has replaced."""

from collections.abc import Callable
from pathlib import Path

from app.config import Settings
from app.master.battle import Battle
from app.master.host import Host
from app.master.runner import open_host
from app.master.saves.checkpoints import SaveFile
from app.master.saves.resume import Nowhere, resumed
from app.rules.catalog import Catalog
from app.store.database import Store


async def _open(
    channel: str,
    catalog: Catalog,
    settings: Settings,
    database: Store,
    *,
    clock: Callable[[], int],
    seeds: Callable[[], int],
    save: Path | None = None,
) -> Host:
    saves = SaveFile(save, database) if save else Nowhere()
    host = await open_host(channel, catalog, settings, database, saves, clock=clock, seeds=seeds)
    await saves.discard()
    return host


host_open = staticmethod(_open)


async def resume(path: Path, fresh: Battle, settings: Settings, database: Store, now: float) -> Battle:
    saves = SaveFile(path, database, lambda: now)
    earlier = await saves.read(fresh.town.periods)
    await saves.discard()
    return await resumed(earlier, fresh, settings, database)
