"""Save and resume."""

import time
from random import Random

import pytest

from app.master.saves import checkpoints
from app.master.saves import format as save_format
from app.protocol import WaveEnded
from app.rules.field import CELLS
from overlay.sim.step import state_hash

LINES = [
    *("!skill 1", "!skill 2", "!use 1", "!use 2", "!attack", "!attack 3", "!attack most-dmg", "!stance"),
    *("!gather wood", "!build", "!repair", "!hold", "!vote tower", "!leave", "!join"),
    *("!when hp<60 use 1", "!when boss goto back"),
]
HEROES = 8


def chatter(arena, dice, ticks):
    for _ in range(ticks):
        if dice.random() < 0.15:
            chain = f"!march {dice.choice(CELLS)} then patrol {dice.choice(CELLS)}"
            arena.chat(f"v{dice.randrange(1, HEROES)}", dice.choice([*LINES, chain]))
        arena.run(50)


def fingerprint(arena):
    combat = arena.battle.referee.combat
    return state_hash(arena.world), combat.digest(), combat.dice.getstate(), combat.tallies, arena.battle.town


def quit_and_save(arena, path, now=None):
    arena.rig.part()
    checkpoints.write_save(path, arena.battle, now or time.time())
    # As a kill would: the store is left as it is at this moment.
    arena.battle.wind_down = lambda: None
    arena.close()


@pytest.fixture
def stream(make_arena, tmp_path):
    def start(name="a", **options):
        url = f"sqlite:///{tmp_path / name}.db"
        options = {"break_seconds": 7, "content": {"economy": {"vote_ms": 2000}}, **options}
        return make_arena(waves=True, database_url=url, save=tmp_path / "battle.save", **options)

    return start


def crowd(arena, wave=1):
    for number in range(HEROES):
        arena.chat(f"v{number}", "!join")
    arena.battle.town.wave = wave
    arena.stock_up(wood=99, stone=99)
    return arena


@pytest.mark.parametrize("seed", range(8))
def test_save_load_and_n_ticks_gives_the_hash_of_n_ticks(stream, tmp_path, seed):
    before, after, wave = Random(seed).randrange(1, 700), 350, (1, 5, 9, 15)[seed % 4]
    straight, dice = crowd(stream("straight", seed=seed), wave), Random(seed)
    chatter(straight, dice, before + after)

    stopped, dice = crowd(stream(seed=seed), wave), Random(seed)
    chatter(stopped, dice, before)
    quit_and_save(stopped, tmp_path / "battle.save")
    resumed = stream(seed=999)
    resumed.rig.now_ms = 50
    chatter(resumed, dice, after)

    assert resumed.world.tick == straight.world.tick
    assert fingerprint(resumed) == fingerprint(straight)


def mid_wave(stream, tmp_path, now=None):
    arena = crowd(stream())
    arena.run(13_000)
    assert arena.battle.spawner
    quit_and_save(arena, tmp_path / "battle.save", now)
    return arena


def test_a_resumed_wave_is_audited_and_paid_and_the_save_is_used_once(stream, tmp_path):
    mid_wave(stream, tmp_path)
    resumed = stream()
    assert not (tmp_path / "battle.save").exists()
    assert resumed.finish_wave() == WaveEnded(1, True)
    assert len(resumed.rewards) == HEROES


def test_a_save_whose_wave_is_sealed_is_dropped(stream, tmp_path):
    mid_wave(stream, tmp_path)
    kept = (tmp_path / "battle.save").read_bytes()
    resumed = stream()
    resumed.finish_wave()
    resumed.close()
    (tmp_path / "battle.save").write_bytes(kept)
    again = stream()
    assert (again.battle.spawner, again.battle.roster.heroes, again.battle.town.wave) == (None, {}, 2)


def test_after_a_content_change_the_heroes_start_their_wave_again(stream, tmp_path):
    mid_wave(stream, tmp_path)
    resumed = stream(content={"monsters": {"rat": {"hp": 20}}})
    assert (resumed.battle.spawner, len(resumed.world.players)) == (None, HEROES)
    assert resumed.finish_wave() == WaveEnded(1, True)


def test_yesterdays_wave_is_finished_and_then_its_silent_heroes_go_home(stream, tmp_path):
    mid_wave(stream, tmp_path, now=time.time() - 86_400)
    resumed = stream()
    resumed.chat("v3", "!join")
    resumed.finish_wave()
    assert (len(resumed.rewards), set(resumed.battle.roster.heroes)) == (HEROES, {"v3"})


def test_a_save_with_no_word_from_the_overlay_still_resumes(stream, tmp_path):
    arena = crowd(stream())
    arena.run(13_000)
    checkpoints.write_save(tmp_path / "battle.save", arena.battle, time.time())
    arena.close()
    resumed = stream()
    assert resumed.battle.spawner
    assert resumed.finish_wave().won


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-40], "it is damaged"),
        (lambda data: b"", "it is not a saved battle"),
        (lambda data: data.replace(b"battle 1\n", b"battle 2\n", 1), "it comes from a newer Chatkeep"),
    ],
)
def test_a_save_that_cannot_be_read_is_left_alone_and_named(stream, tmp_path, caplog, spoil, cause):
    mid_wave(stream, tmp_path)
    path = tmp_path / "battle.save"
    assert path.read_bytes().startswith(b"chatkeep battle %d\n" % save_format.FORMAT_VERSION)
    path.write_bytes(spoilt := spoil(path.read_bytes()))
    assert not stream().battle.roster.heroes
    assert cause in caplog.text
    assert path.read_bytes() == spoilt


def test_yesterdays_silent_heroes_still_go_home_after_a_start_that_got_nowhere(stream, tmp_path):
    mid_wave(stream, tmp_path, now=time.time() - 86_400)
    quit_and_save(stream(), tmp_path / "battle.save")
    resumed = stream()
    resumed.finish_wave()
    assert not resumed.battle.roster.heroes


@pytest.mark.parametrize("content", [{}, {"monsters": {"rat": {"hp": 20}}}])
def test_the_last_reward_is_still_shown_after_a_restart(stream, tmp_path, content):
    arena = crowd(stream(break_seconds=1))
    for _ in range(2):
        arena.finish_wave()
    last = {user_id: hero.last_reward for user_id, hero in arena.battle.roster.heroes.items()}
    assert {wave for wave, _ in last.values()} == {2}
    quit_and_save(arena, tmp_path / "battle.save")
    heroes = stream(content={"economy": {"vote_ms": 2000}, **content}).battle.roster.heroes
    assert {user_id: hero.last_reward for user_id, hero in heroes.items()} == last
