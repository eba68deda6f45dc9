"""Carries out what relics, perils, crises and traits do to a fight. No trigger sets off another."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from app.rules.catalog import KEEP
from app.rules.fighter import Fighter
from app.rules.outcomes import Blow, Impact
from app.rules.sieges.content import Crowd, Deed, LastingDeed, Side, Trigger

if TYPE_CHECKING:
    from app.rules.combat import Combat

SWEEP_LASTS_MS = 12_000


def _side_of(fighter: Fighter) -> Side:
    return "heroes" if fighter.revives else "buildings" if fighter.building else "monsters"


def _is(fighter: Fighter | None, tag: str) -> bool:
    return not tag or (fighter is not None and (tag == fighter.kind or tag in fighter.tags))


class Triggers:
    def __init__(self, combat: "Combat", stored: Sequence[Mapping[str, Any]]) -> None:
        self._combat = combat
        self._of: dict[Side, dict[str, list[Trigger]]] = {"heroes": {}, "monsters": {}, "buildings": {}}
        for trigger in map(Trigger.model_validate, stored):
            self._of[trigger.who].setdefault(trigger.on, []).append(trigger)
        self._sides: dict[Side, list[Fighter]] = {}
        self._with_traits: dict[tuple[Side, tuple[str, ...]], dict[str, list[Trigger]]] = {}

    def _carried_by(self, fighter: Fighter) -> dict[str, list[Trigger]]:
        """Its side's and its own, by occasion."""
        side = _side_of(fighter)
        if not fighter.traits:
            return self._of[side]
        if (found := self._with_traits.get((side, fighter.traits))) is None:
            found = self._with_traits[side, fighter.traits] = {
                on: [*its] for on, its in self._of[side].items()
            }
            for name in fighter.traits:
                for trigger in map(Trigger.model_validate, self._combat.state.traits[name]):
                    found.setdefault(trigger.on, []).append(trigger)
        return found

    def forget_sides(self) -> None:
        """Call it when a fighter comes or goes."""
        self._sides.clear()

    def follow(self, actor: Fighter | None, impacts: Iterable[Impact], *, is_blow: bool = True) -> None:
        """A burn's bite is no blow, but it can kill."""
        its = self._carried_by(actor) if actor else {}
        for unit, blow, amount, hp in impacts:
            target = self._combat.fighters[unit]
            theirs = self._carried_by(target)
            if blow is Blow.HEAL:
                self._fire(its.get("heal"), actor, target, amount)
                continue
            if is_blow and (its or theirs):
                self._fire(its.get("hit"), actor, target, amount)
                self._fire(theirs.get("hurt"), target, actor, amount)
                if blow is Blow.CRIT:
                    self._fire(its.get("crit"), actor, target, amount)
                elif blow is Blow.BLOCKED:
                    self._fire(theirs.get("block"), target, actor, amount)
            if not hp:
                self._fire(its.get("kill"), actor, target, target.max_hp)
                self._fire(theirs.get("fall"), target, actor, target.max_hp)

    def revived(self, fighter: Fighter) -> None:
        self._fire(self._carried_by(fighter).get("revive"), fighter, None, fighter.max_hp)

    def _fire(
        self, triggers: list[Trigger] | None, own: Fighter | None, other: Fighter | None, amount: int
    ) -> None:
        if not (triggers and own and amount):
            return
        for trigger in triggers:
            health = other.hp / other.max_hp if other else trigger.other_below
            if (
                trigger.other_above <= health <= trigger.other_below
                and own.hp <= trigger.below * own.max_hp
                and _is(own, trigger.only)
                and _is(other, trigger.against)
                and (trigger.chance == 1 or self._combat.dice.random() < trigger.chance)
                and (target := self._target(trigger, own, other))
            ):
                self._combat.apply(own, target, trigger.do, trigger.share, amount, trigger.duration_ms)

    def _target(self, trigger: Trigger, own: Fighter, other: Fighter | None) -> Fighter | None:
        match trigger.to:
            case "self":
                return own
            case "other":
                return other
            case "keep":
                return next((one for one in self._side("buildings") if one.kind == KEEP), None)
        wants_a_monster = (trigger.to == "ally") == (_side_of(own) == "monsters")
        side = self._side("monsters" if wants_a_monster else "heroes")
        first = self._combat.dice.randrange(len(side)) if side else 0
        return next((one for step in range(len(side)) if (one := side[first - step]).hp), None)

    def _side(self, side: Side) -> list[Fighter]:
        if side not in self._sides:
            self._sides[side] = [one for one in self._combat.fighters.values() if _side_of(one) == side]
        return self._sides[side]


def sweep(
    combat: "Combat",
    who: Crowd,
    do: Deed | LastingDeed,
    share: float,
    among: Collection[int],
    lasts_ms: int = SWEEP_LASTS_MS,
) -> None:
    """It never fells the keep by itself."""
    for fighter in [one for one in combat.fighters.values() if one.hp and one.id in among]:
        if is_among(combat, fighter, who):
            size = (
                min(fighter.max_hp, (fighter.hp - 1) / share)
                if who == "keep" and do == "harm"
                else fighter.max_hp
            )
            combat.apply(None, fighter, do, share, size, lasts_ms)


def is_among(combat: "Combat", fighter: Fighter, who: Crowd) -> bool:
    match who:
        case "bosses":
            return "boss" in fighter.tags
        case "keep":
            return fighter.kind == KEEP
        case "walls":
            spec = None if "memorial" in fighter.tags else combat.catalog.content.buildings.get(fighter.kind)
            return (
                spec is not None and fighter.kind != KEEP and not (spec.weapons or spec.yields or spec.trains)
            )
    return _side_of(fighter) == who
