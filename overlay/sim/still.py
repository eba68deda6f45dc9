"""Copy the world into a frame for a view."""

import msgspec
import numpy as np

from app.protocol import Ballot
from app.rules.catalog import KEEP, Kind
from app.rules.content import Building
from app.rules.field import TILE
from app.rules.outcomes import Condition
from app.rules.plots import Footprint
from overlay.frame import Frame, Look, Mark, Nameplate, Offer, Pose, Status, TownStatus
from overlay.sim.arrays import NONE, Ints, Slots
from overlay.sim.units import AttackState, Task
from overlay.sim.world import World

_STRIKE_SHOWN_MS, _CAST_SHOWN_MS = 200, 350
_MARKS = {
    Condition.SHIELD: Mark.SHIELDED,
    Condition.SLOW: Mark.SLOWED,
    Condition.BURN: Mark.BURNING,
    Condition.BUFF: Mark.BUFFED,
    Condition.TAUNT: Mark.TAUNTED,
}
_MARK_BITS = np.array([_MARKS[condition] for condition in Condition])


class Camera:
    def __init__(self, world: World) -> None:
        self._world = world
        self._looks = [self._look(kind) for kind in world.kinds.kinds]
        self._town: tuple[object, TownStatus] = None, TownStatus()
        self._players = world.players | world.banners
        self._plates = self._nameplates()

    def frame(self) -> Frame:
        world, units = self._world, self._world.units
        slots = np.flatnonzero(units.id)
        if self._players != world.players | world.banners:
            self._players, self._plates = world.players | world.banners, self._nameplates()
        marks = (units.condition_until_ms[slots] > world.now_ms) @ _MARK_BITS
        marks += units.siege[slots] * int(Mark.SIEGE) + units.retreating[slots] * int(Mark.RETREATING)
        marks += units.own_order[slots] * int(Mark.OWN_ORDER) + (units.task[slots] == Task.HOLD) * int(
            Mark.HOLDING
        )
        marks += (units.task[slots] >= Task.GATHER) * int(Mark.WORKER)
        pose, since_ms = self._poses(slots)
        return Frame(
            time_ms=world.now_ms,
            status=self._status(),
            looks=self._looks,
            ids=units.id[slots],
            look=units.kind[slots],
            position=units.position[slots],
            previous=units.previous[slots],
            extent=units.extent[slots],
            facing=units.facing[slots],
            health=units.hp[slots] / units.max_hp[slots],
            pose=pose,
            pose_since_ms=since_ms,
            marks=marks,
            number=units.number[slots],
            commanded_ms=units.commanded_ms[slots],
            plates=self._plates,
            dangers=[telegraph.danger for telegraph in world.telegraphs],
            max_hp=units.max_hp[slots],
            carrying=units.carrying[slots],
            built=np.where(units.unfinished[slots], min(world.town.progress, 0.99), 1.0),
            rallies=dict(world.rallies),
            town=self._town_status(),
        )

    def target_numbers(self) -> Ints:
        """For each row of a frame, the number of the monster that the unit is after, else zero."""
        units = self._world.units
        targets = units.target[units.id != 0]
        return np.where(targets == NONE, 0, units.number[targets])

    def _nameplates(self) -> dict[int, Nameplate]:
        return {
            unit: Nameplate(p.user_id, p.name, p.login, p.colour, p.level, p.weapon_tier, p.armour_tier)
            for unit, p in (self._world.players | self._world.banners).items()
        }

    def _poses(self, slots: Slots) -> tuple[Ints, Ints]:
        units, now_ms = self._world.units, self._world.now_ms
        state, released_ms = units.attack_state[slots], units.release_ms[slots]
        poses = [
            (Pose.DEAD, ~units.alive[slots], units.died_ms[slots]),
            (Pose.CAST, now_ms - units.cast_ms[slots] < _CAST_SHOWN_MS, units.cast_ms[slots]),
            (Pose.WINDUP, state == AttackState.ATTACKING, units.swing_ms[slots]),
            (
                Pose.STRIKE,
                (state == AttackState.COOLDOWN) & (now_ms - released_ms < _STRIKE_SHOWN_MS),
                released_ms,
            ),
            (Pose.WORK, units.at_site_ms[slots] != NONE, units.at_site_ms[slots]),
            (Pose.WALK, units.walking[slots], np.zeros_like(slots)),
        ]
        holds = [when for _, when, _ in poses]
        pose = np.select(holds, [int(pose) for pose, _, _ in poses], int(Pose.IDLE))
        return pose, np.select(holds, [since_ms for _, _, since_ms in poses], 0)

    def _status(self) -> Status:
        world, units, phase = self._world, self._world.units, self._world.phase
        keep = (units.kind == world.catalog.kinds[KEEP].index) & units.building
        keep_health = float(units.hp[keep].sum() / max(1, units.max_hp[keep].sum()))
        left = int((units.alive & (units.squad != 0)).sum()) + phase.undeployed
        coming = [world.catalog.kinds[kind] for kind in phase.coming]
        sprites = [self._looks[kind.index].sprite for kind in coming]
        boss = next((kind.spec.name for kind in coming if kind.role == "boss"), "")
        heroes = len(world.players)
        return Status(
            phase.name,
            phase.wave,
            phase.starts_ms,
            left,
            keep_health,
            heroes,
            sprites,
            boss,
            phase.enraged,
            *msgspec.structs.astuple(world.staging),
        )

    def _town_status(self) -> TownStatus:
        world, units, news = self._world, self._world.units, self._world.town
        buildings = np.flatnonzero(units.building)
        if self._town[0] != (seen := (news, len(buildings))):
            content = world.catalog.content
            corners = np.hstack(
                [units.position[buildings] - units.extent[buildings], 2 * units.extent[buildings]]
            )
            tiles, gates = (
                np.rint(corners / TILE).astype(int).tolist(),
                world.kinds.gate[units.kind[buildings]].tolist(),
            )
            status = TownStatus(
                stock=news.stock,
                offers=[self._offer(ballot) for ballot in news.ballot],
                next_up=news.next_up,
                overruled=news.overruled,
                project=content.projects[news.project].name if news.project else "",
                progress=news.progress,
                site=news.site,
                footprints=[
                    Footprint._make([*place, gate]) for place, gate in zip(tiles, gates, strict=True)
                ],
                materials=list(content.materials),
                classes=list(content.classes),
            )
            self._town = seen, status
        return self._town[1]

    def _offer(self, ballot: Ballot) -> Offer:
        content = self._world.catalog.content
        project = content.projects[ballot.project]
        building = content.buildings.get(project.building)
        sprite, tiles = (building.sprite or project.building, building.tiles) if building else ("", None)
        return Offer(ballot.project, project.name, ballot.cost, ballot.votes, sprite, tiles)

    def _look(self, kind: Kind) -> Look:
        spec, kinds = kind.spec, self._world.kinds
        yields = spec.yields if isinstance(spec, Building) else ""
        traits = {
            "flies": spec.flying,
            "attacks only buildings": kinds.buildings_only[kind.index],
            f"gives {yields}": yields,
            "takes in loads": kinds.drop_off[kind.index],
            f"range {kinds.reach[kind.index].max() * kinds.siege_range[kind.index]:.0f}": spec.weapons,
        }
        words = [trait for trait, holds in traits.items() if holds]
        words += [self._world.catalog.skills[skill].spec.name for skill in spec.skills]
        rallies = bool(kinds.rallies[kind.index])
        return Look(
            spec.name,
            spec.sprite or kind.id,
            kind.role,
            spec.flying,
            spec.tint,
            yields,
            rallies,
            ", ".join(words),
        )
