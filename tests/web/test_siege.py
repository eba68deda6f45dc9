"""Chromium picks a relic and answers a crisis in the running game."""

import pytest
from playwright.async_api import expect

from tests.support.programs import require
from tests.support.quick_content import write_quick_content
from tests.web.stage import BADLY_FITTED, PANEL, button, staged, tab

_SETTINGS = '[content]\nfolder = "content"\n[waves]\nbreak_seconds = 4\n'
# The second wave lasts, since nothing but an order sends a hero against the champion.
_EARLY_CRISIS = "[sieges]\ncrisis_waves = [2]\ncrisis_after_ms = 0\n[crises.champion]\nhealth = 50\n"


@pytest.fixture
async def siege(tmp_path):
    require("chromium")
    (write_quick_content(tmp_path / "content") / "siege.toml").write_text(_EARLY_CRISIS, encoding="utf-8")
    async with staged(tmp_path, _SETTINGS) as stage:
        yield stage
        await stage.clear()


async def test_a_relic_and_a_crisis_each_take_one_press(siege):
    page, _ = await siege.player("Ranger", size=PANEL)
    offer = page.get_by_role("group", name="Pick a relic").get_by_role("button")
    await expect(offer).to_have_count(3)
    assert not await page.evaluate(BADLY_FITTED)
    wanted = await offer.nth(1).inner_text()
    await offer.nth(1).click()
    await expect(offer).to_have_count(0)

    answer = button(page, "Champion! Attack most-hp")
    await expect(answer).to_be_visible()
    assert not await page.evaluate(BADLY_FITTED)
    await answer.click()
    await expect(page.locator("body")).to_contain_text("rallies the heroes")

    await tab(page, "Town")
    await expect(page.locator("section", has_text="Relics").last).to_contain_text(wanted)
