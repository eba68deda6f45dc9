"""The combat math. The referee runs it live, and the audit runs it again from the log."""

import hashlib
import heapq
from random import Random
from typing import Any, Literal, assert_never

import msgspec
from msgspec import Struct, field

from app.rules.catalog import WEAPON_TIMER, Action, Catalog
from app.rules.content import Effect
from app.rules.effects import EFFECTS, Condition
from app.rules.fighter import Fighter
from app.rules.limits import LARGEST_STORED, MOST_POWER
from app.rules.outcomes import (
    Accepted,
    Afflicted,
    Blow,
    Burned,
    Change,
    Impact,
    Reason,
    Refused,
    Removed,
    Request,
    Revived,
)
from app.rules.readiness import ready_at
from app.rules.sieges.content import Deed, LastingDeed
from app.rules.sieges.triggers import Triggers

BURN_EVERY_MS = 1000
_NEED_NO_AMOUNT = ("buff", "slow", "empower", "stun", "guard")


class Timer(Struct, array_like=True, order=True):
    """A burn's next bite or, with no bites, the end of a death."""

    due_ms: int
    unit: int
    bites: int = 0
    amount: int = 0
    source: int = 0
    user_id: str = ""


class Tally(Struct):
    """What one player did in the open period."""

    damage: int = 0
    healing: int = 0
    taken: int = 0
    banked: int = 0
    strokes: int = 0
    present_ms: int = 0
    arrived_ms: int | None = None
    used: dict[str, int] = field(default_factory=dict)
    called: bool = False  # gave a crisis's answer
    behind: bool = False
    kind: str = ""


class SiegeEffects(Struct, frozen=True):
    """What the perils and the relics change in the math."""

    triggers: tuple[dict[str, Any], ...] = ()  # dumped `Trigger`s
    healing: float = 1
    revive_time: float = 1


class CombatState(Struct):
    now_ms: int = 0
    fighters: dict[int, Fighter] = field(default_factory=dict)
    timers: list[Timer] = field(default_factory=list)
    stock: dict[str, int] = field(default_factory=dict)
    extra_load: int = 0
    site: int = 0  # the building where the town's project is worked on
    work_left: int = 0
    siege: SiegeEffects = SiegeEffects()
    traits: dict[str, tuple[dict[str, Any], ...]] = field(default_factory=dict)  # dumped `Trigger`s
    slain: dict[str, str] = field(default_factory=dict)  # the killer's user id, by trophy


class Combat:
    def __init__(self, catalog: Catalog, gcd_ms: int, state: CombatState, seed: int) -> None:
        self.catalog = catalog
        self.gcd_ms = gcd_ms
        self.state = state
        self.fighters = state.fighters
        self.changes: list[Change] = []
        self._rules = catalog.content.combat
        self.begin(seed)

    def begin(self, seed: int) -> None:
        """Start a period, with fresh dice and fresh tallies."""
        self.dice = Random(seed)
        self._read_triggers()
        self.tallies = {
            fighter.user_id: Tally(arrived_ms=self.state.now_ms, behind=fighter.behind, kind=fighter.kind)
            for fighter in self.fighters.values()
            if fighter.user_id
        }

    def define(self, trait: str, triggers: tuple[dict[str, Any], ...]) -> None:
        self.state.traits[trait] = triggers
        self._read_triggers()

    def _read_triggers(self) -> None:
        state = self.state
        self._triggers = (
            Triggers(self, state.siege.triggers) if state.siege.triggers or state.traits else None
        )

    def is_burning(self, unit: int) -> bool:
        return any(timer.bites and timer.unit == unit for timer in self.state.timers)

    def digest(self) -> str:
        units = sorted((f.id, f.hp, f.shield, f.load) for f in self.fighters.values())
        summary = (units, sorted(self.state.stock.items()), self.state.work_left)
        return hashlib.sha256(msgspec.msgpack.encode(summary)).hexdigest()

    def enter(self, fighter: Fighter) -> None:
        """Add a fighter, or replace the one with its id."""
        self.fighters[fighter.id] = fighter
        if self._triggers:
            self._triggers.forget_sides()
        if fighter.user_id:
            tally = self.tallies.setdefault(fighter.user_id, Tally(behind=fighter.behind, kind=fighter.kind))
            if tally.arrived_ms is None:
                tally.arrived_ms = self.state.now_ms
        if fighter.revives and not fighter.hp:
            heapq.heappush(
                self.state.timers, Timer(max(fighter.revives_at_ms, self.state.now_ms + 1), fighter.id)
            )

    def remove(self, unit: int) -> None:
        fighter = self.fighters.pop(unit)
        self.changes.append(Removed(unit))
        if self._triggers:
            self._triggers.forget_sides()
        if fighter.user_id:
            tally = self.tallies[fighter.user_id]
            tally.present_ms, tally.arrived_ms = self.present_ms(tally), None

    def present_ms(self, tally: Tally) -> int:
        return tally.present_ms + (0 if tally.arrived_ms is None else self.state.now_ms - tally.arrived_ms)

    def enrage(self, faction: str, factor: float) -> None:
        for fighter in self.fighters.values():
            if fighter.faction == faction:
                fighter.power *= factor

    def bless(self, effect: Effect) -> None:
        for fighter in self.fighters.values():
            if fighter.revives and fighter.hp:
                self._affect(fighter, fighter, effect, 1)

    def apply(
        self,
        source: Fighter | None,
        target: Fighter,
        deed: Deed | LastingDeed | Literal["raise"],
        share: float,
        size: float,
        duration_ms: int,
    ) -> None:
        """What a trigger or a crisis does, with no roll. `share` is of `size`, or else of power or speed."""
        amount = min(round(share * size), LARGEST_STORED)
        if bool(target.hp) == (deed == "raise") or not (amount or deed in _NEED_NO_AMOUNT):
            return
        actor, unit = source or target, source.id if source else 0
        match deed:
            case "harm":
                impact = self._harm(source.user_id if source else "", target, amount, Blow.HIT)
                self.changes.append(Burned(unit, impact))
            case "heal" if target.hp < target.max_hp:
                self.changes.append(Burned(unit, self._heal(source, target, amount)))
            case "raise" if target.revives:
                target.hp = min(amount, target.max_hp)
                self.changes.append(Revived(target.id, target.hp))
            case "empower":
                target.power = min(target.power * (1 + share), MOST_POWER)
            case "guard":
                target.guard = min(share, 1)
                target.guard_until_ms = self.state.now_ms + (duration_ms if share else 0)
                self.changes.append(Afflicted(target.id, Condition.SHIELD, target.guard_until_ms, unit))
            # A crowd would keep a boss stunned from start to end.
            case "stun" if not (target.trophy or target.building or "boss" in target.tags):
                until_ms = self.state.now_ms + duration_ms
                target.ready_at_ms[WEAPON_TIMER] = max(target.ready_at_ms.get(WEAPON_TIMER, 0), until_ms)
                target.gcd_ends_ms = max(target.gcd_ends_ms, until_ms)
                self.apply(source, target, "slow", 1, size, duration_ms)
            case "shield" | "burn" | "buff" | "slow":
                factor = 1 + share if deed == "buff" else max(1 - share, 0.05)
                effect = Effect.model_construct(
                    kind=deed, amount=(1, 1), factor=factor, duration_ms=duration_ms
                )
                self._affect(actor, target, effect, amount)

    def put_out_burns(self) -> None:
        self.state.timers = sorted(timer for timer in self.state.timers if not timer.bites)

    def advance(self, now_ms: int) -> None:
        """Timers keep their own time, so the size of a step never changes a result."""
        state = self.state
        while state.timers and state.timers[0].due_ms <= now_ms:
            timer = heapq.heappop(state.timers)
            state.now_ms = timer.due_ms
            fighter = self.fighters.get(timer.unit)
            if fighter and timer.bites:
                self._bite(fighter, timer)
            elif fighter and not fighter.hp:
                self._end_death(fighter)
        state.now_ms = now_ms

    def act(self, request: Request) -> Accepted | Refused:
        """Judge a request at the present moment and, if it stands, carry it out."""
        now_ms = self.state.now_ms
        actor = self.fighters.get(request.actor)
        if actor is None or request.action not in actor.actions:
            return self.refuse(request, Reason.UNKNOWN)
        if not actor.hp:
            return self.refuse(request, Reason.DEAD)
        action = self.catalog.actions[request.action]
        ready_at_ms = ready_at(actor.ready_at_ms.get(action.timer, 0), actor.gcd_ends_ms, action.gcd)
        if now_ms < ready_at_ms:
            return self.refuse(request, Reason.NOT_READY, ready_at_ms)
        if action.is_item and not actor.items.get(action.id):
            return self.refuse(request, Reason.NO_ITEM)
        targets = self._living_targets(actor, action, request.targets)
        if isinstance(targets, Reason):
            return self.refuse(request, targets)

        actor.ready_at_ms[action.timer] = now_ms + action.spec.cooldown_ms
        if action.gcd:
            actor.gcd_ends_ms = now_ms + self.gcd_ms
        if action.is_item:
            actor.items[action.id] -= 1
            used = self.tallies[actor.user_id].used
            used[action.id] = used.get(action.id, 0) + 1
        accepted = Accepted(actor.id, action.index, now_ms, [])
        self.changes.append(accepted)
        power = actor.power * (actor.buff if now_ms < actor.buff_until_ms else 1)
        for target in targets:
            scale = power * actor.siege_power * action.spec.against_buildings if target.building else power
            for effect in action.spec.effects:
                if target.hp and (impact := self._affect(actor, target, effect, scale)):
                    accepted.impacts.append(impact)
        if self._triggers:
            self._triggers.follow(actor, accepted.impacts)
        return accepted

    def refuse(self, request: Request, reason: Reason, retry_at_ms: int = 0) -> Refused:
        refused = Refused(request.actor, request.action, reason, retry_at_ms)
        self.changes.append(refused)
        return refused

    def _living_targets(self, actor: Fighter, action: Action, ids: tuple[int, ...]) -> list[Fighter] | Reason:
        if len(ids) > 1 and (len(ids) > action.spec.max_targets or len(set(ids)) < len(ids)):
            return Reason.TOO_MANY_TARGETS
        sides = (self.catalog.foes if action.harmful else self.catalog.friends)[actor.faction]
        living, known = [], False
        for unit in ids:
            target = self.fighters.get(unit)
            if target is None:
                continue
            known = True
            if target.faction not in sides or (action.aim == "self" and target is not actor):
                return Reason.WRONG_SIDE
            if ("air" if target.flying else "ground") not in action.spec.hits:
                return Reason.CANNOT_HIT
            if target.building and not action.harmful:
                return Reason.CANNOT_HIT
            if target.hp:
                living.append(target)
        # One death while the request travelled must not waste an area attack on the rest.
        return living or (Reason.TARGET_DEAD if known else Reason.UNKNOWN)

    def _roll(self, effect: Effect, scale: float) -> float:
        low, high = effect.amount
        return (low + (high - low) * self.dice.random()) * scale

    def _affect(self, actor: Fighter, target: Fighter, effect: Effect, scale: float) -> Impact | None:
        now_ms = self.state.now_ms
        until_ms = now_ms + effect.duration_ms
        match effect.kind:
            case "damage":
                return self._strike(actor, target, self._roll(effect, scale))
            case "heal":
                scale *= self.state.siege.healing if target.revives else 1
                return self._heal(actor, target, round(self._roll(effect, scale)))
            case "shield":
                standing = target.shield if now_ms < target.shield_until_ms else 0
                target.shield = min(max(standing, round(self._roll(effect, scale))), LARGEST_STORED)
                target.shield_until_ms, target.shield_from = until_ms, actor.user_id
            case "buff":
                # Buffs do not stack, and a weaker one neither replaces nor prolongs a stronger.
                if now_ms < target.buff_until_ms and effect.factor < target.buff:
                    return None
                target.buff, target.buff_until_ms = effect.factor, until_ms
            case "burn":
                bites = max(1, effect.duration_ms // BURN_EVERY_MS)
                amount = min(max(1, round(self._roll(effect, scale))), LARGEST_STORED)
                timer = Timer(now_ms + BURN_EVERY_MS, target.id, bites, amount, actor.id, actor.user_id)
                heapq.heappush(self.state.timers, timer)
            case "slow" | "taunt":
                pass  # Walking and the choice of target are the overlay's.
            case _:
                assert_never(effect.kind)
        if (condition := EFFECTS[effect.kind].condition) is not None:
            self.changes.append(Afflicted(target.id, condition, until_ms, actor.id, effect.factor))
        return None

    def _strike(self, actor: Fighter, target: Fighter, amount: float) -> Impact:
        blow, luck = Blow.HIT, self.dice.random()
        if luck >= 1 - target.block:
            amount, blow = amount * self._rules.blocked_times, Blow.BLOCKED
        elif luck < actor.crit:
            amount, blow = amount * self._rules.crit_times, Blow.CRIT
        return self._harm(actor.user_id, target, max(1, round(amount)), blow)

    def _heal(self, actor: Fighter | None, target: Fighter, amount: int) -> Impact:
        # Rewards follow healing done, so overheal must not count.
        healed = min(amount, target.max_hp - target.hp)
        target.hp += healed
        if actor and actor.user_id:
            self.tallies[actor.user_id].healing += healed
        return target.id, Blow.HEAL, healed, target.hp

    def _harm(self, user_id: str, target: Fighter, amount: int, blow: Blow) -> Impact:
        if target.guard and self.state.now_ms < target.guard_until_ms:
            amount = max(1, round(amount * (1 - target.guard)))
        if target.trophy and user_id:
            target.struck_by = user_id
        absorbed = self._absorb(target, amount) if target.shield else 0
        # Rewards follow damage dealt, so overkill must not count.
        lost = min(amount - absorbed, target.hp)
        target.hp -= lost
        if user_id:
            self._tally(user_id).damage += lost
        if target.user_id:
            self.tallies[target.user_id].taken += lost + absorbed
        if not target.hp:
            self._die(target)
        return (target.id, blow, lost, target.hp) if lost else (target.id, Blow.ABSORBED, absorbed, target.hp)

    def _absorb(self, target: Fighter, amount: int) -> int:
        if self.state.now_ms >= target.shield_until_ms:
            target.shield = 0
            return 0
        absorbed = min(amount, target.shield)
        target.shield -= absorbed
        if target.shield_from:
            self._tally(target.shield_from).healing += absorbed
        if not target.shield:
            self.changes.append(Afflicted(target.id, Condition.SHIELD, self.state.now_ms))
        return absorbed

    def _tally(self, user_id: str) -> Tally:
        # A burn or a shield can outlast the period in which its caster left.
        return self.tallies.get(user_id) or Tally()

    def _die(self, fighter: Fighter) -> None:
        fighter.buff_until_ms = 0
        if fighter.trophy:
            self.state.slain[fighter.trophy] = fighter.struck_by
        if fighter.building:
            return
        revive_ms = round(self._rules.revive_ms * self.state.siege.revive_time)
        wait_ms = revive_ms if fighter.revives else self._rules.corpse_ms
        fighter.revives_at_ms = self.state.now_ms + max(wait_ms, 1)
        heapq.heappush(self.state.timers, Timer(fighter.revives_at_ms, fighter.id))

    def _end_death(self, fighter: Fighter) -> None:
        if not fighter.revives:
            self.remove(fighter.id)
        elif self.state.now_ms >= fighter.revives_at_ms:
            fighter.hp = fighter.max_hp
            self.changes.append(Revived(fighter.id, fighter.hp))
            if self._triggers:
                self._triggers.revived(fighter)

    def _bite(self, target: Fighter, timer: Timer) -> None:
        if not target.hp:
            return
        impact = self._harm(timer.user_id, target, timer.amount, Blow.HIT)
        self.changes.append(Burned(timer.source, impact))
        if self._triggers and not target.hp:
            self._triggers.follow(self.fighters.get(timer.source), [impact], is_blow=False)
        if timer.bites > 1:
            timer.due_ms += BURN_EVERY_MS
            timer.bites -= 1
            heapq.heappush(self.state.timers, timer)
