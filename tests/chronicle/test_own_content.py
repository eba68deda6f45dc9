"""A streamer's own region, spec and chronicle, with no code."""

import re
import tomllib
from pathlib import Path

import pytest

from app.content.loader import load_catalog
from app.runtime.sprites import warn_of_missing_art
from app.toml_files import InputError
from overlay.art.sheets import read_sheet
from tests.support.arena import built_in
from tests.support.chronicle import CONTENT, at_level, firsts, held

PAGES = Path(__file__).parents[2] / "docs/streaming"


@pytest.fixture
def example(tmp_path):
    def load(page):
        text = re.search(r"(?s)```toml\n(.*?)```", (PAGES / page).read_text(encoding="utf-8"))[1]
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        warn_of_missing_art(load_catalog(tmp_path, warn=pytest.fail), pytest.fail)
        return tomllib.loads(text)

    return load


def test_everything_built_in_has_its_picture():
    warn_of_missing_art(built_in(), pytest.fail)
    assert set(CONTENT.pieces) == set(read_sheet("pieces"))


def test_the_manuals_region_loads_and_plays(besiege, example):
    town = besiege(5, content=example("regions.md"))
    for wave in (1, 5):
        town.skip_to(wave, region="dunes")
        town.finish_wave()
    assert "scarab" in firsts(town, "monster") and firsts(town, "boss") == ["mummy"]
    assert (town.profile("v0").holdings["glass"] > 0, held(town)) == (True, [])
    town.skip_to(5, region="meadow")
    town.start_wave()
    assert not {"scarab", "mummy"} & set(town.battle.referee.terms.kinds)


def test_the_manuals_spec_loads_and_plays(besiege, example):
    town = besiege(0, like={}, content=example("specs.md"))
    town.join("ada", xp=at_level(15))
    town.chat("ada", "!spec warlock")
    town.finish_wave()
    assert "life_drain" in [skill for _, skill in town.casts_by("ada")] and held(town) == []


def test_the_manuals_chronicle_loads(example):
    assert "rats" in example("chronicle.md")["quests"]


def test_a_spec_or_a_region_that_was_taken_out_stays_stored_and_the_game_goes_on(besiege):
    town = besiege(1)
    progress = town.profile("v0").progress
    progress.specs, progress.pieces = {"warrior": "samurai"}, ["katana"]
    town.give("v0", progress=progress)
    town.skip_to(2, region="dunes", elite="sandy")
    assert town.finish_wave().won and town.fighter("v0").kind == "warrior"
    assert (town.profile("v0").progress.specs, town.profile("v0").progress.pieces) == (
        progress.specs,
        ["katana"],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[regions.fen.monsters]\nfen_tod = 1", 'regions.fen.monsters: there is no "fen_tod".*fen_toad'),
        ('[regions.sea]\nname = "Sea"\ndoes = "wet"\nmaterial = "salt"', "must come in wave 1"),
        ('[regions.fen.scenery]\nsky = "blue"', "regions.fen.scenery.sky.*a colour such as"),
        ('[specs.monk]\nof = "preist"', "specs.monk.of.*priest"),
        ('[specs.monk.swaps]\nsmite = "doom"', "cannot have a skill with warning_ms"),
        ("[specs.wizard]\nspeed = 9", "specs.wizard.speed: a default spec"),
        ('[monsters.ogre]\nmoves = [{on = "timer"}]', "give acts, or a monster"),
        ('[pieces.ogre_belt]\nboss = "ogr"', "pieces.ogre_belt.boss"),
        ('[headlines]\nboss = ["{name.__class__} won"]', "a headline holds"),
        ('[forge]\nsteps = [{gold = 1, material = "mithril", count = 1}]', 'no "mithril"'),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_catalog(tmp_path)
