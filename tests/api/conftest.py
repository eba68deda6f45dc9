import base64
import time

import jwt
import pytest
from aiohttp.test_utils import TestClient, TestServer

from app.config import Settings
from app.content.loader import load_catalog
from app.runtime.api.local_channel import LocalChannel
from app.runtime.headless.rig import Rig
from extension_api.server import build_app


class Api:
    """The real routes over a real battle, on the channel `keep`, whose id is 1000."""

    keys = (b"old key".ljust(64, b"."), b"new key".ljust(64, b"."))
    overlay_token = "the-overlays-own"

    def __init__(self, rig, client):
        self.rig, self.client = rig, client
        self._commands = 0

    def token(self, key=keys[1], algorithm="HS256", **changes):
        claims = {
            "exp": time.time() + 600,
            "channel_id": "1000",
            "role": "viewer",
            "user_id": "42",
            **changes,
        }
        return jwt.encode(
            {name: value for name, value in claims.items() if value is not None}, key, algorithm
        )

    async def call(self, method, path, token=None, headers=(), **options):
        """The status, and the body or else the error's code."""
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        response = await self.client.request(method, path, headers=headers, **options)
        body = await response.json()
        if response.ok:
            return response.status, body
        assert body["error"].keys() == {"code", "message"} and body["error"]["message"]
        return response.status, body["error"]["code"]

    async def command(self, kind, *, command_id=None, token=None, **fields):
        self._commands += 1
        body = {"id": command_id or str(self._commands), "command": {"type": kind, **fields}}
        return await self.call("POST", "/api/v1/commands", token or self.token(), json=body)


@pytest.fixture(scope="session")
def built_in_catalog():
    return load_catalog()


@pytest.fixture
async def api(built_in_catalog):
    secrets = [base64.b64encode(key).decode() for key in Api.keys]
    settings = Settings.model_validate({"twitch": {"channel": "keep"}, "extension": {"secrets": secrets}})
    async with Rig.open(built_in_catalog, settings, seed=1) as rig:
        app = build_app(LocalChannel(rig.host, Api.overlay_token, lambda: "1000"), settings)
        async with TestClient(TestServer(app)) as client:
            yield Api(rig, client)
