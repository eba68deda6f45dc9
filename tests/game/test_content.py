"""A streamer's content folder: what it can add, and how its mistakes are named."""

import pytest

from app.content.loader import load_catalog
from app.toml_files import InputError
from overlay.art import EFFECTS, SPRITES
from tests.support.arena import built_in

SLIME = """
[skills.ooze]
name = "Ooze"
visual = "poison"
range = 9
cooldown_ms = 4000
effects = [{ kind = "slow", factor = 0.5, duration_ms = 2000 }, { kind = "damage", amount = [4, 6] }]

[monsters.slime]
name = "Slime"
sprite = "spider"
tint = "#44dd66"
hp = 60
weapons = ["teeth"]
skills = ["ooze"]
"""


def load(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    return load_catalog(tmp_path)


def test_a_new_monster_with_a_new_skill_needs_no_code(make_arena, tmp_path):
    arena = make_arena(waves=True, content=load(tmp_path, SLIME).content.model_dump())
    arena.join("ada", "warrior")
    assert arena.finish_wave().won
    assert any(arena.catalog.actions[cast.action].id == "ooze" for cast in arena.casts)
    assert arena.rewards


def test_an_override_changes_one_key_and_keeps_the_rest(tmp_path):
    goblin = load(tmp_path, "[monsters.goblin]\nhp = 5").content.monsters["goblin"]
    assert goblin == built_in().content.monsters["goblin"].model_copy(update={"hp": 5})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[monsters.goblin]\nhpp = 5", "monsters.goblin.hpp: unknown key; did you mean hp?"),
        ("[monsters.goblin]\nhp = -5", "monsters.goblin.hp: write a whole number from 1 to 10000000"),
        ('[monsters.imp]\nname = "Imp"', "monsters.imp.hp: this key is missing"),
        (
            '[monsters.goblin]\nweapons = ["clubb"]',
            'monsters.goblin.weapons: there is no "clubb"; did you mean club?',
        ),
        ("[monster.imp]\nhp = 5", "monster: unknown key; did you mean monsters?"),
        (
            '[skills.mend]\neffects = [{ kind = "slow", factor = 0.5 }]',
            "skills.mend.effects[1]: a slow effect needs",
        ),
        ('[skills.mend]\naim = "enemy"', 'skills.mend: a heal effect does not go with aim = "enemy"'),
        ("[weapons.bow]\nwindup_ms = 1100", "weapons.bow: windup_ms and flight_ms together cannot pass"),
        ('[town.shed]\nbuilding = "wall"\ntile = [12, 5]', "town.shed.tile: the building would overlap gate"),
        ("[items.bomb]\nslot = 1", "items.bomb.slot: belt slot 1 already holds potion"),
        ('[classes.goblin]\nname = "G"\nhp = 5', "this name is taken"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        load(tmp_path, text)
    assert message in str(error.value)
    assert str(error.value).startswith(f"{tmp_path / 'mine.toml'}: ")


def test_a_missing_folder_and_notepads_hidden_extension_are_named(tmp_path):
    with pytest.raises(InputError, match="there is no folder"):
        load_catalog(tmp_path / "gone")
    (tmp_path / "mine.toml.txt").touch()
    with pytest.raises(InputError, match=r"take \.txt off"):
        load_catalog(tmp_path)


def test_the_built_in_content_has_art_and_leaves_nothing_unused():
    catalog = built_in()
    specs = [kind.spec for kind in catalog.kinds.values()]
    assert {kind.spec.sprite or kind.id for kind in catalog.kinds.values()} <= SPRITES
    assert {action.spec.visual for action in catalog.actions} <= EFFECTS
    assert {name for spec in specs for name in spec.weapons} == set(catalog.weapons)
    assert {name for spec in specs for name in spec.skills} == set(catalog.skills)
    assert {spec.targeting for spec in specs} == set(catalog.content.targeting)
