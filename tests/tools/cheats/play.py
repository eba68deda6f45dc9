"""One seeded stream on a modified overlay, through the production master, audit and worker."""

import asyncio
from dataclasses import dataclass

from app.config import Settings
from app.content.loader import load_catalog
from app.protocol import WaveEnded
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.runtime.wiring import with_room_for
from tests.tools.cheats.overlays import ModifiedOverlay


@dataclass
class Takings:
    """`xp` and `gold` are what the worker paid, to all heroes together."""

    xp: int = 0
    gold: int = 0
    waves: int = 0
    won: int = 0
    best_wave: int = 0
    held: int = 0


def play(tricks, orders, *, viewers, minutes, seed):
    return asyncio.run(_play(tricks, orders, viewers, minutes, seed))


async def _play(tricks, orders, viewers, minutes, seed):
    catalog, takings = load_catalog(), Takings()

    def watch(event):
        if isinstance(event, WaveEnded):
            takings.waves += 1
            takings.won += event.won
            takings.best_wave = max(takings.best_wave, event.wave * event.won)

    def paid(settlement):
        takings.held += bool(settlement.held_because)
        takings.xp += sum(reward.xp for reward in settlement.rewards)
        takings.gold += sum(reward.gold for reward in settlement.rewards)

    async with Rig.open(catalog, with_room_for(Settings(), viewers), seed=seed) as rig:
        rig.session.on_event, rig.host.on_settled = watch, paid
        if tricks:
            ModifiedOverlay(rig, *tricks)
        classes = list(catalog.content.classes)
        for number in range(viewers):
            for text in (f"!join {classes[number % len(classes)]}", *orders):
                rig.chat.hear(Viewer(f"v{number}", f"v{number}"), text)
                await rig.host.commands_served()
        while rig.now_ms < minutes * 60_000:
            await rig.tick()
    return takings
