"""What a unit does about the end of a target that it was ordered to attack."""

from overlay.frame import Bubble, Emote
from overlay.sim import orders
from overlay.sim.events import TargetKilled, TargetLost
from overlay.sim.world import World


def react(world: World, event: TargetKilled | TargetLost) -> None:
    """It goes on to its next order. A hero shows its viewer what came of theirs."""
    plan = world.plans.get(event.unit)
    if world.cues is not None and plan and plan[0].sender in ("chat", "web"):
        killed = isinstance(event, TargetKilled)
        world.cues.append(
            Emote(world.now_ms, event.unit, "clap")
            if killed
            else Bubble(world.now_ms, event.unit, "it got away", "bad")
        )
    orders.finish(world, world.units.slot_of[event.unit])
