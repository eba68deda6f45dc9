"""Copy the world into a frame for a view."""

import numpy as np

from app.rules.catalog import KEEP
from app.rules.outcomes import Condition
from overlay.frame import Frame, Look, Mark, Nameplate, Pose, Status, TownStatus
from overlay.sim.arrays import Ints, Slots
from overlay.sim.units import AttackState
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
        self._looks = [
            Look(kind.spec.name, kind.spec.sprite or kind.id, kind.role, kind.spec.flying, kind.spec.tint)
            for kind in world.kinds.kinds
        ]
        self._players = dict(world.players)
        self._plates = self._nameplates()

    def frame(self) -> Frame:
        world, units = self._world, self._world.units
        slots = np.flatnonzero(units.id)
        if self._players != world.players:
            self._players, self._plates = dict(world.players), self._nameplates()
        marks = (units.condition_until_ms[slots] > world.now_ms) @ _MARK_BITS
        marks += units.siege[slots] * int(Mark.SIEGE) + units.retreating[slots] * int(Mark.RETREATING)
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
            carrying=np.full(len(slots), -1),
            built=np.ones(len(slots)),
            rallies={},
            town=TownStatus(),
        )

    def _nameplates(self) -> dict[int, Nameplate]:
        return {
            unit: Nameplate(p.user_id, p.name, p.login, p.colour, p.level)
            for unit, p in self._world.players.items()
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
        return Status(phase.name, phase.wave, phase.starts_ms, left, keep_health, len(world.players))
