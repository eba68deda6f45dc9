"""Content indexed for play. Both ends of a link build the same catalog, so they can speak in indexes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from app.rules.content import Ability, Aim, Content, Item, Skill, Spell, Unit, content_hash
from app.rules.outcomes import Job
from app.rules.versions import RULES_VERSION

TOWN = "town"
HORDE = "horde"
KEEP = "keep"
# A unit's weapons share one timer, so switching weapon gains no extra blow.
WEAPON_TIMER = -1
WORK_TIMER = -2

Role = Literal["hero", "militia", "monster", "boss", "building"]


@dataclass(frozen=True, slots=True, eq=False)
class Action:
    """A weapon, a skill or an item."""

    index: int
    id: str
    spec: Ability
    aim: Aim
    harmful: bool
    gcd: bool
    timer: int
    is_item: bool


@dataclass(frozen=True, slots=True)
class Kind:
    index: int
    id: str
    role: Role
    spec: Unit


class Catalog:
    def __init__(self, content: Content) -> None:
        self.content = content
        # To the audit and to an older overlay, a spec is one more class.
        self.json = content.model_copy(update={"classes": content.heroes}).model_dump_json()
        self.hash = content_hash(self.json)
        self.actions: list[Action] = []
        self.weapons = {name: self._add_action(name, spec) for name, spec in content.weapons.items()}
        self.skills = {name: self._add_action(name, spec) for name, spec in content.skills.items()}
        self.items = {name: self._add_action(name, spec) for name, spec in content.items.items()}
        self.belt = {spec.slot: self.items[name] for name, spec in content.items.items()}
        self.kinds: dict[str, Kind] = {}
        for name, unit in content.heroes.items():
            self._add_kind(name, "hero", unit)
        for name, unit in content.militia.items():
            self._add_kind(name, "militia", unit)
        for name, monster in content.monsters.items():
            self._add_kind(name, "boss" if monster.boss else "monster", monster)
        for name, building in content.buildings.items():
            self._add_kind(name, "building", building)
        self._actions_of: dict[tuple[str, int], tuple[int, ...]] = {}
        economy = content.economy
        # The least time from one stroke of work to the next.
        self.work_ms = {
            Job.GATHER: economy.gather_ms,
            Job.BANK: 0,
            Job.BUILD: economy.stroke_ms,
            Job.REPAIR: economy.stroke_ms,
        }
        self.friends = {name: self._related(name, "allies") | {name} for name in content.factions}
        self.foes = {
            name: frozenset(content.factions) - self.friends[name] - self._related(name, "neutral")
            for name in content.factions
        }

    @cached_property
    def whole_json(self) -> str:
        return self.content.whole_json()

    @cached_property
    def traits(self) -> dict[str, tuple[dict[str, Any], ...]]:
        """Dumped triggers, by the name that a fighter carries them under."""
        content = self.content
        owners = {f"unit.{name}": kind.spec.triggers for name, kind in self.kinds.items()}
        owners |= {f"piece.{name}": piece.triggers for name, piece in content.pieces.items()}
        owners |= {f"affix.{name}": affix.triggers for name, affix in content.affixes.items()}
        return {
            name: tuple(it.model_dump(exclude_defaults=True) for it in its) for name, its in owners.items()
        }

    @classmethod
    def from_json(cls, content_json: str, rules_version: int = RULES_VERSION) -> "Catalog":
        return cls(Content.from_stored(content_json, rules_version))

    def actions_of(self, kind: Kind, level: int) -> tuple[int, ...]:
        """Remembered, since every hero is made anew before and after each wave."""
        if (kind.id, level) not in self._actions_of:
            skills = [self.skills[name] for name in kind.spec.skills]
            actions = [self.weapons[name] for name in kind.spec.weapons]
            actions += [
                skill for skill in skills if isinstance(skill.spec, Skill) and skill.spec.level <= level
            ]
            actions += self.items.values() if kind.role == "hero" else ()
            self._actions_of[kind.id, level] = tuple(action.index for action in actions)
        return self._actions_of[kind.id, level]

    def _add_action(self, name: str, spec: Ability) -> Action:
        index = len(self.actions)
        action = Action(
            index,
            name,
            spec,
            aim=spec.aim if isinstance(spec, Spell) else "enemy",
            harmful=spec.effects[0].harms,
            gcd=isinstance(spec, Spell) and spec.gcd,
            timer=index if isinstance(spec, Spell) else WEAPON_TIMER,
            is_item=isinstance(spec, Item),
        )
        self.actions.append(action)
        return action

    def _add_kind(self, name: str, role: Role, spec: Unit) -> None:
        self.kinds[name] = Kind(len(self.kinds), name, role, spec)

    def _related(self, name: str, relation: str) -> frozenset[str]:
        factions = self.content.factions
        return frozenset(
            other
            for other in factions
            if other in getattr(factions[name], relation) or name in getattr(factions[other], relation)
        )
