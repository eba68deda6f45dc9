"""`chatkeep simulate`: play on a fake clock, and print what happens as JSON lines."""

import contextlib
import hashlib
import json
import sys
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path

from app.config import Settings
from app.protocol import Event, Phase, WaveEnded
from app.rules.chronicle.calendar import FIRST_DAY
from app.rules.outcomes import Accepted, Job, Worked
from app.rules.viewer import Viewer
from app.runtime.headless.chat_script import ScriptLine, read_chat
from app.runtime.headless.rig import Rig
from app.runtime.headless.simulated_viewers import SimulatedViewers
from app.runtime.headless.steering import SteeringViewers
from app.runtime.wiring import catalog_for, with_room_for
from app.store.database import THROW_AWAY, StoreError
from app.store.maintenance.startup import prepared_store
from app.store.queries.periods import Settlement
from app.toml_files import InputError
from overlay.sim.step import state_hash
from overlay.sim.units import FIRST_ITEM, FIRST_SKILL

Crowd = SimulatedViewers | SteeringViewers


class Simulation:
    def __init__(self, rig: Rig, write: Callable[[str], None], *, quiet: bool) -> None:
        self._rig = rig
        self._write = write
        self._quiet = quiet
        self._told: list[tuple[str, str]] = []  # printed after the command that they answer
        self._crowd: Crowd | None = None
        self._siege_end: Mapping[str, object] | None = None
        rig.host.battle.on_note = self._note
        if not quiet:
            rig.session.on_event = self._watch
            rig.host.on_settled = self._paid
            rig.host.battle.order_relay.on_told = lambda user_id, text: self._told.append((user_id, text))

    async def play(self, seconds: float, script: Sequence[ScriptLine], crowd: Crowd) -> None:
        self._write(await self.play_to_summary(seconds, script, crowd))

    async def play_to_summary(self, seconds: float, script: Sequence[ScriptLine], crowd: Crowd) -> str:
        """Returns the last line unwritten, since closing the rig pays for a break's work."""
        rig, waiting, self._crowd = self._rig, deque(script), crowd
        ticks = unit_ticks = 0
        while rig.now_ms < seconds * 1000:
            for viewer, text in crowd.lines(rig.now_ms):
                rig.chat.hear(viewer, text)
            await self._type(waiting, until_ms=rig.now_ms)
            await rig.tick()
            self._print_answers()
            units = rig.world.units
            unit_ticks += len(rig.world.players) + int((units.alive & (units.squad != 0)).sum())
            ticks += 1
        await self._type(waiting, until_ms=round(seconds * 1000))
        digest = hashlib.sha256((state_hash(rig.world) + rig.host.battle.referee.combat.digest()).encode())
        return self._line(
            "summary",
            ticks=ticks,
            mean_units=round(unit_ticks / max(1, ticks), 2),
            state_hash=digest.hexdigest(),
        )

    async def _type(self, waiting: deque[ScriptLine], until_ms: int) -> None:
        while waiting and waiting[0].at_ms <= until_ms:
            line = waiting.popleft()
            name = line.name or line.user_id
            parsed = self._rig.chat.hear(Viewer(line.user_id, name, name.lower()), line.text)
            await self._rig.host.commands_served()
            if not self._quiet:
                spelling = parsed.command.spelling() if parsed.command else None
                self._print(
                    "command", user_id=line.user_id, text=line.text, parsed=spelling, error=parsed.hint
                )

            self._print_answers()

    def _note(self, kind: str, fields: Mapping[str, object]) -> None:
        if isinstance(self._crowd, SteeringViewers):
            self._crowd.see(self._rig.now_ms, kind, fields)
        if kind == "siege_end":
            self._siege_end = fields
        elif not self._quiet:
            self._print(kind, **fields)

    def _print_answers(self) -> None:
        for user_id, text in self._told:
            self._print("answer", user_id=user_id, text=text)
        self._told.clear()

    def _watch(self, event: Event) -> None:
        world = self._rig.world
        if isinstance(event, Accepted) and (player := world.players.get(event.actor)):
            asked = world.pending[event.actor, event.action]
            if FIRST_SKILL <= asked.column < FIRST_ITEM:
                slot, gcd = asked.column - FIRST_SKILL + 1, world.catalog.actions[event.action].gcd
                self._print(
                    "cast", user_id=player.user_id, slot=slot, manual=asked.entry is not None, gcd=gcd
                )
        elif isinstance(event, Phase) and event.name == "wave" != world.phase.name:
            self._print("wave_start", wave=event.wave)
        elif (
            isinstance(event, Worked)
            and event.job == Job.BANK
            and event.amount
            and event.actor in world.players
        ):
            user_id = world.players[event.actor].user_id
            self._print("deposit", user_id=user_id, material=event.material, amount=event.amount)
        elif isinstance(event, WaveEnded):
            self._print("wave_end", wave=event.wave, won=event.won)
            if self._siege_end:
                self._print("siege_end", **self._siege_end)
                self._siege_end = None

    def _paid(self, settlement: Settlement) -> None:
        self._rig.deliver_to_overlay()
        for reward in settlement.rewards:
            self._print(
                "reward", user_id=reward.user_id, wave=settlement.wave, xp=reward.xp, gold=reward.gold
            )

    def _print(self, kind: str, /, **fields: object) -> None:
        self._write(self._line(kind, **fields))

    def _line(self, kind: str, /, **fields: object) -> str:
        return json.dumps({"type": kind, "t": self._rig.now_ms, **fields})


async def run_simulation(
    settings: Settings,
    data_dir: Path | None,
    *,
    seconds: float | None,
    chat: Path | None,
    viewers: int | None,
    seed: int,
    quiet: bool,
    steering: float | None = None,
    day: date = FIRST_DAY,
) -> None:
    """Raises InputError."""
    script = read_chat(chat) if chat else []
    if seconds is None:
        seconds = 60 + (script[-1].at if script else 0)
    if late := sum(line.at > seconds for line in script):
        print(f"{late} chat lines come after --seconds {seconds:g}, and are not played.", file=sys.stderr)
    # Simulated viewers never touch real progress, whatever folder is named.
    store = (
        prepared_store("", data_dir, settings.data)
        if data_dir and not viewers
        else contextlib.nullcontext(THROW_AWAY)
    )
    if viewers is None:
        viewers = 0 if chat or data_dir else 5
    settings = with_room_for(settings, viewers + len({line.user_id for line in script}) if viewers else 0)
    catalog = catalog_for(settings)
    crowd: Crowd = SimulatedViewers(viewers, seed, settings.chat.prefix)
    if steering is not None:
        crowd = SteeringViewers(viewers, steering, seed, settings.chat.words.typed)
    try:
        with store as url:
            async with Rig.open(catalog, settings, seed=seed, database_url=url, day=day) as rig:
                summary = await Simulation(rig, print, quiet=quiet).play_to_summary(seconds, script, crowd)
    except StoreError as error:
        raise InputError(f"The store in {data_dir} failed: {error}.") from None
    print(summary)
