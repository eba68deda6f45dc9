"""What needs waves to end, or the game to stop."""

import os
import re
import signal

from playwright.async_api import expect

from tests.web.stage import DESKTOP, PANEL, button, fate, heroes, tab, token


async def test_a_reward_buys_gear_and_a_place_and_the_page_outlasts_a_crash(campaign):
    name = "<i>Ada</i>"
    await campaign.twitch.say("42", name, "!join mage", login="ada")
    page = await campaign.open_view("panel", token("42"), DESKTOP)
    await tab(page, "Hero")
    await expect(page.get_by_role("region", name="Hero")).to_contain_text(re.compile(r"Wave \d+: \d+ XP"))
    await tab(page, "Top")
    await expect(page.locator("tr[aria-current=true]")).to_contain_text(f"1{name}")

    await tab(page, "Gear")
    await page.get_by_role("button", name="Auto-equip: on").click()
    await expect(button(page, "Auto-equip: off")).to_be_visible()
    await button(page, "Buy Twig").click()
    await expect(button(page, "Buy Twig")).to_be_disabled()
    spare = page.get_by_role("button", name=re.compile("^Equip .*Twig")).first
    await spare.click()
    await campaign.game.until(
        lambda: any(p["equipped"] and "Twig" in p["name"] for p in heroes(page)[-1]["bag"])
    )
    await expect(page.get_by_role("region", name="Gear")).to_contain_text("what you wear")

    # In a panel the tab covers the field, which is where a larger page says that the game has stopped.
    await page.set_viewport_size(dict(zip(("width", "height"), PANEL, strict=True)))
    os.kill(campaign.game.service(), signal.SIGKILL)
    await expect(page.get_by_role("alert")).to_contain_text("offline")
    await expect(page.get_by_role("img", name="The battlefield")).to_be_hidden()
    await expect(page.get_by_role("alert")).to_be_hidden()
    await tab(page, "Hero")
    await page.get_by_role("button", name="Change to Rogue").click()
    await fate(page, "done", "Change to Rogue")
