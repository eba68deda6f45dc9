"""The first run, the control routes, moderation, the log, and resuming."""

import asyncio
import contextlib
import os
import re
import signal
from pathlib import Path

import aiohttp

from app.config import Settings
from app.protocol import Staging
from app.runtime.local.remembered_picture import with_default_layout
from app.runtime.local.run_plan import RunPlanner
from app.runtime.local.saved_answers import amend, recall


async def control_token(game):
    return token_behind(Path((await game.says(r"off stream: open (.*control\.html)"))[1]))


def token_behind(door):
    assert door.stat().st_mode & 0o077 == 0
    return re.search(r"/control#([\w-]+)", door.read_text(encoding="utf-8"))[1]


async def control(game, method, path, token, **options):
    url, headers = f"http://127.0.0.1:{game.port}/api/v1/control{path}", {"Authorization": f"Bearer {token}"}
    async with aiohttp.request(method, url, headers=headers if token else {}, **options) as response:
        return response.status, await response.json()


async def test_a_first_run_asks_for_the_channel_on_the_control_page_and_remembers_it(
    chatkeep, twitch, data_dir
):
    async with chatkeep("--headless") as game:
        await game.serving()
        token = await control_token(game)
        for wrong in (None, "guess"):
            assert (await control(game, "GET", "", wrong))[0] == 401
            assert (await control(game, "POST", "/keep/pause", wrong))[0] == 401
            assert (await control(game, "PUT", "/channel", wrong, json={"channel": "x"}))[0] == 401
        _, state = await control(game, "GET", "", token)
        assert (state["channel"], state["can_choose_channel"]) == ("", True)
        assert (await control(game, "PUT", "/channel", token, json={"channel": "two words"}))[0] == 422

        typed = {"channel": f"https://www.twitch.tv/{twitch.channel.upper()}"}
        assert (await control(game, "PUT", "/channel", token, json=typed))[0] == 202
        await twitch.wait_for_reader()
        game.port = int((await game.says(r"(?s)Progress is saved.*Serving on http://127\.0\.0\.1:(\d+)"))[1])
        await twitch.say("42", "Ada", "!join")
        await game.says("Wave 1 won")
        assert set(await game.listed(twitch.channel, "roster")) == {"42"}
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0
        assert token not in game.output
        assert "unexpectedly" not in game.output

    async with chatkeep("--headless") as game:
        await game.serving()
        assert await control_token(game) == token
        assert (await control(game, "GET", "", token))[1]["channel"] == twitch.channel
    log = (data_dir / "chatkeep.log").read_text(encoding="utf-8")
    assert "Wave 1 won" in log
    assert token not in log


async def test_heroes_are_still_on_the_field_after_the_service_crashes(chatkeep, twitch, data_dir):
    async with chatkeep(
        "--headless", "--channel", twitch.channel, CHATKEEP_WAVES__BREAK_SECONDS="600"
    ) as game:
        await game.serving()
        await twitch.wait_for_reader()
        await twitch.say("42", "Ada", "!join")
        await game.until(lambda: list(data_dir.glob("*.save")))
        os.kill(game.service(), signal.SIGKILL)
        game.port = int((await game.says(r"(?s)Starting it again.*Serving on http://127\.0\.0\.1:(\d+)"))[1])
        assert set(await game.listed(twitch.channel, "roster")) == {"42"}


async def test_moderation_a_raid_and_a_clean_quit_that_resumes_in_mid_wave(chatkeep, twitch, tmp_path):
    (tmp_path / "content" / "slow.toml").write_text("[waves]\nfirst_deploy_ms = 6000\n", encoding="utf-8")
    async with chatkeep("--headless", "--channel", twitch.channel) as game:
        await game.serving()
        token = await control_token(game)
        await twitch.wait_for_reader()

        async def state(**wanted):
            async def holds():
                now = (await control(game, "GET", "", token))[1]
                return wanted.items() <= now.items() and now

            return await game.until(holds)

        for user_id, name in (("1", "Ada"), ("2", "Troll"), ("3", "Pest")):
            await twitch.say(user_id, name, "!join")
        await game.says("Wave 1 begins")
        await twitch.say("9", "Mod", "!keep pause", badges=["moderator"])
        before = await state(
            paused=True, chat_connected=True, window_connected=True, heroes=["Ada", "Pest", "Troll"]
        )
        await twitch.ban("2")
        # As a Stream Deck calls it.
        assert (await control(game, "GET", f"/keep/block?subject=pest&token={token}", None))[0] == 200
        assert (await control(game, "POST", "/keep/wave", token))[0] == 409
        await twitch.raid("77", "Sunny", 9)
        await state(heroes=["Ada"], units=before["units"] - 2 + 4)
        assert set(await game.listed(twitch.channel, "leaderboard")) == {"1"}

        async with chatkeep("--headless", "--channel", twitch.channel) as second:
            assert await second.ends() == 2
            assert "data" in second.output
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0
        assert "Wave 1 won" not in game.output

    async with chatkeep("--headless", "--channel", twitch.channel) as game:
        await game.serving()
        await game.says("Wave 1 paid")
        assert "carries on where it stopped" in game.output
        assert "Wave 1 begins" not in game.output
        assert (await game.listed(twitch.channel, "leaderboard"))["1"]["xp"] > 0


async def test_a_hidden_game_stays_off_stream_until_it_is_shown_or_started_anew(chatkeep, twitch, data_dir):
    async def staging():
        _, state = await control(game, "GET", "", token)
        return state["paused"], state["hidden"]

    async def serves(times):
        await game.until(lambda: game.output.count("Serving on") == times)

    async with chatkeep("--headless") as game:
        await game.serving()
        token = await control_token(game)
        for action in ("pause", "hide", "layout?subject=arena"):
            assert (await control(game, "POST", f"/keep/{action}", token))[0] == 200
        os.kill(game.service(), signal.SIGKILL)
        await serves(2)
        assert await staging() == (True, True)

        assert (await control(game, "PUT", "/channel", token, json={"channel": twitch.channel}))[0] == 202
        await serves(3)
        service = game.service()
        assert (await control(game, "PUT", "/channel", token, json={"channel": twitch.channel}))[0] == 202
        await twitch.wait_for_reader()
        await asyncio.sleep(0.5)
        assert (await staging(), game.service()) == ((True, True), service)
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0

    restarted = RunPlanner(with_default_layout(Settings(), data_dir), data_dir, None)
    assert restarted.plan_for(None).staging == Staging(layout="arena")


def test_a_demo_remembers_its_token_and_layout_and_leaves_the_channel_alone(data_dir):
    def demo(**overlay):
        planner = RunPlanner(Settings(overlay=overlay), data_dir, 12)
        with contextlib.ExitStack() as stack:
            planner.keep_records(stack)
        return planner

    first = demo()
    assert demo().plan.control_token == first.plan.control_token
    amend(data_dir, channel="chosen_meanwhile")
    first.note_staging(Staging(hidden=True, layout="strip"))
    assert demo().plan_for(None).staging == Staging(layout="strip")
    assert recall(data_dir).channel == "chosen_meanwhile"
    assert demo(layout="arena").plan_for(None).staging == Staging()
