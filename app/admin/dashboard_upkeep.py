"""The data commands and the doctor, for the dashboard of a game that is running."""

import asyncio
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from app.admin import backup_restore, doctor, held_waves
from app.admin.forget import forget_viewer
from app.config import Settings
from app.runtime.settings.sources import SettingSources, with_own_folders
from app.store.database import Database
from app.store.maintenance import backups
from extension_api.dashboard.answers import BackupRow, DoctorFinding, Download


@dataclass(frozen=True)
class DashboardUpkeep:
    data_dir: Path

    def examine(self, settings: Settings, sources: SettingSources) -> list[DoctorFinding]:
        """It opens no second window, which OBS might capture."""
        own, found = (
            with_own_folders(settings, self.data_dir),
            {"Settings": doctor.check_settings(sources)[1]},
        )
        found["Content"] = doctor.check_content(own)
        if own.overlay.sprites:
            found["Sprites"] = doctor.check_sprite_folder(own.overlay)
        found["Store"] = doctor.check_store(settings, self.data_dir)
        if settings.server.redis_url:
            found["Redis"] = asyncio.run(doctor.check_redis(settings))
        found["Login"] = asyncio.run(doctor.check_login(settings, self.data_dir))
        return [DoctorFinding(subject=key, verdict=it.verdict, text=it.text) for key, it in found.items()]

    def backups(self, settings: Settings) -> list[BackupRow]:
        store = backup_restore.file_of(settings, self.data_dir)
        rows = map(backup_restore.backup_row, reversed(backups.listed(store)) if store else ())
        return [
            BackupRow(number=number, made=made, reason=reason, holds=holds, is_good=holds[0].isdigit())
            for number, made, reason, holds in rows
        ]

    def back_up(self, settings: Settings) -> str:
        return backup_restore.back_up(settings, self.data_dir).partition(":")[0] + "."

    def export(self, settings: Settings, ending: str) -> Download:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"chatkeep-{datetime.now():{backups.STAMP}}.{ending}")
            backup_restore.export_to(settings, self.data_dir, file)
            return Download(file.name, file.read_bytes())

    def restore(self, settings: Settings, number: int) -> str:
        done = backup_restore.go_back(settings, self.data_dir, str(number))
        return f"{done.partition(' from ')[0]}. What it replaced is kept as a backup."

    def forget(self, settings: Settings, user_id: str) -> str:
        return forget_viewer(settings, self.data_dir, f"id:{user_id}")

    async def review(self, database: Database, period_id: str, verdict: str) -> str:
        job = {"show": held_waves.show, "release": held_waves.release, "reject": held_waves.reject}[verdict]
        return "\n".join(await job(database, period_id))
