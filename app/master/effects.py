"""Effects that viewers and the streamer's tools set off: whether one can happen now, and what it does."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct, field, structs

from app.config import EffectSettings
from app.master.fight.raids_and_subs import RaidsAndSubs, banner_of
from app.master.fight.referee import Referee, spawned
from app.master.fight.roster import Roster
from app.master.fight.wave_spawner import WaveSpawner
from app.master.sieges.notes import Note
from app.protocol import Spawned, Told
from app.rules.inventory import NotPossibleError
from app.rules.sieges.content import Consequence
from app.rules.sieges.triggers import is_among
from app.rules.stream_effects.content import StreamEffect
from app.rules.viewer import Viewer
from app.rules.wave_log import Sweep
from app.rules.wave_plan import Deployment, crowd_scale

_MOST_EMOTING = 60
_LEAST_ALLIES = 2
# A single meteor stays under what is free.
_WAVES_REMEMBERED, _FREE_HELP = 4, 0.1
_POWER_PER_HELP = 0.5


class Circumstances(NamedTuple):
    """What the battle knows, and an effect must heed."""

    held_by: str  # why nothing can be shown now, else empty
    wave: int
    spawner: WaveSpawner | None
    on_last_life: bool


class Waiting(Struct):
    name: str
    by: Viewer | None


class EffectsState(Struct):
    waiting: list[Waiting] = field(default_factory=list)
    ready_at_ms: dict[str, int] = field(default_factory=dict)
    last_ms: int = -(10**9)
    used: dict[str, int] = field(default_factory=dict)  # since the last wave's end, by kind
    help: float = 0  # that friendly effects have given since the last wave's end, in waves
    usual_help: float = 0  # in each of the last few waves
    plan: list[Deployment] = field(default_factory=list)  # this wave's, to size monsters by
    namesakes: dict[int, Viewer] = field(default_factory=dict)  # whose name each boss bears, by unit


class Effects:
    def __init__(
        self,
        referee: Referee,
        roster: Roster,
        allies: RaidsAndSubs,
        limits: EffectSettings,
        now: Callable[[], Circumstances],
        note: Note,
    ) -> None:
        self.state, self.limits = EffectsState(), limits
        self._referee, self._roster, self._allies = referee, roster, allies
        self._circumstances, self._note = now, note
        self._content = referee.catalog.content

    @property
    def was_hostile(self) -> bool:
        """In this wave."""
        return "hostile" in self.state.used

    def is_off(self, name: str) -> bool:
        """For as long as the settings and the content stay as they are."""
        spec = self._content.effects.get(name)
        return spec is None or not self._most_a_wave(spec)

    def is_open(self, name: str) -> bool:
        """Whether it only has to wait its turn."""
        now = self._circumstances()
        if self.is_off(name) or now.held_by or not self._roster.heroes:
            return False
        return not (now.on_last_life and self._content.effects[name].kind == "hostile")

    def obstacle(self, name: str) -> str:
        """Why it cannot happen now, else nothing."""
        if self.is_off(name):
            return "that effect is switched off"
        spec, state, now = self._content.effects[name], self.state, self._circumstances()
        ready_ms = max(state.ready_at_ms.get(name, 0), state.last_ms + round(self.limits.gap_seconds * 1000))
        if now.held_by:
            return now.held_by
        if not self._roster.heroes:
            return "nobody is on the field"
        if not (now.spawner or spec.in_breaks):
            return "that can happen only in a wave"
        if spec.kind == "hostile" and now.on_last_life:
            return "the keep is on its last life"
        if state.used.get(spec.kind, 0) >= self._most_a_wave(spec):
            return f"this wave has had all the {spec.kind} effects that it may"
        if (wait_ms := ready_ms - self._referee.now_ms) > 0:
            return f"that is ready again in {math.ceil(wait_ms / 1000)} s"
        return "" if self._would_tell(spec) else "that would change nothing now"

    def set_off(self, name: str, by: Viewer | None) -> None:
        """`by` may be named on stream. Raises NotPossibleError."""
        if obstacle := self.obstacle(name):
            raise NotPossibleError(obstacle)
        spec, state, referee = self._content.effects[name], self.state, self._referee
        state.last_ms, state.ready_at_ms[name] = referee.now_ms, referee.now_ms + spec.cooldown_ms
        state.used[spec.kind] = state.used.get(spec.kind, 0) + 1
        state.help += spec.help if spec.kind == "friendly" else 0
        self._bring_units(spec, by)
        # Before the blow, while those that it falls on still stand.
        text, shown = f"{by.shown_name} {spec.deed}!" if by else f"{spec.name}!", spec.display
        display = shown.visual, shown.motion, shown.over
        referee.announce(
            Told(text, "bad" if spec.kind == "hostile" else "good", banner=True, display=display)
        )
        for each in spec.sweeps:
            referee.record(Sweep(each.who, each.do, each.share))
        if spec.boon:
            self._allies.bless(in_wave=self._circumstances().spawner is not None)
        for hero in list(self._roster.heroes.values())[-_MOST_EMOTING:] if spec.emote else ():
            referee.announce(Told(spec.emote, "good", hero.fighter.id, emote=spec.emote))
        self._note("effect", {"name": name, "by": by.name if by else ""})

    def queue(self, name: str, by: Viewer | None) -> bool:
        """It happens as soon as it can. False if it never can, or if too many wait."""
        waiting, most = self.state.waiting, self.limits.most_waiting
        if self.is_off(name):
            return False
        if not self.obstacle(name):
            self.set_off(name, by)
            return True
        if len(waiting) >= most:
            # A flood of small cheers must not cost a big one its effect.
            cheapest = min(reversed(waiting), key=lambda it: self._worth(it.name), default=None)
            if cheapest is None or self._worth(cheapest.name) >= self._worth(name):
                return False
            waiting[:] = [it for it in waiting if it is not cheapest]
        waiting.append(Waiting(name, by))
        return True

    def attend(self) -> None:
        """Each tick."""
        if not self.state.waiting or self._referee.now_ms % 250:
            return
        self.state.waiting = waiting = [it for it in self.state.waiting if not self.is_off(it.name)]
        ready = {name for name in {it.name for it in waiting} if not self.obstacle(name)}
        if first := next((it for it in waiting if it.name in ready), None):
            waiting.remove(first)
            self.set_off(first.name, first.by)

    def wave_begins(self, plan: Sequence[Deployment]) -> None:
        """It grows to meet the help that chat keeps giving, so a flood of effects earns little."""
        expected = 0 if self._circumstances().on_last_life else max(0, self.state.usual_help - _FREE_HELP)
        for squad in plan if expected else ():
            squad.toughness *= 1 + expected
            squad.power *= 1 + expected * _POWER_PER_HELP
        self.state.plan = [structs.replace(squad) for squad in plan]

    def wave_ends(self) -> None:
        state = self.state
        state.usual_help += (state.help - state.usual_help) / _WAVES_REMEMBERED
        state.used, state.plan, state.namesakes, state.help = {}, [], {}, 0

    def take_over(self, state: EffectsState, was_ms: int) -> None:
        """From a battle that cannot go on, whose clock stood at `was_ms`."""
        ready_at_ms = {name: moment - was_ms for name, moment in state.ready_at_ms.items()}
        self.state = EffectsState(state.waiting, ready_at_ms, used=state.used, help=state.help)
        self.state.usual_help = state.usual_help

    def drop_name(self, user_id: str) -> None:
        """Its viewer may no longer be named."""
        for waiting in self.state.waiting:
            waiting.by = None if waiting.by and waiting.by.user_id == user_id else waiting.by
        for unit in [unit for unit, by in self.state.namesakes.items() if by.user_id == user_id]:
            del self.state.namesakes[unit]
            for event in self._bearer(unit):
                self._referee.announce(event)

    def recap(self) -> Iterator[Spawned]:
        return (event for unit in self.state.namesakes for event in self._bearer(unit))

    def _worth(self, name: str) -> int:
        return self._content.effects[name].points if name in self._content.effects else 0

    def _most_a_wave(self, spec: StreamEffect) -> float:
        limits = self.limits
        return {"friendly": limits.friendly_per_wave, "hostile": limits.hostile_per_wave}.get(
            spec.kind, math.inf
        )

    def _would_tell(self, spec: StreamEffect) -> bool:
        """Nobody should pay for a heal with no wound, or a meteor with no monster."""
        return bool(
            spec.kind == "show"
            or (spec.boon and not self._allies.state.boon_waits)
            or (spec.allies and self._allies.room_for_extras > 0)
            or ((spec.ambush or spec.boss) and self._pack())
            or any(map(self._has_a_target, spec.sweeps))
        )

    def _has_a_target(self, sweep: Consequence) -> bool:
        combat = self._referee.combat
        return any(
            one.hp and (sweep.do != "heal" or one.hp < one.max_hp) and is_among(combat, one, sweep.who)
            for one in combat.fighters.values()
        )

    def _pack(self) -> list[Deployment]:
        return [squad for squad in self.state.plan if not self._content.monsters[squad.kind].boss]

    def _bring_units(self, spec: StreamEffect, by: Viewer | None) -> None:
        _, wave, spawner, _ = self._circumstances()
        if spec.allies and self._allies.room_for_extras > 0:
            size = max(_LEAST_ALLIES, math.ceil(spec.allies * len(self._roster.heroes)))
            self._allies.reinforce(banner_of(by), size, wave, in_wave=spawner is not None)
        if spawner is None or not self._pack():
            return
        for squad in self._pack() if spec.ambush else ():
            spawner.summon(squad.part(spec.ambush))
        if spec.boss:
            (unit,) = spawner.summon(self._boss_for(spec)).members
            if by:
                self.state.namesakes[unit] = by
                for event in self._bearer(unit):
                    self._referee.announce(event)

    def _boss_for(self, spec: StreamEffect) -> Deployment:
        monsters, terms = self._content.monsters, self._referee.terms
        health = sum(monsters[it.kind].hp * it.toughness * it.count for it in self.state.plan)
        crowd = crowd_scale(self._content, terms.defenders if terms else 1)
        # A crowd's monsters are fewer and stronger, but a boss's blows reach all of it.
        power = min(it.power for it in self._pack()) / max(1, crowd) ** (
            1 - self._content.waves.count_exponent
        )
        toughness = health * spec.boss_health / monsters[spec.boss].hp
        return Deployment(0, spec.boss, 1, toughness, power * spec.boss_power, crowd)

    def _bearer(self, unit: int) -> Iterator[Spawned]:
        spawner, fighter = self._circumstances().spawner, self._referee.combat.fighters.get(unit)
        for squad in spawner.state.squads if spawner else ():
            if fighter and fighter.hp and unit in squad.members:
                event = spawned(fighter, number=squad.members[unit], squad=squad.id)
                event.banner = banner_of(self.state.namesakes.get(unit))
                yield event
