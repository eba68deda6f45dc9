"""What a page can ask of the streamer's own PC, whether the battle is there or on a host."""

import contextlib
from collections.abc import Iterator

from yarl import URL

from app.config import USUAL_OBS_URL
from app.key_mistakes import MistakesError
from app.runtime.control.webhooks import Webhooks
from app.runtime.obs import sources
from app.runtime.obs.link import ObsLink
from app.runtime.settings.live import LiveSettings
from extension_api.dashboard import answers, requests
from extension_api.dashboard.answers import Done
from extension_api.dashboard.routes import in_plain_words
from extension_api.errors import ApiError


@contextlib.contextmanager
def saving() -> Iterator[None]:
    """Around a change of the settings. Raises ApiError."""
    try:
        yield
    except MistakesError as error:
        raise in_plain_words(error) from None
    except OSError as error:
        raise ApiError(409, "not_possible", f"The data folder cannot be written: {error.strerror}.") from None


def webhook_states(live: LiveSettings, webhooks: Webhooks) -> list[answers.WebhookState]:
    return [
        answers.WebhookState(
            name=name,
            host=URL(hook.url.get_secret_value()).host or "",
            locked_by=live.locks.get(f"webhooks.{name}", ""),
            trouble=webhooks.trouble_of(name),
        )
        for name, hook in live.settings.webhooks.items()
    ]


async def serve_obs(request: requests.ObsRequest, live: LiveSettings, obs: ObsLink) -> Done:
    """Raises ApiError."""
    with saving():
        if isinstance(request, requests.ConnectObs) and request.password:
            await live.change({"obs": {"password": request.password.strip()}})
        elif not live.settings.obs.address:
            await live.change({"obs": {"url": USUAL_OBS_URL}})
    if isinstance(request, requests.ConnectObs):
        if (state := await obs.connect_now()).state != "connected":
            raise ApiError(409, "not_possible", state.detail)
        return Done(done="obs", message=state.detail)
    try:
        kind = sources.BROWSER if request.kind == "browser" else sources.WINDOW
        return Done(done="source", message=await obs.add_source(kind))
    except sources.SourceError as error:
        raise ApiError(409, "not_possible", str(error)) from None
