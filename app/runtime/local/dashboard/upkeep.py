"""The jobs that look after the data folder. `app.admin` has them, and the command line hands them down."""

from typing import Protocol

from app.config import Settings
from app.runtime.settings.sources import SettingSources
from app.store.database import Database
from extension_api.dashboard.answers import BackupRow, DoctorFinding, Download


class Upkeep(Protocol):
    """Each raises InputError, and all but `review` block. `restore` and `forget` need the store closed."""

    def examine(self, settings: Settings, sources: SettingSources) -> list[DoctorFinding]: ...

    def backups(self, settings: Settings) -> list[BackupRow]: ...

    def back_up(self, settings: Settings) -> str: ...

    def export(self, settings: Settings, ending: str) -> Download: ...

    def restore(self, settings: Settings, number: int) -> str: ...

    def forget(self, settings: Settings, user_id: str) -> str: ...

    async def review(self, database: Database, period_id: str, verdict: str) -> str: ...
