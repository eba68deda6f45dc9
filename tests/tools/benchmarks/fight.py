"""A wave that stays at one size, fought by the production code while simulated viewers type."""

import contextlib
import time
from dataclasses import dataclass
from itertools import cycle
from random import Random

from app.config import Settings
from app.protocol import decode_from_overlay
from app.rules.profile import Profile, xp_for
from app.rules.readiness import TICK_MS
from app.rules.wave_plan import Deployment
from app.runtime.headless.rig import Rig
from app.runtime.headless.simulated_viewers import SimulatedViewers, simulated_viewer
from app.store.queries import players
from overlay.session import Session
from tests.support.arena import catalog_with

TICKS_A_SECOND = 1000 // TICK_MS
# Every skill is learnt by this level, and this wave brings a boss and every other kind of monster.
LEVEL, WAVE = 10, 10
APPROACH_SECONDS, FIELD_SECONDS, SIEGE_SECONDS = 10, 20, 20
FALL_BACK_SECONDS = 5
# Walls and towers this worn fall soon after the monsters reach them.
WALL_HEALTH = 0.005


@dataclass
class Tick:
    """`overlay_ms` is CPU time for all of the overlay's work but the frame; `referee_ms` for the batch."""

    overlay_ms: float = 0
    referee_ms: float = 0
    batch: bytes = b""
    # Those alive.
    heroes: int = 0
    monsters: int = 0
    buildings: int = 0

    @property
    def requests(self):
        return len(decode_from_overlay(self.batch).requests)


class Fight:
    def __init__(self, rig, heroes, monsters):
        self.rig, self._monsters = rig, monsters
        dice = Random(1)
        self._viewers = [simulated_viewer(number, dice) for number in range(heroes)]
        self._crowd = SimulatedViewers(heroes, 1, rig.settings.chat.prefix)
        self._falling_back = []
        self._reserves = None
        self.approach = []
        self._tick = Tick()
        rig.host.receive = self._timed(rig.host.receive, "referee_ms")
        self.connect()

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, heroes, monsters):
        """It begins as the two sides meet."""
        waves = {
            "most_monsters": monsters,
            "count_exponent": 1,
            "most_kinds": 20,
            "deploy_ms": 2000,
            # They storm the walls behind the retreating heroes, and time runs out before the keep falls.
            "enrage_after_ms": (APPROACH_SECONDS + FIELD_SECONDS + FALL_BACK_SECONDS) * 1000,
            "enrage_factor": 1.1,
            "limit_ms": (APPROACH_SECONDS + FIELD_SECONDS + SIEGE_SECONDS) * 1000,
        }
        settings = Settings.model_validate(
            {"waves": {"mode": "endless", "break_seconds": 1}, "field": {"cap": heroes}}
        )
        catalog = catalog_with({"waves": waves})
        async with Rig.open(catalog, settings, seed=1) as rig:
            fight = cls(rig, heroes, monsters)
            await fight.muster()
            fight.approach = await fight.play(APPROACH_SECONDS)
            yield fight

    def connect(self):
        """A fresh overlay, which keeps cues as one with a window does."""
        session = self.rig.session = Session(cues=True)
        session.receive = self._timed(session.receive, "overlay_ms")
        advance = self._timed(session.advance, "overlay_ms")

        def advance_and_note(now_ms):
            batches = advance(now_ms)
            self._tick.batch = batches[-1] if batches else b""
            return batches

        session.advance = advance_and_note
        self.rig.connect()

    async def each_second(self):
        """The ticks of each second: first in the open field, then in the siege."""
        for second in range(FIELD_SECONDS + SIEGE_SECONDS):
            if second == FIELD_SECONDS:
                self.fall_back()
            yield await self.play(1)

    def fall_back(self):
        """Every viewer sends their hero in through the one gate, and the monsters follow to the walls."""
        self._falling_back = list(self._viewers)

    async def play(self, seconds):
        return [await self.tick() for _ in range(seconds * TICKS_A_SECOND)]

    async def tick(self):
        rig, tick = self.rig, Tick()
        self._tick = tick
        for viewer, text in self._crowd.lines(rig.now_ms):
            rig.chat.hear(viewer, text)
        for _ in range(-(-len(self._viewers) // (FALL_BACK_SECONDS * TICKS_A_SECOND))):
            if self._falling_back:
                rig.chat.hear(self._falling_back.pop(), "!goto back")
        await rig.tick()
        rig.world.cues.clear()
        units = rig.world.units
        tick.monsters = int((units.alive & (units.squad != 0)).sum())
        tick.heroes = int((units.alive & ~units.building).sum()) - tick.monsters
        tick.buildings = len(rig.world.standing())
        self._reinforce(tick.monsters)
        return tick

    async def muster(self):
        battle, content = self.rig.host.battle, self.rig.catalog.content
        battle.town.wave = WAVE
        for place, lot in battle.town_units.lots.items():
            if lot.building in ("wall", "gate", "tower"):
                battle.town.health[place] = WALL_HEALTH
        battle.town_units.renew(len(self._viewers))
        belt, xp = dict.fromkeys(content.items, 3), xp_for(content.levels, LEVEL)

        def enrol(connection):
            return [
                players.enrol(
                    connection,
                    self.rig.host.channel,
                    Profile(who.user_id, who.name, kind, who.login, who.colour, xp=xp, holdings=dict(belt)),
                )
                for who, kind in zip(self._viewers, cycle(content.classes))
            ]

        for profile in await self.rig.database.run(enrol):
            battle.roster.join(profile)

    def _reinforce(self, alive):
        """A squad like one of the wave's own takes the place of the fallen."""
        spawner, specs = self.rig.host.battle.spawner, self.rig.catalog.content.monsters
        if spawner is None:
            return
        if self._reserves is None:
            self._reserves = cycle([squad for squad in spawner.state.waiting if not specs[squad.kind].boss])
        while (missing := self._monsters - alive - spawner.undeployed) > self._monsters // 50:
            like = next(self._reserves)
            count = min(like.count, missing)
            spawner.state.waiting.append(Deployment(0, like.kind, count, like.toughness, like.power))

    def _timed(self, function, account):
        def timed(*arguments):
            began = time.thread_time()
            result = function(*arguments)
            spent_ms = (time.thread_time() - began) * 1000
            setattr(self._tick, account, getattr(self._tick, account) + spent_ms)
            return result

        return timed
