"""Basic attacks. `kernels/attacks.py` has the rules."""

from overlay.sim import outbox
from overlay.sim.kernels import attacks
from overlay.sim.units import AttackState
from overlay.sim.world import World


def attack(world: World) -> None:
    outbox.run(world, attacks.attack)


def interrupt(world: World, slot: int) -> None:
    """A blow that has not left the hand is called off, and costs no cooldown."""
    if world.units.attack_state.item(slot) == AttackState.ATTACKING:
        world.units.attack_state[slot] = AttackState.IDLE
