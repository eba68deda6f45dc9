"""Real folders, in which a key that is left out differs from one that is written."""

import pytest

from app.content.first_ids import FIRST_IDS
from app.content.loader import load_catalog
from app.master.sieges.elites import nemesis_in
from app.rules.catalog import Catalog
from app.rules.chronicle.record import Nemesis
from app.rules.regions.line_up import in_a_siege
from app.rules.sieges.terms import SiegeTerms, content_for
from app.rules.wave_plan import wave_kinds
from app.toml_files import InputError
from tests.support.chronicle import CONTENT, next_stream

DUNES = '[regions.dunes]\nname = "Dunes"\ndoes = "sand"\nmaterial = "glass"\n'
REGION = DUNES + "first_peril = 9\ndrop = [1, 2]\n"
SPEC = '[specs.warlock]\nname = "Warlock"\nof = "mage"\ndoes = "drains"\n'
HARM = '{ kind = "damage", amount = [1, 2] }'
BLOW = f'name = "Mine", visual = "fire", range = 9, cooldown_ms = 9000, effects = [{HARM}]'
UNIT = 'name = "Mine", hp = 7'
TOM = '[monsters.tom]\nname = "Tom"\nboss = true\nhp = 900\nfirst_wave = '


@pytest.fixture
def notes():
    return []


@pytest.fixture
def load(tmp_path, notes):
    def load(text):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        # As it is when a change takes effect between waves.
        return Catalog.from_json(load_catalog(tmp_path, warn=notes.append).whole_json).content

    return load


def line_ups(content, region="", sieges=0):
    """Of 15 waves, which with no region are endless play's."""
    if region:
        firsts = in_a_siege(content, region, sieges, highest_peril=7)
        content = content_for(content, SiegeTerms(15, sieges, first_waves=tuple(firsts.items())))
    return [wave_kinds(content, wave, str(wave)) for wave in range(1, 16)]


def bosses(content, region="", sieges=0):
    return [kinds[0] for kinds in line_ups(content, region, sieges) if content.monsters[kinds[0]].boss]


def table_of(content, path):
    return getattr(content.looks if "." in path else content, path.rpartition(".")[2])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (REGION + 'only_here = ["orc"]', "mine.toml: regions.dunes.only_here: .* must come in wave 1"),
        (SPEC + "hp = 200", "specs.warlock.hp: unknown key; did you mean health"),
        ("[classes.fen_toad]\nhp = 5", "classes.fen_toad.name: this key is missing"),
        ("monsters = 3\nlooks = 3", "mine.toml: monsters: write a table"),
    ],
)
def test_a_mistake_is_named(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def test_what_does_nothing_is_warned_of(load, notes):
    load(
        f"""{DUNES}first_peril = 40
        monsters = {{ wolf = 1, orc = 20, ogre = 7 }}
        only_here = ["fen_leech"]
        {SPEC}level = 99
        swaps = {{ smite = "fireball", cleave = "mend", frostbolt = "meteor" }}
        [pieces.ogre_belt]
        boss = "orc"
        [quests.flyers]
        tag = "mage"
        """
    )
    assert [line.partition("mine.toml: ")[2] for line in notes[0].splitlines()] == [
        "specs.warlock.level: the highest level is 60, so this spec never opens",
        'specs.warlock.swaps.smite: mage has no such skill to replace. Did you mean fireball = "smite"?',
        "specs.warlock.swaps.cleave: mage has no such skill to replace. "
        "It has fireball, frostbolt, frost_nova, meteor",
        "specs.warlock.swaps.frostbolt: the spec has meteor already, so it is left with a skill fewer",
        "regions.dunes.first_peril: the highest peril is 30, so this region never opens",
        "regions.dunes: only its elites give glass. Add drop = [1, 2], say",
        "regions.dunes.monsters.orc: a siege has 15 waves, so wave 20 never comes",
        "regions.dunes.monsters.ogre: wave 7 has no boss, since waves.boss_every is 5",
        "regions.dunes.only_here: fen_leech has no first_wave that comes. "
        "Give it a wave in this region's monsters",
        "pieces.ogre_belt.boss: orc is no boss, so this never drops",
        "quests.flyers.tag: no monster has this id or tag, so the quest is never drawn",
    ]


def test_a_folder_that_knows_no_regions_or_specs_is_not_warned_of_them(load, notes):
    content = load(
        """monsters = { rat.first_wave = 9999, goblin.first_wave = 9999, wolf.first_wave = 1 }
        classes.mage.skills = ["smite"]
        levels.highest = 5
        waves.boss_every = 3
        """
    )
    assert (notes, line_ups(content, "meadow")[0]) == ([], ("wolf",))
    assert bosses(content) == ["ogre", "ogre", "ogre", "lich", "dragon"]


def test_a_region_borrows_the_meadows_monsters_and_takes_none_away(load):
    listed = ", ".join(f"{name} = 1" for name in FIRST_IDS["monsters"])
    content = load(f"{REGION}monsters = {{ {listed} }}")
    assert all(line_ups(content, region) == line_ups(CONTENT, region) for region in ("", "meadow", "fen"))


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("skills", BLOW + ", radius = 4, max_targets = 9, warning_ms = 3000"),
        ("weapons", BLOW),
        ("monsters", UNIT),
        ("buildings", UNIT + ", tiles = [1, 1]"),
        ("relics", 'name = "Mine", does = "nothing"'),
        (
            "crises",
            'name = "Mine", warning = "!", answer = "skill 1", when_missed = "-", when_answered = "+"',
        ),
        ("looks.hats", 'name = "Mine"'),
        ("looks.titles", 'name = "Mine"'),
    ],
)
def test_an_own_entry_keeps_its_meaning_when_a_release_takes_its_id(load, notes, table, keys):
    taken = table_of(CONTENT, table).keys() - FIRST_IDS[table]
    content = load(f"[{table}]\n" + "".join(f"{name} = {{ {keys} }}\n" for name in (*taken, "untaken")))
    entries = table_of(content, table)
    assert taken and all(entries[name] == entries["untaken"] for name in taken)
    assert all(entries[f"new_{name}"].name == table_of(CONTENT, table)[name].name for name in taken)
    assert "this is your own, so the built-in" in notes[0]


def test_the_built_in_one_plays_on_under_another_id(load):
    content = load(
        f"""skills.ring_of_fire = {{ {BLOW} }}
        targeting.sniper = {{ wounded = 1 }}
        classes.fen_wisp = {{ {UNIT}, skills = ["ring_of_fire"], targeting = "sniper" }}
        classes.priest_monk = {{ {UNIT} }}
        """
    )
    assert content.classes["fen_wisp"].skills == ("ring_of_fire",)
    assert "new_ring_of_fire" in content.heroes["mage_pyromancer"].skills
    assert content.targeting[content.heroes["ranger_sniper"].targeting] == CONTENT.targeting["sniper"]
    assert (content.targeting["sniper"].wounded, content.targeting["sniper"].values) == (1, {})
    assert "new_fen_wisp" in line_ups(content, "fen")[2]
    assert content.monsters[content.crises["witch_light"].target].sprite == "fen_wisp"
    assert content.specs[content.looks.titles["monk"].of].name == "Monk"


def test_a_few_keys_change_the_built_in_one(load, notes):
    content = load("monsters.fen_toad.hp = 7\ntargeting.sniper.wounded = 9\nlooks.titles.oracle.price = 5")
    assert (notes, content.monsters["fen_toad"].hp, content.targeting["sniper"].wounded) == ([], 7, 9)
    assert content.looks.titles["oracle"].needs.mastery and content.monsters.keys() == CONTENT.monsters.keys()


def test_with_the_three_bosses_made_plain_none_comes_from_another_region(load, notes):
    content = load("[monsters]\nogre.boss = false\nlich.boss = false\ndragon.boss = false")
    assert (bosses(content), bosses(content, "meadow"), notes) == ([], [], [])
    assert bosses(content, "fen") == bosses(CONTENT, "fen")


@pytest.mark.parametrize(("wave", "place", "native"), [(5, 0, "fen_toad_king"), (20, 2, "fen_hydra")])
def test_an_own_boss_takes_turns_with_a_regions_whichever_sieges_fall_to_it(load, wave, place, native):
    content = load(f"{TOM}{wave}")
    for first in range(4):
        met = [bosses(content, "fen", sieges)[place] for sieges in range(first, 16, 4)]
        assert met == [native, "tom"] * 2


def test_an_own_boss_takes_the_wave_in_the_meadow_and_in_endless_play(load):
    content = load(f"{TOM}5")
    assert {bosses(content)[0], *(bosses(content, "meadow", sieges)[0] for sieges in range(8))} == {"tom"}


@pytest.mark.parametrize(("wave", "in_endless_play"), [(999, {"ogre"}), (10_000_000, set())])
def test_a_very_high_first_wave_keeps_a_monster_out_of_every_region(load, wave, in_endless_play):
    away = {"spider", "fen_leech", "ogre", "fen_toad_king"}
    content = load("".join(f"monsters.{name}.first_wave = {wave}\n" for name in away))
    met = {kind for region in content.regions for kinds in line_ups(content, region) for kind in kinds}
    assert not met & away
    # There a boss wave for which no boss is due takes one of a later wave.
    assert away.intersection(sum(line_ups(content), ())) == in_endless_play


def test_a_region_with_one_boss_repeats_it(load):
    assert bosses(load(REGION + "monsters = { wolf = 1, ash_worm = 10 }"), "dunes") == ["ash_worm"] * 3


@pytest.mark.parametrize(("tag", "is_drawn"), [("rat", True), ("fen_leech", False)])
def test_a_quest_for_one_monster_is_drawn_if_the_town_can_meet_it(besiege, tag, is_drawn):
    quests = {name: {"tag": tag} for name in CONTENT.quests}
    town = besiege(1, content={"quests": quests})
    next_stream(town)
    town.battle.chronicler.before_a_wave(in_sieges=True)
    assert bool(town.battle.town.chronicle.quests) == is_drawn


@pytest.mark.parametrize(
    "change",
    [
        {"chronicle": {"nemesis_names": []}},
        {"waves": {"boss_every": 3}},
        {"sieges": {"waves": [1] * 4}},
        {"monsters": {"ogre": {"boss": False}}},
        {"monsters": {"ogre": {"first_wave": 9999}}},
    ],
)
def test_a_nemesis_that_the_content_has_no_place_for_is_not_announced_and_does_not_come(besiege, change):
    town = besiege(1, content=change)
    town.battle.town.chronicle.nemesis = Nemesis("ogre", "Bolg", 5, "", 0)
    town.start_wave()
    town.run(500)
    assert not [line for line in town.headlines() if "Bolg" in line]
    assert nemesis_in(town.catalog.content, town.battle.town, 5) is None


def test_a_nemesis_that_cannot_come_makes_way_for_a_new_one(besiege):
    town = besiege(1, content={"waves": {"boss_every": 3}})
    town.battle.town.chronicle.nemesis = Nemesis("ogre", "Bolg", 5, "", 0)
    town.skip_to(6, lives=1)
    town.lose_wave()
    assert town.battle.town.chronicle.nemesis.wave == 6
