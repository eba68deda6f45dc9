"""A small language for game tests, over the real parser, master, simulation and store on a fake clock."""

import asyncio
import json
from functools import cache

import numpy as np

from app.config import Settings
from app.content.loader import load_catalog
from app.master.fight.referee import spawned
from app.protocol import WaveEnded
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.rules.commands import COMMAND, Source
from app.rules.content import Content
from app.rules.fighter import new_fighter
from app.rules.outcomes import Accepted, Refused, Request
from app.rules.readiness import TICK_MS
from app.rules.viewer import Viewer
from app.rules.wave_log import Enter
from app.runtime.headless.rig import Rig
from app.store.database import THROW_AWAY, Database
from app.store.queries import players
from app.toml_files import merged
from overlay.intents import GroupOrder

# A target that stands still and never strikes, and a town that neither shoots nor sends militia.
QUIET_FIELD = {
    "monsters": {
        "dummy": {"name": "Dummy", "hp": 1_000_000, "speed": 0, "first_wave": 9999, "sprite": "orc"}
    },
    "buildings": {"tower": {"weapons": []}},
    "waves": {"least_defenders": 0},
}


@cache
def built_in():
    return load_catalog()


def catalog_with(*changes):
    values = json.loads(built_in().content.whole_json())
    for change in changes:
        values = merged(values, change)
    return Catalog(Content.model_validate(values))


class Arena:
    """No wave comes, so that a test places its own monsters. `waves=True` is endless play as shipped."""

    def __init__(
        self,
        *,
        seed=7,
        content=None,
        waves=False,
        sieges=False,
        break_seconds=1,
        database_url=THROW_AWAY,
        save=None,
        **settings,
    ):
        waves = waves or sieges
        self.catalog = catalog_with({} if waves else QUIET_FIELD, content or {})
        defaults = {
            "waves": {
                "mode": "siege" if sieges else "endless",
                "break_seconds": break_seconds if waves else 3600,
            }
        }
        self._loop = asyncio.new_event_loop()
        self.rig = self.wait(
            self._open(Settings.model_validate(merged(defaults, settings)), database_url, seed, save)
        )
        self.events, self.attack_events, self.replies, self.rewards, self.casts = [], [], [], [], []
        self.rig.session.on_event = self._watch
        self.rig.session.on_attack_event = self.attack_events.append
        self.notes = []
        self.battle.on_note = lambda kind, fields: self.notes.append(
            {"type": kind, "t": self.now_ms, **fields}
        )
        self.rig.host.on_reply = self.replies.append
        self.rig.host.on_settled = lambda settled: self.rewards.extend(settled.rewards)

    async def _open(self, settings, database_url, seed, save):
        rig = Rig(self.catalog, settings, Database(database_url), Relay(), seed)
        await rig.start(save)
        return rig

    def close(self):
        if not self._loop.is_closed():
            self.wait(self.rig.stop())
            self.wait(self.rig.relay.close())
            self.rig.database.close()
            self._loop.run_until_complete(self._loop.shutdown_default_executor())
            self._loop.close()

    def wait(self, work):
        return self._loop.run_until_complete(work)

    @property
    def world(self):
        return self.rig.world

    @property
    def units(self):
        return self.rig.world.units

    @property
    def battle(self):
        return self.rig.host.battle

    @property
    def now_ms(self):
        return self.rig.now_ms

    # What players do

    def chat(self, name, text):
        self.serve(lambda: self.rig.chat.hear(Viewer(name, name), text))

    def click(self, name, **command):
        self.serve(
            lambda: self.rig.host.submit(Viewer(name, name), COMMAND.validate_python(command), Source.WEB)
        )

    def command(self, *who, verb="fitting", point=None, target=0, queued=False):
        """The streamer's order to a selection."""
        target = self.unit(target)
        self.rig.session.send(GroupOrder(tuple(map(self.unit, who)), verb, point, target, queued))
        self.run(TICK_MS)

    def serve(self, send):
        async def served():
            send()
            await self.rig.host.commands_served()

        self.wait(served())
        self.rig.deliver_to_overlay()

    def join(self, name, hero_class="mage", *, at=None, manual=(), **profile):
        """`at` also makes that spot the hero's post. `manual` lists skills that the AI leaves alone."""
        self.chat(name, f"!join {hero_class}")
        if profile:
            self.give(name, **profile)
        for slot in manual:
            self.chat(name, f"!auto {slot} off")
        if at:
            self.put(name, at)
            self.units.home[self.slot(name)], self.units.posted[self.slot(name)] = at, True
        return self.unit(name)

    # What only a test can do

    def give(self, name, **fields):
        def edit(profile):
            for key, value in fields.items():
                setattr(profile, key, value)

        profile, _ = self.wait(self.rig.database.run(players.change, name, edit))
        self.battle.roster.update(profile, in_wave=False)
        self.battle.roster.renew(self.battle.roster.heroes[name])
        self.flush()

    def spawn(self, kind="dummy", *, at, number=0, squad=0, **stats):
        """With no `squad`, the monster has no goal of its own."""
        referee = self.battle.referee
        monster = new_fighter(self.catalog, referee.new_unit_id(), kind)
        for key, value in stats.items():
            setattr(monster, key, value)
        monster.max_hp = max(monster.max_hp, monster.hp)
        referee.record(Enter(monster))
        referee.announce(spawned(monster, number=number, squad=squad))
        self.flush()
        self.put(monster.id, at)
        return monster.id

    def put(self, who, at):
        self.units.position[self.slot(who)] = self.units.previous[self.slot(who)] = at

    def stock_up(self, **materials):
        self.battle.town.stock = materials
        self.battle.reopen()

    def set_hp(self, who, hp):
        self.fighter(who).hp = self.units.hp[self.slot(who)] = hp

    def kill(self, who):
        """With a real blow, from a passing unit of the other side."""
        victim, combat = self.fighter(who), self.battle.referee.combat
        killer = new_fighter(self.catalog, -1, "ranger" if victim.faction == "horde" else "archer", power=1e9)
        combat.fighters[-1] = killer
        combat.act(Request(-1, killer.actions[0], (victim.id,)))
        del combat.fighters[-1]
        self.flush()

    def flush(self):
        self.rig.host.beat()
        self.rig.deliver_to_overlay()

    # Time

    def run(self, ms, until=lambda: False):
        async def ticks():
            for _ in range(ms // TICK_MS):
                if until():
                    return True
                await self.rig.tick()
            return until()

        return self.wait(ticks())

    def run_to(self, ms):
        self.run(ms - self.now_ms)

    def run_until(self, condition, within_ms=30_000):
        assert self.run(within_ms, condition), f"it had not happened after {within_ms} ms"

    def finish_wave(self):
        ended = len(self.seen(WaveEnded))
        self.run_until(lambda: len(self.seen(WaveEnded)) > ended, 200_000)
        return self.seen(WaveEnded)[-1]

    # What happened. `who` is a viewer's name, a building's place in the town, or a unit id.

    def unit(self, who):
        if not isinstance(who, str):
            return who
        if who in self.battle.roster.heroes:
            return self.battle.roster.heroes[who].fighter.id
        return self.battle.town_units.unit_on(who)

    def slot(self, who):
        return self.units.slot_of[self.unit(who)]

    def fighter(self, who):
        return self.battle.referee.combat.fighters[self.unit(who)]

    def where(self, who):
        return self.units.position[self.slot(who)].copy()

    def distance(self, who, point):
        return float(np.hypot(*(self.where(who) - point)))

    def target_of(self, who):
        target = self.units.target[self.slot(who)]
        return None if target < 0 else int(self.units.id[target])

    def profile(self, name):
        return self.wait(self.rig.database.run(players.load, [name]))[name]

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def actions_by(self, who, *, weapons):
        unit, names = self.unit(who), self.catalog.weapons
        done = [(e.time_ms, self.catalog.actions[e.action].id) for e in self.casts if e.actor == unit]
        return [(time_ms, name) for time_ms, name in done if (name in names) == weapons]

    def casts_by(self, who):
        return self.actions_by(who, weapons=False)

    def strikes_by(self, who):
        return self.actions_by(who, weapons=True)

    def refusals(self, reason):
        return [event for event in self.seen(Refused) if event.reason == reason]

    def told(self, name):
        return [reply.text for reply in self.replies if reply.viewer.user_id == name]

    def _watch(self, event):
        self.events.append(event)
        if isinstance(event, Accepted):
            self.casts.append(event)
