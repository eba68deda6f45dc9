"""`chatkeep run` under faults: first with the embedded stream, then on the same store with a real Redis."""

import asyncio
import contextlib
import os
import re
import signal
import sys
from collections import Counter
from pathlib import Path
from random import Random

from app.store.database import Database, store_url
from tests.releases.data_folder import pay_all
from tests.support.redis_server import RedisServer
from tests.support.running import running
from tests.support.twitch import LoopbackTwitch, wait_until
from tests.tools.faults.books import check_books, unpaid
from tests.tools.faults.viewers import keep_chatting, write_content

ROOT = Path(__file__).parents[3]
KILLS = ("service", "overlay", "both")
REDIS_FAULTS = ("flush", "redis")
VIEWERS = [str(user_id) for user_id in range(101, 107)]
WAVE_ENDS = r"Wave \d+ (?:won|lost)"


class Pc:
    """A streamer who starts the game again whenever it has gone."""

    def __init__(self, folder, twitch):
        self.twitch = twitch
        self.data_dir = folder / "data"
        self.redis_url = ""
        self.games = []
        self._folder = folder
        self._stack = contextlib.AsyncExitStack()
        self._env = {
            name: value for name, value in os.environ.items() if not name.upper().startswith("CHATKEEP_")
        }
        self._env |= twitch.variables() | {
            "PYTHONPATH": str(ROOT),
            "CHATKEEP_CONTENT__FOLDER": str(write_content(folder / "content")),
            "CHATKEEP_WAVES__BREAK_SECONDS": "1",
            "CHATKEEP_DATA__LOG_MEGABYTES": "5000",
        }

    @property
    def game(self):
        return self.games[-1]

    async def start(self):
        command = [sys.executable, "-P", "-m", "app", "run", "--headless", "--port", 0]
        command += ["--channel", self.twitch.channel, "--data-dir", self.data_dir]
        env = self._env | {"CHATKEEP_SERVER__REDIS_URL": self.redis_url}
        self.games.append(await self._stack.enter_async_context(running(command, cwd=self._folder, env=env)))

    async def kill(self, which):
        game = self.game
        service = await game.until(game.service)
        if which == "service":
            os.kill(service, signal.SIGKILL)
            await game.until(lambda: service not in game.processes())
            # A first start that fails is not tried again: the game says so, and quits.
            await game.until(lambda: game.service() or not game.processes())
            if game.processes():
                return
        elif which == "overlay":
            game.process.kill()
        else:
            game.signal_all(signal.SIGKILL)
        await game.until(lambda: not game.processes())
        await self.start()

    async def says_next(self, pattern):
        seen = len(self.game.output)
        await self.game.until(lambda: re.search(pattern, self.game.output[seen:]))

    async def close(self):
        await self._stack.aclose()
        output = "\n-- started again --\n".join(game.output for game in self.games)
        (self._folder / "output.txt").write_text(output, encoding="utf-8")


def plan(faults, dice):
    """Each kind comes once before any comes twice. Two fifths of them meet the embedded stream."""

    def some(kinds, count):
        return [*kinds, *dice.choices(kinds, k=count)][:count]

    embedded = faults * 2 // 5
    # The last of those ends the whole game, so that the next start can be given Redis.
    return [*some(KILLS, embedded - 1), "both"][:embedded], some(REDIS_FAULTS + KILLS, faults - embedded)


async def run(folder, faults, seed):
    """Returns a summary. Raises AssertionError. The seed picks faults and chat, not the processes' timing."""
    dice, redis = Random(seed), RedisServer(folder)
    embedded, real = plan(faults, dice)
    async with contextlib.AsyncExitStack() as stack:
        twitch = await stack.enter_async_context(LoopbackTwitch())
        redis.start()
        stack.callback(redis.stop)
        pc = Pc(folder, twitch)
        stack.push_async_callback(pc.close)
        chat = asyncio.create_task(keep_chatting(twitch, Random(seed), VIEWERS, [twitch.channel]))
        stack.callback(chat.cancel)

        pc.redis_url = "" if embedded else redis.url
        await pc.start()
        await pc.says_next(r"Wave \d+ paid")  # So that there is something to lose, and gold to spend.
        for number, fault in enumerate(embedded + real, 1):
            await _wait_for_a_moment(pc, Random(f"{seed} {number}"))
            if number == len(embedded):
                pc.redis_url = redis.url
            await _strike(pc, redis, fault, Random(f"{seed} {number} outage"))

        await pc.says_next(WAVE_ENDS)
        database = stack.enter_context(contextlib.closing(Database(store_url("", pc.data_dir))))
        await _quit_with_all_paid(pc, database)
        books = await check_books(database)

    output = "".join(game.output for game in pc.games)
    assert "Traceback" not in output, output[output.find("Traceback") :][:3000]
    shown = len(re.findall(WAVE_ENDS, output))
    assert shown <= books.waves, f"{shown} results were shown, and only {books.waves} waves were stored"
    assert books.items_used and books.items_bought, f"the viewers did too little to prove anything: {books}"
    kinds = ", ".join(f"{kind} {count}" for kind, count in sorted(Counter(embedded + real).items()))
    return f"One PC, seed {seed}: {faults} faults ({kinds}); {books}."


async def _wait_for_a_moment(pc, dice):
    """In the recovery from the last fault, anywhere in play, or between a wave's seal and its pay."""
    moment = dice.choices(["recovering", "playing", "paying"], [1, 2, 1])[0]
    if moment == "recovering":
        await asyncio.sleep(dice.uniform(0, 1.5))
    elif moment == "playing":
        await pc.game.until(pc.twitch.readers)
        await asyncio.sleep(dice.uniform(0, 3))
    else:
        seen = len(pc.game.output)
        # Watched closely, since pay follows within milliseconds.
        await wait_until(lambda: re.search(WAVE_ENDS, pc.game.output[seen:]), timeout_s=120)


async def _strike(pc, redis, fault, dice):
    if fault == "flush":
        redis.flush()
    elif fault == "redis":
        redis.stop()
        try:
            await asyncio.sleep(dice.uniform(0, 4))
        finally:
            redis.start()
    else:
        await pc.kill(fault)


async def _quit_with_all_paid(pc, database):
    """What the faults delayed must be paid with no restart. What the quit seals is paid at the next start."""

    async def paid(owed):
        return not owed & await unpaid(database)

    owed = await unpaid(database)
    await pc.game.until(lambda: paid(owed))
    pc.game.signal_all(signal.SIGTERM)
    assert await pc.game.ends() == 0, pc.game.output
    await pay_all(database)
