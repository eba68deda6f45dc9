"""Seeded streams for the balance report: the production game, played by scripted viewers."""

import asyncio
import heapq
import math
from collections import defaultdict
from dataclasses import dataclass, field

from app.config import Settings
from app.content.loader import load_catalog
from app.protocol import Phase, WaveEnded
from app.rules.field import CELLS, cell_centre
from app.rules.profile import xp_for
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.store.queries import players

DELAY_MS = 10_000
VETERAN_LEVEL = 25
# The steered save their potions while the waves are easy.
SPENDS_FROM_WAVE = 9
STANDING_ORDER = "!attack most-dmg"


@dataclass(frozen=True)
class Stream:
    viewers: int
    seed: int
    waves: int
    steered: bool = False
    first_class: int = 0
    veterans: bool = False  # everyone but the first viewer
    first_wave: int = 1


@dataclass
class Result:
    stream: Stream
    waves: list = field(default_factory=list)  # (number, won, seconds)
    xp: dict = field(default_factory=lambda: defaultdict(int))  # by user id
    classes: dict = field(default_factory=dict)
    deaths: int = 0
    held: int = 0


class Steering:
    """Viewers who read the stream, and whose every command arrives DELAY_MS after what prompted it."""

    def __init__(self, rig):
        self._rig = rig
        self._typed = []
        self._dangers = set()

    def watch(self):
        world, now_ms = self._rig.world, self._rig.now_ms
        while self._typed and self._typed[0][0] <= now_ms:
            _, user_id, text = heapq.heappop(self._typed)
            self._rig.chat.hear(Viewer(user_id, user_id), text)
        if now_ms % 500 or world.phase.name != "wave":
            return
        for telegraph in world.telegraphs:
            if telegraph.danger not in self._dangers:
                self._dangers.add(telegraph.danger)
                self._dodge(telegraph.danger)

    def wave_began(self, wave):
        if wave < SPENDS_FROM_WAVE:
            return
        for player in self._rig.world.players.values():
            self._type(player.user_id, "!use 2", 6000)
            if wave == SPENDS_FROM_WAVE:
                self._type(player.user_id, "!when hp<35 use 1")
                self._type(player.user_id, STANDING_ORDER)

    def wave_ended(self):
        for user_id, hero in self._rig.host.battle.roster.heroes.items():
            for item, wanted in (("tonic", 1), ("potion", 2)):
                if hero.fighter.items[item] < wanted:
                    self._type(user_id, f"!buy {item}")

    def _dodge(self, danger):
        world = self._rig.world
        safe = [cell for cell in CELLS[12:] if math.dist(cell_centre(cell), danger.at) > danger.radius + 4]
        for unit, player in world.players.items():
            here = world.point(world.units.slot_of[unit])
            if math.dist(here, danger.at) > danger.radius + 6:
                continue
            cell = min(safe, key=lambda cell, here=here: math.dist(cell_centre(cell), here))
            # They time it by the countdown on screen, to lose as little of the fight as they can.
            wait_ms = max(0, danger.lands_ms - danger.began_ms - DELAY_MS - 3000)
            self._type(player.user_id, f"!goto {cell}", wait_ms)
            self._type(player.user_id, STANDING_ORDER, danger.lands_ms - danger.began_ms - DELAY_MS + 100)

    def _type(self, user_id, text, wait_ms=0):
        heapq.heappush(self._typed, (self._rig.now_ms + wait_ms + DELAY_MS, user_id, text))


def play(stream):
    return asyncio.run(_play(stream))


async def _play(stream):
    catalog, result = load_catalog(), Result(stream)
    # Long enough for a late command, and for everyone to walk back to their post.
    settings = Settings.model_validate({"waves": {"mode": "endless", "break_seconds": 11}})
    async with Rig.open(catalog, settings, seed=stream.seed) as rig:
        rig.host.battle.town.wave = stream.first_wave
        steering, began_ms = Steering(rig), 0

        def watch(event):
            nonlocal began_ms
            if isinstance(event, Phase) and event.name == "wave" != rig.world.phase.name:
                began_ms = rig.now_ms
                if stream.steered:
                    steering.wave_began(event.wave)
            elif isinstance(event, WaveEnded):
                # No setback, so that every team meets the same waves.
                rig.host.battle.town.wave = event.wave + 1
                result.waves.append((event.wave, event.won, (rig.now_ms - began_ms) / 1000))
                if stream.steered:
                    steering.wave_ended()
            elif hasattr(event, "impacts"):
                result.deaths += sum(unit in rig.world.players and not hp for unit, _, _, hp in event.impacts)

        def paid(settlement):
            result.held += bool(settlement.held_because)
            for reward in settlement.rewards:
                result.xp[reward.user_id] += reward.xp

        rig.session.on_event, rig.host.on_settled = watch, paid
        await _seat(rig, stream, result)
        while len(result.waves) < stream.waves:
            if stream.steered:
                steering.watch()
            await rig.tick()
    return result


async def _seat(rig, stream, result):
    content = rig.catalog.content
    classes = list(content.classes)
    for number in range(stream.viewers):
        user_id = f"v{number}"
        result.classes[user_id] = classes[(stream.first_class + number) % len(classes)]
        rig.chat.hear(Viewer(user_id, user_id), f"!join {result.classes[user_id]}")
        await rig.host.commands_served()
        if stream.veterans and number:
            xp = xp_for(content.levels, VETERAN_LEVEL)
            profile, _ = await rig.database.run(
                players.change, user_id, lambda p, xp=xp: setattr(p, "xp", xp)
            )
            rig.host.battle.roster.update(profile, in_wave=False)
