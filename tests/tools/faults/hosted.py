"""A hosted service under faults: two servers, two workers, Redis, PostgreSQL and three overlays."""

import asyncio
import contextlib
import re
import signal
from collections import Counter
from random import Random

from app.store.database import Database
from tests.releases.data_folder import pay_all
from tests.support.cluster import Cluster
from tests.support.postgres import Postgres
from tests.support.redis_server import RedisServer
from tests.support.twitch import LoopbackTwitch, wait_until
from tests.tools.faults.books import check_books, unpaid
from tests.tools.faults.viewers import keep_chatting, write_content

KINDS = ("worker", "flush", "postgres", "overlay", "redis", "server", "freeze")
CHANNELS = ("alpha", "beta", "gamma")
WANDERERS = ["901", "902", "903"]
WAVE_ENDS = r"Wave \d+ (?:won|lost)"
PATIENCE_S = 180


class Service:
    """Each fault is mended after a while, and the next one does not wait for that."""

    def __init__(self, cluster, redis, postgres):
        self.cluster, self.redis, self.postgres = cluster, redis, postgres
        self.parts = {}
        self._down = {}  # the task that mends each

    async def start(self):
        cluster = self.cluster
        keys = [await cluster.key(channel) for channel in CHANNELS]
        servers = self.parts["server"] = [await cluster.server(), await cluster.server()]
        self.parts["worker"] = [await cluster.start("worker"), await cluster.start("worker")]
        self.parts["overlay"] = [
            await cluster.overlay(key, *servers[:: 1 if n % 2 else -1]) for n, key in enumerate(keys)
        ]

    async def supervise(self):
        """As Compose would: a part that starts while Redis or the store is down says so, and exits."""
        while True:
            await asyncio.sleep(0.5)
            for part in self.cluster.parts:
                if part not in self._down and not part.is_running:
                    assert re.search("cannot be (used|opened)", part.run.output), part.run.output
                    await part.start()

    async def strike(self, kind, dice):
        if kind in ("flush", "redis", "postgres"):
            victim = self.postgres if kind == "postgres" else self.redis
        else:
            victim = dice.choice(self.parts["server" if kind == "freeze" else kind])
        if victim in self._down:
            await self._down[victim]
        if kind == "flush":
            self.redis.flush()
        else:
            # Longer than a lease, so that it wakes as a former owner.
            seconds = dice.uniform(7, 9) if kind == "freeze" else dice.uniform(0, 3)
            self._down[victim] = asyncio.create_task(self._outage(kind, victim, seconds))

    async def mended(self):
        await asyncio.gather(*self._down.values())

    async def _outage(self, kind, victim, seconds):
        if kind == "freeze":
            victim.signal(signal.SIGSTOP)
            await asyncio.sleep(seconds)
            victim.signal(signal.SIGCONT)
        elif kind in ("redis", "postgres"):
            await asyncio.to_thread(victim.stop if kind == "redis" else victim.kill)
            await asyncio.sleep(seconds)
            await asyncio.to_thread(victim.start)
        else:
            await victim.kill()
            await asyncio.sleep(seconds)
            await victim.start()
        del self._down[victim]

    def results_shown(self):
        return [len(re.findall(WAVE_ENDS, overlay.output)) for overlay in self.parts["overlay"]]

    async def shows_a_result(self, among):
        before = self.results_shown()
        await wait_until(
            lambda: among(now > then for now, then in zip(self.results_shown(), before, strict=True)),
            PATIENCE_S,
        )

    async def stop(self, kind):
        for part in self.parts[kind]:
            await part.run.says("Playing|Serving|Paying")
            part.signal(signal.SIGTERM)
        for part in self.parts[kind]:
            assert await part.run.ends() == 0, part.run.output


async def run(folder, faults, seed):
    """Returns a summary. Raises AssertionError. The seed picks faults and chat, not the processes' timing."""
    dice = Random(seed)
    plan = [*KINDS, *dice.choices(KINDS, k=faults)][:faults]
    write_content(folder / "content")
    config = '[content]\nfolder = "content"\n[waves]\nbreak_seconds = 1\n[data]\nlog_megabytes = 5000\n'
    (folder / "config.toml").write_text(config, encoding="utf-8")
    async with contextlib.AsyncExitStack() as stack:
        twitch = await stack.enter_async_context(LoopbackTwitch())
        twitch.irc.most_in_window = {}  # Each server keeps to the limit, but here all share one address.
        redis, postgres = RedisServer(folder), Postgres(folder / "postgres")
        for dependency in (redis, postgres):
            dependency.start()
            stack.callback(dependency.stop)
        url = postgres.new_database()
        database = stack.enter_context(contextlib.closing(Database(url)))
        cluster = Cluster(stack, folder, twitch, redis.url, url)
        stack.callback(lambda: (folder / "output.txt").write_text(_output(cluster), encoding="utf-8"))
        service = Service(cluster, redis, postgres)
        await service.start()

        async with asyncio.TaskGroup() as group:
            jobs = [service.supervise(), keep_chatting(twitch, Random(seed), WANDERERS, CHANNELS)]
            for number, channel in enumerate(CHANNELS, 1):
                residents = [f"{number}0{place}" for place in range(3)]
                jobs.append(keep_chatting(twitch, Random(f"{seed} {channel}"), residents, [channel]))
            tasks = [group.create_task(job) for job in jobs]
            await service.shows_a_result(any)
            for kind in plan:
                # Now and then just as a wave is sealed, when its log is on its way.
                await (
                    service.shows_a_result(any) if dice.random() < 0.3 else asyncio.sleep(dice.uniform(0, 3))
                )
                await service.strike(kind, dice)
            await service.mended()
            await service.shows_a_result(all)
            owed = await unpaid(database)
            async with asyncio.timeout(PATIENCE_S):
                while owed & await unpaid(database):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
            for task in tasks:
                task.cancel()
        for kind in ("overlay", "server", "worker"):
            await service.stop(kind)
        await pay_all(database)  # What the stop itself sealed.
        books = await check_books(database)

    output = _output(cluster)
    assert "Traceback" not in output, output[output.find("Traceback") :][:3000]
    assert postgres.password not in output
    shown = sum(service.results_shown())
    assert shown <= books.waves, f"{shown} results were shown, and only {books.waves} waves were stored"
    assert books.items_used and books.items_bought, f"the viewers did too little to prove anything: {books}"
    kinds = ", ".join(f"{kind} {count}" for kind, count in sorted(Counter(plan).items()))
    return f"Hosted, seed {seed}: {faults} faults ({kinds}); {books}."


def _output(cluster):
    return "\n-- another part --\n".join(part.output for part in cluster.parts)
