"""The kernel that picks whose tactics to look at, against the rule that the master judges by."""

from random import Random

from app.rules.commands import When
from app.rules.tactics import Situation, holds
from overlay.sim import tactics
from overlay.sim.kernels.tactics import EVERY_TICKS, TRIGGERS, due
from tests.kernels import plain


def test_a_hero_is_listed_on_its_turn_with_the_tactics_that_hold(world, seed):
    dice, units, kinds, living = Random(seed), world.units, world.kinds, plain.living(world)
    gates = [100 * u.hp / u.max_hp for _, u in living if u.building and kinds.gate[u.kind]]
    town = min(gates, default=100), 100, any(kinds.boss[unit.kind] for _, unit in living)
    expected = []
    for slot, unit in plain.walkers(living):
        chosen = [
            When(trigger=name, below=None if name == "boss" else dice.randint(1, 99), do={"type": "hold"})
            for name in dice.sample(TRIGGERS, dice.randrange(4))
        ]
        tactics.remember(world, slot, chosen)
        units.tactic_holds[slot, 0] = held = dice.random() < 0.2
        situation = Situation(100 * unit.hp / unit.max_hp, *town)
        bits = sum(holds(one.trigger, one.below, situation) << place for place, one in enumerate(chosen))
        expected += [(slot, bits)] * bool((bits or held) and unit.id % EVERY_TICKS == seed % EVERY_TICKS)
    count = due(units.rows, kinds.rows, seed, units.listed, units.beside)
    assert list(zip(units.listed[:count], units.beside[:count], strict=True)) == expected
