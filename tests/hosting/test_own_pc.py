"""A hosted streamer sets up OBS and a webhook in Chromium, and the host learns no secret."""

import os
import sys
from pathlib import Path

from playwright.async_api import expect

from tests.dashboard.test_page import UNLABELLED_OR_TOO_WIDE, context, go_to, says, type_into
from tests.effects.test_automation import tool
from tests.support.obs import LoopbackObs
from tests.support.pc import ROOT
from tests.support.running import running

__all__ = ["context", "tool"]


async def test_obs_and_a_webhook_are_set_up_with_no_file_and_kept_for_the_next_stream(
    service, context, tool, tmp_path
):
    server, key, sent_to_host = await service.server(), service.key("alpha"), []
    address = f"http://127.0.0.1:{server.port}"
    context.on("request", lambda it: it.url.startswith(address) and sent_to_host.append(it.post_data or ""))

    async def scene():
        _, overview = await service.call(server, "GET", "/api/v1/control/overview", key)
        return isinstance(overview, dict) and (overview["scene"], overview["layout"])

    def launch(*flags):
        own = {"PYTHONPATH": str(ROOT), "BROWSER": "true", "CHATKEEP_OBS__URL": obs.url}
        command = [sys.executable, "-m", "app", "overlay", "--headless", "--dashboard", *flags]
        return running([*command, "--data-dir", tmp_path / "data"], cwd=tmp_path, env=os.environ | own)

    async with LoopbackObs() as obs:
        theirs = {"url": f"{address}/overlay?channel=beta"}
        obs.inputs["A friend's"] = {"inputKind": "browser_source", "inputSettings": theirs}
        async with launch("--server", address, "--key", key) as game:
            dashboard = await context.new_page()
            await dashboard.goto(Path((await game.says(r"off stream: open (.*control\.html)"))[1]).as_uri())
            await go_to(dashboard, "Setup")
            async with context.expect_page() as opened:
                await dashboard.get_by_role("link", name="Set up OBS on this PC").click()
            page = await opened.value
            await type_into(page, "OBS password", obs.password)
            await says(page, 'The game is now in the scene "Gameplay".')
            assert obs.inputs["Chatkeep"]["inputSettings"]["url"] == f"{address}/overlay?channel=alpha"
            await page.get_by_text("Add a webhook").click()
            await type_into(page, "Its address", str(tool.make_url("/hook?key=hush-hush")))
            await says(page, "Added.")
            assert await page.evaluate(UNLABELLED_OR_TOO_WIDE) == []

            settings = page.url.replace("/control", "/api/v1/control/settings")
            for token, status in ((key[:-1], 401), (key, 422)):
                refused = await service.http.patch(
                    f"{settings}?token={token}", json={"chat": {"prefix": "?"}}
                )
                assert refused.status == status
            await dashboard.get_by_label("Be right back").select_option("break")
            await says(dashboard, "Saved.")
            async with launch() as second:
                assert await second.ends() == 0 and "running already" in second.output

        await obs.switch_to("Be right back")
        async with launch() as again:
            await again.says("Your dashboard")
            await service.until(scene, lambda it: it == ("Be right back", "arena"))
            await expect(page.get_by_text("It has the game's source.")).to_be_visible()
            await service.join(server, "alpha", "42")
            await again.until(lambda: "hero_joined" in [event["type"] for event in tool.posted])
        told = [*sent_to_host, game.output, again.output, await page.content()]
        assert not [text for text in told if obs.password in text or "hush" in text]
