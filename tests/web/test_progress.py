"""Chromium chooses a spec, forges, donates and reads the chronicle in the running game."""

import pytest
from playwright.async_api import expect

from tests.support.programs import require
from tests.support.quick_content import write_quick_content
from tests.web.stage import BADLY_FITTED, PANEL, button, fate, staged, tab

_SETTINGS = '[content]\nfolder = "content"\n[waves]\nbreak_seconds = 2\n'
_AT_ONCE = """
[specs.sniper]
level = 1
[rewards]
gold = 2000
[materials.iron]
drop = [9, 9]
"""


@pytest.fixture
async def rich(tmp_path):
    require("chromium")
    (write_quick_content(tmp_path / "content") / "rich.toml").write_text(_AT_ONCE, encoding="utf-8")
    async with staged(tmp_path, _SETTINGS) as stage:
        yield stage
        await stage.clear()


async def test_a_spec_the_forge_and_a_donation_each_take_one_press_and_the_chronicle_follows(rich):
    page, user_id = await rich.player("Ranger", size=PANEL)
    await tab(page, "Hero")
    await expect(button(page, "Play as Falconer")).to_be_disabled()
    for name, label in (("Hero", "Play as Sniper"), ("Gear", "Forge weapon"), ("Town", "Donate 100 gold")):
        await tab(page, name)
        await button(page, label).click()
        await fate(page, "done", label)
        assert not await page.evaluate(BADLY_FITTED)
    await expect(page.locator("section", has_text="Donors").last).to_contain_text("100")
    assert (await rich.roster())[user_id]["class"] == "ranger"

    await tab(page, "Top")
    await button(page, "Chronicle").click()
    await expect(page.locator("section", has_text="Quests").get_by_role("meter")).to_have_count(3)
    await expect(page.locator(".sheet")).to_contain_text("Most damage in a wave")
    await button(page, "Bestiary").click()
    await expect(page.locator(".sheet")).to_contain_text("Goblin")
    await expect(page.locator(".sheet")).not_to_contain_text("Hydra")
