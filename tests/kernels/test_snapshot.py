"""A frame, against the same columns worked out with numpy."""

import numpy as np

from app.rules.effects import Condition
from overlay.frame import Mark, Pose
from overlay.sim.snapshot import Snapshotter
from overlay.sim.units import AttackState, Task


def test_a_frame_shows_each_unit_as_it_is(world, seed):
    units, now_ms, dice = world.units, world.now_ms, np.random.default_rng(seed)
    units.remove(40)
    rows, on = len(units.rows), units.id != 0
    units.alive[:], units.walking[:], units.own_order[:] = dice.random((3, rows)) < [[0.9], [0.5], [0.3]]
    units.alive[~on], units.squad[:], units.number[:] = False, dice.integers(2, size=rows), np.arange(rows)
    units.cast_ms[:], units.at_site_ms[:] = (
        now_ms - dice.integers(2000, size=rows),
        dice.choice([-1, -1, 7], rows),
    )
    poses = {
        Pose.DEAD: (~units.alive, units.died_ms),
        Pose.CAST: (now_ms - units.cast_ms < 350, units.cast_ms),
        Pose.WINDUP: (units.attack_state == AttackState.ATTACKING, units.swing_ms),
        Pose.STRIKE: (
            (units.attack_state == AttackState.COOLDOWN) & (now_ms - units.release_ms < 200),
            units.release_ms,
        ),
        Pose.WORK: (units.at_site_ms >= 0, units.at_site_ms),
        Pose.WALK: (units.walking, 0),
    }
    holds, began = zip(*poses.values(), strict=True)
    marks = {
        Mark.SLOWED: units.condition_until_ms[:, Condition.SLOW] > now_ms,
        Mark.SIEGE: units.siege,
        Mark.OWN_ORDER: units.own_order,
        Mark.HOLDING: units.task == Task.HOLD,
        Mark.WORKER: units.task == Task.GATHER,
    }
    expected = {
        "ids": units.id,
        "look": units.kind,
        "health": units.hp / units.max_hp,
        "pose": np.select(holds, [pose.value for pose in poses]),
        "pose_since_ms": np.select(holds, began),
        "marks": sum(mark.value * held for mark, held in marks.items()),
    }
    for name in ("position", "previous", "extent", "facing", "number", "commanded_ms", "max_hp", "carrying"):
        expected[name] = getattr(units, name)

    snapshotter = Snapshotter(world)
    frame = snapshotter.frame()
    assert [
        name for name, column in expected.items() if not np.array_equal(getattr(frame, name), column[on])
    ] == []
    assert snapshotter.target_numbers().tolist() == np.maximum(units.target[on], 0).tolist()
    assert frame.status.monsters_left == (units.alive & ~units.building & (units.squad != 0)).sum()
