from app.rules.outcomes import Accepted
from tests.tools.benchmarks.fight import Fight


async def test_the_benchmarks_fight_is_a_fight_at_its_stated_size():
    async with Fight.open(heroes=100, monsters=30) as fight:
        events, catalog = [], fight.rig.catalog
        fight.rig.session.on_event = events.append
        ticks = [tick async for second in fight.each_second() for tick in second]

        assert fight.rig.world.phase.name == "wave"
        assert len(fight.rig.world.players) == 100

    assert sum(tick.heroes for tick in ticks) / len(ticks) >= 60
    assert 28 <= sum(tick.monsters for tick in ticks) / len(ticks) <= 33
    assert ticks[-1].buildings < ticks[0].buildings
    used = {catalog.actions[event.action].id for event in events if isinstance(event, Accepted)}
    assert used >= {"sword", "bow", "meteor", "mend", "challenge", "potion", "club", "bone_bow"}
