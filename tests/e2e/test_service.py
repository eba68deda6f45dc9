"""The service of one PC, on the test's own event loop: starts that fail, and channels that are renamed."""

import asyncio
import base64
import contextlib
import shutil
import socket
import time

import aiohttp
import jwt
import pytest

from app.config import Settings
from app.master.saves import checkpoints
from app.master.saves import format as save_format
from app.rules.catalog import Catalog
from app.runtime.local import channel_identity
from app.runtime.local.run_plan import RunPlanner
from app.runtime.local.service import serve
from app.runtime.wiring import DEMO_CHANNEL
from app.toml_files import InputError, merged
from chat_bot.bot import ChatBot
from tests.releases.recordings import RECORDED, read
from tests.support.overlay import PlainOverlay
from tests.support.quick_content import write_quick_content
from tests.support.twitch import wait_until
from tests.support.twitch_oauth import Account

SECRET = b"the extension's".ljust(64, b".")


class Game:
    def __init__(self, plan, port, http, twitch):
        self.plan, self.port, self.http, self.twitch = plan, port, http, twitch

    async def get(self, path, token=""):
        url, headers = f"http://127.0.0.1:{self.port}/api/v1/{path}", {"Authorization": f"Bearer {token}"}
        async with self.http.get(url, headers=headers) as response:
            return response.status, await response.json()

    async def listed(self, route):
        _, body = await self.get(f"channels/{self.plan.channel}/{route}")
        return {entry["user_id"]: entry for entries in body.values() for entry in entries}

    async def until(self, route, holds):
        async with asyncio.timeout(60):
            while True:
                with contextlib.suppress(aiohttp.ClientConnectionError):
                    if holds(found := await self.listed(route)):
                        return found
                await asyncio.sleep(0.03)

    async def say(self, user_id, text, **options):
        await self.twitch.wait_for_reader(channel=self.plan.channel)
        await self.twitch.say(user_id, f"Viewer{user_id}", text, channel=self.plan.channel, **options)

    async def join(self, *user_ids):
        for user_id in user_ids:
            await self.say(user_id, "!join")
        return set(await self.until("roster", lambda roster: user_ids[-1] in roster))

    def overlay(self):
        return PlainOverlay(self.http, self.port, self.plan.channel, self.plan.overlay_token, "one")


@pytest.fixture
def plan_for(twitch, data_dir, tmp_path):
    base = {
        "server": {"port": 0},
        "extension": {"secrets": [base64.b64encode(SECRET).decode()]},
        "content": {"folder": str(write_quick_content(tmp_path / "content"))},
        "waves": {"break_seconds": 0.5},
    }

    def plan_for(login, **changes):
        settings = merged({**base, "twitch": {**twitch.urls(), "channel": login}}, changes)
        return RunPlanner(Settings.model_validate(settings), data_dir, None).plan

    return plan_for


@pytest.fixture
def game(twitch, plan_for):
    """Plays the login, which Twitch then says is that id's."""

    @contextlib.asynccontextmanager
    async def start(login, twitch_id="77"):
        twitch.irc.channels[login] = Account(twitch_id, login)
        stop, port, plan = asyncio.Event(), asyncio.get_running_loop().create_future(), plan_for(login)
        task = asyncio.create_task(serve(plan, stop, port.set_result, print))
        await asyncio.wait([task, port], return_when=asyncio.FIRST_COMPLETED)
        try:
            async with aiohttp.ClientSession() as http:
                yield Game(plan, port.result(), http, twitch)
        finally:
            stop.set()
            await task
            await wait_until(lambda: not twitch.readers())

    return start


@pytest.mark.parametrize("fault", ["port", "address", "redis", "parent", "chat"])
async def test_a_start_that_fails_leaves_the_saved_battle(game, plan_for, data_dir, fault, monkeypatch):
    async with game("keep") as first:
        await first.join("1")
    saved = checkpoints.save_path(data_dir, "keep").read_bytes()

    def fail(*_):
        raise RuntimeError

    async def fail_to_read(_):
        fail()

    with socket.create_server(("127.0.0.1", 0)) as taken, monkeypatch.context() as patch:
        server = {
            "port": {"port": taken.getsockname()[1]},
            "address": {"host": "a" * 70},
            "redis": {"redis_url": "redis://127.0.0.1:1/0?nonsense=1"},
        }
        if fault == "chat":
            patch.setattr(ChatBot, "run", fail_to_read)
        plan = plan_for("keep", server=server.get(fault, {}))
        with pytest.raises((InputError, RuntimeError, ExceptionGroup)):
            await serve(plan, asyncio.Event(), fail if fault == "parent" else print, print)
    assert checkpoints.save_path(data_dir, "keep").read_bytes() == saved


async def test_a_start_whose_window_never_opens_keeps_the_tick_and_the_positions(game, data_dir):
    async with game("keep") as first:
        await first.join("1")
    path = checkpoints.save_path(data_dir, "keep")
    battle = save_format.restore(
        save_format.read(path.read_bytes()), Catalog.from_json(first.plan.content_json), Settings(), "keep"
    )
    battle.clock.tick, battle.schedule.stash = 99, b"the overlay's own state"
    checkpoints.write_save(path, battle, time.time())
    async with game("keep") as again:
        assert set(await again.listed("roster")) == {"1"}
    saved = save_format.read(path.read_bytes())
    assert (saved.tick, saved.schedule.stash) == (99, b"the overlay's own state")


@pytest.mark.parametrize("chat_is_late", [False, True])
async def test_a_renamed_channel_keeps_its_town_its_blocks_and_its_wave(
    game, twitch, data_dir, monkeypatch, caplog, chat_is_late
):
    async with game("old") as before, before.overlay() as overlay:
        await before.join("1", "2")
        await before.say("9", "!keep block viewer2", badges=["moderator"])
        xp = (await before.until("leaderboard", lambda leaders: leaders["1"]["xp"]))["1"]["xp"]
        await wait_until(lambda: overlay.session.world.phase.name == "wave")
    saved = save_format.read(checkpoints.save_path(data_dir, "old").read_bytes())
    assert saved.assault and saved.referee.terms.wave > 1

    if chat_is_late:
        monkeypatch.setattr(channel_identity, "WAIT_SECONDS", 0)
        twitch.irc.may_welcome.clear()
    async with game("new") as after:
        assert set(await after.listed("leaderboard")) == (set() if chat_is_late else {"1"})
        twitch.irc.may_welcome.set()
        assert await after.join("2", "3") == {"1", "3"}
        async with after.overlay() as overlay:
            assert (overlay.session.world.phase.name, overlay.session.world.phase.wave) == (
                "wave",
                saved.referee.terms.wave,
            )
            await after.until("leaderboard", lambda leaders: leaders["1"]["xp"] > xp)
    assert "#old is now #new" in caplog.text and "is held" not in caplog.text


async def test_a_login_that_has_passed_to_someone_else_gets_none_of_the_progress(game):
    async with game("name", "77") as first:
        await first.join("1")
    async with game("name", "88") as stranger:
        assert await stranger.join("2") == set(await stranger.listed("leaderboard")) == {"2"}
    async with game("later", "77") as first:
        assert set(await first.listed("roster")) == set(await first.listed("leaderboard")) == {"1"}


async def test_the_extension_works_while_chat_is_out_of_reach(game, twitch):
    async with game("keep", "77") as first:
        await first.join("1")
    twitch.down = True
    async with game("keep", "77") as again:
        for channel_id, status in (("77", 200), ("88", 404)):
            claims = {"exp": time.time() + 600, "channel_id": channel_id, "role": "viewer", "user_id": "1"}
            assert (await again.get("me", jwt.encode(claims, SECRET)))[0] == status


async def test_a_released_store_learns_its_id_and_keeps_its_players_under_a_new_name(game, data_dir, caplog):
    shutil.copytree(RECORDED / "34785b6" / "data", data_dir)
    (data_dir / "twitch-login.json").unlink(missing_ok=True)
    async with game("other", "88") as other:
        await other.join("1")
    assert f"chatkeep rename {DEMO_CHANNEL} other" in caplog.text
    async with game(DEMO_CHANNEL) as first:
        await first.join("2")
    async with game("new") as renamed:
        xp = read("34785b6", "data.json")["once_paid"]["101"][0]
        await renamed.until("leaderboard", lambda leaders: leaders["101"]["xp"] == xp)
