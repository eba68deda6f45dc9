"""What a demo or a rehearsal has that a real game has not."""

import secrets
import time
from collections.abc import Callable

from app.master.battle import Battle
from app.master.host import Host
from app.master.saves import format as save_format
from app.master.saves.resume import EarlierRun, Nowhere
from app.rules.channel_events import ChannelEvent
from app.rules.wave_plan import Deployment
from app.runtime.headless.simulated_viewers import SimulatedViewers, asked_of_chat
from app.store.database import Store
from app.store.queries import players
from chat_bot.source import ChatSink


class Rehearsal:
    def __init__(self, viewers: int, monster: str, sink: ChatSink) -> None:
        self._monster, self._sink, self._began = monster, sink, time.monotonic()
        self._viewers = SimulatedViewers(viewers, secrets.randbits(32), "!", show_off=True)
        self._previewed_in: object = None

    def attend(self, host: Host) -> None:
        """Each beat. It delivers what the simulated viewers have typed, and brings the monster to preview."""
        battle, chat = host.battle, host.settings.chat
        now_ms = int((time.monotonic() - self._began) * 1000)
        for viewer, text in self._viewers.lines(now_ms, asked_of_chat(battle)):
            self._sink.on_message(viewer, chat.reworded(text.replace("!", chat.prefix)))
        if spec := battle.catalog.content.monsters.get(self._monster):
            if self._previewed_in is None and battle.schedule.phase == "break":
                battle.start_wave_now()
            if battle.spawner and battle.spawner is not self._previewed_in:
                self._previewed_in = battle.spawner
                battle.spawner.summon(
                    Deployment(0, self._monster, 1 if spec.boss else min(spec.squad, 6), 2, 1)
                )


def kept_out_of_rehearsal(sink: ChatSink, keep: Callable[[ChannelEvent], None]) -> ChatSink:
    """Its store knows of no ban, so only moderators play. Events wait for the real battle."""
    return ChatSink(lambda viewer, text: viewer.moderator and sink.on_message(viewer, text), keep)


class SaveInMemory(Nowhere):
    """So that its heroes stay on the field when new content opens the battle anew."""

    def __init__(self, store: Store) -> None:
        self._store, self._saved = store, b""

    async def read(self, periods_sealed: int) -> EarlierRun:
        if not self._saved:
            return EarlierRun()
        saved = save_format.read(self._saved)
        return EarlierRun(
            saved, await self._store.run(players.load, [it.profile.user_id for it in saved.heroes])
        )

    async def write(self, battle: Battle, now: float) -> None:
        self._saved = save_format.save(battle, now)
