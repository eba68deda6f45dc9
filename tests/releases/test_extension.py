"""An Extension built with a release goes on watching and commanding."""

import re

import pytest
from playwright.async_api import expect

from tests.releases import extension
from tests.releases.recordings import RECORDED, having, read
from tests.support.programs import require
from tests.web.stage import button, drawn, fate, heroes, staged, tab

pytestmark = pytest.mark.parametrize("release", having("extension.zip"))


async def test_each_command_that_it_sends_is_understood(release):
    async with extension.served() as (_, client):
        for number, command in enumerate(read(release, "extension.json")["sent"]):
            await extension.send(client, str(number), {"type": "join"})

            answer = await extension.send(client, str(number), command)

            # A new hero has no gold and no gear.
            assert answer.status == (409 if command["type"] in ("buy", "equip") else 202), command


async def test_each_message_that_it_hears_still_has_its_fields_and_their_types(release):
    then, now = read(release, "extension.json")["heard"], await extension.heard()

    # Which hero is queued, dead or rewarded when a page is told depends on the real clock.
    timed = ("me.hero.queue[]", "me.hero.last_reward", "me.hero.bag[]")
    assert [path for path in then if path not in now and not path.startswith(timed)] == []
    added = {path: set(now.get(path, ())) - set(types) for path, types in then.items() if types != ["null"]}
    assert {path: types for path, types in added.items() if types and not path.startswith(timed)} == {}


async def test_the_zip_itself_draws_the_field_and_plays(release, tmp_path):
    require("chromium")
    recorded = RECORDED / release / "extension.zip", extension.SERVER
    async with staged(tmp_path, "[waves]\nbreak_seconds = 1\n", recorded=recorded) as stage:
        page, user_id = await stage.player("Mage")
        await drawn(page, "YOU")
        await expect(page.get_by_role("meter", name="Your target")).to_have_text(re.compile(r" \d+$"))
        await tab(page, "Orders")

        await button(page, "Toughest").click()

        await fate(page, "done", "Toughest")
        await stage.game.until(lambda: heroes(page)[-1]["policy"] == "most-hp")
        assert (await stage.roster())[user_id]["class"] == "mage"
        await stage.clear()
