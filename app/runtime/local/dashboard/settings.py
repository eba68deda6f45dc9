"""The dashboard's settings on one PC."""

from collections.abc import Mapping
from typing import Any

from app.config import Settings
from app.master.host import Host
from app.runtime.control.pc_settings import saving, webhook_states
from app.runtime.local.long_run import LongRun
from app.runtime.settings import form
from app.runtime.settings.choices import changed_keys
from extension_api.dashboard import answers, requests


class SettingsPage:
    def __init__(self, run: LongRun, host: Host) -> None:
        self._run, self._picture = run, host.moderation.picture
        waves = run.settings.waves.model_copy(update={"difficulty": run.live.content.difficulty})
        self._opened_with = run.settings.model_copy(update={"waves": waves})

    async def serve(self, request: requests.SettingsRequest) -> answers.Answer:
        """Raises ApiError."""
        if isinstance(request, requests.GetForm):
            return self._form()
        if isinstance(request, requests.ChangeSettings):
            await self.change(request.changes)
        return answers.SettingsBySection(form.shown_settings(self._run.settings, self._picture.values()))

    def check(self, changes: Mapping[str, Any]) -> None:
        """Raises ApiError."""
        with saving():
            self._run.live.check(changes)

    async def change(self, changes: Mapping[str, Any]) -> None:
        """Raises ApiError."""
        run, twitch = self._run, changes.get("twitch")
        with saving():
            if isinstance(twitch, dict) and "channel" in twitch:  # The data folder keeps it apart.
                self.check(changes)
                run.choose_channel(twitch["channel"] or "")
                changes = {**changes, "twitch": {key: it for key, it in twitch.items() if key != "channel"}}
            self._picture.change(await run.live.change(changes))

    def _form(self) -> answers.Form:
        run, settings, labels = self._run, self._run.settings, form.labels()
        pending = self._pending(self._opened_with, "between waves")
        pending |= self._pending(run.plan.first_settings or run.plan.settings, "restart")
        fields = form.form_fields(settings, self._picture.values(), run.live.locks, labels.fields, pending)
        return answers.Form(
            fields=fields,
            presets=labels.presets,
            effects=form.effect_names(run.live.content.catalog),
            webhooks=webhook_states(run.live, run.webhooks),
        )

    def _pending(self, in_force: Settings, when: form.Applies) -> set[str]:
        return form.keys_that_apply(when).intersection(changed_keys(self._run.settings, in_force))
