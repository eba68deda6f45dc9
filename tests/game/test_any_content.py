"""Any content file gives a clear refusal, or a game that plays, saves and pays at any wave."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import app.content
from app.content.loader import load_catalog
from app.key_shapes import shape_of
from app.master.saves import format as saves
from app.rules.content import Content
from app.toml_files import InputError
from tests.support.arena import built_in
from tests.support.toml_text import ANY_VALUE, SEEDED, file_of, is_clear, mistyped

FILES = [
    path.read_text(encoding="utf-8") for path in sorted(Path(app.content.__file__).parent.glob("*.toml"))
]
# The first two are refused under another entry's name, and the last takes minutes to play.
LEFT_ALONE = ("slot", "warning_ms", "most_monsters")
SEEDS = 4
SHORT_WAVES = {("waves", "limit_ms"): 4000, ("waves", "first_deploy_ms"): 500, ("waves", "deploy_ms"): 500}


def keys_in(node, path=()):
    for name, inner in node.items():
        yield from keys_in(inner, (*path, name)) if isinstance(inner, dict) and inner else ()
        yield (*path, name), inner


VALUES = dict(keys_in(json.loads(built_in().json)))


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    """Gives None for a clear refusal."""
    file = tmp_path_factory.mktemp("content") / "mine.toml"

    def loaded(text):
        file.write_text(text, encoding="utf-8")
        try:
            return load_catalog(file.parent, warn=lambda _: None)
        except InputError as error:
            assert is_clear(error, f"{file}: ", "built-in "), error
            return None

    return loaded


@settings(SEEDED, max_examples=40)
@given(st.sampled_from(FILES).flatmap(mistyped))
def test_a_built_in_file_with_any_slips(load, text):
    load(text)


@settings(SEEDED, max_examples=40)
@given(st.dictionaries(st.sampled_from(list(VALUES)), ANY_VALUE, max_size=2))
def test_any_value_for_any_key(load, values):
    if catalog := load(file_of(values)):
        assert Content.from_stored(catalog.content.whole_json()) == catalog.content


def extreme(shape, usual, dice):
    """The least or the most that the model says it takes; None where it takes no number."""
    if shape.is_number:
        least = 1e-30 if shape.least_is_excluded else shape.least
        return dice.choice([least, min(shape.most, 10**30)])
    if shape.kind == "boolean":
        return not usual
    if shape == shape_of(Content).at(["weapons", "NAME", "effects"]):
        most = {"amount": [10**6, 10**6], "factor": 1000, "duration_ms": 3_600_000}
        return [
            effect | {key: most[key] for key in most if effect[key] not in (0, [0, 0])} for effect in usual
        ]
    return None


def extreme_content(file, dice):
    """Extremes for a third of all keys. An entry that is then refused goes back to its built-in values."""
    chosen = {key: usual for key, usual in VALUES.items() if dice.random() < 1 / 3}
    chosen = {key: usual for key, usual in chosen.items() if key[-1] not in LEFT_ALONE}
    values = {key: extreme(shape_of(Content).at(key), usual, dice) for key, usual in chosen.items()}
    values = {key: value for key, value in values.items() if value is not None}
    for _ in range(20):
        file.write_text(file_of(values | SHORT_WAVES), encoding="utf-8")
        try:
            return load_catalog(file.parent, warn=lambda _: None)
        except InputError as error:
            refused = tuple(re.findall(r"toml: (\w+(?:\.\w+)?)", str(error)))
            values = {key: value for key, value in values.items() if not ".".join(key).startswith(refused)}
            if "town" in str(error):
                values = {key: value for key, value in values.items() if key[0] != "town"}
    raise AssertionError(f"these stay refused: {refused}")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_content_at_the_limits_of_its_keys_is_fought_saved_and_paid_at_any_wave(make_arena, tmp_path, seed):
    dice = Random(seed)
    content = extreme_content(tmp_path / "mine.toml", dice).content
    arena = make_arena(
        waves=True, break_seconds=0.5, seed=seed, content=json.loads(content.model_dump_json())
    )
    arena.rig.publishes = True
    for hero_class in content.classes:
        arena.join(hero_class, hero_class, xp=dice.choice([0, 10**15]))
    arena.battle.town.wave = dice.choice([1, 25, 200, 10**6])

    arena.run_until(lambda: arena.battle.spawner)
    for unit in list(arena.units.slot_of)[-20:]:
        if arena.fighter(unit).kind in content.monsters:
            arena.put(unit, arena.where("warrior") + 1)
    arena.run(3000, until=lambda: not arena.battle.spawner)
    assert saves.read(saves.save(arena.battle, 0)).town == arena.battle.town
    arena.run_until(lambda: arena.rewards, within_ms=5000)

    assert all(arena.profile(hero).gold > 0 for hero in content.classes)
