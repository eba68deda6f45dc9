"""A streamer's content folder: what it can add, and how its mistakes are named."""

import re

import pytest

from app.content.loader import load_catalog
from app.rules.catalog import Catalog
from app.toml_files import InputError
from overlay.art import EFFECTS, SPRITES
from tests.support.arena import built_in, catalog_with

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


def many(table, count, keys=""):
    return "".join(f"[{table}.n{number}]\n{keys}\n" for number in range(count))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[monsters.goblin]\nhp = 1.000", "monsters.goblin.hp: this may mean 1 or 1000"),
        ("[projects.wall]\ncost = { stone = 2.000 }", "projects.wall.cost.stone: this may mean 2 or 2000"),
        ("[materials.wood]\ndrop = [0, 1.000]", "materials.wood.drop[2]: this may mean 1 or 1000"),
        (
            "[monsters.goblin]\nhp = 1,000",
            "line 2: monsters.goblin.hp: write a whole number from 1 to 10000000",
        ),
        ("[monsters.goblin]\nhp = true", "monsters.goblin.hp: write a whole number"),
        ('[monsters.goblin]\ntint = "red"', 'monsters.goblin.tint: write a colour such as "#44dd66"'),
        (
            "[monsters.goblin]\nrange = 3",
            "monsters.goblin.range: this key belongs under [weapons.NAME], [skills",
        ),
        ("[monsters.Imp]", "monsters.Imp: a name here holds lower-case letters"),
        (
            "[weapons.bow]\neffects = [{ amount = 5-6 }]",
            "line 2: weapons.bow.effects[1].amount: write [lowest, high",
        ),
        (
            "[waves]\nstrength_growth = 6.2",
            "waves.strength_growth: write a share from 0 to 3, where 0.062 adds",
        ),
        ("[monsters.rat]\ncost = 1e-320", "monsters.rat.cost: write a number from 0.000001 to 1000"),
        (f"[economy]\ntribute = {10**20}", "economy.tribute: write a whole number from 0 to 1000000000000"),
        ("[waves]\nmost_monsters = 99999\npoints_per_defender = 1000", "waves.most_monsters: wave 20 could"),
        (
            many("monsters", 1000, 'name = "N"\nhp = 1'),
            "monsters: there are 1054 kinds of unit in all, and 1025",
        ),
        (many("materials", 125), "materials: there are 128 entries, and 127 is the most"),
    ],
    ids=lambda text: text[:40],
)
def test_what_can_never_work_is_refused_with_what_the_key_takes(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        load(tmp_path, text)
    assert str(error.value).startswith(f"{tmp_path / 'mine.toml'}: {message}")


def test_numbers_whose_meaning_is_plain_keep_their_values(tmp_path):
    text = "[monsters.goblin]\nhp = 60.0\nspeed = 1.000\n[items.potion]\nslot = 1.000\n"
    content = load(tmp_path, f"{text}[waves]\nstrength_growth = 1").content
    goblin = content.monsters["goblin"]
    assert (goblin.hp, goblin.speed, content.items["potion"].slot) == (60, 1, 1)
    assert content.waves.strength_growth == 1


def test_the_limits_of_a_file_do_not_bind_content_that_a_release_stored():
    stored = catalog_with({"waves": {"strength_growth": 6.2}, "economy": {"tribute": 10**13}}).json
    assert Catalog.from_json(stored).json == stored


def said_of(folder):
    warnings = []
    return load_catalog(folder, warn=warnings.append).content, "\n".join(warnings)


def test_a_file_in_a_subfolder_is_refused_alone_mentioned_beside_others_and_can_be_set_aside(tmp_path):
    nested = tmp_path / "mod" / "v2" / "slime.toml"
    nested.parent.mkdir(parents=True)
    nested.write_text(SLIME, encoding="utf-8")
    message = f"{nested}: files in a subfolder are not read"
    with pytest.raises(InputError, match=re.escape(message)):
        load_catalog(tmp_path)

    load(tmp_path, "[monsters.goblin]\nhp = 5")
    content, said = said_of(tmp_path)
    assert "slime" not in content.monsters and said.startswith(message)

    (tmp_path / "mod").rename(tmp_path / "_mod")
    assert said_of(tmp_path) == (content, "")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("slime.txt", SLIME, "only .toml files are read"),
        ("mine.toml", "[waves]\nlimit_ms = 1500", "waves: a wave is lost at limit_ms, and its last monsters"),
        ("mine.toml", '[monsters.rat]\nfaction = "wild"', "monsters.rat.faction: heroes never attack"),
    ],
)
def test_what_plays_and_cannot_be_meant_is_mentioned(tmp_path, name, text, message):
    assert said_of(tmp_path)[1] == ""
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert message in said_of(tmp_path)[1]


def test_a_folder_whose_name_no_system_takes_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"^content\.folder: "):
        load_catalog(tmp_path / ("x" * 5000))
