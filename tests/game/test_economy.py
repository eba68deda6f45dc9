"""Gathering, building, the vote, and a town that lasts."""

import pytest

from app.protocol import Batch, Told, encode
from app.rewards.audit import AuditError, audit
from app.rules.outcomes import Job, Work, Worked
from app.rules.plots import Footprint, placement_problem
from app.rules.town import Lot, Town, default_tile, footprint, lots
from app.rules.viewer import Viewer
from app.rules.wave_log import Undertake
from overlay.intents import Overrule, Rally
from overlay.sim.units import Task
from tests.support.arena import built_in

RICH = {"wood": 500, "stone": 500, "iron": 500}
QUICK_VOTE = {"economy": {"vote_ms": 1000}}


def stock(arena):
    return arena.battle.referee.combat.state.stock


def task(arena, who):
    return arena.units.task[arena.slot(who)]


def begin(arena, project, tile=None):
    arena.stock_up(**RICH)
    arena.rig.session.send(Overrule(project, tile))
    arena.run(400)


def complete(arena, project, builder="ada"):
    begin(arena, project)
    arena.chat(builder, "!build")
    arena.run_until(lambda: not arena.battle.town.undertaking, 90_000)


@pytest.mark.parametrize("material", ["wood", "stone", "iron"])
def test_a_gatherer_works_a_node_banks_the_load_and_goes_back(arena, material):
    arena.join("ada")
    arena.chat("ada", f"!gather {material}")
    arena.run_until(lambda: arena.fighter("ada").load)
    assert not stock(arena)
    arena.run_until(lambda: stock(arena) == {material: 5})
    assert arena.world.gaps(arena.slot("ada"), arena.slot("keep")) <= 1.5
    arena.run_until(lambda: stock(arena) == {material: 10})
    assert not [worked for worked in arena.seen(Worked) if worked.refused]


def test_a_bare_gather_takes_the_scarcest_and_a_queued_order_follows_one_load(arena):
    arena.join("ada")
    arena.stock_up(wood=3, stone=1, iron=2)
    arena.run(300)
    arena.chat("ada", "!gather then goto gate")
    arena.run_until(lambda: arena.distance("ada", (30, 16)) < 0.1)
    assert stock(arena) == {"wood": 3, "stone": 6, "iron": 2}


def test_return_banks_the_load_and_ends_the_work(arena):
    arena.join("ada")
    arena.chat("ada", "!gather wood")
    arena.run_until(lambda: arena.fighter("ada").load)
    arena.chat("ada", "!return")
    arena.run(15_000)
    assert (stock(arena), task(arena, "ada")) == ({"wood": 5}, Task.IDLE)


def test_a_load_goes_to_the_nearest_drop_off(make_arena):
    arena = make_arena(content={"town": {"barracks": {"building": "barracks", "tile": [1, 1]}}})
    arena.join("ada")
    arena.chat("ada", "!gather wood")
    arena.run_until(lambda: stock(arena))
    assert arena.seen(Worked)[-1].site == arena.unit("barracks")


def test_workers_take_up_arms_for_a_wave_and_go_back_afterwards(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "ranger")
    arena.chat("ada", "!gather wood")
    arena.run(1200)
    assert task(arena, "ada") == Task.IDLE
    arena.chat("ada", "!attack nearest")
    arena.finish_wave()
    assert arena.strikes_by("ada")
    arena.run(100)
    assert task(arena, "ada") == Task.GATHER


def test_gathering_asked_for_in_a_wave_starts_after_it(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada", "ranger")
    arena.run(1200)
    arena.chat("ada", "!gather iron")
    arena.finish_wave()
    assert arena.told("ada") == ["!gather iron starts after this wave"]
    arena.run(100)
    assert task(arena, "ada") == Task.GATHER


def test_a_breaks_work_is_sealed_audited_and_paid_within_a_minute(arena):
    arena.join("ada")
    arena.chat("ada", "!gather wood")
    arena.run(60_100)
    (reward,) = arena.rewards
    assert reward.banked == arena.battle.town.stock["wood"] > 20
    assert arena.profile("ada").xp == reward.xp > 0


def test_the_master_checks_the_rate_and_the_sense_of_all_work(arena):
    ada = arena.join("ada")
    forest, keep, gate = (arena.unit(place) for place in ("forest", "keep", "gate"))
    greedy = [Work(ada, Job.GATHER, forest), Work(ada, Job.BANK, keep)] * 3
    senseless = [
        Work(ada, Job.GATHER, keep),
        Work(ada, Job.BUILD, gate),
        Work(keep, Job.GATHER, forest),
        Work(ada, Job.BANK, ada),
    ]
    for tick in range(240):
        arena.rig.now_ms += 50
        arena.rig.host.receive(encode(Batch(tick, works=senseless + greedy)))
    assert stock(arena) == {"wood": 5 * 12_000 // 6000}


def test_the_audit_refuses_a_project_that_the_town_could_not_afford(arena):
    arena.join("ada")
    arena.battle.referee.record(Undertake("forge", {"wood": 20, "iron": 40}, 1, 40))
    log = arena.battle.referee.seal_period(Town(), won=False).log
    arena.battle.referee.open_period(1, None)
    with pytest.raises(AuditError, match="could not afford the Forge"):
        audit(log, arena.catalog)


def test_chat_votes_on_the_next_project_one_vote_each(make_arena):
    arena = make_arena(content=QUICK_VOTE)
    for name, lines in {"a": ["tower", "tower", "tower"], "b": ["wall", "forge"], "c": ["forge"]}.items():
        arena.join(name)
        for line in lines:
            arena.chat(name, f"!vote {line}")
    arena.run(2000)
    assert not arena.battle.town.undertaking, "nothing starts until the stockpile can pay"
    arena.chat("a", "!vote")
    assert "tower (shoots monsters, 1 vote), wall (holds monsters back)" in arena.told("a")[-1]
    assert "forge (+3% power for all, 2 votes)" in arena.told("a")[-1]
    arena.stock_up(**RICH)
    arena.run(100)
    assert arena.battle.town.undertaking.project == "forge"
    assert stock(arena) == {"wood": 480, "stone": 500, "iron": 460}


def test_the_streamer_overrules_the_vote_from_chat_and_nobody_else_can(make_arena):
    arena = make_arena(twitch={"channel": "boss", "irc_url": "ws://127.0.0.1:1"})
    arena.join("ada")
    arena.chat("ada", "!vote forge")
    arena.chat("ada", "!overrule wall")
    assert arena.told("ada")[-1] == "only the streamer can overrule the vote"
    arena.serve(lambda: arena.rig.chat.hear(Viewer("9", "Boss", "boss"), "!overrule tower"))
    arena.stock_up(**RICH)
    arena.run(100)
    assert arena.battle.town.undertaking.project == "tower"


def test_more_hands_raise_a_site_faster(make_arena):
    took = []
    for hands in (1, 4):
        arena = make_arena()
        for number in range(hands):
            arena.join(f"v{number}")
        begin(arena, "tower")
        for number in range(hands):
            arena.chat(f"v{number}", "!build")
        arena.run_until(lambda arena=arena: not arena.battle.town.undertaking, 60_000)
        took.append(arena.now_ms)
        arena.run(1500)
        assert task(arena, "v0") == Task.IDLE
    assert took[1] < took[0] / 2.5


def test_a_tower_shoots_only_once_it_is_finished(make_arena):
    arena = make_arena(content={"buildings": {"tower": {"weapons": ["ballista"]}}})
    arena.join("ada", "warrior")
    begin(arena, "tower", tile=(25, 0))
    arena.spawn(at=(60, 2))
    arena.chat("ada", "!build")
    arena.run(20_000)
    assert not arena.strikes_by("built 1")
    arena.run_until(lambda: arena.strikes_by("built 1"), 40_000)
    assert arena.where("built 1").tolist() == [52, 2]


def test_a_placement_that_fails_the_footprint_check_is_refused_with_the_cause(arena):
    arena.join("ada")
    begin(arena, "tower", tile=(11, 7))
    assert arena.seen(Told)[-1].text == "Sorry, the Tower cannot go there: something stands there"
    assert not arena.battle.town.decree


@pytest.mark.parametrize(
    ("new", "problem"),
    [
        (Footprint(20, 4, 2, 2), ""),
        (Footprint(20, 15, 2, 2), "it must be on the field"),
        (Footprint(40, 4, 2, 2), "that is too far from the town"),
        (Footprint(15, 8, 1, 1), "heroes muster there"),
        (Footprint(13, 6, 1, 4), "it would wall off part of the field"),
    ],
)
def test_the_footprint_check(new, problem):
    content = built_in().content
    assert (
        placement_problem([footprint(content, lot) for lot in lots(content, Town()).values()], new) == problem
    )


def test_every_usual_spot_of_every_project_can_be_built_on_together():
    content, town = built_in().content, Town()
    for name, project in content.projects.items():
        for tile in project.tiles:
            assert default_tile(content, town, name) == tile
            town.built[str(tile)] = Lot(project.building, tile)


def test_a_barracks_trains_militia_who_go_to_its_rally_point(arena):
    arena.join("ada")
    complete(arena, "barracks")
    arena.rig.session.send(Rally((arena.unit("built 1"),), (50, 8)))
    arena.run(100_000)
    recruits = arena.battle.town_units.state.recruits
    assert len(recruits) == 2
    assert all(arena.distance(recruit, (50, 8)) < 4 for recruit in recruits)


def test_an_upgrade_helps_everyone_from_the_next_wave_and_costs_more_each_time(make_arena):
    arena = make_arena(waves=True, break_seconds=55)
    arena.join("ada")
    arena.join("bo")
    complete(arena, "forge")
    assert arena.fighter("bo").power == 1
    arena.run_until(lambda: arena.battle.spawner)
    assert arena.fighter("bo").power == pytest.approx(1.03)
    assert next(b.cost for b in arena.world.town.ballot if b.project == "forge") == {"wood": 32, "iron": 64}


def test_repair_mends_each_damaged_building_and_then_ends(arena):
    arena.join("ada")
    for place in ("gate", "keep"):
        arena.set_hp(place, arena.fighter(place).max_hp // 2)
    arena.chat("ada", "!repair")
    arena.run(20_000)
    assert all(arena.fighter(place).hp == arena.fighter(place).max_hp for place in ("gate", "keep"))
    assert arena.units.hp[arena.slot("gate")] == arena.fighter("gate").hp
    for line in ("!repair", "!build"):
        arena.chat("ada", line)
    arena.run(100)
    assert arena.told("ada") == [
        "!repair found nothing to do",
        "!build found nothing to do. !vote chooses the next project",
    ]


def test_after_a_won_wave_the_townsfolk_mend_half_and_bring_a_little(make_arena):
    arena = make_arena(waves=True)
    arena.join("ada")
    arena.run(1500)
    arena.kill("far_north_wall")
    arena.finish_wave()
    wall = arena.fighter("far_north_wall")
    assert (wall.hp / wall.max_hp, stock(arena)) == (0.5, {"wood": 2, "stone": 2, "iron": 2})


def test_the_town_persists_for_its_own_channel(make_arena, tmp_path):
    url = f"sqlite:///{tmp_path / 'store.db'}"
    first = make_arena(database_url=url)
    first.join("ada")
    complete(first, "wall")
    begin(first, "tower")
    first.chat("ada", "!build")
    first.run(15_000)
    first.close()
    town = first.battle.town
    assert 0 < town.undertaking.done < town.undertaking.needed

    again = make_arena(database_url=url)
    assert again.battle.town == town
    assert (again.where("built 1").tolist(), again.fighter("built 2").unfinished) == ([37, 3], True)
    again.close()
    assert (
        make_arena(database_url=url, twitch={"channel": "other", "irc_url": "ws://127.0.0.1:1"}).battle.town
        == Town()
    )


def test_a_building_from_content_that_has_gone_stays_stored_and_off_the_field():
    town = Town(built={"built 1": Lot("from_a_mod", (20, 2))})
    assert set(lots(built_in().content, town)) == set(built_in().content.town)


def test_a_worker_goes_round_to_a_side_that_is_not_built_on(make_arena):
    towers = {f"tower_{x}": {"building": "tower", "tile": [x, 12]} for x in (5, 7)}
    arena = make_arena(content={"town": towers})
    arena.join("ada", at=(14, 20))
    arena.chat("ada", "!gather stone")
    arena.run_until(lambda: stock(arena) == {"stone": 5})


def test_a_node_that_is_built_in_on_every_side_is_no_work(make_arena):
    towers = {f"tower_{x}": {"building": "tower", "tile": [x, y]} for x, y in ((4, 14), (6, 12), (8, 14))}
    arena = make_arena(content={"town": towers})
    arena.join("ada")
    arena.chat("ada", "!gather stone")
    arena.run(100)
    assert arena.told("ada") == ["!gather stone found nothing to do"]


def test_a_revived_worker_walks_back_before_it_works_again(arena):
    arena.join("ada")
    arena.set_hp("far_north_wall", 1)
    arena.chat("ada", "!repair")
    arena.run_until(lambda: arena.seen(Worked))
    arena.kill("ada")
    arena.run_until(lambda: arena.fighter("ada").hp)
    strokes = len(arena.seen(Worked))
    arena.run_until(lambda: len(arena.seen(Worked)) > strokes)
    assert arena.world.gaps(arena.slot("ada"), arena.slot("far_north_wall")) <= 1.5


def test_neither_a_fighting_chain_nor_the_streamer_disturbs_a_workers_shelved_order(make_arena):
    arena = make_arena(waves=True)
    for name in ("ada", "bo"):
        arena.join(name, "ranger")
        arena.chat(name, "!gather iron")
    arena.run(1200)
    arena.chat("ada", "!attack 1 then attack 2 then goto gate")
    arena.command("bo", point=(14, 2), target="forest")
    assert [order.verb for order in arena.world.plans[arena.unit("ada")]] == ["attack", "attack", "move"]
    arena.finish_wave()
    arena.run(100)
    for name in ("ada", "bo"):
        plan = arena.world.plans[arena.unit(name)]
        assert [(order.verb, order.material) for order in plan] == [("gather", arena.world.materials["iron"])]
