"""The content as columns, and as the `rows` that kernels take."""

from collections.abc import Callable
from typing import Any

import numpy as np

from app.rules.catalog import KEEP, TOWN, Catalog
from app.rules.content import Behaviour, Building, Monster, Skill, Targeting, Unit, Weapon
from overlay.sim.arrays import NONE, Floats, Ints, Mask
from overlay.sim.kernels.state import AIMS, BAND_NAMES, COOLDOWNS, Action, Kind, Relation, Taste

_RANGED_FROM = 5
_RANKS_BY_RANGE = 8, 13
_CROWD_RANGE = 1.7


class KindTable:
    """Indexed by kind."""

    def __init__(self, catalog: Catalog) -> None:
        self.kinds = list(catalog.kinds.values())
        specs = [kind.spec for kind in self.kinds]
        profiles = [catalog.content.targeting[spec.targeting] for spec in specs]

        def of_spec(read: Callable[[Unit], object]) -> Any:
            return np.array([read(spec) for spec in specs])

        def weight(name: str) -> Floats:
            return np.array([getattr(profile, name) for profile in profiles], np.float64)

        self.speed: Floats = of_spec(lambda spec: float(spec.speed))
        self.scan_range: Floats = of_spec(lambda spec: float(spec.scan_range))
        self.siege_range: Floats = of_spec(lambda spec: float(spec.siege.range if spec.siege else 1))
        siege_speed: Floats = of_spec(lambda spec: float(spec.siege.speed if spec.siege else 1))
        self.buildings_only: Mask = of_spec(lambda spec: isinstance(spec, Monster) and spec.buildings_only)
        self.sets_own_siege: Mask = of_spec(lambda spec: isinstance(spec, Monster) and spec.siege is not None)
        self.defender: Mask = np.array([kind.role in ("hero", "militia") for kind in self.kinds])
        self.hero: Mask = np.array([kind.role == "hero" for kind in self.kinds])
        self.keep: Mask = np.array([kind.id == KEEP for kind in self.kinds])
        self.boss: Mask = np.array([kind.role == "boss" for kind in self.kinds])
        self.gate: Mask = of_spec(lambda spec: isinstance(spec, Building) and spec.gate)
        self.drop_off: Mask = of_spec(lambda spec: isinstance(spec, Building) and spec.drop_off)
        self.rallies: Mask = of_spec(lambda spec: isinstance(spec, Building) and spec.trains > 0)
        self.rallies[catalog.kinds[KEEP].index] = True
        materials = list(catalog.content.materials)
        self.yields: Ints = of_spec(
            lambda spec: materials.index(spec.yields) if isinstance(spec, Building) and spec.yields else NONE
        )
        # By kind, then by whether the target flies.
        self.weapon: Ints = of_spec(
            lambda spec: [_weapon_for(catalog, spec, layer) for layer in ("ground", "air")]
        )
        self.armed: Mask = of_spec(lambda spec: bool(spec.weapons))
        self.reach: Floats = np.array(
            [
                [catalog.actions[w].spec.range if w != NONE else -1.0 for w in row]
                for row in self.weapon.tolist()
            ]
        )

        self.ranged: Mask = self.reach[:, 0] >= _RANGED_FROM
        self.rank: Floats = np.interp(self.reach[:, 0], _RANKS_BY_RANGE, (0, 1))
        # Those who draw less anger than others are not there to hold the line.
        self.flanks: Mask = ~self.ranged & of_spec(lambda spec: spec.threat < 1)

        # By kind, then by whether it is dug in; for the reach, then by whether the target flies.
        self.speed_by_stance: Floats = np.stack([self.speed, self.speed * siege_speed], axis=1)
        self.reach_by_stance: Floats = np.stack([self.reach, self.reach * self.siege_range[:, None]], axis=1)
        self.range_factor: Floats = np.stack([np.ones(len(specs)), self.siege_range], axis=1)
        variants: list[list[Behaviour]] = [[spec.normal, spec.siege or spec.normal] for spec in specs]
        self.waits_when_idle: Mask = np.array([[it.idle == "hold" for it in two] for two in variants])
        self.advances_in_a_blow: Mask = np.array(
            [[it.attacking == "advance" for it in two] for two in variants]
        )
        self.in_cooldown: Ints = np.array([[COOLDOWNS.index(it.cooldown) for it in two] for two in variants])
        self.passive: Mask = of_spec(lambda spec: spec.passive)
        self.falls_back_below: Floats = of_spec(lambda spec: float(spec.falls_back_below))
        self.heal_range: Floats = of_spec(lambda spec: _heal_range(catalog, spec))
        self.sampled, self.samples = 0, NONE
        self.threat_made: list[float] = [spec.threat for spec in specs]

        self.closeness, self.wounded, self.attacker = (
            weight("closeness"),
            weight("wounded"),
            weight("attacker"),
        )
        self.threat, self.base_damage = weight("threat"), weight("base_damage")
        self.fear, self.fear_below, self.switch_margin = (
            weight("fear"),
            weight("fear_below"),
            weight("switch_margin"),
        )
        # By the chooser's kind, then the candidate's.
        self.value: Floats = np.array(
            [[_value(p, k.id, k.spec) for k in self.kinds] for p in profiles], float
        )
        # The same, then by whether the candidate is within each of BAND_NAMES, as bits.
        every_bits = range(2 ** len(BAND_NAMES))
        bands = {
            name: np.array(
                [
                    [_band(profile, (kind.id, *kind.spec.all_tags), bits) for bits in every_bits]
                    for kind in self.kinds
                ]
            )
            for name, profile in catalog.content.targeting.items()
        }
        self.band: Floats = np.stack([bands[spec.targeting] for spec in specs])
        self.rows = Kind.rows_from(self, len(specs))
        pairs = self.value.size
        self.tastes = Taste.rows(pairs, value=self.value.ravel(), band=self.band.reshape(pairs, -1))

    def stretch_ranges(self, crowding: float) -> None:
        """In a crowd the ranged heroes shoot over the ranks ahead of them."""
        times = 1 + (_CROWD_RANGE - 1) * crowding * (self.hero & self.ranged)
        self.rows["reach_by_stance"] = self.reach_by_stance * times[:, None, None]
        self.rows["range_factor"] = self.range_factor * times[:, None]


class ActionTable:
    """Indexed by action."""

    def __init__(self, catalog: Catalog) -> None:
        actions = catalog.actions
        specs = [action.spec for action in actions]
        self.gcd: Mask = np.array([action.gcd for action in actions])
        self.windup_ms: Ints = np.array([s.windup_ms if isinstance(s, Weapon) else 0 for s in specs])
        self.flight_ms: Ints = np.array([s.flight_ms if isinstance(s, Weapon) else 0 for s in specs])
        self.warning_ms: Ints = np.array([s.warning_ms if isinstance(s, Skill) else 0 for s in specs])
        self.only_heals: Mask = np.array([all(e.kind == "heal" for e in s.effects) for s in specs])
        self.aim: Ints = np.array([AIMS.index(action.aim) for action in actions])
        self.hits: Mask = np.array([[layer in s.hits for layer in ("ground", "air")] for s in specs])
        self.range: Floats = np.array([spec.range for spec in specs], float)
        self.radius: Floats = np.array([spec.radius for spec in specs], float)
        self.max_targets: Ints = np.array([spec.max_targets for spec in specs])
        self.cooldown_ms: Ints = np.array([spec.cooldown_ms for spec in specs])
        self.rows = Action.rows_from(self, len(specs))
        # What a cue needs.
        self.shown = [(s.visual, ms, s.radius) for s, ms in zip(specs, self.flight_ms.tolist(), strict=True)]


class FactionTable:
    def __init__(self, catalog: Catalog) -> None:
        names = list(catalog.content.factions)
        self.index = {name: place for place, name in enumerate(names)}
        self.hostile: Mask = np.array([[other in catalog.foes[name] for other in names] for name in names])
        self.friendly: Mask = np.array(
            [[other in catalog.friends[name] for other in names] for name in names]
        )
        self.rows = Relation.rows(len(names) ** 2, hostile=self.hostile.flat, friendly=self.friendly.flat)
        self.town = self.index[TOWN]
        self.passes_gates: Mask = self.friendly[self.town]


def _weapon_for(catalog: Catalog, spec: Unit, layer: str) -> int:
    weapons = (catalog.weapons[name] for name in spec.weapons)
    return next((weapon.index for weapon in weapons if layer in weapon.spec.hits), NONE)


def _heal_range(catalog: Catalog, spec: Unit) -> float:
    skills = (catalog.content.skills[name] for name in spec.skills)
    return float(
        max((it.range for it in skills if it.aim == "ally" and it.effects[0].kind == "heal"), default=0)
    )


def _value(profile: Targeting, kind: str, spec: Unit) -> float:
    return next(
        (profile.values[name] for name in (kind, *spec.all_tags) if name in profile.values), spec.value
    )


def _band(profile: Targeting, names: tuple[str, ...], within_bits: int) -> float:
    for band in profile.bands:
        if within_bits >> BAND_NAMES.index(band.within) & 1 and (
            not band.kinds or set(names) & set(band.kinds)
        ):
            return band.times
    return 1.0
