"""What a built Extension says to the game, and the shape of what it hears. Twitch freezes a released one."""

import asyncio
import base64
import contextlib
import json
import struct
import time

import jwt
from aiohttp import WSMsgType
from aiohttp.test_utils import TestClient, TestServer

from app.config import Settings
from app.content.loader import load_catalog
from app.rules.viewer import Viewer
from app.runtime.api.local_channel import LocalChannel
from app.runtime.headless.rig import Rig
from extension_api.server import build_app

# The address in a recorded zip, which a test replaces with its own game's.
SERVER = "https://keep.example.com"
# One of each form that the zip's scripts send.
COMMANDS = [
    {"type": "join", "class": "ranger"},
    {"type": "class", "class": "mage"},
    {"type": "attack"},
    {"type": "attack", "policy": "most-hp"},
    {"type": "attack", "target": 1},
    {"type": "goto", "place": "gate"},
    {"type": "goto", "x": 40.5, "y": 60},
    {"type": "hold"},
    {"type": "stop"},
    {"type": "why"},
    {"type": "gather", "material": "wood"},
    {"type": "build"},
    {"type": "repair"},
    {"type": "vote", "project": "tower"},
    {"type": "skill", "slot": 1},
    {"type": "use", "slot": 2},
    {"type": "auto", "slot": 2, "on": False},
    {"type": "auto-equip", "on": False},
    {"type": "equip", "number": 1},
    {"type": "buy", "ware": "potion"},
    {"type": "stance", "name": "normal"},
    {"type": "tactics", "clear": True},
    {"type": "when", "trigger": "boss", "do": {"type": "goto", "place": "keep"}},
    {"type": "when", "trigger": "hp", "below": 50, "do": {"type": "use", "slot": 1}},
    {"type": "leave"},
]
_KEY = b"an extension secret of 32 bytes."
_PLAYED_MS = 150_000


@contextlib.asynccontextmanager
async def served():
    """A battle on a fake clock, and a client of its routes."""
    secrets = [base64.b64encode(_KEY).decode()]
    values = {"twitch": {"channel": "keep"}, "extension": {"secrets": secrets}, "waves": {"break_seconds": 8}}
    settings = Settings.model_validate(values)
    async with Rig.open(load_catalog(), settings, seed=1) as rig:
        rig.publishes = True
        app = build_app(LocalChannel(rig.host, "", lambda: "1000"), settings)
        async with TestClient(TestServer(app)) as client:
            yield rig, client


def token(user_id):
    claims = {"exp": time.time() + 600, "channel_id": "1000", "role": "viewer", "user_id": user_id}
    return jwt.encode(claims, _KEY)


async def send(client, user_id, command):
    body = {"id": json.dumps(command), "command": command}
    headers = {"Authorization": f"Bearer {token(user_id)}"}
    return await client.post("/api/v1/commands", json=body, headers=headers)


async def heard():
    """The JSON types at each path of each message, over a few waves."""
    types = {}

    async def listen(socket):
        async for message in socket:
            if message.type == WSMsgType.TEXT:
                body = message.json()
            else:
                end = 4 + struct.unpack_from("<I", message.data)[0]
                body = json.loads(message.data[4:end])
            _note(types, body["type"], body)

    async with served() as (rig, client):
        socket = await client.ws_connect("/api/v1/live")
        await socket.send_json({"type": "hello", "token": token("42")})
        listening = asyncio.create_task(listen(socket))
        for name in ("warrior", "priest", "rogue"):
            rig.chat.hear(Viewer(name, name, name, "#0000ff"), f"!join {name}")
        await send(client, "42", {"type": "join", "class": "mage"})
        await send(client, "42", {"type": "when", "trigger": "hp", "below": 50, "do": {"type": "hold"}})
        while rig.now_ms < _PLAYED_MS:
            await rig.tick()
            if rig.now_ms % 10_000 == 0:
                await send(client, "42", {"type": "skill", "slot": 1 + rig.now_ms // 10_000 % 4})
                # The hero is looked at on the real clock.
                await asyncio.sleep(0.3)
            await asyncio.sleep(0)
        _note(types, "leaderboard", await (await client.get("/api/v1/channels/keep/leaderboard")).json())
        _note(types, "refusal", await (await send(client, "43", {"type": "leave"})).json())
        listening.cancel()
        await socket.close()
    return {path: sorted(found) for path, found in sorted(types.items())}


def _note(types, path, value):
    kind = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    types.setdefault(path, set()).add(kind.get(type(value), "number"))
    if isinstance(value, dict):
        path += f"({value['cue']})" if "cue" in value else ""
        for key, inner in value.items():
            _note(types, f"{path}.{'*' if key.isdigit() else key}", inner)
    elif isinstance(value, list):
        is_row = path.endswith("*")
        for place, inner in enumerate(value):
            _note(types, f"{path}[{place if is_row else ''}]", inner)
