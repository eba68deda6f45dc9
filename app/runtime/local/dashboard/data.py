"""The dashboard's Data page: backups, exports, forgetting, held waves, the folders and the doctor."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, assert_never

from app.master.host import Host
from app.runtime import desktop
from app.runtime.api.local_channel import from_store
from app.runtime.local.dashboard.upkeep import Upkeep
from app.runtime.local.long_run import LongRun
from app.runtime.settings.sources import CONTENT_FOLDER, SPRITE_FOLDER
from app.store.database import Database
from app.store.maintenance import erase
from app.store.queries import held_periods, players
from app.toml_files import InputError, typed_path
from extension_api.dashboard import answers, requests
from extension_api.dashboard.answers import Answer, Done
from extension_api.errors import ApiError

T = TypeVar("T")


class DataPage:
    def __init__(self, run: LongRun, host: Host, database: Database) -> None:
        self._run, self._host, self._database = run, host, database

    async def serve(self, request: requests.DataRequest) -> Answer:
        """Raises ApiError."""
        run, settings = self._run, self._run.settings
        match request:
            case requests.OpenFolder(folder=name):
                return await _blocking(lambda: self._open(name))
            case requests.RunDoctor():
                return answers.Findings(
                    findings=await _blocking(lambda: self._upkeep.examine(settings, run.live.sources))
                )
            case requests.GetData():
                backups = await _blocking(lambda: self._upkeep.backups(settings))
                return answers.DataState(backups=backups, held=await self._held())
            case requests.BackUp():
                return Done(done="backup", message=await _blocking(lambda: self._upkeep.back_up(settings)))
            case requests.Export(format=ending):
                return await _blocking(lambda: self._upkeep.export(settings, ending))
            case requests.Restore(number=number):
                return await self._restore(number)
            case requests.FindViewer(name=name):
                found = await from_store(self._real_store().run(erase.matching, name))
                return answers.People(
                    people=[answers.Person(user_id=it.user_id, name=str(it)) for it in found]
                )
            case requests.Forget(user_id=user_id):
                return await self._forget(user_id)
            case requests.ReviewWave():
                return await self._review(request)
            case _:
                assert_never(request)

    @property
    def _upkeep(self) -> Upkeep:
        if self._run.plan.upkeep is None:
            raise ApiError(409, "not_possible", "The program that started this game does not offer that.")
        return self._run.plan.upkeep

    def _real_store(self) -> Database:
        if self._run.is_throw_away:
            raise ApiError(
                409, "not_possible", "A demo or a rehearsal has no stored viewers. Play your channel first."
            )
        return self._database

    def _open(self, name: str) -> Done:
        data_dir, own = self._run.plan.data_dir, self._run.live.content
        chosen = {
            "content": own.folder or data_dir / CONTENT_FOLDER,
            "sprites": own.sprites or data_dir / SPRITE_FOLDER,
        }
        (folder := typed_path(chosen.get(name, data_dir))).mkdir(parents=True, exist_ok=True)
        is_open = desktop.show(folder)
        return Done(done=name, message=f"{'Opened' if is_open else 'It is at'} {folder}")

    async def _held(self) -> list[answers.HeldWave]:
        return [
            answers.HeldWave(
                id=it.id,
                title=f"Wave {it.wave}" if it.wave else "A break",
                sealed_at=it.sealed_at,
                reason=it.reason,
            )
            for it in await from_store(self._database.run(held_periods.held, None))
        ]

    async def _restore(self, number: int) -> Answer:
        """What can be known beforehand is checked beforehand, so that the game does not stop for nothing."""
        upkeep, settings = self._upkeep, self._run.settings
        if not any(
            it.number == number and it.is_good for it in await _blocking(lambda: upkeep.backups(settings))
        ):
            raise ApiError(404, "not_found", "That backup is gone, or damaged.")
        return self._run.stop_for(lambda: upkeep.restore(settings, number))

    async def _forget(self, user_id: str) -> Answer:
        upkeep, settings, store = self._upkeep, self._run.settings, self._real_store()
        if not await from_store(store.run(erase.matching, f"id:{user_id}")):
            raise ApiError(404, "not_found", "Nobody has that id.")
        if await from_store(store.run(erase.held_with, user_id)):
            raise ApiError(409, "not_possible", "They are in a held wave. Release or reject it first.")
        return self._run.stop_for(lambda: upkeep.forget(settings, user_id))

    async def _review(self, request: requests.ReviewWave) -> Done:
        try:
            message = await from_store(self._upkeep.review(self._real_store(), request.id, request.verdict))
        except InputError as error:
            raise _refusal(error) from None
        battle = self._host.battle
        # Those on the field would not see their pay until they next joined.
        for profile in (
            await from_store(self._database.run(players.load, list(battle.roster.heroes)))
        ).values():
            battle.roster.update(profile, in_wave=battle.spawner is not None)
        return Done(done=request.verdict, message=message)


async def _blocking(job: Callable[[], T]) -> T:
    try:
        return await asyncio.to_thread(job)
    except InputError as error:
        raise _refusal(error) from None
    except OSError as error:
        raise ApiError(409, "not_possible", f"The data folder cannot be used: {error.strerror}.") from None


def _refusal(error: InputError) -> ApiError:
    """Without any last sentence on what to type."""
    sentences = [it for it in str(error).split(". ") if "`chatkeep" not in it and " --" not in it]
    return ApiError(409, "not_possible", ". ".join(sentences) or str(error))
