"""A streamer's own relics, perils and crises."""

import re
import tomllib
from pathlib import Path

import pytest

from app.content.loader import load_catalog
from app.toml_files import InputError, merged
from tests.support.sieges import STANDOFF

PAGE = Path(__file__).parents[2] / "docs/streaming/sieges.md"
EXAMPLE = re.search(r"(?s)```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"))[1]


def test_the_manuals_example_loads_and_plays(besiege, tmp_path):
    (tmp_path / "mine.toml").write_text(EXAMPLE, encoding="utf-8")
    assert not load_catalog(tmp_path).content.relics["greed"].offered
    town = besiege(like=merged(STANDOFF, tomllib.loads(EXAMPLE)))
    town.skip_to(1, relics=["kettle"])
    town.meet("flood")
    town.chat("v0", "!goto keep")
    assert town.see_out()
    assert (town.health("v1"), town.news.relics[0].name) == (1, "Copper Kettle")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[crises.champion]\ntarget = "ork"', "crises.champion.target"),
        ('[crises.hex]\ntarget = "orc"', "give a target if the answer is an attack"),
        ('[crises.hex]\nanswer = "dance"', "crises.hex.answer"),
        ("[sieges]\ncrisis_ms = 5000", "sieges.crisis_ms"),
        ('[relics.axe]\ntriggers = [{on = "hit", against = "bos", do = "harm", share = 1}]', "bos"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_catalog(tmp_path)


def test_a_siege_goes_on_without_a_relic_that_was_taken_out(besiege):
    town = besiege()
    town.skip_to(3, relics=["kettle", "axe"])
    town.record.current.offer = ["kettle"]
    assert town.finish_wave().won
    assert [relic.name for relic in town.news.relics] == ["Headsman's Axe"]
