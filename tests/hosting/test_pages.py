"""What a hosted server's pages cost it."""

import asyncio
import subprocess
import sys

from tests.api.test_compact import decoded


def test_neither_a_server_that_serves_pages_nor_a_worker_loads_the_compiler():
    script = """if True:
        import sys, app.cli.main, app.runtime.hosted.server, app.runtime.hosted.worker
        from app.config import Settings
        from app.runtime.api.local_channel import web_art
        web_art(Settings())
        print([name for name in ("numba", "llvmlite", "overlay.sim") if name in sys.modules])
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


async def test_a_page_on_another_server_is_told_of_a_blow_as_a_change(service):
    owner, other = await service.server(), await service.server()
    await service.overlay(owner, "alpha")
    await service.join(owner, "alpha", "42")
    token = await service.token(other, "alpha", "42")
    socket, heard = await service.live(other, token=token, view=2), []
    fighter = owner.ownership.owned["alpha"].host.battle.roster.heroes["42"].fighter

    async def until(words):
        async with asyncio.timeout(20):
            while not heard or words not in str(heard[-1]):
                heard.append((await socket.receive()).data)

    await until('"type":"me"')
    for hp in 7, 5, 0:
        fighter.hp, fighter.revives_at_ms = hp, 10**9
        await until(f'"hp":{hp}')

    assert heard[-1] == '{"type":"me_changes","changes":{"hero":{"hp":0,"revives_at_ms":1000000000}}}'
    assert decoded(heard)[0][-1]["hero"] == (await service.call(other, "GET", "/api/v1/me", token))[1]
