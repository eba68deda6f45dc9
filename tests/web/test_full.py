"""A game with no room for another page."""

from playwright.async_api import expect

from tests.support.programs import require
from tests.web.stage import PANEL, button, staged


async def test_a_refused_page_says_why_can_link_and_comes_back_by_itself(tmp_path):
    require("chromium")
    async with staged(tmp_path, "[server]\nmax_pages = 1\n") as stage:
        first = await stage.visit(f"{stage.server}/play", PANEL)
        await expect(first.get_by_text("WAVE 1")).to_be_visible()
        await first.clock.install()

        second = await stage.visit(f"{stage.server}/play", PANEL)
        await expect(second.get_by_role("alert")).to_contain_text("Too many pages are open")
        source = await stage.visit(f"{stage.server}/overlay", PANEL)
        await expect(source.get_by_text("to defend the keep")).to_be_visible()

        await button(second, "Get a link code").click()
        await expect(second.get_by_text("WAVE 1")).to_be_visible()
        await expect(first.get_by_role("alert")).to_contain_text("Too many pages are open")

        await second.close()
        await first.clock.fast_forward(25_000)
        await expect(first.get_by_role("alert")).to_have_count(0)
        await stage.clear()
