"""Send each of the dashboard's requests to what serves it."""

import asyncio
from collections.abc import Callable, Collection
from functools import cache
from typing import assert_never

from app.content.loader import load_catalog
from app.master.host import steady_ms
from app.rules.content import Content
from app.runtime.control.battle_control import BattleControl
from app.runtime.control.pc_settings import serve_obs
from app.runtime.local.dashboard.data import DataPage
from app.runtime.local.dashboard.settings import SettingsPage
from app.runtime.local.long_run import LongRun
from app.store.database import Database
from app.version import VERSION
from extension_api.dashboard import answers, requests
from extension_api.dashboard.answers import Answer, Done
from extension_api.dashboard.events import Hear
from extension_api.errors import ApiError


class PcDashboard:
    def __init__(self, run: LongRun, battle: BattleControl, database: Database) -> None:
        self._run, self._battle, self._content = run, battle, run.live.content
        self._opened_ms = steady_ms()
        self._settings, self._data = SettingsPage(run, battle.host), DataPage(run, battle.host, database)

    def listen_to_events(self, hear: Hear, types: Collection[str]) -> Callable[[], None]:
        marked: Hear = (lambda event: hear({**event, "rehearsal": True})) if self._run.rehearsal else hear
        return self._battle.host.events.listen(marked, types)

    async def serve(self, request: requests.ControlRequest) -> Answer:
        is_a_viewers = isinstance(request, requests.Say) or (
            isinstance(request, requests.SetOff) and not request.test
        )
        if is_a_viewers and self._run.rehearsal:
            raise ApiError(409, "not_possible", "a rehearsal is on")
        if isinstance(request, requests.BattleRequest):
            return await self._battle.serve(request)
        if isinstance(request, requests.SettingsRequest):
            return await self._settings.serve(request)
        if isinstance(request, requests.DataRequest):
            return await self._data.serve(request)
        match request:
            case requests.GetPc():
                return self._state()
            case requests.LogIn():
                return await self._log_in(request.client_id.strip())
            case requests.LogOut():
                return await self._log_out(keeps_login=request.keeps_login)
            case requests.ConnectObs() | requests.AddSource():
                return await serve_obs(request, self._run.live, self._run.obs)
            case requests.Rehearse():
                return self._run.rehearse(request)
            case requests.ListMonsters():
                return _monsters(
                    self._run.live.content.catalog.content, await asyncio.to_thread(_built_in_content)
                )
            case _:
                assert_never(request)

    def _state(self) -> answers.PcState:
        run, live = self._run, self._run.live
        public_url = run.settings.server.public_url
        return answers.PcState(
            version=VERSION,
            rehearsal=run.rehearsal.viewers if run.rehearsal else 0,
            can_rehearse=run.plan.simulated_viewers == 0 or run.plan.asks_for_channel,
            login=run.login.state(run.settings),
            obs=run.obs.state,
            settings_mistake=live.file_mistake,
            content_mistake=live.content_mistake,
            content_notes=list(live.content_notes),
            content_is_pending=live.content is not self._content,
            content_loads=self._opened_ms,
            viewers_address=public_url and f"{public_url}/play",
            job=run.last_job,
        )

    async def _log_in(self, client_id: str) -> Answer:
        run = self._run
        if client_id:
            self._settings.check({"twitch": {"client_id": client_id}})
        await run.login.begin(run.settings, client_id)
        if client_id:  # Only now that Twitch has taken it.
            await self._settings.change({"twitch": {"client_id": client_id}})
        return run.login.state(run.settings)

    async def _log_out(self, *, keeps_login: bool) -> Done:
        if keeps_login:
            await self._run.login.call_off()
            return Done(done="logout", message="The login is called off.")
        try:
            return Done(done="logout", message=await self._run.login.log_out(self._run.settings))
        except OSError as error:
            raise ApiError(409, "not_possible", f"The login cannot be deleted: {error.strerror}.") from None


@cache
def _built_in_content() -> Content:
    return load_catalog().content


def _monsters(content: Content, built_in: Content) -> answers.Monsters:
    cards = [
        answers.MonsterCard(
            id=name,
            name=it.name,
            sprite=it.sprite or name,
            tint=it.tint,
            boss=it.boss,
            hp=it.hp,
            first_wave=it.first_wave,
            attacks=[
                *(content.weapons[one].name for one in it.weapons),
                *(content.skills[one].name for one in it.skills),
            ],
            is_own=name not in built_in.monsters or dict(it) != dict(built_in.monsters[name]),
        )
        for name, it in content.monsters.items()
    ]
    return answers.Monsters(monsters=sorted(cards, key=lambda card: not card.is_own))
