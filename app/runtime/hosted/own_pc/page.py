"""The page "On this PC", to which a hosted channel's dashboard leads."""

from aiohttp import web

from app.key_mistakes import Mistake, MistakesError
from app.runtime.control.pc_settings import saving, serve_obs, webhook_states
from app.runtime.control.webhooks import Webhooks
from app.runtime.obs.link import ObsLink
from app.runtime.settings import form
from app.runtime.settings.choices import changed_keys, flat, nested
from app.runtime.settings.live import LiveSettings
from extension_api.dashboard import answers, requests
from extension_api.dashboard.own_pc import own_pc_app


class PcPage:
    def __init__(self, live: LiveSettings, obs: ObsLink, webhooks: Webhooks) -> None:
        self._live, self._obs, self._webhooks = live, obs, webhooks
        self._started_with = live.settings

    def app_for(self, key: str) -> web.Application:
        return own_pc_app(self._serve, key)

    async def _serve(self, request: requests.OwnPcRequest) -> answers.Answer:
        live, keys = self._live, form.own_pc_keys()
        if isinstance(request, requests.ObsRequest):
            return await serve_obs(request, live, self._obs)
        if isinstance(request, requests.GetOwnPc):
            pending = form.keys_that_apply("restart") & set(changed_keys(live.settings, self._started_with))
            fields = form.form_fields(live.settings, {}, live.locks, keys, pending)
            webhooks = webhook_states(live, self._webhooks)
            return answers.OwnPc(
                form=answers.Form(fields=fields, presets=[], effects=[], webhooks=webhooks),
                obs=self._obs.state,
                settings_mistake=live.file_mistake,
            )
        with saving():
            for key in flat(request.changes):
                if key not in keys and not key.startswith("webhooks."):
                    raise MistakesError([Mistake(key.split("."), "this is not set on this page")])
            await live.change(request.changes)
        values = flat(form.shown_settings(live.settings, {}))
        return answers.SettingsBySection(nested({key: it for key, it in values.items() if key in keys}))
